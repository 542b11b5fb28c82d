//! Splits a text into rows of cells, in the way that most of its lines show.

use super::super::builder::{Builder, check_listed};
use super::super::{GraphFormat, cut_short, fault, lines};
use super::MOST_TOP_ROWS;
use super::scan::{self, CLOSERS, OPENERS, free, pieces};
use super::table::{Joint, Table, Tail};
use crate::MoveGraph;
use crate::text::ReadError;

/// The lines that decide how all are split.
const SAMPLE: usize = 200;
/// The longer come first. An arrow that points left turns its row about.
const JOINTS: [(&str, Joint); 13] = [
    ("<->", Joint::Dash),
    ("-->", Joint::Arrow),
    ("<--", Joint::Arrow),
    ("->", Joint::Arrow),
    ("=>", Joint::Arrow),
    ("<-", Joint::Arrow),
    ("→", Joint::Arrow),
    ("←", Joint::Arrow),
    ("↔", Joint::Dash),
    ("--", Joint::Dash),
    ("-", Joint::Dash),
    ("–", Joint::Dash),
    ("—", Joint::Dash),
];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// `a b`, `a-b`, `a -> b`, `(a, b)`
    Spaces,
    /// `a: b c`
    Colon,
    /// CSV with this separator.
    Delimited(char),
}

/// The lines that are only comments.
pub(super) fn remarks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter_map(|(at, line)| Some((at, scan::remark(line)?)))
}

fn is_idle(line: &str) -> bool {
    let line = line.trim();
    let names_separator = line.starts_with("sep=") && line.len() <= 5;
    line.is_empty() || scan::remark(line).is_some() || line.starts_with("```") || names_separator
}

/// The lines that may have cells, untrimmed.
fn contents(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines()).filter(|(_, line)| !is_idle(line))
}

pub(super) fn table<'a>(
    text: &'a str,
    format: Option<GraphFormat>,
    budget: &mut Builder,
) -> Result<Table<'a>, ReadError> {
    let line_ends = text.bytes().filter(|&byte| byte == b'\n').count();
    if line_ends > 4 * MoveGraph::MAX_MOVES {
        check_listed(line_ends, None)?;
    }
    // Counting the rows is far quicker than splitting them.
    budget.clone().spend(contents(text).count().saturating_mul(Table::LEAST_ROW_BYTES))?;
    refuse_other_forms(text)?;
    let mut table = Table::new(text);
    if let Some((first_line, items)) = outer_list(text)? {
        for (line, content) in contents(text).take_while(|&(line, _)| line < first_line) {
            push_spaced(&mut table, line, content, budget)?;
        }
        for (line, item) in Items::new(items, first_line) {
            push_spaced(&mut table, line, item, budget)?;
        }
        return Ok(table);
    }
    match dialect(text, format != Some(GraphFormat::Edges)) {
        Dialect::Delimited(separator) => push_delimited(&mut table, separator, budget)?,
        dialect => {
            for (line, content) in contents(text) {
                let bare = (dialect == Dialect::Colon)
                    .then(|| scan::without_comment(content.trim(), true).0);
                match bare.and_then(at_colon) {
                    Some(list) => push_list(&mut table, line, list, budget)?,
                    None if matches!(bare, Some("{" | "}")) => {}
                    None => push_spaced(&mut table, line, content, budget)?,
                }
            }
        }
    }
    Ok(table)
}

