//! The tours that one given symmetry carries onto themselves: a single term of Burnside's sum.

use knights_board::{Graph, Motion};

use super::quotient::{Orbits, Summand, Tours};
use crate::reduce::Job;
use crate::{Direction, Kind, TourGraph};

/// Those tours, as the sum of a known number and of some jobs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Invariant {
    pub(crate) known: usize,
    pub(crate) jobs: Vec<Job>,
}

impl Invariant {
    /// `None` if every tour has the symmetry. An error is the reason why none has. `hints` are
    /// other symmetries of the question's graph.
    pub(crate) fn new(
        question: &TourGraph,
        (motion, images): (Motion, &[usize]),
        mut hints: Vec<Vec<usize>>,
    ) -> Result<Option<Invariant>, String> {
        let direction = &question.rules.direction;
        let is_closed = question.kind == Kind::Closed;
        match (images.is_sorted(), direction) {
            (true, Some(Direction::Reversed)) if images.len() > 1 => {
                return Err(format!("{motion} symmetry moves no square, so it reverses no tour"));
            }
            (true, _) => return Ok(None),
            (false, Some(Direction::Kept)) if !is_closed => {
                return Err("a symmetry of an open tour exchanges its ends".to_owned());
            }
            _ => {}
        }
        let graph = symmetric_part(&question.graph, images)
            .ok_or("the symmetry carries a required move onto a forbidden one")?;
        let mut ends = if is_closed { Vec::new() } else { question.fixed_ends() };
        match ends[..] {
            [only] => ends.push(images[only]),
            [from, to] if images[from] != to => {
                return Err("the symmetry does not exchange the two ends".to_owned());
            }
            _ => {}
        }
        hints.retain(|other| ends.iter().all(|&end| ends.contains(&other[end])));
        let strictly = question.kind == Kind::StrictlyOpen;
        let tours = if is_closed { Tours::Closed } else { Tours::Open { ends: &ends, strictly } };
        let whole = Job { graph, ..question.cycles() };
        let mut invariant = Invariant::default();
        for part in Orbits::new(&whole, images).parts(tours, *direction, &hints) {
            match part {
                Summand::Known(tours) => invariant.known += tours,
                Summand::Cycles(job) => {
                    let way = if job.hub.is_some() { Direction::Reversed } else { Direction::Kept };
                    let label = format!("symmetric tours, direction {way} ({})", job.fingerprint());
                    invariant.jobs.push(Job { label, ..*job });
                }
            }
        }
        Ok(Some(invariant))
    }
}

/// A symmetric tour uses all the images of an edge or none. So an edge stays only if they all are
/// there, and is required if any is. `None` if a required edge cannot stay.
fn symmetric_part(graph: &Graph, images: &[usize]) -> Option<Graph> {
    let mut part = Graph::new(graph.vertex_count());
    for edge in graph.edges() {
        let next =
            |ends: &[usize; 2]| Some(ends.map(|end| images[end])).filter(|it| *it != edge.ends);
        let orbit = std::iter::successors(Some(edge.ends), next);
        let Some(orbit) = orbit.map(|[a, b]| graph.edge_between(a, b)).collect::<Option<Vec<_>>>()
        else {
            if edge.required {
                return None;
            }
            continue;
        };
        let kept = part.add_edge(edge.ends[0], edge.ends[1]);
        if orbit.iter().any(|&image| graph.edges()[image].required) {
            part.require(kept);
        }
    }
    Some(part)
}
