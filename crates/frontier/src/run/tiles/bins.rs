//! Which thread takes which bin of a stage.
//!
//! A thread takes a bin alone, but leaves any *heavy* tile: one that would keep the others waiting, or
//! is too large for every thread to hold one. All threads then share each step of that tile. Of a heavy
//! bin they share the light tiles too.

use std::cmp::Reverse;
use std::mem::take;
use std::sync::atomic::{AtomicU32, Ordering};

use super::fetched::{Fetched, Tile};
use super::ledger::Bin;
use super::work::{LEAST_HEAVY_BYTES, Making, Work};
use super::worker::Worker;
use crate::Error;
use crate::patterns::set::PatternSet;
use crate::plan::course::Ending;
use crate::run::account::held;
use crate::run::layer::Layer;
use crate::run::sweep::Sweeper;
use crate::run::workers::run_in_order;

/// The packed bytes of a heavy bin that a thread takes at a time.
const PORTION_BYTES: usize = if cfg!(test) { 64 } else { 128 << 10 };
/// A bin is begun first past this share of what falls to one thread.
const LARGE_SHARE: f64 = 0.15;
/// What is left for all threads to share waits until they have taken about so many bins each.
const BINS_BETWEEN_WAITS: usize = 16;

enum Outcome {
    Done,
    /// All threads must share the rest.
    Left(Making),
    /// It was not begun, since an earlier bin is waiting to be shared.
    Later(u32),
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
        let wave = |bin: u32| turn(bin) * waves / own.groups;
        bins.sort_by_key(|&bin| (turn(bin), Reverse(self.inputs[bin as usize])));
        let mut lacking = Vec::new();
        while !bins.is_empty() {
            let (last_wave, mut left) = (AtomicU32::new(u32::MAX), Vec::new());
            let alone = |worker: &mut Worker, bin| {
                if wave(bin) > last_wave.load(Ordering::Relaxed) {
                    return Ok(Outcome::Later(bin));
                }
                let outcome = self.alone(bin, worker)?;
                if let Outcome::Left(_) = outcome {
                    last_wave.fetch_min(wave(bin), Ordering::Relaxed);
                }
                Ok(outcome)
            };
            for outcome in run_in_order(take(&mut bins), workers, watcher, alone)? {
                match outcome {
                    Outcome::Done => {}
                    Outcome::Left(making) => left.push(making),
                    Outcome::Later(bin) => bins.push(bin),
                    Outcome::Lacks(makers) => lacking.extend(makers),
                }
            }
            while !left.is_empty() {
                let some = Vec::from_iter(left.drain(..self.held_at_once(&left, workers.len())));
                lacking.extend(self.fetch_and_share(some, workers)?);
            }
        }
        Ok(lacking)
    }

    /// After an error the worker must not be used again.
    fn alone(&self, bin: u32, worker: &mut Worker) -> Result<Outcome, Error> {
        let mut making = Making { bin, batches: 0.into(), light: None };
        if self.is_start() || self.inputs[bin as usize] > self.heavy_bin {
            return Ok(Outcome::Left(making));
        }
        let (mut fetched, mut has_heavy) = (take(&mut worker.fetched), false);
        let lacking = fetched.fill(self, bin)?;
        if !lacking.is_empty() {
            return Ok(Outcome::Lacks(lacking));
        }
        let is_light = |tile: &Tile| {
            let is_heavy = self.is_heavy(tile, self.heavy_tile);
            has_heavy |= is_heavy;
            !is_heavy
        };
        worker.take(self, &making, fetched.tiles().filter(is_light))?;
        worker.fetched = fetched;
        if has_heavy {
            making.light = Some(worker.finish(self, &making)?);
            return Ok(Outcome::Left(making));
        }
        self.commit(making, std::slice::from_mut(worker)).map(|()| Outcome::Done)
    }

    /// How many of these bins fit the room that the plan gives to input: the largest bin, and two
    /// ordinary ones for each further thread.
    fn held_at_once(&self, left: &[Making], threads: usize) -> usize {
        let mean = self.inputs.iter().sum::<u64>() / self.inputs.len() as u64;
        let (mut all, mut largest) = (0, 0);
        let fits = |making: &&Making| {
            let input = self.inputs[making.bin as usize];
            (all, largest) = (all + input, largest.max(input));
            all - largest <= 2 * mean * (threads as u64 - 1)
        };
        left.iter().take(threads).take_while(fits).count()
    }

    /// Fetches some bins side by side, since that is one thread's work, and finishes them in turn.
    /// Gives the makers of any input that is not whole.
    fn fetch_and_share(
        &self,
        left: Vec<Making>,
        workers: &mut [Worker],
    ) -> Result<Vec<Bin>, Error> {
        workers.iter_mut().for_each(|worker| worker.fetched = Fetched::default());
        let fetch = |_: &mut Worker, making: Making| {
            let mut fetched = Fetched::default();
            Ok((fetched.fill(self, making.bin)?, fetched, making))
        };
        let mut fetches = run_in_order(left, workers, self.run.executor.watcher, fetch)?;
        fetches.sort_by_key(|(.., making)| Reverse(self.inputs[making.bin as usize]));
        let mut lacking = Vec::new();
        for (makers, fetched, making) in fetches {
            if makers.is_empty() {
                self.together(making, fetched, workers)?;
            } else {
                self.run.stock.discard(|file| (file.writer, file.bin) == (self.stage, making.bin));
                lacking.extend(makers);
            }
        }
        Ok(lacking)
    }

    fn together(
        &self,
        making: Making,
        fetched: Fetched,
        workers: &mut [Worker],
    ) -> Result<(), Error> {
        let mut most = self.heavy_tile;
        if making.light.is_none() {
            let fair = self.inputs[making.bin as usize] as f64 * 2.0 / workers.len() as f64;
            most = most.min(fair.max(LEAST_HEAVY_BYTES.1 / self.growth) as usize);
            let light = Vec::from_iter(fetched.tiles().filter(|tile| !self.is_heavy(tile, most)));
            let _light = self.memory().charge(held(&light))?;
            let mut portions = portions(&light, Tile::bytes);
            portions.sort_by_cached_key(|tiles| {
                Reverse(tiles.iter().map(Tile::bytes).sum::<usize>() / PORTION_BYTES)
            });
            let each = |worker: &mut Worker, tiles: &[Tile]| {
                worker.take(self, &making, tiles.iter().copied())
            };
            run_in_order(portions, workers, self.run.executor.watcher, each)?;
        }
        let mut heavy = Vec::from_iter(fetched.tiles().filter(|tile| self.is_heavy(tile, most)));
        heavy.sort_by_key(Tile::bytes);
        if let Some(heaviest) = heavy.pop() {
            for tile in heavy {
                self.share(&making, tile, self.unpack(tile, workers)?, workers)?;
            }
            let layer = self.unpack(heaviest, workers)?;
            let heaviest =
                Tile { mask: heaviest.mask, value: heaviest.value, entries: &[], input: &[] };
            drop(fetched);
            self.share(&making, heaviest, layer, workers)?;
        }
        self.commit(making, workers)
    }

    fn is_heavy(&self, tile: &Tile, most_bytes: usize) -> bool {
        matches!(self.ending(self.stage), Ending::Onward)
            && (self.is_start() || tile.bytes() > most_bytes)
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
    fn commit(&self, mut making: Making, workers: &mut [Worker]) -> Result<(), Error> {
        let (run, stage, mut record) =
            (self.run, self.stage, making.light.take().unwrap_or_default());
        let finish = |_: &mut (), worker: &mut Worker| worker.finish(self, &making);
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
        Ok(())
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
