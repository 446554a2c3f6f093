//! How Python's threads take turns at one game.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::call::Call;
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

impl<G: ImpartialGame<Position: Send> + Send> SharedSolver<G> {
    pub fn new(game: G) -> Self {
        Self { solver: Mutex::new(Solver::new(game)), turns: Turns::default() }
    }

    /// Runs `work` once, in this thread's turn. It keeps the interpreter unless there is a `unit` for its progress.
    ///
    /// It is not generic in the work, as every query of every game would have its own copy.
    fn run_once(
        &self,
        call: &Call<'_, '_>,
        unit: Option<&'static str>,
        work: &mut (dyn FnMut(&mut Solver<G>) -> Result<()> + Send),
    ) -> PyResult<()> {
        let message = "this game is in the middle of a call, and cannot be asked from its own callback";
        let _turn = self.turns.take(call.py)?.ok_or_else(|| PyRuntimeError::new_err(message))?;
        // A solver stays sound through a panic.
        let solver = &mut *self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        solver.set_play(call.play).set_checkpoint(call.checkpoint.map(Into::into));
        let Some(unit) = unit else {
            *solver.limits() = call.limits;
            return Ok(work(solver)?);
        };
        let result = call.release(call.watch(solver.control_mut(), unit)?, &mut || work(solver));
        solver.control_mut().stop_observing();
        result
    }

    #[inline]
    pub fn run_with<T: Send>(
        &self,
        call: &Call<'_, '_>,
        unit: Option<&'static str>,
        mut work: impl FnMut(&mut Solver<G>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let mut answer = None;
        self.run_once(call, unit, &mut |solver| {
            answer = Some(work(solver)?);
            Ok(())
        })?;
        Ok(answer.expect("the work has run"))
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
