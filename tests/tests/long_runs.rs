//! Checkpoints and shards, under kills, signals, damage and a full disk.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use knights_tests::{Run, assert_refused, binary, knights, knights_with, workspace};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::tempdir;

const SEARCH: &str = "count 6x6 --by-start --engine dfs";
const SLICES: &str = "count 7x8 --closed --memory 90MiB";
const LAYERS: &str = "count 6x30 --closed";
const TABLE: &str = "table --rows 6 --columns 1..20 --closed";

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn saving(line: &str, folder: &Path) -> String {
    format!("{line} --format json --checkpoint {}", folder.display())
}

fn start(line: &str) -> Child {
    let mut command = Command::new(binary());
    command.args(line.split_whitespace()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[track_caller]
fn answer(run: &Run) -> [Value; 3] {
    assert_eq!(run.code, 0, "{run:?}");
    ["count", "by_start", "rows"].map(|field| run.json()[field].clone())
}

fn work(run: &Run) -> u64 {
    let json = run.json();
    ["nodes", "states"].iter().filter_map(|field| json[field].as_str()?.parse::<u64>().ok()).sum()
}

fn saved(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "knights"));
    paths.filter_map(|path| fs::read(&path).ok().map(|bytes| (path, bytes))).collect()
}

fn restore(folder: &Path, files: &Files) {
    fs::remove_dir_all(folder).unwrap();
    fs::create_dir(folder).unwrap();
    for (path, bytes) in files {
        fs::write(folder.join(path.file_name().unwrap()), bytes).unwrap();
    }
}

fn named(path: &Path, part: &str) -> bool {
    path.file_name().unwrap().to_string_lossy().contains(part)
}

/// Starts a run, and waits until it has saved new work or has ended.
fn start_and_let_save(line: &str, folder: &Path) -> Child {
    let (before, mut child) = (saved(folder), start(&saving(line, folder)));
    let has_new = |files: Files| {
        files.iter().any(|(path, bytes)| {
            !named(path, "question") && !named(path, "plan") && before.get(path) != Some(bytes)
        })
    };
    while !has_new(saved(folder)) && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(3));
    }
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn killed_runs_resume_and_keep_all_finished_work() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for line in [SEARCH, SLICES, LAYERS, TABLE] {
        let (folder, whole) = (tempdir().unwrap(), knights(&format!("{line} --format json")));
        let mut finished = Files::new();
        for threads in [1, 3, 2] {
            let child = start_and_let_save(&format!("{line} --threads {threads}"), folder.path());
            sleep(Duration::from_micros(random.random_range(0..30_000)));
            kill(child);
            let now = saved(folder.path());
            assert!(finished.iter().all(|(path, bytes)| now.get(path) == Some(bytes)), "{line}");
            finished = now.into_iter().filter(|(path, _)| !named(path, "layer")).collect();
        }
        let resumed = knights(&saving(line, folder.path()));
        assert_eq!((answer(&resumed), resumed.stderr.as_str()), (answer(&whole), ""), "{line}");
        assert!(resumed.json()["resumed"] == true && work(&resumed) < work(&whole), "{resumed:?}");
    }
}

/// Resumes from `files` with each of them damaged in turn, and gives the work of each run.
fn work_after_damage(line: &str, files: &Files, whole: &Run, random: &mut ChaCha8Rng) -> Vec<u64> {
    let folder = tempdir().unwrap();
    let resume = |path: &PathBuf| {
        let mut files = files.clone();
        let bytes = files.get_mut(path).unwrap();
        let at = random.random_range(0..bytes.len());
        if random.random() {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << random.random_range(0..8)
        }
        restore(folder.path(), &files);
        let run = knights(&saving(line, folder.path()));
        assert_eq!(answer(&run), answer(whole), "{line}: {path:?}");
        let aside = folder.path().join(path.with_added_extension("damaged").file_name().unwrap());
        assert!(run.stderr.contains("is damaged") && aside.exists(), "{run:?}");
        work(&run)
    };
    files.keys().map(resume).collect()
}

