//! The independent parts that the plain searches have met, by number, with what is known of their Grundy values.

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Budget;
use crate::game::{ImpartialGame, memo_key};
use crate::run::{Limit, Memo, Result, brief};

/// The number of a part in the [`Interner`].
pub(super) type PartId = u32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Nothing,
    /// The part is an N-position.
    NotZero,
    Value(u32),
}

pub(super) struct Interner<P> {
    /// By memo key.
    parts: IndexMap<P, Known, RandomState>,
    owned_bytes: usize,
    /// How many parts have something known.
    solved: usize,
}

impl<P> Default for Interner<P> {
    fn default() -> Self {
        Self { parts: IndexMap::default(), owned_bytes: 0, solved: 0 }
    }
}

impl<P: Eq + Hash> Interner<P> {
    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn solved(&self) -> usize {
        self.solved
    }

    pub fn bytes(&self) -> usize {
        self.parts.bytes() + self.owned_bytes
    }

    /// The number of a position that is in one piece, and what is known of it.
    #[inline]
    pub fn intern(
        &mut self,
        game: &impl ImpartialGame<Position = P>,
        budget: &Budget<'_>,
        part: P,
    ) -> Result<(PartId, Known)> {
        let key = memo_key(game, part);
        match self.parts.get_full(&key) {
            Some((id, _, &known)) => Ok((id as PartId, known)),
            None => Ok((self.insert(game.owned_bytes(&key), budget, key)?, Known::Nothing)),
        }
    }

    fn insert(&mut self, owned_bytes: usize, budget: &Budget<'_>, key: P) -> Result<PartId> {
        let too_many = |_| budget.control.exceeded(Limit::Positions, "a search holds at most 2^31 positions".into());
        let id = i32::try_from(self.len()).map_err(too_many)?;
        budget.meet_position()?;
        budget.reserve_entry(&mut self.parts)?;
        budget.take(owned_bytes)?;
        self.owned_bytes += owned_bytes;
        self.parts.insert(key, Known::Nothing);
        Ok(id as PartId)
    }

    pub fn position(&self, id: PartId) -> &P {
        self.parts.get_index(id as usize).expect("a number comes from the interner").0
    }

    #[inline]
    pub fn known(&self, id: PartId) -> Known {
        self.parts[id as usize]
    }

    pub fn set_known(&mut self, id: PartId, known: Known) {
        let before = std::mem::replace(&mut self.parts[id as usize], known);
        self.solved = self.solved + usize::from(known != Known::Nothing) - usize::from(before != Known::Nothing);
    }

    /// A sum of parts, for a message.
    pub fn name(&self, game: &impl ImpartialGame<Position = P>, sum: &[PartId]) -> String {
        brief(sum.iter().map(|&id| game.name(self.position(id))).collect::<Vec<_>>().join(" + "))
    }

    /// Keeps the first `len` parts.
    pub fn truncate(&mut self, game: &impl ImpartialGame<Position = P>, len: usize) {
        for (key, known) in self.parts.drain(len..) {
            self.owned_bytes -= game.owned_bytes(&key);
            self.solved -= usize::from(known != Known::Nothing);
        }
        self.parts.shrink_to(2 * len);
    }
}
