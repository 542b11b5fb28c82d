//! Says what each line of a text is. A bracketed list, however it is broken into lines, becomes a
//! line for each of its innermost lists.

use knights_board::column_index;
use knights_board::text::symbols::{is_dash, is_ruling, is_space};
use knights_board::text::{NOT_UTF8, UNDECODED};

use super::ReadError;
use super::heading::{is_heading, is_tag, name_in};
use super::remarks::set_words_aside;
use super::source::Source;
use super::token::{Kind, Place, Token, pair, tokens};

pub(super) enum Line<'a> {
    /// A blank line or `---`.
    Gap,
    /// The end of a list of lists: a layer of a box, or a whole grid.
    ListEnd,
    Prose(&'a str),
    /// Words among numbers: a title, or a row with a slip in it.
    Doubtful(Vec<Token>),
    /// With its first token.
    Files(Files, Token),
    Layer(u32),
    Row(Vec<Token>),
    Moves(Vec<Token>),
    /// `Ann: a1 b3`.
    Named(&'a str, Vec<Token>),
}

/// A line of file letters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Files {
    pub(super) count: usize,
    pub(super) reversed: bool,
}

pub(super) type Sink<'s, 'a> = &'s mut dyn FnMut(Line<'a>) -> Result<(), ReadError>;

const OPENERS: [char; 3] = ['[', '{', '('];
/// The most brackets and spaces before a list's first item. It keeps looking ahead linear.
const MAX_OPENING: usize = 200;
const CLOSERS: [char; 3] = [']', '}', ')'];

pub(super) fn scan<'a>(source: &Source<'a>, sink: Sink<'_, 'a>) -> Result<(), ReadError> {
    let mut rest = source.text;
    while !rest.is_empty() {
        let line = first_line(rest);
        let mut length = line.len();
        if let Some(start) = list_start(source, line, rest)? {
            if let Some(label) = line[..start].trim_end().strip_suffix(':').filter(|l| !is_part(l))
            {
                sink(Line::Prose(label))?;
            }
            length = start + list_length(source, &rest[start..])?;
            scan_list(source, &rest[start..length], sink)?;
            length += first_line(&rest[length..]).len();
        } else {
            scan_line(source, line, sink)?;
        }
        rest = &rest[length..];
        rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
    }
    Ok(())
}

fn first_line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

/// Where a bracketed list opens on this line, after any `grid =`, `Tour:` or `array(`.
fn list_start(source: &Source<'_>, line: &str, rest: &str) -> Result<Option<usize>, ReadError> {
    let after_name = line.find('=').map_or(0, |at| at + 1);
    let Some(start) = line[after_name..].find(OPENERS).map(|at| after_name + at) else {
        return Ok(None);
    };
    let before = line[after_name..start].trim_matches(is_space);
    let introduces = before.is_empty()
        || before.ends_with(['!', ':'])
        || before.to_ascii_lowercase().ends_with("array");
    let ahead = rest[start..].char_indices().take(MAX_OPENING);
    let length = ahead.take_while(|&(_, c)| OPENERS.contains(&c) || is_space(c)).last();
    let (opening, inside) = rest[start..].split_at(length.map_or(0, |(at, c)| at + c.len_utf8()));
    if !introduces || pair(&rest[start..]).is_some() {
        return Ok(None);
    }
    let first =
        inside.split(|c| CLOSERS.contains(&c) || c == '\n' || c == '\r').next().unwrap_or("");
    let items = tokens(source, first, true)?;
    let listed = !items.is_empty() && items.iter().take(2).all(|item| item.kind != Kind::Word);
    // `(1) 4 7`, `[ 3][ 6]` and R's `[1,] 4 7` only decorate single cells.
    let nested = opening.matches(OPENERS).nth(1).is_some();
    let written = items.iter().filter(|item| item.kind != Kind::Empty).count();
    let decorates = !nested && written == 1 && inside[first.len()..].starts_with(CLOSERS);
    Ok((listed && !decorates).then_some(start))
}

