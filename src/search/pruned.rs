//! The pruned search: it asks whether a value is in a set, and learns no more than that takes.
//!
//! The idea is from Beling and Rogalski, *On pruning search trees of impartial games* (2020). Here a position also
//! keeps the values that it is known not to have, so a question that was answered with no is not asked again.
//!
//! Each answer goes straight to the position that asked. So the search ends, and is exact, whatever the memo forgets.

use super::generator::{FactStore, MoveGenerator};
use super::meter::{Halt, Meter, Step};
use super::question::Question;
use super::sums::{Listing, Need, Sums, sort_by_turn};
use super::values::{ANY, Fact, LARGE, ValueSet};
use crate::run::{Error, allocated};
use crate::vector::Bits;

/// The positions that are opened between two looks at what other threads have done.
const OPENED_PER_LOOK: u64 = 64;

/// An option is announced to other threads once its position has taken this many, as it is then likely to take long too.
const OPENED_TO_ANNOUNCE: u64 = 4;

/// The passes over the options that the memo has not solved. Each may settle the question.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Looks only for an option with a value in doubt, which is a narrower question than the next.
    Refute,
    /// Asks each option about every relevant value.
    Prove,
}

/// A position whose options are being gone through.
struct Frame {
    /// Where it is among the options of the position that asked.
    slot: usize,
    question: Question,
    pass: Pass,
    /// Its options and their parts are all those from these places on, until it asks about one.
    first_sum: usize,
    first_slot: usize,
    /// The option that has its turn.
    next: usize,
    opened_before: u64,
    /// Whether other threads were told that its position is taken.
    is_announced: bool,
    /// What the parts of its options own, with those of the frames below.
    owned_bytes: usize,
}

/// One thread's search of one sum.
pub(crate) struct PrunedSearch<P> {
    wanted: Option<ValueSet>,
    all: Sums<P>,
    frames: Vec<Frame>,
    opened: u64,
}

impl<P: Clone + PartialEq> PrunedSearch<P> {
    /// Asks whether a sum has one of the `wanted` values, or with `None` for its value. Each part has its difficulty.
    pub fn new(
        known: u32,
        parts: impl IntoIterator<Item = (P, u32)>,
        wanted: Option<ValueSet>,
        memo: &impl FactStore<P>,
    ) -> Self {
        Self { wanted, all: Sums::of(known, parts, memo), frames: Vec::new(), opened: 0 }
    }

    /// The value of the sum, or `None`, which says that it is not wanted.
    #[inline(never)]
    pub fn run(
        &mut self,
        bits: Bits,
        rules: &mut impl MoveGenerator<Part = P>,
        memo: &mut impl FactStore<P>,
        meter: &Meter<'_>,
    ) -> Step<Option<u32>> {
        bits.run(
            #[inline(always)]
            |bits| self.run_inline(bits, rules, memo, meter),
        )
    }

    /// The same with the caller's instructions. It is compiled once, where [`run`](Self::run) is for each set of them.
    #[inline(always)]
    pub fn run_inline(
        &mut self,
        bits: Bits,
        rules: &mut impl MoveGenerator<Part = P>,
        memo: &mut impl FactStore<P>,
        meter: &Meter<'_>,
    ) -> Step<Option<u32>> {
        loop {
            let (slot, wanted) = match self.frames.is_empty() {
                true => match self.all.sums[0].need(&self.all.slots, self.wanted) {
                    Need::Solved(value) => return Ok(Some(value)),
                    Need::Unwanted => return Ok(None),
                    Need::Ask(slot, wanted) => (slot, wanted),
                },
                false => match self.next_question(memo) {
                    Some(question) => question,
                    None => {
                        self.close(memo)?;
                        continue;
                    }
                },
            };
            self.open(bits, slot, wanted, rules, memo, meter)?;
            if self.opened.is_multiple_of(OPENED_PER_LOOK) {
                self.look_around(memo, meter)?;
            }
        }
    }

    /// Goes through the last frame's options up to one that needs a search. `None` says that its question is settled.
    #[inline(always)]
    fn next_question(&mut self, memo: &impl FactStore<P>) -> Option<(usize, ValueSet)> {
        let (frame, Sums { slots, sums }) = (self.frames.last_mut()?, &mut self.all);
        let question = &mut frame.question;
        loop {
            if frame.pass == Pass::Prove && !question.is_settled() {
                question.count_unasked(sums.len() - frame.next);
            }
            if question.is_settled() {
                return None;
            }
            let Some(sum) = sums.get_mut(frame.next) else {
                if frame.pass == Pass::Prove {
                    question.conclude();
                    return None;
                }
                (frame.pass, frame.next) = (Pass::Prove, frame.first_sum);
                sums[frame.first_sum..].iter_mut().for_each(|sum| sum.has_waited = false);
                continue;
            };
            let wanted = if frame.pass == Pass::Refute { question.in_doubt() } else { question.relevant() };
            match sum.need(slots, Some(wanted)) {
                Need::Solved(value) => question.see_option(value),
                Need::Unwanted => {}
                // The first option often settles the question, so every thread helps with it. A later one that another
                // thread has taken goes to the back, once (Weill's ABDADA).
                Need::Ask(slot, _)
                    if frame.next > frame.first_sum && !sum.has_waited && memo.is_taken(&slots[slot].part) =>
                {
                    sum.has_waited = true;
                    sums[frame.next..].rotate_left(1);
                    continue;
                }
                Need::Ask(slot, wanted) => return Some((slot, wanted)),
            }
            frame.next += 1;
        }
    }

