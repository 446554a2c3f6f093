//! The caller's own objects, as positions, vertices and colours.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyString, PyTuple};

use super::integers::show;
use crate::run::brief;

/// The same object, with `int` for each of NumPy's integers that it is or that its tuples and frozensets hold.
///
/// They equal an `int` and hash alike, but their arithmetic wraps.
#[pyfunction]
pub(super) fn with_plain_integers<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = object.py();
    if object.is_exact_instance_of::<PyInt>() || object.is_exact_instance_of::<PyString>() {
        return Ok(object.clone());
    }
    if object
        .cast::<PyTuple>()
        .is_ok_and(|items| items.iter_borrowed().all(|item| item.is_exact_instance_of::<PyInt>()))
    {
        return Ok(object.clone());
    }
    let numpy = py
        .import(intern!(py, "sys"))?
        .getattr(intern!(py, "modules"))?
        .call_method1(intern!(py, "get"), (intern!(py, "numpy"),))?;
    match numpy.getattr_opt(intern!(py, "integer"))? {
        Some(integer) => Ok(replace_integers(object, &integer, 0)?.unwrap_or_else(|| object.clone())),
        None => Ok(object.clone()),
    }
}

/// `None` if there is nothing to replace.
fn replace_integers<'py>(
    object: &Bound<'py, PyAny>,
    integer: &Bound<'py, PyAny>,
    depth: usize,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    /// Deeper tuples are left as they are, which bounds the recursion.
    const DEEPEST: usize = 32;
    let py = object.py();
    let is_container = object.is_instance_of::<PyTuple>() || object.is_exact_instance_of::<PyFrozenSet>();
    if !is_container || depth == DEEPEST {
        let is_foreign = !object.is_exact_instance_of::<PyInt>() && object.is_instance(integer)?;
        return is_foreign.then(|| py.get_type::<PyInt>().call1((object,))).transpose();
    }
    let (mut items, mut has_changed) = (Vec::new(), false);
    for item in object.try_iter()? {
        let item = item?;
        let replaced = replace_integers(&item, integer, depth + 1)?;
        has_changed |= replaced.is_some();
        items.push(replaced.unwrap_or(item));
    }
    if !has_changed {
        return Ok(None);
    }
    match object.get_type().getattr_opt(intern!(py, "_make"))? {
        Some(make_named_tuple) => make_named_tuple.call1((items,)).map(Some),
        None if object.is_exact_instance_of::<PyTuple>() || object.is_exact_instance_of::<PyFrozenSet>() => {
            object.get_type().call1((items,)).map(Some)
        }
        // There is no telling how another subclass of tuple is made.
        None => Ok(None),
    }
}

/// Numbers the caller's own names for things, in the order that they turn up.
pub(super) struct Labels<'py> {
    numbers: Bound<'py, PyDict>,
    pub objects: Vec<Py<PyAny>>,
}

impl<'py> Labels<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { numbers: PyDict::new(py), objects: Vec::new() }
    }

    pub fn number(&mut self, label: &Bound<'_, PyAny>) -> PyResult<u32> {
        // NumPy's integers come back as plain ones.
        let is_plain = label.is_instance_of::<PyInt>() || label.is_exact_instance_of::<PyString>();
        let label = match !is_plain && label.get_type().hasattr(intern!(label.py(), "__index__"))? {
            true => label.call_method0("__index__")?,
            false => with_plain_integers(label)?,
        };
        if let Some(known) = self.numbers.get_item(&label)? {
            return known.extract();
        }
        let number = u32::try_from(self.objects.len())?;
        self.numbers.set_item(&label, number)?;
        self.objects.push(label.unbind());
        Ok(number)
    }
}

/// One of those names, as it stands in a sentence.
pub(super) fn name_of(label: &Py<PyAny>) -> String {
    Python::attach(|py| show(label.bind(py))).map_or_else(|_| "<a name with no repr>".into(), brief)
}
