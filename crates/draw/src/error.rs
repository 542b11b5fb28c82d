/// Why a picture cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    /// Text in a script that the font does not cover.
    #[error(
        "the built-in font cannot print {character:?} (U+{code:04X}) in {text:?}; \
         it covers the Latin, Greek and Cyrillic scripts",
        code = u32::from(*character)
    )]
    MissingCharacter {
        /// The first character without a glyph.
        character: char,
        /// The line that holds it.
        text: String,
    },
    /// A board that would not be legible.
    #[error("the board {board} is past the limit of {limit}")]
    TooLarge {
        /// The board's size.
        board: String,
        /// The limit that it passes.
        limit: Limit,
    },
    /// A picture that the memory at hand could not hold.
    #[error(
        "the picture would take about {} MiB of memory, and {} MiB is free",
        needed.div_ceil(1 << 20),
        memory >> 20
    )]
    OutOfMemory {
        /// In bytes.
        needed: u64,
        /// The bytes at hand.
        memory: u64,
    },
}

/// How large a board may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// For a drawing in text.
    #[error("{cells} cells for the terminal")]
    Terminal {
        /// The most cells.
        cells: usize,
    },
    /// For SVG, PNG and PDF.
    #[error("{cells} cells, and {side} a side, for a picture")]
    Picture {
        /// The most cells.
        cells: usize,
        /// The longest side.
        side: u32,
    },
}
