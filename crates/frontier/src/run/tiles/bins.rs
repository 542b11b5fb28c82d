//! Which thread takes which bin of a stage.
//!
//! A thread takes a light bin alone. A bin that would keep the others waiting, or has a tile too large
//! for every thread to hold one, is *heavy*: all threads share its tiles, and each step of a heavy tile.

use std::cmp::Reverse;
use std::sync::atomic::Ordering;

use super::fragment::{self, Entry};
use super::ledger::{Bin, Input};
use super::work::{Fetched, LEAST_HEAVY_BYTES, Making, Tile, Work};
use super::worker::Worker;
use crate::Error;
use crate::patterns::set::PatternSet;
use crate::plan::course::Ending;
use crate::plan::staging::TILE_BYTES;
use crate::run::account::Block;
use crate::run::layer::Layer;
use crate::run::saved::files::Record;
use crate::run::sweep::Sweeper;
use crate::run::workers::run_in_order;

/// The packed bytes of a heavy bin that a thread takes at a time.
const PORTION_BYTES: usize = if cfg!(test) { 64 } else { 128 << 10 };
/// A bin is begun first past this share of what falls to one thread.
const LARGE_SHARE: f64 = 0.15;
/// Threads wait for each other only after so many bins each.
const BINS_BETWEEN_WAITS: usize = 16;

enum Outcome {
    Done,
    Heavy,
    /// The output of these bins is lost or damaged, so nothing was done.
    Lacks(Vec<Bin>),
}

impl Work<'_, '_> {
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
                || self.checksum(&[bytes]) != fragment.checksum
            {
                lacking.push(input.maker());
            }
            ends[1] += bytes.len();
            ends[0] = if *side == 0 { ends[1] } else { ends[0] };
        }
        Ok(lacking)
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
