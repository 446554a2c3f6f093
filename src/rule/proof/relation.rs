//! The positions and the moves of one game, as automata in one numeration.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::moves::{Move, after, before, position_tracks};
use super::terms::{self, Translator};
use crate::automata::{Automaton, Numeration, Sum};
use crate::game::Play;
use crate::rule::language::expr::Expr;
use crate::rule::language::model::Model;
use crate::rule::language::parse::Claim;
use crate::rule::program::Program;
use crate::run::{Control, Result};

/// The weight of each heap in a sum.
///
/// A list of such sums is a *ranking function*. It falls with a move if the first sum that changes gets smaller. It
/// cannot fall for ever, as weights and heaps are natural numbers.
pub(crate) type Weights = Vec<u64>;

pub(crate) struct MoveRelation {
    program: Arc<Program>,
    domain: Automaton,
    moves: Vec<Move>,
}

/// The base that a rule and a claim can be stated in, if any can: that of their powers, or else 2.
pub(crate) fn natural_base(model: &Model, claim: Option<&Claim>) -> Numeration {
    let heaps = model.names.len();
    let of_options = model.options.iter().flat_map(|clause| {
        let expressions: Vec<&Expr> = clause.expressions().collect();
        (0..clause.choices.len()).filter_map(move |choice| terms::base_of(heaps + choice, &expressions))
    });
    let of_claim = claim.into_iter().flat_map(|claim| {
        (heaps..heaps + claim.choices.len()).filter_map(|name| terms::base_of(name, &[&claim.condition.expr]))
    });
    of_options.chain(of_claim).find_map(|base| Numeration::base(base.to_u8()?)).unwrap_or(Numeration::BINARY)
}

/// How much a move lowers a weighted sum. `moves` is one of [`MoveRelation::moves_into`].
pub(crate) fn fall(weights: &[u64], moves: &Automaton) -> Sum {
    let moved = weights.iter().enumerate().filter(|&(heap, _)| moves.tracks().contains(&after(heap)));
    moved.fold(Sum::default(), |sum, (heap, &weight)| {
        sum.plus(weight, &Sum::track(before(heap)).minus(&Sum::track(after(heap))))
    })
}

impl MoveRelation {
    pub fn new(program: &Arc<Program>, numeration: Numeration, control: &Control) -> Result<Self> {
        let (model, tracks) = (&program.model, position_tracks(program.arity()));
        if model.sorted.is_some() || model.splits() {
            return Err(terms::outside(if model.splits() { "a rule that splits" } else { "sorted heaps" }));
        }
        let mut domain = Automaton::numerals(numeration, &tracks, control)?;
        if let Some(stated) = &program.domain {
            let terms = Translator::new(numeration, &tracks, before(tracks.len()), 0, &[], control);
            domain = domain.and(&terms.condition(stated)?, control)?;
        }
        let (mut relation, mut bytes) = (Self { program: Arc::clone(program), domain, moves: Vec::new() }, 0);
        for clause in &model.options {
            let has_move = clause.needs_move.then(|| relation.sources(&relation.domain, control)).transpose()?;
            let made = Move::of_clause(clause, has_move, numeration, control)?;
            bytes += made.bytes() as u128;
            control.check_memory(bytes, "the automata of the moves")?;
            relation.moves.push(made);
        }
        Ok(relation)
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn heaps(&self) -> usize {
        self.program.arity()
    }

    pub fn domain(&self) -> &Automaton {
        &self.domain
    }

    /// The positions where a claim holds.
    pub fn set_of(&self, claim: &Claim, control: &Control) -> Result<Automaton> {
        let (expr, heaps, choices) = (&claim.condition.expr, self.heaps(), claim.choices.len());
        let first_choice = before(heaps);
        let terms =
            Translator::new(self.domain.numeration(), &position_tracks(heaps), first_choice, choices, &[expr], control);
        let mut set = terms.condition(expr)?;
        for name in (heaps..heaps + choices).filter(|&name| terms.is_exponent(name)) {
            set = set.and(&terms.range_of(name)?, control)?;
        }
        set.and(&self.domain, control)?.exists(|track| track >= first_choice, control)
    }

    /// For each kind of move, the pairs of a position and its result in a set of positions.
    pub fn moves_into(&self, set: &Automaton, control: &Control) -> Result<Vec<Automaton>> {
        let mut bytes = 0;
        let between = |kind: &Move| {
            let moves = kind.between(&self.domain, set, control)?;
            bytes += moves.bytes() as u128;
            control.check_memory(bytes, "the automata of the moves").map(|()| moves)
        };
        self.moves.iter().map(between).collect()
    }

    /// Whether a ranking function falls with every move.
    pub(super) fn always_lowers(&self, ranking: &[Weights], control: &Control) -> Result<bool> {
        if ranking.iter().any(|weights| weights.len() != self.heaps()) {
            return Ok(false);
        }
        let numeration = self.domain.numeration();
        for mut level in self.moves_into(&self.domain, control)? {
            // `level` has the moves that leave the sums so far as they were.
            for weights in ranking {
                let fall = fall(weights, &level);
                if !level.without(&Automaton::is_natural(numeration, &fall, control)?, control)?.is_empty() {
                    return Ok(false);
                }
                level = level.and(&Automaton::is_zero(numeration, &fall, control)?, control)?;
            }
            if !level.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The positions that are P if, among their options, the members of this set are.
    pub(super) fn losing_against(&self, set: &Automaton, play: Play, control: &Control) -> Result<Automaton> {
        let may_lose = match play {
            Play::Normal => self.domain.clone(),
            Play::Misere => self.domain.and(&self.sources(&self.domain, control)?, control)?,
        };
        self.moves.iter().try_fold(may_lose, |losing, kind| losing.without(&kind.sources(set, control)?, control))
    }

    /// A member of a set of positions that is least in rank, so that no other member can follow it.
    pub fn least(&self, set: &Automaton, ranking: &[Weights], control: &Control) -> Result<Option<Vec<BigUint>>> {
        let (mut set, total) = (set.clone(), before(self.heaps()));
        for weights in ranking {
            let sum =
                (0..self.heaps()).fold(Sum::default(), |sum, heap| sum.plus(weights[heap], &Sum::track(before(heap))));
            let with_sum =
                |value: Sum| set.and(&Automaton::is_zero(set.numeration(), &sum.minus(&value), control)?, control);
            let totals = with_sum(Sum::track(total))?.exists(|track| track != total, control)?;
            let Some(least) = totals.first(control)? else { return Ok(None) };
            set = with_sum(Sum::constant(least[0].clone()))?;
        }
        set.first(control)
    }

    /// The positions with any move into a set, and perhaps some tuples outside the domain.
    fn sources(&self, set: &Automaton, control: &Control) -> Result<Automaton> {
        let none = Automaton::constant(set.numeration(), false);
        self.moves.iter().try_fold(none, |all, kind| all.or(&kind.sources(set, control)?, control))
    }
}
