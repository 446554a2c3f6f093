//! Misère canonical forms. Each exists once, for as long as something refers to it.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use hashbrown::HashTable;

use super::algebra::simplified;
use super::arena::Arena;
use crate::run::{Control, Result};
use crate::verdicts::Outcome;

/// The simplest game that is equal to a position in misère play, beside any other game.
///
/// Forms from different games compare and add. They print in Conway's notation.
///
/// ```
/// use nimgames::{Control, MisereForm};
///
/// let control = Control::default();
/// let [zero, one, two] = [0, 1, 2].map(|size| MisereForm::nim_heap(size, &control).unwrap());
/// assert_eq!(one.add(&one, &control)?, zero);
/// assert_eq!(two.add(&two, &control)?.to_string(), "*[32]");
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone)]
pub struct MisereForm(Arc<Node>);

struct Node {
    /// In increasing order, which is by birthday first.
    options: Vec<MisereForm>,
    birthday: u64,
    /// Of the game tree alone, so that it is the same in every process.
    hash: u64,
    is_p: bool,
    is_nim_heap: bool,
}

type LiveForms = HashTable<(u64, Weak<Node>)>;

/// Every form that is alive, with its hash. Nothing that could drop a form may run while this is locked.
fn table() -> MutexGuard<'static, LiveForms> {
    static TABLE: LazyLock<Mutex<LiveForms>> = LazyLock::new(Mutex::default);
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut table = table();
        if let Ok(entry) = table.find_entry(self.hash, |(hash, node)| *hash == self.hash && node.strong_count() == 0) {
            entry.remove();
        }
        if table.capacity() > 1024.max(8 * table.len()) {
            table.shrink_to_fit(|entry| entry.0);
        }
        drop(table);
        // One after another, as a form can be deeper than the stack.
        let mut orphans = std::mem::take(&mut self.options);
        while let Some(MisereForm(node)) = orphans.pop() {
            orphans.extend(Arc::into_inner(node).into_iter().flat_map(|mut node| std::mem::take(&mut node.options)));
        }
    }
}

impl MisereForm {
    /// The form of the game that has these options.
    pub fn new(options: impl IntoIterator<Item = Self>) -> Self {
        let mut options: Vec<Self> = options.into_iter().collect();
        options.sort_unstable_by(Self::order);
        options.dedup();
        let is_p = !options.is_empty() && !options.iter().any(|option| option.0.is_p);
        let candidates = options.last().into_iter().flat_map(|latest| latest.options().iter().cloned());
        let has_option = |form: &Self, option: &Self| form.options().binary_search_by(|its| its.order(option)).is_ok();
        let simpler = simplified(&options, candidates, |form| form.options().len(), has_option, || !is_p);
        simpler.unwrap_or_else(|| Self::intern(options, is_p))
    }

    fn intern(mut options: Vec<Self>, is_p: bool) -> Self {
        let mix = |hash: u64, option: &Self| {
            let product = u128::from(hash ^ option.0.hash.rotate_left(23)) * 0x9E37_79B9_7F4A_7C15;
            (product as u64 ^ (product >> 64) as u64).wrapping_add(1)
        };
        let hash = options.iter().fold(0x243F_6A88_85A3_08D3, mix);
        // Declared before the lock is taken, so that these are dropped after it is released.
        let mut alike = Vec::new();
        let mut table = table();
        alike.extend(table.iter_hash(hash).filter(|entry| entry.0 == hash).filter_map(|entry| entry.1.upgrade()));
        if let Some(node) = alike.iter().find(|node| node.options == options) {
            return Self(Arc::clone(node));
        }
        options.shrink_to_fit();
        let birthday = options.last().map_or(0, |latest| latest.birthday() + 1);
        let is_nim_heap = options.len() as u64 == birthday && options.iter().all(|option| option.0.is_nim_heap);
        let node = Arc::new(Node { options, birthday, hash, is_p, is_nim_heap });
        table.insert_unique(hash, (hash, Arc::downgrade(&node)), |entry| entry.0);
        Self(node)
    }

    /// The form of a Nim heap. It holds every smaller one, so its memory grows with the square of its size.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`](crate::Error::Limit) if it cannot fit, or the error of the observer.
    pub fn nim_heap(size: u64, control: &Control) -> Result<Self> {
        Self::check_room(size, control)?;
        let mut smaller = Vec::new();
        for size in 0..size {
            control.tick(32 * size)?;
            smaller.push(Self::new(smaller.iter().cloned()));
        }
        Ok(Self::new(smaller))
    }

    /// Refuses a Grundy value whose form cannot fit. It holds a form of each smaller value, with as many options.
    pub(crate) fn check_room(grundy: u64, control: &Control) -> Result<()> {
        control.check_result(u128::from(grundy).pow(2).saturating_mul(4), "the form of so large a Nim heap")
    }

    /// Its options, the simplest first.
    pub fn options(&self) -> &[Self] {
        &self.0.options
    }

    /// The most moves that it can last.
    pub fn birthday(&self) -> u64 {
        self.0.birthday
    }

    /// Who wins it in misère play.
    pub fn outcome(&self) -> Outcome {
        Outcome::p_if(self.0.is_p)
    }

    /// The size of the Nim heap that it is, if it is one.
    pub fn nim_heap_size(&self) -> Option<u64> {
        self.0.is_nim_heap.then_some(self.0.birthday)
    }

    /// The form of the sum, within the limits.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`](crate::Error::Limit) if it passes them, or the error of the observer.
    pub fn add(&self, other: &Self, control: &Control) -> Result<Self> {
        Arena::default().add(self, other, 0, control, &mut 0)
    }

    /// About the memory that this form takes, apart from the forms that it refers to.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Node>() + 64 + size_of_val(self.options())
    }

    /// A total order, which is the same in every process unless two hashes collide.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        let key = |form: &Self| (form.0.birthday, form.0.hash, Arc::as_ptr(&form.0));
        key(self).cmp(&key(other))
    }

    /// How many forms are alive in this process.
    #[cfg(feature = "python")]
    pub(crate) fn alive() -> usize {
        table().len()
    }
}

impl PartialEq for MisereForm {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for MisereForm {}

impl Hash for MisereForm {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
