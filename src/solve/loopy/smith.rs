//! Finds the generalized values, one strongly connected component at a time.
//!
//! A position has the finite value m if m is the least finite value that no option has, and every infinite option has a
//! move to m (Smith, *Graphs and composite games*, 1966). The order in which finite values are found is the *rank*, which
//! is Fraenkel and Yesha's counter: from a finite position, every lower value can be reached, and every move to a higher or
//! infinite one undone, at a lower rank. So a winner who keeps the ranks low cannot be led round in circles.

use std::borrow::Cow;
use std::ops::Range;

use super::reversed::{Reversed, filled};
use super::value::LoopyValue;
use crate::nimber::mex;
use crate::run::{Control, Error, Result, allocated};
use crate::solve::Budget;
use crate::solve::graph::{MORE, OptionLists, PartId as Node, Parts, name_of_sum};

#[derive(Clone)]
pub(super) struct Label {
    pub value: LoopyValue,
    pub rank: u32,
    /// Whether some move that can follow leaves several parts.
    pub can_split: bool,
}

const UNLABELLED: Label = Label { value: LoopyValue::Infinite(Vec::new()), rank: 0, can_split: false };

#[derive(Default)]
pub(super) struct Labels {
    pub of_nodes: Vec<Label>,
    exit_bytes: usize,
}

impl Labels {
    pub fn bytes(&self) -> usize {
        allocated(&self.of_nodes) + self.exit_bytes
    }

    pub fn truncate(&mut self, len: usize) {
        if self.of_nodes.len() <= len {
            return;
        }
        self.of_nodes.truncate(len);
        self.of_nodes.shrink_to_fit();
        let exits = |label: &Label| if let LoopyValue::Infinite(exits) = &label.value { allocated(exits) } else { 0 };
        self.exit_bytes = self.of_nodes.iter().map(exits).sum();
    }

    pub fn of_sum(&self, parts: impl Iterator<Item = Node>) -> Cow<'_, LoopyValue> {
        let values = parts.map(|part| Cow::Borrowed(&self.of_nodes[part as usize].value));
        values.reduce(|total, value| Cow::Owned(&*total + &value)).unwrap_or(Cow::Owned(LoopyValue::Finite(0)))
    }

    /// Labels the nodes of a closed graph that have no label yet.
    pub fn extend(&mut self, edges: &OptionLists, parts: &dyn Parts, budget: &Budget<'_>) -> Result<()> {
        let (first, nodes, control) = (self.of_nodes.len(), parts.len(), budget.control);
        if first == nodes {
            return Ok(());
        }
        // What the walk and the rounds take while they run.
        let bytes = (first..nodes).map(|node| 64 + edges.words(node as Node).map_or(0, size_of_val));
        let _work_space = budget.work_space(bytes.sum())?;
        budget.reserve(&mut self.of_nodes, nodes - first)?;
        let places = filled(nodes - first, OUTSIDE, control)?;
        self.of_nodes.resize(nodes, UNLABELLED);
        let mut labelling = Labelling { labels: self, edges, budget, first, places, next_rank: first as u32 };
        each_component(edges, first..nodes, control, |members| labelling.label(members, parts))
            .inspect_err(|_| self.truncate(first))
    }
}

/// Shows `visit` the strongly connected components of some nodes, each after all that it can reach (Tarjan).
fn each_component(
    edges: &OptionLists,
    nodes: Range<usize>,
    control: &Control,
    mut visit: impl FnMut(&[Node]) -> Result<()>,
) -> Result<()> {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    // For a node on the stack, one more than the lowest place there that it is known to reach.
    let (first, mut lowest) = (nodes.start, filled(nodes.len(), UNSEEN, control)?);
    let (mut stack, mut path) = (Vec::<Node>::new(), Vec::new());
    for root in nodes {
        let mut entered = (lowest[root - first] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entered.take() {
                stack.push(node as Node);
                lowest[node - first] = stack.len() as u32;
                // Its place on the stack, and how many parts of its options are done.
                path.push((stack.len() - 1, 0));
            }
            let Some((place, done)) = path.last_mut() else { break };
            control.tick(16)?;
            let (node, place) = (stack[*place] as usize, *place);
            let Some(word) = edges.words(node as Node).and_then(|words| words.get(*done)) else {
                path.pop();
                if lowest[node - first] as usize == place + 1 {
                    visit(&stack[place..])?;
                    stack.drain(place..).for_each(|member| lowest[member as usize - first] = DONE);
                }
                continue;
            };
            let next = (word & !MORE) as usize;
            match next.checked_sub(first).map_or(DONE, |new| lowest[new]) {
                UNSEEN => entered = Some(next),
                reached => {
                    lowest[node - first] = lowest[node - first].min(reached);
                    *done += 1;
                }
            }
        }
    }
    Ok(())
}

const OUTSIDE: u32 = u32::MAX;

struct Labelling<'a> {
    labels: &'a mut Labels,
    edges: &'a OptionLists,
    budget: &'a Budget<'a>,
    first: usize,
    /// For each node from `first` on, its place in the component that is being labelled, or [`OUTSIDE`].
    places: Vec<u32>,
    next_rank: u32,
}

