//! One thread's work on a bin: sort it into tiles, take each through the stage, and deal out or join
//! what comes of it.

use std::mem;
use std::ops::Range;

use knights_board::Watcher;

use super::depot::Depot;
use super::files::{Place, Record};
use super::ledger::Bin;
use super::parcels::{self, Entry, FAR};
use crate::Error;
use crate::counts::join::Joiner;
use crate::counts::packing::Packer;
use crate::patterns::set::Visits;
use crate::plan::course::{Course, Ending, Leg};
use crate::plan::layout::{Outlet, Stage};
use crate::plan::staging::{TILE_BYTES, fattest};
use crate::plan::units::Units;
use crate::run::layer::{Charge, Contents};
use crate::run::meeting::meetings;
use crate::run::pull::Puller;

const KEPT_OUTBOX_BYTES: u64 = 64 << 20;

/// What all threads of a stage share.
#[derive(Clone, Copy)]
pub(super) struct Shift<'a, 'run> {
    pub(super) course: &'a Course,
    pub(super) depot: &'a Depot<'run>,
    pub(super) watcher: &'a dyn Watcher,
    /// The units of a course that ends in a join, and those of them that are counted.
    pub(super) units: Option<(&'a Units, &'a Range<u64>)>,
    pub(super) stage: usize,
    pub(super) outbox_bytes: u64,
}

impl<'a> Shift<'a, '_> {
    fn own(&self) -> &'a Stage {
        &self.depot.layout.stages[self.stage]
    }

    /// Even a repair serves them all: a record that left one out would read as an empty input to it.
    fn outlets(&self) -> &'a [Outlet] {
        &self.depot.layout.outlets[self.stage]
    }

    fn leg(&self) -> &'a Leg {
        &self.course.legs[self.own().leg]
    }

    fn ending(&self, stage: usize) -> &'a Ending {
        self.depot.layout.ending(self.course, stage)
    }

    /// Names the tile of a pattern that enters `stage`. Patterns that will be joined get one name.
    fn tile_namer(&self, stage: usize, mask: u64) -> impl Fn(u64) -> u64 + 'a {
        let joins = matches!(self.ending(stage), Ending::Join { .. });
        let units = self.units.filter(|_| joins).map(|(units, _)| units);
        move |pattern| match units {
            Some(units) if pattern & FAR != 0 => units.opposite(pattern & mask) & mask,
            Some(units) if units.swap.is_some() => {
                (pattern & mask).min(units.opposite(pattern & mask) & mask)
            }
            _ => pattern & mask,
        }
    }
}

pub(super) enum Outcome {
    Done {
        states: u64,
    },
    /// The output of these bins is lost or damaged, so nothing was done.
    Lacks(Vec<Bin>),
}

/// A layer of a tile. Its memory stays in use for the next tile, so it is charged at its largest.
#[derive(Default)]
struct Buffer {
    contents: Contents,
    charge: Charge,
}

impl Buffer {
    fn settle(&mut self, shift: &Shift) -> Result<(), Error> {
        self.contents.check_size()?;
        self.charge.raise(&shift.depot.meter, self.contents.bytes())
    }
}

#[derive(Default)]
struct Stepping {
    puller: Puller,
    visits: Visits,
    targets: Vec<u64>,
    targets_charge: Charge,
    spare: Buffer,
    states: u64,
}

/// The slots that a tile fixes, and their degrees.
#[derive(Clone, Copy)]
struct Tile {
    mask: u64,
    value: u64,
}

