//! Stages against the plain sweep, under random layouts, kills, damage and full disks.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use knights_board::{Unwatched, Watcher};
use num_bigint::BigUint;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::files::{Kind, Name};
use super::{Files, StoredLayout};
use crate::plan::course::{Course, Ending};
use crate::plan::layout::{Layout, Stage, digits};
use crate::specimens::{mirrored_problem, random_plans};
use crate::{Allowance, Error, Journal, Limits, Part, PartFault, Plan, Shelf, Strip, Tally};

const DURABLE: Limits = Limits { disk: 1 << 30, durable: true, ..Limits::memory(1 << 30) };

/// Files in memory, on a disk that is full after so many more of them.
struct Drawer {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    puts_left: AtomicI64,
}

impl Shelf for Drawer {
    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.files.lock().unwrap().keys().cloned().collect())
    }

    fn put(&self, name: &str, parts: &[&[u8]]) -> io::Result<()> {
        if self.puts_left.fetch_sub(1, Ordering::Relaxed) <= 0 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.files.lock().unwrap().insert(name.to_owned(), parts.concat());
        Ok(())
    }

    fn read(&self, name: &str, offset: u64, len: u64, into: &mut Vec<u8>) -> io::Result<()> {
        let files = self.files.lock().unwrap();
        let file = files.get(name).ok_or(io::ErrorKind::NotFound)?;
        into.extend(file.iter().skip(offset as usize).take(len as usize));
        Ok(())
    }

    fn remove(&self, name: &str) {
        self.files.lock().unwrap().remove(name);
    }
}

impl Journal for Arc<Drawer> {
    fn shelf(&self) -> Option<Arc<dyn Shelf>> {
        Some(self.clone())
    }
}

impl Drawer {
    /// A drawer on which a count under this layout has just begun.
    fn with(units: u64, layout: &Layout) -> Arc<Drawer> {
        let drawer = Arc::new(Drawer { files: Mutex::default(), puts_left: i64::MAX.into() });
        let stored = StoredLayout { units: 0..units, stages: layout.stages.clone() };
        let name = Name { layout: stored.id(), kind: Kind::Layout };
        Files { shelf: &*drawer, watcher: &Unwatched }.save(name, &stored.numbers()).unwrap();
        drawer
    }

    /// Flips a bit of a file whose name has `word`, or cuts it short, removes it or swaps in another.
    fn damage(&self, word: &str, random: &mut ChaCha8Rng) {
        let mut files = self.files.lock().unwrap();
        let Some(name) = files.keys().filter(|name| name.contains(word)).choose(random).cloned()
        else {
            return;
        };
        let other = files.values().choose(random).unwrap().clone();
        let file = files.get_mut(&name).unwrap();
        match (random.random_range(0..4), random.random_range(0..file.len().max(1))) {
            (0, at) if !file.is_empty() => file[at] ^= 1 << (at % 8),
            (1, at) => file.truncate(at),
            (2, _) => *file = other,
            _ => drop(files.remove(&name)),
        }
    }
}

#[derive(Default)]
struct Warnings(AtomicUsize);

impl Watcher for Warnings {
    fn warn(&self, _: &str) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

fn random_layout(course: &Course, random: &mut ChaCha8Rng) -> Layout {
    let mut stages = Vec::new();
    for (number, leg) in course.legs.iter().enumerate() {
        let len = leg.steps.len();
        let last_start = match leg.ending {
            Ending::Join { joint_steps, .. } => len - joint_steps,
            _ => len.saturating_sub(1),
        };
        let mut starts = vec![0];
        starts.extend((1..=last_start).filter(|_| random.random_ratio(2, 5)));
        for (at, &start) in starts.iter().enumerate() {
            let (end, ending) =
                starts.get(at + 1).map_or((len, &leg.ending), |&end| (end, &Ending::Onward));
            let mut stage = Stage {
                leg: number,
                steps: start..end,
                digits: Vec::new(),
                hashed: 0,
                bins: 1,
                groups: 1,
            };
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
    Layout::new(course, stages).unwrap()
}

/// A plan that has cycles, with a random layout.
fn random_case(random: &mut ChaCha8Rng) -> (Plan, Layout, BigUint) {
    loop {
        let (plans, expected) = random_plans(random);
        let plan = plans.into_iter().choose(random).unwrap();
        if expected != BigUint::ZERO {
            let layout = random_layout(
                plan.course(&plan.slice(0..plan.units(), &Unwatched).unwrap()),
                random,
            );
            return (plan, layout, expected);
        }
    }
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

            let slice = plan.slice(0..plan.units(), &Unwatched).unwrap();
            let layout = random_layout(plan.course(&slice), &mut random);
            let staged = plan.staged(&slice, Limits::memory(1 << 30), None, &Unwatched, &|_| ());
            let mut counts = Vec::new();
            let mut note = |count| {
                counts.push(count);
                Ok(())
            };
            staged.count(&layout, false, &mut Tally::default(), &mut note).unwrap();
            assert_eq!(counts, std::slice::from_ref(&expected), "{layout:?}");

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
        let mut drawer = Drawer::with(1, &random_layout(strip.course(), &mut random));
        for _ in 0..4 {
            drawer.puts_left.store(random.random_range(0..80), Ordering::Relaxed);
            rows(&mut drawer).ok();
            drawer.damage(word, &mut random);
        }
        drawer.puts_left.store(i64::MAX, Ordering::Relaxed);
        let expected = rows(&mut ()).unwrap();
        assert_eq!(rows(&mut drawer).unwrap(), expected);

        // A repair of the trunk after some rows are given, and then the loss of those rows.
        let mut drawer = Drawer::with(1, &random_layout(strip.course(), &mut random));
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

        let memo = plan.memo(&plan.slice(0..plan.units(), &Unwatched).unwrap()).unwrap();
        let recall =
            |memo| Plan::recalled(&plan.problem, &plan.scheme, memo, Allowance::AMPLE, &Unwatched);
        let recalled = recall(&memo).unwrap();
        let whole = recalled.slice(0..plan.units(), &Unwatched).unwrap();
        assert_eq!(recalled.memo(&whole).unwrap(), memo);
        assert!(recall(&memo[..random.random_range(0..memo.len())]).is_none());
        // Its other slices need the pattern pass after all.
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
