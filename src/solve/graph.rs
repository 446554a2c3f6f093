//! The move graph: the parts that have been met, by number, and the options of some.
//!
//! Every search but those of values works on this alone, and so is compiled once for all games. It reaches the game
//! through one virtual call for each part whose options it lists.

use smallvec::SmallVec;

use super::Budget;
use crate::game::Counted;
use crate::nimber::Nimber;
use crate::run::{Control, Footprint, Limit, Result, allocated, brief};

/// The number of a part. It is below [`MORE`].
pub(super) type PartId = u32;

/// The numbers of some parts, in increasing order.
pub(super) type PartSum = SmallVec<[PartId; 4]>;

/// What a move leaves when it leaves no part. It has no move. The game's own parts come after it.
pub(super) const NOTHING: PartId = 0;
/// In a list of options, it says that the next part belongs to the same option.
pub(super) const MORE: u32 = 1 << 31;

/// A game and the parts of it that have a number.
pub(super) trait Parts: Footprint {
    /// The next number to be given.
    fn len(&self) -> usize;
    fn name(&self, id: PartId) -> String;
    /// Adds the options of a part to `out`, and numbers their parts. Returns false if `out` has had enough before the end.
    fn list(&self, id: PartId, budget: &Budget<'_>, out: &mut Listing) -> Result<bool>;
    /// The options that the game announces before the first.
    fn announced(&self, id: PartId, control: &Control) -> Result<u64>;
    fn known_grundy(&self, id: PartId, control: &Control) -> Result<Option<Nimber>>;
    fn least_reach(&self, id: PartId, counted: Counted, control: &Control) -> Result<u128>;
    /// Forgets what a search has found of the value.
    fn forget_value(&self, id: PartId);
    /// Keeps the parts below this number.
    fn truncate(&self, len: usize);
}

/// A sum of parts, for a message.
pub(super) fn name_of_sum(parts: &dyn Parts, sum: &[PartId]) -> String {
    brief(sum.iter().map(|&id| parts.name(id)).collect::<Vec<_>>().join(" + "))
}

/// The options of one part, while they are being listed.
#[derive(Default)]
pub(super) struct Listing {
    /// The parts of one option after another, with [`MORE`] on all but the last of each.
    pub words: Vec<u32>,
    pub options_left: u64,
    /// A lower bound on the options of the new parts, which an exhaustive search must list too. `None` if the search is
    /// not one, or once a part announces nothing.
    forecast: Option<u64>,
}

impl Listing {
    /// Refuses a search that would list too many options, by what the game announces of the parts from `first_new` on.
    pub fn look_ahead(&mut self, parts: &dyn Parts, first_new: usize, control: &Control) -> Result<()> {
        /// A shorter list is not worth it.
        const LONG_LIST: usize = 1 << 12;
        /// Listing this many options takes about as long as searching one position of a small game.
        const OPTIONS_PER_POSITION: u64 = 200;
        for new in first_new..parts.len() {
            let Some(so_far) = self.forecast.filter(|_| self.words.len() > LONG_LIST) else { break };
            if so_far / OPTIONS_PER_POSITION > control.limits.positions {
                let reason = format!(
                    "the search would list more than {so_far} options, and may list {OPTIONS_PER_POSITION} for each position"
                );
                return Err(control.exceeded(Limit::Positions, reason));
            }
            let announced = parts.announced(new as PartId, control)?;
            self.forecast = (announced > 1).then(|| so_far.saturating_add(announced));
        }
        Ok(())
    }
}

/// One option in a list.
#[derive(Clone, Copy)]
pub(super) struct OptionParts<'a>(&'a [u32]);

impl OptionParts<'_> {
    /// The part that it is, unless it has several.
    #[inline]
    pub fn single(self) -> Option<PartId> {
        if let &[only] = self.0 { Some(only) } else { None }
    }

    #[inline]
    pub fn parts(self) -> impl Iterator<Item = PartId> {
        self.0.iter().map(|word| word & !MORE)
    }
}

/// How far the options of a sum have been gone through.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    part: usize,
    offset: usize,
}

/// The options of the parts that have been listed.
#[derive(Default)]
pub(super) struct OptionLists {
    lists: Vec<Option<Box<[u32]>>>,
    owned_bytes: usize,
    /// Its words are kept for the next part.
    listing: Listing,
    pub journal: Journal,
}

/// The parts from before a mark whose value or options were stored since.
#[derive(Default)]
pub(super) struct Journal {
    pub older_than: usize,
    pub changed: Vec<PartId>,
}

impl Journal {
    #[inline]
    pub fn note(&mut self, id: PartId, budget: &Budget<'_>) -> Result<()> {
        if (id as usize) < self.older_than { budget.push(&mut self.changed, id) } else { Ok(()) }
    }
}

