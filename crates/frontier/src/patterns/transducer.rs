//! A step as a machine that reads a pattern slot by slot and writes the patterns that it leads to.
//! Choices that agree on the slots still to come share a state, so a diagram is walked about three
//! times (for two, one and no more edges to take) and not once for each choice.

use crate::patterns::step::{Step, bit, degree};

/// What is left of some choices: their `exact`, `from`, `to` and `raised` masks.
type Remainders = Vec<[u64; 4]>;

pub(super) struct Transducer {
    /// For each state, the first being the start, the degree read, the degree written and the next
    /// state, or `None` to copy the rest.
    pub(super) moves: Vec<Vec<(usize, usize, Option<usize>)>>,
    /// For each state, its place among those that read the same slot.
    pub(super) lanes: Vec<usize>,
}

impl Transducer {
    pub(super) fn new(step: &Step, slots: usize, backward: bool) -> Transducer {
        let mut machine = Transducer { moves: Vec::new(), lanes: Vec::new() };
        let mut states: Vec<Remainders> =
            vec![step.choices.iter().map(|c| [c.exact, c.from, c.to, c.raised]).collect()];
        for slot in (0..slots).rev() {
            let (first_next, mut next_states) = (machine.moves.len() + states.len(), Vec::new());
            for (lane, state) in states.iter().enumerate() {
                let mut moves = Vec::new();
                for (from, to) in (0..3).flat_map(|from| (0..3).map(move |to| (from, to))) {
                    let allowed =
                        state.iter().filter(|masks| match masks.map(|mask| degree(mask, slot)) {
                            [0, _, _, raised] => to == from + raised,
                            [_, before, after, _] => (from, to) == (before, after),
                        });
                    let mut rest: Remainders =
                        allowed.map(|masks| masks.map(|mask| mask & (bit(slot) - 1))).collect();
                    rest.sort_unstable();
                    rest.dedup();
                    if rest.is_empty() {
                        continue;
                    }
                    let next = (rest != [[0; 4]]).then(|| {
                        let known = next_states
                            .iter()
                            .position(|state| *state == rest)
                            .unwrap_or(next_states.len());
                        next_states.extend((known == next_states.len()).then_some(rest));
                        first_next + known
                    });
                    moves.push(if backward { (to, from, next) } else { (from, to, next) });
                }
                machine.moves.push(moves);
                machine.lanes.push(lane);
            }
            states = next_states;
        }
        machine
    }
}
