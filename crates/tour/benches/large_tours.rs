//! Prints the time and peak memory of building and verifying large closed tours.
//!
//! `cargo bench -p knights-tour --bench large_tours`, or with sizes after `--`.

use std::error::Error;
use std::io::{self, Write};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use knights_board::{Board, Piece, Unwatched};
use knights_tour::{Attempt, Request, verify};

const BUILT: [&str; 3] = ["1000x1000", "3000x3000", "10000x10000"];
const VERIFIED: [&str; 2] = ["1000x1000", "3000x3000"];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // `cargo test --all-targets` runs this too, but without the flag.
    let benchmarking = words.pop_if(|word| *word == "--bench").is_some();
    let (built, verified) = match &words[..] {
        [work @ ("build" | "verify"), size] => return measure(work, size),
        _ if !benchmarking => return Ok(()),
        [] => (&BUILT[..], &VERIFIED[..]),
        sizes => (sizes, sizes),
    };
    writeln!(
        io::stdout(),
        "| Work | Board | Seconds | ns a square | Peak MB |\n|---|---|---|---|---|"
    )?;
    for (work, sizes) in [("build", built), ("verify", verified)] {
        for size in sizes {
            // A process has only one peak, so each measurement gets its own.
            if !Command::new(env::current_exe()?).args([work, size]).status()?.success() {
                return Err(format!("could not {work} {size}").into());
            }
        }
    }
    Ok(())
}

fn measure(work: &str, size: &str) -> Result<(), Box<dyn Error>> {
    let board: Board = size.parse()?;
    let started = Instant::now();
    let verdict = Request::new(&board, &Piece::knight()).closed(true).find(&Unwatched);
    let mut seconds = started.elapsed().as_secs_f64();
    let reason = verdict.reason();
    let tour = verdict.into_tour().ok_or(reason)?;
    let mut is_right = tour.squares().len() == board.square_count();
    if work == "verify" {
        let attempt = Attempt::from(&tour);
        let started = Instant::now();
        is_right = verify(&attempt).tour().is_some_and(|tour| tour.is_closed());
        seconds = started.elapsed().as_secs_f64();
    }
    if !is_right {
        return Err("the tour is wrong".into());
    }
    let nanoseconds = seconds * 1e9 / board.square_count() as f64;
    let peak = peak_bytes().map_or("-".to_owned(), |bytes| (bytes / 1_000_000).to_string());
    Ok(writeln!(io::stdout(), "| {work} | {size} | {seconds:.4} | {nanoseconds:.1} | {peak} |")?)
}

/// Known on Linux only.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
