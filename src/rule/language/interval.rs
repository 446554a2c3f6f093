//! Interval arithmetic: bounds on an expression, from bounds on its names. They may be wide, but are never wrong.

use super::expr::{Expr, Function, Op, truth};
use super::number::{Number, Value};
use End::{Above, At, Below};

/// An end of an interval.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End<N> {
    Below,
    At(N),
    Above,
}

impl<N: Number> End<N> {
    fn zero() -> Self {
        At(N::zero())
    }

    fn is_negative(&self) -> bool {
        *self < Self::zero()
    }

    /// The exact result if there is one, or else the infinity of its sign.
    fn or_infinite(exact: Option<Value<N>>, is_negative: bool) -> Self {
        exact.and_then(Result::ok).map_or(if is_negative { Below } else { Above }, At)
    }

    fn exact(&self, op: Op, other: &Self) -> Option<Value<N>> {
        if let (At(a), At(b)) = (self, other) { Some(op.apply(a, b)) } else { None }
    }

    fn negated(&self) -> Self {
        Self::or_infinite(Self::zero().exact(Op::Subtract, self), !self.is_negative())
    }

    /// The two are never opposite infinities.
    fn plus(&self, other: &Self) -> Self {
        let larger = if matches!(self, At(_)) { other } else { self };
        Self::or_infinite(self.exact(Op::Add, other), larger.is_negative())
    }

    fn times(&self, other: &Self) -> Self {
        if *self == Self::zero() || *other == Self::zero() {
            return Self::zero();
        }
        Self::or_infinite(self.exact(Op::Multiply, other), self.is_negative() != other.is_negative())
    }

    /// For a positive divisor.
    fn quotient(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (At(_), Above) => At((-i64::from(self.is_negative())).into()),
            _ => Self::or_infinite(self.exact(Op::Divide, divisor), self.is_negative()),
        }
    }
}

/// The low end is never `Above`, and the high end never `Below`.
#[derive(Clone, Debug)]
pub(crate) struct Interval<N> {
    pub low: End<N>,
    pub high: End<N>,
}

impl<N: Number> Interval<N> {
    /// An end that has overflowed is still known to be huge.
    pub fn new(low: End<N>, high: End<N>) -> Self {
        Self {
            low: if low == Above { At(N::huge()) } else { low },
            high: if high == Below { At(-N::huge()) } else { high },
        }
    }

    pub fn point(number: N) -> Self {
        Self { low: At(number.clone()), high: At(number) }
    }

    fn everything() -> Self {
        Self { low: Below, high: Above }
    }

    fn of_truth(is_sure: bool, is_possible: bool) -> Self {
        Self { low: At(truth(is_sure)), high: At(truth(is_possible)) }
    }

    /// For a condition: its truth, if that is the same throughout.
    pub fn truth(&self) -> Option<bool> {
        (self.low == self.high).then(|| self.low != End::zero())
    }

    pub fn negated(&self) -> Self {
        Self::new(self.high.negated(), self.low.negated())
    }

    fn abs(&self) -> Self {
        let negated = self.negated();
        Self::new(self.low.clone().max(negated.low).max(End::zero()), self.high.clone().max(negated.high))
    }

    /// For an operation that is monotone in each argument.
    fn by_corners(&self, other: &Self, op: fn(&End<N>, &End<N>) -> End<N>) -> Self {
        let mut corners = [
            op(&self.low, &other.low),
            op(&self.low, &other.high),
            op(&self.high, &other.low),
            op(&self.high, &other.high),
        ];
        corners.sort_unstable();
        let [low, _, _, high] = corners;
        Self::new(low, high)
    }

