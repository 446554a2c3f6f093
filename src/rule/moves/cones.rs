//! Finds the cones of a rule. A cone subtracts a fixed offset, plus any sum of some directions, from any position.
//!
//! A case is made of cones if what it subtracts does not depend on the position. Where its conditions are not of a form
//! that gives directions, the vectors that fit a table are listed one by one, as cones with no direction.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use super::cases::{Case, Entry, Slot};
use super::linear::{Linear, tidy};
use super::loops::{self, Halt, Lister, Loops, Run};
use crate::rule::language::expr::{Expr, Op};
use crate::run::{Control, Result};

/// The most cones that one case is split into, and the most vectors that are listed for a table.
const MOST_PIECES: usize = 256;
const MOST_LISTED: usize = 1 << 16;

/// No entry is negative. One that does not fit is the largest number, which fits no table either.
pub(crate) type Vector = Vec<usize>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cone {
    /// The index of the condition on the position under which it applies.
    pub guard: Option<usize>,
    /// Never zero, in a table's cones.
    pub offset: Vector,
    /// None is zero. They are in increasing order, so those along the last axes come first.
    pub directions: Vec<Vector>,
}

/// Whether a vector can be subtracted from some cell of a box.
pub(crate) fn fits(vector: &[usize], sides: &[usize]) -> bool {
    vector.iter().zip(sides).all(|(entry, side)| entry < side)
}

/// All the moves of a rule, apart from its domain.
#[derive(Default)]
pub(crate) struct Cones {
    pub guards: Vec<Expr<i64>>,
    cones: Vec<Cone>,
    listed: Vec<(Option<usize>, Loops<i64>)>,
}

impl Cones {
    /// `None` unless every case subtracts the same vectors everywhere.
    pub fn of(cases: impl Iterator<Item = Case>, work: &mut u64) -> Option<Self> {
        let mut found = Self::default();
        for mut case in cases {
            (!case.needs_move).then_some(())?;
            let guard = Expr::All(std::mem::take(&mut case.guards)).convert()?;
            let guard = (guard != Expr::All(Vec::new())).then(|| {
                found.guards.iter().position(|known| *known == guard).unwrap_or_else(|| {
                    found.guards.push(guard);
                    found.guards.len() - 1
                })
            });
            let mut pieces = Vec::new();
            match subtracted(&case, work) {
                Some(vectors) if split(vectors.clone(), &mut pieces, &mut (4 * MOST_PIECES), work).is_some() => {
                    found.cones.extend(pieces.into_iter().map(|piece| Cone { guard, ..piece }));
                }
                vectors if vectors.is_some() || is_written_as_subtraction(&case) => {
                    found.listed.push((guard, loops::compile(&case, 0, work).ok()?.1?));
                }
                _ => return None,
            }
        }
        Some(found)
    }

    /// The cones that matter in a table with these sides, none of which is 0. `None` if they are too many or go upwards.
    ///
    /// Each offset and each direction [`fits`].
    pub fn within(&self, sides: &[usize], control: &Control) -> Result<Option<Vec<Cone>>> {
        let mut cones = Vec::new();
        for cone in self.cones.iter().filter(|cone| fits(&cone.offset, sides)) {
            let directions = cone.directions.iter().filter(|direction| fits(direction, sides)).cloned().collect();
            let cone = Cone { directions, ..cone.clone() };
            match cone.offset.iter().all(|&entry| entry == 0) {
                true => cones.extend(cone.beyond(0)),
                false => cones.push(cone),
            }
        }
        let corner: Vec<i64> = sides.iter().map(|&side| side as i64 - 1).collect();
        let mut lister = Lister::new(control);
        for &(guard, ref loops) in &self.listed {
            let mut add = |result: &[i64]| {
                let offset = corner.iter().zip(result).map(|(from, to)| usize::try_from(from - to).ok());
                let offset = offset.collect::<Option<_>>().filter(|_| cones.len() < MOST_LISTED).ok_or(Halt::Asked)?;
                cones.extend((result != corner).then_some(Cone { guard, offset, directions: Vec::new() }));
                Ok(())
            };
            lister.start_at(&corner);
            match loops.list(&mut lister, &mut |run: Run<'_, i64>| run.for_each(&mut add)) {
                Ok(()) => {}
                Err(Halt::Error(error)) => return Err(*error),
                Err(_) => return Ok(None),
            }
        }
        cones.sort_unstable();
        cones.dedup();
        Ok(Some(cones))
    }
}

