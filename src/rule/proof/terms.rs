//! Turns expressions into automata.

use std::cell::Cell;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::automata::{Automaton, Numeration, Sum, Track};
use crate::rule::language::expr::{Expr, Function, Op};
use crate::rule::language::number::{Fault, MAX_BITS};
use crate::run::{Control, Error, Result};

/// Each `abs`, `min` or `max` in one sum can double its pieces.
const MOST_PIECES: usize = 1024;

/// One case of an expression: where `guard` holds, it is worth `value`. Both may use *helper* tracks, such as a quotient.
///
/// Whatever the names stand for, some piece of an expression has helpers that meet its guard, and every such piece and
/// helpers give the true value.
#[derive(Clone)]
pub(super) struct Piece {
    guard: Automaton,
    value: Sum,
}

pub(crate) struct Translator<'a> {
    numeration: Numeration,
    control: &'a Control,
    /// What each name stands for. A name that is only ever an exponent stands for its power instead.
    pub names: Vec<Sum>,
    /// For each name, the base of that power.
    bases: Vec<Option<BigInt>>,
    first_helper: Track,
    next_helper: Cell<Track>,
}

pub(super) fn outside(what: &str) -> Error {
    Error::Rules(format!("the prover cannot take {what}"))
}

/// The base, if a name comes in these expressions only as the exponent of one constant.
pub(super) fn base_of(name: usize, expressions: &[&Expr]) -> Option<BigInt> {
    fn collect<'a>(name: usize, expr: &'a Expr, bases: &mut Vec<Option<&'a BigInt>>) {
        match expr {
            Expr::Name(index) if *index == name => bases.push(None),
            Expr::Binary(Op::Power, base, exponent) if **exponent == Expr::Name(name) => match &**base {
                Expr::Literal(base) => bases.push(Some(base)),
                _ => bases.push(None),
            },
            _ => expr.children().for_each(|child| collect(name, child, bases)),
        }
    }
    let mut bases = Vec::new();
    expressions.iter().for_each(|expr| collect(name, expr, &mut bases));
    bases.dedup();
    if let [Some(base)] = bases[..] { Some(base.clone()) } else { None }
}

impl<'a> Translator<'a> {
    /// `given` has the track of each name of the position. The `choices` of the `expressions` get the tracks from
    /// `first_free` on.
    pub fn new(
        numeration: Numeration,
        given: &[Track],
        first_free: Track,
        choices: usize,
        expressions: &[&Expr],
        control: &'a Control,
    ) -> Self {
        let first_helper = first_free + choices;
        let names: Vec<Sum> = given.iter().copied().chain(first_free..first_helper).map(Sum::track).collect();
        let bases =
            (0..names.len()).map(|name| (name >= given.len()).then(|| base_of(name, expressions)).flatten()).collect();
        Self { numeration, control, names, bases, first_helper, next_helper: first_helper.into() }
    }

    pub fn is_exponent(&self, name: usize) -> bool {
        self.bases[name].is_some()
    }

    /// Where a name stands for what it may: a natural number, or a power.
    pub fn range_of(&self, name: usize) -> Result<Automaton> {
        let Some(base) = &self.bases[name] else { return self.is_natural(&self.names[name]) };
        match self.names[name].as_track().filter(|_| base.to_u8().and_then(Numeration::base) == Some(self.numeration)) {
            Some(track) => Automaton::is_place_value(self.numeration, track, self.control),
            None => Err(outside(&format!(
                "these powers: they must all have one base from 2 to {}, which is 2 beside &, | or ^",
                Numeration::MOST_DIGITS
            ))),
        }
    }

    /// Where an expression is not zero.
    pub fn condition(&self, expr: &Expr) -> Result<Automaton> {
        let (constant, control) = (|holds| Automaton::constant(self.numeration, holds), self.control);
        match expr {
            Expr::Not(inner) => self.condition(inner)?.not(control),
            Expr::All(parts) if parts.len() == 1 => self.condition(&parts[0]),
            Expr::All(parts) => {
                parts.iter().try_fold(constant(true), |all, part| all.and(&self.condition(part)?, control))
            }
            Expr::Any(parts) => {
                parts.iter().try_fold(constant(false), |any, part| any.or(&self.condition(part)?, control))
            }
            Expr::Binary(Op::Unequal, a, b) => self.equality(a, b)?.not(control),
            Expr::Binary(Op::Equal, a, b) => self.equality(a, b),
            Expr::Binary(op @ (Op::Less | Op::AtMost), a, b) => {
                let least_gap = Sum::constant(u8::from(*op == Op::Less));
                self.test(&self.difference(b, a)?, |gap| self.is_natural(&gap.minus(&least_gap)))
            }
            _ => self.equals(expr, &Sum::default())?.not(control),
        }
    }

