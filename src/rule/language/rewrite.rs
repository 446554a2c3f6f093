//! Functions that make one [`Model`] of another. A theorem about a rewritten rule rests on these.

use num_bigint::{BigInt, BigUint};

use super::expr::{Expr, Op};
use super::model::{Clause, Condition, Model};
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
        Self { options: options.into_iter().map(clause).collect(), names, domain: None }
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

    /// With one more name, at this index, which no option changes.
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
        let domain = self.domain.as_ref().map(|domain| domain.at(&shifted(self.names.len())));
        Self { names, domain, options: self.options.iter().map(widened).collect() }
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

    /// With a number in the place of the name at this index, which no option changes.
    pub fn fixing(&self, index: usize, value: &BigUint) -> Self {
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
            clause.entries.remove(index);
            clause.entry_texts.remove(index);
            clause.entry_texts.iter_mut().chain(clause.condition.iter_mut().map(|own| &mut own.text)).for_each(respell);
            clause
        };
        let (mut names, mut domain) =
            (self.names.clone(), self.domain.as_ref().map(|d| d.at(&fixed(self.names.len()))));
        names.remove(index);
        domain.iter_mut().for_each(|domain| respell(&mut domain.text));
        Self { names, domain, options: self.options.iter().map(narrowed).collect() }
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
