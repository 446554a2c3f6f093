//! Games that are made of other games.

mod changed;
mod compound;
mod erased;
mod part;
mod sum;
mod whole;

#[cfg(feature = "python")]
pub(crate) use changed::Ending;
pub use changed::{EndingAt, WithPass};
pub use compound::{Compound, CompoundMove};
pub use part::{SumMove, SumPart, Summand};
pub use sum::GameSum;
pub use whole::Whole;
