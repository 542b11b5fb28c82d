//! Exactly uniform cycles.
//!
//! Draw a number below the count of cycles, and find the states in which that cycle crosses the cut.
//! From there, walk back through the layers, each time to a source in proportion to its count.
//!
//! A seed must mean the same cycles however the units are cut into passes. So a cycle first draws its *lot*, in
//! proportion to the cycles there, and the rest happens within that lot. A lot is one unit or, for a
//! sweep too small ever to need passes, all of them.

use std::ops::Range;

use knights_board::Watcher;
use num_bigint::BigUint;
use num_traits::Zero;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::counts::join::Joiner;
use crate::patterns::step::{Star, Step};
use crate::plan::course::{Aim, Course};
use crate::plan::passes::Purpose;
use crate::run::back::crossing::{Crossing, Entry, Sought};
use crate::run::back::retrace::{Keeping, Retrace};
use crate::run::layer::Layer;
use crate::run::meeting::{Meeting, meetings};
use crate::run::queue::advised;
use crate::run::workers;
use crate::{Error, Limits, Plan};

/// What the table of meetings takes for each pattern of the cut.
const MEETING_BYTES: f64 = 48.0;
/// Meetings are counted in runs of this many. Only a run that a cycle falls in is looked into.
const RUN: usize = 128;
/// A sweep whose kept layers take no more than this is one lot.
const ONE_LOT_BYTES: f64 = 32e6;

/// Lots, each with the number of its cycles.
type Lots = Vec<(u64, BigUint)>;

/// What every sweep for a sample is given.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    /// Whether each unit is a lot.
    by_unit: bool,
    /// Whether the sweep only counts the lots, and so need keep no layer.
    counts_only: bool,
    limits: Limits,
    watcher: &'a dyn Watcher,
}

/// One cycle in the making, with its own stream of random numbers.
struct Walker {
    random: ChaCha8Rng,
    /// Its place in the sample.
    place: usize,
    lot: u64,
    /// The pattern and rank that each half has been walked back to.
    states: [(u64, u64); 2],
    edges: [Vec<usize>; 2],
    /// Whether the far half is walked as its mirror image.
    is_turned: bool,
}

impl Plan {
    /// Exactly uniform cycles, each as its edges in no order; none if there is no cycle.
    pub fn sample(
        &self,
        how_many: usize,
        seed: u64,
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let pricing =
            |course: &Course, limits: Limits| keeping(course).least().forecast(limits.memory);
        let whole = self.whole(watcher)?;
        let by_unit = keeping(&whole).least().layer_bytes > ONE_LOT_BYTES;
        let drawing = Drawing { by_unit, counts_only: false, limits, watcher };
        let needed = pricing(&whole, limits).memory;
        drop(whole);
        if !by_unit && needed > limits.memory {
            return Err(Error::Memory { needed });
        }
        let mut passes =
            self.passes(&(0..self.units()), limits, Purpose::Other(pricing), watcher)?;
        loop {
            match self.sample_passes(&passes, how_many, seed, drawing) {
                Err(overflow @ Error::Memory { .. }) => {
                    let halves = |pass| self.halved(pass).map_or(vec![pass.clone()], Vec::from);
                    let finer: Vec<_> = passes.iter().flat_map(halves).collect();
                    if finer.len() == passes.len() || !by_unit {
                        return Err(advised(overflow, limits));
                    }
                    passes = finer;
                }
                done => return done,
            }
        }
    }

    fn sample_passes(
        &self,
        passes: &[Range<u64>],
        how_many: usize,
        seed: u64,
        drawing: Drawing,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let mut walked = Vec::new();
        if let [units] = passes {
            walked = self.walk_pass(units, drawing, |lots| draw_lots(lots, how_many, seed))?;
        } else {
            let mut all = Lots::new();
            for units in passes {
                self.walk_pass(units, Drawing { counts_only: true, ..drawing }, |lots| {
                    all.extend(lots);
                    Vec::new()
                })?;
            }
            let mut waiting = draw_lots(all, how_many, seed);
            for units in passes {
                let own =
                    Vec::from_iter(waiting.extract_if(.., |walker| units.contains(&walker.lot)));
                if !own.is_empty() {
                    walked.extend(self.walk_pass(units, drawing, |_| own)?);
                }
            }
        }
        walked.sort_unstable_by_key(|walker| walker.place);
        Ok(walked.into_par_iter().map(|walker| self.whole_cycle(walker)).collect())
    }