    pub fn equals(&self, expr: &Expr, sum: &Sum) -> Result<Automaton> {
        self.test(&self.pieces(expr)?, |value| Automaton::is_zero(self.numeration, &value.minus(sum), self.control))
    }

    /// The expression as one sum, if it is nothing more.
    pub fn as_sum(&self, expr: &Expr) -> Result<Option<Sum>> {
        let is_plain = |piece: &Piece| piece.guard == Automaton::constant(self.numeration, true);
        Ok(<[Piece; 1]>::try_from(self.pieces(expr)?).ok().filter(|[piece]| is_plain(piece)).map(|[piece]| piece.value))
    }

    fn equality(&self, a: &Expr, b: &Expr) -> Result<Automaton> {
        // The usual test of a remainder needs no helper.
        if let (Expr::Binary(Op::Remainder, inner, by), Expr::Literal(left)) = (a, b)
            && let Expr::Literal(by) = &**by
            && !left.is_negative()
            && left < by
        {
            let left = Sum::constant(left.clone());
            let is_multiple =
                |value: &Sum| Automaton::is_multiple(self.numeration, &value.minus(&left), by, self.control);
            return self.test(&self.pieces(inner)?, is_multiple);
        }
        self.test(&self.difference(a, b)?, |gap| Automaton::is_zero(self.numeration, gap, self.control))
    }

    fn difference(&self, a: &Expr, b: &Expr) -> Result<Vec<Piece>> {
        self.pairs(Op::Subtract, &self.pieces(a)?, &self.pieces(b)?)
    }

    /// Where the value passes a test.
    fn test(&self, pieces: &[Piece], passes: impl Fn(&Sum) -> Result<Automaton>) -> Result<Automaton> {
        let mut found: Option<Automaton> = None;
        for Piece { guard, value } in pieces {
            let here =
                passes(value)?.and(guard, self.control)?.exists(|track| track >= self.first_helper, self.control)?;
            found = Some(found.map_or_else(|| Ok(here.clone()), |found| found.or(&here, self.control))?);
        }
        Ok(found.unwrap_or_else(|| Automaton::constant(self.numeration, false)))
    }

    fn pieces(&self, expr: &Expr) -> Result<Vec<Piece>> {
        match expr {
            Expr::Literal(number) => Ok(vec![self.everywhere(Sum::constant(number.clone()))]),
            Expr::Name(name) => Ok(vec![self.everywhere(self.names[*name].clone())]),
            Expr::Choice(parts) => {
                let holds = self.condition(&parts[0])?;
                let branches = [(holds.not(self.control)?, &parts[2]), (holds, &parts[1])];
                self.gathered(branches.into_iter().map(|(guard, value)| Ok((guard, self.pieces(value)?))))
            }
            Expr::Call(Function::Isqrt, _) => Err(outside("isqrt, which hides a product of two unknowns")),
            Expr::Call(Function::BitCount | Function::BitLength, _) => Err(outside("bit_count or bit_length")),
            Expr::Call(Function::Abs, inner) => {
                let cases = |piece: Piece| {
                    self.by_sign(&piece.value, piece.value.clone(), piece.value.times(-1))
                        .map(|cases| (piece.guard, cases))
                };
                self.gathered(self.pieces(inner)?.into_iter().map(cases))
            }
            Expr::Binary(Op::Power, _, exponent) if matches!(**exponent, Expr::Name(name) if self.is_exponent(name)) => {
                self.pieces(exponent)
            }
            Expr::Binary(op, a, b) if !op.is_comparison() => self.pairs(*op, &self.pieces(a)?, &self.pieces(b)?),
            Expr::Binary(..) | Expr::Not(_) | Expr::All(_) | Expr::Any(_) => {
                let holds = self.condition(expr)?;
                Ok(vec![
                    Piece { guard: holds.not(self.control)?, value: Sum::default() },
                    Piece { guard: holds, value: Sum::constant(1) },
                ])
            }
        }
    }

