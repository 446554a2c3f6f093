//! Every game of the catalogue answers as a plain search over its own options does, alone, in sums and behind pointers.

use std::sync::Arc;

use nimgames::*;

/// Every list of this length with numbers up to `most`.
fn lists(length: u32, most: u64) -> impl Iterator<Item = Vec<BigUint>> {
    (0..(most + 1).pow(length))
        .map(move |number| heaps((0..length).map(|place| number / (most + 1).pow(place) % (most + 1))))
}

/// A position and all that can follow it, each as a sum.
fn followers<G: ImpartialGame>(game: &G, start: G::Position) -> Result<Vec<Vec<G::Position>>> {
    let (mut solver, mut found, mut next) = (Solver::new(game), vec![vec![start]], 0);
    while let Some(sum) = found.get(next).cloned() {
        for after in solver.options(&sum)?.iter().filter_map(|option| option.apply(&sum)) {
            if !found.contains(&after) {
                found.push(after);
            }
        }
        next += 1;
    }
    Ok(found)
}

fn check_from<G: ImpartialGame>(game: G, start: G::Position) -> Result<()> {
    let sums = followers(&game, start)?;
    assert!(sums.len() > 10);
    check_shortcuts(&game, sums)
}

fn check_heaps(game: impl HeapGame<Move = ()>) -> Result<()> {
    let game: &dyn HeapGame<Position = BigUint, Move = ()> = &game;
    check_shortcuts(&game, lists(0, 0).chain(lists(1, 9)).chain(lists(2, 4)).chain(lists(3, 2)))?;
    let values = Solver::new(Plain(&game)).table(lists(1, 17))?;
    assert_eq!(values, Solver::new(&game).sequence(18)?.into_iter().map(u64::from).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn heap_games() -> Result<()> {
    check_heaps(Nim)?;
    check_heaps(Lasker)?;
    check_heaps(Bachet::new(3u8, 1u8)?)?;
    check_heaps(Bachet::new(5u8, 2u8)?)?;
    check_heaps(AllBut::new([2, 3])?)?;
    check_heaps(Subtraction::new([2, 4, 7])?)?;
    check_heaps(Subtraction::primes())?;
    check_heaps(FromMoves::new("halve", |heap| (1..=heap / 2).map(move |left| [left, (heap - left) / 2])))?;
    ["0.77", "0.07", "0.6", "4.12", "0.333"].into_iter().try_for_each(|code| check_heaps(Octal::new(code)?))?;
    ["4!.0", "0.F", "4.[3]", "0.3[03]"].into_iter().try_for_each(|code| check_heaps(TakeAndBreak::new(code)?))
}

#[test]
fn games_on_lists_of_numbers() -> Result<()> {
    for m in 1..=3 {
        check_shortcuts(&Moore::new(m)?, lists(3, 3).chain(lists(4, 2)).chain(lists(6, 1)).map(|heaps| [heaps]))?;
    }
    check_shortcuts(&Staircase, lists(3, 2).chain(lists(4, 1)).map(|steps| [steps]))?;
    check_from(Rule::wythoff(2u8)?.ending_at("a + b < 2")?, heaps([4, 5]))?;
    check_from(Rule::fibonacci_nim()?.with_pass()?, heaps([6, 4, 1]))?;
    check_from(Wythoff::new(), Wythoff::new().position(5, 7))?;
    check_from(RaceTo::new(17u8, 3u8)?, BigUint::ZERO)
}

#[test]
fn boards_graphs_and_stacks() -> Result<()> {
    check_from(Chomp::new(true), vec![4, 4, 3])?;
    check_from(Chomp::new(false), vec![3, 3, 3])?;
    check_from(Hackenbush, vec![(0, 1), (1, 2), (2, 0), (2, 3), (3, 3), (0, 4)])?;
    check_from(Babylon, Babylon.start(2, 3))?;
    check_from(Cram, "####/#.##/####".parse()?)?;
    check_from(TacTix::new(true), "###/##.".parse()?)?;
    check_from(TacTix::new(false), "###/#.#".parse()?)?;
    check_from(NodeKayles, Graph::new(8, [(0, 1), (1, 2), (2, 3), (3, 0), (3, 4), (4, 5), (5, 6)])?)
}

#[test]
fn coins_and_compounds() -> Result<()> {
    use nimgames::{CoinTurning, Compound, Octal, heaps};

    check_from(CoinTurning::new([1, 2, 3])?, vec![1, 3, 4])?;
    check_from(CoinTurning::new([2])? * CoinTurning::any_number().consecutive(), vec![[1, 1], [2, 1]])?;
    for kind in [Compound::selective, Compound::conjunctive, Compound::ordinal] {
        check_from(kind(Octal::kayles()), vec![heaps([5]), heaps([1, 2])])?;
    }
    Ok(())
}

#[test]
fn sums_of_different_and_of_equal_games() -> Result<()> {
    let mut sum = GameSum::new();
    let (kayles, again) = (sum.push(Octal::kayles()), sum.push(Octal::new("0.77")?));
    let (nim, wythoff) = (sum.push(Nim), sum.push(Wythoff::new()));
    let position = |heaps: Vec<BigUint>| {
        let [a, b, c] = <[BigUint; 3]>::try_from(heaps).unwrap();
        [kayles.part(a + 2u8), again.part(b), nim.part(&c % 2u8), wythoff.part([c.clone() / 2u8, c / 3u8])]
    };
    check_shortcuts(&sum, lists(3, 3).map(position))?;

    let huge = BigUint::from(10u8).pow(30);
    let twins = [kayles.part(huge.clone()), again.part(huge)];
    assert_eq!(Solver::new(&sum).set_play(Play::Misere).outcome(&twins)?, Outcome::P);
    Ok(())
}

#[test]
fn a_pointer_to_a_game_keeps_its_theorems() -> Result<()> {
    fn answers(game: &dyn HeapGame<Position = BigUint, Move = ()>) -> Result<(Nimber, Outcome, Option<Period>)> {
        let (mut solver, huge) = (Solver::new(game), [BigUint::from(10u8).pow(30)]);
        Ok((solver.grundy(&huge)?, solver.set_play(Play::Misere).outcome(&huge)?, solver.period(None)?))
    }
    let (game, expected) = (Octal::kayles(), answers(&Octal::kayles())?);
    assert_eq!(
        [answers(&&game)?, answers(&Box::new(game.clone()))?, answers(&Arc::new(game))?],
        [(); 3].map(|()| expected.clone())
    );
    Ok(())
}

#[test]
fn a_whole_sum_is_worth_what_its_parts_are() -> Result<()> {
    for play in [Play::Normal, Play::Misere] {
        let whole = Solver::new(Whole(Octal::kayles())).set_play(play).table(lists(2, 6).map(|sum| [sum]))?;
        assert_eq!(whole, Solver::new(Octal::kayles()).set_play(play).table(lists(2, 6))?);
    }
    check_shortcuts(&Whole(Lasker), lists(2, 3).map(|sum| [sum]))
}

/// Nim on one heap, with one shortcut that is wrong at the heap 3.
struct Mistaken(&'static str);

impl ImpartialGame for Mistaken {
    type Position = u64;
    type Move = ();

    fn options(&self, &heap: &u64, out: &mut Options<u64, ()>) -> Result<()> {
        (0..heap).try_for_each(|left| out.push((), left))
    }

    fn canonical(&self, heap: u64) -> u64 {
        if (self.0, heap) == ("canonical", 3) { 2 } else { heap }
    }

    fn components(&self, &heap: &u64, parts: &mut Vec<u64>) -> bool {
        // The same value, and another game tree.
        parts.extend([1, 2].into_iter().filter(|_| (self.0, heap) == ("components", 3)));
        (self.0, heap) == ("components", 3)
    }

    fn known_grundy(&self, &heap: &u64, _: &Control) -> Result<Option<Nimber>> {
        Ok(((self.0, heap) == ("value", 3)).then(|| 4.into()))
    }

    fn known_outcome(&self, &heap: &u64) -> Option<Outcome> {
        ((self.0, heap) == ("outcome", 3)).then_some(Outcome::P)
    }
}

#[test]
fn the_check_finds_each_wrong_shortcut() {
    let sums = || (0..5).flat_map(|heap| [vec![heap], vec![heap, 3]]);
    check_shortcuts(&Mistaken("none"), sums()).unwrap();
    for shortcut in ["canonical", "components", "value", "outcome"] {
        assert!(matches!(check_shortcuts(&Mistaken(shortcut), sums()), Err(Error::Rules(_))), "{shortcut}");
    }
}
