//! The prover. With `automata` and the parser, it is all that a theorem rests on: it guesses nothing, and reads no table.
//!
//! If play always ends, a set is that of the P-positions exactly when each position is in it if and only if it has no
//! move into it. (In misère play, a position with no move is not in it.) That follows by induction on any measure that
//! falls with every move. Both halves are decided by building the automaton of the exceptions, and seeing it empty.

mod moves;
mod terms;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::language::expr::Expr;
use super::language::parse::{Claim, Syntax};
use crate::automata::{Automaton, Numeration, Sum};
use crate::game::Play;
use crate::run::{Control, Result};
use moves::Move;
pub(super) use moves::{after, before, position_tracks};
use terms::Translator;

/// The weight of each heap in a sum.
pub(super) type Weights = Vec<u64>;

/// A list of weighted sums. It falls with a move if the first sum that changes gets smaller. It cannot fall for ever, as
/// weights and heaps are natural numbers.
///
/// Only [`Prover::measure`] makes one, so holding it shows that play ends in the game that it was made for.
#[derive(Clone, Debug)]
pub(super) struct Measure(Vec<Weights>);

impl Measure {
    pub fn sums(&self) -> &[Weights] {
        &self.0
    }
}

/// That a set is that of the P-positions. Only [`Prover::judge`] makes one.
#[derive(Clone, Debug)]
pub(super) struct Proof {
    set: Automaton,
    measure: Measure,
    play: Play,
}

impl Proof {
    /// It has a track for each heap, and lies in the domain.
    pub fn set(&self) -> &Automaton {
        &self.set
    }

    pub fn measure(&self) -> &Measure {
        &self.measure
    }

    pub fn play(&self) -> Play {
        self.play
    }
}

/// One game in one numeration. A pass is one more heap, which is 1 until it is spent.
pub(super) struct Prover {
    heaps: usize,
    domain: Automaton,
    moves: Vec<Move>,
}

/// The base that a rule and a claim can be stated in, if any can: that of their powers, or else 2.
pub(super) fn natural_base(syntax: &Syntax, claim: Option<(&Claim, usize)>) -> Numeration {
    let of_options = syntax.options.iter().flat_map(|clause| {
        let expressions: Vec<&Expr> =
            clause.entries.iter().chain(clause.condition.iter().map(|own| &own.expr)).collect();
        (0..clause.choices.len()).filter_map(move |choice| terms::base_of(syntax.names.len() + choice, &expressions))
    });
    let of_claim = claim.into_iter().flat_map(|(claim, heaps)| {
        (heaps..heaps + claim.choices.len()).filter_map(|name| terms::base_of(name, &[&claim.condition.expr]))
    });
    of_options.chain(of_claim).find_map(|base| Numeration::base(base.to_u8()?)).unwrap_or(Numeration::BINARY)
}

/// How much a move lowers a weighted sum. `moves` is one of [`Prover::moves_into`].
pub(super) fn fall(weights: &[u64], moves: &Automaton) -> Sum {
    let moved = weights.iter().enumerate().filter(|&(heap, _)| moves.tracks().contains(&after(heap)));
    moved.fold(Sum::default(), |sum, (heap, &weight)| {
        sum.plus(weight, &Sum::track(before(heap)).minus(&Sum::track(after(heap))))
    })
}

impl Prover {
    pub fn new(syntax: &Syntax, has_pass: bool, numeration: Numeration, control: &Control) -> Result<Self> {
        let (names, heaps) = (syntax.names.len(), syntax.names.len() + usize::from(has_pass));
        let mut domain = Automaton::numerals(numeration, &position_tracks(heaps), control)?;
        if let Some(stated) = &syntax.domain {
            let terms = Translator::new(numeration, &position_tracks(names), before(heaps), 0, &[], control);
            domain = domain.and(&terms.condition(&stated.expr)?, control)?;
        }
        let (mut prover, mut bytes) = (Self { heaps, domain, moves: Vec::new() }, 0);
        for clause in &syntax.options {
            let made = Move::of_clause(clause, names, heaps, numeration, control)?;
            bytes += made.bytes() as u128;
            control.check_memory(bytes, "the automata of the moves")?;
            prover.moves.push(made);
        }
        if has_pass {
            let spent = Sum::constant(1).minus(&Sum::track(before(names)));
            prover.domain = prover.domain.and(&Automaton::is_natural(numeration, &spent, control)?, control)?;
            // A move must change the position, so there is none from a pass that is spent.
            let facts = [
                prover.sources(&prover.domain, control),
                Automaton::is_zero(numeration, &Sum::track(after(names)), control),
            ];
            prover.moves.push(Move::of_facts(facts, heaps, numeration, control)?);
        }
        Ok(prover)
    }

    pub fn heaps(&self) -> usize {
        self.heaps
    }

    pub fn domain(&self) -> &Automaton {
        &self.domain
    }

    /// The positions where a claim holds.
    pub fn set_of(&self, claim: &Claim, control: &Control) -> Result<Automaton> {
        let (expr, first_choice) = (&claim.condition.expr, before(self.heaps));
        let terms = Translator::new(
            self.domain.numeration(),
            &position_tracks(self.heaps),
            first_choice,
            claim.choices.len(),
            &[expr],
            control,
        );
        let mut set = terms.condition(expr)?;
        for name in (self.heaps..self.heaps + claim.choices.len()).filter(|&name| terms.is_exponent(name)) {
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

    /// The first half. It is `None` unless these sums fall with every move.
    pub fn measure(&self, sums: Vec<Weights>, control: &Control) -> Result<Option<Measure>> {
        if sums.iter().any(|weights| weights.len() != self.heaps) {
            return Ok(None);
        }
        let numeration = self.domain.numeration();
        for mut level in self.moves_into(&self.domain, control)? {
            // `level` has the moves that leave the sums so far as they were.
            for weights in &sums {
                let fall = fall(weights, &level);
                if !level.without(&Automaton::is_natural(numeration, &fall, control)?, control)?.is_empty() {
                    return Ok(None);
                }
                level = level.and(&Automaton::is_zero(numeration, &fall, control)?, control)?;
            }
            if !level.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(Measure(sums)))
    }

    /// The second half, for the part of a set that lies in the domain. It gives the proof, or the positions that break it.
    pub fn judge(
        &self,
        set: &Automaton,
        measure: &Measure,
        play: Play,
        control: &Control,
    ) -> Result<Result<Proof, Automaton>> {
        let set = set.and(&self.domain, control)?;
        assert_eq!(set.tracks(), self.domain.tracks(), "a set of positions has no other track");
        let mut losing = match play {
            Play::Normal => self.domain.clone(),
            Play::Misere => self.domain.and(&self.sources(&self.domain, control)?, control)?,
        };
        for kind in &self.moves {
            losing = losing.without(&kind.sources(&set, control)?, control)?;
        }
        let faults = losing.without(&set, control)?.or(&set.without(&losing, control)?, control)?;
        Ok(if faults.is_empty() { Ok(Proof { set, measure: measure.clone(), play }) } else { Err(faults) })
    }

    /// A member of a set of positions that is least in the measure, so that no other member can follow it.
    pub fn least(&self, set: &Automaton, measure: &Measure, control: &Control) -> Result<Option<Vec<BigUint>>> {
        let (mut set, total) = (set.clone(), before(self.heaps));
        for weights in measure.sums() {
            let sum =
                (0..self.heaps).fold(Sum::default(), |sum, heap| sum.plus(weights[heap], &Sum::track(before(heap))));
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
