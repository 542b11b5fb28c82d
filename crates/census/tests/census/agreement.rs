//! Every route to a count gives the same number.

use std::sync::Mutex;

use knights_board::{Board, Position, Square, Unwatched, Watcher, Wrap};
use knights_census::{Census, Engine, Error, Kind, Place, Question, Report, Shard};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{brute_force, by, counted, knight, random_question};

const ENGINES: [Engine; 4] = [Engine::Dfs, Engine::Frontier, Engine::Plain, Engine::Auto];

/// Gives `route` random questions, and compares its reports with the brute force.
fn compare(seeds: std::ops::Range<u64>, route: impl Fn(&Question, &mut ChaCha8Rng) -> Vec<Report>) {
    let mut with_tours = 0;
    for seed in seeds.clone() {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut question = random_question(random);
        question.by_start = random.random_ratio(1, 3);
        question.distinct = question.directed != Some(true) && random.random();
        let tours = brute_force::tours(&question);
        let expected = brute_force::count(&question, &tours);
        with_tours += usize::from(expected > 0);
        for report in route(&question, random) {
            assert_eq!(report.count, expected.into(), "seed {seed}: {report:?}");
            assert!(report.by_start.is_some() || !question.by_start, "seed {seed}");
            for (square, count) in report.by_start.iter().flatten() {
                let expected = brute_force::from(&question, &tours, *square);
                assert_eq!(*count, expected.into(), "seed {seed}, {square:?}: {report:?}");
            }
        }
    }
    assert!(3 * with_tours > seeds.count(), "only {with_tours} questions had tours");
}

fn by_every_engine(question: &Question, _: &mut ChaCha8Rng) -> Vec<Report> {
    ENGINES.map(|engine| counted(question, &by(engine))).into()
}

#[test]
fn the_engines_agree_with_the_brute_force() {
    compare(0..70, by_every_engine);
}

#[test]
#[ignore = "the same on many more boards; takes minutes"]
fn the_engines_agree_with_the_brute_force_at_length() {
    compare(1000..6000, by_every_engine);
}

#[test]
fn checked_counts_agree_with_the_brute_force() {
    compare(200..225, |question, random| {
        let mut options = by(ENGINES[random.random_range(0..ENGINES.len())]);
        (options.check, options.cheap_by_start) = (true, true);
        let report = counted(question, &options);
        assert!(report.receipt.checked_by.is_some() || report.receipt.engine.is_none());
        vec![report]
    });
}

#[test]
fn merged_shards_agree_with_the_brute_force() {
    compare(300..325, |question, random| {
        let mut options = by(if random.random() { Engine::Dfs } else { Engine::Frontier });
        options.check = options.engine == Engine::Frontier && !question.distinct;
        let census = Census::new(&options, &Unwatched);
        let of = random.random_range(1..5);
        let file = |index| {
            let shard = Shard::new(index, of).unwrap();
            (shard.to_string(), census.count_shard(question, shard).unwrap())
        };
        vec![census.merge(&(0..of).rev().map(file).collect::<Vec<_>>(), None).unwrap()]
    });
}

#[test]
fn checkpoints_agree_with_the_brute_force_and_repeat_nothing() {
    compare(400..420, |question, random| {
        let folder = tempfile::tempdir().unwrap();
        let mut options = by(if random.random() { Engine::Dfs } else { Engine::Frontier });
        options.checkpoint = Some(folder.path().to_owned());
        let first = counted(question, &options);
        options.engine = Engine::Auto;
        let second = counted(question, &options);
        if first.count.bits() > 0 && first.receipt.engine.is_some() && !question.distinct {
            assert!(second.receipt.resumed && !first.receipt.resumed, "{second:?}");
            assert_eq!((second.receipt.states, second.receipt.nodes), (0, 0), "{second:?}");
        }
        vec![first, second]
    });
}

fn transposed(question: &Question) -> Question {
    let (old, mut new) = (question.board(), question.clone());
    let whole =
        Board::cuboid(old.columns(), old.rows(), old.layers()).unwrap().with_wrap(old.wrap());
    let image = |square: Square| {
        let Position { row, column, layer } = old.position(square);
        whole.square_at(Position { row: column, column: row, layer }).unwrap()
    };
    let board = whole.clone().with_holes(old.holes().iter().copied().map(image)).unwrap();
    new.place = Place::Board(board, question.piece().clone());
    new.conditions = question.conditions.map(|&at| image(at), |ends| ends.map(image));
    new
}

#[test]
fn transposing_and_threads_change_nothing() {
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let random = (500..515).map(|seed| random_question(&mut ChaCha8Rng::seed_from_u64(seed)));
    let larger = [knight("5x6", Kind::Open), knight("3x12", Kind::Closed)];
    for question in
        random.chain(larger).filter(|question| question.board().wrap() != Wrap::Cylinder)
    {
        for options in [by(Engine::Dfs), by(Engine::Frontier)] {
            let [one, three] = [0, 1].map(|at| pools[at].install(|| counted(&question, &options)));
            assert_eq!(one.count, three.count, "{question:?}");
            assert_eq!(one.receipt.nodes, three.receipt.nodes, "{question:?}");
            assert_eq!(one.count, counted(&transposed(&question), &options).count, "{question:?}");
        }
    }
}

#[test]
fn work_past_the_limit_on_time_is_refused() {
    let mut options = by(Engine::Auto);
    options.max_cpu_seconds = Some(1e-9);
    let outcome = Census::new(&options, &Unwatched).count(&knight("6x6", Kind::Closed));
    assert!(matches!(outcome, Err(Error::Refused(_))), "{outcome:?}");
}

#[test]
fn progress_runs_once_from_nothing_to_all_across_jobs() {
    struct Log(Mutex<Vec<f64>>);
    impl Watcher for Log {
        fn progress(&self, done: f64) {
            self.0.lock().unwrap().push(done);
        }
    }
    let (mut question, log) = (knight("5x6", Kind::StrictlyOpen), Log(Mutex::default()));
    question.distinct = true;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let report =
        one_thread.install(|| Census::new(&by(Engine::Frontier), &log).count(&question)).unwrap();
    let log = log.0.into_inner().unwrap();
    assert!(report.receipt.plan.len() >= 3, "{:?}", report.receipt.plan);
    assert!(log.is_sorted_by(|a, b| a - 1e-9 <= *b), "{log:?}");
    assert!(log[0] < 0.3 && log[log.len() - 1] > 0.9, "{log:?}");
}
