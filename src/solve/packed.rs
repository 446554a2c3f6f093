//! Games whose positions pack into words, which gives their searches threads, checkpoints and a small memo.

use std::borrow::Borrow;
use std::marker::PhantomData;

use num_bigint::BigUint;

use super::typed::generator::{Coding, GameRules};
use crate::explain::{Explain, forward_explain};
use crate::game::{FoundPacking, ImpartialGame, Internals, Play, forward_game, own_internals};
use crate::run::{Control, Error, Result, brief};
use crate::search::{Halt, Key, PackedSum, Root, Step};

/// A game whose positions fit `WORDS` words, and have a [`max_moves`](ImpartialGame::max_moves).
///
/// [`Solver::packed`](crate::Solver::packed) then searches it on several threads, in normal and in misère play, with a memo
/// of `WORDS + 1` words a position, and can save its work to a [checkpoint](crate::Solver::set_checkpoint). The
/// [guide](crate::guide) has an example.
pub trait PackedGame<const WORDS: usize>: ImpartialGame + Sync {
    /// A text that names the rules, with their parameters, and the way in which positions are packed.
    ///
    /// A checkpoint holds it, and is refused by a game that gives another. So change it whenever either changes.
    fn packing_name(&self) -> String;

    /// The words of a [canonical](ImpartialGame::canonical) position in one piece.
    ///
    /// `None` says that it does not fit. The question then goes to a search with no threads and no checkpoint.
    fn pack(&self, position: &Self::Position) -> Option<[u64; WORDS]>;

    /// The position that has these words. The solver checks that it is the one that was packed.
    fn unpack(&self, words: [u64; WORDS]) -> Self::Position;
}

/// A [`PackedGame`] that brings its packing along: into a [`GameSum`](crate::GameSum), or to
/// [`check_shortcuts`](crate::check_shortcuts), which then tests that too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed<G, const WORDS: usize>(pub G);

forward_game!(
    [G: PackedGame<WORDS>, const WORDS: usize] Packed<G, WORDS>, G::Position, G::Move,
    of: |packed, _part| Result::<_>::Ok(&packed.0),
    all: |packed| [&packed.0],
    rest: {
        fn known_remoteness(&self, sum: &[G::Position], play: Play) -> Option<BigUint> {
            self.0.known_remoteness(sum, play)
        }

        own_internals!();
    }
);
forward_explain!([G: PackedGame<WORDS> + Explain, const WORDS: usize] Packed<G, WORDS>, |packed| &packed.0);

/// Only users' games are packed so, and they have no other internals.
impl<G: PackedGame<WORDS>, const WORDS: usize> Internals<G::Position, G::Move> for Packed<G, WORDS> {
    fn packed(&self, piece: &G::Position, play: Play, control: &Control) -> Result<FoundPacking<'_>> {
        subject(&self.0, piece, play, control)
    }
}

struct InWords<const WORDS: usize>;

impl<G: PackedGame<WORDS>, const WORDS: usize> Coding<G> for InWords<WORDS> {
    type Part = Key<[u64; WORDS]>;

    fn part(game: &G, position: G::Position) -> Step<Self::Part> {
        let words = game.pack(&position).ok_or(Halt::GaveUp)?;
        if game.unpack(words) != position {
            let name = brief(game.name(&position));
            return Err(Error::Rules(format!("unpack must undo pack, and does not for {name}")).into());
        }
        Ok(Key::new(words, 0))
    }

    fn position<'a>(game: &'a G, part: &'a Self::Part) -> impl Borrow<G::Position> {
        game.unpack(part.words)
    }

    fn owned_bytes(_: &G, _: &Self::Part) -> usize {
        0
    }
}

/// The title of a cache of facts. `rules` says what its keys mean.
pub(crate) fn title(rules: &[u8], play: Play) -> Vec<u8> {
    [if play == Play::Normal { b"normal " } else { b"misere " }, rules].concat()
}

pub(crate) fn subject<'a, G: PackedGame<WORDS>, const WORDS: usize>(
    game: &'a G,
    piece: &G::Position,
    play: Play,
    control: &Control,
) -> Result<FoundPacking<'a>> {
    let (rules, mut root) = (GameRules { game, play, coding: PhantomData::<InWords<WORDS>> }, Root::default());
    match rules.push(&mut vec![piece.clone()], u64::MAX, &mut Vec::new(), control, &mut root) {
        Ok(_) => {
            let title = title(format!("packed {WORDS} {}", game.packing_name()).as_bytes(), play);
            Ok(Some(Box::new(PackedSum { rules, title, root })))
        }
        Err(Halt::Failed(error)) => Err(*error),
        Err(_) => Ok(None),
    }
}
