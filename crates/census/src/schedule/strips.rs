//! The counts of many lengths of a strip, from one sweep of the longest.

use std::collections::BTreeMap;

use knights_board::{Stopped, Watcher};
use knights_frontier::{self as frontier, Strip};
use num_bigint::BigUint;
use serde_json::json;

use crate::engines::journal::Journal;
use crate::reduce::cycles::{less_closable, with_hub};
use crate::reduce::job::Job;
use crate::reduce::reduction::Recipe;
use crate::schedule::budget::{Cost, sweep_error};
use crate::schedule::portion::Share;
use crate::schedule::scheduler::{Run, agree};
use crate::schedule::task::split;
use crate::store::Split;
use crate::{Engine, Error, Kind, Prediction, Question, Receipt, TourGraph};

type Rows<'a> = &'a mut dyn FnMut(usize, &BigUint) -> Result<(), Error>;

/// The sweeps behind a table. Strictly open tours need the closed ones too, and a check does it
/// all again.
pub(crate) struct Strips<'a> {
    questions: &'a [Question],
    /// Of the longest board.
    tours: TourGraph,
    first: Route,
    second: Option<Route>,
}

struct Route {
    closable: Option<Sweep>,
    main: Sweep,
}

struct Sweep {
    strip: Strip,
    split: Split,
    cost: Cost,
}

