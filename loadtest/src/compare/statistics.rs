//! Telling change from noise. Timings have long tails, so the tests use ranks and assume no distribution.

pub(super) fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// Returns the exact one-sided p-value of the Mann-Whitney U test: the chance that `b` would rank at least this far
/// above `a` if both were dealt at random from the same values.
///
/// It counts the deals, and so is exact with ties too. Those are common, since a percentile is the top of a bucket,
/// and the libraries fall back to an approximation for them that is poor for a few runs.
pub(super) fn mann_whitney(a: &[f64], b: &[f64]) -> f64 {
    let all = [a, b].concat();
    // Twice the mid-rank from 0, which is a whole number.
    let rank = |value: &f64| {
        all.iter().filter(|other| *other < value).count() + all.iter().filter(|other| *other <= value).count()
            - 1
    };
    // `ways[taken][sum]` is how many ways there are to take that many values whose ranks have that sum.
    let mut ways = vec![vec![0.0; 2 * all.len() * b.len() + 1]; b.len() + 1];
    ways[0][0] = 1.0;
    for rank in all.iter().map(rank) {
        for taken in (0..b.len()).rev() {
            let (fewer, more) = ways.split_at_mut(taken + 1);
            more[0].iter_mut().skip(rank).zip(&fewer[taken]).for_each(|(ways, earlier)| *ways += earlier);
        }
    }
    let deals = &ways[b.len()];
    deals[b.iter().map(rank).sum()..].iter().sum::<f64>() / deals.iter().sum::<f64>()
}

/// Returns the least p-value that so many runs can give, which is when every one of `b` is above every one of `a`.
pub(super) fn least_p(a: usize, b: usize) -> f64 {
    (1..=b).map(|taken| taken as f64 / (a + taken) as f64).product()
}

/// Adjusts p-values by Holm's method, so that a limit on each bounds the chance of any false alarm among them all.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let mut adjusted = vec![0.0; order.len()];
    let mut highest: f64 = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Works the p-value out from its definition, by trying every deal.
    fn by_brute_force(a: &[f64], b: &[f64]) -> f64 {
        let all = [a, b].concat();
        let doubled_u = |in_b: u32| -> i32 {
            let side =
                |bit| all.iter().enumerate().filter(move |(at, _)| (in_b >> at) & 1 == bit).map(|it| it.1);
            side(1).flat_map(|b| side(0).map(move |a| b.total_cmp(a) as i32 + 1)).sum()
        };
        let seen = doubled_u(((1 << b.len()) - 1) << a.len());
        let deals: Vec<_> =
            (0..1_u32 << all.len()).filter(|it| it.count_ones() as usize == b.len()).collect();
        deals.iter().filter(|deal| doubled_u(**deal) >= seen).count() as f64 / deals.len() as f64
    }

    #[test]
    fn the_p_value_is_the_share_of_deals_that_are_as_extreme_ties_or_not() {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        for _ in 0..200 {
            let [a, b]: [Vec<f64>; 2] = [(); 2]
                .map(|()| (0..rng.random_range(1..6)).map(|_| rng.random_range(0..6).into()).collect());
            assert!((mann_whitney(&a, &b) - by_brute_force(&a, &b)).abs() < 1e-12, "{a:?} {b:?}");
            assert!(mann_whitney(&a, &b) >= least_p(a.len(), b.len()) - 1e-12);
        }
        assert!((least_p(5, 5) - 1.0 / 252.0).abs() < 1e-12);
    }

    #[test]
    fn holm_multiplies_the_least_by_all_and_keeps_the_order() {
        assert_eq!(holm(&[0.25, 0.03125, 0.1875, 0.75]), [0.5625, 0.125, 0.5625, 0.75]);
    }
}
