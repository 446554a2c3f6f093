//! The genus, and what it says of a game's temper.

use std::fmt;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::MisereForm;
use crate::nimber::{Nimber, mex};
use crate::run::CacheInfo;
use crate::run::{Control, CountedMap, Result, reserve_entry};
use crate::verdicts::Tameness;

/// A game's Grundy value, and its misère Grundy values beside no, one, two and more Nim heaps of 2.
///
/// It prints as in *Winning Ways*, such as `3^1431`, where the last two exponents take turns for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Genus {
    /// The Grundy value in normal play.
    pub grundy: Nimber,
    /// How it behaves in sums.
    pub kind: GenusKind,
    /// After the last of these, each differs from the one before by a nim-sum of 2.
    pub(crate) first: Vec<Nimber>,
}

/// The tempers of *Winning Ways*. They depend on a game's options as well as on its genus, and G + * has that of G.
///
/// A tame or restive game may have wild options. Siegel calls these kinds *generally tame* and *generally restive*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum GenusKind {
    /// Beside tame games, it acts as some position of Nim.
    Tame,
    /// Beside Nim heaps, it acts as one of two Nim heaps, according to its company.
    Restive,
    /// Any other game, the restless ones among them.
    Wild,
}

impl Genus {
    pub(crate) fn tame(grundy: Nimber, tameness: Tameness) -> Self {
        let first = match tameness {
            Tameness::Firm => vec![grundy.clone()],
            Tameness::Fickle => vec![grundy.clone().swap_small(), &grundy + &Nimber::from(2u64)],
        };
        Self { grundy, kind: GenusKind::Tame, first }
    }

    /// All the exponents, without end. The first is the misère Grundy value.
    pub fn exponents(&self) -> impl Iterator<Item = Nimber> {
        let last = self.first[self.first.len() - 1].clone();
        self.first.iter().cloned().chain([&last + &Nimber::from(2u64), last].into_iter().cycle())
    }

    /// The exponents that are printed: up to the first two that take turns for ever.
    pub fn leading_exponents(&self) -> Vec<Nimber> {
        self.exponents().take(self.first.len() + 1).collect()
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.grundy)?;
        self.leading_exponents().iter().try_for_each(|exponent| match exponent.to_u64() {
            Some(..10) => write!(f, "{exponent}"),
            _ => write!(f, "({exponent})"),
        })
    }
}

impl fmt::Display for GenusKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The genus of a form, whose values fit words as they are at most its number of options and 2.
struct Small {
    grundy: u64,
    first: SmallVec<[u64; 4]>,
    kind: GenusKind,
    /// Of G and G + *, one is an option of the other. That one is *even*, and the other is *odd* (Conway).
    /// An odd form has its even option here.
    even_part: Option<MisereForm>,
}

impl Small {
    fn exponent(&self, index: usize) -> u64 {
        let beyond = index.saturating_sub(self.first.len() - 1);
        self.first[index - beyond] ^ (2 * (beyond as u64 % 2))
    }
}

/// Remembers the genus of each form that it has met.
#[derive(Default)]
pub(crate) struct Genera(HashMap<MisereForm, Small>);

