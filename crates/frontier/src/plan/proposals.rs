//! Proposes schemes: cuts near the middle of the suggested orders and of a searched one, and then
//! better orders within the halves of the best.

use knights_board::Watcher;

use crate::patterns::step::MAX_SLOTS;
use crate::plan::cut::{Cut, Proposal};
use crate::plan::order::{self, Judge, Searcher};
use crate::{Allowance, Error, Problem, Scheme};

/// Below this much work, planning a cut takes longer than the sweep.
const TRIVIAL_WORK: f64 = 1e3;
/// No search narrows a frontier from this width to one that can be held.
const HOPELESS_WIDTH: usize = 100;
/// How many places on either side of the middle of an order are tried as cuts.
const CUTS_AROUND: usize = 2;
/// A one-way sweep has longer counts than two halves.
const ONE_WAY_PENALTY: f64 = 1.3;
/// Nor can it be sliced, sharded or pruned from the far end, which tells from this much work on.
const SLICED_WORK: f64 = 2e8;
const UNSLICED_PENALTY: f64 = 10.0;
/// Joint edges gain next to nothing on a smaller sweep than this.
const JOINT_WORK: f64 = 1e10;

struct Planner<'a> {
    problem: &'a Problem,
    symmetries: Vec<&'a Vec<usize>>,
    /// The widest frontier that can be held.
    limit: usize,
    watcher: &'a dyn Watcher,
}

/// Schemes for `problem`, the most promising first. The last is always a one-way sweep backwards,
/// so that a check has a second route even where only one order is known.
pub(crate) fn proposals(
    problem: &Problem,
    allowance: Allowance,
    watcher: &dyn Watcher,
) -> Result<Vec<Proposal>, Error> {
    let (mut judge, orders) = (Judge::new(problem), problem.usable_orders());
    let limit = MAX_SLOTS - usize::from(problem.odd_edges.is_some());
    let best = order::cheapest(problem, orders.clone());
    let progress = judge.sweep(&best);
    if progress.widest() >= HOPELESS_WIDTH {
        return Err(Error::TooWide { width: progress.widest(), limit });
    }
    let symmetries =
        problem.symmetries.iter().filter(|images| problem.has_involution(images)).collect();
    let planner = Planner { problem, symmetries, limit, watcher };

    let suggested = allowance.map(orders, |order| planner.along("suggested", &order));
    let mut proposals: Vec<Proposal> =
        suggested.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    proposals.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let stake = proposals.first().map_or(progress.cost, |proposal| proposal.cost);
    let (polished, searched) = allowance.join(
        || proposals.first().map(|proposal| planner.polished(&proposal.scheme, stake)).transpose(),
        || Searcher::new(problem).search(&best, stake, watcher),
    );
    let searched = searched?;
    proposals.extend(polished?.flatten());
    if searched != best {
        let found = planner.along("searched", &searched)?;
        if let Some(proposal) =
            found.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).filter(|best| best.cost < stake)
        {
            proposals.extend(planner.polished(&proposal.scheme, proposal.cost)?);
        }
        proposals.extend(found);
    }
    if proposals.is_empty() {
        return Err(Error::TooWide {
            width: judge.sweep(&searched).widest().min(progress.widest()),
            limit,
        });
    }
    proposals.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let backwards: Vec<usize> = searched.into_iter().rev().collect();
    let cost = judge.sweep(&backwards).cost.max(proposals[0].cost);
    proposals.push(planner.one_way("reversed", backwards, cost));
    Ok(proposals)
}

impl Planner<'_> {
    /// The schemes that follow `order` and can be held.
    fn along(&self, source: &str, order: &[usize]) -> Result<Vec<Proposal>, Error> {
        let mut judge = Judge::new(self.problem);
        let progress = judge.sweep(order);
        if progress.widest() > self.limit {
            return Ok(Vec::new());
        }
        let mut proposals = vec![self.one_way(source, order.to_vec(), progress.cost)];
        if progress.cost < TRIVIAL_WORK {
            return Ok(proposals);
        }
        let far_size =
            |at: usize| self.problem.graph.vertex_count() - at - progress.shapes[at - 1].width();
        let middle = (1..order.len()).find(|&at| at >= far_size(at)).unwrap_or(1);
        for at in
            middle.saturating_sub(CUTS_AROUND).max(1)..(middle + CUTS_AROUND + 1).min(order.len())
        {
            self.watcher.check()?;
            if let Some(cut) = Cut::after(self.problem, &mut judge, order, at)
                .filter(|cut| cut.widest() <= self.limit)
            {
                proposals.extend(
                    cut.groups(&self.symmetries)
                        .filter(|&group| progress.cost >= JOINT_WORK || cut.shares_evenly(group))
                        .map(|group| cut.propose(&mut judge, source, group)),
                );
            }
        }
        Ok(proposals)
    }

    /// A scheme with the same cut, and a search for the order within each half.
    fn polished(&self, scheme: &Scheme, stake: f64) -> Result<Option<Proposal>, Error> {
        if scheme.cut.is_empty() {
            return Ok(None);
        }
        let (mut judge, mut searcher) = (Judge::new(self.problem), Searcher::new(self.problem));
        let exchanges = order::effort(stake) / scheme.sweeps() as u64;
        let near = searcher.anneal(&scheme.halves[0], exchanges, self.watcher)?;
        let far = match &scheme.swap {
            Some(swap) => near.iter().map(|&vertex| swap[vertex]).collect(),
            None => searcher.anneal(&scheme.halves[1], exchanges, self.watcher)?,
        };
        let cut = Cut::between(self.problem, &mut judge, [near, far]);
        let proposal =
            cut.propose(&mut judge, "searched", [scheme.swap.as_ref(), scheme.mirror.as_ref()]);
        Ok(Some(proposal).filter(|proposal| cut.widest() <= self.limit && proposal.cost < stake))
    }

    fn one_way(&self, source: &str, mut order: Vec<usize>, cost: f64) -> Proposal {
        order.extend(self.problem.hub);
        let (cut, cut_edges, joint_edges, key) = Default::default();
        let halves = [order, Vec::new()];
        let scheme = Scheme {
            order: source.to_owned(),
            halves,
            cut,
            cut_edges,
            joint_edges,
            key,
            early: Vec::new(),
            thirds: None,
            swap: None,
            mirror: None,
        };
        Proposal {
            cost: cost * if cost < SLICED_WORK { ONE_WAY_PENALTY } else { UNSLICED_PENALTY },
            scheme,
        }
    }
}
