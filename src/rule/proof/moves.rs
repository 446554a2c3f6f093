//! The moves of one option, as automata.

use num_traits::Signed;

use super::terms::Translator;
use crate::automata::{Automaton, Numeration, Sum, Track};
use crate::rule::language::expr::Expr;
use crate::rule::language::model::Clause;
use crate::run::{Control, Result};

/// The track of one number of a position, and of the same number after a move. Side by side, they compare cheaply.
pub(crate) fn before(heap: usize) -> Track {
    2 * heap
}

pub(crate) fn after(heap: usize) -> Track {
    2 * heap + 1
}

/// The tracks of a position with so many numbers.
pub(crate) fn position_tracks(heaps: usize) -> Vec<Track> {
    (0..heaps).map(before).collect()
}

/// A move is made where the guard holds. It meets every step, changes some heap, and leaves the heaps of no step alone.
pub(super) struct Move {
    guard: Automaton,
    steps: Vec<Step>,
}

/// How some heaps change, whatever becomes of the others.
struct Step {
    heaps: Vec<usize>,
    any: Automaton,
    /// The part of `any` that changes one of these heaps, and the rest.
    changing: Automaton,
    keeping: Automaton,
}

/// The parts of a condition that must all hold.
pub(super) fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    if let Expr::All(parts) = expr { parts.iter().flat_map(conjuncts).collect() } else { vec![expr] }
}

impl Move {
    /// The moves of an option, from the positions in `only_from` if that is given.
    pub fn of_clause(
        clause: &Clause,
        only_from: Option<Automaton>,
        numeration: Numeration,
        control: &Control,
    ) -> Result<Self> {
        let heaps = clause.entries.len();
        let conditions = clause.condition.iter().flat_map(|condition| conjuncts(&condition.expr));
        let expressions: Vec<&Expr> = clause.entries.iter().chain(conditions.clone()).collect();
        let (first_choice, choices) = (before(heaps), heaps..heaps + clause.choices.len());
        let mut terms =
            Translator::new(numeration, &position_tracks(heaps), first_choice, choices.len(), &expressions, control);
        let moved: Vec<usize> = (0..heaps).filter(|&heap| clause.entries[heap] != Expr::Name(heap)).collect();

        // An entry such as a - k says what k is: k = a - a'. Putting that in its place spares a track and a projection.
        //
        // `zero` is the entry less the result, a linear form that is 0 in every move. If a choice has the factor f = ±1 in
        // it, the choice equals itself minus f * zero, which no longer has that choice and is an integer for any integers.
        // So the substitution loses no move, and gains none: `range_of` still says that the choice is natural, and the
        // entry's own equation is still among the facts below. An exponent's track holds its power, so it is left alone.
        for &heap in &moved {
            let Some(entry) = terms.as_sum(&clause.entries[heap])? else { continue };
            let zero = entry.minus(&Sum::track(after(heap)));
            let free = choices.clone().filter(|&name| !terms.is_exponent(name)).map(|name| first_choice + name - heaps);
            if let Some(solved) = { free }.find(|&track| zero.factor(track).abs() == 1.into()) {
                for name in &mut terms.names {
                    *name = name.plus(-name.factor(solved) * zero.factor(solved), &zero);
                }
            }
        }
        let entries = moved
            .iter()
            .map(|&heap| terms.equals(&clause.entries[heap], &Sum::track(after(heap)))?.over(&[after(heap)], control));
        let facts =
            entries.chain(choices.map(|name| terms.range_of(name))).chain(conditions.map(|part| terms.condition(part)));
        Self::of_facts(facts.chain(only_from.map(Ok)), heaps, numeration, control)
    }

    /// Facts that share a choice or a result make one step. A heap is moved if some fact has its track for after the move.
    fn of_facts(
        facts: impl IntoIterator<Item = Result<Automaton>>,
        heaps: usize,
        numeration: Numeration,
        control: &Control,
    ) -> Result<Self> {
        let is_choice = |track: Track| track >= before(heaps);
        let is_open = |track: &&Track| is_choice(**track) || **track == after(**track / 2);
        let mut groups: Vec<Automaton> = Vec::new();
        for fact in facts {
            let fact = fact?;
            let is_linked = |group: &mut Automaton| {
                fact.tracks().iter().filter(is_open).any(|track| group.tracks().contains(track))
            };
            let linked: Vec<Automaton> = groups.extract_if(.., is_linked).collect();
            groups.push(linked.iter().try_fold(fact, |all, group| all.and(group, control))?);
        }
        let (mut guard, mut steps) = (Automaton::constant(numeration, true), Vec::new());
        for group in groups {
            let any = group.exists(is_choice, control)?;
            let heaps: Vec<usize> = (0..heaps).filter(|&heap| any.tracks().contains(&after(heap))).collect();
            if heaps.is_empty() {
                guard = guard.and(&any, control)?;
                continue;
            }
            let keeping = heaps.iter().try_fold(any.clone(), |kept, &heap| {
                kept.and(
                    &Automaton::in_each_column(numeration, [before(heap), after(heap)], |[a, b]| a == b, control)?,
                    control,
                )
            })?;
            steps.push(Step { changing: any.without(&keeping, control)?, heaps, any, keeping });
        }
        Ok(Self { guard, steps })
    }

    pub fn bytes(&self) -> usize {
        let step = |step: &Step| step.any.bytes() + step.changing.bytes() + step.keeping.bytes();
        self.guard.bytes() + self.steps.iter().map(step).sum::<usize>()
    }

    /// A set of positions, said of what this move leaves.
    fn of_result(&self, set: &Automaton) -> Automaton {
        let is_moved = |heap: usize| self.steps.iter().any(|step| step.heaps.contains(&heap));
        set.renamed(|track| if is_moved(track / 2) { after(track / 2) } else { track })
    }

    /// The positions from which this move leads into a set.
    ///
    /// It undoes one step at a time. `changed` holds where those undone so far changed something, and `kept` where not.
    pub fn sources(&self, set: &Automaton, control: &Control) -> Result<Automaton> {
        let (mut kept, mut changed) = (self.of_result(set), Automaton::constant(set.numeration(), false));
        for (index, step) in self.steps.iter().enumerate() {
            let undo = |set: &Automaton, relation: &Automaton| {
                set.and(relation, control)?.exists(|track| step.heaps.iter().any(|&heap| track == after(heap)), control)
            };
            let first_changed = undo(&kept, &step.changing)?;
            changed = if changed.is_empty() {
                first_changed
            } else {
                undo(&changed, &step.any)?.or(&first_changed, control)?
            };
            if index + 1 < self.steps.len() {
                kept = undo(&kept, &step.keeping)?;
            }
        }
        changed.and(&self.guard, control)
    }

    /// The moves from one set into another. It has a track for after the move only for the heaps that can change.
    pub fn between(&self, from: &Automaton, into: &Automaton, control: &Control) -> Result<Automaton> {
        let everything = Automaton::constant(from.numeration(), true);
        let any = self.steps.iter().try_fold(everything.clone(), |all, step| all.and(&step.any, control))?;
        let keeping = self.steps.iter().try_fold(everything, |all, step| all.and(&step.keeping, control))?;
        any.without(&keeping, control)?
            .and(&self.guard, control)?
            .and(from, control)?
            .and(&self.of_result(into), control)
    }
}
