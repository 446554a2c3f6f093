//! Node Kayles for the packed search, on a graph with many edges. A key is a set of its vertices.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;

use super::direct::Direct;
use super::host::{Host, image};
use super::vertices::Vertices;
use crate::game::Play;
use crate::search::{Key, Meter, MoveGenerator, PackedSum, Root, Sink, Step, ValueSet};
use crate::vector::Bits;

const DIFFICULTY_PER_VERTEX: u32 = 10;
/// The largest piece that is solved directly when the question is whether it is P. A larger value takes far more steps
/// with no memo, and so lowers the size, though not below the last number.
const MOST_DIRECT: u32 = 28;
const FEWER_PER_VALUE: u32 = 3;
const ALWAYS_DIRECT: u32 = 12;
/// Positions above this size are so few that there is time to compare their options edge by edge.
const FEW_ABOVE: u32 = 64;

#[derive(Clone)]
pub(super) struct DenseRules<const WORDS: usize> {
    host: Arc<Host>,
    play: Play,
    /// No larger piece is solved directly.
    direct_size: u32,
    direct: Direct,
    /// Of the position that is being listed: its moves, each below the size that it leaves, and its images.
    moves: Vec<u32>,
    images: Vec<Vertices<WORDS>>,
}

impl<const WORDS: usize> DenseRules<WORDS> {
    pub fn subject(host: Arc<Host>, piece: &[usize], play: Play) -> PackedSum<Self> {
        let (title, mut root) = (host.title(play), Root::default());
        let direct_size = if play == Play::Normal { MOST_DIRECT } else { 0 };
        let rules = Self { host, play, direct_size, direct: Direct::new(), moves: Vec::new(), images: Vec::new() };
        let _ = rules.push_pieces(piece.iter().copied().collect(), &mut root);
        PackedSum { rules, title, root }
    }

    /// The vertices that are connected to the first.
    #[inline(always)]
    fn first_piece(&self, set: Vertices<WORDS>) -> Vertices<WORDS> {
        let (mut piece, mut spread) = (Vertices::NONE, Vertices::NONE);
        set.first().into_iter().for_each(|first| piece = self.host.neighbourhood(first) & set);
        while piece != set && piece != spread {
            let fresh = piece - spread;
            spread = piece;
            fresh.each(|vertex| piece = piece | self.host.neighbourhood(vertex));
            piece = piece & set;
        }
        piece
    }

    #[inline(always)]
    fn push_part(piece: Vertices<WORDS>, out: &mut impl Sink<Key<Vertices<WORDS>>>) {
        out.part(Key::new(piece, 0), DIFFICULTY_PER_VERTEX * piece.len());
    }

    #[inline(never)]
    fn push_pieces(&self, mut set: Vertices<WORDS>, out: &mut impl Sink<Key<Vertices<WORDS>>>) -> ControlFlow<()> {
        let mut counters = 0;
        while !set.is_empty() {
            let piece = self.first_piece(set);
            set = set - piece;
            if piece.len() <= 2 {
                counters ^= 1;
            } else if self.play == Play::Misere || !self.host.is_mirrored(&piece) {
                Self::push_part(self.host.least_image(piece), out);
            }
        }
        out.option(counters)
    }

    /// The least image of what a move leaves, from the images of the position, and whether a symmetry keeps it.
    #[inline(always)]
    fn least_image_after(&self, vertex: usize, left: Vertices<WORDS>) -> (Vertices<WORDS>, bool) {
        let image_after =
            |index: usize| self.images[index] - self.host.neighbourhood(self.host.symmetries[index][vertex].into());
        let own = left.digest();
        let (mut least, mut chosen, mut is_symmetric) = (own, usize::MAX, false);
        for index in 0..self.images.len() {
            let digest = image_after(index).digest();
            is_symmetric |= digest == own;
            chosen = std::hint::select_unpredictable(digest < least, index, chosen);
            least = least.min(digest);
        }
        (if chosen == usize::MAX { left } else { image_after(chosen) }, is_symmetric)
    }

    /// Drops each move that leaves the same graph as an earlier one, vertex for vertex in order. That keeps a graph with
    /// too many symmetries to list, such as that of rooks, from being searched once for each.
    #[inline(always)]
    fn drop_repeated_moves(&mut self, bits: Bits, set: Vertices<WORDS>, meter: &Meter<'_>) -> Step {
        let (host, mut kept) = (&*self.host, Vec::new());
        for alike in self.moves.chunk_by(|one, other| one >> 16 == other >> 16) {
            let mut seen = HashSet::default();
            for &ranked in alike {
                meter.control.tick(u64::from(ranked >> 16) * 4 * WORDS as u64)?;
                let (left, mut edges) = (set - host.neighbourhood(ranked as usize & 0xFFFF), Vec::new());
                if alike.len() > 1 {
                    left.each(|vertex| host.neighbourhood(vertex).gather_all(bits, &left, &mut edges));
                }
                if seen.insert(edges) {
                    kept.push(ranked);
                }
            }
        }
        self.moves = kept;
        Ok(())
    }
}

impl<const WORDS: usize> MoveGenerator for DenseRules<WORDS> {
    type Part = Key<Vertices<WORDS>>;

    /// The moves that take most vertices come first.
    #[inline(always)]
    fn list(&mut self, bits: Bits, part: &Self::Part, meter: &Meter<'_>, out: &mut impl Sink<Self::Part>) -> Step {
        let (set, host) = (part.words, &*self.host);
        self.moves.clear();
        set.each(|vertex| self.moves.push((set - host.neighbourhood(vertex)).len() << 16 | vertex as u32));
        self.moves.sort_unstable();
        self.images.clear();
        self.images.extend(host.symmetries.iter().map(|symmetry| image(symmetry, &set)));
        if set.len() > FEW_ABOVE {
            self.drop_repeated_moves(bits, set, meter)?;
        }
        // What is solved directly need not be split, unless that method has just failed.
        let unsplit_size = if set.len() > self.direct_size { self.direct_size } else { 0 };
        for &ranked in &self.moves {
            let (vertex, size) = (ranked as usize & 0xFFFF, ranked >> 16);
            let left = set - self.host.neighbourhood(vertex);
            let flow = if size > 2 && (size <= unsplit_size || self.first_piece(left) == left) {
                let (least, is_symmetric) = self.least_image_after(vertex, left);
                if !(is_symmetric && self.play == Play::Normal && self.host.is_mirrored(&left)) {
                    Self::push_part(least, out);
                }
                out.option(0)
            } else {
                self.push_pieces(left, out)
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn answer_directly(
        &mut self,
        bits: Bits,
        part: &Self::Part,
        wanted: ValueSet,
        possible: ValueSet,
    ) -> Option<ValueSet> {
        let (set, mut count) = (part.words, 0);
        if set.len() > self.direct_size.saturating_sub(FEWER_PER_VALUE * wanted.ilog2()).max(ALWAYS_DIRECT) {
            return None;
        }
        set.each(|vertex| {
            self.direct.neighbourhoods[count] = self.host.neighbourhood(vertex).gather(bits, &set) as u32;
            count += 1;
        });
        self.direct.answer(bits, set.len(), wanted, possible)
    }
}