    fn pairs(&self, op: Op, first: &[Piece], second: &[Piece]) -> Result<Vec<Piece>> {
        let pair = |(a, b): (&Piece, &Piece)| {
            let guard = a.guard.and(&b.guard, self.control)?;
            let cases = if guard.is_empty() { Vec::new() } else { self.apply(op, &a.value, &b.value)? };
            Ok((guard, cases))
        };
        self.gathered(first.iter().flat_map(|a| second.iter().map(move |b| (a, b))).map(pair))
    }

    /// Narrows each list of cases by its guard. It drops the helpers that a value no longer needs, and joins equal values.
    fn gathered(&self, lists: impl Iterator<Item = Result<(Automaton, Vec<Piece>)>>) -> Result<Vec<Piece>> {
        let (mut pieces, control) = (Vec::<Piece>::new(), self.control);
        for list in lists {
            let (outer, cases) = list?;
            for Piece { guard, value } in cases {
                let is_spent = |track| track >= self.first_helper && value.factor(track).is_zero();
                let guard = guard.and(&outer, control)?.exists(is_spent, control)?;
                control.tick(20 * pieces.len() as u64 + value.bits())?;
                match pieces.iter().position(|piece| piece.value == value) {
                    _ if guard.is_empty() => {}
                    _ if value.bits() > MAX_BITS => return Err(outside(&Fault::Overflow.words())),
                    Some(same) => pieces[same].guard = pieces[same].guard.or(&guard, control)?,
                    None if pieces.len() < MOST_PIECES => pieces.push(Piece { guard, value }),
                    None => return Err(outside(&format!("an expression with more than {MOST_PIECES} cases"))),
                }
            }
        }
        Ok(pieces)
    }

