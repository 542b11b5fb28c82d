//! The work of one stage: which thread takes which bin, and where its output goes.
//!
//! A thread takes a light bin alone. A bin that would keep the others waiting, or has a tile too large
//! for every thread to hold one, is *heavy*: all threads share its tiles, and each step of a heavy tile.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};

use super::files::{Fragment, Record};
use super::fragment::{self, Entry, FAR};
use super::ledger::{Bin, Input};
use super::worker::{Tile, Worker};
use super::{Run, Saves};
use crate::Error;
use crate::patterns::set::PatternSet;
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::layout::{Link, Stage};
use crate::plan::staging::{TILE_BYTES, fattest, outbox_bytes};
use crate::plan::units::Units;
use crate::run::account::{Block, Memory};
use crate::run::layer::Layer;
use crate::run::sweep::Sweeper;
use crate::run::workers::run_in_order;

/// No bin or tile is heavy below these bytes, where sharing it would cost more than it gains.
/// The graphs of the unit tests are tiny.
const LEAST_HEAVY_BYTES: (f64, f64) = if cfg!(test) { (0.0, 0.0) } else { (0.5e6, 4e6) };
/// A larger tile than this is heavy in any budget.
const MOST_LIGHT_BYTES: f64 = 24e6;
/// The packed bytes of a heavy bin that a thread takes at a time.
const PORTION_BYTES: usize = if cfg!(test) { 64 } else { 128 << 10 };
/// A bin is heavy past this share of what falls to one thread, and is begun first past that.
const FAIR_SHARE: f64 = 0.7;
const LARGE_SHARE: f64 = 0.15;
/// Threads wait for each other only after so many bins each.
const BINS_BETWEEN_WAITS: usize = 16;

/// What all threads of a stage share.
pub(super) struct Work<'a, 'run> {
    pub(super) run: &'a Run<'run>,
    pub(super) course: &'a Course,
    pub(super) stage: usize,
    pub(super) outbox_bytes: u64,
    /// The bytes of each bin's input.
    inputs: Vec<u64>,
    /// How many times its packed input a tile's largest layer is.
    growth: f64,
    /// The packed bytes past which a bin and a tile are heavy.
    heavy_bin: u64,
    heavy_tile: usize,
    done: AtomicUsize,
    pub(super) states: AtomicU64,
}

/// A bin in the works, and how often its output has been stored.
pub(super) struct Making {
    bin: u32,
    batches: AtomicU32,
}

impl Making {
    fn new(bin: u32) -> Making {
        Making { bin, batches: 0.into() }
    }
}

enum Outcome {
    Done,
    Heavy,
    /// The output of these bins is lost or damaged, so nothing was done.
    Lacks(Vec<Bin>),
}

/// A bin's input, as its fragments end to end.
#[derive(Default)]
pub(super) struct Fetched {
    block: Block,
    /// Where the near side ends in the block, and the far side.
    ends: [usize; 2],
    /// Room for its entries.
    index: Block,
}

impl<'a, 'run> Work<'a, 'run> {
    pub(super) fn new(
        run: &'a Run<'run>,
        course: &'a Course,
        stage: usize,
        threads: usize,
    ) -> Self {
        let (own, inputs) = (&run.layout.stages[stage], run.ledger().input_bytes(stage));
        let sizes = &course.legs[own.leg].sizes;
        let (first, fattest) = (&sizes[own.steps.start], &sizes[fattest(course, own)]);
        let growth = fattest.bytes().max(1.0) / first.packed_bytes().max(1.0);
        let all = inputs.iter().sum::<u64>() as f64;
        let fair = if threads > 1 { all * FAIR_SHARE / threads as f64 } else { f64::INFINITY };
        let room = run.stock.account().limit() as f64 / (8 * threads) as f64;
        let heavy_bin = fair.min(room.max(2.0 * all / inputs.len() as f64));
        let heavy_tile =
            (fair * growth).min(room / 4.0).clamp(LEAST_HEAVY_BYTES.1, MOST_LIGHT_BYTES);
        Work {
            run,
            course,
            stage,
            outbox_bytes: outbox_bytes(run.executor.limits.memory) as u64,
            growth,
            heavy_bin: heavy_bin.max(LEAST_HEAVY_BYTES.0) as u64,
            heavy_tile: (heavy_tile / growth) as usize,
            done: (inputs.len() - run.ledger().undone(stage).len()).into(),
            inputs,
            states: 0.into(),
        }
    }

