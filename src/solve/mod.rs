//! The solver: every query, for any game.
//!
//! | Term | Meaning |
//! |---|---|
//! | sum | Some positions side by side, which is what every query is about |
//! | piece, part | A position that does not split further. A *part* has a number in a move graph |
//! | plain search | One that goes through the move graph and stores exact results |
//! | pruned search | One that asks only whether a value is in a set. It is *packed* if positions are a few words |
//! | store | What one kind of search keeps between calls |
//!
//! Only [`typed`] and the thin methods of [`Solver`] are generic. The [`planner`] and the other searches are compiled once.

mod budget;
mod check;
mod draws;
mod eviction;
mod explain;
mod graph;
mod loopy;
mod moves;
pub(crate) mod packed;
mod pieces;
mod plain;
mod planner;
mod session;
mod stores;
mod sub;
mod typed;
mod view;
mod walk;

use std::borrow::Borrow;
use std::path::PathBuf;

use num_bigint::BigUint;

use crate::game::{CacheInfo, ImpartialGame, Options, Outcome, Play};
use crate::misere::{Genus, MisereForm, Quotient};
use crate::nimber::Nimber;
use crate::run::{Control, Limits, Progress, Result};
use budget::Budget;
pub use check::check_shortcuts;
pub use draws::LoopyQueries;
pub use loopy::LoopyValue;
pub use packed::{Packed, PackedGame};
use planner::Query;
use session::{Memory, MoveWork, Session, Work};
pub(crate) use sub::SubSolver;
pub use typed::Move;
use typed::{Extras, MoveIn};
use view::Sum;

/// Answers questions about a game, and remembers what it finds.
///
/// Every query takes a slice of positions, which stands for their sum: a move is made in exactly one of them.
/// Depth is bounded by the [`Limits`] alone. A solver owns its game, which may be a reference: `Solver::new(&game)`.
///
/// ```
/// use nimgames::{BigUint, Nim, Outcome, Play, Solver};
///
/// let heaps = [1u8, 1, 1].map(BigUint::from);
/// let mut solver = Solver::new(Nim);
/// assert_eq!(solver.outcome(&heaps)?, Outcome::N);
/// assert_eq!(solver.set_play(Play::Misere).outcome(&heaps)?, Outcome::P);
/// # Ok::<(), nimgames::Error>(())
/// ```
///
/// # Errors
///
/// Every query fails in the same ways, and leaves the solver usable: with [`Error::Limit`](crate::Error::Limit) if it
/// would pass one of the limits, [`Error::Cycle`](crate::Error::Cycle) if its search comes back to a position,
/// [`Error::Position`](crate::Error::Position) for a position that the game does not have, or the game's or the
/// observer's own error.
pub struct Solver<G: ImpartialGame> {
    game: G,
    play: Play,
    control: Control,
    memory: Memory<G::Position>,
    extras: Extras<G>,
    checkpoint: Option<PathBuf>,
}

#[expect(clippy::missing_errors_doc, reason = "they are the same for every query")]
impl<G: ImpartialGame> Solver<G> {
    /// A solver for normal play, with the default limits and an empty memo.
    pub fn new(game: G) -> Self {
        Self::with_extras(game, Extras::with_pruning(None))
    }

    /// For a game that has no [`max_moves`](ImpartialGame::max_moves). No pruned search is compiled for it.
    #[cfg(feature = "python")]
    pub(crate) fn unbounded(game: G) -> Self {
        Self::with_extras(game, Extras::NONE)
    }

    fn with_extras(game: G, extras: Extras<G>) -> Self {
        Self {
            game,
            play: Play::Normal,
            control: Control::default(),
            memory: Memory::default(),
            extras,
            checkpoint: None,
        }
    }

    /// The same for your own [`PackedGame`], whose searches then have threads and checkpoints, as the built-in boards do.
    pub fn packed<const WORDS: usize>(game: G) -> Self
    where
        G: PackedGame<WORDS>,
    {
        Self::with_extras(game, Extras::with_pruning(Some(packed::subject::<G, WORDS>)))
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Chooses who wins at the end, for every query but those that name a kind of Grundy value. The memo is kept.
    pub fn set_play(&mut self, play: Play) -> &mut Self {
        self.play = play;
        self
    }

    /// Sets the most threads to use, where `None`, the default, is every core. The count never changes a result.
    pub fn set_threads(&mut self, threads: Option<std::num::NonZeroUsize>) -> &mut Self {
        self.control.threads = threads;
        self
    }

    /// Has values, outcomes and winning moves save their search to a file, and go on from what it holds. `None` ends that.
    ///
    /// The file belongs to one sum in one kind of play, and is replaced only by a whole new one, so a run can be killed at
    /// any moment. A query fails with [`Error::Checkpoint`](crate::Error::Checkpoint) if the file is another's, damaged or
    /// in use, or if the game is neither a built-in board or graph nor [packed](Self::packed).
    pub fn set_checkpoint(&mut self, path: Option<PathBuf>) -> &mut Self {
        self.checkpoint = path;
        self
    }

    /// The limits in force, to read or to change.
    pub fn limits(&mut self) -> &mut Limits {
        &mut self.control.limits
    }

    /// Has `observer` called about forty times a second during long work. An error from it ends the call.
    pub fn observe(&mut self, observer: impl FnMut(Progress) -> Result<()> + Send + 'static) {
        self.control.observe(observer);
    }

    pub(crate) fn play(&self) -> Play {
        self.play
    }

    pub(crate) fn control(&self) -> &Control {
        &self.control
    }

    #[cfg(any(test, feature = "python"))]
    pub(crate) fn control_mut(&mut self) -> &mut Control {
        &mut self.control
    }

    /// Starts a call. One that `saves` has the checkpoint, if one is set, for this kind of play.
    fn session(&mut self, saves: Option<Play>) -> Session<'_, G> {
        let checkpoint = self.checkpoint.as_deref().zip(saves);
        Session::begin(&self.game, self.extras, &mut self.memory, &self.control, checkpoint)
    }

