//! Misère forms and quotients.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::call::Call;
use crate::{Control, Limits, MisereForm, Outcome, Play, Quotient, Result};

#[pyclass(frozen, eq, hash, str = "{0}", module = "nimgames._core")]
#[derive(PartialEq, Hash)]
pub(super) struct Form(pub MisereForm);

/// Runs work that belongs to no game, under the default limits.
fn unowned<T: Send>(py: Python<'_>, work: impl FnOnce(&Control) -> Result<T> + Send) -> PyResult<T> {
    let call = Call::new(py, Limits::default(), Play::Misere, None)?;
    call.detached("forms", work)
}

#[pymethods]
impl Form {
    #[new]
    fn new(options: Vec<Bound<'_, Self>>) -> Self {
        Self(MisereForm::new(options.iter().map(|option| option.get().0.clone())))
    }

    #[staticmethod]
    fn nim_heap(py: Python<'_>, size: u64) -> PyResult<Self> {
        unowned(py, |control| MisereForm::nim_heap(size, control)).map(Self)
    }

    #[staticmethod]
    fn alive() -> usize {
        MisereForm::alive()
    }

    fn add(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        unowned(py, |control| self.0.add(&other.0, control)).map(Self)
    }

    fn is_prime(&self, py: Python<'_>) -> PyResult<bool> {
        unowned(py, |control| self.0.is_prime(control))
    }

    fn is_tame(&self, py: Python<'_>) -> PyResult<bool> {
        unowned(py, |control| self.0.is_tame(control))
    }

    fn is_restive(&self, py: Python<'_>) -> PyResult<bool> {
        unowned(py, |control| self.0.is_restive(control))
    }

    fn is_restless(&self, py: Python<'_>) -> PyResult<bool> {
        unowned(py, |control| self.0.is_restless(control))
    }

    fn mate(&self, py: Python<'_>) -> PyResult<Self> {
        unowned(py, |control| self.0.mate(control)).map(Self)
    }

    fn parts(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        Ok(unowned(py, |control| self.0.parts(control))?.into_iter().map(Self).collect())
    }

    fn options(&self) -> Vec<Self> {
        self.0.options().iter().cloned().map(Self).collect()
    }

    fn birthday(&self) -> u64 {
        self.0.birthday()
    }

    fn is_p(&self) -> bool {
        self.0.outcome() == Outcome::P
    }
}

/// What `nimgames._values.quotient.read_quotient` takes.
pub(super) fn quotient_fields<'py>(py: Python<'py>, quotient: &Quotient) -> PyResult<Bound<'py, PyTuple>> {
    let order = quotient.order();
    let products = (0..order).flat_map(|a| (0..order).filter_map(move |b| quotient.product(a, b)));
    let products = numpy::PyArray1::from_iter(py, products.map(|product| product as i32));
    let heaps = (0..=quotient.through_heap()).map(|heap| quotient.element(&[heap.into()]));
    let (heaps, words) =
        (heaps.collect::<Result<Vec<_>>>()?, py.detach(|| (quotient.names(), quotient.presentation())));
    (products, quotient.p_portion(), heaps, quotient.period(), quotient.generators(), words.0, words.1)
        .into_pyobject(py)
}
