//! The algebra of misère canonical forms: Conway's rule and sums, on forms that are small numbers.
//!
//! Two positions with the same form can replace each other in any sum, in misère play. Searches make millions of these.
//! A [`MisereForm`](super::MisereForm) is one that has been given out: it outlives a search, and takes far more memory.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::run::{CountedMap, allocated};

/// Twice the number of a stored form, plus 1 for a Nim heap of one counter beside it. Two such heaps cancel, even in
/// misère play. A form's options are all less than it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    /// The game with no move.
    pub(crate) const ZERO: Self = Self(0);

    /// The form without its lone counter.
    #[inline(always)]
    pub(crate) fn even(self) -> Self {
        Self(self.0 & !1)
    }

    #[inline(always)]
    pub(crate) fn counters(self) -> u32 {
        self.0 & 1
    }

    #[inline(always)]
    pub(crate) fn plus_counters(self, counters: u32) -> Self {
        Self(self.0 ^ counters)
    }

    #[inline(always)]
    pub(crate) fn number(self) -> usize {
        self.0 as usize / 2
    }
}

pub(crate) type FormList = SmallVec<[Form; 32]>;

#[derive(Clone, Copy)]
struct Stored {
    /// Where its options end, which is where the next form's start.
    end: usize,
    value: u32,
    birthday: u32,
}

pub(crate) struct Forms {
    stored: Vec<Stored>,
    options: Vec<Form>,
    by_options: HashTable<Form>,
    sums: HashMap<[Form; 2], Form>,
}

impl Default for Forms {
    fn default() -> Self {
        let stored = vec![Stored { end: 0, value: 1, birthday: 0 }];
        Self { stored, options: Vec::new(), by_options: HashTable::new(), sums: HashMap::default() }
    }
}

fn hash(options: &[Form]) -> u64 {
    FixedState::default().hash_one(options)
}

fn options_in<'a>(stored: &[Stored], options: &'a [Form], form: Form) -> &'a [Form] {
    &options[form.number().checked_sub(1).map_or(0, |before| stored[before].end)..stored[form.number()].end]
}

/// Conway's rule: a game equals a simpler form H if its options are those of H and others that can move to H. If H has no
/// move, the game must also be one that the player to move wins.
///
/// The options are in an order in which a form comes after its own options. So those of H come first, and H is an option of
/// the last. `candidates` holds H if there is one, and `count` says how many options a form has.
#[inline]
pub(super) fn simplified<F>(
    options: &[F],
    mut candidates: impl Iterator<Item = F>,
    count: impl Fn(&F) -> usize,
    has_option: impl Fn(&F, &F) -> bool,
    is_won: impl Fn() -> bool,
) -> Option<F> {
    candidates.find(|simpler| {
        // The others come first: one of them soon fails in a Nim heap, whose shared options all pass.
        options.split_at_checked(count(simpler)).is_some_and(|(shared, others)| {
            others.iter().all(|other| has_option(other, simpler))
                && shared.iter().all(|option| has_option(simpler, option))
                && (!shared.is_empty() || is_won())
        })
    })
}

impl Forms {
    /// The most that are stored, which leaves a bit of a form's word free.
    pub const MOST: usize = 1 << 30;

    pub fn len(&self) -> usize {
        self.stored.len()
    }

    /// Those that are in use, so none while there is only the game with no move.
    pub fn bytes(&self) -> usize {
        let lists = allocated(&self.stored) + allocated(&self.options) + 6 * self.by_options.capacity();
        if self.len() == 1 { 0 } else { lists + self.sums.bytes() }
    }

    /// The misère Grundy value, which is 0 when the player to move loses.
    pub fn value(&self, form: Form) -> u32 {
        self.stored[form.number()].value ^ form.counters()
    }

    /// The most moves that it can last, without its lone counter.
    pub fn birthday(&self, form: Form) -> u32 {
        self.stored[form.number()].birthday
    }

