//! Passes what the crate logs on to Python's logger `nimgames`.

use log::{LevelFilter, Log, Metadata, Record};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// Python's number for the level.
const DEBUG: u8 = 10;

/// The logger's `isEnabledFor` and `debug`.
static METHODS: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();

struct Bridge;

impl Log for Bridge {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        Python::try_attach(|py| {
            let logged = METHODS.get(py).map(|[_, debug]| debug.call1(py, ("%s", record.args().to_string())));
            // Ctrl-C may arrive in a handler, and is then raised again at the next look for it.
            if logged.is_some_and(|logged| logged.is_err_and(|error| error.is_instance_of::<PyKeyboardInterrupt>(py))) {
                let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
            }
        });
    }

    fn flush(&self) {}
}

/// Takes the level that Python has now. A call does this while it has the interpreter, so that none is needed for lines
/// that nobody wants.
pub(super) fn follow_level(py: Python<'_>) -> PyResult<()> {
    let [is_enabled_for, _] = METHODS.get_or_try_init(py, || {
        let logger = py.import("logging")?.call_method1("getLogger", ("nimgames",))?;
        // Only this extension has this copy of the crate.
        let _ = log::set_logger(&Bridge);
        PyResult::Ok([logger.getattr("isEnabledFor")?.unbind(), logger.getattr("debug")?.unbind()])
    })?;
    let is_wanted = is_enabled_for.bind(py).call1((DEBUG,))?.is_truthy()?;
    log::set_max_level(if is_wanted { LevelFilter::Debug } else { LevelFilter::Off });
    Ok(())
}
