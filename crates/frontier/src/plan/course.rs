//! The work of a sweep as a tree of legs, which is what gets run, whole or in stages.
//!
//! A count with a swap is one leg that ends in a join. Without a swap the far half is a leg before
//! it. A strip is a chain of legs, from each of which a leg branches off and ends in a row.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use crate::Allowance;
use crate::cost::model::Cost;
use crate::cost::size::Size;
use crate::cost::weights::Weights;
use crate::patterns::pass::address;
use crate::patterns::position::EVERYWHERE;
use crate::patterns::reading::SlotMap;
use crate::patterns::set::PatternSet;
use crate::patterns::step::{MAX_SLOTS, Step};

/// For each slot, the share of a layer that its commonest degree has.
pub(crate) type Shares = [f64; MAX_SLOTS];

/// The patterns of the cut that a sweep leads to: those that some units need, at some positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Aim {
    pub(crate) units: Range<u64>,
    pub(crate) positions: Range<u64>,
}

impl Aim {
    /// The whole of a pass over these units.
    pub(crate) fn pass(units: &Range<u64>) -> Aim {
        Aim { units: units.clone(), positions: EVERYWHERE }
    }

    pub(crate) fn at(&self, positions: Range<u64>) -> Aim {
        Aim { units: self.units.clone(), positions }
    }
}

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
    /// The last layer is joined with another. Joint steps come after the `shared` ones.
    Join { shared: usize, with: Far },
}

/// The layer that serves as the far half of a join.
pub(crate) enum Far {
    /// The last of this earlier leg.
    Leg(usize),
    /// The leg's own before its joint steps, under this swap.
    Swapped(SlotMap),
    /// The same, where patterns may be turned, and have positions in these slots. The join then has
    /// stages to itself, the *rounds*.
    Positioned { slots: u64 },
}

impl Leg {
    /// The steps before its rounds, if it has any.
    pub(crate) fn before_rounds(&self) -> Option<usize> {
        match self.ending {
            Ending::Join { shared, with: Far::Positioned { .. } } => Some(shared),
            _ => None,
        }
    }
}

pub(crate) struct Course {
    pub(crate) aim: Aim,
    /// Results come in the order of their legs.
    pub(crate) legs: Vec<Leg>,
    /// The cost of the work on whole layers.
    pub(crate) cost: Cost,
    pub(crate) weights: Weights,
    pub(super) allowance: Allowance,
    /// By the address of a layer's set. Only stages need them.
    pub(super) shares: OnceLock<HashMap<usize, Shares>>,
}

impl Course {
    pub(crate) fn shares(&self, leg: usize, layer: usize) -> &Shares {
        // Two threads may both work them out, since a thread that waited could be needed for that.
        if self.shares.get().is_none() {
            let layers = self.legs.iter().flat_map(|leg| leg.live.iter().zip(&leg.sizes));
            let distinct: HashMap<_, _> = layers.map(|layer| (address(layer.0), layer)).collect();
            let shares = self.allowance.map(Vec::from_iter(distinct), |(at, (set, size))| {
                (at, set.commonest_shares(&size.work_by_ends(&self.weights)))
            });
            self.shares.set(shares.into_iter().collect()).ok();
        }
        &self.shares.wait()[&address(&self.legs[leg].live[layer])]
    }

    /// The leg of a count's near (0) or far (1) half.
    pub(crate) fn half(&self, half: usize) -> &Leg {
        &self.legs[self.legs.len() - 1 - half]
    }

    /// The predicted sizes of all its layers.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = &Size> {
        self.legs.iter().flat_map(|leg| &leg.sizes)
    }
}
