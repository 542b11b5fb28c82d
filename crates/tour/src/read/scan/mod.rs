//! Says what each line of a text is.

pub(super) mod brackets;
pub(super) mod line;

use knights_board::text::symbols::{is_bar, is_dash, is_space};
use knights_board::text::{Files, NOT_UTF8, UNDECODED, is_ruling, rules_with_underscores};

use self::brackets::{list_start, scan_list};
use self::line::{Line, Sink};
use super::Read;
use super::heading::{is_heading, is_tag, name_in};
use super::remarks::set_words_aside;
use super::source::Source;
use super::token::place::Place;
use super::token::{Token, TokenKind, tokens};

pub(super) fn scan<'a>(source: &Source<'a>, sink: Sink<'_, 'a>) -> Read<()> {
    let first_line = |text: &'a str| &text[..text.find(['\n', '\r']).unwrap_or(text.len())];
    let with_underscores = rules_with_underscores(source.text);
    let (mut rest, mut above) = (source.text, "");
    while !rest.is_empty() {
        let line = first_line(rest);
        let trimmed = line.trim_matches(|c| is_space(c) || matches!(c, ',' | ';' | '"'));
        if let Some(start) = list_start(source, line, rest) {
            if let Some(label) = line[..start]
                .trim_end()
                .strip_suffix(':')
                .filter(|l| !is_part(l) && l.contains(char::is_alphabetic))
            {
                sink(Line::Prose(label))?;
            }
            rest = &rest[start + scan_list(source, &rest[start..], sink)?..];
        } else if is_break(trimmed) || (!line.contains('\t') && line.chars().all(is_space)) {
            sink(Line::Gap)?;
        } else if !is_ruling(trimmed, with_underscores) {
            let below = || first_line(rest[line.len()..].trim_start());
            let is_repeated =
                || wording(line).eq(wording(above)) || wording(line).eq(wording(below()));
            scan_line(source, line, trimmed, &is_repeated, sink)?;
            above = line;
        }
        rest = &rest[first_line(rest).len()..];
        rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
    }
    Ok(())
}

/// The words and colons of a line, without its squares and numbers.
fn wording(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty() && !word.contains(char::is_numeric))
        .chain(line.matches(':'))
}

/// One run of marks: `---`, a fence, or a row such as `..#.` of a board that is drawn above its tour.
fn is_break(line: &str) -> bool {
    let is_mark = |c| is_dash(c) || "=*~`_#./%".contains(c);
    line.chars().all(is_mark) && (line.len() > 2 || (line.len() == 2 && line.contains(['.', '#'])))
}

fn scan_line<'a>(
    source: &Source<'a>,
    line: &'a str,
    trimmed: &'a str,
    is_repeated: &dyn Fn() -> bool,
    sink: Sink<'_, 'a>,
) -> Read<()> {
    if let Some(at) = line.find(UNDECODED).filter(|_| is_garbled_row(line)) {
        return Err(source.error(source.offset(&line[at..]), NOT_UTF8));
    }
    if let Some(layer) = number_after("layer", trimmed) {
        return sink(Line::Layer(layer));
    }
    if is_heading(line) || is_tag(trimmed) || is_part(trimmed) {
        return sink(Line::Prose(line));
    }
    // A whole grid on one line, with a slash, a semicolon or LaTeX's `\\` after each row.
    for mark in ["/", ";", "\\\\"].into_iter().filter(|&mark| trimmed.contains(mark)) {
        let is_wide = |cells: &Vec<Token>| cells.len() > 2 && cells.iter().all(Token::is_cell);
        let rows = trimmed.split(mark).map(|row| tokens(source, row, false).ok().filter(is_wide));
        if rows.clone().all(|row| row.is_some()) {
            return rows.flatten().try_for_each(|row| sink(Line::Row(row)));
        }
    }
    let all = tokens(source, line, false)?;
    let Some((label, rest)) = labelled(source, line, &all) else {
        // `Go to (2,0)` and `pos(2,0)` are moves among lines worded alike. Alone they are titles.
        let mut squares = all.iter().filter(|token| token.place().is_some());
        if let (Some(&only), None, Some(_)) = (squares.next(), squares.next(), wording(line).next())
        {
            let has_words = all.iter().any(|token| token.kind == TokenKind::Word);
            if is_repeated() && has_words && all.iter().filter_map(Token::number).count() < 2 {
                return sink(Line::Moves(vec![only]));
            } else if !is_repeated() && all.len() == 1 && !only.place().is_some_and(Place::is_name)
            {
                return sink(Line::Prose(line));
            }
        }
        return sink(classify(source, line, all)?);
    };
    drop(all);
    let mut items = tokens(source, rest, false)?;
    set_words_aside(source, &mut items);
    let places = items.iter().filter_map(Token::place).count();
    let words = items.iter().filter(|item| item.kind == TokenKind::Word).count();
    // Squares with numbers after them are candidates with their exits, not a tour.
    let is_annotated =
        items.iter().any(|item| item.number().is_some()) && items[0].place().is_some();
    let is_list = (places > 2 * words || places >= 4) && items[0].kind != TokenKind::Word;
    // `A: 1 4 7` and `Path: 0 6 8 ...`, but not `Row sums: 22 26 30`.
    let fewest = if label.len() == 1 { 2 } else { 8 };
    let is_row = items.len() >= fewest && (label.len() == 1 || name_in(label).is_none());
    sink(if is_row && items.iter().all(Token::is_cell) {
        Line::Row(items)
    } else if is_list
        && !is_annotated
        && !names_squares(label)
        && let Line::Moves(moves) = classify(source, line, items)?
    {
        Line::Named(label, moves)
    } else {
        Line::Prose(line)
    })
}

