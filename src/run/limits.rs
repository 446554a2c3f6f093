//! Bounds on what one game may use.

use std::sync::LazyLock;

use super::error::{Error, Limit};
use super::machine;

/// Bounds on what one game may use. Passing one is an [`Error::Limit`].
///
/// ```
/// let mut limits = nimgames::Limits::default();
/// limits.memory = 1 << 30;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of all that a game stores, and of one result. The default is half of what the system allows the process.
    pub memory: u64,
    /// New positions that one call may search. The default is ten million.
    pub positions: u64,
    /// Options or moves listed for one position. The default is ten million.
    pub options: u64,
    /// Steps of an open-ended hunt, such as for a period, counted from heap 0. The default takes five to thirty seconds.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        static MEMORY: LazyLock<u64> = LazyLock::new(|| machine::usable_memory() / 2);
        Self { memory: *MEMORY, positions: 10_000_000, options: 10_000_000, work: 25_000_000_000 }
    }
}

impl Limits {
    pub(crate) fn exceeded(&self, limit: Limit, reason: String) -> Error {
        let allowed = match limit {
            Limit::Memory => self.memory,
            Limit::Positions => self.positions,
            Limit::Options => self.options,
            Limit::Work => self.work,
        };
        Error::Limit { limit, allowed, reason }
    }
}
