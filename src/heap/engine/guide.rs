//! The rare heaps of a space. Every split with a common value has one of them as a part.

use super::Job;
use super::marks::Part;
use super::space::Space;
use crate::heap::code::Code;
use crate::heap::values::Values;
use crate::run::{Control, Result, allocated};

const WHAT: &str = "the list of rare heaps";

pub(super) struct Guide {
    pub space: Space,
    /// Every rare heap from 1 up, in increasing order.
    pub rare: Vec<Part>,
}

impl Guide {
    /// The values fit 16 bits, and any that were dropped are common.
    pub fn new(job: Job<'_>, values: &Values, space: Space) -> Result<Self> {
        let (mut guide, mut result) = (Self { space, rare: Vec::new() }, Ok(()));
        values.for_each(1..values.len(), job.control, |heap, value| {
            if !space.is_common(heap, value) && result.is_ok() {
                result = guide.add(heap, value, job.control);
            }
        })?;
        result.map(|()| guide)
    }

    /// Takes in a rare heap, after all earlier ones.
    pub fn add(&mut self, heap: usize, value: u32, control: &Control) -> Result<()> {
        control.reserve(&mut self.rare, 1, 0, WHAT)?;
        self.rare.push(Part { heap, value: value as u16 });
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        allocated(&self.rare)
    }

    pub fn has(&self, heap: usize) -> bool {
        heap <= self.last_rare() && self.rare.binary_search_by_key(&heap, |part| part.heap).is_ok()
    }

    /// The last rare heap, or 0.
    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |part| part.heap)
    }

    /// How many values decide the next one, for as long as no heap is rare: the farthest that a common option lies back.
    pub fn state_len(&self, code: &Code) -> usize {
        let beside_rare = self.rare.last().zip(code.splits().last()).map(|(part, taken)| part.heap + taken);
        let alone = code.shortens().iter().copied().rfind(|&taken| self.space.keeps_class(taken));
        beside_rare.max(alone).unwrap_or(0)
    }
}
