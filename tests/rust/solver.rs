//! The generic solver, on small games written here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use nimgames::{Cram, Error, GameSum, Grid, ImpartialGame, Limit, Nim, Octal, Options, Result, Solver};

/// A game on numbers, given by a function that lists the parts that each move leaves.
struct Rule<F>(F);

impl<F: Fn(u64) -> Vec<Vec<u64>>> ImpartialGame for Rule<F> {
    type Position = u64;
    type Move = usize;

    fn options(&self, &position: &u64, out: &mut Options<u64, usize>) -> Result<()> {
        self.0(position).into_iter().enumerate().try_for_each(|(label, parts)| out.push_sum(label, parts))
    }
}

fn take_one_or_two(heap: u64) -> Vec<Vec<u64>> {
    (1..=heap.min(2)).map(|taken| vec![heap - taken]).collect()
}

fn limit_of<T: std::fmt::Debug>(result: Result<T>) -> Limit {
    match result {
        Err(Error::Limit { limit, .. }) => limit,
        other => panic!("expected a limit, not {other:?}"),
    }
}

#[test]
fn depth_is_not_bounded_by_the_call_stack() {
    assert_eq!(Solver::new(Rule(take_one_or_two)).grundy(&[1_000_000]).unwrap(), 1);
}

#[test]
fn a_cycle_is_shown_and_leaves_the_solver_usable() {
    let mut solver = Solver::new(Rule(|n| if n == 5 { vec![vec![0], vec![7]] } else { take_one_or_two(n) }));
    for _ in 0..2 {
        let Err(Error::Cycle(positions)) = solver.grundy(&[9]) else { panic!("expected a cycle") };
        assert!(positions.contains(&"5".into()) && positions.contains(&"7".into()) && positions.len() <= 3);
    }
    assert_eq!(solver.grundy(&[4]).unwrap(), 1);
}

#[test]
fn each_limit_ends_a_search_by_name() {
    let mut endless = Solver::new(Rule(|n| vec![vec![n + 1], vec![n + 2]]));
    endless.limits().positions = 1000;
    assert_eq!(limit_of(endless.grundy(&[0])), Limit::Positions);
    endless.limits().memory = 10_000;
    assert_eq!(limit_of(endless.grundy(&[0])), Limit::Memory);
    endless.limits().options = 1;
    assert_eq!(limit_of(endless.grundy(&[0])), Limit::Options);
    assert_eq!(endless.cache_info().positions, 0);
}

#[test]
fn a_panic_in_the_game_leaves_no_wrong_value() {
    let fails = AtomicBool::new(true);
    let mut solver = Solver::new(Rule(|n| {
        assert!(n != 3 || !fails.swap(false, Ordering::Relaxed));
        take_one_or_two(n)
    }));
    assert!(catch_unwind(AssertUnwindSafe(|| solver.grundy(&[20]))).is_err());
    assert_eq!(solver.grundy(&[20]).unwrap(), 2);
}

#[test]
fn an_observer_can_stop_a_search() {
    let mut solver = Solver::new(Rule(take_one_or_two));
    solver.observe(|progress| if progress.done > 0 { Err(Error::Interrupted) } else { Ok(()) });
    assert!(matches!(solver.grundy(&[1_000_000]), Err(Error::Interrupted)));
}

#[test]
fn equal_options_count_once_and_keep_the_first_label() {
    let mut solver = Solver::new(Rule(|n| if n == 0 { vec![] } else { vec![vec![n - 1], vec![0], vec![0]] }));
    let labels: Vec<usize> = solver.winning_moves(&[3]).unwrap().iter().map(|winning| winning.label).collect();
    assert_eq!(labels, [1]);
    assert_eq!(solver.options(&[3, 1]).unwrap().len(), 3);
}

/// Two Nim heaps in either order. A pair with an empty heap is in one piece.
struct Pair {
    splits: bool,
}

impl ImpartialGame for Pair {
    type Position = (u8, u8);
    type Move = ();

    fn options(&self, &(a, b): &(u8, u8), out: &mut Options<(u8, u8), ()>) -> Result<()> {
        (0..a).map(|a| (a, b)).chain((0..b).map(|b| (a, b))).try_for_each(|option| out.push((), option))
    }

    fn components(&self, &(a, b): &(u8, u8), parts: &mut Vec<(u8, u8)>) -> bool {
        parts.extend([(a, 0), (0, b)].into_iter().filter(|_| self.splits));
        self.splits
    }

    fn canonical(&self, (a, b): (u8, u8)) -> (u8, u8) {
        (a.min(b), a.max(b))
    }
}

#[test]
fn keys_and_components_shrink_the_memo_and_keep_the_orientation() {
    for (splits, stored) in [(false, 45), (true, 10)] {
        let mut solver = Solver::new(Pair { splits });
        assert_eq!(solver.grundy(&[(9, 5)]).unwrap(), 12);
        assert_eq!(solver.cache_info().positions, stored);
        assert_eq!(solver.winning_move(&[(9, 5)]).unwrap().unwrap().leaves(), [(5, 5)]);
        solver.clear_cache();
        assert_eq!(solver.cache_info().positions, 0);
    }
}

