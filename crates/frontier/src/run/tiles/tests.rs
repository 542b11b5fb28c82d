//! Stages against the plain sweep, under random layouts, kills, damage and full disks.

use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::{Unwatched, Watcher};
use num_bigint::BigUint;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::drawer::Drawer;
use crate::patterns::position::EVERYWHERE;
use crate::plan::course::{Aim, Course, Ending};
use crate::plan::layout::{Layout, Stage, digits};
use crate::plan::method::Effort;
use crate::plan::slices::Meetings;
use crate::plan::staging::most_threads;
use crate::run::executor::Executor;
use crate::run::saved::files::Files;
use crate::specimens::{mirrored_problem, random_plans};
use crate::{Allowance, Error, Journal, Limits, Part, PartFault, Plan, Shelf, Strip, Tally};

const DURABLE: Limits = Limits { disk: 1 << 30, durable: true, ..Limits::memory(1 << 30) };

#[derive(Default)]
struct Warnings(AtomicUsize);

impl Watcher for Warnings {
    fn warn(&self, _: &str) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

fn random_stages(course: &Course, aim: &Aim, random: &mut ChaCha8Rng) -> Vec<Stage> {
    let mut stages = Vec::new();
    for (number, leg) in course.legs.iter().enumerate() {
        let len = leg.steps.len();
        let last_start = match leg.ending {
            Ending::Join { shared, .. } => shared,
            _ => len.saturating_sub(1),
        };
        let mut starts = vec![0];
        let must_start = |start| leg.before_rounds() == Some(start);
        starts.extend((1..=last_start).filter(|&at| random.random_ratio(2, 5) || must_start(at)));
        for (at, &start) in starts.iter().enumerate() {
            let (end, ending) =
                starts.get(at + 1).map_or((len, &leg.ending), |&end| (end, &Ending::Onward));
            let mut stage = Stage { aim: aim.clone(), ..Stage::whole(course, number, start..end) };
            if start > 0 || leg.after.is_some() {
                let touched =
                    leg.steps[start..end].iter().fold(0, |all, step| all | step.touched());
                stage.digits = digits(leg, touched, ending);
                stage.digits.shuffle(random);
                stage.hashed = random.random_range(0..=stage.digits.len());
                stage.bins = random.random_range(1..8);
                stage.groups = random.random_range(1..=stage.bins);
            }
            stages.push(stage);
        }
    }
    stages
}

fn strip_layout(strip: &Strip, random: &mut ChaCha8Rng) -> Layout {
    let stages = random_stages(&strip.course, &strip.course.aim, random);
    Layout::new(&strip.course, &(0..1), stages).unwrap()
}

/// Up to three passes, each in a few slices if it can be.
fn random_layout(plan: &Plan, random: &mut ChaCha8Rng) -> Layout {
    let (all, mut stages) = (0..plan.units(), Vec::new());
    for units in plan.parts(&all, [1, 1, 2, 3][random.random_range(0..4)]) {
        let pass = plan.course(Aim::pass(&units), &Unwatched).unwrap();
        let (meetings, mut start) = (plan.meetings(&pass), 0);
        while start < EVERYWHERE.end {
            let range = |it: &Meetings| it.range_from(start, random.random());
            let positions = meetings.as_ref().map_or(EVERYWHERE, range);
            start = positions.end;
            stages.extend(random_stages(&pass, &pass.aim.at(positions), random));
        }
    }
    Layout::new(&plan.whole(&Unwatched).unwrap(), &all, stages).unwrap()
}

/// A plan that has cycles, with a random layout.
fn random_case(random: &mut ChaCha8Rng) -> (Plan, Layout, BigUint) {
    loop {
        let (plans, expected) = random_plans(random);
        let plan = plans.into_iter().choose(random).unwrap();
        if expected != BigUint::ZERO {
            let layout = random_layout(&plan, random);
            return (plan, layout, expected);
        }
    }
}

/// Counts under a layout, with no checkpoint.
fn count_in(
    plan: &Plan,
    layout: &Layout,
    limits: Limits,
    shelf: Option<&Drawer>,
) -> Result<Tally, Error> {
    let (course, watcher) = (&*plan.whole(&Unwatched)?, &Unwatched);
    let files = shelf.map(|shelf| Files { shelf, watcher });
    let executor = Executor { planned: plan, course, limits, files, watcher, report: &|_| () };
    let (mut tally, mut count) = (Tally::default(), BigUint::ZERO);
    executor.in_stages(layout.clone(), None, false, &mut tally, &mut |_, sum| {
        count += sum;
        Ok(())
    })?;
    Ok(Tally { count, ..tally })
}

/// Limits under which the account has so many bytes.
fn with_account(plan: &Plan, bytes: u64, disk: u64) -> Limits {
    let whole = plan.whole(&Unwatched).unwrap();
    let account = |memory| whole.cost.account_bytes(memory, most_threads(&whole, memory));
    let memory = (0..).step_by(1 << 10).find(|&memory| account(memory) >= bytes).unwrap();
    Limits { disk, ..Limits::memory(memory) }
}

#[test]
fn the_thinnest_slices_give_the_count_of_the_plain_sweep() {
    let (mut random, mut slices) = (ChaCha8Rng::seed_from_u64(7), 0);
    let tight = Limits::memory(16 << 20);
    for _ in 0..12 {
        let (plans, expected) = random_plans(&mut random);
        for plan in plans.iter().filter(|plan| !plan.scheme.early.is_empty()) {
            let (all, mut stages) = (0..plan.units(), Vec::new());
            for units in plan.parts(&all, random.random_range(1..5)) {
                let pass = plan.course(Aim::pass(&units), &Unwatched).unwrap();
                let method = plan.method(&pass, tight, Effort::Insisting, &Unwatched);
                let own = Some(method.unwrap().stages).filter(|stages| !stages.is_empty());
                stages.extend(own.unwrap_or_else(|| random_stages(&pass, &pass.aim, &mut random)));
            }
            let layout = Layout::new(&plan.whole(&Unwatched).unwrap(), &all, stages).unwrap();
            let tally = count_in(plan, &layout, Limits::memory(1 << 30), None).unwrap();
            assert_eq!(tally.count, expected, "{:?}", plan.scheme);
            slices += tally.slices;
        }
    }
    assert!(slices > 400, "{slices}");
}

#[test]
fn a_full_account_spills_and_then_splits() {
    let (mut random, mut spilled, mut split) = (ChaCha8Rng::seed_from_u64(8), 0, 0);
    for _ in 0..120 {
        let (plan, layout, expected) = random_case(&mut random);
        let shelf = Drawer::empty();
        let (mut bytes, disk) = (4 << 20, [0, 2000, 1 << 30][random.random_range(0..3)]);
        loop {
            match count_in(&plan, &layout, with_account(&plan, bytes, disk), Some(&shelf)) {
                Ok(tally) => {
                    assert_eq!(tally.count, expected, "{layout:?}");
                    assert!(tally.peak_disk <= disk);
                    spilled += usize::from(tally.peak_disk > 0);
                    split += usize::from(tally.slices > layout.slices());
                }
                Err(error) => break assert!(matches!(error, Error::Memory { .. }), "{error}"),
            }
            assert_eq!(shelf.names().unwrap(), [""; 0]);
            bytes = if bytes > 300_000 { bytes / 4 } else { bytes * 2 / 3 };
        }
    }
    assert!(spilled > 30 && split > 3, "{spilled} {split}");
}

#[test]
fn a_checkpoint_whose_slices_were_split_resumes() {
    let (mut random, mut split) = (ChaCha8Rng::seed_from_u64(9), 0);
    for _ in 0..60 {
        let (plan, layout, expected) = random_case(&mut random);
        let (all, mut drawer) = (0..plan.units(), Drawer::with(plan.units(), &layout));
        let (course, watcher) = (&*plan.whole(&Unwatched).unwrap(), &Unwatched);
        for bytes in [3000, 6000, 12_000, 25_000] {
            drawer.puts_left.store(random.random_range(0..200), Ordering::Relaxed);
            let (limits, files) =
                (with_account(&plan, bytes, 1 << 30), Files { shelf: &*drawer, watcher });
            let executor = Executor {
                planned: &plan,
                course,
                limits,
                files: Some(files),
                watcher,
                report: &|_| (),
            };
            let (stored, id) = executor.stored(&files.layouts().unwrap()).unwrap();
            split += usize::from(stored.slices() > layout.slices());
            executor
                .in_stages(stored, Some(id), true, &mut Tally::default(), &mut |_, _| Ok(()))
                .ok();
            drawer.damage("-for-", &mut random);
        }
        drawer.puts_left.store(i64::MAX, Ordering::Relaxed);
        assert_eq!(plan.count(&[all], DURABLE, &mut drawer, &Unwatched).unwrap().count, expected);
    }
    assert!(split > 10, "{split}");
}

#[test]
fn any_layout_gives_the_count_of_the_plain_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut joint = 0;
    for _ in 0..40 {
        let (plans, expected) = random_plans(&mut random);
        for plan in plans {
            joint += usize::from(!plan.scheme.joint_edges.is_empty() && expected != BigUint::ZERO);
            let all = [0..plan.units()];
            let whole = plan.count(&all, Limits::memory(1 << 30), &mut (), &Unwatched).unwrap();
            assert_eq!(whole.count, expected, "{:?}", plan.scheme);
            for cycle in plan.sample(3, 1, Limits::memory(1 << 30), &Unwatched).unwrap() {
                let graph = &plan.problem.graph;
                let ends = Vec::from_iter(cycle.iter().flat_map(|&edge| graph.edges()[edge].ends));
                assert!(
                    (0..graph.vertex_count())
                        .all(|v| ends.iter().filter(|&&end| end == v).count() == 2)
                );
            }

            let graph = &plan.problem.graph;
            let mut add_up = |_, sums: Vec<BigUint>| {
                for vertex in 0..graph.vertex_count() {
                    let uses = graph.links(vertex).iter().map(|&(_, edge)| &sums[1 + edge]);
                    assert_eq!(uses.sum::<BigUint>(), &expected * 2u8, "{:?}", plan.scheme);
                }
                Ok(())
            };
            let edges = 0..graph.edges().len();
            plan.count_by_edge(&all, edges, Limits::memory(1 << 30), &Unwatched, &mut add_up)
                .unwrap();

            let layout = random_layout(&plan, &mut random);
            let held = count_in(&plan, &layout, Limits::memory(1 << 30), None).unwrap();
            assert_eq!(held.count, expected, "{layout:?}");

            let mut drawer = Drawer::with(plan.units(), &layout);
            let filed = plan.count(&all, DURABLE, &mut drawer, &Unwatched).unwrap();
            assert_eq!(filed.count, expected);
            assert_eq!(drawer.names().unwrap(), [""; 0]);
        }
    }
    assert!(joint > 10, "{joint}");
}

