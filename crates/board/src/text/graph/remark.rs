//! What a comment or a title says about its graph.

use super::builder::Builder;

/// The words of a remark, in lower case. What says anything of the graph comes early.
fn terms(remark: &str) -> Vec<String> {
    let words = remark.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(40).map(str::to_lowercase).collect()
}

/// Takes the word of a remark such as SNAP's `Directed graph` or KONECT's `asym unweighted`.
pub(super) fn heed(remark: &str, line: usize, graph: &mut Builder) {
    if !graph.directed && says_directed(remark) {
        graph.directed = true;
        graph.notes.push(format!("line {line} says that the graph is directed"));
    }
}

fn says_directed(remark: &str) -> bool {
    const DENIALS: [&str; 6] = ["undirected", "un", "non", "not", "no", "false"];
    const AFTER: [&str; 14] = [
        "graph",
        "multigraph",
        "network",
        "edge",
        "edges",
        "edgelist",
        "arcs",
        "links",
        "acyclic",
        "weighted",
        "unweighted",
        "true",
        "yes",
        "1",
    ];
    let terms = terms(remark);
    let term = |at: usize| terms.get(at).map(String::as_str);
    let is_denied = |at: usize| {
        terms.iter().any(|term| term == DENIALS[0])
            || terms[at.saturating_sub(2)..at].iter().any(|term| DENIALS.contains(&term.as_str()))
            || term(at + 1).is_some_and(|next| ["false", "no"].contains(&next))
    };
    (0..terms.len()).any(|at| match terms[at].as_str() {
        "digraph" => !is_denied(at),
        "asym" => at == 0,
        "directed" => {
            let is_stated = at > 0 && ["is", "are"].contains(&terms[at - 1].as_str());
            (is_stated || term(at + 1).is_none_or(|next| AFTER.contains(&next))) && !is_denied(at)
        }
        _ => false,
    })
}

/// The number of vertices in a remark such as `Nodes: 5 Edges: 7`, `n=5` or `5 vertices, 7 edges`.
pub(super) fn stated_vertices(remark: &str) -> Option<usize> {
    let terms = terms(remark);
    if terms.first()? == "n" && remark.contains('=') {
        return terms.get(1)?.parse().ok();
    }
    let at = terms.iter().position(|term| term == "nodes" || term == "vertices")?;
    let number = |at: usize| terms.get(at)?.parse().ok();
    let lower = remark.to_lowercase();
    match ["nodes:", "vertices:", "nodes =", "vertices ="].iter().any(|it| lower.contains(it)) {
        true => number(at + 1),
        false => number(at.checked_sub(1)?),
    }
}
