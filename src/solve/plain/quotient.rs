//! The misère quotient of some positions of any game.
//!
//! The hunt wants *heaps*: numbers from which a move leaves only lower ones. So every part that can follow gets a number
//! after its options have theirs. Parts with the same options share one, and a part with no move is 0.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::parts_of;
use crate::game::Outcome;
use crate::misere::{Element, Generators, Hunt, Parts, Quotient};
use crate::run::{Attempt, Control, CountedMap, Declined, Error, Footprint, Limit, Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{self, Cursor, OptionLists, PartId, PartSum, name_of_sum};
use crate::solve::view::Sum;
use crate::solve::walk::{Next, Walk, depth_first};

/// About the steps of a hunt that take as long as a search takes for one position.
const STEPS_PER_POSITION: u64 = 1000;
const OPTIONS_PER_POSITION: u64 = 32;

/// The options of each heap from 1 on, and a part that it stands for.
#[derive(Default)]
struct Heaps(IndexMap<Vec<Parts>, PartId, RandomState>);

impl Generators for Heaps {
    fn options(&self, heap: u32, _: &Control, take: &mut dyn FnMut(Parts) -> Result<()>) -> Result<()> {
        self.0.get_index(heap as usize - 1).into_iter().flat_map(|(options, _)| options).cloned().try_for_each(take)
    }

    fn has_theorem(&self) -> bool {
        false
    }

    fn period(&self, _: &[Element]) -> Result<Option<(u64, u64)>> {
        Ok(None)
    }
}

/// The last quotient that was hunted, as far as that got.
#[derive(Default)]
pub(super) struct QuotientMemo {
    /// The parts that it is of, each once.
    roots: PartSum,
    heap_of: HashMap<PartId, u32>,
    heaps: Heaps,
    option_bytes: usize,
    hunt: Option<Box<Hunt>>,
}

impl QuotientMemo {
    #[inline]
    pub fn bytes(&self) -> usize {
        let hunt = self.hunt.as_ref().map_or(0, |hunt| hunt.cache_info().memory as usize);
        self.heap_of.bytes() + self.heaps.0.bytes() + self.option_bytes + hunt
    }

    /// Numbers the heaps by their game trees alone: by their depth, and then by their options. So the elements of a
    /// quotient do not depend on the order in which the solver has met its parts.
    fn renumber(&mut self) {
        let (old, mut depths) = (std::mem::take(&mut self.heaps.0), vec![0u64]);
        for options in old.keys() {
            depths.push(1 + options.iter().flatten().map(|&heap| depths[heap as usize]).max().unwrap_or(0));
        }
        let (mut order, mut numbers) = ((1..=old.len()).collect::<Vec<_>>(), vec![0; old.len() + 1]);
        order.sort_by_key(|&heap| depths[heap]);
        for alike in order.chunk_by(|&one, &other| depths[one] == depths[other]) {
            let renumbered = |&heap: &usize| {
                let (options, &part) = old.get_index(heap - 1)?;
                let mut options: Vec<Parts> =
                    options.iter().map(|parts| parts.iter().map(|&left| numbers[left as usize]).collect()).collect();
                options.iter_mut().for_each(|parts| parts.sort_unstable());
                options.sort_unstable();
                Some((options, part, heap))
            };
            let mut alike: Vec<_> = alike.iter().filter_map(renumbered).collect();
            alike.sort_unstable();
            for (options, part, heap) in alike {
                numbers[heap] = self.heaps.0.insert_full(options, part).0 as u32 + 1;
            }
        }
        self.heap_of.values_mut().for_each(|heap| *heap = numbers[*heap as usize]);
    }

    /// `None` unless the quotient so far covers every part.
    fn outcome(&self, sum: &[PartId]) -> Option<Outcome> {
        let quotient = &self.hunt.as_ref()?.found;
        Some(Outcome::p_if(quotient.is_p(self.element(quotient, sum).ok()?)))
    }

    /// The element of a sum, or else a part that the quotient does not cover so far.
    fn element(&self, quotient: &Quotient, sum: &[PartId]) -> Result<Element, PartId> {
        sum.iter().try_fold(0, |product, id| {
            let element = self.heap_of.get(id).and_then(|&heap| quotient.of_heap(&heap.into())).ok_or(*id)?;
            Ok(quotient.times(product, element))
        })
    }
}

pub(in crate::solve) struct QuotientSearch<'a> {
    pub(super) parts: &'a dyn graph::Parts,
    pub(super) budget: &'a Budget<'a>,
    pub(super) lists: &'a mut OptionLists,
    pub(super) memo: &'a mut QuotientMemo,
    /// How many more parts it may open, and options it may list, before it pauses.
    pub(super) left: [u64; 2],
}