    fn ask<T>(&mut self, sum: &[G::Position], work: &mut Work<'_, T>) -> Result<T> {
        self.session(None).ask(sum, work)
    }

    fn gather(&mut self, sum: &[G::Position], most: Option<usize>, work: &mut MoveWork<'_>) -> Result<Vec<MoveIn<G>>> {
        self.session(None).gather(sum, most, work)
    }

    /// Runs a call that the game answers by itself, and again if it can go on once other stores are freed.
    pub(crate) fn ask_game<T>(&mut self, mut work: impl FnMut(&G, &Control) -> Result<T>) -> Result<T> {
        let (Self { game, extras, memory, control, .. }, mut answer) = (self, None);
        let mut keep = |_: &mut Query<'_>, _: Sum<'_>| work(game, control).map(|found| answer = Some(found));
        Session::begin(game, *extras, memory, control, None).ask(&[], &mut keep)?;
        Ok(answer.expect("the work has run"))
    }

    /// The Grundy value of a sum of positions.
    pub fn grundy(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        self.session(Some(Play::Normal)).ask(sum, &mut |query, sum| query.value(sum, Play::Normal))
    }

    /// The same recursion as the Grundy value, with 1 for a position that has no move. These values do not add up.
    pub fn misere_grundy(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        self.session(Some(Play::Misere)).ask(sum, &mut |query, sum| query.value(sum, Play::Misere))
    }

    /// Who wins. A search takes the options in the order that they are pushed, and stops at the first that is P.
    pub fn outcome(&mut self, sum: &[G::Position]) -> Result<Outcome> {
        let play = self.play;
        self.session(Some(play)).ask(sum, &mut |query, sum| query.outcome(sum, play))
    }

    /// The outcome of each sum, within the limits of one call. They are the positions up to each of the `ends`.
    #[cfg(feature = "python")]
    pub(crate) fn outcomes(&mut self, positions: &[G::Position], ends: &[usize]) -> Result<Vec<Outcome>> {
        let play = self.play;
        self.ask(positions, &mut |query, all| query.outcomes(all, ends, play))
    }

    /// In normal play, where the opponent may forbid so many options. The game must not split, or list an option twice.
    #[cfg(feature = "python")]
    pub(crate) fn outcome_with_blocking(&mut self, sum: &[G::Position], blocked: usize) -> Result<Outcome> {
        self.ask(sum, &mut |query, sum| query.outcome_with_blocking(sum, blocked))
    }

    /// Every move from a sum. Of several moves that leave the same parts in the same position, the first is kept.
    pub fn options(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        if sum.len() > 1 {
            // The limit is met at once, and not after listing the first positions' moves.
            self.ask_game(|game, control| {
                let count =
                    |count, position| Options::count_announced(control, count, &|out| game.options(position, out));
                sum.iter().try_fold(0, count)
            })?;
        }
        self.gather(sum, None, &mut |query, sum, found| query.options(sum, found))
    }

