//! One step of a sweep, as plain data.
//!
//! Each frontier vertex keeps one two-bit *slot* of the pattern, holding its degree, for as long as
//! it is on the frontier. So each way of deciding a step's edges adds a constant to the pattern.
//!
//! Say that v holds slot 0, and its undecided edges lead to a and b in slots 1 and 2. Finishing v has
//! four choices. With the slots written (b, a, v), no edge takes (b, a, 2) to (b, a, 0), the edge to
//! a takes (b, a, 1) to (b, a + 1, 0), and likewise for b; both take (b, a, 0) to (b + 1, a + 1, 0).

use std::hint::select_unpredictable;

use hashbrown::HashMap;
use knights_board::Graph;

use crate::counts::pairing::{Op, Tip};
use crate::{Error, Problem};

/// Patterns stay below 2^62, so that their differences fit an `i64`.
pub(crate) const MAX_SLOTS: usize = 31;
/// The low bit of every slot, which is set for outer vertices.
pub(crate) const OUTER: u64 = 0x5555_5555_5555_5555;
/// With odd edges, this slot holds 2 after an odd number of them and 0 after an even number. Two
/// halves then fit if their values add up to 2, as for any vertex.
pub(crate) const PARITY_SLOT: usize = 0;

/// The low bit of a slot.
#[inline]
pub(crate) fn bit(slot: usize) -> u64 {
    1 << (2 * slot)
}

#[inline]
pub(crate) fn degree(pattern: u64, slot: usize) -> usize {
    (pattern >> (2 * slot) & 3) as usize
}

#[inline]
pub(crate) fn pairs_in(pattern: u64) -> usize {
    (pattern & OUTER).count_ones() as usize / 2
}

/// Edges at one vertex, which are decided together.
#[derive(Clone, Debug)]
pub(crate) struct Star {
    pub(crate) centre: usize,
    /// (neighbour, edge) pairs.
    pub(crate) links: Vec<(usize, usize)>,
    /// Whether the centre must now have degree 2, and leaves the frontier.
    pub(crate) finishes: bool,
}

impl Star {
    /// The star that finishes `centre`, with its edges to the vertices that are still `open`.
    pub(crate) fn finishing(graph: &Graph, centre: usize, open: impl Fn(usize) -> bool) -> Star {
        let links = graph.links(centre).iter().copied().filter(|&(other, _)| open(other)).collect();
        Star { centre, links, finishes: true }
    }

    fn other(&self, link: u8) -> usize {
        self.links[usize::from(link)].0
    }

    pub(crate) fn edge(&self, link: u8) -> usize {
        self.links[usize::from(link)].1
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = usize> + '_ {
        self.links.iter().map(|&(other, _)| other).chain([self.centre])
    }
}

/// A vertex that a choice connects, as the low bit of its slot before and after; 0 for no slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct End {
    before: u64,
    after: u64,
}

/// One way to decide a star's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    /// Slots that must hold `from`, and get `to`.
    pub(crate) exact: u64,
    pub(crate) from: u64,
    pub(crate) to: u64,
    /// Low bits of the slots whose degree goes up by one.
    pub(crate) raised: u64,
    /// The two vertices that it connects; without slots if it takes no edge.
    ends: [End; 2],
    /// The edges taken, as places among the star's links.
    pub(crate) taken: [Option<u8>; 2],
}

impl Choice {
    /// What the choice adds to a pattern.
    #[inline]
    fn delta(&self) -> i64 {
        (self.to + self.raised) as i64 - self.from as i64
    }

    /// The pattern from which this choice leads to `target`.
    #[inline]
    pub(crate) fn source(&self, target: u64) -> Option<u64> {
        self.leads_to(target).then(|| self.undone(target))
    }

    #[inline]
    pub(crate) fn leads_to(&self, target: u64) -> bool {
        (target & self.exact ^ self.to) | (self.raised & !(target | target >> 1)) == 0
    }

    /// The source of a target that this choice leads to.
    #[inline]
    pub(crate) fn undone(&self, target: u64) -> u64 {
        target.wrapping_sub(self.delta() as u64)
    }

    /// The pattern to which this choice leads from `source`.
    pub(crate) fn target(&self, source: u64) -> Option<u64> {
        let misfit = (source & self.exact ^ self.from) | (self.raised & source >> 1);
        (misfit == 0).then(|| source.wrapping_add(self.delta() as u64))
    }

