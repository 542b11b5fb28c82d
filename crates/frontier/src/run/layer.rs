//! The counts of all states between two steps, in chunks that can be freed one by one.

use std::sync::Arc;

use bytemuck::cast_slice;

use crate::Error;
use crate::counts::list::List;
use crate::counts::vector::{Packed, Vector};
use crate::patterns::step::pairs_in;
use crate::run::account::{Block, Charge, Memory};

/// A buffer that one huge pattern swelled past this is not kept.
const KEPT_BYTES: u64 = 32 << 20;

/// Where a pattern's stored vector ends among the words, and how many counts it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) end: u32,
    pub(crate) len: u32,
    /// No count is above this; `u32::MAX` if counts have several limbs.
    pub(crate) bound: u32,
}

/// A run of patterns in order, and their vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contents<'a> {
    pub(crate) patterns: &'a [u64],
    /// The three numbers of each pattern's [`Span`].
    pub(crate) spans: &'a [[u32; 3]],
    pub(crate) words: &'a [u32],
    pub(crate) states: u64,
}

impl<'a> Contents<'a> {
    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(self.patterns) + size_of_val(self.spans) + size_of_val(self.words)) as u64
    }

    pub(crate) fn find(&self, pattern: u64) -> Option<Vector<'a>> {
        Some(self.vector(self.patterns.binary_search(&pattern).ok()?))
    }

    #[inline(always)]
    pub(crate) fn span(&self, at: usize) -> Span {
        let [end, len, bound] = self.spans[at];
        Span { end, len, bound }
    }

    #[inline(always)]
    pub(crate) fn vector(&self, at: usize) -> Vector<'a> {
        let start = if at == 0 { 0 } else { self.span(at - 1).end };
        let Span { end, len, .. } = self.span(at);
        Vector::stored(
            pairs_in(self.patterns[at]),
            len as usize,
            &self.words[start as usize..end as usize],
        )
    }
}

/// Contents in the making. Its memory is used again and again, so it is charged at its largest.
#[derive(Debug, Default)]
pub(crate) struct Buffer {
    pub(crate) patterns: Vec<u64>,
    pub(crate) spans: Vec<[u32; 3]>,
    pub(crate) words: List<u32>,
    pub(crate) states: u64,
    most_bytes: u64,
    charge: Charge,
}

impl Buffer {
    #[inline]
    pub(crate) fn contents(&self) -> Contents<'_> {
        let Buffer { patterns, spans, words, states, .. } = self;
        Contents { patterns, spans, words, states: *states }
    }

    pub(crate) fn clear(&mut self) {
        self.patterns.clear();
        self.spans.clear();
        self.words.clear();
        self.states = 0;
    }

    /// Gives `pattern` the words appended since the last pattern.
    #[inline(always)]
    pub(crate) fn close(&mut self, pattern: u64, Packed { len, states, bound }: Packed) {
        self.patterns.push(pattern);
        self.spans.push([self.words.len() as u32, len as u32, bound]);
        self.states += states as u64;
    }

    /// Makes it the layer before the first step: one way to have done nothing.
    pub(crate) fn start(&mut self) {
        self.clear();
        self.words.push(1);
        self.close(0, Packed { len: 1, states: 1, bound: 1 });
    }

    /// Charges so many more words before they come.
    pub(crate) fn expect(&mut self, words: u64, memory: &dyn Memory) -> Result<(), Error> {
        let bytes = self.contents().bytes() + 4 * words;
        memory.raise(&mut self.charge, bytes)
    }

    /// Charges what it has grown to, and refuses spans that have run past 32 bits.
    #[inline]
    pub(crate) fn settle(&mut self, memory: &dyn Memory) -> Result<(), Error> {
        let bytes = self.contents().bytes();
        u32::try_from(self.words.len()).map_err(|_| Error::Memory { needed: bytes })?;
        self.most_bytes = self.most_bytes.max(bytes);
        memory.set(&mut self.charge, self.most_bytes)
    }

    /// Gives up its memory if that is huge.
    pub(crate) fn shed(&mut self) {
        if self.most_bytes > KEPT_BYTES {
            *self = Buffer::default();
        }
    }
}

/// Contents that are not empty, in a block of their own.
#[derive(Debug)]
pub(crate) struct Chunk {
    block: Block,
    /// Where the patterns, the spans and the words end in the block.
    ends: [usize; 3],
    states: u64,
    pub(crate) first: u64,
    pub(crate) last: u64,
}

impl Chunk {
    pub(crate) fn new(contents: Contents, memory: &dyn Memory) -> Result<Arc<Chunk>, Error> {
        let Contents { patterns, spans, words, states } = contents;
        let (mut block, mut end) = (memory.block(contents.bytes() as usize)?, 0);
        let ends =
            [cast_slice(patterns), cast_slice(spans), cast_slice(words)].map(|part: &[u8]| {
                block[end..][..part.len()].copy_from_slice(part);
                end += part.len();
                end
            });
        let (first, last) = (patterns[0], patterns[patterns.len() - 1]);
        Ok(Arc::new(Chunk { block, ends, states, first, last }))
    }

    #[inline]
    pub(crate) fn contents(&self) -> Contents<'_> {
        let ([patterns, spans, words], bytes) = (self.ends, &*self.block);
        Contents {
            patterns: cast_slice(&bytes[..patterns]),
            spans: cast_slice(&bytes[patterns..spans]),
            words: cast_slice(&bytes[spans..words]),
            states: self.states,
        }
    }
}

/// Chunks in pattern order. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    pub(crate) chunks: Vec<Arc<Chunk>>,
}

impl Layer {
    pub(crate) fn start(memory: &dyn Memory) -> Result<Layer, Error> {
        let mut start = Buffer::default();
        start.start();
        Ok(Layer { chunks: vec![Chunk::new(start.contents(), memory)?] })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.contents().bytes()).sum()
    }

    pub(crate) fn states(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.states).sum()
    }

    #[inline]
    pub(crate) fn vector(&self, pattern: u64) -> Option<Vector<'_>> {
        let at = self.chunks.partition_point(|chunk| chunk.last < pattern);
        self.chunks.get(at)?.contents().find(pattern)
    }
}
