//! What the pattern pass found, as numbers, so that the many parts of a count need not each repeat it.
//!
//! A memo is its edition; the number of sets; each set's length and numbers, the goal first; and for
//! each layer of each half, the place of its set, its predicted size and its shares.

use std::sync::Arc;

use hashbrown::HashMap;
use knights_board::Watcher;

use crate::cost::size::Size;
use crate::patterns::pass::address;
use crate::patterns::set::PatternSet;
use crate::patterns::step::MAX_SLOTS;
use crate::plan::course::{Aim, Course};
use crate::{Allowance, Plan, Problem, Scheme};

/// A memo of another edition is passed over, and the pass is made again.
const EDITION: u64 = 1;
const LAYER_NUMBERS: usize = 1 + Size::NUMBERS + MAX_SLOTS;

impl Plan {
    /// The memo of the course of all units, unless a set is too large for one.
    pub(crate) fn memo(&self, whole: &Course) -> Option<Vec<u64>> {
        let (mut sets, mut places, mut layers) = (vec![&self.goal], HashMap::new(), Vec::new());
        for (number, leg) in whole.legs.iter().enumerate().rev() {
            for (layer, (set, size)) in leg.live.iter().zip(&leg.sizes).enumerate() {
                layers.push(*places.entry(address(set)).or_insert_with(|| {
                    sets.push(set);
                    sets.len() as u64 - 1
                }));
                layers.extend(size.numbers());
                layers.extend(whole.shares(number, layer).map(f64::to_bits));
            }
        }
        let mut memo = vec![EDITION, sets.len() as u64];
        for set in sets {
            let numbers = set.numbers()?;
            memo.push(numbers.len() as u64);
            memo.extend(numbers);
        }
        memo.extend(layers);
        Some(memo)
    }

    /// The plan of a scheme, from the memo that it left.
    pub(crate) fn recalled(
        problem: &Problem,
        scheme: &Scheme,
        memo: &[u64],
        allowance: Allowance,
        watcher: &dyn Watcher,
    ) -> Option<Plan> {
        let [EDITION, count, ref rest @ ..] = *memo else { return None };
        let (mut sets, mut rest) = (Vec::new(), rest);
        for _ in 0..count {
            let (&len, after) = rest.split_first()?;
            let numbers;
            (numbers, rest) = after.split_at_checked(len.try_into().ok()?)?;
            sets.push(Arc::new(PatternSet::from_numbers(numbers)?));
        }
        let goal = Some(PatternSet::clone(sets.first()?));
        let plan = Plan::build(problem, scheme.clone(), goal, allowance, watcher).ok()?;

        let mut layers = rest.as_chunks::<LAYER_NUMBERS>().0.iter();
        let (mut halves, mut shares) = (Vec::new(), HashMap::new());
        for half in plan.halves.iter() {
            let layer = |_| {
                let [place, numbers @ ..] = layers.next()?;
                let set =
                    sets.get(*place as usize).filter(|set| set.slots() == plan.goal.slots())?;
                shares.insert(address(set), numbers.last_chunk()?.map(f64::from_bits));
                Some((set.clone(), Size::from_numbers(*numbers.first_chunk()?)))
            };
            halves.push((0..=half.steps.len()).map(layer).collect::<Option<_>>()?);
        }
        let whole = plan.course_of(Aim::pass(&(0..plan.units())), halves);
        whole.shares.get_or_init(|| shares);
        plan.whole.get_or_init(|| whole.into());
        layers.next().is_none().then_some(plan)
    }
}
