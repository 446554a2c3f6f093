//! Tests a game's shortcuts against its rules.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::fmt::Debug;

use super::Solver;
use crate::game::{ImpartialGame, Plain, Play};
use crate::run::{Error, Result, brief};

/// Asks every query about each of these sums, in both kinds of play, of the game and of [`Plain`], and compares.
///
/// So it tests all that a game says beside its `options`. The sums must be small enough for a plain search. To test a
/// packing, wrap the game in [`Packed`](crate::Packed).
///
/// ```
/// use nimgames::{Cram, Grid, check_shortcuts};
///
/// check_shortcuts(&Cram, [["###/#.#/###".parse::<Grid>()?]])?;
/// # Ok::<(), nimgames::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Rules`] names the first answer that differs, and any other error is that of a query.
pub fn check_shortcuts<G: ImpartialGame, S: Borrow<[G::Position]>>(
    game: &G,
    sums: impl IntoIterator<Item = S>,
) -> Result<()> {
    // As trait objects, so that the solver is compiled once for both.
    let rules_alone = Plain(game);
    let [game, rules_alone]: [&dyn ImpartialGame<Position = _, Move = _>; 2] = [game, &rules_alone];
    let (mut fast, mut plain) = (Solver::new(game), Solver::new(rules_alone));
    for sum in sums {
        for play in [Play::Normal, Play::Misere] {
            let check = Check { game, sum: sum.borrow(), play };
            check.every_query(fast.set_play(play), plain.set_play(play))?;
        }
    }
    Ok(())
}

struct Check<'a, G: ImpartialGame + ?Sized> {
    game: &'a G,
    sum: &'a [G::Position],
    play: Play,
}

impl<G: ImpartialGame + ?Sized> Check<'_, G> {
    fn every_query(&self, fast: &mut Solver<&G>, plain: &mut Solver<&G>) -> Result<()> {
        let sum = self.sum;
        let results = |moves: Vec<super::Move<G::Position, G::Move>>| -> HashSet<_> {
            moves.iter().map(|found| (found.index, found.leaves().to_vec())).collect()
        };
        // First, as a formula must not lean on what another query has stored.
        let first = results(Vec::from_iter(fast.winning_move(sum)?));
        let winning = results(plain.winning_moves(sum)?);
        if !first.is_subset(&winning) || first.is_empty() != winning.is_empty() {
            return Err(self.difference("one winning move", &first, &winning));
        }
        self.compare("the outcome", fast.outcome(sum)?, plain.outcome(sum)?)?;
        self.compare("the value", fast.table([sum])?, plain.table([sum])?)?;
        self.compare("the winning moves", results(fast.winning_moves(sum)?), winning)?;
        self.compare("the remoteness", fast.remoteness(sum)?, plain.remoteness(sum)?)?;
        if self.play == Play::Misere {
            self.compare("the genus", fast.genus(sum)?, plain.genus(sum)?)?;
            return self.compare("the misère form", fast.misere_form(sum)?, plain.misere_form(sum)?);
        }
        // Beside another position, a move may have to reach any value, and not only 0.
        let options = plain.options(sum)?;
        let beside = options.iter().filter_map(|option| Some([sum, &option.apply(sum)?].concat()));
        for larger in beside.step_by(1 + options.len() / 8) {
            let check = Check { sum: &larger, ..*self };
            check.compare(
                "the winning moves",
                results(fast.winning_moves(&larger)?),
                results(plain.winning_moves(&larger)?),
            )?;
        }
        Ok(())
    }

    fn compare<T: Debug + PartialEq>(&self, what: &str, fast: T, plain: T) -> Result<()> {
        if fast == plain { Ok(()) } else { Err(self.difference(what, &fast, &plain)) }
    }

    fn difference(&self, what: &str, fast: &dyn Debug, plain: &dyn Debug) -> Error {
        let names: Vec<String> = self.sum.iter().map(|part| self.game.name(part)).collect();
        let [fast, plain] = [fast, plain].map(|answer| brief(format_args!("{answer:?}")));
        let (at, play) = (brief(names.join(" + ")), if self.play == Play::Misere { "misère" } else { "normal" });
        Error::Rules(format!(
            "for {what} of {at} in {play} play, the shortcuts give {fast}, and the rules alone give {plain}"
        ))
    }
}
