//! The bytes of a fragment: for each pattern, the pattern as a `u64`, the length of its packed vector as
//! a `u32`, both little-endian, and then that vector.

use std::hint::black_box;

use multiversion::multiversion;

use crate::Error;
use crate::counts::packing::Packer;
use crate::counts::vector::Vector;
use crate::patterns::step::pairs_in;
use crate::run::layer::Contents;

/// A pattern of a bin's input.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// Its tile, at the depth to which the bin has been split.
    pub(super) tile: u64,
    /// The pattern, with [`FAR`] added on the far side of a join.
    pub(super) pattern: u64,
    pub(super) packed: &'a [u8],
}

pub(super) const FAR: u64 = 1 << 63;

pub(super) fn entries(mut bytes: &[u8], side: usize) -> impl Iterator<Item = Entry<'_>> {
    std::iter::from_fn(move || {
        let (pattern, rest) = bytes.split_first_chunk()?;
        let (len, rest) = rest.split_first_chunk()?;
        let packed;
        (packed, bytes) = rest.split_at(u32::from_le_bytes(*len) as usize);
        Some(Entry { tile: 0, pattern: u64::from_le_bytes(*pattern) + side as u64 * FAR, packed })
    })
}

/// Appends a pattern to a fragment, and gives the number of bytes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn append(
    packer: &mut Packer,
    pattern: u64,
    vector: Vector,
    fragment: &mut Vec<u8>,
) -> Result<u64, Error> {
    fragment.extend_from_slice(&pattern.to_le_bytes());
    fragment.extend_from_slice(&[0; 4]);
    let start = fragment.len();
    packer.pack(vector, fragment);
    let len = (fragment.len() - start) as u64;
    let short = u32::try_from(len).map_err(|_| Error::Memory { needed: len })?;
    fragment[start - 4..start].copy_from_slice(&short.to_le_bytes());
    Ok(len + 12)
}

/// Fills `tile` with the entries that have `value` in the bits of `mask`. They are in order.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn unpack(
    packer: &mut Packer,
    entries: &[Entry],
    mask: u64,
    value: u64,
    tile: &mut Contents,
) {
    tile.clear();
    // The entries lie all over the bin. Reading a byte of each first lets their cache misses overlap.
    black_box(entries.iter().fold(0, |any, entry| any | entry.packed[0]));
    for entry in entries.iter().filter(|entry| entry.pattern & mask == value) {
        let pattern = entry.pattern & !FAR;
        let packed = packer.unpack(entry.packed, pairs_in(pattern), &mut tile.words);
        tile.close(pattern, packed);
    }
}
