//! The hunt for a theorem: guesses from larger and larger tables, each put to the prover. Nothing here need be trusted.

mod beatty;
mod formula;
mod positions;
mod quantity;
mod ranking;
mod sample;
mod states;
mod symmetry;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::program::Program;
use super::proof::{MoveRelation, Prover, Theorem, natural_base};
use crate::automata::{Automaton, Numeration};
use crate::game::Play;
use crate::run::{Control, Error, Result};
use formula::Guess;
pub(super) use ranking::prover;
use sample::{Bounds, Sample};

/// The cells of the first table and of the largest, and the factor from each table to the next.
const CELLS: (usize, usize) = (1500, 1 << 30);
const GROWTH: usize = 3;
/// The steps that a guess may take to prove, beside those spent so far, until a larger table gives the same guess.
const FIRST_TRY: u64 = 1 << 28;
/// Once there is a theorem, so many more tables are asked for a formula.
const TRIES_FOR_FORMULA: usize = 2;
/// A guess that reads fewer columns has seen too little to merge any states: in the rule's own base, and in the others.
const LEAST_COLUMNS: (usize, usize) = (2, 4);

/// The likeliest first. Bases 4, 8 and 9 can say nothing that 2 and 3 cannot.
fn numerations() -> impl Iterator<Item = Numeration> {
    let usual = [(1, 2), (1, 1), (2, 3), (2, 1), (3, 1), (4, 1)];
    let bases = [5, 6, 7, 10].map(|base| (base - 1, base));
    let others = (2..=6).flat_map(|a| (1..=a).map(move |c| (a, c))).filter(move |factors| !usual.contains(factors));
    usual.into_iter().chain(bases).chain(others).filter_map(|(a, c)| Numeration::recurrence(a, c))
}

