//! The counts of all states between two steps, in chunks that can be freed one by one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Error;
use crate::counts::vector::{Packed, Vector};
use crate::patterns::step::pairs_in;

/// The bytes that some part of a count holds, and may hold.
#[derive(Debug)]
pub(crate) struct Meter {
    held: AtomicU64,
    limit: u64,
}

/// Bytes that a meter counts for as long as this lives.
#[derive(Debug, Default)]
pub(crate) struct Charge {
    meter: Option<Arc<Meter>>,
    bytes: u64,
}

impl Meter {
    pub(crate) fn new(limit: u64) -> Arc<Meter> {
        Arc::new(Meter { held: AtomicU64::new(0), limit })
    }

    pub(crate) fn charge(self: &Arc<Meter>, bytes: u64) -> Result<Charge, Error> {
        let mut charge = Charge::default();
        charge.raise(self, bytes).map(|()| charge)
    }
}

impl Charge {
    /// Raises the charge to `bytes`, if that is more. It is always on the same meter.
    pub(crate) fn raise(&mut self, meter: &Arc<Meter>, bytes: u64) -> Result<(), Error> {
        if bytes <= self.bytes {
            return Ok(());
        }
        let more = bytes - std::mem::replace(&mut self.bytes, bytes);
        let needed = more + meter.held.fetch_add(more, Ordering::Relaxed);
        self.meter.get_or_insert_with(|| meter.clone());
        if needed > meter.limit { Err(Error::Memory { needed }) } else { Ok(()) }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        if let Some(meter) = &self.meter {
            meter.held.fetch_sub(self.bytes, Ordering::Relaxed);
        }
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

    /// The layer before the first step: one way to have done nothing.
    pub(crate) fn start() -> Contents {
        let spans = vec![Span { end: 1, len: 1, bound: 1 }];
        Contents { patterns: vec![0], spans, words: vec![1], states: 1 }
    }

    /// Gives `pattern` the words appended since the last pattern.
    #[inline(always)]
    pub(crate) fn close(&mut self, pattern: u64, Packed { len, states, bound }: Packed) {
        self.patterns.push(pattern);
        self.spans.push(Span { end: self.words.len() as u32, len: len as u32, bound });
        self.states += states as u64;
    }

    /// Refuses contents whose spans have run past 32 bits.
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        u32::try_from(self.words.len())
            .map(drop)
            .map_err(|_| Error::Memory { needed: self.bytes() })
    }

    pub(crate) fn find(&self, pattern: u64) -> Option<Vector<'_>> {
        Some(self.vector(self.patterns.binary_search(&pattern).ok()?))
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
    _charge: Charge,
}

impl Chunk {
    pub(crate) fn new(contents: Contents, meter: &Arc<Meter>) -> Result<Arc<Chunk>, Error> {
        let (first, last) = (contents.patterns[0], contents.patterns[contents.patterns.len() - 1]);
        Ok(Arc::new(Chunk { _charge: meter.charge(contents.bytes())?, contents, first, last }))
    }
}

/// Chunks in pattern order. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub(crate) chunks: Vec<Arc<Chunk>>,
}

impl Layer {
    pub(crate) fn start(meter: &Arc<Meter>) -> Result<Layer, Error> {
        Ok(Layer { chunks: vec![Chunk::new(Contents::start(), meter)?] })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.contents.bytes()).sum()
    }

    pub(crate) fn states(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.contents.states).sum()
    }

    #[inline]
    pub(crate) fn vector(&self, pattern: u64) -> Option<Vector<'_>> {
        let at = self.chunks.partition_point(|chunk| chunk.last < pattern);
        self.chunks.get(at)?.contents.find(pattern)
    }
}
