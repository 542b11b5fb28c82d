//! Which command, which build and what time a result comes from.

use std::env;
use std::time::SystemTime;

use knights_report::Provenance;

pub(crate) fn now() -> Provenance {
    let quoted = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+=/.,:@".contains(c);
        match !word.is_empty() && word.chars().all(is_plain) {
            true => format!(" {word}"),
            false => format!(" '{}'", word.replace('\'', r"'\''")),
        }
    };
    Provenance {
        command: "knights".to_owned() + &env::args_os().skip(1).map(quoted).collect::<String>(),
        commit: option_env!("KNIGHTS_COMMIT").map(str::to_owned),
        date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
    }
}
