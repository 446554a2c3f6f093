//! Any game with a bound on its moves, as the pruned search sees it.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break};

use crate::game::{ImpartialGame, Options, Play, memo_key};
use crate::run::{Control, Error, brief};
use crate::search::{Halt, Meter, MoveGenerator, Sink, Step};
use crate::vector::Bits;

/// A bound that does not fall is an error where it is below this. A higher one only sends a position to the plain search.
const STRICT_BOUND: u32 = 64;

/// How the search holds a game's positions.
pub(in crate::solve) trait Coding<G: ImpartialGame + ?Sized> {
    type Part: Clone + PartialEq;

    fn part(game: &G, position: G::Position) -> Step<Self::Part>;
    fn position<'a>(game: &'a G, part: &'a Self::Part) -> impl Borrow<G::Position>;
    fn owned_bytes(game: &G, part: &Self::Part) -> usize;
}

pub(in crate::solve) struct GameRules<'a, G: ?Sized, C> {
    pub game: &'a G,
    pub play: Play,
    pub coding: PhantomData<C>,
}

impl<G: ?Sized, C> Clone for GameRules<'_, G, C> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<G: ImpartialGame + ?Sized, C: Coding<G>> GameRules<'_, G, C> {
    /// Gives `out` the pieces of some positions as one option. Each must last fewer moves than `too_long`.
    pub fn push(
        &self,
        positions: &mut Vec<G::Position>,
        too_long: u64,
        pieces: &mut Vec<G::Position>,
        control: &Control,
        out: &mut impl Sink<C::Part>,
    ) -> Step<ControlFlow<()>> {
        let (game, mut known) = (self.game, 0);
        for position in positions.drain(..) {
            if !game.components(&position, pieces) {
                pieces.push(position);
            }
        }
        for piece in pieces.drain(..) {
            control.tick(256)?;
            let moves = game.max_moves(&piece).filter(|&moves| u64::from(moves) < too_long);
            let moves = moves.ok_or_else(|| self.does_not_fall(&piece, too_long))?;
            if self.play == Play::Normal
                && let Some(value) = game.known_grundy(&piece, control)?
            {
                known ^= value.to_u64().filter(|&value| value < 64).ok_or(Halt::GaveUp)? as u32;
                continue;
            }
            let piece = memo_key(game, piece);
            let difficulty = game.difficulty(&piece).unwrap_or(moves.saturating_mul(2));
            out.part(C::part(game, piece)?, difficulty.saturating_mul(10));
        }
        Ok(out.option(known))
    }

    #[cold]
    fn does_not_fall(&self, piece: &G::Position, too_long: u64) -> Halt {
        if too_long >= STRICT_BOUND.into() {
            return Halt::GaveUp;
        }
        let name = brief(self.game.name(piece));
        Error::Rules(format!("max_moves must fall with every move, and does not at {name}")).into()
    }
}

impl<G: ImpartialGame + ?Sized, C: Coding<G>> MoveGenerator for GameRules<'_, G, C> {
    type Part = C::Part;

    fn list(&mut self, _: Bits, part: &C::Part, meter: &Meter<'_>, out: &mut impl Sink<C::Part>) -> Step {
        let position = C::position(self.game, part);
        let too_long = self.game.max_moves(position.borrow()).ok_or(Halt::GaveUp)?;
        let (control, mut pieces, mut halt) = (meter.control, Vec::new(), None);
        let take = |_: G::Move, leaves: &mut Vec<G::Position>| {
            Ok(self.push(leaves, too_long.into(), &mut pieces, control, out).unwrap_or_else(|reason| {
                halt = Some(reason);
                Break(())
            }))
        };
        let _ = Options::visit(control, |out| self.game.options(position.borrow(), out), take)?;
        halt.map_or(Ok(()), Err)
    }

    fn owned_bytes(&self, part: &C::Part) -> usize {
        C::owned_bytes(self.game, part)
    }
}
