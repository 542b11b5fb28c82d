//! The one account of a count's memory.
//!
//! Layers live in *blocks*, which the account maps from the system, reuses and gives back, so that no
//! allocator can hoard them. A thread's working buffers are charged at their capacity. One pattern can
//! add gigabytes to those, so the most that a large one may add is charged before it is touched.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

use crate::Error;

/// A smaller block than this comes from the allocator.
const LEAST_MAPPED_BYTES: usize = 16 << 10;
const SYSTEM_PAGE_BYTES: usize = 4 << 10;
#[cfg(target_os = "linux")]
const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Blocks come in this many sizes for each doubling, so that a spare one is likely to suit.
const SIZES_PER_DOUBLING: usize = 8;
/// A block may be one part in this many too large, and spare blocks add as much to the peak.
const SLACK: usize = 6;
const LEAST_SPARE_BYTES: u64 = 4 << 20;

#[derive(Debug)]
pub(crate) struct Account {
    limit: u64,
    books: Mutex<Books>,
}

#[derive(Debug, Default)]
struct Books {
    used: u64,
    most_used: u64,
    /// Blocks that wait to be used again, by size.
    spare: BTreeMap<usize, Vec<MmapMut>>,
    spare_bytes: u64,
}

/// Bytes that an account counts for as long as this lives.
#[derive(Debug, Default)]
pub(crate) struct Charge {
    account: Option<Arc<Account>>,
    bytes: u64,
}

/// Memory that is aligned for any integer, and may hold anything at first.
#[derive(Debug, Default)]
pub(crate) struct Block {
    mapped: Option<MmapMut>,
    allocated: Box<[u128]>,
    charge: Charge,
}

impl Account {
    pub(crate) fn new(limit: u64) -> Arc<Account> {
        Arc::new(Account { limit, books: Mutex::default() })
    }

    pub(crate) fn limit(&self) -> u64 {
        self.limit
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn charge(self: &Arc<Self>, bytes: u64) -> Result<Charge, Error> {
        let mut books = self.books();
        let needed = books.used.saturating_add(bytes);
        if needed > self.limit {
            return Err(Error::Memory { needed });
        }
        (books.used, books.most_used) = (needed, books.most_used.max(needed));
        let most =
            self.limit.min(books.most_used + LEAST_SPARE_BYTES.max(books.most_used / SLACK as u64));
        let mut released = Vec::new();
        while books.used + books.spare_bytes > most {
            released.extend(books.take_spare(0..=usize::MAX));
        }
        // Unmapping is slow, so the other threads must not wait for it.
        drop(books);
        Ok(Charge { account: Some(self.clone()), bytes })
    }

    /// A block of at least so many bytes.
    pub(crate) fn block(self: &Arc<Self>, bytes: usize) -> Result<Block, Error> {
        let allocated = |bytes: usize| vec![0; bytes.div_ceil(16)].into();
        if bytes < LEAST_MAPPED_BYTES {
            let charge = self.charge(bytes as u64)?;
            return Ok(Block { mapped: None, allocated: allocated(bytes), charge });
        }
        let step = ((1 << bytes.ilog2()) / SIZES_PER_DOUBLING).max(SYSTEM_PAGE_BYTES);
        let size = bytes.next_multiple_of(step);
        let mut books = self.books();
        let (mapped, charge) = if let Some(spare) = books.take_spare(size..=size + size / SLACK) {
            let bytes = spare.len() as u64;
            books.used += bytes;
            books.most_used = books.most_used.max(books.used);
            (Some(spare), Charge { account: Some(self.clone()), bytes })
        } else {
            drop(books);
            let charge = self.charge(size as u64)?;
            (map(size), charge)
        };
        // WebAssembly has nothing to map.
        Ok(Block { allocated: allocated(if mapped.is_some() { 0 } else { size }), mapped, charge })
    }
}

/// Fresh pages cost several times less together than one by one.
fn map(size: usize) -> Option<MmapMut> {
    #[cfg(target_os = "linux")]
    if size.is_multiple_of(HUGE_PAGE_BYTES) {
        let mapped = MmapMut::map_anon(size).ok()?;
        mapped.advise(memmap2::Advice::HugePage).ok();
        return Some(mapped);
    }
    MmapOptions::new().len(size).populate().map_anon().ok()
}

impl Books {
    /// The smallest spare block of these sizes.
    fn take_spare(&mut self, sizes: std::ops::RangeInclusive<usize>) -> Option<MmapMut> {
        let (&size, alike) = self.spare.range_mut(sizes).next()?;
        let spare = alike.pop();
        if alike.is_empty() {
            self.spare.remove(&size);
        }
        self.spare_bytes -= size as u64;
        spare
    }
}

impl Charge {
    /// Gives back whatever is above `bytes`.
    #[inline]
    pub(crate) fn lower(&mut self, bytes: u64) {
        if let Some(account) = self.account.as_ref().filter(|_| self.bytes > bytes) {
            account.books().used -= std::mem::replace(&mut self.bytes, bytes) - bytes;
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.lower(0);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let (Some(mapped), Some(account)) = (self.mapped.take(), &self.charge.account) {
            let (mut books, bytes) = (account.books(), std::mem::take(&mut self.charge.bytes));
            (books.used, books.spare_bytes) = (books.used - bytes, books.spare_bytes + bytes);
            books.spare.entry(mapped.len()).or_default().push(mapped);
        }
    }
}

impl Block {
    /// Holds some items, and grows first if they are too many.
    pub(crate) fn filled<T: Pod, Items: Iterator<Item = T>>(
        &mut self,
        memory: &dyn Memory,
        items: impl Fn() -> Items,
    ) -> Result<&mut [T], Error> {
        loop {
            let (room, mut items) = (self.len() - self.len() % size_of::<T>(), items());
            let places = bytemuck::cast_slice_mut(&mut self[..room]).iter_mut();
            let placed = places.zip(&mut items).map(|(place, item)| *place = item).count();
            let bytes = (placed + items.count()) * size_of::<T>();
            if bytes <= room {
                return Ok(bytemuck::cast_slice_mut(&mut self[..bytes]));
            }
            *self = Block::default();
            *self = memory.block(bytes)?;
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.mapped.as_deref().unwrap_or(bytemuck::cast_slice(&self.allocated))
    }
}

impl DerefMut for Block {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.mapped.as_deref_mut().unwrap_or(bytemuck::cast_slice_mut(&mut self.allocated))
    }
}

/// Where memory is asked for: an account, and perhaps a way to make room in it.
pub(crate) trait Memory: Sync {
    fn account(&self) -> &Arc<Account>;

