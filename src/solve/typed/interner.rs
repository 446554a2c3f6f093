//! Numbers the independent parts that a search meets, and keeps what is known of their Grundy values.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::ControlFlow::{Break, Continue};

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::game::{CacheInfo, Counted, ImpartialGame, Options, Private, memo_key};
use crate::nimber::Nimber;
use crate::run::{Control, CountedMap, Footprint, Limit, Result};
use crate::solve::Budget;
use crate::solve::graph::{Listing, MORE, NOTHING, PartId, PartSum, Parts};

/// The parts that are looked up together, so that they wait for memory together.
const BATCH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Nothing,
    /// The part is an N-position.
    NotZero,
    Value(u32),
}

pub(in crate::solve) struct Interner<P> {
    /// By memo key. A part's number is one more than its index.
    parts: IndexMap<P, Known, RandomState>,
    owned_bytes: usize,
    /// How many parts have something known.
    solved: usize,
    /// Parts that wait for their number, each with its place in a list of options. It is kept for its room.
    batch: Vec<(usize, P)>,
}

impl<P> Default for Interner<P> {
    fn default() -> Self {
        Self { parts: IndexMap::default(), owned_bytes: 0, solved: 0, batch: Vec::new() }
    }
}

impl<P: Eq + Hash> Interner<P> {
    pub(super) fn len(&self) -> usize {
        self.parts.len() + 1
    }

    /// The number of a position that is in one piece, and what is known of it.
    #[inline]
    pub(super) fn intern(
        &mut self,
        game: &impl ImpartialGame<Position = P>,
        budget: &Budget<'_>,
        part: P,
    ) -> Result<(PartId, Known)> {
        let key = memo_key(game, part);
        match self.parts.get_full(&key) {
            Some((index, _, &known)) => Ok((index as PartId + 1, known)),
            None => Ok((self.insert(game.owned_bytes(&key), budget, key)?, Known::Nothing)),
        }
    }

    #[inline(never)]
    fn insert(&mut self, owned_bytes: usize, budget: &Budget<'_>, key: P) -> Result<PartId> {
        if self.len() >= MORE as usize {
            return Err(budget.control.exceeded(Limit::Positions, "a search holds at most 2^31 positions".into()));
        }
        budget.meet_position()?;
        budget.reserve_entry(&mut self.parts)?;
        budget.take(owned_bytes)?;
        self.owned_bytes += owned_bytes;
        self.parts.insert(key, Known::Nothing);
        Ok(self.parts.len() as PartId)
    }

    pub(super) fn position(&self, id: PartId) -> &P {
        self.parts.get_index(id as usize - 1).expect("a number comes from the interner").0
    }

    #[inline]
    pub(super) fn known(&self, id: PartId) -> Known {
        self.parts[id as usize - 1]
    }

    pub(super) fn set_known(&mut self, id: PartId, known: Known) {
        let before = std::mem::replace(&mut self.parts[id as usize - 1], known);
        self.solved = self.solved + usize::from(known != Known::Nothing) - usize::from(before != Known::Nothing);
    }
}

/// A game with an interner: the side of a move graph that knows positions.
pub(in crate::solve) struct Numbering<'a, G: ImpartialGame> {
    pub game: &'a G,
    pub interner: &'a RefCell<Interner<G::Position>>,
    /// Whether a position is taken apart into its components.
    pub splits: bool,
}

