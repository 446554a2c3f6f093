//! Refuses a claim in which a name that is no heap is likelier a slip than meant.

use std::collections::BTreeSet;

use super::expr::{Expr, Op};
use super::parse::Claim;
use crate::run::{Error, Result, brief};

fn names_in(expr: &Expr, names: &mut BTreeSet<usize>) {
    names.extend(if let Expr::Name(name) = expr { Some(*name) } else { None });
    expr.children().for_each(|child| names_in(child, names));
}

/// The names of each comparison that is not under `not`, and is no `!=`. A `not in` is a list of those.
fn ties(condition: &Expr, found: &mut Vec<BTreeSet<usize>>) {
    match condition {
        Expr::All(parts) | Expr::Any(parts) => parts.iter().for_each(|part| ties(part, found)),
        Expr::Not(_) | Expr::Binary(Op::Unequal, ..) => {}
        comparison => {
            let mut names = BTreeSet::new();
            names_in(comparison, &mut names);
            found.push(names);
        }
    }
}

impl Claim {
    /// Such a name means "for some natural number", and some number meets `c == 5` or `n != 2 * k` at every position. So
    /// each must be tied to a heap by comparisons that assert something of it.
    pub fn check_names(&self, heaps: &[String]) -> Result<()> {
        let (mut loose, mut tied) = (Vec::new(), BTreeSet::from_iter(0..heaps.len()));
        ties(&self.condition.expr, &mut loose);
        while let Some(names) = loose.extract_if(.., |names| !names.is_disjoint(&tied)).reduce(|all, more| &all | &more)
        {
            tied.extend(names);
        }
        let Some((_, name)) = (heaps.len()..).zip(&self.choices).find(|(index, _)| !tied.contains(index)) else {
            return Ok(());
        };
        let (name, heaps) = (brief(name), brief(heaps.join(", ")));
        Err(Error::Rules(format!(
            "the claim has the name {name}, which is not one of the heaps: {heaps}. Such a name means \"for some {name}\", \
             so it must be tied to a heap by a comparison that is not under not, != or not in, as in n == 3 * k. \
             To deny that, write n % 3 != 0"
        )))
    }
}
