//! DIMACS and TSPLIB, which state the number of vertices and then number them from 1.

use std::collections::{HashMap, HashSet};

use knights_board::text::ReadError;

use super::builder::{Builder, check_vertices, directed, fault};
use super::lines;

/// A graph whose vertices are known by their numbers.
struct Numbered {
    names: Vec<String>,
    builder: Builder,
}

impl Numbered {
    /// `given` has the names of vertices that have more than a number.
    fn new(size: &str, given: &HashMap<&str, &str>, line: usize) -> Result<Numbered, ReadError> {
        let size = whole_number(size, line)?;
        check_vertices(size, Some(line))?;
        let numbers = (1..=size).map(|number| number.to_string());
        let named: Option<Vec<_>> = numbers.clone().map(|it| given.get(it.as_str())).collect();
        let names = match named.filter(|names| HashSet::<_>::from_iter(names).len() == size) {
            Some(names) => names.into_iter().map(|&name| name.to_owned()).collect(),
            None => numbers.collect::<Vec<_>>(),
        };
        Ok(Numbered { builder: Builder::from_edges(&names, &[[""; 2]; 0])?, names })
    }

    fn add(&mut self, ends: [&str; 2], is_mark: bool, line: usize) -> Result<(), ReadError> {
        let name = |number: &str| {
            let last = self.names.len();
            let problem =
                || fault(Some(line), format!("the vertices are 1 to {last}, not {number}"));
            self.names.get(whole_number(number, line)?.wrapping_sub(1)).ok_or_else(problem)
        };
        let ends = [name(ends[0])?.as_str(), name(ends[1])?];
        match is_mark {
            true => self.builder.require(ends, Some(line)),
            false => self.builder.edge(ends, Some(line)),
        }
    }
}

fn whole_number(text: &str, line: usize) -> Result<usize, ReadError> {
    text.parse().map_err(|_| fault(Some(line), format!("{text:?} is no whole number")))
}

pub(super) fn begins_dimacs(text: &str) -> bool {
    let mut statements = lines(text).filter(|(_, line)| !line.starts_with(['c', '#', '%']));
    let words: Vec<_> = statements.next().map_or("", |(_, line)| line).split_whitespace().collect();
    matches!(words[..], ["p", _, vertices, _] if vertices.parse::<u64>().is_ok())
}

pub(super) fn read_dimacs(text: &str) -> Result<Builder, ReadError> {
    let mut graph: Option<Numbered> = None;
    let mut names = HashMap::new();
    let mut required = Vec::new();
    let (mut promised, mut found) = (0, 0);
    for (line, content) in lines(text) {
        match (&content.split_whitespace().collect::<Vec<_>>()[..], &mut graph) {
            (&["c", "vertex", number, name], _) => drop(names.insert(number, name)),
            (&["c", "required", a, b], _) if a.parse::<u64>().is_ok() => {
                required.push(([a, b], line))
            }
            _ if content.starts_with(['c', '#', '%']) => {}
            (["a", ..], _) => return Err(directed(Some(line), "an arc")),
            (&["p", _, vertices, edges], None) => {
                graph = Some(Numbered::new(vertices, &names, line)?);
                promised = whole_number(edges, line)?;
            }
            (["n", _, _], Some(_)) => {}
            (&["e", a, b] | &["e", a, b, _] | &[a, b], Some(graph)) => {
                graph.add([a, b], false, line)?;
                found += 1;
            }
            (_, None) => return Err(fault(Some(line), "expected \"p edge VERTICES EDGES\"")),
            _ => return Err(fault(Some(line), "expected an edge, such as \"e 1 2\"")),
        }
    }
    let mut graph = graph.ok_or_else(|| ReadError::whole("there is no line \"p edge ...\""))?;
    // Some files list or count each edge in both directions.
    let mismatch = format!("the p line promises {promised} edges, and {found} follow");
    if found < promised && 2 * found != promised {
        return Err(ReadError::whole(mismatch));
    }
    graph.builder.notes.extend((found != promised).then_some(mismatch));
    required.into_iter().try_for_each(|(ends, line)| graph.add(ends, true, line))?;
    Ok(graph.builder)
}

pub(super) fn begins_hcp(line: &str) -> bool {
    let keyword = line.split_once(':').map(|(keyword, _)| keyword.trim_end());
    keyword.is_some_and(|keyword| ["NAME", "TYPE", "COMMENT", "DIMENSION"].contains(&keyword))
}

pub(super) fn read_hcp(text: &str) -> Result<Builder, ReadError> {
    let mut graph = None;
    let mut lists_neighbours = false;
    // Whether the section in hand marks edges, and the vertex whose neighbours come next.
    let (mut section, mut near) = (None, None);
    let mut is_ended = false;
    for (line, content) in lines(text) {
        let at = Some(line);
        let (keyword, value) = content.split_once(':').unwrap_or((content, ""));
        match (keyword.trim(), value.trim(), section.zip(graph.as_mut())) {
            ("EOF", ..) => is_ended = true,
            ("NAME" | "COMMENT", ..) | ("TYPE", "HCP", _) => {}
            ("TYPE", other, _) => return Err(fault(at, format!("the TYPE is {other}, not HCP"))),
            ("DIMENSION", size, None) => graph = Some(Numbered::new(size, &HashMap::new(), line)?),
            ("EDGE_DATA_FORMAT", form @ ("EDGE_LIST" | "ADJ_LIST"), _) => {
                lists_neighbours = form == "ADJ_LIST";
            }
            ("EDGE_DATA_SECTION", ..) => section = Some(false),
            ("FIXED_EDGES_SECTION" | "FIXED_EDGES", ..) => section = Some(true),
            (numbers, "", Some((is_mark, graph))) => {
                let in_pairs = is_mark || !lists_neighbours;
                if in_pairs && numbers.split_whitespace().filter(|&it| it != "-1").count() % 2 == 1
                {
                    return Err(fault(at, "expected the two vertices of an edge"));
                }
                for number in numbers.split_whitespace() {
                    is_ended = number == "-1";
                    near = match near {
                        _ if is_ended => None,
                        None => Some(number),
                        Some(first) => {
                            graph.add([first, number], is_mark, line)?;
                            near.filter(|_| !in_pairs)
                        }
                    };
                }
            }
            _ => return Err(fault(at, "expected DIMENSION, then EDGE_DATA_SECTION and the edges")),
        }
    }
    match graph.filter(|_| section.is_some() && is_ended) {
        Some(graph) => Ok(graph.builder),
        None => Err(ReadError::whole("the file is cut short: no edges that end in -1 or EOF")),
    }
}
