//! The jobs that answer a question, and the arithmetic from their counts to its answer.
//!
//! An open tour is a cycle through a hub. The search needs one job for any question. A sweep
//! cannot tell where a tour starts, so it needs a backward pass or else a job for each class of
//! starting squares, and it leaves out tours that could close by subtracting them.

use std::sync::Arc;

use num_bigint::BigUint;

use super::cycles::{less_closable, residue};
use super::symmetric::Invariant;
use super::{Burnside, Counted, Job, Sieve};
use crate::model::budget::{count_bytes, graph_bytes};
use crate::model::error::inconsistent;
use crate::{Breakdown, Cause, Engine, Error, Kind, TourGraph};

/// The most squares in all the jobs of a count by starting square.
pub(super) const MAX_SQUARES_IN_JOBS: usize = 1 << 20;
/// The orders and symmetries of a usual job, for each square.
const HINT_BYTES: u64 = 160;
/// A count of a breakdown is held by its slice, its job and the answer.
const COPIES_OF_A_PAIR: u64 = 3;

#[derive(Clone)]
pub(crate) struct Reduction {
    pub(crate) question: TourGraph,
    /// Why there is no tour, if that is plain.
    pub(crate) obstacle: Option<String>,
    /// Whether a sweep goes by starting square.
    pub(crate) by_start: bool,
    /// Whether it does so by a backward pass.
    pub(super) in_one_pass: bool,
    way: Way,
}

/// How the conditions come into the jobs.
#[derive(Clone)]
enum Way {
    /// The graph and the hub hold them all.
    Plain,
    /// Only the tours with one symmetry are meant, and these are counted instead.
    Invariant(Invariant),
    /// An end may lie on any of several squares.
    Fans,
    /// The search visits each numbering.
    Numbering,
}

/// The main count.
#[derive(Debug, Default)]
pub(crate) struct Totals {
    /// The undirected tours, unless the question [is counted as asked](TourGraph::is_counted_as_asked).
    pub(crate) tours: BigUint,
    /// The open tours that end at each vertex, if known; or if counted as asked, that start there.
    pub(crate) by_end: Option<Vec<BigUint>>,
    /// The tours of the breakdown, if there is one.
    pub(crate) pairs: Option<Vec<([usize; 2], BigUint)>>,
}

impl Reduction {
    pub(crate) fn new(question: TourGraph) -> Reduction {
        if question.needs_numbering() {
            return Reduction::by_numbering(question);
        }
        let way = if question.has_sets_of_ends() { Way::Fans } else { Way::Plain };
        let whole = Reduction::by(question, way);
        let ([(motion, Some(images))], None) =
            (&whole.question.rules.symmetries[..], &whole.obstacle)
        else {
            return whole;
        };
        match Invariant::new(&whole.question, (*motion, images), whole.symmetries()) {
            Ok(invariant) => {
                Reduction { way: invariant.map_or(Way::Plain, Way::Invariant), ..whole }
            }
            Err(reason) => Reduction { obstacle: Some(reason), ..whole },
        }
    }

    /// The reduction to one job that visits each numbering, whatever else could count the tours.
    pub(crate) fn by_numbering(question: TourGraph) -> Reduction {
        Reduction::by(question, Way::Numbering)
    }

    fn by(question: TourGraph, way: Way) -> Reduction {
        let (obstacle, by_start) = (question.obstacle(), question.by_start);
        Reduction { question, obstacle, by_start, in_one_pass: false, way }
    }

    /// The engine that a choice comes to, where only one can do the jobs.
    pub(crate) fn engine_for(&self, choice: Engine) -> Engine {
        if matches!((&self.way, choice), (Way::Numbering, Engine::Auto)) {
            Engine::Dfs
        } else {
            choice
        }
    }

    pub(crate) fn squares(&self) -> usize {
        self.question.vertices()
    }

    /// The main count, where it needs no engine.
    pub(crate) fn evident(&self) -> Option<Totals> {
        let tours = match &self.way {
            _ if self.obstacle.is_some() => 0,
            Way::Invariant(Invariant { known, jobs }) if jobs.is_empty() => *known,
            _ if self.squares() == 1 => 1,
            Way::Fans if self.question.fans().is_ok_and(|fans| fans.is_empty()) => 0,
            _ => return None,
        };
        let by_end = self.question.by_start.then(|| vec![tours.into(); self.squares()]);
        Some(Totals { tours: tours.into(), by_end, pairs: self.empty_pairs() })
    }

