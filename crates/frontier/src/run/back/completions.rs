//! For each state of a layer, the number of ways to complete it: the adjoint of the sweep.
//!
//! A step adds each state's count to the states that its choices lead to. Backwards, each state adds
//! up the completions of those same states. Only states that have a count are given any, so every
//! number here counts some of the cycles, and none is larger than their weighted total.

use std::hint::select_unpredictable;
use std::sync::Arc;

use knights_board::Watcher;

use crate::Error;
use crate::counts::join::Joiner;
use crate::counts::list::List;
use crate::counts::pairing::{LOOP, Op, PAIRINGS, TABLED_PAIRS};
use crate::counts::vector::Vector;
use crate::patterns::step::{Choice, Step};
use crate::plan::units::Units;
use crate::run::account::{Account, Charge};
use crate::run::back::number::Number;
use crate::run::layer::{Chunk, Layer};
use crate::run::meeting::renumbering;
use crate::run::workers;

/// Up to this many pairs, a table by rank finds a count in a sparse vector.
const INDEXED_PAIRS: usize = 8;

/// The completions of one chunk, in the order of its counts.
struct Part<N: Number> {
    chunk: Arc<Chunk>,
    /// Where each pattern's values start.
    starts: Vec<u32>,
    values: N::Many,
    /// The place of a 0 after them, for the choices that lead nowhere.
    spare: u32,
    _charge: Charge,
}

pub(super) struct Completions<N: Number> {
    parts: Vec<Part<N>>,
}

/// What a backward pass works with.
pub(super) struct Backward<'a> {
    pub(super) account: Arc<Account>,
    pub(super) spaces: Vec<Space>,
    /// About the bytes that a number takes from the allocator.
    pub(super) number_bytes: u64,
    pub(super) watcher: &'a dyn Watcher,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Space {
    joiner: Joiner,
    /// By rank, the place of a count in the latest sparse vector; stale for the ranks that it lacks.
    places: List<u32>,
    /// For each count of a source, the place of the completions that it leads to.
    links: List<u32>,
}

impl<N: Number> Part<N> {
    fn zeros(chunk: Arc<Chunk>, account: &Arc<Account>, number_bytes: u64) -> Result<Self, Error> {
        let mut len = 0;
        let start = |span_len: u32| {
            len += span_len;
            len - span_len
        };
        let starts =
            Vec::from_iter(chunk.contents().spans.iter().map(|&[_, len, _]| len).map(start));
        let charge =
            account.charge(size_of_val(&*starts) as u64 + u64::from(len) * number_bytes)?;
        Ok(Part {
            chunk,
            starts,
            values: N::zeros(len as usize + 1, account)?,
            spare: len,
            _charge: charge,
        })
    }

    /// Adds the completions through one choice, and to `cycles` the cycles that make it.
    fn add_choice(
        &mut self,
        choice: &Choice,
        later: &Completions<N>,
        mut cycles: Option<&mut N>,
        space: &mut Space,
    ) {
        let contents = self.chunk.contents();
        let mut cursor = None;
        for (at, &source) in contents.patterns.iter().enumerate() {
            let Some(target) = choice.target(source) else { continue };
            let Some((part, place)) = later.seek(&mut cursor, target) else { continue };
            let vector = contents.vector(at);
            space.link(choice.op(source, target), vector, part, place);
            let later_values = N::all(&part.values);
            let onward = || space.links.iter().map(|&link| &later_values[link as usize]);
            let values = &mut N::all_mut(&mut self.values)[self.starts[at] as usize..];
            values.iter_mut().zip(onward()).for_each(|(value, onward)| *value += onward);
            let Some(cycles) = &mut cycles else { continue };
            let mut add = |limbs: usize| {
                let mut sum = N::zero();
                for (count, onward) in vector.counts.chunks_exact(limbs).zip(onward()) {
                    sum.add_product(count, onward);
                }
                **cycles += &sum;
            };
            // A length known to the compiler spares the inner loop.
            if vector.limbs == 1 { add(1) } else { add(vector.limbs) }
        }
    }
}

impl Space {
    /// Fills `links` for a source whose target is the pattern at `place` in `part`.
    #[inline(always)]
    fn link<N: Number>(&mut self, op: Op, source: Vector, part: &Part<N>, place: usize) {
        let target = part.chunk.contents().vector(place);
        let start = part.starts[place];
        let spare = part.spare;
        let Space { places, links, .. } = self;
        links.clear();
        if target.pairs > INDEXED_PAIRS {
            links.extend((0..source.len).map(|at| {
                let image = op.image(source.pairs, source.rank(at));
                image.map_or(spare, |image| start + target.first_from(image) as u32)
            }));
        } else if target.is_dense() {
            push_images(op, source, 0, links);
            for link in &mut **links {
                *link = select_unpredictable(*link < LOOP, start.wrapping_add(*link), spare);
            }
        } else {
            let size = PAIRINGS[target.pairs] as usize;
            let places = places.first_zeroed(size + 1);
            places[size] = spare;
            for (place, &rank) in (start..).zip(target.stored_ranks()) {
                places[rank as usize] = place;
            }
            push_images(op, source, 0, links);
            links.iter_mut().for_each(|link| *link = places[size.min(*link as usize)]);
        }
        if source.is_dense() && source.limbs == 1 {
            for (link, &count) in links.iter_mut().zip(source.counts) {
                *link = select_unpredictable(count != 0, *link, spare);
            }
        } else if source.is_dense() {
            let counts = links.iter_mut().zip(source.counts.chunks_exact(source.limbs));
            counts.filter(|(_, count)| is_zero(count)).for_each(|(link, _)| *link = spare);
        }
    }
}

