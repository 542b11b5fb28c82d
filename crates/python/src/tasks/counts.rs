//! Counts, predictions and estimates.

use std::time::{Duration, Instant};

use knights_census::{BigUint, Census, Effort, Options, Prediction, Receipt};
use knights_report::counts::{Count, DryRun, Estimation, GraphCount, Subject};

use crate::advice::Asked;
use crate::fault::{Fault, Outcome};
use crate::job::Work;
use crate::keywords::Keywords;
use crate::question::{Posed, options};
use crate::value::Value;

const ESTIMATE_TIME: Duration = Duration::from_secs(10);

pub(super) fn count(keywords: &Keywords, work: &Work) -> Outcome {
    let posed = Posed::new(keywords, work)?;
    let options = options(keywords)?;
    let census = Census::new(&options, work);
    let refused = |error| Fault::of_census(error, Asked::Count);
    let result = Value::record().with("place", posed.place());
    work.answer(match &posed {
        Posed::Board(question) => {
            let report = census.count(question).map_err(refused)?;
            let shown = Count::new(&report);
            let result =
                result.with("text", shown.to_string()).with("title", shown.heat_map_title());
            drop(shown);
            let starts = report.by_start.filter(|_| question.by_start);
            let term = |(symmetry, count): (knights_board::Symmetry, BigUint)| {
                Value::List(vec![symmetry.to_string().into(), count.into()])
            };
            result
                .with("count", report.count)
                .with("convention", question.convention())
                .with("reason", report.reason)
                .with("starts", starts.map(|it| Value::list(it.into_iter().map(|(_, n)| n))))
                .with("pairs", report.pairs.map(|it| pairs(it, |at| question.board.name(at))))
                .with("fixed", report.fixed.map(|it| Value::list(it.into_iter().map(term))))
                .with("receipt", receipt(&report.receipt))
        }
        Posed::Graph(graph) => {
            let question = &graph.question;
            let report = census.count_graph(question).map_err(refused)?;
            let text = GraphCount::new(graph, &report).to_string();
            result
                .with("text", text)
                .with("count", report.count)
                .with("convention", question.statement().to_string())
                .with("reason", report.reason)
                .with("starts", report.by_start.filter(|_| question.by_start).map(Value::list))
                .with("pairs", report.pairs.map(|it| pairs(it, |at| question.name(at))))
                .with("receipt", receipt(&report.receipt))
        }
    })
}

fn pairs<T: Copy>(pairs: Vec<([T; 2], BigUint)>, name: impl Fn(T) -> String) -> Value {
    let named = |([a, b], count): ([T; 2], BigUint)| {
        Value::List(vec![name(a).into(), name(b).into(), count.into()])
    };
    Value::list(pairs.into_iter().map(named))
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

pub(super) fn predict(keywords: &Keywords, work: &Work) -> Outcome {
    let posed = Posed::new(keywords, work)?;
    let options = options(keywords)?;
    let census = Census::new(&options, work);
    let prediction = match &posed {
        Posed::Board(question) => census.predict(question, None),
        Posed::Graph(graph) => census.predict_graph(&graph.question, None),
    };
    let prediction = prediction.map_err(|error| Fault::of_census(error, Asked::Count))?;
    work.answer(predicted(subject(&posed), &prediction))
}

pub(super) fn predicted(subject: Subject, prediction: &Prediction) -> Value {
    let refusal = prediction.refused.as_ref().map(|it| Fault::of_refusal(it, Asked::Count));
    Value::shown(&DryRun::new(subject, prediction, |why| Asked::Count.advised(why)))
        .with("engine", prediction.engine.map(|engine| engine.to_string()))
        .with("memory", prediction.memory)
        .with("disk", prediction.disk)
        .with("cpu_seconds", prediction.cpu_seconds)
        .with("refusal", refusal)
}

pub(super) fn estimate(keywords: &Keywords, work: &Work) -> Outcome {
    let posed = Posed::new(keywords, work)?;
    let effort = match (keywords.get("samples")?, keywords.seconds("seconds")?) {
        (Some(_), Some(_)) => return Err(Fault::invalid("give samples or seconds, not both")),
        (Some(samples), None) => Effort::Samples(samples),
        (None, time) => Effort::Time(time.unwrap_or(ESTIMATE_TIME)),
    };
    let seed = keywords.get("seed")?.unwrap_or(0);
    let options = Options::default();
    let census = Census::new(&options, work);
    let started = Instant::now();
    let found = match &posed {
        Posed::Board(question) => census.estimate(question, effort, seed),
        Posed::Graph(graph) => census.estimate_graph(&graph.question, effort, seed),
    }?;
    let seconds = started.elapsed().as_secs_f64();
    let result = Value::shown(&Estimation::new(subject(&posed), &found, seed, seconds))
        .with("log10_estimate", found.log10)
        .with("log10_low", found.log10_low)
        .with("log10_high", found.log10_high);
    work.answer(result)
}

fn subject(posed: &Posed) -> Subject {
    match posed {
        Posed::Board(question) => Subject::new(question),
        Posed::Graph(graph) => Subject::of_graph(graph),
    }
}
