//! What the pruned search needs: rules that list options, and a memo.

use std::ops::ControlFlow;

use super::meter::{Meter, Step};
use super::values::{Fact, ValueSet};
use crate::vector::Bits;

/// A game, as the search sees it. A *part* is a position in one piece, and the values of an option's parts add up.
pub(crate) trait MoveGenerator {
    type Part: Clone + PartialEq;

    /// Gives `out` the options until it breaks off, the likeliest to make a short search first.
    fn list(&mut self, bits: Bits, part: &Self::Part, meter: &Meter<'_>, out: &mut impl Sink<Self::Part>) -> Step;

    /// Answers a question with no memo, where that is quicker: the values left possible are one, or none that is wanted.
    #[inline(always)]
    fn answer_directly(
        &mut self,
        _bits: Bits,
        _part: &Self::Part,
        _wanted: ValueSet,
        _possible: ValueSet,
    ) -> Option<ValueSet> {
        None
    }

    #[inline(always)]
    fn owned_bytes(&self, _part: &Self::Part) -> usize {
        0
    }
}

/// Receives options, a part at a time.
pub(crate) trait Sink<P> {
    /// `difficulty` orders the work. Ten of it are worth about one more cell, or ten places in the list.
    fn part(&mut self, part: P, difficulty: u32);
    /// Ends an option. `known` is the value of what it has beside those parts, and is below 64.
    fn option(&mut self, known: u32) -> ControlFlow<()>;
}

/// The sum that a search is asked about. It is received as one option is.
pub(crate) struct Root<P> {
    pub known: u32,
    pub parts: Vec<(P, u32)>,
}

impl<P> Default for Root<P> {
    fn default() -> Self {
        Self { known: 0, parts: Vec::new() }
    }
}

impl<P> Sink<P> for Root<P> {
    fn part(&mut self, part: P, difficulty: u32) {
        self.parts.push((part, difficulty));
    }

    fn option(&mut self, known: u32) -> ControlFlow<()> {
        self.known ^= known;
        ControlFlow::Continue(())
    }
}

/// What has been learned about parts. It may forget any of it at any time.
pub(crate) trait FactStore<P> {
    /// How many options are listed between the hint to fetch one and its look-up.
    const LOOKAHEAD: usize = 0;

    fn possible(&self, part: &P) -> ValueSet;
    fn learn(&mut self, part: &P, fact: Fact) -> Step;

    #[inline(always)]
    fn prefetch(&self, _part: &P) {}

    /// Whether another thread is likely to be searching a part.
    #[inline(always)]
    fn is_taken(&self, _part: &P) -> bool {
        false
    }

    #[inline(always)]
    fn set_taken(&self, _part: &P, _is_taken: bool) {}
}
