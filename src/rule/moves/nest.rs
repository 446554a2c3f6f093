//! Orders the unknowns of a case as nested loops, and finds the bounds of each by Fourier and Motzkin's elimination.

use num_traits::Signed;

use super::cases::{Case, Entry, Slot};
use super::linear::{Linear, rank, tidy};
use crate::rule::language::expr::{Expr, Op};
use crate::run::{Error, Result};

/// One loop. Each form must be at least 0, and has no unknown of a loop inside this one.
pub(super) struct Level {
    pub slot: usize,
    pub lower: Vec<Linear>,
    pub upper: Vec<Linear>,
}

/// A case with its loops, outermost first. Each loop has a lower bound.
pub(super) struct Nest {
    pub case: Case,
    /// Forms of the position alone that must be at least 0.
    pub needs: Vec<Linear>,
    pub levels: Vec<Level>,
}

/// The end of a run of options that many positions have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    First,
    Last,
}

fn too_intricate() -> Error {
    Error::Rules("the conditions of this rule are too intricate to find the ranges of its choices".into())
}

/// Makes an unknown of each form that lies between two constants, as k - l does under `abs(k - l) < 2`. Its short loop then
/// goes outside, and leaves a long run inside.
fn name_narrow_forms(case: &mut Case) {
    tidy(&mut case.at_least_zero);
    let forms = case.at_least_zero.clone();
    for form in &forms {
        let (unknowns, opposite) =
            (form.terms.keys().filter(|&&slot| case.is_unknown(slot)).count(), form.negated().terms);
        if unknowns > 1 && opposite < form.terms && forms.binary_search_by(|other| other.terms.cmp(&opposite)).is_ok() {
            let named = case.add(Slot::Unknown);
            case.zero.push(named.minus(form));
        }
    }
}

impl Nest {
    /// `work` is what the whole rule may still spend.
    pub fn new(case: &Case, work: &mut u64) -> Result<Self> {
        let mut solved = case.clone();
        name_narrow_forms(&mut solved);
        if !solved.solve_equations(work) {
            return Err(too_intricate());
        }
        let mut nest = Self::of_inequalities(solved, work)?;
        // An unknown that Euclid's algorithm made may run downwards.
        while let Some(level) = nest.levels.iter().find(|level| level.lower.is_empty()) {
            if level.upper.is_empty() {
                // Or both ways. The choices themselves have the bound 0.
                let mut unsolved = case.clone();
                (0..case.zero.len()).for_each(|_| unsolved.loosen_equation());
                return Self::of_inequalities(unsolved, work);
            }
            nest.case.substitute(level.slot, &Linear::slot(level.slot).negated());
            nest = Self::of_inequalities(nest.case, work)?;
        }
        Ok(nest)
    }

    fn of_inequalities(mut case: Case, work: &mut u64) -> Result<Self> {
        tidy(&mut case.at_least_zero);
        let has_unknown = |form: &Linear| form.terms.keys().any(|&slot| case.is_unknown(slot));
        let (mut left, needs): (Vec<_>, _) = case.at_least_zero.iter().cloned().partition(has_unknown);
        let mut slots: Vec<usize> = (0..case.slots.len())
            .filter(|&slot| case.is_unknown(slot) && left.iter().any(|form| form.has(slot)))
            .collect();
        // Those between two constants go outside, so that the innermost run is a long one.
        slots
            .sort_by_cached_key(|&slot| left.iter().filter(|form| form.terms.len() == 1 && form.has(slot)).count() < 2);
        let mut levels = Vec::new();
        for &slot in slots.iter().rev() {
            let (lower, upper): (Vec<_>, Vec<_>) =
                left.extract_if(.., |form| form.has(slot)).partition(|form| form.coefficient(slot).is_positive());
            for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))) {
                *work = work.checked_sub(512 + low.bits() + high.bits()).ok_or_else(too_intricate)?;
                left.push(low.cancelling(high, slot));
            }
            tidy(&mut left);
            levels.push(Level { slot, lower, upper });
        }
        levels.reverse();
        Ok(Self { case, needs, levels })
    }

    /// The entries, if the innermost loop makes a run of options in a straight line.
    pub fn run_entries(&self) -> Option<Vec<&Linear>> {
        self.case.entries.iter().map(Entry::linear).collect::<Option<_>>().filter(|_| self.case.filters.is_empty())
    }

    /// Whether the only filters say that entries are natural, and those are linear in the choices at any one position.
    pub fn is_scaled(&self) -> bool {
        fn is_linear(expr: &Expr, arity: usize) -> bool {
            let is_fixed = |expr: &Expr| !expr.mentions(&(arity..));
            match expr {
                Expr::Binary(Op::Add | Op::Subtract, a, b) => is_linear(a, arity) && is_linear(b, arity),
                Expr::Binary(Op::Multiply, a, b) if is_fixed(a) => is_linear(b, arity),
                Expr::Binary(Op::Multiply, a, b) if is_fixed(b) => is_linear(a, arity),
                _ => is_fixed(expr) || matches!(expr, Expr::Name(_)),
            }
        }
        let Case { entries, filters, arity, .. } = &self.case;
        let others: Vec<_> =
            entries.iter().filter_map(|entry| if let Entry::Other(expr) = entry { Some(expr) } else { None }).collect();
        !others.is_empty()
            && others.len() == filters.len()
            && others.iter().all(|expr| is_linear(expr, *arity) && !expr.may_fail())
    }

    /// An end at which the runs of all positions fill fewer dimensions than the positions do.
    pub fn anchor(&self) -> Option<Anchor> {
        let (entries, level) = (self.run_entries().filter(|all| all.len() == self.case.arity)?, self.levels.last()?);
        let is_flat = |bound: &Linear| {
            let at_bound = |entry: &&Linear| entry.cancelling(bound, level.slot);
            rank(entries.iter().map(at_bound).collect()) < entries.len()
        };
        let ends = [(Anchor::First, &level.lower), (Anchor::Last, &level.upper)];
        let always = ends.iter().find(|(_, bounds)| bounds.iter().all(is_flat));
        always.or(ends.iter().find(|(_, bounds)| bounds.iter().any(is_flat))).map(|&(anchor, _)| anchor)
    }
}