#[test]
fn a_count_survives_full_disks_and_damage_to_every_kind_of_file() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let (warnings, mut resumed) = (Warnings::default(), 0);
    for word in ["nothing", "-for-", "-bin-", "-sum-", "-layout"].repeat(8) {
        let (plan, layout, expected) = random_case(&mut random);
        let mut drawer = Drawer::with(plan.units(), &layout);
        for run in 0.. {
            drawer.puts_left.store(
                if run < 6 { random.random_range(0..25) } else { i64::MAX },
                Ordering::Relaxed,
            );
            match plan.count(&[0..plan.units()], DURABLE, &mut drawer, &warnings) {
                Ok(tally) => {
                    assert_eq!(tally.count, expected);
                    resumed += usize::from(tally.resumed);
                    break;
                }
                Err(error) => assert!(matches!(error, Error::Shelf(_)) && run < 6, "{error}"),
            }
            drawer.damage(word, &mut random);
        }
    }
    assert!(resumed > 15 && warnings.0.into_inner() > 15);
}

/// A bin with a heavy tile is read twice, and has stored some output in between.
#[test]
fn a_count_survives_a_read_that_fails_at_any_moment() {
    let (mut random, warnings) = (ChaCha8Rng::seed_from_u64(11), Warnings::default());
    for _ in 0..20 {
        let (plan, layout, expected) = random_case(&mut random);
        let reads_in_count = |sound_reads| {
            let mut drawer = Drawer::with(plan.units(), &layout);
            drawer.sound_reads.store(sound_reads, Ordering::Relaxed);
            let tally = plan.count(&[0..plan.units()], DURABLE, &mut drawer, &warnings);
            assert_eq!(tally.unwrap().count, expected);
            sound_reads - drawer.sound_reads.load(Ordering::Relaxed)
        };
        let reads = reads_in_count(i64::MAX);
        (0..10).for_each(|tenth| _ = reads_in_count(reads * tenth / 10));
    }
    assert!(warnings.0.into_inner() > 100);
}

