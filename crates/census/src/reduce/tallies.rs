//! Counts by move, by ends and by start, from jobs that tally the uses of some edges.
//!
//! A tour ends at a square if its cycle uses the edge from there to the hub, so the hub's edges give
//! the counts by start. With one end fixed they give a row of the counts by ends. The sweep tallies
//! all edges in one backward pass. The other engines need a job for each, in which it is required.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::cycles::less_closable;
use super::{Counted, Job, Reduction, Sieve, Totals};
use crate::model::error::inconsistent;
use crate::{Breakdown, Cause, Engine, Error, Kind, TourGraph};

/// The most squares on which an engine is given a job for each move.
const MAX_SQUARES_BY_JOBS: usize = 128;

impl Reduction {
    /// This reduction with a backward pass in place of a sweep for each class of starts, if it has those.
    pub(crate) fn in_one_pass(&self) -> Option<Reduction> {
        (self.goes_by_start(Engine::Frontier) && !self.tallies(Engine::Frontier)).then(|| {
            let mut reduction = self.clone();
            reduction.in_one_pass = true;
            reduction
        })
    }

    /// Whether this engine's jobs are those of this module.
    pub(super) fn tallies(&self, engine: Engine) -> bool {
        self.question.breakdown.is_some()
            || self.in_one_pass && engine == Engine::Frontier && self.goes_by_start(engine)
    }

    /// The jobs by which an engine does some that tally edges.
    pub(super) fn for_engine(&self, jobs: &[Job], engine: Engine) -> Result<Vec<Job>, Error> {
        let (squares, tallies) = (self.squares(), jobs.iter().any(|job| !job.tallied.is_empty()));
        if tallies && engine != Engine::Frontier && squares > MAX_SQUARES_BY_JOBS {
            return Err(Cause::Squares { squares, limit: MAX_SQUARES_BY_JOBS }
                .met_by(engine)
                .into());
        }
        Ok(jobs.iter().flat_map(|job| job.for_engine(engine)).collect())
    }

    /// Puts together the results of [`Reduction::tallied`].
    pub(super) fn tallied_totals(
        &self,
        engine: Engine,
        counted: &[Counted],
    ) -> Result<Totals, Error> {
        let jobs = self.tallied()?;
        let gathered = Reduction::gather(&jobs, engine, counted)?;
        if self.question.breakdown == Some(Breakdown::Ends) {
            return Ok(self.by_ends(&jobs, &gathered));
        }
        let question = &self.question;
        let main = &gathered[0];
        let closed = gathered.get(1);
        let strictly = |open: &BigUint, closed: Option<&BigUint>, cuts| {
            less_closable(open, closed.unwrap_or(&BigUint::ZERO), cuts, None)
        };
        let cycles = closed.map(|closed| &closed.cycles);
        let cuts = question.cuts(self.squares(), None);
        let undirected = strictly(&main.cycles, cycles, cuts)?;

        let mut by_end = vec![BigUint::ZERO; self.squares()];
        let mut moves = Vec::new();
        for (at, uses) in jobs[0].tallied.clone().zip(&main.by_edge) {
            let edge = jobs[0].graph.edges()[at];
            if let Some(end) = jobs[0].end_of(at) {
                by_end[end] = strictly(uses, cycles, question.cuts(self.squares(), Some(end)))?;
            } else {
                // A closed tour that is cut at this move no longer uses it.
                let others = cuts.saturating_sub((!edge.required).into());
                moves.push((edge.ends, strictly(uses, closed.map(|it| &it.by_edge[at]), others)?));
            }
        }
        let pairs = question.breakdown.map(|_| moves);
        if let Some(moves) = &pairs {
            let mut degrees = by_end.clone();
            for (ends, uses) in moves {
                ends.iter().for_each(|&end| degrees[end] += uses);
            }
            if degrees.iter().any(|degree| *degree != &undirected << 1) {
                return Err(inconsistent("the moves at a square do not add up to twice the total"));
            }
        }
        let by_end = (self.by_start && question.kind != Kind::Closed).then_some(by_end);
        Ok(Totals { tours: undirected, by_end, pairs })
    }

    /// The pairs of a question that no tour with a move answers.
    pub(super) fn empty_pairs(&self) -> Option<Vec<([usize; 2], BigUint)>> {
        let moves = self.question.graph.edges().iter().map(|edge| (edge.ends, BigUint::ZERO));
        self.question.breakdown.map(|by| moves.filter(|_| by == Breakdown::Moves).collect())
    }

    /// The jobs for an engine that can tally edges.
    pub(super) fn tallied(&self) -> Result<Vec<Job>, Error> {
        let question @ &TourGraph { kind, breakdown, ref graph, .. } = &self.question;
        let cycles = Job { symmetries: self.symmetries(), ..question.cycles() };
        let moves = graph.edges().len();
        let by_move = breakdown == Some(Breakdown::Moves);
        let paths = |label: String, fixed: &[usize], done: &[bool]| {
            let could_close = |end| fixed.iter().any(|&other| graph.could_close(other, end));
            let mut free = graph.possible_ends(fixed);
            free.retain(|&end| !(done[end] || kind == Kind::StrictlyOpen && could_close(end)));
            let job = cycles.clone().with_hub(label, fixed, &free);
            Job { tallied: if by_move { 0 } else { moves }..job.graph.edges().len(), ..job }
        };
        let fixed = question.fixed_ends();
        let mut done = vec![false; self.squares()];
        let mut jobs = Vec::new();
        if breakdown == Some(Breakdown::Ends) && fixed.is_empty() {
            for class in self.start_classes()? {
                let label = format!("open tours from {} by end", question.name(class[0]));
                let job = paths(label, &class[..1], &done);
                // Earlier classes have all the tours that end in them.
                if jobs.is_empty() || job.tallied.len() > 1 {
                    jobs.push(job);
                }
                class.iter().for_each(|&start| done[start] = true);
            }
            return Ok(jobs);
        }
        if kind != Kind::Closed {
            let label = if by_move { "open tours by move" } else { "open tours by end" };
            jobs.push(paths(label.to_owned(), &fixed, &done));
        }
        let subtracts = kind == Kind::StrictlyOpen
            && fixed.is_empty()
            && question.obstacle_between(Kind::Closed, None, None).is_none();
        if kind == Kind::Closed || subtracts {
            let label = "closed tours by move".to_owned();
            jobs.push(if by_move { Job { label, tallied: 0..moves, ..cycles } } else { cycles });
        }
        Ok(jobs)
    }