/// Names the forms that would otherwise pass for pairs of odd names.
fn refuse_other_forms(text: &str) -> Result<(), ReadError> {
    let is_fact = |word: &str| {
        let head = word.split_once('(').map(|(head, _)| head.to_lowercase());
        let is_edge = |head: String| ["edge", "arc", "link"].contains(&head.as_str());
        word.starts_with(char::is_alphabetic) && word.contains('(') && word.ends_with(").")
            || head.is_some_and(is_edge) && word.contains(',')
    };
    for (line, content) in contents(text).take(SAMPLE) {
        let first = pieces(content, char::is_whitespace).next().unwrap_or_default();
        let form = match first.to_lowercase().as_str() {
            "*vertices" => "Pajek's form is",
            "leda.graph" => "LEDA's form is",
            _ if is_fact(first) => "the facts of a logic program, such as edge(1,2), are",
            _ => continue,
        };
        return Err(fault(
            line,
            format!("{form} not read; write one edge a line, such as \"1 2\""),
        ));
    }
    Ok(())
}

fn dialect(text: &str, allows_colons: bool) -> Dialect {
    let sample = || contents(text).take(SAMPLE).map(|(_, line)| line);
    let vote = |line: &str| {
        let (line, _) = scan::without_comment(line.trim(), true);
        let line = scan::without_data(line).unwrap_or(line);
        match separator(line) {
            _ if allows_colons && at_colon(line).is_some() => Some(Dialect::Colon),
            Some(separator) => Some(Dialect::Delimited(separator)),
            None => line.contains(char::is_whitespace).then_some(Dialect::Spaces),
        }
    };
    let votes: Vec<Dialect> = sample().filter_map(vote).collect();
    let most = votes.iter().max_by_key(|&vote| votes.iter().filter(|&it| it == vote).count());
    // Tabs that merely align columns vary in number.
    let mut tabs = sample().map(|line| line.matches('\t').count()).filter(|&tabs| tabs > 0);
    let is_tabular = tabs.next().is_some_and(|first| tabs.all(|tabs| tabs == first))
        && sample().skip_while(|line| !line.contains('\t')).all(|line| line.contains('\t'));
    match most {
        Some(Dialect::Delimited('\t')) if !is_tabular => Dialect::Spaces,
        most => most.copied().unwrap_or(Dialect::Spaces),
    }
}

/// What parts the cells of a line, if it is not white space.
fn separator(line: &str) -> Option<char> {
    const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
    let line = line.trim_end_matches([',', ';']);
    if !line.contains(SEPARATORS) || line.starts_with(OPENERS) {
        return None;
    }
    let found = SEPARATORS.into_iter().find(|&it| free(line).any(|(_, c)| c == it))?;
    let words = || pieces(line, char::is_whitespace);
    let is_numeric = |word: &str| word.split(',').all(|part| scan::number(part).is_some());
    let mut commas = words().map(|word| word.contains(','));
    let is_spaced = match found {
        '\t' => line.contains(' ') && words().all(is_numeric),
        // Decimal commas in weights, or coordinates as names.
        ',' => {
            commas.next() == commas.next() && words().all(|it| !it.contains(',') || is_numeric(it))
        }
        _ => false,
    };
    (!is_spaced).then_some(found)
}

/// A vertex and the list after its colon. A name such as `a1:2` has a colon of its own.
fn at_colon(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches('{').trim_start();
    let mut colons = free(line).filter(|&(_, c)| c == ':').map(|(at, _)| at);
    let at = colons.next()?;
    let (head, list) = (&line[..at], &line[at + 1..]);
    let is_apart = list.is_empty() || list.starts_with([' ', '\t', '[']);
    let is_alone = (scan::number(head).is_some() || !line.contains([' ', '\t']))
        && !list.starts_with('/')
        && colons.next().is_none();
    let is_one_name = !head.is_empty() && !free(head).any(|(_, c)| ",;|\t".contains(c));
    (is_one_name && (is_apart || is_alone)).then(|| (head.trim(), list.trim()))
}

/// The items of a list, by its commas if it has any.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let has_commas = free(list).any(|(_, c)| c == ',');
    pieces(list, move |c| if has_commas { c == ',' } else { c.is_whitespace() })
}

