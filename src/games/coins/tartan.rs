//! The product of two coin-turning games.

use std::ops::Mul;

use num_bigint::BigUint;

use super::line::{CoinTurning, check, named, turned};
use crate::explain::{Explain, words};
use crate::game::{CacheInfo, ImpartialGame, Internals, Options, Play, own_internals};
use crate::nimber::{Field, Nimber};
use crate::run::{Control, Result};

/// The product of two coin-turning games, which `a * b` makes. A position is the `[row, column]` of each head, in order.
///
/// A move turns the coins where the rows of a move in the first game cross the columns of one in the second. Those are its
/// label. By the tartan theorem (*Winning Ways*, chapter 14), a coin is worth the nim-product of its row and its column.
///
/// ```
/// use nimgames::{CoinTurning, Solver};
///
/// let turning_corners = CoinTurning::new([2])? * CoinTurning::new([2])?;
/// assert_eq!(Solver::new(turning_corners).grundy(&[vec![[8, 8]]])?, 13);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tartan {
    rows: CoinTurning,
    columns: CoinTurning,
}

impl Mul for CoinTurning {
    type Output = Tartan;

    fn mul(self, columns: Self) -> Tartan {
        Tartan { rows: self, columns }
    }
}

type Heads = Vec<[u64; 2]>;
type Lines = [Vec<u64>; 2];

impl Tartan {
    fn value(&self, heads: &Heads, control: &Control) -> Result<Nimber> {
        check(heads)?;
        heads.iter().rev().try_fold(Nimber::ZERO, |total, &[row, column]| {
            control.tick(256)?;
            let (row, column) = (self.rows.value_of(&[row], control)?, self.columns.value_of(&[column], control)?);
            Ok(total + Nimber::from(Field(control).product(row.as_integer(), column.as_integer())?))
        })
    }

    /// With `worth`, the rows leave one nim-sum for the columns to have: the quotient, as nimbers are a field.
    fn push_turns(&self, heads: &Heads, worth: Option<&Nimber>, out: &mut Options<'_, Heads, Lines>) -> Result<()> {
        let (control, field, mut tried) = (out.control(), Field(out.control()), 0);
        for &[row, column] in heads.iter().filter(|&&[_, column]| self.columns.count_turns(column) > 0) {
            self.rows.each_turn(row, None, control, &mut |rows| {
                tried += 1;
                if tried > control.limits.options {
                    return Err(crate::game::too_many(control, false, format_args!("more than {}", tried - 1)));
                }
                let divide = |worth: &Nimber| {
                    let inverse = field.inverse(self.rows.value_of(rows, control)?.as_integer())?;
                    field.product(worth.as_integer(), &inverse).map(Nimber::from)
                };
                self.columns.each_turn(column, worth.map(divide).transpose()?.as_ref(), control, &mut |columns| {
                    control.check_result(64 * rows.len() as u128 * columns.len() as u128, "the coins of one move")?;
                    let coins: Heads =
                        rows.iter().flat_map(|&row| columns.iter().map(move |&column| [row, column])).collect();
                    out.push([rows.to_vec(), columns.to_vec()], turned(heads, &coins, control)?)
                })
            })?;
        }
        Ok(())
    }
}

impl ImpartialGame for Tartan {
    type Position = Heads;
    type Move = Lines;

    fn options(&self, heads: &Heads, out: &mut Options<'_, Heads, Lines>) -> Result<()> {
        check(heads)?;
        let count =
            |&[row, column]: &[u64; 2]| BigUint::from(self.rows.count_turns(row)) * self.columns.count_turns(column);
        out.announce(&heads.iter().map(count).sum())?;
        self.push_turns(heads, None, out)
    }

    fn known_grundy(&self, heads: &Heads, control: &Control) -> Result<Option<Nimber>> {
        self.value(heads, control).map(Some)
    }

    fn moves_to_value(
        &self,
        heads: &Heads,
        value: &Nimber,
        play: Play,
        out: &mut Options<'_, Heads, Lines>,
    ) -> Result<bool> {
        let worth = value + &self.value(heads, out.control())?;
        if play == Play::Normal { self.push_turns(heads, Some(&worth), out).map(|()| true) } else { Ok(false) }
    }

    fn name(&self, heads: &Heads) -> String {
        words::tuple(&heads.iter().map(|coin| words::tuple(coin)).collect::<Vec<_>>())
    }

    fn owned_bytes(&self, heads: &Heads) -> usize {
        16 + 16 * heads.capacity()
    }

    fn cache_info(&self) -> CacheInfo {
        self.rows.cache_info() + self.columns.cache_info()
    }

    fn clear_cache(&self) {
        self.rows.clear_cache();
        self.columns.clear_cache();
    }

    own_internals!();
}

impl Internals<Heads, Lines> for Tartan {
    fn rules_key(&self) -> Option<String> {
        Some(format!("{} by {}", self.rows.rules_key()?, self.columns.rules_key()?))
    }
}

impl Explain for Tartan {
    fn part(&self) -> String {
        "board".into()
    }

    fn describe(&self, _: &Heads, [rows, columns]: &Lines, _: &[Heads]) -> String {
        format!("turn the coins in {} of {}", named("column", columns), named("row", rows))
    }

    fn value_rule(&self) -> Option<String> {
        let rule = "The Grundy value of a board of coins is the nim-sum of those of its heads. By the tartan theorem, \
                    a head is worth the nim-product of the values of its row and its column.";
        Some(rule.into())
    }
}