/// Runs work that may well fail, in so many steps. Meeting a limit gives `None`.
fn attempt<T>(steps: u64, control: &Control, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let _work_space = control.ledger.reserve(());
    match control.within_work(steps, work) {
        Err(Error::Limit { .. }) => {
            control.ledger.take_shortage();
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// It is `None` if no guess is proved within so many steps, and the limit on memory.
pub(super) fn hunt(program: &Arc<Program>, play: Play, steps: u64, control: &Control) -> Result<Option<Theorem>> {
    let (mut found, base) = (None, natural_base(&program.model, None));
    let whole = || {
        attempt(steps, control, || {
            let (start, relation) = (control.steps_done(), MoveRelation::new(program, base, control)?);
            let (bounds, prover) = (Bounds::of(&relation, control)?, prover(relation, control)?);
            Hunt { program, play, control, base, bounds, prover, start, log: Log::default() }.run(&mut found)
        })
    };
    // The last look at the limit must not lose a theorem.
    match control.as_hunt(whole) {
        Ok(_) | Err(Error::Limit { .. }) => Ok(found),
        Err(error) => Err(error),
    }
}

struct Hunt<'a> {
    program: &'a Program,
    play: Play,
    control: &'a Control,
    /// The numeration of formulas.
    base: Numeration,
    bounds: Bounds,
    prover: Prover,
    /// The count of steps when it began.
    start: u64,
    log: Log,
}

/// What has been tried.
#[derive(Default)]
struct Log {
    /// The numerations in which the rule cannot be stated.
    unstated: HashSet<Numeration>,
    /// The steps that each set has had, or the largest number if it is refuted.
    tried: HashMap<Automaton, u64>,
    /// The last guess in each numeration, if its proof ran out of steps.
    unfinished: Vec<Automaton>,
    /// How many columns the last guess in each numeration read.
    columns: HashMap<Numeration, usize>,
    least_side_to_fit: usize,
}

impl Hunt<'_> {
    /// It writes to `found` as it goes, so that a theorem outlives a limit that is met in looking for its formula.
    fn run(&mut self, found: &mut Option<Theorem>) -> Result<()> {
        let (control, mut last_side, mut tries) = (self.control, 1, TRIES_FOR_FORMULA);
        for cells in std::iter::successors(Some(CELLS.0), |cells| cells.checked_mul(GROWTH))
            .take_while(|&cells| cells <= CELLS.1)
        {
            let side = self.bounds.side_for(cells);
            let fits_formula = self.bounds.extent(side).len <= formula::MOST_CELLS;
            if side <= last_side {
                continue;
            }
            if found.is_some() && !(fits_formula && tries > 0) {
                break;
            }
            (last_side, tries) = (side, tries - usize::from(found.is_some()));
            let sample = attempt(control.work_left() / 4 * 3, control, || {
                Sample::new(self.program, &self.bounds, side, self.play, control)
            });
            let Some(Some(sample)) = sample? else { break };
            if found.is_none()
                && let Some(theorem) = self.by_beatty(&sample)?
            {
                // No formula has an irrational slope.
                *found = Some(theorem);
                return Ok(());
            }
            if fits_formula
                && side >= self.log.least_side_to_fit
                && let Some(with_formula) = self.by_formula(&sample)?
            {
                *found = Some(with_formula);
                return Ok(());
            }
            if found.is_none() {
                *found = self.by_states(&sample)?;
            }
        }
        self.log.unfinished.sort_by_key(Automaton::bytes);
        for set in std::mem::take(&mut self.log.unfinished) {
            if found.is_none() {
                *found = self.propose(set, None, control.work_left())?;
            }
        }
        Ok(())
    }

    fn spent(&self) -> u64 {
        self.control.steps_done() - self.start
    }

    fn by_formula(&mut self, sample: &Sample) -> Result<Option<Theorem>> {
        let control = self.control;
        let guess = || formula::guess(self.program, &self.bounds, sample, control);
        let formula = match attempt(control.work_left() / 8, control, guess)? {
            Some(Guess::Formula(formula)) => formula,
            Some(Guess::NoFit) => return Ok(None),
            // Only a far larger table, which shows a longer period, is likely to give a shorter one.
            Some(Guess::TooLong) | None => {
                self.log.least_side_to_fit = 2 * sample.side;
                return Ok(None);
            }
        };
        match attempt(control.work_left() / 4, control, || self.prover.read(&formula, self.base, control)) {
            Ok(Some((_, set))) => self.propose(set, Some(&formula), control.work_left() / 3 * 2),
            // It has a bit operation, and the rule a power of another base.
            Ok(None) | Err(Error::Rules(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn by_beatty(&mut self, sample: &Sample) -> Result<Option<Theorem>> {
        for numeration in (1..).map_while(|a| Numeration::recurrence(a, 1)) {
            if let Some(set) = beatty::guess(sample, numeration, self.control)? {
                return self.propose(set, None, self.control.work_left() / 2);
            }
        }
        Ok(None)
    }

    fn by_states(&mut self, sample: &Sample) -> Result<Option<Theorem>> {
        let control = self.control;
        for numeration in [self.base].into_iter().chain(numerations()) {
            let columns = states::columns(numeration, sample.side);
            let is_stated = !self.log.unstated.contains(&numeration);
            let least = if numeration == self.base { LEAST_COLUMNS.0 } else { LEAST_COLUMNS.1 };
            if columns < least || !is_stated || self.log.columns.insert(numeration, columns) == Some(columns) {
                continue;
            }
            let earlier = self.log.unfinished.extract_if(.., |set| set.numeration() == numeration).next();
            let guess = attempt(control.work_left() / 4, control, || states::guess(sample, numeration, control))?;
            let Some(Some(set)) = guess else { continue };
            let steps = if earlier.as_ref() == Some(&set) { u64::MAX } else { FIRST_TRY + self.spent() };
            if let Some(theorem) = self.propose(set, None, steps.min(control.work_left() / 3 * 2))? {
                return Ok(Some(theorem));
            }
        }
        Ok(None)
    }

    /// Puts a guess to the prover, unless it has had about as many steps before.
    fn propose(&mut self, set: Automaton, formula: Option<&str>, steps: u64) -> Result<Option<Theorem>> {
        if self.log.tried.get(&set).is_some_and(|&had| had >= steps / 2) {
            return Ok(None);
        }
        match attempt(steps, self.control, || self.prover.prove(self.play, &set, formula, self.control)) {
            Ok(Some(Ok(theorem))) => {
                // A formula for the same set may follow.
                self.log.tried.remove(&set);
                return Ok(Some(theorem));
            }
            Ok(Some(Err(_))) => drop(self.log.tried.insert(set, u64::MAX)),
            Ok(None) => {
                self.log.unfinished.push(set.clone());
                self.log.tried.insert(set, steps);
            }
            Err(Error::Rules(_)) => drop(self.log.unstated.insert(set.numeration())),
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
