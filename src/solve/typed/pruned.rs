//! The pruned search of a game that does not pack its positions: one thread, and a memo of the positions themselves.

use std::borrow::Borrow;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::generator::{Coding, GameRules};
use crate::game::{CacheInfo, ImpartialGame, Play};
use crate::run::{Control, CountedMap as _, Footprint, Result, reserve_entry};
use crate::search::{ANY, CostliestFacts, Fact, FactStore, Meter, PrunedSearch, Root, Round, Step, ValueSet};
use crate::solve::Budget;
use crate::vector::Bits;

/// A search that has no room for this many entries is refused, as it would do little but forget.
const LEAST_ENTRIES: usize = 64;

struct AsTheyAre;

impl<G: ImpartialGame> Coding<G> for AsTheyAre {
    type Part = G::Position;

    fn part(_: &G, position: G::Position) -> Step<G::Position> {
        Ok(position)
    }

    fn position<'a>(_: &'a G, part: &'a G::Position) -> impl Borrow<G::Position> {
        part
    }

    fn owned_bytes(game: &G, part: &G::Position) -> usize {
        game.owned_bytes(part)
    }
}

/// [`PrunedMemo::ask`] for one game.
pub(super) type Pruner<G, P = <G as ImpartialGame>::Position> =
    fn(&mut PrunedMemo<P>, &G, &Budget<'_>, bool, &P, Option<ValueSet>) -> Step<Option<u32>>;

pub(super) struct PrunedMemo<P> {
    facts: HashMap<P, Fact>,
    owned_bytes: usize,
}

impl<P> Default for PrunedMemo<P> {
    fn default() -> Self {
        Self { facts: HashMap::default(), owned_bytes: 0 }
    }
}

impl<P: Eq + Hash> Footprint for PrunedMemo<P> {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.facts.len(), self.facts.bytes() + self.owned_bytes)
    }
}

impl<P: Eq + Hash> PrunedMemo<P> {
    /// In normal play: the value, or `None`, which says that it is not among the `wanted`. Those may be `None` for any.
    pub fn ask<G: ImpartialGame<Position = P>>(
        &mut self,
        game: &G,
        budget: &Budget<'_>,
        may_forget: bool,
        position: &P,
        wanted: Option<ValueSet>,
    ) -> Step<Option<u32>>
    where
        P: Clone,
    {
        let (control, mut root) = (budget.control, Root::default());
        let mut rules = GameRules { game, play: Play::Normal, coding: PhantomData::<AsTheyAre> };
        let _ = rules.push(&mut vec![position.clone()], u64::MAX, &mut Vec::new(), control, &mut root)?;
        let round = Round { positions: budget.opened.get().into(), ..Round::default() };
        let mut memo = InUse { memo: self, game, control, may_forget };
        let mut search = PrunedSearch::new(root.known, root.parts, wanted, &memo);
        let answer = search.run_inline(Bits::PORTABLE, &mut rules, &mut memo, &Meter::new(control, &round));
        budget.opened.set(round.positions.load(Relaxed));
        answer
    }
}

struct InUse<'a, G: ImpartialGame> {
    memo: &'a mut PrunedMemo<G::Position>,
    game: &'a G,
    control: &'a Control,
    may_forget: bool,
}

impl<G: ImpartialGame> InUse<'_, G> {
    /// Keeps the dearest half, in a new map: one that had entries taken out would soon want to grow again.
    #[cold]
    fn forget(&mut self) -> Result<()> {
        let PrunedMemo { facts, owned_bytes } = self.memo;
        let (mut kept, mut dearest) = (Vec::new(), CostliestFacts::new(facts.values().copied(), facts.len() / 2));
        kept.try_reserve_exact(facts.len() / 2).map_err(|_| self.control.out_of_memory("the search"))?;
        kept.extend(facts.drain().filter(|&(_, fact)| dearest.keeps(fact)));
        *owned_bytes = kept.iter().map(|(position, _)| self.game.owned_bytes(position)).sum();
        facts.extend(kept);
        self.control.ledger.take_shortage();
        Ok(())
    }
}

impl<G: ImpartialGame> FactStore<G::Position> for InUse<'_, G> {
    fn possible(&self, part: &G::Position) -> ValueSet {
        self.memo.facts.get(part).map_or(ANY, |fact| fact.possible())
    }

    fn learn(&mut self, part: &G::Position, fact: Fact) -> Step {
        if let Some(known) = self.memo.facts.get_mut(part) {
            *known = known.and(fact);
            return Ok(());
        }
        match reserve_entry(&mut self.memo.facts, self.memo.owned_bytes, self.control) {
            Err(_) if self.may_forget && self.memo.facts.len() >= LEAST_ENTRIES => self.forget()?,
            room => room?,
        }
        self.memo.owned_bytes += self.game.owned_bytes(part);
        self.memo.facts.insert(part.clone(), fact);
        Ok(())
    }
}
