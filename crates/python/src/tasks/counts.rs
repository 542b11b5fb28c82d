//! Counts, predictions and estimates.

use std::time::{Duration, Instant};

use knights_census::{BigUint, Census, Effort, Options, Prediction, Receipt};
use knights_report::counts::{Count, DryRun, Estimation, Subject};
use knights_report::front::{Attempted, Spelling};

use crate::advice::InKeywords;
use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::Keywords;
use crate::question::{described, options, question};
use crate::value::Value;

const ESTIMATE_TIME: Duration = Duration::from_secs(10);

pub(super) fn count(keywords: &Keywords, work: &Running) -> Outcome {
    let (question, options) = (question(keywords, work)?, options(keywords)?);
    let report = Census::new(&options, work).count(&question);
    let report = report.map_err(|error| Fault::of_census(error, counting(&options)))?;
    let (place, shown) = (&question.place, Count::new(&report));
    let result = Value::record()
        .with("place", described(place))
        .with("text", shown.to_string())
        .with("title", place.as_board().map(|_| shown.heat_map_title()));
    drop(shown);
    let starts = report.by_start.filter(|_| question.by_start);
    let term = |(name, count): (String, BigUint)| Value::List(vec![name.into(), count.into()]);
    let pair = |([a, b], count): ([_; 2], BigUint)| {
        Value::List(vec![place.name(a).into(), place.name(b).into(), count.into()])
    };
    let result = result
        .with("count", report.count)
        .with("convention", question.convention())
        .with("reason", report.reason)
        .with("starts", starts.map(|it| Value::list(it.into_iter().map(|(_, n)| n))))
        .with("pairs", report.pairs.map(|it| Value::list(it.into_iter().map(pair))))
        .with("fixed", report.fixed.map(|it| Value::list(it.into_iter().map(term))))
        .with("receipt", receipt(&report.receipt));
    work.answer(result)
}

pub(super) fn counting(options: &Options) -> Attempted<'_> {
    Attempted::Count { options, sharded: false }
}

pub(super) fn receipt(receipt: &Receipt) -> Value {
    Value::record()
        .with("engine", receipt.engine.map(|engine| engine.to_string()))
        .with("plan", Value::list(receipt.plan.clone()))
        .with("slices", receipt.slices)
        .with("states", receipt.states)
        .with("nodes", receipt.nodes)
        .with("seconds", receipt.seconds)
        .with("cpu_seconds", receipt.cpu_seconds)
        .with("peak_memory", receipt.peak_memory)
        .with("peak_disk", receipt.peak_disk)
        .with("threads", receipt.threads)
        .with("resumed", receipt.resumed)
        .with("checked_by", receipt.checked_by.clone())
}

pub(super) fn predict(keywords: &Keywords, work: &Running) -> Outcome {
    let (question, options) = (question(keywords, work)?, options(keywords)?);
    let prediction = Census::new(&options, work).predict(&question, None);
    let prediction = prediction.map_err(|error| Fault::of_census(error, counting(&options)))?;
    work.answer(predicted(Subject::new(&question), &prediction, counting(&options)))
}

pub(super) fn predicted(subject: Subject, prediction: &Prediction, work: Attempted) -> Value {
    let refusal = prediction.refusal.as_ref().map(|it| Fault::of_refusal(it, work));
    Value::shown(&DryRun::new(subject, prediction, |why| InKeywords.advised(why, work)))
        .with("engine", prediction.engine.map(|engine| engine.to_string()))
        .with("memory", prediction.memory)
        .with("disk", prediction.disk)
        .with("cpu_seconds", prediction.cpu_seconds)
        .with("refusal", refusal)
}

pub(super) fn estimate(keywords: &Keywords, work: &Running) -> Outcome {
    let question = question(keywords, work)?;
    let effort = match (keywords.get("samples")?, keywords.seconds("seconds")?) {
        (Some(_), Some(_)) => return Err(Fault::invalid("give samples or seconds, not both")),
        (Some(samples), None) => Effort::Samples(samples),
        (None, time) => Effort::Time(time.unwrap_or(ESTIMATE_TIME)),
    };
    let seed = keywords.get("seed")?.unwrap_or(0);
    let options = Options::default();
    let census = Census::new(&options, work);
    let started = Instant::now();
    let found = census.estimate(&question, effort, seed)?;
    let seconds = started.elapsed().as_secs_f64();
    let result = Value::shown(&Estimation::new(Subject::new(&question), &found, seed, seconds))
        .with("log10_estimate", found.log10)
        .with("log10_low", found.log10_low)
        .with("log10_high", found.log10_high);
    work.answer(result)
}
