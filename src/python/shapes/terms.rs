//! Sums of games: a position is one position for each game.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::{Input, Object, Played, Shape, Shaped, SharedGame};
use crate::explain::words;
use crate::python::collections::{Order, is_collection, read_each};
use crate::{Error, GameSum, Limits, Result, SumMove, SumPart, Summand};

type SumPlayed<'a> = Played<'a, SumPart, SumMove>;

/// One game of a sum.
pub(in crate::python) trait Term: Send + Sync {
    /// Reads a position of this game, and adds its parts to those of the sum.
    fn read(
        self: Arc<Self>,
        position: &Object<'_>,
        limits: &Limits,
        parts: &mut Vec<SumPart>,
    ) -> PyResult<Box<dyn TermInput>>;
    /// Adds the same game to the sum once more.
    fn again(&self, sum: &mut GameSum) -> Result<Arc<dyn Term>>;
    fn mark(&self, py: Python<'_>) -> PyResult<()>;
    fn roll_back(&self, py: Python<'_>) -> PyResult<()>;
}

/// The position of one game of a sum. A move's index counts from this position's first part.
pub(in crate::python) trait TermInput: Send + Sync {
    fn parts(&self) -> usize;
    fn write<'py>(&self, py: Python<'py>, played: Option<SumPlayed<'_>>) -> PyResult<Object<'py>>;
    fn name(&self, part: &SumPart) -> String;
    fn describe(&self, played: SumPlayed<'_>) -> String;
}

struct TermOf<G, S> {
    shaped: Arc<Shaped<G, S>>,
    summand: Summand<G>,
}

struct InputOf<G: SharedGame, S: Shape<G::Position, G::Move>> {
    term: Arc<TermOf<G, S>>,
    input: Input<G::Position, S::Context>,
}

pub(in crate::python) fn join<G: SharedGame, S: Shape<G::Position, G::Move>>(
    shaped: &Arc<Shaped<G, S>>,
    sum: &mut GameSum,
) -> Arc<dyn Term> {
    Arc::new(TermOf { shaped: Arc::clone(shaped), summand: sum.push(shaped.game.clone()) })
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> Term for TermOf<G, S> {
    fn read(
        self: Arc<Self>,
        position: &Object<'_>,
        limits: &Limits,
        parts: &mut Vec<SumPart>,
    ) -> PyResult<Box<dyn TermInput>> {
        let input = self.shaped.shape.read(position, limits)?;
        parts.extend(input.sum.iter().map(|part| self.summand.part(part.clone())));
        Ok(Box::new(InputOf { term: self, input }))
    }

    fn again(&self, sum: &mut GameSum) -> Result<Arc<dyn Term>> {
        Ok(Arc::new(Self { shaped: Arc::clone(&self.shaped), summand: sum.push_again(&self.summand)? }))
    }

    fn mark(&self, py: Python<'_>) -> PyResult<()> {
        self.shaped.shape.mark(py)
    }

    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        self.shaped.shape.roll_back(py)
    }
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> InputOf<G, S> {
    fn with_own_types<T>(&self, played: SumPlayed<'_>, then: impl FnOnce(Played<'_, G::Position, G::Move>) -> T) -> T {
        let summand = &self.term.summand;
        let leaves: Vec<_> = played.leaves.iter().filter_map(|part| summand.position(part).cloned()).collect();
        let label = summand.label(played.label).expect("the move was made in this game");
        then(Played { index: played.index, label, leaves: &leaves })
    }
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> TermInput for InputOf<G, S> {
    fn parts(&self) -> usize {
        self.input.sum.len()
    }

    fn write<'py>(&self, py: Python<'py>, played: Option<SumPlayed<'_>>) -> PyResult<Object<'py>> {
        let shape = &self.term.shaped.shape;
        match played {
            Some(played) => self.with_own_types(played, |played| shape.write(py, &self.input, Some(played))),
            None => shape.write(py, &self.input, None),
        }
    }

    fn name(&self, part: &SumPart) -> String {
        let TermOf { shaped, summand } = &*self.term;
        let position = summand.position(part).expect("the part is in this game");
        words::in_game(&shaped.game.part(), &shaped.name(&self.input, position), part.place())
    }

    fn describe(&self, played: SumPlayed<'_>) -> String {
        self.with_own_types(played, |played| self.term.shaped.describe(&self.input, played))
    }
}

pub(in crate::python) struct Terms(pub Vec<Arc<dyn Term>>);

type SumInput = Input<SumPart, Vec<Box<dyn TermInput>>>;

/// Which game a move is made in, and the move as that game counts its parts.
fn locate<'a>(input: &SumInput, played: &SumPlayed<'a>) -> (usize, SumPlayed<'a>) {
    let (mut game, mut index) = (0, played.index);
    while index >= input.context[game].parts() {
        index -= input.context[game].parts();
        game += 1;
    }
    (game, Played { index, ..*played })
}

impl Terms {
    /// If `tops_can_go`, the last positions may be `None`, and are left out.
    pub(super) fn read_terms(&self, position: &Object<'_>, limits: &Limits, tops_can_go: bool) -> PyResult<SumInput> {
        let count = self.0.len();
        let wrong_shape = |found: &str| {
            PyErr::from(Error::Position(format!(
                "this sum takes one position for each game, {count} in all, not {found}"
            )))
        };
        if !is_collection(position) && position.hasattr("__index__")? {
            return Err(wrong_shape("a number"));
        }
        let (mut sum, mut terms) = (Vec::new(), self.0.iter().cloned());
        let context = read_each(position, Order::Matters, limits, |item| {
            let term = terms.next().ok_or_else(|| wrong_shape("more"))?;
            let is_gone = tops_can_go && item.is_none() && terms.len() + 1 < count;
            (!is_gone).then(|| term.read(item, limits, &mut sum)).transpose()
        })?;
        if context.len() < count {
            return Err(wrong_shape(&context.len().to_string()));
        }
        if !context.is_sorted_by_key(Option::is_none) {
            return Err(Error::Position(
                "a game that is gone takes all above it along, so they must be None too".into(),
            )
            .into());
        }
        Ok(Input { sum, context: context.into_iter().flatten().collect() })
    }
}

impl Shape<SumPart, SumMove> for Terms {
    type Context = Vec<Box<dyn TermInput>>;
    const IS_BOUNDED: bool = true;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<SumInput> {
        self.read_terms(position, limits, false)
    }

    fn write<'py>(&self, py: Python<'py>, input: &SumInput, played: Option<SumPlayed<'_>>) -> PyResult<Object<'py>> {
        let mut played = played.map(|played| locate(input, &played));
        let mut played_in = |index: usize| played.take_if(|(game, _)| *game == index).map(|(_, played)| played);
        let positions = input.context.iter().enumerate().map(|(index, term)| term.write(py, played_in(index)));
        Ok(PyTuple::new(py, positions.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    fn name(&self, input: &SumInput, part: &SumPart) -> Option<String> {
        Some(input.context[part.place()].name(part))
    }

    fn describe(&self, input: &SumInput, played: &SumPlayed<'_>) -> Option<String> {
        let (game, played) = locate(input, played);
        Some(words::locate("game", game, self.0.len(), input.context[game].describe(played)))
    }

    fn mark(&self, py: Python<'_>) -> PyResult<()> {
        self.0.iter().try_for_each(|term| term.mark(py))
    }

    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        self.0.iter().try_for_each(|term| term.roll_back(py))
    }
}
