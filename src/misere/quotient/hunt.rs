//! Extends a quotient heap by heap, until the periodicity theorem says that it serves them all.
//!
//! For each new heap there is a *candidate*: a monoid with an element for every heap. The first is the old quotient with
//! a guess for the new heap, and is usually right. Verifying a candidate either proves it for every sum, or gives the
//! least position where it is wrong, its *failure*. Refining it then gives a larger candidate that is right up to and
//! including that position. Only a verified candidate is ever called found.

use std::sync::Arc;

use super::Quotient;
use super::expenses::Expenses;
use super::monoid::{Element, Monoid, Parts, Position};
use super::refine::{Counting, refine};
use super::verify::{Levels, least_failure};
use crate::run::{CacheInfo, Footprint};
use crate::run::{Control, Error, Limit, Result};

/// What the hunt needs of a game.
pub(crate) trait Generators {
    /// Hands `take` the heaps that each move from this one leaves. All are lower, and none is 0.
    fn options(&self, heap: u32, control: &Control, take: &mut dyn FnMut(Parts) -> Result<()>) -> Result<()>;

    /// Whether [`Self::period`] can ever give one.
    fn has_theorem(&self) -> bool;

    /// The preperiod and period of the elements of all heaps, if those of the first ones prove it.
    fn period(&self, elements: &[Element]) -> Result<Option<(u64, u64)>>;
}

/// One series of candidates, each right up to the last one's failure.
struct Attempt {
    counting: Counting,
    candidate: Monoid,
    failure: Position,
    steps: u64,
    stored: u64,
}

pub(crate) struct Hunt {
    /// The last quotient that was verified.
    pub found: Quotient,
    /// What its verification learned, which serves the next heap if the monoid stays the same.
    levels: Levels,
    /// The attempts at one more heap, if the first guess failed. They are kept for a call with higher limits.
    attempts: Vec<Attempt>,
    /// By heap.
    options: Vec<Vec<Parts>>,
    option_bytes: usize,
    /// Steps since heap 0.
    pub steps: u64,
    /// Whether some move has left more than one heap.
    pub splits: bool,
}

impl Default for Hunt {
    fn default() -> Self {
        Self {
            found: Quotient::trivial(),
            levels: Levels::default(),
            attempts: Vec::new(),
            options: vec![Vec::new()],
            option_bytes: 0,
            steps: 0,
            splits: false,
        }
    }
}

impl Footprint for Hunt {
    fn cache_info(&self) -> CacheInfo {
        if self.steps == 0 {
            return CacheInfo::default();
        }
        let candidates: usize = self.attempts.iter().map(|attempt| attempt.candidate.bytes()).sum();
        CacheInfo::new(0, self.option_bytes + self.found.monoid.bytes() + candidates)
    }
}

impl Hunt {
    /// What a heap takes beside its options.
    pub const STEPS_PER_HEAP: u64 = 1000;

    /// Goes on until heap `through` is covered, or every heap is, or the steps since heap 0 pass `most_steps`.
    pub fn extend(
        &mut self,
        game: &dyn Generators,
        through: Option<u64>,
        most_steps: u64,
        control: &Control,
    ) -> Result<()> {
        while !self.found.is_complete() && through.is_none_or(|through| self.found.through_heap() < through) {
            let heap = self.found.monoid.of_heap.len();
            control.set_progress(heap as u64, through.map(|through| through.saturating_add(1)));
            let mut expenses = Expenses { control, steps: self.steps, most_steps, stored: 0, heap };
            let result = self.add_heap(game, &mut expenses);
            self.steps = expenses.steps;
            result?;
        }
        Ok(())
    }

    fn add_heap(&mut self, game: &dyn Generators, expenses: &mut Expenses<'_>) -> Result<()> {
        expenses.spend(Self::STEPS_PER_HEAP)?;
        if self.options.len() == expenses.heap {
            let options = self.list_options(game, expenses)?;
            self.options.push(options);
        }
        let monoid = match self.try_first_guess(expenses)? {
            Some(monoid) => monoid,
            None => self.refine_until_verified(expenses)?,
        };
        // The theorem asks for the quotient of one heap more than it compares.
        let period = game.period(&monoid.of_heap[..expenses.heap])?;
        self.found = Quotient { monoid: Arc::new(monoid), period };
        if period.is_some() {
            (self.options, self.option_bytes, self.levels) = Default::default();
        }
        Ok(())
    }

