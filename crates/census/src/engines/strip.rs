//! The sweep of a strip, which passes every row of a table on its way. Its units are the rows.

use std::collections::BTreeMap;
use std::ops::Range;

use knights_board::{Stopped, Watcher};
use knights_frontier::{self as frontier, Strip};
use num_bigint::BigUint;

use super::journal::Journal;
use super::plan::{Assignment, PartEnd, Plan, Planning, Rows};
use super::sweep;
use crate::model::budget::{Budget, Cost};
use crate::model::error::inconsistent;
use crate::reduce::Job;
use crate::store::Scheme;
use crate::{Engine, Error, Receipt, StagePart};

struct StripSweep {
    strip: Strip,
    rows: usize,
}

pub(super) fn plan(job: &Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
    let problem = sweep::problem(job);
    let sizes = job.prefixes.as_deref().unwrap_or_default();
    let (allowance, watcher) = (planning.allowance(), planning.watcher);
    let mut saved =
        planning.folder().into_iter().flat_map(|it| it.saved(&job.label, Engine::Frontier));
    let resumed = saved.find_map(|saved| {
        let order: Vec<usize> = saved.split.scheme.read()?;
        Strip::from_order(&problem, sizes, &order, allowance, watcher).ok()
    });
    let strip = resumed.map_or_else(|| Strip::new(&problem, sizes, allowance, watcher), Ok);
    let strip = strip.map_err(|error| planning.failure(error))?;
    Ok(Box::new(StripSweep { strip, rows: sizes.len() }))
}

impl Plan for StripSweep {
    fn units(&self) -> u64 {
        self.rows as u64
    }

    fn scheme(&self) -> Scheme {
        Scheme::new(self.strip.order())
    }

    fn layout(&self) -> String {
        "one sweep, column by column".to_owned()
    }

    fn cost(&self, _: &[Range<u64>], budget: &Budget, _: &dyn Watcher) -> Result<Cost, Error> {
        sweep::cost(budget, |limits| self.strip.forecast(limits))
    }

    /// Gives every row once, in order, whether it is saved or has to be swept.
    fn run(
        &self,
        work: &Assignment,
        receipt: &mut Receipt,
        rows: Rows,
    ) -> Result<Vec<BigUint>, Error> {
        let saved = work.folder.and_then(|folder| folder.saved_on(work.split));
        let none = BTreeMap::new();
        let mut relay = Relay { saved: saved.map_or(&none, |saved| &saved.rows), next: 0, rows };
        receipt.resumed |= !relay.saved.is_empty();
        relay.pass_saved()?;
        let journal = Journal::new(work);
        let mut failure = None;
        let mut sweep = |relay: &mut Relay,
                         until,
                         layers: &mut dyn frontier::Journal,
                         watcher: &dyn Watcher| {
            self.strip.count(work.budget.limits(), layers, watcher, &mut |index, count| {
                let fresh = Some(&count).filter(|_| index == relay.next);
                journal.row(index, fresh);
                if let Some(count) = fresh {
                    failure = relay.pass(count).err();
                }
                // The stage files go as soon as the last row is out.
                if index + 1 == self.rows {
                    journal.save_rows()?;
                }
                let far_enough = until < self.rows && relay.next >= until;
                if failure.is_some() || far_enough { Err(Stopped) } else { Ok(()) }
            })
        };
        let mut outcome = Ok(frontier::Tally::default());
        // Rows before the saved layer were lost with a damaged file: sweep just as far as them.
        let before_layer = saved.map_or(0, |saved| saved.rows_before_layer());
        if relay.next < before_layer {
            match sweep(&mut relay, before_layer, &mut (), work.watcher) {
                Err(frontier::Error::Stopped) if relay.next >= before_layer => {}
                other => outcome = other.map_err(|error| work.budget.failure(error)),
            }
            journal.save_rows().ok();
        }
        if relay.next < self.rows && outcome.is_ok() {
            outcome = journal
                .attend(receipt, |layers, watcher| sweep(&mut relay, self.rows, layers, watcher));
        }
        failure.map_or(Ok(()), Err)?;
        sweep::book(outcome?, receipt);
        if relay.next < self.rows {
            return Err(inconsistent("the sweep ended before the table did"));
        }
        Ok(Vec::new())
    }

    fn stages(&self, budget: &Budget) -> u64 {
        self.strip.stages(budget.limits())
    }

    fn run_part(
        &self,
        part: StagePart,
        work: &Assignment,
        receipt: &mut Receipt,
    ) -> Result<PartEnd, Error> {
        sweep::run_part(part, work, receipt, |part, shelf| {
            self.strip.count_part(part, work.budget.limits(), shelf, work.watcher)
        })
    }

    fn alternative(&self, job: &mut Job, planning: &Planning) -> Result<Box<dyn Plan>, Error> {
        job.orders.retain(|order| order != self.strip.order());
        plan(job, planning)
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
