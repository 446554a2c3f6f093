//! The tables of one set of rules.

use super::table::Table;

/// What is known in one kind of play under one set of rules, such as on one graph.
pub(super) struct SearchCache {
    /// It says what the keys mean.
    pub title: Vec<u8>,
    pub facts: Table,
    pub forms_of_pieces: Table,
}

impl SearchCache {
    pub fn new(title: Vec<u8>, width: usize) -> Self {
        Self { title, facts: Table::new(width), forms_of_pieces: Table::new(width) }
    }

    /// The entries, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        let Self { title, facts, forms_of_pieces } = self;
        (facts.len() + forms_of_pieces.len(), 1024 + 2 * title.len() + facts.bytes() + forms_of_pieces.bytes())
    }
}
