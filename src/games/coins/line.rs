//! Coin-turning games on one row of coins.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::formulas::{Formula, Visit};
use super::values::CoinValues;
use crate::explain::{Explain, words};
use crate::game::{CacheInfo, ImpartialGame, Internals, Options, Play, own_internals};
use crate::nimber::Nimber;
use crate::run::{Control, Error, Footprint, Result, Store};

/// Turn over some coins, the highest of them from heads to tails. A position is the coins that show heads, from 0, in order.
///
/// Its value is the nim-sum of those of its heads, each on its own. A move's label is the coins that it turns.
///
/// ```
/// use nimgames::{CoinTurning, Outcome, Solver};
///
/// let mut mock_turtles = Solver::new(CoinTurning::new([1, 2, 3])?);
/// assert_eq!(mock_turtles.coin_values(6)?, [1u64, 2, 4, 7, 8, 11]);
/// assert_eq!(mock_turtles.outcome(&[vec![0, 1, 2, 3]])?, Outcome::P);
/// # Ok::<(), nimgames::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CoinTurning {
    /// In order. `None` is any number.
    pub(crate) counts: Option<Arc<[u64]>>,
    pub(crate) consecutive: bool,
    values: Store<Arc<CoinValues>>,
}

impl CoinTurning {
    /// A move turns any one of these numbers of coins.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] for a count of 0.
    pub fn new(counts: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut counts: Vec<u64> = counts.into_iter().collect();
        counts.sort_unstable();
        counts.dedup();
        if counts.first() == Some(&0) {
            return Err(Error::Rules("a move turns at least one coin, so a count cannot be 0".into()));
        }
        Ok(Self { counts: Some(counts.into()), ..Self::any_number() })
    }

    /// A move turns any number of coins.
    pub fn any_number() -> Self {
        Self { counts: None, consecutive: false, values: Store::default() }
    }

    /// The same game, in which the coins of a move must be next to each other.
    #[must_use]
    pub fn consecutive(self) -> Self {
        Self { consecutive: true, values: Store::default(), ..self }
    }

    /// The coins below one can then make every nim-sum below twice the last value, so coin n is worth 2^n.
    fn is_free(&self) -> bool {
        self.counts.is_none() && !self.consecutive
    }

    fn formula(&self) -> Option<Formula> {
        Formula::of(self.counts.as_deref(), self.consecutive)
    }

    fn values_through(&self, coin: u64, control: &Control) -> Result<Arc<CoinValues>> {
        let values = &mut *self.values.lock();
        if values.of_coins.len() as u64 <= coin {
            let mut growing = control.ledger.reserve(Arc::make_mut(values));
            growing.extend(coin, self.counts.as_deref(), self.consecutive, control)?;
        }
        Ok(Arc::clone(values))
    }

    pub(super) fn value_of(&self, coins: &[u64], control: &Control) -> Result<Nimber> {
        let Some(&highest) = coins.iter().max() else { return Ok(Nimber::ZERO) };
        if self.is_free() {
            control.check_result(u128::from(highest) / 4, format_args!("the value of coin {highest}"))?;
            let mut value = BigUint::ZERO;
            coins.iter().rev().for_each(|&coin| value.set_bit(coin, true));
            return Ok(value.into());
        }
        if let Some(formula) = self.formula() {
            return Ok(BigUint::from(coins.iter().fold(0, |total, &coin| total ^ formula.value(coin))).into());
        }
        let values = self.values_through(highest, control)?;
        Ok(u64::from(coins.iter().fold(0, |total, &coin| total ^ values.of_coins[coin as usize])).into())
    }

