//! Runs one call: the interpreter, Ctrl-C and progress.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::PyBool;

use super::errors::{carry, warn};
use super::fork::Working;
use super::integers::wrong_type;
use super::logging::follow_level;
use super::package::package;
use crate::{Control, Error, Limits, Play, Progress, Result};

/// The most threads, and the checkpoint.
pub(super) type SearchOptions = (Option<NonZeroUsize>, Option<PathBuf>);

/// What Python says about a call, beside its subject.
#[derive(Clone, Copy)]
pub(super) struct Call<'a, 'py> {
    pub py: Python<'py>,
    pub limits: Limits,
    pub play: Play,
    threads: Option<NonZeroUsize>,
    pub checkpoint: Option<&'a Path>,
    progress: Option<&'a Bound<'py, PyAny>>,
    /// Whether long work keeps the interpreter.
    pub runs_python: bool,
}

impl<'a, 'py> Call<'a, 'py> {
    #[inline]
    pub fn new(py: Python<'py>, limits: Limits, play: Play, progress: Option<&'a Bound<'py, PyAny>>) -> PyResult<Self> {
        match progress {
            Some(other) if !other.is_instance_of::<PyBool>() && !other.is_callable() => {
                Err(wrong_type(other, "progress", "None, True, False or a callable"))
            }
            _ => Ok(Self { py, limits, play, threads: None, checkpoint: None, progress, runs_python: false }),
        }
    }

    pub fn with_threads(&self, threads: Option<NonZeroUsize>) -> Self {
        Self { threads, ..*self }
    }

    pub fn for_search<'b>(&self, (threads, checkpoint): &'b SearchOptions) -> Call<'b, 'py>
    where
        'a: 'b,
    {
        Call { threads: *threads, checkpoint: checkpoint.as_deref(), ..*self }
    }

    /// Runs `work` without the interpreter, under a control that watches for Ctrl-C and reports progress in `unit`.
    pub fn detached<T: Send>(
        &self,
        unit: &'static str,
        work: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (mut control, mut work) = (Control::default(), Some(work));
        let (watcher, control) = (self.watch(&mut control, unit)?, &mut control);
        self.finish(Some(&watcher), &mut move || work.take().expect("it runs once")(control))
    }

    /// The first half of that: it gives a control this call's limits and observer.
    pub fn watch(&self, control: &mut Control, unit: &'static str) -> PyResult<Arc<Watcher>> {
        follow_level(self.py)?;
        let progress = self.progress.map(|progress| progress.clone().unbind());
        let watcher = Arc::new(Watcher { progress, unit, reporter: OnceLock::new() });
        let (observer, runs_python) = (Arc::clone(&watcher), self.runs_python);
        (control.limits, control.threads) = (self.limits, self.threads);
        control.warner = Some(warn);
        control.observe(move |progress| {
            let look = || {
                Python::try_attach(|py| observer.look(py, progress).map_err(carry)).unwrap_or(Err(Error::Interrupted))
            };
            if runs_python { look() } else { Working::pausing(look) }
        });
        Ok(watcher)
    }

    /// The second half: it runs the work, with the interpreter if there is no watcher, and closes the progress bar.
    #[inline(never)]
    pub fn finish<T: Send>(
        &self,
        watcher: Option<&Watcher>,
        work: &mut (dyn FnMut() -> Result<T> + Send),
    ) -> PyResult<T> {
        let Some(watcher) = watcher else { return Ok(work()?) };
        let mut answer = None;
        self.release(watcher, &mut || work().map(|found| answer = Some(found)))?;
        Ok(answer.expect("the work has run"))
    }

    fn release(&self, watcher: &Watcher, work: &mut (dyn FnMut() -> Result<()> + Send)) -> PyResult<()> {
        let result = match self.runs_python {
            true => work(),
            false => self.py.detach(|| {
                let _working = Working::begin();
                work()
            }),
        };
        let closed = watcher.reporter.get().map(|reporter| reporter.call_method0(self.py, "close")).transpose();
        result?;
        closed.map(drop)
    }
}

pub(super) struct Watcher {
    progress: Option<Py<PyAny>>,
    unit: &'static str,
    /// Made at the first look, which a short call never takes.
    reporter: OnceLock<Py<PyAny>>,
}

impl Watcher {
    fn look(&self, py: Python<'_>, progress: Progress) -> PyResult<()> {
        py.check_signals()?;
        let reporter = match self.reporter.get() {
            Some(reporter) => reporter,
            None => {
                let made = package(py)?.reporter.call1(py, (&self.progress, self.unit))?;
                self.reporter.get_or_init(|| made)
            }
        };
        reporter.call1(py, (progress.done, progress.total)).map(drop)
    }
}