    /// A reduction by which an engine would find the obstacle for itself. Ends that contradict each
    /// other make no graph.
    pub(crate) fn without_obstacle(&self) -> Option<Reduction> {
        let all = Reduction::by(self.question.relaxed(), Way::Plain);
        let is_same =
            !self.question.is_counted_as_asked() && self.question.rules.symmetries.is_empty();
        let countable = self.squares() > 1 && self.question.has_fit_ends();
        (countable && (is_same || all.obstacle.is_some()))
            .then_some(Reduction { obstacle: None, ..all })
    }

    pub(crate) fn jobs(&self, engine: Engine) -> Result<Vec<Job>, Error> {
        match &self.way {
            Way::Invariant(invariant) => return Ok(invariant.jobs.clone()),
            Way::Numbering if engine != Engine::Dfs => {
                return Err(Cause::Unswept.met_by(engine).into());
            }
            Way::Numbering => {
                let (label, graph) = ("numberings".to_owned(), self.question.graph.clone());
                let sieve = Some(Arc::new(Sieve::new(&self.question)?));
                return Ok(vec![Job { label, graph, sieve, ..Job::default() }]);
            }
            Way::Fans => return self.for_engine(&self.fan_jobs()?, engine),
            Way::Plain if self.tallies(engine) => return self.for_engine(&self.tallied()?, engine),
            Way::Plain => {}
        }
        let &TourGraph { kind, from, to, ref graph, .. } = &self.question;
        let cycles = Job { symmetries: self.symmetries(), ..self.question.cycles() };
        let paths = |start: Option<usize>| {
            let label = match start {
                Some(start) => format!("open tours from {}", self.question.name(start)),
                None => "open tours".to_owned(),
            };
            let ends: Vec<usize> = start.into_iter().chain(to).collect();
            cycles.clone().with_hub(label, &ends, &graph.possible_ends(&ends))
        };
        let mut jobs = Vec::new();
        if kind == Kind::StrictlyOpen && engine == Engine::Dfs {
            let apart = (self.squares() >= 3).then(|| graph.clone());
            let job = paths(from);
            jobs.push(Job { label: format!("strictly {}", job.label), apart, ..job });
        } else if self.goes_by_start(engine) {
            jobs.extend(self.start_classes()?.iter().map(|class| paths(Some(class[0]))));
        } else if kind != Kind::Closed {
            jobs.push(paths(from));
        }
        if kind == Kind::Closed || self.subtracts_closable(engine) {
            jobs.push(cycles);
        }
        Ok(jobs)
    }

    /// About the memory of [`Reduction::jobs`], which are not made to find it.
    pub(crate) fn job_bytes(&self, engine: Engine) -> Result<u64, Error> {
        let by_class = match self.question.breakdown {
            Some(Breakdown::Ends) => self.question.fixed_ends().is_empty(),
            _ => self.goes_by_start(engine) && !self.tallies(engine),
        };
        let starts = match self.way {
            Way::Fans => self.question.fans()?.len(),
            Way::Plain if by_class => self.start_classes()?.len(),
            _ => 1,
        };
        let jobs = starts + usize::from(self.subtracts_closable(engine));
        let edges = self.question.graph.edges().len() + self.squares();
        Ok(jobs as u64 * (graph_bytes(self.squares(), edges) + HINT_BYTES * self.squares() as u64))
    }

    /// About the memory that the answer takes beside its jobs: a count of so many bits for each
    /// square or pair, and the group of symmetries.
    pub(crate) fn answer_bytes(&self, bits: u64) -> u64 {
        let squares = self.squares() as u64;
        let counts = if self.by_start { 2 * count_bytes(bits) } else { 0 };
        let images =
            if self.question.distinct { 8 * self.question.source.most_symmetries() } else { 0 };
        let pairs = match self.question.breakdown {
            None => 0,
            Some(Breakdown::Moves) => self.question.graph.edges().len() as u64,
            Some(Breakdown::Ends) if self.question.fixed_ends().is_empty() => squares * squares / 2,
            Some(Breakdown::Ends) => squares,
        };
        squares * (counts + images) + pairs * COPIES_OF_A_PAIR * count_bytes(bits)
    }

