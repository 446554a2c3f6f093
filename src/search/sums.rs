//! The options of the open positions, each a sum of parts, and their first look-up.

use std::ops::ControlFlow::{self, Break, Continue};

use super::generator::{FactStore, Sink};
use super::question::Question;
use super::values::{ANY, ValueSet, only_lowest, xor_each};

/// In the order of options, what one value that is ruled out already is worth.
const PLACES_PER_VALUE: i64 = 10;

pub(super) struct Slot<P> {
    pub part: P,
    /// The values that it may have, when it was last looked up.
    pub possible: ValueSet,
    difficulty: u32,
}

/// An option: the value of its solved parts, and the slots of the others, the hardest first.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    known: u32,
    first: usize,
    end: usize,
    /// The lower, the sooner it is searched.
    pub turn: i64,
    /// Whether it has been put off already, in this pass.
    pub has_waited: bool,
}

pub(super) fn sort_by_turn(sums: &mut [Sum]) {
    sums.sort_unstable_by_key(|sum| sum.turn);
}

pub(super) enum Need {
    /// The sum has this value.
    Solved(u32),
    /// It has none of the wanted values.
    Unwanted,
    /// The part in this slot must be asked about these values.
    Ask(usize, ValueSet),
}

impl Sum {
    /// What it takes to tell whether the value is among the `wanted`, or with `None` what it is.
    ///
    /// All parts but the hardest are solved first, one value at a time: values are mostly small, and narrow questions
    /// prune best.
    #[inline(always)]
    pub fn need<P>(&mut self, slots: &[Slot<P>], wanted: Option<ValueSet>) -> Need {
        while self.end > self.first {
            let possible = slots[self.end - 1].possible;
            if !possible.is_power_of_two() {
                let asked = match wanted {
                    Some(wanted) if self.end == self.first + 1 => xor_each(wanted, self.known),
                    _ => only_lowest(possible),
                };
                return if asked & possible == 0 { Need::Unwanted } else { Need::Ask(self.end - 1, asked) };
            }
            self.known ^= possible.ilog2();
            self.end -= 1;
        }
        Need::Solved(self.known)
    }

    /// Adds up the parts that the memo has solved, cancels equal parts, and puts the hardest first.
    #[inline(always)]
    fn look_up<P: PartialEq>(&mut self, slots: &mut [Slot<P>], memo: &impl FactStore<P>) {
        let mut kept = self.first;
        for index in self.first..self.end {
            let possible = memo.possible(&slots[index].part);
            slots[index].possible = possible;
            if possible.is_power_of_two() {
                self.known ^= possible.ilog2();
            } else if let Some(twin) = (self.first..kept).find(|&other| slots[other].part == slots[index].part) {
                slots[twin..kept].rotate_left(1);
                kept -= 1;
            } else {
                let mut place = index;
                while place > kept || place > self.first && slots[place - 1].difficulty < slots[place].difficulty {
                    slots.swap(place - 1, place);
                    place -= 1;
                }
                kept += 1;
            }
        }
        self.end = kept;
    }

    /// How many places later than its turn this option is searched, for a value among the `wanted`.
    #[inline(always)]
    fn delay<P>(&self, hardest: &Slot<P>, wanted: ValueSet) -> i64 {
        // A part that has been asked about before has much of its search in the memo, and low values are settled sooner.
        let ruled_out = i64::from((!hardest.possible as u8).count_ones());
        let least_wanted = i64::from(wanted.trailing_zeros() ^ self.known);
        i64::from(hardest.difficulty) - PLACES_PER_VALUE * ruled_out + PLACES_PER_VALUE / 2 * least_wanted
    }
}

/// The options of every open position, one position after another.
pub(super) struct Sums<P> {
    pub slots: Vec<Slot<P>>,
    pub sums: Vec<Sum>,
}

impl<P: PartialEq> Sums<P> {
    /// Starts with one sum, which is no position's option.
    pub fn of(known: u32, parts: impl IntoIterator<Item = (P, u32)>, memo: &impl FactStore<P>) -> Self {
        let slot = |(part, difficulty)| Slot { part, possible: ANY, difficulty };
        let mut slots: Vec<_> = parts.into_iter().map(slot).collect();
        let mut sum = Sum { known, first: 0, end: slots.len(), turn: 0, has_waited: false };
        sum.look_up(&mut slots, memo);
        Self { slots, sums: vec![sum] }
    }
}

/// The first pass over a position's options. Those that the memo has solved go to the question, and the others are kept.
pub(super) struct Listing<'a, P, M> {
    all: &'a mut Sums<P>,
    memo: &'a M,
    question: &'a mut Question,
    in_doubt: ValueSet,
    /// The sums from `first` to `kept` are unsolved, and those from `next` on are still to be looked up.
    first: usize,
    kept: usize,
    next: usize,
    /// The first slot of the option that is being listed.
    first_slot: usize,
}

impl<'a, P: PartialEq, M: FactStore<P>> Listing<'a, P, M> {
    #[inline(always)]
    pub fn new(all: &'a mut Sums<P>, memo: &'a M, question: &'a mut Question) -> Self {
        let (first, first_slot, in_doubt) = (all.sums.len(), all.slots.len(), question.in_doubt());
        Self { all, memo, question, in_doubt, first, kept: first, next: first, first_slot }
    }

    #[inline(always)]
    fn look_up_next(&mut self) {
        let mut sum = self.all.sums[self.next];
        self.next += 1;
        sum.look_up(&mut self.all.slots, self.memo);
        if sum.end == sum.first {
            self.question.see_option(sum.known);
        } else {
            sum.turn = sum.delay(&self.all.slots[sum.first], self.in_doubt) + (self.kept - self.first) as i64;
            self.all.sums[self.kept] = sum;
            self.kept += 1;
        }
    }

    /// Unless the question is settled, leaves the unsolved options in the order in which to search them.
    #[inline(always)]
    pub fn finish(mut self) {
        while self.next < self.all.sums.len() && !self.question.is_settled() {
            self.look_up_next();
        }
        if !self.question.is_settled() {
            self.all.sums.truncate(self.kept);
            self.question.count_unsolved(self.kept - self.first);
        }
    }
}

impl<P: PartialEq, M: FactStore<P>> Sink<P> for Listing<'_, P, M> {
    #[inline(always)]
    fn part(&mut self, part: P, difficulty: u32) {
        self.memo.prefetch(&part);
        self.all.slots.push(Slot { part, possible: ANY, difficulty });
    }

    #[inline(always)]
    fn option(&mut self, known: u32) -> ControlFlow<()> {
        let end = self.all.slots.len();
        let first = std::mem::replace(&mut self.first_slot, end);
        if first == end {
            self.question.see_option(known);
        } else {
            self.all.sums.push(Sum { known, first, end, turn: 0, has_waited: false });
            if self.all.sums.len() - self.next > M::LOOKAHEAD {
                self.look_up_next();
            }
        }
        if self.question.is_settled() { Break(()) } else { Continue(()) }
    }
}
