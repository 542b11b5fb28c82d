//! Counts, receipts and predictions, as text and as JSON.

use std::path::Path;

use bytesize::ByteSize;
use knights_board::{Square, Wrap};
use knights_census::{BigUint, Engine, Kind, Prediction, Receipt, Report};
use serde_json::{Map, Value, json};

use crate::args::Format;
use crate::args::question::{heading, question_json};
use crate::failure::Failure;
use crate::io::output::{self, grouped, json_grid, plural, text_grid};

/// A grid that nobody asked for is shown only if it has no more columns than this.
const MAX_UNASKED_COLUMNS: u32 = 16;
/// The most jobs that a prediction in text lists.
const MAX_PLAN_LINES: usize = 24;

pub(crate) fn write_report(
    report: &Report,
    format: Format,
    path: Option<&Path>,
) -> Result<(), Failure> {
    match format {
        Format::Text => output::write(path, report_text(report)),
        Format::Json => output::write_json(path, &report_json(report).into()),
    }
}

/// The count from a square, out of a report's list.
pub(crate) fn count_at(counts: &[(Square, BigUint)], square: Square) -> &BigUint {
    &counts[counts.partition_point(|(other, _)| *other < square)].1
}

fn report_text(report: &Report) -> String {
    let question = &report.question;
    let mut text = format!("{}{}\n", heading(question), grouped(&report.count));
    if let Some(reason) = &report.reason {
        text += &format!("There is none: {reason}.\n");
    }
    let one_end = question.from.is_some() != question.to.is_some();
    if question.kind == Kind::Closed && (one_end || question.by_start) {
        text += "A closed tour passes through every square, so every start gives the same count.\n";
    }
    if let Some(fixed) = &report.fixed {
        text += &format!("\nUndirected tours fixed by each symmetry ({}):\n", group(report));
        let rows: Vec<_> =
            fixed.iter().map(|(name, count)| (name.to_string(), grouped(count))).collect();
        let left = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let right = rows.iter().map(|(_, count)| count.len()).max().unwrap_or(0);
        text.extend(rows.iter().map(|(name, count)| format!("  {name:left$}  {count:>right$}\n")));
    }
    let welcome = report.count.bits() > 0
        && !question.distinct
        && question.board.columns() <= MAX_UNASKED_COLUMNS;
    if let Some(counts) = report.by_start.as_ref().filter(|_| question.by_start || welcome) {
        let grid = text_grid(&question.board, |square| grouped(count_at(counts, square)));
        text += &format!("\nDirected tours from each square:\n{grid}");
    }
    text + &receipt_text(&report.receipt)
}

fn group(report: &Report) -> String {
    let question = &report.question;
    let motions = match question.board.wrap() {
        Wrap::None => "rotations and reflections",
        _ => "rotations, reflections and shifts",
    };
    let ends = usize::from(question.from.is_some()) + usize::from(question.to.is_some());
    let constrained = !(question.required.is_empty() && question.forbidden.is_empty())
        || ends > usize::from(question.kind == Kind::Closed);
    format!("the board's {motions}{}", if constrained { " that keep the constraints" } else { "" })
}

/// The lines that follow a result, if there is anything to say.
pub(crate) fn receipt_text(receipt: &Receipt) -> String {
    let lines = [
        receipt.shards.map(|shards| format!("Merged from {}.\n", plural(shards, "shard"))),
        receipt.resumed.then(|| "Resumed from a checkpoint.\n".to_owned()),
        receipt.checked_by.as_ref().map(|route| format!("Checked: {route} agrees.\n")),
    ];
    lines.into_iter().flatten().collect()
}

fn report_json(report: &Report) -> Map<String, Value> {
    let question = &report.question;
    let mut fields = question_json(question);
    fields.insert("count".into(), report.count.to_string().into());
    if let Some(counts) = &report.by_start {
        let grid = json_grid(&question.board, |square| count_at(counts, square).to_string().into());
        fields.insert("by_start".into(), grid);
    }
    if let Some(reason) = &report.reason {
        fields.insert("reason".into(), reason.as_str().into());
    }
    if let Some(fixed) = &report.fixed {
        let terms = fixed.iter().map(|(symmetry, count)| {
            json!({"symmetry": symmetry.to_string(), "count": count.to_string()})
        });
        let terms: Value = terms.collect();
        let symmetry = json!({"group": group(report), "order": fixed.len(), "fixed": terms});
        fields.insert("symmetry".into(), symmetry);
    }
    fields.insert("convention".into(), question.convention().into());
    fields.extend(receipt_json(&report.receipt));
    fields
}

pub(crate) fn receipt_json(receipt: &Receipt) -> Map<String, Value> {
    let work = |amount: u64, engines: &[Engine]| {
        let used = amount > 0 || receipt.engine.is_some_and(|engine| engines.contains(&engine));
        used.then(|| amount.to_string())
    };
    let seconds = |seconds: f64| (seconds * 1e6).round() / 1e6;
    let mut fields = object(json!({
        "engine": engine_name(receipt.engine),
        "plan": receipt.plan,
        "slices": receipt.slices,
        "states": work(receipt.states, &[Engine::Frontier, Engine::Plain]),
        "nodes": work(receipt.nodes, &[Engine::Dfs]),
        "seconds": seconds(receipt.seconds),
        "cpu_seconds": seconds(receipt.cpu_seconds),
        "earlier_cpu_seconds": (receipt.resumed && receipt.shards.is_none())
            .then(|| seconds(receipt.earlier_cpu_seconds)),
        "peak_memory": receipt.peak_memory,
        "threads": receipt.threads,
        "shards": receipt.shards,
        "resumed": receipt.resumed,
        "checked": receipt.checked_by.is_some(),
        "checked_by": receipt.checked_by,
        "version": env!("CARGO_PKG_VERSION"),
    }));
    fields.retain(|_, value| !value.is_null());
    fields
}

pub(crate) fn prediction_text(prediction: &Prediction) -> String {
    let mut text = format!("Engine: {}\nPlan:\n", engine_name(prediction.engine));
    text.extend(prediction.plan.iter().take(MAX_PLAN_LINES).map(|line| format!("  {line}\n")));
    if prediction.plan.len() > MAX_PLAN_LINES {
        text += &format!("  and {} more\n", prediction.plan.len() - MAX_PLAN_LINES);
    }
    let (memory, budget) = (ByteSize(prediction.memory), ByteSize(prediction.budget));
    text += &format!(
        "Slices: {}\nPredicted memory: {memory}, with a budget of {budget}\nPredicted time: {}\n",
        grouped(prediction.slices),
        prediction.core_time()
    );
    text.extend(prediction.refusal.iter().map(|why| format!("It would be refused: {why}.\n")));
    text
}

pub(crate) fn prediction_json(prediction: &Prediction) -> Map<String, Value> {
    object(json!({
        "engine": engine_name(prediction.engine),
        "plan": prediction.plan,
        "slices": prediction.slices,
        "predicted_memory": prediction.memory,
        "memory_budget": prediction.budget,
        // JSON has no infinity.
        "predicted_cpu_seconds": prediction.cpu_seconds.min(f64::MAX),
        "refusal": prediction.refusal,
        "version": env!("CARGO_PKG_VERSION"),
    }))
}

fn engine_name(engine: Option<Engine>) -> String {
    engine.map_or_else(|| "none".to_owned(), |engine| engine.to_string())
}

/// The fields of a JSON object.
pub(crate) fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value { fields } else { Map::new() }
}