impl QuotientSearch<'_> {
    pub fn quotient(&mut self, positions: Sum<'_>) -> Result<Quotient> {
        self.number(positions)?;
        self.hunt(u64::MAX).map_err(|error| match error {
            Error::Limit { limit, .. } => {
                let reason = "the misère quotient of these positions was not found; it may be infinite";
                self.budget.control.exceeded(limit, reason.into())
            }
            error => error,
        })
    }

    /// The element of a sum in the quotient that was found last.
    pub fn element(&mut self, quotient: &Quotient, sum: Sum<'_>) -> Result<usize> {
        let parts = self.live_parts(sum, false)?.expect("only a try pauses");
        let name = |id| name_of_sum(self.parts, &[id]);
        let uncovered = |id| Error::Position(format!("{} cannot follow the positions of this quotient", name(id)));
        self.memo.element(quotient, &parts).map(usize::from).map_err(uncovered)
    }

    /// A part that each generator of that quotient stands for.
    pub fn generators(&self, quotient: &Quotient) -> Vec<String> {
        quotient.generators().into_iter().map(|heap| self.parts.name(self.memo.heaps.0[heap as usize - 1])).collect()
    }

    /// Hunts for about as long as a search of so many positions takes. It is `None` while more time might help.
    pub fn try_outcome(&mut self, sum: Sum<'_>, positions: u64) -> Attempt<Option<Outcome>> {
        let (budget, parts) = (self.budget, parts_of(sum, self.lists, self.budget)?);
        if positions > 0 && self.memo.outcome(&parts).is_none() {
            self.left = [positions, positions.saturating_mul(OPTIONS_PER_POSITION)];
            let is_hopeful =
                budget.looking_ahead(|| self.take_turn(sum, positions.saturating_mul(STEPS_PER_POSITION)))?;
            if is_hopeful != Some(true) {
                *self.memo = QuotientMemo::default();
                return Ok(Err(Declined::Because("the quotient is out of reach")));
            }
        }
        Ok(Ok(self.memo.outcome(&parts)))
    }

    /// Returns false if the hunt has met a limit of the call, and not only the end of its turn.
    fn take_turn(&mut self, sum: Sum<'_>, steps: u64) -> Result<bool> {
        if !self.number(sum)? {
            return Ok(true);
        }
        match self.hunt(steps) {
            // Even lack of memory is no error, as the search can do without the quotient.
            Err(Error::Limit { limit, .. }) => Ok(limit == Limit::Work && steps < self.budget.control.limits.work),
            found => found.map(|_| true),
        }
    }

    /// The parts of a sum that have a move, or `None` for a pause.
    fn live_parts(&mut self, sum: Sum<'_>, is_exhaustive: bool) -> Result<Option<PartSum>> {
        let parts = parts_of(sum, self.lists, self.budget)?;
        for &id in &parts {
            if !self.lists.list_within(self.parts, id, is_exhaustive, &mut self.left[1], self.budget)? {
                return Ok(None);
            }
        }
        Ok(Some(self.lists.sum_of(parts)))
    }

    /// Gives every part that can follow some positions its heap, or returns false for a pause.
    fn number(&mut self, positions: Sum<'_>) -> Result<bool> {
        let Some(mut roots) = self.live_parts(positions, true)? else { return Ok(false) };
        roots.dedup();
        if self.memo.roots != roots {
            self.budget.release(self.memo.bytes());
            *self.memo = QuotientMemo { roots: roots.clone(), ..QuotientMemo::default() };
        }
        for id in roots {
            if !self.memo.heap_of.contains_key(&id) && !depth_first(self, self.budget, id)? {
                return Ok(false);
            }
        }
        if self.memo.hunt.is_none() {
            let _copy = self.budget.work_space(self.memo.bytes())?;
            self.memo.renumber();
        }
        Ok(true)
    }

    fn hunt(&mut self, most_steps: u64) -> Result<Quotient> {
        let (control, hunt) = (self.budget.control, self.memo.hunt.get_or_insert_default());
        // The hunt counts only its own bytes.
        let _others = control.ledger.hold(self.budget.in_use().saturating_sub(hunt.cache_info().memory as usize));
        let last = self.memo.heaps.0.len() as u64;
        hunt.extend(&self.memo.heaps, Some(last), most_steps.min(control.limits.work), control)?;
        Ok(hunt.found.clone())
    }
}

impl Walk for QuotientSearch<'_> {
    type Node = PartId;
    /// The options so far, as heaps. The cursor is `None` for a pause.
    type Frame = (Option<Cursor>, Vec<Parts>);

    fn open(&mut self, &id: &PartId) -> Result<Self::Frame> {
        let [parts_left, options_left] = &mut self.left;
        let may_open = *parts_left > 0 && self.lists.list_within(self.parts, id, true, options_left, self.budget)?;
        *parts_left = parts_left.saturating_sub(1);
        Ok((may_open.then(Cursor::default), Vec::new()))
    }

    fn advance(&mut self, &id: &PartId, (cursor, options): &mut Self::Frame) -> Result<Next<PartId>> {
        let Some(cursor) = cursor else { return Ok(Next::Pause) };
        let (mut next, mut option, memo) = (cursor.clone(), PartSum::new(), &mut *self.memo);
        while self.lists.next_option(&[id], &mut next, &mut option) {
            self.budget.control.tick(64)?;
            if let Some(&needed) = option.iter().find(|&part| !memo.heap_of.contains_key(part)) {
                return Ok(Next::Needs(needed));
            }
            let mut heaps: Parts = option.iter().map(|part| memo.heap_of[part]).filter(|&heap| heap != 0).collect();
            heaps.sort_unstable();
            self.budget.push(options, heaps)?;
            *cursor = next.clone();
        }
        options.sort_unstable();
        options.dedup();
        self.budget.reserve_entry(&mut memo.heaps.0)?;
        self.budget.reserve_entry(&mut memo.heap_of)?;
        let heap = match memo.heaps.0.get_index_of(options) {
            _ if options.is_empty() => 0,
            Some(index) => index + 1,
            None => {
                memo.option_bytes += allocated(options);
                memo.heaps.0.insert_full(std::mem::take(options), id).0 + 1
            }
        };
        self.budget.release(allocated(options));
        memo.heap_of.insert(id, heap as u32);
        Ok(Next::Done)
    }

    fn name(&self, &id: &PartId) -> String {
        name_of_sum(self.parts, &[id])
    }
}
