use std::collections::HashMap;

use proptest::prelude::*;

use crate::testing::seeded;
use crate::{Error, ImpartialGame, Limit, LoopyValue, Options, Outcome, Play, Result, Solver};

/// For each position, what each of its moves leaves.
#[derive(Clone, Debug)]
struct Table(Vec<Vec<Vec<usize>>>);

impl ImpartialGame for Table {
    type Position = usize;
    type Move = ();

    fn options(&self, &position: &usize, out: &mut Options<'_, usize, ()>) -> Result<()> {
        self.0[position].iter().try_for_each(|leaves| out.push_sum((), leaves.iter().copied()))
    }
}

/// Positions come in layers of `width`. A move stays in its layer or goes down, and only one that goes down may split.
fn tables() -> impl Strategy<Value = Table> {
    let moves = prop::collection::vec(prop::collection::vec(any::<[u8; 3]>(), 0..4), 9);
    (moves, prop::sample::select(vec![3, 4, 9])).prop_map(|(moves, width)| {
        let leaves = |position: usize, [kind, one, other]: [u8; 3]| match (position / width * width, kind % 8) {
            (_, 0) => vec![],
            (below @ 1.., 1) => vec![usize::from(one) % below, usize::from(other) % below],
            (below, _) => vec![usize::from(one) % (below + width).min(9)],
        };
        Table(
            moves
                .into_iter()
                .enumerate()
                .map(|(at, all)| all.into_iter().map(|picks| leaves(at, picks)).collect())
                .collect(),
        )
    })
}

fn sum_options(table: &Table, sum: &[usize]) -> Vec<Vec<usize>> {
    let after = |index: usize, leaves: &[usize]| {
        let mut option = [&sum[..index], leaves, &sum[index + 1..]].concat();
        option.sort_unstable();
        option
    };
    (0..sum.len()).flat_map(|index| table.0[sum[index]].iter().map(move |leaves| after(index, leaves))).collect()
}

/// The outcome and the remoteness of every sum that can follow, by deciding in rounds until nothing changes.
fn plain(table: &Table, root: &[usize], play: Play) -> HashMap<Vec<usize>, (Outcome, Option<u64>)> {
    let (mut known, mut waiting) = (HashMap::new(), vec![root.to_vec()]);
    while let Some(sum) = waiting.pop() {
        if known.insert(sum.clone(), (Outcome::D, None)).is_none() {
            waiting.extend(sum_options(table, &sum));
        }
    }
    for round in 0.. {
        let decide = |sum: &Vec<usize>| {
            let options: Vec<Outcome> = sum_options(table, sum).iter().map(|option| known[option].0).collect();
            let wins = options.contains(&Outcome::P) || options.is_empty() && play == Play::Misere;
            (wins || !options.contains(&Outcome::D)).then(|| (sum.clone(), (Outcome::p_if(!wins), Some(round))))
        };
        let decided: Vec<_> = known.keys().filter(|&sum| known[sum].1.is_none()).filter_map(decide).collect();
        if decided.is_empty() {
            break;
        }
        known.extend(decided);
    }
    known
}