fn push_list(
    table: &mut Table,
    line: usize,
    (head, list): (&str, &str),
    budget: &mut Builder,
) -> Result<(), ReadError> {
    let list = scan::without_comment(list, false).0.trim_end_matches([',', ';']);
    // The last line of a dictionary has its brace too.
    let list = list.strip_suffix('}').filter(|it| it.ends_with(CLOSERS)).unwrap_or(list);
    let is_tuple = list.starts_with('(') && head.starts_with('(');
    let list = scan::inside(list).filter(|_| !is_tuple).unwrap_or(list);
    table.push((line, Joint::Colon, Tail::None), [head].into_iter().chain(items(list)), budget)
}

fn push_spaced(
    table: &mut Table,
    line: usize,
    content: &str,
    budget: &mut Builder,
) -> Result<(), ReadError> {
    // Nearly every line of a large file is this plain.
    if content.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" ._".contains(&byte)) {
        return table.push(
            (line, Joint::None, Tail::None),
            content.split_ascii_whitespace(),
            budget,
        );
    }
    let (content, comment) = scan::without_comment(content.trim(), false);
    let content = content.trim_end_matches([',', ';']).trim_end();
    let content = scan::inside(content).map_or((content, false), |inside| (inside, true));
    let (is_group, data) = (content.1, scan::without_data(content.0));
    let content = data.unwrap_or(content.0);
    let tail = match (comment, data) {
        (Some("required"), _) => Tail::Required,
        (_, Some(_)) => Tail::Data,
        _ => Tail::None,
    };
    let plain = (line, Joint::None, tail);
    if is_group {
        table.push(plain, items(content), budget)
    } else if let Some(separator) = separator(content) {
        table.push(plain, pieces(content, |c| c == separator), budget)
    } else if let Some((joint, cells)) = at_joint(content) {
        table.push((line, joint, tail), cells.into_iter(), budget)
    } else {
        let parts_groups = content.starts_with(OPENERS);
        let parts = |c: char| c.is_whitespace() || parts_groups && ",;|".contains(c);
        table.push(plain, pieces(content, parts), budget)
    }
}

/// The cells of `a-b`, `Le Mans -- Paris` or `a -> b 5`. In `a-b c` the dash is part of a name.
fn at_joint(line: &str) -> Option<(Joint, Vec<&str>)> {
    if !line.contains(['-', '=', '–', '—', '→', '←', '↔']) {
        return None;
    }
    let is_one_word = !free(line).any(|(_, c)| c.is_whitespace());
    let sign_at = |(at, _): (usize, char)| {
        let &(sign, joint) = JOINTS.iter().find(|(sign, _)| line[at..].starts_with(sign))?;
        let (left, right) = (&line[..at], &line[at + sign.len()..]);
        let is_apart =
            left.ends_with(char::is_whitespace) && right.starts_with(char::is_whitespace);
        let is_plain = sign.len() > 1 && !["–", "—"].contains(&sign);
        (at > 0 && (is_apart || is_plain || is_one_word)).then_some((at, sign, joint))
    };
    // A plain dash counts only where there is no other sign.
    let signs = || free(line).filter_map(sign_at);
    let (at, sign, joint) = signs().find(|it| it.1 != "-").or_else(|| signs().next())?;
    let (left, right) = (line[..at].trim(), line[at + sign.len()..].trim());
    let words = |text| pieces(text, char::is_whitespace);
    let has_weights =
        words(left).count() == 1 && words(right).skip(1).all(|it| scan::number(it).is_some());
    // A chain, or a list after an arrow, is no edge. Its extra cells get it refused.
    let mut cells = vec![left];
    match right.contains(sign) || free(right).any(|(_, c)| c == ',' && !has_weights) {
        true => cells.extend(right.splitn(2, sign).map(str::trim).chain([sign])),
        false if has_weights => cells.extend(words(right).take(8)),
        false => cells.push(right),
    }
    if cells.len() > 1 && sign.starts_with(['<', '←']) && joint == Joint::Arrow {
        cells.swap(0, 1);
    }
    Some((joint, cells))
}

