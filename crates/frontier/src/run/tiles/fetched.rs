//! A bin's input: read, checked, and sorted into tiles.

use std::ops::Range;

use super::fragment::{self, Entry};
use super::ledger::{Bin, Input};
use super::work::Work;
use crate::Error;
use crate::plan::staging::TILE_BYTES;
use crate::run::account::{Block, Charge, held};

/// Its memory can serve one bin after another.
#[derive(Default)]
pub(super) struct Fetched {
    /// The fragments, end to end.
    block: Block,
    /// The entries, tile after tile.
    index: Block,
    /// Each tile's mask and value, and its place among the entries.
    tiles: Vec<(u64, u64, Range<usize>)>,
    tiles_charge: Charge,
}

/// The slots that a tile fixes, their degrees, and its packed patterns.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub(super) mask: u64,
    pub(super) value: u64,
    pub(super) entries: &'a [Entry],
    /// The bytes that those point into.
    pub(super) input: &'a [u8],
}

impl Tile<'_> {
    pub(super) fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| entry.len).sum()
    }
}

impl Fetched {
    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        self.tiles.iter().map(|&(mask, value, Range { start, end })| {
            let bytes = &self.index[start * size_of::<Entry>()..end * size_of::<Entry>()];
            Tile { mask, value, entries: bytemuck::cast_slice(bytes), input: &self.block }
        })
    }

    /// Gives the makers of the fragments that are not whole. If there are any, it holds no tiles.
    pub(super) fn fill(&mut self, work: &Work, bin: u32) -> Result<Vec<Bin>, Error> {
        let Fetched { block, index, tiles, tiles_charge } = self;
        let (len, memory) = (work.inputs[bin as usize] as usize, work.memory());
        tiles.clear();
        if len > block.len() {
            *block = Block::default();
            *block = memory.block(len)?;
        }
        let (mut end, mut far_from, mut lacking) = (0, 0, Vec::new());
        let inputs = work.run.ledger().inputs((work.stage, bin));
        for input @ Input { side, file, fragment } in &inputs {
            let bytes = &mut block[end..][..fragment.len as usize];
            if work.run.stock.read(*file, fragment.offset, bytes)? != bytes.len()
                || work.checksum(&[bytes]) != fragment.checksum
            {
                lacking.push(input.maker());
            }
            end += bytes.len();
            far_from = if *side == 0 { end } else { far_from };
        }
        if lacking.is_empty() {
            let entries = index.filled(memory, || fragment::entries(&block[..end], far_from))?;
            sort(work, entries, 0, work.own().hashed, tiles);
            if work.is_start() && tiles.is_empty() {
                tiles.push((0, 0, 0..0));
            }
            memory.raise(tiles_charge, held(tiles))?;
        }
        Ok(lacking)
    }
}

/// Sorts the entries from number `first` on into tiles by so many digits of the key, and large tiles
/// by more.
fn sort(
    work: &Work,
    entries: &mut [Entry],
    mut first: usize,
    digits: usize,
    tiles: &mut Vec<(u64, u64, Range<usize>)>,
) {
    let mask = work.own().mask(digits);
    let namer = work.tile_namer(work.stage, mask);
    entries.iter_mut().for_each(|entry| entry.tile = namer(entry.pattern));
    entries.sort_unstable_by_key(|entry| u128::from(entry.tile) << 64 | u128::from(entry.pattern));
    for entries in entries.chunk_by_mut(|a, b| a.tile == b.tile) {
        let bytes: usize = entries.iter().map(|entry| entry.len).sum();
        if digits < work.own().digits.len() && bytes as f64 * work.growth > TILE_BYTES {
            sort(work, entries, first, digits + 1, tiles);
        } else {
            tiles.push((mask, entries[0].tile, first..first + entries.len()));
        }
        first += entries.len();
    }
}
