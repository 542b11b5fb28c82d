//! Finds the parts of one line, in one pass, without looking inside quotes or brackets.

pub(super) const OPENERS: [char; 3] = ['(', '[', '{'];
pub(super) const CLOSERS: [char; 3] = [')', ']', '}'];
const MARKS: [&str; 3] = ["#", "%", "//"];

/// The characters outside quotes and brackets, with their places. The bracket that closes an
/// outermost group is among them.
pub(super) fn free(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quoted_until, mut before) = (0usize, 0, ' ');
    // A quote that nothing closes is a character of a name, as are all its like after it.
    let mut unclosed = Vec::new();
    text.char_indices().filter(move |&(at, c)| {
        let starts_cell = before.is_whitespace() || ",;|:([{->".contains(before);
        before = c;
        if at < quoted_until {
            return false;
        } else if matches!(c, '"' | '\'') && starts_cell && !unclosed.contains(&c) {
            let ends_cell = |&end: &usize| {
                text[end..]
                    .chars()
                    .next()
                    .is_none_or(|c| c.is_whitespace() || ",;|:)]}-".contains(c))
            };
            let mut ends = text[at + 1..].match_indices(c).map(|(offset, _)| at + offset + 2);
            match ends.find(ends_cell) {
                Some(end) => quoted_until = end,
                None => unclosed.push(c),
            }
            return false;
        }
        depth += usize::from(OPENERS.contains(&c));
        depth = depth.saturating_sub(CLOSERS.contains(&c).into());
        depth == 0
    })
}

/// The pieces between the free separators, trimmed, if not empty.
pub(super) fn pieces(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    cells(text, is_separator).filter(|piece| !piece.is_empty())
}

/// [`pieces`], with the empty ones.
pub(super) fn cells(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let separators = free(text).filter(move |&(_, c)| is_separator(c));
    separators.chain([(text.len(), ' ')]).map(move |(at, c)| {
        let piece = &text[start..at];
        start = at + c.len_utf8();
        piece.trim()
    })
}

/// The length of the group in brackets with which a text begins, if it closes.
pub(super) fn group_length(text: &str) -> Option<usize> {
    text.starts_with(OPENERS).then(|| free(text).next().map(|(at, _)| at + 1))?
}

/// What is inside the brackets, if the text is one group.
pub(super) fn inside(text: &str) -> Option<&str> {
    (group_length(text)? == text.len()).then(|| text[1..text.len() - 1].trim())
}

pub(super) fn unquoted(cell: &str) -> &str {
    let within = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).map_or(cell, str::trim)
}

/// The words of a line that is only a comment.
pub(super) fn remark(line: &str) -> Option<&str> {
    MARKS.iter().find_map(|mark| line.strip_prefix(mark))
}

/// A line and its comment. Where names may have spaces, `Room #2` is a name, so a mark after a word
/// needs a space after it too.
pub(super) fn without_comment(line: &str, spaced_names: bool) -> (&str, Option<&str>) {
    if !line.contains(['#', '%', '/']) {
        return (line, None);
    }
    // Whether the cell so far is empty, or is only a number.
    let (mut is_empty, mut is_number, mut before) = (true, true, ' ');
    for (at, c) in free(line) {
        if let Some(comment) = remark(&line[at..]) {
            let is_spaced = comment.is_empty() || comment.starts_with([' ', '\t', c]);
            let follows_number = is_number && !is_empty && (c == '#' || before.is_whitespace());
            if follows_number || before.is_whitespace() && (is_spaced || !spaced_names) {
                return (line[..at].trim_end(), Some(comment.trim()));
            }
        }
        if ",;|\t".contains(c) || c == ' ' && !spaced_names {
            (is_empty, is_number) = (true, true);
        } else if !c.is_whitespace() {
            (is_empty, is_number) = (false, is_number && (c.is_ascii_digit() || c == '.'));
        }
        before = c;
    }
    (line, None)
}

/// A line without the dictionary in which networkx puts an edge's data, if it has one.
pub(super) fn without_data(line: &str) -> Option<&str> {
    let (edge, data) = line.strip_suffix('}')?.split_once('{')?;
    let is_data = data.is_empty() || data.starts_with(['\'', '"']) && data.contains(':');
    let parts = |c: char| c.is_whitespace() || ",;|".contains(c);
    (is_data && edge.ends_with(parts)).then(|| edge.trim_end_matches(parts))
}

/// A number, perhaps with a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    let digits = cell.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    let with_comma = || cell.contains(',').then(|| cell.replacen(',', ".", 1).parse().ok())?;
    digits.then(|| cell.parse().ok().or_else(with_comma))?
}
