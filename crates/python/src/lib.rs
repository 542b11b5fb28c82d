//! The compiled part of the Python package, `knights._native`.
//!
//! Python starts a job by the name of a task and its keywords, then polls it for results. The job
//! has threads of its own that never touch the interpreter, so signals, callbacks and warnings are
//! all handled by ordinary Python code between the polls.
#![cfg(feature = "module")]

mod advice;
mod bridge;
mod fault;
mod job;
mod keywords;
mod question;
mod tasks;
mod value;
