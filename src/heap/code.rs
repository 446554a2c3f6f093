//! The codes that the vector engine takes, and the moves that they allow.

use std::fmt;

use super::values::Values;

/// The bits of a digit, beside 1 for leaving nothing and 2 for leaving one heap. An octal 4 is both.
pub(super) const UNEQUAL: u8 = 4;
pub(super) const EQUAL: u8 = 8;

/// For each bit of a digit, the amounts that have it, in increasing order.
type Amounts = [Vec<usize>; 4];

/// A code whose moves leave at most two heaps. Digit `t` says what may be left when `t` counters are taken.
///
/// Its methods speak of the digits that come once, unless they say otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// From the digit before the point.
    digits: Vec<u8>,
    amounts: Amounts,
    /// These follow for ever. There are none in a finite code.
    repeating: Vec<u8>,
    first_turn: Amounts,
}

fn amounts_of(digits: &[u8], first: usize) -> Amounts {
    std::array::from_fn(|bit| {
        (first..).zip(digits).filter(|(_, digit)| *digit >> bit & 1 == 1).map(|(t, _)| t).collect()
    })
}

fn halves_any(amounts: &[usize], heap: usize) -> bool {
    amounts.iter().any(|&taken| taken + 2 <= heap && (heap - taken).is_multiple_of(2))
}

/// What is left of `heap` after taking each of `amounts`, while that is at least `least`.
fn leftovers(amounts: &[usize], heap: usize, least: usize) -> impl Iterator<Item = usize> {
    amounts.iter().take_while(move |&&taken| taken + least <= heap).map(move |taken| heap - taken)
}

impl Code {
    /// The digits are in the normal form of a [`Notation`](super::notation::Notation).
    pub(super) fn new(digits: Vec<u8>, repeating: Vec<u8>) -> Self {
        Self { amounts: amounts_of(&digits, 0), first_turn: amounts_of(&repeating, digits.len()), digits, repeating }
    }

    /// Whether it is finite, and no split has a condition.
    pub fn is_octal(&self) -> bool {
        self.splits() == self.halves() && self.repeating.is_empty()
    }

    /// The most that a move takes.
    pub fn most_taken(&self) -> usize {
        self.digits.len() - 1
    }

    /// How many digits repeat.
    pub fn turn(&self) -> usize {
        self.repeating.len()
    }

    /// Whether a digit that repeats can leave a heap. Each heap then has options that reach back to the first heaps.
    pub fn inherits(&self) -> bool {
        self.repeating.iter().any(|&digit| digit > 1)
    }

    /// Whether it has unequal splits, and those beside a rare heap and a few other moves give all common options.
    pub fn has_spaces(&self) -> bool {
        !self.splits().is_empty() && !self.inherits()
    }

    /// What the first turn of the repeating digits gives `heap`: values of options, and totals to split unequally.
    pub fn first_turn(&self, heap: usize, values: &Values) -> (impl Iterator<Item = u32>, impl Iterator<Item = usize>) {
        let [_, shortens, splits, halves] = &self.first_turn;
        let unsplit = leftovers(shortens, heap, 1).map(|left| values.get(left));
        (unsplit.chain(halves_any(halves, heap).then_some(0)), leftovers(splits, heap, 3))
    }

    /// The digit for taking this many, whether it repeats or not.
    pub fn digit(&self, taken: usize) -> u8 {
        match taken.checked_sub(self.digits.len()) {
            None => self.digits[taken],
            Some(beyond) => beyond.checked_rem(self.turn()).map_or(0, |place| self.repeating[place]),
        }
    }

    /// Whether any digit lets a heap of this size be taken whole.
    pub fn empties(&self, heap: usize) -> bool {
        self.digit(heap) & 1 == 1
    }

    /// The amounts that may be taken to leave one heap.
    pub fn shortens(&self) -> &[usize] {
        &self.amounts[1]
    }

    /// The amounts that may be taken to leave two unequal heaps.
    pub fn splits(&self) -> &[usize] {
        &self.amounts[2]
    }

    /// The amounts that may be taken to leave two equal heaps.
    pub fn halves(&self) -> &[usize] {
        &self.amounts[3]
    }

    /// The parity of the amounts that splitting moves take, if they all have the same and the code is finite.
    ///
    /// Only then may the classes of a space swap at every other heap, as that makes the value 0 common there.
    pub fn split_parity(&self) -> Option<usize> {
        let mut parities = self.splits().iter().chain(self.halves()).map(|taken| taken % 2);
        parities.next().filter(|&first| parities.all(|parity| parity == first) && self.repeating.is_empty())
    }

    /// The single heaps that a move from `heap` can leave, with 0 for taking it whole.
    pub fn remainders(&self, heap: usize) -> impl Iterator<Item = usize> {
        leftovers(self.shortens(), heap, 1).chain(self.empties(heap).then_some(0))
    }

    /// Whether a move from `heap` can leave two equal heaps.
    pub fn halves_heap(&self, heap: usize) -> bool {
        halves_any(self.halves(), heap)
    }

    /// Whether a move from `heap` can leave nothing or two equal heaps, either of which is worth 0.
    pub fn has_unsplit_zero(&self, heap: usize) -> bool {
        self.empties(heap) || self.halves_heap(heap)
    }

    /// The values of the options of `heap` other than its unequal splits.
    pub fn unsplit_values(&self, heap: usize, values: &Values) -> impl Iterator<Item = u32> {
        self.remainders(heap).map(|left| values.get(left)).chain(self.halves_heap(heap).then_some(0))
    }

    /// The totals that a move from `heap` can leave in two unequal heaps.
    pub fn split_totals(&self, heap: usize) -> impl Iterator<Item = usize> {
        leftovers(self.splits(), heap, 3)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |&digit: &u8| match digit & (UNEQUAL | EQUAL) {
            UNEQUAL => format!("{digit}!"),
            EQUAL => format!("{}=", digit - EQUAL + UNEQUAL),
            _ => (digit % 8).to_string(),
        };
        let [after, repeating] =
            [&self.digits[1..], &self.repeating].map(|run| run.iter().map(spell).collect::<String>());
        match (spell(&self.digits[0]), repeating.is_empty()) {
            (first, true) => write!(f, "{first}.{}", if after.is_empty() { "0" } else { &after }),
            (first, false) => write!(f, "{first}.{after}[{repeating}]"),
        }
    }
}
