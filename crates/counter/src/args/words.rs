//! Puts the words of a command line into the form that clap reads: the command first.

use std::ffi::OsString;

use clap::Command;
use knights_board::BoardError;

use crate::failure::Failure;

const DEFAULT_COMMAND: &str = "count";

/// `words` with their command at the front, or `count` if they have none.
pub(crate) fn arrange(words: Vec<OsString>, program: &Command) -> Result<Vec<OsString>, Failure> {
    if words.is_empty() {
        let advice = "nothing to do; try knights 5x5, or see knights --help";
        return Err(Failure::BadInput(advice.to_owned()));
    }
    let mut words = join_spaced_sizes(words).into_iter().peekable();
    let mut arranged = Vec::new();
    let (mut first_bare, mut about_program) = (None, false);
    while let Some(mut word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        if text == "--" {
            arranged.push(word);
            break;
        } else if is_negative(&word) {
            return Err(BoardError::Size(text).into());
        } else if takes_value(program, &text) {
            // Clap would read `-1` as an option, and not let the option's own parser refuse it.
            if let Some(value) = words.next_if(is_negative) {
                word.extend(["=".into(), value]);
            } else {
                arranged.extend([word].into_iter().chain(words.next()));
                continue;
            }
        } else if !text.starts_with('-') {
            first_bare.get_or_insert(arranged.len());
        } else if arranged.is_empty() {
            about_program = ["-h", "--help", "-V", "--version"].contains(&text.as_str());
        }
        arranged.push(word);
    }
    arranged.extend(words);
    match first_bare {
        Some(at) if could_be_command(&arranged[at]) => arranged[..=at].rotate_right(1),
        _ if about_program => {}
        _ => arranged.insert(0, DEFAULT_COMMAND.into()),
    }
    Ok(arranged)
}

/// Any plain word passes, so that clap can suggest the command that was meant.
fn could_be_command(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    text.starts_with(char::is_alphabetic) && !text.contains(|c: char| c.is_ascii_digit())
}

fn is_negative(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'9', ..])
}

/// Whether `word` is an option, of any command, that the next word belongs to.
fn takes_value(program: &Command, word: &str) -> bool {
    let commands = [program].into_iter().chain(program.get_subcommands());
    commands.flat_map(Command::get_arguments).any(|option| {
        let long = option.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long));
        let short = option.get_short().is_some_and(|short| word == format!("-{short}"));
        (long || short) && option.get_action().takes_values()
    })
}

/// Makes one word of a size that was typed as `5 x 6` without quotes.
fn join_spaced_sizes(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let is_size = |three: &[OsString]| {
        is_digit(three[0].as_encoded_bytes().last())
            && matches!(three[1].to_str(), Some("x" | "X" | "×"))
            && is_digit(three[2].as_encoded_bytes().first())
    };
    while let Some(at) = words.windows(3).position(is_size) {
        let size = words.drain(at..at + 3).collect();
        words.insert(at, size);
    }
    words
}
