//! The bytes of a fragment: for each pattern, the pattern as a `u64`, the length of its packed vector as
//! a `u32`, both little-endian, and then that vector.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

use crate::Error;
use crate::counts::list::List;
use crate::counts::packing::Packer;
use crate::counts::vector::Vector;
use crate::patterns::step::pairs_in;
use crate::run::account::Memory;
use crate::run::layer::Buffer;

/// A larger packed vector is charged before it is unpacked.
const UNCHARGED_PACKED_BYTES: usize = 32 << 10;

/// A pattern of a bin's input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    /// Its tile, at the depth to which the bin has been split.
    pub(super) tile: u64,
    /// The pattern, with [`FAR`] added on the far side of a join.
    pub(super) pattern: u64,
    /// Where its packed vector lies in the input.
    start: usize,
    pub(super) len: usize,
}

pub(super) const FAR: u64 = 1 << 63;

/// The patterns of a bin's input, whose far side begins at `far_from`.
pub(super) fn entries(input: &[u8], far_from: usize) -> impl Iterator<Item = Entry> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (pattern, rest) = input[at..].split_first_chunk()?;
        let pattern = u64::from_le_bytes(*pattern) + u64::from(at >= far_from) * FAR;
        let (start, len) = (at + 12, u32::from_le_bytes(*rest.first_chunk()?) as usize);
        at = start + len;
        Some(Entry { tile: 0, pattern, start, len })
    })
}

/// Appends a pattern to a fragment.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn append(
    packer: &mut Packer,
    pattern: u64,
    vector: Vector,
    fragment: &mut List<u8>,
) -> Result<(), Error> {
    fragment.extend_from_slice(&pattern.to_le_bytes());
    fragment.extend_from_slice(&[0; 4]);
    let start = fragment.len();
    packer.pack(vector, fragment);
    let len = (fragment.len() - start) as u64;
    let short = u32::try_from(len).map_err(|_| Error::Memory { needed: len })?;
    fragment[start - 4..start].copy_from_slice(&short.to_le_bytes());
    Ok(())
}

/// Fills `tile` with the entries that have `value` in the bits of `mask`. They are in order.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn unpack(
    packer: &mut Packer,
    input: &[u8],
    entries: &[Entry],
    mask: u64,
    value: u64,
    tile: &mut Buffer,
    memory: &dyn Memory,
) -> Result<(), Error> {
    tile.clear();
    // The entries lie all over the bin. Reading a byte of each first lets their cache misses overlap.
    black_box(entries.iter().fold(0, |any, entry| any | input[entry.start]));
    for entry in entries.iter().filter(|entry| entry.pattern & mask == value) {
        let pattern = entry.pattern & !FAR;
        let (bytes, pairs) = (&input[entry.start..][..entry.len], pairs_in(pattern));
        if bytes.len() > UNCHARGED_PACKED_BYTES {
            tile.expect(Packer::unpacked_words(bytes, pairs), memory)?;
        }
        let packed = packer.unpack(bytes, pairs, &mut tile.words);
        tile.close(pattern, packed);
    }
    tile.settle(memory)
}