/// Whether bytes that were not UTF-8 stand for cells, or part them, and are not in a title such as `8×8`.
fn is_garbled_row(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic() && c != UNDECODED);
    let count =
        |test: fn(char) -> bool| line.split(|c| !test(c)).filter(|run| !run.is_empty()).count();
    let (lost, numbers) = (count(|c| c == UNDECODED), count(char::is_numeric));
    words.all(|word| word.chars().count() < 3) && (lost > 2 || lost + numbers > 3)
}

/// The number in `Layer 2` or `row 3:`.
fn number_after(word: &str, text: &str) -> Option<u32> {
    let (start, number) = text.split_at_checked(word.len())?;
    number.trim_end_matches(':').trim().parse().ok().filter(|_| start.eq_ignore_ascii_case(word))
}

/// Whether a label, such as `Row 3`, numbers a part of a tour.
fn is_part(label: &str) -> bool {
    ["row", "rank", "step", "move"].iter().any(|word| number_after(word, label.trim()).is_some())
}

/// Whether a label, such as `Start`, is for squares that are no tour.
fn names_squares(label: &str) -> bool {
    let words =
        ["start", "from", "to", "end", "ends", "finish", "via", "hole", "holes", "first", "last"];
    label.split(' ').any(|word| words.contains(&word.to_lowercase().as_str()))
}

/// Splits `Moves: a1 c2`, `path = a1 c2` or `Ann,a1,c2` after its label.
fn labelled<'a>(source: &Source<'a>, line: &'a str, all: &[Token]) -> Option<(&'a str, &'a str)> {
    let has_word = |label: &str| label.split(|c: char| !c.is_alphabetic()).any(|w| w.len() > 2);
    let mut squares = all.iter().filter(|token| token.place().is_some());
    let first = squares.next();
    let (head, moves) =
        line.split_at(first.map_or(line.len(), |t| (t.at - source.offset(line)) as usize));
    // A colon after a pair begins is the pair's own, as in `x: 1, y: 2`.
    let is_pairs = first.and_then(Token::place).is_some_and(|place| !place.is_name());
    let (label, rest) = match (if is_pairs { head } else { line }).find([':', '=']) {
        Some(at) => (&line[..at], &line[at + 1..]),
        None => {
            let is_apart = first?.starts_cell(source) || squares.count() > 1;
            let is_worded =
                all[0].kind == TokenKind::Word && has_word(head.split(char::is_numeric).next()?);
            (is_apart && is_worded).then_some((head, moves))?
        }
    };
    let is_layer =
        label.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric) && label != head;
    let label =
        label.trim_matches(|c| is_space(c) || is_dash(c) || is_bar(c) || ",;\"".contains(c));
    let is_initials = label.chars().all(char::is_alphabetic) && !label.is_empty();
    ((has_word(label) || is_initials) && !is_layer && !is_part(label)).then_some((label, rest))
}

fn classify<'a>(source: &Source<'a>, line: &'a str, mut tokens: Vec<Token>) -> Read<Line<'a>> {
    // `x` and `nil` are files too, so the letters are taken from the text.
    let written = tokens.iter().filter(|token| token.kind != TokenKind::Empty);
    if let Some(files) = Files::among(written.map(|token| token.word(source).trim_matches('*'))) {
        return Ok(Line::Files(files, tokens[0]));
    }
    set_words_aside(source, &mut tokens);
    if tokens.iter().all(Token::is_cell) {
        return Ok(if tokens.is_empty() { Line::Gap } else { Line::Row(tokens) });
    }
    let numbers = tokens.iter().filter_map(Token::number).count();
    let places = tokens.iter().filter_map(Token::place).count();
    let words = tokens.iter().filter(|token| token.kind == TokenKind::Word).count();
    // Alone on a line, `Tour1` is a title and no square in column 353,000.
    let is_title = places == 1
        && tokens.iter().filter_map(Token::place).any(|at| at.is_name() && at.column() >= 702);
    if places > words + usize::from(words > 0) && places + 1 >= numbers && !is_title {
        if let Some(slip) = tokens.iter().find(|token| token.kind == TokenKind::Word) {
            return Err(slip.unreadable(source, true));
        }
        if places >= numbers || places > 2 {
            return Ok(Line::Moves(tokens));
        }
    }
    Ok(if tokens.iter().any(Token::is_cell) {
        Line::Doubtful(line, tokens)
    } else {
        Line::Prose(line)
    })
}
