//! The assignment bound: the cheapest way to give each knight a goal square of its own, as if no
//! knight were ever in another's way.
//!
//! Say two knights are 1 and 2 moves from one goal square, and 4 and 3 from the other. Their nearest
//! squares add up to 3, but they cannot share one: the cheapest pairing costs 1 + 3.
//!
//! This is the Hungarian method. Each goal square has a price, and each knight holds a square whose
//! distance less its price is least. The prices prove that the pairing is cheapest, and after a move
//! they let it be mended in square time, not made again in cubic time.

use super::region::Region;
use super::{Metric, Side};
use crate::distance::distances;

/// The steps from each vertex to each goal square of one side, on an empty board.
pub(super) struct Costs {
    pub(super) goals: Vec<usize>,
    by_vertex: Vec<u16>,
}

impl Costs {
    pub(super) fn new(region: &Region, side: Side, metric: Metric) -> Costs {
        let goals = Region::holding(&region.goal, side);
        let mut by_vertex = vec![0; region.squares.len() * goals.len()];
        for (index, &goal) in goals.iter().enumerate() {
            for (vertex, moves) in distances(&region.graph, [goal], |_| true).iter().enumerate() {
                let moves = moves.expect("a region is connected") as u16;
                let steps = if metric == Metric::Moves { moves } else { moves.min(1) };
                by_vertex[vertex * goals.len() + index] = steps;
            }
        }
        Costs { goals, by_vertex }
    }

    pub(super) fn from(&self, vertex: usize) -> &[u16] {
        &self.by_vertex[vertex * self.goals.len()..][..self.goals.len()]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.by_vertex[..])
    }
}

#[derive(Clone, Copy)]
struct Goal {
    price: i32,
    /// The vertex of the knight that is bound for it.
    holder: Option<u16>,
}

/// A cheapest pairing of one side's knights with its goal squares.
#[derive(Clone)]
pub(super) struct Pairing(Vec<Goal>);

impl Pairing {
    /// There must be a knight for each goal square.
    pub(super) fn new(costs: &Costs, knights: &[usize]) -> Pairing {
        let mut pairing = Pairing(vec![Goal { price: 0, holder: None }; costs.goals.len()]);
        knights.iter().for_each(|&knight| pairing.admit(costs, knight));
        pairing
    }

    /// Each knight's vertex, its goal's vertex and the steps between them.
    pub(super) fn pairs(&self, costs: &Costs) -> impl Iterator<Item = (usize, usize, usize)> {
        self.0.iter().enumerate().filter_map(|(index, goal)| {
            let knight = usize::from(goal.holder?);
            Some((knight, costs.goals[index], costs.from(knight)[index].into()))
        })
    }

    pub(super) fn cost(&self, costs: &Costs) -> usize {
        self.pairs(costs).map(|(_, _, steps)| steps).sum()
    }

    /// The least that a knight's move can add to the cost, by the prices alone.
    pub(super) fn least_change(&self, costs: &Costs, from: usize, to: usize) -> isize {
        let best = |vertex| self.offers(costs, vertex).min().unwrap_or(0);
        (best(to) - best(from)) as isize
    }

    /// The cheapest pairing after a knight's move.
    pub(super) fn moved(&self, costs: &Costs, from: usize, to: usize) -> Pairing {
        let mut pairing = self.clone();
        for goal in &mut pairing.0 {
            goal.holder.take_if(|holder| usize::from(*holder) == from);
        }
        pairing.admit(costs, to);
        pairing
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn offers(&self, costs: &Costs, vertex: usize) -> impl Iterator<Item = i32> {
        costs.from(vertex).iter().zip(&self.0).map(|(&steps, goal)| i32::from(steps) - goal.price)
    }

    /// Finds the cheapest chain in which `knight` takes a goal, its holder takes another, and so on
    /// to a free one (Dijkstra's search), and shifts the holders along it.
    fn admit(&mut self, costs: &Costs, knight: usize) {
        struct Reach {
            cost: i32,
            from: Option<usize>,
            settled: bool,
        }
        let direct = |cost| Reach { cost, from: None, settled: false };
        let mut reach: Vec<Reach> = self.offers(costs, knight).map(direct).collect();
        let mut goal = loop {
            let open = (0..reach.len()).filter(|&goal| !reach[goal].settled);
            let nearest =
                open.min_by_key(|&goal| (reach[goal].cost, self.0[goal].holder.is_some()));
            let nearest = nearest.expect("there is a goal square for each knight");
            let Some(holder) = self.0[nearest].holder.map(usize::from) else { break nearest };
            reach[nearest].settled = true;
            let held = i32::from(costs.from(holder)[nearest]) - self.0[nearest].price;
            let so_far = reach[nearest].cost - held;
            for (reach, offer) in reach.iter_mut().zip(self.offers(costs, holder)) {
                if !reach.settled && so_far + offer < reach.cost {
                    (reach.cost, reach.from) = (so_far + offer, Some(nearest));
                }
            }
        };
        for (other, passed) in self.0.iter_mut().zip(&reach).filter(|(_, reach)| reach.settled) {
            other.price += passed.cost - reach[goal].cost;
        }
        while let Some(before) = reach[goal].from {
            self.0[goal].holder = self.0[before].holder;
            goal = before;
        }
        self.0[goal].holder = Some(knight as u16);
    }
}

/// The costs and the cheapest pairing at the start, for white and for black.
pub(super) fn at_start(region: &Region, metric: Metric) -> [(Costs, Pairing); 2] {
    [Side::White, Side::Black].map(|side| {
        let costs = Costs::new(region, side, metric);
        let pairing = Pairing::new(&costs, &Region::holding(&region.start, side));
        (costs, pairing)
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn cheapest_by_trial(costs: &Costs, knights: &[usize], taken: u32) -> usize {
        let Some((&knight, rest)) = knights.split_first() else { return 0 };
        let free = (0..costs.goals.len()).filter(|goal| taken >> goal & 1 == 0);
        let with = |goal: usize| {
            usize::from(costs.from(knight)[goal])
                + cheapest_by_trial(costs, rest, taken | 1 << goal)
        };
        free.map(with).min().unwrap()
    }

    #[test]
    fn a_mended_pairing_is_the_cheapest_of_all() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for size in (1..=5).cycle().take(100) {
            let by_vertex = (0..12 * size).map(|_| random.random_range(0..9)).collect();
            let costs = Costs { goals: (0..size).collect(), by_vertex };
            let mut knights: Vec<usize> = (0..size).collect();
            let mut pairing = Pairing::new(&costs, &knights);
            for _ in 0..20 {
                let before = pairing.cost(&costs);
                assert_eq!(before, cheapest_by_trial(&costs, &knights, 0));
                let to = random.random_range(0..12);
                if !knights.contains(&to) {
                    let from = std::mem::replace(&mut knights[random.random_range(0..size)], to);
                    let least = pairing.least_change(&costs, from, to);
                    pairing = pairing.moved(&costs, from, to);
                    assert!(pairing.cost(&costs) as isize >= before as isize + least);
                }
            }
        }
    }
}
