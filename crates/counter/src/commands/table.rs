//! `knights table`

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use knights_board::{Board, Piece, Stopped, Wrap};
use knights_census::{BigUint, Question, Receipt, predict_table, table};
use serde_json::{Map, Value, json};

use crate::args::counting::{CountArgs, check_writable};
use crate::args::question::{ConventionArgs, question_json};
use crate::args::{General, WrapName};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, grouped, plural};
use crate::io::progress::Progress;
use crate::report::{prediction_json, prediction_text, receipt_json, receipt_text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum TableFormat {
    #[default]
    Text,
    Json,
    /// With a header: n,rows,columns,count
    Csv,
    /// An OEIS b-file: N COUNT
    Bfile,
}

#[derive(Args, Debug)]
#[command(group = ArgGroup::new("sizes").args(["columns", "squares"]).required(true))]
pub(crate) struct Arguments {
    /// The rows of every board
    #[arg(long, value_name = "N", requires = "columns", conflicts_with = "squares")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    rows: Option<u32>,
    /// The numbers of columns, both bounds included, such as 1..40
    #[arg(long, value_name = "A..B", requires = "rows", value_parser = parse_range)]
    columns: Option<RangeInclusive<u32>>,
    /// Square boards with these sides, such as 1..7
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    squares: Option<RangeInclusive<u32>>,
    /// Take every Nth size
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    step: u32,
    /// Number the lines K, K+1, ... [default: each by its number of columns]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    offset: Option<i32>,
    /// knight, wazir, king, camel, zebra, giraffe, fiveleaper, a leaper 1,4 or a compound 1,2+0,1
    #[arg(long, value_name = "PIECE", default_value = "knight")]
    piece: String,
    /// Let the first and last columns touch (cylinder), or the rows too (torus)
    #[arg(long)]
    wrap: Option<WrapName>,
    #[command(flatten)]
    tours: ConventionArgs,
    #[command(flatten)]
    counting: CountArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let separated = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    let (first, last) = separated.unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give two positive numbers, the smaller first, such as 1..40"),
    }
}

impl Arguments {
    fn questions(&self) -> Result<Vec<Question>, Failure> {
        let piece: Piece = self.piece.parse()?;
        let wrap = self.wrap.map_or(Wrap::None, Wrap::from);
        let sizes = self.columns.iter().chain(&self.squares).cloned();
        let question = |size: u32| {
            let board = Board::rectangle(self.rows.unwrap_or(size), size)?.with_wrap(wrap);
            Question::check_size(&board)?;
            let mut question = self.tours.resolve(board, piece.clone())?;
            question.distinct = self.counting.distinct;
            Ok(question)
        };
        sizes.flat_map(|sizes| sizes.step_by(self.step as usize)).map(question).collect()
    }

    fn heading(&self, question: &Question) -> String {
        let mut parts = vec![match self.rows {
            Some(rows) => plural(rows, "row"),
            None => "Square boards".to_owned(),
        }];
        let wrap = self.wrap.and_then(|wrap| wrap.to_possible_value());
        parts.extend(wrap.map(|wrap| format!("wrapped as a {}", wrap.get_name())));
        parts.extend((!question.piece.is_knight()).then(|| question.piece.to_string()));
        format!("{}; {}\n", parts.join("; "), question.convention())
    }
}

