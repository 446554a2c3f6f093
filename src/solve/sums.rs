//! Search over whole sums, for all that does not add up part by part: misère play and remoteness.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Budget;
use super::graph::MoveGraph;
use super::lists::{Cursor, PartSum};
use super::reduce::{MixedCursor, Reducer, parts_and_forms};
use super::walk::{Walk, depth_first};
use crate::game::{CacheInfo, Counted, ImpartialGame, Play};
use crate::nimber::mex;
use crate::run::{Memo, Result};

/// Each Nim heap costs a search of its own, so larger values are found together.
const HEAPS_TRIED: u32 = 8;

/// A number that a position gets from those of its options.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    MisereGrundy,
    /// 0 for P and 1 for N. One option that is P settles it.
    MisereOutcome,
    Remoteness(Play),
}

impl Measure {
    pub const COUNT: usize = 4;

    pub fn index(self) -> usize {
        match self {
            Self::MisereGrundy => 0,
            Self::MisereOutcome => 1,
            Self::Remoteness(Play::Normal) => 2,
            Self::Remoteness(Play::Misere) => 3,
        }
    }

    /// Whether parts with the same misère form are alike to it.
    fn follows_forms(self) -> bool {
        !matches!(self, Self::Remoteness(_))
    }

    fn is_settled_by(self, option: u64) -> bool {
        self == Self::MisereOutcome && option == 0
    }

    fn of(self, options: &[u64]) -> u64 {
        match self {
            Self::MisereGrundy | Self::MisereOutcome if options.is_empty() => 1,
            Self::MisereGrundy => mex(options),
            Self::MisereOutcome => options.contains(&0).into(),
            Self::Remoteness(play) => {
                // The mover loses when an even number of moves is left, or in misère play an odd number.
                let wins = options.iter().filter(|&&left| (left % 2 == 1) == (play == Play::Misere));
                wins.min().or(options.iter().max()).map_or(0, |left| left + 1)
            }
        }
    }
}

/// One measure of each sum that has been searched.
#[derive(Default)]
pub(super) struct SumMemo {
    sums: IndexMap<PartSum, u64, RandomState>,
    /// What the keys own.
    spilled_bytes: usize,
}

fn spilled_bytes(sum: &PartSum) -> usize {
    if sum.spilled() { 4 * sum.capacity() + 16 } else { 0 }
}

impl SumMemo {
    pub fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.sums.len(), self.sums.bytes() + self.spilled_bytes)
    }

    pub fn len(&self) -> usize {
        self.sums.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.spilled_bytes -= self.sums.drain(len..).map(|(sum, _)| spilled_bytes(&sum)).sum::<usize>();
        self.sums.shrink_to(2 * len);
    }
}

/// An open sum.
pub(super) struct Frame {
    cursor: MixedCursor,
    /// Where its options' numbers begin on the stack.
    values: usize,
    /// Whether its options were listed for this frame alone.
    owns_list: bool,
}

pub(super) struct SumSearch<'a, G: ImpartialGame> {
    pub game: &'a G,
    pub budget: &'a Budget<'a>,
    pub graph: &'a mut MoveGraph<G::Position>,
    pub memo: &'a mut SumMemo,
    pub reducer: &'a mut Reducer,
    pub measure: Measure,
    /// The numbers of the finished options of every open sum. A sum that is finished adds its own.
    pub values: Vec<u64>,
}

