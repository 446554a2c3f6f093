//! Splits an option into cases that are linear as far as they can be.
//!
//! `or`, `!=`, `else`, `abs`, `min` and `max` make several cases, and a division by a constant makes two more unknowns. What is
//! left over stays an expression. The moves of an option are those of its cases, some perhaps more than once.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::linear::Linear;
use crate::rule::language::expr::{Expr, Function, Op};
use crate::rule::language::model::Clause;

/// The most cases that the condition of `x if c else y` makes for each value.
const CASES_OF_A_BRANCH: usize = 4;

#[derive(Clone)]
pub(super) enum Slot {
    /// A name of the position, or a choice as expressions read it.
    Name,
    /// A value that the position decides.
    Derived(Expr),
    /// An integer to loop over.
    Unknown,
}

#[derive(Clone)]
pub(super) enum Entry {
    Linear(Linear),
    Other(Expr),
}

impl Entry {
    pub fn linear(&self) -> Option<&Linear> {
        if let Self::Linear(form) = self { Some(form) } else { None }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Case {
    /// How many names the position has.
    pub(super) arity: usize,
    /// As for its [`Clause`].
    pub(super) needs_move: bool,
    pub(super) slots: Vec<Slot>,
    /// Conditions on the position alone.
    pub(super) guards: Vec<Expr>,
    pub(super) at_least_zero: Vec<Linear>,
    pub(super) zero: Vec<Linear>,
    /// Conditions that each candidate must be tested for.
    pub(super) filters: Vec<Expr>,
    pub(super) choices: Vec<Linear>,
    /// Those of one part after another.
    pub(super) entries: Vec<Entry>,
}

/// At most `most` cases of an option. With a domain, they lead only into it.
pub(crate) fn of_clause(clause: &Clause, domain: Option<&Expr>, most: usize) -> Vec<Case> {
    let arity = clause.arity();
    let slots = vec![Slot::Name; arity + clause.choices.len()];
    let mut case = Case { arity, needs_move: clause.needs_move, slots, ..Case::default() };
    case.choices = clause.choices.iter().map(|_| case.add(Slot::Unknown)).collect();
    case.at_least_zero = case.choices.clone();
    let (splitter, mut cases) = (Splitter { arity, most }, vec![case]);
    for entry in &clause.entries {
        cases = splitter.with_entry(cases, entry);
    }
    let in_domain = Vec::from_iter(clause.entries.chunks(arity).filter_map(|part| Some(domain?.at(part))));
    for condition in clause.condition.iter().map(|condition| &condition.expr).chain(&in_domain) {
        cases = splitter.require(cases, condition, true);
    }
    cases
}

#[derive(Clone, Copy)]
struct Splitter {
    arity: usize,
    most: usize,
}

impl Splitter {
    fn has_choice(self, expr: &Expr) -> bool {
        expr.mentions(&(self.arity..))
    }

    /// How many cases it takes to make a number linear, if any do.
    fn ways(self, expr: &Expr) -> Option<usize> {
        let both = |a, b| Some(self.ways(a)?.saturating_mul(self.ways(b)?));
        match expr {
            _ if !self.has_choice(expr) => (!expr.may_fail()).then_some(1),
            Expr::Name(_) => Some(1),
            Expr::Call(Function::Abs, inner) => Some(self.ways(inner)?.saturating_mul(2)),
            Expr::Choice(parts) if !parts[0].may_fail() => {
                Some(self.ways(&parts[1])?.saturating_add(self.ways(&parts[2])?).saturating_mul(CASES_OF_A_BRANCH))
            }
            Expr::Binary(op, a, b) => match (op, &**a, &**b) {
                (Op::Add | Op::Subtract, ..)
                | (Op::Multiply, Expr::Literal(_), _)
                | (Op::Multiply, _, Expr::Literal(_)) => both(a, b),
                (Op::Divide | Op::Remainder, _, Expr::Literal(by)) if by.is_positive() => self.ways(a),
                (Op::Min | Op::Max, ..) => Some(both(a, b)?.saturating_mul(2)),
                _ => None,
            },
            _ => None,
        }
    }

    fn fits(self, cases: &[Case], ways: Option<usize>) -> bool {
        ways.is_some_and(|ways| ways == 1 || ways.saturating_mul(cases.len()) <= self.most)
    }

    fn with_entry(self, cases: Vec<Case>, entry: &Expr) -> Vec<Case> {
        if !self.fits(&cases, self.ways(entry)) {
            let is_natural = Expr::binary(Op::AtMost, Expr::Literal(BigInt::ZERO), entry.clone());
            return each(cases, |case| {
                case.filters.push(is_natural.clone());
                case.entries.push(Entry::Other(entry.clone()));
            });
        }
        let finish = |(mut case, form): (Case, Linear)| {
            case.entries.push(Entry::Linear(form.clone()));
            case.given(form)
        };
        cases.into_iter().flat_map(|case| self.linear(case, entry)).map(finish).collect()
    }

    /// The cases in which a condition has this truth.
    fn require(self, cases: Vec<Case>, condition: &Expr, wanted: bool) -> Vec<Case> {
        let whole = || if wanted { condition.clone() } else { Expr::Not(condition.clone().into()) };
        match condition {
            _ if !self.has_choice(condition) => each(cases, |case| {
                case.guards.push(whole());
                // A guard with no value is an error only where there would be a move.
                case.filters.extend(condition.may_fail().then(whole));
            }),
            Expr::Not(inner) => self.require(cases, inner, !wanted),
            Expr::All(parts) | Expr::Any(parts) if parts.len() == 1 || wanted == matches!(condition, Expr::All(_)) => {
                parts.iter().fold(cases, |cases, part| self.require(cases, part, wanted))
            }
            Expr::All(parts) | Expr::Any(parts) if self.fits(&cases, Some(parts.len())) && !condition.may_fail() => {
                let share = Self { most: self.most / parts.len(), ..self };
                parts.iter().flat_map(|part| share.require(cases.clone(), part, wanted)).collect()
            }
            Expr::Binary(op, a, b) => {
                let difference = Expr::Binary(Op::Subtract, b.clone(), a.clone());
                let sides = if matches!((op, wanted), (Op::Equal, false) | (Op::Unequal, true)) { 2 } else { 1 };
                if !self.fits(&cases, self.ways(&difference).map(|ways| ways.saturating_mul(sides))) {
                    return each(cases, |case| case.filters.push(whole()));
                }
                let linear = cases.into_iter().flat_map(|case| self.linear(case, &difference));
                linear.flat_map(|(case, difference)| case.comparing(*op, wanted, difference)).collect()
            }
            _ => each(cases, |case| case.filters.push(whole())),
        }
    }

    /// A number for which there are [ways](Self::ways), as a form in each of them.
    fn linear(self, mut case: Case, expr: &Expr) -> Vec<(Case, Linear)> {
        let pairs = |case, a, b| {
            let firsts = self.linear(case, a).into_iter();
            firsts
                .flat_map(move |(case, a)| self.linear(case, b).into_iter().map(move |(case, b)| (case, a.clone(), b)))
        };
        let larger_and_smaller = |(case, a, b): (Case, Linear, Linear)| {
            let lead = a.clone().minus(&b);
            [(case.clone().given(lead.negated().shifted(-1)), b.clone(), a.clone()), (case.given(lead), a, b)]
        };
        let form = match expr {
            Expr::Literal(number) => Linear::constant(number.clone()),
            Expr::Name(index) if *index < self.arity => Linear::slot(*index),
            Expr::Name(index) => case.choices[index - self.arity].clone(),
            Expr::Binary(Op::Add, a, b) => return pairs(case, a, b).map(|(case, a, b)| (case, a.plus(&b))).collect(),
            Expr::Binary(Op::Subtract, a, b) => {
                return pairs(case, a, b).map(|(case, a, b)| (case, a.minus(&b))).collect();
            }
            Expr::Binary(Op::Multiply, a, b)
                if matches!((&**a, &**b), (Expr::Literal(_), _) | (_, Expr::Literal(_))) =>
            {
                let product =
                    |a: Linear, b: Linear| if a.terms.is_empty() { b.times(&a.constant) } else { a.times(&b.constant) };
                return pairs(case, a, b).map(|(case, a, b)| (case, product(a, b))).collect();
            }
            Expr::Binary(op @ (Op::Divide | Op::Remainder), a, b) if self.has_choice(expr) => {
                return pairs(case, a, b).map(|(case, a, by)| case.dividing(a, &by.constant, *op)).collect();
            }
            Expr::Binary(op, a, b) if self.has_choice(expr) => {
                let ordered = pairs(case, a, b).flat_map(larger_and_smaller);
                return ordered
                    .map(|(case, larger, smaller)| (case, if *op == Op::Max { larger } else { smaller }))
                    .collect();
            }
            Expr::Choice(parts) if self.has_choice(expr) => {
                let branch = |(holds, value): (bool, &Expr)| {
                    let cases = Self { most: CASES_OF_A_BRANCH, ..self }.require(vec![case.clone()], &parts[0], holds);
                    cases.into_iter().flat_map(|case| self.linear(case, value)).collect::<Vec<_>>()
                };
                return [(true, &parts[1]), (false, &parts[2])].into_iter().flat_map(branch).collect();
            }
            Expr::Call(Function::Abs, inner) if self.has_choice(expr) => {
                let signed =
                    self.linear(case, inner).into_iter().map(|(case, form)| (case, form.clone(), form.negated()));
                return signed.flat_map(larger_and_smaller).map(|(case, larger, _)| (case, larger)).collect();
            }
            _ => case.add(Slot::Derived(expr.clone())),
        };
        vec![(case, form)]
    }
}

fn each(mut cases: Vec<Case>, change: impl FnMut(&mut Case)) -> Vec<Case> {
    cases.iter_mut().for_each(change);
    cases
}

impl Case {
    pub(super) fn add(&mut self, slot: Slot) -> Linear {
        self.slots.push(slot);
        Linear::slot(self.slots.len() - 1)
    }

    pub(super) fn is_unknown(&self, slot: usize) -> bool {
        matches!(self.slots[slot], Slot::Unknown)
    }

    /// Whether a form does not depend on the position.
    pub(super) fn is_free(&self, form: &Linear) -> bool {
        form.terms.keys().all(|&slot| self.is_unknown(slot))
    }

    pub(super) fn given(mut self, at_least_zero: Linear) -> Self {
        self.at_least_zero.push(at_least_zero);
        self
    }

    pub(super) fn given_zero(mut self, zero: Linear) -> Self {
        self.zero.push(zero);
        self
    }

    /// The cases in which `0 op difference` has this truth.
    fn comparing(self, op: Op, wanted: bool, difference: Linear) -> Vec<Self> {
        match (op, wanted) {
            (Op::Less, true) => vec![self.given(difference.shifted(-1))],
            (Op::Less, false) => vec![self.given(difference.negated())],
            (Op::AtMost, true) => vec![self.given(difference)],
            (Op::AtMost, false) => vec![self.given(difference.negated().shifted(-1))],
            (Op::Equal, true) | (Op::Unequal, false) => vec![self.given_zero(difference)],
            _ => vec![self.clone().given(difference.negated().shifted(-1)), self.given(difference.shifted(-1))],
        }
    }

    fn dividing(mut self, dividend: Linear, by: &BigInt, op: Op) -> (Self, Linear) {
        let (quotient, remainder) = (self.add(Slot::Unknown), self.add(Slot::Unknown));
        self.zero.push(dividend.plus_times(&quotient, &-by).minus(&remainder));
        self.at_least_zero.extend([remainder.clone(), remainder.negated().shifted(by - 1)]);
        (self, if op == Op::Divide { quotient } else { remainder })
    }

    pub(super) fn substitute(&mut self, slot: usize, value: &Linear) {
        let entries =
            self.entries.iter_mut().filter_map(|entry| if let Entry::Linear(form) = entry { Some(form) } else { None });
        let forms = self.at_least_zero.iter_mut().chain(&mut self.zero).chain(&mut self.choices);
        forms.chain(entries).for_each(|form| form.substitute(slot, value));
    }

    /// Turns the last equation into two inequalities.
    pub(super) fn loosen_equation(&mut self) {
        self.at_least_zero.extend(self.zero.pop().into_iter().flat_map(|zero| [zero.negated(), zero]));
    }

    /// Removes an unknown for each equation, where it can. The integer solutions stay in one-to-one correspondence.
    ///
    /// A coefficient of 1 lets its unknown be substituted. Until there is one, Euclid's algorithm changes the unknowns.
    /// Returns false if that takes more than `work`, in bits.
    pub(super) fn solve_equations(&mut self, work: &mut u64) -> bool {
        while let Some(equation) = self.zero.last().cloned() {
            let Some(left) = work.checked_sub(equation.bits() * self.at_least_zero.len() as u64) else { return false };
            *work = left;
            if !equation.constant.is_multiple_of(&equation.divisor()) {
                self.zero.clear();
                self.at_least_zero.push(Linear::constant(-1));
                break;
            }
            let equation = equation.reduced();
            let unknowns: Vec<_> = equation.terms.iter().filter(|&(&slot, _)| self.is_unknown(slot)).collect();
            match unknowns.iter().copied().min_by_key(|(_, coefficient)| coefficient.magnitude()) {
                Some((&slot, unit)) if unit.magnitude().is_one() => {
                    self.zero.pop();
                    self.substitute(slot, &equation.clone().without(slot).times(&-unit));
                }
                Some((&slot, least)) if unknowns.len() > 1 => {
                    let mut changed = Linear::slot(slot);
                    let others = unknowns.iter().filter(|&&(&other, _)| other != slot);
                    changed.terms.extend(others.map(|&(&other, coefficient)| (other, -coefficient.div_floor(least))));
                    changed.terms.retain(|_, coefficient| !coefficient.is_zero());
                    self.substitute(slot, &changed);
                }
                _ => self.loosen_equation(),
            }
        }
        true
    }
}
