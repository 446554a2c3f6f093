//! Reads a rule, by precedence climbing. Constants are worked out as they are read.

use num_bigint::BigInt;

use super::expr::{Expr, Op};
use super::model::{Clause, Condition, Model};
use super::number::MAX_BITS;
use super::tokens::{self, KEYWORDS, LINE, Token};
use crate::run::{Error, Result, brief};

pub(crate) const MAX_LENGTH: usize = 200_000;
/// For the names of a position, and for the choices of one option.
pub(crate) const MAX_NAMES: usize = 64;
/// Each bracket and each operator on the way to a name counts. It bounds every recursion over an expression.
const MAX_DEPTH: usize = 200;
/// In words of 64 bits, about. A chain of comparisons or an `in` copies an operand, and a power makes a long number.
const MAX_SIZE: usize = 500_000;
const FUNCTIONS: [&str; 3] = ["abs", "min", "max"];

/// Python's precedences, loosest first.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 10;

pub(crate) fn rule(source: &str) -> Result<Model> {
    Parser::new(source, Vec::new())?.rule()
}

/// A condition on a position with these names.
pub(crate) fn condition(source: &str, names: &[String]) -> Result<Condition> {
    Parser::new(source, names.to_vec())?.whole_condition()
}

/// A condition on a position, in which any other name stands for some natural number.
pub(crate) struct Claim {
    pub choices: Vec<String>,
    pub condition: Condition,
}

pub(crate) fn claim(source: &str, names: &[String]) -> Result<Claim> {
    let mut parser = Parser { choices: Some(Vec::new()), ..Parser::new(source, names.to_vec())? };
    let condition = parser.whole_condition()?;
    Ok(Claim { choices: parser.choices.unwrap_or_default(), condition })
}

struct Term {
    expr: Expr,
    depth: usize,
    is_condition: bool,
    /// The index of its first token.
    start: usize,
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    names: Vec<String>,
    /// `None` outside an option.
    choices: Option<Vec<String>>,
    nesting: usize,
    size: usize,
}

