//! One solver, under each of the interfaces that it has.

use std::sync::Arc;

use foldhash::HashMap;

use super::heaps::HeapBinding;
use super::loopy::DrawQueries;
use super::own::{OwnBinding, OwnGame};
use super::queries::{Binding, Queries, TableQueries};
use super::rules::{RuleBinding, RulePositions};
use super::shapes::coins::Heads;
use super::shapes::compounds::JointTerms;
use super::shapes::numbers::HeapSum;
use super::shapes::terms::{Term, Terms};
use super::shapes::{Shape, SharedGame};
use super::shared::Turns;
use crate::game::FillsTables;
use crate::games::family::Family;
use crate::{CoinTurning, Compound, GameSum, Result, Rule};

pub(super) type CoinBinding = Binding<CoinTurning, Heads>;

pub(super) struct Backend {
    pub queries: Arc<dyn Queries>,
    pub heaps: Option<Arc<HeapBinding>>,
    pub tables: Option<Arc<dyn TableQueries>>,
    pub rule: Option<Arc<RuleBinding>>,
    pub coins: Option<Arc<CoinBinding>>,
    pub own: Option<Arc<OwnBinding>>,
    /// For a game that is no rule: the rule that it is on so many heaps, if there is one.
    pub as_rule: Box<dyn Fn(usize) -> Option<Rule> + Send + Sync>,
    /// For a game with cycles. These answer in place of the other queries.
    pub loopy: Option<Arc<dyn DrawQueries>>,
    /// Whether any of the rules are Python code. Taking the interpreter back for each position would be the main cost.
    pub runs_python: bool,
    /// For such a game, a call's turn lasts from reading its position to undoing its work if it fails.
    pub turns: Turns,
}

impl Backend {
    fn with_queries(queries: Arc<dyn Queries>) -> Self {
        Self {
            queries,
            heaps: None,
            tables: None,
            rule: None,
            coins: None,
            own: None,
            as_rule: Box::new(|_| None),
            loopy: None,
            runs_python: false,
            turns: Turns::default(),
        }
    }

    pub fn of<G: SharedGame>(game: G, shape: impl Shape<G::Position, G::Move>) -> Self {
        Self::with_queries(Arc::new(Binding::new(game, shape)))
    }

    pub fn maybe_loopy<G: SharedGame>(game: G, shape: impl Shape<G::Position, G::Move>, is_loopy: bool) -> Self {
        let binding = Arc::new(Binding::new(game, shape));
        Self { loopy: is_loopy.then(|| binding.clone() as _), ..Self::with_queries(binding) }
    }

    pub fn of_own(game: OwnGame, is_loopy: bool) -> Self {
        let binding = Arc::new(Binding::new(game.clone(), game));
        let (own, loopy) = (Some(binding.clone()), is_loopy.then(|| binding.clone() as _));
        Self { own, loopy, ..Self::with_queries(binding) }.running_python()
    }

    pub fn of_coins(game: CoinTurning) -> Self {
        let binding = Arc::new(Binding::new(game, Heads));
        Self { coins: Some(binding.clone()), ..Self::with_queries(binding) }
    }

    pub fn with_tables<G: SharedGame + FillsTables>(game: G, shape: impl Shape<G::Position, G::Move>) -> Self {
        let binding = Arc::new(Binding::new(game, shape));
        Self { tables: Some(binding.clone()), ..Self::with_queries(binding) }
    }

    pub fn of_heaps(family: Family) -> Self {
        let shape = HeapSum { has_formula: family.has_formula() };
        let binding = Arc::new(Binding::new(family.clone(), shape));
        Self { heaps: Some(binding.clone()), ..Self::with_queries(binding) }
            .with_rule(move |heaps| Rule::of_family(&family, heaps))
    }

    pub fn of_rule(rule: Rule) -> Self {
        Self::of_rule_positions(RulePositions { rule, is_tuple: false })
    }

    pub fn of_rule_positions(shape: RulePositions) -> Self {
        let binding = Arc::new(Binding::new(shape.rule.clone(), shape));
        Self { rule: Some(binding.clone()), ..Self::with_queries(binding) }
    }

    /// The same rule, in which play may return to a position if `is_loopy`.
    pub fn allowing_cycles(self, is_loopy: bool) -> Self {
        Self { loopy: self.rule.clone().filter(|_| is_loopy).map(|rule| rule as _), ..self }
    }

    /// A backend that comes several times is one game of the sum, whatever its rules.
    pub fn of_sum(games: &[Arc<Self>], kind: &str) -> Result<Self> {
        let (mut sum, mut terms) = (GameSum::new(), Vec::<Arc<dyn Term>>::new());
        let mut first_places = HashMap::default();
        for (place, game) in games.iter().enumerate() {
            let first = *first_places.entry(Arc::as_ptr(game)).or_insert(place);
            terms.push(if first < place { terms[first].again(&mut sum)? } else { game.queries.join(&mut sum) });
        }
        let (terms, is_loopy) = (Terms(terms), games.iter().any(|game| game.loopy.is_some()));
        let joint = |game, terms, tops_can_go| Self::maybe_loopy(game, JointTerms { terms, tops_can_go }, is_loopy);
        let backend = match kind {
            "selective" => joint(Compound::selective(sum), terms, false),
            "conjunctive" => joint(Compound::conjunctive(sum), terms, false),
            "ordinal" => joint(Compound::ordinal(sum), terms, true),
            _ => Self::maybe_loopy(sum, terms, is_loopy),
        };
        Ok(Self { runs_python: games.iter().any(|game| game.runs_python), ..backend })
    }

    pub fn with_rule(self, as_rule: impl Fn(usize) -> Option<Rule> + Send + Sync + 'static) -> Self {
        Self { as_rule: Box::new(as_rule), ..self }
    }

    pub fn running_python(self) -> Self {
        Self { runs_python: true, ..self }
    }
}
