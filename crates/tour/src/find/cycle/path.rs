//! A path whose tail can be reversed in logarithmic time: a splay tree in path order.
//! In an array each reversal would move half of a large board.

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    children: [u32; 2],
    /// Whether the subtree is still to be reversed.
    reversed: bool,
}

pub(super) struct Path {
    nodes: Vec<Node>,
    first: usize,
    last: usize,
    length: usize,
    ancestors: Vec<usize>,
}

impl Path {
    pub(super) fn new(vertices: usize, first: usize) -> Path {
        let nodes = vec![Node { parent: NONE, children: [NONE; 2], reversed: false }; vertices];
        Path { nodes, first, last: first, length: 1, ancestors: Vec::new() }
    }

    pub(super) fn first(&self) -> usize {
        self.first
    }

    pub(super) fn last(&self) -> usize {
        self.last
    }

    pub(super) fn is_whole(&self) -> bool {
        self.length == self.nodes.len()
    }

    pub(super) fn push(&mut self, vertex: usize) {
        self.splay(self.last);
        self.attach(vertex, 0, self.last as u32);
        self.last = vertex;
        self.length += 1;
    }

    /// Reverses all that follows `pivot`, if `allow` accepts the vertex that would then be last.
    pub(super) fn rotate_if(&mut self, pivot: usize, allow: impl FnOnce(usize) -> bool) {
        self.splay(pivot);
        let tail = self.nodes[pivot].children[1];
        let mut next = tail as usize;
        while let [before, _] = self.settle(next)
            && before != NONE
        {
            next = before as usize;
        }
        if allow(next) {
            self.nodes[tail as usize].reversed ^= true;
            self.last = next;
        }
        // Splaying pays for the descent.
        self.splay(next);
    }

    pub(super) fn reverse(&mut self) {
        self.splay(self.last);
        self.nodes[self.last].reversed ^= true;
        (self.first, self.last) = (self.last, self.first);
    }

    pub(super) fn into_vertices(mut self) -> Vec<usize> {
        self.splay(self.last);
        let (mut vertices, mut waiting, mut node) = (Vec::new(), Vec::new(), self.last as u32);
        loop {
            while node != NONE {
                waiting.push(node as usize);
                node = self.settle(node as usize)[0];
            }
            let Some(vertex) = waiting.pop() else { return vertices };
            vertices.push(vertex);
            node = self.nodes[vertex].children[1];
        }
    }

    /// Hands a pending reversal down, and gives the children in their true order.
    fn settle(&mut self, node: usize) -> [u32; 2] {
        if std::mem::take(&mut self.nodes[node].reversed) {
            self.nodes[node].children.reverse();
            for child in self.nodes[node].children.into_iter().filter(|&child| child != NONE) {
                self.nodes[child as usize].reversed ^= true;
            }
        }
        self.nodes[node].children
    }

    fn attach(&mut self, parent: usize, side: usize, child: u32) {
        self.nodes[parent].children[side] = child;
        if child != NONE {
            self.nodes[child as usize].parent = parent as u32;
        }
    }

    /// A node's parent, and which child it is.
    fn place(&self, node: usize) -> Option<(usize, usize)> {
        let parent = self.nodes[node].parent as usize;
        Some((parent, usize::from(self.nodes.get(parent)?.children[1] == node as u32)))
    }

    fn lift(&mut self, node: usize) {
        let Some((parent, side)) = self.place(node) else { return };
        match self.place(parent) {
            Some((grandparent, side)) => self.attach(grandparent, side, node as u32),
            None => self.nodes[node].parent = NONE,
        }
        self.attach(parent, side, self.nodes[node].children[1 - side]);
        self.attach(node, 1 - side, parent as u32);
    }

    fn splay(&mut self, node: usize) {
        let mut above = node as u32;
        while above != NONE {
            self.ancestors.push(above as usize);
            above = self.nodes[above as usize].parent;
        }
        while let Some(ancestor) = self.ancestors.pop() {
            self.settle(ancestor);
        }
        while let Some((parent, side)) = self.place(node) {
            if let Some((_, parent_side)) = self.place(parent) {
                self.lift(if side == parent_side { parent } else { node });
            }
            self.lift(node);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::Path;
    use crate::find::Random;

    #[test]
    fn behaves_like_an_array() {
        let mut random = Random::seed_from_u64(1);
        let (mut path, mut array) = (Path::new(200, 0), vec![0]);
        for vertex in 1..200 {
            path.push(vertex);
            array.push(vertex);
            for _ in 0..10 {
                let (place, allow) = (random.random_range(0..vertex), random.random());
                path.rotate_if(array[place], |next| {
                    assert_eq!(next, array[place + 1]);
                    allow
                });
                if allow {
                    array[place + 1..].reverse();
                } else {
                    path.reverse();
                    array.reverse();
                }
                assert_eq!((path.first(), path.last()), (array[0], array[vertex]));
            }
        }
        assert_eq!(path.into_vertices(), array);
    }
}
