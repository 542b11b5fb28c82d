//! The steps that each square can still take, and the reasoning that narrows them.
//!
//! Walking the tour from its first square learns of a clue only on reaching it. Here each square
//! holds the set of its possible steps, so every clue bears on the whole board from the start.

use knights_board::Graph;

use super::bits::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Undecided,
    Used,
    Unused,
}

/// What is still possible.
#[derive(Clone, Debug)]
pub(super) struct Possibilities<const WORDS: usize> {
    /// By vertex.
    pub(super) steps: Vec<Bits<WORDS>>,
    /// By edge.
    links: Vec<Link>,
    /// The vertices whose surroundings have changed since they were last looked at.
    stale: Bits<WORDS>,
}

impl<const WORDS: usize> Possibilities<WORDS> {
    /// How many moves at a vertex a solution could still use.
    pub(super) fn ways(&self, graph: &Graph, vertex: usize) -> usize {
        graph.links(vertex).iter().filter(|link| self.links[link.1] != Link::Unused).count()
    }
}

/// Where a contradiction showed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Conflict {
    AtVertex(usize),
    NoSquareFor(usize),
}

pub(super) struct Narrower<'a, const WORDS: usize> {
    graph: &'a Graph,
    closed: bool,
    all: Bits<WORDS>,
    first: Bits<WORDS>,
    last: Bits<WORDS>,
    /// Each vertex with its neighbours.
    around: Vec<Bits<WORDS>>,
}

impl<'a, const WORDS: usize> Narrower<'a, WORDS> {
    pub(super) fn new(graph: &'a Graph, closed: bool) -> Self {
        let size = graph.vertex_count();
        Narrower {
            graph,
            closed,
            all: Bits::of(0..size),
            first: Bits::only(0),
            last: Bits::only(size - 1),
            around: (0..size).map(|at| Bits::of(graph.neighbours(at).chain([at]))).collect(),
        }
    }

    /// Any step on any square.
    pub(super) fn blank(&self) -> Possibilities<WORDS> {
        Possibilities {
            steps: vec![self.all; self.graph.vertex_count()],
            links: vec![Link::Undecided; self.graph.edges().len()],
            stale: self.all,
        }
    }

    /// Leaves a vertex only those of its steps that are in `steps`.
    #[inline]
    pub(super) fn restrict(
        &self,
        options: &mut Possibilities<WORDS>,
        vertex: usize,
        steps: Bits<WORDS>,
    ) {
        if (options.steps[vertex] & !steps).any() {
            options.steps[vertex] = options.steps[vertex] & steps;
            options.stale |= self.around[vertex];
        }
    }

    /// Narrows until nothing more follows. If every square then has one step, that is a tour.
    pub(super) fn settle(&self, options: &mut Possibilities<WORDS>) -> Result<(), Conflict> {
        loop {
            self.match_steps_to_squares(options)?;
            if !options.stale.any() {
                return Ok(());
            }
            for vertex in options.stale.members() {
                options.stale = options.stale & !Bits::only(vertex);
                self.fit_between_neighbours(options, vertex)?;
            }
        }
    }

    /// The steps just after these, and just before.
    #[inline]
    fn beside(&self, steps: Bits<WORDS>) -> (Bits<WORDS>, Bits<WORDS>) {
        let (mut after, mut before) = (steps.raised(), steps.lowered());
        if self.closed {
            after |= if (steps & self.last).any() { self.first } else { Bits::NONE };
            before |= if (steps & self.first).any() { self.last } else { Bits::NONE };
        }
        (after, before)
    }

    /// A square is entered from one neighbour and left for another, unless it is an end.
    fn fit_between_neighbours(
        &self,
        options: &mut Possibilities<WORDS>,
        vertex: usize,
    ) -> Result<(), Conflict> {
        let steps = options.steps[vertex];
        let (mut entered, mut left, mut passed) = (Bits::NONE, Bits::NONE, Bits::NONE);
        let (mut ways, mut used, mut allowed) = (0, 0, steps);
        for &(neighbour, edge) in self.graph.links(vertex) {
            let link = options.links[edge];
            if link == Link::Unused {
                continue;
            }
            let (after, before) = self.beside(options.steps[neighbour]);
            if link == Link::Used {
                allowed = allowed & (after | before);
                used += 1;
            } else if !(steps & (after | before)).any() {
                options.links[edge] = Link::Unused;
                options.stale |= Bits::only(neighbour);
                continue;
            }
            passed |= (entered & before) | (left & after);
            entered |= after;
            left |= before;
            ways += 1;
        }
        let ends = if self.closed { Bits::NONE } else { self.first | self.last };
        if used < 2 {
            passed |= ends & (left | self.last) & (entered | self.first);
        }
        allowed = allowed & passed;
        if used > 2 || !allowed.any() {
            return Err(Conflict::AtVertex(vertex));
        }
        self.restrict(options, vertex, allowed);
        let rest = match (ways, used) {
            (3.., 2) => Link::Unused,
            (2, ..2) if !(allowed & ends).any() => Link::Used,
            _ => return Ok(()),
        };
        for &(_, edge) in self.graph.links(vertex) {
            if options.links[edge] == Link::Undecided {
                options.links[edge] = rest;
            }
        }
        options.stale |= self.around[vertex];
        Ok(())
    }

    /// Every step has one square, and every square one step.
    fn match_steps_to_squares(&self, options: &mut Possibilities<WORDS>) -> Result<(), Conflict> {
        let (mut once, mut twice, mut placed) = (Bits::NONE, Bits::NONE, Bits::NONE);
        for (vertex, &steps) in options.steps.iter().enumerate() {
            twice |= once & steps;
            once |= steps;
            if !steps.has_several() {
                if !(steps & !placed).any() {
                    return Err(Conflict::AtVertex(vertex));
                }
                placed |= steps;
            }
        }
        if let Some(step) = (self.all & !once).lowest() {
            return Err(Conflict::NoSquareFor(step));
        }
        for vertex in 0..options.steps.len() {
            let steps = options.steps[vertex];
            if steps.has_several() {
                let nowhere_else = steps & !twice;
                if nowhere_else.has_several() {
                    return Err(Conflict::AtVertex(vertex));
                }
                self.restrict(
                    options,
                    vertex,
                    if nowhere_else.any() { nowhere_else } else { !placed },
                );
            }
        }
        Ok(())
    }
}
