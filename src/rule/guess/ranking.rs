//! Looks for a ranking function: weighted sums that fall with every move.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::automata::{Automaton, Sum};
use crate::rule::proof::{MoveRelation, Prover, Weights, after, before, fall};
use crate::run::{Control, Error, Result};

const MOST_EXAMPLES: usize = 200;
/// Weights are solved for with automata, which grow with the changes that the examples make.
const MOST_CHANGE: u32 = 1 << 12;

/// How much a move takes from each heap.
type Change = Vec<BigInt>;

/// Each round finds a sum that no move raises and some move lowers, and goes on with the moves that leave it as it is.
/// The candidates are held to a list of example moves, and each one that fails adds to that list.
pub(in crate::rule) fn prover(relation: MoveRelation, control: &Control) -> Result<Prover> {
    let (heaps, numeration) = (relation.heaps(), relation.domain().numeration());
    let (mut left, mut sums, mut examples) = (relation.moves_into(relation.domain(), control)?, Vec::new(), Vec::new());
    left.retain(|moves| !moves.is_empty());
    while let Some(some) = left.first() {
        if examples.is_empty() {
            examples.extend(example(some, heaps, control)?);
        }
        let Some(weights) = candidate(&relation, &examples, control)?.filter(|_| examples.len() < MOST_EXAMPLES) else {
            break;
        };
        let (known, mut level) = (examples.len(), Vec::new());
        for moves in &left {
            let fall = fall(&weights, moves);
            let rising = moves.without(&Automaton::is_natural(numeration, &fall, control)?, control)?;
            if let Some(change) = example(&rising, heaps, control)? {
                examples.push(change);
                break;
            }
            level.push(moves.and(&Automaton::is_zero(numeration, &fall, control)?, control)?);
        }
        if examples.len() == known {
            level.retain(|moves| !moves.is_empty());
            (left, examples) = (level, Vec::new());
            sums.push(weights);
        }
    }
    Prover::new(relation, sums, control)?.ok_or_else(|| {
        Error::Rules(
            "play is not shown to end: no sum of the heaps with natural weights, nor any list of such sums, was found to \
             fall with every move"
                .into(),
        )
    })
}

fn example(moves: &Automaton, heaps: usize, control: &Control) -> Result<Option<Change>> {
    let Some(numbers) = moves.first(control)? else { return Ok(None) };
    let on = |track| moves.tracks().binary_search(&track).ok().map(|index| BigInt::from(numbers[index].clone()));
    let change = |heap| on(before(heap)).zip(on(after(heap))).map_or(BigInt::ZERO, |(before, after)| before - after);
    Ok(Some((0..heaps).map(change).collect()))
}

/// Weights that no example raises and some example lowers. The plainest come first: all the heaps, and then each alone.
fn candidate(relation: &MoveRelation, examples: &[Change], control: &Control) -> Result<Option<Weights>> {
    let (heaps, numeration) = (relation.heaps(), relation.domain().numeration());
    let fits = |weights: &Weights| {
        let falls =
            examples.iter().map(|change| change.iter().zip(weights).map(|(taken, weight)| taken * weight).sum());
        let falls: Vec<BigInt> = falls.collect();
        !falls.iter().any(Signed::is_negative) && falls.iter().any(Signed::is_positive)
    };
    let alone = (0..heaps).map(|only| (0..heaps).map(|heap| u64::from(heap == only)).collect());
    if let Some(plain) = std::iter::once(vec![1; heaps]).chain(alone).find(fits) {
        return Ok(Some(plain));
    }
    if examples.iter().flatten().any(|taken| taken.abs() > MOST_CHANGE.into()) {
        return Ok(None);
    }
    let (mut fitting, mut total) =
        (Automaton::numerals(numeration, &Vec::from_iter(0..heaps), control)?, Sum::constant(-1));
    for change in examples {
        let fall = (0..heaps).fold(Sum::default(), |sum, heap| sum.plus(change[heap].clone(), &Sum::track(heap)));
        fitting = fitting.and(&Automaton::is_natural(numeration, &fall, control)?, control)?;
        total = total.plus(1, &fall);
    }
    let least = fitting.and(&Automaton::is_natural(numeration, &total, control)?, control)?.first(control)?;
    Ok(least.and_then(|weights| weights.iter().map(ToPrimitive::to_u64).collect()))
}
