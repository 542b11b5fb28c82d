//! Where packed layers wait: in memory while they fit, and in files when they do not.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files::{Bulk, Files, Fragment, Held, Kind, Name, Place, Record};
use super::ledger::{Bin, Ledger, Parcel, file_of};
use crate::Error;
use crate::plan::layout::Layout;
use crate::run::layer::{Charge, Meter};

pub(super) struct Depot<'a> {
    pub(super) layout: &'a Layout,
    pub(super) id: u32,
    pub(super) ledger: Mutex<Ledger<'a>>,
    pub(super) files: Option<Files<'a>>,
    pub(super) durable: bool,
    pub(super) disk: u64,
    /// Waiting layers and working space together, and waiting layers alone.
    pub(super) meter: Arc<Meter>,
    pub(super) waiting: Arc<Meter>,
}

impl<'a> Depot<'a> {
    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn name(&self, kind: Kind) -> Name {
        Name { layout: self.id, kind }
    }

    /// Makes fragments of `outbox`, which has the bytes for each bin of stage `reader`.
    pub(super) fn store(
        &self,
        maker: Bin,
        batch: u32,
        reader: usize,
        outbox: &[Vec<u8>],
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let stage = &self.layout.stages[reader];
        for group in 0..stage.groups {
            let bins = stage.part(group.into(), stage.groups.into());
            let parts = Vec::from_iter(bins.clone().map(|bin| &*outbox[bin as usize]));
            let file = file_of(self.layout, maker, (reader, bins.start), batch);
            let held = self.lodge(&parts, file, (reader, group))?;
            let mut end = 0;
            for (bin, part) in bins.clone().zip(&parts).filter(|(_, part)| !part.is_empty()) {
                let start = end;
                end += part.len();
                let place = match &held {
                    Some(held) => Place::Memory(held.clone(), start..end),
                    None => {
                        let (offset, len) = (start as u64, part.len() as u64);
                        Place::File { batch, offset, len, checksum: crc32fast::hash(part) }
                    }
                };
                fragments.push(Fragment { stage: reader, bin, place });
            }
        }
        Ok(())
    }

    /// Puts the parts for one group of a stage's bins in memory, which it gives back, or else in `file`.
    fn lodge(
        &self,
        parts: &[&[u8]],
        file: Bulk,
        (reader, group): (usize, u32),
    ) -> Result<Option<Arc<Held>>, Error> {
        let total = parts.iter().map(|part| part.len() as u64).sum();
        let hold = |own: Charge| {
            let _charges = [own, self.meter.charge(total)?];
            Ok(Some(Arc::new(Held { bytes: parts.concat(), _charges })))
        };
        if let held @ Ok(_) = self.waiting.charge(total).and_then(hold) {
            return held;
        }
        // Work that is redone after damage need not serve the bins that are already done.
        if self.ledger().is_group_done(reader, group) {
            return Ok(None);
        }
        let reserved = self.ledger().reserve(file, total, self.disk);
        match (reserved, self.files) {
            (Ok(()), Some(files)) => files.put(self.name(Kind::Bulk(file)), parts).map(|()| None),
            (Err(error), _) if self.durable => Err(error),
            // With no room on the disk, the layers take the working space's margin.
            _ => hold(Charge::default()),
        }
    }

    /// Appends a parcel's bytes if they are in a file, and says whether the parcel is whole.
    pub(super) fn fetch(
        &self,
        reader: Bin,
        parcel: &Parcel,
        into: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        let (&Place::File { batch, offset, len, checksum }, Some(files)) =
            (&parcel.place, self.files)
        else {
            return Ok(matches!(parcel.place, Place::Memory(..)));
        };
        let (file, start) = (file_of(self.layout, parcel.maker, reader, batch), into.len());
        files.read(self.name(Kind::Bulk(file)), offset, len, into)?;
        Ok((into.len() - start) as u64 == len && crc32fast::hash(&into[start..]) == checksum)
    }

    pub(super) fn commit(&self, (stage, bin): Bin, mut record: Record) -> Result<(), Error> {
        record.fragments.sort_by_key(|fragment| (fragment.stage, fragment.bin));
        if let Some(files) = self.files.filter(|_| self.durable) {
            files.save(self.name(Kind::Record { stage, bin }), &record.numbers())?;
        }
        self.ledger().enter((stage, bin), record);
        Ok(())
    }
}
