//! A heap game from a function.

use std::fmt;
use std::sync::Arc;

use super::family::{Family, play_as_family};
use crate::heap::Tabulated;
use crate::heap::kinds::listed::{ListedMoves, MoveFunction};
use crate::run::Result;

/// The heap game whose moves a function lists. It has sequences, surveys and quotients, but no theorem proves a period.
///
/// The game is equal only to its clones.
///
/// ```
/// use nimgames::{FromMoves, Solver};
///
/// let kayles = FromMoves::new("Kayles", |heap| {
///     (1..=heap.min(2)).flat_map(move |taken| (0..=heap - taken).map(move |left| [left, heap - taken - left]))
/// });
/// assert_eq!(Solver::new(kayles).sequence(8)?, [0, 1, 2, 3, 1, 4, 3, 2]);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FromMoves {
    pub(crate) family: Family,
}

struct Closure<F> {
    moves: F,
    version: Option<String>,
}

impl<F: Fn(u64) -> I + Send + Sync, I: IntoIterator<Item: AsRef<[u64]>>> MoveFunction for Closure<F> {
    fn call(&self, heap: u64, take: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        (self.moves)(heap).into_iter().try_for_each(|parts| take(parts.as_ref()))
    }

    fn version(&self) -> Result<Option<String>> {
        Ok(self.version.clone())
    }
}

impl FromMoves {
    /// `moves` gives the heaps that each move leaves of one heap, from 1 up. Zeros mean nothing, and a heap that is no
    /// smaller makes a query fail with [`Error::Rules`](crate::Error::Rules). The name is for messages.
    ///
    /// Nothing tells one function from another, so a survey computes all that its checkpoint holds again before it goes on.
    pub fn new<I: IntoIterator<Item: AsRef<[u64]>>>(
        name: &str,
        moves: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Self::of_function(name, Closure { moves, version: None })
    }

    /// The same with a text that you change whenever the moves change. A survey goes on at once from a checkpoint that has
    /// the same text.
    pub fn versioned<I: IntoIterator<Item: AsRef<[u64]>>>(
        name: &str,
        version: &str,
        moves: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Self::of_function(name, Closure { moves, version: Some(format!("{name} {version}")) })
    }

    pub(crate) fn of_function(name: &str, function: impl MoveFunction + 'static) -> Self {
        Self {
            family: Family::Listed(
                Tabulated::new(ListedMoves { function: Arc::new(function), name: name.into() }).into(),
            ),
        }
    }
}

play_as_family!(FromMoves);

impl fmt::Debug for FromMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if let Family::Listed(game) = &self.family { game.rules.name.as_str() } else { "" };
        f.debug_tuple("FromMoves").field(&name).finish()
    }
}
