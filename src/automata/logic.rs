//! And, or, not, and "for some number".

use super::{Automaton, Numeration, Track};
use crate::run::{Control, Result};

impl Automaton {
    /// Every tuple on these tracks.
    pub fn numerals(numeration: Numeration, tracks: &[Track], control: &Control) -> Result<Self> {
        if numeration.is_base() {
            return Self::explore(numeration, tracks, 0u32, |_, _, _| 0, |_| true, control);
        }
        // Whether the last digit was the largest, or `FAULT`.
        const FAULT: u32 = 2;
        let step = |&last: &u32, _, digit: usize| match last {
            FAULT => FAULT,
            1 if !numeration.may_follow_largest(digit) => FAULT,
            _ => (digit + 1 == numeration.radix()).into(),
        };
        tracks.iter().try_fold(Self::constant(numeration, true), |all, &track| {
            all.and(&Self::explore(numeration, &[track], 0, step, |&last| last != FAULT, control)?, control)
        })
    }

    /// The same set, on these tracks too.
    pub fn over(&self, tracks: &[Track], control: &Control) -> Result<Self> {
        self.and(&Self::numerals(self.numeration, tracks, control)?, control)
    }

    /// Rejects the words that are not numerals.
    pub(super) fn of_numerals(self, control: &Control) -> Result<Self> {
        if self.numeration.is_base() { Ok(self) } else { self.over(&self.tracks, control) }
    }

    pub fn and(&self, other: &Self, control: &Control) -> Result<Self> {
        self.product(other, |a, b| a && b, control)
    }

    pub fn or(&self, other: &Self, control: &Control) -> Result<Self> {
        self.product(other, |a, b| a || b, control)?.of_numerals(control)
    }

    pub fn without(&self, other: &Self, control: &Control) -> Result<Self> {
        self.product(other, |a, b| a && !b, control)?.of_numerals(control)
    }

    pub fn not(&self, control: &Control) -> Result<Self> {
        Self::constant(self.numeration, true).without(self, control)
    }

    /// Runs both at once, on the tracks of either. Each waits while a track that it lacks is read.
    fn product(&self, other: &Self, join: fn(bool, bool) -> bool, control: &Control) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let mut tracks = [&self.tracks[..], &other.tracks].concat();
        tracks.sort_unstable();
        tracks.dedup();
        let sides = [self, other];
        let levels: Vec<_> =
            tracks.iter().map(|track| sides.map(|side| side.tracks.binary_search(track).ok())).collect();
        // Once one side has failed, and that settles it, the other side's node is forgotten.
        const FAILED: u64 = u64::MAX;
        let settles = [!join(false, true) && !join(false, false), !join(true, false) && !join(false, false)];
        let dead = sides.map(|side| side.sink(false));
        let step = |&pair: &u64, level: usize, digit: usize| {
            if pair == FAILED {
                return FAILED;
            }
            let mut nodes = [(pair >> 32) as u32, pair as u32];
            for side in 0..2 {
                let Some(own) = levels[level][side] else { continue };
                nodes[side] = sides[side].next(own, nodes[side], digit);
                if settles[side] && nodes[side] == dead[side][own + 1] {
                    return FAILED;
                }
            }
            u64::from(nodes[0]) << 32 | u64::from(nodes[1])
        };
        let accepts = |&pair: &u64| {
            pair != FAILED && join(self.accepts[(pair >> 32) as usize], other.accepts[pair as u32 as usize])
        };
        Self::explore(self.numeration, &tracks, 0, step, accepts, control)
    }

    /// The tuples that are in the set for some numbers on the `hidden` tracks. They go one at a time.
    pub fn exists(self, hidden: impl Fn(Track) -> bool, control: &Control) -> Result<Self> {
        if self.tracks.iter().all(|&track| hidden(track)) {
            return Ok(Self::constant(self.numeration, !self.is_empty()));
        }
        let mut set = self;
        while let Some(level) = set.tracks.iter().rposition(|&track| hidden(track)) {
            set = set.project(level, control)?;
        }
        Ok(set)
    }

    /// The subset construction, for one of several tracks: it remembers the nodes that some digits there lead to.
    ///
    /// The hidden number may be longer than the others. So it starts from every state that zeros on the others can reach.
    fn project(&self, hidden: usize, control: &Control) -> Result<Self> {
        let (dead, full) = (self.sink(false), self.sink(true));
        let mut is_listed = vec![false; (0..self.layers.len()).map(|level| self.nodes(level)).max().unwrap_or(0)];
        let mut advance = |nodes: &[u32], level: usize, digits: std::ops::Range<usize>, reached: &mut Vec<u32>| {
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
        };
        let (any, mut between, mut reached) = (0..self.numeration.radix(), Vec::new(), Vec::new());
        // The hidden digit is read with the one before it, or if it is the first, with the one after.
        let step = |nodes: &Box<[u32]>, kept: usize, digit: usize| {
            let digit = digit..digit + 1;
            if (kept, hidden) == (0, 0) {
                advance(nodes, 0, any.clone(), &mut between);
                advance(&between, 1, digit, &mut reached);
            } else if kept + 1 == hidden {
                advance(nodes, kept, digit, &mut between);
                advance(&between, hidden, any.clone(), &mut reached);
            } else {
                advance(nodes, kept + usize::from(kept >= hidden), digit, &mut reached);
            }
            reached.sort_unstable();
            Box::from(&reached[..])
        };
        let start = self.states_after_zeros(|level| level != hidden, control)?;
        let tracks = [&self.tracks[..hidden], &self.tracks[hidden + 1..]].concat();
        let accepts = |states: &Box<[u32]>| states.iter().any(|&state| self.accepts[state as usize]);
        Self::explore(self.numeration, &tracks, start.into(), step, accepts, control)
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
