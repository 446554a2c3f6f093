//! What a rule says: the names of a position, its domain and its options. The move generator, the tables and the prover
//! read nothing else. [`rewrite`](super::rewrite) has the functions from one model to another.

use super::expr::{Expr, Op};

/// Each expression keeps the text that it was written as, which is what users see and what is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub names: Vec<String>,
    pub domain: Option<Condition>,
    pub options: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub expr: Expr,
    pub text: String,
}

/// One option of a rule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clause {
    /// The names that the mover chooses. In expressions they come after those of the position.
    pub choices: Vec<String>,
    /// What it leaves of each number.
    pub entries: Vec<Expr>,
    pub entry_texts: Vec<String>,
    pub condition: Option<Condition>,
    /// Whether it is allowed only where an earlier option gives a move, as a pass is. The language cannot say that.
    pub needs_move: bool,
}

impl Clause {
    /// Whether it adds the same amounts to the heaps wherever it is made, as in `a - k, b + 1 if k < 5`.
    pub fn is_invariant(&self) -> bool {
        fn shifts(entry: &Expr, heap: usize, is_fixed: &impl Fn(&Expr) -> bool) -> bool {
            match entry {
                Expr::Binary(Op::Add | Op::Subtract, a, b) if is_fixed(b) => shifts(a, heap, is_fixed),
                Expr::Binary(Op::Add, a, b) if is_fixed(a) => shifts(b, heap, is_fixed),
                _ => *entry == Expr::Name(heap),
            }
        }
        let is_fixed = |expr: &Expr| !expr.mentions(&(..self.entries.len()));
        !self.needs_move
            && self.entries.iter().enumerate().all(|(heap, entry)| shifts(entry, heap, &is_fixed))
            && self.condition.iter().all(|condition| is_fixed(&condition.expr))
    }

    /// The entries, and then the condition.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.entries.iter().chain(self.condition.iter().map(|condition| &condition.expr))
    }
}

impl Model {
    /// The normal spelling.
    pub fn spell(&self) -> String {
        let suffix = |condition: &Option<Condition>| {
            condition.as_ref().map_or(String::new(), |condition| format!(" if {}", condition.text))
        };
        let option = |clause: &Clause| clause.entry_texts.join(", ") + &suffix(&clause.condition);
        let options: Vec<String> = self.options.iter().map(option).collect();
        format!("{}{} -> {}", self.names.join(", "), suffix(&self.domain), options.join("; "))
    }

    /// Whether two models differ only in what they call things and in the order of their options.
    pub fn is_same_game(&self, other: &Self) -> bool {
        let has_all = |one: &Self, other: &Self| {
            let is_same = |a: &Clause, b: &Clause| a.needs_move == b.needs_move && a.expressions().eq(b.expressions());
            other.options.iter().all(|theirs| one.options.iter().any(|own| is_same(own, theirs)))
        };
        let [own, theirs] = [self, other].map(|model| (model.names.len(), model.domain.as_ref().map(|d| &d.expr)));
        own == theirs && has_all(self, other) && has_all(other, self)
    }
}