/// Any game on numbers in which a move leaves less in all, drawn from a seed.
struct Drawn {
    seed: u64,
    is_pruned: bool,
}

impl ImpartialGame for Drawn {
    type Position = u64;
    type Move = ();

    fn options(&self, &heap: &u64, out: &mut Options<u64, ()>) -> Result<()> {
        let splits = (0..heap).flat_map(|left| (0..=left / 2).map(move |part| [part, left - part]));
        let draw =
            |[a, b]: [u64; 2]| (self.seed + 997 * heap + 61 * a + b).pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        splits.filter(|&parts| draw(parts) % (heap * heap / 20 + 2) == 0).try_for_each(|parts| out.push_sum((), parts))
    }

    fn max_moves(&self, &heap: &u64) -> Option<u32> {
        self.is_pruned.then_some(heap as u32)
    }
}

#[test]
fn pruned_search_equals_plain_search_in_any_order_of_questions() {
    for seed in 0..300 {
        let [mut pruned, mut plain] = [true, false].map(|is_pruned| Solver::new(Drawn { seed, is_pruned }));
        for sum in (0..12).map(|step| [(seed + 29 * step) % 66, step]) {
            assert_eq!(pruned.outcome(&sum).unwrap(), plain.outcome(&sum).unwrap(), "{sum:?} with seed {seed}");
            assert_eq!(
                pruned.winning_moves(&sum).unwrap(),
                plain.winning_moves(&sum).unwrap(),
                "{sum:?} with seed {seed}"
            );
        }
    }
}

#[test]
fn a_bound_on_moves_that_does_not_fall_is_an_error() {
    struct Boastful;

    impl ImpartialGame for Boastful {
        type Position = u64;
        type Move = ();

        fn options(&self, &heap: &u64, out: &mut Options<u64, ()>) -> Result<()> {
            (0..heap).try_for_each(|left| out.push((), left))
        }

        fn max_moves(&self, &heap: &u64) -> Option<u32> {
            Some(heap.min(3) as u32)
        }
    }

    assert_eq!(Solver::new(Boastful).grundy(&[3]).unwrap(), 3);
    assert!(matches!(Solver::new(Boastful).grundy(&[5]), Err(Error::Rules(why)) if why.contains("max_moves")));
}

/// Turn up to three coins, the highest from heads to tails. Each head is a part.
struct MockTurtles;

impl ImpartialGame for MockTurtles {
    type Position = u32;
    type Move = ();

    fn options(&self, &head: &u32, out: &mut Options<u32, ()>) -> Result<()> {
        out.push_sum((), [])?;
        for second in 0..head {
            out.push((), second)?;
            (0..second).try_for_each(|third| out.push_sum((), [second, third]))?;
        }
        Ok(())
    }

    /// This falls for each part, though a sum of parts can last far longer.
    fn max_moves(&self, &head: &u32) -> Option<u32> {
        Some(head + 1)
    }
}

/// The values are the odious numbers (Winning Ways). From coin 32 on they pass what the pruned search holds.
#[test]
fn no_value_rests_on_the_bound_on_moves() {
    let odious: Vec<u64> = (0u64..80).filter(|number| number.count_ones() % 2 == 1).collect();
    let mut shared = Solver::new(MockTurtles);
    for (head, &value) in (0..).zip(&odious) {
        assert_eq!(Solver::new(MockTurtles).grundy(&[head]).unwrap(), value);
        let is_p = value ^ odious[5] ^ odious[9] ^ odious[38] == 0;
        assert_eq!(shared.winning_move(&[head, 5, 9, 38]).unwrap().is_none(), is_p);
    }
}

#[test]
fn a_part_of_another_sum_is_refused() {
    let (mut first, mut second) = (GameSum::new(), GameSum::new());
    let (nim, kayles) = (first.push(Nim), second.push(Octal::kayles()));
    let part = [kayles.part(4u8.into())];
    assert_eq!(nim.position(&part[0]), None);
    assert!(matches!(Solver::new(first).grundy(&part), Err(Error::Position(_))));
    let found = Solver::new(second.clone()).winning_move(&part).unwrap().unwrap();
    assert_eq!((nim.label(&found.label), kayles.label(&found.label)), (None, Some(&())));
}

#[test]
fn the_canonical_form_of_a_board_is_the_board_that_it_prints_as() {
    for cells in 0..1 << 12 {
        let board = Grid::new(3, 4, |row, column| cells >> (4 * row + column) & 1 == 1).unwrap();
        let form = Cram.canonical(board);
        let rows = form.to_rows();
        assert_eq!(
            Grid::new(rows.len(), rows.first().map_or(0, Vec::len), |row, column| rows[row][column]).unwrap(),
            form
        );
        assert_eq!(rows.concat().into_iter().filter(|&has| has).count(), (cells as u32).count_ones() as usize);
    }
}
