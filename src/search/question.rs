//! What is known of one position's value while its options are gone through.

use super::values::{ANY, LARGE, ValueSet, only_lowest, up_to_highest, widened, without_lowest};

/// A position has the value v exactly when no option has v and some option has each smaller value. So v is ruled out by
/// one option worth v, or by too few options for the values below it, and is proved only by asking every option.
#[derive(Clone, Copy)]
pub(super) struct Question {
    wanted: ValueSet,
    /// It always holds the value.
    pub possible: ValueSet,
    /// The values that no option is known to have.
    unseen: ValueSet,
}

impl Question {
    #[inline(always)]
    pub fn new(wanted: ValueSet, possible: ValueSet) -> Self {
        Self { wanted: widened(wanted), possible, unseen: ANY }
    }

    #[inline(always)]
    pub fn see_option(&mut self, value: u32) {
        self.unseen &= !(1 << value) | LARGE;
        self.possible &= self.unseen;
    }

    /// The values that are wanted and not ruled out.
    #[inline(always)]
    pub fn in_doubt(&self) -> ValueSet {
        self.possible & self.wanted
    }

    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.in_doubt() == 0 || self.possible.is_power_of_two()
    }

    /// The values of options that bear on an unsettled answer: those in doubt, and the unseen ones below them.
    #[inline(always)]
    pub fn relevant(&self) -> ValueSet {
        self.unseen & up_to_highest(self.in_doubt())
    }

    /// Rules out the values that need more options than are unsolved.
    #[inline(always)]
    pub fn count_unsolved(&mut self, options: usize) {
        self.possible &= !without_lowest(self.unseen, options + 1);
    }

    /// The same for the options that may still have a relevant value.
    #[inline(always)]
    pub fn count_unasked(&mut self, options: usize) {
        self.possible &= !without_lowest(self.relevant(), options + 1);
    }

    /// Every option was asked about the least unseen value, as one that is still in doubt is no less.
    #[inline(always)]
    pub fn conclude(&mut self) {
        self.possible = only_lowest(self.unseen);
    }
}