    fn apply(&self, op: Op, a: &Sum, b: &Sum) -> Result<Vec<Piece>> {
        let plain = |value: Sum| Ok(vec![self.everywhere(value)]);
        match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => plain(Sum::constant(op.apply(a, b).map_err(|fault| outside(&fault.words()))?)),
            (Op::Add, ..) => plain(a.plus(1, b)),
            (Op::Subtract, ..) => plain(a.minus(b)),
            (Op::Multiply, Some(times), _) => plain(b.times(times.clone())),
            (Op::Multiply, _, Some(times)) => plain(a.times(times.clone())),
            (Op::Multiply, ..) => Err(outside("a product of two unknowns, which no finite automaton can check")),
            (Op::Divide | Op::Remainder, _, Some(by)) if by.is_zero() => Err(outside(&Fault::DivisionByZero.words())),
            (Op::Divide, _, Some(by)) => self.quotient(&a.times(by.signum()), &by.abs()),
            (Op::Remainder, _, Some(by)) => self.remainder(a, by),
            (Op::Divide | Op::Remainder, ..) => {
                Err(outside("a division by an unknown, which hides a product of two unknowns"))
            }
            (Op::Min, ..) => self.by_sign(&a.minus(b), b.clone(), a.clone()),
            (Op::Max, ..) => self.by_sign(&a.minus(b), a.clone(), b.clone()),
            (Op::And | Op::Or | Op::Xor, ..) => self.bitwise(op, a, b),
            (Op::Power, _, Some(exponent)) if *exponent == BigInt::from(1) => plain(a.clone()),
            (Op::Power, _, Some(_)) => Err(outside("a power of an unknown, which is a product of two unknowns")),
            (Op::Power, ..) => Err(outside(
                "this exponent: it takes a power such as 2**k only where k is chosen, and has no other use",
            )),
            (Op::ShiftLeft | Op::ShiftRight, ..) => Err(outside("a shift by an unknown")),
            (Op::Gcd, ..) => Err(outside("gcd, which hides a product of two unknowns")),
            (Op::Valuation, ..) => Err(outside("valuation")),
            (Op::TimesRoot, ..) => Err(outside("the floor of an irrational multiple")),
            (Op::Less | Op::AtMost | Op::Equal | Op::Unequal, ..) => unreachable!("a comparison is a condition"),
        }
    }

    /// One value where `sum` is not negative, and another where it is.
    fn by_sign(&self, sum: &Sum, if_natural: Sum, if_negative: Sum) -> Result<Vec<Piece>> {
        let natural = self.is_natural(sum)?;
        Ok(vec![
            Piece { guard: natural.not(self.control)?, value: if_negative },
            Piece { guard: natural, value: if_natural },
        ])
    }

    /// `sum // by`, for a positive `by`. It is a helper, or one less than minus a helper.
    fn quotient(&self, sum: &Sum, by: &BigInt) -> Result<Vec<Piece>> {
        let helper = Sum::track(self.helper());
        let piece = |value: Sum| Ok(Piece { guard: self.is_below(&sum.plus(-by, &value), by)?, value });
        [helper.clone(), complement(&helper)].into_iter().map(piece).collect()
    }

    /// `sum % by` has the sign of `by`, is nearer to zero, and differs from `sum` by a multiple.
    fn remainder(&self, sum: &Sum, by: &BigInt) -> Result<Vec<Piece>> {
        let size = Sum::track(self.helper());
        let value = size.times(by.signum());
        let is_multiple = Automaton::is_multiple(self.numeration, &sum.minus(&value), &by.abs(), self.control)?;
        Ok(vec![Piece { guard: is_multiple.and(&self.is_below(&size, &by.abs())?, self.control)?, value }])
    }

    /// A negative number is the complement of a natural one, which has each bit flipped. So is a negative result.
    fn bitwise(&self, op: Op, a: &Sum, b: &Sum) -> Result<Vec<Piece>> {
        if self.numeration != Numeration::BINARY {
            return Err(outside(&format!("&, | or ^ in any numeration but base 2, and this is {}", self.numeration)));
        }
        let join = |a: bool, b: bool| match op {
            Op::And => a & b,
            Op::Or => a | b,
            _ => a ^ b,
        };
        let (mut pieces, result, second) = (Vec::new(), self.helper(), self.bits_of(b)?);
        for (a_guard, a, flips_a) in self.bits_of(a)? {
            for (b_guard, b, flips_b) in &second {
                let flips = join(flips_a, *flips_b);
                let holds = |[a, b, c]: [u8; 3]| join((a == 1) ^ flips_a, (b == 1) ^ flips_b) == (c == 1) ^ flips;
                let columns = Automaton::in_each_column(self.numeration, [a, *b, result], holds, self.control)?;
                let value = if flips { complement(&Sum::track(result)) } else { Sum::track(result) };
                pieces.push(Piece { guard: columns.and(&a_guard, self.control)?.and(b_guard, self.control)?, value });
            }
        }
        Ok(pieces)
    }

    /// The cases in which a track has the bits of a sum, and whether it has them flipped.
    fn bits_of(&self, sum: &Sum) -> Result<Vec<(Automaton, Track, bool)>> {
        if let Some(track) = sum.as_track() {
            return Ok(vec![(Automaton::constant(self.numeration, true), track, false)]);
        }
        let track = self.helper();
        let case = |(written, is_flipped): (Sum, bool)| {
            Ok((
                Automaton::is_zero(self.numeration, &written.minus(&Sum::track(track)), self.control)?,
                track,
                is_flipped,
            ))
        };
        [(sum.clone(), false), (complement(sum), true)].into_iter().map(case).collect()
    }

    fn is_natural(&self, sum: &Sum) -> Result<Automaton> {
        Automaton::is_natural(self.numeration, sum, self.control)
    }

    /// Where `0 <= sum < end`.
    fn is_below(&self, sum: &Sum, end: &BigInt) -> Result<Automaton> {
        self.is_natural(sum)?.and(&self.is_natural(&Sum::constant(end - 1).minus(sum))?, self.control)
    }

    fn everywhere(&self, value: Sum) -> Piece {
        Piece { guard: Automaton::constant(self.numeration, true), value }
    }

    fn helper(&self) -> Track {
        self.next_helper.replace(self.next_helper.get() + 1)
    }
}

/// Python's `~sum`.
fn complement(sum: &Sum) -> Sum {
    Sum::constant(-1).minus(sum)
}
