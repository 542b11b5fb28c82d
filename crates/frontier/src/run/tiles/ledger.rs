//! Which bins are done, and what they sent to later ones.
//!
//! A bin is done once its record is in the ledger and, for a checkpoint, on the shelf. Only then is its
//! input given up, so a kill loses just the bins in flight.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

use super::stock::Group;
use crate::plan::layout::{Layout, Link};
use crate::run::saved::files::{Bulk, Files, Fragment, Kind, Name, Record, stage_ids};
use crate::{Error, Part};

/// A bin of a stage.
pub(super) type Bin = (usize, u32);

/// A fragment of a bin's input.
pub(super) struct Input {
    pub(super) side: usize,
    pub(super) file: Bulk,
    pub(super) fragment: Fragment,
}

impl Input {
    pub(super) fn maker(&self) -> Bin {
        (self.file.writer, self.file.bin)
    }
}

pub(super) struct Ledger<'a> {
    layout: Arc<Layout>,
    /// What begins the names of the layout's files, and of each stage's.
    id: u32,
    ids: Vec<u32>,
    /// If the work is a checkpoint.
    files: Option<Files<'a>>,
    records: BTreeMap<Bin, Record>,
    sums: BTreeMap<usize, BigUint>,
    pub(super) parts: Vec<Part>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(layout: Arc<Layout>, id: u32, files: Option<Files<'a>>) -> Ledger<'a> {
        let (records, sums, parts) = Default::default();
        Ledger { ids: stage_ids(id, &layout), layout, id, files, records, sums, parts }
    }

    /// Reads what is saved under this layout, and removes all other stage files. Gives the bulk files,
    /// each with the bytes that some record has in it.
    pub(super) fn load(&mut self, files: Files) -> Result<BTreeMap<Bulk, u64>, Error> {
        let mut shelved = BTreeMap::new();
        for name in files.names()? {
            files.watcher.check()?;
            match name.kind {
                _ if self.files.is_none() || !self.owns(name) => files.remove(name),
                Kind::Layout | Kind::Memo => {}
                Kind::Record { stage, bin } => {
                    let record = files.load(name, |numbers, _| Record::from_numbers(numbers))?;
                    self.records.extend(record.map(|record| ((stage, bin), record)));
                }
                Kind::Sum { stage } => {
                    let saved = files.load(name, |numbers, _| Record::from_numbers(numbers))?;
                    self.sums.extend(saved.map(|record| (stage, record.sum)));
                }
                Kind::Part(part) => self.parts.extend(files.load(name, |_, _| Some(part))?),
                Kind::Bulk(file) => drop(shelved.insert(file, 0)),
            }
        }
        for (&maker, record) in &self.records {
            for fragment in &record.fragments {
                shelved
                    .entry(self.file_of(maker, fragment))
                    .and_modify(|size| *size += fragment.len);
            }
        }
        Ok(shelved)
    }

    fn owns(&self, name: Name) -> bool {
        let stages = &self.layout.stages;
        let (stage, bin) = match name.kind {
            Kind::Layout | Kind::Memo | Kind::Part(_) => return name.layout == self.id,
            Kind::Record { stage, bin } => (stage, bin),
            Kind::Sum { stage } => (stage, 0),
            Kind::Bulk(file) if file.reader >= stages.len() => return false,
            Kind::Bulk(file) => (file.writer, file.bin),
        };
        stages.get(stage).is_some_and(|own| bin < own.bins && name.layout == self.ids[stage])
    }

    /// The name of a file that belongs to the whole layout.
    pub(super) fn name(&self, kind: Kind) -> Name {
        Name { layout: self.id, kind }
    }

    pub(super) fn record_name(&self, (stage, bin): Bin) -> Name {
        Name { layout: self.ids[stage], kind: Kind::Record { stage, bin } }
    }

    /// The file in which a bin's `batch`th output goes to a group.
    pub(super) fn file(&self, (writer, bin): Bin, (reader, group): Group, batch: u32) -> Bulk {
        Bulk { reader, group, writer, bin, batch, layout: self.ids[writer] }
    }

    fn file_of(&self, maker: Bin, fragment: &Fragment) -> Bulk {
        let reader = fragment.stage as usize;
        self.file(maker, (reader, self.layout.stages[reader].group(fragment.bin)), fragment.batch)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.sums.is_empty()
    }

    pub(super) fn is_done(&self, bin: Bin) -> bool {
        self.records.contains_key(&bin) || self.sums.contains_key(&bin.0)
    }

    pub(super) fn undone(&self, stage: usize) -> Vec<u32> {
        (0..self.layout.stages[stage].bins).filter(|&bin| !self.is_done((stage, bin))).collect()
    }

    pub(super) fn is_group_done(&self, (stage, group): Group) -> bool {
        let own = &self.layout.stages[stage];
        own.part(group.into(), own.groups.into()).all(|bin| self.is_done((stage, bin)))
    }

    /// The first stage that feeds this one and is not done.
    pub(super) fn unfinished_input(&self, stage: usize) -> Option<usize> {
        let inputs = self.layout.inputs[stage].iter().map(|link| link.stage);
        inputs.filter(|&input| !self.undone(input).is_empty()).min()
    }

    fn records_of(&self, stage: usize) -> impl Iterator<Item = (&Bin, &Record)> {
        self.records.range((stage, 0)..(stage + 1, 0))
    }

    /// The near side first.
    pub(super) fn inputs(&self, (stage, bin): Bin) -> Vec<Input> {
        let mut inputs = Vec::new();
        for &Link { stage: maker, side } in &self.layout.inputs[stage] {
            for (&maker, record) in self.records_of(maker) {
                let input =
                    |&fragment| Input { side, file: self.file_of(maker, &fragment), fragment };
                inputs.extend(record.fragments_for(stage, bin).iter().map(input));
            }
        }
        inputs
    }

    /// The bytes of each bin's input.
    pub(super) fn input_bytes(&self, stage: usize) -> Vec<u64> {
        let mut bytes = vec![0; self.layout.stages[stage].bins as usize];
        let records = self.layout.inputs[stage].iter().flat_map(|link| self.records_of(link.stage));
        let fragments = records.flat_map(|(_, record)| &record.fragments);
        for fragment in fragments.filter(|fragment| fragment.stage as usize == stage) {
            bytes[fragment.bin as usize] += fragment.len;
        }
        bytes
    }

    pub(super) fn enter(&mut self, bin: Bin, record: Record) {
        self.records.insert(bin, record);
    }

    /// Takes a bin for undone.
    pub(super) fn strike(&mut self, bin: Bin) {
        if let (Some(_), Some(files)) = (self.records.remove(&bin), self.files) {
            files.remove(self.record_name(bin));
        }
    }

    pub(super) fn strike_stage(&mut self, stage: usize) {
        (0..self.layout.stages[stage].bins).for_each(|bin| self.strike((stage, bin)));
    }

    /// Drops the records that nothing needs once `stage` is done. Parts keep theirs, to tell who has run.
    pub(super) fn forget_before(&mut self, stage: usize) {
        let layout = self.layout.clone();
        for input in &layout.inputs[stage] {
            let is_last_reader = layout.outlets[input.stage].iter().all(|link| link.stage <= stage);
            if is_last_reader && self.parts.is_empty() {
                self.strike_stage(input.stage);
            }
        }
    }

    pub(super) fn saved_sum(&self, stage: usize) -> Option<BigUint> {
        self.sums.get(&stage).cloned()
    }

    /// The result of a finished stage, which from now on stands for its records and its input.
    pub(super) fn close(&mut self, stage: usize) -> Result<BigUint, Error> {
        let sum = self.records_of(stage).map(|(_, record)| &record.sum).sum();
        let record = Record { sum, ..Record::default() };
        if let Some(files) = self.files {
            let name = Name { layout: self.ids[stage], kind: Kind::Sum { stage } };
            files.save(name, &record.numbers())?;
        }
        if self.parts.is_empty() {
            self.strike_stage(stage);
        }
        for input in &self.layout.inputs[stage] {
            for (_, made) in self.records.range_mut((input.stage, 0)..(input.stage + 1, 0)) {
                made.fragments.retain(|fragment| fragment.stage as usize != stage);
                made.fragments.shrink_to_fit();
            }
        }
        self.sums.insert(stage, record.sum.clone());
        Ok(record.sum)
    }

    /// Follows a layout in which some slices have replaced others.
    pub(super) fn follow(&mut self, layout: Arc<Layout>) {
        (self.ids, self.layout) = (stage_ids(self.id, &layout), layout);
    }
}
