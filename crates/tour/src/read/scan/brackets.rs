//! A bracketed list, however it is broken into lines, becomes a line for each of its innermost lists.

use knights_board::text::symbols::is_space;

use super::line::{Line, Sink};
use crate::read::Read;
use crate::read::source::Source;
use crate::read::token::pair::pair;
use crate::read::token::{Token, TokenKind, tokens};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
/// The most characters looked at to tell a list. It keeps looking ahead linear.
const MAX_OPENING: usize = 200;

/// Where a list opens on the `line` that `rest` starts with, after any `grid =`, `Tour:` or `array`.
pub(in crate::read) fn list_start(source: &Source<'_>, line: &str, rest: &str) -> Option<usize> {
    let after_name = line
        .find('=')
        .filter(|&at| !line[..at].trim_start().starts_with(OPENERS))
        .map_or(0, |at| at + 1);
    let start = after_name + line[after_name..].find(OPENERS)?;
    let before = line[after_name..start].trim_matches(is_space);
    let is_call = !before.contains(' ') && line[..start].ends_with(char::is_alphabetic);
    if !(before.is_empty() || before.ends_with(['!', ':']) || is_call)
        || pair(&rest[start..]).is_some()
    {
        return None;
    }
    let ahead = &rest[start..rest.floor_char_boundary(start + MAX_OPENING)];
    let inside = ahead.trim_start_matches(|c| OPENERS.contains(&c) || is_space(c));
    let first = inside.split(CLOSERS).next()?;
    let mut items = tokens(source, first, true).ok()?;
    items.retain(|item| item.kind != TokenKind::Empty);
    // `(1) 4 7`, `[ 3][ 6]` and R's `[1,] 4 7` only decorate single cells.
    let is_nested = ahead[..ahead.len() - inside.len()].matches(OPENERS).count() > 1;
    let decorates = !is_nested && matches!(items[..], [only] if only.is_cell()) && first != inside;
    let is_listed =
        !items.is_empty() && items.iter().take(2).all(|item| item.kind != TokenKind::Word);
    (is_listed && !decorates).then_some(start)
}

/// Reads the list that `text` starts with, and any more that follow on its last line. Gives their length.
pub(in crate::read) fn scan_list<'a>(
    source: &Source<'a>,
    text: &'a str,
    sink: Sink<'_, 'a>,
) -> Read<usize> {
    let (mut depth, mut is_innermost, mut start, mut pair_end) = (0, false, 0, 0);
    for (at, bracket) in text.match_indices(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)) {
        if let Some((_, length)) = pair(&text[at..]).filter(|_| is_innermost) {
            pair_end = at + length;
        }
        if at < pair_end {
            continue;
        }
        let opens = bracket.starts_with(OPENERS);
        let between = &text[start..at];
        if is_innermost && !opens {
            between.split(';').try_for_each(|row| sink(list_row(source, row)?))?;
        } else if let Some(stray) =
            tokens(source, between, true)?.iter().find(|t| t.number().is_some())
        {
            return Err(source.error(stray.at, "this number stands outside every row"));
        } else if !opens {
            sink(Line::ListEnd)?;
        }
        (is_innermost, start) = (opens, at + 1);
        depth += if opens { 1 } else { -1 };
        let next =
            || text[start..].trim_start_matches([' ', '\t', ',', ';', '.', '-', '=', '>', '→']);
        let is_name =
            |c: char| c.is_alphabetic() && !text[start..].starts_with(char::is_alphabetic);
        if depth == 0 && !next().trim_start_matches(is_name).starts_with(OPENERS) {
            return Ok(start);
        }
    }
    Err(source.error(source.offset(text), "this bracket is never closed"))
}

pub(in crate::read) fn list_row<'a>(source: &Source<'a>, row: &'a str) -> Read<Line<'a>> {
    let items = tokens(source, row, true)?;
    let is_moves = items.iter().take(2).any(|item| item.place().is_some());
    let fits = |item: &&Token| if is_moves { item.kind != TokenKind::Word } else { item.is_cell() };
    match items.iter().find(|item| !fits(item)) {
        Some(slip) => Err(slip.unreadable(source, is_moves)),
        None if items.is_empty() => Ok(Line::Gap),
        None if is_moves => Ok(Line::Moves(items)),
        None => Ok(Line::Row(items)),
    }
}
