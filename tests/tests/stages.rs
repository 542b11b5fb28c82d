//! Counts whose layers go to files, under kills, signals, damage and a full disk, and in parts.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use knights_tests::{Run, assert_refused, binary, knights, workspace};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::tempdir;

const TOURS: &str = "34524432316";
static COUNT: LazyLock<String> = LazyLock::new(|| spilling("count 7x8 --closed"));
static TABLE: LazyLock<String> =
    LazyLock::new(|| spilling("table --rows 6 --columns 1..25 --closed"));

/// A command with about the least memory in which it runs in one slice, and so spills.
fn spilling(question: &str) -> String {
    let spills = |line: &String| {
        let plan = knights(&format!("{line} --scratch unused --dry-run")).json();
        plan["refusal"].is_null() && plan["slices"] == 1 && plan["predicted_disk"] != 0
    };
    let mut lines =
        (10..30).map(|size| format!("{question} --format json --memory {}MiB", 4 * size));
    lines.find(spills).unwrap()
}

/// The answer to a command, without its budget.
fn whole(line: &str) -> [Value; 3] {
    answer(&knights(line.split(" --memory").next().unwrap()))
}

fn with(line: &str, option: &str, folder: &Path) -> String {
    format!("{line} {option} {}", folder.display())
}

#[track_caller]
fn answer(run: &Run) -> [Value; 3] {
    assert_eq!(run.code, 0, "{run:?}");
    ["count", "by_start", "rows"].map(|field| run.json()[field].clone())
}

/// All the files below a folder whose names hold `part`, in order.
fn files(folder: &Path, part: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let named = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().contains(part);
    let within = |path: PathBuf| match path.is_dir() {
        true => files(&path, part),
        false => Vec::from_iter(Some(path).filter(named)),
    };
    let mut found: Vec<PathBuf> = paths.flat_map(within).collect();
    found.sort();
    found
}

fn copy(from: &Path, to: &Path) {
    for file in files(from, "") {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

/// Starts a run, and waits until it has a new file with `part` in its name, or has ended.
fn start_until(line: &str, folder: &Path, part: &str) -> Child {
    let before = files(folder, part);
    let mut command = Command::new(binary());
    command.args(line.split_whitespace()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let is_new =
        |file: &PathBuf| !before.contains(file) && file.extension().unwrap() != "unfinished";
    while !files(folder, part).iter().any(is_new) && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
    child
}

fn signal(child: &Child, name: &str) {
    Command::new("sh").arg("-c").arg(format!("kill -{name} {}", child.id())).status().unwrap();
}

fn end(child: Child, name: &str) -> Output {
    signal(&child, name);
    child.wait_with_output().unwrap()
}

#[test]
fn a_refusal_says_what_disk_would_do_and_both_budgets_then_hold() {
    let folder = tempdir().unwrap();
    assert_refused(&TABLE, 3, "of disk would do");
    assert_refused(&TABLE, 3, "--scratch DIR");
    assert_refused(&with(&TABLE, "--disk 1KiB --scratch", folder.path()), 3, "of disk, past the");
    assert_refused(&format!("{} --disk 1GiB", *TABLE), 2, "--scratch");
    for line in [&*COUNT, &*TABLE] {
        let line = with(line, "--scratch", folder.path());
        let plan = knights(&format!("{line} --dry-run")).json();
        let disk = plan["predicted_disk"].as_u64().unwrap() * 3 / 2;
        assert!(disk > 0 && plan["stages"].as_u64() > Some(1), "{plan}");
        let run = knights(&format!("{line} --disk {disk}"));
        assert_eq!(answer(&run), whole(&line));
        let receipt = run.json();
        assert!((1..=disk).contains(&receipt["peak_disk"].as_u64().unwrap()), "{receipt}");
        assert!(receipt["peak_memory"].as_u64() <= plan["memory_budget"].as_u64(), "{receipt}");
    }
}

#[test]
fn scratch_files_go_at_the_end_after_a_signal_and_after_a_crash() {
    let folder = tempdir().unwrap();
    let line = with(&COUNT, "--scratch", folder.path());
    let own = ["knights-scratch-0/a/notes.tiles", "knights-scratch-mine/lock", "mine.tiles"];
    let own = own.map(|name| folder.path().join(name));
    for file in &own {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "mine").unwrap();
    }
    let interrupted = end(start_until(&line, folder.path(), "-for-"), "INT");
    assert_eq!((interrupted.status.code(), files(folder.path(), "")), (Some(130), own.to_vec()));

    // A run that is only paused keeps its files, and one that was killed does not.
    let paused = start_until(&line, folder.path(), "-for-");
    signal(&paused, "STOP");
    end(start_until(&line, folder.path(), "-for-"), "KILL");
    assert_eq!(answer(&knights(&line))[0], TOURS);
    let continued = end(paused, "CONT");
    assert!(continued.status.success() && continued.stderr.is_empty(), "{continued:?}");
    assert_eq!(files(folder.path(), ""), own);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), own.len());
}

