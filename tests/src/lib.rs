//! Builds the `knights` binary and runs it as a user would.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use serde_json::Value;

/// The top of the workspace, as it was when this crate was compiled.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The binary, built on first use: Cargo builds it only for the tests of its own package.
/// `KNIGHTS_BINARY` names one to use instead, absolutely or from the top of the workspace.
pub fn binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| {
        if let Some(path) = env::var_os("KNIGHTS_BINARY") {
            return workspace().join(path);
        }
        // One package alone would select other features of the dependencies, and build them again.
        let build = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--workspace", "--bin", "knights"])
            .arg("--message-format=json-render-diagnostics")
            .current_dir(workspace())
            .output()
            .unwrap();
        assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
        String::from_utf8_lossy(&build.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .expect("cargo names the executable that it built")
    })
}

/// What one run of the binary did.
#[derive(Debug)]
pub struct Run {
    /// The exit code, or -1 after a signal.
    pub code: i32,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Run {
    /// Standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Runs `knights` with the words of `line` as its arguments.
pub fn knights(line: &str) -> Run {
    knights_with(&line.split_whitespace().collect::<Vec<_>>(), b"")
}

/// Runs `knights` with `arguments`, feeding it `input`.
pub fn knights_with(arguments: &[&str], input: &[u8]) -> Run {
    let mut child = Command::new(binary())
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A refusal may come before the input is read, and closes the pipe.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    output.into()
}

/// Runs a bash script in `folder`, with `knights` on its path and nothing to read.
pub fn shell(script: &str, folder: &Path) -> Run {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = [binary().parent().unwrap().into()].into_iter().chain(env::split_paths(&inherited));
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).env("PATH", env::join_paths(path).unwrap()).current_dir(folder);
    bash.stdin(Stdio::null()).output().unwrap().into()
}

/// Demands that `line` ends with `code`, no output and one line of error that holds `cause`.
#[track_caller]
pub fn assert_refused(line: &str, code: i32, cause: &str) {
    let run = knights(line);
    let one_line = run.stderr.starts_with("error: ") && run.stderr.lines().count() == 1;
    assert!(
        run.code == code && run.stdout.is_empty() && one_line && run.stderr.contains(cause),
        "knights {line}: expected exit code {code} and one line with {cause:?}, got {run:?}"
    );
}
