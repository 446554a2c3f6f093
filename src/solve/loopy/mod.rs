//! The analysis of games in which play can return to a position. Endless play is a draw.
//!
//! It has a move graph of its own, whose parts are the *nodes*. Between calls that graph is *closed*: every node is listed.

mod explore;
mod memo;
mod queries;
mod remoteness;
mod reversed;
mod smith;
#[cfg(test)]
mod tests;
mod value;

pub(super) use memo::LoopyMemo;
pub use queries::LoopyQueries;
pub use value::LoopyValue;
