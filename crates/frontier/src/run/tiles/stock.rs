//! Where packed layers wait: in the account's pages while there is room, and on the shelf when there
//! is not. Either way they are bulk files by name, so the ledger need not know where they lie.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use crate::Error;
use crate::run::account::{Account, Block, Memory};
use crate::run::saved::files::{Bulk, Files, Kind, Name};

/// A page has about this share of the account, within these sizes. The largest is a huge page.
const PAGES: u64 = 2048;
const PAGE_BYTES: (u64, u64) = (16 << 10, 2 << 20);

type Page = Arc<RwLock<Block>>;
/// A file in memory.
type Extents = Arc<[(Page, Range<usize>)]>;
/// A stage, and one of its groups.
pub(super) type Group = (usize, u32);

/// The files in memory that one group reads. They share pages, since they are freed together.
#[derive(Default)]
struct Held {
    files: BTreeMap<Bulk, Extents>,
    /// The last page, and how much of it is taken.
    open: Option<(Page, usize)>,
    /// Whether a round reads them, so that they may be long in coming to use.
    is_for_round: bool,
}

#[derive(Default)]
struct Books {
    held: BTreeMap<Group, Held>,
    /// The size of each file on the shelf.
    shelved: BTreeMap<Bulk, u64>,
    disk: u64,
    peak_disk: u64,
}

pub(super) struct Stock<'a> {
    account: Arc<Account>,
    page_bytes: usize,
    pub(super) files: Option<Files<'a>>,
    most_disk: u64,
    books: Mutex<Books>,
    /// One thread spills at a time, and the others then find its room.
    spilling: Mutex<()>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn name(file: Bulk) -> Name {
    Name { layout: file.layout, kind: Kind::Bulk(file) }
}

