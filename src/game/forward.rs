//! Forwarding, written once: for pointers to a game, for sums, and for games that only give another a name.

use std::sync::Arc;

/// Implements every method of [`ImpartialGame`](super::ImpartialGame) by a game with the same positions and moves.
///
/// In the short form there is one such game. In the long form, `of` gives the game of a position, or an error, and
/// `all` every game. `rest` then has the methods that do not belong to one position.
macro_rules! forward_game {
    ([$($generics:tt)*] $wrapper:ty, $position:ty, $label:ty, |$this:ident| $game:expr) => {
        $crate::game::forward_game!(
            [$($generics)*] $wrapper, $position, $label,
            of: |$this, _part| $crate::run::Result::<_>::Ok($game),
            all: |$this| [$game],
            rest: {
                fn known_remoteness(&self, sum: &[$position], play: $crate::game::Play) -> Option<num_bigint::BigUint> {
                    let $this = self;
                    $game.known_remoteness(sum, play)
                }

                #[inline]
                fn internals(&self, private: $crate::game::Private) -> &dyn $crate::game::Internals<$position, $label> {
                    let $this = self;
                    $game.internals(private)
                }
            }
        );
    };
    (
        [$($generics:tt)*] $wrapper:ty, $position:ty, $label:ty,
        of: |$this:ident, $part:ident| $game:expr,
        all: |$whole:ident| $games:expr,
        rest: { $($rest:item)* }
    ) => {
        const _: () = {
            use $crate::game::{CacheInfo, ImpartialGame, Options, Outcome, Play, Tameness};
            use $crate::nimber::Nimber;
            use $crate::run::{Control, Result};

            #[deny(clippy::missing_trait_methods)]
            impl<$($generics)*> ImpartialGame for $wrapper {
                type Position = $position;
                type Move = $label;

                #[inline]
                fn options(&self, $part: &$position, out: &mut Options<'_, $position, $label>) -> Result<()> {
                    let $this = self;
                    $game?.options($part, out)
                }

                #[inline]
                fn components(&self, $part: &$position, parts: &mut Vec<$position>) -> bool {
                    let $this = self;
                    $game.is_ok_and(|game| game.components($part, parts))
                }

                #[inline]
                fn canonical(&self, position: $position) -> $position {
                    let ($this, $part) = (self, &position);
                    let Ok(game) = $game else { return position };
                    game.canonical(position)
                }

                #[inline]
                fn max_moves(&self, $part: &$position) -> Option<u32> {
                    let $this = self;
                    $game.ok()?.max_moves($part)
                }

                #[inline]
                fn difficulty(&self, $part: &$position) -> Option<u32> {
                    let $this = self;
                    $game.ok()?.difficulty($part)
                }

                #[inline]
                fn known_grundy(&self, $part: &$position, control: &Control) -> Result<Option<Nimber>> {
                    let $this = self;
                    $game?.known_grundy($part, control)
                }

                fn known_misere_grundy(&self, $part: &$position, control: &Control) -> Result<Option<Nimber>> {
                    let $this = self;
                    $game?.known_misere_grundy($part, control)
                }

                #[inline]
                fn known_outcome(&self, $part: &$position) -> Option<Outcome> {
                    let $this = self;
                    $game.ok()?.known_outcome($part)
                }

                #[inline]
                fn tameness(&self, $part: &$position, control: &Control) -> Result<Option<Tameness>> {
                    let $this = self;
                    $game?.tameness($part, control)
                }

                fn moves_to_value(
                    &self,
                    $part: &$position,
                    value: &Nimber,
                    play: Play,
                    out: &mut Options<'_, $position, $label>,
                ) -> Result<bool> {
                    let $this = self;
                    $game?.moves_to_value($part, value, play, out)
                }

                fn name(&self, $part: &$position) -> String {
                    let $this = self;
                    $game.map_or_else(|_| format!("{:?}", $part), |game| game.name($part))
                }

                #[inline]
                fn owned_bytes(&self, $part: &$position) -> usize {
                    let $this = self;
                    $game.map_or(0, |game| game.owned_bytes($part))
                }

                #[inline]
                fn cache_info(&self) -> CacheInfo {
                    let $whole = self;
                    $games.into_iter().fold(CacheInfo::default(), |total, game| total + game.cache_info())
                }

                fn clear_cache(&self) {
                    let $whole = self;
                    $games.into_iter().for_each(|game| game.clear_cache());
                }

                $($rest)*
            }
        };
    };
}
pub(crate) use forward_game;

forward_game!([G: ImpartialGame + ?Sized] &G, G::Position, G::Move, |this| &**this);
forward_game!([G: ImpartialGame + ?Sized] Box<G>, G::Position, G::Move, |this| &**this);
forward_game!([G: ImpartialGame + ?Sized] Arc<G>, G::Position, G::Move, |this| &**this);
