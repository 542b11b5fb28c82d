//! Stage files. `docs/file-formats.md` describes them. Format 1 differs only in that its stages have no aim.
//!
//! A `.stage` file is a line with the format's version, little-endian `u64` numbers, and the CRC-32 of
//! both. Its first number is the CRC-32 of its own name, so a copy under another name is damage too.
//! A `.tiles` file is just fragments, end to end; their places and checksums are in a `.stage` file.

use std::fmt;
use std::io;
use std::ops::Range;

use knights_board::Watcher;
use num_bigint::BigUint;

use crate::patterns::position::EVERYWHERE;
use crate::plan::course::Aim;
use crate::plan::layout::{Layout, Stage};
use crate::{Error, Part, Shelf};

const MAGIC: &str = "knights stage ";
const VERSION: u32 = 2;

/// What one bin sent to a bin of a later stage, at one time. It lies in the file that its maker wrote
/// for that bin's group with its `batch`th output.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub(crate) stage: u32,
    pub(crate) bin: u32,
    pub(crate) batch: u32,
    pub(crate) checksum: u32,
    pub(crate) offset: u64,
    pub(crate) len: u64,
}

/// The outcome of one bin of one stage.
#[derive(Default)]
pub(crate) struct Record {
    /// Its share of the stage's result, if that has one.
    pub(crate) sum: BigUint,
    /// In the order of their stages and bins.
    pub(crate) fragments: Vec<Fragment>,
}

impl Record {
    pub(crate) fn numbers(&self) -> Vec<u64> {
        let sum = self.sum.to_u32_digits();
        let mut numbers = vec![sum.len() as u64];
        numbers.extend(sum.into_iter().map(u64::from));
        for &Fragment { stage, bin, batch, checksum, offset, len } in &self.fragments {
            numbers.extend([stage.into(), bin.into(), batch.into(), offset, len, checksum.into()]);
        }
        numbers
    }

    pub(crate) fn from_numbers(numbers: &[u64]) -> Option<Record> {
        let (&limbs, rest) = numbers.split_first()?;
        let (sum, fragments) = rest.split_at_checked(limbs.try_into().ok()?)?;
        let fragment = |&[stage, bin, batch, offset, len, checksum]: &[u64; 6]| {
            let [stage, bin, batch, checksum] = [stage, bin, batch, checksum].map(|it| it as u32);
            Fragment { stage, bin, batch, checksum, offset, len }
        };
        let (fragments, []) = fragments.as_chunks() else { return None };
        let sum = BigUint::new(sum.iter().map(|&limb| limb as u32).collect());
        Some(Record { sum, fragments: fragments.iter().map(fragment).collect() })
    }

    pub(crate) fn fragments_for(&self, stage: usize, bin: u32) -> &[Fragment] {
        let before =
            |bin| self.fragments.partition_point(|it| (it.stage as usize, it.bin) < (stage, bin));
        &self.fragments[before(bin)..before(bin + 1)]
    }
}

/// The units of a sweep, and its stages.
pub(crate) struct StoredLayout {
    /// Begins the name of its file. It stays the same when a slice is split.
    pub(crate) id: u32,
    pub(crate) units: Range<u64>,
    pub(crate) stages: Vec<Stage>,
}

fn stage_numbers(stage: &Stage) -> Vec<u64> {
    let Stage { aim: Aim { units, positions }, leg, steps, digits, hashed, bins, groups } = stage;
    let mut numbers = vec![units.start, units.end, positions.start, positions.end];
    numbers.extend([*leg, steps.start, steps.end, *hashed, digits.len()].map(|n| n as u64));
    numbers.extend([u64::from(*bins), u64::from(*groups)].iter().chain(digits));
    numbers
}

pub(crate) fn layout_numbers(units: &Range<u64>, stages: &[Stage]) -> Vec<u64> {
    [units.start, units.end].into_iter().chain(stages.iter().flat_map(stage_numbers)).collect()
}

pub(crate) fn layout_id(units: &Range<u64>, stages: &[Stage]) -> u32 {
    crc32fast::hash(&bytes(&layout_numbers(units, stages)))
}

/// What begins the names of each stage's files. Two runs may split a slice differently, so a slice's
/// files are named after its own stages too.
pub(crate) fn stage_ids(id: u32, layout: &Layout) -> Vec<u32> {
    let mut ids = Vec::new();
    for alike in layout.stages.chunk_by(|a, b| a.aim == b.aim) {
        let own =
            [id.into(), ids.len() as u64].into_iter().chain(alike.iter().flat_map(stage_numbers));
        let own = crc32fast::hash(&bytes(&Vec::from_iter(own)));
        let stages = ids.len()..ids.len() + alike.len();
        ids.extend(stages.map(|stage| if layout.is_in_slice(stage) { own } else { id }));
    }
    ids
}

