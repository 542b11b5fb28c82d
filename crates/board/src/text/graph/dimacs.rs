//! DIMACS: `p edge VERTICES EDGES`, then `e A B` for an edge or `a A B` for an arc.

use super::builder::Builder;
use super::{cut_short, fault, lines, remark, whole_number, words};
use crate::text::ReadError;

fn is_comment(line: &str) -> bool {
    line.starts_with(['c', '#', '%'])
}

pub(super) fn begins(text: &str) -> bool {
    let mut statements = lines(text).filter(|(_, line)| !is_comment(line)).map(|it| words(it.1));
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    match statements.next().unwrap_or_default()[..] {
        ["p", _, vertices, _] => is_number(vertices),
        // By itself this could be an edge with a weight.
        ["p", vertices, _] if is_number(vertices) => {
            statements.take(20).all(|words| ["e", "a", "n"].contains(&words[0]))
        }
        _ => false,
    }
}

pub(super) fn read(text: &str, mut graph: Builder) -> Result<Builder, ReadError> {
    let (mut promised, mut found) = (None, 0);
    let mut says_arcs = false;
    let told = graph.directed;
    for (line, content) in lines(text) {
        if is_comment(content) {
            remark::heed(&content[1..], line, &mut graph);
            says_arcs |= graph.directed;
            continue;
        }
        match (&words(content)[..], promised) {
            (["p", "cnf" | "wcnf" | "sat", ..], _) => {
                return Err(fault(line, "this is a formula, not a graph"));
            }
            (&["p", _, vertices, edges] | &["p", vertices, edges], None) => {
                graph.number(1, whole_number(vertices, line)?, line)?;
                promised = Some(whole_number(edges, line)?);
            }
            (_, None) => return Err(fault(line, "expected \"p edge VERTICES EDGES\"")),
            (["p", ..], _) => return Err(fault(line, "a second graph begins; give one at a time")),
            (["n", _, _], _) => {}
            (all @ (&["e" | "a", a, b, ..] | &[a, b]), _) if all.len() <= 4 || all[0] == "a" => {
                let ends = [graph.numbered(a, line)?, graph.numbered(b, line)?];
                graph.join_as(ends, all[0] == "a", told || says_arcs, line)?;
                found += 1;
            }
            _ => return Err(fault(line, "expected an edge, such as \"e 1 2\"")),
        }
    }
    let promised = promised.ok_or_else(|| ReadError::whole("there is no line \"p edge ...\""))?;
    let mismatch = format!("the p line promises {promised} edges, and {found} follow");
    if found < promised {
        return Err(cut_short(mismatch));
    }
    graph.notes.extend((found > promised).then_some(mismatch));
    read_marks(text, &mut graph)?;
    Ok(graph)
}

/// The comments in which an exported move graph keeps its squares and required moves.
fn read_marks(text: &str, graph: &mut Builder) -> Result<(), ReadError> {
    let mut names = Vec::new();
    for (line, content) in lines(text).filter(|(_, line)| line.starts_with('c')) {
        match words(content)[..] {
            ["c", "vertex", number, name] => {
                if let Ok(vertex) = graph.numbered(number, line) {
                    names.resize(graph.vertex_count(), "");
                    names[vertex as usize] = name;
                }
            }
            ["c", "required", a, b] if a.parse::<u64>().is_ok() => {
                graph.require([graph.numbered(a, line)?, graph.numbered(b, line)?], line)?;
            }
            _ => {}
        }
    }
    graph.rename(&names);
    Ok(())
}
