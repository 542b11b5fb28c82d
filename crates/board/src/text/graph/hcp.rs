//! TSPLIB's Hamiltonian cycle problems: keywords, then sections of numbers that end in -1.

use super::builder::{Builder, Vertex};
use super::{cut_short, fault, lines, quoted, whole_number};
use crate::text::ReadError;

/// The keywords of TSPLIB that say nothing about the edges.
const IDLE: [&str; 7] = [
    "NAME",
    "COMMENT",
    "CAPACITY",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
];

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Edges,
    Neighbours,
    Fixed,
    Places,
}

pub(super) fn begins(text: &str) -> bool {
    let first = lines(text).next().and_then(|(_, line)| line.split_once(':'));
    let is_keyword =
        |word| IDLE.contains(&word) || ["TYPE", "DIMENSION", "EDGE_DATA_FORMAT"].contains(&word);
    first.is_some_and(|(keyword, _)| is_keyword(keyword.trim_end()))
}

pub(super) fn read(text: &str, mut graph: Builder) -> Result<Builder, ReadError> {
    let mut data = Section::Edges;
    // The section that has not ended, and the vertex whose neighbours come next.
    let (mut section, mut near) = (None, None);
    let (mut has_edges, mut has_eof) = (false, false);
    let mut lines = lines(text);
    for (line, content) in lines.by_ref() {
        if !content.starts_with(char::is_alphabetic) {
            read_numbers(content, line, &mut section, &mut near, &mut graph)?;
            continue;
        }
        let (keyword, value) = content.split_once(':').unwrap_or((content, ""));
        if near.is_some() {
            return Err(fault(line, "the list of neighbours above does not end in -1"));
        }
        let is_sized = graph.vertex_count() > 0;
        section = match (keyword.trim(), value.trim()) {
            ("EOF", _) => {
                has_eof = true;
                break;
            }
            (keyword, _) if IDLE.contains(&keyword) => continue,
            ("TYPE", "HCP") => continue,
            ("TYPE", other) => {
                return Err(fault(line, format!("the TYPE is {}, not HCP", quoted(other))));
            }
            ("DIMENSION", size) if !is_sized => {
                graph.number(1, whole_number(size, line)?, line)?;
                continue;
            }
            ("EDGE_DATA_FORMAT", form @ ("EDGE_LIST" | "ADJ_LIST")) if !has_edges => {
                graph.mirrored = form == "ADJ_LIST";
                data = if graph.mirrored { Section::Neighbours } else { Section::Edges };
                continue;
            }
            ("EDGE_DATA_SECTION", "") if is_sized && !has_edges => {
                has_edges = true;
                Some(data)
            }
            ("FIXED_EDGES_SECTION" | "FIXED_EDGES", "") if is_sized => Some(Section::Fixed),
            ("NODE_COORD_SECTION" | "DISPLAY_DATA_SECTION", "") => Some(Section::Places),
            _ => {
                let wanted = "expected one DIMENSION, then one EDGE_DATA_SECTION";
                return Err(fault(line, format!("{wanted}, not {}", quoted(content))));
            }
        };
    }
    if !has_edges {
        return Err(cut_short("it has no EDGE_DATA_SECTION"));
    } else if !has_eof && section.is_some_and(|section| section != Section::Places) {
        return Err(cut_short("its last section ends in neither a -1 of its own nor EOF"));
    }
    graph.notes.extend(lines.next().map(|(line, _)| format!("from line {line}, all is past EOF")));
    Ok(graph)
}

fn read_numbers(
    content: &str,
    line: usize,
    section: &mut Option<Section>,
    near: &mut Option<Vertex>,
    graph: &mut Builder,
) -> Result<(), ReadError> {
    let lacks_end = || fault(line, "expected the two vertices of an edge");
    for number in content.split_whitespace() {
        match (*section, *near, number) {
            (Some(Section::Places), ..) | (None, _, "-1") => {}
            (None, ..) => return Err(fault(line, "these numbers are in no section")),
            (_, None, "-1") => *section = None,
            (Some(Section::Neighbours), _, "-1") => *near = None,
            (.., "-1") => return Err(lacks_end()),
            (_, None, _) => *near = Some(graph.numbered(number, line)?),
            (Some(section), Some(first), _) => {
                let ends = [first, graph.numbered(number, line)?];
                match section {
                    Section::Fixed => graph.require(ends, line)?,
                    _ => graph.join(ends, line)?,
                }
                *near = near.filter(|_| section == Section::Neighbours);
            }
        }
    }
    if near.is_some() && *section != Some(Section::Neighbours) { Err(lacks_end()) } else { Ok(()) }
}
