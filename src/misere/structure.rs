//! The mate, the parts and the temper of a form, as Conway defines them in *On Numbers and Games*, chapter 12.

use foldhash::HashMap;

use super::{Arena, MisereForm};
use crate::nimber::mex;
use crate::run::{Control, CountedMap, Result, reserve_entry};

/// A form's values in normal and in misère play, and which of it and its options are tame.
#[derive(Clone, Copy)]
struct Temper {
    normal: u64,
    misere: u64,
    has_tame_options: bool,
}

impl Temper {
    /// If its options are tame, these two values are enough to give it the genus of a position of Nim.
    fn is_tame(self) -> bool {
        self.has_tame_options && (self.normal == self.misere || self.normal + self.misere == 1)
    }
}

#[expect(clippy::missing_errors_doc, reason = "each fails only at a limit, or with the observer's error")]
impl MisereForm {
    /// Finds something of each form that can follow, from what was found of its options.
    fn fold<T: Clone>(&self, control: &Control, mut of_options: impl FnMut(Vec<T>) -> T) -> Result<T> {
        let (mut found, mut stack) = (HashMap::<&Self, T>::default(), vec![(self, 0)]);
        while let Some((form, done)) = stack.last_mut() {
            control.tick(64)?;
            match form.options().get(*done) {
                Some(option) if found.contains_key(option) => *done += 1,
                Some(option) => stack.push((option, 0)),
                None => {
                    let result = of_options(form.options().iter().map(|option| found[option].clone()).collect());
                    reserve_entry(&mut found, 0, control)?;
                    found.insert(*form, result);
                    stack.pop();
                }
            }
        }
        Ok(found[self].clone())
    }

    /// The form with 0 and * exchanged wherever they arise. The sum of a form and its mate is always P.
    pub fn mate(&self, control: &Control) -> Result<Self> {
        self.fold(control, |mates| if mates.is_empty() { Self::new([Self::new([])]) } else { Self::new(mates) })
    }

    fn temper(&self, control: &Control) -> Result<Temper> {
        self.fold(control, |options: Vec<Temper>| {
            let least = |value: fn(&Temper) -> u64| mex(&options.iter().map(value).collect::<Vec<_>>());
            let misere = if options.is_empty() { 1 } else { least(|option| option.misere) };
            Temper {
                normal: least(|option| option.normal),
                misere,
                has_tame_options: options.iter().all(|option| option.is_tame()),
            }
        })
    }

    /// Whether it and all that can follow it have the genus of a position of Nim.
    ///
    /// That is stronger than [`GenusKind::Tame`](crate::GenusKind::Tame), which allows wild options.
    pub fn is_tame(&self, control: &Control) -> Result<bool> {
        self.temper(control).map(Temper::is_tame)
    }

    /// Whether all its options are tame, it is not, and its value in normal play is 0 or 1.
    pub fn is_restive(&self, control: &Control) -> Result<bool> {
        self.temper(control).map(|its| its.has_tame_options && !its.is_tame() && its.normal < 2)
    }

    /// Whether all its options are tame, it is not, and its misère value is 0 or 1.
    pub fn is_restless(&self, control: &Control) -> Result<bool> {
        self.temper(control).map(|its| its.has_tame_options && !its.is_tame() && its.misere < 2)
    }

    /// Every form to which some other adds up to this one, the simplest first. 0, *, itself and itself plus * are among them.
    ///
    /// An option of a sum in simplest form is a move in one of the two terms, and so still has the other as a part. So each
    /// way to split a form has a term among the parts of its first option, and subtraction finds the other.
    ///
    /// ```
    /// use nimgames::{Control, MisereForm};
    ///
    /// let control = Control::default();
    /// let two = MisereForm::nim_heap(2, &control)?;
    /// assert!(MisereForm::new([two.clone()]).parts(&control)?.contains(&two));
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    pub fn parts(&self, control: &Control) -> Result<Vec<Self>> {
        let descent: Vec<&Self> = std::iter::successors(Some(self), |form| form.options().first()).collect();
        let (mut parts, mut subtraction) = (vec![Self::new([]), Self::new([Self::new([])])], Subtraction::default());
        for &whole in descent.iter().rev() {
            for part in std::mem::take(&mut parts) {
                parts.extend(
                    subtraction.difference(whole, &part, control)?.into_iter().flat_map(|rest| [part.clone(), rest]),
                );
            }
            parts.sort_unstable_by(Self::order);
            parts.dedup();
        }
        Ok(parts)
    }

    /// Whether it is neither 0 nor *, and every way to write it as a sum of two has one of those as a term.
    pub fn is_prime(&self, control: &Control) -> Result<bool> {
        Ok(self.parts(control)?.len() == 4)
    }
}

#[derive(Default)]
struct Subtraction {
    known: HashMap<[MisereForm; 2], Option<MisereForm>>,
    owned_bytes: usize,
    arena: Arena,
    spent: u64,
}

impl Subtraction {
    /// If G - H exists and is not 0, its options are those of G' - H and G - H' that exist. A sum tells whether it does.
    fn difference(&mut self, whole: &MisereForm, part: &MisereForm, control: &Control) -> Result<Option<MisereForm>> {
        let asked = [whole.clone(), part.clone()];
        let mut waiting = vec![asked.clone()];
        while let Some(pair) = waiting.pop() {
            let [whole, part] = &pair;
            control.tick(96 * (1 + whole.options().len() + part.options().len()) as u64)?;
            let candidate = if self.known.contains_key(&pair) {
                continue;
            } else if part.birthday() == 0 {
                whole.clone()
            } else if whole == part {
                MisereForm::new([])
            } else {
                let in_whole = whole.options().iter().map(|option| [option.clone(), part.clone()]);
                let simpler = in_whole.chain(part.options().iter().map(|option| [whole.clone(), option.clone()]));
                let missing: Vec<_> = simpler.clone().filter(|pair| !self.known.contains_key(pair)).collect();
                if !missing.is_empty() {
                    control.reserve(&mut waiting, 1 + missing.len(), self.known.bytes(), "the parts of this form")?;
                    waiting.extend([pair.clone()].into_iter().chain(missing));
                    continue;
                }
                MisereForm::new(simpler.filter_map(|pair| self.known[&pair].clone()))
            };
            self.owned_bytes += candidate.bytes();
            let sum =
                self.arena.add(&candidate, part, self.known.bytes() + self.owned_bytes, control, &mut self.spent)?;
            reserve_entry(&mut self.known, self.owned_bytes + self.arena.bytes(), control)?;
            let found = (sum == *whole).then_some(candidate);
            self.known.insert(pair, found);
        }
        Ok(self.known[&asked].clone())
    }
}
