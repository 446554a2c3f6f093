//! The one adapter from a heap's moves to a game, with its sequence, its periods, surveys and quotients.

use std::path::Path;
use std::sync::MutexGuard;

use num_bigint::BigUint;

use super::by_quotient::{ByQuotient, HeapGenerators};
use super::outcomes::{self, SubtractionOutcomes};
use super::reach::least_sums;
use super::sequence::{HeapRules, Recurrence, Sequence};
use super::survey::{self, Survey};
use super::{HeapGame, HeapOptions, Period, end_of, explain_as_heaps, owned_bytes};
use crate::game::{CacheInfo, Counted, FoundRule, ImpartialGame, Internals, Play, Tameness, own_internals};
use crate::misere::{Generators, Hunt, Quotient, Unfinished};
use crate::nimber::Nimber;
use crate::run::{Control, Footprint, Result, Store};

/// The values so far. As a type of its own, it keeps what is derived from asking the same of the work.
struct Computed<R: Recurrence>(Sequence<R::Work>);

impl<R: Recurrence> Default for Computed<R> {
    fn default() -> Self {
        Self(Sequence::default())
    }
}

impl<R: Recurrence> Footprint for Computed<R> {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.0.values.len(), self.0.values.bytes() + R::bytes(&self.0.work))
    }
}

/// Rules, and the values that they have given so far.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Tabulated<R: HeapRules> {
    pub rules: R,
    sequence: Store<Computed<R>>,
    hunt: Store<Hunt>,
    outcome_period: Store<Option<Period>>,
}

impl<R: HeapRules> Tabulated<R> {
    pub fn new(rules: R) -> Self {
        Self { rules, sequence: Store::default(), hunt: Store::default(), outcome_period: Store::default() }
    }

    /// The sequence, with this heap available.
    fn reaching(&self, heap: &BigUint, control: &Control) -> Result<MutexGuard<'_, Computed<R>>> {
        loop {
            if let Some(sequence) = Some(self.sequence.lock()).filter(|sequence| sequence.0.has(heap)) {
                return Ok(sequence);
            }
            self.sequence.open(control).0.reach(&self.rules, heap, control)?;
        }
    }

    fn with_hunt<T>(&self, control: &Control, work: impl FnOnce(&mut Hunt, &dyn Generators) -> T) -> T {
        let options = |heap: &BigUint, out: &mut HeapOptions<'_>| self.rules.options(heap, out);
        let generators = HeapGenerators { options, most_taken: self.rules.octal_length() };
        work(&mut self.hunt.open(control), &generators)
    }
}

impl<R: HeapRules> ImpartialGame for Tabulated<R> {
    type Position = BigUint;
    type Move = ();

    fn options(&self, heap: &BigUint, out: &mut HeapOptions<'_>) -> Result<()> {
        self.rules.options(heap, out)
    }

    fn known_grundy(&self, heap: &BigUint, control: &Control) -> Result<Option<Nimber>> {
        Ok(Some(self.reaching(heap, control)?.0.worth(heap).into()))
    }

    /// In a subtraction game, every heap of value 0 that has a move has one to value 1 (Ferguson).
    fn tameness(&self, heap: &BigUint, control: &Control) -> Result<Option<Tameness>> {
        let value = if self.rules.is_subtraction() { self.known_grundy(heap, control)? } else { None };
        Ok(value.map(|value| Tameness::of_nim_heap(value.as_integer())))
    }

    fn moves_to_value(&self, heap: &BigUint, value: &Nimber, play: Play, out: &mut HeapOptions<'_>) -> Result<bool> {
        let sequence = self.reaching(heap, out.control())?;
        self.rules.moves_worth(&sequence.0, heap, &play.nim_heap_worth(value), out).map(|()| true)
    }

    fn owned_bytes(&self, heap: &BigUint) -> usize {
        owned_bytes(heap)
    }

    fn cache_info(&self) -> CacheInfo {
        let of_hunt = self.hunt.lock().cache_info();
        self.sequence.lock().cache_info() + of_hunt
    }

    fn clear_cache(&self) {
        self.sequence.clear();
        self.hunt.clear();
        self.outcome_period.clear();
    }

    own_internals!();
}

impl<R: HeapRules> Internals<BigUint, ()> for Tabulated<R> {
    fn least_reach(&self, heap: &BigUint, counted: Counted, control: &Control) -> Result<u128> {
        if counted == Counted::Sums { least_sums(|heap, out| self.options(heap, out), heap, control) } else { Ok(0) }
    }

    fn misere_rule(&self, sum: &[BigUint], control: &Control) -> Result<FoundRule<'_, BigUint, ()>> {
        let rule = self.with_hunt(control, |hunt, game| ByQuotient::find(&self.rules, hunt, game, sum, control))?;
        Ok(rule.map(|rule| Box::new(rule) as _))
    }

    fn rules_key(&self) -> Option<String> {
        self.rules.is_spelled_out().then(|| self.rules.to_string())
    }
}

impl<R: HeapRules> HeapGame for Tabulated<R> {
    fn prepare_values(&self, count: u64, control: &Control) -> Result<()> {
        self.sequence.open(control).0.cover(&self.rules, count, control)
    }

    fn write_values(&self, start: u64, out: &mut [u64], control: &Control) -> Result<()> {
        let sequence = &mut self.sequence.open(control).0;
        sequence.cover(&self.rules, end_of(start, out)?, control)?;
        sequence.copy_to(start, out)
    }

    fn period(&self, max_heaps: Option<u64>, control: &Control) -> Result<Option<Period>> {
        self.sequence.open(control).0.hunt(&self.rules, max_heaps, control)
    }

    /// The outcomes of a subtraction game follow from one another, so they need no period of the values.
    fn outcome_period(&self, max_heaps: Option<u64>, control: &Control) -> Result<Option<Period>> {
        if let Some(found) = *self.outcome_period.lock() {
            return Ok(Some(found));
        }
        let has_period = self.sequence.lock().0.period.is_some();
        let found = match self.rules.amounts().filter(|_| !has_period) {
            Some(amounts) => Sequence::default().hunt(&SubtractionOutcomes(amounts), max_heaps, control)?,
            None => {
                let write = |start, out: &mut [u64]| self.write_values(start, out, control);
                self.period(max_heaps, control)?
                    .map(|found| outcomes::from_period(found, write, control))
                    .transpose()?
            }
        };
        *self.outcome_period.lock() = found;
        Ok(found)
    }

    fn octal_length(&self) -> Option<u64> {
        self.rules.octal_length()
    }

    fn misere_quotient(&self, through_heap: Option<u64>, control: &Control) -> Result<Quotient, Unfinished> {
        self.with_hunt(control, |hunt, game| hunt.quotient(game, through_heap, control))
    }

    fn survey(&self, count: u64, checkpoint: Option<&Path>, control: &Control) -> Result<Survey> {
        survey::run(&self.rules, count, checkpoint, control)
    }
}

explain_as_heaps!([R: HeapRules] Tabulated<R>, |game| {
    let Period { preperiod, period, saltus, .. } = game.sequence.lock().0.period?;
    let saltus = if saltus == 0 { String::new() } else { format!(" and saltus {saltus}") };
    let name = &game.rules;
    Some(format!("In {name}, the Grundy values of heaps are proved to have period {period}{saltus} from heap {preperiod} on."))
});
