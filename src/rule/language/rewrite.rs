//! Functions that make one [`Model`] of another. A theorem about a rewritten rule rests on these.

use num_bigint::{BigInt, BigUint};

use super::expr::{Expr, Op};
use super::interval::{End, Interval};
use super::model::{Clause, Condition, Model, Sorted};
use super::tokens;

/// What an option of a subtraction game takes from one heap.
pub(crate) enum Take {
    Nothing,
    /// A negative amount adds to the heap.
    Exactly(i64),
    /// The choice with this name.
    Any(String),
    /// One more than that choice.
    Some(String),
}

impl Condition {
    /// Both conditions, or only the second.
    fn both(first: Option<&Self>, second: Self) -> Self {
        let Some(first) = first else { return second };
        Self {
            text: format!("({}) and {}", first.text, second.text),
            expr: Expr::All(vec![first.expr.clone(), second.expr]),
        }
    }

    fn at(&self, names: &[Expr]) -> Self {
        Self { expr: self.expr.at(names), text: self.text.clone() }
    }
}

impl Clause {
    /// With an expression in the place of each name and each choice. The texts stay as they are.
    fn at(&self, names: &[Expr]) -> Self {
        Self {
            entries: self.entries.iter().map(|entry| entry.at(names)).collect(),
            condition: self.condition.as_ref().map(|condition| condition.at(names)),
            ..self.clone()
        }
    }
}

impl Model {
    /// The game that has an option for each list of what is taken from the heaps.
    pub fn subtracting(names: Vec<String>, options: impl IntoIterator<Item = Vec<Take>>) -> Self {
        let clause = |takes: Vec<Take>| {
            let mut clause = Clause::default();
            for ((heap, name), take) in names.iter().enumerate().zip(takes) {
                let less = |amount: Expr| Expr::binary(Op::Subtract, Expr::Name(heap), amount);
                let chosen = Expr::Name(names.len() + clause.choices.len());
                let (entry, text) = match &take {
                    Take::Nothing => (Expr::Name(heap), name.clone()),
                    Take::Exactly(amount) => (less(Expr::Literal((*amount).into())), format!("{name} - {amount}")),
                    Take::Any(choice) => (less(chosen), format!("{name} - {choice}")),
                    Take::Some(choice) => (
                        Expr::binary(Op::Subtract, less(Expr::Literal(1.into())), chosen),
                        format!("{name} - 1 - {choice}"),
                    ),
                };
                clause.entries.push(entry);
                clause.entry_texts.push(text);
                clause.choices.extend(if let Take::Any(choice) | Take::Some(choice) = take {
                    Some(choice)
                } else {
                    None
                });
            }
            clause
        };
        Self { options: options.into_iter().map(clause).collect(), names, ..Self::default() }
    }

    /// Every option gains a condition on the names and on its choices.
    pub fn only_if(&self, condition: &Condition) -> Self {
        let restricted = |clause: &Clause| Clause {
            condition: Some(Condition::both(clause.condition.as_ref(), condition.clone())),
            ..clause.clone()
        };
        Self { options: self.options.iter().map(restricted).collect(), ..self.clone() }
    }

    /// With no move where a condition on the names holds.
    pub fn ending_at(&self, ending: &Condition) -> Self {
        self.only_if(&Condition { expr: Expr::Not(ending.expr.clone().into()), text: format!("not ({})", ending.text) })
    }

    /// With one more name, first or last, which no option changes. The rule must not split.
    fn with_name(&self, index: usize, name: &str) -> Self {
        let shifted = |count: usize| Vec::from_iter((0..count).map(|old| Expr::Name(old + usize::from(old >= index))));
        let widened = |clause: &Clause| {
            let mut clause = clause.at(&shifted(self.names.len() + clause.choices.len()));
            clause.entries.insert(index, Expr::Name(index));
            clause.entry_texts.insert(index, name.into());
            clause
        };
        let mut names = self.names.clone();
        names.insert(index, name.into());
        let [family, domain] =
            [&self.family, &self.domain].map(|old| Some(old.as_ref()?.at(&shifted(self.names.len()))));
        let sorted = self.sorted.clone().map(|old| Sorted { first: old.first + usize::from(index == 0), ..old });
        Self { names, parameters: 0, family, sorted, domain, options: self.options.iter().map(widened).collect() }
    }