    /// The choice's effect on all but the lowest `slots` slots.
    pub(crate) fn above(&self, slots: usize) -> Choice {
        let [exact, from, to, raised] = [self.exact, self.from, self.to, self.raised]
            .map(|mask| mask >> (2 * slots) << (2 * slots));
        Choice { exact, from, to, raised, ..*self }
    }

    /// What the choice does to the pairings of `source`.
    #[inline]
    pub(crate) fn op(&self, source: u64, target: u64) -> Op {
        // Without loose ends the cycle is whole, and the link that closed it is welcome.
        if target & OUTER == 0 { Op::Keep } else { Op::joining(self.tips(source, target)) }
    }

    /// The two vertices that the choice connects. No branch is taken, as none could be predicted.
    #[inline(always)]
    pub(crate) fn tips(&self, source: u64, target: u64) -> [Tip; 2] {
        let tip = |end: End| {
            let was_loose = source & end.before != 0;
            let below = select_unpredictable(
                was_loose,
                source & end.before.wrapping_sub(1),
                target & end.after.wrapping_sub(1),
            );
            Tip { was_loose, number: (below & OUTER).count_ones() as u8 }
        };
        [tip(self.ends[0]), tip(self.ends[1])]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) choices: Vec<Choice>,
    /// The pattern after this step of a cycle that is already whole, if there can be one.
    pub(crate) whole: Option<u64>,
    /// Counts that outgrow a limb are taken modulo this.
    pub(crate) modulus: Option<u32>,
}

impl Step {
    /// Both bits of every slot that the step reads or changes.
    pub(crate) fn touched(&self) -> u64 {
        self.choices.iter().fold(0, |slots, choice| slots | choice.exact | (3 * choice.raised))
    }
}

/// Turns stars into steps, keeping track of who holds which slot.
#[derive(Clone)]
pub(crate) struct Stepper<'a> {
    problem: &'a Problem,
    odd: &'a [bool],
    /// Slots chosen beforehand; any other vertex takes a free one.
    assigned: &'a HashMap<usize, usize>,
    frontier: Vec<(usize, usize)>,
    /// How many vertices have been on the frontier or been finished.
    seen: usize,
    /// How many slots have been in use.
    pub(crate) slots: usize,
}