fn push_delimited(
    table: &mut Table,
    separator: char,
    budget: &mut Builder,
) -> Result<(), ReadError> {
    let text = table.text;
    // The parser holds a record, with the place of each of its cells.
    budget.clone().spend(text.lines().map(str::len).max().unwrap_or(0).saturating_mul(20))?;
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .comment(Some(b'#'))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut start, mut next_line) = (csv::StringRecord::new(), 0, 1);
    while reader.read_record(&mut record).map_err(|error| fault(next_line, error.to_string()))? {
        let end = reader.position().byte() as usize;
        let taken = &text[start..end];
        let first = contents(taken).next().map(|(line, _)| next_line + line - 1);
        let raw = contents(taken).last().map_or("", |(_, raw)| raw);
        (start, next_line) = (end, next_line + taken.matches('\n').count());
        let Some(line) = first else { continue };
        let (content, comment) = scan::without_comment(raw, true);
        let data = scan::without_data(content);
        let tail = match (comment, data) {
            _ if record.as_slice().contains('\n') => Tail::None,
            (Some("required"), _) => Tail::Required,
            (_, Some(_)) => Tail::Data,
            (Some(_), _) => Tail::Doubtful,
            _ => Tail::None,
        };
        // A quote after a space is no quote to the parser, but is one to whoever typed it.
        let is_typed =
            record.iter().any(|cell| cell.starts_with(' ') && cell.trim().starts_with('"'));
        let about = (line, Joint::None, tail);
        match tail != Tail::None || is_typed && !record.as_slice().contains('\n') {
            true => table.push(
                about,
                scan::cells(data.unwrap_or(content), |c| c == separator),
                budget,
            )?,
            false => table.push(about, record.iter().map(str::trim), budget)?,
        }
    }
    table.drop_empty_columns();
    Ok(())
}

/// The line on which a list of lists such as `A = [[0, 1], [1, 0]]` begins, and the text after its
/// first bracket, if that list is all the rest of the text.
fn outer_list(text: &str) -> Result<Option<(usize, &str)>, ReadError> {
    for (line, content) in contents(text).take(MOST_TOP_ROWS) {
        let is_call = |name: &str| name.ends_with('(') && name.len() > 1 && !name.contains(',');
        let is_name = |name: &str| name.ends_with('=') || is_call(name);
        let named = content.find(['[', '{']).filter(|&at| is_name(content[..at].trim()));
        let Some(at) = named.or_else(|| content.find(|c: char| !c.is_whitespace())) else {
            continue;
        };
        if !content[at..].starts_with(OPENERS) {
            continue;
        }
        let list = &text[content.as_ptr().addr() - text.as_ptr().addr() + at + 1..];
        let mut items = Items::new(list, line);
        if items.by_ref().count() == 0 {
            return Ok(None);
        } else if items.rest.is_empty() || items.rest.starts_with(OPENERS) {
            return Err(cut_short(format!("the bracket on line {line} is not closed")));
        }
        let (last, after) = items.rest.split_once('\n').unwrap_or((items.rest, ""));
        let ends =
            last.starts_with(CLOSERS) && !last.contains(OPENERS) && contents(after).count() == 0;
        return Ok(ends.then_some((line, list)));
    }
    Ok(None)
}

/// The groups in brackets with which a text begins, and their lines.
struct Items<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Items<'a> {
    fn new(rest: &'a str, line: usize) -> Items<'a> {
        Items { rest, line }
    }

    fn consume(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<(usize, &'a str)> {
        loop {
            let gap = self.rest.find(|c: char| !c.is_whitespace() && c != ',');
            self.consume(gap.unwrap_or(self.rest.len()));
            if scan::remark(self.rest).is_none() {
                let (line, length) = (self.line, scan::group_length(self.rest)?);
                return Some((line, self.consume(length)));
            }
            self.consume(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }
}
