//! The trait that every game implements, and the ways to read and to wrap one.

mod forward;
mod internals;
mod options;
mod plain;
mod tables;

use std::fmt::Debug;
use std::hash::Hash;

use num_bigint::BigUint;

use crate::nimber::Nimber;
pub use crate::run::CacheInfo;
use crate::run::{Control, Result};
pub use crate::verdicts::{Outcome, Play, Tameness};
pub(crate) use forward::forward_game;
pub(crate) use internals::{
    Counted, FoundPacking, FoundRule, Internals, MisereRule, Private, has_move, memo_key, own_internals,
};
pub use options::Options;
pub(crate) use options::{MoveCount, too_many};
pub use plain::Plain;
pub(crate) use tables::{FillsTables, Tabulation};

/// The rules of a game in which both players have the same moves and play always ends.
///
/// Only [`options`](Self::options) is required. The other methods make a [`Solver`](crate::Solver) faster, and
/// [`check_shortcuts`](crate::check_shortcuts) tests them. They come in four groups, and a game that wraps another
/// treats each group in its own way:
///
/// | Group | Methods | A wrapper |
/// |---|---|---|
/// | The rules | `options` | transforms them, with [`Options::map`] |
/// | Structure | `components`, `canonical`, `max_moves`, `difficulty` | keeps those that still hold |
/// | Theorems | `known_*`, `tameness`, `moves_to_value` | drops them if it changes the rules |
/// | Housekeeping | `name`, `owned_bytes`, `cache_info`, `clear_cache` | forwards them |
///
/// This trait gains no methods. A new ability is a trait of its own, as [`HeapGame`](crate::HeapGame) and
/// [`Explain`](crate::Explain) are. A reference, a `Box` or an `Arc` to a game is that game.
///
/// # Errors
///
/// A method that returns a `Result` passes on the errors of its [`Options`] and its [`Control`], and gives
/// [`Error::Position`](crate::Error::Position) for a position that the game does not have.
#[expect(clippy::missing_errors_doc, reason = "they are the same for every method")]
pub trait ImpartialGame {
    /// One position, or one independent part of a sum.
    type Position: Clone + Eq + Hash + Debug;
    /// A label that tells the caller which move was meant. Use `()` when the result says enough.
    type Move;

    // The rules.

    /// Pushes every move from `position`, with the independent parts that it leaves.
    fn options(&self, position: &Self::Position, out: &mut Options<'_, Self::Position, Self::Move>) -> Result<()>;

    // Structure.

    /// Pushes the independent parts of `position` and returns true, or returns false if it is in one piece.
    ///
    /// The sum of the parts must have the same game tree as the position, not only the same value.
    fn components(&self, _position: &Self::Position, _parts: &mut Vec<Self::Position>) -> bool {
        false
    }

    /// The form under which a position is remembered, such as the least of its mirror images.
    ///
    /// It must have the same game tree. Moves are still reported on the caller's own position.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// A bound on the moves that play from here can last. It must be lower for each part that a move leaves.
    ///
    /// It turns on a pruned search, which visits far fewer positions where values are small and positions split. That
    /// search tries easy options first, and among those that are about as easy, the first pushed. The bound shows that
    /// play ends, and orders the work; no value rests on it.
    fn max_moves(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// A guess at how hard a canonical position is for the pruned search. It orders the work, and changes no result.
    ///
    /// `None` stands for twice [`max_moves`](Self::max_moves), and a better guess should keep to about that scale.
    fn difficulty(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    // Theorems.

    /// The Grundy value, where the game knows it without search.
    fn known_grundy(&self, _position: &Self::Position, _control: &Control) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// The misère Grundy value of a position on its own, where the game knows it without search.
    fn known_misere_grundy(&self, _position: &Self::Position, _control: &Control) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// The outcome in normal play of a position on its own, where the game knows it more cheaply than the value.
    fn known_outcome(&self, _position: &Self::Position) -> Option<Outcome> {
        None
    }

    /// The remoteness of a sum, where the game knows it without search.
    fn known_remoteness(&self, _sum: &[Self::Position], _play: Play) -> Option<BigUint> {
        None
    }

    /// How misère play relates to normal play, where the position and all that can follow it are tame.
    ///
    /// Sums of such positions need no search in misère play.
    fn tameness(&self, _position: &Self::Position, _control: &Control) -> Result<Option<Tameness>> {
        Ok(None)
    }

    /// Pushes every move to an option worth `value` and returns true, or returns false to have them searched for.
    ///
    /// In misère play that is the misère Grundy value, and it is asked only of a tame position.
    fn moves_to_value(
        &self,
        _position: &Self::Position,
        _value: &Nimber,
        _play: Play,
        _out: &mut Options<'_, Self::Position, Self::Move>,
    ) -> Result<bool> {
        Ok(false)
    }

    // Housekeeping.

    /// A position in short, for messages and explanations.
    fn name(&self, position: &Self::Position) -> String {
        format!("{position:?}")
    }

    /// The bytes that a position owns beyond its own size. They count towards the memory limit.
    fn owned_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// What the game itself has stored, apart from the solver's memo. It counts towards the memory limit.
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::default()
    }

    /// Forgets what the game itself has stored.
    fn clear_cache(&self) {}

    /// For this crate's own games.
    #[doc(hidden)]
    #[inline]
    fn internals(&self, _: Private) -> &dyn Internals<Self::Position, Self::Move> {
        &()
    }
}
