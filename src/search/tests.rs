//! Through the solver: threads, a memo that is too small, and checkpoints change no answer.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use crate::testing::{Scratch, seeded};
use crate::{
    Cram, Error, Graph, Grid, ImpartialGame, Limit, Nimber, NodeKayles, Options, PackedGame, Plain, Play, Result,
    Solver, TacTix,
};

const PLAYS: [Play; 2] = [Play::Normal, Play::Misere];

fn value<G: ImpartialGame>(solver: &mut Solver<G>, sum: &[G::Position], play: Play) -> Result<Nimber> {
    if play == Play::Normal { solver.grundy(sum) } else { solver.misere_grundy(sum) }
}

/// Its helpers start at once.
fn threaded<G: ImpartialGame>(mut solver: Solver<G>, threads: usize) -> Solver<G> {
    solver.set_threads(NonZeroUsize::new(threads)).control_mut().tuning.positions_for_threads = 0;
    solver
}

fn grid_graph(rows: usize, columns: usize) -> Graph {
    let steps =
        (0..rows * columns).flat_map(|u| [(u, u + columns), (u, if (u + 1) % columns == 0 { u } else { u + 1 })]);
    Graph::new(rows * columns, steps.filter(|&(_, v)| v < rows * columns)).unwrap()
}

/// Kayles on a row of bits, as a user might write it.
#[derive(Clone, Copy)]
struct Pins {
    is_bounded: bool,
}

impl ImpartialGame for Pins {
    type Position = u64;
    type Move = ();

    fn options(&self, &pins: &u64, out: &mut Options<'_, u64, ()>) -> Result<()> {
        let mut hits = (0..63).flat_map(|place| [1 << place, 3 << place]).filter(|&hit| pins & hit == hit);
        hits.try_for_each(|hit| out.push((), pins ^ hit))
    }

    fn components(&self, &(mut pins): &u64, parts: &mut Vec<u64>) -> bool {
        while pins != 0 {
            pins >>= pins.trailing_zeros();
            parts.push(pins & !(pins + 1));
            pins &= pins + 1;
        }
        true
    }

    fn max_moves(&self, pins: &u64) -> Option<u32> {
        self.is_bounded.then(|| pins.count_ones())
    }
}

impl crate::Explain for Pins {}

impl PackedGame<1> for Pins {
    fn packing_name(&self) -> String {
        "pins".into()
    }

    /// It refuses one position, to make the search give up.
    fn pack(&self, &pins: &u64) -> Option<[u64; 1]> {
        (pins.count_ones() != 11).then_some([pins])
    }

    fn unpack(&self, [pins]: [u64; 1]) -> u64 {
        pins
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_number_of_threads_gives_the_plain_value(columns in 3usize..7, cells: [u32; 3], other in 0usize..6) {
        let has = |row: usize, column: usize| (cells[0] | cells[1] | cells[2]) >> (row * columns + column) & 1 == 1;
        let sum = [Grid::new(18 / columns, columns, has).unwrap(), Grid::new(1, other, |_, _| true).unwrap()];
        let small = [Grid::new(12 / columns, columns, has).unwrap()];
        for play in PLAYS {
            let cram = value(&mut Solver::new(Plain(Cram)), &sum, play).unwrap();
            let tactix = value(&mut Solver::new(Plain(TacTix::new(true))), &small, play).unwrap();
            for threads in [1, 2, 7] {
                prop_assert_eq!(&value(&mut threaded(Solver::new(Cram), threads), &sum, play).unwrap(), &cram);
                let found = value(&mut threaded(Solver::new(TacTix::new(true)), threads), &small, play).unwrap();
                prop_assert_eq!(&found, &tactix);
            }
        }
    }

    #[test]
    fn an_own_game_has_one_value_by_every_search(pins: [u16; 2], long in 0u32..14, misere: bool) {
        let (sum, play) = ([u64::from(pins[0] | pins[1]) >> 4, (1 << long) - 1], PLAYS[usize::from(misere)]);
        // In one position that never splits, nothing is replaced by its form.
        let whole = [sum[0] << (long + 1) | sum[1]];
        let expected = match whole[0].count_ones() {
            ..15 => value(&mut Solver::new(Plain(Pins { is_bounded: false })), &whole, play).unwrap(),
            _ if misere => Solver::new(Pins { is_bounded: false }).genus(&sum).unwrap().leading_exponents()[0].clone(),
            _ => Solver::new(Pins { is_bounded: false }).grundy(&sum).unwrap(),
        };
        let bounded = Pins { is_bounded: true };
        for mut solver in [Solver::new(Pins { is_bounded: false }), Solver::new(bounded), threaded(Solver::packed(bounded), 2)] {
            prop_assert_eq!(solver.set_play(play).outcome(&sum).unwrap() == crate::Outcome::P, expected.is_zero());
            prop_assert_eq!(&value(&mut solver, &sum, play).unwrap(), &expected);
        }
    }
}

/// Only the packed search writes a checkpoint.
#[test]
fn a_packed_game_keeps_its_search_in_a_sum() {
    let (mut sum, file) = (crate::GameSum::new(), Scratch::new("packed-in-sum"));
    let (pins, cram) = (sum.push(crate::Packed(Pins { is_bounded: true })), sum.push(Cram));
    let mut solver = Solver::new(sum);
    let found =
        solver.set_checkpoint(Some(file.0.clone())).grundy(&[pins.part(0x1FF), cram.part("####".parse().unwrap())]);
    assert_eq!(found.unwrap(), 4 ^ 2);
    assert!(file.0.exists());
}

fn check_small_memo<G: ImpartialGame>(new: impl Fn() -> Solver<G>, position: G::Position, play: Play, share: u64) {
    let (sum, mut roomy) = ([position], threaded(new(), 1));
    let expected = value(&mut roomy, &sum, play).unwrap();
    for threads in [1, 2, 7] {
        let mut solver = threaded(new(), threads);
        solver.limits().memory = roomy.cache_info().memory / share;
        assert_eq!(value(&mut solver, &sum, play).unwrap(), expected);
        assert!(solver.cache_info().memory <= solver.limits().memory);
        assert!(solver.cache_info().positions < roomy.cache_info().positions);
    }
}

/// Cram with nothing but what a user's game can have.
struct Unpacked;

impl ImpartialGame for Unpacked {
    type Position = Grid;
    type Move = ();

