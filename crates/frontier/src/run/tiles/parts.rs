//! One stage shared among processes. Each part takes a run of the bins, and leaves a file to say that it
//! has finished. A process never does another part's work: it names the parts that must run first.

use std::collections::BTreeSet;

use super::ledger::{Bin, Ledger};
use super::{Run, Saves};
use crate::plan::layout::Layout;
use crate::plan::method::Method;
use crate::run::executor::Executor;
use crate::run::saved::files::Kind;
use crate::{Error, Part, PartFault, Tally};

impl Executor<'_> {
    /// The first part lays the stages out `afresh`, and leaves a `memo` for the later ones.
    pub(crate) fn count_part(
        &self,
        part: Part,
        afresh: impl FnOnce() -> Result<Method, Error>,
        memo: impl FnOnce() -> Option<Vec<u64>>,
    ) -> Result<Tally, Error> {
        let files = self.files.expect("parts share a shelf");
        let layouts = files.layouts()?;
        if layouts.len() > 1 {
            return Err(PartFault::OtherLayout.into());
        }
        let (layout, stored, needs) = match self.stored(&layouts) {
            Some((layout, id)) => (layout, Some(id), None),
            None => {
                let Method { stages, forecast, .. } = afresh()?;
                let layout = Layout::new(self.course, &self.course.aim.units, stages);
                (layout.expect("the planner's stages are sound"), None, Some(forecast))
            }
        };
        let (stage, stages) = (part.stage as usize, layout.stages.len() as u64);
        if part.stage >= stages || part.index >= part.of {
            return Err(PartFault::NoSuchStage { stages }.into());
        } else if layout.stages.iter().any(|stage| stage.aim.positions.is_empty()) {
            return Err(PartFault::Rearranged.into());
        } else if let Some(needs) = needs.filter(|needs| needs.memory > self.limits.memory) {
            return Err(Error::Memory { needed: needs.memory });
        } else if let Some(needs) = needs.filter(|needs| needs.disk > self.limits.disk) {
            return Err(Error::Disk { needed: needs.disk });
        }

        let mut run = Run::new(*self, layout, stored, Saves::Parts)?;
        let bins = run.share(part)?;
        let name = run.ledger().name(Kind::Memo);
        if !files.names()?.contains(&name) {
            memo().map_or(Ok(()), |memo| files.save(name, &memo))?;
        }
        let lacking = run.work(stage, bins)?;
        if !lacking.is_empty() {
            run.warn_of_damage(stage);
            return Err(run.strike_back(lacking, part.of).into());
        }
        files.save(run.ledger().name(Kind::Part(part)), &[])?;
        let mut tally = Tally::default();
        run.add_to(&mut tally);
        Ok(tally)
    }
}

impl Run<'_> {
    /// The undone bins of a part, if it may run now.
    fn share(&self, part: Part) -> Result<Vec<u32>, PartFault> {
        let (ledger, stage) = (self.ledger(), part.stage as usize);
        if let Some(of) = parts_of(&ledger, stage).filter(|&of| of != part.of) {
            return Err(PartFault::OtherSplit { of });
        }
        let own = self.layout.stages[stage].part(part.index, part.of);
        let bins = Vec::from_iter(ledger.undone(stage).into_iter().filter(|bin| own.contains(bin)));
        if bins.is_empty() && ledger.parts.contains(&part) {
            return Err(PartFault::Repeated);
        }
        // Stages go strictly in turn, even where one does not feed the next.
        let inputs = self.layout.inputs[stage].iter().map(|link| link.stage);
        for earlier in inputs.chain(stage.checked_sub(1)) {
            let of = parts_of(&ledger, earlier);
            if of.is_some() || !ledger.undone(earlier).is_empty() {
                self.missing(&ledger, earlier, of.unwrap_or(part.of)).map_or(Ok(()), Err)?;
            }
        }
        Ok(bins)
    }

    /// Refuses to finish a stage that was begun in parts and lacks some.
    pub(super) fn check_parts(&self, stage: usize) -> Result<(), PartFault> {
        let ledger = self.ledger();
        let missing = parts_of(&ledger, stage).and_then(|of| self.missing(&ledger, stage, of));
        missing.map_or(Ok(()), Err)
    }

    fn missing(&self, ledger: &Ledger, stage: usize, of: u64) -> Option<PartFault> {
        let of_stage = ledger.parts.iter().filter(|part| part.stage == stage as u64);
        let finished: BTreeSet<u64> = of_stage.map(|part| part.index).collect();
        let undone = BTreeSet::from_iter(ledger.undone(stage));
        let is_missing = |index: &u64| {
            let bins = self.layout.stages[stage].part(*index, of);
            !finished.contains(index) || undone.range(bins).next().is_some()
        };
        let parts: Vec<u64> = (0..of).filter(is_missing).collect();
        (!parts.is_empty()).then_some(PartFault::Missing { stage: stage as u64, parts, of })
    }

    /// Strikes out these bins, and the makers of any input that they no longer have. Names the parts
    /// that must run first.
    fn strike_back(&self, bins: Vec<Bin>, of: u64) -> PartFault {
        let (mut ledger, mut bins) = (self.ledger(), BTreeSet::from_iter(bins));
        let mut earliest = 0;
        while let Some(bin) = bins.pop_last() {
            let lost = ledger.inputs(bin).into_iter().filter(|input| !self.stock.has(input.file));
            bins.extend(lost.map(|input| input.maker()));
            ledger.strike(bin);
            earliest = bin.0;
        }
        let of = parts_of(&ledger, earliest).unwrap_or(of);
        self.missing(&ledger, earliest, of).expect("one of its bins was just struck out")
    }
}

/// The number of parts in which a stage was begun.
fn parts_of(ledger: &Ledger, stage: usize) -> Option<u64> {
    ledger.parts.iter().find(|part| part.stage == stage as u64).map(|part| part.of)
}
