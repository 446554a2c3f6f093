//! The inside of `floor(...)`, where numbers may be irrational. Each is (a + b √d) / r, so its floor is exact.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Parser;
use super::term::{Surd, Term};
use crate::rule::language::expr::{Expr, Op};
use crate::run::Result;

/// The most that an irrational constant is raised to.
const MOST_POWER: u32 = 64;

fn constant(term: &Term) -> Option<&BigInt> {
    if let Expr::Literal(number) = &term.expr { Some(number) } else { None }
}

fn literal(number: impl Into<BigInt>, at: usize) -> Term {
    Term::leaf(Expr::Literal(number.into()), at)
}

fn real(whole: Term, roots: Term, radicand: BigInt, divisor: BigInt) -> Term {
    let radicand = if constant(&roots).is_some_and(Zero::is_zero) { BigInt::ZERO } else { radicand };
    Term { surd: Some(Surd { roots, radicand, divisor }.into()), ..whole }
}

fn apart(mut term: Term) -> (Term, Surd) {
    let integer = || Surd { roots: literal(0, term.start), radicand: BigInt::ZERO, divisor: BigInt::one() };
    let surd = term.surd.take().map_or_else(integer, |surd| *surd);
    (term, surd)
}

pub(super) fn golden_ratio(at: usize) -> Term {
    real(literal(1, at), literal(1, at), 5.into(), 2.into())
}