    fn options(&self, grid: &Grid, out: &mut Options<'_, Grid, ()>) -> Result<()> {
        Cram.options(grid, out)
    }

    fn components(&self, grid: &Grid, parts: &mut Vec<Grid>) -> bool {
        Cram.components(grid, parts)
    }

    fn canonical(&self, grid: Grid) -> Grid {
        Cram.canonical(grid)
    }

    fn max_moves(&self, grid: &Grid) -> Option<u32> {
        Cram.max_moves(grid)
    }
}

#[test]
fn a_memo_that_is_too_small_forgets_and_goes_on() {
    check_small_memo(|| Solver::new(Cram), Cram.start(5, 6).unwrap(), Play::Normal, 4);
    check_small_memo(|| Solver::new(Cram), Cram.start(5, 7).unwrap(), Play::Misere, 2);
    check_small_memo(|| Solver::new(NodeKayles), grid_graph(6, 7), Play::Normal, 3);
    check_small_memo(|| Solver::new(Unpacked), Cram.start(5, 6).unwrap(), Play::Normal, 4);
}

#[test]
fn a_search_that_is_stopped_again_and_again_goes_on_from_its_checkpoint() {
    for (play, expected) in [(Play::Normal, 2u64), (Play::Misere, 1)] {
        let (file, board, mut runs) = (Scratch::new("stopped-search"), [Cram.start(5, 6).unwrap()], 0);
        let found = loop {
            runs += 1;
            let mut solver = threaded(Solver::new(Cram), [1, 2, 7][runs % 3]);
            solver.set_checkpoint(Some(file.0.clone())).limits().positions = 4000;
            match value(&mut solver, &board, play) {
                Err(Error::Limit { limit: Limit::Positions, .. }) if runs < 40 => {}
                found => break found.unwrap(),
            }
        };
        assert!(found == expected && runs > 2, "{found} after {runs} runs");
    }
}

#[test]
fn a_wrong_unpack_or_a_panic_in_the_rules_is_no_answer_and_no_hang() {
    struct Faulty(Arc<AtomicUsize>, u64);

    impl ImpartialGame for Faulty {
        type Position = u64;
        type Move = ();

        fn options(&self, pins: &u64, out: &mut Options<'_, u64, ()>) -> Result<()> {
            assert_ne!(self.0.fetch_add(1, Ordering::Relaxed), 300, "the rules fail");
            Pins { is_bounded: true }.options(pins, out)
        }

        fn max_moves(&self, pins: &u64) -> Option<u32> {
            Some(pins.count_ones())
        }
    }

    impl PackedGame<1> for Faulty {
        fn packing_name(&self) -> String {
            "faulty".into()
        }

        fn pack(&self, &pins: &u64) -> Option<[u64; 1]> {
            Some([pins])
        }

        fn unpack(&self, [pins]: [u64; 1]) -> u64 {
            pins | self.1
        }
    }

    let error = Solver::packed(Faulty(Arc::default(), 1)).grundy(&[0xFF]).unwrap_err();
    assert!(error.to_string().contains("unpack must undo pack"), "{error}");
    let error = crate::check_shortcuts(&crate::Packed(Faulty(Arc::default(), 1)), [[0xF]]).unwrap_err();
    assert!(error.to_string().contains("unpack must undo pack"), "{error}");
    let (file, mut solver) = (Scratch::new("faulty-search"), threaded(Solver::packed(Faulty(Arc::default(), 0)), 7));
    solver.set_checkpoint(Some(file.0.clone()));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| solver.grundy(&[0xFFF]))).is_err());
    assert_eq!(solver.grundy(&[0xFFF]).unwrap(), 4u64);
}