impl<'a> Stock<'a> {
    /// `shelved` has the size of each file that an earlier run left.
    pub(super) fn new(
        account: Arc<Account>,
        files: Option<Files<'a>>,
        most_disk: u64,
        shelved: BTreeMap<Bulk, u64>,
    ) -> Stock<'a> {
        let page = (account.limit() / PAGES).clamp(PAGE_BYTES.0, PAGE_BYTES.1);
        let disk = shelved.values().sum();
        let books = Books { held: BTreeMap::new(), shelved, disk, peak_disk: disk }.into();
        let page_bytes = 1 << page.ilog2();
        Stock { account, page_bytes, files, most_disk, books, spilling: Mutex::new(()) }
    }

    pub(super) fn peak_disk(&self) -> u64 {
        locked(&self.books).peak_disk
    }

    /// Keeps a file in memory if room can be made, and else on the shelf.
    pub(super) fn hold(
        &self,
        file: Bulk,
        is_for_round: bool,
        parts: &[&[u8]],
    ) -> Result<(), Error> {
        let bytes = parts.iter().map(|part| part.len()).sum();
        let extents = match self.extents(file.group(), bytes) {
            Err(full @ Error::Memory { .. }) => {
                return self.shelve(file, parts).map_err(|error| {
                    if matches!(error, Error::Disk { .. }) { full } else { error }
                });
            }
            extents => extents?,
        };
        let (mut parts, mut rest): (_, &[u8]) = (parts.iter(), &[]);
        for (page, range) in &*extents {
            let mut page = page.write().unwrap_or_else(PoisonError::into_inner);
            let mut room = &mut page[range.clone()];
            while !room.is_empty() {
                if rest.is_empty() {
                    rest = parts.next().expect("the extents are as long as the parts");
                }
                let (now, filled);
                (now, rest) = rest.split_at(rest.len().min(room.len()));
                (filled, room) = room.split_at_mut(now.len());
                filled.copy_from_slice(now);
            }
        }
        let books = &mut *locked(&self.books);
        let held = books.held.entry(file.group()).or_default();
        held.files.insert(file, extents);
        held.is_for_round = is_for_round;
        Ok(())
    }

    /// Room for so many bytes: the rest of a group's last page, and new pages.
    fn extents(&self, group: Group, mut bytes: usize) -> Result<Extents, Error> {
        let mut extents = Vec::new();
        if let Some(Held { open: Some((page, taken)), .. }) =
            locked(&self.books).held.get_mut(&group)
        {
            let own = *taken..self.page_bytes.min(*taken + bytes);
            (*taken, bytes) = (own.end, bytes - own.len());
            extents.extend((!own.is_empty()).then(|| (page.clone(), own)));
        }
        while bytes > 0 {
            let page = Page::new((self as &dyn Memory).block(self.page_bytes)?.into());
            let taken = bytes.min(self.page_bytes);
            bytes -= taken;
            if bytes == 0 {
                let books = &mut *locked(&self.books);
                let open = &mut books.held.entry(group).or_default().open;
                // Of two threads' last pages, the emptier stays open.
                if open.as_ref().is_none_or(|&(_, other)| taken < other) {
                    *open = Some((page.clone(), taken));
                }
            }
            extents.push((page, 0..taken));
        }
        Ok(extents.into())
    }

    pub(super) fn shelve(&self, file: Bulk, parts: &[&[u8]]) -> Result<(), Error> {
        let bytes = parts.iter().map(|part| part.len() as u64).sum::<u64>();
        let mut books = locked(&self.books);
        let needed = books.disk + bytes - books.shelved.get(&file).unwrap_or(&0);
        let files =
            self.files.filter(|_| needed <= self.most_disk).ok_or(Error::Disk { needed })?;
        books.shelved.insert(file, bytes);
        (books.disk, books.peak_disk) = (needed, books.peak_disk.max(needed));
        drop(books);
        files.put(name(file), parts)?;
        let _copy =
            locked(&self.books).held.get_mut(&file.group()).map(|held| held.files.remove(&file));
        Ok(())
    }

    pub(super) fn has(&self, file: Bulk) -> bool {
        self.in_memory(file).is_some() || locked(&self.books).shelved.contains_key(&file)
    }

    fn in_memory(&self, file: Bulk) -> Option<Extents> {
        locked(&self.books).held.get(&file.group())?.files.get(&file).cloned()
    }

    /// Fills `into` with what there is of a file from `offset` on, and gives the number of bytes.
    pub(super) fn read(&self, file: Bulk, offset: u64, into: &mut [u8]) -> Result<usize, Error> {
        let Some(extents) = self.in_memory(file) else {
            return self.files.map_or(Ok(0), |files| files.read(name(file), offset, into));
        };
        let (mut skipped, mut filled) = (offset as usize, 0);
        for (page, range) in &*extents {
            let start = range.end.min(range.start + skipped);
            let len = (range.end - start).min(into.len() - filled);
            if len > 0 {
                let page = page.read().unwrap_or_else(PoisonError::into_inner);
                into[filled..][..len].copy_from_slice(&page[start..][..len]);
            }
            (skipped, filled) = (skipped - (start - range.start), filled + len);
        }
        Ok(filled)
    }

    /// The groups that have files on the shelf.
    pub(super) fn shelved_groups(&self) -> Vec<Group> {
        let mut groups = Vec::from_iter(locked(&self.books).shelved.keys().map(Bulk::group));
        groups.dedup();
        groups
    }

    /// Gives up the files that a group reads.
    pub(super) fn free(&self, group: Group) {
        let _no_spill = locked(&self.spilling);
        let first = |group: Group| Bulk { reader: group.0, group: group.1, ..Bulk::default() };
        let _held = locked(&self.books).held.remove(&group);
        self.unshelve(first(group)..first((group.0, group.1 + 1)), |_| true);
    }

    /// Gives up files that nothing will read.
    pub(super) fn discard(&self, is_stale: impl Fn(&Bulk) -> bool) {
        locked(&self.books).held.retain(|_, held| {
            held.files.retain(|file, _| !is_stale(file));
            !held.files.is_empty()
        });
        self.unshelve(Bulk::default()..Bulk { reader: usize::MAX, ..Bulk::default() }, is_stale);
    }

    fn unshelve(&self, among: Range<Bulk>, is_stale: impl Fn(&Bulk) -> bool) {
        let stale =
            Vec::from_iter(locked(&self.books).shelved.extract_if(among, |it, _| is_stale(it)));
        for (file, bytes) in stale {
            self.files.inspect(|files| files.remove(name(file)));
            locked(&self.books).disk -= bytes;
        }
    }
}

impl Memory for Stock<'_> {
    fn account(&self) -> &Arc<Account> {
        &self.account
    }

    /// Shelves the files of the group that is read last.
    fn spill(&self) -> Result<bool, Error> {
        if self.files.is_none() || self.most_disk == 0 {
            return Ok(false);
        }
        let Ok(_alone) = self.spilling.try_lock() else {
            drop(locked(&self.spilling));
            return Ok(true);
        };
        let mut books = locked(&self.books);
        let groups = books.held.iter_mut().filter(|(_, held)| !held.files.is_empty());
        let Some((_, latest)) = groups.max_by_key(|(group, held)| (held.is_for_round, **group))
        else {
            return Ok(false);
        };
        latest.open = None;
        let files = latest.files.clone();
        drop(books);
        for (file, extents) in files {
            let pages = extents.iter().map(|(page, _)| page.read());
            let pages =
                Vec::from_iter(pages.map(|page| page.unwrap_or_else(PoisonError::into_inner)));
            let parts = pages.iter().zip(&*extents).map(|(page, (_, range))| &page[range.clone()]);
            match self.shelve(file, &Vec::from_iter(parts)) {
                Err(Error::Disk { .. }) => return Ok(false),
                outcome => outcome?,
            }
        }
        Ok(true)
    }
}
