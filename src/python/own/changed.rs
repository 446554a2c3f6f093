//! Any game with a pass or an ending, through the options that it gives in Python.

use pyo3::intern;
use pyo3::prelude::*;

use super::table::Interned;
use super::{Context, Object, OwnGame};
use crate::compose::Ending;
use crate::python::package::package;
use crate::python::shapes::{Input, Played, Shape};
use crate::{Control, Limits, Result};

/// The shape of the positions of such a game. Each is a sum of one position of the game that was changed.
pub(in crate::python) struct Changed(pub OwnGame);

impl Ending<Interned> for OwnGame {
    fn has_ended(&self, sum: &[Interned], control: &Control) -> Result<bool> {
        let ask = |py: Python<'_>| {
            let table = self.0.open(py)?;
            table.owner.call_method1(intern!(py, "has_ended"), (table.get(&sum[0])?,))?.is_truthy()
        };
        Python::attach(|py| ask(py).map_err(|error| super::failure_of_rules(py, error, control)))
    }
}

impl Shape<Vec<Interned>, (usize, bool)> for Changed {
    type Context = Context;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<Input<Vec<Interned>, Context>> {
        self.0.read(position, limits).map(|Input { sum, context }| Input { sum: vec![sum], context })
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        input: &Input<Vec<Interned>, Context>,
        played: Option<Played<'_, Vec<Interned>, (usize, bool)>>,
    ) -> PyResult<Object<'py>> {
        self.0.0.open(py)?.get(&input.after(played)[0])
    }

    fn mark(&self, py: Python<'_>) -> PyResult<()> {
        self.0.mark(py)
    }

    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        self.0.roll_back(py)
    }
}

type WithFlag = (Vec<Interned>, bool);

impl Shape<WithFlag, Option<(usize, bool)>> for Changed {
    type Context = Context;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<Input<WithFlag, Context>> {
        let is_spent = position.is_instance(package(position.py())?.passed.bind(position.py()))?;
        let inner = if is_spent { position.getattr("position")? } else { position.clone() };
        let Input { sum, context } = self.0.read(&inner, limits)?;
        Ok(Input { sum: vec![(sum, !is_spent)], context })
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        input: &Input<WithFlag, Context>,
        played: Option<Played<'_, WithFlag, Option<(usize, bool)>>>,
    ) -> PyResult<Object<'py>> {
        let (sum, has_pass) = input.after(played);
        let position = self.0.0.open(py)?.get(&sum[0])?;
        if *has_pass { Ok(position) } else { package(py)?.passed.bind(py).call1((position,)) }
    }

    fn mark(&self, py: Python<'_>) -> PyResult<()> {
        self.0.mark(py)
    }

    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        self.0.roll_back(py)
    }
}
