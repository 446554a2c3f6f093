//! Tac-Tix.

use num_bigint::BigUint;

use super::cells::Cells;
use super::grid::Grid;
use crate::explain::Explain;
use crate::game::{FoundPacking, ImpartialGame, Internals, Options, Play, own_internals};
use crate::run::{Control, Result};
use crate::solve::packed::{self, PackedGame};

/// Take any number of counters from one row or one column. A position is the counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TacTix {
    contiguous: bool,
}

impl TacTix {
    /// If `contiguous`, the counters of one move must touch.
    pub fn new(contiguous: bool) -> Self {
        Self { contiguous }
    }

    /// A whole rectangle.
    ///
    /// # Errors
    ///
    /// Those of [`Grid::new`].
    pub fn start(&self, rows: usize, columns: usize) -> Result<Grid> {
        Grid::new(rows, columns, |_, _| true)
    }
}

impl ImpartialGame for TacTix {
    type Position = Grid;
    type Move = ();

    fn options(&self, grid: &Grid, out: &mut Options<'_, Grid, ()>) -> Result<()> {
        let cells = grid.cells();
        for (line, step) in grid.lines().map(|(line, step)| (line & cells, step)) {
            // A single counter is in a row too, so the columns leave those out.
            let is_new = |taken: u128| step == 1 || !taken.is_power_of_two();
            if self.contiguous {
                for first in line.each() {
                    let mut taken = 0;
                    for cell in (first..128).step_by(step as usize).take_while(|cell| line >> cell & 1 == 1) {
                        taken |= 1 << cell;
                        if is_new(taken) {
                            out.push((), grid.with(cells ^ taken))?;
                        }
                    }
                }
            } else {
                out.announce(&BigUint::from((1u128 << line.count_ones()) - 1 - u128::from(line.count_ones())))?;
                let subsets = std::iter::successors(Some(line), |subset| subset.checked_sub(1).map(|less| less & line));
                subsets
                    .filter(|&taken| taken != 0 && is_new(taken))
                    .try_for_each(|taken| out.push((), grid.with(cells ^ taken)))?;
            }
        }
        Ok(())
    }

    fn components(&self, grid: &Grid, parts: &mut Vec<Grid>) -> bool {
        let spread = |cells: u128| match self.contiguous {
            true => cells.touching(grid.stride()),
            false => grid.lines().filter(|(line, _)| line & cells != 0).fold(0, |all, (line, _)| all | line),
        };
        parts.extend(grid.cells().connected(spread).map(|cells| grid.with(cells)));
        true
    }

    fn canonical(&self, grid: Grid) -> Grid {
        grid.least_form()
    }

    fn max_moves(&self, grid: &Grid) -> Option<u32> {
        Some(grid.cells().count_ones())
    }

    own_internals!();
}

impl Internals<Grid, ()> for TacTix {
    fn packed(&self, grid: &Grid, play: Play, control: &Control) -> Result<FoundPacking<'_>> {
        packed::subject(self, grid, play, control)
    }

    fn rules_key(&self) -> Option<String> {
        Some(format!("tactix:{}", self.contiguous))
    }
}

impl PackedGame<3> for TacTix {
    fn packing_name(&self) -> String {
        format!("tactix 1 {}", self.contiguous)
    }

    fn pack(&self, grid: &Grid) -> Option<[u64; 3]> {
        Some(grid.to_words())
    }

    fn unpack(&self, words: [u64; 3]) -> Grid {
        Grid::from_words(words)
    }
}

impl Explain for TacTix {
    fn part(&self) -> String {
        "board".into()
    }

    fn describe(&self, grid: &Grid, (): &(), leaves: &[Grid]) -> String {
        format!("take {}", grid.taken(leaves))
    }
}
