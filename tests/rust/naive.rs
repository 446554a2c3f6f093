//! The solver against the definitions, written out with nothing of the crate but the list of a position's options.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::Continue;

use nimgames::*;

/// A game tree in which equal subtrees are one.
#[derive(Default)]
struct Trees {
    options: Vec<BTreeSet<usize>>,
    numbers: HashMap<BTreeSet<usize>, usize>,
    sums: HashMap<(usize, usize), usize>,
}

impl Trees {
    fn with_options(&mut self, options: BTreeSet<usize>) -> usize {
        *self.numbers.entry(options.clone()).or_insert_with(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    fn add(&mut self, a: usize, b: usize) -> usize {
        if let Some(&known) = self.sums.get(&(a, b)) {
            return known;
        }
        let mut options: BTreeSet<_> = self.options[a].clone().into_iter().map(|left| self.add(left, b)).collect();
        options.extend(self.options[b].clone().into_iter().map(|left| self.add(a, left)));
        let sum = self.with_options(options);
        *self.sums.entry((a, b)).or_insert(sum)
    }

    fn of<G: ImpartialGame>(
        &mut self,
        game: &G,
        sum: &[G::Position],
        known: &mut HashMap<G::Position, usize>,
    ) -> usize {
        sum.iter().fold(self.with_options(BTreeSet::new()), |total, position| {
            if !known.contains_key(position) {
                let mut moves = Vec::new();
                let note = |_, leaves: &mut Vec<_>| {
                    moves.push(leaves.clone());
                    Ok(Continue(()))
                };
                let _ = Options::visit(&Control::default(), |out| game.options(position, out), note).unwrap();
                let options = moves.iter().map(|leaves| self.of(game, leaves, known)).collect();
                known.insert(position.clone(), self.with_options(options));
            }
            self.add(total, known[position])
        })
    }

    /// A number for each tree, from those of its options, which come before it.
    fn fold(&self, of_options: impl Fn(&[u64]) -> u64) -> Vec<u64> {
        self.options.iter().fold(Vec::new(), |mut all, options| {
            all.push(of_options(&Vec::from_iter(options.iter().map(|&option| all[option]))));
            all
        })
    }

    /// The canonical form of each tree in misère play, by trying Conway's rule with every smaller form.
    fn forms(&self) -> Vec<usize> {
        let (mut forms, values) = (Self::default(), self.fold(|options| value(options, Play::Misere)));
        self.options.iter().zip(values).fold(Vec::new(), |mut all, (options, value)| {
            let options: BTreeSet<usize> = options.iter().map(|&option| all[option]).collect();
            let equals = |&simpler: &usize| {
                let own = &forms.options[simpler];
                own.is_subset(&options)
                    && options.difference(own).all(|&other| forms.options[other].contains(&simpler))
                    && (!own.is_empty() || value != 0)
            };
            all.push((0..forms.options.len()).find(equals).unwrap_or_else(|| forms.with_options(options)));
            all
        })
    }
}

fn value(options: &[u64], play: Play) -> u64 {
    if options.is_empty() { (play == Play::Misere).into() } else { (0..).find(|n| !options.contains(n)).unwrap() }
}

fn remoteness(options: &[u64], play: Play) -> u64 {
    let wins = options.iter().filter(|&length| length % 2 == u64::from(play == Play::Misere));
    wins.min().or(options.iter().max()).map_or(0, |length| length + 1)
}

/// Every position alone, and beside every other.
fn check<G: ImpartialGame>(game: G, positions: &[G::Position]) {
    let pairs =
        (0..positions.len()).flat_map(|a| (0..=a).map(move |b| vec![positions[a].clone(), positions[b].clone()]));
    let sums: Vec<Vec<_>> = positions.iter().map(|position| vec![position.clone()]).chain(pairs).collect();
    let (mut trees, mut known) = (Trees::default(), HashMap::new());
    let roots: Vec<usize> = sums.iter().map(|sum| trees.of(&game, sum, &mut known)).collect();
    let mut solver = Solver::new(game);
    for play in [Play::Normal, Play::Misere] {
        let (values, lengths) = (trees.fold(|all| value(all, play)), trees.fold(|all| remoteness(all, play)));
        for (sum, &root) in sums.iter().zip(&roots).rev() {
            assert_eq!(
                solver.set_play(play).outcome(sum).unwrap() == Outcome::P,
                values[root] == 0,
                "{sum:?} {play:?}"
            );
            assert_eq!(solver.table([&sum[..]]).unwrap(), [values[root]], "{sum:?} {play:?}");
            assert_eq!(solver.remoteness(sum).unwrap(), lengths[root].into(), "{sum:?} {play:?}");
        }
    }
    let (expected, found) = (trees.forms(), Vec::from_iter(sums.iter().map(|sum| solver.misere_form(sum).unwrap())));
    for (a, b) in (0..sums.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert_eq!(found[a] == found[b], expected[roots[a]] == expected[roots[b]], "{:?} {:?}", sums[a], sums[b]);
    }
}

#[test]
fn heap_games_have_the_values_and_the_forms_of_their_trees() {
    for code in ["0.77", "0.07", "0.123", "4.7", "0.3122"] {
        check(Octal::new(code).unwrap(), &heaps(0..8));
    }
}

#[test]
fn boards_have_the_values_and_the_forms_of_their_trees() {
    let grids =
        ["#", "###", "##/##", "###/##.", "###/###", "####/.##.", "###/#.#/###"].map(|rows| rows.parse().unwrap());
    check(Cram, &grids);
    check(TacTix::new(false), &grids[..4]);
}

#[test]
fn a_rule_with_a_pass_has_the_values_and_the_forms_of_its_trees() {
    let rule = Rule::new("a, b -> a - k, b; a - 1, b - 2").unwrap().with_pass().unwrap();
    check(rule, &[[0, 3, 1], [2, 2, 0], [2, 2, 1], [3, 4, 1]].map(heaps));
}
