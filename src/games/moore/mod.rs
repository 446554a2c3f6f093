//! Moore's Nim.

mod choices;
mod columns;
mod few_heaps;
mod values;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::explain::{Explain, Explanation, words};
use crate::game::{CacheInfo, ImpartialGame, Internals, Options, Outcome, Play, Tameness, own_internals};
use crate::heap::list_bytes;
use crate::nimber::sums::sealed::Sums;
use crate::nimber::{Nimber, nim_sum};
use crate::run::{Control, Error, Footprint, Result, Store};
use choices::{Combination, for_each_between};
use values::MooreTable;

type Heaps = Vec<BigUint>;
type MooreOptions<'a> = Options<'a, Heaps, ()>;

/// Reduce from 1 to `m` heaps, each by any amount. A position is all the heaps, as they are not independent.
///
/// Outcomes and winning moves come from the binary columns, at any size. The Grundy value has a formula for up to
/// `m + 1` non-empty heaps, and is searched for beyond that. It is not [`moore_sum`](crate::moore_sum).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Moore {
    pub(crate) m: usize,
    table: Store<MooreTable>,
}

fn count_large(heaps: &[BigUint]) -> usize {
    heaps.iter().filter(|heap| heap.bits() > 1).count()
}

fn non_empty(heaps: &[BigUint]) -> Vec<usize> {
    (0..heaps.len()).filter(|&index| !heaps[index].is_zero()).collect()
}

impl Moore {
    /// The game in which a move reduces at most `m` heaps. For 1 that is [`Nim`](crate::Nim), whose heaps are independent.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] if `m` is 0.
    pub fn new(m: usize) -> Result<Self> {
        if m == 0 {
            return Err(Error::Rules("m is 0, but must be at least 1".into()));
        }
        // No position has that many heaps, so the rules are the same.
        Ok(Self { m: m.min(isize::MAX as usize), table: Store::default() })
    }

    /// The heap game with the same moves, if each reduces only one heap.
    #[cfg(feature = "python")]
    pub(crate) fn as_heap_game(&self) -> Option<super::family::Family> {
        (self.m == 1).then_some(super::family::Family::Nim)
    }

    /// Moore's sum if it is 0 or 1. It is then also the Grundy value (Moore; Jenkyns and Mayberry).
    fn small_sum(&self, heaps: &[BigUint]) -> Option<u64> {
        let mut columns = vec![0];
        BigUint::count_columns(heaps, &mut columns);
        let modulus = self.m as u64 + 1;
        Some(columns[0] % modulus).filter(|&last| last <= 1 && columns[1..].iter().all(|sum| sum % modulus == 0))
    }

    /// The number of options, or a lower bound that passes every limit.
    fn count_options(&self, heaps: &[BigUint], control: &Control) -> Result<BigUint> {
        // By the number of heaps that are reduced. With 65 of them the count has passed 64 bits.
        let mut ways = vec![0u64; self.m.min(65) + 1];
        ways[0] = 1;
        for heap in heaps {
            control.tick(4 * ways.len() as u64)?;
            for reduced in (1..ways.len()).rev() {
                ways[reduced] =
                    ways[reduced - 1].saturating_mul(heap.to_u64().unwrap_or(u64::MAX)).saturating_add(ways[reduced]);
            }
        }
        Ok(ways[1..].iter().sum())
    }

    fn is_fickle(&self, heaps: &[BigUint]) -> bool {
        count_large(heaps) == 0 && self.small_sum(heaps).is_some()
    }
}

impl ImpartialGame for Moore {
    type Position = Heaps;
    type Move = ();

