//! The two sweeps over a hash map. Each is a single unit, which is saved when it is finished.

use std::ops::Range;

use knights_board::Watcher;
use knights_frontier::{self as frontier, Labelled};
use num_bigint::BigUint;

use super::journal::Journal;
use super::plan::{Assignment, Plan, Planning, Rows};
use super::sweep;
use crate::model::budget::{Budget, Cost};
use crate::reduce::Job;
use crate::store::Scheme;
use crate::{Error, Receipt};

enum OnePiece {
    Plain(frontier::Problem, frontier::Forecast),
    Labelled(Labelled),
}

pub(super) fn plain(job: &Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    // A board that the fast sweep cannot plan is far beyond this one.
    sweep::plan(job, &Planning { storage: None, ..*planning })?;
    let problem = sweep::problem(job);
    let forecast = frontier::forecast_plainly(&problem, planning.budget.room(), planning.watcher);
    Ok(Box::new(OnePiece::Plain(
        problem,
        forecast.map_err(|error| planning.budget.failure(error))?,
    )))
}

pub(super) fn labelled(job: &Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    let voltages = job.voltages.as_ref().expect("only a job with voltages needs labels");
    let sweep =
        Labelled::new(&sweep::problem(job), voltages.modulus, &voltages.of_edge, planning.watcher);
    Ok(Box::new(OnePiece::Labelled(sweep.map_err(|error| planning.budget.failure(error))?)))
}

impl Plan for OnePiece {
    fn units(&self) -> u64 {
        1
    }

    fn scheme(&self) -> Scheme {
        Scheme::default()
    }

    fn layout(&self) -> String {
        match self {
            OnePiece::Plain(..) => "a sweep over a hash map".to_owned(),
            OnePiece::Labelled(sweep) => sweep.to_string(),
        }
    }

    fn cost(&self, _: &[Range<u64>], budget: &Budget, _: &dyn Watcher) -> Result<Cost, Error> {
        match self {
            OnePiece::Plain(_, forecast) => sweep::cost(budget, |_| Ok(*forecast)),
            OnePiece::Labelled(sweep) => sweep::cost(budget, |_| Ok(sweep.forecast())),
        }
    }

    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        _: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        let tally = Journal::new(work).attend(receipt, |journal, watcher| {
            let tally = match self {
                OnePiece::Plain(problem, _) => {
                    frontier::count_plainly(problem, usize::MAX, watcher)?
                }
                OnePiece::Labelled(sweep) => sweep.count(work.budget.room(), watcher)?,
            };
            journal.pass_done(0..1, &tally.count)?;
            Ok(tally)
        })?;
        Ok(sweep::book(tally, receipt))
    }

    fn alternative(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        job.orders.iter_mut().for_each(|order| order.reverse());
        match self {
            OnePiece::Plain(..) => plain(job, planning),
            OnePiece::Labelled(_) => labelled(job, planning),
        }
    }

    fn reordered(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        self.alternative(job, planning)
    }
}