#[test]
fn damage_to_finished_work_costs_exactly_that_work() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for line in [
        SEARCH,
        "count 5x6 --by-ends --by-start --engine frontier",
        "table --squares 5..6 --closed --distinct",
    ] {
        let folder = tempdir().unwrap();
        let whole = knights(&saving(line, folder.path()));
        let repeated = work_after_damage(line, &saved(folder.path()), &whole, random);
        assert!(repeated.len() > 2, "{line}");
        assert_eq!(repeated.iter().sum::<u64>(), work(&whole), "{line}: {repeated:?}");
    }
}

#[test]
fn damage_to_a_layer_or_the_rows_before_it_is_survived() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    for (name, line) in [("layer", FIXTURE_LAYER), ("table", FIXTURE_TABLE)] {
        let (files, whole) = (saved(&fixture(name)), knights(&format!("{line} --format json")));
        assert!(files.keys().any(|path| named(path, "layer")));
        let repeated = work_after_damage(line, &files, &whole, random);
        assert!(repeated.iter().all(|&states| states <= work(&whole)), "{line}: {repeated:?}");
    }
}

#[test]
fn a_run_resumes_under_another_budget_and_ignores_copied_files() {
    let folder = tempdir().unwrap();
    kill(start_and_let_save(SLICES, folder.path()));
    for (path, bytes) in saved(folder.path()) {
        fs::write(path.with_extension("copy.knights"), bytes).unwrap();
    }
    let resumed = knights(&saving("count 7x8 --closed --memory 1GiB", folder.path())).json();
    assert!(resumed["count"] == "34524432316" && resumed["resumed"] == true, "{resumed}");
}

#[test]
fn signals_stop_a_run_and_a_busy_folder_is_refused() {
    for signal in ["-INT", "-TERM"] {
        let (folder, line) = (tempdir().unwrap(), "count 7x7 --engine dfs --threads 1");
        let child = start(&saving(line, folder.path()));
        while saved(folder.path()).is_empty() {
            sleep(Duration::from_millis(3));
        }
        let rival = knights(&saving(line, folder.path()));
        Command::new("sh").arg("-c").arg(format!("kill {signal} {}", child.id())).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(rival.code == 2 && rival.stderr.contains("in use"), "{rival:?}");
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8_lossy(&output.stderr).contains("same command again"));
    }
}

#[test]
fn a_folder_of_another_question_is_left_untouched() {
    let folder = tempdir().unwrap();
    answer(&knights(&saving("count 5x5", folder.path())));
    fs::write(folder.path().join("part-0-0.knights"), "knights checkp").unwrap();
    let before = saved(folder.path());
    for other in ["count 5x6", "count 5x5 --from a1", "count 5x5 --shard 0/2", "table --squares 5"]
    {
        assert_refused(&saving(other, folder.path()), 2, "belongs to another count");
        assert_eq!(saved(folder.path()), before);
    }
}

#[test]
fn files_with_other_names_are_left_alone() {
    let folder = tempdir().unwrap();
    let own = ["notes.knights", "part-one.knights", "a.knights.unfinished", "stages/mine/a.stage"];
    fs::create_dir_all(folder.path().join("stages/mine")).unwrap();
    fs::create_dir(folder.path().join("folder.knights")).unwrap();
    own.iter().for_each(|name| fs::write(folder.path().join(name), "mine").unwrap());
    let run = knights(&saving("count 5x5", folder.path()));
    assert_eq!((answer(&run)[0].as_str(), run.stderr.as_str()), (Some("1728"), ""));
    for name in own {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "mine");
    }
}

