//! Misère quotients, after Plambeck and Siegel. docs/algorithms.md explains the method.
//!
//! It serves any game whose parts can be numbered from 1 so that a move leaves only lower numbers. A *heap* here is
//! such a number.

mod expenses;
mod hunt;
mod monoid;
mod presentation;
mod refine;
#[cfg(feature = "serde")]
mod stored;
mod verify;

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::run::{Control, Error, Limit, Result, brief};
use crate::verdicts::Outcome;
pub(crate) use hunt::{Generators, Hunt};
use monoid::Monoid;
pub(crate) use monoid::{Element, Parts};

/// The steps that go to a partial quotient of a game that can have no complete one: a fraction of a second.
const SHORT_TRY: u64 = 250_000_000;

/// The misère quotient of some heaps: the least monoid that gives the outcome of every sum of them.
///
/// Elements are numbers below [`order`](Self::order), and 0 is the identity. It has been verified for all those sums.
///
/// ```
/// use nimgames::{Octal, Solver};
///
/// let quotient = Solver::new(Octal::new("0.75")?).misere_quotient(None)?;
/// assert_eq!((quotient.order(), quotient.p_portion().len(), quotient.is_complete()), (8, 2, true));
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quotient {
    monoid: Arc<Monoid>,
    period: Option<(u64, u64)>,
}

/// A hunt for a quotient that ended early.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Unfinished {
    /// Why it ended.
    pub error: Error,
    /// The last quotient that it verified.
    pub partial: Quotient,
}

impl From<Unfinished> for Error {
    fn from(unfinished: Unfinished) -> Self {
        unfinished.error
    }
}

impl Hunt {
    /// The quotient through a heap, or of all heaps within the work limit.
    pub fn quotient(
        &mut self,
        game: &dyn Generators,
        through: Option<u64>,
        control: &Control,
    ) -> Result<Quotient, Unfinished> {
        if through.is_some_and(|through| through < self.found.through_heap()) {
            return Self::default().quotient(game, through, control);
        }
        let (work, cannot_end) = (control.limits.work, through.is_none() && !game.has_theorem());
        let most_steps = match through {
            Some(_) => u64::MAX,
            None if cannot_end => work.min(SHORT_TRY.max(work / 100)),
            None => work,
        };
        match self.extend(game, through, most_steps, control) {
            Ok(()) => Ok(self.found.clone()),
            Err(Error::Limit { limit: Limit::Work, .. }) if cannot_end => {
                let reason = format!(
                    "the periodicity theorem is for octal games, so the misère quotient of this one cannot be completed. \
                     It was found through heap {}; name a heap to go further",
                    self.found.through_heap()
                );
                Err(Unfinished { error: control.exceeded(Limit::Work, reason), partial: self.found.clone() })
            }
            Err(error) => Err(Unfinished { error, partial: self.found.clone() }),
        }
    }
}

impl Quotient {
    /// Of the heap 0 alone.
    pub(crate) fn trivial() -> Self {
        Self { monoid: Arc::new(Monoid::trivial()), period: None }
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// The elements of the P-positions, in increasing order.
    pub fn p_portion(&self) -> Vec<usize> {
        (0..self.order()).filter(|&element| self.monoid.is_p[element]).collect()
    }

    /// The product of two elements, unless one is out of range.
    pub fn product(&self, a: usize, b: usize) -> Option<usize> {
        (a.max(b) < self.order()).then(|| self.monoid.times(a as Element, b as Element).into())
    }

    /// Whether the periodicity theorem proves that it serves heaps of every size.
    pub fn is_complete(&self) -> bool {
        self.period.is_some()
    }

    /// If it is complete: the heap from which the heaps' elements repeat, and their period.
    pub fn period(&self) -> Option<(u64, u64)> {
        self.period
    }

    /// The last heap that was computed.
    pub fn through_heap(&self) -> u64 {
        self.monoid.of_heap.len() as u64 - 1
    }

    pub(crate) fn of_heap(&self, heap: &BigUint) -> Option<Element> {
        let computed = heap.to_usize().and_then(|heap| self.monoid.of_heap.get(heap));
        let repeated = || self.period.and_then(|(first, period)| ((heap - first) % period + first).to_usize());
        computed.or_else(|| self.monoid.of_heap.get(repeated()?)).copied()
    }

    #[inline]
    pub(crate) fn times(&self, a: Element, b: Element) -> Element {
        self.monoid.times(a, b)
    }

    #[inline]
    pub(crate) fn is_p(&self, element: Element) -> bool {
        self.monoid.is_p(element)
    }

    /// The element of a sum of heaps.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] for a heap that the quotient does not cover.
    pub fn element(&self, heaps: &[BigUint]) -> Result<usize> {
        let product = heaps.iter().try_fold(0, |product, heap| match self.of_heap(heap) {
            Some(element) => Ok(self.monoid.times(product, element)),
            None => Err(Error::Position(format!(
                "this quotient covers the heaps through {}, and not {}",
                self.through_heap(),
                brief(heap)
            ))),
        });
        product.map(usize::from)
    }

    /// Who wins a sum of heaps in misère play.
    ///
    /// # Errors
    ///
    /// Those of [`element`](Self::element).
    pub fn outcome(&self, heaps: &[BigUint]) -> Result<Outcome> {
        Ok(Outcome::p_if(self.monoid.is_p[self.element(heaps)?]))
    }
}

impl fmt::Debug for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Quotient");
        fields.field("order", &self.order()).field("through_heap", &self.through_heap()).field("period", &self.period);
        fields.finish_non_exhaustive()
    }
}