    /// The options of a form without its lone counter, in order.
    pub fn even_options(&self, form: Form) -> &[Form] {
        options_in(&self.stored, &self.options, form)
    }

    pub fn options(&self, form: Form) -> impl Iterator<Item = Form> {
        let in_the_rest = self.even_options(form).iter().map(move |option| option.plus_counters(form.counters()));
        in_the_rest.chain((form.counters() == 1).then_some(form.even()))
    }

    fn has_option(&self, form: Form, option: Form) -> bool {
        form.counters() == 1 && option == form.even()
            || self.even_options(form).binary_search(&option.plus_counters(form.counters())).is_ok()
    }

    /// The form of the game that has these options.
    pub fn with_options(&mut self, options: &mut FormList) -> Form {
        options.sort_unstable();
        options.dedup();
        let Some(&greatest) = options.last() else { return Form::ZERO };
        if let Some(&known) = self.by_options.find(hash(options), |&form| self.even_options(form) == &options[..]) {
            return known;
        }
        // With no other option, the simpler form may be the greatest plus a counter.
        let candidates = self.options(greatest).chain([greatest.plus_counters(1)]);
        let count = |form: &Form| self.even_options(*form).len() + form.counters() as usize;
        let is_won = || options.iter().any(|&option| self.value(option) == 0);
        let simpler = simplified(options, candidates, count, |&form, &option| self.has_option(form, option), is_won);
        simpler.unwrap_or_else(|| self.store(options))
    }

    fn store(&mut self, options: &[Form]) -> Form {
        let mut values: SmallVec<[u32; 32]> = options.iter().map(|&option| self.value(option)).collect();
        values.sort_unstable();
        let value = values.iter().fold(0, |least, &value| least + u32::from(value == least));
        let birthday = options.iter().map(|&option| self.birthday(option) + option.counters() + 1).max().unwrap_or(0);
        let form = Form(2 * self.stored.len() as u32);
        self.options.extend_from_slice(options);
        self.stored.push(Stored { end: self.options.len(), value, birthday });
        let Self { stored, options: all, by_options, .. } = self;
        by_options.insert_unique(hash(options), form, |&form| hash(options_in(stored, all, form)));
        form
    }

    #[inline]
    fn known_sum(&self, a: Form, b: Form) -> Option<Form> {
        let [less, more] = [a.min(b).even(), a.max(b).even()];
        let sum = if less == Form::ZERO { more } else { *self.sums.get(&[less, more])? };
        Some(sum.plus_counters(a.counters() ^ b.counters()))
    }

    /// The form of a sum. `allow` is asked before each sum that is worked out, with the count of its options. If it says
    /// no, the result is `None`. Those so far are kept, as they are after an error.
    pub fn add<E>(
        &mut self,
        a: Form,
        b: Form,
        mut allow: impl FnMut(&Self, usize) -> Result<bool, E>,
    ) -> Result<Option<Form>, E> {
        let (mut waiting, mut options) = (Vec::<[Form; 2]>::new(), FormList::new());
        loop {
            let [a, b] = match waiting.pop() {
                Some([a, b]) if self.known_sum(a, b).is_some() => continue,
                Some(pair) => pair,
                None => match self.known_sum(a, b) {
                    Some(sum) => return Ok(Some(sum)),
                    None => [a, b],
                },
            };
            let pair = [a.min(b).even(), a.max(b).even()];
            waiting.push(pair);
            let waited = waiting.len();
            options.clear();
            for [moved, other] in [pair, [pair[1], pair[0]]] {
                for &option in self.even_options(moved) {
                    match self.known_sum(option, other) {
                        Some(sum) => options.push(sum),
                        None => waiting.push([option, other]),
                    }
                }
            }
            if waiting.len() == waited {
                if !allow(self, options.len())? {
                    return Ok(None);
                }
                waiting.pop();
                let sum = self.with_options(&mut options);
                self.sums.insert(pair, sum);
            }
        }
    }
}
