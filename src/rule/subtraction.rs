//! Recognizes a rule that is a subtraction game, which has a faster engine and a test for a period.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::program::Program;
use crate::heap::Tabulated;
use crate::heap::kinds::subtraction::amounts::{Amounts, Source};
use crate::run::{Control, Error, Result};

/// What it may take to list the amounts.
const STEPS: u64 = 1 << 24;

/// The game, if the rule has one heap and takes one of finitely many amounts from it, whatever its size.
pub(super) fn of(program: &Program, control: &Control) -> Result<Option<Tabulated<Amounts>>> {
    let model = &program.model;
    if model.names.len() != 1 || model.domain.is_some() || !model.options.iter().all(|clause| clause.is_invariant()) {
        return Ok(None);
    }
    let options_of_zero = |program: &Program| {
        let mut found = Vec::new();
        program.list_options(&[BigUint::ZERO], control, |option| {
            found.push(option[0].to_u64().filter(|&amount| amount < u64::MAX));
            control.tick(64)
        })?;
        Ok::<_, Error>(found.into_iter().collect::<Option<BTreeSet<u64>>>())
    };
    // An option of 0 adds to the heap.
    let list = || Ok(options_of_zero(program)?.zip(options_of_zero(&Program::new(model.mirrored())?)?));
    match control.within_work(STEPS, list) {
        Ok(Some((added, taken))) if added.is_empty() => {
            Ok(Some(Tabulated::new(Amounts::new(Source::Finite(taken.into_iter().collect())))))
        }
        Ok(_) | Err(Error::Rules(_) | Error::Limit { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}
