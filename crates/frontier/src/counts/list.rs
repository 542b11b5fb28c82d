//! A growing list of numbers that gives its memory back.
//!
//! One pattern can swell a thread's buffers to gigabytes. An allocator may keep such memory once it is
//! freed, where no account can see it. So a long list has pages of its own.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

const LEAST_MAPPED_BYTES: usize = 64 << 10;
/// From this size on, the unused rest of a huge page is little beside the list.
#[cfg(target_os = "linux")]
const LEAST_BYTES_IN_HUGE_PAGES: usize = 16 << 20;

#[derive(Debug, Default)]
pub(crate) struct List<T> {
    /// One of these two is its room.
    mapped: Option<MmapMut>,
    allocated: Box<[T]>,
    len: usize,
    longest: usize,
}

impl<T: Pod> List<T> {
    /// The memory that it has touched.
    pub(crate) fn bytes(&self) -> u64 {
        (self.longest * size_of::<T>()) as u64
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn room(&mut self) -> &mut [T] {
        self.mapped.as_deref_mut().map_or(&mut self.allocated, cast_slice_mut)
    }

    /// Makes it longer, and gives the new places, which may hold anything.
    #[inline(always)]
    pub(crate) fn lengthen(&mut self, more: usize) -> &mut [T] {
        let (start, end) = (self.len, self.len + more);
        if end > self.longest {
            self.reach(end);
        }
        self.len = end;
        &mut self.room()[start..end]
    }

    #[cold]
    fn reach(&mut self, len: usize) {
        if len > self.room().len() {
            self.move_to_room_for(len);
        }
        self.longest = len;
    }

    fn move_to_room_for(&mut self, len: usize) {
        let bytes = 2 * len * size_of::<T>();
        if self.mapped.as_mut().is_some_and(|mapped| enlarge(mapped, bytes)) {
            return;
        }
        // WebAssembly has nothing to map.
        let mapped = (bytes >= LEAST_MAPPED_BYTES).then(|| map(bytes)).flatten();
        let room = if mapped.is_some() { 0 } else { len.max(2 * self.longest) };
        let allocated = vec![T::zeroed(); room].into();
        let mut larger = List { mapped, allocated, ..*self };
        larger.copy_from_slice(self);
        *self = larger;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.lengthen(1)[0] = item;
    }

    #[inline(always)]
    pub(crate) fn extend_from_slice(&mut self, items: &[T]) {
        self.lengthen(items.len()).copy_from_slice(items);
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) {
        self.lengthen(items.len()).iter_mut().zip(items).for_each(|(place, item)| *place = item);
    }

    /// Its first `len` places, after zeros have been added if it had fewer.
    #[inline(always)]
    pub(crate) fn first_zeroed(&mut self, len: usize) -> &mut [T] {
        if len > self.len {
            let used = self.longest.min(len) - self.len;
            self.lengthen(len - self.len)[..used].fill(T::zeroed());
        }
        &mut self[..len]
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }
}

fn map(bytes: usize) -> Option<MmapMut> {
    let mapped = MmapMut::map_anon(bytes).ok()?;
    #[cfg(target_os = "linux")]
    if bytes >= LEAST_BYTES_IN_HUGE_PAGES {
        mapped.advise(memmap2::Advice::HugePage).ok();
    }
    Some(mapped)
}

/// Moves the pages themselves. A copy would hold a long list twice, where the account has it once.
#[cfg(target_os = "linux")]
fn enlarge(mapped: &mut MmapMut, bytes: usize) -> bool {
    let options = memmap2::RemapOptions::new().may_move(true);
    // SAFETY: the danger is a map that passes the end of its file, and this one has no file.
    #[expect(unsafe_code, reason = "it halves the peak memory of a growing list")]
    let is_done = mapped.len() >= LEAST_BYTES_IN_HUGE_PAGES
        && unsafe { mapped.remap(bytes, options) }.is_ok();
    is_done
}

#[cfg(not(target_os = "linux"))]
fn enlarge(_: &mut MmapMut, _: usize) -> bool {
    false
}

impl<T: Pod> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.mapped.as_deref().map_or(&*self.allocated, cast_slice)[..self.len]
    }
}

impl<T: Pod> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.len;
        &mut self.room()[..len]
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_list_behaves_as_a_vec() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let (mut list, mut plain) = (List::default(), Vec::new());
        for round in 1..400 {
            let len = random.random_range(0..round * round);
            match random.random_range(0..3) {
                0 => (list.truncate(len), plain.truncate(len)),
                1 => (list.extend(0..len as u32), plain.extend(0..len as u32)),
                _ => (_ = list.first_zeroed(len), plain.resize(plain.len().max(len), 0)),
            };
            assert!(*list == plain);
        }
        assert!(list.mapped.is_some());
    }

    #[test]
    fn a_long_list_keeps_its_items_as_it_grows() {
        let (mut list, half) = (List::default(), 3 << 20);
        list.extend(0..half as u32);
        let (items, zeros) = list.first_zeroed(3 * half).split_at(half);
        assert!(items.iter().copied().eq(0..half as u32));
        assert!(zeros.iter().all(|&item| item == 0));
    }
}
