//! The rules of each kind of computed heap game.

pub(crate) mod all_but;
pub(crate) mod general;
pub(crate) mod listed;
mod octal;
pub(crate) mod subtraction;
#[cfg(test)]
mod tests;

use crate::run::{Error, Result};

fn zero_amount() -> Error {
    Error::Rules("an amount is 0, but a move must take at least 1".into())
}

/// Sorts amounts and drops repeats, unless one is 0 or too large.
pub(crate) fn checked_amounts(amounts: impl IntoIterator<Item = u64>) -> Result<Vec<u64>> {
    let mut amounts: Vec<u64> = amounts.into_iter().collect();
    amounts.sort_unstable();
    amounts.dedup();
    match (amounts.first(), amounts.last()) {
        (Some(0), _) => Err(zero_amount()),
        (_, Some(0x8000_0000_0000_0000..)) => Err(Error::Rules("an amount must be below 2^63".into())),
        _ => Ok(amounts),
    }
}

/// Increasing amounts as runs, such as `1-3,7`.
pub(crate) fn runs(amounts: &[u64]) -> String {
    let spell = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    amounts.chunk_by(|&a, &b| a + 1 == b).map(spell).collect::<Vec<_>>().join(",")
}
