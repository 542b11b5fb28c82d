//! The plain part of Graphviz's language: vertices, chains of edges, and attributes in brackets.

use knights_board::text::ReadError;

use super::builder::{Builder, directed, fault};

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Sign(&'a str),
}
use Token::{Name, Sign};

/// The tokens with their lines, without the comments.
fn tokens(mut text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut line = 1;
    let is_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    std::iter::from_fn(move || {
        loop {
            let first = text.chars().next()?;
            let until = |end: &str| text[1..].find(end).map_or(text.len(), |at| 1 + at + end.len());
            let (length, token) = match first {
                _ if text.starts_with("//") || first == '#' => (until("\n"), None),
                _ if text.starts_with("/*") => (until("*/"), None),
                _ if text.starts_with("--") || text.starts_with("->") => {
                    (2, Some(Sign(&text[..2])))
                }
                '"' => {
                    let mut quotes = text.match_indices('"').skip(1).map(|(at, _)| at);
                    let end = quotes.find(|&at| !text[..at].ends_with('\\'));
                    end.map_or((1, Some(Sign("\""))), |end| (end + 1, Some(Name(&text[1..end]))))
                }
                _ if is_word(first) || first == '-' => {
                    let later = text.char_indices().skip(1).find(|&(_, c)| !is_word(c));
                    let end = later.map_or(text.len(), |(at, _)| at);
                    (end, Some(Name(&text[..end])))
                }
                _ if first.is_whitespace() || ";,".contains(first) => (first.len_utf8(), None),
                _ => (first.len_utf8(), Some(Sign(&text[..first.len_utf8()]))),
            };
            let at = line;
            line += text[..length].matches('\n').count();
            text = &text[length..];
            if let Some(token) = token {
                return Some((at, token));
            }
        }
    })
}

pub(super) fn begins(text: &str) -> bool {
    let first: Vec<_> = tokens(text).take(4).map(|(_, token)| token).collect();
    let first = first.strip_prefix(&[Name("strict")]).unwrap_or(&first);
    matches!(first, [Name("graph" | "digraph"), Sign("{"), Name(_) | Sign("}"), ..])
        || matches!(first, [Name("graph" | "digraph"), Name(_), Sign("{"), ..])
}

pub(super) fn read(text: &str) -> Result<Builder, ReadError> {
    let (lines, tokens): (Vec<usize>, Vec<Token>) = tokens(text).unzip();
    let opening = tokens.iter().position(|&token| token == Sign("{"));
    let opening = opening.ok_or_else(|| ReadError::whole("expected \"graph { ... }\""))?;
    if tokens[..opening].contains(&Name("digraph")) {
        return Err(directed(Some(lines[0]), "\"digraph\""));
    }
    let mut builder = Builder::default();
    let mut rest = &tokens[opening + 1..];
    while rest != [Sign("}")] {
        let line = lines.get(tokens.len() - rest.len()).or(lines.last()).copied();
        let unread = || fault(line, "expected a vertex, an edge such as a -- b, or the last }");
        let mut chain = Vec::new();
        rest = match rest {
            [Name(_), Sign("="), Name(_), rest @ ..] => rest,
            [Name("graph" | "node" | "edge"), Sign("["), ..] => &rest[1..],
            [Name(name), rest @ ..] => {
                chain.push(*name);
                rest
            }
            _ => return Err(unread()),
        };
        while let [Sign("--"), Name(name), after @ ..] = rest {
            chain.push(name);
            rest = after;
        }
        let mut attributes = &rest[..0];
        if let [Sign("["), ..] = rest {
            let end = rest.iter().position(|&token| token == Sign("]")).ok_or_else(unread)?;
            (attributes, rest) = rest.split_at(end + 1);
        }
        let mark = [Name("required"), Sign("="), Name("true")];
        chain.iter().try_for_each(|name| builder.vertex(name, line).map(drop))?;
        for pair in chain.windows(2) {
            builder.edge([pair[0], pair[1]], line)?;
            if attributes.windows(3).any(|three| three == mark) {
                builder.require([pair[0], pair[1]], line)?;
            }
        }
    }
    Ok(builder)
}
