//! Runs a program under limits of time and memory, and measures it from outside.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use serde_json::Value;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::Wait4;

/// The exit code of `knights` for work that is out of reach.
const UNSETTLED: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) time: Duration,
    pub(crate) cpu: Option<Duration>,
    pub(crate) memory: Option<ByteSize>,
}

impl Limits {
    pub(crate) const fn wall(time: Duration) -> Limits {
        Limits { time, cpu: None, memory: None }
    }

    /// The limit that a running process has passed, in words.
    fn passed(&self, system: &mut System, process: u32, elapsed: Duration) -> Option<String> {
        if elapsed > self.time {
            return Some(format!("stopped after {} s", self.time.as_secs()));
        }
        if self.cpu.is_none() && self.memory.is_none() {
            return None;
        }
        let process = Pid::from_u32(process);
        let usage = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), true, usage);
        let process = system.process(process)?;
        let cpu =
            self.cpu.filter(|&cpu| Duration::from_millis(process.accumulated_cpu_time()) > cpu);
        let memory = self.memory.filter(|&memory| ByteSize(process.memory()) > memory);
        (cpu.map(|cpu| format!("stopped after {cpu:?} of CPU")))
            .or(memory.map(|memory| format!("stopped at {memory}")))
    }
}

pub(crate) enum Ending {
    Json(Value),
    Refused(String),
    OverLimit(String),
    Failed(String),
}

pub(crate) struct Measurement {
    pub(crate) ending: Ending,
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    pub(crate) peak: ByteSize,
}

impl Ending {
    /// The output of a run that had to finish.
    pub(crate) fn json(self) -> Result<Value> {
        match self {
            Ending::Json(json) => Ok(json),
            Ending::Refused(why) | Ending::OverLimit(why) | Ending::Failed(why) => {
                anyhow::bail!(why)
            }
        }
    }
}

pub(crate) fn measure(command: &mut Command, limits: Limits) -> Result<Measurement> {
    // Files, since a pipe that nobody reads would stall the program.
    let mut outputs = [tempfile::tempfile()?, tempfile::tempfile()?];
    command.stdin(Stdio::null()).stdout(outputs[0].try_clone()?).stderr(outputs[1].try_clone()?);
    let mut system = System::new();
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let mut passed_limit = None;
    let (ended, wall) = loop {
        if let Some(ended) = child.try_wait4()? {
            break (ended, started.elapsed());
        }
        let elapsed = started.elapsed();
        passed_limit = passed_limit.or_else(|| limits.passed(&mut system, child.id(), elapsed));
        if passed_limit.is_some() {
            child.kill()?;
        }
        // Looking less often as the run goes on keeps the wall time good to 1% or 0.5 ms.
        thread::sleep((elapsed / 100).clamp(Duration::from_micros(500), Duration::from_millis(50)));
    };
    let [stdout, stderr] = outputs.each_mut().map(|file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        anyhow::Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    });
    let (json, stderr) = (serde_json::from_str::<Value>(&stdout?), stderr?);
    let ending = match (passed_limit, ended.status.code(), json) {
        (Some(limit), ..) => Ending::OverLimit(limit),
        (_, Some(UNSETTLED), _) => Ending::Refused(stderr),
        (_, Some(0), Ok(json)) => Ending::Json(json),
        (_, Some(0), Err(error)) => Ending::Failed(format!("printed no JSON: {error}")),
        _ => Ending::Failed(format!("ended with {}: {stderr}", ended.status)),
    };
    let usage = ended.rusage;
    Ok(Measurement { ending, wall, cpu: usage.utime + usage.stime, peak: ByteSize(usage.maxrss) })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn ending(program: &str, arguments: &[&str], time: u64, memory: u64) -> Result<Value, String> {
        let limits = Limits {
            time: Duration::from_secs(time),
            cpu: Some(Duration::from_millis(200)),
            memory: Some(ByteSize(memory)),
        };
        let run = measure(Command::new(program).args(arguments), limits).unwrap();
        run.ending.json().map_err(|error| error.to_string())
    }

    #[test]
    fn limits_stop_a_run() {
        assert_eq!(ending("echo", &["7"], 60, u64::MAX), Ok(7.into()));
        assert_eq!(ending("sleep", &["60"], 0, u64::MAX).unwrap_err(), "stopped after 0 s");
        assert_eq!(ending("sleep", &["60"], 60, 1).unwrap_err(), "stopped at 1 B");
        let spin = ending("sh", &["-c", "while :; do :; done"], 60, u64::MAX);
        assert_eq!(spin.unwrap_err(), "stopped after 200ms of CPU");
        assert!(ending("sh", &["-c", "echo 7; exit 1"], 60, u64::MAX).is_err());
    }
}