    pub fn apply(&self, op: Op, other: &Self) -> Self {
        let (a, b, one) = (self, other, At(N::one()));
        if a.low == a.high
            && b.low == b.high
            && let Some(Ok(exact)) = a.low.exact(op, &b.low)
        {
            return Self::point(exact);
        }
        let are_natural = !a.low.is_negative() && !b.low.is_negative();
        let overlap = a.low <= b.high && b.low <= a.high;
        match op {
            Op::Add => Self::new(a.low.plus(&b.low), a.high.plus(&b.high)),
            Op::Subtract => a.apply(Op::Add, &b.negated()),
            Op::Multiply => a.by_corners(b, End::times),
            Op::Divide if b.low >= one => a.by_corners(b, End::quotient),
            Op::Remainder if are_natural && a.high < b.low => a.clone(),
            Op::Remainder if b.low >= one => Self::new(End::zero(), b.high.plus(&one.negated())),
            Op::Power => a.power(b),
            Op::And if are_natural => Self::new(End::zero(), a.high.clone().min(b.high.clone())),
            Op::Or if are_natural => Self::new(a.low.clone().max(b.low.clone()), a.high.plus(&b.high)),
            Op::Xor if are_natural => Self::new(a.apply(Op::Subtract, b).abs().low, a.high.plus(&b.high)),
            Op::ShiftLeft => a.apply(Op::Multiply, &Self::point(2.into()).power(b)),
            Op::ShiftRight => a.apply(Op::Divide, &Self::point(2.into()).power(b)),
            Op::Gcd => a.abs().common_divisor(&b.abs()),
            Op::Valuation => Self::new(End::zero(), a.call(Function::BitLength).high),
            Op::TimesRoot => a.by_corners(b, |a, b| End::or_infinite(a.exact(Op::TimesRoot, b), a.is_negative())),
            Op::Divide | Op::Remainder | Op::And | Op::Or | Op::Xor => Self::everything(),
            Op::Min => Self::new(a.low.clone().min(b.low.clone()), a.high.clone().min(b.high.clone())),
            Op::Max => Self::new(a.low.clone().max(b.low.clone()), a.high.clone().max(b.high.clone())),
            Op::Less => Self::of_truth(a.high < b.low, a.low < b.high),
            Op::AtMost => Self::of_truth(a.high <= b.low, a.low <= b.high),
            Op::Equal => Self::of_truth(false, overlap),
            Op::Unequal => Self::of_truth(!overlap, true),
        }
    }

    pub fn call(&self, function: Function) -> Self {
        let at = |end: &End<N>| if let At(x) = end { function.apply(x).map_or(End::zero(), At) } else { end.clone() };
        let size = self.abs();
        match function {
            Function::Abs => size,
            Function::Isqrt => Self::new(at(&self.low).max(End::zero()), at(&self.high)),
            Function::BitLength => Self::new(at(&size.low), at(&size.high)),
            Function::BitCount if self.low == self.high => Self::new(at(&self.low), at(&self.high)),
            Function::BitCount => Self::new(size.low.min(At(N::one())), self.call(Function::BitLength).high),
        }
    }

    /// Of natural numbers. It is at most each of them that is not 0.
    fn common_divisor(&self, other: &Self) -> Self {
        let positive = [self, other].into_iter().filter(|number| number.low > End::zero());
        match positive.map(|number| &number.high).min() {
            Some(high) => Self::new(At(N::one()), high.clone()),
            None => Self::new(End::zero(), self.high.clone().max(other.high.clone())),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    fn power(&self, exponent: &Self) -> Self {
        let is_even = exponent.low == exponent.high && matches!(&exponent.low, At(e) if e.and(&N::one()).is_zero());
        let base = if is_even { self.abs() } else { self.clone() };
        if base.low.is_negative() || exponent.low.is_negative() {
            return Self::everything();
        }
        let raise = |base: &End<N>, exponent| End::or_infinite(base.exact(Op::Power, exponent), false);
        let low = if base.low == End::zero() { End::zero() } else { raise(&base.low, &exponent.low) };
        Self::new(low, raise(&base.high, &exponent.high).max(At(N::one())))
    }
}

impl<N: Number> Expr<N> {
    pub fn bounds(&self, names: &[Interval<N>]) -> Interval<N> {
        let fold = |parts: &[Self], op, start: bool| {
            parts.iter().fold(Interval::point(truth(start)), |all, part| all.apply(op, &part.bounds(names)))
        };
        match self {
            Self::Literal(number) => Interval::point(number.clone()),
            Self::Name(index) => names[*index].clone(),
            Self::Binary(op, a, b) => a.bounds(names).apply(*op, &b.bounds(names)),
            Self::Call(function, inner) => inner.bounds(names).call(*function),
            Self::Choice(parts) => match parts[0].bounds(names).truth() {
                Some(holds) => parts[if holds { 1 } else { 2 }].bounds(names),
                None => parts[1].bounds(names).hull(parts[2].bounds(names)),
            },
            Self::Not(inner) => Interval::point(N::one()).apply(Op::Subtract, &inner.bounds(names)),
            Self::All(parts) => fold(parts, Op::Min, true),
            Self::Any(parts) => fold(parts, Op::Max, false),
        }
    }
}
