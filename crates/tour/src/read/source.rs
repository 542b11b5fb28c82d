//! The text being read: places in it, and how much more of it may be kept.

use std::cell::Cell;

use super::{Read, ReadError, Reader};

/// A copy has the same room left, for a reading that may not be kept.
#[derive(Clone)]
pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    cells_left: Cell<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Read<Source<'a>> {
        if text.len() > Reader::MAX_BYTES {
            let limit = Reader::MAX_BYTES >> 20;
            return Err(ReadError::whole(format!("the text is past the limit of {limit} MiB")));
        }
        Ok(Source { text, cells_left: Cell::new(Reader::MAX_CELLS) })
    }

    /// Where a slice of the text starts, in bytes.
    pub(super) fn offset(&self, part: &str) -> u32 {
        (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32
    }

    /// Lines and columns are counted only here, so that a cell need carry just its offset.
    pub(super) fn error(&self, offset: u32, problem: impl Into<String>) -> ReadError {
        let before = &self.text[..offset as usize];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let line = before.rsplit(['\n', '\r']).next().unwrap_or("");
        ReadError::at(breaks + 1, line.chars().count() + 1, problem)
    }

    /// Takes room for this many cells.
    pub(super) fn spend(&self, cells: usize) -> Read<()> {
        let left = self.cells_left.get().checked_sub(cells).ok_or_else(too_many_cells)?;
        self.cells_left.set(left);
        Ok(())
    }
}

pub(super) fn too_many_cells() -> ReadError {
    ReadError::whole(format!("past the limit of {} cells in one text", Reader::MAX_CELLS))
}
