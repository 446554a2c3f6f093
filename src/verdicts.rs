//! The small values that questions about a game are put and answered in.

use std::fmt::{self, Debug};

use num_bigint::BigUint;

use crate::nimber::Nimber;

/// Who wins at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Play {
    /// The last player to move wins.
    #[default]
    Normal,
    /// The last player to move loses.
    Misere,
}

impl Play {
    /// The size of the Nim heap that has this value.
    pub(crate) fn nim_heap_worth(self, value: &Nimber) -> BigUint {
        if self == Self::Misere { value.clone().swap_small() } else { value.clone() }.into()
    }
}

/// The two kinds of *hereditarily* tame position: it and all that can follow it act in misère play as positions of Nim do.
///
/// That is stronger than [`GenusKind::Tame`](crate::GenusKind::Tame), which allows wild options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tameness {
    /// The misère Grundy value is the normal one, as in Nim with a heap above 1.
    Firm,
    /// One of the two values is 0 and the other is 1, as in Nim with no heap above 1.
    Fickle,
}

impl Tameness {
    pub(crate) fn fickle_if(swaps: bool) -> Self {
        if swaps { Self::Fickle } else { Self::Firm }
    }

    #[inline]
    pub(crate) fn of_nim_heap(heap: &BigUint) -> Self {
        Self::fickle_if(heap.bits() <= 1)
    }
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Outcome {
    /// The previous player wins: the player to move loses.
    P,
    /// The next player wins.
    N,
    /// Neither wins, as both can keep play going for ever. Only [`Solver::loopy`](crate::Solver::loopy) gives this.
    D,
}

impl Outcome {
    pub(crate) fn p_if(mover_loses: bool) -> Self {
        if mover_loses { Self::P } else { Self::N }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, f)
    }
}
