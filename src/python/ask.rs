//! What a Python game holds, and what happens around each of its queries.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::backend::Backend;
use super::call::Call;
use super::fork;
use crate::{Limits, Play};

type Object<'py> = Bound<'py, PyAny>;

/// The lock is apart from the solver's and is never held for long, so that limits can be set while a call runs.
#[pyclass(subclass, frozen, module = "nimgames._core")]
#[derive(Default)]
pub(super) struct Game(Mutex<State>);

#[derive(Default)]
struct State {
    backend: Option<Arc<Backend>>,
    /// Owns the Python objects that the backend refers to only weakly, so that the garbage collector sees every cycle.
    /// It changes together with the backend, and a call holds both until it ends.
    owner: Option<Py<PyAny>>,
    limits: Limits,
    /// The [generation](fork::generation) of the process that last used the backend.
    generation: usize,
}

impl State {
    #[inline]
    fn clone_ref(&self, py: Python<'_>) -> Self {
        Self { backend: self.backend.clone(), owner: self.owner.as_ref().map(|owner| owner.clone_ref(py)), ..*self }
    }
}

impl Game {
    #[inline]
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn backend(&self) -> PyResult<Arc<Backend>> {
        self.state().backend.clone().ok_or_else(no_rules)
    }

    pub(super) fn backend_and_owner(&self, py: Python<'_>) -> PyResult<(Arc<Backend>, Option<Py<PyAny>>)> {
        let State { backend, owner, .. } = self.state().clone_ref(py);
        Ok((backend.ok_or_else(no_rules)?, owner))
    }

    pub(super) fn set_backend(&self, backend: Backend, owner: &Object<'_>) {
        let (owner, mut state) = (backend.runs_python.then(|| owner.clone().unbind()), self.state());
        let old = (state.backend.replace(backend.into()), std::mem::replace(&mut state.owner, owner));
        // Dropping them can take long, and can run Python code.
        drop(state);
        drop(old);
    }

    pub(super) fn set_limits(&self, limits: Limits) {
        self.state().limits = limits;
    }

    pub(super) fn visit_owner(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.state().owner)
    }

    pub(super) fn drop_owner(&self) {
        let _owner = self.state().owner.take();
    }
}

fn no_rules() -> PyErr {
    PyTypeError::new_err("this game has no rules: use Game.from_options, or a subclass with an options method")
}

/// Replaces a solver that a thread of the parent process was using, as that thread will never let it go.
#[inline(always)]
fn usable_state(game: &Bound<'_, Game>) -> PyResult<State> {
    let state = game.get().state().clone_ref(game.py());
    if state.generation == fork::generation() {
        return Ok(state);
    }
    if state.backend.is_some_and(|backend| backend.queries.is_in_use() || backend.turns.is_taken()) {
        game.call_method0("_start_afresh")?;
    }
    let mut state = game.get().state();
    state.generation = fork::generation();
    Ok(state.clone_ref(game.py()))
}

/// Runs one query.
///
/// If the rules are Python code and it fails, the game forgets what the call brought: the first of equal positions
/// stands for them all, so a `3.0` would spoil every later `3`. An interrupt is no failure, and its work is kept.
#[inline]
pub(super) fn ask<'py, T>(
    game: &Bound<'py, Game>,
    misere: bool,
    progress: Option<&Object<'py>>,
    query: impl FnOnce(&Backend, &Call<'_, 'py>) -> PyResult<T>,
) -> PyResult<T> {
    let (py, State { backend, owner: _owner, limits, .. }) = (game.py(), usable_state(game)?);
    let backend = backend.ok_or_else(no_rules)?;
    let mut call = Call::new(py, limits, if misere { Play::Misere } else { Play::Normal }, progress)?;
    call.runs_python = backend.runs_python;
    let turn = if backend.runs_python { backend.turns.take(py)? } else { None };
    if turn.is_some() {
        backend.queries.mark(&call)?;
    }
    let result = query(&backend, &call);
    if turn.is_some() && result.as_ref().is_err_and(|error| error.is_instance_of::<PyException>(py)) {
        backend.queries.roll_back(&call)?;
    }
    result
}

/// Runs a query about a position. If the rules are Python code, it gets a second try where the positions of earlier
/// calls, which the solver cannot free, may be why it has run out of memory.
#[inline]
pub(super) fn ask_about<'py, T>(
    game: &Bound<'py, Game>,
    position: &Object<'py>,
    misere: bool,
    progress: Option<&Object<'py>>,
    query: impl Fn(&Backend, &Call<'_, 'py>) -> PyResult<T>,
) -> PyResult<T> {
    let mut was_crowded = false;
    let result = ask(game, misere, progress, |backend, call| {
        was_crowded = backend.runs_python && backend.queries.cache_info(call)?.memory > call.limits.memory / 64;
        query(backend, call)
    });
    match result {
        Err(error)
            if was_crowded
                && game.call_method1("_frees_memory_for", (position, error.value(game.py())))?.is_truthy()? =>
        {
            ask(game, misere, progress, query)
        }
        result => result,
    }
}
