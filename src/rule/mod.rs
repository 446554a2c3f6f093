//! Games that are written as formulas: the language, the moves that it gives, its tables and its theorems.

mod guess;
mod known;
mod language;
mod moves;
mod program;
mod proof;
mod queries;
mod reach;
mod tables;
#[cfg(test)]
mod tests;
mod theorem;
mod unasked;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::explain::{Explain, Explanation};
use crate::game::{CacheInfo, Counted, FoundRule, ImpartialGame, Internals, Options, Play, Tabulation, own_internals};
use crate::nimber::Nimber;
use crate::run::{Control, Error, Result, Store, brief};
use known::Known;
use language::number::{Fault, Number};
use language::parse;
pub(crate) use language::parse::{MAX_LENGTH, MAX_NAMES};
use moves::loops::{Halt, Lister, Loops, Run};
use program::Program;
#[cfg(feature = "python")]
pub(crate) use tables::Cells;
use tables::{Kept, Question};
pub use theorem::{Theorem, Verdict};

/// A game that is written as a formula: the names of a position, and what each kind of move leaves of them.
///
/// ```
/// use nimgames::{Outcome, Rule, Solver, heaps};
///
/// let mut wythoff = Solver::new(Rule::new("a, b -> a - k, b; a, b - k; a - k, b - k")?);
/// assert_eq!(wythoff.outcome(&[heaps([3, 5])])?, Outcome::P);
/// assert_eq!(wythoff.value_table(&[2, 3])?, [0, 1, 2, 1, 2, 0]);
/// # Ok::<(), nimgames::Error>(())
/// ```
///
/// A position is one natural number for each name. Any other name in an option is a natural number that the mover chooses,
/// and `if` adds a condition. A result is an option if it has no negative entry, lies in the domain, which is a condition
/// before the arrow, and differs from the position. Expressions are Python's, and exact.
///
/// Rules that differ only in spacing and comments are equal, and print alike.
#[derive(Clone)]
pub struct Rule {
    program: Arc<Program>,
    has_pass: bool,
    kept: Store<Kept>,
    known: Store<Known>,
}

type Position = Vec<BigUint>;

impl Rule {
    /// Reads a rule.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`], which shows the line with a mark under the fault.
    pub fn new(text: &str) -> Result<Self> {
        Ok(Self {
            program: Program::new(parse::rule(text)?)?.into(),
            has_pass: false,
            kept: Store::default(),
            known: Store::default(),
        })
    }

    /// The names of a position's numbers.
    pub fn names(&self) -> &[String] {
        &self.program.syntax.names
    }

    /// The same game with no move where a condition on the names holds.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] if that is not a condition on these names.
    pub fn ending_at(&self, condition: &str) -> Result<Self> {
        let ending = parse::condition(condition, self.names())?;
        Ok(Self { has_pass: self.has_pass, ..Self::new(&self.program.syntax.spell(Some(&ending)))? })
    }

    /// The same game with one pass, which either player may use, but not where there is no move.
    ///
    /// A position has one more number at its end: 1 while the pass is there, and 0 once it is spent. A table has no axis
    /// for that, and is of the positions with the pass.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] if the game has a pass already.
    pub fn with_pass(&self) -> Result<Self> {
        match self.has_pass {
            true => Err(Error::Rules("this game has a pass already".into())),
            false => Ok(Self { has_pass: true, ..self.clone() }),
        }
    }

    /// The normal spelling, without the pass.
    pub(crate) fn text(&self) -> &str {
        &self.program.text
    }

    pub(crate) fn has_pass(&self) -> bool {
        self.has_pass
    }

    /// Whether these numbers, one for each name, lie in the domain.
    pub(crate) fn has(&self, numbers: &[BigUint]) -> Result<bool> {
        let Some(domain) = &self.program.syntax.domain else { return Ok(true) };
        domain.expr.holds(&signed(numbers)).map_err(|fault| self.program.error(fault.into(), None, numbers))
    }

