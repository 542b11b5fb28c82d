//! A sweep whose layers are wanted again, from the last to the first.
//!
//! Where they do not all fit, only every `stride`th is kept, and those between are made again.

use std::sync::Arc;

use knights_board::Watcher;

use crate::cost::model::Cost;
use crate::cost::size::Size;
use crate::plan::course::Course;
use crate::plan::passes::OUTGROWTH;
use crate::run::account::Account;
use crate::run::layer::Layer;
use crate::run::sweep::{Space, Sweeper};
use crate::run::workers;
use crate::{Error, Plan};

/// What it costs to keep a pass's layers.
#[derive(Clone, Copy)]
pub(super) struct Keeping<'a> {
    pub(super) course: &'a Course,
    /// What their reader holds beside them: in the account, and apart from it.
    pub(super) accounted_bytes: f64,
    pub(super) other_bytes: f64,
    /// Whether the layers will be read at all.
    pub(super) goes_back: bool,
    /// Whether they may outgrow their prediction, so that few are kept and threads leave them room.
    pub(super) is_sparing: bool,
}

impl Keeping<'_> {
    fn cost(self, stride: usize) -> Cost {
        let halves = || self.course.legs.iter().map(|leg| &leg.sizes);
        let kept: f64 =
            halves().flat_map(|sizes| sizes.iter().step_by(stride)).map(Size::bytes).sum();
        let remade = halves()
            .flat_map(|sizes| sizes.chunks(stride))
            .map(|run| run[1..].iter().map(Size::bytes).sum())
            .fold(0.0, f64::max);
        let mut cost = self.course.cost;
        let passing = if stride == 1 { 0.0 } else { remade.max(cost.layer_bytes) };
        cost.layer_bytes = kept + self.accounted_bytes + self.other_bytes + passing;
        cost.layer_bytes *= if self.is_sparing { OUTGROWTH } else { 1.0 };
        cost
    }

    /// The stride that needs least memory: on a strip, the square root of its length.
    fn sparing_stride(self) -> usize {
        let root = self.course.half(0).sizes.len().isqrt();
        if self.cost(root).layer_bytes < self.cost(1).layer_bytes { root } else { 1 }
    }

    /// The cost in the least memory.
    pub(super) fn least(self) -> Cost {
        self.cost(self.sparing_stride())
    }

    /// The stride for a budget.
    fn stride(self, memory: u64) -> usize {
        let keeps_all = !self.is_sparing && self.cost(1).memory(memory) <= memory;
        if keeps_all { 1 } else { self.sparing_stride() }
    }

    /// The cost under a budget.
    pub(super) fn within(self, memory: u64) -> Cost {
        self.cost(self.stride(memory))
    }
}

pub(super) struct Retrace<'a> {
    plan: &'a Plan,
    course: &'a Course,
    pub(super) account: Arc<Account>,
    spaces: Vec<Space>,
    watcher: &'a dyn Watcher,
    stride: usize,
    /// For each half, the kept layers.
    milestones: Vec<Vec<Layer>>,
}

impl<'a> Retrace<'a> {
    /// Sweeps forwards, and gives the near and the far layer that meet. `report` hears the share
    /// of the count's time that has passed.
    pub(super) fn sweep(
        plan: &'a Plan,
        keeping: Keeping<'a>,
        memory: u64,
        watcher: &'a dyn Watcher,
        report: &dyn Fn(f64),
    ) -> Result<(Retrace<'a>, [Layer; 2]), Error> {
        let (course, stride) = (keeping.course, keeping.stride(memory));
        let mut room = keeping.cost(stride).room(memory);
        room.layer_bytes = room.layer_bytes.saturating_sub(keeping.other_bytes as u64);
        let (account, spaces) = (Account::new(room.layer_bytes), workers::spaces(room.workers));
        let (start, milestones) = (Layer::start(&account)?, Vec::new());
        let mut retrace = Retrace { plan, course, account, spaces, watcher, stride, milestones };
        let mut last = Vec::new();
        let mut seconds = 0.0;
        for half in 0..plan.halves.len() {
            let mut layer = start.clone();
            let mut milestones = Vec::new();
            for (at, size) in course.half(half).sizes[1..].iter().enumerate() {
                milestones.extend((keeping.goes_back && at % stride == 0).then(|| layer.clone()));
                last.extend((at == plan.halves[half].shared).then(|| layer.clone()));
                layer = retrace.advance(half, at, layer)?;
                seconds += size.seconds();
                report(seconds / course.cost.seconds);
            }
            retrace.milestones.push(milestones);
            last.insert(half, layer);
        }
        retrace.spaces = workers::spaces(room.workers);
        Ok((retrace, [last[0].clone(), last[last.len() - 1].clone()]))
    }

    /// As many as the budget has room for beside the account.
    pub(super) fn threads(&self) -> usize {
        self.spaces.len()
    }

    /// The latest run of a half's layers that has not been given yet, and the number of the step
    /// that reads its first. The layer after the last step is in no run.
    pub(super) fn earlier(&mut self, half: usize) -> Result<Option<(usize, Vec<Layer>)>, Error> {
        let Some(layer) = self.milestones[half].pop() else { return Ok(None) };
        let first = self.milestones[half].len() * self.stride;
        let end = (first + self.stride).min(self.plan.halves[half].steps.len());
        let mut layers = vec![layer];
        for at in first..end - 1 {
            layers.push(self.advance(half, at, layers[at - first].clone())?);
        }
        Ok(Some((first, layers)))
    }

    fn advance(&mut self, half: usize, at: usize, layer: Layer) -> Result<Layer, Error> {
        let step = &self.plan.halves[half].steps[at];
        let Retrace { plan, account, spaces, watcher, .. } = self;
        let mut sweeper =
            Sweeper { memory: account, weights: &plan.weights, watcher: *watcher, spaces };
        sweeper.advance(layer, step, &self.course.half(half).live[at + 1], &|_| ())
    }
}