    /// One move for each distinct option that wins.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<MoveIn<G>>> {
        self.first_winning_moves(sum, None)
    }

    /// A move that wins, if there is one. In misère play, a player with no move has won without one.
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<MoveIn<G>>> {
        Ok(self.first_winning_moves(sum, Some(1))?.pop())
    }

    /// Stops at the `most`, and does no work for the others.
    pub(crate) fn first_winning_moves(&mut self, sum: &[G::Position], most: Option<usize>) -> Result<Vec<MoveIn<G>>> {
        let play = self.play;
        self.session(Some(play)).gather(sum, most, &mut |query, sum, found| query.winning_moves(sum, play, found))
    }

    /// The moves left when the winner hurries and the loser delays.
    pub fn remoteness(&mut self, sum: &[G::Position]) -> Result<BigUint> {
        let play = self.play;
        self.ask(sum, &mut |query, sum| query.remoteness(sum, play))
    }

    /// The misère canonical form of a sum. The solver keeps the forms that it has met alive, until its cache is cleared.
    ///
    /// ```
    /// use nimgames::{Octal, Solver};
    ///
    /// assert_eq!(Solver::new(Octal::kayles()).misere_form(&[5u8.into()])?.to_string(), "*[(32)321]");
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    pub fn misere_form(&mut self, sum: &[G::Position]) -> Result<MisereForm> {
        self.ask(sum, &mut |query, sum| query.misere_form(sum))
    }

    /// The genus of a sum. Where the game knows that it is tame, this needs no search.
    ///
    /// ```
    /// use nimgames::{GenusKind, Solver, TakeAndBreak};
    ///
    /// let genus = Solver::new(TakeAndBreak::grundys_game()).genus(&[13u8.into()])?;
    /// assert_eq!((genus.to_string().as_str(), genus.kind), ("3^1431", GenusKind::Wild));
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    pub fn genus(&mut self, sum: &[G::Position]) -> Result<Genus> {
        self.ask(sum, &mut |query, sum| query.genus(sum))
    }

    /// The misère quotient of all sums of these positions and of what can follow them. It is verified for all those sums.
    ///
    /// Its *heaps* number the kinds of part that turn up, so use [`element_in`](Self::element_in) for a sum of positions.
    /// A quotient that is infinite ends in the limit on work.
    ///
    /// ```
    /// use nimgames::{Cram, Solver};
    ///
    /// let (mut solver, boards) = (Solver::new(Cram), [Cram.start(1, 4)?]);
    /// let quotient = solver.misere_quotient_of(&boards)?;
    /// assert_eq!(quotient.order(), 6);
    /// assert!(quotient.p_portion().contains(&solver.element_in(&boards, &[boards[0]; 100])?));
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    pub fn misere_quotient_of(&mut self, positions: &[G::Position]) -> Result<Quotient> {
        Ok(self.named_quotient(positions)?.0)
    }

    /// The element of a sum in the quotient of some positions. A part that cannot follow them is an
    /// [`Error::Position`](crate::Error::Position).
    pub fn element_in(&mut self, positions: &[G::Position], sum: &[G::Position]) -> Result<usize> {
        self.ask(&[positions, sum].concat(), &mut |query, both| query.element_in(both, positions.len()))
    }

    /// That quotient, and a part that each of its generators stands for.
    pub(crate) fn named_quotient(&mut self, positions: &[G::Position]) -> Result<(Quotient, Vec<String>)> {
        self.ask(positions, &mut |query, positions| query.named_quotient(positions))
    }

    /// The value of each sum: its Grundy value, or in misère play its misère Grundy value.
    pub fn table<S: Borrow<[G::Position]>>(&mut self, sums: impl IntoIterator<Item = S>) -> Result<Vec<Nimber>> {
        let (play, mut values) = (self.play, Vec::new());
        for sum in sums {
            self.control.tick(64)?;
            self.control.reserve_result(&mut values, "the table")?;
            values.push(self.ask(sum.borrow(), &mut |query, sum| query.value(sum, play))?);
        }
        Ok(values)
    }

    /// Those of the sums that the player to move loses, in the order given.
    pub fn p_positions<S: Borrow<[G::Position]>>(&mut self, sums: impl IntoIterator<Item = S>) -> Result<Vec<S>> {
        let (mut sums, mut found) = (sums.into_iter(), Vec::new());
        while let Some(sum) = self.counterexample(|_| false, &mut sums)? {
            self.control.reserve_result(&mut found, "the list of P-positions")?;
            found.push(sum);
        }
        Ok(found)
    }

    /// The first sum for which `claim` differs from "the player to move loses".
    pub fn counterexample<S: Borrow<[G::Position]>>(
        &mut self,
        mut claim: impl FnMut(&S) -> bool,
        sums: impl IntoIterator<Item = S>,
    ) -> Result<Option<S>> {
        for sum in sums {
            self.control.tick(64)?;
            let play = self.play;
            if self.ask(sum.borrow(), &mut |query, sum| query.outcome(sum, play))? != Outcome::p_if(claim(&sum)) {
                return Ok(Some(sum));
            }
        }
        Ok(None)
    }

    /// The size of everything that is remembered between calls.
    pub fn cache_info(&self) -> CacheInfo {
        self.memory.cache_info(&self.game)
    }

    /// Forgets everything, and frees its memory.
    pub fn clear_cache(&mut self) {
        self.memory = Memory::default();
        self.game.clear_cache();
    }

    /// Notes what the plain searches have stored, so that [`Self::roll_back`] can return to it.
    #[cfg(feature = "python")]
    pub(crate) fn mark(&mut self) {
        self.memory.with(&self.game, stores::Stores::mark);
    }

    #[cfg(feature = "python")]
    pub(crate) fn roll_back(&mut self) {
        self.memory.with(&self.game, stores::Stores::roll_back);
        // A compound has a memo of its own, which may hold the positions that are forgotten.
        self.game.clear_cache();
    }
}

impl<G: ImpartialGame + std::fmt::Debug> std::fmt::Debug for Solver<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("game", &self.game).field("play", &self.play).finish_non_exhaustive()
    }
}
