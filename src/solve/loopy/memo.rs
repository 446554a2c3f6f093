//! What is known of a game with cycles, and the choice of a method for each question.

use std::cell::RefCell;

use super::explore::{Explored, Goal};
use super::remoteness::{self, DRAWN};
use super::smith::Labels;
use super::value::LoopyValue;
use crate::game::{CacheInfo, ImpartialGame, Options, Outcome, Play};
use crate::run::{Error, Footprint, Result};
use crate::solve::Budget;
use crate::solve::graph::{Cursor, NOTHING, OptionLists, PartId, PartSum, Parts};
use crate::solve::typed::{Interner, Numbering};
use crate::solve::view::{GraphKind, MoveSource, Moves, Sum};

/// Play in sums of a closed graph's nodes.
struct Sums<'a>(&'a OptionLists);

impl ImpartialGame for Sums<'_> {
    type Position = PartSum;
    type Move = ();

    fn options(&self, sum: &PartSum, out: &mut Options<'_, PartSum, ()>) -> Result<()> {
        let (mut cursor, mut option) = (Cursor::default(), PartSum::new());
        while self.0.next_option(sum, &mut cursor, &mut option) {
            out.control().tick(8 * sum.len() as u64)?;
            out.push((), option.clone())?;
        }
        Ok(())
    }

    fn owned_bytes(&self, sum: &PartSum) -> usize {
        if sum.spilled() { 16 + 4 * sum.capacity() } else { 0 }
    }
}

/// How a sum and its options are judged.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// One part that never splits has a remoteness of its own.
    Alone,
    /// In normal play, values add up.
    Values,
    /// Every sum that can follow is a node of a second graph.
    Whole,
}

/// An outcome, and a measure that the winner must keep falling to make progress.
type Standing = (Outcome, Vec<u32>);

#[derive(Default)]
pub(in crate::solve) struct LoopyMemo {
    nodes: Explored,
    labels: Labels,
    sums: Explored,
    numbered_sums: RefCell<Interner<PartSum>>,
    /// The closed nodes at the mark.
    marked: usize,
}

impl LoopyMemo {
    pub fn cache_info(&self, parts: &dyn Parts) -> CacheInfo {
        if parts.len() == 1 {
            return CacheInfo::default();
        }
        let sums = Numbering { game: &Sums(&self.nodes.lists), interner: &self.numbered_sums, splits: false };
        let bytes = self.nodes.bytes() + self.labels.bytes() + self.sums.bytes();
        parts.cache_info() + sums.cache_info() + CacheInfo::new(parts.len() + sums.len() - 2, bytes)
    }

    /// Keeps the first nodes, which are closed.
    fn truncate(&mut self, parts: &dyn Parts, len: usize) {
        if len <= 1 {
            (self.nodes.lists, self.nodes.remoteness, self.labels) = Default::default();
        }
        self.nodes.truncate(parts, len);
        self.labels.truncate(len);
    }

    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    pub fn mark(&mut self) {
        self.marked = self.nodes.closed;
    }

    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    pub fn roll_back(&mut self, parts: &dyn Parts) {
        (self.sums, self.numbered_sums) = Default::default();
        self.truncate(parts, self.marked.clamp(1, self.nodes.closed));
    }
}

/// That store, during one call.
pub(in crate::solve) struct Loopy<'a> {
    pub parts: &'a dyn Parts,
    pub memo: &'a mut LoopyMemo,
    pub budget: &'a Budget<'a>,
    pub play: Play,
}

impl Footprint for Loopy<'_> {
    fn cache_info(&self) -> CacheInfo {
        self.memo.cache_info(self.parts)
    }
}

/// What a question needs of one position that never splits.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solve) enum Need {
    Outcome,
    Remoteness,
    WholeGraph,
}