    /// Puts together the results of [`Reduction::jobs`].
    pub(crate) fn totals(&self, engine: Engine, counted: &[Counted]) -> Result<Totals, Error> {
        let modulus = self.question.working_modulus();
        match &self.way {
            Way::Invariant(invariant) => {
                let cycles: BigUint = counted.iter().map(|job| &job.cycles).sum();
                return Ok(Totals {
                    tours: residue(cycles + invariant.known, modulus),
                    ..Totals::default()
                });
            }
            Way::Numbering => return Ok(Sieve::new(&self.question)?.totals(&counted[0])),
            Way::Fans => {
                let jobs = self.fan_jobs()?;
                let totals = self.fan_totals(&jobs, &Reduction::gather(&jobs, engine, counted)?)?;
                return Ok(Totals { tours: residue(totals.tours, modulus), ..totals });
            }
            Way::Plain if self.tallies(engine) => {
                let totals = self.tallied_totals(engine, counted)?;
                return self.cross_check(&totals).map(|()| totals);
            }
            Way::Plain => {}
        }
        let closed = counted.last().filter(|_| self.subtracts_closable(engine));
        let strictly = |open: &Counted, end: Option<usize>| match closed {
            Some(closed) => {
                let cuts = self.question.cuts(self.squares(), end);
                less_closable(&open.cycles, &closed.cycles, cuts, modulus)
            }
            None => Ok(open.cycles.clone()),
        };
        let totals = if self.goes_by_start(engine) {
            let mut by_end = vec![BigUint::ZERO; self.squares()];
            for (class, open) in self.start_classes()?.iter().zip(counted) {
                let count = strictly(open, Some(class[0]))?;
                class.iter().for_each(|&vertex| by_end[vertex] = count.clone());
            }
            let mut undirected: BigUint = by_end.iter().sum();
            match self.question.to {
                Some(to) => by_end[to] = undirected.clone(),
                None => undirected >>= 1,
            }
            Totals { tours: undirected, by_end: Some(by_end), pairs: None }
        } else {
            let undirected = strictly(&counted[0], self.question.from.or(self.question.to))?;
            let by_end = counted[0].by_end.clone().filter(|_| self.question.modulus.is_none());
            Totals { tours: residue(undirected, modulus), by_end, pairs: None }
        };
        self.cross_check(&totals).map(|()| totals)
    }

    /// Every tour has two ends; on two equal colours, one on each.
    fn cross_check(&self, totals: &Totals) -> Result<(), Error> {
        let Some(by_end) = &totals.by_end else { return Ok(()) };
        if by_end.iter().sum::<BigUint>() != &totals.tours << 1 {
            return Err(inconsistent("the counts from the squares do not add up to the total"));
        }
        let colours = self.question.graph.two_colouring().unwrap_or_default();
        let on_one_colour = || by_end.iter().zip(colours.iter()).filter(|(_, odd)| **odd);
        if 2 * on_one_colour().count() == self.squares()
            && on_one_colour().map(|(count, _)| count).sum::<BigUint>() != totals.tours
        {
            return Err(inconsistent("more tours start on one colour than on the other"));
        }
        Ok(())
    }

    /// The symmetry terms, of which only a count of distinct tours has any.
    pub(crate) fn burnside(&self) -> Result<Option<Burnside>, Error> {
        let wanted =
            self.question.distinct && matches!(self.way, Way::Plain) && self.evident().is_none();
        wanted.then(|| Burnside::new(&self.question)).transpose()
    }

    pub(super) fn goes_by_start(&self, engine: Engine) -> bool {
        let open_ended = self.question.kind != Kind::Closed && self.question.from.is_none();
        self.by_start && open_ended && engine != Engine::Dfs && matches!(self.way, Way::Plain)
    }

    /// With both ends fixed there is nothing to subtract: ends a move apart are an obstacle.
    fn subtracts_closable(&self, engine: Engine) -> bool {
        let starts_fixed = self.question.from.is_some() || self.goes_by_start(engine);
        self.question.kind == Kind::StrictlyOpen
            && engine != Engine::Dfs
            && !(starts_fixed && self.question.to.is_some())
            && self.question.obstacle_between(Kind::Closed, None, None).is_none()
    }

    /// The squares where a tour might start, in classes that have equal counts by symmetry.
    pub(crate) fn start_classes(&self) -> Result<Vec<Vec<usize>>, Error> {
        let (kind, to) = (self.question.kind, self.question.to);
        let mut symmetries = self.symmetries();
        symmetries.retain(|images| to.is_none_or(|to| images[to] == to));
        let class_of = |&vertex: &usize| symmetries.iter().map(move |images| images[vertex]);
        let leaders: Vec<usize> =
            (0..self.squares()).filter(|v| class_of(v).all(|image| image >= *v)).collect();
        if leaders.len() > MAX_SQUARES_IN_JOBS / self.squares() {
            return Err(Cause::Starts { counts: leaders.len() }.into());
        }
        let possible =
            |&&start: &&usize| self.question.obstacle_between(kind, Some(start), to).is_none();
        let class = |leader: &usize| [*leader].into_iter().chain(class_of(leader)).collect();
        Ok(leaders.iter().filter(possible).map(class).collect())
    }

    /// Symmetries that keep the required and forbidden moves: a group, less the identity.
    pub(super) fn symmetries(&self) -> Vec<Vec<usize>> {
        let TourGraph { graph, source, .. } = &self.question;
        let keeps = source.keeps(graph);
        source.small_group().into_iter().skip(1).filter(|images| keeps(images)).collect()
    }
}
