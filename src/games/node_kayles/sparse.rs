//! Node Kayles for the packed search, on a graph with few edges. A key is the outline of a piece, or else its vertices.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::colours::{Colouring, HASH_BITS, LANES};
use super::host::Host;
use super::outline::{Traced, Tracer};
use super::vertices::Vertices;
use crate::game::Play;
use crate::search::{Key, Meter, MoveGenerator, PackedSum, Root, Sink, Step, Words};
use crate::vector::Bits;

/// The labels of the two kinds of key.
const OUTLINE: u32 = 0;
const VERTEX_SET: u32 = 1;
/// These were tuned on grids and generalized Petersen graphs.
const DIFFICULTY_PER_VERTEX: u32 = 20;
const DIFFICULTY_PER_CYCLE: u32 = 8;
/// A smaller piece is in the memo sooner than a mirror is tried.
const LEAST_MIRRORED: u32 = 12;

/// A key's words, and one piece of the host that has them.
#[derive(Clone, Copy)]
pub(super) struct Piece<const WORDS: usize, const KEY: usize> {
    key: [u64; KEY],
    vertices: Vertices<WORDS>,
}

impl<const WORDS: usize, const KEY: usize> PartialEq for Piece<WORDS, KEY> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<const WORDS: usize, const KEY: usize> AsRef<[u64]> for Piece<WORDS, KEY> {
    #[inline(always)]
    fn as_ref(&self) -> &[u64] {
        &self.key
    }
}

impl<const WORDS: usize, const KEY: usize> Words for Piece<WORDS, KEY> {
    const WIDTH: usize = KEY;
}

#[derive(Clone)]
pub(super) struct SparseRules<const WORDS: usize, const KEY: usize> {
    host: Arc<Host>,
    play: Play,
    colouring: Colouring,
    tracer: Tracer,
    /// The vertices of the position that is being listed, in the order of their moves.
    moves: Vec<u16>,
}

impl<const WORDS: usize, const KEY: usize> SparseRules<WORDS, KEY> {
    pub fn subject(host: Arc<Host>, piece: &[usize], play: Play) -> PackedSum<Self> {
        let (title, mut root) = (host.title(play), Root::default());
        let (colouring, tracer) = (Colouring::new(host.len()), Tracer::new(&host));
        let mut rules =
            Self { host, play, colouring, tracer, moves: piece.iter().map(|&vertex| vertex as u16).collect() };
        rules.colouring.colour(&rules.host, &rules.moves, &[]);
        let _ = rules.push_pieces(0, &mut root);
        PackedSum { rules, title, root }
    }

    /// Gives `out` the option that has this lane of the colouring.
    #[inline(always)]
    fn push_pieces(&mut self, lane: usize, out: &mut impl Sink<Key<Piece<WORDS, KEY>>>) -> ControlFlow<()> {
        let colours = &self.colouring.colours[..];
        let colour = |vertex: usize| colours[vertex][lane % LANES];
        let ranked = |vertex: usize| u32::from(colour(vertex)) << 16 | vertex as u32;
        let (mut counters, mut untraced, mut least) = (0, 0, u32::MAX);
        for vertex in self.moves.iter().map(|&vertex| usize::from(vertex)) {
            let degree_and_one = colour(vertex) >> HASH_BITS;
            counters += u32::from(degree_and_one == 1);
            untraced += u32::from(degree_and_one > 1);
            self.tracer.set_present(vertex, degree_and_one > 1);
            least = least.min(std::hint::select_unpredictable(degree_and_one > 1, ranked(vertex), u32::MAX));
        }
        while untraced > 0 {
            let piece: Traced<WORDS, KEY> = self.tracer.trace(&self.host, least as usize & 0xFFFF, colour);
            untraced -= piece.size;
            if piece.size == 2 {
                counters += 1;
            } else if !(self.play == Play::Normal
                && piece.size >= LEAST_MIRRORED
                && self.host.is_mirrored(&piece.vertices))
            {
                out.part(self.key(&piece), DIFFICULTY_PER_VERTEX * piece.size + DIFFICULTY_PER_CYCLE * piece.cycles);
            }
            if untraced > 0 {
                let rank = |&vertex: &u16| {
                    std::hint::select_unpredictable(
                        self.tracer.is_untraced(vertex.into()),
                        ranked(vertex.into()),
                        u32::MAX,
                    )
                };
                least = u32::MAX;
                for vertex in &self.moves {
                    least = least.min(rank(vertex));
                }
            }
        }
        out.option(counters % 2)
    }

    #[inline(always)]
    fn key(&self, &Traced { vertices, outline, .. }: &Traced<WORDS, KEY>) -> Key<Piece<WORDS, KEY>> {
        if let Some(key) = outline {
            return Key::new(Piece { key, vertices }, OUTLINE);
        }
        let mut key = [0; KEY];
        key[..WORDS].copy_from_slice(&self.host.least_image(vertices).0);
        Key::new(Piece { key, vertices }, VERTEX_SET)
    }
}

impl<const WORDS: usize, const KEY: usize> MoveGenerator for SparseRules<WORDS, KEY> {
    type Part = Key<Piece<WORDS, KEY>>;

    /// The moves that take most vertices come first.
    #[inline(always)]
    fn list(&mut self, _: Bits, part: &Self::Part, meter: &Meter<'_>, out: &mut impl Sink<Self::Part>) -> Step {
        let (set, host) = (part.words.vertices, &*self.host);
        self.moves.clear();
        // A vertex has ten bits.
        set.each(|vertex| {
            self.moves.push((63 - (set & host.neighbourhood(vertex)).len().min(63) as u16) << 10 | vertex as u16)
        });
        self.moves.sort_unstable();
        self.moves.iter_mut().for_each(|ranked| *ranked %= 1 << 10);
        for first in (0..self.moves.len()).step_by(LANES) {
            let moves = &self.moves[first..self.moves.len().min(first + LANES)];
            meter.control.tick(512 * self.moves.len() as u64)?;
            self.colouring.colour(&self.host, &self.moves, moves);
            for lane in 0..moves.len() {
                if self.push_pieces(lane, out).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