impl Genera {
    pub fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(0, self.0.bytes())
    }

    /// `in_use` is the bytes of the store that this is part of.
    pub fn of(&mut self, form: &MisereForm, in_use: usize, control: &Control) -> Result<Genus> {
        let other_bytes = in_use - self.0.bytes();
        let mut stack = vec![(form, 0)];
        while let Some((form, done)) = stack.last_mut() {
            control.tick(64)?;
            match form.options().get(*done).filter(|_| !self.0.contains_key(form)) {
                Some(option) if self.0.contains_key(option) => *done += 1,
                Some(option) => stack.push((option, 0)),
                None => {
                    let genus = self.genus_by_options(form, control)?;
                    reserve_entry(&mut self.0, other_bytes, control)?;
                    self.0.insert((*form).clone(), genus);
                    stack.pop();
                }
            }
        }
        let Small { grundy, first, kind, .. } = &self.0[form];
        Ok(Genus { grundy: (*grundy).into(), kind: *kind, first: first.iter().map(|&value| value.into()).collect() })
    }

    fn genus_by_options(&self, form: &MisereForm, control: &Control) -> Result<Small> {
        let options: Vec<&Small> = form.options().iter().map(|option| &self.0[option]).collect();
        let settled = options.iter().map(|option| option.first.len()).max().unwrap_or(0);
        let mut first = SmallVec::<[u64; 4]>::new();
        // Once the options take turns, an exponent that is the last one's nim-sum with 2 begins the turns for good.
        while first.len() < settled + 3 || first[first.len() - 3..].windows(2).any(|pair| pair[0] ^ pair[1] != 2) {
            control.tick(8 * options.len() as u64)?;
            let mut values: Vec<u64> = options.iter().map(|option| option.exponent(first.len())).collect();
            values.extend(first.last().into_iter().flat_map(|&last| [last, last ^ 1]));
            first.push(if values.is_empty() { 1 } else { mex(&values) });
        }
        while first.len() > 1 && first[first.len() - 1] ^ first[first.len() - 2] == 2 {
            first.pop();
        }
        let grundy = mex(&options.iter().map(|option| option.grundy).collect::<Vec<_>>());
        let even_part = self.even_part(form).cloned();
        let kind =
            even_part.as_ref().map_or_else(|| self.kind_by_options(form, grundy, first[0]), |even| self.0[even].kind);
        Ok(Small { grundy, first, kind, even_part })
    }

    /// The even option H for which this form is H + *, if there is one.
    ///
    /// The options of that sum are H, and H' + * for each option H' of H. None of them is reversible, as H is even.
    fn even_part<'a>(&self, form: &'a MisereForm) -> Option<&'a MisereForm> {
        let even_part_of = |form: &MisereForm| self.0[form].even_part.as_ref();
        let has_option = |form: &MisereForm, option| form.options().binary_search_by(|its| its.order(option)).is_ok();
        let is_even_part = |even: &&MisereForm| {
            // An odd option must be H' + * for an even H'. The even ones must come from the odd H' in the same way.
            let from_even = form.options().iter().filter_map(even_part_of).filter(|part| has_option(even, part));
            let from_odd = even.options().iter().filter_map(even_part_of).filter(|part| has_option(form, part));
            form.options().len() == even.options().len() + 1
                && even_part_of(even).is_none()
                && from_even.count() + from_odd.count() == even.options().len()
        };
        form.options().iter().rev().take_while(|option| option.birthday() + 1 == form.birthday()).find(is_even_part)
    }

    /// The kind of an even form. Its tame options alone must give both values, which are 0 and 0 if there is none, and
    /// each other option must have moves back to both.
    fn kind_by_options(&self, form: &MisereForm, grundy: u64, misere: u64) -> GenusKind {
        let (tame, others): (Vec<_>, Vec<_>) =
            form.options().iter().partition(|&option| self.0[option].kind == GenusKind::Tame);
        let least =
            |value: fn(&Small) -> u64| mex(&tame.iter().map(|&option| value(&self.0[option])).collect::<Vec<_>>());
        let is_given =
            form.options().is_empty() || (least(|its| its.grundy), least(|its| its.first[0])) == (grundy, misere);
        let kind = match (grundy, misere) {
            _ if !is_given => return GenusKind::Wild,
            (0 | 1, 0 | 1) => GenusKind::Tame,
            _ if grundy == misere => GenusKind::Tame,
            (0 | 1, _) => GenusKind::Restive,
            _ => return GenusKind::Wild,
        };
        let serves = |its: &Small, other: u64| match kind {
            GenusKind::Tame => its.kind == GenusKind::Tame,
            _ => its.kind != GenusKind::Wild && (other < 2 || other | 1 == misere | 1),
        };
        let reverts = |option: &&MisereForm| {
            let mut next = option.options().iter().map(|next| &self.0[next]);
            next.clone().any(|its| its.grundy == grundy && serves(its, its.first[0]))
                && next.any(|its| its.first[0] == misere && serves(its, its.grundy))
        };
        if others.iter().all(reverts) { kind } else { GenusKind::Wild }
    }
}
