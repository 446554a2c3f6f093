//! Every position that play can reach, by number, with its moves.

use std::hash::Hash;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::game::{ImpartialGame, Options, memo_key};
use crate::run::{Control, Limit, Memo, Result, allocated, reserve_entry};

pub(super) const WHAT: &str = "the graph of the moves";

pub(in crate::solve) type Node = u32;

/// What a move leaves when it leaves no part. The positions come after it.
pub(super) const NOTHING: Node = 0;
/// In an option, it says that the other bits are the number of a sum of several parts.
const SPLIT: u32 = 1 << 31;

/// The options of each node. It is *closed*: every part of an option is a node too.
#[derive(Default)]
pub(super) struct Edges {
    /// Where the options of each position end, which is where those of the next start.
    ends: Vec<usize>,
    options: Vec<u32>,
    splits: Vec<Box<[Node]>>,
    split_bytes: usize,
}

impl Edges {
    pub fn len(&self) -> usize {
        self.ends.len() + 1
    }

    pub fn has_splits(&self) -> bool {
        !self.splits.is_empty()
    }

    fn end(&self, node: Node) -> usize {
        (node as usize).checked_sub(1).map_or(0, |index| self.ends[index])
    }

    #[inline]
    pub fn options(&self, node: Node) -> &[u32] {
        &self.options[self.end(node.saturating_sub(1))..self.end(node)]
    }

    /// How many options the nodes from this one on have.
    pub fn count_from(&self, first: Node) -> usize {
        self.options.len() - self.end(first.saturating_sub(1))
    }

    /// The node that an option is, unless it has several parts.
    #[inline]
    pub fn single(option: u32) -> Option<Node> {
        (option < SPLIT).then_some(option)
    }

    #[inline]
    pub fn parts<'a>(&'a self, option: &'a u32) -> &'a [Node] {
        if *option < SPLIT { std::slice::from_ref(option) } else { &self.splits[(option ^ SPLIT) as usize] }
    }
}

pub(super) struct Graph<P> {
    /// By memo key.
    positions: IndexMap<P, (), RandomState>,
    owned_bytes: usize,
    pub edges: Edges,
}

impl<P> Default for Graph<P> {
    fn default() -> Self {
        Self { positions: IndexMap::default(), owned_bytes: 0, edges: Edges::default() }
    }
}

impl<P: Clone + Eq + Hash> Graph<P> {
    pub fn bytes(&self) -> usize {
        let Edges { ends, options, splits, split_bytes } = &self.edges;
        self.positions.bytes()
            + self.owned_bytes
            + allocated(ends)
            + allocated(options)
            + allocated(splits)
            + split_bytes
    }

    pub fn position(&self, node: Node) -> Option<&P> {
        Some(self.positions.get_index((node as usize).checked_sub(1)?)?.0)
    }

    pub fn find(&self, game: &impl ImpartialGame<Position = P>, position: &P) -> Option<Node> {
        Some(self.positions.get_index_of(&memo_key(game, position.clone()))? as Node + 1)
    }

    /// The nodes of some positions. If that fails, the graph is as it was.
    pub fn explore<G: ImpartialGame<Position = P>>(
        &mut self,
        game: &G,
        roots: &[P],
        control: &Control,
    ) -> Result<Vec<Node>> {
        let known = self.edges.len();
        self.close(game, roots, control).inspect_err(|_| self.truncate(game, known))
    }

    fn close<G: ImpartialGame<Position = P>>(&mut self, game: &G, roots: &[P], control: &Control) -> Result<Vec<Node>> {
        let (known, mut leaves, mut listed) = (self.positions.len(), Vec::new(), Vec::new());
        let nodes = roots.iter().map(|root| self.intern(game, root.clone(), known, control)).collect::<Result<_>>()?;
        while let Some(position) = self.position(self.edges.len() as Node).cloned() {
            control.set_progress((self.edges.ends.len() - known) as u64, None);
            let mut take = |_: G::Move, leaves: &mut Vec<P>| {
                match leaves.len() {
                    0 => self.push_option(NOTHING, control)?,
                    1 => listed.append(leaves),
                    _ => {
                        let parts = leaves.drain(..).map(|part| self.intern(game, part, known, control));
                        let parts = parts.collect::<Result<_>>()?;
                        self.push_split(parts, control)?;
                    }
                }
                if listed.len() < 64 { Ok(()) } else { self.push_positions(game, &mut listed, known, control) }
            };
            game.options(&position, &mut Options::new(control, &mut leaves, &mut take))?;
            self.push_positions(game, &mut listed, known, control)?;
            let elsewhere = self.bytes();
            control.reserve(&mut self.edges.ends, 1, elsewhere, WHAT)?;
            self.edges.ends.push(self.edges.options.len());
        }
        Ok(nodes)
    }

    /// Looked up together, they wait for memory together.
    #[inline]
    fn push_positions(
        &mut self,
        game: &impl ImpartialGame<Position = P>,
        listed: &mut Vec<P>,
        known: usize,
        control: &Control,
    ) -> Result<()> {
        for position in listed.drain(..) {
            let node = self.intern(game, position, known, control)?;
            self.push_option(node, control)?;
        }
        Ok(())
    }