impl<G: ImpartialGame> Numbering<'_, G> {
    #[inline]
    fn split(&self, position: G::Position, parts: &mut Vec<G::Position>) {
        if !(self.splits && self.game.components(&position, parts)) {
            parts.push(position);
        }
    }

    /// The numbers of the parts of some positions.
    pub fn number(&self, positions: &[G::Position], budget: &Budget<'_>) -> Result<PartSum> {
        let (mut parts, mut batch) = (Vec::new(), Vec::new());
        for position in positions {
            budget.control.tick(64)?;
            self.split(position.clone(), &mut parts);
        }
        let mut numbers = PartSum::from_elem(0, parts.len());
        parts.into_iter().enumerate().for_each(|placed| batch.push(placed));
        self.look_up(&mut batch, &mut numbers, budget).map(|()| numbers)
    }

    /// Adds the number of each part to its word.
    #[inline(never)]
    fn look_up(&self, batch: &mut Vec<(usize, G::Position)>, words: &mut [u32], budget: &Budget<'_>) -> Result<()> {
        let interner = &mut *self.interner.borrow_mut();
        for (place, part) in batch.drain(..) {
            words[place] |= interner.intern(self.game, budget, part)?.0;
        }
        budget.control.tick(64 * BATCH as u64 / 8)
    }

    fn position(&self, id: PartId) -> G::Position {
        self.interner.borrow().position(id).clone()
    }
}

impl<G: ImpartialGame> Footprint for Numbering<'_, G> {
    fn cache_info(&self) -> CacheInfo {
        let interner = self.interner.borrow();
        CacheInfo::new(interner.solved, interner.parts.bytes() + interner.owned_bytes)
    }
}

impl<G: ImpartialGame> Parts for Numbering<'_, G> {
    fn len(&self) -> usize {
        self.interner.borrow().len()
    }

    fn name(&self, id: PartId) -> String {
        self.game.name(&self.position(id))
    }

    fn list(&self, id: PartId, budget: &Budget<'_>, out: &mut Listing) -> Result<bool> {
        let (position, mut parts) = (self.position(id), Vec::new());
        let mut batch = std::mem::take(&mut self.interner.borrow_mut().batch);
        let take = |_: G::Move, leaves: &mut Vec<G::Position>| {
            let Some(left) = out.options_left.checked_sub(1) else { return Ok(Break(())) };
            out.options_left = left;
            if self.splits {
                leaves.drain(..).for_each(|position| self.split(position, &mut parts));
                std::mem::swap(leaves, &mut parts);
            }
            budget.reserve(&mut out.words, leaves.len().max(1))?;
            let last = out.words.len() + leaves.len().saturating_sub(1);
            for part in leaves.drain(..) {
                batch.push((out.words.len(), part));
                out.words.push(MORE);
            }
            out.words.truncate(last);
            out.words.push(NOTHING);
            if batch.len() >= BATCH {
                let first_new = self.len();
                self.look_up(&mut batch, &mut out.words, budget)?;
                out.look_ahead(self, first_new, budget.control)?;
            }
            Ok(Continue(()))
        };
        let flow = Options::visit(budget.control, |out| self.game.options(&position, out), take)?;
        self.look_up(&mut batch, &mut out.words, budget)?;
        self.interner.borrow_mut().batch = batch;
        Ok(flow.is_continue())
    }

    fn announced(&self, id: PartId, control: &Control) -> Result<u64> {
        Options::count_announced(control, 0, &|out| self.game.options(&self.position(id), out))
    }

    fn known_grundy(&self, id: PartId, control: &Control) -> Result<Option<Nimber>> {
        self.game.known_grundy(&self.position(id), control)
    }

    fn least_reach(&self, id: PartId, counted: Counted, control: &Control) -> Result<u128> {
        self.game.internals(Private).least_reach(&self.position(id), counted, control)
    }

    fn forget_value(&self, id: PartId) {
        self.interner.borrow_mut().set_known(id, Known::Nothing);
    }

    fn truncate(&self, len: usize) {
        let interner = &mut *self.interner.borrow_mut();
        if len <= 1 {
            return *interner = Interner::default();
        }
        while interner.len() > len
            && let Some((key, known)) = interner.parts.pop()
        {
            interner.owned_bytes -= self.game.owned_bytes(&key);
            interner.solved -= usize::from(known != Known::Nothing);
        }
        interner.parts.shrink_to(2 * len);
    }
}
