//! Octal games through the public interface, against the generic solver and published figures.

use nimgames::{BigUint, Error, ImpartialGame, Limit, Octal, Options, Outcome, Result, Solver};

/// The same moves with none of the shortcuts, so that the generic search does the work.
struct Plain(Octal);

impl ImpartialGame for Plain {
    type Position = BigUint;
    type Move = ();

    fn options(&self, heap: &BigUint, out: &mut Options<BigUint, ()>) -> Result<()> {
        self.0.options(heap, out)
    }
}

fn solver(code: &str) -> Solver<Octal> {
    Solver::new(Octal::new(code).unwrap())
}

fn three_digit_codes() -> impl Iterator<Item = String> {
    ["0", "4"].into_iter().flat_map(|first| (0..512).map(move |digits| format!("{first}.{digits:03o}")))
}

#[test]
fn the_generic_solver_agrees_with_the_engine() {
    for code in three_digit_codes() {
        let mut plain = Solver::new(Plain(code.parse().unwrap()));
        for (heap, value) in solver(&code).sequence(70).unwrap().into_iter().enumerate() {
            assert_eq!(plain.grundy(&[heap.into()]).unwrap(), u64::from(value), "heap {heap} of {code}");
        }
    }
}

#[test]
fn winning_moves_through_a_period_are_those_that_search_finds() {
    for code in ["0.77", "0.07", "0.137", "4.0", "0.331", "0.1", "0.3003", "4.7", "0.75"] {
        let (mut fast, mut plain) = (solver(code), Solver::new(Plain(code.parse().unwrap())));
        fast.period(None).unwrap().unwrap();
        for heap in (0..330u32).step_by(7) {
            let sum = [heap.into(), (heap % 9).into()];
            let [mut found, mut expected] = [fast.winning_moves(&sum), plain.winning_moves(&sum)]
                .map(|moves| Vec::from_iter(moves.unwrap().iter().map(|winning| winning.apply(&sum))));
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{sum:?} in {code}");
        }
    }
}

#[test]
fn no_short_prefix_proves_a_false_period() {
    let mut proofs = 0;
    for code in three_digit_codes() {
        // Search knows nothing of periods, so it cannot agree with a false one.
        let mut plain = Solver::new(Plain(code.parse().unwrap()));
        let mut value = |heap: u64| plain.grundy(&[heap.into()]).unwrap();
        let mut fast = solver(&code);
        if let Some(found) = (0..120).find_map(|prefix| fast.period(Some(prefix)).unwrap()) {
            proofs += 1;
            assert!((found.preperiod..200).all(|heap| value(heap) == value(heap + found.period)), "{code}: {found}");
            let before = found.preperiod.checked_sub(1);
            assert!(before.is_none_or(|heap| value(heap) != value(heap + found.period)), "{code}: {found}");
        }
    }
    assert!(proofs > 300);
}

#[test]
fn published_periods_are_proved() {
    for row in include_str!("../data/periods.txt").lines().filter(|row| !row.starts_with('#')) {
        let fields: Vec<&str> = row.split_whitespace().collect();
        let found = solver(fields[0]).period(None).unwrap().unwrap();
        assert_eq!([found.preperiod, found.period].map(|number| number.to_string()), fields[1..], "{row}");
    }
}

#[test]
fn a_winning_move_from_a_huge_heap_leads_to_a_loss() {
    let mut kayles = solver("0.77");
    for extra in 0..24u32 {
        let sum = [BigUint::from(10u32).pow(40) + extra];
        let after = kayles.winning_move(&sum).unwrap().unwrap().apply(&sum).unwrap();
        assert!((1..=2u32).any(|taken| after.iter().sum::<BigUint>() + taken == sum[0]));
        assert_eq!(kayles.outcome(&after).unwrap(), Outcome::P);
    }
}

#[test]
fn a_hunt_stops_at_the_same_heap_every_time() {
    let hunt = || {
        let mut officers = solver("0.6");
        officers.limits().work = 50_000_000;
        assert_eq!(officers.period(None).unwrap(), None);
        let huge = officers.grundy(&[BigUint::from(10u32).pow(30)]);
        assert!(matches!(huge, Err(Error::Limit { limit: Limit::Work, .. })));
        officers.cache_info().positions
    };
    assert_eq!(hunt(), hunt());
}

#[test]
fn a_type_too_narrow_is_refused() {
    let mut officers = solver("0.6");
    assert!(matches!(officers.fill_sequence(&mut [0u8; 30_000]), Err(Error::TooNarrow(_))));
    assert!(matches!(officers.fill_sequence(&mut [0i8; 10_000]), Err(Error::TooNarrow(_))));
    let mut wide = [0i16; 30_000];
    officers.fill_sequence(&mut wide).unwrap();
    assert!(wide.iter().map(|&value| value as u32).eq(officers.sequence(30_000).unwrap()));
}