    /// The numbers that the names stand for, and whether the pass is there.
    pub(crate) fn checked<'a>(&self, position: &'a [BigUint]) -> Result<(&'a [BigUint], bool)> {
        let (numbers, rest) = position.split_at(self.program.arity().min(position.len()));
        let fault = match (rest, self.has_pass) {
            _ if position.len() != self.program.arity() + usize::from(self.has_pass) => {
                let given = position.len().saturating_sub(self.has_pass.into());
                format!(
                    "a position of this game has a number for each of {}, and not {given} numbers",
                    brief(self.names().join(", "))
                )
            }
            ([pass], true) if pass.bits() > 1 => "the last number says whether the pass is there, and is 0 or 1".into(),
            _ if self.has(numbers)? => return Ok((numbers, rest.iter().any(|pass| pass.bits() == 1))),
            _ => {
                let domain = self.program.syntax.domain.as_ref().map_or("", |domain| &domain.text);
                format!("{} is outside the domain, which is {}", brief(program::name(numbers)), brief(domain))
            }
        };
        Err(Error::Position(fault))
    }

    /// Shows `push` the results of some cases, or returns the index of the case that halted, with the reason.
    fn list<N: Number>(
        cases: &[Loops<N>],
        position: &[N],
        control: &Control,
        mut push: impl FnMut(Position) -> Result<()>,
    ) -> Result<(), (usize, Halt)> {
        let mut lister = Lister::new(control);
        lister.start_at(position);
        let mut visit = |result: &[N]| match result == position {
            true => Ok(()),
            false => Ok(push(result.iter().map(|entry| entry.clone().into().into_parts().1).collect())?),
        };
        cases.iter().enumerate().try_for_each(|(index, case)| {
            case.list(&mut lister, &mut |run: Run<'_, N>| run.for_each(&mut visit)).map_err(|halt| (index, halt))
        })
    }
}

fn signed(numbers: &[BigUint]) -> Vec<BigInt> {
    numbers.iter().cloned().map(BigInt::from).collect()
}

fn in_words(numbers: &[BigUint]) -> Option<Vec<i64>> {
    numbers.iter().map(BigUint::to_i64).collect()
}

impl ImpartialGame for Rule {
    type Position = Position;
    type Move = ();

    fn options(&self, position: &Position, out: &mut Options<'_, Position, ()>) -> Result<()> {
        let ((numbers, has_pass), control, program) = (self.checked(position)?, out.control(), &*self.program);
        // Only a long list is worth counting ahead.
        const LONG_LIST: u32 = 1 << 14;
        let mut count = 0;
        let mut push = |mut result: Position| {
            count += 1;
            if count == u64::from(LONG_LIST) {
                let all = reach::least_options(program, numbers, control)?;
                out.announce(&(all.max(LONG_LIST.into()) - LONG_LIST))?;
            }
            result.extend_from_slice(&position[numbers.len()..]);
            out.push((), result)
        };
        // Big integers take over at the first case that does not fit machine words. It may then give some options twice.
        let in_words = program.small.as_ref().zip(in_words(numbers));
        let listed = match in_words.map(|(small, numbers)| Self::list(&small.cases, &numbers, control, &mut push)) {
            None => Self::list(&program.exact, &signed(numbers), control, &mut push),
            Some(Err((first, Halt::Fault(Fault::Overflow) | Halt::Unbounded(_)))) => {
                Self::list(&program.exact[first..], &signed(numbers), control, &mut push)
                    .map_err(|(index, halt)| (first + index, halt))
            }
            Some(listed) => listed,
        };
        listed.map_err(|(index, halt)| program.error(halt, Some(program.exact[index].clause), numbers))?;
        if has_pass && count > 0 { out.push((), [numbers, &[BigUint::ZERO]].concat()) } else { Ok(()) }
    }

    fn known_grundy(&self, position: &Position, control: &Control) -> Result<Option<Nimber>> {
        Ok(self.tabulated(position, Tabulation::Value(Play::Normal), control)?.map(|value| u64::from(value).into()))
    }