/// A member of a component, during the round for one value.
#[derive(Clone, Copy)]
struct Member {
    is_labelled: bool,
    /// Whether it has options of all lower values.
    may_be_finite: bool,
    has_exit: bool,
    /// Its options that have no lower value, and no move to this one so far.
    obstacles: u32,
}

impl Member {
    fn takes_the_value(self) -> bool {
        !self.is_labelled && self.may_be_finite && !self.has_exit && self.obstacles == 0
    }
}

impl Labelling<'_> {
    fn place(&self, node: Node) -> Option<usize> {
        let place = self.places[(node as usize).checked_sub(self.first)?];
        (place != OUTSIDE).then_some(place as usize)
    }

    /// The places of a node's options that are members.
    fn places_within(&self, node: Node) -> impl Iterator<Item = usize> {
        self.edges.options(node).filter_map(|option| self.place(option.single()?))
    }

    fn values_outside(&self, node: Node) -> impl Iterator<Item = Cow<'_, LoopyValue>> {
        let outside =
            self.edges.options(node).filter(|option| option.single().and_then(|node| self.place(node)).is_none());
        outside.map(|option| self.labels.of_sum(option.parts()))
    }

    fn set_finite(&mut self, node: Node, value: u64) {
        let label = &mut self.labels.of_nodes[node as usize];
        (label.value, label.rank) = (LoopyValue::Finite(value), self.next_rank);
        self.next_rank += 1;
    }

    fn label(&mut self, members: &[Node], parts: &dyn Parts) -> Result<()> {
        let (edges, first) = (self.edges, self.first);
        members.iter().zip(0..).for_each(|(&node, place)| self.places[node as usize - first] = place);
        let mut can_split = false;
        for &node in members {
            for option in edges.options(node) {
                if option.single().is_none() && option.parts().any(|part| self.place(part).is_some()) {
                    return Err(Error::Rules(format!(
                        "a move from {} splits it into parts, and play in one of them can return to it. \
                         The parts would have no end, so a split may not lie on a cycle",
                        name_of_sum(parts, &[node])
                    )));
                }
                can_split |= option.single().is_none_or(|part| self.labels.of_nodes[part as usize].can_split);
            }
        }
        match *members {
            [node] if self.places_within(node).next().is_none() => self.label_alone(node),
            _ => self.label_in_rounds(members)?,
        }
        members.iter().for_each(|&node| self.places[node as usize - first] = OUTSIDE);
        for &node in members {
            self.labels.of_nodes[node as usize].can_split = can_split;
            if self.labels.of_nodes[node as usize].value.finite().is_none() {
                let mut exits = self.exits(node);
                exits.shrink_to_fit();
                self.budget.take(allocated(&exits))?;
                self.labels.exit_bytes += allocated(&exits);
                self.labels.of_nodes[node as usize].value = LoopyValue::Infinite(exits);
            }
        }
        Ok(())
    }

    fn exits(&self, node: Node) -> Vec<u64> {
        let mut exits: Vec<u64> = self.values_outside(node).filter_map(|value| value.finite()).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    fn label_alone(&mut self, node: Node) {
        let least = mex(&self.values_outside(node).filter_map(|value| value.finite()).collect::<Vec<_>>());
        if !self.values_outside(node).any(|value| value.lacks_exit(least)) {
            self.set_finite(node, least);
        }
    }

    /// Gives out one value in each round, as outcomes are found: backwards from the members that need no other.
    fn label_in_rounds(&mut self, nodes: &[Node]) -> Result<()> {
        let (edges, control) = (self.edges, self.budget.control);
        let reversed = Reversed::new(nodes.len(), |place| self.places_within(nodes[place]), control)?;
        let start = Member { is_labelled: false, may_be_finite: true, has_exit: false, obstacles: 0 };
        let (mut members, mut open) = (filled(nodes.len(), start, control)?, (0..nodes.len()).collect::<Vec<_>>());
        let mut value = 0;
        while open.iter().any(|&place| members[place].may_be_finite) {
            for &place in &open {
                control.tick(32 * (1 + edges.words(nodes[place]).map_or(0, <[u32]>::len) as u64))?;
                members[place].has_exit = self.values_outside(nodes[place]).any(|its| its.finite() == Some(value));
                members[place].obstacles =
                    self.values_outside(nodes[place]).filter(|its| its.lacks_exit(value)).count() as u32;
            }
            for &place in &open {
                if !members[place].has_exit {
                    reversed
                        .of(place)
                        .for_each(|source| members[source].obstacles += u32::from(!members[source].is_labelled));
                }
            }
            let mut ready: Vec<usize> =
                open.iter().copied().filter(|&place| members[place].takes_the_value()).collect();
            while let Some(place) = ready.pop() {
                members[place].is_labelled = true;
                self.set_finite(nodes[place], value);
                for source in reversed.of(place) {
                    if members[source].is_labelled || std::mem::replace(&mut members[source].has_exit, true) {
                        continue;
                    }
                    control.tick(16 * (1 + reversed.of(source).len() as u64))?;
                    for earlier in reversed.of(source) {
                        members[earlier].obstacles -= u32::from(!members[earlier].is_labelled);
                        ready.extend(members[earlier].takes_the_value().then_some(earlier));
                    }
                }
            }
            open.retain(|&place| !members[place].is_labelled);
            open.iter().for_each(|&place| members[place].may_be_finite &= members[place].has_exit);
            value += 1;
        }
        Ok(())
    }
}
