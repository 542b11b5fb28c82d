//! The jobs that answer a question, and the arithmetic from their counts to its answer.
//!
//! An open tour is a cycle through a hub. The search needs one job for any question. A sweep
//! cannot tell where a tour starts, so it needs a job for each class of starting squares, and it
//! leaves out tours that could close by subtracting them.

use knights_board::{Square, Symmetry, Watcher};
use knights_frontier::Problem;
use num_bigint::BigUint;

use crate::reduce::cycles::{less_closable, with_hub};
use crate::reduce::job::{Counted, Job, inconsistent};
use crate::reduce::symmetric::{Burnside, Tours};
use crate::{Engine, Error, Kind, Question, Receipt, Report, TourGraph};

/// The most squares in all the jobs of a count by starting square.
const MAX_SQUARES_IN_JOBS: usize = 1 << 20;
/// Past this many squares a wrapped board has too many shifts to list.
const MAX_SHIFTED_SQUARES: usize = 256;

pub(crate) struct Recipe {
    pub(crate) question: Question,
    pub(crate) tours: TourGraph,
    /// Why there is no tour, if that is plain.
    pub(crate) obstacle: Option<String>,
    /// Whether a sweep goes by starting square.
    pub(crate) by_start: bool,
}

/// The main count.
#[derive(Debug)]
pub(crate) struct Totals {
    pub(crate) undirected: BigUint,
    /// The open tours that end at each vertex, if known.
    pub(crate) by_end: Option<Vec<BigUint>>,
}

pub(crate) type Fixed = Vec<(Symmetry, BigUint)>;

impl Recipe {
    pub(crate) fn new(question: &Question) -> Result<Recipe, Error> {
        Question::check_size(&question.board)?;
        let tours = question.graph()?;
        let (obstacle, by_start) = (tours.obstacle(), question.by_start);
        Ok(Recipe { question: question.clone(), tours, obstacle, by_start })
    }

    pub(crate) fn squares(&self) -> usize {
        self.tours.graph.vertex_count()
    }

    /// The main count, where it needs no engine.
    pub(crate) fn evident(&self) -> Option<Totals> {
        let undirected = BigUint::from(self.obstacle.is_none());
        (self.obstacle.is_some() || self.squares() == 1).then(|| {
            let by_end = self.question.by_start.then(|| vec![undirected.clone(); self.squares()]);
            Totals { undirected, by_end }
        })
    }

    /// A recipe by which an engine would find the obstacle for itself. Ends that contradict each
    /// other make no graph.
    pub(crate) fn without_obstacle(&self) -> Option<Recipe> {
        let question = Question { distinct: false, by_start: false, ..self.question.clone() };
        let tours = self.tours.clone();
        (self.squares() > 1 && tours.has_fit_ends()).then_some(Recipe {
            question,
            tours,
            obstacle: None,
            by_start: false,
        })
    }

    pub(crate) fn jobs(&self, engine: Engine) -> Result<Vec<Job>, Error> {
        let TourGraph { kind, from, to, .. } = self.tours;
        let mut cycles = self.tours.problem();
        cycles.symmetries = self.symmetries();
        let paths = |start: Option<usize>| {
            let label = match start {
                Some(start) => format!("open tours from {}", self.tours.name(start)),
                None => "open tours".to_owned(),
            };
            let ends: Vec<usize> = start.into_iter().chain(to).collect();
            Job::new(label, with_hub(cycles.clone(), &ends, &self.tours.graph.possible_ends(&ends)))
        };
        let mut jobs = Vec::new();
        if kind == Kind::StrictlyOpen && engine == Engine::Dfs {
            let apart = (self.squares() >= 3).then(|| self.tours.graph.clone());
            let job = paths(from);
            jobs.push(Job { label: format!("strictly {}", job.label), apart, ..job });
        } else if self.goes_by_start(engine) {
            jobs.extend(self.start_classes()?.iter().map(|class| paths(Some(class[0]))));
        } else if kind != Kind::Closed {
            jobs.push(paths(from));
        }
        if kind == Kind::Closed || self.subtracts_closable(engine) {
            jobs.push(Job::new("closed tours".to_owned(), cycles));
        }
        Ok(jobs)
    }