    fn known_misere_grundy(&self, position: &Position, control: &Control) -> Result<Option<Nimber>> {
        Ok(self.tabulated(position, Tabulation::Value(Play::Misere), control)?.map(|value| u64::from(value).into()))
    }

    fn moves_to_value(
        &self,
        position: &Position,
        value: &Nimber,
        play: Play,
        out: &mut Options<'_, Position, ()>,
    ) -> Result<bool> {
        let moves = if value.is_zero() { self.far_moves(position, play, out.control())? } else { None };
        moves.map_or(Ok(false), |moves| known::push_moves(&moves, position, out).map(|()| true))
    }

    fn name(&self, position: &Position) -> String {
        match position.split_last().filter(|_| self.has_pass) {
            Some((pass, numbers)) if pass.bits() == 0 => format!("{} with the pass spent", program::name(numbers)),
            Some((_, numbers)) => program::name(numbers),
            None => program::name(position),
        }
    }

    fn owned_bytes(&self, position: &Position) -> usize {
        16 + position.capacity() * size_of::<BigUint>()
            + position.iter().map(|number| number.bits() as usize / 8).sum::<usize>()
    }

    fn cache_info(&self) -> CacheInfo {
        self.kept.lock().cache_info() + self.known.lock().cache_info()
    }

    fn clear_cache(&self) {
        self.kept.clear();
        self.known.clear();
    }

    own_internals!();
}

impl Internals<Position, ()> for Rule {
    fn tabulated(&self, position: &Position, what: Tabulation, control: &Control) -> Result<Option<u32>> {
        let (numbers, has_pass) = self.checked(position)?;
        let by_table = || {
            let mut kept = self.kept.lock();
            let was_searching = kept.is_searching(control);
            let answer = kept.answer(&self.program, Question { what, has_pass }, in_words(numbers).as_deref(), control);
            answer.map(|answer| (answer, was_searching))
        };
        let Tabulation::Outcome(play) = what else { return Ok(by_table()?.0) };
        let stored = self.known.lock().stored(play);
        let theorem = match stored {
            Some(theorem) => Some(theorem),
            None => match by_table()? {
                (None, false) => self.theorem_for(position, play, control)?,
                (answer, _) => return Ok(answer),
            },
        };
        theorem.map(|theorem| Ok((!theorem.contains_within(position, control)?).into())).transpose()
    }

    fn least_reach(&self, position: &Position, _: Counted, control: &Control) -> Result<u128> {
        reach::least_positions(&self.program, self.checked(position)?.0, control)
    }

    fn misere_rule(&self, sum: &[Position], control: &Control) -> Result<FoundRule<'_, Position, ()>> {
        self.far_misere_rule(sum, control)
    }

    fn rules_key(&self) -> Option<String> {
        Some(format!("rule {self}"))
    }
}

impl Explain for Rule {
    fn part(&self) -> String {
        "position".into()
    }

    fn reason(&self, position: &Position, _: Option<&[Position]>, play: Play, out: &mut Explanation) -> bool {
        let theorem = self.known.lock().stored(play);
        let Some((theorem, Ok(is_p))) = theorem.as_ref().map(|theorem| (theorem, theorem.contains(position))) else {
            return false;
        };
        let [statement, proof] = theorem.sentences();
        out.say(format!("A theorem settles it. {statement}"));
        out.say(proof);
        out.say(format!("{} is {}one of them.", self.name(position), if is_p { "" } else { "not " }));
        true
    }

    fn describe(&self, position: &Position, (): &(), leaves: &[Position]) -> String {
        match leaves {
            [after] if self.has_pass && after.last() != position.last() => "pass".into(),
            _ => format!(
                "move from {} to {}",
                self.name(position),
                leaves.iter().map(|after| self.name(after)).collect::<String>()
            ),
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

/// The normal spelling, which parses back. The language has no pass, so that is added in words.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text(), if self.has_pass() { ", with a pass" } else { "" })
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.to_string()).finish()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.program.text, self.has_pass) == (&other.program.text, other.has_pass)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.program.text, self.has_pass).hash(state);
    }
}