impl Cone {
    /// The part that uses some direction from this index on: one cone for each that may be the last one used.
    pub fn beyond(&self, first: usize) -> impl Iterator<Item = Self> {
        (first..self.directions.len()).map(|last| Self {
            guard: self.guard,
            offset: self.offset.iter().zip(&self.directions[last]).map(|(a, b)| a + b).collect(),
            directions: self.directions[..=last].to_vec(),
        })
    }
}

/// The same case with the vector that it subtracts for its entries, if that and its conditions are linear and free of
/// the position. Conditions that only say that the result is natural are dropped.
fn subtracted(case: &Case, work: &mut u64) -> Option<Case> {
    let mut case = Some(case.clone()).filter(|case| case.filters.is_empty())?;
    for axis in 0..case.arity {
        let taken = case.add(Slot::Unknown);
        let Entry::Linear(entry) = std::mem::replace(&mut case.entries[axis], Entry::Linear(taken.clone())) else {
            return None;
        };
        case.zero.push(entry.plus(&taken).minus(&Linear::slot(axis)));
    }
    case.solve_equations(work).then_some(())?;
    let taken = linear_entries(&case);
    let results: Vec<_> = taken.iter().enumerate().map(|(axis, taken)| Linear::slot(axis).minus(taken)).collect();
    case.at_least_zero.retain(|form| !follows_from(form, &results));
    taken.iter().chain(&case.at_least_zero).all(|form| case.is_free(form)).then_some(case)
}

fn linear_entries(case: &Case) -> Vec<Linear> {
    case.entries.iter().map(|entry| entry.linear().cloned().unwrap_or_default()).collect()
}

/// Whether a form is at least 0 because the entries of the result are. Entry i has name i, once.
fn follows_from(form: &Linear, results: &[Linear]) -> bool {
    let weights: Vec<BigInt> = (0..results.len()).map(|axis| form.coefficient(axis)).collect();
    let rest =
        results.iter().zip(&weights).fold(form.clone(), |rest, (result, weight)| rest.plus_times(result, &-weight));
    rest.terms.is_empty() && !weights.iter().chain([&rest.constant]).any(BigInt::is_negative)
}

/// Whether each entry is its name with terms of the choices added or taken, and no other condition has a name.
fn is_written_as_subtraction(case: &Case) -> bool {
    fn is_shift(expr: &Expr, axis: usize, arity: usize) -> bool {
        match expr {
            Expr::Binary(Op::Add | Op::Subtract, a, b) => is_shift(a, axis, arity) && !b.mentions(&(..arity)),
            _ => *expr == Expr::Name(axis),
        }
    }
    let is_entry_test = |filter: &Expr| {
        let Expr::Binary(Op::AtMost, zero, tested) = filter else { return false };
        **zero == Expr::Literal(BigInt::ZERO)
            && case.entries.iter().any(|entry| matches!(entry, Entry::Other(expr) if *expr == **tested))
    };
    let results = linear_entries(case);
    case.entries.iter().enumerate().all(|(axis, entry)| match entry {
        Entry::Linear(form) => case.is_free(&form.clone().minus(&Linear::slot(axis))),
        Entry::Other(expr) => is_shift(expr, axis, case.arity),
    }) && case.zero.iter().all(|form| case.is_free(form))
        && case.at_least_zero.iter().all(|form| case.is_free(form) || follows_from(form, &results))
        && case.filters.iter().all(|filter| !filter.mentions(&(..case.arity)) || is_entry_test(filter))
}

