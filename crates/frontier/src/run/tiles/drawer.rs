//! A shelf for tests, which can be filled and damaged.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use knights_board::Unwatched;
use rand::Rng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::plan::layout::Layout;
use crate::run::saved::files::{Files, Kind, Name, layout_id, layout_numbers};
use crate::{Journal, Shelf};

/// Files in memory, on a disk that is full after so many more of them.
pub(super) struct Drawer {
    pub(super) files: Mutex<BTreeMap<String, Vec<u8>>>,
    pub(super) puts_left: AtomicI64,
    /// After so many reads of stage files, one finds nothing.
    pub(super) sound_reads: AtomicI64,
}

impl Shelf for Drawer {
    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.files.lock().unwrap().keys().cloned().collect())
    }

    fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        if self.puts_left.fetch_sub(1, Ordering::Relaxed) <= 0 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.files.lock().unwrap().insert(name.to_owned(), parts.concat());
        Ok(())
    }

    fn read(&self, name: &str, offset: u64, into: &mut [u8]) -> io::Result<usize> {
        if name.contains("-for-") && self.sound_reads.fetch_sub(1, Ordering::Relaxed) == 0 {
            return Ok(0);
        }
        let files = self.files.lock().unwrap();
        let file = files.get(name).ok_or(io::ErrorKind::NotFound)?;
        io::Read::read(&mut file.get(offset as usize..).unwrap_or_default(), into)
    }

    fn remove(&self, name: &str) {
        self.files.lock().unwrap().remove(name);
    }
}

impl Journal for Arc<Drawer> {
    fn shelf(&self) -> Option<Arc<dyn Shelf>> {
        Some(self.clone())
    }
}

impl Drawer {
    pub(super) fn empty() -> Drawer {
        Drawer { files: Mutex::default(), puts_left: i64::MAX.into(), sound_reads: i64::MAX.into() }
    }

    /// A drawer on which a count under this layout has just begun.
    pub(super) fn with(units: u64, layout: &Layout) -> Arc<Drawer> {
        let drawer = Arc::new(Drawer::empty());
        let name = Name { layout: layout_id(&(0..units), &layout.stages), kind: Kind::Layout };
        let numbers = layout_numbers(&(0..units), &layout.stages);
        Files { shelf: &*drawer, watcher: &Unwatched }.save(name, &numbers).unwrap();
        drawer
    }

    /// Flips a bit of a file whose name has `word`, or cuts it short, removes it or swaps in another.
    pub(super) fn damage(&self, word: &str, random: &mut ChaCha8Rng) {
        let mut files = self.files.lock().unwrap();
        let Some(name) = files.keys().filter(|name| name.contains(word)).choose(random).cloned()
        else {
            return;
        };
        let other = files.values().choose(random).unwrap().clone();
        let file = files.get_mut(&name).unwrap();
        match (random.random_range(0..4), random.random_range(0..file.len().max(1))) {
            (0, at) if !file.is_empty() => file[at] ^= 1 << (at % 8),
            (1, at) => file.truncate(at),
            (2, _) => *file = other,
            _ => drop(files.remove(&name)),
        }
    }
}
