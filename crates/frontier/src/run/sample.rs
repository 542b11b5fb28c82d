//! Exactly uniform cycles.
//!
//! Draw a state of each half in proportion to its count, and keep the two if they form one loop: each
//! cycle is then as likely as any other. From there, walk back through the layers, each time to a
//! source in proportion to its count.

use knights_board::Watcher;
use num_bigint::BigUint;
use num_traits::Zero;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::cost::model::Cost;
use crate::counts::pairing::{form_one_loop, unrank};
use crate::counts::vector::Vector;
use crate::patterns::step::{Star, Step};
use crate::plan::whole::Slice;
use crate::run::layer::Layer;
use crate::run::meeting::{Meeting, meetings, renumbering};
use crate::run::sweep::Sweeper;
use crate::{Error, Limits, Plan};

/// What the table of meetings takes for each pattern of the cut.
const MEETING_BYTES: f64 = 48.0;

/// One cycle in the making, with its own stream of random numbers.
struct Walker {
    random: ChaCha8Rng,
    slice: usize,
    /// The pattern and rank that each half has been walked back to.
    states: [(u64, u64); 2],
    edges: [Vec<usize>; 2],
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
        let pricing = |slice: &Slice, limits: Limits| {
            keeping(slice, sparing_stride(slice)).forecast(limits.memory)
        };
        let mut slices = self.slices(&(0..self.units()), limits, &pricing, watcher)?;
        loop {
            match self.sample_slices(&slices, how_many, seed, limits, watcher) {
                Err(Error::Memory { needed }) => {
                    let halves = |slice| self.halved(slice).map_or(vec![slice.clone()], Vec::from);
                    let finer: Vec<_> = slices.iter().flat_map(halves).collect();
                    if finer.len() == slices.len() {
                        return Err(Error::Memory {
                            needed: needed.saturating_add(limits.memory / 2),
                        });
                    }
                    slices = finer;
                }
                done => return done,
            }
        }
    }

    fn sample_slices(
        &self,
        slices: &[std::ops::Range<u64>],
        how_many: usize,
        seed: u64,
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Vec<usize>>, Error> {
        // A lone slice needs no count to be chosen.
        let mut counts = vec![BigUint::from(1u8)];
        if slices.len() > 1 {
            let count = |slice| {
                Ok(self.count(std::slice::from_ref(slice), limits, &mut (), watcher)?.count)
            };
            counts = slices.iter().map(count).collect::<Result<_, Error>>()?;
        }
        if counts.iter().all(Zero::is_zero) {
            return Ok(Vec::new());
        }
        let walker = |stream: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(stream as u64);
            let slice = choose(&counts, &mut random);
            Walker { random, slice, states: Default::default(), edges: Default::default() }
        };
        let mut walkers: Vec<Walker> = (0..how_many).map(walker).collect();
        for (at, units) in slices.iter().enumerate() {
            let mut chosen: Vec<&mut Walker> =
                walkers.iter_mut().filter(|walker| walker.slice == at).collect();
            if !chosen.is_empty()
                && !self.walk_slice(
                    &*self.slice(units.clone(), watcher)?,
                    &mut chosen,
                    limits,
                    watcher,
                )?
            {
                return Ok(Vec::new());
            }
        }
        Ok(walkers.into_par_iter().map(|walker| self.whole_cycle(walker)).collect())
    }

    /// Walks every walker to the start of both halves, unless the slice has no cycle.
    fn walk_slice(
        &self,
        slice: &Slice,
        walkers: &mut [&mut Walker],
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<bool, Error> {
        let roomy = keeping(slice, 1).memory(limits.memory) <= limits.memory;
        let stride = if roomy { 1 } else { sparing_stride(slice) };
        let mut sweeper =
            Sweeper::new(keeping(slice, stride).room(limits.memory), &self.weights, watcher);
        let start = Layer::start(&sweeper.meter)?;
        let mut advance = |half: usize, at: usize, layer: &Layer| {
            sweeper.advance(
                layer.clone(),
                &self.halves[half].route.steps[at],
                &slice.live[half][at + 1],
                &|_| (),
            )
        };
        let (mut kept, mut last, mut seconds) = (Vec::new(), Vec::new(), 0.0);
        for (half, sizes) in slice.sizes.iter().enumerate() {
            let (mut layer, mut milestones) = (start.clone(), Vec::new());
            for (at, size) in sizes[1..].iter().enumerate() {
                milestones.extend((at % stride == 0).then(|| layer.clone()));
                last.extend((at == self.halves[half].shared).then(|| layer.clone()));
                layer = advance(half, at, &layer)?;
                seconds += size.seconds();
                watcher.progress(seconds / slice.cost.seconds);
            }
            kept.push(milestones);
            last.insert(half, layer);
        }
        if !self.meet(slice, &last, walkers, limits, watcher)? {
            return Ok(false);
        }
        drop(last);

        for (half, milestones) in kept.into_iter().enumerate() {
            let (stars, steps) = (&self.halves[half].stars, &self.halves[half].route.steps);
            let sides = if self.scheme.swap.is_some() { 0..2 } else { half..half + 1 };
            for (milestone, layer) in milestones.into_iter().enumerate().rev() {
                let first = milestone * stride;
                let mut layers = vec![layer];
                for at in first..(first + stride).min(steps.len()) - 1 {
                    layers.push(advance(half, at, &layers[at - first])?);
                }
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
        Ok(true)
    }

    /// Gives each walker two states that form one loop, unless there are none.
    fn meet(
        &self,
        slice: &Slice,
        last: &[Layer],
        walkers: &mut [&mut Walker],
        limits: Limits,
        watcher: &dyn Watcher,
    ) -> Result<bool, Error> {
        if self.join(slice, last, limits, watcher, &|_| ())?.is_zero() {
            return Ok(false);
        }
        let running = |sum: &mut BigUint, (patterns, mass): ([u64; 2], BigUint)| {
            *sum += mass;
            Some((patterns, sum.clone()))
        };
        let mass = |meeting: Meeting| {
            (
                meeting.patterns,
                total(meeting.vectors[0]) * total(meeting.vectors[1]) * meeting.weight,
            )
        };
        let by_chunk = last[0].chunks.par_iter().flat_map_iter(|chunk| {
            let far = |pattern| last[last.len() - 1].vector(pattern);
            meetings(&self.units, &slice.units, &chunk.contents, far).map(mass)
        });
        let masses: Vec<_> =
            by_chunk.collect::<Vec<_>>().into_iter().scan(BigUint::ZERO, running).collect();
        let whole = &masses[masses.len() - 1].1;
        walkers.par_iter_mut().try_for_each(|walker| {
            loop {
                watcher.check()?;
                let drawn = below(whole, &mut walker.random);
                let patterns = masses[masses.partition_point(|(_, mass)| *mass <= drawn)].0;
                let layers = [&last[0], &last[last.len() - 1]];
                let vectors = [0, 1]
                    .map(|side| layers[side].vector(patterns[side]).expect("a meeting has counts"));
                let ranks = vectors.map(|vector| draw_rank(vector, &mut walker.random));
                let ends = renumbering(&self.units, patterns);
                if form_one_loop(ends.pairs, &unrank(ends.pairs, ranks[0]), &ends.mates(ranks[1])) {
                    walker.states = [(patterns[0], ranks[0]), (patterns[1], ranks[1])];
                    return Ok::<_, Error>(());
                }
            }
        })?;
        Ok(true)
    }

    /// Only one of each set of symmetric meetings is drawn, so a random symmetry follows.
    fn whole_cycle(&self, walker: Walker) -> Vec<usize> {
        let Walker { mut random, edges: [mut edges, mut far], .. } = walker;
        let turn = |edges: &mut [usize], images: &[usize]| {
            edges.iter_mut().for_each(|edge| *edge = self.problem.edge_image(images, *edge))
        };
        if let Some(swap) = &self.scheme.swap {
            turn(&mut far, swap);
        }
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
        let (choice, source, from) = options[choose(&counts, &mut self.random)];
        self.states[side] = (source, from);
        self.edges[side].extend(choice.taken.into_iter().flatten().map(|link| star.edge(link)));
    }
}

/// The cost of a slice when every `stride`th layer is kept, and those between are made again.
fn keeping(slice: &Slice, stride: usize) -> Cost {
    let bytes =
        |sizes: &[crate::cost::size::Size]| sizes.iter().map(|size| size.bytes()).sum::<f64>();
    let kept: f64 = slice
        .sizes
        .iter()
        .flat_map(|sizes| sizes.iter().step_by(stride))
        .map(|size| size.bytes())
        .sum();
    let remade = slice
        .sizes
        .iter()
        .flat_map(|sizes| sizes.chunks(stride))
        .map(|run| bytes(&run[1..]))
        .fold(0.0, f64::max);
    let meetings = slice.sizes[0][slice.sizes[0].len() - 1].patterns * MEETING_BYTES;
    let mut cost = slice.cost;
    cost.layer_bytes =
        kept + meetings + if stride == 1 { 0.0 } else { remade.max(cost.layer_bytes) };
    cost
}

/// The stride that needs least memory: on a strip, the square root of its length.
fn sparing_stride(slice: &Slice) -> usize {
    let root = slice.sizes[0].len().isqrt();
    if keeping(slice, root).layer_bytes < keeping(slice, 1).layer_bytes { root } else { 1 }
}

fn total(vector: Vector) -> BigUint {
    let column = |limb: usize| {
        vector.counts[limb..].iter().step_by(vector.limbs).map(|&n| u64::from(n)).sum::<u64>()
    };
    (0..vector.limbs).rev().fold(BigUint::ZERO, |high, limb| (high << 32) + column(limb))
}

fn draw_rank(vector: Vector, random: &mut ChaCha8Rng) -> u64 {
    let (mut left, mut count) = (below(&total(vector), random), BigUint::ZERO);
    for (rank, limbs) in vector.entries() {
        count.assign_from_slice(limbs);
        if left < count {
            return rank;
        }
        left -= &count;
    }
    unreachable!("the draw is below the total")
}

/// A place among `counts`, in proportion to them. They are not all zero.
fn choose(counts: &[BigUint], random: &mut ChaCha8Rng) -> usize {
    if counts.len() == 1 {
        return 0;
    }
    let (drawn, mut sum) = (below(&counts.iter().sum(), random), BigUint::ZERO);
    let passed = counts.iter().take_while(|&count| {
        sum += count;
        sum <= drawn
    });
    passed.count()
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
