//! The depth-first walk that every plain search makes, on a stack of its own.

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Budget;
use crate::run::{CountedMap, Error, Result};

/// What an open node comes to.
pub(super) enum Next<N> {
    /// It needs the result of this one first.
    Needs(N),
    /// Its own is stored.
    Done,
    /// The search has had its turn. It can start again later, from what it has stored.
    Pause,
}

/// One kind of search. It stores a result only when that is final, so an error or a panic leaves nothing to undo.
pub(super) trait Walk {
    type Node: Eq + Hash;
    /// How far the options of an open node have been gone through.
    type Frame;

    fn open(&mut self, node: &Self::Node) -> Result<Self::Frame>;

    /// Goes on with an open node.
    fn advance(&mut self, node: &Self::Node, frame: &mut Self::Frame) -> Result<Next<Self::Node>>;

    fn name(&self, node: &Self::Node) -> String;

    /// Refuses a search that the game's own bound shows to be hopeless.
    fn check_reach(&self, _root: &Self::Node) -> Result<()> {
        Ok(())
    }
}

/// The steps of about a million options. A search that ends sooner is spared the cost of a bound.
const SHORT_TRY: u64 = 1 << 26;

/// Has the result of `root` stored, or returns false if the search pauses. A node that needs its own result is a cycle.
pub(super) fn depth_first<W: Walk>(walk: &mut W, budget: &Budget<'_>, root: W::Node) -> Result<bool> {
    // The path from the root. As a map, it also says at once whether a node is on it.
    let mut path = IndexMap::<W::Node, W::Frame, RandomState>::default();
    let mut needed = Some(root);
    let mut check_at = budget.control.steps_done().saturating_add(SHORT_TRY);
    loop {
        if let Some(node) = needed {
            if budget.control.steps_done() >= check_at {
                check_at = u64::MAX;
                walk.check_reach(path.first().map_or(&node, |(root, _)| root))?;
            }
            if let Some(start) = path.get_index_of(&node) {
                return Err(Error::Cycle(path[start..].keys().map(|node| walk.name(node)).collect()));
            }
            budget.open_position()?;
            budget.reserve_entry(&mut path)?;
            let frame = walk.open(&node)?;
            path.insert(node, frame);
        }
        let Some((node, frame)) = path.last_mut() else { break };
        needed = match walk.advance(node, frame)? {
            Next::Needs(node) => Some(node),
            Next::Done => path.pop().and(None),
            Next::Pause => break,
        };
    }
    budget.release(path.bytes());
    Ok(path.is_empty())
}