impl Stepping {
    /// Takes `layer` through some steps or, if there is a `source`, fills it from that.
    fn sweep(
        &mut self,
        shift: &Shift,
        steps: Range<usize>,
        Tile { mask, value }: Tile,
        mut source: Option<&Contents>,
        layer: &mut Buffer,
    ) -> Result<(), Error> {
        let (leg, meter) = (shift.leg(), &shift.depot.meter);
        for at in steps {
            shift.watcher.check()?;
            let source = source.take().unwrap_or(&layer.contents);
            self.targets.clear();
            if !source.patterns.is_empty() {
                leg.live[at + 1].append_matching(mask, value, &mut self.visits, &mut self.targets);
            }
            self.targets_charge.raise(meter, size_of_val(&*self.targets) as u64)?;
            let Buffer { contents, charge } = &mut self.spare;
            let grown = &mut |built: &Contents| charge.raise(meter, built.bytes());
            self.puller.pull(&leg.steps[at], &[source], &self.targets, contents, grown)?;
            self.states += self.spare.contents.states;
            mem::swap(layer, &mut self.spare);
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
    /// The bin's input from files, and the charge for it and its entries.
    fetched: Vec<u8>,
    input_charge: Charge,
    /// For each outlet and each of its bins, the output that is not yet stored.
    outboxes: Vec<Vec<Vec<u8>>>,
    unstored: u64,
    output_charge: Charge,
    bin: u32,
    batches: u32,
    record: Record,
}

impl Worker {
    /// After an error the worker must not be used again.
    pub(super) fn work(&mut self, shift: &Shift, bin: u32) -> Result<Outcome, Error> {
        let (depot, own) = (shift.depot, (shift.stage, bin));
        let parcels = depot.ledger().parcels(own);
        let (mut fetched, mut ends, mut lacking) =
            (mem::take(&mut self.fetched), vec![0], Vec::new());
        fetched.clear();
        for parcel in &parcels {
            if !depot.fetch(own, parcel, &mut fetched)? {
                lacking.push(parcel.maker);
            }
            ends.push(fetched.len());
        }
        if !lacking.is_empty() {
            return Ok(Outcome::Lacks(lacking));
        }
        let mut entries = Vec::new();
        for (parcel, ends) in parcels.iter().zip(ends.windows(2)) {
            let bytes = match &parcel.place {
                Place::Memory(held, range) => &held.bytes[range.clone()],
                _ => &fetched[ends[0]..ends[1]],
            };
            entries.extend(parcels::entries(bytes, parcel.side));
        }
        self.input_charge.raise(&depot.meter, (fetched.len() + size_of_val(&*entries)) as u64)?;

        let bins =
            |outlet: &Outlet| vec![Vec::new(); depot.layout.stages[outlet.stage].bins as usize];
        if self.outboxes.is_empty() {
            self.outboxes = shift.outlets().iter().map(bins).collect();
        }
        (self.bin, self.batches) = (bin, 0);
        if depot.layout.inputs[shift.stage][0].is_none() && entries.is_empty() {
            self.tile(shift, &[], Tile { mask: 0, value: 0 })?;
        }
        self.split(shift, &mut entries, shift.own().hashed)?;
        self.store(shift)?;
        self.record.sum += self.joiner.finish();
        drop(entries);
        drop(parcels);
        self.fetched = fetched;
        depot.commit(own, mem::take(&mut self.record))?;
        Ok(Outcome::Done { states: mem::take(&mut self.stepping.states) })
    }

    /// Sorts entries into tiles by so many digits of the key, and heavy tiles by more.
    fn split(&mut self, shift: &Shift, entries: &mut [Entry], digits: usize) -> Result<(), Error> {
        let (stage, sizes) = (shift.own(), &shift.leg().sizes);
        let growth =
            sizes[fattest(shift.course, stage)].bytes() / sizes[stage.steps.start].packed_bytes();
        let mask = stage.mask(digits);
        let namer = shift.tile_namer(shift.stage, mask);
        entries.iter_mut().for_each(|entry| entry.tile = namer(entry.pattern));
        entries
            .sort_unstable_by_key(|entry| u128::from(entry.tile) << 64 | u128::from(entry.pattern));
        for tile in entries.chunk_by_mut(|a, b| a.tile == b.tile) {
            let bytes: usize = tile.iter().map(|entry| entry.packed.len()).sum();
            if digits < stage.digits.len() && bytes as f64 * growth > TILE_BYTES {
                self.split(shift, tile, digits + 1)?;
            } else {
                self.tile(shift, tile, Tile { mask, value: tile[0].tile })?;
            }
        }
        Ok(())
    }

    fn tile(&mut self, shift: &Shift, entries: &[Entry], tile: Tile) -> Result<(), Error> {
        let steps = shift.own().steps.clone();
        match shift.ending(shift.stage) {
            Ending::Onward => {
                self.sweep(shift, entries, tile, steps, 0)?;
                self.deal(shift)
            }
            Ending::Row { whole } => {
                self.sweep(shift, entries, tile, steps, 0)?;
                self.record.sum += self.layers[0]
                    .contents
                    .find(*whole)
                    .map(|row| row.count(0))
                    .unwrap_or_default();
                Ok(())
            }
            Ending::Join { joint_steps, .. } => {
                self.join(shift, entries, tile, steps.end - joint_steps)
            }
        }
    }

    /// Unpacks a tile into one of the layers, and takes it through some steps.
    fn sweep(
        &mut self,
        shift: &Shift,
        entries: &[Entry],
        tile: Tile,
        steps: Range<usize>,
        layer: usize,
    ) -> Result<(), Error> {
        let layer = &mut self.layers[layer];
        if shift.depot.layout.inputs[shift.stage][0].is_none() {
            layer.contents = Contents::start();
        } else {
            parcels::unpack(
                &mut self.packer,
                entries,
                tile.mask | FAR,
                tile.value,
                &mut layer.contents,
            );
        }
        layer.settle(shift)?;
        self.stepping.sweep(shift, steps, tile, None, layer)
    }

    /// Joins a tile and its opposite. The steps from `shared` on are those of the joint edges.
    fn join(
        &mut self,
        shift: &Shift,
        entries: &[Entry],
        tile: Tile,
        shared: usize,
    ) -> Result<(), Error> {
        let (units, counted) = shift.units.expect("a course that ends in a join has units");
        let steps = &shift.own().steps;
        let tiles = [tile, Tile { value: units.opposite(tile.value) & tile.mask, ..tile }];
        self.sweep(shift, entries, tile, steps.start..shared, 0)?;
        let sides: &[[usize; 2]] = if units.swap.is_none() {
            let far = &mut self.layers[1];
            parcels::unpack(&mut self.packer, entries, FAR, FAR, &mut far.contents);
            far.settle(shift)?;
            &[[0, 1]]
        } else if tiles[1].value == tile.value {
            &[[0, 0]]
        } else {
            self.sweep(shift, entries, tiles[1], steps.start..shared, 1)?;
            &[[0, 1], [1, 0]]
        };
        let [halves @ .., joint] = &mut self.layers;
        for &[near, far] in sides {
            let mut last = &halves[near].contents;
            if shared < steps.end {
                self.stepping.sweep(shift, shared..steps.end, tiles[near], Some(last), joint)?;
                last = &joint.contents;
            }
            for meeting in
                meetings(units, counted, last, |pattern| halves[far].contents.find(pattern))
            {
                meeting.add_to(&mut self.joiner, units);
                shift.watcher.check()?;
            }
        }
        Ok(())
    }

    /// Packs the first layer's patterns for the bins that will read them.
    fn deal(&mut self, shift: &Shift) -> Result<(), Error> {
        let layer = mem::take(&mut self.layers[0].contents);
        for (number, &Outlet { stage, side }) in shift.outlets().iter().enumerate() {
            let reader = &shift.depot.layout.stages[stage];
            let namer = shift.tile_namer(stage, reader.mask(reader.hashed));
            // Where legs part, each takes only the patterns that are of use to it.
            let parting = shift.outlets().len() > 1;
            let wanted = &shift.course.legs[reader.leg].live[0];
            for (at, &pattern) in layer.patterns.iter().enumerate() {
                if parting && !wanted.contains(pattern) {
                    continue;
                }
                let bin = reader.bin(namer(pattern + side as u64 * FAR));
                let fragment = &mut self.outboxes[number][bin as usize];
                self.unstored +=
                    parcels::append(&mut self.packer, pattern, layer.vector(at), fragment)?;
                if self.unstored > shift.outbox_bytes {
                    self.store(shift)?;
                }
            }
        }
        self.layers[0].contents = layer;
        Ok(())
    }

    fn store(&mut self, shift: &Shift) -> Result<(), Error> {
        self.output_charge.raise(&shift.depot.meter, mem::take(&mut self.unstored))?;
        for (outlet, outbox) in shift.outlets().iter().zip(&self.outboxes) {
            let maker = (shift.stage, self.bin);
            shift.depot.store(
                maker,
                self.batches,
                outlet.stage,
                outbox,
                &mut self.record.fragments,
            )?;
        }
        // Buffers are used again, but those that one bin swelled must not all stay so.
        for outbox in &mut self.outboxes {
            let share = shift.outbox_bytes.min(KEPT_OUTBOX_BYTES) as usize / outbox.len();
            for bytes in outbox {
                bytes.clear();
                bytes.shrink_to(share);
            }
        }
        self.batches += 1;
        Ok(())
    }
}
