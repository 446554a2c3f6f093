//! The P-positions of a rule of cones: those that do not [reach](super::reach) an earlier one.

use super::extent::{Extent, zeros};
use super::masks::{Mask, Masks};
use super::reach::Reach;
use crate::game::Play;
use crate::rule::language::expr::Expr;
use crate::rule::moves::cones::Cone;
use crate::run::{Control, Result};

/// A long slab is taken this many words at a time, with a look for an interrupt between.
const PIECE: usize = 256;

/// A rule of cones, in one box.
pub(super) struct ConeTable<'a> {
    pub cones: Vec<Cone>,
    pub guards: &'a [Expr<i64>],
    pub domain: Option<&'a Expr<i64>>,
    pub extent: &'a Extent,
    pub play: Play,
    /// Whether the table is of the positions with a pass. That is no cone, as it needs another move, so the model with
    /// the pass in it would lose this engine.
    pub has_pass: bool,
}

/// The P-positions with the pass, or without.
struct Layer {
    reach: Reach,
    is_p: Vec<u64>,
}

impl ConeTable<'_> {
    /// `None` if the work space does not fit the memory limit, or a condition does not fit machine words.
    pub fn outcomes(&self, control: &Control) -> Result<Option<Vec<bool>>> {
        let (outer, slab) = self.extent.split_at(self.first_axis_of_slab(control));
        let (words, needs_moves) = (slab.len.div_ceil(64), self.has_pass || self.play == Play::Misere);
        let reaches = 1 + u128::from(self.has_pass) + u128::from(needs_moves);
        let slabs = reaches * Reach::slabs_needed(&self.cones, &outer, &slab) + self.guards.len() as u128;
        if !control.claim(self.extent.len as u128 + slabs * 8 * words as u128) {
            return Ok(None);
        }
        let mut table = zeros(self.extent.len, control)?;
        let mut masks = Masks::new(self.domain, self.guards, outer.sides.len(), &slab);
        let new_reach = || Reach::new(&self.cones, &outer, &slab);
        let mut layers: Vec<_> =
            (0..=u8::from(self.has_pass)).map(|_| Layer { reach: new_reach(), is_p: vec![0; words] }).collect();
        let (mut into_domain, mut has_move) = (needs_moves.then(new_reach), vec![0; words]);
        let (mut position, mut open, cost) = (vec![0; outer.sides.len()], vec![0; words], layers[0].reach.cost());
        for (index, cells) in table.chunks_mut(slab.len).enumerate() {
            control.set_progress((index * slab.len) as u64, Some(self.extent.len as u64));
            control.tick(cost * reaches as u64)?;
            if !masks.move_to(&position, control)? {
                return Ok(None);
            }
            let Masks { domain, guards } = &masks;
            if let Some(reach) = &mut into_domain {
                has_move.fill(0);
                reach.mark_leaving(&position, guards, &mut has_move);
                if has_move.iter().zip(&domain.words).any(|(has_move, domain)| domain & !has_move != 0) {
                    reach.mark_staying(&domain.words, guards, &mut has_move);
                }
                reach.finish_slab(&domain.words, true);
            }
            let mut spent: Option<&[u64]> = None;
            for layer in &mut layers {
                // The cells that are N for any reason but a move within the slab, and then the others.
                open.fill(0);
                layer.reach.mark_leaving(&position, guards, &mut open);
                if let Some(is_p) = spent {
                    open.iter_mut()
                        .zip(is_p.iter().zip(&has_move))
                        .for_each(|(is_n, (is_p, has_move))| *is_n |= is_p & has_move);
                }
                if self.play == Play::Misere {
                    open.iter_mut().zip(&has_move).for_each(|(is_n, has_move)| *is_n |= !has_move);
                }
                open.iter_mut().zip(&domain.words).for_each(|(word, domain)| *word = !*word & domain);
                layer.solve(&open, guards, cost, control)?;
                spent = Some(&layer.is_p);
            }
            write_bits(spent.unwrap_or_default(), cells);
            outer.advance(&mut position);
        }
        Ok(Some(table))
    }

    fn first_axis_of_slab(&self, control: &Control) -> usize {
        let (sides, (enough, most)) = (&self.extent.sides, control.tuning.slab_cells);
        let (mut axis, mut cells) = (sides.len() - 1, sides[sides.len() - 1]);
        while axis > 0 && cells < enough && cells.saturating_mul(sides[axis - 1]) <= most {
            axis -= 1;
            cells *= sides[axis];
        }
        axis
    }
}

impl Layer {
    fn solve(&mut self, open: &[u64], guards: &[Mask<'_>], cost: u64, control: &Control) -> Result<()> {
        self.is_p.fill(0);
        let ends = open.iter().position(|&word| word != 0).zip(open.iter().rposition(|&word| word != 0));
        for (start, last) in
            ends.into_iter().flat_map(|(first, last)| (first..=last).step_by(PIECE).map(move |start| (start, last)))
        {
            if self.reach.keep_unmarked(open, guards, &mut self.is_p, start..(start + PIECE).min(last + 1)) {
                break;
            }
            control.tick(cost / open.len() as u64 * (last + 1 - start).min(PIECE) as u64)?;
        }
        // The first open cell has no lower one to move to, so it is P.
        self.reach.finish_slab(&self.is_p, ends.is_some());
        Ok(())
    }
}

/// The cells start false, and stay untouched where a word has no bit.
fn write_bits(words: &[u64], cells: &mut [bool]) {
    static BYTES: [[bool; 8]; 256] = {
        let (mut table, mut index) = ([[false; 8]; 256], 0);
        while index < 8 * 256 {
            table[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 == 1;
            index += 1;
        }
        table
    };
    for (word, cells) in words.iter().zip(cells.chunks_mut(64)).filter(|&(&word, _)| word != 0) {
        let bits = word.to_le_bytes().map(|byte| BYTES[usize::from(byte)]);
        match <&mut [bool; 64]>::try_from(&mut *cells) {
            Ok(whole) => whole.copy_from_slice(bits.as_flattened()),
            Err(_) => cells.copy_from_slice(&bits.as_flattened()[..cells.len()]),
        }
    }
}