#[test]
fn a_strip_in_stages_gives_every_row_despite_damage() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for word in ["nothing", "-for-", "-bin-", "-sum-"].repeat(6) {
        let problem = mirrored_problem(9, &mut random);
        let sizes: Vec<usize> = (1..=27).filter(|&size| size == 27 || random.random()).collect();
        let strip = Strip::new(&problem, &sizes, Allowance::AMPLE, &Unwatched).unwrap();
        let rows = |journal: &mut dyn Journal| {
            let mut rows = Vec::new();
            let mut note = |place, count| {
                rows.push((place, count));
                Ok(())
            };
            strip.count(DURABLE, journal, &Unwatched, &mut note).map(|_| rows)
        };
        let mut drawer = Drawer::with(1, &strip_layout(&strip, &mut random));
        for _ in 0..4 {
            drawer.puts_left.store(random.random_range(0..80), Ordering::Relaxed);
            rows(&mut drawer).ok();
            drawer.damage(word, &mut random);
        }
        drawer.puts_left.store(i64::MAX, Ordering::Relaxed);
        let expected = rows(&mut ()).unwrap();
        assert_eq!(rows(&mut drawer).unwrap(), expected);

        // A repair of the trunk after some rows are given, and then the loss of those rows.
        let mut drawer = Drawer::with(1, &strip_layout(&strip, &mut random));
        let puts = random.random_range(30..150);
        for lost in ["-for-", "-sum-"] {
            drawer.puts_left.store(puts, Ordering::Relaxed);
            rows(&mut drawer).ok();
            drawer.files.lock().unwrap().retain(|name, _| !name.contains(lost));
        }
        drawer.puts_left.store(i64::MAX, Ordering::Relaxed);
        assert_eq!(rows(&mut drawer).unwrap(), expected);
    }
}

