//! Lists what play can reach, breadth first, until the graph is closed or a question is settled.

use super::remoteness::{self, DRAWN};
use crate::game::Play;
use crate::run::{Error, Limit, Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{MORE, OptionLists, PartId, Parts};

/// The size of a part of the graph, in nodes and options, at which a question is first tried on it. The size then grows
/// fourfold, and sixteenfold once it is large, so that the tries cost little where the whole graph is needed.
const FIRST_TRY: usize = 32;
const LARGE: usize = 1 << 16;

/// What may be settled before the graph is closed: the outcome of a node, or also its remoteness and its quickest wins.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub node: PartId,
    pub play: Play,
    pub needs_remoteness: bool,
}

/// The options of the nodes, with the remoteness of the first ones in normal and in misère play.
pub(super) struct Explored {
    pub lists: OptionLists,
    /// The nodes below this are closed. Those from there on are dropped when the call ends.
    pub closed: usize,
    pub has_splits: bool,
    pub remoteness: [Vec<u32>; 2],
    /// The sizes that were listed and dropped, and how much of that there must be for a call to try to close its graph.
    dropped: usize,
    dropped_to_close: usize,
}

impl Default for Explored {
    fn default() -> Self {
        let (lists, remoteness) = Default::default();
        Self { lists, closed: 1, has_splits: false, remoteness, dropped: 0, dropped_to_close: 8 * FIRST_TRY }
    }
}

impl Explored {
    pub fn bytes(&self) -> usize {
        self.lists.bytes() + self.remoteness.iter().map(allocated).sum::<usize>()
    }

    /// Lists the nodes that are new. Returns false if it has stopped early, as the goal is met.
    ///
    /// Many early answers in one finite game would list the same nodes again and again. So now and then a call goes as far
    /// as all those did together, and keeps the graph if it is then closed.
    pub fn explore(&mut self, parts: &dyn Parts, goal: Option<Goal>, budget: &Budget<'_>) -> Result<bool> {
        let (mut next, mut size, mut next_try) = (self.closed, 0, FIRST_TRY);
        if self.dropped >= self.dropped_to_close {
            (next_try, self.dropped_to_close) = (self.dropped, 4 * self.dropped);
        }
        // All nodes that are fewer than `depth` moves from the goal are listed, and those at `depth` end at `level_end`.
        let (mut depth, mut level_end) = (0, parts.len());
        while next < parts.len() {
            budget.control.set_progress((next - self.closed) as u64, None);
            let listed = self.lists.list(parts, next as PartId, false, budget);
            if let Some(words) = self.lists.words(next as PartId) {
                self.has_splits |= words.iter().any(|word| word & MORE != 0);
                (next, size) = (next + 1, size + 1 + words.len());
            }
            if next == level_end {
                (depth, level_end) = (depth + 1, parts.len());
            }
            let is_last_chance = matches!(listed, Err(Error::Limit { limit: Limit::Positions | Limit::Options, .. }));
            if is_last_chance || listed.is_ok() && size >= next_try && next < parts.len() {
                next_try = size * if size < LARGE { 4 } else { 16 };
                if goal.map_or(Ok(false), |goal| self.is_met(goal, parts.len(), depth, budget))? {
                    self.dropped += size;
                    return Ok(false);
                }
            }
            listed.map_err(|error| match error {
                Error::Limit { limit: Limit::Positions, .. } => {
                    let reason =
                        "in a game with cycles this needs every position that play can reach, and they are too many";
                    budget.control.exceeded(Limit::Positions, reason.into())
                }
                error => error,
            })?;
        }
        Ok(true)
    }

    /// Whether a goal is met while the nodes that are not listed count as drawn. If so, their remoteness stays for this call.
    ///
    /// A win or a loss that needs none of those nodes is one in the whole game. Its remoteness can only be too large, and is
    /// exact if every node within that many moves is listed.
    fn is_met(&mut self, goal: Goal, nodes: usize, depth: u32, budget: &Budget<'_>) -> Result<bool> {
        if self.has_splits {
            return Ok(false);
        }
        let found = self.remoteness_of(goal.node, nodes, goal.play, budget)?;
        let is_met = found != DRAWN && (!goal.needs_remoteness || found < depth);
        if !is_met {
            self.remoteness.iter_mut().for_each(|known| known.truncate(self.closed));
        }
        Ok(is_met)
    }

    /// That of one of so many nodes.
    pub fn remoteness_of(&mut self, node: PartId, nodes: usize, play: Play, budget: &Budget<'_>) -> Result<u32> {
        let known = &mut self.remoteness[usize::from(play == Play::Misere)];
        remoteness::extend(known, &self.lists, nodes, play, budget).map(|()| known[node as usize])
    }

    /// Keeps the first nodes, which are closed.
    pub fn truncate(&mut self, parts: &dyn Parts, len: usize) {
        self.closed = len;
        if parts.len() > len {
            parts.truncate(len);
            self.lists.truncate(len);
            self.remoteness.iter_mut().for_each(|known| known.truncate(len));
        }
    }
}
