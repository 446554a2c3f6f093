//! Moves, and lists of distinct ones.

use std::hash::BuildHasher;
use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::List;
use crate::game::{FoundRule, ImpartialGame, MoveCount, Options, Private, too_many};
use crate::run::{Control, Result, allocated};
use crate::solve::view::{MoveSource, MoveTest, Moves, Sum};

/// A move in one position of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Move<P, M> {
    /// Which position of the sum is moved in.
    pub index: usize,
    /// The game's own label for the move.
    pub label: M,
    leaves: SmallVec<[P; 2]>,
}

impl<P: Clone, M> Move<P, M> {
    /// The independent parts that take the place of that position.
    pub fn leaves(&self) -> &[P] {
        &self.leaves
    }

    /// The sum after the move, or `None` if `sum` is too short to be the one that was asked about.
    pub fn apply(&self, sum: &[P]) -> Option<Vec<P>> {
        Some([sum.get(..self.index)?, &self.leaves, sum.get(self.index + 1..)?].concat())
    }
}

pub(in crate::solve) type MoveIn<G> = Move<<G as ImpartialGame>::Position, <G as ImpartialGame>::Move>;

/// Gathers distinct moves, within the limits.
pub(in crate::solve) struct Gathered<'a, G: ImpartialGame> {
    sum: &'a List<'a, G>,
    control: &'a Control,
    most: Option<usize>,
    /// Once it has been asked for.
    misere_rule: Option<FoundRule<'a, G::Position, G::Move>>,
    pub moves: Vec<MoveIn<G>>,
    /// Indices into `moves`, each with the hash of what the move leaves, so that growth need not visit the moves.
    distinct: hashbrown::HashTable<(u64, usize)>,
    hasher: foldhash::fast::RandomState,
    owned_bytes: usize,
}

impl<'a, G: ImpartialGame> Gathered<'a, G> {
    pub fn new(sum: &'a List<'a, G>, control: &'a Control, most: Option<usize>) -> Self {
        let (distinct, hasher) = Default::default();
        Self { sum, control, most, misere_rule: None, moves: Vec::new(), distinct, hasher, owned_bytes: 0 }
    }

    fn keep(&mut self, new: MoveIn<G>, may_repeat: bool) -> Result<()> {
        const WHAT: &str = "the list of moves";
        let Self { control, moves, distinct, hasher, .. } = self;
        let hash = hasher.hash_one(&new.leaves);
        if may_repeat
            && distinct.find(hash, |&(its_hash, old)| its_hash == hash && moves[old].leaves == new.leaves).is_some()
        {
            return Ok(());
        }
        if moves.len() as u64 >= control.limits.options {
            return Err(too_many(control, true, format_args!("more than {}", moves.len())));
        }
        self.owned_bytes += new.leaves.iter().map(|part| self.sum.typed.game.owned_bytes(part)).sum::<usize>();
        control.check_memory((allocated(moves) + self.owned_bytes) as u128, WHAT)?;
        control.reserve(moves, 1, self.owned_bytes + distinct.allocation_size(), WHAT)?;
        distinct.try_reserve(1, |entry| entry.0).map_err(|_| control.out_of_memory(WHAT))?;
        distinct.insert_unique(hash, (hash, moves.len()), |entry| entry.0);
        moves.push(new);
        Ok(())
    }
}

impl<G: ImpartialGame> Moves for Gathered<'_, G> {
    fn most(&self) -> Option<usize> {
        self.most
    }

    fn is_complete(&self) -> bool {
        self.most.is_some_and(|most| self.moves.len() >= most)
    }

    fn gather(&mut self, index: usize, source: MoveSource<'_>, test: &mut MoveTest<'_>) -> Result<bool> {
        let (typed, sum, control) = (self.sum.typed, &*self.sum.positions, self.control);
        let (game, position) = (typed.game, &sum[index]);
        let rule = match (self.misere_rule.take(), source) {
            (None, MoveSource::MisereRule) => Some(game.internals(Private).misere_rule(sum, control)?),
            (rule, _) => rule,
        };
        let list = |out: &mut Options<'_, _, _>| match (source, &rule) {
            (MoveSource::Options | MoveSource::OptionsInSum, _) => game.options(position, out).map(|()| true),
            (MoveSource::ToValue(value, play), _) => game.moves_to_value(position, value, play, out),
            (MoveSource::MisereRule, Some(Some(rule))) => rule.winning_moves(index, position, out).map(|()| true),
            (MoveSource::MisereRule, _) => Ok(false),
        };
        let mut counted = MoveCount::of_list(self.moves.len() as u64, self.most.is_some());
        self.distinct = hashbrown::HashTable::new();
        let may_repeat = !game.internals(Private).has_distinct_moves(position);
        let flow = Options::visit_from(control, &mut counted, list, |label, parts| {
            let positions = match source {
                MoveSource::OptionsInSum if sum.len() > 1 => [&sum[..index], parts, &sum[index + 1..]].concat().into(),
                _ => parts[..].into(),
            };
            if test(Sum::of(&List { typed, positions }))? {
                self.keep(Move { index, label, leaves: parts.drain(..).collect() }, may_repeat)?;
            }
            Ok(if self.is_complete() { Break(()) } else { Continue(()) })
        })?;
        self.misere_rule = rule;
        Ok(flow.continue_value().unwrap_or(true))
    }
}