impl OptionLists {
    pub fn bytes(&self) -> usize {
        allocated(&self.lists) + self.owned_bytes + allocated(&self.listing.words) + allocated(&self.journal.changed)
    }

    /// The words of a part's options, if they are listed.
    #[inline]
    pub fn words(&self, id: PartId) -> Option<&[u32]> {
        if id == NOTHING { Some(&[]) } else { self.lists.get(id as usize)?.as_deref() }
    }

    /// There are none for a part that is not listed.
    #[inline]
    pub fn options(&self, id: PartId) -> impl Iterator<Item = OptionParts<'_>> {
        self.words(id).unwrap_or_default().split_inclusive(|word| word & MORE == 0).map(OptionParts)
    }

    /// Such a part adds nothing to the game tree of a sum. One that is not listed yet may turn out to be so.
    #[inline]
    pub fn has_no_move(&self, id: PartId) -> bool {
        self.words(id).is_some_and(<[u32]>::is_empty)
    }

    /// Some parts as a sum.
    pub fn sum_of(&self, parts: impl IntoIterator<Item = PartId>) -> PartSum {
        let mut sum: PartSum = parts.into_iter().filter(|&id| !self.has_no_move(id)).collect();
        sum.sort_unstable();
        sum
    }

    /// Makes sure that the options of a part are listed. A search that `is_exhaustive` does so for every part that turns up.
    pub fn list(&mut self, parts: &dyn Parts, id: PartId, is_exhaustive: bool, budget: &Budget<'_>) -> Result<()> {
        self.list_within(parts, id, is_exhaustive, &mut { u64::MAX }, budget).map(drop)
    }

    /// The same, but it returns false, and stores no list, once no options are left.
    pub fn list_within(
        &mut self,
        parts: &dyn Parts,
        id: PartId,
        is_exhaustive: bool,
        options_left: &mut u64,
        budget: &Budget<'_>,
    ) -> Result<bool> {
        /// The words of a longer list are not kept.
        const SPARE_WORDS: usize = 1 << 8;
        if self.words(id).is_some() {
            return Ok(true);
        }
        self.journal.note(id, budget)?;
        let mut listing = Listing {
            options_left: *options_left,
            forecast: is_exhaustive.then_some(0),
            ..std::mem::take(&mut self.listing)
        };
        let is_whole = parts.list(id, budget, &mut listing)?;
        *options_left = listing.options_left;
        if is_whole {
            let missing = (id as usize + 1).saturating_sub(self.lists.len());
            budget.reserve(&mut self.lists, missing)?;
            budget.take(size_of_val(&*listing.words))?;
            self.lists.resize(self.lists.len() + missing, None);
            self.owned_bytes += size_of_val(&*listing.words);
            self.lists[id as usize] = Some(listing.words[..].into());
        }
        listing.words.clear();
        if listing.words.capacity() <= SPARE_WORDS {
            self.listing = listing
        } else {
            budget.release(allocated(&listing.words))
        }
        Ok(is_whole)
    }

    /// Frees the list of a part, and returns the bytes. That a part has no move stays known.
    pub fn forget(&mut self, id: PartId) -> usize {
        let list = self.lists.get_mut(id as usize).and_then(|list| list.take_if(|list| !list.is_empty()));
        let bytes = list.map_or(0, |list| size_of_val(&*list));
        self.owned_bytes -= bytes;
        bytes
    }

    /// Keeps the lists of the parts below this number.
    pub fn truncate(&mut self, len: usize) {
        self.owned_bytes -=
            self.lists.drain(len.min(self.lists.len())..).flatten().map(|list| size_of_val(&*list)).sum::<usize>();
        self.lists.shrink_to(2 * len);
    }

    /// Writes the next option of a sum whose parts are listed, or returns false.
    #[inline]
    pub fn next_option(&self, sum: &[PartId], cursor: &mut Cursor, option: &mut PartSum) -> bool {
        while let Some(&id) = sum.get(cursor.part) {
            let rest = &self.words(id).expect("the parts of an open sum are listed")[cursor.offset..];
            let is_repeat = cursor.part > 0 && sum[cursor.part - 1] == id;
            let Some(last) = rest.iter().position(|word| word & MORE == 0).filter(|_| !is_repeat) else {
                *cursor = Cursor { part: cursor.part + 1, offset: 0 };
                continue;
            };
            cursor.offset += last + 1;
            option.clear();
            for words in [&sum[..cursor.part], &sum[cursor.part + 1..], &rest[..=last]] {
                for word in words.iter().filter(|&word| !self.has_no_move(word & !MORE)) {
                    option.push(word & !MORE);
                }
            }
            option.sort_unstable();
            return true;
        }
        false
    }
}
