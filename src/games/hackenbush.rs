//! Green Hackenbush.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::explain::{Explain, words};
use crate::game::{ImpartialGame, Options, Play};
use crate::nimber::Nimber;
use crate::run::{Control, Error, Result};

/// Cut an edge; what loses the ground falls. A position is the edges of any multigraph, and vertex 0 is the ground.
///
/// Values take linear time. A cycle fuses into loops worth 1 each, a bridge that carries v is worth v + 1, and
/// branches add (the fusion and colon principles of *Winning Ways*). Misère play is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hackenbush;

type Edges = Vec<(u64, u64)>;

/// A depth-first walk from the ground, with the vertices numbered from 0 for it.
struct Walk {
    ends: Vec<[usize; 2]>,
    /// The vertices that were reached, each after its parent.
    order: Vec<usize>,
    /// By vertex, once it is reached.
    vertices: Vec<Option<Vertex>>,
}

#[derive(Clone, Copy)]
struct Vertex {
    /// Its place in the order.
    time: usize,
    /// The earliest time that one edge from it or its descendants reaches, not counting the edge to its parent.
    low: usize,
    parent: usize,
    edge: usize,
    /// What it and its descendants add to the value of their fused cycle.
    value: u64,
}

impl Vertex {
    fn hangs_on_a_bridge(&self) -> bool {
        self.low == self.time
    }
}

impl Walk {
    /// Walks the graph without the edge `cut`.
    fn new(edges: &[(u64, u64)], cut: Option<usize>, control: &Control) -> Result<Self> {
        let mut labels = IndexSet::<u64, RandomState>::from_iter([0]);
        let mut ends = Vec::new();
        for &(u, v) in edges {
            control.tick(128)?;
            ends.push([u, v].map(|label| labels.insert_full(label).0));
        }
        // For each vertex, a linked list of the ends of edges that touch it.
        let (mut first, mut next) = (vec![None; labels.len()], vec![None; 2 * ends.len()]);
        for (end, &vertex) in ends.as_flattened().iter().enumerate().filter(|(end, _)| Some(end / 2) != cut) {
            next[end] = first[vertex].replace(end);
        }
        let ground = Vertex { time: 0, low: 0, parent: 0, edge: usize::MAX, value: 0 };
        let (mut order, mut vertices, mut used) = (vec![0], vec![None; labels.len()], vec![false; ends.len()]);
        let (mut at, mut here) = (0, ground);
        loop {
            control.tick(32)?;
            vertices[at] = Some(here);
            if let Some(end) = first[at] {
                first[at] = next[end];
                let (edge, other) = (end / 2, ends[end / 2][1 - end % 2]);
                match vertices[other] {
                    _ if std::mem::replace(&mut used[edge], true) => {}
                    Some(Vertex { time, .. }) => (here.low, here.value) = (here.low.min(time), here.value ^ 1),
                    None => {
                        (at, here) =
                            (other, Vertex { time: order.len(), low: order.len(), parent: at, edge, value: 0 });
                        order.push(other);
                    }
                }
            } else if at == 0 {
                return Ok(Self { ends, order, vertices });
            } else {
                let child = here;
                (at, here) = (child.parent, vertices[child.parent].expect("a parent is reached first"));
                here.value ^= if child.hangs_on_a_bridge() { child.value + 1 } else { child.value ^ 1 };
                here.low = here.low.min(child.low);
            }
        }
    }

    /// Walks a position, in which every edge must reach the ground.
    fn whole(edges: &[(u64, u64)], control: &Control) -> Result<Self> {
        let walk = Self::new(edges, None, control)?;
        match walk.floating_edge() {
            Some(edge) => {
                Err(Error::Position(format!("the edge {:?} does not reach the ground, which is vertex 0", edges[edge])))
            }
            None => Ok(walk),
        }
    }

    fn floating_edge(&self) -> Option<usize> {
        (0..self.ends.len()).find(|&edge| !self.stands(edge))
    }

    fn stands(&self, edge: usize) -> bool {
        self.vertices[self.ends[edge][0]].is_some()
    }

    fn value(&self) -> u64 {
        self.vertices[0].map_or(0, |ground| ground.value)
    }

    fn reached(&self) -> impl Iterator<Item = (usize, Vertex)> {
        self.order[1..].iter().filter_map(|&vertex| Some((vertex, self.vertices[vertex]?)))
    }
}

impl Hackenbush {
    /// The first edge that does not reach the ground.
    #[cfg(feature = "python")]
    pub(crate) fn floating_edge(edges: &[(u64, u64)]) -> Result<Option<&(u64, u64)>> {
        Ok(Walk::new(edges, None, &Control::default())?.floating_edge().map(|edge| &edges[edge]))
    }
}

