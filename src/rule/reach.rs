//! Lower bounds on the options of a position, and on the positions that can follow it. None is listed to count it.

use std::collections::VecDeque;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::moves::loops::{Halt, Lister, Run};
use super::program::{Program, in_words, signed};
use crate::run::{Control, Error, Result};

/// The steps that a bound may take.
const STEPS: u64 = 1 << 28;
/// The positions whose runs are looked at, and how many of those are taken from each run.
const PROBES: usize = 1 << 16;
const PROBES_PER_RUN: i64 = 8;

/// Runs work that adds to a bound, which holds wherever that ends. Only an interrupt is passed on.
fn as_far_as_it_goes(control: &Control, work: impl FnOnce() -> Result<(), Halt>) -> Result<()> {
    let work = || if let Err(Halt::Error(error)) = work() { Err(*error) } else { Ok(()) };
    match control.within_work(STEPS, work) {
        Err(Error::Limit { .. }) => Ok(()),
        result => result,
    }
}

/// As the limit on options counts them, which is once for each case that gives one.
pub(super) fn least_options(program: &Program, position: &[BigUint], control: &Control) -> Result<BigUint> {
    if program.is_sorted() && program.domain.is_some() {
        return Ok(BigUint::ZERO);
    }
    let (mut lister, mut count) = (Lister::new(control), BigInt::ZERO);
    lister.start_at(&signed(position));
    let mut add = |run: Run<'_, BigInt>| {
        // One result of a run may be the position itself, or of sorted heaps, one for each heap.
        let own = if program.is_sorted() { program.arity() } else { 1 };
        count += if run.step.iter().all(Zero::is_zero) { BigInt::ZERO } else { (run.count - own).max(BigInt::ZERO) };
        Ok(())
    };
    let mut runs = program.exact.iter().filter(|case| case.has_runs());
    as_far_as_it_goes(control, || runs.try_for_each(|case| case.list(&mut lister, &mut add)))?;
    Ok(count.into_parts().1)
}

pub(super) fn least_positions(program: &Program, position: &[BigUint], control: &Control) -> Result<u128> {
    // The bounds count results as they are written.
    if program.is_sorted() || program.model.splits() {
        return Ok(0);
    }
    Ok(by_repeated_moves(program, &signed(position), control)?.max(by_parallel_runs(program, position, control)?))
}

/// A move that takes the same amounts from any position can be made again and again. Some of those are chosen, each with
/// a heap that none before it takes from, so different numbers of them lead to different positions. Each heap is shared
/// out equally among those that take from it.
fn by_repeated_moves(program: &Program, position: &[BigInt], control: &Control) -> Result<u128> {
    const TRIED_PER_CASE: usize = 4;
    let (model, mut lister, mut vectors) = (&program.model, Lister::new(control), Vec::<Vec<BigInt>>::new());
    lister.start_at(position);
    for case in &program.exact {
        if model.domain.is_some() || !model.options[case.clause].is_invariant() {
            continue;
        }
        let enough = vectors.len() + TRIED_PER_CASE;
        let mut take = |result: &[BigInt]| {
            vectors.push(position.iter().zip(result).map(|(before, after)| before - after).collect());
            if vectors.len() < enough { Ok(()) } else { Err(Halt::Asked) }
        };
        as_far_as_it_goes(control, || case.list(&mut lister, &mut |run: Run<'_, BigInt>| run.for_each(&mut take)))?;
    }
    vectors.retain(|vector| !vector.iter().any(Signed::is_negative));
    vectors.sort_by_cached_key(|vector| vector.iter().sum::<BigInt>());
    let mut sharers = vec![0u32; position.len()];
    vectors.retain(|vector| {
        let is_chosen = vector.iter().zip(&sharers).any(|(taken, &others)| taken.is_positive() && others == 0);
        sharers.iter_mut().zip(vector).for_each(|(count, taken)| *count += u32::from(is_chosen && taken.is_positive()));
        is_chosen
    });
    let repeats = |vector: &Vec<BigInt>| {
        let heaps = (0..position.len()).filter(|&heap| vector[heap].is_positive());
        let least = heaps.map(|heap| &position[heap] / (&vector[heap] * sharers[heap])).min().unwrap_or_default();
        least.to_u128().unwrap_or(u128::MAX).saturating_add(1)
    };
    Ok(vectors.iter().map(repeats).fold(1, u128::saturating_mul))
}

/// Runs of options with one step share no position unless they lie on one line. So it spreads out from the position, and
/// for each step adds up the longest run that it has seen on each line.
fn by_parallel_runs(program: &Program, position: &[BigUint], control: &Control) -> Result<u128> {
    let Some((small, root)) = program.small.as_ref().zip(in_words(position)) else { return Ok(0) };
    let mut longest = HashMap::<Vec<i64>, HashMap<Vec<i128>, i64>>::default();
    let (mut lister, mut waiting, mut probes) = (Lister::new(control), VecDeque::from([root]), 1);
    as_far_as_it_goes(control, || {
        while let Some(next) = waiting.pop_front() {
            let mut take = |Run { first, step, count }: Run<'_, i64>| {
                control.tick(500)?;
                let at =
                    |index: i128| first.iter().zip(step).map(move |(&a, &d)| i128::from(a) + index * i128::from(d));
                if let Some(axis) = step.iter().position(|&gain| gain != 0) {
                    let line = at(-i128::from(first[axis]).div_euclid(step[axis].into())).collect();
                    let known = longest.entry(step.to_vec()).or_default().entry(line).or_default();
                    *known = count.max(*known);
                }
                for _ in 0..count.min(PROBES_PER_RUN).min((PROBES - probes) as i64) {
                    // By the golden ratio, so that the probes spread evenly.
                    let fraction = (probes as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    let probe = at(((u128::from(fraction) * count as u128) >> 64) as i128).map(i64::try_from);
                    waiting.extend(probe.collect::<Result<Vec<_>, _>>());
                    probes += 1;
                }
                Ok(())
            };
            lister.start_at(&next);
            small.cases.iter().filter(|case| case.has_runs()).try_for_each(|case| case.list(&mut lister, &mut take))?;
        }
        Ok(())
    })?;
    Ok(longest.values().map(|lines| lines.values().map(|&count| count as u128).sum()).max().unwrap_or(0))
}