#[test]
fn a_spilling_run_killed_at_seeded_moments_resumes() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for (plain, apart) in [(&*COUNT, false), (&*COUNT, true), (&*TABLE, false)] {
        let folder = tempdir().unwrap();
        let mut line = with(plain, "--checkpoint", &folder.path().join("saved"));
        if apart {
            line = with(&line, "--scratch", &folder.path().join("scratch"));
        }
        for (threads, name) in [(1, "KILL"), (3, "TERM"), (2, "KILL"), (1, "KILL")] {
            let child = start_until(&format!("{line} --threads {threads}"), folder.path(), "-bin-");
            sleep(Duration::from_micros(random.random_range(0..40_000)));
            end(child, name);
        }
        let resumed = knights(&line);
        assert_eq!((answer(&resumed), resumed.stderr.as_str()), (whole(plain), ""), "{line}");
        assert_eq!(resumed.json()["resumed"], true);
        for kind in [".tiles", ".stage", ".unfinished"] {
            assert_eq!(files(folder.path(), kind), [] as [PathBuf; 0]);
        }
    }
}

fn part(line: &str, stage: u64, index: u64, of: u64) -> String {
    format!("{line} --stage {stage} --part {index}/{of}")
}

/// Runs the parts of some stages, those of each stage at the same time.
fn run_stages(line: &str, stages: std::ops::Range<u64>, of: u64) {
    for stage in stages {
        std::thread::scope(|scope| {
            for index in 0..of {
                scope.spawn(move || answer(&knights(&part(line, stage, index, of))));
            }
        });
    }
}

fn stages(line: &str) -> u64 {
    knights(&format!("{line} --dry-run")).json()["stages"].as_u64().unwrap()
}

#[test]
fn damage_to_each_kind_of_file_never_reaches_the_count() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let original = tempdir().unwrap();
    let line = with(&COUNT, "--checkpoint", original.path());
    run_stages(&line, 0..stages(&line) - 1, 1);
    for kind in ["-layout.", "-bin-", "-for-", "-part-", "-plan.", "part-1-0.knights", "question"] {
        let folder = tempdir().unwrap();
        copy(original.path(), folder.path());
        let victim = files(folder.path(), kind).pop().unwrap_or_else(|| panic!("no {kind}"));
        let mut bytes = fs::read(&victim).unwrap();
        let at = random.random_range(0..bytes.len());
        if random.random() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.random_range(0..8)
        }
        fs::write(victim, bytes).unwrap();
        let line = with(&COUNT, "--checkpoint", folder.path());
        let mut run = knights(&line);
        assert!(run.stderr.contains("damaged"), "{kind}: {run:?}");
        // The work of a part is redone by that part, which the refusal names.
        while let Some((stage, _)) = run.stderr.split_once(" lacks part 0/1") {
            let stage = stage.rsplit(' ').next().unwrap().parse().unwrap();
            run = knights(&part(&line, stage, 0, 1));
            if run.code == 0 {
                run = knights(&line);
            }
        }
        assert_eq!(answer(&run)[0], TOURS, "{kind}");
    }
}

