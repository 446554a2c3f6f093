//! Which cells have a move into a set, for a rule of cones, 64 cells at a time.
//!
//! For a cone with offset b and directions g1 to gk, let R0(p) say that p - b is in the set, and let
//! Rj(p) = Rj-1(p) or Rj(p - gj). Then Rk(p) says that p has such a move. The box is taken one *slab* of its last axes at
//! a time. A vector is a step back to an earlier slab, which a ring of slabs keeps, and a shift within the slab.

use std::ops::Range;

use super::extent::{Extent, reaches};
use super::masks::Mask;
use crate::rule::moves::cones::{Cone, fits};

/// Moves each bit of a slab up by a vector.
struct Shift {
    words: usize,
    bits: u32,
    /// The cells that a bit can land in without having wrapped round an axis. Empty if none can wrap.
    landing: Vec<u64>,
}

fn set_bits(words: &mut [u64], bits: Range<usize>) {
    for (index, word) in words[..bits.end.div_ceil(64)].iter_mut().enumerate().skip(bits.start / 64) {
        let below = |end: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * index).min(64) as u32);
        *word |= below(bits.end) & !below(bits.start);
    }
}

impl Shift {
    fn new(vector: &[usize], slab: &Extent) -> Self {
        let (distance, mut landing) = (slab.distance(vector), Vec::new());
        if vector[1..].iter().any(|&entry| entry > 0) {
            landing.resize(slab.len.div_ceil(64), 0);
            let (rows, width) = (slab.split_at(vector.len() - 1).0, slab.sides[vector.len() - 1]);
            let (mut row, (across, along)) = (vec![0; rows.sides.len()], vector.split_at(rows.sides.len()));
            for start in (0..slab.len).step_by(width) {
                if reaches(&row, across) {
                    set_bits(&mut landing, start + along[0]..start + width);
                }
                rows.advance(&mut row);
            }
        }
        Self { words: distance / 64, bits: (distance % 64) as u32, landing }
    }

    #[inline]
    fn landing(&self, word: usize) -> u64 {
        self.landing.get(word).copied().unwrap_or(u64::MAX)
    }

    #[inline]
    fn join(&self, high: u64, low: u64) -> u64 {
        high << self.bits | low >> 1 >> (63 - self.bits)
    }

    /// One word of the shifted slab.
    #[inline]
    fn word(&self, slab: &[u64], word: usize) -> u64 {
        let Some(from) = word.checked_sub(self.words) else { return 0 };
        self.join(slab[from], if from > 0 { slab[from - 1] } else { 0 }) & self.landing(word)
    }

    /// Adds the shifted slab to another.
    #[inline]
    fn add(&self, slab: &[u64], to: &mut [u64]) {
        to[self.words] |= self.word(slab, self.words);
        let shifted = slab[1..].iter().zip(slab).map(|(&high, &low)| self.join(high, low));
        let rest = to[self.words + 1..].iter_mut().zip(shifted);
        match self.landing.get(self.words + 1..) {
            Some(landing) => rest.zip(landing).for_each(|((to, bits), landing)| *to |= bits & landing),
            None => rest.for_each(|(to, bits)| *to |= bits),
        }
    }

    /// Adds to one word all that any number of shifts bring. The words before it have had theirs.
    #[inline]
    fn spread(&self, slab: &mut [u64], word: usize) {
        let (mut bits, mut landing, mut step) = (slab[word] | self.word(slab, word), self.landing(word), self.bits);
        // By doubling, as in Kogge and Stone's adder.
        while self.words == 0 && step < 64 && bits != 0 {
            bits |= bits << step & landing;
            landing &= landing << step;
            step *= 2;
        }
        slab[word] = bits;
    }
}

/// A vector that leads to an earlier slab.
struct Step {
    outer: Vec<usize>,
    slabs_back: usize,
    shift: Shift,
}

/// A cone whose moves all leave the slab.
struct Leaving {
    guard: Option<usize>,
    offset: Step,
    within: Vec<Shift>,
    /// Each with its Rj for as many slabs as it goes back.
    across: Vec<(Step, Vec<u64>)>,
}

/// A cone whose moves all stay in the slab.
struct Staying {
    guard: Option<usize>,
    offset: Shift,
    /// Each with its Rj.
    directions: Vec<(Shift, Vec<u64>)>,
    /// Whether, once it marks a cell, it marks all that come after.
    is_ray: bool,
}

