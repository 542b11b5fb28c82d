//! `knights table`

use std::ops::RangeInclusive;

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use knights_board::{Stopped, Watcher};
use knights_census::{Census, Question};
use knights_report::counts::{DryRun, FinishedPart, Table, TableForm};
use knights_report::front::{Attempted, Extent, Spelling, Typed, TypedFamily};

use crate::advice::{FLAGS, failure};
use crate::args::counting::CountArgs;
use crate::args::family::{FOR_GRAPHS, FamilyArgs};
use crate::args::question::ConditionArgs;
use crate::args::{BoardArgs, Format, General};
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output::{self, Output};
use crate::io::progress::Progress;
use crate::io::provenance;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum TableFormat {
    #[default]
    Text,
    Json,
    /// With a header: n,rows,columns,count or n,layers,count
    Csv,
    /// An OEIS b-file: N COUNT
    Bfile,
}

#[derive(Args, Debug)]
#[command(group = ArgGroup::new("sizes").args(["columns", "squares", "cells", "layers"]).required(true))]
pub(crate) struct Arguments {
    /// The rows of every board, or their numbers if they grow, such as 1..40
    #[arg(long, value_name = "N|A..B", conflicts_with = "squares", value_parser = parse_span)]
    #[arg(conflicts_with_all = FOR_GRAPHS)]
    rows: Option<Span>,
    /// The numbers of columns, both bounds included, such as 1..40; or one, if the rows grow
    #[arg(long, value_name = "A..B|N", requires = "rows", value_parser = parse_span)]
    #[arg(conflicts_with_all = FOR_GRAPHS)]
    columns: Option<Span>,
    /// The numbers of cells, which are taken column by column and each column from the top
    #[arg(long, value_name = "A..B", requires = "rows", value_parser = parse_span)]
    #[arg(conflicts_with = "wrap", conflicts_with_all = FOR_GRAPHS)]
    cells: Option<Span>,
    /// Square boards with these sides, such as 1..7
    #[arg(long, value_name = "A..B", value_parser = parse_span, conflicts_with_all = FOR_GRAPHS)]
    squares: Option<Span>,
    /// The graph times a path of so many vertices; v:2 is vertex v of the second layer
    #[arg(long, value_name = "A..B", requires = "graph", value_parser = parse_span)]
    layers: Option<Span>,
    /// Take every Nth size
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    step: u32,
    /// Number the lines K, K+1, ... [default: each by its size]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    offset: Option<i32>,
    #[command(flatten)]
    family: FamilyArgs,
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

#[derive(Clone, Debug)]
enum Span {
    Number(u32),
    Range(RangeInclusive<u32>),
}

fn parse_span(text: &str) -> Result<Span, &'static str> {
    let separated = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    let (first, last) = separated.unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(number @ 1..), _) if separated.is_none() => Ok(Span::Number(number)),
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Span::Range(first..=last)),
        _ => Err("give a positive number, or two with the smaller first, such as 1..40"),
    }
}

impl Arguments {
    fn typed(&self, memory: Option<u64>) -> Result<TypedFamily, Failure> {
        let extent = |span: &Option<Span>| {
            Some(match span.clone()? {
                Span::Number(number) => Extent::One(number),
                // The last of so many sizes is sure to be refused.
                Span::Range(range) => Extent::Many(
                    range.step_by(self.step as usize).take(Question::MAX_SQUARES + 1).collect(),
                ),
            })
        };
        let [rows, columns, cells, squares, layers] =
            [&self.rows, &self.columns, &self.cells, &self.squares, &self.layers].map(extent);
        Ok(TypedFamily { rows, columns, cells, squares, layers, ..self.family.typed(memory)? })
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
    let family = arguments.typed(options.memory)?.table(&typed, &FLAGS);
    let (family, sizes) = family.map_err(|error| failure(error, work))?;
    let table = Table { family: &family, sizes: &sizes, offset: arguments.offset };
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
        let prediction =
            census.predict_table(table.series()).map_err(|error| failure(error, work))?;
        let result = DryRun::new(table.subject(), &prediction, |why| FLAGS.advised(why, work));
        output::show(path, format, &result)?;
        return Ok(Ending::Answer);
    }
    if let Some(part) = arguments.counting.part() {
        let report = census.table_part(table.series(), part);
        let report = report.map_err(|error| progress.explain(failure(error, work)))?;
        drop(progress);
        output::show(path, format, &FinishedPart::new(table.subject(), part, &report))?;
        return Ok(Ending::Answer);
    }
    if is_bfile && arguments.step > 1 && arguments.offset.is_none() && sizes.len() > 1 {
        progress.warn(
            "the numbers of a b-file's lines must rise by one; --offset K numbers them K, K+1, ...",
        );
    }
    let mut header = arguments.header.then(|| table.bfile_header(&provenance::now()));
    let mut out = Output::keeping(path)?;
    let mut written = Ok(());
    let outcome = census.table(table.series(), &mut |at, count| {
        let row = header.take().unwrap_or_default() + &table.row_text(form, at, count);
        written = progress.suspend(|| out.push(&row).and_then(|()| out.flush()));
        if written.is_err() { Err(Stopped) } else { Ok(()) }
    });
    let outcome = outcome.map_err(|error| progress.explain(failure(error, work)));
    drop(progress);
    let end = table.end_text(form, outcome.as_ref().ok(), Some(&provenance::now()));
    written.and_then(|()| out.finish(&end, outcome.map(|_| Ending::Answer)))
}
