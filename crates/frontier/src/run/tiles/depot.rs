//! Where packed layers wait: in memory while they fit, and in files when they do not.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files::{Files, Fragment, Held, Kind, Name, Place, Record};
use super::ledger::{Bin, Ledger, Parcel, file_of};
use crate::Error;
use crate::plan::layout::Layout;
use crate::run::layer::Meter;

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
            let total = parts.iter().map(|part| part.len() as u64).sum();
            let charges =
                self.waiting.charge(total).and_then(|own| Ok([own, self.meter.charge(total)?]));
            let held = match charges {
                Ok(_charges) => Some(Arc::new(Held { bytes: parts.concat(), _charges })),
                Err(error) if self.disk == 0 => return Err(error),
                Err(_) => None,
            };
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
            // Work that is redone after damage need not serve the bins that are already done.
            if let Some(files) = self.files.filter(|_| held.is_none())
                && !self.ledger().is_group_done(reader, group)
            {
                let file = file_of(self.layout, maker, (reader, bins.start), batch);
                self.ledger().reserve(file, total, self.disk)?;
                files.put(self.name(Kind::Bulk(file)), &parts)?;
            }
        }
        Ok(())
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