/// Pushes the move that cuts an edge, if `wanted` accepts the value that it leaves.
fn push_cut(
    edges: &Edges,
    cut: usize,
    wanted: impl Fn(u64) -> bool,
    out: &mut Options<'_, Edges, usize>,
) -> Result<()> {
    let walk = Walk::new(edges, Some(cut), out.control())?;
    let standing = (0..edges.len()).filter(|&edge| edge != cut && walk.stands(edge));
    if wanted(walk.value()) { out.push(cut, standing.map(|edge| edges[edge]).collect()) } else { Ok(()) }
}

impl ImpartialGame for Hackenbush {
    type Position = Edges;
    /// The index of the edge that is cut.
    type Move = usize;

    fn options(&self, edges: &Edges, out: &mut Options<'_, Edges, usize>) -> Result<()> {
        Walk::whole(edges, out.control())?;
        // Cutting the edges of a stalk leaves half of it on average, and cutting those of most graphs leaves more.
        out.control().check_memory((edges.len() as u128).pow(2) * 8, "winning_move needs no list, but the options")?;
        (0..edges.len()).try_for_each(|cut| push_cut(edges, cut, |_| true, out))
    }

    /// The branches that meet only at the ground.
    fn components(&self, edges: &Edges, parts: &mut Vec<Edges>) -> bool {
        let Ok(walk) = Walk::whole(edges, &Control::default()) else { return false };
        let (mut branch, start) = (vec![0; walk.vertices.len()], parts.len());
        for (vertex, Vertex { parent, .. }) in walk.reached() {
            branch[vertex] = if parent == 0 { parts.len() } else { branch[parent] };
            parts.extend((parent == 0).then(Edges::new));
        }
        for (&edge, &[u, v]) in edges.iter().zip(&walk.ends) {
            if u.max(v) == 0 { parts.push(vec![edge]) } else { parts[branch[u.max(v)]].push(edge) }
        }
        parts.len() > start
    }

    /// Renames the vertices in the order that they turn up, which makes equal many branches that were built alike.
    fn canonical(&self, mut edges: Edges) -> Edges {
        edges.iter_mut().for_each(|(u, v)| (*u, *v) = (*u.min(v), *u.max(v)));
        edges.sort_unstable();
        let mut labels = IndexSet::<u64, RandomState>::from_iter([0]);
        edges.iter_mut().for_each(|(u, v)| [*u, *v] = [*u, *v].map(|label| labels.insert_full(label).0 as u64));
        edges
    }

    fn known_grundy(&self, edges: &Edges, control: &Control) -> Result<Option<Nimber>> {
        Ok(Some(Walk::whole(edges, control)?.value().into()))
    }

    fn moves_to_value(
        &self,
        edges: &Edges,
        value: &Nimber,
        _: Play,
        out: &mut Options<'_, Edges, usize>,
    ) -> Result<bool> {
        let walk = Walk::whole(edges, out.control())?;
        let Some(value) = value.to_u64() else { return Ok(true) };
        // By vertex, the XOR by which its fused cycle's value must change, if a cut there can do it.
        let (mut change, mut is_bridge) = (vec![None; walk.vertices.len()], vec![false; edges.len()]);
        change[0] = Some(walk.value() ^ value);
        for (vertex, reached) in walk.reached() {
            change[vertex] = change[reached.parent];
            is_bridge[reached.edge] = reached.hangs_on_a_bridge();
            if let Some(above) = change[vertex].filter(|_| reached.hangs_on_a_bridge()) {
                change[vertex] = (above ^ (reached.value + 1)).checked_sub(1).map(|wanted| wanted ^ reached.value);
                if change[vertex].is_none() {
                    push_cut(edges, reached.edge, |_| true, out)?;
                }
            }
        }
        // Cutting a cycle opens it, so each such edge takes a walk of its own.
        let mut in_cycles = (0..edges.len()).filter(|&edge| !is_bridge[edge] && change[walk.ends[edge][0]].is_some());
        in_cycles.try_for_each(|cut| push_cut(edges, cut, |left| left == value, out)).map(|()| true)
    }

    fn owned_bytes(&self, edges: &Edges) -> usize {
        16 + 16 * edges.capacity()
    }
}

impl Explain for Hackenbush {
    fn part(&self) -> String {
        "graph".into()
    }

    fn describe(&self, edges: &Edges, &cut: &usize, _: &[Edges]) -> String {
        format!(
            "cut the {} edge{}",
            words::ordinal(cut),
            edges.get(cut).map_or(String::new(), |edge| format!(", {edge:?}"))
        )
    }

    fn value_rule(&self) -> Option<String> {
        Some(
            "Each cycle fuses into loops worth 1, a bridge that carries v is worth v + 1, and branches add as nimbers."
                .into(),
        )
    }
}
