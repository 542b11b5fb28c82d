//! Stage files, format 1. `docs/long-runs.md` describes them.
//!
//! A `.stage` file is a line with the format's version, little-endian `u64` numbers, and the CRC-32 of
//! both. Its first number is the CRC-32 of its own name, so a copy under another name is damage too.
//! A `.tiles` file is just fragments, end to end; their places and checksums are in a `.stage` file.

use std::fmt;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::plan::layout::Stage;
use crate::run::layer::Charge;
use crate::{Error, Part, Shelf};

const MAGIC: &str = "knights stage ";
const VERSION: &str = "1";

/// What one bin sent to a bin of a later stage, at one time.
#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) stage: usize,
    pub(super) bin: u32,
    pub(super) place: Place,
}

#[derive(Clone)]
pub(super) enum Place {
    /// In what would otherwise have been a file.
    Memory(Arc<Held>, Range<usize>),
    /// In the file that its maker wrote for this group with its `batch`th output.
    File { batch: u32, offset: u64, len: u64, checksum: u32 },
    /// It was in memory, and has been used.
    Gone,
}

pub(super) struct Held {
    pub(super) bytes: Vec<u8>,
    pub(super) _charges: [Charge; 2],
}

/// The outcome of one bin of one stage.
#[derive(Default)]
pub(super) struct Record {
    /// Its share of the stage's result, if that has one.
    pub(super) sum: BigUint,
    /// In the order of their stages and bins.
    pub(super) fragments: Vec<Fragment>,
}

impl Record {
    pub(super) fn numbers(&self) -> Vec<u64> {
        let sum = self.sum.to_u32_digits();
        let mut numbers = vec![sum.len() as u64];
        numbers.extend(sum.into_iter().map(u64::from));
        for Fragment { stage, bin, place } in &self.fragments {
            let &Place::File { batch, offset, len, checksum } = place else {
                unreachable!("a saved record's fragments are all in files")
            };
            numbers.extend([
                *stage as u64,
                (*bin).into(),
                batch.into(),
                offset,
                len,
                checksum.into(),
            ]);
        }
        numbers
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Option<Record> {
        let (&limbs, rest) = numbers.split_first()?;
        let (sum, fragments) = rest.split_at_checked(limbs.try_into().ok()?)?;
        let fragment = |&[stage, bin, batch, offset, len, checksum]: &[u64; 6]| Fragment {
            stage: stage as usize,
            bin: bin as u32,
            place: Place::File { batch: batch as u32, offset, len, checksum: checksum as u32 },
        };
        let (fragments, []) = fragments.as_chunks() else { return None };
        let sum = BigUint::new(sum.iter().map(|&limb| limb as u32).collect());
        Some(Record { sum, fragments: fragments.iter().map(fragment).collect() })
    }

    pub(super) fn fragments_for(&self, stage: usize, bin: u32) -> Range<usize> {
        let before = |bin| {
            self.fragments.partition_point(|fragment| (fragment.stage, fragment.bin) < (stage, bin))
        };
        before(bin)..before(bin + 1)
    }
}

/// The units of a sweep, and its stages.
#[derive(Clone)]
pub(crate) struct StoredLayout {
    pub(crate) units: Range<u64>,
    pub(crate) stages: Vec<Stage>,
}

impl StoredLayout {
    pub(super) fn numbers(&self) -> Vec<u64> {
        let mut numbers = vec![self.units.start, self.units.end];
        for Stage { leg, steps, digits, hashed, bins, groups } in &self.stages {
            numbers.extend([*leg, steps.start, steps.end, *hashed, digits.len()].map(|n| n as u64));
            numbers.extend([u64::from(*bins), u64::from(*groups)].iter().chain(digits));
        }
        numbers
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Option<StoredLayout> {
        let (&[first, end], mut rest) = numbers.split_first_chunk()?;
        let mut stages = Vec::new();
        while !rest.is_empty() {
            let (head, digits);
            (head, rest) = rest.split_first_chunk::<7>()?;
            let [leg, start, end, hashed, len, bins, groups] = head.map(|number| number as usize);
            (digits, rest) = rest.split_at_checked(len)?;
            let (digits, bins, groups) = (digits.to_vec(), bins as u32, groups as u32);
            stages.push(Stage { leg, steps: start..end, digits, hashed, bins, groups });
        }
        Some(StoredLayout { units: first..end, stages })
    }

    /// Begins the name of each of its files.
    pub(super) fn id(&self) -> u32 {
        crc32fast::hash(&bytes(&self.numbers()))
    }
}

/// A `.tiles` file. They sort by who reads them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bulk {
    pub(super) reader: usize,
    pub(super) group: u32,
    pub(super) writer: usize,
    pub(super) bin: u32,
    pub(super) batch: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Layout,
    /// What the pattern pass found; see `plan/memo.rs`.
    Memo,
    Record {
        stage: usize,
        bin: u32,
    },
    /// The result of a finished stage, which outlives its records.
    Sum {
        stage: usize,
    },
    /// That a part has finished.
    Part(Part),
    Bulk(Bulk),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name {
    pub(super) layout: u32,
    pub(super) kind: Kind,
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:08x}-", self.layout)?;
        match self.kind {
            Kind::Layout => write!(out, "layout.stage"),
            Kind::Memo => write!(out, "memo.stage"),
            Kind::Record { stage, bin } => write!(out, "bin-{stage}-{bin}.stage"),
            Kind::Sum { stage } => write!(out, "sum-{stage}.stage"),
            Kind::Part(Part { stage, index, of }) => write!(out, "part-{stage}-{index}-{of}.stage"),
            Kind::Bulk(Bulk { reader, group, writer, bin, batch }) => {
                write!(out, "for-{reader}-{group}-{writer}-{bin}-{batch}.tiles")
            }
        }
    }
}

