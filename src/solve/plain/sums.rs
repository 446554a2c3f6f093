//! Search over whole sums, for all that does not add up part by part: misère play and remoteness.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::forms::PartForms;
use super::parts_of;
use super::reduce::{MixedCursor, Reducer, parts_and_forms};
use crate::game::{CacheInfo, Counted, Play};
use crate::nimber::mex;
use crate::run::{Attempt, CountedMap, Declined, Result};
use crate::solve::Budget;
use crate::solve::graph::{OptionLists, PartSum, Parts, name_of_sum};
use crate::solve::view::Sum;
use crate::solve::walk::{Next, Walk, depth_first};

/// Each Nim heap costs a search of its own, so larger values are found together.
const HEAPS_TRIED: u32 = 8;

/// A number that a position gets from those of its options.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solve) enum SumQuestion {
    MisereValue,
    /// 0 for P and 1 for N. One option that is P settles it.
    MisereOutcome,
    Remoteness(Play),
    /// 0 for P and 1 for N, in normal play where so many options may be forbidden. Each that the game lists counts.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    Blocking(usize),
}

impl SumQuestion {
    pub const COUNT: usize = 5;

    pub fn index(self) -> usize {
        match self {
            Self::MisereValue => 0,
            Self::MisereOutcome => 1,
            Self::Remoteness(Play::Normal) => 2,
            Self::Remoteness(Play::Misere) => 3,
            Self::Blocking(_) => 4,
        }
    }

    /// Whether parts with the same misère form are alike to it.
    fn follows_forms(self) -> bool {
        matches!(self, Self::MisereValue | Self::MisereOutcome)
    }

    fn can_stop_early(self) -> bool {
        matches!(self, Self::MisereOutcome | Self::Blocking(_))
    }

    /// Whether the last of these options makes the others needless.
    fn is_settled_by(self, options: &[u64]) -> bool {
        self.can_stop_early() && options.last() == Some(&0) && (self == Self::MisereOutcome || self.of(options) == 1)
    }

    fn of(self, options: &[u64]) -> u64 {
        match self {
            Self::MisereValue | Self::MisereOutcome if options.is_empty() => 1,
            Self::MisereValue => mex(options),
            Self::MisereOutcome => options.contains(&0).into(),
            Self::Blocking(blocked) => (options.iter().filter(|&&option| option == 0).count() > blocked).into(),
            Self::Remoteness(play) => {
                // The mover loses when an even number of moves is left, or in misère play an odd number.
                let wins = options.iter().filter(|&&left| (left % 2 == 1) == (play == Play::Misere));
                wins.min().or(options.iter().max()).map_or(0, |left| left + 1)
            }
        }
    }
}

/// The answer to one question for each sum that has been searched.
#[derive(Default)]
pub(super) struct SumMemo {
    sums: IndexMap<PartSum, u64, RandomState>,
    /// What the keys own.
    spilled_bytes: usize,
    question: Option<SumQuestion>,
}

fn spilled_bytes(sum: &PartSum) -> usize {
    if sum.spilled() { 4 * sum.capacity() + 16 } else { 0 }
}

impl SumMemo {
    pub fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.sums.len(), self.sums.bytes() + self.spilled_bytes)
    }

    /// One memo serves every count of blocked options, in turn.
    pub fn turn_to(&mut self, question: SumQuestion) -> &mut Self {
        if self.question.replace(question) != Some(question) {
            self.truncate(0);
        }
        self
    }

    pub fn len(&self) -> usize {
        self.sums.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.spilled_bytes -= self.sums.drain(len.min(self.len())..).map(|(sum, _)| spilled_bytes(&sum)).sum::<usize>();
        self.sums.shrink_to(2 * len);
    }
}

/// An open sum.
pub(in crate::solve) struct Frame {
    cursor: MixedCursor,
    /// Where its options' numbers begin on the stack.
    values: usize,
    /// Whether its options were listed for this frame alone.
    owns_list: bool,
}

pub(in crate::solve) struct SumSearch<'a> {
    pub(super) parts: &'a dyn Parts,
    pub(super) budget: &'a Budget<'a>,
    pub(super) lists: &'a mut OptionLists,
    pub(super) memo: &'a mut SumMemo,
    pub(super) forms: &'a mut PartForms,
    pub(super) reducer: &'a mut Reducer,
    pub(super) question: SumQuestion,
    /// The numbers of the finished options of every open sum. A sum that is finished adds its own.
    pub(super) values: Vec<u64>,
    /// How many more sums it may open before it pauses.
    pub(super) positions_left: u64,
}

