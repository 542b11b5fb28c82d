//! Reasons for having no tour that need no search.

use std::collections::HashMap;

use crate::{Kind, Question, TourGraph};

impl Question {
    /// Why there is no tour, if a magic one is asked for and parity rules that out. It needs no graph.
    pub fn magic_obstacle(&self) -> Option<String> {
        let (board, piece) = self.place.as_board().filter(|_| self.conditions.magic)?;
        let changes_colour = piece.leaps().iter().all(|&(a, b)| (a ^ b) & 1 == 1);
        let reason = match [board.rows(), board.columns()] {
            _ if !board.is_rectangle() || !changes_colour => return None,
            [1, 1] => return None,
            [rows, columns] if rows % 2 == 1 && columns > 1 || columns % 2 == 1 && rows > 1 => {
                "odd and even steps lie on unlike colours, so two neighbouring lines of odd length \
                 have one odd and one even sum"
            }
            [rows, columns] if rows % 4 == 2 && columns % 4 == 2 => {
                "when both sides are twice an odd number, equal sums would make some even numbers \
                 add up to an odd one (Jelliss's theorem)"
            }
            _ => return None,
        };
        Some(reason.to_owned())
    }
}

impl TourGraph {
    /// A short reason why there is no tour, where a glance at the graph shows one.
    pub fn obstacle(&self) -> Option<String> {
        (self.source.is_halved().then(|| self.stranded_vertex()).flatten())
            .or_else(|| self.obstacle_between(self.kind, self.from, self.to))
            .or_else(|| self.missing_symmetry())
            .or_else(|| self.unfit_clues())
            .or_else(|| self.clues_off_colour())
            .or_else(|| self.asked.magic_obstacle())
    }

    fn missing_symmetry(&self) -> Option<String> {
        let (motion, _) = self.rules.symmetries.iter().find(|(_, images)| images.is_none())?;
        Some(format!("the board has no {motion} symmetry"))
    }

    fn unfit_clues(&self) -> Option<String> {
        let Question { place, conditions, .. } = &self.asked;
        let (mut squares, mut steps) = (HashMap::new(), HashMap::new());
        conditions.clues.iter().find_map(|&(step, square)| {
            if step > place.square_count() {
                Some(format!("step {step} is past the last, {}", place.square_count()))
            } else if *squares.entry(step).or_insert(square) != square {
                Some(format!("step {step} stands on two squares"))
            } else {
                let is_shared = *steps.entry(square).or_insert(step) != step;
                is_shared.then(|| format!("{} has two steps", place.name(square)))
            }
        })
    }

    fn clues_off_colour(&self) -> Option<String> {
        let [first, others @ ..] = &self.rules.clues[..] else { return None };
        let colours = self.graph.two_colouring()?;
        let first_colour = |&(place, vertex): &(usize, usize)| colours[vertex] ^ (place % 2 == 1);
        let other = others.iter().find(|clue| first_colour(clue) != first_colour(first))?;
        let (first, other) = (self.name(first.1), self.name(other.1));
        Some(format!(
            "every move changes colour, so the clues on {first} and {other} cannot both hold"
        ))
    }

    pub(crate) fn obstacle_between(
        &self,
        kind: Kind,
        from: Option<usize>,
        to: Option<usize>,
    ) -> Option<String> {
        let closed = kind == Kind::Closed;
        match self.graph.vertex_count() {
            0 => return Some("the graph has no vertices".to_owned()),
            1 | 2 if closed => return Some("a closed tour needs at least 3 squares".to_owned()),
            1 => return None,
            _ => {}
        }
        let ends: Vec<usize> = from.into_iter().chain(to).filter(|_| !closed).collect();
        (from.zip(to).and_then(|(from, to)| self.unfit_ends(kind, from, to)))
            .or_else(|| self.unreachable_square())
            .or_else(|| self.unequal_colours(closed, &ends))
            .or_else(|| self.dead_ends(closed, &ends))
            .or_else(|| self.too_many_required(&ends))
    }

    pub(crate) fn has_fit_ends(&self) -> bool {
        let ends = self.from.zip(self.to);
        ends.is_none_or(|(from, to)| self.unfit_ends(self.kind, from, to).is_none())
    }

    pub(crate) fn required_at(&self, vertex: usize) -> usize {
        let links = self.graph.links(vertex).iter();
        links.filter(|&&(_, edge)| self.graph.edges()[edge].required).count()
    }

    fn unfit_ends(&self, kind: Kind, from: usize, to: usize) -> Option<String> {
        let (first, last) = (self.name(from), self.name(to));
        match (kind, self.graph.could_close(from, to)) {
            _ if from == to => Some(format!("{first} cannot be both the first and last square")),
            (Kind::Closed, false) => {
                Some(format!("no allowed move returns from {last} to {first}"))
            }
            (Kind::StrictlyOpen, true) => Some(format!("{first} and {last} are a move apart")),
            _ => None,
        }
    }

    fn unreachable_square(&self) -> Option<String> {
        let mut vertices = 0..self.graph.vertex_count();
        if let Some(lonely) = vertices.find(|&vertex| self.graph.degree(vertex) == 0) {
            return Some(format!("no move reaches {}", self.name(lonely)));
        }
        let apart = self.graph.components().iter().position(|&root| root != 0)?;
        Some(format!("{} cannot be reached from {}", self.name(apart), self.name(0)))
    }

    fn unequal_colours(&self, closed: bool, ends: &[usize]) -> Option<String> {
        let colours = self.graph.two_colouring()?;
        let odd = colours.iter().filter(|&&colour| colour).count();
        let (more, fewer) = (odd.max(colours.len() - odd), odd.min(colours.len() - odd));
        let rule = "every move changes colour";
        if more - fewer > usize::from(!closed) {
            return Some(format!("{rule}, but the colours have {more} and {fewer} squares"));
        }
        if more > fewer {
            let rare = self.name(*ends.iter().find(|&&end| colours[end] != (odd == more))?);
            return Some(format!(
                "{rule}, so both ends lie on the colour with {more} squares, and {rare} does not"
            ));
        }
        let &[from, to] = ends else { return None };
        (colours[from] == colours[to]).then(|| {
            let (from, to) = (self.name(from), self.name(to));
            format!("{rule}, so the ends have unlike colours, and {from} and {to} do not")
        })
    }

    fn dead_ends(&self, closed: bool, ends: &[usize]) -> Option<String> {
        let spare_ends = if closed { 0 } else { 2 - ends.len() };
        let mut dead_ends = (0..self.graph.vertex_count())
            .filter(|vertex| self.graph.degree(*vertex) == 1 && !ends.contains(vertex));
        let name = self.name(dead_ends.nth(spare_ends)?);
        Some(if closed {
            format!("{name} has only one move")
        } else {
            format!("{name} has only one move, and the tour's two ends are needed elsewhere")
        })
    }

    fn too_many_required(&self, ends: &[usize]) -> Option<String> {
        let crowded = (0..self.graph.vertex_count())
            .find(|vertex| self.required_at(*vertex) + usize::from(ends.contains(vertex)) > 2)?;
        Some(format!("too many required moves meet at {}", self.name(crowded)))
    }
}
