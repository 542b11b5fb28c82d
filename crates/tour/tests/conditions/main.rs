//! Every command under random combinations of conditions, against a filter over a list of paths.

mod oracle;
mod random;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use knights_board::{Square, Unwatched};
use knights_census::{Breakdown, Cause, Census, Effort, Engine, Error, Options, Question, Shard};
use knights_tour::Request;
use oracle::{Oracle, Path};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const QUESTIONS_A_PLACE: usize = 6;
const SAMPLES: usize = 120;

/// One question and its answers.
struct Case<'a> {
    question: &'a Question,
    oracle: Oracle<'a>,
    tours: BTreeSet<Path>,
    label: String,
    random: &'a mut ChaCha8Rng,
}

/// Runs a check on random questions, and demands that each condition came up with some tours.
fn for_cases(seeds: Range<u64>, mut check: impl FnMut(&mut Case)) {
    let mut met = [0; 8];
    for seed in seeds {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let place = random::place(random);
        let paths = oracle::all_paths(&place);
        for _ in 0..QUESTIONS_A_PLACE {
            let question = &random::question(&place, &paths, random);
            let (oracle, conditions) = (Oracle::new(question, &paths), &question.conditions);
            let tours = oracle.tours();
            let asked = [
                place.has_arcs(),
                question.distinct,
                conditions.magic,
                conditions.from.len() > 1,
                conditions.via.len() > 2,
                conditions.symmetries.len() > 1,
                !conditions.clues.is_empty(),
                !conditions.forbidden.is_empty(),
            ];
            met.iter_mut()
                .zip(asked)
                .for_each(|(met, is)| *met += u32::from(is && !tours.is_empty()));
            let label = format!("seed {seed}, {place}; {}; {question:?}", question.convention());
            check(&mut Case { question, oracle, tours, label, random });
        }
    }
    assert!(met.iter().all(|&times| times >= 2), "{met:?}");
}

fn by(engine: Engine) -> Options {
    let mut options = Options::default();
    (options.engine, options.memory) = (engine, Some(1 << 30));
    options
}

fn is_unswept<T>(outcome: &Result<T, Error>) -> bool {
    matches!(outcome, Err(Error::Refused(refusal)) if refusal.cause == Cause::Unswept)
}

