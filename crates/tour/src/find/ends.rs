//! Sets of ends. Each choice of a first and a last square is a request of its own, and they take turns,
//! since one may be hard to refute while another is easy to meet.

use super::budget::Budget;
use crate::{Request, Unsettled, Verdict};

const FIRST_TURN_STEPS_PER_SQUARE: u64 = 2000;

/// Lets `settle` answer a request with single ends, or each of those that this one stands for.
pub(super) fn for_each_choice<T>(
    request: &Request,
    budget: &mut Budget,
    settle: impl Fn(&Request, &mut Budget) -> Result<Verdict<T>, Unsettled>,
) -> Result<Verdict<T>, Unsettled> {
    let conditions = request.conditions();
    if conditions.from.len().max(conditions.to.len()) <= 1 {
        return settle(request, budget);
    }
    let [firsts, lasts] = [&conditions.from, &conditions.to]
        .map(|ends| if ends.is_empty() { vec![None] } else { ends.iter().map(Some).collect() });
    let choices = firsts.iter().flat_map(|&first| lasts.iter().map(move |&last| (first, last)));
    let mut open = Vec::from_iter(choices);
    let mut steps = FIRST_TURN_STEPS_PER_SQUARE * request.question.place.square_count() as u64;
    let mut reasons = Vec::new();
    while !open.is_empty() {
        for (first, last) in std::mem::take(&mut open) {
            budget.watcher.check().map_err(|_| Unsettled::Stopped)?;
            let mut one = last.into_iter().copied().fold(request.clone(), Request::to);
            if request.prefix.len() <= 1 {
                one = first.into_iter().copied().fold(one, Request::from);
            }
            match budget.within(steps, |budget| settle(&one, budget))? {
                Some(Verdict::Impossible { reason }) => reasons.push(reason),
                Some(verdict) => return Ok(verdict),
                None => open.push((first, last)),
            }
        }
        steps = steps.saturating_mul(4);
    }
    reasons.dedup();
    let reason = match &reasons[..] {
        [for_all] => for_all.clone(),
        _ => format!("no choice of the ends will do; for one of them, {}", reasons[0]),
    };
    Ok(Verdict::Impossible { reason })
}
