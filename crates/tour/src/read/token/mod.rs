//! Splits a line into cells, squares and words.

pub(super) mod pair;
pub(super) mod place;

use knights_board::column_index;
use knights_board::text::symbols::{is_bar, is_braille, is_dash, is_space};
use knights_board::text::{NOT_UTF8, UNDECODED};

use self::pair::{leading_number, pair};
use self::place::Place;
use super::source::{Source, too_many_cells};
use super::{Read, ReadError, Reader};

/// The longest comment in a game, in bytes. It keeps looking ahead linear.
const MAX_COMMENT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Number(u32),
    /// `#`.
    Hole,
    /// `X` or `*`: mostly a hole, and the `x` of a size.
    Cross,
    /// A hole or a blank in a grid, and a link in a move list.
    Dash,
    /// A place that a row leaves out.
    Gap,
    Blank,
    /// Nothing between two separators: a blank, or a spreadsheet's padding.
    Empty,
    /// A hole or a blank.
    Null,
    MinusOne,
    Place(Place),
    Word,
    /// A letter or name before the cells of a row.
    Label,
    /// The words after the cells of a row.
    Remark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: TokenKind,
    /// Its offset in the text.
    pub(super) at: u32,
}

impl Token {
    pub(super) fn number(&self) -> Option<u32> {
        if let TokenKind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub(super) fn place(&self) -> Option<Place> {
        if let TokenKind::Place(place) = self.kind { Some(place) } else { None }
    }

    pub(super) fn is_cell(&self) -> bool {
        !matches!(self.kind, TokenKind::Place(_) | TokenKind::Word)
    }

    /// Whether it comes straight after a table's separator.
    pub(super) fn starts_cell(&self, source: &Source<'_>) -> bool {
        let before = source.text[..self.at as usize].trim_end_matches([' ', '"']);
        before.ends_with(|symbol| is_bar(symbol) || matches!(symbol, ',' | ';' | '\t' | '&'))
    }

    /// The text from its start to the next separator.
    pub(super) fn word<'a>(&self, source: &Source<'a>) -> &'a str {
        first_word(&source.text[self.at as usize..])
    }

    /// The error for a slip among cells, or among moves.
    pub(super) fn unreadable(&self, source: &Source<'_>, in_moves: bool) -> ReadError {
        let word: String = self.word(source).chars().take(24).collect();
        let problem = match in_moves {
            _ if word.contains(UNDECODED) => NOT_UTF8.to_owned(),
            true => format!("{word:?} is not a square, such as a1 or (2,0)"),
            false => format!("{word:?} is not a step number, a hole (#) or a blank (.)"),
        };
        source.error(self.at, problem)
    }
}

fn ends_word(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric()
        && (is_space(symbol)
            || is_bar(symbol)
            || is_braille(symbol)
            || ",;，&$\\()[]{}\"'`“”‘’=<>⟨⟩（）«»→⇒⟶➔➜".contains(symbol))
}

fn first_word(text: &str) -> &str {
    &text[..text.find(ends_word).unwrap_or(text.len())]
}

/// The tokens of a line, or of a bracketed list if `in_brackets`, where tabs are only spaces and a
/// last comma is only style.
pub(super) fn tokens(source: &Source<'_>, line: &str, in_brackets: bool) -> Read<Vec<Token>> {
    let has_bars = line.contains(is_bar);
    let tabs_separate = !in_brackets && !has_bars && !line.contains([',', ';', '&']);
    let (mut tokens, mut rest) = (Vec::new(), line);
    let (mut filled, mut separated) = (false, false);
    while let Some(symbol) = rest.chars().next() {
        let (at, mut length) = (source.offset(rest), symbol.len_utf8());
        if is_bar(symbol)
            || matches!(symbol, ',' | ';' | '，' | '&')
            || (symbol == '\t' && tabs_separate)
        {
            // A table's outer bars enclose no cell.
            if !filled && (separated || !is_bar(symbol)) {
                tokens.push(Token { kind: TokenKind::Empty, at });
            }
            (filled, separated) = (false, true);
        } else if let Some((place, pair_length)) = pair(rest) {
            tokens.push(Token { kind: TokenKind::Place(place), at });
            (filled, length) = (true, pair_length);
        } else if symbol == '\\' {
            length = command_length(rest);
        } else if symbol == '{' && !in_brackets && follows_name(&tokens) {
            // A comment in a game.
            length = rest.bytes().take(MAX_COMMENT).position(|byte| byte == b'}').unwrap_or(0) + 1;
        } else if !ends_word(symbol) {
            let word = first_word(rest);
            length = word.len();
            if !is_syntax(word, &rest[length..]) {
                push_word(word, at, &mut tokens);
                filled = true;
            }
        }
        if tokens.len() > Reader::MAX_CELLS {
            return Err(too_many_cells());
        }
        rest = &rest[length..];
    }
    if separated && !filled && !has_bars && !in_brackets {
        tokens.push(Token { kind: TokenKind::Empty, at: source.offset(rest) });
    }
    Ok(tokens)
}