impl StoredLayout {
    fn from_numbers(id: u32, numbers: &[u64], version: u32) -> Option<StoredLayout> {
        let (&[first, end], mut rest) = numbers.split_first_chunk()?;
        let (units, mut stages) = (first..end, Vec::new());
        while !rest.is_empty() {
            let (head, digits);
            let mut aim = &[first, end, EVERYWHERE.start, EVERYWHERE.end];
            if version > 1 {
                (aim, rest) = rest.split_first_chunk()?;
            }
            (head, rest) = rest.split_first_chunk::<7>()?;
            let [leg, start, end, hashed, len, bins, groups] = head.map(|number| number as usize);
            (digits, rest) = rest.split_at_checked(len)?;
            let (digits, bins, groups) = (digits.to_vec(), bins as u32, groups as u32);
            let aim = Aim { units: aim[0]..aim[1], positions: aim[2]..aim[3] };
            stages.push(Stage { aim, leg, steps: start..end, digits, hashed, bins, groups });
        }
        Some(StoredLayout { id, units, stages })
    }
}

/// A `.tiles` file. They sort by who reads them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bulk {
    pub(crate) reader: usize,
    pub(crate) group: u32,
    pub(crate) writer: usize,
    pub(crate) bin: u32,
    pub(crate) batch: u32,
    /// What begins its name.
    pub(crate) layout: u32,
}

impl Bulk {
    pub(crate) fn group(&self) -> (usize, u32) {
        (self.reader, self.group)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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
pub(crate) struct Name {
    pub(crate) layout: u32,
    pub(crate) kind: Kind,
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
            Kind::Bulk(Bulk { reader, group, writer, bin, batch, .. }) => {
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
                Kind::Bulk(Bulk { reader, group, writer, bin, batch, layout })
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
    pub(crate) fn names(&self) -> Result<Vec<Name>, Error> {
        let mut names =
            self.shelf.names().map_err(|error| failure("list the stage files", &error))?;
        names.sort();
        Ok(names.iter().filter_map(|name| Name::parse(name)).collect())
    }

    pub(crate) fn remove(&self, name: Name) {
        self.shelf.remove(&name.to_string());
    }

    /// Removes every stage file. The layout goes first, so that what a kill leaves is never read.
    pub(crate) fn clear(&self) {
        let mut names = self.names().unwrap_or_default();
        names.sort_by_key(|name| name.kind != Kind::Layout);
        names.into_iter().for_each(|name| self.remove(name));
    }

    pub(crate) fn put(&self, name: Name, parts: &[&[u8]]) -> Result<(), Error> {
        self.shelf
            .put(&name.to_string(), parts)
            .map_err(|error| failure("save a stage file", &error))
    }

    /// Fills `into` with what there is of a file from `offset` on, and gives the number of bytes.
    pub(crate) fn read(&self, name: Name, offset: u64, into: &mut [u8]) -> Result<usize, Error> {
        match self.shelf.read(&name.to_string(), offset, into) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(0),
            read => read.map_err(|error| failure(&format!("read the stage file {name}"), &error)),
        }
    }

    fn read_whole(&self, name: Name) -> Result<Vec<u8>, Error> {
        let mut file = vec![0; 32 << 10];
        loop {
            let len = self.read(name, 0, &mut file)?;
            if len < file.len() {
                file.truncate(len);
                return Ok(file);
            }
            file.resize(4 * len, 0);
        }
    }

    pub(crate) fn save(&self, name: Name, numbers: &[u64]) -> Result<(), Error> {
        let mut body = format!("{MAGIC}{VERSION}\n").into_bytes();
        body.extend(name_tag(name).into_iter().chain(bytes(numbers)));
        self.put(name, &[&body, &crc32fast::hash(&body).to_le_bytes()])
    }

    /// What `parse` makes of a `.stage` file's numbers and format. A damaged one is removed, with a warning.
    pub(crate) fn load<T>(
        &self,
        name: Name,
        parse: impl FnOnce(&[u64], u32) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let file = self.read_whole(name)?;
        let body = file.split_last_chunk().and_then(|(body, seal)| {
            let body = Some(body).filter(|body| crc32fast::hash(body).to_le_bytes() == *seal)?;
            let body = body.strip_prefix(MAGIC.as_bytes())?;
            let line = body.iter().position(|&byte| byte == b'\n')?;
            Some((String::from_utf8_lossy(&body[..line]), &body[line + 1..]))
        });
        let mut parsed = None;
        if let Some((format, rest)) = body {
            let Some(version) = format.parse().ok().filter(|it| (1..=VERSION).contains(it)) else {
                let problem = format!(
                    "the stage file {name} has format {format}, which needs a later knights"
                );
                return Err(Error::Shelf(problem));
            };
            parsed = rest.strip_prefix(&name_tag(name)).and_then(|bytes| {
                let numbers = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes);
                parse(&Vec::from_iter(numbers), version)
            });
        }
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
        Ok(self.load(name, |memo, _| Some(recall(memo)))?.flatten())
    }

    /// The layouts that earlier runs stored.
    pub(crate) fn layouts(&self) -> Result<Vec<StoredLayout>, Error> {
        let names = self.names()?.into_iter().filter(|name| name.kind == Kind::Layout);
        let load = |name: Name| {
            self.load(name, |numbers, version| {
                StoredLayout::from_numbers(name.layout, numbers, version)
            })
        };
        names.filter_map(|name| load(name).transpose()).collect()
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