#[test]
fn a_full_disk_stops_clearly_and_the_count_resumes() {
    for option in ["--checkpoint", "--scratch"] {
        let folder = tempdir().unwrap();
        let line = with(&COUNT, option, folder.path());
        // A limit on the size of files fails a write, as a full disk does.
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 16; exec \"$@\"", "sh"]).arg(binary());
        let output = limited.args(line.split_whitespace()).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(3) && message.contains("cannot save"), "{output:?}");
        assert_eq!(files(folder.path(), ".unfinished"), [] as [PathBuf; 0]);
        assert_eq!(answer(&knights(&line))[0], TOURS);
    }
}

#[test]
fn parts_give_the_answer_of_one_run() {
    for plain in [
        COUNT.as_str(),
        "table --rows 4 --columns 1..9 --strictly-open --format json",
        "count 6x6 --closed --distinct --check --format json",
        "count 5x6 --by-start --engine dfs --format json",
        "count 5x5 --closed --format json",
        "table --squares 1..6 --closed --format json",
    ] {
        let folder = tempdir().unwrap();
        let line = with(plain, "--checkpoint", folder.path());
        run_stages(&line, 0..stages(&line), 3);
        let run = knights(&line);
        assert_eq!(answer(&run), whole(plain), "{plain}");
        let work = ["states", "nodes"].map(|field| run.json()[field].clone());
        assert!(work.iter().all(|work| work.is_null() || work == "0"), "{run:?}");
    }
}

#[test]
fn a_part_that_is_missing_repeated_or_early_is_named() {
    let folder = tempdir().unwrap();
    let line = with(&COUNT, "--checkpoint", folder.path());
    assert_refused(&part(&COUNT, 0, 0, 2), 2, "--checkpoint");
    assert_refused(&part(&line, 0, 2, 2), 2, "I below N");
    assert_refused(&part(&line, 99, 0, 2), 2, "the stages of this count run from 0 to");
    assert_refused(&part(&line, 1, 0, 2), 2, "stage 0 lacks parts 0/2 and 1/2");
    assert_eq!(knights(&part(&line, 0, 1, 2)).json()["stages"], stages(&line));
    assert_refused(&part(&line, 0, 1, 2), 2, "part 1/2 of stage 0 is already finished");
    assert_refused(&part(&line, 0, 0, 3), 2, "begun in 2 parts");
    assert_refused(&part(&line, 1, 0, 2), 2, "stage 0 lacks part 0/2");
    assert_refused(&line, 2, "stage 0 lacks part 0/2");
    assert_refused(&part(&line.replace("7x8", "6x8"), 0, 0, 2), 2, "belongs to another count");
}

const SMALL: &str = "count 6x8 --closed --engine frontier --format json";

fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures").join(name)
}

fn states(run: &Run) -> u64 {
    run.json()["states"].as_str().map_or(0, |states| states.parse().unwrap())
}

/// The fixtures are never to be written anew: they stand for the folders that users have.
#[test]
fn stage_files_resume_in_checkpoints_of_every_format() {
    // Each with the states that its own plan takes from the start.
    for (name, all) in [("stage-1", 274_964), ("checkpoint-3", 274_964), ("stage-2", 232_196)] {
        let folder = tempdir().unwrap();
        copy(&fixture(name), folder.path());
        let resumed = knights(&with(SMALL, "--checkpoint", folder.path()));
        let fresh = knights(SMALL);
        assert_eq!((answer(&resumed), resumed.stderr.as_str()), (answer(&fresh), ""));
        assert!(states(&resumed) < all / 10 * 9, "{resumed:?}");
    }
}

