//! Finds a Hamiltonian cycle of a graph without parallel edges, or proves that there is none.
//!
//! Two searches take turns, each turn twice as long as the last. [`walk`] finds a cycle quickly
//! where there are many, but proves nothing. [`branch`] tries everything. If their first turn
//! settles nothing, the [`reserves`] join them.

mod branch;
mod choices;
mod cut;
mod learn;
mod matching;
mod path;
mod remainder;
mod reserves;
mod route;
mod thin;
mod walk;

use std::cell::OnceCell;

use knights_board::Graph;

use self::choices::Choices;
pub(super) use self::choices::Conflict;
use self::remainder::Remainder;
use self::reserves::Reserves;
use super::Random;
use super::budget::Budget;
use crate::Unsettled;

pub(super) struct Problem {
    pub(super) graph: Graph,
    /// An added vertex joined to every possible end, which makes paths into cycles.
    pub(super) hub: Option<usize>,
    /// Vertices that the cycle must pass in this order, one way round or the other.
    pub(super) landmarks: Vec<usize>,
    /// Whether to scramble the cycle, so that it does not show how it was found.
    pub(super) shuffle: bool,
}

pub(super) enum Answer<T> {
    Found(T),
    /// There is no cycle, for a reason that needed no search.
    Refuted(Conflict),
    /// There is no cycle that the caller accepts.
    Exhausted,
}

/// Looks for a cycle, as a list of vertices, that `accept` makes a result of.
pub(super) fn solve<T>(
    problem: &Problem,
    accept: &dyn Fn(&[usize]) -> Option<T>,
    random: &mut Random,
    budget: &mut Budget,
) -> Result<Answer<T>, Unsettled> {
    let size = problem.graph.vertex_count();
    budget.pause(size)?;
    let mut choices = Choices::new(&problem.graph, &problem.landmarks);
    if let Err(conflict) = choices.start().and_then(|()| cut::check(&choices)) {
        return Ok(Answer::Refuted(conflict));
    }
    budget.pause(size)?;
    let mut brancher = branch::Brancher::new(&problem.graph);
    let (remainder, mut reserves) = (OnceCell::new(), None);
    let mut turn = 100 * size as u64 + 2000;
    loop {
        let settled = choices.checkpoint();
        let walked = budget.within(turn, |budget| {
            loop {
                choices.undo_to(settled);
                if route::join_landmarks(problem, &mut choices, random, budget)?
                    && let Some(cycle) = walk::walk(problem, &choices, turn, random, budget)?
                    && let Some(result) = accept(&cycle)
                {
                    return Ok(result);
                }
                budget.spend(size)?;
            }
        })?;
        if let Some(result) = walked {
            return Ok(Answer::Found(result));
        }
        choices.undo_to(settled);
        if let Err(conflict) = brancher.prune(&mut choices, budget)? {
            return Ok(Answer::Refuted(conflict));
        }
        let settled = choices.checkpoint();
        let search = |budget: &mut Budget| brancher.search(&mut choices, accept, random, budget);
        if let Some(result) = budget.within(turn.saturating_mul(3), search)? {
            return Ok(result.map_or(Answer::Exhausted, Answer::Found));
        }
        choices.undo_to(settled);
        if problem.graph.edges().len() <= reserves::MOST_EDGES {
            let remainder = remainder.get_or_init(|| Remainder::new(&choices));
            let reserves = reserves.get_or_insert_with(|| Reserves::new(remainder, random.clone()));
            if let Some(answer) = reserves.take_turn(turn, &mut choices, accept, budget)? {
                return Ok(answer);
            }
        }
        turn = turn.saturating_mul(2);
    }
}

/// The path that a cycle stands for: from the vertex after the hub to the one before it.
pub(super) fn without_hub(cycle: &[usize], hub: Option<usize>) -> impl Iterator<Item = usize> {
    let place = cycle.iter().position(|&vertex| Some(vertex) == hub);
    let (before, after) = place.map_or((cycle, &[][..]), |at| (&cycle[..at], &cycle[at + 1..]));
    after.iter().chain(before).copied()
}