fn arithmetic(token: &str) -> Option<(Op, u8)> {
    Some(match token {
        "|" => (Op::Or, 5),
        "^" => (Op::Xor, 6),
        "&" => (Op::And, 7),
        "+" => (Op::Add, 8),
        "-" => (Op::Subtract, 8),
        "*" => (Op::Multiply, 9),
        "//" => (Op::Divide, 9),
        "%" => (Op::Remainder, 9),
        "**" => (Op::Power, SIGN + 1),
        _ => return None,
    })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| tokens::is_word(first) && !first.is_ascii_digit())
        && !(KEYWORDS.contains(&token) || FUNCTIONS.contains(&token) || tokens::advice(token).is_some())
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, names: Vec<String>) -> Result<Self> {
        if source.len() > MAX_LENGTH {
            return Err(Error::Rules(format!("a rule has at most {MAX_LENGTH} bytes, and this one has more")));
        }
        Ok(Self { source, tokens: tokens::split(source), next: 0, names, choices: None, nesting: 0, size: 0 })
    }

    fn peek(&self) -> &'a str {
        self.tokens[self.next].text
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.next += usize::from(is_next && !token.is_empty());
        is_next
    }

    fn skip_lines(&mut self) {
        while self.take(LINE) {}
    }

    fn refuse<T>(&self, token: usize, message: &str) -> Result<T> {
        Err(tokens::error_at(self.source, self.tokens[token].place, message))
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        let message = match (self.peek(), tokens::advice(self.peek())) {
            ("", _) => format!("expected {wanted}, but the text ends"),
            (LINE, _) => format!("expected {wanted}, but the line ends"),
            (found, Some(advice)) => format!("a rule has no {found}: {advice}"),
            (found, None) => format!("expected {wanted}, but found {:?}", brief(found)),
        };
        self.refuse(self.next, &message)
    }

    fn expect(&mut self, token: &str, wanted: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { self.unexpected(wanted) }
    }

    fn rule(mut self) -> Result<Model> {
        self.skip_lines();
        while self.names.is_empty() || self.take(",") {
            match self.peek() {
                name if !is_name(name) => {
                    return self.unexpected("a name for each number of a position, as in a, b -> a - k, b");
                }
                name if self.names.iter().any(|other| other == name) => {
                    return self.refuse(self.next, "this name comes twice");
                }
                _ if self.names.len() == MAX_NAMES => {
                    return self.refuse(self.next, &format!("a position has at most {MAX_NAMES} names"));
                }
                name => self.names.push(name.into()),
            }
            self.next += 1;
        }
        let domain = self.take("if").then(|| self.condition()).transpose()?;
        self.skip_lines();
        self.expect("->", "-> and the options")?;
        self.skip_lines();
        let mut options = Vec::new();
        while options.is_empty() || !self.take("") {
            options.push(self.clause(domain.as_ref())?);
            if !matches!(self.peek(), "" | ";" | LINE) {
                return self.unexpected("an operator, or a ; before the next option");
            }
            while self.take(";") || self.take(LINE) {}
        }
        Ok(Model { names: self.names, domain, options })
    }

    fn clause(&mut self, domain: Option<&Condition>) -> Result<Clause> {
        self.choices = Some(Vec::new());
        let (start, mut entries, mut entry_texts) = (self.next, Vec::new(), Vec::new());
        while entries.is_empty() || self.take(",") {
            let first = self.next;
            entries.push(self.term(OR)?.expr);
            entry_texts.push(tokens::spell(&self.tokens[first..self.next]));
        }
        if entries.len() != self.names.len() && matches!(self.peek(), "" | ";" | LINE | "if") {
            let (found, wanted) = (entries.len(), self.names.len());
            let advice = if found.is_multiple_of(wanted) { ". Options are separated by ;" } else { "" };
            return self.refuse(
                start,
                &format!("an option has one entry for each name, {wanted} in all, but this has {found}{advice}"),
            );
        }
        // Each option gets a copy of the domain, with its entries for the names.
        self.grow(domain.map_or(0, |domain| domain.expr.size() * entries.iter().map(Expr::size).max().unwrap_or(0)))?;
        let condition = self.take("if").then(|| self.condition()).transpose()?;
        Ok(Clause {
            choices: self.choices.take().unwrap_or_default(),
            entries,
            entry_texts,
            condition,
            needs_move: false,
        })
    }

    fn condition(&mut self) -> Result<Condition> {
        let start = self.next;
        let term = self.term(OR)?;
        Ok(Condition { expr: self.as_condition(term)?.expr, text: tokens::spell(&self.tokens[start..self.next]) })
    }

    fn whole_condition(&mut self) -> Result<Condition> {
        self.tokens.retain(|token| token.text != LINE);
        let condition = self.condition()?;
        self.expect("", "the end of the condition").map(|()| condition)
    }

    fn as_condition(&self, term: Term) -> Result<Term> {
        match term.is_condition {
            true => Ok(term),
            // What stopped the expression is the likelier slip, as in `k = 2`.
            false if !matches!(self.peek(), "" | ";" | LINE | "->" | ")" | "and" | "or") => {
                self.unexpected("a comparison")
            }
            false => self.refuse(
                term.start,
                "a condition must be a comparison, such as k > 0, or several joined by and, or, not",
            ),
        }
    }

    fn grow(&mut self, size: usize) -> Result<()> {
        self.size += size;
        if self.size > MAX_SIZE {
            self.refuse(self.next, "the rule is too large once it is written out")
        } else {
            Ok(())
        }
    }

    fn copy(&mut self, term: &Term) -> Result<Term> {
        self.grow(term.expr.weight())?;
        Ok(Term { expr: term.expr.clone(), ..*term })
    }

    fn nested(&self, expr: Expr, inner_depth: usize, is_condition: bool, start: usize) -> Result<Term> {
        if inner_depth >= MAX_DEPTH {
            return self
                .refuse(start, &format!("an expression nests at most {MAX_DEPTH} deep, counting each operator"));
        }
        Ok(Term { expr, depth: inner_depth + 1, is_condition, start })
    }

    /// `at` is the operator's token.
    fn binary(&mut self, op: Op, a: Term, b: Term, at: usize) -> Result<Term> {
        let (start, depth) = (a.start.min(b.start), a.depth.max(b.depth));
        let (Expr::Literal(x), Expr::Literal(y)) = (&a.expr, &b.expr) else {
            return self.nested(Expr::binary(op, a.expr, b.expr), depth, op.is_comparison(), start);
        };
        let value = op.apply(x, y).or_else(|fault| self.refuse(at, &format!("this is {}", fault.words())))?;
        self.grow(value.bits() as usize / 64)?;
        self.nested(Expr::Literal(value), 0, op.is_comparison(), start)
    }

    fn joined(&self, join: fn(Vec<Expr>) -> Expr, terms: Vec<Term>, start: usize) -> Result<Term> {
        let depth = terms.iter().map(|term| term.depth).max().unwrap_or(0);
        self.nested(join(terms.into_iter().map(|term| term.expr).collect()), depth, true, start)
    }

    /// An expression whose operators bind at least this tightly.
    fn term(&mut self, loosest: u8) -> Result<Term> {
        self.nested(Expr::Name(0), self.nesting, false, self.next)?;
        self.nesting += 1;
        let mut left = self.operand(loosest)?;
        loop {
            let at = self.next;
            left = match (self.peek(), arithmetic(self.peek())) {
                ("or", _) if loosest <= OR => self.logic(left, "or", Expr::Any, AND)?,
                ("and", _) if loosest <= AND => self.logic(left, "and", Expr::All, NOT)?,
                ("<" | "<=" | ">" | ">=" | "==" | "!=" | "in" | "not", _) if loosest <= COMPARISON => {
                    self.comparisons(left)?
                }
                (_, Some((op, precedence))) if loosest <= precedence => {
                    self.next += 1;
                    let right = self.term(if op == Op::Power { SIGN } else { precedence + 1 })?;
                    self.binary(op, left, right, at)?
                }
                _ => break,
            };
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn logic(&mut self, first: Term, word: &str, join: fn(Vec<Expr>) -> Expr, tighter: u8) -> Result<Term> {
        let (start, mut terms) = (first.start, vec![self.as_condition(first)?]);
        while self.take(word) {
            let term = self.term(tighter)?;
            terms.push(self.as_condition(term)?);
        }
        self.joined(join, terms, start)
    }

    /// A chain, such as `1 <= k < n`, which may end with `in` or `not in`.
    fn comparisons(&mut self, mut left: Term) -> Result<Term> {
        let (start, mut links) = (left.start, Vec::new());
        loop {
            let (at, symbol) = (self.next, self.peek());
            let op = match symbol {
                "<" | ">" => Op::Less,
                "<=" | ">=" => Op::AtMost,
                "==" => Op::Equal,
                "!=" => Op::Unequal,
                "in" | "not" => break links.push(self.membership(&left)?),
                _ => break,
            };
            self.next += 1;
            let right = self.term(COMPARISON + 1)?;
            let this = std::mem::replace(&mut left, self.copy(&right)?);
            let (a, b) = if symbol.starts_with('>') { (right, this) } else { (this, right) };
            links.push(self.binary(op, a, b, at)?);
        }
        if matches!(self.peek(), "<" | "<=" | ">" | ">=" | "==" | "!=" | "in" | "not") {
            return self.unexpected("and or or after a list");
        }
        self.joined(Expr::All, links, start)
    }

    fn membership(&mut self, item: &Term) -> Result<Term> {
        let (at, is_negated) = (self.next, self.take("not"));
        self.expect("in", "in after this not")?;
        let Some(&(_, close)) = [("(", ")"), ("{", "}"), ("[", "]")].iter().find(|(open, _)| self.take(open)) else {
            return self.unexpected("a list such as (1, 3, 4); a range is written 1 <= k <= 9");
        };
        let mut tests = Vec::new();
        for member in self.list(close)? {
            let item = self.copy(item)?;
            tests.push(self.binary(if is_negated { Op::Unequal } else { Op::Equal }, item, member, at)?);
        }
        self.joined(if is_negated { Expr::All } else { Expr::Any }, tests, item.start)
    }

    fn list(&mut self, close: &str) -> Result<Vec<Term>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.term(OR)?);
            if self.peek() != close {
                self.expect(",", &format!("a comma or {close}"))?;
            }
        }
        Ok(items)
    }

    fn operand(&mut self, loosest: u8) -> Result<Term> {
        let (start, token) = (self.next, self.peek());
        let leaf = |expr| Term { expr, depth: 0, is_condition: false, start };
        let is_number = token.starts_with(|first: char| first.is_ascii_digit());
        let is_prefix = matches!(token, "(" | "-" | "+") || token == "not" && loosest <= NOT;
        if !(is_number || is_prefix || is_name(token) || FUNCTIONS.contains(&token)) {
            return self.unexpected("a number, a name or a bracket");
        }
        self.next += 1;
        match token {
            "(" => {
                let inner = self.term(OR)?;
                self.expect(
                    ")",
                    if self.peek() == "," {
                        "), as the entries of an option have no brackets around them"
                    } else {
                        ")"
                    },
                )?;
                Ok(Term { start, ..inner })
            }
            "-" | "+" => {
                let inner = self.term(SIGN)?;
                self.binary(
                    if token == "-" { Op::Subtract } else { Op::Add },
                    leaf(Expr::Literal(BigInt::ZERO)),
                    inner,
                    start,
                )
            }
            "not" => {
                let inner = self.term(NOT).and_then(|inner| self.as_condition(inner))?;
                self.nested(Expr::Not(inner.expr.into()), inner.depth, true, start)
            }
            _ if FUNCTIONS.contains(&token) => self.call(start),
            _ if is_number => self.number(start).map(|number| leaf(Expr::Literal(number))),
            _ if self.peek() == "(" => {
                self.refuse(start, "the functions are abs, min and max, and a product is written with *")
            }
            _ => self.name(start).map(|index| leaf(Expr::Name(index))),
        }
    }

    fn number(&self, at: usize) -> Result<BigInt> {
        // Its length is bounded by the rule's, so it is far below the most bits.
        const _: () = assert!(4 * MAX_LENGTH as u64 <= MAX_BITS);
        let advice = "this is not a number: write decimal digits, 2 * k for a product, and 10**6 for 1e6";
        self.tokens[at].text.parse().or_else(|_| self.refuse(at, advice))
    }

    fn call(&mut self, at: usize) -> Result<Term> {
        let function = self.tokens[at].text;
        self.expect("(", &format!("( after {function}"))?;
        let mut arguments = self.list(")")?.into_iter();
        match (function, arguments.next(), arguments.len()) {
            ("abs", Some(Term { expr: Expr::Literal(number), .. }), 0) => {
                self.nested(Expr::Literal(number.magnitude().clone().into()), 0, false, at)
            }
            ("abs", Some(inner), 0) => self.nested(Expr::Abs(inner.expr.into()), inner.depth, false, at),
            ("min" | "max", Some(first), 1..) => {
                let op = if function == "min" { Op::Min } else { Op::Max };
                arguments.try_fold(Term { start: at, ..first }, |all, next| self.binary(op, all, next, at))
            }
            _ => self.refuse(at, "abs takes one number, and min and max take two or more"),
        }
    }

    fn name(&mut self, at: usize) -> Result<usize> {
        let name = self.tokens[at].text;
        if let Some(index) = self.names.iter().chain(self.choices.iter().flatten()).position(|known| known == name) {
            return Ok(index);
        }
        match &mut self.choices {
            Some(choices) if choices.len() < MAX_NAMES => {
                choices.push(name.into());
                Ok(self.names.len() + choices.len() - 1)
            }
            Some(_) => self.refuse(at, &format!("an option has at most {MAX_NAMES} choices")),
            None => self
                .refuse(at, &format!("this is not a name of the position, which has {}", brief(self.names.join(", ")))),
        }
    }
}