    /// Puts together the results of [`Recipe::jobs`].
    pub(crate) fn totals(&self, engine: Engine, counted: &[Counted]) -> Result<Totals, Error> {
        let closed = counted.last().filter(|_| self.subtracts_closable(engine));
        let strictly = |open: &Counted, end: Option<usize>| match closed {
            Some(closed) => {
                less_closable(&open.cycles, &closed.cycles, self.tours.cuts(self.squares(), end))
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
            match self.tours.to {
                Some(to) => by_end[to] = undirected.clone(),
                None => undirected >>= 1,
            }
            Totals { undirected, by_end: Some(by_end) }
        } else {
            let undirected = strictly(&counted[0], self.tours.from.or(self.tours.to))?;
            Totals { undirected, by_end: counted[0].by_end.clone() }
        };
        self.cross_check(&totals).map(|()| totals)
    }

    /// Every tour has two ends; on two equal colours, one on each.
    fn cross_check(&self, totals: &Totals) -> Result<(), Error> {
        let Some(by_end) = &totals.by_end else { return Ok(()) };
        if by_end.iter().sum::<BigUint>() != &totals.undirected << 1 {
            return Err(inconsistent("the counts from the squares do not add up to the total"));
        }
        let colours = self.tours.graph.two_colouring().unwrap_or_default();
        let on_one_colour = || by_end.iter().zip(colours.iter()).filter(|(_, odd)| **odd);
        if 2 * on_one_colour().count() == self.squares()
            && on_one_colour().map(|(count, _)| count).sum::<BigUint>() != totals.undirected
        {
            return Err(inconsistent("more tours start on one colour than on the other"));
        }
        Ok(())
    }

    /// The group for a count of distinct tours.
    pub(crate) fn burnside(&self) -> Result<Option<Burnside>, Error> {
        if !self.question.distinct || self.evident().is_some() {
            return Ok(None);
        }
        let ends = self.tours.fixed_ends();
        let tours = match self.tours.kind {
            Kind::Closed => Tours::Closed,
            kind => Tours::Open { ends: &ends, strictly: kind == Kind::StrictlyOpen },
        };
        Ok(Some(Burnside::new(&self.tours.moves, &self.tours.graph, tours)?))
    }

    pub(crate) fn report(
        &self,
        totals: Totals,
        symmetry: Option<(&Burnside, Fixed)>,
        receipt: Receipt,
    ) -> Result<Report, Error> {
        let by_start = self.by_square(&totals);
        let mut count = self.tours.directed(&totals.undirected, self.question.is_directed());
        let mut fixed = None;
        if let Some((burnside, others)) = symmetry {
            count = (burnside.distinct(&totals.undirected, &others))
                .ok_or_else(|| inconsistent("Burnside's sum leaves a remainder"))?;
            let identity = (self.question.board.symmetries()[0], totals.undirected);
            fixed = Some([identity].into_iter().chain(others).collect());
        }
        let (question, reason) = (self.question.clone(), self.obstacle.clone());
        Ok(Report { question, count, by_start, reason, fixed, receipt })
    }

    fn by_square(&self, totals: &Totals) -> Option<Vec<(Square, BigUint)>> {
        let (tours, asked) = (&self.tours, self.question.by_start);
        let directed = tours.directed(&totals.undirected, true);
        let only_at = |start| (0..self.squares()).map(move |vertex| u8::from(vertex == start));
        let counts = match (tours.kind, tours.from) {
            (Kind::Closed, _) => asked.then(|| vec![directed; self.squares()])?,
            (_, Some(from)) => asked.then(|| only_at(from).map(|one| &directed * one).collect())?,
            (_, None) => {
                let mut counts = totals.by_end.clone()?;
                if let Some(to) = tours.to.filter(|_| self.squares() > 1) {
                    counts[to] = BigUint::ZERO;
                }
                counts
            }
        };
        Some(self.question.board.squares().zip(counts).collect())
    }

    fn goes_by_start(&self, engine: Engine) -> bool {
        let open_ended = self.tours.kind != Kind::Closed && self.tours.from.is_none();
        self.by_start && open_ended && engine != Engine::Dfs
    }

    /// With both ends fixed there is nothing to subtract: ends a move apart are an obstacle.
    fn subtracts_closable(&self, engine: Engine) -> bool {
        let starts_fixed = self.tours.from.is_some() || self.goes_by_start(engine);
        self.tours.kind == Kind::StrictlyOpen
            && engine != Engine::Dfs
            && !(starts_fixed && self.tours.to.is_some())
            && self.tours.obstacle_between(Kind::Closed, None, None).is_none()
    }

    /// The squares where a tour might start, in classes that have equal counts by symmetry.
    pub(crate) fn start_classes(&self) -> Result<Vec<Vec<usize>>, Error> {
        let (kind, to) = (self.tours.kind, self.tours.to);
        let mut symmetries = self.symmetries();
        symmetries.retain(|images| to.is_none_or(|to| images[to] == to));
        let class_of = |&vertex: &usize| symmetries.iter().map(move |images| images[vertex]);
        let leaders: Vec<usize> =
            (0..self.squares()).filter(|v| class_of(v).all(|image| image >= *v)).collect();
        if leaders.len() > MAX_SQUARES_IN_JOBS / self.squares() {
            return Err(Error::TooLarge(format!(
                "--by-start would need {} counts of this board; --from counts from one square",
                leaders.len()
            )));
        }
        let possible =
            |&&start: &&usize| self.tours.obstacle_between(kind, Some(start), to).is_none();
        let class = |leader: &usize| [*leader].into_iter().chain(class_of(leader)).collect();
        Ok(leaders.iter().filter(possible).map(class).collect())
    }

    /// The symmetries of the board that keep the required and forbidden moves, less the identity.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let (board, tours) = (&self.question.board, &self.tours);
        let all = match self.squares() {
            ..=MAX_SHIFTED_SQUARES => board.symmetries_with_shifts(),
            _ => board.symmetries(),
        };
        let plain = tours.graph == *tours.moves.graph();
        let permutations = all.iter().skip(1).map(|symmetry| tours.moves.permutation(symmetry));
        permutations.filter(|images| plain || tours.graph.has_symmetry(images)).collect()
    }
}

/// The jobs that count the tours fixed by symmetries.
pub(crate) fn symmetry_jobs(burnside: Option<&Burnside>) -> Vec<Job> {
    let job = |(index, problem): (usize, &Problem)| {
        let job = Job::new(String::new(), problem.clone());
        Job { label: format!("symmetry term {} ({})", index + 1, job.fingerprint()), ..job }
    };
    burnside.into_iter().flat_map(Burnside::problems).enumerate().map(job).collect()
}

/// Puts together the results of [`symmetry_jobs`].
pub(crate) fn fixed_tours(
    burnside: &Burnside,
    counted: Vec<Counted>,
    watcher: &dyn Watcher,
) -> Result<Fixed, Error> {
    let mut counts = counted.into_iter().map(|counted| counted.cycles);
    burnside.fixed(watcher, &mut |_| counts.next().ok_or_else(|| inconsistent("a term is missing")))
}
