//! The games on one row whose values have a formula (Berlekamp, Conway and Guy, *Winning Ways*, chapter 14).

use crate::run::{Control, Result};

/// Sees the coins of a move.
pub(super) type Visit<'a> = dyn FnMut(&[u64]) -> Result<()> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Formula {
    /// Turn two coins: coin n is worth n.
    Twins,
    /// Turn one or two: n + 1.
    TurningTurtles,
    /// Turn up to three: whichever of 2n and 2n + 1 has an odd number of ones in binary.
    MockTurtles,
    /// Turn any run: the largest power of 2 that divides n + 1.
    Ruler,
}

impl Formula {
    /// `counts` are in order, and `None` is any number.
    pub fn of(counts: Option<&[u64]>, consecutive: bool) -> Option<Self> {
        match (counts, consecutive) {
            (Some([2]), false) => Some(Self::Twins),
            (Some([1, 2]), false) => Some(Self::TurningTurtles),
            (Some([1, 2, 3]), false) => Some(Self::MockTurtles),
            (None, true) => Some(Self::Ruler),
            _ => None,
        }
    }

    pub fn value(self, coin: u64) -> u128 {
        let coin = u128::from(coin);
        match self {
            Self::Twins => coin,
            Self::TurningTurtles => coin + 1,
            Self::MockTurtles => 2 * coin + u128::from(coin.count_ones() % 2 == 0),
            Self::Ruler => 1 << (coin + 1).trailing_zeros(),
        }
    }

    /// Shows `visit` the coins of each move with this highest one whose values have the nim-sum `worth`.
    pub fn each_turn(self, head: u64, worth: u128, control: &Control, visit: &mut Visit<'_>) -> Result<()> {
        let rest = worth ^ self.value(head);
        let lower = match self {
            Self::Ruler => return ruler_turn(head, worth, control, visit),
            Self::TurningTurtles | Self::MockTurtles if rest == 0 => return visit(&[head]),
            Self::MockTurtles if rest.count_ones().is_multiple_of(2) => {
                return turns_of_three(head, rest / 2, control, visit);
            }
            Self::MockTurtles => rest / 2,
            Self::TurningTurtles => rest - 1,
            Self::Twins => rest,
        };
        if lower < head.into() { visit(&[lower as u64, head]) } else { Ok(()) }
    }
}

/// The first m coins of Ruler have the Gray code of m for their nim-sum, so one run at most has a given worth.
fn ruler_turn(head: u64, worth: u128, control: &Control, visit: &mut Visit<'_>) -> Result<()> {
    let end = u128::from(head) + 1;
    let first = (0..7).fold(worth ^ end ^ (end / 2), |code, level| code ^ code >> (1 << level));
    if first >= end {
        return Ok(());
    }
    control.check_result(16 * (end - first), "the coins of one move")?;
    control.tick(4 * (end - first) as u64)?;
    visit(&Vec::from_iter(first as u64..=head))
}

/// The pairs of coins below `head` whose places have the nim-sum `apart`, which is not 0. The higher has its top bit.
fn turns_of_three(head: u64, apart: u128, control: &Control, visit: &mut Visit<'_>) -> Result<()> {
    let Ok(apart) = u64::try_from(apart) else { return Ok(()) };
    let (top, mut end) = (1 << apart.ilog2(), head);
    while let Some(higher) = end.checked_sub(1) {
        control.tick(8)?;
        if higher & top != 0 {
            visit(&[higher ^ apart, higher, head])?;
        }
        end = if higher & top != 0 { higher } else { higher & !(top - 1) };
    }
    Ok(())
}
