//! The queries of every game, behind one object type.

use std::sync::Arc;

use num_bigint::BigUint;
use pyo3::prelude::*;

use super::call::Call;
use super::moves::MoveList;
use super::shapes::terms::{self, Term};
use super::shapes::{CallersWords, Input, Shape, Shaped, SharedGame};
use super::shared::SharedSolver;
use crate::game::{Counted, FillsTables, Internals};
use crate::{
    CacheInfo, Control, Explanation, GameSum, Genus, MisereForm, Nimber, Outcome, Play, Quotient, Result, Solver, Whole,
};

/// About what Python takes for an integer and its place in a tuple.
const PYTHON_ITEM_BYTES: usize = 48;

type Object<'py> = Bound<'py, PyAny>;

pub(super) trait Queries: Send + Sync {
    fn value(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Nimber>;
    fn outcome(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Outcome>;
    /// Those of many positions, as one call to the solver. Each is read before the next is asked for.
    fn outcomes<'py>(
        &self,
        call: &Call<'_, 'py>,
        positions: &mut dyn Iterator<Item = PyResult<Object<'py>>>,
    ) -> PyResult<Vec<(Object<'py>, Outcome)>>;
    fn remoteness(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<BigUint>;
    fn genus(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Genus>;
    fn misere_form(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<MisereForm>;
    fn explain(&self, call: &Call<'_, '_>, position: &Object<'_>, steps: bool) -> PyResult<Explanation>;
    fn options(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<MoveList>;
    fn winning_moves(&self, call: &Call<'_, '_>, position: &Object<'_>, most: Option<usize>) -> PyResult<MoveList>;
    fn quotient_of(&self, call: &Call<'_, '_>, positions: &[Object<'_>]) -> PyResult<(Quotient, Vec<String>)>;
    fn element_in(&self, call: &Call<'_, '_>, positions: &[Object<'_>], sum: &Object<'_>) -> PyResult<usize>;
    /// A lower bound on the sums that play can reach.
    fn least_sums(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<u128>;
    /// The position as it comes back from every call.
    fn normal<'py>(&self, call: &Call<'_, 'py>, position: &Object<'_>) -> PyResult<Object<'py>>;
    fn cache_info(&self, call: &Call<'_, '_>) -> PyResult<CacheInfo>;
    fn clear_cache(&self, call: &Call<'_, '_>) -> PyResult<()>;
    fn is_in_use(&self) -> bool;
    /// Notes what the solver and the shape have stored.
    fn mark(&self, call: &Call<'_, '_>) -> PyResult<()>;
    /// Forgets what they have stored since.
    fn roll_back(&self, call: &Call<'_, '_>) -> PyResult<()>;
    /// Adds the same rules to a sum.
    fn join(&self, sum: &mut GameSum) -> Arc<dyn Term>;
}

/// For a game that fills whole tables.
pub(super) trait TableQueries: Send + Sync {
    fn fill_table(&self, call: &Call<'_, '_>, axes: &[&[u32]], out: &mut [u32]) -> PyResult<bool>;
}

/// A game with its shape and its solver.
pub(super) struct Binding<G: SharedGame, S> {
    /// Apart from the solver, so that positions are read and written without its lock.
    pub shaped: Arc<Shaped<G, S>>,
    pub solver: SharedSolver<G>,
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> Binding<G, S> {
    pub fn new(game: G, shape: S) -> Self {
        let solver = if S::IS_BOUNDED { Solver::new(game.clone()) } else { Solver::unbounded(game.clone()) };
        Self { solver: SharedSolver::new(solver), shaped: Arc::new(Shaped { game, shape }) }
    }

    pub fn solve<T: Send>(
        &self,
        call: &Call<'_, '_>,
        position: &Object<'_>,
        mut work: impl FnMut(&mut Solver<G>, &[G::Position]) -> Result<T> + Send,
    ) -> PyResult<T> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        self.solver.run(call, S::UNIT, |solver| work(solver, &input.sum))
    }

    /// The parts of several positions.
    fn read_all(&self, call: &Call<'_, '_>, positions: &[Object<'_>]) -> PyResult<Vec<G::Position>> {
        let inputs = positions.iter().map(|position| Ok(self.shaped.shape.read(position, &call.limits)?.sum));
        Ok(inputs.collect::<PyResult<Vec<_>>>()?.concat())
    }

    /// For the queries that a formula may answer at once.
    #[inline]
    fn evaluate<T: Send>(
        &self,
        call: &Call<'_, '_>,
        input: &Input<G::Position, S::Context>,
        work: impl FnMut(&mut Solver<G>) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.solver.run_with(call, (!self.shaped.shape.is_instant(input)).then_some(S::UNIT), work)
    }

    /// The value in normal play, if a formula gives that of each part as one word. The solver's lock would cost as much.
    #[inline]
    fn small_value(&self, call: &Call<'_, '_>, input: &Input<G::Position, S::Context>) -> Option<u64> {
        let Shaped { game, shape } = &*self.shaped;
        let control = (call.play == Play::Normal && shape.is_instant(input)).then(Control::default)?;
        input.sum.iter().try_fold(0, |total, part| Some(total ^ game.known_grundy(part, &control).ok()??.to_u64()?))
    }
}

impl<G: SharedGame, S: Shape<G::Position, G::Move>> Queries for Binding<G, S> {
    fn value(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Nimber> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let value = if call.play == Play::Normal { Solver::grundy } else { Solver::misere_grundy };
        match self.small_value(call, &input) {
            Some(value) => Ok(value.into()),
            None => self.evaluate(call, &input, |solver| value(solver, &input.sum)),
        }
    }

    fn outcome(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Outcome> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        match self.small_value(call, &input) {
            Some(value) => Ok(Outcome::p_if(value == 0)),
            None => self.evaluate(call, &input, |solver| solver.outcome(&input.sum)),
        }
    }

    fn outcomes<'py>(
        &self,
        call: &Call<'_, 'py>,
        positions: &mut dyn Iterator<Item = PyResult<Object<'py>>>,
    ) -> PyResult<Vec<(Object<'py>, Outcome)>> {
        let (mut objects, mut parts, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for position in positions {
            let position = position?;
            parts.extend(self.shaped.shape.read(&position, &call.limits)?.sum);
            ends.push(parts.len());
            objects.push(position);
        }
        Ok(objects.into_iter().zip(self.solver.run(call, S::UNIT, |solver| solver.outcomes(&parts, &ends))?).collect())
    }

    fn remoteness(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<BigUint> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        self.solver.run(call, "positions", |solver| solver.remoteness(&input.sum))
    }

    fn genus(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<Genus> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        self.evaluate(call, &input, |solver| solver.genus(&input.sum))
    }

    fn misere_form(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<MisereForm> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        self.solver.run(call, "positions", |solver| solver.misere_form(&input.sum))
    }

    fn explain(&self, call: &Call<'_, '_>, position: &Object<'_>, steps: bool) -> PyResult<Explanation> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let words = CallersWords(&self.shaped, &input);
        self.solver.run(call, S::UNIT, |solver| solver.explain_with(&input.sum, steps, Some(&words)))
    }

    fn options(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<MoveList> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let moves = self.solver.run(call, S::UNIT, |solver| {
            let moves = solver.options(&input.sum)?;
            // Each option is about to be written out in full.
            let parts = input.sum.iter().map(|part| PYTHON_ITEM_BYTES + solver.game().owned_bytes(part));
            let bytes = moves.len() as u128 * (PYTHON_ITEM_BYTES + parts.sum::<usize>()) as u128;
            let what = format_args!("winning_move needs no list, but a list of {} options", moves.len());
            solver.control().check_result(bytes, what)?;
            Ok(moves)
        })?;
        Ok(MoveList::new(&self.shaped, input, moves))
    }

    fn winning_moves(&self, call: &Call<'_, '_>, position: &Object<'_>, most: Option<usize>) -> PyResult<MoveList> {
        let input = self.shaped.shape.read(position, &call.limits)?;
        let moves = self.solver.run(call, S::UNIT, |solver| solver.first_winning_moves(&input.sum, most))?;
        Ok(MoveList::new(&self.shaped, input, moves))
    }

    fn quotient_of(&self, call: &Call<'_, '_>, positions: &[Object<'_>]) -> PyResult<(Quotient, Vec<String>)> {
        let positions = self.read_all(call, positions)?;
        self.solver.run(call, S::UNIT, |solver| solver.named_quotient(&positions))
    }

    fn element_in(&self, call: &Call<'_, '_>, positions: &[Object<'_>], sum: &Object<'_>) -> PyResult<usize> {
        let positions = self.read_all(call, positions)?;
        self.solve(call, sum, |solver, sum| solver.element_in(&positions, sum))
    }

    fn least_sums(&self, call: &Call<'_, '_>, position: &Object<'_>) -> PyResult<u128> {
        self.solve(call, position, |solver, sum| {
            Whole(solver.game()).least_reach(&sum.to_vec(), Counted::Sums, solver.control())
        })
    }

    fn normal<'py>(&self, call: &Call<'_, 'py>, position: &Object<'_>) -> PyResult<Object<'py>> {
        self.shaped.shape.write(call.py, &self.shaped.shape.read(position, &call.limits)?, None)
    }

    fn cache_info(&self, call: &Call<'_, '_>) -> PyResult<CacheInfo> {
        self.solver.run_briefly(call, |solver| Ok(solver.cache_info()))
    }

    fn clear_cache(&self, call: &Call<'_, '_>) -> PyResult<()> {
        self.solver.run(call, S::UNIT, |solver| {
            solver.clear_cache();
            Ok(())
        })
    }

    fn mark(&self, call: &Call<'_, '_>) -> PyResult<()> {
        self.solver.run_briefly(call, |solver| {
            solver.mark();
            Ok(())
        })?;
        self.shaped.shape.mark(call.py)
    }

    fn roll_back(&self, call: &Call<'_, '_>) -> PyResult<()> {
        self.solver.run_briefly(call, |solver| {
            solver.roll_back();
            Ok(())
        })?;
        self.shaped.shape.roll_back(call.py)
    }

    fn is_in_use(&self) -> bool {
        self.solver.turns.is_taken()
    }

    fn join(&self, sum: &mut GameSum) -> Arc<dyn Term> {
        terms::join(&self.shaped, sum)
    }
}

impl<G: SharedGame + FillsTables, S: Send + Sync> TableQueries for Binding<G, S> {
    fn fill_table(&self, call: &Call<'_, '_>, axes: &[&[u32]], out: &mut [u32]) -> PyResult<bool> {
        let play = call.play;
        self.solver
            .run(call, "heaps", |solver| solver.ask_game(|game, control| game.fill_table(axes, play, out, control)))
    }
}