/// The length of the list that `text` starts with, and of any more that follow on its last line.
fn list_length(source: &Source<'_>, text: &str) -> Result<usize, ReadError> {
    let mut depth = 0usize;
    for (at, bracket) in text.match_indices(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)) {
        depth = if bracket.starts_with(OPENERS) { depth + 1 } else { depth - 1 };
        let between = |c| matches!(c, ' ' | '\t' | ',' | '-' | '>' | '→');
        if depth == 0 && !text[at + 1..].trim_start_matches(between).starts_with(OPENERS) {
            return Ok(at + 1);
        }
    }
    Err(source.error(source.offset(text), "this bracket is never closed"))
}

/// Reads a list whose brackets balance.
pub(super) fn scan_list<'a>(
    source: &Source<'a>,
    list: &'a str,
    sink: Sink<'_, 'a>,
) -> Result<(), ReadError> {
    let (mut innermost, mut skip_to, mut outside) = (None, 0, 0);
    for (at, bracket) in list.match_indices(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)) {
        if at < skip_to {
            continue;
        }
        if let Some((_, length)) = pair(&list[at..]).filter(|_| innermost.is_some()) {
            skip_to = at + length;
            continue;
        }
        let opens = bracket.starts_with(OPENERS);
        match innermost.take() {
            Some(start) if !opens => {
                for row in list[start..at].split(';') {
                    sink(list_row(source, row)?)?;
                }
            }
            _ => {
                let between = tokens(source, &list[outside..at], true)?;
                if let Some(stray) = between.iter().find(|token| token.number().is_some()) {
                    return Err(source.error(stray.at, "this number stands outside every row"));
                }
                if !opens {
                    sink(Line::ListEnd)?;
                }
            }
        }
        (innermost, outside) = (opens.then_some(at + 1), at + 1);
    }
    Ok(())
}

fn list_row<'a>(source: &Source<'a>, row: &'a str) -> Result<Line<'a>, ReadError> {
    let items = tokens(source, row, true)?;
    let is_moves = items.first().is_some_and(|item| item.place().is_some());
    let fits = |item: &&Token| if is_moves { item.kind != Kind::Word } else { item.is_cell() };
    match items.iter().find(|item| !fits(item)) {
        Some(slip) => Err(unreadable(source, slip, is_moves)),
        None if items.is_empty() => Ok(Line::Gap),
        None if is_moves => Ok(Line::Moves(items)),
        None => Ok(Line::Row(items)),
    }
}

pub(super) fn unreadable(source: &Source<'_>, token: &Token, in_moves: bool) -> ReadError {
    if token.word(source).contains(UNDECODED) {
        return source.error(token.at, NOT_UTF8);
    }
    let word: String = token.word(source).chars().take(24).collect();
    let expected = match in_moves {
        true => "a square, such as a1 or (2,0)",
        false => "a step number, a hole (#) or a blank (.)",
    };
    source.error(token.at, format!("{word:?} is not {expected}"))
}