impl Loopy<'_> {
    /// Runs `work` on the nodes of a sum, once enough is explored. A split on a cycle is refused.
    pub fn about<T>(
        &mut self,
        sum: Sum<'_>,
        need: Need,
        work: impl FnOnce(&mut Self, &[PartId]) -> Result<T>,
    ) -> Result<T> {
        let result = self.explore(sum, need).and_then(|nodes| work(self, &nodes));
        if self.parts.len() > self.memo.nodes.closed {
            self.memo.truncate(self.parts, self.memo.nodes.closed);
        }
        result
    }

    fn explore(&mut self, sum: Sum<'_>, need: Need) -> Result<PartSum> {
        let nodes = sum.numbered(GraphKind::Loopy, self.budget)?;
        let goal = match nodes[..] {
            [node] if need != Need::WholeGraph => {
                Some(Goal { node, play: self.play, needs_remoteness: need == Need::Remoteness })
            }
            _ => None,
        };
        if self.memo.nodes.explore(self.parts, goal, self.budget)? {
            if self.memo.nodes.has_splits {
                self.label()?;
            }
            self.memo.nodes.closed = self.parts.len();
        }
        Ok(nodes)
    }

    fn label(&mut self) -> Result<()> {
        self.memo.labels.extend(&self.memo.nodes.lists, self.parts, self.budget)
    }

    fn method(&self, sum: &[PartId]) -> Method {
        let can_split =
            |&node: &PartId| self.memo.labels.of_nodes.get(node as usize).is_some_and(|label| label.can_split);
        match self.play {
            _ if sum.len() <= 1 && !sum.iter().any(can_split) => Method::Alone,
            Play::Normal => Method::Values,
            Play::Misere => Method::Whole,
        }
    }

    pub fn value(&mut self, sum: &[PartId]) -> Result<LoopyValue> {
        self.label().map(|()| self.memo.labels.of_sum(sum.iter().copied()).into_owned())
    }

    pub fn outcome(&mut self, sum: &[PartId]) -> Result<Outcome> {
        Ok(self.standing(sum, self.method(sum))?.0)
    }

    /// `None` for a draw.
    pub fn remoteness(&mut self, sum: &[PartId]) -> Result<Option<u64>> {
        let method = self.method(sum);
        if method == Method::Values && self.value(sum)?.outcome() == Outcome::D {
            return Ok(None);
        }
        Ok(Some(self.remoteness_by(sum, method)?).filter(|&moves| moves != DRAWN).map(u64::from))
    }

    fn remoteness_by(&mut self, sum: &[PartId], method: Method) -> Result<u32> {
        let (LoopyMemo { nodes, sums, numbered_sums, .. }, budget) = (&mut *self.memo, self.budget);
        if method == Method::Alone {
            return nodes.remoteness_of(sum.first().copied().unwrap_or(NOTHING), self.parts.len(), self.play, budget);
        }
        let whole = Numbering { game: &Sums(&nodes.lists), interner: numbered_sums, splits: false };
        let root = whole.number(&[nodes.lists.sum_of(sum.iter().copied())], budget);
        let explored = root.and_then(|root| sums.explore(&whole, None, budget).map(|_| root[0]));
        sums.truncate(&whole, if explored.is_ok() { whole.len() } else { sums.closed });
        sums.remoteness_of(explored?, whole.len(), self.play, budget)
    }

    fn standing(&mut self, sum: &[PartId], method: Method) -> Result<Standing> {
        self.budget.control.tick(16 * sum.len() as u64)?;
        if method != Method::Values {
            let remoteness = self.remoteness_by(sum, method)?;
            return Ok((remoteness::outcome(remoteness, self.play), vec![remoteness]));
        }
        let outcome = self.value(sum)?.outcome();
        // Highest first, so that any number of lower parts count for less than the one that they replace.
        let mut ranks: Vec<u32> = sum.iter().map(|&part| self.memo.labels.of_nodes[part as usize].rank).collect();
        ranks.sort_unstable_by(|one, other| other.cmp(one));
        Ok((outcome, ranks))
    }

    /// The moves that make progress towards a win, or that keep a draw, if the sum has that outcome.
    pub fn best_moves(&mut self, sum: &[PartId], outcome: Outcome, found: &mut dyn Moves) -> Result<()> {
        let (method, wanted) = (self.method(sum), if outcome == Outcome::N { Outcome::P } else { outcome });
        if self.standing(sum, method)?.0 != outcome {
            return Ok(());
        }
        let explored = self.parts.len();
        let mut standing_after = |after: Sum<'_>| match after.numbered(GraphKind::Loopy, self.budget)? {
            nodes if self.parts.len() == explored => self.standing(&nodes, method),
            _ => Err(Error::Rules("a position must have the same options each time".into())),
        };
        // A first pass finds the least measure among the moves to P.
        let mut least: Option<Vec<u32>> = None;
        for index in (0..sum.len()).filter(|_| wanted == Outcome::P) {
            found.gather(index, MoveSource::OptionsInSum, &mut |after| {
                let (outcome, measure) = standing_after(after)?;
                if outcome == wanted && least.as_ref().is_none_or(|least| measure < *least) {
                    least = Some(measure);
                }
                Ok(false)
            })?;
        }
        for index in 0..sum.len() {
            if !found.is_complete() {
                found.gather(index, MoveSource::OptionsInSum, &mut |after| {
                    let (outcome, measure) = standing_after(after)?;
                    Ok(outcome == wanted && least.as_ref().is_none_or(|least| measure == *least))
                })?;
            }
        }
        Ok(())
    }
}
