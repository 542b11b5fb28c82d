//! The symmetries that a board and its constraints share.

use std::collections::HashMap;

use num_integer::gcd;

use crate::{Error, TourGraph};

pub(super) struct Group {
    /// The place of each symmetry in the graph's whole group. The identity comes first.
    pub(super) places: Vec<usize>,
    /// Where each symmetry sends each vertex. No two are alike.
    pub(super) images: Vec<Vec<usize>>,
}

impl Group {
    /// The symmetries that keep the forbidden moves, the required moves and the set of ends; for
    /// directed tours, each end.
    pub(super) fn new(question: &TourGraph, ends: &[usize]) -> Result<Group, Error> {
        let keeps = question.source.keeps(&question.graph);
        let holds = |(_, images): &(usize, Vec<usize>)| {
            let may_go =
                |end: usize, to| end == to || !question.is_directed() && ends.contains(&to);
            ends.iter().all(|&end| may_go(end, images[end])) && keeps(images)
        };
        let (places, images) =
            question.source.group()?.into_iter().enumerate().filter(holds).unzip();
        Ok(Group { places, images })
    }

    /// The class of each symmetry after the identity, and a member of each class. Symmetries that
    /// generate conjugate subgroups fix equally many tours, and share a class.
    pub(super) fn classes(&self) -> (Vec<usize>, Vec<usize>) {
        let base = self.base();
        let key = |images: &[usize]| -> Vec<usize> { base.iter().map(|&at| images[at]).collect() };
        let numbers: HashMap<Vec<usize>, usize> =
            self.images.iter().enumerate().map(|(number, images)| (key(images), number)).collect();
        let sources = |images: &Vec<usize>| -> Vec<usize> {
            base.iter().filter_map(|at| images.iter().position(|image| image == at)).collect()
        };
        let sources: Vec<Vec<usize>> = self.images.iter().map(sources).collect();

        let (mut class_of, mut leaders) = (vec![None; self.images.len()], Vec::new());
        for (leader, images) in self.images.iter().enumerate().skip(1) {
            if class_of[leader].is_some() {
                continue;
            }
            let next = |&power: &usize| {
                let key: Vec<usize> =
                    base.iter().map(|&at| images[self.images[power][at]]).collect();
                Some(numbers[&key]).filter(|&power| power != 0)
            };
            let powers: Vec<usize> = std::iter::successors(Some(leader), next).collect();
            let order = powers.len() + 1;
            for (_, &power) in (1..).zip(&powers).filter(|&(times, _)| gcd(times, order) == 1) {
                if class_of[power].is_some() {
                    continue;
                }
                for (other, sources) in self.images.iter().zip(&sources) {
                    let conjugate: Vec<usize> =
                        sources.iter().map(|&source| other[self.images[power][source]]).collect();
                    class_of[numbers[&conjugate]] = Some(leaders.len());
                }
            }
            leaders.push(leader);
        }
        (class_of.into_iter().flatten().collect(), leaders)
    }

    /// A few vertices whose images tell all the symmetries apart.
    fn base(&self) -> Vec<usize> {
        let mut unmoved: Vec<&Vec<usize>> = self.images.iter().collect();
        let narrows = |&vertex: &usize| {
            let before = unmoved.len();
            unmoved.retain(|images| images[vertex] == vertex);
            unmoved.len() < before
        };
        (0..self.images[0].len()).filter(narrows).collect()
    }
}
