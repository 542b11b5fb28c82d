//! The two sweeps over a hash map. Each is a single unit, which is saved when it is finished.

use std::ops::Range;

use knights_board::Watcher;
use knights_frontier::{self as frontier, Labelled};
use num_bigint::BigUint;

use super::journal::Journal;
use super::plan::{Plan, Planning, Rows, Work};
use super::sweep;
use crate::model::budget::{Budget, Cost};
use crate::reduce::Job;
use crate::store::Scheme;
use crate::{Error, Receipt};

/// A state of the plain sweep in its hash map, with room for the map to grow.
const PLAIN_STATE_BYTES: u64 = 256;
const PLAIN_MEMORY: u64 = 8 << 20;
/// The plain sweep has no model of its own. It is taken to be this much slower than the other.
const PLAIN_SLOWDOWN: f64 = 100.0;

enum OnePiece {
    Plain(frontier::Problem, Cost),
    Labelled(Labelled),
}

pub(super) fn plain(job: &Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    let fast = sweep::plan(job, &Planning { patience: f64::INFINITY, folder: None, ..*planning })?;
    let seconds = fast
        .cost(std::slice::from_ref(&(0..fast.units())), &Budget::AMPLE, planning.watcher)?
        .cpu_seconds;
    let cost =
        Cost { cpu_seconds: seconds * PLAIN_SLOWDOWN, memory: PLAIN_MEMORY, ..Cost::default() };
    Ok(Box::new(OnePiece::Plain(sweep::problem(job), cost)))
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
            OnePiece::Plain(_, cost) => Ok(*cost),
            OnePiece::Labelled(sweep) => sweep::cost(budget, |_| Ok(sweep.forecast())),
        }
    }

    fn run(&self, work: &Work, receipt: &mut Receipt, _: Rows) -> Result<Vec<BigUint>, Error> {
        let tally = Journal::new(work).attend(receipt, |journal, watcher| {
            let tally = match self {
                OnePiece::Plain(problem, _) => {
                    let states = usize::try_from(work.budget.memory / PLAIN_STATE_BYTES);
                    frontier::count_plainly(problem, states.unwrap_or(usize::MAX), watcher)?
                }
                OnePiece::Labelled(sweep) => sweep.count(work.budget.room(), watcher)?,
            };
            journal.slice_done(0..1, &tally.count)?;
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
}
