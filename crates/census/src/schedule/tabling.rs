//! The work of a table: its first rows one by one, and the rest from one sweep where that is cheaper.

use std::ops::Range;

use num_bigint::BigUint;

use super::chooser::Purpose;
use super::scheduler::Scheduler;
use super::task::{Route, Schedule};
use super::worker::{Worker, agree};
use crate::engines::Rows;
use crate::model::budget::Cost;
use crate::reduce::{Reduction, StripReduction};
use crate::{Cause, Engine, Error, Family, Prediction, Question, Receipt, Refusal, Series};

/// A sweep of the strip that is predicted to take less than this is not compared with anything.
const NEGLIGIBLE_SECONDS: f64 = 0.5;
/// Up to this many times its breadth, a strip's rows may be cheaper one by one.
const NEARLY_SQUARE: usize = 2;
/// Past this many, they are no way round a shared sweep that is past a limit.
const LONG: usize = 4;

/// The last rows of a table, which share their sweeps.
struct Shared {
    first_row: usize,
    strip: StripReduction,
    schedule: Schedule,
}

impl Scheduler<'_> {
    pub(crate) fn table(&self, series: Series, row: Rows) -> Result<Receipt, Error> {
        let shared = self.share_sweeps(series, Purpose::Count)?;
        let mut receipt = Receipt::default();
        let mut routes = Vec::new();
        let mut book = |part: Receipt| {
            receipt.add(&part);
            if part.engine.is_some() {
                receipt.plan.extend(part.plan);
                routes.extend(part.checked_by);
            }
        };
        for index in alone(series, shared.as_ref()) {
            let question = &series.question(index)?;
            let scoped = self.for_row(index, question);
            let report = self.reduce(question).and_then(|reduction| scoped.count(reduction));
            let report = report.map_err(|error| about(index, question, error))?;
            row(index, &report.count)?;
            book(report.receipt);
        }
        if let Some(shared) = &shared {
            let mut worker = self.start(&shared.schedule)?;
            let mut counts = Vec::new();
            shared.follow(&shared.schedule.main.first, &mut worker, &mut |index, count| {
                counts.extend(self.check.then(|| count.clone()));
                row(index, count)
            })?;
            if let Some(second) = &shared.schedule.main.second {
                shared.follow(second, &mut worker, &mut |index, count| {
                    let found = &counts[index - shared.first_row];
                    // Only a fault is worth building the row's board for.
                    if found != count {
                        agree(
                            &format!("tours of {}", series.question(index)?.place),
                            found,
                            count,
                        )?;
                    }
                    Ok(())
                })?;
                worker.receipt.checked_by = Some("a sweep in another order".to_owned());
            }
            book(worker.receipt);
        }
        routes.sort();
        routes.dedup();
        receipt.checked_by = (!routes.is_empty()).then(|| routes.join(" or "));
        Ok(receipt)
    }

    pub(crate) fn predict_table(&self, series: Series) -> Result<Prediction, Error> {
        let shared = self.share_sweeps(series, Purpose::Predict)?;
        let mut parts = Vec::new();
        for index in alone(series, shared.as_ref()) {
            let question = &series.question(index)?;
            let scoped = self.within(format!("{}: ", question.place));
            let part = self.reduce(question).and_then(|reduction| scoped.predict(&reduction));
            let mut part = part.map_err(|error| about(index, question, error))?;
            part.refusal = part.refusal.map(|refusal| in_row(index, question, refusal));
            let is_last = part.refusal.is_some();
            parts.extend(Some(part).filter(|part| part.engine.is_some()));
            // The table ends at a refused row, and each of those after it takes seconds to plan.
            if is_last {
                break;
            }
        }
        parts.extend(shared.map(|shared| self.prediction(&shared.schedule)).transpose()?);
        let cost = |&Prediction { cpu_seconds, memory, disk, slices, .. }| Cost {
            cpu_seconds,
            memory,
            disk,
            slices,
        };
        let Cost { cpu_seconds, memory, disk, slices } = parts.iter().map(cost).sum();
        let refusal = parts.iter().find_map(|part| part.refusal.clone());
        Ok(Prediction {
            engine: parts.last().and_then(|part| part.engine),
            stages: parts.iter().map(|part| part.stages).fold(1, u64::max),
            plan: parts.into_iter().flat_map(|part| part.plan).collect(),
            disk,
            cpu_seconds,
            memory,
            slices,
            refusal,
            ..self.no_work()
        })
    }

    /// The limit that so much time passes, if it does.
    pub(crate) fn overtime(&self, cpu_seconds: f64) -> Option<Cause> {
        self.budget.excess(Cost { cpu_seconds, ..Cost::default() })
    }

    fn reduce(&self, question: &Question) -> Result<Reduction, Error> {
        self.on_graph(question).map(Reduction::new)
    }

    /// The schedules of a table, one at a time.
    pub(super) fn plan_table(
        &self,
        series: Series,
        take: &mut dyn FnMut(Schedule) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let shared = self.share_sweeps(series, Purpose::Count)?;
        for index in alone(series, shared.as_ref()) {
            let question = &series.question(index)?;
            let reduction = self.reduce(question)?;
            if reduction.evident().is_none() {
                let planned = self.for_row(index, question).plan(&reduction, Purpose::Count);
                planned
                    .and_then(|(schedule, _)| take(schedule))
                    .map_err(|error| about(index, question, error))?;
            }
        }
        shared.map_or(Ok(()), |shared| take(shared.schedule))
    }

    fn for_row(&self, index: usize, question: &Question) -> Self {
        self.within(format!("row {} ({}): ", index + 1, question.place))
    }

    fn within(&self, scope: String) -> Self {
        let mut scoped = self.clone();
        scoped.scope = scope;
        scoped
    }

    fn share_sweeps(&self, series: Series, purpose: Purpose) -> Result<Option<Shared>, Error> {
        let Some((family, sizes)) = series.members() else { return Ok(None) };
        // Boards of one or two squares follow rules of their own.
        let is_tiny = |&&size: &&u32| family.growth.square_count(size) < 3;
        let first_row = sizes.iter().take_while(is_tiny).count();
        let sizes = &sizes[first_row..];
        if !matches!(self.engine, Engine::Auto | Engine::Frontier) || !family.is_one_sweep(sizes)? {
            return Ok(None);
        }
        let longest = family.question(sizes[sizes.len() - 1])?;
        self.admit_board(&longest)?;
        let plan = || {
            let strip = StripReduction::new(&family, sizes, &longest, 1 + usize::from(self.check))?;
            let Some(strip) = strip else { return Ok(None) };
            let main = self.routes(&|_| Ok(strip.jobs()), 0, Engine::Frontier, purpose)?;
            // The rows are kept for a check, for a later sweep to subtract, and as they were saved.
            let sweeps = main.first.tasks.len();
            let lists =
                usize::from(self.check) + sweeps - 1 + sweeps * usize::from(self.budget.saves);
            let held = lists as u64 * strip.row_bytes();
            let schedule = self.schedule(Vec::new(), main, held, Purpose::Count)?;
            Ok(Some(Shared { first_row, strip, schedule }))
        };
        let has_begun = |schedule: &Schedule| {
            schedule
                .tasks()
                .any(|task| self.folder().is_some_and(|it| it.saved_on(&task.split).is_some()))
        };
        match plan() {
            Ok(shared) => Ok(shared.filter(|Shared { schedule, .. }| {
                // Parts that began without the shared sweep took the rows one by one.
                let has_parts = self.folder().is_some_and(|folder| !folder.parts.is_empty());
                has_begun(schedule)
                    || !has_parts && !self.are_cheaper_alone(&family, sizes, schedule.cost())
            })),
            Err(Error::Refused(why))
                if matches!(why.cause, Cause::Time { .. }) && is_longer(&family, sizes, LONG) =>
            {
                Err(why.into())
            }
            Err(Error::Refused(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A board by itself is swept along its longer side, in slices, and only to its middle. That can
    /// beat one sweep for all while the boards are nearly square.
    fn are_cheaper_alone(&self, family: &Family, sizes: &[u32], together: Cost) -> bool {
        if !self.budget.allows(together) {
            return !is_longer(family, sizes, LONG);
        }
        let mut left = together.cpu_seconds;
        if left < NEGLIGIBLE_SECONDS || is_longer(family, sizes, NEARLY_SQUARE) {
            return false;
        }
        sizes.iter().rev().all(|&size| {
            let alone = family.question(size).and_then(|it| self.predict(&self.reduce(&it)?));
            left -= alone.map_or(f64::INFINITY, |alone| alone.cpu_seconds);
            left > 0.0
        })
    }
}

impl Shared {
    /// Runs a route, and hands on each row as its last sweep passes it.
    fn follow(&self, route: &Route, worker: &mut Worker, rows: Rows) -> Result<(), Error> {
        let (main, before) = route.tasks.split_last().expect("a table has a job");
        let mut closed: Vec<BigUint> = Vec::new();
        for task in before {
            worker.run_rows(task, &mut |_, count| {
                closed.push(count.clone());
                Ok(())
            })?;
        }
        let mut pass = |index: usize, cycles: &BigUint| {
            rows(self.first_row + index, &self.strip.row(index, cycles, closed.get(index))?)
        };
        worker.run_rows(main, &mut pass).map(drop)
    }
}

/// Whether the last member is more than so many times as long as it is broad.
fn is_longer(Family { growth, .. }: &Family, sizes: &[u32], times: usize) -> bool {
    sizes.last().is_some_and(|&last| growth.lines(last) > times * growth.breadth(last))
}

/// The rows that share no sweep.
fn alone(series: Series, shared: Option<&Shared>) -> Range<usize> {
    0..shared.map_or(series.len(), |shared| shared.first_row)
}

fn in_row(index: usize, question: &Question, refusal: Refusal) -> Refusal {
    Refusal { row: Some((index, question.place.to_string())), ..refusal }
}

fn about(index: usize, question: &Question, error: Error) -> Error {
    match error {
        Error::Refused(refusal) => in_row(index, question, refusal).into(),
        Error::Disagreement(fault) => Error::Disagreement(format!("{}: {fault}", question.place)),
        other => other,
    }
}
