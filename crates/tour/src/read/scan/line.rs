//! The kinds of line.

use knights_board::text::Files;

use crate::read::Read;
use crate::read::token::Token;

pub(in crate::read) enum Line<'a> {
    /// A blank line or `---`.
    Gap,
    /// The end of a list of lists: a layer of a box, or a whole grid.
    ListEnd,
    Prose(&'a str),
    /// Words among numbers: a title, or a row with a slip in it.
    Doubtful(&'a str, Vec<Token>),
    /// With its first token.
    Files(Files, Token),
    Layer(u32),
    Row(Vec<Token>),
    Moves(Vec<Token>),
    /// `Ann: a1 b3`.
    Named(&'a str, Vec<Token>),
}

pub(in crate::read) type Sink<'s, 'a> = &'s mut dyn FnMut(Line<'a>) -> Read<()>;
