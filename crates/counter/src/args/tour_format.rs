//! The forms of a stream of tours.

use clap::ValueEnum;
use knights_report::counts::TourForm;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum TourFormat {
    /// Numbered grids
    #[default]
    Text,
    /// A tour a line: a1 b3 c1 ...
    Moves,
    /// A JSON object a line
    Jsonl,
    /// One JSON array of those objects
    Json,
}

impl From<TourFormat> for TourForm {
    fn from(format: TourFormat) -> TourForm {
        match format {
            TourFormat::Text => TourForm::Text,
            TourFormat::Moves => TourForm::Moves,
            TourFormat::Jsonl => TourForm::JsonLines,
            TourFormat::Json => TourForm::Json,
        }
    }
}
