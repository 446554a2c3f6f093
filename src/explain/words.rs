//! Positions and moves in words.

use num_bigint::BigUint;

use crate::game::{Play, Tameness};
use crate::nimber::Nimber;

/// Says in which of `count` parts a move is made, unless there is only one.
pub(crate) fn locate(part: &str, index: usize, count: usize, description: String) -> String {
    if count == 1 { description } else { format!("{} {part}: {description}", ordinal(index)) }
}

/// "1st" for index 0, and so on. An ordinal cannot be taken for a size, or for an index from 0.
pub(crate) fn ordinal(index: usize) -> String {
    let number = index + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// "a, b and c", or "nothing".
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.as_slice() {
        [] => "nothing".into(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// The first few of `count` items as a [`list`], which ends with how many more there are.
#[cfg(feature = "python")]
pub(crate) fn some_of(items: impl Iterator<Item = String>, count: usize, none: &str) -> String {
    const SHOWN: usize = 12;
    let more = (count > SHOWN).then(|| format!("{} more", count - SHOWN));
    if count == 0 { none.into() } else { list(items.take(SHOWN).chain(more)) }
}

/// A position of the game with this index in a sum of games.
pub(crate) fn in_game(part: &str, name: &str, game: usize) -> String {
    // A name such as "the graph on 1 and 2" says what it is.
    let is_phrase = name.starts_with("the ") || name.starts_with("this ") || name.starts_with("these ");
    format!("{}{name} of the {} game", if is_phrase { String::new() } else { format!("{part} ") }, ordinal(game))
}

/// "(1, 2, 3)".
pub(crate) fn tuple(numbers: &[impl ToString]) -> String {
    format!("({})", numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

/// The heaps that are smaller afterwards, by index, and by how much.
pub(crate) fn reductions(before: &[BigUint], after: &[BigUint]) -> Vec<(usize, BigUint)> {
    let changes = before.iter().zip(after).enumerate().filter(|(_, (before, after))| before > after);
    changes.map(|(index, (before, after))| (index, before - after)).collect()
}

/// Who loses, given the value of a sum. `fickle_rule` says when a position is fickle.
pub(crate) fn rule_for_value(total: &Nimber, play: Play, tameness: Tameness, fickle_rule: &str) -> String {
    let loses = |value: u8| format!("player to move loses exactly when the value is {value}, and here it is {total}.");
    match (play, tameness) {
        (Play::Normal, _) => format!("The {}", loses(0)),
        (Play::Misere, Tameness::Fickle) => format!("Here {fickle_rule}, so unlike in normal play, the {}", loses(1)),
        (Play::Misere, Tameness::Firm) => format!(
            "Misère play differs only once {fickle_rule}: a move to such a position must leave the value 1. \
             That is not yet so, and the {}",
            loses(0)
        ),
    }
}

/// A move that takes from a heap, splits it, or both.
pub(crate) fn heap_move(heap: &BigUint, leaves: &[BigUint]) -> String {
    let (left, parts) = (leaves.iter().sum::<BigUint>(), list(leaves.iter().map(BigUint::to_string)));
    if left >= *heap {
        return format!("split {heap} into {parts}");
    }
    format!("take {} from {heap}, leaving {parts}", heap - left)
}

pub(crate) fn convention(play: Play) -> &'static str {
    match play {
        Play::Normal => "Normal play: the last player to move wins.",
        Play::Misere => "Misère play: the last player to move loses.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_follow_english() {
        let words = [0, 1, 2, 3, 10, 11, 12, 20, 111, 121].map(ordinal);
        assert_eq!(words, ["1st", "2nd", "3rd", "4th", "11th", "12th", "13th", "21st", "112th", "122nd"]);
    }
}
