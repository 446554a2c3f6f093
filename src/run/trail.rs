//! The log of the methods that a call tries.

use std::cell::Cell;
use std::fmt;

/// How many more lines the running call may log. One call can ask millions of questions of its own.
#[derive(Default)]
pub(crate) struct Trail(Cell<u32>);

impl Trail {
    #[inline]
    pub fn begin_call(&self) {
        const LINES: u32 = 100;
        self.0.set(if log::log_enabled!(target: "nimgames", log::Level::Debug) { LINES } else { 0 });
    }

    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.0.get() > 0
    }

    #[cold]
    pub fn log(&self, question: &dyn Fn() -> String, event: fmt::Arguments<'_>) {
        self.0.set(self.0.get() - 1);
        let more = if self.0.get() == 0 { " (no more of this call is logged)" } else { "" };
        log::debug!(target: "nimgames", "{}: {event}{more}", question());
    }
}
