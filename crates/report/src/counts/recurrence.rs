use std::collections::BTreeMap;
use std::fmt::{self, Display};

use knights_board::words::{grouped, plural};
use knights_census::{BigInt, BigUint, Growth, Recurrence, Sizes};
use serde::Serialize;

use super::Subject;
use super::receipt::ReceiptFields;
use crate::AsText;

/// A family's recurrence and generating function.
#[derive(Serialize)]
pub struct StripRecurrence<'a> {
    #[serde(flatten)]
    subject: Subject,
    /// The size of `a(1)`, under the name of what grows.
    #[serde(flatten)]
    first: BTreeMap<&'static str, u32>,
    step: u32,
    order: usize,
    coefficients: Vec<AsText<&'a BigInt>>,
    first_terms: Vec<AsText<&'a BigUint>>,
    numerator: Vec<AsText<&'a BigInt>>,
    denominator: Vec<AsText<BigInt>>,
    proven: bool,
    terms: usize,
    terms_to_prove: Option<u64>,
    #[serde(flatten)]
    receipt: ReceiptFields<'a>,
}

impl<'a> StripRecurrence<'a> {
    /// The result that shows a recurrence.
    pub fn new(found: &'a Recurrence) -> StripRecurrence<'a> {
        let Recurrence { family, step, .. } = found;
        let first = &family.first;
        let sizes = [0, 1, 2].map(|at| u64::from(family.first_size) + at * u64::from(*step));
        let listed = |member: &dyn Fn(u64) -> String| sizes.map(member).join(", ") + ", ...";
        let numbers = listed(&|size| size.to_string());
        let (field, members) = match family.growth {
            Growth::Boards(Sizes::Columns(rows), ..) => {
                ("first_columns", listed(&|columns| format!("{rows}x{columns}")))
            }
            Growth::Boards(Sizes::Rows(columns), ..) => {
                ("first_rows", listed(&|rows| format!("{rows}x{columns}")))
            }
            Growth::Boards(..) => (
                "first_cells",
                format!("{numbers} cells of {}", plural(first.board().rows(), "row")),
            ),
            Growth::Layers(_) => ("first_layers", format!("{numbers} layers")),
        };
        let negated = found.coefficients.iter().map(|coefficient| match first.modulus {
            Some(modulus) => (modulus - coefficient) % modulus,
            None => -coefficient,
        });
        StripRecurrence {
            subject: Subject::of_family(family, members, " for n = 1, 2, 3, ..."),
            first: [(field, family.first_size)].into(),
            step: *step,
            order: found.coefficients.len(),
            coefficients: found.coefficients.iter().map(AsText).collect(),
            first_terms: found.first_terms.iter().map(AsText).collect(),
            numerator: found.numerator.iter().map(AsText).collect(),
            denominator: [1.into()].into_iter().chain(negated).map(AsText).collect(),
            proven: found.is_proven(),
            terms: found.terms,
            terms_to_prove: found.terms_to_prove,
            receipt: ReceiptFields::new(&found.receipt),
        }
    }
}

impl Display for StripRecurrence<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = plural(self.terms, "term");
        write!(out, "{}Order {}", self.subject, grouped(self.order))?;
        match self.terms_to_prove {
            _ if self.proven => writeln!(out, ", proven by {terms}."),
            Some(needed) => {
                writeln!(
                    out,
                    ", not proven: it fits {terms}, and {} would prove it.",
                    grouped(needed)
                )
            }
            None => writeln!(out, ", not proven: it fits {terms}."),
        }?;
        let rule = sum(self.coefficients.iter().map(|it| it.0), |at| format!("a(n-{})", at + 1));
        writeln!(out, "\na(n) = {rule} for n > {}", self.first_terms.len())?;
        if !self.first_terms.is_empty() {
            let first = Vec::from_iter(self.first_terms.iter().map(|term| term.0.to_string()));
            writeln!(out, "First terms: {}", first.join(", "))?;
        }
        let power = |at| match at {
            0 => String::new(),
            1 => "x".to_owned(),
            _ => format!("x^{at}"),
        };
        let numerator = sum(self.numerator.iter().map(|it| it.0), power);
        let denominator = sum(self.denominator.iter().map(|it| &it.0), power);
        write!(out, "G.f.: ({numerator})/({denominator})\n{}", self.receipt)
    }
}

/// A sum as the OEIS writes it: `1 - 6*x + x^3`.
fn sum<'a>(factors: impl Iterator<Item = &'a BigInt>, symbol: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (at, factor) in factors.enumerate().filter(|(_, factor)| factor.bits() > 0) {
        text += match (text.is_empty(), *factor < BigInt::ZERO) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match (factor.magnitude(), symbol(at)) {
            (size, symbol) if symbol.is_empty() => size.to_string(),
            (size, symbol) if size.bits() == 1 => symbol,
            (size, symbol) => format!("{size}*{symbol}"),
        };
    }
    if text.is_empty() { "0".to_owned() } else { text }
}