    /// `known` is the count of positions before this call.
    #[inline]
    fn intern(
        &mut self,
        game: &impl ImpartialGame<Position = P>,
        position: P,
        known: usize,
        control: &Control,
    ) -> Result<Node> {
        let key = memo_key(game, position);
        if let Some(index) = self.positions.get_index_of(&key) {
            return Ok(index as Node + 1);
        }
        if (self.positions.len() - known) as u64 >= control.limits.positions {
            let reason = "a game with cycles needs every position that play can reach, and they are too many";
            return Err(control.exceeded(Limit::Positions, reason.into()));
        }
        let node = number(self.positions.len() + 1, control)?;
        let elsewhere = self.bytes() - self.positions.bytes();
        reserve_entry(&mut self.positions, elsewhere, control)?;
        self.owned_bytes += game.owned_bytes(&key);
        self.positions.insert(key, ());
        Ok(node)
    }

    #[inline]
    fn push_option(&mut self, option: u32, control: &Control) -> Result<()> {
        if self.edges.options.len() == self.edges.options.capacity() {
            let elsewhere = self.bytes() - allocated(&self.edges.options);
            control.reserve(&mut self.edges.options, 1, elsewhere, WHAT)?;
        }
        self.edges.options.push(option);
        Ok(())
    }

    fn push_split(&mut self, parts: Box<[Node]>, control: &Control) -> Result<()> {
        let elsewhere = self.bytes() + size_of_val(&*parts);
        control.check_memory(elsewhere as u128, WHAT)?;
        control.reserve(&mut self.edges.splits, 1, elsewhere, WHAT)?;
        self.push_option(SPLIT | number(self.edges.splits.len(), control)?, control)?;
        self.edges.split_bytes += 16 + size_of_val(&*parts);
        self.edges.splits.push(parts);
        Ok(())
    }

    /// Keeps the first nodes, which are closed.
    pub fn truncate(&mut self, game: &impl ImpartialGame<Position = P>, len: usize) {
        self.owned_bytes -= self.positions.drain(len - 1..).map(|(key, ())| game.owned_bytes(&key)).sum::<usize>();
        let (end, edges) = (self.edges.end(len as Node - 1), &mut self.edges);
        let kept_splits = edges.options.drain(end..).find(|&option| option >= SPLIT);
        let kept_splits = kept_splits.map_or(edges.splits.len(), |option| (option ^ SPLIT) as usize);
        edges.split_bytes -= edges.splits.drain(kept_splits..).map(|parts| 16 + size_of_val(&*parts)).sum::<usize>();
        edges.ends.truncate(len - 1);
        edges.ends.shrink_to_fit();
        edges.options.shrink_to_fit();
        edges.splits.shrink_to_fit();
        self.positions.shrink_to(2 * (len - 1));
    }
}

fn number(count: usize, control: &Control) -> Result<u32> {
    let too_many = || control.exceeded(Limit::Positions, "a graph of moves holds at most 2^31 positions".into());
    u32::try_from(count).ok().filter(|&number| number < SPLIT).ok_or_else(too_many)
}

/// For each of some nodes, numbered from 0, those of them that can move to it.
pub(super) struct Reversed {
    starts: Vec<usize>,
    sources: Vec<u32>,
}

impl Reversed {
    /// `targets` gives those that one of the nodes can move to.
    pub fn new<I: Iterator<Item = usize>>(
        count: usize,
        targets: impl Fn(usize) -> I,
        control: &Control,
    ) -> Result<Self> {
        let mut starts = filled(count + 1, 0, control)?;
        for source in 0..count {
            targets(source).try_for_each(|target| {
                starts[target] += 1;
                control.tick(8)
            })?;
        }
        (0..count).for_each(|node| starts[node + 1] += starts[node]);
        let mut sources = filled(starts[count], 0, control)?;
        for source in 0..count {
            targets(source).try_for_each(|target| {
                starts[target] -= 1;
                sources[starts[target]] = source as u32;
                control.tick(8)
            })?;
        }
        Ok(Self { starts, sources })
    }

    #[inline]
    pub fn of(&self, target: usize) -> impl ExactSizeIterator<Item = usize> {
        self.sources[self.starts[target]..self.starts[target + 1]].iter().map(|&source| source as usize)
    }
}

/// A list whose room the caller has counted. It does not abort if the system has none.
pub(super) fn filled<T: Clone>(len: usize, item: T, control: &Control) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| control.out_of_memory(WHAT))?;
    items.resize(len, item);
    Ok(items)
}

/// Play in sums of a graph's nodes. A position is its parts that have a move, in order.
pub(super) struct Sums<'a>(pub &'a Edges);

impl Sums<'_> {
    pub fn position(&self, parts: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let mut sum: Vec<Node> = parts.into_iter().filter(|&part| !self.0.options(part).is_empty()).collect();
        sum.sort_unstable();
        sum
    }
}

impl ImpartialGame for Sums<'_> {
    type Position = Vec<Node>;
    type Move = ();

    fn options(&self, sum: &Vec<Node>, out: &mut Options<'_, Vec<Node>, ()>) -> Result<()> {
        for index in (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index]) {
            for option in self.0.options(sum[index]) {
                out.control().tick(8 * sum.len() as u64)?;
                out.push((), self.position([&sum[..index], self.0.parts(option), &sum[index + 1..]].concat()))?;
            }
        }
        Ok(())
    }

    fn owned_bytes(&self, sum: &Vec<Node>) -> usize {
        16 + allocated(sum)
    }
}
