//! Changes to the rules of any game. Each acts on a whole sum, so it is built on [`Whole`].

use super::Whole;
use crate::explain::{Explain, words};
use crate::game::{CacheInfo, Counted, ImpartialGame, Internals, Options, own_internals};
use crate::run::{Control, Result};

/// A game with one pass, which either player may use, but not where there is no move.
///
/// A position is a whole sum, and whether the pass is still there. A [`Rule`](crate::Rule) has a faster way of its own.
///
/// ```
/// use nimgames::{Octal, Solver, WithPass, heaps};
///
/// assert_eq!(Solver::new(WithPass::new(Octal::kayles())).grundy(&[(heaps([3]), true)])?, 0);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WithPass<G>(Whole<G>);

impl<G> WithPass<G> {
    /// This game, with the pass.
    pub fn new(game: G) -> Self {
        Self(Whole(game))
    }
}

impl<G: ImpartialGame> ImpartialGame for WithPass<G> {
    type Position = (Vec<G::Position>, bool);
    /// `None` is the pass.
    type Move = Option<(usize, G::Move)>;

    fn options(
        &self,
        (sum, has_pass): &Self::Position,
        out: &mut Options<'_, Self::Position, Self::Move>,
    ) -> Result<()> {
        let mut has_move = false;
        out.map(
            |out| self.0.options(sum, out),
            |out, label, leaves| {
                has_move = true;
                out.push_sum(Some(label), leaves.drain(..).map(|after| (after, *has_pass)))
            },
        )?;
        if has_move && *has_pass { out.push(None, (sum.clone(), false)) } else { Ok(()) }
    }

    fn canonical(&self, (sum, has_pass): Self::Position) -> Self::Position {
        (self.0.canonical(sum), has_pass)
    }

    fn name(&self, (sum, has_pass): &Self::Position) -> String {
        format!("{}{}", self.0.name(sum), if *has_pass { "" } else { " with the pass spent" })
    }

    fn owned_bytes(&self, (sum, _): &Self::Position) -> usize {
        self.0.owned_bytes(sum)
    }

    fn cache_info(&self) -> CacheInfo {
        self.0.cache_info()
    }

    fn clear_cache(&self) {
        self.0.clear_cache();
    }

    own_internals!();
}

impl<G: ImpartialGame> Internals<(Vec<G::Position>, bool), Option<(usize, G::Move)>> for WithPass<G> {
    fn least_reach(&self, (sum, _): &(Vec<G::Position>, bool), counted: Counted, control: &Control) -> Result<u128> {
        self.0.least_reach(sum, counted, control)
    }
}

impl<G: ImpartialGame> Explain for WithPass<G> {
    fn describe(&self, position: &Self::Position, label: &Self::Move, leaves: &[Self::Position]) -> String {
        let left = words::list(leaves.iter().map(|after| self.name(after)));
        if label.is_some() { format!("move from {} to {left}", self.name(position)) } else { "pass".into() }
    }
}

/// Says whether play has ended at a sum. No other crate can name this, so there it is a function.
pub trait Ending<P> {
    fn has_ended(&self, sum: &[P], control: &Control) -> Result<bool>;
}

impl<P, F: Fn(&[P]) -> bool> Ending<P> for F {
    fn has_ended(&self, sum: &[P], _: &Control) -> Result<bool> {
        Ok(self(sum))
    }
}

/// A game with no move where a condition holds. A position is a whole sum, which the condition sees as it is.
///
/// ```
/// use nimgames::{BigUint, EndingAt, Nim, Solver, heaps};
///
/// let game = EndingAt::new(Nim, |heaps: &[BigUint]| heaps.iter().sum::<BigUint>() <= 2u8.into());
/// assert_eq!(Solver::new(game).grundy(&[heaps([2, 0])])?, 0);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EndingAt<G, F>(Whole<G>, F);

impl<G: ImpartialGame, F: Fn(&[G::Position]) -> bool> EndingAt<G, F> {
    /// This game, ending where `has_ended` is true.
    pub fn new(game: G, has_ended: F) -> Self {
        Self::of(game, has_ended)
    }
}

impl<G, F> EndingAt<G, F> {
    pub(crate) fn of(game: G, ending: F) -> Self {
        Self(Whole(game), ending)
    }
}

impl<G: ImpartialGame, F: Ending<G::Position>> ImpartialGame for EndingAt<G, F> {
    type Position = Vec<G::Position>;
    type Move = (usize, G::Move);

    fn options(&self, sum: &Self::Position, out: &mut Options<'_, Self::Position, Self::Move>) -> Result<()> {
        if self.1.has_ended(sum, out.control())? { Ok(()) } else { self.0.options(sum, out) }
    }

    fn name(&self, sum: &Self::Position) -> String {
        self.0.name(sum)
    }

    fn owned_bytes(&self, sum: &Self::Position) -> usize {
        self.0.owned_bytes(sum)
    }

    fn cache_info(&self) -> CacheInfo {
        self.0.cache_info()
    }

    fn clear_cache(&self) {
        self.0.clear_cache();
    }
}

impl<G: ImpartialGame, F: Ending<G::Position>> Explain for EndingAt<G, F> {}