    fn by_ends(&self, jobs: &[Job], gathered: &[Counted]) -> Totals {
        let is_free = self.question.fixed_ends().is_empty();
        let symmetries = if is_free { self.symmetries() } else { Vec::new() };
        let mut pairs = BTreeMap::new();
        for (job, counted) in jobs.iter().zip(gathered) {
            // The hub's first edge leads to the fixed end.
            let mut ends =
                job.tallied.clone().filter_map(|at| job.end_of(at)).zip(&counted.by_edge);
            let Some((start, _)) = ends.next() else { continue };
            for (end, count) in ends.filter(|(_, count)| count.bits() > 0) {
                let images = symmetries.iter().map(|images| [images[start], images[end]]);
                for [a, b] in images.chain([[start, end]]) {
                    pairs.insert([a.min(b), a.max(b)], count.clone());
                }
            }
        }
        let mut by_end = vec![BigUint::ZERO; self.squares()];
        for (ends, count) in &pairs {
            ends.iter().for_each(|&end| by_end[end] += count);
        }
        Totals {
            tours: pairs.values().sum(),
            by_end: self.by_start.then_some(by_end),
            pairs: Some(pairs.into_iter().collect()),
        }
    }

    /// The results of some jobs, from those of [`Reduction::for_engine`].
    pub(super) fn gather(
        jobs: &[Job],
        engine: Engine,
        counted: &[Counted],
    ) -> Result<Vec<Counted>, Error> {
        let counted = &mut counted.iter();
        let gathered: Option<_> = jobs.iter().map(|job| job.gather(engine, counted)).collect();
        gathered.ok_or_else(|| inconsistent("a job has no tally of its edges"))
    }
}

impl Sieve {
    /// What the sums of all the numberings say.
    pub(super) fn totals(&self, counted: &Counted) -> Totals {
        let (starts, pairs) = counted.by_edge.split_at(self.starts());
        let (vertices, counts) = (self.tours.vertices(), pairs.iter().cloned());
        let by_start = || match self.rules.is_closed && !self.rules.are_numbered() {
            true => vec![starts.iter().sum::<BigUint>(); vertices],
            false => starts.to_vec(),
        };
        let pairs = |breakdown| match breakdown {
            Breakdown::Moves => {
                self.tours.graph.edges().iter().map(|edge| edge.ends).zip(counts).collect()
            }
            Breakdown::Ends => {
                let ends = (0..).map(|at| [at / vertices, at % vertices]);
                ends.zip(counts).filter(|(_, count)| count.bits() > 0).collect()
            }
        };
        Totals {
            tours: counted.cycles.clone(),
            by_end: self.tours.by_start.then(by_start),
            pairs: self.tours.breakdown.map(pairs),
        }
    }
}

impl Job {
    /// The vertex that an edge joins to the hub, if it is such an edge.
    pub(super) fn end_of(&self, edge: usize) -> Option<usize> {
        let [a, b] = self.graph.edges()[edge].ends;
        Some(a.min(b)).filter(|_| Some(a.max(b)) == self.hub)
    }

    /// The end that an edge stands for, if the engine counts by end anyway.
    fn free_end(&self, edge: usize, engine: Engine) -> Option<usize> {
        self.end_of(edge).filter(|_| engine == Engine::Dfs)
    }

    /// The jobs by which an engine does this one.
    fn for_engine(&self, engine: Engine) -> Vec<Job> {
        if engine == Engine::Frontier {
            return vec![self.clone()];
        }
        let whole = Job { tallied: 0..0, ..self.clone() };
        let requiring = |edge: usize| {
            let label = format!("{}, with edge {edge}", self.label);
            let mut job = Job { label, symmetries: Vec::new(), ..whole.clone() };
            job.graph.require(edge);
            job
        };
        let edges = self.tallied.clone().filter(|&edge| self.free_end(edge, engine).is_none());
        [whole.clone()].into_iter().chain(edges.map(requiring)).collect()
    }

    /// This job's result, from the next results of `counted`, which are those of [`Job::for_engine`].
    fn gather<'a>(
        &self,
        engine: Engine,
        counted: &mut impl Iterator<Item = &'a Counted>,
    ) -> Option<Counted> {
        let mut whole = counted.next()?.clone();
        if engine != Engine::Frontier {
            let uses = |edge| match self.free_end(edge, engine) {
                Some(end) => Some(whole.by_end.as_ref()?[end].clone()),
                None => Some(counted.next()?.cycles.clone()),
            };
            whole.by_edge = self.tallied.clone().map(uses).collect::<Option<_>>()?;
        }
        Some(whole)
    }
}
