//! Depth-first search guided by the assignment bound (IDA*).
//!
//! It looks for a solution of one length at a time, from the bound upwards, and follows a step only
//! while the steps made and the bound on those left stay within that length. On an open board the
//! bound is mostly met, and almost any such step leads on to the goal.

use hashbrown::HashMap;
use knights_board::Watcher;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Metric;
use super::metric::Halt;
use super::packed::{Mover, Packed, Routes};
use super::pairing::{Costs, Pairing, at_start};
use super::region::Region;

/// A short dive may look at this many positions for each step of the solution.
const DIVE_PATIENCE: usize = 4;

pub(super) struct Guided<'a, const WORDS: usize> {
    region: &'a Region,
    mover: Mover<'a>,
    metric: Metric,
    costs: [Costs; 2],
    first_pairings: [Pairing; 2],
    random: ChaCha8Rng,
    /// Where squares alternate in colour, all solutions have lengths of one parity.
    stride: usize,
    /// It is proven that no solution is shorter.
    pub(super) at_least: usize,
    /// The positions in the search that ruled out the last length.
    pub(super) ruled_out: usize,
    /// The positions looked at in all.
    pub(super) looked_at: usize,
}

/// A step to try. The least is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    change: i8,
    /// A knight left halfway is in the others' way, so the one that moved last goes on.
    changes_knight: bool,
    lot: u16,
    from: u16,
    to: u16,
}

/// A position on the way from the start.
struct Frame<const WORDS: usize> {
    position: Packed<WORDS>,
    arrival: Option<(usize, usize)>,
    pairings: [Pairing; 2],
    untried: Vec<Step>,
}

impl<const WORDS: usize> Frame<WORDS> {
    fn bytes(&self) -> usize {
        let pairings: usize = self.pairings.iter().map(Pairing::bytes).sum();
        2 * size_of::<Self>() + pairings + self.untried.capacity() * size_of::<Step>()
    }
}

enum Ending {
    Found(Routes),
    RuledOut,
    OutOfPatience,
}

impl<'a, const WORDS: usize> Guided<'a, WORDS> {
    pub(super) fn new(region: &'a Region, metric: Metric) -> Self {
        let [(white_costs, white), (black_costs, black)] = at_start(region, metric);
        let alternates = metric == Metric::Moves && region.graph.two_colouring().is_some();
        Guided {
            region,
            mover: Mover::new(region, metric),
            metric,
            at_least: white.cost(&white_costs) + black.cost(&black_costs),
            costs: [white_costs, black_costs],
            first_pairings: [white, black],
            random: ChaCha8Rng::seed_from_u64(0),
            stride: if alternates { 2 } else { 1 },
            ruled_out: 0,
            looked_at: 0,
        }
    }

    /// Looks at about `effort` more positions for a shortest solution, within `memory` bytes.
    ///
    /// An early step can leave two knights each waiting for the other's square, and the search would
    /// then shuffle the rest for ever. So half the effort goes on short dives in fresh random orders,
    /// and half on one long search, which alone can rule a length out.
    pub(super) fn advance(
        &mut self,
        effort: usize,
        memory: usize,
        watcher: &dyn Watcher,
    ) -> Result<Option<Routes>, Halt> {
        let end = self.looked_at.saturating_add(effort);
        let mut dives_end = self.looked_at + effort / 2;
        while self.looked_at < end {
            let diving = self.looked_at < dives_end;
            let patience =
                if diving { DIVE_PATIENCE * (self.at_least + 1) } else { effort / 2 + 1 };
            match self.search(patience, memory, watcher)? {
                Ending::Found(routes) => return Ok(Some(routes)),
                Ending::RuledOut => {
                    self.at_least += self.stride;
                    dives_end = self.looked_at.midpoint(end);
                }
                Ending::OutOfPatience => {}
            }
        }
        Ok(None)
    }

    /// Searches for a solution of the least length still possible.
    fn search(
        &mut self,
        patience: usize,
        memory: usize,
        watcher: &dyn Watcher,
    ) -> Result<Ending, Halt> {
        let give_up_at = self.looked_at.saturating_add(patience);
        let start = Packed::new(&self.region.start);
        // The fewest steps in which each position was reached.
        let mut reached: HashMap<Packed<WORDS>, u32> = HashMap::from_iter([(start, 0)]);
        let mut path = vec![self.frame(start, None, self.first_pairings.clone(), 0)];
        let mut held = path[0].bytes() + self.costs.iter().map(Costs::bytes).sum::<usize>();
        while let Some(frame) = path.last_mut() {
            if self.bound(&frame.pairings) == 0 {
                return Ok(Ending::Found(self.routes(&path)));
            }
            let Some(step) = frame.untried.pop() else {
                held -= frame.bytes();
                path.pop();
                continue;
            };
            if self.looked_at.is_multiple_of(256) && watcher.should_stop() {
                return Err(Halt::Stopped);
            }
            if self.looked_at >= give_up_at {
                return Ok(Ending::OutOfPatience);
            }
            self.looked_at += 1;
            let depth = path.len();
            let frame = &path[depth - 1];
            let (from, to) = (usize::from(step.from), usize::from(step.to));
            let position = frame.position.moved(from, to);
            if reached.get(&position).is_some_and(|&steps| steps as usize <= depth) {
                continue;
            }
            let pairings = [0, 1].map(|side| match side == frame.position.side(from) {
                true => frame.pairings[side].moved(&self.costs[side], from, to),
                false => frame.pairings[side].clone(),
            });
            if depth + self.bound(&pairings) > self.at_least {
                continue;
            }
            // A full table doubles, and the allocator may keep all the smaller ones before it.
            let tables = if reached.len() == reached.capacity() { 4 } else { 2 };
            if held + tables * reached.allocation_size() > memory || reached.try_reserve(1).is_err()
            {
                return Err(Halt::OutOfMemory);
            }
            reached.insert(position, depth as u32);
            path.push(self.frame(position, Some((from, to)), pairings, depth));
            held += path[depth].bytes();
        }
        self.ruled_out = reached.len();
        Ok(Ending::RuledOut)
    }

    fn bound(&self, pairings: &[Pairing; 2]) -> usize {
        pairings[0].cost(&self.costs[0]) + pairings[1].cost(&self.costs[1])
    }

    /// A position with the steps from it that the prices do not rule out.
    fn frame(
        &mut self,
        position: Packed<WORDS>,
        arrival: Option<(usize, usize)>,
        pairings: [Pairing; 2],
        depth: usize,
    ) -> Frame<WORDS> {
        let slack = self.at_least as isize - (depth + 1 + self.bound(&pairings)) as isize;
        let mut untried = Vec::new();
        self.mover.for_each_next(position, |_, from, to| {
            let side = position.side(from);
            let change = pairings[side].least_change(&self.costs[side], from, to);
            if change <= slack {
                let goes_on =
                    self.metric == Metric::Moves && arrival.is_some_and(|at| at.1 == from);
                untried.push(Step {
                    change: change as i8,
                    changes_knight: !goes_on,
                    lot: self.random.random(),
                    from: from as u16,
                    to: to as u16,
                });
            }
        });
        untried.sort_unstable_by(|a, b| b.cmp(a));
        Frame { position, arrival, pairings, untried }
    }

    fn routes(&self, path: &[Frame<WORDS>]) -> Routes {
        let steps = path.iter().zip(path.iter().filter_map(|frame| frame.arrival));
        steps.map(|(before, (from, to))| self.mover.route(before.position, from, to)).collect()
    }
}
