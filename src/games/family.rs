//! Decides which heap game some rules are, so that equal games give equal answers however they were made.

use std::panic::{RefUnwindSafe, UnwindSafe};

use num_bigint::BigUint;

use super::{Bachet, Lasker, Nim};
use crate::explain::{Explain, forward_explain};
use crate::game::forward_game;
use crate::heap::code::Code;
use crate::heap::kinds::all_but::Excluded;
use crate::heap::kinds::general::General;
use crate::heap::kinds::listed::ListedMoves;
use crate::heap::kinds::subtraction::amounts::{Amounts, Source};
use crate::heap::notation::Notation;
use crate::heap::{HeapGame, Tabulated, forward_heap_game};

/// A heap game, in the narrowest family that holds its rules. The narrower the family, the more is proved of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Nim,
    Lasker,
    Bachet(Bachet),
    Subtraction(Box<Tabulated<Amounts>>),
    AllBut(Box<Tabulated<Excluded>>),
    /// A finite code that leaves at most two heaps.
    Engine(Box<Tabulated<Code>>),
    General(Box<Tabulated<General>>),
    Listed(Box<Tabulated<ListedMoves>>),
}

// A store that a panic has left half updated is emptied when it is next used.
impl UnwindSafe for Family {}
impl RefUnwindSafe for Family {}

trait AnyHeapGame: HeapGame<Move = ()> + Explain {}

impl<G: HeapGame<Move = ()> + Explain> AnyHeapGame for G {}

impl Family {
    pub fn of_code(notation: Notation) -> Self {
        match (notation.is_subtraction(), notation.repeating.len()) {
            (true, 0) => Self::of_amounts(notation.amounts_where(false)),
            (true, 1) => Self::of_all_but(notation.amounts_where(true)),
            _ if notation.to_string() == Lasker::CODE => Self::Lasker,
            _ => match notation.as_code().filter(|code| code.turn() == 0) {
                Some(code) => Self::Engine(Tabulated::new(code).into()),
                None => Self::General(Tabulated::new(General::new(notation)).into()),
            },
        }
    }

    /// The amounts are in increasing order, from 1.
    pub fn of_amounts(amounts: Vec<u64>) -> Self {
        let ends = amounts.first().zip(amounts.last());
        let run = ends.filter(|&(least, most)| most - least + 1 == amounts.len() as u64);
        match run.and_then(|(&least, &most)| Bachet::new(most, least).ok()) {
            Some(bachet) => Self::Bachet(bachet),
            None => Self::of_source(Source::Finite(amounts.into())),
        }
    }

    pub fn of_source(source: Source) -> Self {
        Self::Subtraction(Tabulated::new(Amounts::new(source)).into())
    }

    /// The amounts that may not be taken are in increasing order, from 1.
    pub fn of_all_but(excluded: Vec<u64>) -> Self {
        if excluded.is_empty() { Self::Nim } else { Self::AllBut(Tabulated::new(Excluded(excluded)).into()) }
    }

    /// Whether the value of any heap, in either kind of play, is a few operations.
    #[cfg(feature = "python")]
    pub fn has_formula(&self) -> bool {
        matches!(self, Self::Nim | Self::Lasker | Self::Bachet(_))
    }

    /// The period, from heap 0 and of the outcomes too, if it is too long for a [`Period`](crate::Period).
    #[cfg(feature = "python")]
    pub fn period_past_a_word(&self) -> Option<&BigUint> {
        if let Self::Bachet(bachet) = self {
            Some(bachet.period_length()).filter(|length| length.bits() > 64)
        } else {
            None
        }
    }

    #[inline]
    fn game(&self) -> &dyn AnyHeapGame {
        match self {
            Self::Nim => &Nim,
            Self::Lasker => &Lasker,
            Self::Bachet(game) => game,
            Self::Subtraction(game) => &**game,
            Self::AllBut(game) => &**game,
            Self::Engine(game) => &**game,
            Self::General(game) => &**game,
            Self::Listed(game) => &**game,
        }
    }
}

forward_game!([] Family, BigUint, (), |family| family.game());
forward_explain!([] Family, |family| family.game());
forward_heap_game!([] Family, |family| family.game());

/// Makes a heap game of a struct that has a field `family`.
macro_rules! play_as_family {
    ($game:ty) => {
        $crate::game::forward_game!([] $game, num_bigint::BigUint, (), |game| &game.family);
        $crate::explain::forward_explain!([] $game, |game| &game.family);
        $crate::heap::forward_heap_game!([] $game, |game| &game.family);
    };
}
pub(crate) use play_as_family;
