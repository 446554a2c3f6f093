//! A condition on numbers, for the ending of a game that is no rule.

use num_bigint::BigUint;

use super::language::expr::Expr;
use super::language::parse;
use super::program::{name, signed};
use crate::run::{Error, Result, brief};

pub(crate) struct Formula {
    condition: Expr,
    names: Vec<String>,
}

impl Formula {
    pub fn new(text: &str, names: &[String]) -> Result<Self> {
        Ok(Self { condition: parse::condition(text, names)?.expr, names: names.into() })
    }

    pub fn holds(&self, numbers: &[BigUint]) -> Result<bool> {
        let position = || brief(name(numbers));
        if numbers.len() != self.names.len() {
            let names = brief(self.names.join(", "));
            return Err(Error::Position(format!("{} does not have a number for each of {names}", position())));
        }
        let holds = self.condition.holds(&signed(numbers));
        holds
            .map_err(|fault| Error::Rules(format!("the ending meets {} at the position {}", fault.words(), position())))
    }
}
