//! The queries of a game with cycles.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::call::Call;
use super::moves::MoveList;
use super::package::package;
use super::queries::Binding;
use super::shapes::{CallersWords, Shape, SharedGame};
use crate::{Explanation, LoopyValue, Outcome};

type Object<'py> = Bound<'py, PyAny>;

pub(super) trait DrawQueries: Send + Sync {
    /// An `int` or a `Loopy`.
    fn value<'py>(&self, call: &Call<'_, 'py>, position: &Object<'_>) -> PyResult<Object<'py>>;
    fn outcome(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Outcome>;
    fn remoteness(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Option<u64>>;
    fn explain(&self, call: &Call<'_, '_>, position: &Object<'_>, steps: bool) -> PyResult<Explanation>;
    /// The winning moves for N, and the drawing moves for D.
    fn best_moves(
        &self,
        call: &Call<'_, '_>,
        position: &Object<'_>,
        outcome: Outcome,
        most: Option<usize>,
    ) -> PyResult<MoveList>;
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> DrawQueries for Binding<G, S> {
    fn value<'py>(&self, call: &Call<'_, 'py>, position: &Object<'_>) -> PyResult<Object<'py>> {
        match self.solve(call, position, |solver, sum| solver.loopy().grundy(sum))? {
            LoopyValue::Finite(value) => value.into_bound_py_any(call.py),
            LoopyValue::Infinite(exits) => package(call.py)?.loopy.bind(call.py).call1((exits,)),
        }
    }

    fn outcome(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Outcome> {
        self.solve(call, position, |solver, sum| solver.loopy().outcome(sum))
    }

    fn remoteness(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Option<u64>> {
        self.solve(call, position, |solver, sum| solver.loopy().remoteness(sum))
    }

    fn explain(&self, call: &Call<'_, '_>, position: &Object<'_>, steps: bool) -> PyResult<Explanation> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let words = CallersWords(&self.shaped, &input);
        self.solver.run(call, S::UNIT, |solver| solver.loopy().explain_with(&input.sum, steps, Some(&words)))
    }

    fn best_moves(
        &self,
        call: &Call<'_, '_>,
        position: &Object<'_>,
        outcome: Outcome,
        most: Option<usize>,
    ) -> PyResult<MoveList> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let moves = self.solver.run(call, S::UNIT, |solver| solver.loopy().best_moves(&input.sum, outcome, most))?;
        Ok(MoveList::new(&self.shaped, input, moves))
    }
}
