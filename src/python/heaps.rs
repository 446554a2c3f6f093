//! The queries that only heap games have.

use std::path::Path;

use num_bigint::BigUint;
use numpy::{PyArrayDescr, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::arrays::{empty_array, with_integer_array};
use super::call::Call;
use super::queries::Binding;
use super::shapes::numbers::HeapSum;
use super::shared::SharedSolver;
use crate::games::family::Family;
use crate::{Period, Quotient, Solver, Survey, Unfinished};

pub(super) type HeapBinding = Binding<Family, HeapSum>;

impl HeapBinding {
    pub fn sequence<'py>(
        &self,
        call: &Call<'_, 'py>,
        count: &BigUint,
        dtype: &Bound<'py, PyArrayDescr>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let array = empty_array(call, count, dtype)?;
        with_integer_array!(array, typed => {
            let mut writable = typed.try_readwrite()?;
            let out = writable.as_slice_mut()?;
            self.solver.run(call, "heaps", |solver| solver.fill_sequence(out))?;
        }, return Err(PyTypeError::new_err(format!("dtype must be a native integer type, not {dtype}"))));
        Ok(array)
    }

    pub fn period(&self, call: &Call<'_, '_>, max_heaps: Option<u64>, of_outcomes: bool) -> PyResult<Option<Period>> {
        self.solver.run(call, "heaps", |solver| {
            if of_outcomes { solver.outcome_period(max_heaps) } else { solver.period(max_heaps) }
        })
    }

    pub fn survey(&self, call: &Call<'_, '_>, count: u64, checkpoint: Option<&Path>) -> PyResult<Survey> {
        // A survey keeps its own values, so it need not hold up other calls for hours.
        SharedSolver::new(Solver::unbounded(self.shaped.game.clone())).run(call, "heaps", |solver| {
            let found = solver.survey(count, checkpoint)?;
            solver.control().check_result(200 * found.records.len() as u128, "the list of records")?;
            Ok(found)
        })
    }

    pub fn quotient(&self, call: &Call<'_, '_>, through: Option<u64>) -> PyResult<Result<Quotient, Unfinished>> {
        self.solver.run(call, "heaps", |solver| Ok(solver.misere_quotient(through)))
    }

    pub fn largest_value(&self, call: &Call<'_, '_>, count: u64) -> PyResult<Option<u64>> {
        self.solver.run(call, "heaps", |solver| {
            let mut largest = None;
            solver.stream_values(count, |_, piece| {
                largest = largest.max(piece.iter().copied().max());
                Ok(())
            })?;
            Ok(largest)
        })
    }
}
