//! Alpha-beta search with a transposition table.

use foldhash::HashMap;

use super::TableGame;
use crate::run::{Control, Error, Limit, Result, reserve_entry};

/// Only a round whose pile is refilled again and again gets this long.
const MAX_DEPTH: usize = 200;
const UNKNOWN: (i32, i32) = (-1 << 20, 1 << 20);

/// The result of best play, to the end of the game or of the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Solution<M> {
    /// Who is ahead then, or `None` for a draw.
    pub winner: Option<usize>,
    /// Player 0's points less player 1's.
    pub margin: i32,
    /// A move that gets it, unless there is no move.
    pub best: Option<M>,
}

/// Solves a state of two players, with every card in view.
///
/// # Errors
///
/// A limit, or the error of the observer.
pub fn solve<G: TableGame>(state: &G, control: &Control) -> Result<Solution<G::Move>> {
    solve_within(state, control, control.limits.positions, &|| false)
}

/// The same, within `most` positions, and until `is_late`.
pub(super) fn solve_within<G: TableGame>(
    state: &G,
    control: &Control,
    most: u64,
    is_late: &dyn Fn() -> bool,
) -> Result<Solution<G::Move>> {
    if state.players() != 2 {
        return Err(Error::Rules(format!(
            "only a game of two can be solved, and this one has {} players",
            state.players()
        )));
    }
    let mut moves = Vec::new();
    state.moves_to_search(&mut moves);
    let options: Vec<G> = moves.iter().map(|played| after(state, played)).collect();
    let (root, bounds) = (state.reduced(), HashMap::default());
    let mut search = ScoreSearch { bounds, moves: Vec::new(), opened: 0, most, is_late, control };
    // Each probe asks only whether the lead reaches one value, and the table carries the rest over.
    let ((mut low, mut high), mut guess) = (UNKNOWN, 0);
    while low < high {
        let goal = guess.max(low + 1);
        guess = search.probe(&root, goal, 0)?;
        *if guess >= goal { &mut low } else { &mut high } = guess;
    }
    let mut best = None;
    for (played, option) in moves.into_iter().zip(&options) {
        if best.is_none() && search.probe_for(state.player(), &option.reduced(), low, 0)? >= low {
            best = Some(played);
        }
    }
    let margin = if state.player() == 0 { low } else { -low };
    Ok(Solution { winner: (margin != 0).then_some(usize::from(margin < 0)), margin, best })
}

fn after<G: TableGame>(state: &G, played: &G::Move) -> G {
    let mut next = state.clone();
    next.step(played);
    next
}

struct ScoreSearch<'a, G: TableGame> {
    /// The least and the most that the player to move may lead by.
    bounds: HashMap<G::Key, (i32, i32)>,
    /// Of every open state.
    moves: Vec<G::Move>,
    opened: u64,
    most: u64,
    is_late: &'a dyn Fn() -> bool,
    control: &'a Control,
}

impl<G: TableGame> ScoreSearch<'_, G> {
    /// A bound on the lead of the player to move: a lower one if it reaches the goal, and else an upper one.
    fn probe(&mut self, state: &G, goal: i32, depth: usize) -> Result<i32> {
        let (low, high) = self.known(state, goal);
        if low >= goal || high < goal {
            return Ok(if low >= goal { low } else { high });
        }
        let start = self.moves.len();
        state.moves_to_search(&mut self.moves);
        if self.moves.len() == start {
            return Ok(state.score(state.player()) - state.score(1 - state.player()));
        }
        self.open(depth)?;
        let mut best = UNKNOWN.0;
        for index in start..self.moves.len() {
            best = best.max(self.probe_for(state.player(), &after(state, &self.moves[index]), goal, depth)?);
            if best >= goal {
                break;
            }
        }
        self.moves.truncate(start);
        reserve_entry(&mut self.bounds, 0, self.control)?;
        self.bounds.insert(state.key(), if best >= goal { (best, high) } else { (low, best) });
        Ok(best)
    }

    /// The same for the player who has just moved.
    fn probe_for(&mut self, player: usize, next: &G, goal: i32, depth: usize) -> Result<i32> {
        match next.player() == player {
            true => self.probe(next, goal, depth + 1),
            false => self.probe(next, 1 - goal, depth + 1).map(|lead| -lead),
        }
    }

    /// The bounds on the lead that need no search. The table is read only if the game's own leave the goal open.
    fn known(&self, state: &G, goal: i32) -> (i32, i32) {
        match state.lead_bounds().unwrap_or(UNKNOWN) {
            (low, high) if low >= goal || high < goal => (low, high),
            bounds => self.bounds.get(&state.key()).copied().unwrap_or(bounds),
        }
    }

    fn open(&mut self, depth: usize) -> Result<()> {
        self.opened += 1;
        if self.opened > self.most || depth > MAX_DEPTH || (self.opened.is_multiple_of(256) && (self.is_late)()) {
            let needs = if depth > MAX_DEPTH {
                format!("{MAX_DEPTH} moves in a row")
            } else {
                format!("{} positions", self.opened - 1)
            };
            return Err(self.control.exceeded(Limit::Positions, format!("an exact solution needs more than {needs}")));
        }
        self.control.set_progress(self.opened, None);
        self.control.tick(1000)
    }
}
