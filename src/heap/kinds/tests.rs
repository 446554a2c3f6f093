//! No prefix of a small code proves a period that its later values break.

use super::general::General;
use crate::heap::notation::Notation;
use crate::heap::sequence::Recurrence;
use crate::heap::values::Values;
use crate::run::Control;

const PREFIXES: usize = 100;
const HEAPS: usize = 300;

/// Whether some prefix proves a period.
fn proves_only_what_holds<R: Recurrence>(rules: &R, code: &str) -> bool {
    let (mut work, mut values, control) = (R::Work::default(), Values::default(), Control::default());
    let mut proved = None;
    while values.len() < if proved.is_some() { HEAPS } else { PREFIXES } {
        let next = values.len() + 1;
        rules.advance(&mut work, &mut values, next, &control).unwrap();
        proved = proved.or_else(|| rules.prove(&values, &control).unwrap());
    }
    let Some(found) = proved else { return false };
    for heap in found.preperiod as usize..HEAPS - found.period as usize {
        assert_eq!(values.get(heap + found.period as usize), values.get(heap) + found.saltus as u32, "{code}: {found}");
    }
    true
}

/// Of the codes that fill each `x` of the patterns with one of the `digits`: how many are proved, and how many there are.
fn count_proved(patterns: &[&str], digits: &str) -> (usize, usize) {
    let mut codes: Vec<String> = patterns.iter().map(|&pattern| pattern.into()).collect();
    while let Some(index) = codes.iter().position(|code| code.contains('x')) {
        let pattern = codes.swap_remove(index);
        codes.extend(digits.split(' ').map(|digit| pattern.replacen('x', digit, 1)));
    }
    let is_proved = |code: &&String| {
        let notation: Notation = code.parse().unwrap();
        match notation.as_code().filter(|code| code.turn() == 0) {
            Some(rules) => proves_only_what_holds(&rules, code),
            None => proves_only_what_holds(&General::new(notation), code),
        }
    };
    (codes.iter().filter(is_proved).count(), codes.len())
}

#[test]
fn periods_of_codes_with_conditions_hold() {
    let (proved, all) = count_proved(&["0.xxx", "4!.xx", "4=.xx", "4.xx"], "0 1 2 3 4 5 6 7 4! 5! 6! 7! 4= 5= 6= 7=");
    assert!(proved > all / 5, "{proved} of {all}");
}

#[test]
fn periods_of_repeating_digits_hold() {
    let (proved, all) = count_proved(&["0.xx[x]", "0.x[xx]", "0.[xxx]", "4.x[x]", "4.[xx]"], "0 1 2 3 4 5 6 7");
    assert!(proved > all / 10, "{proved} of {all}");
}

#[test]
fn periods_with_three_heaps_hold() {
    let (proved, all) = count_proved(&["0.x[x]", "0.xx[01]", "8.x", "C.x"], "0 1 2 3 4 5 6 7 8 9 A B C D E F");
    assert!(proved > all / 20, "{proved} of {all}");
}