impl Staying {
    /// One word of Rk. The words before it are done, or are 0 because the set has nothing there.
    #[inline]
    fn word(&mut self, set: &[u64], word: usize) -> u64 {
        self.directions.iter_mut().fold(self.offset.word(set, word), |bits, (direction, reached)| {
            reached[word] = bits;
            direction.spread(reached, word);
            reached[word]
        })
    }
}

#[inline]
fn guard_word(guard: Option<usize>, guards: &[Mask<'_>], word: usize) -> u64 {
    guard.map_or(u64::MAX, |guard| guards[guard].words[word])
}

pub(super) struct Reach {
    words: usize,
    leaving: Vec<Leaving>,
    /// The single vectors that land in the word that they start from, and all the other staying cones.
    near: Vec<Staying>,
    far: Vec<Staying>,
    /// The set in the last slabs, and whether each has any of it.
    history: Vec<u64>,
    is_occupied: Vec<bool>,
    slab_index: usize,
    scratch: Vec<u64>,
    /// For the word in hand, each near vector's shift and where it may land.
    near_shifts: Vec<(u32, u64)>,
}

impl Reach {
    /// About the memory that [`new`](Self::new) takes, in slabs of bits.
    pub fn slabs_needed(cones: &[Cone], outer: &Extent, slab: &Extent) -> u128 {
        let masks = u128::from(slab.sides.len() > 1);
        let ring = |direction: &Vec<usize>| outer.distance(direction) as u128 + 1 + masks;
        // A cone may be split into one for each of its directions.
        let rings =
            cones.iter().map(|cone| cone.directions.iter().map(ring).sum::<u128>() * cone.directions.len() as u128);
        let history =
            cones.iter().flat_map(|cone| cone.directions.iter().chain([&cone.offset])).map(|g| outer.distance(g));
        rings.sum::<u128>() + 2 * history.max().unwrap_or(0) as u128 + masks * cones.len() as u128 + 8
    }

    pub fn new(cones: &[Cone], outer: &Extent, slab: &Extent) -> Self {
        let (axes, words) = (outer.sides.len(), slab.len.div_ceil(64));
        let stays = |vector: &[usize]| vector[..axes].iter().all(|&entry| entry == 0);
        let shift = |vector: &Vec<usize>| Shift::new(&vector[axes..], slab);
        let step = |vector: &Vec<usize>| Step {
            outer: vector[..axes].to_vec(),
            slabs_back: outer.distance(vector),
            shift: shift(vector),
        };
        let sides = [&outer.sides[..], &slab.sides].concat();
        let (mut leaving, mut staying) = (Vec::new(), Vec::new());
        for cone in cones {
            let inner = cone.directions.partition_point(|direction| stays(direction));
            if stays(&cone.offset) {
                staying.push(Cone { directions: cone.directions[..inner].to_vec(), ..cone.clone() });
                leaving.extend(cone.beyond(inner).filter(|part| fits(&part.offset, &sides)));
            } else {
                leaving.push(cone.clone());
            }
        }
        let with_ring = |direction| (step(direction), vec![0; outer.distance(direction) * words]);
        let leaving: Vec<_> = (leaving.iter())
            .map(|cone| Leaving {
                guard: cone.guard,
                offset: step(&cone.offset),
                within: cone.directions.iter().filter(|g| stays(g)).map(shift).collect(),
                across: cone.directions.iter().filter(|g| !stays(g)).map(with_ring).collect(),
            })
            .collect();
        let staying = staying.iter().map(|cone| Staying {
            guard: cone.guard,
            offset: shift(&cone.offset),
            directions: cone.directions.iter().map(|direction| (shift(direction), vec![0; words])).collect(),
            is_ray: slab.sides.len() == 1 && cone.directions.iter().any(|direction| direction[axes] == 1),
        });
        let (near, far) = staying.partition(|cone| cone.directions.is_empty() && cone.offset.words == 0);
        let depth = 1 + leaving.iter().map(|cone| cone.offset.slabs_back).max().unwrap_or(0);
        let (history, is_occupied, scratch) = (vec![0; depth * words], vec![false; depth], vec![0; words]);
        Self { words, leaving, near, far, history, is_occupied, slab_index: 0, scratch, near_shifts: Vec::new() }
    }

    /// About the steps that one slab takes.
    pub fn cost(&self) -> u64 {
        let stages = self.leaving.iter().map(|cone| 1 + cone.within.len() + cone.across.len()).sum::<usize>();
        ((stages + self.near.len() + self.far.len() + 1) * (self.words + 8)) as u64
    }

    /// Marks the cells of the slab at `outer` that have a move into the set in an earlier slab.
    pub fn mark_leaving(&mut self, outer: &[i64], guards: &[Mask<'_>], marks: &mut [u64]) {
        let (words, depth, reached) = (self.words, self.is_occupied.len(), &mut self.scratch);
        for cone in self.leaving.iter_mut().filter(|cone| reaches(outer, &cone.offset.outer)) {
            let source = (self.slab_index - cone.offset.slabs_back) % depth;
            let set = self.is_occupied[source].then(|| &self.history[source * words..][..words]);
            let guard = cone.guard.map(|guard| &guards[guard]).filter(|guard| !guard.is_full);
            if guard.is_none() && cone.within.is_empty() && cone.across.is_empty() {
                set.inspect(|set| cone.offset.shift.add(set, marks));
                continue;
            }
            reached.fill(0);
            if let Some(set) = set {
                cone.offset.shift.add(set, reached);
                for direction in &cone.within {
                    let first = reached.iter().position(|&word| word != 0).unwrap_or(words);
                    (first..words).for_each(|word| direction.spread(reached, word));
                }
            }
            for (direction, ring) in &mut cone.across {
                let kept = &mut ring[self.slab_index % direction.slabs_back * words..][..words];
                // The slabs that the offset does not reach have had nothing written for them.
                let mut needed = direction.outer.iter().zip(&cone.offset.outer).zip(outer);
                if needed.all(|((step, offset), &entry)| entry as usize >= step + offset) {
                    direction.shift.add(kept, reached);
                }
                kept.copy_from_slice(reached);
            }
            let marked = marks.iter_mut().zip(&*reached);
            match guard {
                Some(guard) => marked.zip(&guard.words).for_each(|((mark, bits), guard)| *mark |= bits & guard),
                None => marked.for_each(|(mark, bits)| *mark |= bits),
            }
        }
    }

    fn clear_staying(&mut self) {
        self.far.iter_mut().flat_map(|cone| &mut cone.directions).for_each(|(_, reached)| reached.fill(0));
    }

    /// Marks the cells that have a move into the set within this slab.
    pub fn mark_staying(&mut self, set: &[u64], guards: &[Mask<'_>], marks: &mut [u64]) {
        for cone in self.near.iter_mut().chain(&mut self.far) {
            (0..self.words).for_each(|word| marks[word] |= cone.word(set, word) & guard_word(cone.guard, guards, word));
        }
    }

    /// Makes `set` those of the `open` cells that have no move into `set` within this slab. It starts empty.
    ///
    /// Each move goes to a lower bit. So a guess at a word that is right in its first n bits gives one that is right in
    /// n + 1, and a guess that gives itself is right. Returns true if all later words are marked.
    pub fn keep_unmarked(&mut self, open: &[u64], guards: &[Mask<'_>], set: &mut [u64], words: Range<usize>) -> bool {
        for word in words {
            let mut candidates = open[word];
            self.near_shifts.clear();
            for cone in &self.near {
                let allowed = guard_word(cone.guard, guards, word);
                candidates &= !(cone.offset.word(set, word) & allowed);
                self.near_shifts.push((cone.offset.bits, cone.offset.landing(word) & allowed));
            }
            let (mut guess, mut is_rest_marked) = (candidates, false);
            loop {
                set[word] = guess;
                let mut unmarked = candidates;
                for cone in &mut self.far {
                    let marks = cone.word(set, word);
                    unmarked &= !(marks & guard_word(cone.guard, guards, word));
                    is_rest_marked |= cone.is_ray && marks != 0 && cone.guard.is_none_or(|guard| guards[guard].is_full);
                }
                guess = self.without_near_moves(unmarked, guess);
                if guess == set[word] {
                    break;
                }
                is_rest_marked = false;
                if self.far.is_empty() {
                    set[word] = guess;
                    break;
                }
            }
            if is_rest_marked {
                return true;
            }
        }
        false
    }

    #[inline]
    fn without_near_moves(&self, candidates: u64, mut guess: u64) -> u64 {
        loop {
            let better =
                self.near_shifts.iter().fold(candidates, |left, &(bits, landing)| left & !(guess << bits & landing));
            if better == guess {
                return guess;
            }
            guess = better;
        }
    }

    /// Ends a slab, in which the set is this.
    pub fn finish_slab(&mut self, set: &[u64], is_occupied: bool) {
        let place = self.slab_index % self.is_occupied.len();
        self.is_occupied[place] = is_occupied;
        if is_occupied {
            self.history[place * self.words..][..self.words].copy_from_slice(set);
            self.clear_staying();
        }
        self.slab_index += 1;
    }
}
