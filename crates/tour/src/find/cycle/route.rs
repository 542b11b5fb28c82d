//! Joins each landmark to the next by a short route, so that any cycle found has them in order.
//! Random cycles would have k landmarks in order only about once in k! tries.

use std::collections::hash_map::{Entry, HashMap};

use rand::seq::SliceRandom;

use super::Problem;
use super::choices::{Choices, Status};
use crate::Unsettled;
use crate::find::Random;
use crate::find::budget::Budget;

/// Takes the edges of random routes; `false` if they got in each other's way.
pub(super) fn join_landmarks(
    problem: &Problem,
    choices: &mut Choices,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<bool, Unsettled> {
    let landmarks = &problem.landmarks;
    if landmarks.len() <= 3 {
        return Ok(true);
    }
    let next = |number: usize| (number + 1) % landmarks.len();
    let places: HashMap<usize, usize> = landmarks.iter().copied().zip(0..).collect();
    let mut gaps: Vec<usize> = (0..landmarks.len())
        .filter(|&gap| loose_ends(choices, &places, landmarks[gap], next(gap)).is_some())
        .collect();
    // The rest of the board must fit somewhere: beside the hub if it can, or else in one gap.
    let open_gaps = gaps.len();
    gaps.retain(|&gap| [gap, next(gap)].iter().all(|&end| problem.hub != Some(landmarks[end])));
    gaps.shuffle(random);
    if gaps.len() == open_gaps {
        gaps.pop();
    }
    for gap in gaps {
        while let Some(ends) = loose_ends(choices, &places, landmarks[gap], next(gap)) {
            let Some(route) = shortest_route(choices, ends, next(gap), random, budget)? else {
                return Ok(false);
            };
            for edge in route {
                let checkpoint = choices.checkpoint();
                if choices.status(edge) == Status::Dropped {
                    break;
                }
                if choices.decide(edge, true).is_err() {
                    choices.undo_to(checkpoint);
                    if choices.decide(edge, false).is_err() {
                        return Ok(false);
                    }
                    break;
                }
            }
        }
    }
    Ok(true)
}

/// The fragment ends nearest to `landmark`; `None` if it is joined to landmark number `goal`.
fn loose_ends(
    choices: &Choices,
    places: &HashMap<usize, usize>,
    landmark: usize,
    goal: usize,
) -> Option<Vec<usize>> {
    let partners = choices.partners(landmark);
    let mut ends = if partners.len() < 2 { vec![landmark] } else { Vec::new() };
    for &partner in partners {
        let is_stop = |v: &usize| places.contains_key(v) || choices.partners(*v).len() < 2;
        let stop = choices.follow(landmark, Some(partner)).find(is_stop)?;
        match places.get(&stop) {
            Some(&number) if number == goal => return None,
            Some(_) => {}
            None => ends.push(stop),
        }
    }
    Some(ends)
}

/// The free edges of a shortest way from one of `starts` to landmark number `goal`.
fn shortest_route(
    choices: &Choices,
    starts: Vec<usize>,
    goal: usize,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, Unsettled> {
    let mut came_by: HashMap<usize, (usize, usize)> = HashMap::new();
    let mut ends = starts;
    while !ends.is_empty() {
        ends.shuffle(random);
        for end in std::mem::take(&mut ends) {
            budget.spend(1)?;
            for (other, edge) in choices.free_links(end) {
                let landmark = choices.landmark(other);
                if landmark == Some(goal) {
                    let back = |&(end, _): &(usize, usize)| came_by.get(&end).copied();
                    let steps = std::iter::successors(Some((end, edge)), back);
                    return Ok(Some(steps.map(|(_, edge)| edge).collect()));
                }
                if landmark.is_none()
                    && let Entry::Vacant(entry) = came_by.entry(choices.mate(other))
                {
                    entry.insert((end, edge));
                    ends.push(choices.mate(other));
                }
            }
        }
    }
    Ok(None)
}
