//! What the records of one split add up to.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::record::{Content, Split};
use super::sealed;
use super::sums::{Decimal, add_sums};

/// The saved work on one split of one job.
pub(crate) struct Saved {
    pub(crate) split: Split,
    /// The end of each run of finished units, by its start.
    units: BTreeMap<u64, u64>,
    pub(crate) sums: Vec<BigUint>,
    pub(crate) rows: BTreeMap<usize, BigUint>,
    pub(crate) cpu_seconds: f64,
    layer: Option<SavedLayer>,
}

struct SavedLayer {
    path: PathBuf,
    place: Range<u64>,
    rows: usize,
}

impl Saved {
    pub(super) fn new(split: Split) -> Saved {
        let (units, rows) = (BTreeMap::new(), BTreeMap::new());
        Saved { split, units, sums: Vec::new(), rows, cpu_seconds: 0.0, layer: None }
    }

    pub(super) fn add(&mut self, content: Content, file: &Path, place: Range<u64>) {
        match content {
            // A restored file must not count its units twice.
            Content::Units { units, .. } if units.iter().any(|run| self.overlaps(run)) => {}
            Content::Units { units, sums, cpu_seconds } => {
                self.units.extend(units.iter().map(|run| (run.start, run.end)));
                add_sums(&mut self.sums, &Decimal::numbers(&sums));
                self.cpu_seconds += cpu_seconds;
            }
            Content::Rows { rows, cpu_seconds } => {
                self.rows.extend(rows.into_iter().map(|(index, count)| (index, count.0)));
                self.cpu_seconds += cpu_seconds;
            }
            Content::Layer { rows } => {
                self.layer = Some(SavedLayer { path: file.to_owned(), place, rows });
            }
            Content::Claim | Content::Part(_) | Content::Scratch(_) => {}
        }
    }

    fn overlaps(&self, run: &Range<u64>) -> bool {
        self.units.range(..run.end).next_back().is_some_and(|(_, &end)| end > run.start)
    }

    /// The parts of `wanted` that are not finished.
    pub(crate) fn unfinished(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), wanted.start);
        for (&start, &end) in self.units.range(wanted.clone()).chain([(&wanted.end, &wanted.end)]) {
            gaps.extend((next < start).then_some(next..start));
            next = end;
        }
        gaps
    }

    /// The bytes of the saved layer.
    pub(crate) fn layer(&self) -> Option<Box<dyn io::Read>> {
        self.layer.as_ref().and_then(|layer| sealed::payload(&layer.path, &layer.place).ok())
    }

    /// How many rows of a table the saved layer comes after.
    pub(crate) fn rows_before_layer(&self) -> usize {
        self.layer.as_ref().map_or(0, |layer| layer.rows)
    }
}
