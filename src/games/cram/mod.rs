//! Cram.

mod folded;
mod search;
mod shape;

use smallvec::SmallVec;

use super::cells::Cells;
use super::grid::Grid;
use crate::explain::Explain;
use crate::game::{FoundPacking, ImpartialGame, Internals, Options, Play, own_internals};
use crate::nimber::Nimber;
use crate::run::{Control, Result};
use search::CramRules;
use shape::{from_centre, is_mirrored};

/// Place a domino on two free cells that are neighbours. A position is the free cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cram;

impl Cram {
    /// A whole rectangle.
    ///
    /// # Errors
    ///
    /// Those of [`Grid::new`].
    pub fn start(&self, rows: usize, columns: usize) -> Result<Grid> {
        Grid::new(rows, columns, |_, _| true)
    }
}

/// Drops each cell all of whose neighbours carry a dead end other than it. The game tree stays the same.
fn simplified(grid: &Grid) -> u128 {
    let (mut cells, stride) = (grid.cells(), grid.stride());
    loop {
        let (one, two) = cells.count_neighbours(stride);
        let dead_ends = cells & one & !two;
        let (carries_one, carries_two) = dead_ends.count_neighbours(stride);
        // These are neither dead ends nor carriers, so they can go together. Of twin dead ends, one must stay.
        let inner = cells & !dead_ends & !(cells & !carries_one).touching(stride);
        let twins = dead_ends & (cells & carries_two).touching(stride);
        match (inner, twins) {
            (0, 0) => return cells,
            (0, _) => cells ^= twins & twins.wrapping_neg(),
            _ => cells ^= inner,
        }
    }
}

/// The cells that each move covers, the central ones first.
fn dominoes(cells: u128, stride: u32) -> impl Iterator<Item = u128> {
    let (from_centre, mut dominoes) = (from_centre(cells, stride), SmallVec::<[(u16, u8, u8); 128]>::new());
    for (step, down, across) in [(stride, 1, 0), (1, 0, 1)] {
        for cell in (cells & cells.unbounded_shr(step)).each() {
            dominoes.push((from_centre(cell, down, across) as u16, cell as u8, step as u8));
        }
    }
    dominoes.sort_by_key(|&(from_centre, ..)| from_centre);
    dominoes.into_iter().map(|(_, cell, step)| 1 << cell | 1 << (cell + step))
}

impl ImpartialGame for Cram {
    type Position = Grid;
    type Move = ();

    fn options(&self, grid: &Grid, out: &mut Options<'_, Grid, ()>) -> Result<()> {
        if let Some(board) = grid.as_marked() {
            return folded::Moves::new()
                .of(board)
                .try_for_each(|covered| out.push((), grid.with_marked(board.only(!covered))));
        }
        dominoes(grid.cells(), grid.stride()).try_for_each(|covered| out.push((), grid.with(grid.cells() ^ covered)))
    }

    #[inline]
    fn components(&self, grid: &Grid, parts: &mut Vec<Grid>) -> bool {
        match grid.as_marked() {
            Some(board) => parts.extend(folded::simplified(board).components().map(|part| grid.with_marked(part))),
            None => {
                let connected = simplified(grid).connected(|cells| cells.touching(grid.stride()));
                parts.extend(connected.map(|part| grid.with(part)));
            }
        }
        true
    }

    fn canonical(&self, grid: Grid) -> Grid {
        grid.least_form()
    }

    #[inline]
    fn known_grundy(&self, grid: &Grid, _: &Control) -> Result<Option<Nimber>> {
        if let Some(board) = grid.as_marked() {
            let is_one_cell = board.cells & board.cells.wrapping_sub(1) == 0;
            let is_known = is_one_cell || is_mirrored(board.cells, board.marks, board.stride);
            return Ok(is_known.then(|| u64::from(is_one_cell && board.marks != 0).into()));
        }
        Ok(is_mirrored(grid.cells(), 0, grid.stride()).then_some(Nimber::ZERO))
    }

    #[inline]
    fn max_moves(&self, grid: &Grid) -> Option<u32> {
        let dead_ends = grid.as_marked().map_or(0, |board| board.marks.count_ones());
        Some((grid.cells().count_ones() + dead_ends) / 2)
    }

    /// Folded dead ends add little to a search.
    #[inline]
    fn difficulty(&self, grid: &Grid) -> Option<u32> {
        Some(grid.cells().count_ones())
    }

    own_internals!();
}

impl Internals<Grid, ()> for Cram {
    /// A board that fits one word gets its dead ends folded in.
    #[inline]
    fn memo_key(&self, grid: &Grid) -> Option<Grid> {
        if let Some(board) = grid.as_marked() {
            return Some(Grid::from_marked(board));
        }
        let grid = grid.least_form();
        Some(grid.in_one_word().map_or(grid, |board| Grid::from_marked(folded::simplified(board))))
    }

    fn packed(&self, grid: &Grid, play: Play, _: &Control) -> Result<FoundPacking<'_>> {
        Ok(Some(Box::new(CramRules::subject(grid, play))))
    }
}

impl Explain for Cram {
    fn part(&self) -> String {
        "board".into()
    }

    fn describe(&self, grid: &Grid, (): &(), leaves: &[Grid]) -> String {
        format!("cover {}", grid.taken(leaves))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::{Plain, Solver};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn folding_keeps_the_game_tree(columns in 1usize..19, cells: u32, more: u32) {
            let has = |row: usize, column: usize| (cells | more) >> (row * columns + column) & 1 == 1;
            let board = [Grid::new(18 / columns, columns, has).unwrap()];
            let (mut fast, mut plain) = (Solver::new(Cram), Solver::new(Plain(Cram)));
            prop_assert_eq!(fast.grundy(&board).unwrap(), plain.grundy(&board).unwrap());
            prop_assert_eq!(fast.misere_grundy(&board).unwrap(), plain.misere_grundy(&board).unwrap());
            let (fast, plain) = (fast.set_play(Play::Misere), plain.set_play(Play::Misere));
            prop_assert_eq!(fast.remoteness(&board).unwrap(), plain.remoteness(&board).unwrap());
        }
    }

    #[test]
    fn strips_on_both_sides_of_one_word_are_dawsons_kayles() {
        let expected = Solver::new(crate::Octal::dawsons_kayles()).sequence(128).unwrap();
        for (length, value) in expected.into_iter().enumerate() {
            let strip = Grid::new(1, length, |_, _| true).unwrap();
            assert_eq!(Solver::new(Cram).grundy(&[strip]).unwrap(), u64::from(value), "{length}");
        }
    }
}