    /// Moves something to files, and says whether there was anything to move.
    fn spill(&self) -> Result<bool, Error> {
        Ok(false)
    }
}

impl Memory for Arc<Account> {
    fn account(&self) -> &Arc<Account> {
        self
    }
}

impl dyn Memory + '_ {
    fn spilling<T>(&self, attempt: impl Fn(&Arc<Account>) -> Result<T, Error>) -> Result<T, Error> {
        loop {
            match attempt(self.account()) {
                Err(_) if self.spill()? => {}
                // Another thread may have made room meanwhile.
                Err(_) => return attempt(self.account()),
                done => return done,
            }
        }
    }

    pub(crate) fn charge(&self, bytes: u64) -> Result<Charge, Error> {
        self.spilling(|account| account.charge(bytes))
    }

    pub(crate) fn block(&self, bytes: usize) -> Result<Block, Error> {
        self.spilling(|account| account.block(bytes))
    }

    /// Raises a charge on this account to `bytes`, if that is more.
    #[inline]
    pub(crate) fn raise(&self, charge: &mut Charge, bytes: u64) -> Result<(), Error> {
        if bytes > charge.bytes {
            let mut more = self.charge(bytes - charge.bytes)?;
            (charge.account, charge.bytes) = (more.account.take(), bytes);
        }
        Ok(())
    }

    /// Raises or lowers it to `bytes`.
    #[inline]
    pub(crate) fn set(&self, charge: &mut Charge, bytes: u64) -> Result<(), Error> {
        charge.lower(bytes);
        self.raise(charge, bytes)
    }
}

/// The bytes that a buffer takes, however much of it is in use.
pub(crate) fn held<T>(buffer: &Vec<T>) -> u64 {
    (buffer.capacity() * size_of::<T>()) as u64
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn blocks_keep_their_contents_and_the_account_its_limit() {
        const LIMIT: u64 = 4 << 20;
        let (account, mut random) = (Account::new(LIMIT), ChaCha8Rng::seed_from_u64(1));
        let (mut blocks, mut refused, mut reused) = (Vec::<(u8, Block)>::new(), 0, 0);
        for round in 0..2000 {
            let (bytes, mark) = (random.random_range(1..400_000), round as u8 | 1);
            match account.block(bytes) {
                Ok(mut block) => {
                    assert!(block.len() >= bytes);
                    reused += usize::from(block[0] != 0);
                    block.fill(mark);
                    blocks.push((mark, block));
                }
                Err(_) => refused += 1,
            }
            let in_use: usize = blocks.iter().map(|(_, block)| block.len() & !15).sum();
            let spare: usize = account.books().spare.values().flatten().map(|it| it.len()).sum();
            assert!(in_use + spare <= LIMIT as usize + 16 * blocks.len());
            if random.random_ratio(3, 4) && !blocks.is_empty() {
                let (mark, block) = blocks.swap_remove(random.random_range(0..blocks.len()));
                assert_eq!([block[0], block[block.len() - 1]], [mark; 2]);
            }
        }
        assert!(refused > 100 && reused > 100, "{refused} {reused}");
        drop(blocks);
        assert_eq!(account.books().used, 0);
    }
}
