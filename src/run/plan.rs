//! The planner: tries the methods for a question in order, and logs why it passes over each.

use std::fmt;

use super::control::Control;
use super::error::Result;
use super::trail::Trail;

/// Why a method gives no answer.
pub(crate) enum Declined {
    /// It does not apply, as the clause says.
    Because(&'static str),
    /// It would need so many cells, where it may have those of the second number.
    Cells(usize, usize),
    /// It found nothing in so many steps.
    Spent(u64),
    /// The prover cannot take the rule, as the message says.
    Refused(String),
}

impl fmt::Display for Declined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Because(why) => f.write_str(why),
            Self::Cells(usize::MAX, most) => write!(f, "it would need far more than the {most} cells that it may have"),
            Self::Cells(cells, most) => write!(f, "it would need {cells} cells, and may have {most}"),
            Self::Spent(steps) => write!(f, "it found nothing in {steps} steps"),
            Self::Refused(why) => f.write_str(why),
        }
    }
}

/// What a method comes to. An error ends the whole call.
pub(crate) type Attempt<T> = Result<Result<T, Declined>>;

/// One question on its way through its methods. The first that answers settles it, and the others do not run.
#[must_use]
pub(crate) struct Plan<'a, T> {
    trail: &'a Trail,
    question: &'a dyn Fn() -> String,
    answer: Option<T>,
}

impl<'a, T> Plan<'a, T> {
    /// `question` is called only for the log.
    #[inline]
    pub fn new(control: &'a Control, question: &'a dyn Fn() -> String) -> Self {
        Self { trail: &control.trail, question, answer: None }
    }

    #[inline]
    fn log(&self, event: fmt::Arguments<'_>) {
        if self.trail.is_wanted() {
            self.trail.log(self.question, event);
        }
    }

    #[inline]
    pub fn attempt(mut self, method: &str, work: impl FnOnce() -> Attempt<T>) -> Result<Self> {
        if self.answer.is_none() {
            match work()? {
                Ok(answer) => {
                    self.log(format_args!("answered by {method}"));
                    self.answer = Some(answer);
                }
                Err(why) => self.log(format_args!("passed over {method}: {why}")),
            }
        }
        Ok(self)
    }

    /// Ends with a method that never declines.
    #[inline]
    pub fn otherwise(self, method: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.answer.is_none() {
            self.log(format_args!("left to {method}"));
        }
        self.answer.map_or_else(work, Ok)
    }

    pub fn answer(self) -> Option<T> {
        self.answer
    }
}
