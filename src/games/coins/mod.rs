//! Coin-turning games, and their products.

mod formulas;
mod line;
mod tartan;
mod values;

pub use line::CoinTurning;
pub use tartan::Tartan;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::{Solver, check_shortcuts};

    fn games() -> impl Strategy<Value = CoinTurning> {
        (prop::option::weighted(0.8, prop::collection::vec(1..7u64, 0..4)), any::<bool>()).prop_map(
            |(counts, must_touch)| {
                let game = counts.map_or_else(CoinTurning::any_number, |counts| CoinTurning::new(counts).unwrap());
                if must_touch { game.consecutive() } else { game }
            },
        )
    }

    proptest! {
        #![proptest_config(seeded(80))]

        #[test]
        fn values_and_moves_are_those_of_search(game in games(), heads in prop::collection::btree_set(0..8u64, 0..5)) {
            check_shortcuts(&game, [[heads.into_iter().collect::<Vec<_>>()]]).unwrap();
        }

        #[test]
        fn the_tartan_theorem_agrees_with_search(rows in games(), columns in games(), heads in prop::collection::btree_set([0..3u64, 0..3u64], 0..4)) {
            check_shortcuts(&(rows * columns), [[heads.into_iter().collect::<Vec<_>>()]]).unwrap();
        }
    }

    #[test]
    fn each_formula_gives_the_values_and_the_moves_of_search() {
        let scattered = [&[2][..], &[1, 2], &[1, 2, 3]].map(|counts| CoinTurning::new(counts.iter().copied()).unwrap());
        for game in scattered.into_iter().chain([CoinTurning::any_number().consecutive()]) {
            let rows =
                (0..1u64 << 9).step_by(7).map(|heads| Vec::from_iter((0..9).filter(|coin| heads >> coin & 1 == 1)));
            check_shortcuts(&game, rows.map(|row| [row])).unwrap();
            let (mut computed, control) = (values::CoinValues::default(), crate::Control::default());
            computed.extend(3000, game.counts.as_deref(), game.consecutive, &control).unwrap();
            let by_formula = Solver::new(game).coin_values(3001).unwrap();
            assert_eq!(by_formula, Vec::from_iter(computed.of_coins.iter().map(|&value| u64::from(value))));
        }
    }

    /// Winning Ways, chapter 14: the odious numbers, and the first coins of Mogul.
    #[test]
    fn mock_turtles_and_mogul_have_their_published_values() {
        let odious: Vec<u64> = (0..20_000u64).filter(|number| number.count_ones() % 2 == 1).collect();
        assert_eq!(Solver::new(CoinTurning::new(1..=3).unwrap()).coin_values(10_000).unwrap(), odious);
        let mogul = Solver::new(CoinTurning::new(1..=7).unwrap()).coin_values(12).unwrap();
        assert_eq!(mogul, [1u64, 2, 4, 8, 16, 32, 64, 127, 128, 256, 512, 911]);
    }
}
