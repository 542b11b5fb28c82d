//! Where sets are built. The builder keeps the scraps, which `finish` leaves behind.

use hashbrown::HashTable;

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

pub(super) struct Builder {
    nodes: Vec<[Node; 3]>,
    known: HashTable<Node>,
    /// Two nodes, and their union or intersection; an intersection lists the higher node first.
    combined: HashTable<[Node; 3]>,
}

#[inline]
fn hash([a, b, c]: [Node; 3]) -> u64 {
    let product = u128::from((u64::from(a) << 32 | u64::from(b)) ^ 0x243f_6a88_85a3_08d3)
        * u128::from(u64::from(c) ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

impl Builder {
    pub(super) fn new(expected: usize) -> Builder {
        Builder {
            nodes: vec![[NONE; 3]; 2],
            known: HashTable::with_capacity(expected),
            combined: HashTable::with_capacity(expected),
        }
    }

    #[inline]
    pub(super) fn node(&mut self, children: [Node; 3]) -> Node {
        let Builder { nodes, known, .. } = self;
        if children == [NONE; 3] {
            return NONE;
        }
        if let Some(&node) = known.find(hash(children), |&node| nodes[node as usize] == children) {
            return node;
        }
        nodes.push(children);
        *known
            .insert_unique(hash(children), nodes.len() as Node - 1, |&node| {
                hash(nodes[node as usize])
            })
            .get()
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
        self.read(root, 0, machine, &mut vec![vec![UNKNOWN; self.nodes.len()]; widest + 1])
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
                let child = self.nodes[node as usize][from];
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
        let key = hash([one, other, NONE]);
        if let Some(&[_, _, node]) = self.combined.find(key, |&[a, b, _]| (a, b) == (one, other)) {
            return node;
        }
        let (ones, others) = (self.nodes[one as usize], self.nodes[other as usize]);
        let children = [0, 1, 2].map(|degree| self.combine::<UNION>(ones[degree], others[degree]));
        // One set often holds the other, and comparing is cheaper than looking up.
        let node = if children == ones {
            one
        } else if children == others {
            other
        } else {
            self.node(children)
        };
        self.combined.insert_unique(key, [one, other, node], |&[a, b, _]| hash([a, b, NONE]));
        node
    }

    pub(super) fn finish(&self, root: Node) -> Diagram {
        let mut nodes = vec![[NONE; 3]; 2];
        let root = self.copy(root, &mut vec![NONE; self.nodes.len()], &mut nodes);
        nodes.shrink_to_fit();
        Diagram { nodes, root }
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
