//! How far along a line of positions a case is *steady*: it has no run, or one whose ends move in a straight line too.

use super::{Bound, LinearForm, Loops};
use crate::rule::language::expr::Expr;
use crate::rule::language::interval::{End, Interval};

/// The positions `first + i * step` for `i` below `count`. All lie in one table, so nothing here overflows.
pub(crate) struct Stretch<'a> {
    pub first: &'a [i64],
    pub step: &'a [i64],
    pub count: usize,
}

/// A number at the first position, and what it gains at each step.
type Trend = (i128, i128);

impl Stretch<'_> {
    pub fn at(&self, index: usize) -> impl Iterator<Item = i64> {
        self.first.iter().zip(self.step).map(move |(first, step)| first + step * index as i64)
    }

    /// Shortens it until intervals show a condition to be the same throughout, and returns that truth.
    pub fn keep_truth(&mut self, condition: &Expr<i64>) -> Option<bool> {
        while self.count > 0 {
            let span = |(&a, b): (&i64, i64)| Interval::new(End::At(a.min(b)), End::At(a.max(b)));
            let hull: Vec<_> = self.first.iter().zip(self.at(self.count - 1)).map(span).collect();
            match condition.bounds(&hull).truth() {
                None => self.count /= 2,
                truth => return truth,
            }
        }
        None
    }

    /// Shortens it to where the first number stays at least the second, or stays below it.
    fn keep_order(&mut self, larger: Trend, smaller: Trend) {
        let (value, slope) = (larger.0 - smaller.0, larger.1 - smaller.1);
        let (room, loss) = if value >= 0 { (value, -slope) } else { (-value - 1, slope) };
        if loss > 0 {
            self.count = (room / loss + 1).min(self.count as i128) as usize;
        }
    }

    fn trend(&self, form: &LinearForm<i64>) -> Option<Trend> {
        let (value, moved) = (form.value(self.first).ok()?, form.value(self.step).ok()?);
        Some((value.into(), i128::from(moved) - i128::from(form.constant)))
    }

    fn trends(&self, bounds: &[Bound<i64>]) -> Option<Vec<Trend>> {
        let trend = |Bound(form, divisor): &Bound<i64>| {
            let ((value, slope), divisor) = (self.trend(form)?, i128::from(*divisor));
            (slope % divisor == 0).then(|| (value.div_euclid(divisor), slope / divisor))
        };
        bounds.iter().map(trend).collect()
    }
}

impl Loops<i64> {
    pub fn can_be_steady(&self) -> bool {
        self.filters.is_empty() && self.derived.is_empty() && self.loops.len() <= self.makes_runs.into()
    }

    /// Shortens a stretch to where this case, which [can be](Self::can_be_steady), is steady. `None` if it is nowhere.
    pub fn keep_steady(&self, stretch: &mut Stretch<'_>) -> Option<()> {
        for guard in &self.guards {
            if !stretch.keep_truth(guard)? {
                return Some(());
            }
        }
        for need in &self.needs {
            stretch.keep_order(stretch.trend(need)?, (0, 0));
        }
        for only in &self.loops {
            let (lower, upper) = (stretch.trends(&only.lower)?, stretch.trends(&only.upper)?);
            let (low, high) = (*lower.iter().max()?, *upper.iter().min()?);
            lower.into_iter().for_each(|other| stretch.keep_order(low, other));
            upper.into_iter().for_each(|other| stretch.keep_order(other, high));
            stretch.keep_order(high, low);
        }
        Some(())
    }
}
