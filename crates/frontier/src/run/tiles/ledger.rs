//! Which bins are done, and where their output lies.
//!
//! A bin is done once its record is in the ledger and, for a checkpoint, on the shelf. Only then is its
//! input given up, so a kill loses just the bins in flight.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::files::{Bulk, Files, Kind, Name, Place, Record};
use crate::plan::layout::Layout;
use crate::{Error, Part};

/// A bin of a stage.
pub(super) type Bin = (usize, u32);

/// A fragment of a bin's input.
pub(super) struct Parcel {
    pub(super) side: usize,
    pub(super) maker: Bin,
    pub(super) place: Place,
}

pub(super) struct Ledger<'a> {
    layout: &'a Layout,
    id: u32,
    files: Option<Files<'a>>,
    /// Whether records are saved.
    durable: bool,
    records: BTreeMap<Bin, Record>,
    sums: BTreeMap<usize, BigUint>,
    pub(super) parts: Vec<Part>,
    /// The size of each bulk file.
    bulk: BTreeMap<Bulk, u64>,
    disk: u64,
    pub(super) peak_disk: u64,
}

impl<'a> Ledger<'a> {
    /// Reads what is saved under this layout, and removes the stage files of any other.
    pub(super) fn open(
        layout: &'a Layout,
        id: u32,
        files: Option<Files<'a>>,
        durable: bool,
    ) -> Result<Ledger<'a>, Error> {
        let (records, sums, parts, bulk) = Default::default();
        let mut ledger = Ledger {
            layout,
            id,
            files,
            durable,
            records,
            sums,
            parts,
            bulk,
            disk: 0,
            peak_disk: 0,
        };
        let Some(files) = files else { return Ok(ledger) };
        for name in files.names()? {
            files.watcher.check()?;
            match name.kind {
                _ if name.layout != id || !durable => files.remove(name),
                Kind::Layout | Kind::Memo => {}
                Kind::Record { stage, bin } => {
                    let fits = layout.stages.get(stage).is_some_and(|stage| bin < stage.bins);
                    let parse = |numbers: &[u64]| Record::from_numbers(numbers).filter(|_| fits);
                    ledger
                        .records
                        .extend(files.load(name, parse)?.map(|record| ((stage, bin), record)));
                }
                Kind::Sum { stage } => {
                    let saved = files.load(name, Record::from_numbers)?;
                    ledger.sums.extend(saved.map(|record| (stage, record.sum)));
                }
                Kind::Part(part) => ledger.parts.extend(files.load(name, |_| Some(part))?),
                Kind::Bulk(file) => drop(ledger.bulk.insert(file, 0)),
            }
        }
        for (&maker, record) in &ledger.records {
            for fragment in &record.fragments {
                if let Place::File { batch, len, .. } = fragment.place
                    && let Some(size) = ledger.bulk.get_mut(&file_of(
                        layout,
                        maker,
                        (fragment.stage, fragment.bin),
                        batch,
                    ))
                {
                    *size += len;
                    ledger.disk += len;
                }
            }
        }
        ledger.peak_disk = ledger.disk;
        Ok(ledger)
    }

    pub(super) fn name(&self, kind: Kind) -> Name {
        Name { layout: self.id, kind }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.sums.is_empty()
    }

    pub(super) fn undone(&self, stage: usize) -> Vec<u32> {
        let bins = 0..self.layout.stages[stage].bins;
        bins.filter(|&bin| !self.records.contains_key(&(stage, bin))).collect()
    }

    /// The first stage that feeds this one and is not done.
    pub(super) fn unfinished_input(&self, stage: usize) -> Option<usize> {
        let inputs = self.layout.inputs[stage].into_iter().flatten();
        inputs.filter(|&input| !self.undone(input).is_empty()).min()
    }

    fn records_of(&self, stage: usize) -> impl Iterator<Item = (&Bin, &Record)> {
        self.records.range((stage, 0)..(stage + 1, 0))
    }

    pub(super) fn parcels(&self, (stage, bin): Bin) -> Vec<Parcel> {
        let mut parcels = Vec::new();
        for (side, input) in self.layout.inputs[stage].into_iter().enumerate() {
            for (&maker, record) in input.into_iter().flat_map(|input| self.records_of(input)) {
                let fragments = record.fragments[record.fragments_for(stage, bin)].iter();
                parcels.extend(fragments.map(|fragment| Parcel {
                    side,
                    maker,
                    place: fragment.place.clone(),
                }));
            }
        }
        parcels
    }

    /// The makers of a bin's input whose output is no longer there.
    pub(super) fn lost_makers(&self, reader: Bin) -> Vec<Bin> {
        let is_there = |parcel: &Parcel| match parcel.place {
            Place::Memory(..) => true,
            Place::File { batch, .. } => {
                self.bulk.contains_key(&file_of(self.layout, parcel.maker, reader, batch))
            }
            Place::Gone => false,
        };
        self.parcels(reader)
            .iter()
            .filter(|parcel| !is_there(parcel))
            .map(|parcel| parcel.maker)
            .collect()
    }

    pub(super) fn is_group_done(&self, stage: usize, group: u32) -> bool {
        let own = &self.layout.stages[stage];
        let mut bins = own.part(group.into(), own.groups.into());
        bins.all(|bin| self.records.contains_key(&(stage, bin)))
    }

    /// Makes room for a file that is about to be written.
    pub(super) fn reserve(&mut self, file: Bulk, bytes: u64, limit: u64) -> Result<(), Error> {
        let needed = self.disk + bytes - self.bulk.get(&file).unwrap_or(&0);
        if needed > limit {
            return Err(Error::Disk { needed });
        }
        self.bulk.insert(file, bytes);
        (self.disk, self.peak_disk) = (needed, self.peak_disk.max(needed));
        Ok(())
    }

    /// Enters a bin as done, and gives up its input.
    pub(super) fn enter(&mut self, (stage, bin): Bin, record: Record) {
        self.records.insert((stage, bin), record);
        for input in self.layout.inputs[stage].into_iter().flatten() {
            for (_, record) in self.records.range_mut((input, 0)..(input + 1, 0)) {
                let own = record.fragments_for(stage, bin);
                for fragment in &mut record.fragments[own] {
                    if matches!(fragment.place, Place::Memory(..)) {
                        fragment.place = Place::Gone;
                    }
                }
            }
        }
        self.free_group(stage, self.layout.stages[stage].group(bin));
    }

    /// Removes the files that a kill, or the parts of a stage, left behind for its finished bins.
    pub(super) fn free_stage(&mut self, stage: usize) {
        (0..self.layout.stages[stage].groups).for_each(|group| self.free_group(stage, group));
    }

    fn free_group(&mut self, reader: usize, group: u32) {
        let Some(files) = self.files.filter(|_| self.is_group_done(reader, group)) else { return };
        let first = |group| Bulk { reader, group, ..Bulk::default() };
        for (file, bytes) in self.bulk.extract_if(first(group)..first(group + 1), |_, _| true) {
            files.remove(Name { layout: self.id, kind: Kind::Bulk(file) });
            self.disk -= bytes;
        }
    }

    /// Takes a bin for undone.
    pub(super) fn strike(&mut self, (stage, bin): Bin) {
        if let (Some(_), Some(files), true) =
            (self.records.remove(&(stage, bin)), self.files, self.durable)
        {
            files.remove(self.name(Kind::Record { stage, bin }));
        }
    }

    /// Drops the records that nothing needs once `stage` is done. Parts keep theirs, to tell who has run.
    pub(super) fn forget_before(&mut self, stage: usize) {
        for input in self.layout.inputs[stage].into_iter().flatten() {
            if self.layout.outlets[input].iter().all(|outlet| outlet.stage <= stage) {
                self.forget(input);
            }
        }
    }

    fn forget(&mut self, stage: usize) {
        if self.parts.is_empty() {
            (0..self.layout.stages[stage].bins).for_each(|bin| self.strike((stage, bin)));
        }
    }

    pub(super) fn saved_sum(&self, stage: usize) -> Option<BigUint> {
        self.sums.get(&stage).cloned()
    }

    /// The result of a finished stage, which from now on stands for its records.
    pub(super) fn close(&mut self, stage: usize) -> Result<BigUint, Error> {
        let sum = self.records_of(stage).map(|(_, record)| &record.sum).sum();
        let record = Record { sum, fragments: Vec::new() };
        if let Some(files) = self.files.filter(|_| self.durable) {
            files.save(self.name(Kind::Sum { stage }), &record.numbers())?;
        }
        self.forget(stage);
        Ok(record.sum)
    }
}

/// The file that holds a fragment.
pub(super) fn file_of(layout: &Layout, (writer, bin): Bin, reader: Bin, batch: u32) -> Bulk {
    Bulk { reader: reader.0, group: layout.stages[reader.0].group(reader.1), writer, bin, batch }
}