    /// Sweeps a pass, tells `enter` its lots, and walks the walkers that this gives back to the
    /// start of both halves.
    fn walk_pass(
        &self,
        units: &Range<u64>,
        drawing: Drawing,
        enter: impl FnOnce(Lots) -> Vec<Walker>,
    ) -> Result<Vec<Walker>, Error> {
        let Drawing { limits, watcher, .. } = drawing;
        let course = &*self.course(Aim::pass(units), watcher)?;
        let report = |share| watcher.progress(share);
        let keeping = Keeping { goes_back: !drawing.counts_only, ..keeping(course) };
        let (mut retrace, last) = Retrace::sweep(self, keeping, limits.memory, watcher, &report)?;
        let mut walkers = self.meet(course, last.each_ref(), retrace.threads(), drawing, enter)?;
        if walkers.is_empty() {
            return Ok(walkers);
        }
        drop(last);

        for half in 0..self.halves.len() {
            let (stars, steps) = (&self.halves[half].stars, &self.halves[half].steps);
            let sides = if self.scheme.swap.is_some() { 0..2 } else { half..half + 1 };
            while let Some((first, layers)) = retrace.earlier(half)? {
                walkers.par_iter_mut().try_for_each(|walker| {
                    for (at, layer) in layers.iter().enumerate().rev() {
                        let shared = first + at < self.halves[half].shared;
                        sides.clone().filter(|&side| side == 0 || shared).for_each(|side| {
                            walker.step_back(side, &stars[first + at], &steps[first + at], layer)
                        });
                    }
                    watcher.check()
                })?;
            }
        }
        Ok(walkers)
    }

    /// Counts the cycles of each lot, and gives each walker that then enters two states of its lot
    /// that form one loop.
    fn meet(
        &self,
        course: &Course,
        layers: [&Layer; 2],
        threads: usize,
        drawing: Drawing,
        enter: impl FnOnce(Lots) -> Vec<Walker>,
    ) -> Result<Vec<Walker>, Error> {
        let Drawing { by_unit, watcher, .. } = drawing;
        let entry = |Meeting { patterns, weight, .. }| Entry {
            lot: if by_unit { self.units.role(patterns[0]).unit() } else { 0 },
            patterns,
            weight,
        };
        let by_chunk = layers[0].chunks.iter().flat_map(|chunk| {
            meetings(&self.units, &course.aim.units, chunk.contents(), |far| layers[1].vector(far))
        });
        let mut entries: Vec<Entry> = by_chunk.map(entry).collect();
        if by_unit {
            entries.par_sort_unstable_by_key(|entry| (entry.lot, entry.patterns));
        }
        let crossing = Crossing { layers, units: &self.units };
        let lots = entries.chunk_by(|a, b| a.lot == b.lot);
        let runs = Vec::from_iter(lots.flat_map(|lot| lot.chunks(RUN)));
        let mut joiners: Vec<Joiner> = workers::spaces(threads);
        let counts = workers::run_in_order(runs.clone(), &mut joiners, watcher, |joiner, run| {
            Ok(crossing.cycles(run, joiner))
        })?;
        // The number of each run's first cycle, and last the number of all.
        let starts = running_sums([BigUint::ZERO].into_iter().chain(counts).collect());
        let start = |lot: u64| &starts[runs.partition_point(|run| run[0].lot < lot)];
        let cycles = |lot: u64| start(lot + 1) - start(lot);
        let lots = runs.chunk_by(|a, b| a[0].lot == b[0].lot).map(|runs| runs[0][0].lot);
        let mut walkers = enter(lots.map(|lot| (lot, cycles(lot))).collect());

        let numbered = walkers.par_iter_mut().map(|Walker { random, lot, states, .. }| {
            (start(*lot) + below(&cycles(*lot), random), states)
        });
        let mut sought: Vec<Sought> = numbered.collect();
        sought.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let run_of = |sought: &Sought| starts.partition_point(|start| *start <= sought.0) - 1;
        let by_run = sought.chunk_by_mut(|a, b| run_of(a) == run_of(b)).collect();
        workers::run_in_order(by_run, &mut joiners, watcher, |joiner, sought: &mut [Sought]| {
            let at = run_of(&sought[0]);
            sought.iter_mut().for_each(|(number, _)| *number -= &starts[at]);
            crossing.find(runs[at], sought, joiner);
            Ok(())
        })?;
        for walker in &mut walkers {
            walker.is_turned = self.units.role(walker.states[0].0).is_turned();
        }
        Ok(walkers)
    }