/// Whether a word only wraps what follows it, as in `pos(1,2)`, `Pos { x: 1, y: 2 }` and `Step 3: a1`,
/// or opens or ends a comment.
fn is_syntax(word: &str, after: &str) -> bool {
    if !word.starts_with(char::is_alphabetic) {
        return matches!(word, "/*" | "/**" | "*/" | "!--" | ":")
            || (word == "--" && after.starts_with('>'));
    }
    let inside = after.trim_start_matches(|c| is_space(c) || "\"':={[(".contains(c));
    let past_number = leading_number(inside).map(|(_, rest)| rest);
    if ["step", "move"].iter().any(|name| word.trim_end_matches(':').eq_ignore_ascii_case(name))
        && let Some(rest) = past_number
    {
        return !rest.starts_with(" of");
    }
    let is_name = !word.contains(char::is_numeric) && cell(word).is_none();
    let has_numbers =
        past_number.is_some_and(|rest| rest.starts_with([',', ';', ' ']) || rest.starts_with("]["));
    let is_call = after.starts_with(['(', '[']);
    is_name
        && ((is_call && (has_numbers || pair(after).is_some()))
            || ((is_call || after.starts_with(" {")) && pair(inside).is_some()))
}

/// The length of a LaTeX command, such as `\hline` or `\begin{array}{ccc}`.
fn command_length(text: &str) -> usize {
    let mut rest = text[1..].trim_start_matches(|symbol: char| symbol.is_ascii_alphabetic());
    while (text.starts_with("\\begin") || text.starts_with("\\end")) && rest.starts_with('{') {
        rest = rest.split_once('}').map_or("", |(_, after)| after);
    }
    text.len() - rest.len()
}

fn follows_name(tokens: &[Token]) -> bool {
    tokens.iter().rev().take(2).any(|token| token.place().is_some_and(Place::is_name))
}

fn push_word(word: &str, at: u32, tokens: &mut Vec<Token>) {
    if let Some(kind) = cell(word) {
        return tokens.push(Token { kind, at });
    }
    if matches!(word, "1-0" | "0-1" | "1/2-1/2") && follows_name(tokens) {
        return;
    }
    let whole = |part| leading_number(part).filter(|(_, rest)| rest.is_empty()).map(|(n, _)| n);
    let parts: Option<Vec<u32>> =
        word.split(|c| "/:_".contains(c) || is_dash(c)).map(whole).collect();
    let is_time = word.rsplit_once(':').is_some_and(|(_, minutes)| minutes.len() == 2);
    match parts.as_deref() {
        Some(&[row, column]) if !is_time => {
            return tokens.push(Token { kind: TokenKind::Place(Place::pair(row, column)), at });
        }
        // Three are a date.
        Some(chain @ [_, _, _, _, ..]) if !word.contains(['/', ':']) => {
            return tokens.extend(chain.iter().map(|&n| Token { kind: TokenKind::Number(n), at }));
        }
        _ => {}
    }
    let before = tokens.len();
    if push_names(word, at, tokens).is_none() || tokens[before..].iter().all(Token::is_cell) {
        tokens.truncate(before);
        tokens.push(Token { kind: TokenKind::Word, at });
    }
}

fn cell(word: &str) -> Option<TokenKind> {
    // Stars and underscores are Markdown's bold, or fill a cell; a spreadsheet may add `.0`, and a
    // list its `.` or `:`.
    if let Some((number, rest)) = leading_number(word.trim_matches(['*', '_'])) {
        let zeros = rest.strip_prefix('.').is_some_and(|zeros| zeros.bytes().all(|b| b == b'0'));
        if rest.is_empty() || rest == ":" || zeros {
            return Some(TokenKind::Number(number));
        }
        // NumPy's savetxt writes 1.200000000000000000e+01.
        let value = word.parse::<f64>().ok().filter(|_| rest.contains('+'))?;
        return (f64::from(value as u32) == value).then_some(TokenKind::Number(value as u32));
    }
    let only = |symbols: &str| word.chars().all(|symbol| symbols.contains(symbol));
    match word {
        "null" | "None" | "nil" | "NaN" | "nan" => Some(TokenKind::Null),
        "-1" | "−1" => Some(TokenKind::MinusOne),
        _ if only("#█■") => Some(TokenKind::Hole),
        _ if only("*") || (only("Xx×") && word.chars().count() <= 3) => Some(TokenKind::Cross),
        _ if word.chars().all(is_dash) => Some(TokenKind::Dash),
        _ if only("._·…?□☐⬜○•") || word == "o" => Some(TokenKind::Blank),
        _ => None,
    }
}

/// Reads `a1`, `Na1`, `c2:3`, `12.Nf3`, `a1-c2` and `A1C2A3`.
fn push_names(word: &str, at: u32, tokens: &mut Vec<Token>) -> Option<()> {
    let mut rest = word;
    if let Some((number, after)) = leading_number(word) {
        tokens.push(Token { kind: TokenKind::Number(number), at });
        rest = after.strip_prefix(['.', ':'])?;
    }
    loop {
        rest = rest.trim_start_matches(|c| is_dash(c) || ".…*+!♘♞".contains(c));
        if rest.is_empty() || tokens.len() > Reader::MAX_CELLS {
            return Some(());
        }
        let at = at + (word.len() - rest.len()) as u32;
        let (letters, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic())?);
        let letters = match letters.as_bytes() {
            [b'N', b'x', b'a'..=b'h'] => &letters[2..],
            [b'N', b'a'..=b'z', ..] => &letters[1..],
            _ => letters,
        };
        let (rank, after) = leading_number(after)?;
        let (layer, after) = after.strip_prefix(':').and_then(leading_number).unwrap_or((0, after));
        let place = Place::name(column_index(letters)?, rank, layer);
        tokens.push(Token { kind: TokenKind::Place(place), at });
        rest = after;
    }
}
