//! Replaces the small parts of a misère sum by their canonical forms, for games that do not pack their positions.
//!
//! Parts with the same form become the same part, and lone counters cancel, so far fewer sums are left to search. A form
//! takes all that can follow a part, where the search itself may stop early. So it is only ever tried for a while: the
//! longer, the more sums the part turns up in, and all tries together take no longer than the search.

use super::forms::PartForms;
use crate::misere::{Form, FormList};
use crate::run::{Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{Cursor, OptionLists, PartId, PartSum, Parts};

/// In the number of a part, it says that the other bits are a form: a lone counter, or one that has none.
const FORM: PartId = 1 << 31;
/// The steps that tries may take from the start, and those that each sum of the search earns them.
const FIRST_STEPS: u64 = 1 << 12;
const STEPS_PER_SUM: u64 = 2;
/// A try has so many steps for each sum that its part has turned up in.
const STEPS_PER_MEETING: u64 = 16;

/// A part has turned up in `sums` sums, and is tried again at `due`.
#[derive(Clone, Copy)]
struct Meetings {
    sums: u32,
    due: u32,
}

/// How far the options of a sum with forms in it have been gone through.
#[derive(Default)]
pub(super) struct MixedCursor {
    in_parts: Cursor,
    form: usize,
    option: usize,
}

/// The parts of a sum that are positions, and those that are forms.
#[inline]
pub(super) fn parts_and_forms(sum: &[PartId]) -> (&[PartId], &[PartId]) {
    sum.split_at(sum.len() - sum.iter().rev().take_while(|&&id| id >= FORM).count())
}

/// These take sums whose parts may be forms.
impl PartForms {
    #[inline]
    fn form_of(&self, id: PartId) -> Option<Form> {
        if id >= FORM { Some(Form(id ^ FORM)) } else { self.of_part(id) }
    }

    /// Puts a sum in order, with the form of each part that has one.
    #[inline]
    pub fn reduce(&self, sum: &mut PartSum) {
        let mut counters = 0;
        sum.retain(|id| {
            let Some(form) = self.form_of(*id) else { return true };
            counters ^= form.counters();
            *id = FORM | form.even().0;
            *id != FORM
        });
        sum.extend((counters == 1).then_some(FORM | 1));
        sum.sort_unstable();
    }

    /// A sum beside a Nim heap.
    pub fn beside_heap(&mut self, sum: &PartSum, heap: u32, budget: &Budget<'_>) -> Result<PartSum> {
        let (mut smaller, mut sum) = (FormList::new(), sum.clone());
        for _ in 0..=heap {
            smaller.push(self.with_options(&mut smaller.clone(), budget)?);
        }
        sum.push(FORM | smaller[heap as usize].0);
        self.reduce(&mut sum);
        Ok(sum)
    }

    /// Writes the next option of a sum whose parts are listed, not yet reduced, or returns false.
    #[inline]
    pub fn next_option(
        &self,
        lists: &OptionLists,
        sum: &[PartId],
        cursor: &mut MixedCursor,
        option: &mut PartSum,
    ) -> bool {
        let (parts, forms) = parts_and_forms(sum);
        if lists.next_option(parts, &mut cursor.in_parts, option) {
            option.extend_from_slice(forms);
            return true;
        }
        while let Some(&id) = forms.get(cursor.form) {
            let options = if id == FORM | 1 { &[Form::ZERO] } else { self.arena.forms.even_options(Form(id ^ FORM)) };
            let is_repeat = forms[..cursor.form].last() == Some(&id);
            let Some(left) = options.get(cursor.option).filter(|_| !is_repeat) else {
                (cursor.form, cursor.option) = (cursor.form + 1, 0);
                continue;
            };
            cursor.option += 1;
            *option = sum.into();
            option[parts.len() + cursor.form] = FORM | left.0;
            return true;
        }
        false
    }
}

/// Decides when the form of a part is tried for.
#[derive(Default)]
pub(super) struct Reducer {
    /// By part.
    meetings: Vec<Meetings>,
    earned: u64,
    spent: u64,
}

impl Reducer {
    pub fn bytes(&self) -> usize {
        allocated(&self.meetings)
    }

    /// Notes that a sum is being searched, and tries for the forms of those of its parts that are due.
    pub fn meet(
        &mut self,
        sum: &[PartId],
        forms: &mut PartForms,
        parts: &dyn Parts,
        lists: &mut OptionLists,
        budget: &Budget<'_>,
    ) -> Result<()> {
        // One part on its own, or beside a Nim heap, is searched sooner than its form is found.
        let (own, reduced) = parts_and_forms(sum);
        if own.len() + reduced.len().saturating_sub(2) < 2 {
            return Ok(());
        }
        self.earned += STEPS_PER_SUM;
        let missing = own.last().map_or(0, |&greatest| (greatest as usize + 1).saturating_sub(self.meetings.len()));
        budget.reserve(&mut self.meetings, missing)?;
        self.meetings.resize(self.meetings.len() + missing, Meetings { sums: 0, due: 1 });
        for &id in own {
            let Meetings { sums, due } = &mut self.meetings[id as usize];
            *sums = sums.saturating_add(1);
            let steps = STEPS_PER_MEETING * u64::from(*due);
            if *sums < *due || self.spent + steps > FIRST_STEPS + self.earned || forms.of_part(id).is_some() {
                continue;
            }
            let steps_left = budget.looking_ahead(|| forms.try_part(id, steps, parts, lists, budget))?;
            self.spent += steps - steps_left.unwrap_or(0);
            *due = if steps_left.is_some() { due.saturating_mul(2) } else { u32::MAX };
        }
        Ok(())
    }
}
