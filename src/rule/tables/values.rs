//! The Grundy values of a rule of cones.
//!
//! The recurrence is that of [`reach`](super::reach), with a set of values in the place of a bit. A cell and the one a
//! direction before it share their set, so each line in that direction has one, which only grows.

use super::extent::{reaches, zeros};
use super::masks::Masks;
use super::outcomes::ConeTable;
use crate::game::Play;
use crate::run::{Control, Result};

/// A long row is taken this many cells at a time, with a look for an interrupt between.
const PIECE: usize = 1 << 10;

/// Bit sets of one width.
struct Sets {
    words: Vec<u64>,
    width: usize,
    /// For each set, the words at its start that are full, and the words after which it has nothing.
    spans: Vec<(u32, u32)>,
}

impl Sets {
    #[inline(always)]
    fn clear(&mut self, set: usize) {
        match std::mem::take(&mut self.spans[set]).1 {
            0 | 1 => self.words[set * self.width] = 0,
            used => self.words[set * self.width..][..used as usize].fill(0),
        }
    }

    /// The last word of each set is never written, which ends every scan.
    #[inline(always)]
    fn insert(&mut self, set: usize, value: u32) {
        let (words, (full, used)) = (&mut self.words[set * self.width..], &mut self.spans[set]);
        words[value as usize / 64] |= 1 << (value % 64);
        *used = (*used).max(value / 64 + 1);
        while words[*full as usize] == u64::MAX {
            *full += 1;
        }
    }

    #[inline(always)]
    fn merge(&mut self, from: usize, into: usize) {
        let (theirs, (full, used)) = (self.spans[from].1, self.spans[into]);
        for word in full as usize..theirs as usize {
            self.words[into * self.width + word] |= self.words[from * self.width + word];
        }
        let more = self.words[into * self.width + full as usize..].iter().take_while(|&&word| word == u64::MAX).count();
        self.spans[into] = (full + more as u32, used.max(theirs));
    }

    /// The least value that is in none of the sets that start at these words. It is not below word `first`.
    #[inline(always)]
    fn mex(&self, starts: &[usize], first: usize) -> u32 {
        let mut word = first;
        loop {
            let union = starts.iter().fold(0, |union, start| union | self.words[start + word]);
            if union != u64::MAX {
                return 64 * word as u32 + union.trailing_ones();
            }
            word += 1;
        }
    }

    /// Makes room for larger values, unless that passes the memory limit beside `other_bytes`.
    #[cold]
    fn widen(&mut self, other_bytes: u128, control: &Control) -> Result<bool> {
        let (count, width) = (self.spans.len(), self.width + self.width.div_ceil(2));
        if !control.claim(8 * count as u128 * (self.width + width + 1) as u128 + other_bytes) {
            return Ok(false);
        }
        let mut words = zeros(count * width, control)?;
        for ((to, from), &(_, used)) in words.chunks_mut(width).zip(self.words.chunks(self.width)).zip(&self.spans) {
            to[..used as usize].copy_from_slice(&from[..used as usize]);
        }
        (self.words, self.width) = (words, width);
        Ok(true)
    }
}

/// An offset or a direction.
struct Vector<'a> {
    entries: &'a [usize],
    distance: usize,
    /// The first cell of the row in hand that it can be subtracted from.
    first_cell: usize,
}

/// The sets of the lines in one direction, as a ring.
struct Lines<'a> {
    direction: Vector<'a>,
    first_set: usize,
    next: usize,
}

struct Chain<'a> {
    guard: Option<usize>,
    offset: Vector<'a>,
    lines: Vec<Lines<'a>>,
}

/// The set for the options that are single vectors away, and the pass.
const SINGLES: usize = 0;