impl<'a> Stepper<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        odd: &'a [bool],
        assigned: &'a HashMap<usize, usize>,
    ) -> Self {
        let slots = usize::from(problem.odd_edges.is_some());
        Stepper { problem, odd, assigned, frontier: Vec::new(), seen: 0, slots }
    }

    fn slot(&self, vertex: usize) -> Option<usize> {
        self.frontier.iter().find(|&&(holder, _)| holder == vertex).map(|&(_, slot)| slot)
    }

    /// The step for `star`. A cycle may close once it can have `whole_size` vertices.
    pub(crate) fn step(&mut self, star: &Star, whole_size: Option<usize>) -> Result<Step, Error> {
        if star.links.len() > usize::from(u8::MAX) {
            return Err(Error::TooWide { width: star.links.len(), limit: MAX_SLOTS });
        }
        let before = self.clone();
        let parity = self.problem.odd_edges.is_some();
        if star.finishes {
            self.seen += usize::from(self.slot(star.centre).is_none());
            self.frontier.retain(|&(holder, _)| holder != star.centre);
        }
        for vertex in star.vertices().filter(|&v| !star.finishes || v != star.centre) {
            if self.slot(vertex).is_none() {
                let free = |slot: &usize| self.frontier.iter().all(|(_, held)| held != slot);
                let slot = self.assigned.get(&vertex).copied();
                let slot = slot.or_else(|| (usize::from(parity)..MAX_SLOTS).find(free));
                let slot = slot.ok_or(Error::TooWide { width: MAX_SLOTS + 1, limit: MAX_SLOTS })?;
                self.frontier.push((vertex, slot));
                self.slots = self.slots.max(slot + 1);
                self.seen += 1;
            }
        }

        let places = 0..star.links.len() as u8;
        let singles = places.clone().map(|a| [Some(a), None]);
        let doubles = places.flat_map(|b| (0..b).map(move |a| [Some(a), Some(b)]));
        let mut choices = Vec::new();
        for taken in [[None; 2]].into_iter().chain(singles).chain(doubles) {
            // Two parallel edges are a cycle of their own.
            let doubled = matches!(taken, [Some(a), Some(b)] if star.other(a) == star.other(b));
            let choice =
                self.choice(&before, star, taken).filter(|_| !doubled || whole_size == Some(2));
            let Some(choice) = choice else { continue };
            let odd = taken.iter().flatten().filter(|&&at| self.odd[star.edge(at)]);
            if odd.count() == 1 {
                let (exact, on) = (choice.exact | (3 * bit(PARITY_SLOT)), 2 * bit(PARITY_SLOT));
                choices.push(Choice { exact, to: choice.to | on, ..choice });
                choices.push(Choice { exact, from: choice.from | on, ..choice });
            } else {
                choices.push(choice);
            }
        }
        let held = self.frontier.iter().map(|&(_, slot)| slot).chain(parity.then_some(PARITY_SLOT));
        let whole = (whole_size == Some(self.seen)).then(|| held.map(|slot| 2 * bit(slot)).sum());
        Ok(Step { choices, whole, modulus: self.problem.modulus })
    }

    fn choice(&self, before: &Stepper, star: &Star, taken: [Option<u8>; 2]) -> Option<Choice> {
        let required = |at: usize| self.problem.graph.edges()[star.links[at].1].required;
        if (0..star.links.len()).any(|at| required(at) && !taken.contains(&Some(at as u8))) {
            return None;
        }
        let end =
            |v| End { before: before.slot(v).map_or(0, bit), after: self.slot(v).map_or(0, bit) };
        let others = taken.map(|at| at.map(|at| star.other(at)));
        let (centre, mut choice) = (end(star.centre), Choice { taken, ..Choice::default() });
        let connected = match others {
            [Some(a), Some(b)] => Some([a, b]),
            [Some(a), None] => Some([star.centre, a]),
            _ => None,
        };
        choice.ends = connected.map(|vertices| vertices.map(end)).unwrap_or_default();

        let edges = others.iter().flatten().count() as u64;
        if star.finishes || edges == 2 {
            if centre.before == 0 && edges < 2 {
                return None;
            }
            choice.exact = 3 * (centre.before | centre.after);
            (choice.from, choice.to) = ((2 - edges) * centre.before, 2 * centre.after);
        }
        for vertex in star.vertices() {
            let End { before, after } = end(vertex);
            let gains = connected.iter().flatten().filter(|&&end| end == vertex).count() as u64;
            if before == 0 {
                choice.exact |= 3 * after;
                choice.to |= gains * after;
            } else if gains > 0 {
                choice.raised |= after;
            }
        }
        Some(choice)
    }
}

/// Slots for the vertices of `stars` such that the vertices of `last` end in the slots given.
pub(crate) fn slots_ending_in(
    stars: &[Star],
    last: &HashMap<usize, usize>,
    first_slot: usize,
) -> Result<HashMap<usize, usize>, Error> {
    let mut arrival = HashMap::new();
    for (at, star) in stars.iter().enumerate() {
        for vertex in star.vertices() {
            arrival.entry(vertex).or_insert(at);
        }
    }
    let mut slots = last.clone();
    // A vertex that no star touches needs its slot only to be empty at the end.
    let touched =
        last.iter().filter(|(vertex, _)| arrival.contains_key(*vertex)).map(|(_, slot)| slot);
    let mut held = touched.fold((1u64 << first_slot) - 1, |held, slot| held | 1 << slot);
    for (at, star) in stars.iter().enumerate().rev() {
        let arrivals = star.vertices().filter(|vertex| arrival[vertex] == at);
        let freed = arrivals
            .filter_map(|vertex| slots.get(&vertex))
            .fold(0, |freed, slot| freed | 1 << slot);
        held &= !freed;
        if star.finishes && arrival[&star.centre] < at {
            // A path that moves on to a vertex in the same slot keeps its rank.
            let slot = if freed != 0 { freed } else { !held }.trailing_zeros() as usize;
            if slot >= MAX_SLOTS {
                return Err(Error::TooWide { width: slot + 1, limit: MAX_SLOTS });
            }
            held |= 1 << slot;
            slots.insert(star.centre, slot);
        }
    }
    Ok(slots)
}
