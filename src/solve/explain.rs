//! The reasoning behind an outcome.

use std::slice::from_ref;

use num_bigint::BigUint;

use super::Solver;
use super::typed::MoveIn;
use crate::explain::{Explain, Explanation, MAX_ROWS, Wording, words};
use crate::game::{ImpartialGame, Outcome, Play, Private};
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

    /// Adds a table of the options of a sum, and returns the value of each.
    pub(super) fn list_option_values<T: std::fmt::Display>(
        &mut self,
        sum: &[G::Position],
        heading: &str,
        value: impl Fn(&mut Self, &[G::Position]) -> Result<T>,
        words: Words<'_, G>,
        out: &mut Explanation,
    ) -> Result<Vec<T>> {
        let name = |solver: &Self, sum: &[G::Position]| match sum {
            [] => "nothing".into(),
            _ => sum.iter().map(|part| solver.name_in(words, part)).collect::<Vec<_>>().join(" + "),
        };
        let (mut rows, mut values) = (Vec::new(), Vec::new());
        for option in self.options(sum)?.iter().filter_map(|found| found.apply(sum)) {
            let its = value(self, &option)?;
            if rows.len() < MAX_ROWS {
                rows.push([name(self, &option), its.to_string()]);
            }
            values.push(its);
        }
        let whole = brief(name(self, sum));
        if values.is_empty() {
            out.say(format!("There is no move from {whole}."));
        } else {
            out.say(format!("The options of {whole}:"));
            out.option_values(heading, rows, values.len().saturating_sub(MAX_ROWS));
        }
        Ok(values)
    }

    fn show_mex(&mut self, sum: &[G::Position], words: Words<'_, G>, out: &mut Explanation) -> Result<()> {
        let heading = if self.play == Play::Normal { "value" } else { "misère value" };
        let value = |solver: &mut Self, sum: &[G::Position]| solver.table([sum]).map(|mut values| values.remove(0));
        let values = self.list_option_values(sum, heading, value, words, out)?;
        let own = value(self, sum)?;
        out.say(match values.is_empty() {
            true => format!("So its {heading} is {own}."),
            false => {
                format!("The mex of these, which is the least number that is missing, is {own}. That is its {heading}.")
            }
        });
        Ok(())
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
        out.say(match (outcome, best) {
            (Outcome::P, _) => "So this is a P-position: the player to move loses.",
            (Outcome::N, None) => "So this is an N-position: the player to move has no move, and has won.",
            (Outcome::N, Some(_)) => "So this is an N-position: the player to move wins.",
            (Outcome::D, _) => "So this is a D-position: neither player can force a win.",
        });
        let Some(best) = best else { return };
        let own_words = || {
            let description = self.game.describe(&sum[best.index], &best.label, best.leaves());
            words::locate(&self.game.part(), best.index, sum.len(), description)
        };
        let description = words.map_or_else(own_words, |words| words.describe(best.index, &best.label, best.leaves()));
        out.say(format!("A {} move: {description}.", if outcome == Outcome::D { "drawing" } else { "winning" }));
    }

    fn reason_by_values(&mut self, sum: &[G::Position], words: Words<'_, G>, out: &mut Explanation) -> Result<()> {
        let (play, part) = (self.play, self.game.part());
        let Some(tameness) = self.ask(sum, &mut |query, sum| query.tameness(sum, play))? else {
            if let Some(reason) = self.ask_game(|game, control| {
                Ok(game.internals(Private).misere_rule(sum, control)?.map(|rule| rule.reason()))
            })? {
                out.say(reason);
                return Ok(());
            }
            out.say(
                "No rule is known here that gives the misère outcome from values, so the game was searched as a whole. \
                 A position is P when it has a move, and every move leads to an N-position.",
            );
            return Ok(());
        };
        let total = self.grundy(sum)?;
        out.say(self.game.value_rule().unwrap_or_else(|| {
            format!("The Grundy value of a {part} is the least number that is not the value of one of its options.")
        }));
        let mut rows: Vec<(String, BigUint)> = Vec::new();
        for position in sum.iter().take(MAX_ROWS) {
            rows.push((self.name_in(words, position), self.grundy(from_ref(position))?.into()));
        }
        if sum.len() > MAX_ROWS {
            rows.push((format!("{} more", sum.len() - MAX_ROWS), self.grundy(&sum[MAX_ROWS..])?.into()));
        }
        match rows.as_slice() {
            [(name, value)] => out.say(format!("The value of {name} is {value}.")),
            _ => {
                out.say("The values add in binary with no carry, which is their nim-sum:");
                out.nim_sum(&part, &rows);
            }
        }
        out.say(words::rule_for_value(&total, play, tameness, &self.game.fickle_rule()));
        Ok(())
    }
}
