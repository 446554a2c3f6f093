//! Times the outcome of a drawn position, which needs the whole graph, beside listing its moves. The graphs have a
//! million and ten million moves.

use std::hint::black_box;
use std::ops::ControlFlow::Continue;
use std::time::Instant;

use foldhash::HashSet;
use nimgames::{Control, ImpartialGame, Options, Result, Solver};

/// Each of so many positions has ten moves, which lead anywhere, but one in 64 has none. The start is a draw.
struct Scattered(u64);

impl ImpartialGame for Scattered {
    type Position = u64;
    type Move = ();

    fn options(&self, &position: &u64, out: &mut Options<'_, u64, ()>) -> Result<()> {
        let target = |index: u64| ((10 * position + index).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24) % self.0;
        (0..if position % 64 == 0 { 0 } else { 10 }).try_for_each(|index| out.push((), target(index)))
    }
}

/// Finds every position that play can reach, and returns the count of their moves.
fn list(game: &Scattered) -> Result<u64> {
    let (control, mut seen, mut waiting, mut moves) = (Control::default(), HashSet::default(), vec![1], 0);
    seen.insert(1);
    while let Some(position) = waiting.pop() {
        let visit = |(), leaves: &mut Vec<u64>| {
            moves += 1;
            waiting.extend(leaves.drain(..).filter(|&option| seen.insert(option)));
            Ok(Continue(()))
        };
        let _ = Options::visit(&control, |out| game.options(&position, out), visit)?;
    }
    Ok(moves)
}

/// The least of three times.
fn seconds<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |least, _| {
        let started = Instant::now();
        black_box(work()?);
        Ok(least.min(started.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<()> {
    println!("| moves | listing | outcome | ratio |\n|---|---|---|---|");
    for game in [Scattered(100_000), Scattered(1_000_000)] {
        let (listing, outcome) = (seconds(|| list(&game))?, seconds(|| Solver::new(&game).loopy().outcome(&[1]))?);
        println!("| {} | {listing:.3} s | {outcome:.3} s | {:.1} |", list(&game)?, outcome / listing);
    }
    Ok(())
}