    /// The old monoid with the new heap, if that is right. Else there are attempts from here on.
    fn try_first_guess(&mut self, expenses: &mut Expenses<'_>) -> Result<Option<Monoid>> {
        if !self.attempts.is_empty() {
            return Ok(None);
        }
        let old = &self.found.monoid;
        // Taken, as they are of no use after a failure or an error.
        let mut levels = std::mem::take(&mut self.levels);
        expenses.spend(2 * (old.order() * old.order()) as u64)?;
        let candidate = first_guess(old, &self.options[expenses.heap]);
        let Some(failure) = least_failure(&candidate, &self.options, &mut levels, expenses)? else {
            self.levels = levels;
            return Ok(Some(candidate));
        };
        let attempt = |counting| Attempt {
            counting,
            candidate: candidate.clone(),
            failure: failure.clone(),
            steps: 0,
            stored: 0,
        };
        self.attempts = vec![attempt(Counting::Fewest), attempt(Counting::All)];
        Ok(None)
    }

    /// The two attempts take turns, as either may stray into ever larger candidates where the other does not.
    ///
    /// One that passes the limit on positions or memory drops out of this call, and the other goes on alone.
    fn refine_until_verified(&mut self, expenses: &mut Expenses<'_>) -> Result<Monoid> {
        /// The first attempt gets this many steps for each of the second's, as it is more often the one that ends.
        const LEAD: u64 = 4;
        let mut is_out = [false; 2];
        loop {
            let second_is_due = LEAD * self.attempts[1].steps < self.attempts[0].steps;
            let index = usize::from(is_out[0] || (second_is_due && !is_out[1]));
            match self.refine_once(index, expenses) {
                Ok(None) => {}
                Ok(Some(monoid)) => {
                    self.attempts = Vec::new();
                    return Ok(monoid);
                }
                Err(Error::Limit { limit: Limit::Positions | Limit::Memory, .. }) if !is_out[1 - index] => {
                    is_out[index] = true
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Takes one attempt to its next candidate, and returns that if it is verified.
    fn refine_once(&mut self, index: usize, expenses: &mut Expenses<'_>) -> Result<Option<Monoid>> {
        let attempt = &mut self.attempts[index];
        let steps_before = expenses.steps;
        let mut levels = Levels::default();
        expenses.stored = attempt.stored;
        let next = refine(&attempt.candidate, &self.options, &attempt.failure, attempt.counting, expenses)
            .and_then(|candidate| Ok((least_failure(&candidate, &self.options, &mut levels, expenses)?, candidate)));
        attempt.steps += expenses.steps - steps_before;
        let (failure, candidate) = next?;
        let Some(failure) = failure else {
            self.levels = levels;
            return Ok(Some(candidate));
        };
        attempt.failure = failure;
        attempt.candidate = candidate;
        attempt.stored = expenses.stored;
        Ok(None)
    }

    fn list_options(&mut self, game: &dyn Generators, expenses: &mut Expenses<'_>) -> Result<Vec<Parts>> {
        const STEPS_PER_OPTION: u64 = 200;
        let mut options = Vec::new();
        let mut bytes = self.option_bytes + size_of::<Vec<Parts>>();
        game.options(expenses.heap as u32, expenses.control, &mut |parts| {
            self.splits |= parts.len() > 1;
            bytes += 2 * size_of::<Parts>() + 4 * parts.len();
            expenses.spend(STEPS_PER_OPTION)?;
            expenses.store(1, bytes)?;
            options.push(parts);
            Ok(())
        })?;
        self.option_bytes = bytes;
        Ok(options)
    }
}

/// The old monoid, with the likeliest of its elements for a new heap that has these options.
///
/// Beside some others, the heap can be P only if none of its options is P beside them. The guess is an element that is
/// right on its own, breaks that rule nowhere, and is P as often as it allows.
fn first_guess(old: &Monoid, options: &[Parts]) -> Monoid {
    let option_elements = old.of_options(options);
    let has_no_winning_move = |beside: usize| !option_elements.iter().any(|&option| old.is_p(old.row(option)[beside]));
    let may_be_p: Vec<bool> = (0..old.order()).map(has_no_winning_move).collect();
    let merit = |&element: &Element| {
        let is_right_alone = old.is_p(element) == may_be_p[0];
        let mut p_positions = old.row(element).iter().zip(&may_be_p).filter(|&(&product, _)| old.is_p(product));
        let count_if_all_allowed = p_positions.try_fold(0, |count, (_, &is_allowed)| is_allowed.then_some(count + 1));
        (is_right_alone, count_if_all_allowed)
    };
    let element = if options.is_empty() { 0 } else { (0..old.order() as Element).rev().max_by_key(merit).unwrap_or(0) };
    Monoid { of_heap: [&old.of_heap[..], &[element]].concat(), ..old.clone() }
}
