//! `knights table`

use std::ops::RangeInclusive;

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use knights_board::{Piece, Stopped, Watcher, Wrap};
use knights_census::{Census, Place, Question};
use knights_report::counts::{DryRun, FinishedPart, Sizes, Table, TableForm};
use knights_report::front::{Attempted, Spelling, Typed};

use crate::advice::{FLAGS, failure};
use crate::args::counting::CountArgs;
use crate::args::question::ConditionArgs;
use crate::args::{BoardArgs, Format, General, WrapName};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, Output};
use crate::io::progress::Progress;
use crate::io::provenance;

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
#[command(group = ArgGroup::new("sizes").args(["columns", "squares", "cells"]).required(true))]
pub(crate) struct Arguments {
    /// The rows of every board
    #[arg(long, value_name = "N", conflicts_with = "squares")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    rows: Option<u32>,
    /// The numbers of columns, both bounds included, such as 1..40
    #[arg(long, value_name = "A..B", requires = "rows", value_parser = parse_range)]
    columns: Option<RangeInclusive<u32>>,
    /// The numbers of cells, which are taken column by column and each column from the top
    #[arg(long, value_name = "A..B", requires = "rows", value_parser = parse_range)]
    #[arg(conflicts_with = "wrap")]
    cells: Option<RangeInclusive<u32>>,
    /// Square boards with these sides, such as 1..7
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    squares: Option<RangeInclusive<u32>>,
    /// Take every Nth size
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    step: u32,
    /// Number the lines K, K+1, ... [default: each by its size]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    offset: Option<i32>,
    /// A name such as wazir or rook (see knights count --help), a leaper 1,4 or a compound 1,2+0,1
    #[arg(long, value_name = "PIECE", default_value = "knight")]
    piece: String,
    /// Let the first and last columns touch (cylinder), or the rows too (torus)
    #[arg(long)]
    wrap: Option<WrapName>,
    #[command(flatten)]
    tours: ConditionArgs,
    #[command(flatten)]
    counting: CountArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Begin a b-file with comments that say what it holds and how it was made
    #[arg(long)]
    header: bool,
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
    fn questions(&self, typed: &Typed, work: Attempted) -> Result<Vec<Question>, Failure> {
        let piece: Piece = self.piece.parse()?;
        let wrap = self.wrap.map_or(Wrap::None, Wrap::from);
        let question = |size: u32| {
            let board = self.sizes().board(size)?.with_wrap(wrap);
            Census::check_size(&board).map_err(|error| failure(error, work))?;
            Ok(typed.question(Place::Board(board, piece.clone()), &FLAGS)?)
        };
        let sizes = self.columns.iter().chain(&self.squares).chain(&self.cells).cloned();
        sizes.flat_map(|sizes| sizes.step_by(self.step as usize)).map(question).collect()
    }

    fn sizes(&self) -> Sizes {
        match (self.rows, &self.cells) {
            (None, _) => Sizes::Squares,
            (Some(rows), None) => Sizes::Columns(rows),
            (Some(rows), Some(_)) => Sizes::Cells(rows),
        }
    }
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let is_bfile = arguments.format == TableFormat::Bfile;
    if arguments.header && !is_bfile {
        return Err(Failure::BadInput("--header needs --format bfile".to_owned()));
    }
    let options = arguments.counting.options()?;
    let work = Attempted::Count { options: &options, sharded: false };
    let typed = Typed {
        modulus: arguments.counting.modulus,
        ..arguments.tours.typed(&BoardArgs::default())?
    };
    let questions = arguments.questions(&typed, work)?;
    let ends = [&typed.from[..], &typed.to];
    let table =
        Table { questions: &questions, sizes: arguments.sizes(), offset: arguments.offset, ends };
    let (format, form) = match arguments.format {
        TableFormat::Text => (Format::Text, TableForm::Text),
        TableFormat::Json => (Format::Json, TableForm::Json),
        TableFormat::Csv => (Format::Text, TableForm::Csv),
        TableFormat::Bfile => (Format::Text, TableForm::Bfile),
    };
    let path = general.output.as_deref();
    let progress = Progress::new(general.quiet).catching_signals();
    let census = Census::new(&options, &progress);
    if arguments.counting.dry_run {
        let prediction = census.predict_table(&questions).map_err(|error| failure(error, work))?;
        let result = DryRun::new(table.subject(), &prediction, |why| FLAGS.advised(why, work));
        output::show(path, format, &result)?;
        return Ok(Ending::Answer);
    }
    if let Some(part) = arguments.counting.part() {
        let report = census.table_part(&questions, part);
        let report = report.map_err(|error| progress.explain(failure(error, work)))?;
        drop(progress);
        output::show(path, format, &FinishedPart::new(table.subject(), part, &report))?;
        return Ok(Ending::Answer);
    }
    if is_bfile && arguments.step > 1 && arguments.offset.is_none() && questions.len() > 1 {
        progress.warn(
            "the numbers of a b-file's lines must rise by one; --offset K numbers them K, K+1, ...",
        );
    }
    let mut header = arguments.header.then(|| table.bfile_header(&provenance::now()));
    let mut out = Output::keeping(path)?;
    let mut written = Ok(());
    let outcome = census.table(&questions, &mut |at, count| {
        let row = header.take().unwrap_or_default() + &table.row_text(form, at, count);
        written = progress.suspend(|| out.push(&row).and_then(|()| out.flush()));
        if written.is_err() { Err(Stopped) } else { Ok(()) }
    });
    let outcome = outcome.map_err(|error| progress.explain(failure(error, work)));
    drop(progress);
    let end = table.end_text(form, outcome.as_ref().ok(), Some(&provenance::now()));
    written.and_then(|()| out.finish(&end, outcome.map(|_| Ending::Answer)))
}
