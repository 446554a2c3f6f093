//! The values of single coins, from the nim-sums that the lower coins can make, with no move listed.

use foldhash::HashSet;

use crate::nimber::mex;
use crate::nimber::sums::set_bits;
use crate::run::{CacheInfo, Control, Footprint, Limit, Result, allocated};

const WHAT: &str = "the values of the coins";
/// A step works on one word, and this many count as one position towards the limit.
const STEPS_PER_POSITION: u64 = 1000;
const NEVER: u32 = u32::MAX;
/// The words of a set between two looks for an interrupt.
const PIECE: usize = 1 << 10;

/// The nim-sums that some number of different coins can have.
#[derive(Clone, Default)]
struct Sums {
    members: Vec<u64>,
    /// For each sum, how many of the first coins it takes to make it, or [`NEVER`].
    first: Vec<u32>,
}

/// The bits of a word, each moved to the nim-sum of its place and a number below 64.
#[inline]
fn shuffled(mut word: u64, by: usize) -> u64 {
    const HALVES: [u64; 6] =
        [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65537, u64::MAX >> 32];
    for level in set_bits(by as u64) {
        word = (word & HALVES[level]) << (1 << level) | word >> (1 << level) & HALVES[level];
    }
    word
}

#[derive(Clone, Default)]
pub(super) struct CoinValues {
    pub of_coins: Vec<u32>,
    /// For coins that need not touch: by the number of coins, from none.
    sums: Vec<Sums>,
    /// The sets from this one on have the next coin already, as an interrupt came while it was being added.
    sets_done: Option<usize>,
    /// For coins that must: the nim-sum of those below each. If any number may turn, they are in a set too.
    prefixes: Vec<u32>,
    prefix_set: HashSet<u32>,
}

impl Footprint for CoinValues {
    fn cache_info(&self) -> CacheInfo {
        CacheInfo::new(self.of_coins.len(), self.bytes())
    }
}

impl CoinValues {
    fn bytes(&self) -> usize {
        let sums = self.sums.first().map_or(0, |sums| allocated(&sums.members) + allocated(&sums.first));
        allocated(&self.of_coins)
            + allocated(&self.prefixes)
            + 6 * self.prefix_set.capacity()
            + self.sums.len() * (sums + size_of::<Sums>())
    }

    /// Whether this many different coins, all below `end`, can have this nim-sum. It is for coins that need not touch.
    #[inline]
    pub fn can_make(&self, count: usize, end: usize, sum: u32) -> bool {
        self.sums.get(count).and_then(|sums| sums.first.get(sum as usize)).is_some_and(|&first| first as usize <= end)
    }

    /// The nim-sum of some coins in a row. It is for coins that must touch.
    pub fn of_run(&self, first: usize, last: usize) -> u32 {
        self.prefixes[first] ^ self.prefixes[last] ^ self.of_coins[last]
    }

    /// Finds the values up to a coin. `counts` are in order, and are `None` only for coins that must touch.
    pub fn extend(&mut self, last: u64, counts: Option<&[u64]>, consecutive: bool, control: &Control) -> Result<()> {
        let too_far =
            || control.exceeded(Limit::Positions, format!("coin {last} needs the values of all the coins below it"));
        if last.saturating_sub(self.of_coins.len() as u64) >= control.limits.positions.min(1 << 30) || last >= 1 << 30 {
            return Err(too_far());
        }
        let mut steps_left = control.limits.positions.saturating_mul(STEPS_PER_POSITION);
        while self.of_coins.len() as u64 <= last {
            control.set_progress(self.of_coins.len() as u64, Some(last + 1));
            let elsewhere = self.bytes();
            control.reserve(&mut self.of_coins, 1, elsewhere, WHAT)?;
            let steps = match counts {
                Some(counts) if !consecutive => self.add_scattered(counts, control)?,
                _ => self.add_consecutive(counts, control)?,
            };
            // The coins to come cost no less, so a hopeless request is refused early.
            steps_left = steps_left.saturating_sub(steps);
            if !consecutive && steps.saturating_mul(last + 1 - self.of_coins.len() as u64) > steps_left {
                return Err(too_far());
            }
            control.tick(steps)?;
        }
        Ok(())
    }