    /// Only one of each set of symmetric meetings is drawn, so a random symmetry follows.
    fn whole_cycle(&self, walker: Walker) -> Vec<usize> {
        let Walker { mut random, edges: [mut edges, mut far], is_turned, .. } = walker;
        let turn = |edges: &mut [usize], images: &[usize]| {
            edges.iter_mut().for_each(|edge| *edge = self.problem.edge_image(images, *edge))
        };
        let mirror = self.scheme.mirror.as_ref().filter(|_| is_turned);
        self.scheme.swap.iter().chain(mirror).for_each(|images| turn(&mut far, images));
        edges.append(&mut far);
        for images in [&self.scheme.swap, &self.scheme.mirror].into_iter().flatten() {
            if random.random() {
                turn(&mut edges, images);
            }
        }
        edges
    }
}

impl Walker {
    fn step_back(&mut self, side: usize, star: &Star, step: &Step, layer: &Layer) {
        let (target, rank) = self.states[side];
        let (mut options, mut counts) = (Vec::new(), Vec::new());
        for choice in &step.choices {
            let Some(source) = choice.source(target) else { continue };
            let Some(vector) = layer.vector(source) else { continue };
            let op = choice.op(source, target);
            for from in op.sources(vector.pairs, rank) {
                options.push((choice, source, from));
                counts.push(vector.count(from));
            }
        }
        let (choice, source, from) = options[choose(counts, &mut self.random)];
        self.states[side] = (source, from);
        self.edges[side].extend(choice.taken.into_iter().flatten().map(|link| star.edge(link)));
    }
}

/// Walkers, each in a lot drawn in proportion to its cycles; none if there is no cycle.
fn draw_lots(mut lots: Lots, how_many: usize, seed: u64) -> Vec<Walker> {
    lots.retain(|(_, cycles)| !cycles.is_zero());
    let (lots, counts): (Vec<u64>, _) = lots.into_iter().unzip();
    let sums = running_sums(counts);
    let walker = |place: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(place as u64);
        let lot = lots[if lots.len() == 1 { 0 } else { place_among(&sums, &mut random) }];
        let (states, edges) = Default::default();
        Walker { random, place, lot, states, edges, is_turned: false }
    };
    (0..if lots.is_empty() { 0 } else { how_many }).map(walker).collect()
}

fn keeping(course: &Course) -> Keeping<'_> {
    let meetings = course.half(0).sizes[course.half(0).sizes.len() - 1].patterns;
    Keeping {
        course,
        accounted_bytes: 0.0,
        other_bytes: meetings * MEETING_BYTES,
        goes_back: true,
        is_sparing: false,
    }
}

/// A place among `counts`, in proportion to them. They are not all zero.
fn choose(counts: Vec<BigUint>, random: &mut ChaCha8Rng) -> usize {
    if counts.len() == 1 { 0 } else { place_among(&running_sums(counts), random) }
}

fn running_sums(mut counts: Vec<BigUint>) -> Vec<BigUint> {
    for at in 1..counts.len() {
        let (before, rest) = counts.split_at_mut(at);
        rest[0] += &before[at - 1];
    }
    counts
}

/// A place, in proportion to the counts that have these running sums.
fn place_among(sums: &[BigUint], random: &mut ChaCha8Rng) -> usize {
    let drawn = below(&sums[sums.len() - 1], random);
    sums.partition_point(|sum| *sum <= drawn)
}

fn below(bound: &BigUint, random: &mut ChaCha8Rng) -> BigUint {
    let limbs = bound.bits().div_ceil(32);
    loop {
        let drawn = BigUint::new((0..limbs).map(|_| random.random()).collect())
            >> (32 * limbs - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}
