//! Sets of degree patterns, as decision diagrams.
//!
//! A layer of the chessboard has millions of patterns, and lists of them cost as much to prune as the
//! layer costs to count. The sets are regular enough to fit a few thousand nodes of a diagram that
//! reads one slot a level, the highest first. Its paths are the patterns in order, and it gives the
//! size of any layer of any slice before anything is counted.

use super::builder::{Builder, Diagram, END, NONE, Node};
use super::transducer::Transducer;

use crate::patterns::step::{MAX_SLOTS, OUTER, Step, bit, degree};

/// How many patterns there are with each number of outer vertices. These are estimates of work only.
pub(crate) type Spread = [f32; MAX_SLOTS + 1];

/// The bits of a node's number in [`PatternSet::numbers`].
const NODE_BITS: usize = 21;

/// A set of patterns. Equal sets have equal diagrams.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatternSet {
    slots: usize,
    diagram: Diagram,
}

/// The patterns of a set that share their highest slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub(crate) prefix: u64,
    /// How many slots are still open.
    pub(crate) slots: usize,
    node: Node,
}

impl Branch {
    /// No pattern of the branch is higher.
    pub(crate) fn last(&self) -> u64 {
        self.prefix + ((1 << (2 * self.slots)) - 1)
    }

    /// This branch's entry in the result of [`PatternSet::spreads`].
    pub(crate) fn spread<'a>(&self, spreads: &'a [Spread]) -> &'a Spread {
        &spreads[self.node as usize]
    }
}

/// The working space of [`PatternSet::append_matching`].
#[derive(Default)]
pub(crate) struct Visits {
    walk: u64,
    by_node: Vec<Visit>,
}

/// Where a walk put the patterns below a node, when it first came there.
#[derive(Clone, Copy, Default)]
struct Visit {
    walk: u64,
    prefix: u64,
    start: usize,
    end: usize,
}

struct Walk<'a> {
    nodes: &'a [[Node; 3]],
    mask: u64,
    value: u64,
    visits: &'a mut Visits,
    patterns: &'a mut Vec<u64>,
}

impl Walk<'_> {
    /// `bit` is the low bit of the slot that `node` reads.
    #[inline(always)]
    fn below(&mut self, mut node: Node, mut prefix: u64, mut bit: u64) {
        while self.mask & bit != 0 {
            let degree = self.value & (3 * bit);
            node = self.nodes[node as usize][(degree >> bit.trailing_zeros()) as usize];
            (prefix, bit) = (prefix + degree, bit >> 2);
        }
        let visit = self.visits.by_node[node as usize];
        match node {
            NONE => {}
            END => self.patterns.push(prefix),
            _ if visit.walk != self.visits.walk => self.first_visit(node, prefix, bit),
            _ => {
                for at in visit.start..visit.end {
                    self.patterns.push(self.patterns[at] - visit.prefix + prefix);
                }
            }
        }
    }

    fn first_visit(&mut self, node: Node, prefix: u64, bit: u64) {
        let start = self.patterns.len();
        for (degree, child) in (0..).zip(self.nodes[node as usize]) {
            self.below(child, prefix + degree * bit, bit >> 2);
        }
        let (walk, end) = (self.visits.walk, self.patterns.len());
        self.visits.by_node[node as usize] = Visit { walk, prefix, start, end };
    }
}

impl PatternSet {
    /// The patterns that match one of `listed`, which is sorted, in all but the `free` lowest slots.
    pub(crate) fn listing(slots: usize, free: usize, listed: &[u64]) -> PatternSet {
        let mut builder = Builder::new(listed.len());
        let anything = (0..free).fold(END, |below, _| builder.node([below; 3]));
        let root = builder.list(slots, free, anything, listed);
        PatternSet { slots, diagram: builder.finish(root) }
    }

    /// The patterns that have the degrees of `value` in the slots of `mask`.
    pub(crate) fn matching(slots: usize, mask: u64, value: u64) -> PatternSet {
        let mut builder = Builder::new(slots);
        let root = (0..slots).fold(END, |below, slot| {
            let allows = |own| degree(mask, slot) == 0 || degree(value, slot) == own;
            builder.node([0, 1, 2].map(|own| if allows(own) { below } else { NONE }))
        });
        PatternSet { slots, diagram: builder.finish(root) }
    }

    /// The set as its slots, its root and then a number for each node, if those are few enough.
    pub(crate) fn numbers(&self) -> Option<Vec<u64>> {
        let Diagram { nodes, root } = &self.diagram;
        let number = |children: &[Node; 3]| {
            children.iter().rev().fold(0, |number, &child| number << NODE_BITS | u64::from(child))
        };
        let all = [self.slots as u64, (*root).into()].into_iter();
        (nodes.len() <= 1 << NODE_BITS).then(|| all.chain(nodes[2..].iter().map(number)).collect())
    }

