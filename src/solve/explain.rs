//! The reasoning behind an outcome.

use std::ops::Range;
use std::slice::from_ref;

use num_bigint::BigUint;

use super::Solver;
use super::typed::MoveIn;
use crate::explain::{Explain, Explanation, MAX_ROWS, Wording, words};
use crate::game::{ImpartialGame, Outcome, Play, Private};
use crate::nimber::Nimber;
use crate::run::{Result, brief};

/// The caller's words, or `None` for the game's own.
pub(super) type Words<'a, G> = Option<&'a dyn Wording<<G as ImpartialGame>::Position, <G as ImpartialGame>::Move>>;

#[expect(clippy::missing_errors_doc, reason = "they are the same for every query")]
impl<G: Explain> Solver<G> {
    /// Who wins and why, as a textbook would put it.
    ///
    /// ```
    /// use nimgames::{BigUint, Nim, Solver};
    ///
    /// let text = Solver::new(Nim).explain(&[3u8, 4, 5].map(BigUint::from))?.to_string();
    /// assert!(text.contains("1st heap: take 2 from 3, leaving 1"));
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    pub fn explain(&mut self, sum: &[G::Position]) -> Result<Explanation> {
        self.explain_with(sum, false, None)
    }

    /// The same, with the options, their values and the mex: of each position, or in misère play of the whole sum.
    pub fn explain_steps(&mut self, sum: &[G::Position]) -> Result<Explanation> {
        self.explain_with(sum, true, None)
    }

    fn name_in(&self, words: Words<'_, G>, position: &G::Position) -> String {
        words.map_or_else(|| self.game.name(position), |words| words.name(position))
    }

    /// Adds a table of the options of a sum, each with its value, and returns whether there are any.
    pub(super) fn list_option_values(
        &mut self,
        sum: &[G::Position],
        heading: &str,
        value: fn(&mut Self, &[G::Position]) -> Result<String>,
        words: Words<'_, G>,
        out: &mut Explanation,
    ) -> Result<bool> {
        let (options, mut rows) = (self.options(sum)?, Vec::new());
        for option in options.iter().take(MAX_ROWS) {
            let after = option.apply(sum).expect("it is a move in this sum");
            rows.push([self.name_of_sum(words, &after), value(self, &after)?]);
        }
        say_options(self.name_of_sum(words, sum), heading, rows, options.len(), out);
        Ok(!options.is_empty())
    }

    #[inline(never)]
    fn name_of_sum(&self, words: Words<'_, G>, sum: &[G::Position]) -> String {
        joined(sum.len(), &|index| self.name_in(words, &sum[index]))
    }

    #[inline(never)]
    fn value_in_words(&mut self, sum: &[G::Position]) -> Result<String> {
        let play = self.play;
        self.ask(sum, &mut |query, sum| query.value(sum, play)).map(|value| value.to_string())
    }

    fn show_mex(&mut self, sum: &[G::Position], words: Words<'_, G>, out: &mut Explanation) -> Result<()> {
        let heading = if self.play == Play::Normal { "value" } else { "misère value" };
        let has_options = self.list_option_values(sum, heading, Self::value_in_words, words, out)?;
        self.value_in_words(sum).map(|own| say_mex(heading, &own, has_options, out))
    }

    pub(crate) fn explain_with(
        &mut self,
        sum: &[G::Position],
        has_steps: bool,
        words: Words<'_, G>,
    ) -> Result<Explanation> {
        let (play, outcome, winning) = (self.play, self.outcome(sum)?, self.winning_move(sum)?);
        let mut out = Explanation::default();
        out.say(words::convention(play));
        if has_steps && play == Play::Misere {
            self.show_mex(sum, words, &mut out)?;
        } else if has_steps {
            sum.iter().take(MAX_ROWS).try_for_each(|position| self.show_mex(from_ref(position), words, &mut out))?;
        }
        let after = winning.as_ref().map(|winning| winning.leaves());
        if !matches!(sum, [position] if self.game.reason(position, after, play, &mut out)) {
            self.reason_by_values(sum, words, &mut out)?;
        }
        self.conclude(sum, outcome, winning.as_ref(), words, &mut out);
        Ok(out)
    }

