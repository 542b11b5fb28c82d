//! Tours up to symmetry, by Burnside's lemma: the number of classes is the mean, over the group, of
//! the number of undirected tours that each symmetry fixes.
//!
//! On 3x4 there are 8 undirected open tours. The half-turn fixes 4 of them and the two mirrors fix
//! none, so there are (8 + 4 + 0 + 0) / 4 = 3 classes.

mod group;
mod labelled;
mod quotient;
#[cfg(test)]
mod tests;

use knights_board::{Graph, MoveGraph, Stopped, Symmetry, Watcher};
use knights_frontier::Problem;
use num_bigint::BigUint;

use crate::Error;
use group::Group;
use quotient::{Orbits, Part};

/// The tours that are classified.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tours<'a> {
    Closed,
    /// Tours with an end at each of `ends`; `strictly` leaves out those that could close.
    Open {
        ends: &'a [usize],
        strictly: bool,
    },
}

/// Why the symmetric tours are out of reach.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub(crate) String);

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        Error::TooLarge(refusal.0)
    }
}

/// The terms of Burnside's sum, as problems yet to be counted.
#[derive(Debug)]
pub(crate) struct Burnside {
    /// Each symmetry but the identity, with its class.
    symmetries: Vec<(Symmetry, usize)>,
    /// For each class of symmetries that fix equally many tours, the parts of that number.
    classes: Vec<Vec<Part>>,
}

impl Burnside {
    /// `graph` has the allowed moves, the required ones marked, and no hub.
    pub(crate) fn new(moves: &MoveGraph, graph: &Graph, tours: Tours) -> Result<Burnside, Refusal> {
        let ends = if let Tours::Open { ends, .. } = tours { ends } else { &[] };
        let group = Group::new(moves, graph, ends)?;
        let (class_of, leaders) = group.classes();
        let orders = moves.sweep_orders();
        let parts = |leader: usize| {
            let orbits =
                Orbits::new(graph, &group.images[leader], &orders, moves.is_crossing_free());
            orbits.parts(tours, &group.images)
        };
        Ok(Burnside {
            classes: leaders.into_iter().map(parts).collect(),
            symmetries: group.symmetries[1..].iter().copied().zip(class_of).collect(),
        })
    }

    /// The number of symmetries that the board and the constraints share.
    pub(crate) fn order(&self) -> usize {
        self.symmetries.len() + 1
    }

    /// The problems that [`Burnside::fixed`] will hand out, in that order.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.classes.iter().flatten().filter_map(|part| match part {
            Part::Cycles(problem) => Some(problem),
            _ => None,
        })
    }

    /// The tours fixed by each symmetry but the identity. `count` gives a problem's cycles.
    pub(crate) fn fixed<E: From<Refusal> + From<Stopped>>(
        &self,
        watcher: &dyn Watcher,
        count: &mut dyn FnMut(&Problem) -> Result<BigUint, E>,
    ) -> Result<Vec<(Symmetry, BigUint)>, E> {
        let mut totals = vec![BigUint::ZERO; self.classes.len()];
        for (total, parts) in totals.iter_mut().zip(&self.classes) {
            for part in parts {
                *total += match part {
                    Part::Known(tours) => BigUint::from(*tours),
                    Part::Cycles(problem) => count(problem)?,
                    Part::Labelled(problem) => problem.count::<E>(watcher)?,
                };
            }
        }
        let term = |&(symmetry, class): &(Symmetry, usize)| (symmetry, totals[class].clone());
        Ok(self.symmetries.iter().map(term).collect())
    }

    /// The number of classes, or `None` if the sum does not divide, which shows a wrong count.
    pub(crate) fn distinct(
        &self,
        undirected: &BigUint,
        fixed: &[(Symmetry, BigUint)],
    ) -> Option<BigUint> {
        let sum = undirected + fixed.iter().map(|(_, tours)| tours).sum::<BigUint>();
        (&sum % self.order() == BigUint::ZERO).then(|| sum / self.order())
    }
}
