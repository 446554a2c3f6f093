//! The plain searches that work on the move graph alone: of whole sums, of forms and of quotients.
//!
//! They share that graph with the search of values, and are one store as far as the memory limit goes.

mod forms;
mod quotient;
mod reduce;
mod sums;

use super::Budget;
use super::graph::{Journal, OptionLists, PartSum, Parts};
use super::view::{GraphKind, Sum};
use crate::game::CacheInfo;
use crate::misere::{Genera, Genus, MisereForm};
use crate::run::{Footprint, Result};
use forms::PartForms;
use quotient::{QuotientMemo, QuotientSearch};
use reduce::Reducer;
pub(super) use sums::SumQuestion;
use sums::{SumMemo, SumSearch};

#[derive(Default)]
pub(super) struct PlainMemos {
    pub lists: OptionLists,
    sums: [SumMemo; SumQuestion::COUNT],
    forms: PartForms,
    reducer: Reducer,
    genera: Genera,
    quotient: QuotientMemo,
    /// The lengths of the memos of sums at the mark.
    marked: [usize; SumQuestion::COUNT],
}

impl PlainMemos {
    pub fn cache_info(&self, parts: &dyn Parts) -> CacheInfo {
        let bytes = self.lists.bytes() + self.reducer.bytes() + self.quotient.bytes();
        let others = parts.cache_info() + self.forms.cache_info() + self.genera.cache_info() + CacheInfo::new(0, bytes);
        self.sums.iter().fold(others, |total, memo| total + memo.cache_info())
    }

    /// Notes the present state, to which [`Self::roll_back`] returns. A new memo has its mark at the very start.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    pub fn mark(&mut self, parts: &dyn Parts) {
        self.lists.journal = Journal { older_than: parts.len(), changed: Vec::new() };
        self.marked = self.sums.each_ref().map(SumMemo::len);
    }

    /// Forgets all that was met or found since the mark.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    pub fn roll_back(&mut self, parts: &dyn Parts) {
        for id in std::mem::take(&mut self.lists.journal.changed) {
            parts.forget_value(id);
            self.lists.forget(id);
        }
        parts.truncate(self.lists.journal.older_than);
        self.lists.truncate(self.lists.journal.older_than);
        self.sums.iter_mut().zip(self.marked).for_each(|(memo, len)| memo.truncate(len));
        (self.quotient, self.reducer) = Default::default();
        // The forms themselves stay while stored sums name them.
        match self.sums.iter().all(|memo| memo.len() == 0) {
            true => (self.forms, self.genera) = Default::default(),
            false => self.forms.forget_parts(),
        }
    }
}

/// The store of the plain searches, during one of them.
pub(super) struct PlainSearches<'a> {
    pub parts: &'a dyn Parts,
    pub memos: &'a mut PlainMemos,
    pub budget: &'a Budget<'a>,
}

impl Footprint for PlainSearches<'_> {
    fn cache_info(&self) -> CacheInfo {
        self.memos.cache_info(self.parts)
    }
}

/// The parts of a sum that may have a move.
fn parts_of(sum: Sum<'_>, lists: &OptionLists, budget: &Budget<'_>) -> Result<PartSum> {
    Ok(lists.sum_of(sum.numbered(GraphKind::Plain, budget)?))
}

impl PlainSearches<'_> {
    pub fn sums(&mut self, question: SumQuestion) -> SumSearch<'_> {
        let PlainMemos { lists, sums, forms, reducer, .. } = self.memos;
        let (parts, budget, memo) = (self.parts, self.budget, sums[question.index()].turn_to(question));
        SumSearch { parts, budget, lists, memo, forms, reducer, question, values: Vec::new(), positions_left: u64::MAX }
    }

    pub fn quotients(&mut self) -> QuotientSearch<'_> {
        let PlainMemos { lists, quotient, .. } = self.memos;
        QuotientSearch { parts: self.parts, budget: self.budget, lists, memo: quotient, left: [u64::MAX; 2] }
    }

    pub fn form(&mut self, sum: Sum<'_>) -> Result<MisereForm> {
        let PlainMemos { lists, forms, .. } = self.memos;
        let sum = parts_of(sum, lists, self.budget)?;
        forms.of_sum(&sum, self.parts, lists, self.budget)
    }

    pub fn genus(&mut self, sum: Sum<'_>) -> Result<Genus> {
        let form = self.form(sum)?;
        self.memos.genera.of(&form, self.budget.in_use(), self.budget.control)
    }
}