impl SumSearch<'_> {
    /// `None` says that it needs more than so many positions. It can go on from what it has stored.
    pub fn run(mut self, sum: Sum<'_>, positions: u64) -> Result<Option<u64>> {
        self.positions_left = positions;
        let root = self.root(sum)?;
        self.answer(root)
    }

    /// A search for outcomes finds a small misère value: it is the Nim heap beside which the sum is P.
    pub fn heap_that_balances(mut self, sum: Sum<'_>) -> Attempt<u64> {
        let root = self.root(sum)?;
        if !self.splits(&root)? {
            return Ok(Err(Declined::Because("the game does not split, so it has few sums to search")));
        }
        for heap in 0..HEAPS_TRIED {
            let sum = self.forms.beside_heap(&root, heap, self.budget)?;
            if self.answer(sum)? == Some(0) {
                return Ok(Ok(heap.into()));
            }
        }
        Ok(Err(Declined::Because("the value is not small")))
    }

    fn splits(&mut self, sum: &PartSum) -> Result<bool> {
        let (&[id], []) = parts_and_forms(sum) else { return Ok(true) };
        self.lists.list(self.parts, id, true, self.budget)?;
        Ok(self.lists.options(id).any(|option| self.lists.sum_of(option.parts()).len() > 1))
    }

    fn root(&mut self, sum: Sum<'_>) -> Result<PartSum> {
        let mut root = parts_of(sum, self.lists, self.budget)?;
        if self.question.follows_forms() {
            self.reducer.meet(&root, self.forms, self.parts, self.lists, self.budget)?;
            self.forms.reduce(&mut root);
        }
        Ok(root)
    }

    fn answer(&mut self, sum: PartSum) -> Result<Option<u64>> {
        if let Some(&known) = self.memo.sums.get(&sum) {
            return Ok(Some(known));
        }
        self.values.clear();
        Ok(depth_first(self, self.budget, sum)?.then(|| self.values[0]))
    }

    #[inline]
    fn next_option(&self, sum: &PartSum, cursor: &mut MixedCursor, option: &mut PartSum) -> bool {
        let is_found = self.forms.next_option(self.lists, sum, cursor, option);
        if is_found && self.question.follows_forms() {
            self.forms.reduce(option);
        }
        is_found
    }

    /// The number of an option that is known to settle the matter, which spares the search of those before it.
    fn settling_option(&self, sum: &PartSum) -> Result<Option<u64>> {
        let (mut cursor, mut option) = (MixedCursor::default(), PartSum::new());
        while self.question == SumQuestion::MisereOutcome && self.next_option(sum, &mut cursor, &mut option) {
            self.budget.control.tick(48 + 4 * sum.len() as u64)?;
            if let Some(&known) = self.memo.sums.get(&option).filter(|&&known| known == 0) {
                return Ok(Some(known));
            }
        }
        Ok(None)
    }
}

impl Walk for SumSearch<'_> {
    type Node = PartSum;
    type Frame = Frame;

    fn open(&mut self, sum: &PartSum) -> Result<Frame> {
        // A part on its own is opened once, so keeping its options would only fill the memory.
        let (parts, _) = parts_and_forms(sum);
        let owns_list = sum.len() == 1 && matches!(*parts, [id] if self.lists.words(id).is_none());
        if self.question.follows_forms() {
            self.reducer.meet(sum, self.forms, self.parts, self.lists, self.budget)?;
        }
        for &id in parts {
            self.lists.list(self.parts, id, !self.question.can_stop_early(), self.budget)?;
        }
        self.budget.take(spilled_bytes(sum))?;
        let frame = Frame { cursor: MixedCursor::default(), values: self.values.len(), owns_list };
        self.settling_option(sum)?.map_or(Ok(()), |known| self.budget.push(&mut self.values, known))?;
        Ok(frame)
    }

    fn advance(&mut self, sum: &PartSum, frame: &mut Frame) -> Result<Next<PartSum>> {
        let mut option = PartSum::new();
        while !self.question.is_settled_by(&self.values[frame.values..])
            && self.next_option(sum, &mut frame.cursor, &mut option)
        {
            self.budget.control.tick(48 + 4 * sum.len() as u64)?;
            match self.memo.sums.get(&option) {
                Some(&known) => self.budget.push(&mut self.values, known)?,
                None if self.positions_left == 0 => return Ok(Next::Pause),
                None => {
                    self.positions_left -= 1;
                    return Ok(Next::Needs(option));
                }
            }
        }
        if frame.owns_list {
            self.budget.release(self.lists.forget(sum[0]));
        }
        let (value, key) = (self.question.of(&self.values[frame.values..]), sum.clone());
        self.values.truncate(frame.values);
        self.budget.reserve_entry(&mut self.memo.sums)?;
        self.memo.spilled_bytes += spilled_bytes(&key);
        self.memo.sums.insert(key, value);
        self.budget.push(&mut self.values, value).map(|()| Next::Done)
    }

    fn name(&self, sum: &PartSum) -> String {
        name_of_sum(self.parts, parts_and_forms(sum).0)
    }

    fn check_reach(&self, sum: &PartSum) -> Result<()> {
        // Forms make many sums one.
        let counted = if self.question.follows_forms() { Counted::Parts } else { Counted::Sums };
        let (stored, can_stop_early) = (self.memo.len(), self.question.can_stop_early());
        parts_and_forms(sum).0.iter().take(4).try_for_each(|&id| {
            let reach = self.parts.least_reach(id, counted, self.budget.control)?;
            self.budget.check_reach(&name_of_sum(self.parts, &[id]), reach, stored, can_stop_early)
        })
    }
}
