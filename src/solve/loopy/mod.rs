//! The analysis of games in which play can return to a position. Endless play is a draw.
//!
//! It has a move graph of its own, whose parts are the *nodes*. Between calls that graph is *closed*: every node is listed.

mod explore;
mod memo;
mod remoteness;
mod reversed;
mod smith;
#[cfg(test)]
mod tests;
mod value;

pub(super) use memo::{Loopy, LoopyMemo, Need};
pub use value::LoopyValue;