    pub(super) fn own(&self) -> &'a Stage {
        &self.run.layout.stages[self.stage]
    }

    pub(super) fn leg(&self) -> &'a Leg {
        &self.course.legs[self.own().leg]
    }

    pub(super) fn ending(&self, stage: usize) -> &'a Ending {
        self.run.layout.ending(self.course, stage)
    }

    /// Even a repair serves them all: a record that left one out would read as an empty input to it.
    pub(super) fn outlets(&self) -> &'a [Link] {
        &self.run.layout.outlets[self.stage]
    }

    pub(super) fn is_start(&self) -> bool {
        self.run.layout.inputs[self.stage].first().is_none_or(|link| link.side != 0)
    }

    pub(super) fn memory(&self) -> &'a dyn Memory {
        &self.run.stock
    }

    pub(super) fn units(&self) -> &'a Units {
        self.run.executor.planned.joined_units().expect("a course that ends in a join has units")
    }

    /// Names the tile of a pattern that enters `stage`. Patterns that will be joined get one name.
    pub(super) fn tile_namer(&self, stage: usize, mask: u64) -> impl Fn(u64) -> u64 + 'a {
        let units = matches!(self.ending(stage), Ending::Join { .. }).then(|| self.units());
        move |pattern| match units {
            Some(units) if pattern & FAR != 0 => units.opposite(pattern & mask) & mask,
            Some(units) if units.swap.is_some() => {
                (pattern & mask).min(units.opposite(pattern & mask) & mask)
            }
            _ => pattern & mask,
        }
    }

    /// Works through some bins, and gives the makers of any input that is not whole.
    pub(super) fn on(&self, bins: &[u32], workers: &mut [Worker]) -> Result<Vec<Bin>, Error> {
        let (own, watcher) = (self.own(), self.run.executor.watcher);
        // Groups go in turn, so that their input can be freed, and the largest bins of each first.
        let waves = (own.bins as usize / (BINS_BETWEEN_WAITS * workers.len())).max(1) as u32;
        let mut bins = bins.to_vec();
        let large = self.inputs.iter().sum::<u64>() as f64 * LARGE_SHARE / workers.len() as f64;
        let turn =
            |bin: u32| if self.inputs[bin as usize] as f64 > large { 0 } else { own.group(bin) };
        let wave = |&bin: &u32| turn(bin) * waves / own.groups;
        bins.sort_by_key(|&bin| (turn(bin), Reverse(self.inputs[bin as usize])));
        let mut lacking = Vec::new();
        for bins in bins.chunk_by(|a, b| wave(a) == wave(b)) {
            let alone = |worker: &mut Worker, bin| self.alone(bin, worker);
            let outcomes = run_in_order(bins.to_vec(), workers, watcher, alone)?;
            for (&bin, mut outcome) in bins.iter().zip(outcomes) {
                if let Outcome::Heavy = outcome {
                    outcome = self.together(bin, workers)?;
                }
                if let Outcome::Lacks(makers) = outcome {
                    lacking.extend(makers);
                }
            }
        }
        Ok(lacking)
    }

    /// After an error the worker must not be used again.
    fn alone(&self, bin: u32, worker: &mut Worker) -> Result<Outcome, Error> {
        if self.is_start() || self.inputs[bin as usize] > self.heavy_bin {
            return Ok(Outcome::Heavy);
        }
        let (mut fetched, making) = (std::mem::take(&mut worker.fetched), &Making::new(bin));
        let outcome = self.with_tiles(bin, &mut fetched, |tiles| {
            if tiles.iter().any(|tile| self.is_heavy(tile, self.heavy_tile)) {
                return Ok(Outcome::Heavy);
            }
            worker.take(self, making, &tiles)?;
            self.commit(making, std::slice::from_mut(worker))
        });
        worker.fetched = fetched;
        outcome
    }

    fn together(&self, bin: u32, workers: &mut [Worker]) -> Result<Outcome, Error> {
        let (making, mut heaviest) = (&Making::new(bin), None);
        let outcome = self.with_tiles(bin, &mut Fetched::default(), |tiles| {
            let fair = self.inputs[bin as usize] as f64 * 2.0 / workers.len() as f64;
            let most = self.heavy_tile.min(fair.max(LEAST_HEAVY_BYTES.1 / self.growth) as usize);
            let (mut heavy, light): (Vec<_>, Vec<_>) =
                tiles.into_iter().partition(|it| self.is_heavy(it, most));
            let each = |worker: &mut Worker, tiles: &[Tile]| worker.take(self, making, tiles);
            run_in_order(portions(&light, Tile::bytes), workers, self.run.executor.watcher, each)?;
            heavy.sort_by_key(Tile::bytes);
            for tile in heavy {
                heaviest
                    .take()
                    .map_or(Ok(()), |(tile, layer)| self.share(making, tile, layer, workers))?;
                heaviest = Some((
                    Tile { mask: tile.mask, value: tile.value, entries: &[], input: &[] },
                    self.unpack(tile, workers)?,
                ));
            }
            Ok(Outcome::Done)
        })?;
        // By now the input has made room for it.
        heaviest.map_or(Ok(()), |(tile, layer)| self.share(making, tile, layer, workers))?;
        if let Outcome::Done = outcome { self.commit(making, workers) } else { Ok(outcome) }
    }

    fn is_heavy(&self, tile: &Tile, most_bytes: usize) -> bool {
        matches!(self.ending(self.stage), Ending::Onward)
            && (self.is_start() || tile.bytes() > most_bytes)
    }

    /// Gives `work` the tiles of a bin, if its input is whole.
    fn with_tiles(
        &self,
        bin: u32,
        fetched: &mut Fetched,
        work: impl FnOnce(Vec<Tile>) -> Result<Outcome, Error>,
    ) -> Result<Outcome, Error> {
        let lacking = self.fetch(bin, fetched)?;
        if !lacking.is_empty() {
            return Ok(Outcome::Lacks(lacking));
        }
        let (Fetched { block, ends: [far_from, end], index }, mut tiles) = (fetched, Vec::new());
        let input = &block[..*end];
        let entries = index.filled(self.memory(), || fragment::entries(input, *far_from))?;
        self.sort(input, entries, self.own().hashed, &mut tiles);
        if self.is_start() && tiles.is_empty() {
            tiles.push(Tile { mask: 0, value: 0, entries: &[], input });
        }
        let _tiles = self.memory().charge(size_of_val(&*tiles) as u64)?;
        work(tiles)
    }

    /// Gives the makers of the fragments that are not whole.
    fn fetch(&self, bin: u32, fetched: &mut Fetched) -> Result<Vec<Bin>, Error> {
        let len = self.inputs[bin as usize] as usize;
        if len > fetched.block.len() {
            fetched.block = Block::default();
            fetched.block = self.memory().block(len)?;
        }
        let (Fetched { block, ends, .. }, mut lacking) = (fetched, Vec::new());
        let inputs = self.run.ledger().inputs((self.stage, bin));
        *ends = [0; 2];
        for input @ Input { side, file, fragment } in &inputs {
            let bytes = &mut block[ends[1]..][..fragment.len as usize];
            if self.run.stock.read(*file, fragment.offset, bytes)? != bytes.len()
                || self.checksum(bytes) != fragment.checksum
            {
                lacking.push(input.maker());
            }
            ends[1] += bytes.len();
            ends[0] = if *side == 0 { ends[1] } else { ends[0] };
        }
        Ok(lacking)
    }

    /// Only what may pass through a file needs one.
    fn checksum(&self, bytes: &[u8]) -> u32 {
        self.run.stock.files.map_or(0, |_| crc32fast::hash(bytes))
    }

    /// Sorts entries into tiles by so many digits of the key, and heavy tiles by more.
    fn sort<'e>(
        &self,
        input: &'e [u8],
        entries: &'e mut [Entry],
        digits: usize,
        tiles: &mut Vec<Tile<'e>>,
    ) {
        let mask = self.own().mask(digits);
        let namer = self.tile_namer(self.stage, mask);
        entries.iter_mut().for_each(|entry| entry.tile = namer(entry.pattern));
        entries
            .sort_unstable_by_key(|entry| u128::from(entry.tile) << 64 | u128::from(entry.pattern));
        for entries in entries.chunk_by_mut(|a, b| a.tile == b.tile) {
            let bytes: usize = entries.iter().map(|entry| entry.len).sum();
            if digits < self.own().digits.len() && bytes as f64 * self.growth > TILE_BYTES {
                self.sort(input, entries, digits + 1, tiles);
            } else {
                tiles.push(Tile { mask, value: entries[0].tile, entries, input });
            }
        }
    }

    /// The entries of a heavy tile as a whole layer.
    fn unpack(&self, tile: Tile, workers: &mut [Worker]) -> Result<Layer, Error> {
        if self.is_start() {
            return Layer::start(self.memory());
        }
        let unpack = |worker: &mut Worker, entries| worker.chunk(self, Tile { entries, ..tile });
        let portions = portions(tile.entries, |entry| entry.len);
        Ok(Layer { chunks: run_in_order(portions, workers, self.run.executor.watcher, unpack)? })
    }

    /// Takes the layer of a heavy tile through the stage, on all threads.
    fn share(
        &self,
        making: &Making,
        tile: Tile,
        mut layer: Layer,
        workers: &mut [Worker],
    ) -> Result<(), Error> {
        let (leg, memory, watcher) = (self.leg(), self.memory(), self.run.executor.watcher);
        let steps = self.own().steps.clone();
        let own = PatternSet::matching(leg.live[0].slots(), tile.mask, tile.value);
        let within = |_: &mut Worker, at: usize| {
            let live = &leg.live[at + 1];
            Ok(if tile.mask == 0 { live.clone() } else { live.intersection(&own).into() })
        };
        let live = run_in_order(steps.clone().collect(), workers, watcher, within)?;
        let mut sweeper =
            Sweeper { memory, weights: &self.course.weights, watcher, spaces: workers };
        for (step, live) in leg.steps[steps].iter().zip(&live) {
            layer = sweeper.advance(layer, step, live, &|_| ())?;
            self.states.fetch_add(layer.states(), Ordering::Relaxed);
        }
        run_in_order(layer.chunks, workers, watcher, |worker, chunk| {
            worker.deal(self, making, chunk.contents())
        })
        .map(drop)
    }

    fn is_saved(&self) -> bool {
        let Run { layout, saves, .. } = self.run;
        match saves {
            Saves::Nothing => false,
            Saves::Slices => {
                !layout.is_in_slice(self.stage) || layout.ends_slice(self.course, self.stage)
            }
            Saves::Parts => true,
        }
    }

    /// Makes fragments of `outboxes`, which have the bytes for each bin of each outlet.
    pub(super) fn store(
        &self,
        making: &Making,
        outboxes: &[Vec<u8>],
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let (batch, mut outboxes) =
            (making.batches.fetch_add(1, Ordering::Relaxed), outboxes.iter());
        for &Link { stage, .. } in self.outlets() {
            let reader = &self.run.layout.stages[stage];
            for group in 0..reader.groups {
                let bins: Range<u32> = reader.part(group.into(), reader.groups.into());
                let (mut parts, mut offset) = (Vec::new(), 0);
                for (bin, part) in bins.zip(&mut outboxes).filter(|(_, part)| !part.is_empty()) {
                    let (len, checksum) = (part.len() as u64, self.checksum(part));
                    fragments.push(Fragment {
                        stage: stage as u32,
                        bin,
                        batch,
                        checksum,
                        offset,
                        len,
                    });
                    parts.push(&part[..]);
                    offset += len;
                }
                let ledger = self.run.ledger();
                // Work that is redone after damage need not serve the bins that are already done.
                if parts.is_empty() || ledger.is_group_done((stage, group)) {
                    continue;
                }
                let file = ledger.file((self.stage, making.bin), (stage, group), batch);
                drop(ledger);
                match self.is_saved() {
                    true => self.run.stock.shelve(file, &parts)?,
                    false => self.run.stock.hold(file, reader.is_round(self.course), &parts)?,
                }
            }
        }
        Ok(())
    }

    /// Enters a bin as done, and gives up its group's input if it was the last.
    fn commit(&self, making: &Making, workers: &mut [Worker]) -> Result<Outcome, Error> {
        let (run, stage, mut record) = (self.run, self.stage, Record::default());
        let finish = |_: &mut (), worker: &mut Worker| worker.finish(self, making);
        let spaces = &mut vec![(); workers.len()];
        for own in run_in_order(workers.iter_mut().collect(), spaces, run.executor.watcher, finish)?
        {
            record.sum += own.sum;
            record.fragments.extend(own.fragments);
        }
        record.fragments.sort_by_key(|fragment| (fragment.stage, fragment.bin));
        record.fragments.shrink_to_fit();
        let (bin, group) = ((stage, making.bin), (stage, self.own().group(making.bin)));
        if let Some(files) = run.stock.files.filter(|_| self.is_saved()) {
            let name = run.ledger().record_name(bin);
            files.save(name, &record.numbers())?;
        }
        run.ledger().enter(bin, record);
        let is_last = run.ledger().is_group_done(group);
        if is_last {
            run.stock.free(group);
        }
        let share =
            (self.done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / self.inputs.len() as f64;
        if let Some(&[before, after]) = run.progress.get(stage..stage + 2) {
            (run.executor.report)(before * (1.0 - share) + after * share);
        }
        Ok(Outcome::Done)
    }
}

/// Cuts a list into runs of about [`PORTION_BYTES`].
fn portions<T>(items: &[T], bytes: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut filled = 0;
    let is_last = |item: &T| {
        filled = if filled >= PORTION_BYTES { bytes(item) } else { filled + bytes(item) };
        filled >= PORTION_BYTES
    };
    items.split_inclusive(is_last).collect()
}