/// Follows every winning move against every defence. A line that came back to a sum would be no win.
fn check_progress(solver: &mut Solver<Table>, sum: &[usize], is_open: &mut HashMap<Vec<usize>, bool>) {
    if let Some(&is_open) = is_open.get(sum) {
        return assert!(!is_open, "play returns to {sum:?}");
    }
    is_open.insert(sum.to_vec(), true);
    let moves = solver.loopy().winning_moves(sum).unwrap();
    assert_eq!(moves.is_empty(), sum_options(solver.game(), sum).is_empty());
    for after in moves.iter().map(|winning| winning.apply(sum).unwrap()) {
        assert_eq!(solver.loopy().outcome(&after).unwrap(), Outcome::P);
        sum_options(solver.game(), &after).iter().for_each(|reply| check_progress(solver, reply, is_open));
    }
    is_open.insert(sum.to_vec(), false);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_query_equals_plain_play_in_sums(table in tables(), sums in prop::collection::vec(prop::collection::vec(0..9usize, 0..3), 5), misere: bool) {
        let (play, mut solver) = (if misere { Play::Misere } else { Play::Normal }, Solver::new(table.clone()));
        solver.set_play(play);
        for mut sum in sums {
            sum.sort_unstable();
            let expected = plain(&table, &sum, play);
            let (outcome, remoteness) = expected[&sum];
            prop_assert_eq!((solver.loopy().outcome(&sum).unwrap(), solver.loopy().remoteness(&sum).unwrap()), (outcome, remoteness));
            let drawn = |option: &Vec<usize>| outcome == Outcome::D && expected[option].0 == Outcome::D;
            let sorted = |mut items: Vec<usize>| { items.sort_unstable(); items };
            let moves = solver.loopy().drawing_moves(&sum).unwrap();
            let found: std::collections::HashSet<_> = moves.iter().map(|found| sorted(found.apply(&sum).unwrap())).collect();
            prop_assert_eq!(found, sum_options(&table, &sum).into_iter().filter(drawn).collect());
            if outcome == Outcome::N {
                check_progress(&mut solver, &sum, &mut HashMap::new());
            }
        }
    }

    #[test]
    fn a_value_says_how_a_position_fares_beside_each_nim_heap(mut table in tables(), position in 0..9usize) {
        table.0.extend((0..8).map(|heap| (0..heap).map(|left| vec![9 + left]).collect()));
        let value = Solver::new(table.clone()).loopy().grundy(&[position]).unwrap();
        for heap in 0..8 {
            let sum = vec![position, 9 + heap];
            prop_assert_eq!((&value + &LoopyValue::Finite(heap as u64)).outcome(), plain(&table, &sum, Play::Normal)[&sum].0);
        }
    }
}

#[test]
fn a_split_on_a_cycle_is_refused_and_leaves_the_solver_sound() {
    let mut solver = Solver::new(Table(vec![vec![], vec![vec![0, 2]], vec![vec![1]], vec![vec![0, 0], vec![3]]]));
    for _ in 0..2 {
        assert!(matches!(solver.loopy().outcome(&[2]), Err(Error::Rules(why)) if why.contains("a move from 1 splits")));
        assert_eq!(solver.loopy().grundy(&[3]).unwrap(), LoopyValue::Infinite(vec![0]));
    }
}

#[test]
fn a_long_ring_needs_no_recursion_and_meets_the_limits() {
    let ring =
        Table((0..200_000).map(|at| if at == 0 { vec![vec![], vec![199_999]] } else { vec![vec![at - 1]] }).collect());
    let mut solver = Solver::new(ring);
    solver.limits().positions = 1000;
    assert!(matches!(solver.loopy().outcome(&[199_999]), Err(Error::Limit { limit: Limit::Positions, .. })));
    *solver.limits() = crate::Limits { memory: 1 << 20, ..Default::default() };
    assert!(matches!(solver.loopy().outcome(&[199_999]), Err(Error::Limit { limit: Limit::Memory, .. })));
    assert_eq!(solver.cache_info().positions, 0);
    *solver.limits() = crate::Limits::default();
    assert_eq!(solver.loopy().remoteness(&[199_999]).unwrap(), Some(200_000));
    assert_eq!(solver.loopy().grundy(&[199_998]).unwrap(), LoopyValue::Finite(1));
}

#[test]
fn an_outcome_stops_once_it_is_settled_though_play_never_ends() {
    /// Epstein's game: add or take the largest square that the number has.
    struct PutOrTake;
    impl ImpartialGame for PutOrTake {
        type Position = u64;
        type Move = ();

        fn options(&self, &heap: &u64, out: &mut Options<'_, u64, ()>) -> Result<()> {
            let square = heap.isqrt().pow(2);
            [heap + square, heap - square].into_iter().filter(|_| heap > 0).try_for_each(|left| out.push((), left))
        }
    }
    let mut solver = Solver::new(PutOrTake);
    solver.limits().positions = 5000;
    // OEIS A005240 and A005241.
    for (heap, outcome) in [(4, Outcome::N), (5, Outcome::P), (11, Outcome::N), (20, Outcome::P)] {
        assert_eq!(solver.loopy().outcome(&[heap]).unwrap(), outcome, "{heap}");
    }
    assert_eq!(solver.loopy().remoteness(&[4]).unwrap(), Some(1));
}