    /// With a pass: one more heap, at this index, of at most one counter. To pass is to take that counter.
    pub fn with_pass(&self, index: usize) -> Self {
        let mut spellings = (0..).map(|marks| format!("can_pass{}", "_".repeat(marks)));
        let name = spellings.find(|name| !self.names.contains(name)).expect("the names are finitely many");
        let mut model = self.with_name(index, &name);
        let at_most_one = Expr::binary(Op::AtMost, Expr::Name(index), Expr::Literal(1.into()));
        let at_most_one = Condition { expr: at_most_one, text: format!("{name} <= 1") };
        model.domain = Some(Condition::both(model.domain.as_ref(), at_most_one));
        let takes = (0..model.names.len()).map(|heap| if heap == index { Take::Exactly(1) } else { Take::Nothing });
        let pass = Self::subtracting(model.names.clone(), [takes.collect()]).options;
        model.options.extend(pass.into_iter().map(|pass| Clause { needs_move: true, ..pass }));
        model
    }

    /// With a number in the place of the parameter at this index. The condition on the parameters goes with the last of them.
    ///
    /// It is `None` if that condition then plainly fails.
    pub fn fixing(&self, index: usize, value: &BigUint) -> Option<Self> {
        let fixed = |count: usize| {
            let name = |old: usize| match old == index {
                true => Expr::Literal(BigInt::from(value.clone())),
                false => Expr::Name(old - usize::from(old > index)),
            };
            Vec::from_iter((0..count).map(name))
        };
        let respell = |text: &mut String| *text = tokens::replace(text, &self.names[index], &value.to_string());
        let narrowed = |clause: &Clause| {
            let mut clause = clause.at(&fixed(self.names.len() + clause.choices.len()));
            for part in (0..clause.parts()).rev() {
                clause.entries.remove(part * self.names.len() + index);
                clause.entry_texts.remove(part * self.names.len() + index);
            }
            clause.entry_texts.iter_mut().chain(clause.condition.iter_mut().map(|own| &mut own.text)).for_each(respell);
            clause
        };
        let [mut family, mut domain] =
            [&self.family, &self.domain].map(|old| Some(old.as_ref()?.at(&fixed(self.names.len()))));
        family.iter_mut().chain(&mut domain).for_each(|condition| respell(&mut condition.text));
        let (mut names, parameters) = (self.names.clone(), self.parameters - 1);
        names.remove(index);
        let anything = vec![Interval::new(End::At(BigInt::ZERO), End::Above); names.len()];
        let is_met = |family: &Expr| match parameters {
            0 => family.holds(&[]) == Ok(true),
            _ => family.bounds(&anything).truth() != Some(false),
        };
        family.iter().all(|family| is_met(&family.expr)).then_some(())?;
        let (family, options) = (family.filter(|_| parameters > 0), self.options.iter().map(narrowed).collect());
        Some(Self { names, parameters, family, sorted: self.sorted.clone(), domain, options })
    }

    /// Of a rule on one heap whose options are all [invariant](Clause::is_invariant): the rule in which the options of
    /// 0 are the amounts that this one takes.
    pub fn mirrored(&self) -> Self {
        let mirrored = |clause: &Clause| Clause {
            entries: vec![Expr::binary(Op::Subtract, Expr::Name(0), clause.entries[0].clone())],
            entry_texts: vec![format!("{} - ({})", self.names[0], clause.entry_texts[0])],
            ..clause.clone()
        };
        Self { options: self.options.iter().map(mirrored).collect(), ..self.clone() }
    }
}