    /// Adds one coin, and returns the steps. After an error, here and below, the values are as they were.
    fn add_consecutive(&mut self, counts: Option<&[u64]>, control: &Control) -> Result<u64> {
        let (coin, elsewhere) = (self.of_coins.len(), self.bytes());
        control.reserve(&mut self.prefixes, 1, elsewhere, WHAT)?;
        let below = self.prefixes.last().zip(self.of_coins.last()).map_or(0, |(earlier, value)| earlier ^ value);
        let (value, steps) = if let Some(counts) = counts {
            self.prefixes.push(below);
            let firsts = counts.iter().map_while(|&count| (coin as u64 + 1).checked_sub(count));
            let options: Vec<u32> = firsts.map(|first| below ^ self.prefixes[first as usize]).collect();
            (mex(&options) as u32, options.len() as u64)
        } else {
            control.check_memory((elsewhere + 12 * self.prefix_set.len()) as u128, WHAT)?;
            self.prefix_set.try_reserve(1).map_err(|_| control.out_of_memory(WHAT))?;
            self.prefixes.push(below);
            self.prefix_set.insert(below);
            let value = (0..).take_while(|value| self.prefix_set.contains(&(below ^ value))).count() as u32;
            (value, value.into())
        };
        self.of_coins.push(value);
        Ok(32 + 8 * steps)
    }

    fn add_scattered(&mut self, counts: &[u64], control: &Control) -> Result<u64> {
        let coin = self.of_coins.len();
        // The sums only grow, so no value is less than the last.
        let is_option = |value: u32| {
            counts
                .iter()
                .take_while(|&&count| count <= coin as u64 + 1)
                .any(|&count| if count == 1 { value == 0 } else { self.can_make(count as usize - 1, coin, value) })
        };
        let last = self.of_coins.last().copied().unwrap_or(0);
        let mut value = last as usize;
        while is_option(value as u32) {
            value += 1;
            control.tick(8 * counts.len() as u64)?;
        }
        self.make_room(counts.last().map_or(0, |&most| most.min(coin as u64 + 2)) as usize, value, control)?;
        // From the most coins down, so that no set has this coin when it is read. To do a part of one again does no harm.
        for count in (1..self.sets_done.unwrap_or(self.sums.len())).rev() {
            let (fewer, more) = self.sums.split_at_mut(count);
            let (fewer, more) = (&fewer[count - 1], &mut more[0]);
            // No coins make only the sum 0, which is in the first word.
            for (index, &word) in fewer.members.iter().enumerate().take(if count == 1 { 1 } else { usize::MAX }) {
                if index % PIECE == PIECE - 1 {
                    control.tick(64 * PIECE as u64)?;
                }
                let index = index ^ (value / 64);
                let new = shuffled(word, value % 64) & !more.members[index];
                more.members[index] |= new;
                set_bits(new).for_each(|bit| more.first[64 * index + bit] = coin as u32 + 1);
            }
            self.sets_done = Some(count);
        }
        self.sets_done = None;
        self.of_coins.push(value as u32);
        Ok(32 + 2 * self.sums.iter().skip(2).map(|sums| 4 + sums.members.len() as u64).sum::<u64>())
    }

    /// Has this many sets, each with room for every nim-sum of values up to this one.
    fn make_room(&mut self, sets: usize, value: usize, control: &Control) -> Result<()> {
        let size = (value + 1).next_power_of_two().max(64);
        if self.sums.len() == sets && self.sums.last().is_none_or(|sums| sums.first.len() >= size) {
            return Ok(());
        }
        if size > 1 << 31 {
            return Err(control.exceeded(Limit::Memory, "the values of these coins pass 31 bits".into()));
        }
        control.check_memory(sets as u128 * (size as u128 * 33 / 8 + 64) + allocated(&self.of_coins) as u128, WHAT)?;
        self.sums.resize_with(sets, Sums::default);
        for sums in &mut self.sums {
            let reserved = sums.first.try_reserve_exact(size - sums.first.len());
            reserved
                .and(sums.members.try_reserve_exact(size / 64 - sums.members.len()))
                .map_err(|_| control.out_of_memory(WHAT))?;
            while sums.first.len() < size {
                control.tick(64 * PIECE.min(size) as u64)?;
                sums.first.resize(size.min(sums.first.len() + 64 * PIECE), NEVER);
                sums.members.resize(sums.first.len() / 64, 0);
            }
        }
        self.sums.iter_mut().take(1).for_each(|none| (none.members[0], none.first[0]) = (1, 0));
        Ok(())
    }
}
