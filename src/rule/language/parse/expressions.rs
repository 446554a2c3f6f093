//! Reads an expression, by precedence climbing. Constants are worked out as they are read.

use num_bigint::BigInt;

use super::floor::golden_ratio;
use super::term::Term;
use super::{MAX_DEPTH, MAX_LENGTH, MAX_NAMES, MAX_SIZE, Parser, is_name};
use crate::rule::language::expr::{Expr, Function, Op};
use crate::rule::language::number::MAX_BITS;
use crate::rule::language::tokens::LINE;
use crate::run::{Result, brief};

/// The names of the other functions are free where no bracket follows.
pub(super) const RESERVED: [&str; 3] = ["abs", "min", "max"];

/// Python's precedences, loosest first.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const PRODUCT: u8 = 10;
const SIGN: u8 = 11;

fn arithmetic(token: &str) -> Option<(Op, u8)> {
    Some(match token {
        "|" => (Op::Or, 5),
        "^" => (Op::Xor, 6),
        "&" => (Op::And, 7),
        "<<" => (Op::ShiftLeft, 8),
        ">>" => (Op::ShiftRight, 8),
        "+" => (Op::Add, 9),
        "-" => (Op::Subtract, 9),
        "*" => (Op::Multiply, PRODUCT),
        "//" => (Op::Divide, PRODUCT),
        "%" => (Op::Remainder, PRODUCT),
        "**" => (Op::Power, SIGN + 1),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn as_condition(&self, term: Term) -> Result<Term> {
        match term.is_condition {
            true => Ok(term),
            // What stopped the expression is the likelier slip, as in `k = 2`.
            false if !matches!(self.peek(), "" | ";" | LINE | "->" | ":" | ")" | "and" | "or" | "else") => {
                self.unexpected("a comparison")
            }
            false => self.refuse(
                term.start,
                "a condition must be a comparison, such as k > 0, or several joined by and, or, not",
            ),
        }
    }

    pub(super) fn grow(&mut self, size: usize) -> Result<()> {
        self.size += size;
        if self.size > MAX_SIZE {
            self.refuse(self.next, "the rule is too large once it is written out")
        } else {
            Ok(())
        }
    }

    pub(super) fn copy(&mut self, term: &Term) -> Result<Term> {
        self.grow(term.expr.weight())?;
        Ok(Term { expr: term.expr.clone(), surd: None, ..*term })
    }

    fn nested(&self, expr: Expr, inner_depth: usize, is_condition: bool, start: usize) -> Result<Term> {
        if inner_depth >= MAX_DEPTH {
            return self
                .refuse(start, &format!("an expression nests at most {MAX_DEPTH} deep, counting each operator"));
        }
        Ok(Term { expr, depth: inner_depth + 1, is_condition, start, surd: None })
    }

    /// `at` is the operator's token.
    pub(super) fn binary(&mut self, op: Op, a: Term, b: Term, at: usize) -> Result<Term> {
        if a.surd.is_some() || b.surd.is_some() {
            return self.real_binary(op, a, b, at);
        }
        let (start, depth) = (a.start.min(b.start), a.depth.max(b.depth));
        self.worked_out(Expr::binary(op, a.expr, b.expr), depth, op.is_comparison(), [start, at])
    }

    /// An operation, or its value if its operands are constants. It has the index of its first token, and of its own.
    fn worked_out(&mut self, expr: Expr, depth: usize, is_condition: bool, [start, at]: [usize; 2]) -> Result<Term> {
        if !expr.has_constant_operands() {
            return self.nested(expr.without_constant_shift(), depth, is_condition, start);
        }
        let value = expr.value(&[]).or_else(|fault| self.refuse(at, &format!("this is {}", fault.words())))?;
        self.grow(value.bits() as usize / 64)?;
        self.nested(Expr::Literal(value), 0, is_condition, start)
    }

    fn integer(&self, term: Term) -> Result<Term> {
        match term.surd {
            Some(_) => self.refuse(term.start, "this must be an integer, so put it in a floor of its own"),
            None => Ok(term),
        }
    }

    pub(super) fn whole_term(&mut self) -> Result<Term> {
        self.term(OR)
    }

    /// A term, or `x if c else y`. That stands only where `if` can mean nothing else.
    pub(super) fn choice_of_value(&mut self) -> Result<Term> {
        let first = self.term(OR)?;
        if !self.take("if") {
            return Ok(first);
        }
        let condition = self.term(OR).and_then(|condition| self.as_condition(condition))?;
        self.expect("else", "else and the other value")?;
        self.nesting += 1;
        let (first, second) = (self.integer(first)?, self.choice_of_value().and_then(|second| self.integer(second))?);
        self.nesting -= 1;
        let (start, depth) = (first.start, first.depth.max(second.depth).max(condition.depth));
        if !(first.is_condition && second.is_condition) {
            return self.nested(Expr::Choice([condition.expr, first.expr, second.expr].into()), depth, false, start);
        }
        let fails = Expr::Not(self.copy(&condition)?.expr.into());
        let ways = vec![Expr::All(vec![condition.expr, first.expr]), Expr::All(vec![fails, second.expr])];
        self.nested(Expr::Any(ways), depth + 2, true, start)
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
                ("/", _) if self.is_in_floor && loosest <= PRODUCT => {
                    self.next += 1;
                    let by = self.term(PRODUCT + 1)?;
                    self.real_quotient(left, by, at)?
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
        left = self.integer(left)?;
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
            items.push(self.choice_of_value()?);
            if self.peek() != close {
                self.expect(",", &format!("a comma or {close}"))?;
            }
        }
        Ok(items)
    }

    fn operand(&mut self, loosest: u8) -> Result<Term> {
        let (start, token) = (self.next, self.peek());
        let leaf = |expr| Term::leaf(expr, start);
        let is_number = token.starts_with(|first: char| first.is_ascii_digit());
        let is_prefix = matches!(token, "(" | "-" | "+") || token == "not" && loosest <= NOT;
        if !(is_number || is_prefix || is_name(token) || RESERVED.contains(&token)) {
            return self.unexpected("a number, a name or a bracket");
        }
        self.next += 1;
        match token {
            "(" => {
                let inner = self.choice_of_value()?;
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
            _ if is_number => self.number(start).map(|number| leaf(Expr::Literal(number))),
            _ if self.peek() == "(" || RESERVED.contains(&token) => self.call(start),
            "phi" if self.is_in_floor && !self.names.iter().any(|name| name == token) => Ok(golden_ratio(start)),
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
        let (function, was_in_floor) = (self.tokens[at].text, self.is_in_floor);
        let counts = match function {
            "abs" | "isqrt" | "bit_count" | "bit_length" | "floor" => 1..=1,
            "sqrt" if was_in_floor => 1..=1,
            "min" | "max" | "gcd" => 2..=usize::MAX,
            "valuation" => 2..=2,
            "sqrt" => {
                return self
                    .refuse(at, "sqrt stands only inside floor, as in floor(n * sqrt(2)); the integer root is isqrt");
            }
            "Split" => return self.refuse(at, "a Split is a whole option, as in n -> Split(x, n - x) if 0 < x < n"),
            _ => {
                let functions = "abs, min, max, gcd, isqrt, bit_count, bit_length, valuation and floor";
                return self.refuse(at, &format!("the functions are {functions}, and a product is written with *"));
            }
        };
        self.expect("(", &format!("( after {function}"))?;
        self.is_in_floor |= function == "floor";
        let mut arguments = self.list(")")?;
        self.is_in_floor = was_in_floor;
        if !counts.contains(&arguments.len()) {
            let count = if *counts.end() == 1 { "one number" } else { "two numbers" };
            return self
                .refuse(at, &format!("{function} takes {count}{}", if *counts.end() > 2 { " or more" } else { "" }));
        }
        let first = arguments.remove(0);
        let value = match function {
            "floor" => self.floor(first, at)?,
            "sqrt" => self.square_root(&first, at)?,
            _ => self.integer(first).and_then(|first| self.of_integers(function, first, arguments, at))?,
        };
        Ok(Term { start: at, is_condition: false, ..value })
    }

    fn of_integers(&mut self, function: &str, first: Term, others: Vec<Term>, at: usize) -> Result<Term> {
        let op = match (function, &others[..]) {
            (_, []) => {
                let function = match function {
                    "abs" => Function::Abs,
                    "isqrt" => Function::Isqrt,
                    "bit_count" => Function::BitCount,
                    _ => Function::BitLength,
                };
                return self.worked_out(Expr::Call(function, first.expr.into()), first.depth, false, [at, at]);
            }
            ("valuation", [Term { expr: Expr::Literal(base), .. }]) if *base > 1.into() => Op::Valuation,
            ("valuation", [base]) => {
                return self.refuse(base.start, "the second number of valuation is a constant, from 2 up");
            }
            ("gcd", _) => Op::Gcd,
            ("min", _) => Op::Min,
            _ => Op::Max,
        };
        others.into_iter().try_fold(first, |all, next| self.binary(op, all, next, at))
    }

    /// The condition on the parameters comes before the heaps.
    fn so_far(&self) -> &'static str {
        let is_in_family =
            self.tokens[self.next..].iter().take_while(|token| token.text != "->").any(|token| token.text == ":");
        if is_in_family { " for its parameters. Put a condition on a heap after the heaps" } else { "" }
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
            None => {
                let names = brief(self.names.join(", "));
                self.refuse(at, &format!("this is not a name of the position, which has {names}{}", self.so_far()))
            }
        }
    }
}