    fn options(&self, heaps: &Heaps, out: &mut MooreOptions<'_>) -> Result<()> {
        out.announce(&self.count_options(heaps, out.control())?)?;
        let candidates = non_empty(heaps);
        for count in 1..=self.m.min(candidates.len()) {
            let mut reduced = Combination::first(count, candidates.len());
            loop {
                let (mut least, mut most) = (heaps.clone(), heaps.clone());
                for index in reduced.of(&candidates) {
                    least[index] = BigUint::ZERO;
                    most[index] -= 1u32;
                }
                for_each_between(&least, &most, None, out)?;
                if !reduced.advance() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn canonical(&self, mut heaps: Heaps) -> Heaps {
        heaps.retain(|heap| !heap.is_zero());
        heaps.sort_unstable();
        heaps
    }

    fn known_grundy(&self, heaps: &Heaps, control: &Control) -> Result<Option<Nimber>> {
        control.tick(32 * heaps.len() as u64)?;
        let count = heaps.iter().filter(|heap| !heap.is_zero()).count();
        Ok(match self.m {
            1 => Some(nim_sum(heaps).into()),
            m if count <= m + 1 => Some(few_heaps::value(heaps, m).into()),
            m if count_large(heaps) == 0 => Some(((count % (m + 1)) as u64).into()),
            m => match self.small_sum(heaps) {
                Some(value) => Some(value.into()),
                None => self.table.open(control).value(&self.canonical(heaps.clone()), m, control)?.map(Nimber::from),
            },
        })
    }

    fn known_outcome(&self, heaps: &Heaps) -> Option<Outcome> {
        Some(Outcome::p_if(self.small_sum(heaps) == Some(0)))
    }

    fn tameness(&self, heaps: &Heaps, _: &Control) -> Result<Option<Tameness>> {
        Ok(Some(Tameness::fickle_if(self.is_fickle(heaps))))
    }

    fn moves_to_value(&self, heaps: &Heaps, value: &Nimber, play: Play, out: &mut MooreOptions<'_>) -> Result<bool> {
        // A move reaches a fickle position only from at most m large heaps, and then no other of value 0 or 1.
        let value = if count_large(heaps) <= self.m { play } else { Play::Normal }.nim_heap_worth(value);
        match self.m {
            m if m == 1 || value.bits() <= 1 => columns::push_moves(heaps, m, &value, out)?,
            m if non_empty(heaps).len() <= m + 1 => few_heaps::push_moves(heaps, m, &value, out)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn name(&self, heaps: &Heaps) -> String {
        words::tuple(heaps)
    }

    fn owned_bytes(&self, heaps: &Heaps) -> usize {
        list_bytes(heaps)
    }

    fn cache_info(&self) -> CacheInfo {
        self.table.lock().cache_info()
    }

    fn clear_cache(&self) {
        self.table.clear();
    }

    own_internals!();
}

impl Internals<Heaps, ()> for Moore {
    fn rules_key(&self) -> Option<String> {
        Some(format!("moore:{}", self.m))
    }
}

impl Explain for Moore {
    fn part(&self) -> String {
        "position".into()
    }

    fn describe(&self, heaps: &Heaps, (): &(), leaves: &[Heaps]) -> String {
        let after = leaves.first().unwrap_or(heaps);
        let takes = words::reductions(heaps, after).into_iter();
        let takes = takes.map(|(index, taken)| format!("{taken} from the {} heap", words::ordinal(index)));
        format!("take {}", words::list(takes))
    }

    fn reason(&self, heaps: &Heaps, _: Option<&[Heaps]>, play: Play, out: &mut Explanation) -> bool {
        // A larger m was cut down to this one, which has the same moves but not the same modulus.
        if self.m == isize::MAX as usize {
            return false;
        }
        let modulus = self.m as u64 + 1;
        if play == Play::Misere && count_large(heaps) == 0 {
            let ones = non_empty(heaps).len() as u64;
            out.say(format!(
                "With no heap above 1, the player to move loses exactly when the number of ones is 1 mod {modulus}. \
                 Here it is {ones}, which is {} mod {modulus}.",
                ones % modulus
            ));
            return true;
        }
        out.say(format!(
            "By Moore's rule, the player to move loses exactly when every binary column sums to 0 mod {modulus}:"
        ));
        out.column_sums(heaps, modulus);
        if play == Play::Misere {
            out.say(format!(
                "That holds in misère play while some heap is above 1. \
                 A move that leaves none must leave a number of ones that is 1 mod {modulus} instead."
            ));
        }
        true
    }
}
