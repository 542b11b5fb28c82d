//! Sets of degree patterns, as decision diagrams.
//!
//! A layer of the chessboard has millions of patterns, and lists of them cost as much to prune as the
//! layer costs to count. The sets are regular enough to fit a few thousand nodes of a diagram that
//! reads one slot a level, the highest first. Its paths are the patterns in order, and it gives the
//! size of any layer of any slice before anything is counted.

use hashbrown::HashMap;

use crate::step::{Choice, MAX_SLOTS, Step, degree};

type Node = u32;
const NONE: Node = 0;
/// Where every pattern of the set ends.
const END: Node = 1;

/// How many patterns there are with each number of outer vertices. These are estimates of work only.
pub(crate) type Spread = [f64; MAX_SLOTS + 1];

/// A set in canonical form: children before parents, and the root last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatternSet {
    slots: usize,
    nodes: Vec<[Node; 3]>,
    root: Node,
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

impl PatternSet {
    /// The patterns that match one of `listed`, which is sorted, in all but the `free` lowest slots.
    pub(crate) fn listing(slots: usize, free: usize, listed: &[u64]) -> PatternSet {
        let mut bench = Bench::new();
        let anything = (0..free).fold(END, |below, _| bench.node([below; 3]));
        let root = bench.list(slots, free, anything, listed);
        bench.finish(slots, root)
    }

    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root == NONE
    }

    pub(crate) fn contains(&self, pattern: u64) -> bool {
        (0..self.slots).rev().fold(self.root, |node, slot| self.nodes[node as usize][degree(pattern, slot)]) == END
    }

    pub(crate) fn root(&self) -> Branch {
        Branch { prefix: 0, slots: self.slots, node: self.root }
    }

    /// The non-empty branches one slot further down, in order.
    pub(crate) fn children(&self, branch: Branch) -> impl Iterator<Item = Branch> {
        let child = move |(degree, node): (u64, Node)| {
            let slots = branch.slots - 1;
            Branch { prefix: branch.prefix | degree << (2 * slots), slots, node }
        };
        (0..).zip(self.nodes[branch.node as usize]).filter(|&(_, node)| node != NONE).map(child)
    }

    /// Appends the patterns of a branch, in order.
    pub(crate) fn append(&self, branch: Branch, patterns: &mut Vec<u64>) {
        if branch.node == END {
            patterns.push(branch.prefix);
        } else {
            self.children(branch).for_each(|child| self.append(child, patterns));
        }
    }

    /// For each node, the spread of the slots below it.
    pub(crate) fn spreads(&self) -> Vec<Spread> {
        let mut spreads = vec![[0.0; MAX_SLOTS + 1]; self.nodes.len()];
        spreads[END as usize][0] = 1.0;
        for (node, children) in self.nodes.iter().enumerate().skip(2) {
            let [bare, outer, inner] = children.map(|child| &spreads[child as usize]);
            spreads[node] = std::array::from_fn(|ends| {
                bare[ends] + inner[ends] + if ends > 0 { outer[ends - 1] } else { 0.0 }
            });
        }
        spreads
    }

    /// The patterns that a step leads to from these.
    pub(crate) fn after(&self, step: &Step) -> PatternSet {
        let mut bench = Bench::new();
        let root = bench.through(self, &step.choices);
        bench.finish(self.slots, root)
    }

    /// The patterns of `among` from which a step leads to these.
    pub(crate) fn before(&self, step: &Step, among: &PatternSet) -> PatternSet {
        let mut bench = Bench::new();
        bench.backward = true;
        let (sources, among) = (bench.through(self, &step.choices), bench.load(among));
        let root = bench.combine::<false>(sources, among);
        bench.finish(self.slots, root)
    }

    pub(crate) fn union(&self, other: &PatternSet) -> PatternSet {
        self.combined::<true>(other)
    }

    pub(crate) fn intersection(&self, other: &PatternSet) -> PatternSet {
        self.combined::<false>(other)
    }

    fn combined<const UNION: bool>(&self, other: &PatternSet) -> PatternSet {
        let mut bench = Bench::new();
        let (one, other) = (bench.load(self), bench.load(other));
        let root = bench.combine::<UNION>(one, other);
        bench.finish(self.slots, root)
    }

    /// The set with each degree d in the lowest `used` slots turned into 2 - d.
    pub(crate) fn complement(&self, used: usize) -> PatternSet {
        let mut bench = Bench::new();
        let (mut images, mut heights) = (vec![NONE, END], vec![0, 0]);
        for children in &self.nodes[2..] {
            let height = 1 + children.iter().map(|&child| heights[child as usize]).max().unwrap_or(0);
            let [bare, outer, inner] = children.map(|child| images[child as usize]);
            images.push(bench.node(if height <= used { [inner, outer, bare] } else { [bare, outer, inner] }));
            heights.push(height);
        }
        bench.finish(self.slots, images[self.root as usize])
    }
}

