//! A worksheet of clue puzzles.

use std::collections::HashSet;

use knights_board::Watcher;
use knights_board::words::plural;
use knights_tour::Question;
use rayon::prelude::*;

use super::shares::Shares;
use super::sheet::{Activity, Exercise, Worksheet};
use super::variety::{Likeness, different_tours, seeds};
use crate::clues::{Difficulty, Made, MakeError};

/// How many seeds are tried for new clues to a solution that is on the worksheet already.
const FRESH_ATTEMPTS: usize = 20;
const LEVELS: usize = Difficulty::ALL.len();

impl Worksheet {
    /// `count` clue puzzles, shared evenly among `levels`, the easiest first. There is at least one
    /// puzzle, and it is easy if no level is named.
    ///
    /// The seed's tours are dealt to the three levels in turn. So no two solutions are alike, on this
    /// sheet or on the same seed's sheets of other levels, unless a [note](Worksheet::notes) says so.
    pub fn puzzles(
        question: &Question,
        levels: &[Difficulty],
        count: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Result<Worksheet, MakeError> {
        let count = count.max(1);
        let mut levels = levels.to_vec();
        levels.sort_unstable();
        levels.dedup();
        let level_of =
            |at: usize| levels.get(at * levels.len() / count).copied().unwrap_or_default();
        let mut next = [0, 1, 2];
        let mut deal = |level: Difficulty| {
            next[level as usize] += LEVELS;
            next[level as usize] - LEVELS
        };
        let mut picks: Vec<usize> = (0..count).map(level_of).map(&mut deal).collect();
        let wanted = picks.iter().max().map_or(0, |last| (last / LEVELS + 1) * LEVELS);
        let tours = different_tours(question, wanted, seed, watcher)?;
        let spare: Vec<usize> = (0..tours.len()).filter(|tour| !picks.contains(tour)).collect();
        let past_the_end = picks.iter_mut().filter(|pick| **pick >= tours.len());
        for (pick, other) in past_the_end.zip(spare.into_iter().chain((0..tours.len()).cycle())) {
            *pick = other;
        }

        let shares = Shares::new(count, watcher);
        let make = |at: usize, seed| {
            let share = shares.of(at);
            Made::from_tour(tours[picks[at]].clone(), level_of(at), seed, &share)
                .inspect(|_| share.progress(1.0))
        };
        let mut seeds = seeds(!seed);
        let first_seeds: Vec<u64> = seeds.by_ref().take(count).collect();
        let made: Result<Vec<Made>, _> =
            first_seeds.par_iter().enumerate().map(|(at, &seed)| make(at, seed)).collect();
        let likeness = Likeness::on(question.board());
        let mut known = HashSet::new();
        let mut exercises = Vec::new();
        for (at, mut made) in made?.into_iter().enumerate() {
            for seed in seeds.by_ref().take(FRESH_ATTEMPTS) {
                if !known.contains(&likeness.of_puzzle(&made.puzzle)) {
                    break;
                }
                made = make(at, seed)?;
            }
            known.insert(likeness.of_puzzle(&made.puzzle));
            let level = Some(made.puzzle.rating());
            let heading = format!("Puzzle {}", at + 1);
            exercises
                .push(Exercise { level, ..Exercise::new(heading, made.puzzle, made.solution) });
        }

        let mut notes = Vec::new();
        if tours.len() < wanted {
            let outcome = match () {
                _ if known.len() < count => "some puzzles are repeated",
                _ if tours.len() < count => "some puzzles share a solution",
                _ => "a sheet of another level may share solutions with this one",
            };
            notes.push(format!(
                "this board has too few tours: only {} turned up, counting turned, mirrored and \
                 reversed ones as one, so {outcome}",
                plural(tours.len(), "different one")
            ));
        }
        let easier = (0..count).filter(|&at| exercises[at].level < Some(level_of(at))).count();
        if easier > 0 {
            let easier = plural(easier, "puzzle");
            notes.push(format!("{easier} came out easier than asked; each shows its real level"));
        }
        Ok(Worksheet { exercises, activity: Activity::Puzzles, seed, notes })
    }
}
