//! A rule, compiled: the loops of each of its cases, and its cones if it has them.

use std::sync::OnceLock;

use num_bigint::BigInt;

use super::language::expr::Expr;
use super::language::parse::{Clause, Syntax};
use super::moves::cases;
use super::moves::cones::Cones;
use super::moves::loops::{self, Halt, Loops};
use crate::explain::words;
use crate::run::{Error, Result, brief};

/// What finding the ranges of a rule's choices may take, in about the bits that it handles: some seconds.
const WORK: u64 = 1 << 28;
/// The most cases of one option, and about the most nodes in those of a whole rule.
const MOST_CASES: usize = 512;
const MOST_NODES: usize = 1 << 20;

pub(super) struct Program {
    pub syntax: Syntax,
    /// The normal spelling.
    pub text: String,
    pub exact: Vec<Loops<BigInt>>,
    pub small: Option<Small>,
    most_cases: usize,
    cones: OnceLock<Option<Cones>>,
}

/// The same in machine words.
pub(super) struct Small {
    pub cases: Vec<Loops<i64>>,
    pub domain: Option<Expr<i64>>,
    /// What it takes to test the domain at one position.
    pub domain_steps: u64,
    /// Whether every case can be steady along a line of positions, and intervals can speak for the domain.
    pub can_be_steady: bool,
}

impl Program {
    pub fn new(syntax: Syntax) -> Result<Self> {
        let (text, mut work) = (syntax.spell(None), WORK);
        let domain = syntax.domain.as_ref().map(|domain| &domain.expr);
        let size = |clause: &Clause| {
            let (entries, condition) =
                (clause.entries.iter(), clause.condition.iter().map(|condition| &condition.expr));
            entries.chain(condition).map(Expr::weight).sum::<usize>() * domain.map_or(1, Expr::weight)
        };
        let most_cases = (MOST_NODES / syntax.options.iter().map(size).sum::<usize>()).clamp(1, MOST_CASES);
        let (mut exact, mut small) = (Vec::new(), Vec::new());
        for (index, clause) in syntax.options.iter().enumerate() {
            for case in cases::of_clause(clause, domain, most_cases) {
                let (in_big_integers, in_words) = loops::compile(&case, index, &mut work)?;
                exact.push(in_big_integers);
                small.push(in_words);
            }
        }
        let small_domain = domain.map_or(Some(None), |domain| domain.convert().map(Some));
        let small =
            small.into_iter().collect::<Option<_>>().zip(small_domain).map(|(cases, small_domain): (Vec<_>, _)| {
                Small {
                    can_be_steady: cases.iter().all(Loops::can_be_steady) && !domain.is_some_and(Expr::may_fail),
                    cases,
                    domain_steps: domain.map_or(0, Expr::steps),
                    domain: small_domain,
                }
            });
        Ok(Self { syntax, text, exact, small, most_cases, cones: OnceLock::new() })
    }

    pub fn arity(&self) -> usize {
        self.syntax.names.len()
    }

    /// With one for the pass, if there is one, that no heap has.
    pub fn names(&self, has_pass: bool) -> Vec<String> {
        let mut spellings = (0..).map(|marks| format!("can_pass{}", "_".repeat(marks)));
        let pass = spellings.find(|name| !self.syntax.names.contains(name)).filter(|_| has_pass);
        self.syntax.names.iter().cloned().chain(pass).collect()
    }

    pub fn cones(&self) -> Option<&Cones> {
        let find = || {
            if self.syntax.domain.as_ref().is_some_and(|domain| domain.expr.may_fail()) {
                return None;
            }
            let cases = self.syntax.options.iter().flat_map(|clause| cases::of_clause(clause, None, self.most_cases));
            Cones::of(cases, &mut { WORK })
        };
        self.cones.get_or_init(find).as_ref()
    }

    /// The error for a halt at a position, in an option or else in the domain.
    pub fn error(&self, halt: Halt, clause: Option<usize>, position: &[impl ToString]) -> Error {
        let place = clause.map_or("the domain".into(), |clause| format!("the {} option", words::ordinal(clause)));
        let position = brief(name(position));
        Error::Rules(match (halt, clause) {
            (Halt::Error(error), _) => return *error,
            (Halt::Fault(fault), _) => format!("{place} meets {} at the position {position}", fault.words()),
            (Halt::Unbounded(choice), Some(clause)) => {
                let choice = &self.syntax.options[clause].choices[choice];
                let slip =
                    if self.syntax.spell(None).contains('^') { " If ^ is meant as a power, write **" } else { "" };
                format!(
                    "nothing bounds the choice {choice} in {place} at the position {position}; \
                     add a condition {choice} <= ...{slip}"
                )
            }
            (Halt::Unbounded(_) | Halt::Asked, _) => return Error::SeenEnough,
        })
    }
}

/// One number stands bare.
pub(super) fn name(position: &[impl ToString]) -> String {
    if let [number] = position { number.to_string() } else { words::tuple(position) }
}
