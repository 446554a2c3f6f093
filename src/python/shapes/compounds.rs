//! Selective, conjunctive and ordinal sums: a position is one position for each game, and a move may change several.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::terms::{TermInput, Terms};
use super::{Input, Object, Played, Shape};
use crate::explain::words;
use crate::{CompoundMove, Limits, SumMove, SumPart};

type Position = Vec<Vec<SumPart>>;
type Label = CompoundMove<SumPart, SumMove>;
type JointInput = Input<Position, Vec<Box<dyn TermInput>>>;

pub(in crate::python) struct JointTerms {
    pub terms: Terms,
    /// Whether the games above the first may be gone, and are then `None`.
    pub tops_can_go: bool,
}

impl Shape<Position, Label> for JointTerms {
    type Context = Vec<Box<dyn TermInput>>;

    fn read(&self, position: &Object<'_>, limits: &Limits) -> PyResult<JointInput> {
        let Input { sum, context } = self.terms.read_terms(position, limits, self.tops_can_go)?;
        let mut parts = sum.into_iter();
        Ok(Input {
            sum: vec![context.iter().map(|term| parts.by_ref().take(term.parts()).collect()).collect()],
            context,
        })
    }

    fn write<'py>(
        &self,
        py: Python<'py>,
        input: &JointInput,
        played: Option<Played<'_, Position, Label>>,
    ) -> PyResult<Object<'py>> {
        let mut steps = played.as_ref().into_iter().flat_map(|played| played.label.steps()).peekable();
        let standing = &input.context[..played.as_ref().map_or(&input.sum[0], |played| &played.leaves[0]).len()];
        let write = |index: usize| match standing.get(index) {
            Some(term) => term.write(py, steps.next_if(|&(moved, _)| moved == index).map(|(_, step)| step.into())),
            None => Ok(py.None().into_bound(py)),
        };
        Ok(PyTuple::new(py, (0..self.terms.0.len()).map(write).collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    fn name(&self, input: &JointInput, terms: &Position) -> Option<String> {
        let name = |term: &Vec<SumPart>| words::list(term.iter().map(|part| input.context[part.place()].name(part)));
        Some(format!("({})", terms.iter().map(name).collect::<Vec<_>>().join("; ")))
    }

    fn describe(&self, input: &JointInput, played: &Played<'_, Position, Label>) -> Option<String> {
        let describe = |(term, step): (usize, _)| {
            words::locate("game", term, self.terms.0.len(), input.context[term].describe(Played::from(step)))
        };
        Some(played.label.steps().map(describe).collect::<Vec<_>>().join("; "))
    }

    fn mark(&self, py: Python<'_>) -> PyResult<()> {
        self.terms.mark(py)
    }

    fn roll_back(&self, py: Python<'_>) -> PyResult<()> {
        self.terms.roll_back(py)
    }
}
