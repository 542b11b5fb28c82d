//! The work of a sweep as a tree of legs, which is what gets cut into stages.
//!
//! A count with a swap is one leg that ends in a join. Without a swap the far half is a leg before
//! it. A strip is a chain of legs, from each of which a leg branches off and ends in a row.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::Allowance;
use crate::cost::model::Cost;
use crate::cost::size::Size;
use crate::cost::weights::Weights;
use crate::patterns::pass::address;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{MAX_SLOTS, Step};
use crate::plan::units::SlotMap;

/// For each slot, the share of a layer that its commonest degree has.
pub(crate) type Shares = [f64; MAX_SLOTS];

pub(crate) struct Leg {
    pub(crate) steps: Vec<Arc<Step>>,
    /// One set before each step, and one after the last.
    pub(crate) live: Vec<Arc<PatternSet>>,
    pub(crate) sizes: Vec<Size>,
    /// The earlier leg whose last layer it starts from; none for the start of the sweep.
    pub(crate) after: Option<usize>,
    pub(crate) ending: Ending,
}

pub(crate) enum Ending {
    /// Later legs read the last layer.
    Onward,
    /// The count of this one pattern is a result.
    Row { whole: u64 },
    /// The last layer is joined with that of the `far` leg or, under a swap, with this leg's own layer
    /// before its joint steps.
    Join { far: Option<usize>, joint_steps: usize, swap: Option<SlotMap> },
}

pub(crate) struct Course {
    /// Results come in the order of their legs.
    pub(crate) legs: Vec<Leg>,
    /// The cost of the same work on whole layers.
    pub(crate) cost: Cost,
    /// By the address of a layer's set.
    pub(super) shares: HashMap<usize, Shares>,
}

impl Course {
    pub(crate) fn new(
        legs: Vec<Leg>,
        cost: Cost,
        weights: &Weights,
        allowance: Allowance,
    ) -> Course {
        let layers = legs.iter().flat_map(|leg| leg.live.iter().zip(&leg.sizes));
        let distinct: HashMap<_, _> = layers.map(|layer| (address(layer.0), layer)).collect();
        let shares = allowance.map(Vec::from_iter(distinct), |(at, (set, size))| {
            (at, set.commonest_shares(&size.work_by_ends(weights)))
        });
        Course { shares: shares.into_iter().collect(), legs, cost }
    }

    pub(crate) fn shares(&self, leg: usize, layer: usize) -> &Shares {
        &self.shares[&address(&self.legs[leg].live[layer])]
    }
}
