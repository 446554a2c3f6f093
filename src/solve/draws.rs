//! The queries for games in which play can return to a position.

use super::explain::Words;
use super::graph::PartId;
use super::loopy::{Loopy, LoopyValue, Need};
use super::stores::StoreKind;
use super::typed::MoveIn;
use super::view::{GraphKind, Sum};
use super::{Query, Solver};
use crate::explain::{Explain, Explanation, words};
use crate::game::{ImpartialGame, Outcome, Play};
use crate::run::Result;

impl Query<'_> {
    fn loopy<T>(
        &mut self,
        sum: Sum<'_>,
        play: Play,
        need: Need,
        work: &mut dyn FnMut(&mut Loopy<'_>, &[PartId]) -> Result<T>,
    ) -> Result<T> {
        let (parts, budget) = (self.game.parts(GraphKind::Loopy), &self.budget);
        let store = Loopy { parts, memo: &mut self.stores.loopy, budget, play };
        let result = budget.growing(store, |loopy| loopy.about(sum, need, work));
        self.stores.failed = result.is_err().then_some(StoreKind::Loopy);
        result
    }
}

/// The queries of a solver for a game with cycles, in which endless play is a draw. [`Solver::loopy`] gives it.
///
/// They use no shortcut but [`canonical`](ImpartialGame::canonical). For one position that never splits, they stop as soon
/// as a win or a loss is settled. A draw, a value and a sum need every position that play can reach.
///
/// ```
/// use nimgames::{LoopyValue, Outcome, Rule, Solver, heaps};
///
/// let mut solver = Solver::new(Rule::new("n if n < 4 -> n - 1 if n != 2; n + 1 if n > 0")?);
/// assert_eq!(solver.loopy().outcome(&[heaps([1])])?, Outcome::N);
/// assert_eq!(solver.loopy().outcome(&[heaps([2])])?, Outcome::D);
/// assert_eq!(solver.loopy().grundy(&[heaps([1])])?, LoopyValue::Infinite(vec![0]));
/// # Ok::<(), nimgames::Error>(())
/// ```
///
/// # Errors
///
/// Those of the solver's other queries, except that a cycle is none. A move that leaves several parts, one of which can
/// return to the position, is an [`Error::Rules`](crate::Error::Rules).
pub struct LoopyQueries<'a, G: ImpartialGame>(&'a mut Solver<G>);

impl<G: ImpartialGame + std::fmt::Debug> std::fmt::Debug for LoopyQueries<'_, G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LoopyQueries").field(&self.0).finish()
    }
}

impl<G: ImpartialGame> Solver<G> {
    /// The queries that allow cycles. They share this solver's kind of play, limits and cache.
    pub fn loopy(&mut self) -> LoopyQueries<'_, G> {
        LoopyQueries(self)
    }
}

#[expect(clippy::missing_errors_doc, reason = "they are the same for every query")]
impl<G: ImpartialGame> LoopyQueries<'_, G> {
    fn ask<T>(
        &mut self,
        sum: &[G::Position],
        need: Need,
        mut work: fn(&mut Loopy<'_>, &[PartId]) -> Result<T>,
    ) -> Result<T> {
        let play = self.0.play;
        self.0.ask(sum, &mut |query, sum| query.loopy(sum, play, need, &mut work))
    }

    /// Smith's generalized Grundy value, which is that of normal play.
    pub fn grundy(&mut self, sum: &[G::Position]) -> Result<LoopyValue> {
        self.ask(sum, Need::WholeGraph, |loopy, nodes| loopy.value(nodes))
    }

    /// Who wins, if anyone. For one position that never splits, it takes time linear in the moves.
    pub fn outcome(&mut self, sum: &[G::Position]) -> Result<Outcome> {
        self.ask(sum, Need::Outcome, |loopy, nodes| loopy.outcome(nodes))
    }

    /// The moves left when the winner hurries and the loser delays, or `None` for a draw.
    pub fn remoteness(&mut self, sum: &[G::Position]) -> Result<Option<u64>> {
        self.ask(sum, Need::Remoteness, |loopy, nodes| loopy.remoteness(nodes))
    }

    /// The moves that win and make progress: a player who always makes one of them wins in the end.
    ///
    /// Some other moves to P-positions may lead round in circles. From one position that never splits, and in misère play,
    /// these are the quickest wins.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        self.best_moves(sum, Outcome::N, None)
    }

    /// One of those moves, if there is one.
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<MoveIn<G>>> {
        Ok(self.best_moves(sum, Outcome::N, Some(1))?.pop())
    }

    /// From a drawn position, the moves that keep the draw. From any other there are none.
    pub fn drawing_moves(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        self.best_moves(sum, Outcome::D, None)
    }

    /// The first `most` of the best moves, if the sum has this outcome.
    pub(crate) fn best_moves(
        &mut self,
        sum: &[G::Position],
        outcome: Outcome,
        most: Option<usize>,
    ) -> Result<Vec<MoveIn<G>>> {
        let (play, need) = (self.0.play, if outcome == Outcome::N { Need::Remoteness } else { Need::Outcome });
        self.0.gather(sum, most, &mut |query, sum, found| {
            query.loopy(sum, play, need, &mut |loopy, nodes| loopy.best_moves(nodes, outcome, found))
        })
    }

    /// Who wins and why, as a textbook would put it.
    pub fn explain(&mut self, sum: &[G::Position]) -> Result<Explanation>
    where
        G: Explain,
    {
        self.explain_with(sum, false, None)
    }

    /// The same, with the options and their values, or in misère play their outcomes.
    pub fn explain_steps(&mut self, sum: &[G::Position]) -> Result<Explanation>
    where
        G: Explain,
    {
        self.explain_with(sum, true, None)
    }

    pub(crate) fn explain_with(
        &mut self,
        sum: &[G::Position],
        has_steps: bool,
        words: Words<'_, G>,
    ) -> Result<Explanation>
    where
        G: Explain,
    {
        let (play, outcome, mut out) = (self.0.play, self.outcome(sum)?, Explanation::default());
        out.say(format!("{} Endless play is a draw.", words::convention(play)));
        if has_steps && play == Play::Normal {
            self.0.list_option_values(
                sum,
                "value",
                |solver, option| Ok(solver.loopy().grundy(option)?.to_string()),
                words,
                &mut out,
            )?;
        } else if has_steps {
            self.0.list_option_values(
                sum,
                "outcome",
                |solver, option| Ok(solver.loopy().outcome(option)?.to_string()),
                words,
                &mut out,
            )?;
        }
        if sum.len() > 1 && play == Play::Normal {
            out.say(format!(
                "Each {} has a generalized value: a number, or ∞ with the numbers that it can move to. They add up to {}. \
                 A sum is P if that is 0, and N if it is another number or can move to 0.",
                self.0.game.part(),
                self.grundy(sum)?
            ));
        } else {
            out.say(
                "Working back from the ends of play, a position is N once it has a move to P, and P once all its moves are \
                 to N. Those that never become either are drawn.",
            );
        }
        let best = if outcome == Outcome::P { None } else { self.best_moves(sum, outcome, Some(1))?.pop() };
        self.0.conclude(sum, outcome, best.as_ref(), words, &mut out);
        Ok(out)
    }
}
