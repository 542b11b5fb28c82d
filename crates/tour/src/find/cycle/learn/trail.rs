//! The edges decided so far, each with its reason, and all that the degrees and clauses imply.

use std::ops::Not;

use knights_board::Graph;

/// That an edge is taken, or that it is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn new(edge: usize, taken: bool) -> Literal {
        Literal(2 * edge as u32 + u32::from(taken))
    }

    pub(super) fn edge(self) -> usize {
        self.index() / 2
    }

    pub(super) fn is_taken(self) -> bool {
        self.0 % 2 == 1
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Why a literal holds, or why the trail leads nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Guess,
    /// The edges that are taken at the vertex, or else those that are dropped.
    Degree {
        vertex: u32,
        taken: bool,
    },
    Clause(u32),
}

/// One of the literals must hold. The first two are watched.
pub(super) struct Clause {
    pub(super) literals: Vec<Literal>,
    /// The number of levels that it spanned when it was learnt; the fewer the better.
    pub(super) glue: usize,
    /// The number of conflicts when it last took part in one.
    pub(super) used: u64,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// While this literal of the clause holds, the clause need not be read.
    blocker: Literal,
}

pub(super) struct Trail<'g> {
    pub(super) graph: &'g Graph,
    pub(super) literals: Vec<Literal>,
    /// For each guess, its place among the literals.
    guesses: Vec<usize>,
    propagated: usize,
    holds: Vec<bool>,
    pub(super) levels: Vec<u32>,
    pub(super) reasons: Vec<Reason>,
    /// For each vertex, how many more of its edges may be dropped, and how many taken.
    room: Vec<[i32; 2]>,
    pub(super) clauses: Vec<Clause>,
    watches: Vec<Vec<Watch>>,
    /// The literals and clauses looked at since this was last reset.
    pub(super) work: usize,
}

impl<'g> Trail<'g> {
    /// Every vertex must have more than two edges.
    pub(super) fn new(graph: &'g Graph) -> Trail<'g> {
        let edges = graph.edges().len();
        Trail {
            graph,
            literals: Vec::new(),
            guesses: Vec::new(),
            propagated: 0,
            holds: vec![false; 2 * edges],
            levels: vec![0; edges],
            reasons: vec![Reason::Guess; edges],
            room: (0..graph.vertex_count()).map(|at| [graph.degree(at) as i32 - 2, 2]).collect(),
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * edges],
            work: 0,
        }
    }

    pub(super) fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    pub(super) fn is_free(&self, edge: usize) -> bool {
        !self.holds[2 * edge] && !self.holds[2 * edge + 1]
    }

    /// The number of guesses.
    pub(super) fn level(&self) -> u32 {
        self.guesses.len() as u32
    }

    pub(super) fn guess(&mut self, literal: Literal) {
        self.guesses.push(self.literals.len());
        self.assign(literal, Reason::Guess);
    }

    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) {
        let edge = literal.edge();
        self.holds[literal.index()] = true;
        (self.levels[edge], self.reasons[edge]) = (self.level(), reason);
        for end in self.graph.edges()[edge].ends {
            self.room[end][usize::from(literal.is_taken())] -= 1;
        }
        self.literals.push(literal);
    }

    /// Keeps the first `level` guesses, and shows each literal that goes to `undone`.
    pub(super) fn undo_to(&mut self, level: u32, mut undone: impl FnMut(Literal)) {
        let Some(&kept) = self.guesses.get(level as usize) else { return };
        self.guesses.truncate(level as usize);
        self.propagated = kept;
        for literal in self.literals.drain(kept..).rev() {
            self.holds[literal.index()] = false;
            for end in self.graph.edges()[literal.edge()].ends {
                self.room[end][usize::from(literal.is_taken())] += 1;
            }
            undone(literal);
        }
    }

    /// Adds the literals that hold and make up a reason.
    pub(super) fn explain(&self, reason: Reason, causes: &mut Vec<Literal>) {
        let holds = |literal: &Literal| self.holds(*literal);
        match reason {
            Reason::Guess => {}
            Reason::Degree { vertex, taken } => {
                let links = self.graph.links(vertex as usize).iter();
                causes.extend(links.map(|&(_, edge)| Literal::new(edge, taken)).filter(holds));
            }
            Reason::Clause(clause) => {
                let literals = self.clauses[clause as usize].literals.iter();
                causes.extend(literals.map(|&literal| !literal).filter(holds));
            }
        }
    }

    /// Adds a clause of two literals or more. The first two must be the last to have failed.
    pub(super) fn add(&mut self, clause: Clause) -> Reason {
        let number = self.clauses.len() as u32;
        for (watched, blocker) in [(0, 1), (1, 0)] {
            let watch = Watch { clause: number, blocker: clause.literals[blocker] };
            self.watches[clause.literals[watched].index()].push(watch);
        }
        self.clauses.push(clause);
        Reason::Clause(number)
    }

    /// Takes out all the clauses. There must be no guess, since reasons refer to their numbers.
    pub(super) fn take_clauses(&mut self) -> Vec<Clause> {
        self.watches.iter_mut().for_each(Vec::clear);
        std::mem::take(&mut self.clauses)
    }

    pub(super) fn propagate(&mut self) -> Result<(), Reason> {
        while let Some(&literal) = self.literals.get(self.propagated) {
            self.propagated += 1;
            for end in self.graph.edges()[literal.edge()].ends {
                self.fill(end, literal.is_taken())?;
            }
            let mut watches = std::mem::take(&mut self.watches[(!literal).index()]);
            self.work += 4 + watches.len();
            let mut outcome = Ok(());
            watches.retain_mut(|watch| {
                outcome.is_err()
                    || self.holds(watch.blocker)
                    || self.visit(watch, !literal).unwrap_or_else(|conflict| {
                        outcome = Err(conflict);
                        true
                    })
            });
            self.watches[(!literal).index()] = watches;
            outcome?;
        }
        Ok(())
    }

    /// If no more edges of a vertex may be `taken` (or dropped), decides the rest the other way.
    fn fill(&mut self, vertex: usize, taken: bool) -> Result<(), Reason> {
        let reason = Reason::Degree { vertex: vertex as u32, taken };
        match (self.room[vertex][usize::from(taken)], self.room[vertex][usize::from(!taken)]) {
            (..0, _) => return Err(reason),
            (0, 1..) => {
                for &(_, edge) in self.graph.links(vertex) {
                    if self.is_free(edge) {
                        self.assign(Literal::new(edge, !taken), reason);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads a clause whose watched literal has `failed`, and says whether it still watches that.
    #[inline]
    fn visit(&mut self, watch: &mut Watch, failed: Literal) -> Result<bool, Reason> {
        let literals = &mut self.clauses[watch.clause as usize].literals;
        if literals[0] == failed {
            literals.swap(0, 1);
        }
        let other = literals[0];
        watch.blocker = other;
        if self.holds[other.index()] {
            return Ok(true);
        }
        self.work += 2 + literals.len() / 16;
        if let Some(at) = (2..literals.len()).find(|&at| !self.holds[(!literals[at]).index()]) {
            literals.swap(1, at);
            self.watches[literals[1].index()].push(*watch);
            return Ok(false);
        }
        if self.holds(!other) {
            return Err(Reason::Clause(watch.clause));
        }
        self.assign(other, Reason::Clause(watch.clause));
        Ok(true)
    }
}