fn table_json(question: &Question) -> Map<String, Value> {
    let mut fields = question_json(question);
    fields.shift_remove("board");
    fields.insert("convention".into(), question.convention().into());
    fields
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let (questions, options) = (arguments.questions()?, arguments.counting.options());
    let path = general.output.as_deref();
    check_writable(path)?;
    let progress = Progress::new(general.quiet).catching_signals();
    if arguments.counting.dry_run {
        let prediction = predict_table(&questions, &options, &progress)?;
        if arguments.format == TableFormat::Json {
            let mut fields = table_json(&questions[0]);
            fields.extend(prediction_json(&prediction));
            output::write_json(path, &fields.into())?;
        } else {
            output::write(path, arguments.heading(&questions[0]) + &prediction_text(&prediction))?;
        }
        return Ok(Ending::Answer);
    }
    let mut printer = Printer { arguments, questions: &questions, path, out: None };
    let mut failure = None;
    let outcome = table(&questions, &options, &progress, &mut |at, count| {
        failure = progress.suspend(|| printer.row(at, count)).err();
        if failure.is_some() { Err(Stopped) } else { Ok(()) }
    });
    drop(progress);
    failure.map_or_else(|| printer.finish(outcome.as_ref().ok()), Err)?;
    outcome.map(|_| Ending::Answer).map_err(|error| arguments.counting.failure(error))
}

struct Printer<'a> {
    arguments: &'a Arguments,
    questions: &'a [Question],
    path: Option<&'a Path>,
    /// Opened at the first row, so that a refusal leaves an old file as it was.
    out: Option<BufWriter<Box<dyn Write + Send>>>,
}

impl Printer<'_> {
    fn row(&mut self, at: usize, count: &BigUint) -> Result<(), Failure> {
        let (board, index) = (&self.questions[at].board, self.index(at));
        let mut text = if at == 0 { self.header() } else { String::new() };
        text += &match self.arguments.format {
            TableFormat::Text => {
                self.aligned(&index.to_string(), &board.to_string(), &grouped(count))
            }
            TableFormat::Csv => format!("{index},{},{},{count}\n", board.rows(), board.columns()),
            TableFormat::Bfile => format!("{index} {count}\n"),
            TableFormat::Json => {
                let (board, count) = (board.to_string(), count.to_string());
                let row = json!({"index": index, "board": board, "count": count});
                format!("{}\n{row}", if at == 0 { "" } else { "," })
            }
        };
        let out = match &mut self.out {
            Some(out) => out,
            None => self.out.insert(output::open(self.path)?),
        };
        out.write_all(text.as_bytes())?;
        Ok(out.flush()?)
    }

    fn index(&self, at: usize) -> i64 {
        match self.arguments.offset {
            Some(offset) => i64::from(offset) + at as i64,
            None => self.questions[at].board.columns().into(),
        }
    }

    fn header(&self) -> String {
        let first = &self.questions[0];
        match self.arguments.format {
            TableFormat::Text => {
                self.arguments.heading(first) + &self.aligned("n", "board", "count")
            }
            TableFormat::Csv => "n,rows,columns,count\n".to_owned(),
            TableFormat::Bfile => String::new(),
            TableFormat::Json => format!("{{{},\"rows\":[", members(table_json(first))),
        }
    }

    fn aligned(&self, index: &str, board: &str, count: &str) -> String {
        let last = self.questions.len() - 1;
        let left =
            [0, last].map(|at| self.index(at).to_string().len()).into_iter().max().unwrap_or(1);
        let middle = self.questions[last].board.to_string().len().max("board".len());
        format!("{index:>left$}  {board:>middle$}  {count}\n")
    }

    /// Ends the output. JSON stays valid when the table is cut short, and says that it was.
    fn finish(self, receipt: Option<&Receipt>) -> Result<(), Failure> {
        let Some(mut out) = self.out else { return Ok(()) };
        match (self.arguments.format, receipt) {
            (TableFormat::Text, Some(receipt)) => write!(out, "{}", receipt_text(receipt))?,
            (TableFormat::Json, Some(receipt)) => {
                writeln!(out, "\n],\"complete\":true,{}}}", members(receipt_json(receipt)))?;
            }
            (TableFormat::Json, None) => writeln!(out, "\n],\"complete\":false}}")?,
            _ => {}
        }
        Ok(out.flush()?)
    }
}

/// An object's JSON without its braces.
fn members(fields: Map<String, Value>) -> String {
    let json = Value::from(fields).to_string();
    json[1..json.len() - 1].to_owned()
}
