//! An expression while it is being read.

use num_bigint::BigInt;

use crate::rule::language::expr::Expr;

pub(super) struct Term {
    pub expr: Expr,
    pub depth: usize,
    pub is_condition: bool,
    /// The index of its first token.
    pub start: usize,
    /// Only inside `floor`.
    pub surd: Option<Box<Surd>>,
}

impl Term {
    pub fn leaf(expr: Expr, start: usize) -> Self {
        Self { expr, depth: 0, is_condition: false, start, surd: None }
    }
}

/// What makes a term, which is a, into (a + `roots` √`radicand`) / `divisor`.
pub(super) struct Surd {
    pub roots: Term,
    /// No square, or 0 where there is no root.
    pub radicand: BigInt,
    /// Positive.
    pub divisor: BigInt,
}
