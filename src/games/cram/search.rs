//! Cram for the packed search.
//!
//! A key is a board in its least form. A folded one is its cells and its marks, labelled with its stride. One that is too
//! large to fold has its cells in both words.

use std::ops::ControlFlow;

use super::shape::is_mirrored;
use super::{Cram, dominoes, folded};
use crate::game::{ImpartialGame, Play, memo_key};
use crate::games::grid::{Grid, Marked};
use crate::search::{Key, Meter, MoveGenerator, PackedSum, Root, Sink, Step};
use crate::solve::packed::title;
use crate::vector::Bits;

type Board = Key<[u64; 2]>;

/// In a label, it says that the other bits are the columns of a board that is not folded.
const UNFOLDED: u32 = 1 << 7;
const DIFFICULTY_PER_CELL: u32 = 10;

#[derive(Clone)]
pub(super) struct CramRules {
    pieces: Pieces,
    moves: folded::Moves,
}

/// Turns what a move leaves into parts.
#[derive(Clone, Copy)]
struct Pieces(Play);

impl CramRules {
    pub fn subject(grid: &Grid, play: Play) -> PackedSum<Self> {
        let (rules, mut root) = (Self { pieces: Pieces(play), moves: folded::Moves::new() }, Root::default());
        let _ = rules.pieces.push_unfolded(grid, &mut root);
        PackedSum { rules, title: title(b"cram 1", play), root }
    }
}

impl Pieces {
    /// Gives `out` a simplified piece of two cells or more as a part, or returns its value.
    #[inline(always)]
    fn push_piece(self, bits: Bits, piece: Marked, out: &mut impl Sink<Board>) -> u32 {
        if self.0 == Play::Normal && piece.cells.count_ones() <= 3 {
            // Such a piece is a row with a mark on every cell. A move takes one or two, and leaves every lower value.
            return piece.cells.count_ones();
        }
        let (Marked { cells, marks, stride }, is_symmetric) = piece.least_form_with(bits);
        if !(is_symmetric && self.0 == Play::Normal && is_mirrored(cells, marks, stride)) {
            out.part(Key::new([cells, marks], stride), DIFFICULTY_PER_CELL * cells.count_ones());
        }
        0
    }

    #[inline(always)]
    fn push_folded(self, bits: Bits, board: Marked, out: &mut impl Sink<Board>) -> u32 {
        let (board, mut known) = (folded::simplified(board), 0);
        // Lone cells are many, and are told apart without a branch.
        let lone = board.lone_cells();
        known ^= (lone & board.marks).count_ones() % 2;
        for piece in board.only(!lone).components() {
            known ^= self.push_piece(bits, piece, out);
        }
        known
    }

    fn push_unfolded(self, grid: &Grid, out: &mut impl Sink<Board>) -> ControlFlow<()> {
        let (mut pieces, mut known) = (Vec::new(), 0);
        Cram.components(grid, &mut pieces);
        for piece in pieces {
            let piece = memo_key(&Cram, piece);
            match piece.as_marked() {
                Some(board) => known ^= self.push_folded(Bits::PORTABLE, board, out),
                None if self.0 == Play::Normal && is_mirrored(piece.cells(), 0, piece.stride()) => {}
                None => {
                    let [low, high, columns] = piece.to_words();
                    out.part(
                        Key::new([low, high], UNFOLDED | columns as u32),
                        DIFFICULTY_PER_CELL * piece.cells().count_ones(),
                    );
                }
            }
        }
        out.option(known)
    }

    #[inline(never)]
    fn list_unfolded(self, grid: Grid, out: &mut impl Sink<Board>) {
        let cells = grid.cells();
        let _ =
            dominoes(cells, grid.stride()).try_for_each(|covered| self.push_unfolded(&grid.with(cells ^ covered), out));
    }
}

impl MoveGenerator for CramRules {
    type Part = Board;

    #[inline(always)]
    fn list(&mut self, bits: Bits, part: &Board, _: &Meter<'_>, out: &mut impl Sink<Board>) -> Step {
        let [cells, marks] = part.words;
        if part.label & UNFOLDED != 0 {
            self.pieces.list_unfolded(Grid::from_words([cells, marks, (part.label ^ UNFOLDED).into()]), out);
            return Ok(());
        }
        let board = Marked { cells, marks, stride: part.label };
        for covered in self.moves.of(board) {
            let known = self.pieces.push_folded(bits, board.only(!covered), out);
            if out.option(known).is_break() {
                break;
            }
        }
        Ok(())
    }
}