#[test]
fn stage_files_of_another_question_are_never_adopted() {
    let plain = "count 6x14 --closed --engine frontier --threads 1 --format json";
    let theirs = tempdir().unwrap();
    let modular = with(plain, "--mod 1009 --checkpoint", theirs.path());
    run_stages(&modular, 0..stages(&modular), 1);
    let stage_files = files(&theirs.path().join("stages"), "");
    for (plain, claims) in [(plain, false), (plain, true), (&format!("{plain} --mod 1013"), true)] {
        let folder = tempdir().unwrap();
        let line = with(plain, "--checkpoint", folder.path());
        run_stages(&line, 0..claims.into(), 1);
        copy(&theirs.path().join("stages"), &folder.path().join("stages"));
        let run = knights(&line);
        assert_eq!(answer(&run), answer(&knights(plain)), "{line}");
        assert!(run.stderr.contains("not this count's"), "{run:?}");
        assert_eq!(files(&folder.path().join("stages"), "").len(), stage_files.len());
    }
}

#[test]
fn a_folder_without_a_claim_starts_afresh() {
    for name in ["stage-1", "checkpoint-3"] {
        let folder = tempdir().unwrap();
        copy(&fixture(name).join("stages"), &folder.path().join("stages"));
        let run = knights(&with(SMALL, "--checkpoint", folder.path()));
        assert_eq!((answer(&run), &run.json()["resumed"]), (whole(SMALL), &false.into()), "{name}");
    }
}

#[test]
fn a_part_whose_record_has_another_name_can_run_again() {
    let folder = tempdir().unwrap();
    let line = with(SMALL, "--checkpoint", folder.path());
    run_stages(&line, 0..1, 2);
    let file = |name: &str| folder.path().join(name);
    fs::rename(file("part-0-1.knights"), file("question.knights")).unwrap();
    files(folder.path(), "-part-0-1-2").iter().for_each(|file| fs::remove_file(file).unwrap());
    assert!(knights(&line).stderr.ends_with("stage 0 lacks part 1/2\n"));
    answer(&knights(&part(&line, 0, 1, 2)));
    assert_eq!(answer(&knights(&line)), whole(SMALL));
}

#[test]
fn a_checkpoint_finds_its_files_whatever_the_scratch_folder_is_now() {
    for (first, second) in [("a", ""), ("a", "b"), ("", "b")] {
        let folder = tempdir().unwrap();
        let line = |saved: &str, scratch: &str| {
            let line = with(SMALL, "--checkpoint", &folder.path().join(saved));
            let apart = with(&line, "--scratch", &folder.path().join(scratch));
            if scratch.is_empty() { line } else { apart }
        };
        run_stages(&line("saved", first), 0..2, 1);
        if !first.is_empty() {
            copy(&folder.path().join("saved"), &folder.path().join("copy"));
            let run = knights(&line("copy", second));
            assert!(run.stderr.contains("a/knights-checkpoint-"), "{run:?}");
            fs::remove_dir_all(folder.path().join("copy")).unwrap();
        }
        let run = knights(&line("saved", second));
        assert_eq!((answer(&run), run.stderr.as_str()), (whole(SMALL), ""));
        assert_eq!(files(folder.path(), ".tiles"), [] as [PathBuf; 0]);
    }
}

#[test]
fn a_run_whose_lock_cannot_be_seen_keeps_its_scratch_files() {
    let folder = tempdir().unwrap();
    let paused = start_until(&with(&COUNT, "--scratch", folder.path()), folder.path(), "-for-");
    signal(&paused, "STOP");
    // A copy of the lock file is not locked, which is how another machine would find it.
    let lock = files(folder.path(), "lock").remove(0);
    let user = fs::read_to_string(&lock).unwrap();
    fs::remove_file(&lock).unwrap();
    let rivals = [user.as_str(), "4000000000 elsewhere\n", ""].map(|user| {
        fs::write(&lock, user).unwrap();
        knights(&with("count 5x5", "--scratch", folder.path()))
    });
    let continued = end(paused, "CONT");
    assert!(continued.status.success() && continued.stderr.is_empty(), "{continued:?}");
    assert!(rivals.iter().all(|run| run.stderr.contains("may be in use")), "{rivals:?}");
}