impl Parser<'_> {
    pub(super) fn square_root(&mut self, of: &Term, at: usize) -> Result<Term> {
        let Some(number) = constant(of).filter(|number| of.surd.is_none() && !number.is_negative()) else {
            return self
                .refuse(of.start, "sqrt takes a constant natural number; for the integer root of any, write isqrt");
        };
        let root = number.sqrt();
        Ok(match &root * &root == *number {
            true => literal(root, at),
            false => real(literal(0, at), literal(1, at), number.clone(), BigInt::one()),
        })
    }

    /// As a is an integer and r is positive, the floor is that of a + ⌊b √d⌋ over r.
    pub(super) fn floor(&mut self, term: Term, at: usize) -> Result<Term> {
        let (whole, Surd { roots, radicand, divisor }) = apart(term);
        let roots =
            if radicand.is_zero() { roots } else { self.binary(Op::TimesRoot, roots, literal(radicand, at), at)? };
        let sum = self.sum(whole, roots, at)?;
        if divisor.is_one() { Ok(sum) } else { self.binary(Op::Divide, sum, literal(divisor, at), at) }
    }

    /// An operation in which one of the terms may be no integer.
    pub(super) fn real_binary(&mut self, op: Op, a: Term, b: Term, at: usize) -> Result<Term> {
        match op {
            Op::Add => self.real_sum(a, b, at),
            Op::Subtract => self.real_product(literal(-1, at), b, at).and_then(|b| self.real_sum(a, b, at)),
            Op::Multiply => self.real_product(a, b, at),
            Op::Power => match constant(&b).and_then(ToPrimitive::to_u32).filter(|_| b.surd.is_none()) {
                Some(exponent @ ..=MOST_POWER) => (0..exponent).try_fold(literal(1, a.start), |power, _| {
                    self.real_copy(&a).and_then(|factor| self.real_product(power, factor, at))
                }),
                _ => self.refuse(
                    at,
                    &format!("the exponent of a number that is no integer is a constant from 0 to {MOST_POWER}"),
                ),
            },
            _ => self.refuse(
                at,
                "a number that is no integer takes only + - * / and **; put it in a floor of its own first",
            ),
        }
    }

    /// It multiplies by r (a - b √d) / (a² - b² d).
    pub(super) fn real_quotient(&mut self, dividend: Term, by: Term, at: usize) -> Result<Term> {
        let (whole, Surd { roots, radicand, divisor }) = apart(by);
        let Some((a, b)) = constant(&whole).zip(constant(&roots)) else {
            return self.refuse(at, "/ divides only by a constant; write // to divide by an unknown and round down");
        };
        let norm = a * a - b * b * &radicand;
        if norm.is_zero() {
            return self.refuse(at, "this is a division by zero");
        }
        self.grow(norm.bits() as usize / 8)?;
        let scale = divisor * norm.signum();
        let inverse = real(literal(a * &scale, at), literal(-b * scale, at), radicand, norm.abs());
        self.real_product(dividend, inverse, at)
    }

    fn real_copy(&mut self, term: &Term) -> Result<Term> {
        let whole = self.copy(term)?;
        let Some(surd) = &term.surd else { return Ok(whole) };
        Ok(real(whole, self.copy(&surd.roots)?, surd.radicand.clone(), surd.divisor.clone()))
    }

    fn common_radicand(&self, a: &Surd, b: &Surd, at: usize) -> Result<BigInt> {
        match a.radicand == b.radicand || a.radicand.is_zero() || b.radicand.is_zero() {
            true => Ok(a.radicand.clone().max(b.radicand.clone())),
            false => self.refuse(at, "one floor takes the square root of one number only, which is 5 in phi"),
        }
    }

    fn real_sum(&mut self, a: Term, b: Term, at: usize) -> Result<Term> {
        let ((a, of_a), (b, of_b)) = (apart(a), apart(b));
        let radicand = self.common_radicand(&of_a, &of_b, at)?;
        let mut crossed = |a: Term, b: Term| {
            let a = self.product(a, literal(of_b.divisor.clone(), at), at)?;
            self.product(b, literal(of_a.divisor.clone(), at), at).and_then(|b| self.sum(a, b, at))
        };
        let (whole, roots) = (crossed(a, b)?, crossed(of_a.roots, of_b.roots)?);
        Ok(real(whole, roots, radicand, self.constant_product(of_a.divisor, of_b.divisor, at)?))
    }

    fn real_product(&mut self, a: Term, b: Term, at: usize) -> Result<Term> {
        let ((a, of_a), (b, of_b)) = (apart(a), apart(b));
        let radicand = self.common_radicand(&of_a, &of_b, at)?;
        let mut times = |x: &Term, y: &Term| {
            let (x, y) = (self.copy(x)?, self.copy(y)?);
            self.product(x, y, at)
        };
        let [plain, squared, one_root, other_root] =
            [times(&a, &b)?, times(&of_a.roots, &of_b.roots)?, times(&a, &of_b.roots)?, times(&of_a.roots, &b)?];
        let squared = self.product(squared, literal(radicand.clone(), at), at)?;
        let (whole, roots) = (self.sum(plain, squared, at)?, self.sum(one_root, other_root, at)?);
        Ok(real(whole, roots, radicand, self.constant_product(of_a.divisor, of_b.divisor, at)?))
    }

    fn constant_product(&mut self, a: BigInt, b: BigInt, at: usize) -> Result<BigInt> {
        let product = self.binary(Op::Multiply, literal(a, at), literal(b, at), at)?;
        Ok(constant(&product).cloned().expect("constants are worked out as they are read"))
    }

    /// Of integers, without the terms that are 0.
    fn sum(&mut self, a: Term, b: Term, at: usize) -> Result<Term> {
        match [&a, &b].map(|term| constant(term).is_some_and(Zero::is_zero)) {
            [true, _] => Ok(b),
            [_, true] => Ok(a),
            _ => self.binary(Op::Add, a, b, at),
        }
    }

    /// Of integers, without the factors that are 1. A factor of 0 drops the other, unless that may have no value.
    fn product(&mut self, a: Term, b: Term, at: usize) -> Result<Term> {
        match [&a, &b].map(|term| constant(term).and_then(ToPrimitive::to_u8)) {
            [Some(1), _] => Ok(b),
            [_, Some(1)] => Ok(a),
            [Some(0), _] if !b.expr.may_fail() => Ok(a),
            [_, Some(0)] if !a.expr.may_fail() => Ok(b),
            _ => self.binary(Op::Multiply, a, b, at),
        }
    }
}
