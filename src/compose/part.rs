//! The positions and moves of a sum of games, whose own types are hidden.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use crate::game::ImpartialGame;

/// Where a game is in its sum. The serial number tells it from the game at the same index of any other sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub index: usize,
    pub serial: u64,
}

/// One game of a [`GameSum`](crate::GameSum). It converts between that game's positions and the sum's.
pub struct Summand<G> {
    pub(super) place: Place,
    pub(super) game: PhantomData<fn(G)>,
}

/// A position in one game of a [`GameSum`](crate::GameSum).
#[derive(Clone)]
pub struct SumPart {
    pub(super) game: Place,
    position: Arc<dyn AnyPosition>,
}

/// The label of a move in one game of a [`GameSum`](crate::GameSum).
#[derive(Clone, Debug)]
pub struct SumMove(pub(super) Arc<dyn Any + Send + Sync>, pub(super) Place);

impl SumPart {
    pub(super) fn new(game: Place, position: impl Any + Debug + Eq + Hash + Send + Sync) -> Self {
        Self { game, position: Arc::new(position) }
    }

    /// The index of its game in the sum.
    #[cfg(feature = "python")]
    pub(crate) fn place(&self) -> usize {
        self.game.index
    }

    pub(super) fn downcast<P: Any>(&self) -> Option<&P> {
        (&*self.position as &dyn Any).downcast_ref()
    }
}

impl<G: ImpartialGame<Position: Send + Sync + 'static, Move: 'static>> Summand<G> {
    /// A position of this game, as one of the sum.
    pub fn part(&self, position: G::Position) -> SumPart {
        SumPart::new(self.place, position)
    }

    /// The position of this game that a part holds, unless it is in another game or another sum.
    pub fn position<'a>(&self, part: &'a SumPart) -> Option<&'a G::Position> {
        part.downcast().filter(|_| part.game == self.place)
    }

    /// This game's own label for a move that was made in it.
    pub fn label<'a>(&self, label: &'a SumMove) -> Option<&'a G::Move> {
        label.0.downcast_ref().filter(|_| label.1 == self.place)
    }
}

trait AnyPosition: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Any + Debug + Eq + Hash + Send + Sync> AnyPosition for P {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl PartialEq for SumPart {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game && (*self.position).equals(&*other.position)
    }
}

impl Eq for SumPart {}

impl Hash for SumPart {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.game.hash(state);
        (*self.position).feed(state);
    }
}

impl Debug for SumPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl<G> Debug for Summand<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Summand").field(&self.place.index).finish()
    }
}
