//! Solves a small graph in normal play with its edges in single words, where a look-up in the large memo would cost more.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::ValueSet;
use crate::vector::Bits;

const MOST_VERTICES: usize = 32;
/// A graph of up to this many vertices is a place in a table, with a bit for each pair of them.
const TINY: u32 = 7;
/// One more than the value of each such graph, or 0 until it is first needed.
static TINY_VALUES: [AtomicU8; 1 << (TINY * (TINY - 1) / 2)] = [const { AtomicU8::new(0) }; _];
const NOTES: usize = 1 << 10;
/// A graph that takes more steps is too sparse for this method, which does not split it.
const MOST_STEPS: u32 = 1 << 11;

/// An answer about one set of vertices in one graph.
#[derive(Clone, Copy, Default)]
struct Note {
    question: u64,
    has_value: bool,
}

#[derive(Clone)]
pub(super) struct Direct {
    /// Each vertex with its neighbours. One more entry stands for no vertex.
    pub neighbourhoods: [u32; MOST_VERTICES + 1],
    /// Recent answers. A question holds the count of graphs so far, so the notes are seldom wiped.
    notes: Vec<Note>,
    graphs: u64,
    steps: u32,
}

impl Direct {
    pub fn new() -> Self {
        Self { neighbourhoods: [0; _], notes: Vec::new(), graphs: 0, steps: 0 }
    }

    /// Narrows the `possible` values of the first `vertices` to one, or to none that is `wanted`, unless that takes long.
    #[inline(always)]
    pub fn answer(&mut self, bits: Bits, vertices: u32, wanted: ValueSet, possible: ValueSet) -> Option<ValueSet> {
        let all = ((1u64 << vertices) - 1) as u32;
        if vertices <= TINY {
            return Some(1 << self.tiny_value(bits, all));
        }
        if self.graphs.is_multiple_of(1 << 24) {
            self.notes = vec![Note::default(); NOTES];
        }
        (self.graphs, self.steps) = (self.graphs + 1, 0);
        for value in (0..=vertices).filter(|value| wanted >> value & 1 == 1) {
            if self.has_value(bits, all, value)? {
                return Some(1 << value);
            }
        }
        Some(possible & !wanted)
    }

    #[inline(always)]
    fn tiny_value(&self, bits: Bits, set: u32) -> u32 {
        let (mut later, mut place) = (set, 0);
        for most_later in (1..TINY).rev() {
            let neighbourhood = self.neighbourhoods[later.trailing_zeros() as usize];
            later &= later.wrapping_sub(1);
            place = place << most_later | bits.gather(neighbourhood.into(), later.into()) as usize;
        }
        // The table has lone vertices in place of those that are missing.
        let (stored, padding) = (&TINY_VALUES[place % TINY_VALUES.len()], (TINY - set.count_ones()) % 2);
        match stored.load(Relaxed) {
            0 => {
                let value = self.find_tiny_value(set);
                stored.store((value ^ padding) as u8 + 1, Relaxed);
                value
            }
            known => u32::from(known - 1) ^ padding,
        }
    }

    #[cold]
    fn find_tiny_value(&self, set: u32) -> u32 {
        let moves = (0..MOST_VERTICES).filter(|vertex| set >> vertex & 1 == 1);
        let value_after = |vertex: usize| self.tiny_value(Bits::PORTABLE, set & !self.neighbourhoods[vertex]);
        moves.fold(0u32, |seen, vertex| seen | 1 << value_after(vertex)).trailing_ones()
    }

    /// Whether a set of more than [`TINY`] vertices has a value.
    #[inline(always)]
    fn has_value(&mut self, bits: Bits, set: u32, value: u32) -> Option<bool> {
        let question = self.graphs << 40 | u64::from(value) << 32 | u64::from(set);
        let place = ((set ^ value << 27).wrapping_mul(0x9E37_79B9) >> (32 - NOTES.ilog2())) as usize;
        if self.notes[place].question != question {
            let has_value = bits.run(
                #[inline(always)]
                |bits| self.search(bits, set, value),
            )?;
            self.notes[place] = Note { question, has_value };
        }
        Some(self.notes[place].has_value)
    }

    /// A set has a value if no option has it, and some option has each smaller one. Small options are asked first.
    #[inline(always)]
    fn search(&mut self, bits: Bits, set: u32, value: u32) -> Option<bool> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return None;
        }
        // For each size, the moves that leave that many vertices.
        let (mut moves, mut sizes, mut later) = ([0u32; MOST_VERTICES], 0u32, set);
        while later != 0 {
            let size = (set & !self.neighbourhoods[later.trailing_zeros() as usize]).count_ones() % 32;
            moves[size as usize] |= later & later.wrapping_neg();
            sizes |= 1 << size;
            later &= later - 1;
        }
        let lone = moves[(set.count_ones() as usize - 1) % MOST_VERTICES];
        if lone != 0 {
            let (rest, value) = (set ^ lone, value ^ (lone.count_ones() % 2));
            return match rest.count_ones() {
                ..=TINY => Some(self.tiny_value(bits, rest) == value),
                _ => self.has_value(bits, rest, value),
            };
        }
        let (mut tiny_moves, mut seen) = (moves[..=TINY as usize].iter().fold(0, |all, moves| all | moves), 0u64);
        while tiny_moves != 0 {
            seen |= 1 << self.tiny_value(bits, set & !self.neighbourhoods[tiny_moves.trailing_zeros() as usize]);
            if seen >> value & 1 == 1 {
                return Some(false);
            }
            tiny_moves &= tiny_moves - 1;
        }
        let sizes = sizes >> (TINY + 1) << (TINY + 1);
        for asked in (0..=value).rev() {
            let is_option = seen >> asked & 1 == 1 || self.any_has_value(bits, set, &moves, sizes, asked)?;
            if is_option == (asked == value) {
                return Some(false);
            }
        }
        Some(true)
    }

    #[inline(always)]
    fn any_has_value(
        &mut self,
        bits: Bits,
        set: u32,
        moves: &[u32; MOST_VERTICES],
        mut sizes: u32,
        value: u32,
    ) -> Option<bool> {
        while sizes != 0 {
            let mut moves = moves[sizes.trailing_zeros() as usize % MOST_VERTICES];
            while moves != 0 {
                if self.has_value(bits, set & !self.neighbourhoods[moves.trailing_zeros() as usize], value)? {
                    return Some(true);
                }
                moves &= moves - 1;
            }
            sizes &= sizes - 1;
        }
        Some(false)
    }
}
