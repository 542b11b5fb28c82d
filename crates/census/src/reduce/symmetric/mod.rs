//! Tours up to symmetry, by Burnside's lemma: the number of classes is the mean, over the group, of
//! the number of undirected tours that each symmetry fixes.
//!
//! On 3x4 there are 8 undirected open tours. The half-turn fixes 4 of them and the two mirrors fix
//! none, so there are (8 + 4 + 0 + 0) / 4 = 3 classes.
//!
//! The lemma serves directed tours too. A symmetry fixes those only where it keeps their direction.

mod group;
mod invariant;
mod quotient;

use num_bigint::BigUint;
use num_integer::Integer;

use super::Job;
use crate::model::error::inconsistent;
use crate::{Direction, Error, Kind, TourGraph};
use group::Group;
pub(crate) use invariant::Invariant;
use quotient::{Orbits, Summand, Tours};

/// The terms of Burnside's sum, as jobs yet to be counted. Symmetries that fix equally many tours
/// form a *class*, and share their jobs.
#[derive(Debug)]
pub(crate) struct Burnside {
    /// Each symmetry but the identity, by its place in the graph's whole group, with its class.
    symmetries: Vec<(usize, usize)>,
    /// For each class, the fixed tours that need no counting.
    known: Vec<usize>,
    /// Each job, with the class that it adds to.
    jobs: Vec<(usize, Job)>,
}

impl Burnside {
    pub(crate) fn new(question: &TourGraph) -> Result<Burnside, Error> {
        let closed = question.kind == Kind::Closed;
        let ends = &if closed && (question.is_reversible() || !question.is_directed()) {
            Vec::new()
        } else {
            question.fixed_ends()
        };
        let direction = question.is_directed().then_some(Direction::Kept);
        let strictly = question.kind == Kind::StrictlyOpen;
        let tours = if closed { Tours::Closed } else { Tours::Open { ends, strictly } };
        let group = Group::new(question, ends)?;
        let (class_of, leaders) = group.classes();
        let whole = question.cycles();
        let mut known = vec![0; leaders.len()];
        let mut jobs = Vec::new();
        for (class, leader) in leaders.into_iter().enumerate() {
            for part in
                Orbits::new(&whole, &group.images[leader]).parts(tours, direction, &group.images)
            {
                match part {
                    Summand::Known(tours) => known[class] += tours,
                    Summand::Cycles(job) => jobs.push((class, *job)),
                }
            }
        }
        // Stored files know a term by its number, and some hold only the jobs without voltages.
        jobs.sort_by_key(|(_, job)| job.voltages.is_some());
        for (number, (_, job)) in (1..).zip(&mut jobs) {
            job.label = format!("symmetry term {number} ({})", job.fingerprint());
        }
        let symmetries = group.places[1..].iter().copied().zip(class_of).collect();
        Ok(Burnside { symmetries, known, jobs })
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().map(|(_, job)| job)
    }

    /// The tours that each symmetry fixes, the identity first, from the counts of all undirected
    /// tours and of the jobs.
    pub(crate) fn fixed(&self, all: &BigUint, counts: &[BigUint]) -> Vec<(usize, BigUint)> {
        assert_eq!(counts.len(), self.jobs.len(), "every term is counted");
        let mut totals: Vec<BigUint> = self.known.iter().map(|&tours| tours.into()).collect();
        self.jobs.iter().zip(counts).for_each(|(&(class, _), count)| totals[class] += count);
        let others = self.symmetries.iter().map(|&(place, class)| (place, totals[class].clone()));
        [(0, all.clone())].into_iter().chain(others).collect()
    }

    /// The class of each symmetry, the identity's first.
    pub(crate) fn classes(&self) -> Vec<usize> {
        [0].into_iter().chain(self.symmetries.iter().map(|&(_, class)| class + 1)).collect()
    }

    /// The number of distinct tours. A sum that does not divide shows a wrong count.
    pub(crate) fn distinct(fixed: &[(usize, BigUint)]) -> Result<BigUint, Error> {
        let sum: BigUint = fixed.iter().map(|(_, tours)| tours).sum();
        match sum.div_rem(&fixed.len().into()) {
            (mean, remainder) if remainder == BigUint::ZERO => Ok(mean),
            _ => Err(inconsistent("Burnside's sum leaves a remainder")),
        }
    }
}
