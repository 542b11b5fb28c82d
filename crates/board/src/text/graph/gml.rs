//! GML: keys, each with a number, a string or a list in brackets. The vertices are named by their
//! labels if each has its own, and otherwise by their ids.

use std::borrow::Cow;

use quick_xml::escape::unescape;

use super::builder::Builder;
use super::{check_decoded, cut_short, fault, quoted};
use crate::text::ReadError;

/// Words, brackets and strings with their quotes, and the line of each.
fn tokens(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut line = 1;
    std::iter::from_fn(move || {
        loop {
            let first = text.chars().next()?;
            let length = match first {
                '#' => text.find('\n'),
                '"' => text[1..].find('"').map(|end| end + 2),
                '[' | ']' => Some(1),
                _ if first.is_whitespace() => Some(first.len_utf8()),
                _ => text.find(|c: char| c.is_whitespace() || "[]\"".contains(c)),
            };
            let (token, rest) = text.split_at(length.unwrap_or(text.len()));
            let at = line;
            (text, line) = (rest, line + token.matches('\n').count());
            if first != '#' && !first.is_whitespace() {
                return Some((at, token));
            }
        }
    })
}

pub(super) fn begins(text: &str) -> bool {
    let first: Vec<&str> = tokens(text).take(12).map(|(_, token)| token).collect();
    let is_preface = |pair: &&[&str]| ["creator", "version"].contains(&&*pair[0].to_lowercase());
    matches!(first.chunks(2).find(|pair| !is_preface(pair)), Some(["graph", "["]))
}

/// A value without its quotes and entities.
fn plain(value: &str) -> Cow<'_, str> {
    let inner = value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(value);
    unescape(inner).unwrap_or(inner.into())
}

pub(super) fn read(text: &str, mut graph: Builder) -> Result<Builder, ReadError> {
    let mut tokens = tokens(text);
    // The keys of the lists that are open.
    let mut path: Vec<&str> = Vec::new();
    // The id and label, or the source and target, of the node or edge in hand.
    let mut fields = [None; 2];
    let mut labels: Vec<Option<Cow<str>>> = Vec::new();
    let mut has_graph = false;
    while let Some((line, key)) = tokens.next() {
        if key == "]" {
            match (&path[..], fields.map(|field| field.map(plain))) {
                ([], _) => return Err(fault(line, "this bracket closes nothing")),
                (["graph", "node"], [Some(id), label]) => {
                    let label = label.unwrap_or_default();
                    check_decoded(&label, Some(line))?;
                    let vertex = graph.vertex(&id, line)? as usize;
                    labels.resize(graph.vertex_count(), None);
                    if labels[vertex].replace(label).is_some() {
                        return Err(fault(line, "an earlier node has the same id"));
                    }
                }
                (["graph", "edge"], [Some(source), Some(target)]) => {
                    let ends = [graph.vertex(&source, line)?, graph.vertex(&target, line)?];
                    graph.join(ends, line)?;
                }
                (["graph", "node"], _) => return Err(fault(line, "the node has no id")),
                (["graph", "edge"], _) => return Err(fault(line, "the edge lacks an end")),
                _ => {}
            }
            path.pop();
            continue;
        }
        let (_, value) = tokens.next().ok_or_else(|| cut_short("its last key has no value"))?;
        if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') || value == "]" {
            return Err(fault(line, format!("expected a key and a value, not {}", quoted(key))));
        }
        match (&path[..], key, value) {
            ([], "graph", "[") if std::mem::replace(&mut has_graph, true) => {
                return Err(fault(line, "a second graph begins; give one at a time"));
            }
            (["graph"], "node" | "edge", "[") => fields = [None; 2],
            ([], "node" | "edge", "[") => {
                return Err(fault(line, format!("the {key} is in no graph")));
            }
            (["graph"], "directed", _) => graph.directed |= plain(value) != "0",
            (["graph", "node"], "id" | "label", _)
            | (["graph", "edge"], "source" | "target", _) => {
                let field = &mut fields[usize::from(key == "label" || key == "target")];
                if value == "[" || field.replace(value).is_some() {
                    return Err(fault(line, format!("expected one plain {key}")));
                }
            }
            _ => {}
        }
        if value == "[" {
            graph.spend(if path.len() < 8 { 0 } else { 32 })?;
            path.push(key);
        }
    }
    if !path.is_empty() {
        return Err(cut_short("a bracket is not closed"));
    }
    labels.resize(graph.vertex_count(), None);
    if let Some(stray) = labels.iter().position(Option::is_none) {
        return Err(fault(
            None,
            format!("no node has the id {}", quoted(graph.name(stray as u32))),
        ));
    }
    graph.rename(&labels.into_iter().flatten().collect::<Vec<_>>());
    Ok(graph)
}
