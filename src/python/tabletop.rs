//! The table games. Python holds each state as plain fields, and this holds it as the crate does.

use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::call::Call;
use super::table_pieces::{read_lobo_rules, read_square, read_straw_rules, read_table, write_square, write_table};
use crate::tabletop::{self, Apples, Card, Colors, Effort, Lobo77, LoboRules, Straw, StrawRules, Stuck, TableGame};
use crate::{Limits, Play};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "nimgames._core")]
pub(super) struct TableState(State);

enum State {
    Apples(Apples),
    Colors(Colors),
    Lobo(Lobo77),
    Straw(Straw),
}

/// Evaluates `$body` for any game, where `$write` turns one of its moves into something for Python.
macro_rules! with_game {
    ($state:expr, $game:ident, $write:ident => $body:expr) => {
        match &$state.0 {
            State::Colors($game) => {
                let $write = |chips| $game.cells(chips);
                $body
            }
            State::Apples($game) => with_game!(@same $write => $body),
            State::Lobo($game) => with_game!(@same $write => $body),
            State::Straw($game) => with_game!(@same $write => $body),
        }
    };
    (@same $write:ident => $body:expr) => {{
        let $write = std::convert::identity;
        $body
    }};
}

#[pymethods]
impl TableState {
    #[staticmethod]
    fn apples(grid: [[Option<String>; 5]; 5], held: [[u8; 2]; 2], player: usize, stuck_wins: bool) -> PyResult<Self> {
        let squares = grid.as_flattened().iter().map(read_square).collect::<PyResult<Vec<_>>>()?;
        let stuck = if stuck_wins { Stuck::Wins } else { Stuck::Loses };
        Ok(Self(State::Apples(Apples::new(
            std::array::from_fn(|row| squares.as_chunks().0[row]),
            held,
            player,
            stuck,
        )?)))
    }

    #[staticmethod]
    fn colors(grid: Vec<Vec<Option<u8>>>, held: [Vec<u8>; 2], player: usize, max_take: usize) -> PyResult<Self> {
        Ok(Self(State::Colors(Colors::new(&grid, [&held[0], &held[1]], player, max_take)?)))
    }

    /// `state` has the table's fields and the rules' as attributes.
    #[staticmethod]
    fn lobo(state: &Object<'_>, chips: Vec<i32>, owed: usize) -> PyResult<Self> {
        Ok(Self(State::Lobo(Lobo77::new(read_table(state)?, chips, owed, read_lobo_rules(state)?)?)))
    }

    #[staticmethod]
    fn straw(state: &Object<'_>, scores: Vec<i32>, last: (i32, bool)) -> PyResult<Self> {
        Ok(Self(State::Straw(Straw::new(read_table(state)?, scores, last, read_straw_rules(state)?)?)))
    }

    /// The fields of a new deal. `deck` is for Straw.
    #[staticmethod]
    fn deal<'py>(py: Python<'py>, name: &str, seed: u64, players: usize, deck: Vec<Card>) -> PyResult<Object<'py>> {
        let state = match name {
            "colors" => return Colors::dealt_grid(seed).into_bound_py_any(py),
            "apples" => State::Apples(Apples::deal(seed, Stuck::Loses)),
            "lobo" => State::Lobo(Lobo77::deal(seed, players, LoboRules::default())?),
            _ => State::Straw(Straw::deal(seed, players, StrawRules { deck, ..StrawRules::default() })?),
        };
        Self(state).fields(py)
    }

    #[staticmethod]
    fn straw_deck() -> Vec<Card> {
        StrawRules::default().deck
    }

    /// What a move can change, apart from the scores.
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        match &self.0 {
            State::Apples(game) => {
                (game.grid().map(|row| row.map(write_square)), game.held().map(|[red, green]| (red, green)))
                    .into_bound_py_any(py)
            }
            State::Colors(_) => ().into_bound_py_any(py),
            State::Lobo(game) => (write_table(py, game.table())?, game.owed()).into_bound_py_any(py),
            State::Straw(game) => (write_table(py, game.table())?, game.last()).into_bound_py_any(py),
        }
    }

    fn scores(&self) -> Vec<i32> {
        match &self.0 {
            State::Apples(game) => game.scores(),
            State::Colors(game) => game.scores(),
            State::Lobo(game) => game.scores(),
            State::Straw(game) => game.scores(),
        }
    }

    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        with_game!(self, game, write => game.legal_moves().into_iter().map(write).collect::<Vec<_>>().into_bound_py_any(py))
    }

    fn play(&self, played: &Object<'_>) -> PyResult<Self> {
        Ok(Self(match &self.0 {
            State::Apples(game) => State::Apples(game.play(&played.extract()?)?),
            State::Colors(game) => State::Colors(game.play(&game.chips(&played.extract::<Vec<_>>()?)?)?),
            State::Lobo(game) => State::Lobo(game.play(&played.extract()?)?),
            State::Straw(game) => State::Straw(game.play(&played.extract()?)?),
        }))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        memory: u64,
        positions: u64,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let call = Call::new(py, Limits { memory, positions, ..Limits::default() }, Play::Normal, progress)?;
        with_game!(self, game, write => {
            let found = call.detached("positions", |control| tabletop::solve(game, control))?;
            (found.winner, found.margin, found.best.map(write)).into_bound_py_any(py)
        })
    }

    fn choose<'py>(
        &self,
        py: Python<'py>,
        seconds: Option<f64>,
        nodes: Option<u64>,
        seed: u64,
    ) -> PyResult<Object<'py>> {
        let quiet = false.into_bound_py_any(py)?;
        let call = Call::new(py, Limits::default(), Play::Normal, Some(&quiet))?;
        let effort = Effort {
            time: seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            nodes,
            seed,
        };
        with_game!(self, game, write => {
            let found = call.detached("positions", |control| tabletop::best_move(game, effort, control))?;
            found.map(|found| (write(found.best), found.is_exact)).into_bound_py_any(py)
        })
    }
}
