//! Judges a list of a graph's vertices.

use std::collections::HashMap;

use knights_board::{Square, Watcher};
use knights_census::Question;

use super::FaultKind;
use crate::{Request, Verdict};

/// One step of a list of vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The vertex as it was written.
    pub written: String,
    /// The vertex, unless the graph has none of that name.
    pub square: Option<Square>,
}

/// What [`verify_path`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PathReport {
    /// Each fault's kind, its step from 1, and what is wrong there.
    pub faults: Vec<(FaultKind, usize, String)>,
    /// Whether it is a whole and legal tour.
    pub is_valid: bool,
    /// Whether it is a whole path that could close.
    pub closes: bool,
    /// For a legal beginning, whether a tour goes on from it.
    pub completion: Option<Verdict<()>>,
}

/// Checks that some steps make a tour of the question's place, of its kind and with its ends and its
/// `via`. If they are only a legal beginning, it searches for the rest.
pub fn verify_path(question: &Question, steps: &[Mention], watcher: &dyn Watcher) -> PathReport {
    let (place, conditions) = (&question.place, &question.conditions);
    let fault = |kind, step: usize, problem: &str| {
        (kind, step, format!("step {step} ({}) {problem}", steps[step - 1].written))
    };
    let (is_move, mut seen, mut faults) = (place.move_test(), HashMap::new(), Vec::new());
    let mut before = None;
    for (step, &Mention { square, .. }) in (1..).zip(steps) {
        let first_visit = square.map(|square| *seen.entry(square).or_insert(step));
        faults.extend(match (first_visit, before.zip(square)) {
            (None, _) => Some(fault(FaultKind::OffBoard, step, "is no vertex of the graph")),
            (Some(first), _) if first != step => Some(fault(
                FaultKind::RepeatedSquare,
                step,
                &format!("was visited at step {first}"),
            )),
            (_, Some((from, to))) if !is_move([from, to]) => {
                let problem = format!("has no edge from step {}", step - 1);
                Some(fault(FaultKind::IllegalMove, step, &problem))
            }
            _ => None,
        });
        before = square;
    }
    let path = Vec::from_iter(steps.iter().filter_map(|step| step.square));
    let is_whole = faults.is_empty() && !path.is_empty() && path.len() == place.square_count();
    let closes = is_whole && question.closing_test()(&path);
    let misses = |ends: &[Square], end: Option<&Mention>| {
        !ends.is_empty() && end.is_some_and(|end| end.square.is_none_or(|it| !ends.contains(&it)))
    };
    let last = steps.len();
    let demands = [
        (misses(&conditions.from, steps.first()), FaultKind::WrongStart, 1, "is not the start"),
        (
            is_whole && misses(&conditions.to, steps.last()),
            FaultKind::WrongEnd,
            last,
            "is not the end",
        ),
        (
            is_whole && question.is_closed() && !closes,
            FaultKind::NotClosed,
            last,
            "does not lead to step 1",
        ),
    ];
    let broken = demands.into_iter().filter(|demand| demand.0);
    faults.extend(broken.map(|(_, kind, step, problem)| fault(kind, step, problem)));
    for pair in conditions.via.windows(2) {
        if let Some(&step) = seen.get(&pair[1])
            && seen.get(&pair[0]).is_none_or(|&earlier| earlier > step)
        {
            let problem = format!("comes before {}", place.name(pair[0]));
            faults.push(fault(FaultKind::WrongOrder, step, &problem));
        }
    }
    let search = || Request::from_question(question.clone()).prefix(&path).exists(watcher);
    let completion = (faults.is_empty() && !is_whole).then(search);
    PathReport { is_valid: is_whole && faults.is_empty(), faults, closes, completion }
}
