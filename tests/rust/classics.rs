//! The classic games through the Rust interface. tests/test_conformance.py checks their answers in depth.

use nimgames::{Bachet, BigUint, Error, GameSum, Moore, Nim, Octal, Outcome, Play, RaceTo, Solver, Wythoff};

fn heaps<const N: usize>(sizes: [u32; N]) -> [BigUint; N] {
    sizes.map(BigUint::from)
}

#[test]
fn queries_over_many_positions_follow_the_kind_of_play() {
    let totals = || (0..=100).map(|total| heaps([total]));
    let mut race = Solver::new(RaceTo::default());
    assert_eq!(race.p_positions(totals()).unwrap(), Vec::from_iter((1..=100).step_by(11).map(|total| heaps([total]))));
    let claim = |[total]: &[BigUint; 1]| total % 11u32 == BigUint::ONE;
    assert_eq!(race.counterexample(claim, totals()).unwrap(), None);
    assert_eq!(race.table(totals().skip(98)).unwrap(), [2, 1, 0]);
    race.set_play(Play::Misere);
    assert_eq!(race.counterexample(claim, totals()).unwrap(), Some(heaps([0])));
    assert_eq!(race.table(totals().skip(98)).unwrap(), [2, 0, 1]);
}

#[test]
fn misere_values_do_not_add_up() {
    let mut nim = Solver::new(Nim);
    assert_eq!(nim.set_play(Play::Misere).table([1, 2, 3].map(|heap| heaps([heap]))).unwrap(), [0, 2, 3]);
    assert_eq!(nim.outcome(&heaps([1, 2, 3])).unwrap(), Outcome::P);
    assert_eq!(nim.set_play(Play::Normal).remoteness(&heaps([3, 4, 5])).unwrap(), 11u32.into());
}

#[test]
fn a_sum_gives_moves_back_in_each_games_own_terms() {
    let mut sum = GameSum::new();
    let (kayles, wythoff) = (sum.push(Octal::kayles()), sum.push(Wythoff::new()));
    let position = [kayles.part(1u32.into()), wythoff.part(heaps([0, 9]))];
    let mut solver = Solver::new(sum);
    let winning = solver.winning_move(&position).unwrap().unwrap();
    assert_eq!(wythoff.position(&winning.leaves()[0]), Some(&heaps([0, 1])));
    assert_eq!(kayles.position(&winning.leaves()[0]), None);

    let mut other = GameSum::new();
    assert!(matches!(solver.grundy(&[other.push(Wythoff::new()).part(heaps([1, 1]))]), Err(Error::Position(_))));
}

#[test]
fn impossible_parameters_are_refused() {
    assert!(matches!(Moore::new(0), Err(Error::Rules(_))));
    assert!(matches!(Bachet::new(3u32, 0u32), Err(Error::Rules(_))));
    assert!(matches!(RaceTo::new(9u32, 0u32), Err(Error::Rules(_))));
    assert!(matches!(Solver::new(Wythoff::new()).fill_table(&[1], &[1, 2], &mut [0]), Err(Error::Position(_))));
}

#[test]
fn text_stays_text_in_html() {
    let mut explanation = nimgames::Explanation::default();
    explanation.say("<script>\"&\"</script>");
    assert!(explanation.to_html().contains("&lt;script&gt;&quot;&amp;&quot;&lt;/script&gt;"));
}