fn scan_line<'a>(source: &Source<'a>, line: &'a str, sink: Sink<'_, 'a>) -> Result<(), ReadError> {
    // Without words, the lost bytes stood for cells or for what parts them.
    if let Some(at) = line.find(UNDECODED).filter(|_| !has_words(line)) {
        return Err(source.error(source.offset(&line[at..]), NOT_UTF8));
    }
    let trimmed = line.trim_matches(|c| is_space(c) || matches!(c, ',' | ';' | '"'));
    let is_break = trimmed.len() >= 3 && trimmed.chars().all(|c| is_dash(c) || "=*~`".contains(c));
    if is_break || (!line.contains('\t') && line.chars().all(is_space)) {
        return sink(Line::Gap);
    }
    // A row of a drawn board, such as `..#.`, which some commands echo above their tours.
    if trimmed.len() > 1 && trimmed.chars().all(|c| c == '.' || c == '#') {
        return sink(Line::Gap);
    }
    if is_ruling(trimmed) {
        return Ok(());
    }
    if let Some(layer) = number_after("layer", trimmed) {
        return sink(Line::Layer(layer));
    }
    if is_heading(line) || is_tag(trimmed) {
        return sink(Line::Prose(line));
    }
    if let Some((label, rest)) = labelled(source, line) {
        let label = label.trim_matches(|c| is_space(c) || c == '"');
        let mut items = tokens(source, rest, false)?;
        set_words_aside(source, &mut items);
        let places = items.iter().filter_map(Token::place).count();
        // Squares with numbers after them are candidates with their exits, not a tour.
        let is_annotated =
            items.iter().any(|item| item.number().is_some()) && items[0].place().is_some();
        let words = items.iter().filter(|item| item.kind == Kind::Word).count();
        let is_list = !is_annotated && (places > 2 * words || places >= 4);
        let is_row = ["row", "rank"].into_iter().any(|word| number_after(word, label).is_some());
        // `A: 1 4 7`, `Step 1: 0,0` and `Path: 0 6 8 ...`, but not `Row sums: 22 26 30`.
        let is_numbers = items.iter().all(Token::is_cell)
            && match items.len() {
                0 | 1 => false,
                2..=7 => is_part(label) || label.len() == 1,
                _ => label.len() == 1 || name_in(label).is_none(),
            };
        return sink(match items.first().map(|item| item.kind) {
            _ if is_row || is_numbers || (is_list && is_part(label)) => {
                classify(source, line, items)?
            }
            Some(Kind::Place(_) | Kind::Number(_)) if is_list && !names_squares(label) => {
                match classify(source, line, items)? {
                    Line::Moves(moves) => Line::Named(label, moves),
                    _ => Line::Prose(line),
                }
            }
            _ => Line::Prose(line),
        });
    }
    // A whole grid on one line, with a slash, a semicolon or LaTeX's `\\` after each row.
    for mark in ["/", ";", "\\\\"].into_iter().filter(|&mark| trimmed.contains(mark)) {
        let is_row = |row: &str| {
            let is_wide = |cells: &[Token]| cells.len() > 2 && cells.iter().all(Token::is_cell);
            tokens(source, row, false).is_ok_and(|cells| is_wide(&cells))
        };
        if trimmed.split(mark).all(is_row) {
            let mut rows = trimmed.split(mark);
            return rows.try_for_each(|row| sink(Line::Row(tokens(source, row, false)?)));
        }
    }
    sink(classify(source, line, tokens(source, line, false)?)?)
}

fn has_words(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic() && c != UNDECODED).any(|word| word.chars().count() > 2)
}

/// The number in `Layer 2` or `row 3:`.
fn number_after(word: &str, text: &str) -> Option<u32> {
    let (start, number) = text.split_at_checked(word.len())?;
    number.trim_end_matches(':').trim().parse().ok().filter(|_| start.eq_ignore_ascii_case(word))
}

/// Whether a label, such as `Row 3`, numbers a part of a tour.
fn is_part(label: &str) -> bool {
    ["row", "rank", "step", "move"]
        .into_iter()
        .any(|word| number_after(word, label.trim()).is_some())
}

/// Whether a label, such as `Start`, is for squares that are no tour.
fn names_squares(label: &str) -> bool {
    let words =
        ["start", "from", "to", "end", "ends", "finish", "via", "hole", "holes", "first", "last"];
    label.split(' ').any(|word| words.contains(&word.to_lowercase().as_str()))
}

