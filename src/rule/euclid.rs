//! The values of Euclid's game, from the quotients of Euclid's algorithm.
//!
//! Let the larger number be q times the smaller, plus a remainder. The options leave j times the smaller plus that
//! remainder, for j below q, and each is an option of the next. So they are a Nim heap on top of the one with j = 0. If
//! that has the value g, the others have the values 0, 1, 2, ... in turn, without g. The outcomes are Cole and Davie's (1969).

use std::sync::LazyLock;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::language::model::Model;
use super::language::parse;
use crate::game::{Options, Play};
use crate::run::{Control, Result};

pub(super) const TEXT: &str = "a, b -> a - k * b, b if b > 0; a, b - k * a if a > 0";

pub(super) fn is_euclid(model: &Model) -> bool {
    static EUCLID: LazyLock<Model> = LazyLock::new(|| parse::rule(TEXT).expect("it is a rule"));
    model.is_same_game(&EUCLID)
}

/// The value with a quotient of `times`, which is positive, above a position of the value `base`.
fn above(base: &BigUint, times: BigUint) -> BigUint {
    if times <= *base { times - 1u8 } else { times }
}

/// A value is its quotient or one less. So the first quotient that differs from the one before settles whether the one
/// before loses that 1, and the algorithm can stop there.
pub(super) fn value(a: &BigUint, b: &BigUint, play: Play, control: &Control) -> Result<BigUint> {
    let (mut larger, mut smaller) = (a.max(b).clone(), a.min(b).clone());
    let mut quotients: Vec<BigUint> = Vec::new();
    while !smaller.is_zero() && quotients.first() == quotients.last() {
        control.tick(100 + larger.bits() / 8)?;
        let (quotient, remainder) = larger.div_rem(&smaller);
        quotients.push(quotient);
        (larger, smaller) = (smaller, remainder);
    }
    let end = BigUint::from(play == Play::Misere);
    Ok(quotients.into_iter().rfold(end, |base, quotient| above(&base, quotient)))
}

/// Pushes the options that have a value. Each number can be reduced to it in one way at most.
pub(super) fn push_moves(
    position: &[BigUint],
    wanted: &BigUint,
    play: Play,
    out: &mut Options<'_, Vec<BigUint>, ()>,
) -> Result<()> {
    for reduced in (0..2).filter(|reduced| !position[1 - reduced].is_zero()) {
        let other = &position[1 - reduced];
        let (quotient, remainder) = position[reduced].div_rem(other);
        let base = value(&remainder, other, play, out.control())?;
        let times = if *wanted == base { BigUint::ZERO } else { wanted + u8::from(*wanted < base) };
        if times < quotient {
            let mut result = position.to_vec();
            result[reduced] = times * other + remainder;
            out.push((), result)?;
        }
    }
    Ok(())
}
