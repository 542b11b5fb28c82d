//! Runs a course on whole layers, which is quicker than stages while they are small.

use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::counts::join::Joiner;
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::units::Units;
use crate::run::account::{Account, Memory};
use crate::run::executor::{Executor, Results};
use crate::run::layer::Layer;
use crate::run::meeting::meetings;
use crate::run::saved::snapshot::Snapshot;
use crate::run::sweep::{Space, Sweeper};
use crate::run::workers;
use crate::{Error, Journal, Tally};

impl Executor<'_> {
    /// A strip holds one layer. A count holds its near half's, and then the one that serves as its far half.
    pub(super) fn on_whole_layers(
        &self,
        snapshot: Option<Snapshot>,
        journal: &mut dyn Journal,
        tally: &mut Tally,
        results: Results,
    ) -> Result<(), Error> {
        let Executor { planned, course, limits, watcher, report, .. } = *self;
        let room = course.cost.room(limits.memory);
        let account = Account::new(room.layer_bytes);
        let mut spaces: Vec<Space> = workers::spaces(room.workers);
        let mut sweeper =
            Sweeper { memory: &account, weights: &course.weights, watcher, spaces: &mut spaces };
        let (resumed_at, mut layers) = match snapshot {
            Some(saved) => (saved.steps, saved.layers(&account)?),
            None => (0, vec![Layer::start(&account)?]),
        };
        let units = planned.joined_units();
        // Saved layers number the near half's steps first.
        let legs: Vec<(usize, &Leg)> = match units {
            Some(_) => course.legs.iter().rev().enumerate().collect(),
            None => course.legs.iter().map(|leg| (0, leg)).collect(),
        };
        let (mut steps, mut seconds, mut rows) = (0, 0.0, 0);
        for (side, leg) in legs {
            if let Ending::Row { whole } = leg.ending {
                if steps >= resumed_at {
                    let mut closing = layers[0].clone();
                    for (step, live) in leg.steps.iter().zip(&leg.live[1..]) {
                        closing = sweeper.advance(closing, step, live, &|_| ())?;
                        tally.states += closing.states();
                    }
                    results(
                        rows,
                        closing.vector(whole).map(|row| row.count(0)).unwrap_or_default(),
                    )?;
                }
                rows += 1;
                continue;
            }
            if layers.len() == side {
                layers.push(Layer::start(&account)?);
            }
            for (at, step) in leg.steps.iter().enumerate() {
                let own_seconds = leg.sizes[at + 1].seconds();
                steps += 1;
                if steps > resumed_at {
                    if matches!(leg.ending, Ending::Join { shared, .. } if at == shared) {
                        layers.push(layers[side].clone());
                    }
                    let report = |share: f64| {
                        report(((seconds + share * own_seconds) / course.cost.seconds).min(1.0))
                    };
                    let source = std::mem::take(&mut layers[side]);
                    layers[side] = sweeper.advance(source, step, &leg.live[at + 1], &report)?;
                    tally.states += layers[side].states();
                    Snapshot::offer(journal, &course.aim.units, steps, &layers)?;
                }
                seconds += own_seconds;
            }
        }
        drop(spaces);
        let Some(units) = units else { return Ok(()) };
        results(0, join(units, course, &layers, &account, room.workers, watcher, report)?)
    }
}

/// Joins the first of `layers` with the last.
pub(super) fn join(
    units: &Units,
    course: &Course,
    layers: &[Layer],
    memory: &dyn Memory,
    threads: usize,
    watcher: &dyn Watcher,
    report: &(dyn Fn(f64) + Sync),
) -> Result<BigUint, Error> {
    let swept = 1.0 - course.cost.join_seconds / course.cost.seconds;
    let tasks = Vec::from_iter(layers[0].chunks.iter().map(|chunk| chunk.contents()));
    let (total, done) = (tasks.len() as f64, AtomicUsize::new(0));
    let mut joiners: Vec<Joiner> = workers::spaces(threads);
    workers::run_in_order(tasks, &mut joiners, watcher, |joiner, near| {
        let far = |pattern| layers[layers.len() - 1].vector(pattern);
        for meeting in meetings(units, &course.aim.units, near, far) {
            let _scratch = meeting.scratch(memory)?;
            meeting.add_to(joiner, units);
        }
        report(swept + (1.0 - swept) * (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / total);
        Ok(())
    })?;
    Ok(joiners.iter_mut().map(Joiner::finish).sum())
}