/// Splits `Moves: a1 c2`, `path = a1 c2` or `Ann,a1,c2` after its label.
fn labelled<'a>(source: &Source<'a>, line: &'a str) -> Option<(&'a str, &'a str)> {
    let has_word = |label: &str| label.split(|c: char| !c.is_alphabetic()).any(|w| w.len() > 2);
    let Some((label, rest)) = line.split_once([':', '=']) else {
        // Most lines are rows or moves, which are not worth splitting twice.
        line.split(|c: char| c.is_ascii_digit()).next().filter(|start| has_word(start))?;
        let all = tokens(source, line, false).ok()?;
        let mut squares = all.iter().filter(|token| token.place().is_some());
        let first =
            squares.next().filter(|first| first.starts_cell(source) || squares.count() > 1)?;
        let (label, rest) = line.split_at((first.at - source.offset(line)) as usize);
        let label = label.trim_end_matches(|c| is_dash(c) || ",;\t \"".contains(c));
        return has_word(label).then_some((label, rest));
    };
    let is_initials = label.trim().chars().all(char::is_alphabetic) && !label.trim().is_empty();
    let is_layer = label.ends_with(|c: char| c.is_ascii_digit())
        && rest.starts_with(|c: char| c.is_ascii_digit());
    ((has_word(label) || is_initials) && !is_layer).then_some((label, rest))
}

fn classify<'a>(
    source: &Source<'a>,
    line: &'a str,
    mut tokens: Vec<Token>,
) -> Result<Line<'a>, ReadError> {
    if let Some(files) = files(source, &tokens) {
        return Ok(Line::Files(files, tokens[0]));
    }
    set_words_aside(source, &mut tokens);
    if tokens.iter().all(Token::is_cell) {
        return Ok(if tokens.is_empty() { Line::Gap } else { Line::Row(tokens) });
    }
    let numbers = tokens.iter().filter_map(Token::number).count();
    let places = tokens.iter().filter_map(Token::place).count();
    let words = tokens.iter().filter(|token| token.kind == Kind::Word).count();
    // Alone on a line, `Tour1` is a title and no square in column 353,000.
    let far = |place| matches!(place, Place::Name { column: 702.., .. });
    let is_title = places == 1 && tokens.iter().filter_map(Token::place).any(far);
    if places > words + usize::from(words > 0) && places + 1 >= numbers.max(2) && !is_title {
        let slip = tokens.iter().find(|token| token.kind == Kind::Word);
        if let Some(slip) = slip {
            return Err(unreadable(source, slip, true));
        }
        if places >= numbers || places > 2 {
            return Ok(Line::Moves(tokens));
        }
    }
    Ok(if tokens.iter().any(Token::is_cell) { Line::Doubtful(tokens) } else { Line::Prose(line) })
}

/// `a b c d`, in either direction, or `V1 V2 V3`; perhaps between words such as `Rank` and `Notes`.
fn files(source: &Source<'_>, tokens: &[Token]) -> Option<Files> {
    // `x` and `nil` are files too, so the letters are taken from the text.
    let written = tokens.iter().filter(|token| token.kind != Kind::Empty);
    let words = written.map(|token| token.word(source).trim_matches('*'));
    let is_remark = |word: &str| word.len() > 3 && word.chars().all(char::is_alphabetic);
    let words = words.enumerate().take_while(|&(at, word)| at < 3 || !is_remark(word));
    let mut letters =
        words.map(|(_, word)| if tokens.len() > 2 { column_of(word) } else { column_index(word) });
    let corner = letters.next()?;
    let mut columns: Vec<u32> = letters.collect::<Option<_>>()?;
    let next_to = |corner: &u32| columns.first().is_none_or(|&first| first.abs_diff(*corner) == 1);
    if let Some(corner) = corner.filter(next_to) {
        columns.insert(0, corner);
    } else if tokens[0].number().is_some() || columns.len() < 2 {
        return None;
    }
    let count = columns.len();
    let runs = |columns: &mut dyn Iterator<Item = &u32>| columns.copied().eq(0..count as u32);
    let forwards = runs(&mut columns.iter());
    (forwards || runs(&mut columns.iter().rev())).then_some(Files { count, reversed: !forwards })
}

/// The column that a label names: `c`, or `V3` and `Col3` as data frames have them.
fn column_of(label: &str) -> Option<u32> {
    let mut numbered = ["V", "C", "Col", "Column", "col", "column"]
        .into_iter()
        .filter_map(|word| label.strip_prefix(word)?.parse::<u32>().ok());
    numbered.next().map_or_else(|| column_index(label), |number| number.checked_sub(1))
}