impl<G: ImpartialGame> SumSearch<'_, G> {
    pub fn run(mut self, positions: impl Iterator<Item = G::Position>) -> Result<u64> {
        let root = self.root(positions)?;
        self.measure_of(root)
    }

    /// A search for outcomes finds a small misère value: it is the Nim heap beside which the sum is P.
    ///
    /// `None` leaves it to a search for values. That is quicker in a game that does not split, as it has few positions.
    pub fn heap_that_balances(mut self, positions: impl Iterator<Item = G::Position>) -> Result<Option<u64>> {
        let root = self.root(positions)?;
        if !self.splits(&root)? {
            return Ok(None);
        }
        for heap in 0..HEAPS_TRIED {
            let sum = self.reducer.beside_heap(&root, heap, self.budget)?;
            if self.measure_of(sum)? == 0 {
                return Ok(Some(heap.into()));
            }
        }
        Ok(None)
    }

    fn splits(&mut self, sum: &PartSum) -> Result<bool> {
        let (&[id], []) = parts_and_forms(sum) else { return Ok(true) };
        self.graph.list_options(self.game, self.budget, id, true)?;
        let (mut cursor, mut option) = (Cursor::default(), PartSum::new());
        while option.len() < 2 && self.graph.lists.next_option(sum, &mut cursor, &mut option) {}
        Ok(option.len() > 1)
    }

    fn root(&mut self, positions: impl Iterator<Item = G::Position>) -> Result<PartSum> {
        let mut root = self.graph.intern_sum(self.game, self.budget, positions)?;
        if self.measure.follows_forms() {
            self.reducer.meet(self.game, self.budget, self.graph, &root)?;
            self.reducer.reduce(&mut root);
        }
        Ok(root)
    }

    fn measure_of(&mut self, sum: PartSum) -> Result<u64> {
        if let Some(&known) = self.memo.sums.get(&sum) {
            return Ok(known);
        }
        self.values.clear();
        depth_first(self, self.budget, sum)?;
        Ok(self.values[0])
    }

    #[inline]
    fn next_option(&self, sum: &PartSum, cursor: &mut MixedCursor, option: &mut PartSum) -> bool {
        let is_found = self.reducer.next_option(&self.graph.lists, sum, cursor, option);
        if is_found && self.measure.follows_forms() {
            self.reducer.reduce(option);
        }
        is_found
    }

    /// The number of an option that is known to settle the matter, which spares the search of those before it.
    fn settling_option(&self, sum: &PartSum) -> Result<Option<u64>> {
        let (mut cursor, mut option) = (MixedCursor::default(), PartSum::new());
        while self.measure == Measure::MisereOutcome && self.next_option(sum, &mut cursor, &mut option) {
            self.budget.control.tick(48 + 4 * sum.len() as u64)?;
            if let Some(&known) = self.memo.sums.get(&option).filter(|&&known| self.measure.is_settled_by(known)) {
                return Ok(Some(known));
            }
        }
        Ok(None)
    }
}

impl<G: ImpartialGame> Walk for SumSearch<'_, G> {
    type Node = PartSum;
    type Frame = Frame;

    fn open(&mut self, sum: &PartSum) -> Result<Frame> {
        // A part on its own is opened once, so keeping its options would only fill the memory.
        let (parts, _) = parts_and_forms(sum);
        let owns_list = sum.len() == 1 && matches!(*parts, [id] if self.graph.lists.of(id).is_none());
        if self.measure.follows_forms() {
            self.reducer.meet(self.game, self.budget, self.graph, sum)?;
        }
        for &id in parts {
            self.graph.list_options(self.game, self.budget, id, self.measure != Measure::MisereOutcome)?;
        }
        self.budget.take(spilled_bytes(sum))?;
        let frame = Frame { cursor: MixedCursor::default(), values: self.values.len(), owns_list };
        self.settling_option(sum)?.map_or(Ok(()), |known| self.budget.push(&mut self.values, known))?;
        Ok(frame)
    }

    fn advance(&mut self, sum: &PartSum, frame: &mut Frame) -> Result<Option<PartSum>> {
        let mut option = PartSum::new();
        while !self.values[frame.values..].last().is_some_and(|&last| self.measure.is_settled_by(last))
            && self.next_option(sum, &mut frame.cursor, &mut option)
        {
            self.budget.control.tick(48 + 4 * sum.len() as u64)?;
            match self.memo.sums.get(&option) {
                Some(&known) => self.budget.push(&mut self.values, known)?,
                None => return Ok(Some(option)),
            }
        }
        if frame.owns_list {
            self.budget.release(self.graph.lists.forget(sum[0]));
        }
        let (value, key) = (self.measure.of(&self.values[frame.values..]), sum.clone());
        self.values.truncate(frame.values);
        self.budget.reserve_entry(&mut self.memo.sums)?;
        self.memo.spilled_bytes += spilled_bytes(&key);
        self.memo.sums.insert(key, value);
        self.budget.push(&mut self.values, value).map(|()| None)
    }

    fn name(&self, sum: &PartSum) -> String {
        self.graph.interner.name(self.game, parts_and_forms(sum).0)
    }

    fn check_reach(&self, sum: &PartSum) -> Result<()> {
        // Forms make many sums one.
        let counted = if self.measure.follows_forms() { Counted::Parts } else { Counted::Sums };
        let (stored, can_stop_early) = (self.memo.len(), self.measure == Measure::MisereOutcome);
        parts_and_forms(sum).0.iter().take(4).try_for_each(|&id| {
            self.budget.check_reach(self.game, self.graph.interner.position(id), counted, stored, can_stop_early)
        })
    }
}