/// Where sets are built. It keeps the scraps, which `finish` leaves behind.
struct Bench {
    nodes: Vec<[Node; 3]>,
    known: HashMap<[Node; 3], Node>,
    combined: HashMap<(bool, Node, Node), Node>,
    mapped: Vec<Option<Node>>,
    backward: bool,
}

impl Bench {
    fn new() -> Bench {
        let known = HashMap::from([([NONE; 3], NONE)]);
        Bench { nodes: vec![[NONE; 3]; 2], known, combined: HashMap::new(), mapped: Vec::new(), backward: false }
    }

    fn node(&mut self, children: [Node; 3]) -> Node {
        *self.known.entry(children).or_insert_with(|| {
            self.nodes.push(children);
            self.nodes.len() as Node - 1
        })
    }

    fn load(&mut self, set: &PatternSet) -> Node {
        self.known.reserve(4 * set.size());
        let mut images = vec![NONE, END];
        for children in &set.nodes[2..] {
            images.push(self.node(children.map(|child| images[child as usize])));
        }
        images[set.root as usize]
    }

    fn list(&mut self, slots: usize, free: usize, anything: Node, listed: &[u64]) -> Node {
        if listed.is_empty() || slots == free {
            return if listed.is_empty() { NONE } else { anything };
        }
        let mut children = [NONE; 3];
        for alike in listed.chunk_by(|&a, &b| degree(a, slots - 1) == degree(b, slots - 1)) {
            children[degree(alike[0], slots - 1)] = self.list(slots - 1, free, anything, alike);
        }
        self.node(children)
    }

    fn through(&mut self, set: &PatternSet, choices: &[Choice]) -> Node {
        let root = self.load(set);
        let loaded = self.nodes.len();
        choices.iter().fold(NONE, |all, choice| {
            self.mapped.clear();
            self.mapped.resize(loaded, None);
            let image = self.map(root, set.slots, choice);
            self.combine::<true>(all, image)
        })
    }

    fn map(&mut self, node: Node, slots: usize, choice: &Choice) -> Node {
        if node == NONE || (choice.exact | choice.raised) & ((1 << (2 * slots)) - 1) == 0 {
            return node;
        }
        if let Some(image) = self.mapped[node as usize] {
            return image;
        }
        let slot = slots - 1;
        let changes: &[(usize, usize)] = if degree(choice.exact, slot) != 0 {
            &[(degree(choice.from, slot), degree(choice.to, slot))]
        } else if degree(choice.raised, slot) != 0 {
            &[(0, 1), (1, 2)]
        } else {
            &[(0, 0), (1, 1), (2, 2)]
        };
        let mut children = [NONE; 3];
        for &(from, to) in changes {
            let (from, to) = if self.backward { (to, from) } else { (from, to) };
            children[to] = self.map(self.nodes[node as usize][from], slot, choice);
        }
        let image = self.node(children);
        self.mapped[node as usize] = Some(image);
        image
    }

    fn combine<const UNION: bool>(&mut self, one: Node, other: Node) -> Node {
        let (low, high) = (one.min(other), one.max(other));
        if low == NONE || low == high {
            return if UNION { high } else { low };
        }
        if let Some(&node) = self.combined.get(&(UNION, low, high)) {
            return node;
        }
        let (one, other) = (self.nodes[low as usize], self.nodes[high as usize]);
        let children = [0, 1, 2].map(|degree| self.combine::<UNION>(one[degree], other[degree]));
        let node = self.node(children);
        self.combined.insert((UNION, low, high), node);
        node
    }

    fn finish(&self, slots: usize, root: Node) -> PatternSet {
        let mut nodes = vec![[NONE; 3]; 2];
        let root = self.copy(root, &mut vec![NONE; self.nodes.len()], &mut nodes);
        nodes.shrink_to_fit();
        PatternSet { slots, nodes, root }
    }

    fn copy(&self, node: Node, copies: &mut [Node], nodes: &mut Vec<[Node; 3]>) -> Node {
        if node <= END {
            return node;
        }
        if copies[node as usize] == NONE {
            let children = self.nodes[node as usize].map(|child| self.copy(child, copies, nodes));
            copies[node as usize] = nodes.len() as Node;
            nodes.push(children);
        }
        copies[node as usize]
    }
}
