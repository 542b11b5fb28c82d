//! Layers as bytes, for checkpoints. The journal adds its own header and checksum.
//!
//! All numbers are little-endian. Five `u64`: the format version, the first and past-the-last unit,
//! the steps done and the number of layers. For each layer, a `u64` number of chunks. For each chunk,
//! three `u64` (patterns, words, states), then the patterns as `u64`, each pattern's end, length and
//! bound as three `u32`, and the words as `u32`.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::Range;

use crate::run::account::Memory;
use crate::run::layer::{Chunk, Contents, Layer};
use crate::{Error, Journal};

const VERSION: u64 = 1;

/// Saved layers whose header has been read.
pub(crate) struct Snapshot {
    pub(crate) units: Range<u64>,
    pub(crate) steps: u64,
    layers: u64,
    rest: BufReader<Box<dyn Read>>,
}

impl Snapshot {
    /// Saves `layers` if the journal wants them now.
    pub(crate) fn offer(
        journal: &mut dyn Journal,
        units: &Range<u64>,
        steps: u64,
        layers: &[Layer],
    ) -> Result<(), Error> {
        if !journal.wants_layer(layers.iter().map(Layer::bytes).sum()) {
            return Ok(());
        }
        Ok(journal.save_layer(&|out| {
            let mut out = BufWriter::with_capacity(1 << 20, out);
            write_all(
                &mut out,
                &[VERSION, units.start, units.end, steps, layers.len() as u64],
                u64::to_le_bytes,
            )?;
            for layer in layers {
                out.write_all(&(layer.chunks.len() as u64).to_le_bytes())?;
                for Contents { patterns, spans, words, states } in
                    layer.chunks.iter().map(|chunk| chunk.contents())
                {
                    write_all(
                        &mut out,
                        &[patterns.len() as u64, words.len() as u64, states],
                        u64::to_le_bytes,
                    )?;
                    write_all(&mut out, patterns, u64::to_le_bytes)?;
                    write_all(&mut out, spans.as_flattened(), u32::to_le_bytes)?;
                    write_all(&mut out, words, u32::to_le_bytes)?;
                }
            }
            out.flush()
        })?)
    }

    pub(crate) fn open(journal: &mut dyn Journal) -> Result<Option<Snapshot>, Error> {
        let Some(source) = journal.saved_layer() else { return Ok(None) };
        let mut rest = BufReader::new(source);
        match read_all(&mut rest, 5, u64::from_le_bytes)?[..] {
            [VERSION, start, end, steps, layers @ 1..=2] if start < end => {
                Ok(Some(Snapshot { units: start..end, steps, layers, rest }))
            }
            _ => Err(Error::Unfit(
                "the saved layer is in a format that this version does not know".to_owned(),
            )),
        }
    }

    pub(crate) fn layers(mut self, memory: &dyn Memory) -> Result<Vec<Layer>, Error> {
        (0..self.layers).map(|_| read_layer(&mut self.rest, memory)).collect()
    }
}

fn read_layer(source: &mut impl Read, memory: &dyn Memory) -> Result<Layer, Error> {
    let mut layer = Layer::default();
    for _ in 0..read_all(source, 1, u64::from_le_bytes)?[0] {
        let sizes = read_all(source, 3, u64::from_le_bytes)?;
        let patterns = &read_all(source, sizes[0], u64::from_le_bytes)?;
        let spans = read_all(source, sizes[0].saturating_mul(3), u32::from_le_bytes)?;
        let words = &read_all(source, sizes[1], u32::from_le_bytes)?;
        let contents = Contents { patterns, spans: spans.as_chunks().0, words, states: sizes[2] };
        if contents.spans.last().is_none_or(|&[end, ..]| u64::from(end) != sizes[1]) {
            return Err(Error::Unfit("the saved layer is malformed".to_owned()));
        }
        layer.chunks.push(Chunk::new(contents, memory)?);
    }
    Ok(layer)
}

fn write_all<T: Copy, const N: usize>(
    out: &mut impl Write,
    values: &[T],
    encode: impl Fn(T) -> [u8; N],
) -> io::Result<()> {
    out.write_all(values.iter().map(|&value| encode(value)).collect::<Vec<_>>().as_flattened())
}

fn read_all<T, const N: usize>(
    source: &mut impl Read,
    len: u64,
    decode: impl Fn([u8; N]) -> T,
) -> Result<Vec<T>, Error> {
    let (mut bytes, wanted) = (Vec::new(), len.saturating_mul(N as u64));
    match source.take(wanted).read_to_end(&mut bytes) {
        Ok(read) if read as u64 == wanted => {
            Ok(bytes.as_chunks().0.iter().map(|&value| decode(value)).collect())
        }
        Ok(_) => Err(Error::Unfit("the saved layer ends early".to_owned())),
        Err(error) => Err(Error::Unfit(format!("cannot read the saved layer: {error}"))),
    }
}
