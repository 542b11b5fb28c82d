use std::collections::VecDeque;

use knights_board::Graph;

/// The fewest moves from any of `sources` to each vertex, landing only where `open` allows.
pub(crate) fn distances(
    graph: &Graph,
    sources: impl IntoIterator<Item = usize>,
    open: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut found = vec![None; graph.vertex_count()];
    let mut waiting: VecDeque<_> = sources.into_iter().map(|source| (source, 0)).collect();
    while let Some((vertex, distance)) = waiting.pop_front() {
        if found[vertex].is_none() {
            found[vertex] = Some(distance);
            let onward = graph.neighbours(vertex).filter(|&next| open(next));
            waiting.extend(onward.map(|next| (next, distance + 1)));
        }
    }
    found
}
