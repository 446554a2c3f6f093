//! The moves of a graph, backwards.

use crate::run::{Control, Result};

/// For each of some nodes, numbered from 0, those of them that can move to it.
pub(super) struct Reversed {
    starts: Vec<usize>,
    sources: Vec<u32>,
}

impl Reversed {
    /// `targets` gives those that one of the nodes can move to.
    pub fn new<I: Iterator<Item = usize>>(
        count: usize,
        targets: impl Fn(usize) -> I,
        control: &Control,
    ) -> Result<Self> {
        let mut starts = filled(count + 1, 0, control)?;
        for source in 0..count {
            targets(source).try_for_each(|target| {
                starts[target] += 1;
                control.tick(8)
            })?;
        }
        (0..count).for_each(|node| starts[node + 1] += starts[node]);
        let mut sources = filled(starts[count], 0, control)?;
        for source in 0..count {
            targets(source).try_for_each(|target| {
                starts[target] -= 1;
                sources[starts[target]] = source as u32;
                control.tick(8)
            })?;
        }
        Ok(Self { starts, sources })
    }

    #[inline]
    pub fn of(&self, target: usize) -> impl ExactSizeIterator<Item = usize> {
        self.sources[self.starts[target]..self.starts[target + 1]].iter().map(|&source| source as usize)
    }
}

/// A list whose room the caller has counted. It does not abort if the system has none.
pub(super) fn filled<T: Clone>(len: usize, item: T, control: &Control) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| control.out_of_memory("the graph of the moves"))?;
    items.resize(len, item);
    Ok(items)
}
