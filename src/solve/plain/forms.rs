//! Finds the misère forms of parts.

use crate::game::CacheInfo;
use crate::misere::{Arena, Form, FormList, MisereForm};
use crate::run::{Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{Cursor, OptionLists, PartId, PartSum, Parts, name_of_sum};
use crate::solve::walk::{Next, Walk, depth_first};

/// With a list this long, it is worth asking whether the form can fit at all.
const LONG_LIST: usize = 1 << 15;
/// A step of a try opens one part, adds two forms, or lists this many options.
const OPTIONS_PER_STEP: u64 = 64;

/// The parts whose form is known.
#[derive(Default)]
pub(super) struct PartForms {
    pub arena: Arena,
    /// By part.
    known: Vec<Option<Form>>,
    count: usize,
}

impl PartForms {
    pub fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.count, self.arena.bytes() + allocated(&self.known))
    }

    pub fn forget_parts(&mut self) {
        (self.known, self.count) = Default::default();
    }

    #[inline]
    pub fn of_part(&self, id: PartId) -> Option<Form> {
        *self.known.get(id as usize)?
    }

    pub fn with_options(&mut self, options: &mut FormList, budget: &Budget<'_>) -> Result<Form> {
        let before = self.arena.bytes();
        self.arena.check_count(budget.control)?;
        let form = self.arena.forms.with_options(options);
        budget.take(self.arena.bytes() - before).map(|()| form)
    }

    pub fn of_sum(
        &mut self,
        sum: &[PartId],
        parts: &dyn Parts,
        lists: &mut OptionLists,
        budget: &Budget<'_>,
    ) -> Result<MisereForm> {
        let mut search = FormSearch { parts, budget, lists, forms: self, steps_left: None, sums_done: 0 };
        for &id in sum {
            if search.forms.of_part(id).is_none() {
                depth_first(&mut search, budget, id)?;
            }
        }
        let form = search.add_up(sum)?.expect("only a try runs out of steps");
        budget.lending(&mut self.arena, Arena::bytes, |arena, others| arena.give_out(form, others, budget.control))
    }

    /// Works towards the form of a part for at most so many steps, and returns those that are left. The forms that it finds on
    /// the way are kept.
    pub fn try_part(
        &mut self,
        id: PartId,
        steps: u64,
        parts: &dyn Parts,
        lists: &mut OptionLists,
        budget: &Budget<'_>,
    ) -> Result<u64> {
        let mut search = FormSearch { parts, budget, lists, forms: self, steps_left: Some(steps), sums_done: 0 };
        let is_found = depth_first(&mut search, budget, id)?;
        Ok(search.steps_left.filter(|_| is_found).unwrap_or(0))
    }
}

struct FormSearch<'a> {
    parts: &'a dyn Parts,
    budget: &'a Budget<'a>,
    lists: &'a mut OptionLists,
    forms: &'a mut PartForms,
    /// For a try, which runs in the middle of another search.
    steps_left: Option<u64>,
    /// As [`Arena::sum`] counts them.
    sums_done: u64,
}

impl FormSearch<'_> {
    /// Returns false if a try has fewer steps left.
    fn spend(steps_left: &mut Option<u64>, steps: u64) -> bool {
        let has_them = steps_left.is_none_or(|left| left >= steps);
        *steps_left = steps_left.map(|left| left.saturating_sub(steps));
        has_them
    }

    /// Lists the options of a part, or returns false if a try has too few steps for that.
    fn list(&mut self, id: PartId) -> Result<bool> {
        let (control, mut left) =
            (self.budget.control, self.steps_left.map_or(u64::MAX, |left| left * OPTIONS_PER_STEP));
        let is_listed = self.lists.list_within(self.parts, id, self.steps_left.is_none(), &mut left, self.budget)?;
        let words = self.lists.words(id).map_or(0, <[u32]>::len);
        if words > LONG_LIST
            && let Some(value) = self.parts.known_grundy(id, control)?
        {
            MisereForm::check_room(value.to_u64().unwrap_or(u64::MAX), control)?;
        }
        Ok(is_listed && Self::spend(&mut self.steps_left, 1 + words as u64 / OPTIONS_PER_STEP))
    }

    /// The form of a sum whose parts have theirs, unless the steps of a try run out.
    fn add_up(&mut self, sum: &[PartId]) -> Result<Option<Form>> {
        let (Self { budget, forms, steps_left, sums_done, .. }, mut total) = (self, Form::ZERO);
        for &id in sum {
            let terms = [total, forms.of_part(id).expect("a part is walked before its sum")];
            let may_go_on = || Self::spend(steps_left, 1);
            let add = |arena: &mut Arena, others| arena.sum(terms, others, budget.control, sums_done, may_go_on);
            let Some(sum) = budget.lending(&mut forms.arena, Arena::bytes, add)? else { return Ok(None) };
            total = sum;
        }
        Ok(Some(total))
    }
}

impl Walk for FormSearch<'_> {
    type Node = PartId;
    /// The forms of the options so far. The cursor is `None` until the options are listed.
    type Frame = (Option<Cursor>, Vec<Form>);

    fn open(&mut self, &id: &PartId) -> Result<Self::Frame> {
        Ok((self.list(id)?.then(Cursor::default), Vec::new()))
    }

    fn advance(&mut self, &id: &PartId, (cursor, options): &mut Self::Frame) -> Result<Next<PartId>> {
        let Some(cursor) = cursor else { return Ok(Next::Pause) };
        let (mut next, mut option) = (cursor.clone(), PartSum::new());
        while self.lists.next_option(&[id], &mut next, &mut option) {
            self.budget.control.tick(96)?;
            if let Some(&needed) = option.iter().find(|&&part| self.forms.of_part(part).is_none()) {
                return Ok(Next::Needs(needed));
            }
            let Some(form) = self.add_up(&option)? else { return Ok(Next::Pause) };
            self.budget.push(options, form)?;
            *cursor = next.clone();
        }
        let form = self.forms.with_options(&mut options[..].into(), self.budget)?;
        // The search around a try still needs the list.
        self.budget.release(allocated(options) + if self.steps_left.is_none() { self.lists.forget(id) } else { 0 });
        let known = &mut self.forms.known;
        let missing = (id as usize + 1).saturating_sub(known.len());
        self.budget.reserve(known, missing)?;
        known.resize(known.len() + missing, None);
        known[id as usize] = Some(form);
        self.forms.count += 1;
        Ok(Next::Done)
    }

    fn name(&self, &id: &PartId) -> String {
        name_of_sum(self.parts, &[id])
    }
}