impl<'a> Strips<'a> {
    /// Plans the sweeps, if the questions allow them.
    pub(crate) fn new(questions: &'a [Question], run: &Run) -> Result<Option<Strips<'a>>, Error> {
        if !matches!(run.options.engine, Engine::Auto | Engine::Frontier) || !lengthen(questions) {
            return Ok(None);
        }
        let tours = Recipe::new(&questions[questions.len() - 1])?.tours;
        let mut cycles = tours.problem();
        cycles.orders = tours.moves.column_orders();
        if !tours.has_fit_ends() || run.options.check && cycles.orders.len() < 2 {
            return Ok(None);
        }
        let (ends, all) = (tours.fixed_ends(), Vec::from_iter(0..tours.graph.vertex_count()));
        let closed = Job::new("table of closed tours".to_owned(), cycles.clone());
        let open = || Job::new("table of open tours".to_owned(), with_hub(cycles, &ends, &all));
        let (closable, main) = match tours.kind {
            Kind::Closed => (None, closed),
            Kind::StrictlyOpen if ends.len() < 2 => (Some(closed), open()),
            _ => (None, open()),
        };
        let sizes: Vec<usize> = questions.iter().map(|row| row.board.square_count()).collect();
        let plan = |job: &Job, unlike: Option<&Sweep>| {
            let mut job = job.clone();
            if let Some(other) = unlike {
                job.label = format!("check of {}", job.label);
                job.problem.orders.retain(|order| order != other.strip.order());
            }
            Sweep::new(&job, &sizes, run)
        };
        let route = |unlike: Option<&Route>| -> Result<Route, Error> {
            let other = unlike.and_then(|route| route.closable.as_ref());
            let closable = closable.as_ref().map(|job| plan(job, other)).transpose()?;
            Ok(Route { closable, main: plan(&main, unlike.map(|route| &route.main))? })
        };
        let first = route(None)?;
        let second = run.options.check.then(|| route(Some(&first))).transpose()?;
        Ok(Some(Strips { questions, tours, first, second }))
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep> {
        let routes = [&self.first].into_iter().chain(&self.second);
        routes.flat_map(|route| route.closable.iter().chain([&route.main]))
    }

    pub(crate) fn cost(&self) -> Cost {
        self.sweeps().map(|sweep| sweep.cost).sum()
    }

    pub(crate) fn has_begun(&self, run: &Run) -> bool {
        run.folder.is_some_and(|folder| self.sweeps().any(|s| folder.saved_on(&s.split).is_some()))
    }

    pub(crate) fn prediction(&self, run: &Run) -> Prediction {
        let describe = |sweep: &Sweep| format!("{}: one sweep, column by column", sweep.split.job);
        let plan = self.sweeps().map(describe).collect();
        Prediction { plan, ..run.budget.prediction(self.cost(), Engine::Frontier, run.options) }
    }

    pub(crate) fn count(
        &self,
        run: &Run,
        receipt: &mut Receipt,
        row: &mut dyn FnMut(usize, &BigUint) -> Result<(), Stopped>,
    ) -> Result<(), Error> {
        let prediction = self.prediction(run);
        prediction.accept()?;
        run.folder.map(|folder| folder.claim(run.watcher)).transpose()?;
        receipt.engine = prediction.engine;
        receipt.plan.extend(prediction.plan);
        let (mut share, total) = (Share::none(run.watcher), prediction.cpu_seconds);
        let mut follow = |route: &Route, rows: Rows| {
            let mut closed = Vec::new();
            if let Some(sweep) = &route.closable {
                let watcher = share.next(sweep.cost.cpu_seconds, total);
                sweep.count(run, watcher, receipt, &mut |_, count| {
                    closed.push(count.clone());
                    Ok(())
                })?;
            }
            let watcher = share.next(route.main.cost.cpu_seconds, total);
            route.main.count(run, watcher, receipt, &mut |index, cycles| {
                rows(index, &self.by_convention(index, cycles, closed.get(index))?)
            })
        };
        let mut counts = Vec::new();
        follow(&self.first, &mut |index, count| {
            counts.extend(self.second.as_ref().map(|_| count.clone()));
            Ok(row(index, count)?)
        })?;
        let Some(second) = &self.second else { return Ok(()) };
        follow(second, &mut |index, count| {
            agree(&format!("tours of {}", self.questions[index].board), &counts[index], count)
        })
    }

    fn by_convention(
        &self,
        index: usize,
        cycles: &BigUint,
        closed: Option<&BigUint>,
    ) -> Result<BigUint, Error> {
        let (question, tours) = (&self.questions[index], &self.tours);
        let Some(closed) = closed else {
            return Ok(tours.directed(cycles, question.is_directed()));
        };
        let cuts = tours.cuts(question.board.square_count(), tours.from.or(tours.to));
        Ok(tours.directed(&less_closable(cycles, closed, cuts)?, question.is_directed()))
    }
}

/// Whether each question is the one before it on a board with more columns.
fn lengthen(questions: &[Question]) -> bool {
    let Some(first) = questions.first().filter(|_| questions.len() > 1) else { return false };
    let convention = first.convention();
    let alike = |row: &Question| {
        row.board.is_rectangle()
            && !row.distinct
            && (row.board.rows(), &row.piece) == (first.board.rows(), &first.piece)
            && row.convention() == convention
    };
    questions.iter().all(alike)
        && questions.is_sorted_by(|a, b| a.board.columns() < b.board.columns())
}

impl Sweep {
    fn new(job: &Job, sizes: &[usize], run: &Run) -> Result<Sweep, Error> {
        let saved = run.folder.into_iter().flat_map(|f| f.saved(&job.label, Engine::Frontier));
        let resumed = saved.into_iter().find_map(|saved| {
            let order: Vec<usize> = serde_json::from_value(saved.split.scheme.clone()).ok()?;
            Strip::from_order(&job.problem, sizes, &order).ok()
        });
        let fresh = || Strip::new(&job.problem, sizes, &Share::none(run.watcher));
        let strip = resumed.map_or_else(fresh, Ok).map_err(sweep_error)?;
        let cost = run.budget.sweep_cost(|limits| strip.forecast(limits))?;
        let split = split(job, Engine::Frontier, sizes.len() as u64, json!(strip.order()));
        Ok(Sweep { strip, split, cost })
    }

    /// Gives every row once, in order, whether it is saved or has to be swept.
    fn count(
        &self,
        run: &Run,
        watcher: &dyn Watcher,
        receipt: &mut Receipt,
        rows: Rows,
    ) -> Result<(), Error> {
        let saved = run.folder.and_then(|folder| folder.saved_on(&self.split));
        let (none, length) = (BTreeMap::new(), self.split.units as usize);
        let mut relay = Relay { saved: saved.map_or(&none, |saved| &saved.rows), next: 0, rows };
        receipt.resumed |= !relay.saved.is_empty();
        receipt.earlier_cpu_seconds += saved.map_or(0.0, |saved| saved.cpu_seconds);
        relay.pass_saved()?;
        let journal = run.folder.map(|folder| Journal::new(folder, &self.split, watcher));
        let mut failure = None;
        let mut sweep = |relay: &mut Relay, until: usize, layers: &mut dyn frontier::Journal| {
            self.strip.count(run.budget.limits(), layers, watcher, &mut |index, count| {
                let fresh = Some(&count).filter(|_| index == relay.next);
                journal.as_ref().inspect(|journal| journal.row(index, fresh));
                if let Some(count) = fresh {
                    failure = relay.pass(count).err();
                }
                if failure.is_some() || until < length && relay.next >= until {
                    Err(Stopped)
                } else {
                    Ok(())
                }
            })
        };
        let mut outcome = Ok(None);
        // Rows before the saved layer were lost with a damaged file: sweep just as far as them.
        let before_layer = saved.map_or(0, |saved| saved.rows_before_layer());
        if relay.next < before_layer {
            outcome = match sweep(&mut relay, before_layer, &mut ()) {
                Err(frontier::Error::Stopped) if relay.next >= before_layer => Ok(None),
                other => other.map(Some).map_err(sweep_error),
            };
            journal.as_ref().map(Journal::save_rows);
        }
        if relay.next < length && outcome.is_ok() {
            outcome = match &journal {
                Some(journal) => journal.attend(|layers| sweep(&mut relay, length, layers)),
                None => sweep(&mut relay, length, &mut ()).map_err(sweep_error),
            }
            .map(Some);
        }
        failure.map_or(Ok(()), Err)?;
        receipt.resumed |= journal.is_some_and(|journal| journal.resumed.get());
        if let Some(tally) = outcome? {
            receipt.add(&Receipt {
                states: tally.states,
                slices: tally.slices,
                ..Receipt::default()
            });
        }
        if relay.next < length {
            return Err(crate::reduce::job::inconsistent("the sweep ended before the table did"));
        }
        Ok(())
    }
}

/// Passes rows on in order, with the saved ones in their places.
struct Relay<'a> {
    saved: &'a BTreeMap<usize, BigUint>,
    next: usize,
    rows: Rows<'a>,
}

impl Relay<'_> {
    fn pass(&mut self, count: &BigUint) -> Result<(), Error> {
        (self.rows)(self.next, count)?;
        self.next += 1;
        self.pass_saved()
    }

    fn pass_saved(&mut self) -> Result<(), Error> {
        while let Some(count) = self.saved.get(&self.next) {
            (self.rows)(self.next, count)?;
            self.next += 1;
        }
        Ok(())
    }
}
