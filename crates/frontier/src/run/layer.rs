//! The counts of all states between two steps, in chunks that can be freed one by one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Error;
use crate::counts::vector::Vector;
use crate::patterns::step::pairs_in;

/// The bytes that the layers of one count hold, and may hold.
#[derive(Debug)]
pub(crate) struct Meter {
    held: AtomicU64,
    limit: u64,
}

impl Meter {
    pub(crate) fn new(limit: u64) -> Arc<Meter> {
        Arc::new(Meter { held: AtomicU64::new(0), limit })
    }
}

/// Where a pattern's stored vector ends among a chunk's words, and how many counts it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) end: u32,
    pub(crate) len: u32,
    /// No count is above this; `u32::MAX` if counts have several limbs.
    pub(crate) bound: u32,
}

/// A run of patterns in order, and their vectors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub(crate) patterns: Vec<u64>,
    pub(crate) spans: Vec<Span>,
    pub(crate) words: Vec<u32>,
    pub(crate) states: u64,
}

impl Contents {
    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&*self.patterns) + size_of_val(&*self.spans) + size_of_val(&*self.words))
            as u64
    }

    pub(crate) fn clear(&mut self) {
        self.patterns.clear();
        self.spans.clear();
        self.words.clear();
        self.states = 0;
    }

    #[inline(always)]
    pub(crate) fn vector(&self, at: usize) -> Vector<'_> {
        let start = if at == 0 { 0 } else { self.spans[at - 1].end };
        let Span { end, len, .. } = self.spans[at];
        Vector::stored(
            pairs_in(self.patterns[at]),
            len as usize,
            &self.words[start as usize..end as usize],
        )
    }
}

/// Contents that are not empty, and are charged to a meter for as long as they live.
#[derive(Debug)]
pub(crate) struct Chunk {
    pub(crate) contents: Contents,
    pub(crate) first: u64,
    pub(crate) last: u64,
    meter: Arc<Meter>,
}

impl Chunk {
    pub(crate) fn new(contents: Contents, meter: &Arc<Meter>) -> Result<Arc<Chunk>, Error> {
        let held = contents.bytes() + meter.held.fetch_add(contents.bytes(), Ordering::Relaxed);
        let (first, last) = (contents.patterns[0], contents.patterns[contents.patterns.len() - 1]);
        let chunk = Chunk { contents, first, last, meter: meter.clone() };
        if held > meter.limit { Err(Error::Memory { needed: held }) } else { Ok(Arc::new(chunk)) }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.meter.held.fetch_sub(self.contents.bytes(), Ordering::Relaxed);
    }
}

/// Chunks in pattern order. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub(crate) chunks: Vec<Arc<Chunk>>,
}

impl Layer {
    /// The layer before the first step: one way to have done nothing.
    pub(crate) fn start(meter: &Arc<Meter>) -> Result<Layer, Error> {
        let contents = Contents {
            patterns: vec![0],
            spans: vec![Span { end: 1, len: 1, bound: 1 }],
            words: vec![1],
            states: 1,
        };
        Ok(Layer { chunks: vec![Chunk::new(contents, meter)?] })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.contents.bytes()).sum()
    }

    pub(crate) fn states(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.contents.states).sum()
    }

    #[inline]
    pub(crate) fn vector(&self, pattern: u64) -> Option<Vector<'_>> {
        let contents =
            &self.chunks.get(self.chunks.partition_point(|chunk| chunk.last < pattern))?.contents;
        Some(contents.vector(contents.patterns.binary_search(&pattern).ok()?))
    }
}