    /// `best` is a move that keeps the win or the draw.
    pub(super) fn conclude(
        &self,
        sum: &[G::Position],
        outcome: Outcome,
        best: Option<&MoveIn<G>>,
        words: Words<'_, G>,
        out: &mut Explanation,
    ) {
        let describe = |best: &MoveIn<G>| match words {
            Some(words) => words.describe(best.index, &best.label, best.leaves()),
            None => {
                let description = self.game.describe(&sum[best.index], &best.label, best.leaves());
                words::locate(&self.game.part(), best.index, sum.len(), description)
            }
        };
        say_conclusion(outcome, best.map(describe), out);
    }

    fn reason_by_values(&mut self, sum: &[G::Position], words: Words<'_, G>, out: &mut Explanation) -> Result<()> {
        let play = self.play;
        let Some(tameness) = self.ask(sum, &mut |query, sum| query.tameness(sum, play))? else {
            let reason = |game: &G, control: &_| {
                Ok(game.internals(Private).misere_rule(sum, control)?.map(|rule| rule.reason()))
            };
            return self.ask_game(reason).map(|reason| out.say(reason.unwrap_or_else(|| SEARCHED_WHOLE.into())));
        };
        let (part, value_rule, fickle_rule) = (self.game.part(), self.game.value_rule(), self.game.fickle_rule());
        let total = say_values(&part, value_rule, sum.len(), out, &mut |range| {
            Ok((self.name_in(words, &sum[range.start]), self.grundy(&sum[range])?))
        })?;
        out.say(words::rule_for_value(&total, play, tameness, &fickle_rule));
        Ok(())
    }
}

// The words are apart from the solver, so that they are compiled once.

const SEARCHED_WHOLE: &str = "No rule is known here that gives the misère outcome from values, so the game was searched as \
    a whole. A position is P when it has a move, and every move leads to an N-position.";

fn joined(count: usize, name: &dyn Fn(usize) -> String) -> String {
    if count == 0 { "nothing".into() } else { (0..count).map(name).collect::<Vec<_>>().join(" + ") }
}

fn say_options(whole: String, heading: &str, rows: Vec<[String; 2]>, count: usize, out: &mut Explanation) {
    if count == 0 {
        return out.say(format!("There is no move from {}.", brief(whole)));
    }
    out.say(format!("The options of {}:", brief(whole)));
    out.option_values(heading, rows, count.saturating_sub(MAX_ROWS));
}

fn say_mex(heading: &str, own: &str, has_options: bool, out: &mut Explanation) {
    out.say(match has_options {
        false => format!("So its {heading} is {own}."),
        true => {
            format!("The mex of these, which is the least number that is missing, is {own}. That is its {heading}.")
        }
    });
}

fn say_conclusion(outcome: Outcome, best: Option<String>, out: &mut Explanation) {
    out.say(match (outcome, &best) {
        (Outcome::P, _) => "So this is a P-position: the player to move loses.",
        (Outcome::N, None) => "So this is an N-position: the player to move has no move, and has won.",
        (Outcome::N, Some(_)) => "So this is an N-position: the player to move wins.",
        (Outcome::D, _) => "So this is a D-position: neither player can force a win.",
    });
    if let Some(best) = best {
        out.say(format!("A {} move: {best}.", if outcome == Outcome::D { "drawing" } else { "winning" }));
    }
}

/// Says the values of so many parts, and returns their nim-sum. `ask` gives the name of the first of some, and their value.
fn say_values(
    part: &str,
    value_rule: Option<String>,
    count: usize,
    out: &mut Explanation,
    ask: &mut dyn FnMut(Range<usize>) -> Result<(String, Nimber)>,
) -> Result<Nimber> {
    out.say(value_rule.unwrap_or_else(|| {
        format!("The Grundy value of a {part} is the least number that is not the value of one of its options.")
    }));
    let mut rows = (0..count.min(MAX_ROWS)).map(|index| ask(index..index + 1)).collect::<Result<Vec<_>>>()?;
    if count > MAX_ROWS {
        rows.push((format!("{} more", count - MAX_ROWS), ask(MAX_ROWS..count)?.1));
    }
    let total = rows.iter().fold(Nimber::ZERO, |total, (_, value)| &total + value);
    let rows: Vec<(String, BigUint)> = rows.into_iter().map(|(name, value)| (name, value.into())).collect();
    match rows.as_slice() {
        [(name, value)] => out.say(format!("The value of {name} is {value}.")),
        _ => {
            out.say("The values add in binary with no carry, which is their nim-sum:");
            out.nim_sum(part, &rows);
        }
    }
    Ok(total)
}
