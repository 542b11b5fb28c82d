//! One thread's work on tiles: unpack each, take it through the stage, and deal out or join what comes
//! of it.

use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::fetched::{Fetched, Tile};
use super::fragment::{self, FAR};
use super::outboxes::Outboxes;
use super::work::{Making, Work};
use crate::Error;
use crate::counts::join::Joiner;
use crate::counts::packing::Packer;
use crate::patterns::set::Visits;
use crate::plan::course::Ending;
use crate::plan::layout::Link;
use crate::run::layer::{Buffer, Chunk, Contents};
use crate::run::meeting::meetings;
use crate::run::saved::files::Record;
use crate::run::sweep::Space;

#[derive(Default)]
struct Stepping {
    space: Space,
    visits: Visits,
    states: u64,
}

impl Stepping {
    /// Takes `layer` through some steps or, if there is a `source`, fills it from that.
    fn sweep(
        &mut self,
        work: &Work,
        steps: Range<usize>,
        Tile { mask, value, .. }: Tile,
        mut source: Option<Contents>,
        layer: &mut Buffer,
    ) -> Result<(), Error> {
        let (leg, space) = (work.leg(), &mut self.space);
        for at in steps {
            work.run.executor.watcher.check()?;
            let source = source.take().unwrap_or(layer.contents());
            space.targets.clear();
            if !source.patterns.is_empty() {
                leg.live[at + 1].append_matching(mask, value, &mut self.visits, &mut space.targets);
            }
            space.pull(&leg.steps[at], &[source], work.memory())?;
            self.states += space.built.states;
            mem::swap(layer, &mut space.built);
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Worker {
    stepping: Stepping,
    /// A tile, the tile that it is joined with, and either of them after the joint steps.
    layers: [Buffer; 3],
    packer: Packer,
    joiner: Joiner,
    pub(super) fetched: Fetched,
    /// One for each bin of each outlet.
    outboxes: Outboxes,
    record: Record,
}

impl AsMut<Space> for Worker {
    fn as_mut(&mut self) -> &mut Space {
        &mut self.stepping.space
    }
}

impl Worker {
    /// Takes some tiles through the stage.
    pub(super) fn take<'a>(
        &mut self,
        work: &Work,
        making: &Making,
        tiles: impl Iterator<Item = Tile<'a>>,
    ) -> Result<(), Error> {
        let steps = &work.own().steps;
        for tile in tiles {
            match *work.ending(work.stage) {
                Ending::Onward => {
                    self.sweep(work, tile, steps.clone(), 0)?;
                    let layer = mem::take(&mut self.layers[0]);
                    self.deal(work, making, layer.contents())?;
                    self.layers[0] = layer;
                }
                Ending::Row { whole } => {
                    self.sweep(work, tile, steps.clone(), 0)?;
                    let row = self.layers[0].contents().find(whole);
                    self.record.sum += row.map(|row| row.count(0)).unwrap_or_default();
                }
                Ending::Join { shared, .. } => self.join(work, tile, shared)?,
            }
        }
        Ok(())
    }

    /// Some entries of a heavy tile, unpacked.
    pub(super) fn chunk(&mut self, work: &Work, part: Tile) -> Result<Arc<Chunk>, Error> {
        let layer = &mut self.layers[0];
        fragment::unpack(&mut self.packer, part.input, part.entries, 0, 0, layer, work.memory())?;
        let chunk = Chunk::new(layer.contents(), work.memory());
        layer.shed();
        chunk
    }

    /// Unpacks a tile into one of the layers, and takes it through some steps.
    fn sweep(
        &mut self,
        work: &Work,
        tile: Tile,
        steps: Range<usize>,
        layer: usize,
    ) -> Result<(), Error> {
        let layer = &mut self.layers[layer];
        if work.is_start() {
            layer.start();
        } else {
            fragment::unpack(
                &mut self.packer,
                tile.input,
                tile.entries,
                tile.mask | FAR,
                tile.value,
                layer,
                work.memory(),
            )?;
        }
        self.stepping.sweep(work, steps, tile, None, layer)
    }

    /// Joins a tile and its opposite. The steps from `shared` on are those of the joint edges.
    fn join(&mut self, work: &Work, tile: Tile, shared: usize) -> Result<(), Error> {
        let (units, own) = (work.units(), work.own());
        let tiles = [tile, Tile { value: units.opposite(tile.value) & tile.mask, ..tile }];
        self.sweep(work, tile, own.steps.start..shared, 0)?;
        let sides: &[[usize; 2]] = if units.swap.is_none() {
            fragment::unpack(
                &mut self.packer,
                tile.input,
                tile.entries,
                FAR,
                FAR,
                &mut self.layers[1],
                work.memory(),
            )?;
            &[[0, 1]]
        } else if tiles[1].value == tile.value {
            &[[0, 0]]
        } else {
            self.sweep(work, tiles[1], own.steps.start..shared, 1)?;
            &[[0, 1], [1, 0]]
        };
        let [halves @ .., joint] = &mut self.layers;
        for &[near, far] in sides {
            let (mut last, far) = (halves[near].contents(), halves[far].contents());
            if shared < own.steps.end {
                self.stepping.sweep(work, shared..own.steps.end, tiles[near], Some(last), joint)?;
                last = joint.contents();
            }
            for meeting in meetings(units, &own.aim.units, last, |pattern| far.find(pattern)) {
                let _scratch = meeting.scratch(work.memory())?;
                meeting.add_to(&mut self.joiner, units);
                work.run.executor.watcher.check()?;
            }
        }
        self.layers.iter_mut().for_each(Buffer::shed);
        Ok(())
    }

    /// Packs a layer's patterns for the bins that will read them.
    pub(super) fn deal(
        &mut self,
        work: &Work,
        making: &Making,
        layer: Contents,
    ) -> Result<(), Error> {
        let (outlets, stages) = (work.outlets(), &work.run.layout.stages);
        let bins = |link: &Link| stages[link.stage].bins as usize;
        let mut firsts = vec![0];
        outlets.iter().for_each(|link| firsts.push(firsts[firsts.len() - 1] + bins(link)));
        self.outboxes.set_number(firsts[outlets.len()]);
        if outlets.len() > 1 && work.run.layout.ends_slice(work.course, work.stage) {
            let (units, round) = (work.units(), |link: &Link| &stages[link.stage]);
            let positions =
                units.positions.as_ref().expect("only patterns with positions have rounds");
            for (at, &pattern) in layer.patterns.iter().enumerate() {
                let opposite = units.opposite(pattern);
                let later = positions.of(pattern).max(positions.of(opposite));
                let number = outlets.partition_point(|link| round(link).aim.positions.end <= later);
                let reader = round(&outlets[number]);
                let mask = reader.mask(reader.hashed);
                let bin = reader.bin((pattern & mask).min(opposite & mask));
                self.post(work, making, layer, at, firsts[number] + bin as usize)?;
            }
            return Ok(());
        }
        for (&Link { stage, side }, first) in outlets.iter().zip(firsts) {
            let reader = &stages[stage];
            let namer = work.tile_namer(stage, reader.mask(reader.hashed));
            // Where legs part, each takes only the patterns that are of use to it.
            let wanted = &work.course.legs[reader.leg].live[0];
            for (at, &pattern) in layer.patterns.iter().enumerate() {
                if outlets.len() == 1 || wanted.contains(pattern) {
                    let bin = reader.bin(namer(pattern + side as u64 * FAR));
                    self.post(work, making, layer, at, first + bin as usize)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn post(
        &mut self,
        work: &Work,
        making: &Making,
        layer: Contents,
        at: usize,
        outbox: usize,
    ) -> Result<(), Error> {
        let (pattern, vector) = (layer.patterns[at], layer.vector(at));
        let unpacked = size_of_val(vector.counts) + size_of_val(vector.stored_ranks());
        self.outboxes.post(outbox, unpacked, work.memory(), |bytes| {
            fragment::append(&mut self.packer, pattern, vector, bytes)
        })?;
        if self.outboxes.unstored() > work.outbox_bytes { self.store(work, making) } else { Ok(()) }
    }

    fn store(&mut self, work: &Work, making: &Making) -> Result<(), Error> {
        if self.outboxes.unstored() > 0 {
            self.outboxes.settle(work.memory())?;
            work.store(making, &self.outboxes, &mut self.record.fragments)?;
            // Their memory is used again, unless a huge pattern swelled it.
            self.outboxes.clear(2 * work.outbox_bytes);
        }
        Ok(())
    }

    /// Stores the rest of its output, and gives its share of the bin's record.
    pub(super) fn finish(&mut self, work: &Work, making: &Making) -> Result<Record, Error> {
        self.store(work, making)?;
        self.record.sum += self.joiner.finish();
        work.states.fetch_add(mem::take(&mut self.stepping.states), Ordering::Relaxed);
        Ok(mem::take(&mut self.record))
    }
}