#[test]
fn parts_share_a_count_and_name_what_is_out_of_turn() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for _ in 0..12 {
        let (plan, layout, expected) = random_case(&mut random);
        let (drawer, stages) = (Drawer::with(plan.units(), &layout), layout.stages.len() as u64);
        let run = |stage, index, of| {
            plan.count_part(Part { stage, index, of }, DURABLE, &*drawer, &Unwatched)
        };
        let finish = || plan.count(&[0..plan.units()], DURABLE, &mut drawer.clone(), &Unwatched);
        assert_eq!(run(stages, 0, 3), Err(PartFault::NoSuchStage { stages }.into()));
        for stage in 0..stages {
            run(stage, 2, 3).unwrap();
            run(stage, 0, 3).unwrap();
            assert_eq!(run(stage, 0, 3), Err(PartFault::Repeated.into()));
            assert_eq!(run(stage, 1, 2), Err(PartFault::OtherSplit { of: 3 }.into()));
            let missing = Err(PartFault::Missing { stage, parts: vec![1], of: 3 }.into());
            assert_eq!(finish(), missing);
            if stage + 1 < stages {
                assert_eq!(run(stage + 1, 0, 3), missing);
            }
            run(stage, 1, 3).unwrap();
        }
        let tally = finish().unwrap();
        assert_eq!((tally.count, tally.states), (expected, 0));
    }
}

#[test]
fn later_parts_take_their_plan_from_the_memo_unless_it_is_damaged() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for round in 0..12 {
        let (plan, layout, expected) = random_case(&mut random);
        let mut drawer = Drawer::with(plan.units(), &layout);
        let warnings = Warnings::default();
        let shelved = |drawer: &Drawer| {
            Plan::from_shelf(&plan.problem, &plan.scheme, drawer, Allowance::AMPLE, &warnings)
        };
        for stage in 0..layout.stages.len() as u64 {
            let part = Part { stage, index: 0, of: 1 };
            shelved(&drawer).unwrap().count_part(part, DURABLE, &*drawer, &Unwatched).unwrap();
            if (stage, round % 2) == (0, 1) {
                drawer.damage("-memo", &mut random);
            }
        }
        let again = shelved(&drawer).unwrap();
        assert!(warnings.0.load(Ordering::Relaxed) <= round % 2);
        let all = [0..plan.units()];
        assert_eq!(again.count(&all, DURABLE, &mut drawer, &Unwatched).unwrap().count, expected);

        let memo = plan.memo(&plan.whole(&Unwatched).unwrap()).unwrap();
        let recall =
            |memo| Plan::recalled(&plan.problem, &plan.scheme, memo, Allowance::AMPLE, &Unwatched);
        let recalled = recall(&memo).unwrap();
        let whole = recalled.whole(&Unwatched).unwrap();
        assert_eq!(recalled.memo(&whole).unwrap(), memo);
        assert!(recall(&memo[..random.random_range(0..memo.len())]).is_none());
        // Its other courses need the pattern pass after all.
        let shards = [0, 1].map(|index| recalled.shard(index, 2));
        assert_eq!(recalled.count(&shards, DURABLE, &mut (), &Unwatched).unwrap().count, expected);
    }
}

#[test]
fn after_damage_the_parts_that_are_named_mend_the_count() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut mended = 0;
    for _ in 0..20 {
        let (plan, layout, expected) = random_case(&mut random);
        let (mut drawer, stages) =
            (Drawer::with(plan.units(), &layout), layout.stages.len() as u64);
        let mut damaged_stage = Some(random.random_range(0..stages));
        let mut stage = 0;
        while stage < stages {
            if damaged_stage.take_if(|damaged| *damaged == stage).is_some() {
                drawer.damage("-for-", &mut random);
            }
            let mut next = stage + 1;
            for index in 0..2 {
                match plan.count_part(Part { stage, index, of: 2 }, DURABLE, &*drawer, &Unwatched) {
                    Ok(_) | Err(Error::Part(PartFault::Repeated)) => {}
                    Err(Error::Part(PartFault::Missing { stage, .. })) => next = next.min(stage),
                    Err(error) => panic!("{error}"),
                }
            }
            mended += usize::from(next < stage);
            stage = next;
        }
        assert_eq!(
            plan.count(&[0..plan.units()], DURABLE, &mut drawer, &Unwatched).unwrap().count,
            expected
        );
    }
    assert!(mended > 5);
}