impl Case<'_> {
    /// The tour that each of some numberings stands for. They must meet the conditions as written.
    fn tours_of(&self, numberings: &[Path]) -> Vec<Path> {
        let tour = |path: &Path| {
            assert!(self.oracle.numberings.contains(path), "{path:?} for {}", self.label);
            self.oracle.tour_of(path)
        };
        numberings.iter().map(tour).collect()
    }

    fn count(&mut self) {
        let Case { oracle, tours, label, random, .. } = self;
        let mut question = self.question.clone();
        question.by_start = random.random_ratio(1, 3);
        let by_ends = (!question.is_closed()).then_some(Breakdown::Ends);
        let breakdown = *[None, None, Some(Breakdown::Moves), by_ends].choose(random).unwrap();
        question.breakdown = breakdown.filter(|_| !question.distinct);
        let mut options =
            by(*[Engine::Auto, Engine::Dfs, Engine::Frontier].choose(random).unwrap());
        if is_unswept(&Census::new(&options, &Unwatched).predict(&question, None)) {
            options.engine = Engine::Auto;
        }
        let in_shards = random.random_ratio(1, 5);
        options.check = !in_shards && random.random_ratio(1, 4);
        let label = format!("{label}; {breakdown:?}; {options:?}; in shards: {in_shards}");
        let census = Census::new(&options, &Unwatched);
        let shard = |at| census.count_shard(&question, Shard::new(at, 2).unwrap()).expect(&label);
        let graph = question.place.as_graph().map(|_| &question.place);
        let report = match in_shards {
            true => census.merge(&[0, 1].map(|at| (String::new(), shard(at))), graph),
            false => census.count(&question),
        };
        let report = report.expect(&label);
        assert_eq!(report.count, tours.len().into(), "{label}");
        assert!(report.by_start.is_some() || !question.by_start, "{label}");
        for (start, count) in report.by_start.into_iter().flatten() {
            assert_eq!(count, oracle.directed_from(start).into(), "from {start:?}: {label}");
        }
        let pair = |(ends, count)| (oracle.as_move(ends), usize::try_from(count).unwrap());
        let pairs = report.pairs.map(|pairs| {
            BTreeMap::from_iter(pairs.into_iter().map(pair).filter(|&(_, count)| count > 0))
        });
        assert_eq!(pairs, question.breakdown.map(|by| oracle.pairs(by)), "{label}");
    }

    fn table(&mut self) {
        let mut rows = [self.question.clone(), self.question.clone()];
        rows[1].modulus = Some(7);
        let mut counts = Vec::new();
        let outcome = Census::new(&by(Engine::Auto), &Unwatched).table(&rows, &mut |_, count| {
            counts.push(usize::try_from(count).unwrap());
            Ok(())
        });
        outcome.expect(&self.label);
        assert_eq!(counts, [self.tours.len(), self.tours.len() % 7], "{}", self.label);
    }

    fn list(&mut self) {
        let mut listed = Vec::new();
        if let Ok(list) = knights_tour::list(self.question, &Unwatched).expect(&self.label) {
            let mut keep = |tour: Option<&[Square]>| {
                listed.extend(tour.map(<[Square]>::to_vec));
                Ok(())
            };
            list.run(&Unwatched, &mut keep).unwrap();
        }
        let mut listed = self.tours_of(&listed);
        listed.sort();
        assert_eq!(listed, Vec::from_iter(self.tours.clone()), "{}", self.label);
    }

    fn sample(&mut self) {
        let engine = *[Engine::Auto, Engine::Dfs, Engine::Frontier].choose(self.random).unwrap();
        let draw = |engine| Census::new(&by(engine), &Unwatched).sample(self.question, SAMPLES, 1);
        // A sweep draws thousands of tours to learn that it must throw all away.
        let drawn = draw(if self.tours.is_empty() { Engine::Auto } else { engine });
        let drawn = if is_unswept(&drawn) { draw(Engine::Auto) } else { drawn };
        let drawn = self.tours_of(&drawn.expect(&self.label));
        assert_eq!(drawn.len(), SAMPLES * self.tours.len().min(1), "{engine} {}", self.label);
        let has_all = BTreeSet::from_iter(drawn) == self.tours;
        assert!(has_all || self.tours.len() > 8, "{engine} {}", self.label);
    }

    fn find(&mut self) {
        let request = Request::from_question(self.question.clone());
        let expected = if self.tours.is_empty() { "impossible" } else { "found" };
        assert_eq!(request.exists(&Unwatched).name(), expected, "{}", self.label);
        let verdict = request.seed(self.random.random()).find(&Unwatched);
        assert_eq!(verdict.name(), expected, "{}", self.label);
        self.tours_of(verdict.into_tour().map(|tour| tour.into_squares()).as_slice());
    }

    /// Whether the interval holds the count, if there are tours.
    fn estimate(&mut self) -> Option<bool> {
        let options = by(Engine::Auto);
        let effort = Effort::Samples(if self.tours.is_empty() { 100 } else { 1000 });
        let found =
            Census::new(&options, &Unwatched).estimate(self.question, effort, self.random.random());
        if let Err(Error::Refused(refusal)) = &found {
            assert!(matches!(refusal.cause, Cause::NoTourReached { .. }), "{}", self.label);
            return (!self.tours.is_empty()).then_some(false);
        }
        let (found, truth) = (found.expect(&self.label), (self.tours.len() as f64).log10());
        let is_near = found.log10 == truth || (found.log10 - truth).abs() < 0.2;
        assert!(is_near || !found.reliable && !self.tours.is_empty(), "{found:?} {}", self.label);
        let interval = found.log10_low - 1e-9..=found.log10_high + 1e-9;
        (!self.tours.is_empty()).then(|| interval.contains(&truth))
    }
}

#[test]
fn counts_agree_with_the_filter() {
    for_cases(0..150, |case| case.count());
}

#[test]
fn tables_agree_with_the_filter() {
    for_cases(200..260, |case| case.table());
}

#[test]
fn lists_agree_with_the_filter() {
    for_cases(300..450, |case| case.list());
}

#[test]
fn samples_agree_with_the_filter() {
    for_cases(500..560, |case| case.sample());
}

#[test]
fn verdicts_agree_with_the_filter() {
    for_cases(600..800, |case| case.find());
}

#[test]
fn intervals_cover_the_count() {
    let mut covers = Vec::new();
    for_cases(900..980, |case| covers.extend(case.estimate()));
    let covered = covers.iter().filter(|&&covers| covers).count();
    assert!(100 * covered >= 90 * covers.len(), "{covered} of {}", covers.len());
}

#[test]
#[ignore = "the same on many more questions; takes minutes"]
fn every_command_agrees_with_the_filter_at_length() {
    for_cases(1000..1300, |case| {
        case.count();
        case.table();
        case.list();
        case.sample();
        case.find();
    });
}
