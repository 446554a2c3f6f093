//! A guesser that lies, in each thing that a guesser hands over.

use std::sync::Arc;

use super::*;
use crate::automata::Sum;

const BASE: Numeration = Numeration::BINARY;
const TRUE_FORMULA: &str = "n % 7 in (0, 2)";

fn prover(rule: &str, ranking: &[u64]) -> Option<Prover> {
    let (program, control) = (Arc::new(Program::new(parse::rule(rule).unwrap()).unwrap()), Control::default());
    Prover::new(MoveRelation::new(&program, BASE, &control).unwrap(), vec![ranking.to_vec()], &control).unwrap()
}

#[test]
fn a_false_ranking_function_gives_no_prover() {
    assert!(prover("a, b -> a - 1, b + 1; a, b - 1", &[2, 1]).is_some());
    for weights in [&[1, 1][..], &[1, 0], &[0, 0], &[2], &[2, 1, 0]] {
        assert!(prover("a, b -> a - 1, b + 1; a, b - 1", weights).is_none(), "{weights:?}");
    }
}

#[test]
fn a_false_set_or_formula_gives_no_theorem_even_after_a_true_one() {
    let (mut prover, control) = (prover("n -> n - 1; n - 3; n - 4", &[1]).unwrap(), &Control::default());
    let far_off = "n % 7 in (0, 2) and n != 7 * 10**20";
    let [right, wrong] = [TRUE_FORMULA, far_off].map(|formula| prover.read(formula, BASE, control).unwrap().1);
    let other_tracks = Automaton::is_zero(BASE, &Sum::track(after(0)), control).unwrap().and(&right, control).unwrap();
    for _ in 0..2 {
        let mut prove = |play, set, formula| prover.prove(play, set, formula, control).unwrap();
        assert!(matches!(prove(Play::Normal, &wrong, Some(far_off)), Err(Flaw::Positions(_))));
        assert!(matches!(prove(Play::Normal, &wrong, Some(TRUE_FORMULA)), Err(Flaw::Positions(_))));
        assert!(matches!(prove(Play::Misere, &right, None), Err(Flaw::Positions(_))));
        assert!(matches!(prove(Play::Normal, &other_tracks, None), Err(Flaw::Tracks)));
        assert!(matches!(prove(Play::Normal, &right, Some(far_off)), Err(Flaw::Formula)));
        let theorem = prove(Play::Normal, &right, Some("n%7 in (0,2) # or n == 1")).ok().unwrap();
        assert_eq!(theorem.formula(), Some(TRUE_FORMULA));
    }
}
