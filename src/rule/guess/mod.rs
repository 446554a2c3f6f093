//! The hunt for a theorem: guesses from larger and larger tables, each put to the prover. Nothing here need be trusted.

mod beatty;
mod formula;
mod measure;
mod positions;
mod quantity;
mod sample;
mod states;
mod symmetry;

use foldhash::HashMap;

use super::language::parse;
use super::program::Program;
use super::proof::{Measure, Proof, Prover, natural_base};
use crate::automata::{Automaton, Numeration};
use crate::game::Play;
use crate::run::{Control, Error, Result};
use formula::Guess;
pub(super) use measure::measure;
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

/// The set of P-positions, and a claim that gives it.
pub(super) struct Found {
    pub proof: Proof,
    pub formula: Option<String>,
}

/// The likeliest first. Bases 4, 8 and 9 can say nothing that 2 and 3 cannot.
fn numerations() -> impl Iterator<Item = Numeration> {
    let usual = [(1, 2), (1, 1), (2, 3), (2, 1), (3, 1), (4, 1)];
    let bases = [5, 6, 7, 10].map(|base| (base - 1, base));
    let others = (2..=6).flat_map(|a| (1..=a).map(move |c| (a, c))).filter(move |factors| !usual.contains(factors));
    usual.into_iter().chain(bases).chain(others).filter_map(|(a, c)| Numeration::recurrence(a, c))
}

/// Runs work that may well fail, in so many steps. Meeting a limit gives `None`.
fn attempt<T>(steps: u64, control: &Control, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match control.within_work(steps, || control.ledger.account(&mut (), |()| 0, |()| work())) {
        Err(Error::Limit { .. }) => {
            control.ledger.take_shortage();
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// `names` has one for the pass too. It is `None` if no guess is proved within the limits.
pub(super) fn hunt(program: &Program, names: &[String], play: Play, control: &Control) -> Result<Option<Found>> {
    let mut found = None;
    let base = natural_base(&program.syntax, None);
    let whole = || {
        attempt(u64::MAX, control, || {
            let prover = Prover::new(&program.syntax, names.len() > program.arity(), base, control)?;
            let (measure, bounds) = (measure(&prover, control)?, Bounds::of(&prover, control)?);
            let provers = [(base, Some(prover))].into_iter().collect();
            let (tried, unfinished, columns, least_side_to_fit) = Default::default();
            Hunt {
                program,
                names,
                play,
                control,
                base,
                measure,
                bounds,
                provers,
                tried,
                unfinished,
                columns,
                least_side_to_fit,
            }
            .run(&mut found)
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
    names: &'a [String],
    play: Play,
    control: &'a Control,
    /// The numeration of formulas.
    base: Numeration,
    measure: Measure,
    bounds: Bounds,
    /// `None` where the rule cannot be stated.
    provers: HashMap<Numeration, Option<Prover>>,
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
    fn run(&mut self, found: &mut Option<Found>) -> Result<()> {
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
                && let Some(proof) = self.by_beatty(&sample)?
            {
                // No formula has an irrational slope.
                *found = Some(Found { proof, formula: None });
                return Ok(());
            }
            if fits_formula
                && side >= self.least_side_to_fit
                && let Some(with_formula) = self.by_formula(&sample, found.as_ref())?
            {
                *found = Some(with_formula);
                return Ok(());
            }
            if found.is_none() {
                *found = self.by_states(&sample)?.map(|proof| Found { proof, formula: None });
            }
        }
        self.unfinished.sort_by_key(Automaton::bytes);
        for set in std::mem::take(&mut self.unfinished) {
            if found.is_none() {
                *found = self.judge(set, control.work_left())?.map(|proof| Found { proof, formula: None });
            }
        }
        Ok(())
    }

    fn spent(&self) -> u64 {
        self.control.limits.work.saturating_sub(self.control.work_left())
    }

    fn by_formula(&mut self, sample: &Sample, known: Option<&Found>) -> Result<Option<Found>> {
        let control = self.control;
        let guess = || formula::guess(self.program, self.names, &self.bounds, sample, control);
        let formula = match attempt(control.work_left() / 8, control, guess)? {
            Some(Guess::Formula(formula)) => formula,
            Some(Guess::NoFit) => return Ok(None),
            // Only a far larger table, which shows a longer period, is likely to give a shorter one.
            Some(Guess::TooLong) | None => {
                self.least_side_to_fit = 2 * sample.side;
                return Ok(None);
            }
        };
        let Some(Some(prover)) = self.provers.get(&self.base) else { return Ok(None) };
        let set = match attempt(control.work_left() / 4, control, || {
            prover.set_of(&parse::claim(&formula, self.names)?, control)
        }) {
            Ok(Some(set)) => set,
            // It has a bit operation, and the rule a power of another base.
            Ok(None) | Err(Error::Rules(_)) => return Ok(None),
            Err(error) => return Err(error),
        };
        let proof = match known.map(|known| &known.proof).filter(|proof| proof.set().numeration() == self.base) {
            Some(proof) => (*proof.set() == set).then(|| proof.clone()),
            None => self.judge(set, control.work_left() / 3 * 2)?,
        };
        Ok(proof.map(|proof| Found { proof, formula: Some(formula) }))
    }

    fn by_beatty(&mut self, sample: &Sample) -> Result<Option<Proof>> {
        for numeration in (1..).map_while(|a| Numeration::recurrence(a, 1)) {
            if let Some(set) = beatty::guess(sample, numeration, self.control)? {
                return self.judge(set, self.control.work_left() / 2);
            }
        }
        Ok(None)
    }

    fn by_states(&mut self, sample: &Sample) -> Result<Option<Proof>> {
        let control = self.control;
        for numeration in [self.base].into_iter().chain(numerations()) {
            let columns = states::columns(numeration, sample.side);
            let is_stated = !matches!(self.provers.get(&numeration), Some(None));
            let least = if numeration == self.base { LEAST_COLUMNS.0 } else { LEAST_COLUMNS.1 };
            if columns < least || !is_stated || self.columns.insert(numeration, columns) == Some(columns) {
                continue;
            }
            let earlier = self.unfinished.extract_if(.., |set| set.numeration() == numeration).next();
            let guess = attempt(control.work_left() / 4, control, || states::guess(sample, numeration, control))?;
            let Some(Some(set)) = guess else { continue };
            let steps = if earlier.as_ref() == Some(&set) { u64::MAX } else { FIRST_TRY + self.spent() };
            if let Some(proof) = self.judge(set, steps.min(control.work_left() / 3 * 2))? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    fn judge(&mut self, set: Automaton, steps: u64) -> Result<Option<Proof>> {
        let (numeration, control) = (set.numeration(), self.control);
        if self.tried.get(&set).is_some_and(|&had| had >= steps / 2) {
            return Ok(None);
        }
        let verdict = attempt(steps, control, || {
            if !self.provers.contains_key(&numeration) {
                let prover = match Prover::new(
                    &self.program.syntax,
                    self.names.len() > self.program.arity(),
                    numeration,
                    control,
                ) {
                    Err(Error::Rules(_)) => None,
                    made => Some(made?),
                };
                self.provers.insert(numeration, prover);
            }
            self.provers[&numeration]
                .as_ref()
                .map(|prover| prover.judge(&set, &self.measure, self.play, control))
                .transpose()
        })?;
        match verdict {
            Some(Some(Ok(proof))) => return Ok(Some(proof)),
            Some(_) => self.tried.insert(set, u64::MAX),
            None => {
                self.unfinished.push(set.clone());
                self.tried.insert(set, steps)
            }
        };
        Ok(None)
    }
}
