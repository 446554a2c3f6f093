//! The divisors of numbers, for a condition such as `n % d == 0`, which few candidates meet.

/// The positive divisors of each of some consecutive numbers, in no order.
pub(super) struct Divisors {
    first: u64,
    /// Where those of each number start, and where the last end.
    starts: Vec<usize>,
    all: Vec<u64>,
}

impl Divisors {
    /// For the numbers from `first`, which is positive, to `last`, which is below 2^63. It is a sieve, with a division
    /// for each number up to the root of the last. For one number, that is trial division.
    pub fn of(first: u64, last: u64) -> Self {
        // Each number up to the root that divides any, with the first number that it does.
        let with_multiple =
            |small: u64| Some((small, first.div_ceil(small).max(small))).filter(|(_, large)| large * small <= last);
        let smalls = Vec::from_iter((1..=last.isqrt()).filter_map(with_multiple));
        let mut starts = vec![0; (last - first) as usize + 2];
        each_pair(&smalls, first, last, |index, small, large| starts[index] += 1 + usize::from(small != large));
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut all = vec![0; starts[starts.len() - 1]];
        each_pair(&smalls, first, last, |index, small, large| {
            all[starts[index] - 1] = large;
            starts[index] -= 1 + usize::from(small != large);
            all[starts[index]] = small;
        });
        Self { first, starts, all }
    }

    pub fn get(&self, number: u64) -> &[u64] {
        let index = (number - self.first) as usize;
        &self.all[self.starts[index]..self.starts[index + 1]]
    }
}

/// Shows `visit` the index of each number with each pair of divisors whose product it is.
#[inline(always)]
fn each_pair(smalls: &[(u64, u64)], first: u64, last: u64, mut visit: impl FnMut(usize, u64, u64)) {
    for &(small, mut large) in smalls {
        while large * small <= last {
            visit((large * small - first) as usize, small, large);
            large += 1;
        }
    }
}
