//! Times each path on every open octal game, to check the estimates that choose between them.
//!
//! `cargo test --release --lib engine::timing -- --ignored --nocapture`

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::*;
use crate::heap::notation::Notation;

const HEAPS: usize = 300_000;
const PATHS: [EnginePath; 3] = [EnginePath::Dense, EnginePath::Guided, EnginePath::Sparse];

/// Nanoseconds and steps a heap, for some time after the `known` heaps and a time to settle.
fn cost_of(code: &Code, known: &[u32], path: EnginePath) -> Result<(f64, u64)> {
    let (mut control, mut engine, mut values) = (Control::default(), Engine::default(), Values::default());
    (control.threads, control.tuning.forced) = (NonZeroUsize::new(1), Some(path));
    values.extend(known, &control)?;
    let job = Job { code, backend: Backend::chosen()?, control: &control };
    let mut run_for = |millis| -> Result<_> {
        let (started, first, mut steps) = (Instant::now(), values.len(), 0);
        while started.elapsed() < Duration::from_millis(millis) {
            steps += engine.advance(job, &mut values, usize::MAX)?;
        }
        let heaps = values.len() - first;
        Ok((started.elapsed().as_nanos() as f64 / heaps as f64, steps / heaps as u64))
    };
    let millis = if path == EnginePath::Sparse { 300 } else { 100 };
    run_for(millis).and_then(|_| run_for(millis))
}

#[test]
#[ignore = "a benchmark"]
fn the_chosen_path_beside_the_fastest() -> Result<()> {
    let lines = include_str!("../../../benches/open-codes.txt").lines().filter(|line| !line.starts_with('#'));
    let (control, mut losses) = (Control::default(), Vec::new());
    println!("code, rare heaps, the last, ranks; (ns, steps) a heap for {PATHS:?}; the choice, and its loss");
    for name in lines.flat_map(str::split_whitespace) {
        let code = &name.parse::<Notation>()?.as_code().expect("it is octal");
        let job = Job { code, backend: Backend::chosen()?, control: &control };
        let (mut engine, mut values) = (Engine::default(), Values::default());
        while values.len() < HEAPS {
            engine.advance(job, &mut values, HEAPS)?;
        }
        let known: Vec<_> = (0..HEAPS).map(|heap| values.get(heap)).collect();
        let costs = PATHS.into_iter().map(|path| cost_of(code, &known, path)).collect::<Result<Vec<_>>>()?;
        let (space, _) = engine.census.best_space(job, &values)?.expect("it has values above 0");
        let guide = Guide::new(job, &values, space)?;
        let chosen = match choose::pays(job, &values, guide.rare.len()) {
            true => engine.chooser.path(job, &values, &guide),
            false => EnginePath::Dense,
        };
        let loss = costs[chosen as usize].0 / costs.iter().map(|cost| cost.0).fold(f64::MAX, f64::min);
        let (rare, last, ranks) = (guide.rare.len(), guide.last_rare(), ahead::highest_recent(&values) / 2);
        println!("{name} {rare} {last} {ranks} {costs:.0?} {chosen:?} {loss:.2}");
        losses.push(loss);
    }
    let mean = (losses.iter().map(|loss| loss.ln()).sum::<f64>() / losses.len() as f64).exp();
    println!("loss: geometric mean {mean:.2}, worst {:.2}", losses.into_iter().fold(0.0, f64::max));
    Ok(())
}
