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
        let mut pairs = Vec::new();
        for small in 1..=last.isqrt() {
            let mut large = first.div_ceil(small).max(small);
            while large * small <= last {
                pairs.push(((large * small - first) as usize, small));
                pairs.extend((large != small).then(|| ((large * small - first) as usize, large)));
                large += 1;
            }
        }
        let mut starts = vec![0; (last - first) as usize + 2];
        pairs.iter().for_each(|&(index, _)| starts[index] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut all = vec![0; pairs.len()];
        for (index, divisor) in pairs {
            starts[index] -= 1;
            all[starts[index]] = divisor;
        }
        Self { first, starts, all }
    }

    pub fn get(&self, number: u64) -> &[u64] {
        let index = (number - self.first) as usize;
        &self.all[self.starts[index]..self.starts[index + 1]]
    }
}