#[test]
fn a_full_disk_loses_nothing_already_saved() {
    let (folder, line) = (tempdir().unwrap(), "count 5x6 --by-ends --by-start --engine frontier");
    let whole = knights(&saving(line, folder.path()));
    let mut files = saved(folder.path());
    files.pop_first();
    restore(folder.path(), &files);
    // A limit of 0 on the size of files fails every write, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 0; exec \"$@\"", "sh"]).arg(binary());
    let output = limited.args(saving(line, folder.path()).split_whitespace()).output().unwrap();
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot save progress"));
    assert_eq!(saved(folder.path()), files);
    assert_eq!(answer(&knights(&saving(line, folder.path()))), answer(&whole));
}

fn shards(line: &str, of: usize) -> Vec<String> {
    (0..of).map(|index| knights(&format!("{line} --shard {index}/{of}")).stdout).collect()
}

fn merged(texts: &[&str]) -> Run {
    let folder = tempdir().unwrap();
    let mut line = "merge --format json".to_owned();
    for (at, text) in texts.iter().enumerate() {
        let path = folder.path().join(format!("file{at}"));
        fs::write(&path, text).unwrap();
        line += &format!(" {}", path.display());
    }
    knights(&line)
}

#[test]
fn shards_from_unlike_machines_merge() {
    let (folder, line) = (tempdir().unwrap(), "count 6x8 --closed --distinct");
    let resumable = saving(&format!("{line} --shard 2/3"), folder.path());
    assert_eq!(knights(&resumable).json()["resumed"], false);
    let resumed = knights(&resumable);
    assert_eq!(resumed.json()["resumed"], true);
    let small = knights(&format!("{line} --shard 0/3 --threads 1 --memory 64MiB")).stdout;
    let pretty = format!("{:#}", knights(&format!("{line} --shard 1/3 --threads 3")).json());
    let whole = answer(&knights(&format!("{line} --format json")));
    assert_eq!(answer(&merged(&[&resumed.stdout, &small, &pretty])), whole);
    let joined = [small, pretty, resumed.stdout].concat();
    assert_eq!(
        answer(&knights_with(&["merge", "-", "--format", "json"], joined.as_bytes())),
        whole
    );
}

#[test]
fn a_saved_shard_is_checked_by_a_second_sweep_alone() {
    let folder = tempdir().unwrap();
    let line = saving("count 7x8 --closed --shard 1/3", folder.path());
    let check = format!("{line} --check");
    let (first, checked) = (knights(&line).json(), knights(&check).json());
    assert_eq!(checked["parts"], first["parts"]);
    assert!(checked["states"] != "0" && checked["states"] != first["states"], "{checked}");
    assert_eq!(knights(&check).json()["states"], "0");

    // A wrong sum, saved as if it had been counted.
    let sum = first["parts"][0]["sums"][0].as_str().unwrap();
    let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.to_string_lossy().contains("-units-")) {
        let text = fs::read_to_string(&path).unwrap();
        if !text.contains("check of") {
            let body = text[..text.len() - 15].replace(sum, "7");
            let checksum = crc32fast::hash(body.as_bytes());
            fs::write(path, format!("{body}crc32 {checksum:08x}\n")).unwrap();
        }
    }
    let failed = knights(&check);
    assert_eq!((failed.code, failed.stdout.as_str()), (1, ""), "{}", failed.stderr);
    assert!(failed.stderr.contains("the check failed"), "{}", failed.stderr);
}

#[test]
fn terms_of_odd_order_are_planned_checked_saved_and_shared_out() {
    let line = "count 3x15 --wrap cylinder --closed --distinct";
    let plan = knights(&format!("{line} --check --dry-run --format json")).json()["plan"].clone();
    let jobs: Vec<&str> = plan.as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let starting = |label| jobs.iter().filter(|job| job.starts_with(label)).count();
    // Shifts by 1, 3 and 5 columns, each alone and with a flip of the rows.
    assert!(starting("symmetry term") >= 3, "{jobs:?}");
    assert_eq!(starting("symmetry term"), starting("check of symmetry term"));

    let folder = tempdir().unwrap();
    let whole = knights(&saving(&format!("{line} --check"), folder.path()));
    let again = knights(&saving(&format!("{line} --check"), folder.path()));
    assert_eq!((answer(&again), work(&again)), (answer(&whole), 0));
    let parts = shards(line, 2);
    assert_eq!(answer(&merged(&[&parts[0], &parts[1]])), answer(&whole));
}