fn is_zero(count: &[u32]) -> bool {
    count.iter().all(|&limb| limb == 0)
}

/// Appends `offset` plus the image of each rank, or at least [`LOOP`] where there is none.
fn push_images(op: Op, source: Vector, offset: u32, images: &mut List<u32>) {
    if source.pairs <= TABLED_PAIRS {
        let table = op.table(source.pairs);
        if source.is_dense() {
            return images.extend(table.iter().map(|image| offset + image));
        }
        let image = |rank: &u32| offset + table[(rank - source.base as u32) as usize];
        return images.extend(source.stored_ranks().iter().map(image));
    }
    if op.as_offset(source.pairs).is_some() || matches!(op, Op::Move(_, 0)) {
        let image = |at| op.image(source.pairs, source.rank(at)).expect("only links close loops");
        return images.extend((0..source.len).map(|at| offset + image(at) as u32));
    }
    for (mate, block) in source.blocks() {
        match op.on_block(source.pairs, mate) {
            Some((shift, op)) => push_images(op, block, offset + shift as u32, images),
            None => images.lengthen(block.len).fill(LOOP),
        }
    }
}

impl<N: Number> Completions<N> {
    pub(super) fn zeros(layer: &Layer, pass: &mut Backward) -> Result<Self, Error> {
        let Backward { account, spaces, number_bytes, watcher } = pass;
        let zeros = |_: &mut Space, chunk| Part::zeros(chunk, account, *number_bytes);
        Ok(Completions {
            parts: workers::run_in_order(layer.chunks.clone(), spaces, *watcher, zeros)?,
        })
    }

    /// Adds the ways in which the states of `other` complete these, times each pattern's `weight`.
    pub(super) fn meet(
        &mut self,
        other: &Layer,
        units: &Units,
        weight: impl Fn(u64) -> u8 + Sync,
        pass: &mut Backward,
    ) -> Result<(), Error> {
        let meet = |Space { joiner, .. }: &mut Space, part: &mut Part<N>| {
            let contents = part.chunk.contents();
            for (at, &pattern) in contents.patterns.iter().enumerate() {
                let opposite = units.opposite(pattern);
                let weight = weight(pattern);
                if let Some(far) = other.vector(opposite).filter(|_| weight > 0) {
                    joiner.record_from(part.starts[at] as usize);
                    let ends = renumbering(units, [pattern, opposite]);
                    joiner.join(contents.vector(at), far, &ends, weight);
                }
            }
            for (limb, ways) in joiner.take_record().into_iter().enumerate() {
                let vectors = (0..contents.patterns.len()).map(|at| contents.vector(at));
                let counts = vectors.flat_map(|vector| vector.counts.chunks_exact(vector.limbs));
                let values = N::all_mut(&mut part.values).iter_mut();
                for ((value, &ways), count) in values.zip(&*ways).zip(counts) {
                    value.add_at(if is_zero(count) { 0 } else { ways }, limb);
                }
            }
            Ok(())
        };
        workers::run_in_order(self.parts.iter_mut().collect(), &mut pass.spaces, pass.watcher, meet)
            .map(drop)
    }

    /// The completions of the layer before `step`, and for each choice that is `wanted`, the cycles
    /// that make it.
    pub(super) fn before(
        &self,
        layer: Layer,
        step: &Step,
        wanted: &[bool],
        pass: &mut Backward,
    ) -> Result<(Self, Vec<N>), Error> {
        let Backward { account, spaces, number_bytes, watcher } = pass;
        let done = workers::run_in_order(layer.chunks, spaces, *watcher, |space, chunk| {
            let mut part = Part::zeros(chunk, account, *number_bytes)?;
            let mut cycles = vec![N::zero(); wanted.len()];
            for ((choice, cycles), &wanted) in step.choices.iter().zip(&mut cycles).zip(wanted) {
                part.add_choice(choice, self, wanted.then_some(cycles), space);
            }
            Ok((part, cycles))
        })?;
        let mut all = vec![N::zero(); wanted.len()];
        for (_, cycles) in &done {
            all.iter_mut().zip(cycles).for_each(|(all, cycles)| *all += cycles);
        }
        Ok((Completions { parts: done.into_iter().map(|(part, _)| part).collect() }, all))
    }

    /// Finds a pattern that is no lower than the one that `cursor` last looked for.
    #[inline(always)]
    fn seek(&self, cursor: &mut Option<[usize; 2]>, pattern: u64) -> Option<(&Part<N>, usize)> {
        let is_passed = |part: &Part<N>| part.chunk.last < pattern;
        if cursor.is_none_or(|[part, _]| is_passed(&self.parts[part])) {
            let part = self.parts.partition_point(is_passed);
            let patterns = self.parts.get(part)?.chunk.contents().patterns;
            *cursor = Some([part, patterns.partition_point(|&other| other < pattern)]);
        }
        let [part, place] = cursor.as_mut()?;
        let part = &self.parts[*part];
        let patterns = part.chunk.contents().patterns;
        while patterns[*place] < pattern {
            *place += 1;
        }
        (patterns[*place] == pattern).then_some((part, *place))
    }
}
