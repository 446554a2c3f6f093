//! Sets of values, and the form in which a memo keeps one.

use crate::nimber::sums::set_bits;

/// A set of values, as bits.
pub type ValueSet = u64;

pub(crate) const ANY: ValueSet = ValueSet::MAX;

/// This bit stands for every value from 63 up. A position with such a value is left to the plain search.
pub(crate) const LARGE: ValueSet = 1 << (ValueSet::BITS - 1);

/// A memo rules out the values from this one up only all together.
const FIRST_HIGH: u32 = 24;
const HIGH: ValueSet = ANY << FIRST_HIGH;

#[inline(always)]
pub(super) fn up_to_highest(set: ValueSet) -> ValueSet {
    ANY >> set.leading_zeros()
}

#[inline(always)]
pub(super) fn only_lowest(set: ValueSet) -> ValueSet {
    set & set.wrapping_neg()
}

#[inline(always)]
pub(super) fn without_lowest(set: ValueSet, count: usize) -> ValueSet {
    if count >= set.count_ones() as usize { 0 } else { (0..count).fold(set, |rest, _| rest & (rest - 1)) }
}

#[inline(always)]
pub(super) fn xor_each(set: ValueSet, value: u32) -> ValueSet {
    if value == 0 { set } else { set_bits(set).fold(0, |moved, bit| moved | 1 << (bit as u32 ^ value)) }
}

/// A question about one high value is asked about them all, so that a memo can keep its answer.
#[inline(always)]
pub(super) fn widened(wanted: ValueSet) -> ValueSet {
    if wanted & HIGH == 0 { wanted } else { wanted | HIGH }
}

/// What is known of a position's value, and what it cost to learn. It is never zero.
///
/// Bits 27 to 31 are the cost. With bit 25 set, the low bits are the value. Otherwise bit `v` says that the value may be
/// `v`, and bit 24 that it may be 24 or more. Checkpoints hold these, so the layout is part of their format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fact(pub(super) u32);

impl Fact {
    const SOLVED: u32 = 1 << (FIRST_HIGH + 1);
    const COST_SHIFT: u32 = 27;
    pub const COSTS: usize = 32;

    /// `possible` is neither empty nor only [`LARGE`]. `work` is the positions that were opened for it.
    #[inline(always)]
    pub fn new(possible: ValueSet, work: u64) -> Self {
        Self::with_cost(possible, work.max(1).ilog2().min(Self::COSTS as u32 - 1))
    }

    #[inline(always)]
    fn with_cost(possible: ValueSet, cost: u32) -> Self {
        let known = match possible.is_power_of_two() {
            true => Self::SOLVED | possible.ilog2(),
            false => (possible & !HIGH) as u32 | u32::from(possible & HIGH != 0) << FIRST_HIGH,
        };
        Self(cost << Self::COST_SHIFT | known)
    }

    /// One from a file, unless `new` could not have made it.
    pub fn checked(bits: u32) -> Option<Self> {
        let (fact, possible) = (Self(bits), Self(bits).possible());
        (possible & !LARGE != 0 && Self::with_cost(possible, fact.cost() as u32) == fact).then_some(fact)
    }

    /// The values that the position may have.
    #[inline(always)]
    pub fn possible(self) -> ValueSet {
        let unsolved = widened(ValueSet::from(self.0 & (Self::SOLVED - 1)));
        if self.0 & Self::SOLVED == 0 { unsolved } else { 1 << (self.0 % ValueSet::BITS) }
    }

    /// The logarithm of the work.
    #[inline(always)]
    pub fn cost(self) -> usize {
        (self.0 >> Self::COST_SHIFT) as usize
    }

    /// What two facts about one position say together.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        match self.possible() & other.possible() {
            // Only a game whose options change can contradict itself.
            0 => other,
            possible => Self::with_cost(possible, self.cost().max(other.cost()) as u32),
        }
    }
}

/// Picks the facts that cost most, up to a number.
pub(crate) struct CostliestFacts {
    /// All that cost more than this are kept, and this share of those that cost as much.
    least_cost: usize,
    room: usize,
    candidates: usize,
    credit: usize,
}

impl CostliestFacts {
    pub fn new(facts: impl Iterator<Item = Fact>, most: usize) -> Self {
        let mut counts = [0; Fact::COSTS];
        facts.for_each(|fact| counts[fact.cost()] += 1);
        let (mut least_cost, mut room) = (Fact::COSTS - 1, most);
        while least_cost > 0 && counts[least_cost] <= room {
            room -= counts[least_cost];
            least_cost -= 1;
        }
        Self { least_cost, room: room.min(counts[least_cost]), candidates: counts[least_cost], credit: 0 }
    }

    /// Asked once of each fact. Ties are taken at even steps, or one end of a hash table would keep them all.
    pub fn keeps(&mut self, fact: Fact) -> bool {
        if fact.cost() != self.least_cost {
            return fact.cost() > self.least_cost;
        }
        self.credit += self.room;
        let is_kept = self.credit >= self.candidates;
        self.credit -= if is_kept { self.candidates } else { 0 };
        is_kept
    }
}