    pub(crate) fn from_numbers(numbers: &[u64]) -> Option<PatternSet> {
        let (&[slots, root], rest) = numbers.split_first_chunk()?;
        let children = |number: &u64| {
            [0, 1, 2].map(|degree| (number >> (degree * NODE_BITS)) as Node % (1 << NODE_BITS))
        };
        let nodes = Vec::from_iter([[NONE; 3]; 2].into_iter().chain(rest.iter().map(children)));
        let is_ordered = (2..).zip(&nodes[2..]).all(|(node, [a, b, c])| *a.max(b).max(c) < node);
        let is_sound = is_ordered && root < nodes.len() as u64 && slots <= MAX_SLOTS as u64;
        let diagram = Diagram { nodes, root: root as Node };
        is_sound.then_some(PatternSet { slots: slots as usize, diagram })
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    pub(crate) fn size(&self) -> usize {
        self.diagram.nodes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.diagram.root == NONE
    }

    pub(crate) fn contains(&self, pattern: u64) -> bool {
        (0..self.slots).rev().fold(self.diagram.root, |node, slot| {
            self.diagram.nodes[node as usize][degree(pattern, slot)]
        }) == END
    }

    pub(crate) fn root(&self) -> Branch {
        Branch { prefix: 0, slots: self.slots, node: self.diagram.root }
    }

    /// The non-empty branches one slot further down, in order.
    pub(crate) fn children(&self, branch: Branch) -> impl Iterator<Item = Branch> {
        let child = move |(degree, node): (u64, Node)| {
            let slots = branch.slots - 1;
            Branch { prefix: branch.prefix | degree << (2 * slots), slots, node }
        };
        (0..)
            .zip(self.diagram.nodes[branch.node as usize])
            .filter(|&(_, node)| node != NONE)
            .map(child)
    }

    /// Appends the patterns of a branch, in order.
    pub(crate) fn append(&self, branch: Branch, patterns: &mut Vec<u64>) {
        match branch.node {
            NONE => {}
            END => patterns.push(branch.prefix),
            node => self.append_below(node, branch.prefix, bit(branch.slots - 1), patterns),
        }
    }

    fn append_below(&self, node: Node, prefix: u64, bit: u64, patterns: &mut Vec<u64>) {
        for (degree, &child) in (0..).zip(&self.diagram.nodes[node as usize]) {
            match child {
                NONE => {}
                END => patterns.push(prefix + degree * bit),
                _ => self.append_below(child, prefix + degree * bit, bit >> 2, patterns),
            }
        }
    }

    /// Appends the patterns that have the degrees of `value` in the slots of `mask`, in order.
    pub(crate) fn append_matching(
        &self,
        mask: u64,
        value: u64,
        visits: &mut Visits,
        patterns: &mut Vec<u64>,
    ) {
        if self.is_empty() || self.slots == 0 {
            return self.append(self.root(), patterns);
        }
        visits.walk += 1;
        visits.by_node.resize(visits.by_node.len().max(self.size()), Visit::default());
        let mut walk = Walk { nodes: &self.diagram.nodes, mask, value, visits, patterns };
        walk.below(self.diagram.root, 0, bit(self.slots - 1));
    }

    /// For each slot, the share of the set's weight that its commonest degree has. A pattern weighs
    /// `by_ends[its number of outer vertices]`.
    pub(crate) fn commonest_shares(&self, by_ends: &Spread) -> [f64; MAX_SLOTS] {
        let Diagram { nodes, root } = &self.diagram;
        // For each node and each number of outer vertices above it: the weight below, the paths above.
        let mut below = vec![[0.0; MAX_SLOTS + 1]; nodes.len()];
        let mut paths = below.clone();
        below[END as usize] = *by_ends;
        for (node, children) in nodes.iter().enumerate().skip(2) {
            let [bare, outer, inner] = children.map(|child| &below[child as usize]);
            let mut sum: Spread = std::array::from_fn(|above| bare[above] + inner[above]);
            add(&mut sum, &outer[1..]);
            below[node] = sum;
        }
        let mut heights = vec![self.slots as u8; nodes.len()];
        // By slot and degree, and summed over the ends only at last, which keeps it in vectors.
        let mut weights = [[[0.0; MAX_SLOTS + 1]; 3]; MAX_SLOTS];
        paths[*root as usize][0] = 1.0;
        for (node, children) in nodes.iter().enumerate().skip(2).rev() {
            let (slot, ways) = (heights[node] - 1, paths[node]);
            let mut one_more = [0.0; MAX_SLOTS + 1];
            one_more[1..].copy_from_slice(&ways[..MAX_SLOTS]);
            let edges = children.iter().zip([&ways, &one_more, &ways]);
            for ((&child, ways), weight) in edges.zip(&mut weights[usize::from(slot)]) {
                let child = child as usize;
                heights[child] = slot;
                add(&mut paths[child], ways);
                add(
                    weight,
                    &std::array::from_fn::<_, { MAX_SLOTS + 1 }, _>(|at| {
                        ways[at] * below[child][at]
                    }),
                );
            }
        }
        let weights = weights.map(|slot| slot.map(|ends| ends.map(f64::from).iter().sum::<f64>()));
        weights.map(|[bare, outer, inner]| {
            let all = bare + outer + inner;
            if all > 0.0 { bare.max(outer).max(inner) / all } else { 1.0 }
        })
    }

    /// The patterns at evenly spaced points of the set's weight, in order. A pattern weighs
    /// `by_ends[its number of outer vertices]`.
    pub(crate) fn spaced(&self, by_ends: &Spread, points: usize) -> Vec<u64> {
        let spreads = self.spreads();
        let weight = |branch: Branch| -> f64 {
            let by_ends = &by_ends[(branch.prefix & OUTER).count_ones() as usize..];
            branch.spread(&spreads).iter().zip(by_ends).map(|(&n, &each)| f64::from(n * each)).sum()
        };
        let gap = weight(self.root()) / points as f64;
        let (mut found, mut passed, mut waiting) = (Vec::new(), 0.0, vec![self.root()]);
        while let Some(branch) = waiting.pop().filter(|_| gap > 0.0) {
            let reached = ((passed + weight(branch)) / gap).round() as usize;
            if reached > found.len() && branch.slots > 0 {
                let first = waiting.len();
                waiting.extend(self.children(branch));
                waiting[first..].reverse();
            } else {
                found.resize(reached.max(found.len()), branch.prefix);
                passed += weight(branch);
            }
        }
        found
    }

    /// For each node, the spread of the slots below it.
    pub(crate) fn spreads(&self) -> Vec<Spread> {
        let mut spreads = vec![[0.0; MAX_SLOTS + 1]; self.diagram.nodes.len()];
        spreads[END as usize][0] = 1.0;
        for (node, children) in self.diagram.nodes.iter().enumerate().skip(2) {
            let [bare, outer, inner] = children.map(|child| &spreads[child as usize]);
            let mut sum: Spread = std::array::from_fn(|ends| bare[ends] + inner[ends]);
            add(&mut sum[1..], outer);
            spreads[node] = sum;
        }
        spreads
    }

    /// The patterns that a step leads to from these.
    pub(crate) fn after(&self, step: &Step) -> PatternSet {
        let mut builder = Builder::new(4 * self.size());
        let root = builder.image(&self.diagram, &Transducer::new(step, self.slots, false));
        PatternSet { slots: self.slots, diagram: builder.finish(root) }
    }

    /// The patterns of `among` from which a step leads to these.
    pub(crate) fn before(&self, step: &Step, among: &PatternSet) -> PatternSet {
        let mut builder = Builder::new(4 * self.size() + among.size());
        let (sources, among) = (
            builder.image(&self.diagram, &Transducer::new(step, self.slots, true)),
            builder.load(&among.diagram),
        );
        let root = builder.combine::<false>(sources, among);
        PatternSet { slots: self.slots, diagram: builder.finish(root) }
    }

    pub(crate) fn union(&self, other: &PatternSet) -> PatternSet {
        self.combined::<true>(other)
    }

    pub(crate) fn intersection(&self, other: &PatternSet) -> PatternSet {
        self.combined::<false>(other)
    }

    fn combined<const UNION: bool>(&self, other: &PatternSet) -> PatternSet {
        let mut builder = Builder::new(self.size() + other.size());
        let (one, other) = (builder.load(&self.diagram), builder.load(&other.diagram));
        let root = builder.combine::<UNION>(one, other);
        PatternSet { slots: self.slots, diagram: builder.finish(root) }
    }

    /// The set with each degree d in the lowest `used` slots turned into 2 - d.
    pub(crate) fn complement(&self, used: usize) -> PatternSet {
        let mut builder = Builder::new(self.size());
        let (mut images, mut heights) = (vec![NONE, END], vec![0, 0]);
        for children in &self.diagram.nodes[2..] {
            let height =
                1 + children.iter().map(|&child| heights[child as usize]).max().unwrap_or(0);
            let [bare, outer, inner] = children.map(|child| images[child as usize]);
            images.push(builder.node(if height <= used {
                [inner, outer, bare]
            } else {
                [bare, outer, inner]
            }));
            heights.push(height);
        }
        PatternSet {
            slots: self.slots,
            diagram: builder.finish(images[self.diagram.root as usize]),
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
