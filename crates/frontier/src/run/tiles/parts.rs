//! One stage shared among processes. Each part takes a run of the bins, and leaves a file to say that it
//! has finished. A process never does another part's work: it names the parts that must run first.

use std::collections::BTreeSet;

use super::files::Kind;
use super::ledger::{Bin, Ledger};
use super::{Files, Run, Staged};
use crate::plan::layout::Layout;
use crate::plan::method::Allotment;
use crate::plan::staging::lay_out;
use crate::{Error, Limits, Part, PartFault, Tally};

impl Staged<'_> {
    /// The layout that parts follow, unless one is stored.
    pub(crate) fn layout_for_parts(&self) -> Layout {
        lay_out(self.course, Limits { disk: u64::MAX, durable: true, ..self.limits })
    }

    /// Leaves a `memo` for later parts, if there is none.
    pub(crate) fn count_part(
        &self,
        part: Part,
        files: Files,
        memo: &dyn Fn() -> Option<Vec<u64>>,
    ) -> Result<Tally, Error> {
        let layouts = files.layouts()?;
        if layouts.len() > 1 {
            return Err(PartFault::OtherLayout.into());
        }
        let stored = self.stored(&layouts);
        let layout = stored.clone().unwrap_or_else(|| self.layout_for_parts());
        let (stage, stages) = (part.stage as usize, layout.stages.len() as u64);
        if part.stage >= stages || part.index >= part.of {
            return Err(PartFault::NoSuchStage { stages }.into());
        }
        let roomy = Limits { disk: u64::MAX, durable: true, ..self.limits };
        let needs = Allotment::new(self.course, &layout, roomy).forecast;
        if needs.memory > self.limits.memory {
            return Err(Error::Memory { needed: needs.memory });
        } else if needs.disk > self.limits.disk && stored.is_none() {
            return Err(Error::Disk { needed: needs.disk });
        }

        let mut run = Run::new(*self, &layout, true)?;
        let bins = run.share(part)?;
        let name = run.depot.name(Kind::Memo);
        if !files.names()?.contains(&name) {
            memo().map_or(Ok(()), |memo| files.save(name, &memo))?;
        }
        let lacking = run.work(stage, bins)?;
        if !lacking.is_empty() {
            run.warn_of_damage(stage);
            return Err(run.strike_back(lacking, part.of).into());
        }
        files.save(run.depot.name(Kind::Part(part)), &[])?;
        let mut tally = Tally::default();
        run.add_to(&mut tally);
        Ok(tally)
    }
}

impl Run<'_> {
    /// The undone bins of a part, if it may run now.
    fn share(&self, part: Part) -> Result<Vec<u32>, PartFault> {
        let (ledger, stage) = (self.depot.ledger(), part.stage as usize);
        if let Some(of) = parts_of(&ledger, stage).filter(|&of| of != part.of) {
            return Err(PartFault::OtherSplit { of });
        }
        let own = self.depot.layout.stages[stage].part(part.index, part.of);
        let bins = Vec::from_iter(ledger.undone(stage).into_iter().filter(|bin| own.contains(bin)));
        if bins.is_empty() && ledger.parts.contains(&part) {
            return Err(PartFault::Repeated);
        }
        // Stages go strictly in turn, even where one does not feed the next.
        let inputs = self.depot.layout.inputs[stage].into_iter().flatten();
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
        let ledger = self.depot.ledger();
        let missing = parts_of(&ledger, stage).and_then(|of| self.missing(&ledger, stage, of));
        missing.map_or(Ok(()), Err)
    }

    fn missing(&self, ledger: &Ledger, stage: usize, of: u64) -> Option<PartFault> {
        let of_stage = ledger.parts.iter().filter(|part| part.stage == stage as u64);
        let finished: BTreeSet<u64> = of_stage.map(|part| part.index).collect();
        let undone = BTreeSet::from_iter(ledger.undone(stage));
        let is_missing = |index: &u64| {
            let bins = self.depot.layout.stages[stage].part(*index, of);
            !finished.contains(index) || undone.range(bins).next().is_some()
        };
        let parts: Vec<u64> = (0..of).filter(is_missing).collect();
        (!parts.is_empty()).then_some(PartFault::Missing { stage: stage as u64, parts, of })
    }

    /// Strikes out these bins, and the makers of any input that they no longer have. Names the parts
    /// that must run first.
    fn strike_back(&self, bins: Vec<Bin>, of: u64) -> PartFault {
        let (mut ledger, mut bins) = (self.depot.ledger(), BTreeSet::from_iter(bins));
        let mut earliest = 0;
        while let Some(bin) = bins.pop_last() {
            bins.extend(ledger.lost_makers(bin));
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