#[test]
fn merge_names_the_shards_at_fault() {
    let line = "count 6x6 --closed --engine frontier";
    let [a, b, c] = &shards(line, 3)[..] else { unreachable!() };
    let stray = |line: &str| knights(&format!("count 6x6 {line}")).stdout;
    let tampered = b.replace("\"sums\":[\"", "\"sums\":[\"1");
    let later = b.replace("\"knights_shard\":1", "\"knights_shard\":2");
    for (second, fault) in [
        (a.as_str(), "shard 0/3 is repeated"),
        (a, "missing shard 1/3"),
        (&tampered, "file1 is damaged"),
        (&b[..b.len() / 2], "file1 is damaged"),
        ("", "file1 is empty"),
        ("{\"count\": \"1\"}", "not written by"),
        (&later, "file1 has format 2"),
        (&stray("--closed --directed --shard 1/3"), "file1 answers another question"),
        (&stray("--closed --engine frontier --shard 1/4"), "file1 is one of 4 shards"),
        (&stray("--closed --engine dfs --shard 1/3"), "file1 was split by another engine"),
    ] {
        let run = merged(&[a, second, c]);
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(fault),
            "{fault}: {run:?}"
        );
    }
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    for _ in 0..40 {
        let mut bytes = b.clone().into_bytes();
        bytes[random.random_range(0..b.len() - 1)] ^= 1 << random.random_range(0..5);
        assert_eq!(merged(&[a, str::from_utf8(&bytes).unwrap(), c]).code, 2);
    }
}

#[test]
fn sharding_a_long_strip_draws_a_warning() {
    assert!(knights("count 5x60 --closed --shard 3/8").stderr.contains("gains little"));
    assert_eq!(knights("count 6x6 --closed --engine dfs --shard 3/8").stderr, "");
    // Slices that a small budget forces are no fault of the sharding.
    assert_eq!(knights("count 9x10 --closed --shard 0/8 --memory 8GiB --dry-run").stderr, "");
}

const FIXTURE_LAYER: &str = "count 3x400 --closed";
const FIXTURE_TABLE: &str = "table --rows 3 --columns 1..100 --closed";

/// Files that release 0.1.0 wrote. They are never to be written anew.
fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures/format-1").join(name)
}

#[test]
fn checkpoints_of_format_1_resume() {
    for (name, line) in [
        ("search", "count 5x6 --by-start"),
        ("starts", "count 5x6 --by-start --engine frontier"),
        ("slices", "count 6x6 --closed --distinct"),
        ("layer", FIXTURE_LAYER),
        ("table", FIXTURE_TABLE),
    ] {
        let (folder, whole) = (tempdir().unwrap(), knights(&format!("{line} --format json")));
        restore(folder.path(), &saved(&fixture(name)));
        let resumed = knights(&saving(line, folder.path()));
        assert_eq!((answer(&resumed), resumed.stderr.as_str()), (answer(&whole), ""), "{name}");
        assert!(resumed.json()["resumed"] == true && work(&resumed) < work(&whole), "{resumed:?}");
    }
}

#[test]
fn shards_of_format_1_merge() {
    for (name, line) in [
        ("search.jsonl", "count 5x5 --by-start"),
        ("starts.jsonl", "count 4x5 --by-start --engine frontier"),
        ("sweep.jsonl", "count 6x6 --closed --distinct"),
        ("cylinder.jsonl", "count 3x9 --wrap cylinder --closed --distinct"),
    ] {
        let run = merged(&[&fs::read_to_string(fixture(name)).unwrap()]);
        assert_eq!(answer(&run), answer(&knights(&format!("{line} --format json"))), "{name}");
    }
}
