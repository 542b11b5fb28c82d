//! A cycle stays connected without any one vertex, so the edges that are left must too.

use super::choices::{Choices, Conflict, Status};

/// Hopcroft and Tarjan's test for a cut vertex, with a stack in place of recursion.
pub(super) fn check(choices: &Choices) -> Result<(), Conflict> {
    let size = choices.graph.vertex_count();
    let mut reached = vec![0; size];
    let (mut count, mut cut, mut branches) = (1, None, 0);
    reached[0] = 1;
    // Each entry has a vertex, its links still to try, and the earliest vertex reached from it.
    let mut stack = vec![(0, choices.graph.links(0).iter(), 1)];
    while let Some((_, links, earliest)) = stack.last_mut() {
        match links.find(|&&(_, edge)| choices.status(edge) != Status::Dropped) {
            Some(&(next, _)) if reached[next] > 0 => *earliest = reached[next].min(*earliest),
            Some(&(next, _)) => {
                count += 1;
                reached[next] = count;
                stack.push((next, choices.graph.links(next).iter(), count));
            }
            None => {
                let below = *earliest;
                stack.pop();
                let Some((parent, _, earliest)) = stack.last_mut() else { break };
                *earliest = below.min(*earliest);
                branches += usize::from(*parent == 0);
                if below >= reached[*parent] && (*parent != 0 || branches > 1) {
                    cut = Some(*parent);
                }
            }
        }
    }
    match cut {
        _ if count < size => Err(Conflict::Cut(None)),
        Some(_) => Err(Conflict::Cut(cut)),
        None => Ok(()),
    }
}
