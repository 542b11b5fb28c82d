//! GraphML. A vertex is named by its `id`.

use std::collections::HashSet;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::builder::{Builder, Vertex};
use super::{cut_short, fault, quoted};
use crate::text::ReadError;

pub(super) fn begins(text: &str) -> bool {
    ["<?xml", "<graphml", "<!--", "<!DOCTYPE", "<gexf"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
}

struct Document {
    graph: Builder,
    /// Whether the caller said that all edges are arcs.
    all_arcs: bool,
    /// Whether an edge is an arc unless it says otherwise. None before the graph.
    arcs_by_default: Option<bool>,
    declared: HashSet<Vertex>,
}

pub(super) fn read(text: &str, graph: Builder) -> Result<Builder, ReadError> {
    let all_arcs = graph.directed;
    let mut document =
        Document { graph, all_arcs, arcs_by_default: None, declared: HashSet::new() };
    let mut reader = Reader::from_str(text);
    let (mut line, mut seen) = (1, 0);
    // The elements that are open, and how many of the innermost are data for other programs.
    let (mut depth, mut foreign) = (0, 0);
    loop {
        let at = (reader.buffer_position() as usize).min(text.len());
        line += text.as_bytes()[seen..at].iter().filter(|&&byte| byte == b'\n').count();
        seen = at;
        let event =
            reader.read_event().map_err(|error| fault(line, format!("bad XML: {error}")))?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let is_foreign = foreign > 0 || !document.take(element, depth, line)?;
                if matches!(event, Event::Start(_)) {
                    depth += 1;
                    foreign += usize::from(is_foreign);
                    document.graph.spend(16)?;
                }
            }
            Event::End(_) => (depth, foreign) = (depth - 1, foreign.saturating_sub(1)),
            Event::Eof if depth > 0 => return Err(cut_short("an element is not closed")),
            Event::Eof => break,
            _ => {}
        }
    }
    let Document { graph, declared, .. } = document;
    match (0..graph.vertex_count() as Vertex).find(|vertex| !declared.contains(vertex)) {
        Some(stray) => {
            Err(fault(None, format!("no node has the id {}", quoted(graph.name(stray)))))
        }
        None => Ok(graph),
    }
}

impl Document {
    /// Reads an element's start, and tells whether what it holds can be part of the graph.
    fn take(&mut self, element: &BytesStart, depth: usize, line: usize) -> Result<bool, ReadError> {
        let tag = element.local_name();
        let tag: &str = tag.as_ref();
        let attribute = |name: &str| -> Result<Option<String>, ReadError> {
            let bad = |error: &dyn std::fmt::Display| fault(line, format!("bad XML: {error}"));
            let found = element.try_get_attribute(name).map_err(|error| bad(&error))?;
            let value = found.map(|it| it.normalized_value(XmlVersion::Implicit1_0));
            Ok(value.transpose().map_err(|error| bad(&error))?.map(|it| it.into_owned()))
        };
        let choice = |name: &str, yes: &[&str], no: &[&str]| match attribute(name)?.as_deref() {
            None => Ok(None),
            Some(word) if yes.contains(&word) || no.contains(&word) => {
                Ok(Some(yes.contains(&word)))
            }
            Some(word) => Err(fault(line, format!("{name} cannot be {}", quoted(word)))),
        };
        let mut vertex = |name: &str| {
            let id =
                attribute(name)?.ok_or_else(|| fault(line, format!("the {tag} has no {name}")));
            self.graph.vertex(&id?, line)
        };
        match (tag, depth, self.arcs_by_default) {
            ("graphml", 0, _) => {}
            (_, 0, _) => {
                return Err(fault(line, format!("this XML is {}, not GraphML", quoted(tag))));
            }
            ("graph", 1, None) => {
                let arcs = choice("edgedefault", &["directed"], &["undirected"])? == Some(true);
                self.graph.directed |= arcs;
                self.arcs_by_default = Some(arcs);
            }
            ("graph", 1, _) => {
                return Err(fault(line, "a second graph begins; give one at a time"));
            }
            ("graph", ..) => return Err(fault(line, "a graph within a graph is not read")),
            ("hyperedge" | "locator", ..) => {
                return Err(fault(line, format!("a {tag} is not read")));
            }
            ("node", 2, Some(_)) => {
                if !self.declared.insert(vertex("id")?) {
                    return Err(fault(line, "an earlier node has the same id"));
                }
            }
            ("edge", 2, Some(by_default)) => {
                let ends = [vertex("source")?, vertex("target")?];
                let is_arc = choice("directed", &["true", "1"], &["false", "0"])?;
                self.graph.join_as(ends, is_arc.unwrap_or(by_default), self.all_arcs, line)?;
            }
            ("node" | "edge", ..) => {
                return Err(fault(line, format!("the {tag} is not directly within the graph")));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
