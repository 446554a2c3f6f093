//! Takes public forms into the algebra, and gives its results out.

use foldhash::HashMap;

use super::MisereForm;
use super::algebra::{Form, FormList, Forms};
use crate::run::{Control, CountedMap, Error, Limit, Result, reserve_entry};

const WHAT: &str = "the misère forms";

fn too_many(control: &Control) -> Error {
    control.exceeded(Limit::Positions, "the sum of these forms needs too many others".into())
}

/// An algebra, and the public twin of each form that has come in or gone out.
#[derive(Default)]
pub(crate) struct Arena {
    pub forms: Forms,
    inward: HashMap<MisereForm, Form>,
    outward: HashMap<Form, MisereForm>,
    twin_bytes: usize,
}

impl Arena {
    pub fn bytes(&self) -> usize {
        self.forms.bytes() + self.inward.bytes() + self.outward.bytes() + self.twin_bytes
    }

    /// A form comes in after all that can follow it, on a stack of its own, as it can be of any depth.
    fn take_in(&mut self, root: &MisereForm, other_bytes: usize, control: &Control) -> Result<Form> {
        let mut path = vec![(root, FormList::new())];
        while let Some((form, options)) = path.last_mut().filter(|_| !self.inward.contains_key(root)) {
            control.tick(32)?;
            if let Some(next) = form.options().get(options.len()) {
                match self.inward.get(next) {
                    Some(&known) => options.push(known),
                    None => path.push((next, FormList::new())),
                }
                continue;
            }
            let elsewhere = other_bytes + self.bytes() - self.inward.bytes();
            reserve_entry(&mut self.inward, elsewhere, control)?;
            self.inward.insert((*form).clone(), self.forms.with_options(options));
            path.pop();
        }
        Ok(self.inward[root])
    }

    pub fn give_out(&mut self, root: Form, other_bytes: usize, control: &Control) -> Result<MisereForm> {
        let mut waiting = vec![root];
        while let Some(&form) = waiting.last() {
            control.tick(64)?;
            if self.outward.contains_key(&form) {
                waiting.pop();
                continue;
            }
            control.tick(64 * self.forms.even_options(form).len() as u64)?;
            waiting.extend(self.forms.options(form).filter(|option| !self.outward.contains_key(option)));
            if waiting.last() == Some(&form) {
                let twin = MisereForm::new(self.forms.options(form).map(|option| self.outward[&option].clone()));
                let elsewhere = other_bytes + self.bytes() - self.outward.bytes() + twin.bytes();
                reserve_entry(&mut self.outward, elsewhere, control)?;
                self.twin_bytes += twin.bytes();
                self.outward.insert(form, twin);
            }
        }
        Ok(self.outward[&root].clone())
    }

    /// Refuses one more form where their numbers have run out.
    pub fn check_count(&self, control: &Control) -> Result<()> {
        if self.forms.len() < Forms::MOST { Ok(()) } else { Err(too_many(control)) }
    }

    /// The form of a sum, or `None` once `may_go_on`, which is asked for each sum on the way, says no.
    ///
    /// `spent` counts those that the running call has worked out, each as one position for every 16 options.
    pub fn sum(
        &mut self,
        [a, b]: [Form; 2],
        other_bytes: usize,
        control: &Control,
        spent: &mut u64,
        mut may_go_on: impl FnMut() -> bool,
    ) -> Result<Option<Form>> {
        let elsewhere = other_bytes + self.bytes() - self.forms.bytes();
        self.forms.add(a, b, |forms, options| {
            *spent += 1 + options as u64 / 16;
            if *spent > control.limits.positions || forms.len() >= Forms::MOST {
                return Err(too_many(control));
            }
            control.check_memory((elsewhere + forms.bytes()) as u128, WHAT)?;
            control.tick(64 * options as u64).map(|()| may_go_on())
        })
    }

    /// The same for public forms.
    pub fn add(
        &mut self,
        a: &MisereForm,
        b: &MisereForm,
        other_bytes: usize,
        control: &Control,
        spent: &mut u64,
    ) -> Result<MisereForm> {
        let terms = [self.take_in(a, other_bytes, control)?, self.take_in(b, other_bytes, control)?];
        let sum = self.sum(terms, other_bytes, control, spent, || true)?.expect("nothing says no");
        self.give_out(sum, other_bytes, control)
    }
}
