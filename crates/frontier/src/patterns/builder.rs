//! Where sets are built. The builder keeps the scraps, which `finish` leaves behind.

use super::transducer::Transducer;
use crate::patterns::step::degree;

pub(super) type Node = u32;
pub(super) const NONE: Node = 0;
/// Where every pattern of the set ends.
pub(super) const END: Node = 1;
const UNKNOWN: Node = Node::MAX;

/// A diagram in canonical form: children before parents, and the root last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Diagram {
    /// For each node, where a bare, an outer and an inner slot lead.
    pub(super) nodes: Vec<[Node; 3]>,
    pub(super) root: Node,
}

/// Triples of nodes, chained by their keys. A key's chain lies near the number of its newest node, so
/// work on one part of a diagram stays in the cache.
struct Chains {
    /// A triple, and the next entry of its chain. Entry 0 ends every chain.
    entries: Vec<([Node; 3], u32)>,
    heads: Vec<u32>,
}

impl Chains {
    const SPREAD_BITS: u32 = 11;

    fn new(expected: usize) -> Chains {
        let mut entries = Vec::with_capacity(expected);
        entries.extend([([NONE; 3], 0); 2]);
        Chains { entries, heads: Vec::new() }
    }

    #[inline]
    fn chain(&mut self, [a, b, c]: [Node; 3]) -> usize {
        let stirred =
            a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_mul(0x85eb_ca6b) ^ c.wrapping_mul(0xc2b2_ae35);
        let chain = 4 * a.max(b).max(c) as usize + (stirred >> (32 - Self::SPREAD_BITS)) as usize;
        if chain >= self.heads.len() {
            self.heads.resize(chain + (2 << Self::SPREAD_BITS), 0);
        }
        chain
    }

    #[inline]
    fn find(&self, chain: usize, is_wanted: impl Fn([Node; 3]) -> bool) -> Option<u32> {
        let mut at = self.heads[chain];
        while at != 0 {
            let (triple, next) = self.entries[at as usize];
            if is_wanted(triple) {
                return Some(at);
            }
            at = next;
        }
        None
    }

    #[inline]
    fn push(&mut self, chain: usize, triple: [Node; 3]) -> u32 {
        let at = self.entries.len() as u32;
        self.entries.push((triple, std::mem::replace(&mut self.heads[chain], at)));
        at
    }

    #[inline]
    fn triple(&self, at: u32) -> [Node; 3] {
        self.entries[at as usize].0
    }
}

pub(super) struct Builder {
    /// A node is the number of the entry that holds its children.
    nodes: Chains,
    /// Two nodes, and their union or intersection; an intersection lists the higher node first.
    combined: Chains,
}

impl Builder {
    pub(super) fn new(expected: usize) -> Builder {
        Builder { nodes: Chains::new(expected), combined: Chains::new(expected) }
    }

    #[inline]
    pub(super) fn node(&mut self, children: [Node; 3]) -> Node {
        if children == [NONE; 3] {
            return NONE;
        }
        let chain = self.nodes.chain(children);
        let known = self.nodes.find(chain, |held| held == children);
        known.unwrap_or_else(|| self.nodes.push(chain, children))
    }

    pub(super) fn load(&mut self, set: &Diagram) -> Node {
        let mut images = vec![NONE, END];
        for children in &set.nodes[2..] {
            images.push(self.node(children.map(|child| images[child as usize])));
        }
        images[set.root as usize]
    }

    pub(super) fn list(
        &mut self,
        slots: usize,
        free: usize,
        anything: Node,
        listed: &[u64],
    ) -> Node {
        if listed.is_empty() || slots == free {
            return if listed.is_empty() { NONE } else { anything };
        }
        let mut children = [NONE; 3];
        for alike in listed.chunk_by(|&a, &b| degree(a, slots - 1) == degree(b, slots - 1)) {
            children[degree(alike[0], slots - 1)] = self.list(slots - 1, free, anything, alike);
        }
        self.node(children)
    }

    /// Everything that `machine` writes for the patterns of `set`.
    pub(super) fn image(&mut self, set: &Diagram, machine: &Transducer) -> Node {
        let root = self.load(set);
        // Without slots there is nothing to read, and no cycle to find.
        let Some(widest) = machine.lanes.iter().max() else { return NONE };
        let unread = vec![UNKNOWN; self.nodes.entries.len()];
        self.read(root, 0, machine, &mut vec![unread; widest + 1])
    }

    fn read(
        &mut self,
        node: Node,
        state: usize,
        machine: &Transducer,
        written: &mut [Vec<Node>],
    ) -> Node {
        let lane = machine.lanes[state];
        if written[lane][node as usize] == UNKNOWN {
            let mut children = [NONE; 3];
            for &(from, to, next) in &machine.moves[state] {
                let child = self.nodes.triple(node)[from];
                let rest = next
                    .filter(|_| child != NONE)
                    .map_or(child, |next| self.read(child, next, machine, written));
                children[to] = self.combine::<true>(children[to], rest);
            }
            written[lane][node as usize] = self.node(children);
        }
        written[lane][node as usize]
    }

    #[inline]
    pub(super) fn combine<const UNION: bool>(&mut self, one: Node, other: Node) -> Node {
        let (low, high) = (one.min(other), one.max(other));
        match (low == NONE || low == high, UNION) {
            (true, true) => high,
            (true, false) => low,
            (false, true) => self.combine_different::<UNION>(low, high),
            (false, false) => self.combine_different::<UNION>(high, low),
        }
    }

    fn combine_different<const UNION: bool>(&mut self, one: Node, other: Node) -> Node {
        let chain = self.combined.chain([one, other, NONE]);
        if let Some(at) = self.combined.find(chain, |[a, b, _]| (a, b) == (one, other)) {
            return self.combined.triple(at)[2];
        }
        let (ones, others) = (self.nodes.triple(one), self.nodes.triple(other));
        let children = [0, 1, 2].map(|degree| self.combine::<UNION>(ones[degree], others[degree]));
        // One set often holds the other, and comparing is cheaper than looking up.
        let node = if children == ones {
            one
        } else if children == others {
            other
        } else {
            self.node(children)
        };
        self.combined.push(chain, [one, other, node]);
        node
    }

    pub(super) fn finish(&self, root: Node) -> Diagram {
        let mut nodes = vec![[NONE; 3]; 2];
        let root = self.copy(root, &mut vec![NONE; self.nodes.entries.len()], &mut nodes);
        nodes.shrink_to_fit();
        Diagram { nodes, root }
    }

    fn copy(&self, node: Node, copies: &mut [Node], nodes: &mut Vec<[Node; 3]>) -> Node {
        if node <= END {
            return node;
        }
        if copies[node as usize] == NONE {
            let children = self.nodes.triple(node).map(|child| self.copy(child, copies, nodes));
            copies[node as usize] = nodes.len() as Node;
            nodes.push(children);
        }
        copies[node as usize]
    }
}