    /// Starts on a question, unless the memo has the answer by now. If it halts, no frame is left half made.
    #[inline(always)]
    fn open(
        &mut self,
        bits: Bits,
        slot: usize,
        wanted: ValueSet,
        rules: &mut impl MoveGenerator<Part = P>,
        memo: &impl FactStore<P>,
        meter: &Meter<'_>,
    ) -> Step {
        let (part, remembered) = (self.all.slots[slot].part.clone(), memo.possible(&self.all.slots[slot].part));
        let mut question = Question::new(wanted, self.all.slots[slot].possible & remembered);
        if question.is_settled() {
            return self.answer(slot, question.possible);
        }
        if remembered == ANY {
            meter.count_position()?;
        }
        let is_announced =
            self.frames.last().is_some_and(|asker| self.opened - asker.opened_before >= OPENED_TO_ANNOUNCE);
        if is_announced {
            memo.set_taken(&part, true);
        }
        let (first_sum, first_slot) = (self.all.sums.len(), self.all.slots.len());
        if let Some(possible) = rules.answer_directly(bits, &part, question.in_doubt(), question.possible) {
            question.possible = possible;
        } else {
            let mut listing = Listing::new(&mut self.all, memo, &mut question);
            if let Err(halt) = rules.list(bits, &part, meter, &mut listing) {
                self.truncate(first_sum, first_slot);
                memo.set_taken(&part, false);
                return Err(halt);
            }
            listing.finish();
        }
        let mut pass = Pass::Prove;
        if !question.is_settled() {
            sort_by_turn(&mut self.all.sums[first_sum..]);
            pass = if question.relevant() == question.in_doubt() { Pass::Prove } else { Pass::Refute };
        }
        let owned_bytes = self.frames.last().map_or(0, |frame| frame.owned_bytes)
            + self.all.slots[first_slot..].iter().map(|slot| rules.owned_bytes(&slot.part)).sum::<usize>();
        let opened_before = self.opened;
        self.frames.push(Frame {
            slot,
            question,
            pass,
            first_sum,
            first_slot,
            next: first_sum,
            opened_before,
            is_announced,
            owned_bytes,
        });
        self.opened += 1;
        meter
            .check_stack(allocated(&self.frames) + allocated(&self.all.sums) + allocated(&self.all.slots) + owned_bytes)
    }

    /// Ends the last frame, whose question is settled.
    #[inline(always)]
    fn close(&mut self, memo: &mut impl FactStore<P>) -> Step {
        let Some(&Frame { slot, question, opened_before, .. }) = self.frames.last() else { return Ok(()) };
        self.answer(slot, question.possible)?;
        self.drop_frames(self.frames.len() - 1, memo);
        memo.learn(&self.all.slots[slot].part, Fact::new(question.possible, self.opened - opened_before))
    }

    #[inline(always)]
    fn answer(&mut self, slot: usize, possible: ValueSet) -> Step {
        match possible {
            0 => Err(Error::Rules("a position must have the same options each time".into()).into()),
            LARGE => Err(Halt::GaveUp),
            _ => {
                self.all.slots[slot].possible = possible;
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn truncate(&mut self, sums: usize, slots: usize) {
        self.all.sums.truncate(sums);
        self.all.slots.truncate(slots);
    }

    /// Keeps the first `depth` frames, which are fewer than all.
    #[inline(always)]
    fn drop_frames(&mut self, depth: usize, memo: &impl FactStore<P>) {
        for frame in self.frames[depth..].iter().filter(|frame| frame.is_announced) {
            memo.set_taken(&self.all.slots[frame.slot].part, false);
        }
        self.truncate(self.frames[depth].first_sum, self.frames[depth].first_slot);
        self.frames.truncate(depth);
    }

    /// Leaves a position that another thread has settled.
    #[inline(never)]
    fn look_around(&mut self, memo: &impl FactStore<P>, meter: &Meter<'_>) -> Step {
        if meter.has_company() {
            for depth in 0..self.frames.len() {
                let Frame { slot, mut question, .. } = self.frames[depth];
                question.possible &= memo.possible(&self.all.slots[slot].part);
                if question.is_settled() && depth + 1 < self.frames.len() {
                    self.drop_frames(depth + 1, memo);
                    self.frames[depth].question = question;
                    break;
                }
            }
        }
        meter.look_up_from_work()
    }
}
