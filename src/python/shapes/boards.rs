//! Positions that are a matrix or a list of stacks.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::{Input, Object, Played, Shape};
use crate::explain::words;
use crate::python::collections::{Order, is_collection, read_each, read_pair, read_size};
use crate::python::integers::narrow;
use crate::python::labels::{Labels, name_of};
use crate::run::brief;
use crate::{Error, Grid, Limits};

/// Rows of 0 and 1.
pub(in crate::python) struct Matrix;

fn read_cell(cell: &Object<'_>) -> PyResult<bool> {
    cell.extract().or_else(|_| match read_size(cell, "a cell")? {
        value if value.bits() <= 1 => Ok(value.bit(0)),
        value => Err(Error::Position(format!("a cell is {}, but must be 0 or 1", brief(value))).into()),
    })
}

impl<M> Shape<Grid, M> for Matrix {
    type Context = ();
    const IS_BOUNDED: bool = true;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<Input<Grid, ()>> {
        let rows = read_each(position, Order::Matters, limits, |row| match is_collection(row) {
            true => read_each(row, Order::Matters, limits, read_cell),
            false => {
                Err(Error::Position("a board is a matrix of 0 and 1, such as start(rows, cols) makes".into()).into())
            }
        })?;
        Ok(Input::whole(Grid::from_rows(&rows)?))
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        input: &Input<Grid, ()>,
        played: Option<Played<'_, Grid, M>>,
    ) -> PyResult<Object<'py>> {
        let rows =
            input.after(played).to_rows().into_iter().map(|row| PyTuple::new(py, row.into_iter().map(u32::from)));
        Ok(PyTuple::new(py, rows.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }
}

/// Pairs of a colour, which is anything hashable, and a height.
pub(in crate::python) struct StackList;

type Stacks = Vec<(u32, u64)>;

impl<M> Shape<Stacks, M> for StackList {
    /// The caller's colours, by number.
    type Context = Vec<Py<PyAny>>;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<Input<Stacks, Self::Context>> {
        let mut colors = Labels::new(position.py());
        let stacks = read_each(position, Order::Free, limits, |stack| {
            let [color, height] =
                read_pair(stack, Order::Matters, "a stack is its top colour and its height, (colour, height)")?;
            Ok((colors.number(&color)?, narrow(read_size(&height, "a height")?, "a height")?))
        })?;
        Ok(Input { sum: vec![stacks], context: colors.objects })
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        input: &Input<Stacks, Self::Context>,
        played: Option<Played<'_, Stacks, M>>,
    ) -> PyResult<Object<'py>> {
        let stacks = input.after(played).iter().map(|&(color, height)| (&input.context[color as usize], height));
        Ok(PyTuple::new(py, stacks)?.into_any())
    }

    fn name(&self, input: &Input<Stacks, Self::Context>, stacks: &Stacks) -> Option<String> {
        let name = |&(color, height): &(u32, u64)| format!("({}, {height})", name_of(&input.context[color as usize]));
        Some(words::some_of(stacks.iter().map(name), stacks.len(), "no stacks"))
    }
}
