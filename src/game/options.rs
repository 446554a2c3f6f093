//! The sink into which a game pushes its moves.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::run::{Control, Error, Limit, Result, brief};

/// About what it costs to make one option and look it up.
const STEPS_PER_OPTION: u64 = 64;

type Take<'a, P, M> = dyn FnMut(M, &mut Vec<P>) -> Result<()> + 'a;

/// Receives the moves from one position. Each move is a label and the independent parts that it leaves.
///
/// Pass on every error with `?`: that is how a limit, an interrupt or a caller who has seen enough ends the loop.
pub struct Options<'a, P, M> {
    control: &'a Control,
    take: &'a mut Take<'a, P, M>,
    parts: &'a mut Vec<P>,
    counted: MoveCount,
}

/// What the limit on options is checked against.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveCount {
    count: u64,
    /// The most that `count` is known to reach.
    announced: u64,
    purpose: Purpose,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    /// A search needs the moves to find something else.
    #[default]
    Search,
    /// The caller asked for all of them.
    List,
    /// The receiver will stop after a few, so those to come are no reason to refuse.
    Sample,
}

impl MoveCount {
    /// For a list that has `count` moves so far.
    pub fn of_list(count: u64, is_sample: bool) -> Self {
        Self { count, announced: 0, purpose: if is_sample { Purpose::Sample } else { Purpose::List } }
    }
}

impl<'a, P, M> Options<'a, P, M> {
    /// `take` sees each move, in the reused buffer `parts`.
    pub(crate) fn new(control: &'a Control, parts: &'a mut Vec<P>, take: &'a mut Take<'a, P, M>) -> Self {
        Self { control, take, parts, counted: MoveCount::default() }
    }