impl Name {
    fn parse(text: &str) -> Option<Name> {
        let mut words = text.split_once('.')?.0.split('-');
        let layout = u32::from_str_radix(words.next()?, 16).ok()?;
        let word = words.next()?;
        let numbers: Vec<u32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let kind = match (word, &numbers[..]) {
            ("layout", []) => Kind::Layout,
            ("memo", []) => Kind::Memo,
            ("bin", &[stage, bin]) => Kind::Record { stage: stage as usize, bin },
            ("sum", &[stage]) => Kind::Sum { stage: stage as usize },
            ("part", &[stage, index, of]) if index < of => {
                Kind::Part(Part { stage: stage.into(), index: index.into(), of: of.into() })
            }
            ("for", &[reader, group, writer, bin, batch]) => {
                let (reader, writer) = (reader as usize, writer as usize);
                Kind::Bulk(Bulk { reader, group, writer, bin, batch })
            }
            _ => return None,
        };
        Some(Name { layout, kind }).filter(|name| name.to_string() == text)
    }
}

/// A shelf, and who hears of damage on it.
#[derive(Clone, Copy)]
pub(crate) struct Files<'a> {
    pub(crate) shelf: &'a dyn Shelf,
    pub(crate) watcher: &'a dyn Watcher,
}

impl Files<'_> {
    /// The stage files on the shelf. Others are none of our business.
    pub(super) fn names(&self) -> Result<Vec<Name>, Error> {
        let mut names =
            self.shelf.names().map_err(|error| failure("list the stage files", &error))?;
        names.sort();
        Ok(names.iter().filter_map(|name| Name::parse(name)).collect())
    }

    pub(super) fn remove(&self, name: Name) {
        self.shelf.remove(&name.to_string());
    }

    /// Removes every stage file. The layout goes first, so that what a kill leaves is never read.
    pub(crate) fn clear(&self) {
        let mut names = self.names().unwrap_or_default();
        names.sort_by_key(|name| name.kind != Kind::Layout);
        names.into_iter().for_each(|name| self.remove(name));
    }

    pub(super) fn put(&self, name: Name, parts: &[&[u8]]) -> Result<(), Error> {
        self.shelf
            .put(&name.to_string(), parts)
            .map_err(|error| failure("save a stage file", &error))
    }

    /// Appends what there is of a range of a file.
    pub(super) fn read(
        &self,
        name: Name,
        offset: u64,
        len: u64,
        into: &mut Vec<u8>,
    ) -> Result<(), Error> {
        match self.shelf.read(&name.to_string(), offset, len, into) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(failure(&format!("read the stage file {name}"), &error))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn save(&self, name: Name, numbers: &[u64]) -> Result<(), Error> {
        let mut body = format!("{MAGIC}{VERSION}\n").into_bytes();
        body.extend(name_tag(name).into_iter().chain(bytes(numbers)));
        self.put(name, &[&body, &crc32fast::hash(&body).to_le_bytes()])
    }

    /// What a `.stage` file says. A damaged one is removed, with a warning.
    pub(super) fn load<T>(
        &self,
        name: Name,
        parse: impl FnOnce(&[u64]) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let mut file = Vec::new();
        self.read(name, 0, u64::MAX, &mut file)?;
        let body = file.split_last_chunk().and_then(|(body, seal)| {
            let body = Some(body).filter(|body| crc32fast::hash(body).to_le_bytes() == *seal)?;
            let body = body.strip_prefix(MAGIC.as_bytes())?;
            let line = body.iter().position(|&byte| byte == b'\n')?;
            Some((String::from_utf8_lossy(&body[..line]), &body[line + 1..]))
        });
        if let Some((version, _)) = body.as_ref().filter(|(version, _)| version != VERSION) {
            let problem =
                format!("the stage file {name} has format {version}, which needs a later knights");
            return Err(Error::Shelf(problem));
        }
        let numbers = body.and_then(|(_, rest)| rest.strip_prefix(&name_tag(name)));
        let parsed = numbers.and_then(|bytes| {
            parse(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes)))
        });
        if parsed.is_none() {
            self.watcher
                .warn(&format!("the stage file {name} is damaged; its work will be redone"));
            self.remove(name);
        }
        Ok(parsed)
    }

    /// What `recall` makes of the memo that an earlier part left.
    pub(crate) fn recall<T>(
        &self,
        recall: impl FnOnce(&[u64]) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(name) = self.names()?.into_iter().find(|name| name.kind == Kind::Memo) else {
            return Ok(None);
        };
        Ok(self.load(name, |memo| Some(recall(memo)))?.flatten())
    }

    /// The layouts that earlier runs stored.
    pub(crate) fn layouts(&self) -> Result<Vec<StoredLayout>, Error> {
        let names = self.names()?.into_iter().filter(|name| name.kind == Kind::Layout);
        names.filter_map(|name| self.load(name, StoredLayout::from_numbers).transpose()).collect()
    }
}

fn name_tag(name: Name) -> [u8; 8] {
    u64::from(crc32fast::hash(name.to_string().as_bytes())).to_le_bytes()
}

fn bytes(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn failure(doing: &str, error: &io::Error) -> Error {
    Error::Shelf(format!("cannot {doing}: {error}"))
}
