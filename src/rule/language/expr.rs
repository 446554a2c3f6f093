//! Expressions. A condition is an expression whose value is 1 or 0.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::number::{Fault, Number, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Op {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Equal | Self::Unequal)
    }

    #[inline]
    pub fn apply<N: Number>(self, a: &N, b: &N) -> Value<N> {
        Ok(match self {
            Self::Add => a.plus(b)?,
            Self::Subtract => a.minus(b)?,
            Self::Multiply => a.times(b)?,
            Self::Divide => a.quotient(b)?,
            Self::Remainder => a.remainder(b)?,
            Self::Power => a.power(b)?,
            Self::And => a.and(b),
            Self::Or => a.or(b),
            Self::Xor => a.xor(b),
            Self::Min => a.min(b).clone(),
            Self::Max => a.max(b).clone(),
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Equal => truth(a == b),
            Self::Unequal => truth(a != b),
        })
    }
}

#[inline]
pub(crate) fn truth<N: Number>(holds: bool) -> N {
    i64::from(holds).into()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr<N = BigInt> {
    Literal(N),
    /// The names of the position come first, and then an option's choices.
    Name(usize),
    Binary(Op, Box<Self>, Box<Self>),
    Abs(Box<Self>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl<N: Number> Expr<N> {
    #[inline]
    pub fn value(&self, names: &[N]) -> Value<N> {
        match self {
            Self::Literal(number) => Ok(number.clone()),
            Self::Name(index) => Ok(names[*index].clone()),
            _ => self.compound_value(names),
        }
    }

    fn compound_value(&self, names: &[N]) -> Value<N> {
        match self {
            Self::Binary(op, a, b) => op.apply(&a.value(names)?, &b.value(names)?),
            Self::Abs(inner) => {
                inner.value(names).and_then(|x| if x.is_negative() { N::zero().minus(&x) } else { Ok(x) })
            }
            Self::Not(inner) => Ok(truth(!inner.holds(names)?)),
            Self::All(parts) => Ok(truth(!any_is(false, parts, names)?)),
            Self::Any(parts) => Ok(truth(any_is(true, parts, names)?)),
            Self::Literal(_) | Self::Name(_) => self.value(names),
        }
    }

    #[inline]
    pub fn holds(&self, names: &[N]) -> Value<bool> {
        Ok(!self.value(names)?.is_zero())
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (_, &[Self]) = match self {
            Self::Literal(_) | Self::Name(_) => (None, &[]),
            Self::Binary(_, a, b) => (Some(&**a), std::slice::from_ref(b)),
            Self::Abs(inner) | Self::Not(inner) => (Some(&**inner), &[]),
            Self::All(parts) | Self::Any(parts) => (None, parts),
        };
        first.into_iter().chain(rest)
    }

    pub fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    /// About the steps that its value takes, in machine words.
    pub fn steps(&self) -> u64 {
        6 * self.size() as u64
    }

    pub fn mentions(&self, names: &impl std::ops::RangeBounds<usize>) -> bool {
        matches!(self, Self::Name(index) if names.contains(index)) || self.children().any(|child| child.mentions(names))
    }
}

/// Whether one of some conditions has this truth. One that settles it makes up for others that have no value.
#[inline]
pub(crate) fn any_is<N: Number>(wanted: bool, conditions: &[Expr<N>], names: &[N]) -> Value<bool> {
    let mut fault: Option<Fault> = None;
    for condition in conditions {
        match condition.holds(names) {
            Ok(holds) if holds == wanted => return Ok(true),
            Ok(_) => {}
            Err(met) => fault = fault.max(Some(met)),
        }
    }
    fault.map_or(Ok(false), Err)
}

impl Expr {
    pub fn binary(op: Op, a: Self, b: Self) -> Self {
        Self::Binary(op, a.into(), b.into())
    }

    /// Whether it might divide by zero or meet a negative exponent.
    pub fn may_fail(&self) -> bool {
        let here = match self {
            Self::Binary(Op::Divide | Op::Remainder, _, by) => !matches!(&**by, Self::Literal(by) if !by.is_zero()),
            Self::Binary(Op::Power, _, by) => match &**by {
                Self::Literal(exponent) => exponent.is_negative(),
                exponent => !matches!(exponent, Self::Name(_)),
            },
            _ => false,
        };
        here || self.children().any(Self::may_fail)
    }

    /// A bound on the words that a copy takes.
    pub fn weight(&self) -> usize {
        self.size() * (1 + self.literal_bits() as usize / 64)
    }

    pub fn literal_bits(&self) -> u64 {
        match self {
            Self::Literal(number) => number.bits(),
            _ => self.children().map(Self::literal_bits).max().unwrap_or(0),
        }
    }

    /// In another width, unless a literal does not fit it.
    pub fn convert<M: Number>(&self) -> Option<Expr<M>> {
        let one = |inner: &Self| inner.convert().map(Box::new);
        let each = |parts: &[Self]| parts.iter().map(Self::convert).collect::<Option<_>>();
        Some(match self {
            Self::Literal(number) => Expr::Literal(M::from_big(number)?),
            Self::Name(index) => Expr::Name(*index),
            Self::Binary(op, a, b) => Expr::Binary(*op, one(a)?, one(b)?),
            Self::Abs(inner) => Expr::Abs(one(inner)?),
            Self::Not(inner) => Expr::Not(one(inner)?),
            Self::All(parts) => Expr::All(each(parts)?),
            Self::Any(parts) => Expr::Any(each(parts)?),
        })
    }

    /// With an expression in the place of each name. Constants are worked out, as the parser does.
    pub fn at(&self, names: &[Self]) -> Self {
        let each = |parts: &[Self]| parts.iter().map(|part| part.at(names)).collect();
        let rebuilt = match self {
            Self::Literal(_) => return self.clone(),
            Self::Name(index) => return names[*index].clone(),
            Self::Not(inner) => return Self::Not(inner.at(names).into()),
            Self::All(parts) => return Self::All(each(parts)),
            Self::Any(parts) => return Self::Any(each(parts)),
            Self::Binary(op, a, b) => Self::binary(*op, a.at(names), b.at(names)),
            Self::Abs(inner) => Self::Abs(inner.at(names).into()),
        };
        let is_constant = rebuilt.children().all(|child| matches!(child, Self::Literal(_)));
        is_constant.then(|| rebuilt.value(&[]).ok()).flatten().map_or(rebuilt, Self::Literal)
    }
}