    /// Runs `list`, and shows `visit` each move that it pushes: its label, and the parts, which it may take.
    ///
    /// The result is a break if `visit` broke off.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    ///
    /// use nimgames::{Control, ImpartialGame, Octal, Options, heaps};
    ///
    /// let mut first_split = Vec::new();
    /// let list = |out: &mut Options<_, _>| Octal::kayles().options(&5u8.into(), out);
    /// let flow = Options::visit(&Control::default(), list, |(), parts| {
    ///     first_split = std::mem::take(parts);
    ///     Ok(if first_split.len() == 2 { Break(()) } else { Continue(()) })
    /// })?;
    /// assert!(flow.is_break());
    /// assert_eq!(first_split, heaps([1, 3]));
    /// # Ok::<(), nimgames::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `list` and of `visit`, and [`Error::Limit`] past the limit on options.
    pub fn visit<T>(
        control: &Control,
        list: impl FnOnce(&mut Options<'_, P, M>) -> Result<T>,
        visit: impl FnMut(M, &mut Vec<P>) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<(), T>> {
        Self::visit_from(control, &mut MoveCount::default(), list, visit)
    }

    /// The same, going on from some moves that are counted already.
    #[inline]
    pub(crate) fn visit_from<T>(
        control: &Control,
        counted: &mut MoveCount,
        list: impl FnOnce(&mut Options<'_, P, M>) -> Result<T>,
        mut visit: impl FnMut(M, &mut Vec<P>) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<(), T>> {
        let mut has_enough = false;
        let mut take = |label, parts: &mut Vec<P>| {
            has_enough = has_enough || visit(label, parts)?.is_break();
            if has_enough { Err(Error::SeenEnough) } else { Ok(()) }
        };
        let mut parts = Vec::new();
        let mut out = Options { control, take: &mut take, parts: &mut parts, counted: *counted };
        let result = list(&mut out);
        *counted = out.counted;
        if has_enough { Ok(ControlFlow::Break(())) } else { result.map(ControlFlow::Continue) }
    }

    /// Adds to `count` the moves that `list` announces before its first, and refuses a total that passes the limit.
    ///
    /// The first move counts as announced.
    pub(crate) fn count_announced(
        control: &Control,
        count: u64,
        list: &dyn Fn(&mut Options<'_, P, M>) -> Result<()>,
    ) -> Result<u64> {
        let mut counted = MoveCount::of_list(count, false);
        let _ = Self::visit_from(control, &mut counted, list, |_, _| Ok(ControlFlow::Break(())))?;
        Ok(counted.announced.max(counted.count))
    }

    /// As [`visit`](Self::visit), for a visitor that stops after a few moves, so that no number of them is too many.
    pub(crate) fn sample(
        control: &Control,
        list: impl FnOnce(&mut Options<'_, P, M>) -> Result<()>,
        visit: impl FnMut(M, &mut Vec<P>) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        Self::visit_from(control, &mut MoveCount::of_list(0, true), list, visit)
    }

    /// Whether `list` pushes any move.
    pub(crate) fn has_any(control: &Control, list: impl FnOnce(&mut Options<'_, P, M>) -> Result<()>) -> Result<bool> {
        Ok(Self::sample(control, list, |_, _| Ok(ControlFlow::Break(())))?.is_break())
    }

    /// Runs `list`, which pushes another game's moves, and has `pass_on` push what each of them becomes here.
    ///
    /// This is how one game wraps another; the [guide](crate::guide) has an example. What `list` announces counts here.
    ///
    /// # Errors
    ///
    /// Those of `list` and of `pass_on`.
    pub fn map<Q, N, T>(
        &mut self,
        list: impl FnOnce(&mut Options<'_, Q, N>) -> Result<T>,
        mut pass_on: impl FnMut(&mut Self, N, &mut Vec<Q>) -> Result<()>,
    ) -> Result<T> {
        let (control, counted) = (self.control, self.counted);
        let mut take = |label, parts: &mut Vec<Q>| pass_on(self, label, parts);
        let mut parts = Vec::new();
        let mut inner = Options { control, take: &mut take, parts: &mut parts, counted };
        let result = list(&mut inner);
        self.counted.announced = inner.counted.announced.max(self.counted.announced);
        result
    }

    /// Adds a move that leaves one position.
    ///
    /// # Errors
    ///
    /// A limit, an interrupt, or [`Error::SeenEnough`]. Pass it on.
    #[inline]
    pub fn push(&mut self, label: M, position: P) -> Result<()> {
        self.push_sum(label, [position])
    }

    /// Adds a move that leaves any number of independent parts, or none.
    ///
    /// # Errors
    ///
    /// A limit, an interrupt, or [`Error::SeenEnough`]. Pass it on.
    #[inline]
    pub fn push_sum(&mut self, label: M, parts: impl IntoIterator<Item = P>) -> Result<()> {
        if self.counted.count >= self.control.limits.options {
            return Err(too_many(
                self.control,
                self.counted.purpose == Purpose::List,
                format_args!("more than {}", self.counted.count),
            ));
        }
        self.counted.count += 1;
        self.control.tick(STEPS_PER_OPTION)?;
        self.parts.clear();
        self.parts.extend(parts);
        (self.take)(label, self.parts)
    }

    /// Announces `count` more moves, so that too many are refused at once and not after listing them.
    ///
    /// # Errors
    ///
    /// [`Error::Limit`] if they pass the limit on options.
    pub fn announce(&mut self, count: &BigUint) -> Result<()> {
        let total = count + self.counted.count;
        if self.counted.purpose == Purpose::Sample || total <= self.control.limits.options.into() {
            self.counted.announced = self.counted.announced.max(total.try_into().unwrap_or(u64::MAX));
            return Ok(());
        }
        Err(too_many(self.control, self.counted.purpose == Purpose::List, format_args!("at least {}", brief(total))))
    }

    /// The limits and the observer of the running call.
    pub fn control(&self) -> &'a Control {
        self.control
    }
}

#[cold]
pub(crate) fn too_many(control: &Control, is_listing: bool, count: std::fmt::Arguments<'_>) -> Error {
    let reason = match is_listing {
        true => format!("there are {count} moves to list; winning_move finds one without a list where it can"),
        false => format!("this question needs a search, which meets a position with {count} moves"),
    };
    control.exceeded(Limit::Options, reason)
}