impl ConeTable<'_> {
    /// `None` if the sets do not fit the memory limit, or a condition does not fit machine words.
    pub fn values(&self, control: &Control) -> Result<Option<Vec<i32>>> {
        match self.layer_of_values(None, control)? {
            Some(spent) if self.has_pass => self.layer_of_values(Some(&spent), control),
            values => Ok(values),
        }
    }

    fn layer_of_values(&self, spent: Option<&[i32]>, control: &Control) -> Result<Option<Vec<i32>>> {
        let (outer, row) = self.extent.split_at(self.extent.sides.len() - 1);
        let vector = |entries| Vector { entries, distance: self.extent.distance(entries), first_cell: 0 };
        let (mut chains, mut count) = (Vec::new(), SINGLES + 1);
        for cone in &self.cones {
            let lines = cone.directions.iter().map(|direction| {
                let lines = Lines { direction: vector(direction), first_set: count, next: 0 };
                count = count.saturating_add(lines.direction.distance);
                lines
            });
            chains.push(Chain { guard: cone.guard, offset: vector(&cone.offset), lines: lines.collect() });
        }
        let table_bytes = 4 * self.extent.len as u128 * (1 + u128::from(spent.is_some()));
        let width = 2 + spent.and_then(|spent| spent.iter().max()).map_or(0, |&largest| largest.max(0) as usize / 64);
        if self.extent.len >= i32::MAX as usize || !control.claim(table_bytes + 8 * (width as u128 + 1) * count as u128)
        {
            return Ok(None);
        }
        let mut sets = Sets { words: zeros(width * count, control)?, width, spans: zeros(count, control)? };
        let (mut table, mut starts) = (zeros::<i32>(self.extent.len, control)?, vec![0; chains.len() + 1]);
        let mut masks = Masks::new(self.domain, self.guards, outer.sides.len(), &row);
        let (mut position, stages) =
            (vec![0; outer.sides.len()], chains.iter().map(|chain| 1 + chain.lines.len()).sum::<usize>());
        for row_start in (0..self.extent.len).step_by(row.len) {
            if !masks.move_to(&position, control)? {
                return Ok(None);
            }
            let Masks { domain, guards } = &masks;
            for chain in &mut chains {
                for vector in chain.lines.iter_mut().map(|lines| &mut lines.direction).chain([&mut chain.offset]) {
                    vector.first_cell =
                        if reaches(&position, vector.entries) { vector.entries[position.len()] } else { usize::MAX };
                }
            }
            for x in 0..row.len {
                let cell = row_start + x;
                if cell % PIECE == 0 {
                    control.set_progress(cell as u64, Some(self.extent.len as u64));
                    control.tick((PIECE * (1 + stages) * (4 + sets.width / 8)) as u64)?;
                }
                sets.clear(SINGLES);
                let (mut active, mut full, mut has_move) = (0, 0, false);
                for chain in &mut chains {
                    let applies = chain.guard.is_none_or(|guard| guards[guard].has(x));
                    let option = if x >= chain.offset.first_cell {
                        u32::try_from(table[cell - chain.offset.distance]).ok()
                    } else {
                        None
                    };
                    match chain.advance(x, option, &mut sets) {
                        Some(set) if applies => {
                            let (set_full, used) = sets.spans[set];
                            (starts[active], full, has_move) =
                                (set * sets.width, full.max(set_full), has_move || used > 0);
                            active += 1;
                        }
                        None if applies => option.into_iter().for_each(|value| sets.insert(SINGLES, value)),
                        _ => {}
                    }
                }
                if !domain.has(x) {
                    table[cell] = -1;
                    continue;
                }
                has_move |= sets.spans[SINGLES].1 > 0;
                if let Some(spent) = spent.filter(|_| has_move) {
                    sets.insert(SINGLES, spent[cell] as u32);
                }
                starts[active] = SINGLES;
                active += usize::from(sets.spans[SINGLES].1 > 0);
                let value = if has_move {
                    sets.mex(&starts[..active], full as usize)
                } else {
                    (self.play == Play::Misere).into()
                };
                table[cell] = value as i32;
                if value as usize / 64 + 1 >= sets.width && !sets.widen(table_bytes, control)? {
                    return Ok(None);
                }
            }
            outer.advance(&mut position);
        }
        Ok(Some(table))
    }
}

impl Chain<'_> {
    /// Moves on to cell `x` of the row, where the offset leads to the value `option`. Returns the set of all the cone's
    /// options, unless it has no direction.
    #[inline(always)]
    fn advance(&mut self, x: usize, option: Option<u32>, sets: &mut Sets) -> Option<usize> {
        let mut before = None;
        for lines in &mut self.lines {
            let set = lines.first_set + lines.next;
            lines.next = if lines.next + 1 == lines.direction.distance { 0 } else { lines.next + 1 };
            if x < lines.direction.first_cell {
                sets.clear(set);
            }
            match (before, option) {
                (Some(before), _) => sets.merge(before, set),
                (None, Some(value)) => sets.insert(set, value),
                (None, None) => {}
            }
            before = Some(set);
        }
        before
    }
}
