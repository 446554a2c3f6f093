//! How Python's threads take turns at one game.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::call::{Call, Watcher};
use crate::{ImpartialGame, Result, Solver};

/// The thread whose turn it is, or 0.
#[derive(Default)]
pub(super) struct Turns(AtomicUsize);

pub(super) struct Turn<'a>(&'a Turns);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.0.store(0, Ordering::Release);
    }
}

fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl Turns {
    pub fn is_taken(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// `None` if it is this thread's turn already.
    ///
    /// Waits without the interpreter, which the holder may need, and wakes often enough to see Ctrl-C.
    #[inline]
    pub fn take(&self, py: Python<'_>) -> PyResult<Option<Turn<'_>>> {
        loop {
            match self.0.compare_exchange(0, this_thread(), Ordering::Acquire, Ordering::Relaxed) {
                Ok(_) => return Ok(Some(Turn(self))),
                Err(holder) if holder == this_thread() => return Ok(None),
                Err(_) => py.detach(|| std::thread::sleep(Duration::from_millis(1))),
            }
            py.check_signals()?;
        }
    }
}

/// A solver that serves one call at a time.
pub(super) struct SharedSolver<G: ImpartialGame> {
    solver: Mutex<Solver<G>>,
    pub turns: Turns,
}

/// The solver during one call. The lock is let go before the turn.
struct Entered<'a, G: ImpartialGame> {
    solver: MutexGuard<'a, Solver<G>>,
    watcher: Option<Arc<Watcher>>,
    _turn: Turn<'a>,
}

impl<G: ImpartialGame> Drop for Entered<'_, G> {
    #[inline(never)]
    fn drop(&mut self) {
        self.solver.control_mut().stop_observing();
    }
}

impl<G: ImpartialGame<Position: Send> + Send> SharedSolver<G> {
    pub fn new(solver: Solver<G>) -> Self {
        Self { solver: Mutex::new(solver), turns: Turns::default() }
    }

    /// Takes this thread's turn, and sets the solver up for a call. That is watched if it has a `unit` for its progress.
    fn enter(&self, call: &Call<'_, '_>, unit: Option<&'static str>) -> PyResult<Entered<'_, G>> {
        let message = "this game is in the middle of a call, and cannot be asked from its own callback";
        let turn = self.turns.take(call.py)?.ok_or_else(|| PyRuntimeError::new_err(message))?;
        // A solver stays sound through a panic.
        let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        solver.set_play(call.play).set_checkpoint(call.checkpoint.map(Into::into));
        *solver.limits() = call.limits;
        let watcher = unit.map(|unit| call.watch(solver.control_mut(), unit)).transpose()?;
        Ok(Entered { solver, watcher, _turn: turn })
    }

    /// Runs `work` in this thread's turn. It keeps the interpreter unless there is a `unit`.
    ///
    /// Every query of every game has its own copy of this, so all that can be is done elsewhere.
    #[inline]
    pub fn run_with<T: Send>(
        &self,
        call: &Call<'_, '_>,
        unit: Option<&'static str>,
        mut work: impl FnMut(&mut Solver<G>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let mut entered = self.enter(call, unit)?;
        let solver = &mut *entered.solver;
        call.finish(entered.watcher.as_deref(), &mut || work(solver))
    }

    /// For work that is as quick as reading its input: getting the interpreter back can take far longer.
    #[inline]
    pub fn run_briefly<T: Send>(
        &self,
        call: &Call<'_, '_>,
        work: impl FnMut(&mut Solver<G>) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.run_with(call, None, work)
    }

    #[inline]
    pub fn run<T: Send>(
        &self,
        call: &Call<'_, '_>,
        unit: &'static str,
        work: impl FnMut(&mut Solver<G>) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.run_with(call, Some(unit), work)
    }
}