/// Splits the integer points of a polyhedron into cones, or gives up after some `steps`.
///
/// It is done once each unknown has one bound and no other condition. Until then it lists the values of a form that lies
/// between two constants, or makes the slack of an inequality an unknown, or splits off an unknown's least value. For
/// any other inequality it asks which of two unknowns is larger, and makes their difference an unknown. That shrinks the
/// factors, as in Euclid's algorithm (Elliott's reduction).
fn split(mut case: Case, pieces: &mut Vec<Cone>, steps: &mut usize, work: &mut u64) -> Option<()> {
    loop {
        *steps = steps.checked_sub(1).filter(|_| pieces.len() < MOST_PIECES)?;
        case.solve_equations(work).then_some(())?;
        tidy(&mut case.at_least_zero);
        let forms = case.at_least_zero.clone();
        if forms.iter().any(|form| form.terms.is_empty()) {
            return Some(());
        }
        let mut sums = forms.iter().flat_map(|form| forms.iter().map(move |other| (form, form.clone().plus(other))));
        if let Some((form, width)) = sums.find(|(_, sum)| sum.terms.is_empty()) {
            let width = width.constant.to_i64().filter(|&width| width < MOST_PIECES as i64)?;
            return (0..=width).try_for_each(|value| {
                split(case.clone().given_zero(form.clone().shifted(-value)), pieces, steps, work)
            });
        }
        // From here on, an unknown with a bound of its own is a natural number.
        if let Some(bound) = forms.iter().find(|form| form.terms.len() == 1 && !is_bare(form)) {
            let (&slot, sign) = bound.terms.first_key_value()?;
            case.substitute(slot, &Linear::slot(slot).shifted(-&bound.constant).times(sign));
            continue;
        }
        let is_natural = |slot: usize| forms.contains(&Linear::slot(slot));
        let only_grows =
            |form: &Linear| form.terms.iter().all(|(&slot, factor)| factor.is_positive() && is_natural(slot));
        let Some(form) = forms.iter().find(|form| !only_grows(form) || form.constant.is_negative()) else {
            pieces.push(cone_of(&linear_entries(&case), is_natural)?);
            return Some(());
        };
        let (&slot, factor) = form.terms.iter().find(|(_, factor)| factor.is_positive())?;
        if only_grows(form) {
            split(case.clone().given_zero(Linear::slot(slot)), pieces, steps, work)?;
            case = case.given(Linear::slot(slot).shifted(-1));
        } else if factor.is_one() && form.terms.values().filter(|factor| factor.is_positive()).count() == 1 {
            case.substitute(slot, &Linear::slot(slot).minus(&form.clone().without(slot)));
        } else if form.terms.keys().all(|&slot| is_natural(slot)) {
            let by_factor = || form.terms.iter().map(|(&slot, factor)| (factor, slot));
            let (up, down) = (by_factor().max()?.1, by_factor().min()?.1);
            let above = |mut case: Case, larger: usize, smaller: usize, gap: i64| {
                case.substitute(larger, &Linear::slot(larger).plus(&Linear::slot(smaller)).shifted(gap));
                case.given(Linear::slot(larger))
            };
            split(above(case.clone(), up, down, 0), pieces, steps, work)?;
            case = above(case, down, up, 1);
        } else {
            return None;
        }
    }
}

fn is_bare(form: &Linear) -> bool {
    form.constant == BigInt::ZERO && form.terms.values().all(BigInt::is_one)
}

fn cone_of(taken: &[Linear], is_natural: impl Fn(usize) -> bool) -> Option<Cone> {
    let vector = |entry: &dyn Fn(&Linear) -> BigInt| -> Option<Vector> {
        taken.iter().map(|form| Some(entry(form).to_biguint()?.to_usize().unwrap_or(usize::MAX))).collect()
    };
    let slots = taken.iter().flat_map(|form| form.terms.keys().copied());
    let mut directions: Vec<Vector> =
        slots.map(|slot| vector(&|form| form.coefficient(slot)).filter(|_| is_natural(slot))).collect::<Option<_>>()?;
    directions.sort_unstable();
    directions.dedup();
    Some(Cone { guard: None, offset: vector(&|form| form.constant.clone())?, directions })
}