    /// The numbers of coins that a move can turn if this is the highest.
    fn sizes(&self, head: u64) -> Box<dyn Iterator<Item = u64> + '_> {
        match &self.counts {
            Some(counts) => Box::new(counts.iter().copied().take_while(move |&count| count - 1 <= head)),
            None => Box::new(1..=head.saturating_add(1)),
        }
    }

    /// How many moves have this highest coin. The count stops at the greatest `u64`.
    pub(super) fn count_turns(&self, head: u64) -> u64 {
        let choose = |lower: u64| {
            let step = |ways: u128, index: u64| {
                Some(ways * u128::from(head - index) / u128::from(index + 1)).filter(|&ways| ways >> 64 == 0)
            };
            (0..lower.min(head - lower)).try_fold(1, step).map_or(u64::MAX, |ways| ways as u64)
        };
        match (&self.counts, self.consecutive) {
            (None, true) => head.saturating_add(1),
            (None, false) => {
                if head < 64 {
                    1 << head
                } else {
                    u64::MAX
                }
            }
            (Some(_), true) => self.sizes(head).count() as u64,
            (Some(_), false) => self.sizes(head).fold(0, |count: u64, size| count.saturating_add(choose(size - 1))),
        }
    }

    /// Shows `visit` the coins of each move with this highest one, in order. With `worth`, only those whose values have that
    /// nim-sum, which are found with no dead end.
    pub(super) fn each_turn(
        &self,
        head: u64,
        worth: Option<&Nimber>,
        control: &Control,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        if let Some(worth) = worth.filter(|_| self.is_free()).map(Nimber::as_integer) {
            let coins = (0..worth.bits()).filter(|&coin| worth.bit(coin));
            return if worth.bits().checked_sub(1) == Some(head) { visit(&coins.collect::<Vec<_>>()) } else { Ok(()) };
        }
        if let Some((formula, worth)) = self.formula().zip(worth) {
            return worth.as_integer().to_u128().map_or(Ok(()), |worth| formula.each_turn(head, worth, control, visit));
        }
        let aim = match worth.map(|worth| worth.as_integer().to_u32()) {
            Some(None) => return Ok(()),
            Some(Some(worth)) => Some((self.values_through(head, control)?, worth)),
            None => None,
        };
        let aim = aim.as_ref().map(|(values, worth)| (&**values, *worth));
        for size in self.sizes(head) {
            control.tick(8)?;
            control.check_result(16 * u128::from(size), "the coins of one move")?;
            let first = head - (size - 1);
            if !self.consecutive {
                each_subset(head, size as usize, aim, control, visit)?;
            } else if aim.is_none_or(|(values, worth)| values.of_run(first as usize, head as usize) == worth) {
                control.tick(4 * size)?;
                visit(&(first..=head).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    fn push_turns(
        &self,
        heads: &[u64],
        worth: Option<&Nimber>,
        out: &mut Options<'_, Vec<u64>, Vec<u64>>,
    ) -> Result<()> {
        let control = out.control();
        let mut push = |coins: &[u64]| out.push(coins.to_vec(), turned(heads, coins, control)?);
        heads.iter().try_for_each(|&head| self.each_turn(head, worth, control, &mut push))
    }
}

/// Chooses the coins from the highest down. With an aim, it takes a coin only if the lower ones can make up the rest.
fn each_subset(
    head: u64,
    size: usize,
    aim: Option<(&CoinValues, u32)>,
    control: &Control,
    visit: &mut Visit<'_>,
) -> Result<()> {
    let value = |coin: u64| aim.map_or(0, |(values, _)| values.of_coins[coin as usize]);
    // `coins[place..]` are chosen, and `missing` is what those below must make.
    let (mut coins, mut place, mut missing) = (vec![0; size], size, aim.map_or(0, |(_, worth)| worth));
    let mut candidate = Some(head);
    loop {
        control.tick(8)?;
        match candidate.filter(|&coin| place > 0 && coin >= place as u64 - 1) {
            Some(coin) => {
                let (rest, lower) = (missing ^ value(coin), place - 1);
                if aim.is_none_or(
                    |(values, _)| if lower == 0 { rest == 0 } else { values.can_make(lower, coin as usize, rest) },
                ) {
                    (place, coins[lower], missing) = (lower, coin, rest);
                } else if place == size {
                    return Ok(());
                }
                candidate = coin.checked_sub(1);
            }
            None => {
                if place == 0 {
                    visit(&coins)?;
                }
                if place + 1 >= size {
                    return Ok(());
                }
                (missing, candidate) = (missing ^ value(coins[place]), coins[place].checked_sub(1));
                place += 1;
            }
        }
    }
}

/// The heads after some coins are turned. Both lists are in order.
pub(super) fn turned<C: Copy + Ord>(heads: &[C], coins: &[C], control: &Control) -> Result<Vec<C>> {
    control.tick(16 * (heads.len() + coins.len()) as u64)?;
    let mut both = [heads, coins].concat();
    both.sort();
    Ok(both.chunk_by(C::eq).filter(|same| same.len() == 1).map(|same| same[0]).collect())
}

pub(super) fn check<C: Ord + std::fmt::Debug>(heads: &[C]) -> Result<()> {
    match heads.windows(2).find(|pair| pair[0] >= pair[1]) {
        Some([one, other]) if one == other => Err(Error::Position(format!("the coin {one:?} is listed twice"))),
        Some(_) => Err(Error::Position("the coins that show heads must be in increasing order".into())),
        None => Ok(()),
    }
}

impl ImpartialGame for CoinTurning {
    type Position = Vec<u64>;
    type Move = Vec<u64>;

    fn options(&self, heads: &Vec<u64>, out: &mut Options<'_, Vec<u64>, Vec<u64>>) -> Result<()> {
        check(heads)?;
        out.announce(&heads.iter().map(|&head| BigUint::from(self.count_turns(head))).sum())?;
        self.push_turns(heads, None, out)
    }

    fn known_grundy(&self, heads: &Vec<u64>, control: &Control) -> Result<Option<Nimber>> {
        check(heads).and_then(|()| self.value_of(heads, control)).map(Some)
    }

    fn moves_to_value(
        &self,
        heads: &Vec<u64>,
        value: &Nimber,
        play: Play,
        out: &mut Options<'_, Vec<u64>, Vec<u64>>,
    ) -> Result<bool> {
        check(heads)?;
        let worth = value + &self.value_of(heads, out.control())?;
        if play == Play::Normal { self.push_turns(heads, Some(&worth), out).map(|()| true) } else { Ok(false) }
    }

    fn name(&self, heads: &Vec<u64>) -> String {
        words::tuple(heads)
    }

    fn owned_bytes(&self, heads: &Vec<u64>) -> usize {
        16 + 8 * heads.capacity()
    }

    fn cache_info(&self) -> CacheInfo {
        self.values.lock().cache_info()
    }

    fn clear_cache(&self) {
        self.values.clear();
    }

    own_internals!();
}

impl Internals<Vec<u64>, Vec<u64>> for CoinTurning {
    fn rules_key(&self) -> Option<String> {
        Some(format!("coins:{:?}:{}", self.counts, self.consecutive))
    }
}

impl Explain for CoinTurning {
    fn part(&self) -> String {
        "row".into()
    }

    fn describe(&self, _: &Vec<u64>, coins: &Vec<u64>, _: &[Vec<u64>]) -> String {
        format!("turn {}", named("coin", coins))
    }

    fn value_rule(&self) -> Option<String> {
        Some("The Grundy value of a row of coins is the nim-sum of the values that its heads have on their own.".into())
    }
}

/// Such as "coins 1 and 4", or "coins 3 to 9".
pub(super) fn named(noun: &str, coins: &[u64]) -> String {
    match *coins {
        [only] => format!("{noun} {only}"),
        [first, _, .., last] if last - first < coins.len() as u64 => format!("{noun}s {first} to {last}"),
        _ => format!("{noun}s {}", words::list(coins.iter().map(u64::to_string))),
    }
}

impl crate::Solver<CoinTurning> {
    /// The values of coins 0 to `count - 1`, each on its own.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if that passes a limit, or the observer's error.
    pub fn coin_values(&mut self, count: u64) -> Result<Vec<Nimber>> {
        self.ask_game(|game, control| {
            let bytes_each = 48 + if game.is_free() { u128::from(count) / 16 } else { 0 };
            control.check_result(bytes_each * u128::from(count), "the list of values")?;
            // The highest first, so that a hopeless request is refused early.
            let each = (0..count).rev().map(|coin| control.tick(64).and_then(|()| game.value_of(&[coin], control)));
            let mut values = each.collect::<Result<Vec<_>>>()?;
            values.reverse();
            Ok(values)
        })
    }
}
