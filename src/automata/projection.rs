//! "For some number": the subset construction.

use std::ops::Range;

use super::{Automaton, Track};
use crate::run::{Control, Result};

/// The most pairs of nodes to find covers for, at a byte each.
const MOST_PAIRS: u128 = 1 << 27;

/// For each layer, whether one node *covers* another: whatever the hidden digits after the second, there are some after
/// the first that do as well, column by column. So in a subset with the first, the second adds no word.
struct Covers {
    /// The count of nodes, and a square of that side with a row for each node that is covered.
    layers: Vec<(usize, Vec<bool>)>,
}

impl Covers {
    /// The largest simulation. It starts from all pairs that acceptance allows, and drops a pair whose successors were
    /// dropped, until a round leaves the pairs of states as they were.
    fn new(set: &Automaton, hidden: usize, control: &Control) -> Result<Self> {
        let levels = set.layers.len();
        let mut layers: Vec<_> = (0..levels).map(|level| (set.nodes(level), Vec::new())).collect();
        layers[0].1 = set.accepts.iter().flat_map(|&low| set.accepts.iter().map(move |&high| high || !low)).collect();
        loop {
            let mut has_dropped = false;
            for level in (0..levels).rev() {
                let mut square = Vec::with_capacity(set.nodes(level).pow(2));
                let (side, below) = &layers[(level + 1) % levels];
                let holds = |low: u32, high: u32| below[low as usize * side + high as usize];
                let rows = || set.layers[level].chunks_exact(set.numeration.radix());
                for low in rows() {
                    control.tick(2 * set.layers[level].len() as u64)?;
                    square.extend(rows().map(|high| match level == hidden {
                        true => low.iter().all(|&low| high.iter().any(|&high| holds(low, high))),
                        false => low.iter().zip(high).all(|(&low, &high)| holds(low, high)),
                    }));
                }
                if level == 0 {
                    square.iter_mut().zip(&layers[0].1).for_each(|(new, old)| *new &= old);
                    has_dropped = square != layers[0].1;
                }
                layers[level].1 = square;
            }
            if !has_dropped {
                return Ok(Self { layers });
            }
        }
    }

    /// Drops each node that another one covers. Of nodes that cover each other, the first stays.
    fn prune(&self, level: usize, nodes: &mut Vec<u32>) {
        let (side, square) = &self.layers[level];
        let holds = |low: u32, high: u32| square[low as usize * side + high as usize];
        let mut kept: Vec<u32> = Vec::with_capacity(nodes.len());
        for &node in nodes.iter() {
            if !kept.iter().any(|&other| holds(node, other)) {
                kept.retain(|&other| !holds(other, node));
                kept.push(node);
            }
        }
        *nodes = kept;
    }
}

impl Automaton {
    /// The tuples that are in the set for some numbers on the `hidden` tracks. They go one at a time.
    pub fn exists(self, hidden: impl Fn(Track) -> bool, control: &Control) -> Result<Self> {
        if self.tracks.iter().all(|&track| hidden(track)) {
            return Ok(Self::constant(self.numeration, !self.is_empty()));
        }
        let mut set = self;
        while let Some(level) = set.tracks.iter().rposition(|&track| hidden(track)) {
            let pairs: u128 = (0..set.layers.len()).map(|level| (set.nodes(level) as u128).pow(2)).sum();
            // Covers are worth finding once the subsets have cost about as much.
            let is_affordable = pairs <= MOST_PAIRS.min(u128::from(control.limits.memory) / 8);
            set = set.project(level, if is_affordable { pairs } else { u128::MAX }, control)?;
        }
        Ok(set)
    }

    /// The subset construction, for one of several tracks: it remembers the nodes that some digits there lead to. After it
    /// has listed `patience` nodes, it leaves out those that are covered, which changes the time and not the result.
    ///
    /// The hidden number may be longer than the others. So it starts from every state that zeros on the others can reach.
    #[expect(clippy::borrowed_box, reason = "a box is what the machine remembers")]
    pub(super) fn project(&self, hidden: usize, mut patience: u128, control: &Control) -> Result<Self> {
        let (levels, dead, full) = (self.layers.len(), self.sink(false), self.sink(true));
        let mut is_listed = vec![false; (0..levels).map(|level| self.nodes(level)).max().unwrap_or(0)];
        // It gives the layer of the nodes reached.
        let mut advance = |nodes: &[u32], level: usize, digits: Range<usize>, reached: &mut Vec<u32>| {
            reached.clear();
            for &node in nodes {
                for &next in &self.successors(level, node)[digits.clone()] {
                    if next != dead[level + 1] && !std::mem::replace(&mut is_listed[next as usize], true) {
                        reached.push(next);
                    }
                }
            }
            let has_full = is_listed.get(full[level + 1] as usize) == Some(&true);
            reached.iter().for_each(|&node| is_listed[node as usize] = false);
            if has_full {
                reached.retain(|&node| node == full[level + 1]);
            }
            (level + 1) % levels
        };
        let (any, mut between, mut reached) = (0..self.numeration.radix(), Vec::new(), Vec::new());
        let mut covers = None;
        // The hidden digit is read with the one before it, or if it is the first, with the one after.
        let step = |nodes: &Box<[u32]>, kept: usize, digit: usize| {
            let digit = digit..digit + 1;
            let level = if (kept, hidden) == (0, 0) {
                advance(nodes, 0, any.clone(), &mut between);
                advance(&between, 1, digit, &mut reached)
            } else if kept + 1 == hidden {
                advance(nodes, kept, digit, &mut between);
                advance(&between, hidden, any.clone(), &mut reached)
            } else {
                advance(nodes, kept + usize::from(kept >= hidden), digit, &mut reached)
            };
            reached.sort_unstable();
            patience = patience.saturating_sub(16 + reached.len() as u128);
            if patience == 0 && covers.is_none() {
                covers = Some(Covers::new(self, hidden, control)?);
            }
            if let Some(covers) = &covers {
                let count = reached.len();
                covers.prune(level, &mut reached);
                control.tick((count * reached.len()) as u64)?;
            }
            Ok(Box::from(&reached[..]))
        };
        let start = self.states_after_zeros(|level| level != hidden, control)?;
        let tracks = [&self.tracks[..hidden], &self.tracks[hidden + 1..]].concat();
        let accepts = |states: &Box<[u32]>| states.iter().any(|&state| self.accepts[state as usize]);
        Self::try_explore(self.numeration, &tracks, start.into(), step, accepts, control)
    }

    /// In order, the states that the start leads to while some layers read only zeros.
    pub(super) fn states_after_zeros(&self, is_zero: impl Fn(usize) -> bool, control: &Control) -> Result<Vec<u32>> {
        let mut is_reached: Vec<_> = (0..self.layers.len()).map(|level| vec![false; self.nodes(level)]).collect();
        let mut waiting = vec![(0, 0)];
        while let Some((level, node)) = waiting.pop() {
            control.tick(16)?;
            if !std::mem::replace(&mut is_reached[level][node as usize], true) {
                let digits = if is_zero(level) { 1 } else { self.numeration.radix() };
                let below = (level + 1) % self.layers.len();
                waiting.extend(self.successors(level, node)[..digits].iter().map(|&next| (below, next)));
            }
        }
        Ok((0..self.accepts.len() as u32).filter(|&state| is_reached[0][state as usize]).collect())
    }
}
