//! One step for a run of patterns: each finds its few sources, and adds up their counts.
//!
//! Most patterns have only a few counts, so their cost is that of the branches that the processor
//! guesses wrong. The sources of a block of patterns are therefore found one choice at a time, by
//! loops that hardly branch, and patterns of up to three pairs are added up in one uniform way.

use multiversion::multiversion;

use crate::Error;
use crate::counts::list::List;
use crate::counts::needs;
use crate::counts::one_limb::most_added;
use crate::counts::pairing::{Op, PAIRINGS, Tip};
use crate::counts::residue::{reduce, residue};
use crate::counts::sums::Sums;
use crate::counts::vector::Packed;
use crate::patterns::step::{Choice, Step, pairs_in};
use crate::run::account::{Charge, Memory};
use crate::run::layer::{Buffer, Contents};

/// A block has room for about this many sources.
const BLOCK_SOURCES: usize = 2048;
/// So many targets have a bit each in one word.
const RUN: usize = 64;
/// Up to this many pairs, the sums fit a few registers.
const FEW_PAIRS: usize = 3;
const FEW_CELLS: usize = 16;
/// More than the numbers that a tip of such a pattern, or of its sources, can have.
const TIP_NUMBERS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Source {
    chunk: u32,
    at: u32,
    choice: u32,
}

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Puller {
    sums: Sums,
    charge: Charge,
    /// For each pattern of the block, a row of sources, and how much of the row is in use.
    sources: Vec<Source>,
    found: Vec<u32>,
    cursors: Vec<Cursor>,
    /// By the source's pairs and the two tips, the image of each rank; empty until first needed.
    tables: Vec<&'static [u16]>,
}

impl Puller {
    /// Fills `built` with those of `targets` that get a count from `chunks`. All are in order.
    pub(crate) fn pull(
        &mut self,
        step: &Step,
        chunks: &[Contents],
        targets: &[u64],
        built: &mut Buffer,
        memory: &dyn Memory,
    ) -> Result<(), Error> {
        built.clear();
        if !chunks.is_empty() && !step.choices.is_empty() {
            pull(self, step, chunks, targets, built, memory)?;
        }
        Ok(())
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn pull(
    space: &mut Puller,
    step: &Step,
    chunks: &[Contents],
    targets: &[u64],
    built: &mut Buffer,
    memory: &dyn Memory,
) -> Result<(), Error> {
    let Puller { sums, charge, sources, found, cursors, tables } = space;
    let row = step.choices.len();
    let block = (BLOCK_SOURCES / row).max(1);
    sources.resize(sources.len().max(block * row), Source::default());
    tables.resize((FEW_PAIRS + 2) * 4 * TIP_NUMBERS * TIP_NUMBERS, &[]);
    cursors.clear();
    cursors.resize(row, Cursor::default());
    let mut vectors = Vec::with_capacity(row.min(BLOCK_SOURCES));
    for targets in targets.chunks(block) {
        found.clear();
        found.resize(targets.len(), 0);
        for (number, (choice, cursor)) in (0..).zip(step.choices.iter().zip(&mut *cursors)) {
            let mut own = *cursor;
            for (first, run) in (0..).step_by(RUN).zip(targets.chunks(RUN)) {
                let mut places = reached(choice, run);
                while places != 0 {
                    let target = first + places.trailing_zeros() as usize;
                    places &= places - 1;
                    let hit = own.seek(chunks, choice.undone(targets[target]));
                    let source =
                        Source { chunk: own.chunk as u32, at: own.at as u32, choice: number };
                    sources[target * row + found[target] as usize] = source;
                    found[target] += u32::from(hit);
                }
            }
            *cursor = own;
        }
        for ((&target, &found), sources) in targets.iter().zip(&*found).zip(sources.chunks(row)) {
            let (pairs, sources) = (pairs_in(target), &sources[..found as usize]);
            if sources.is_empty() || (pairs == 0 && Some(target) != step.whole) {
                continue;
            }
            let start = built.words.len();
            let mut packed = None;
            if (1..=FEW_PAIRS).contains(&pairs) {
                packed = add_few(step, chunks, sources, target, tables, &mut built.words);
            }
            let packed = match packed {
                Some(packed) => packed,
                None => {
                    vectors.clear();
                    let mut bound = 0;
                    for source in sources {
                        let (chunk, at) = (&chunks[source.chunk as usize], source.at as usize);
                        let op =
                            step.choices[source.choice as usize].op(chunk.patterns[at], target);
                        let vector = chunk.vector(at);
                        bound += most_added(op, vector.pairs, chunk.span(at).bound);
                        vectors.push((op, vector));
                    }
                    let mut own_scratch = None;
                    if let Some(needs) = needs::of_sum(&vectors, bound, pairs) {
                        built.expect(needs.words, memory)?;
                        match needs.is_kept {
                            true => memory.raise(charge, needs.scratch_bytes)?,
                            false => own_scratch = Some(memory.charge(needs.scratch_bytes)?),
                        }
                    }
                    match own_scratch {
                        None => sums.pack(&vectors, bound, pairs, &mut built.words),
                        Some(_) => {
                            Sums::default().pack_alone(&vectors, bound, pairs, &mut built.words)
                        }
                    }
                }
            };
            if packed.states == 0 {
                built.words.truncate(start);
            } else if let (Some(modulus), u32::MAX) = (step.modulus, packed.bound) {
                let packed = reduce(&mut built.words, start, pairs, packed, modulus);
                built.close(target, packed);
            } else {
                built.close(target, packed);
            }
        }
        built.settle(memory)?;
        memory.set(charge, sums.bytes())?;
    }
    Ok(())
}

/// A bit for each of a run of targets that `choice` can lead to.
#[inline(always)]
fn reached(choice: &Choice, targets: &[u64]) -> u64 {
    let mut places = 0;
    for (place, &target) in targets.iter().enumerate() {
        places |= u64::from(choice.leads_to(target)) << place;
    }
    places
}

/// One choice's sources ascend with its targets, so each choice has a cursor.
#[derive(Clone, Copy, Default)]
struct Cursor {
    chunk: usize,
    at: usize,
}

impl Cursor {
    /// Moves on to the first pattern that is not below `wanted`, and says whether that is it.
    #[inline(always)]
    fn seek(&mut self, chunks: &[Contents], wanted: u64) -> bool {
        // Each seek waits for the last, and a few plain comparisons end sooner than a vector's.
        const WINDOW: usize = 4;
        loop {
            let patterns = &chunks[self.chunk].patterns[self.at..];
            if let Some(window) = patterns.first_chunk::<WINDOW>() {
                if window[WINDOW - 1] < wanted {
                    self.at += WINDOW;
                    continue;
                }
                let is_below = |&pattern: &u64| usize::from(pattern < wanted);
                let below: usize = window[..WINDOW - 1].iter().map(is_below).sum();
                self.at += below;
                return window[below % WINDOW] == wanted;
            }
            if let Some(below) = patterns.iter().position(|&pattern| pattern >= wanted) {
                self.at += below;
                return patterns[below] == wanted;
            }
            if self.chunk + 1 == chunks.len() {
                return false;
            }
            *self = Cursor { chunk: self.chunk + 1, at: 0 };
        }
    }
}

/// Appends the dense sum for a target of few pairs, unless a count needs more than one limb.
#[inline(always)]
fn add_few(
    step: &Step,
    chunks: &[Contents],
    sources: &[Source],
    target: u64,
    tables: &mut [&'static [u16]],
    words: &mut List<u32>,
) -> Option<Packed> {
    let mut cells = [0u64; FEW_CELLS];
    for source in sources {
        let (chunk, at) = (&chunks[source.chunk as usize], source.at as usize);
        let (pattern, span) = (chunk.patterns[at], chunk.span(at));
        if span.bound == u32::MAX {
            return None;
        }
        let tips = step.choices[source.choice as usize].tips(pattern, target);
        let table = table(tables, pairs_in(pattern), tips);
        let (stored, len) = (&chunk.words[..span.end as usize], span.len as usize);
        let (before, counts) = stored.split_at(stored.len() - len);
        let mut add =
            |image: u16, count: u32| cells[usize::from(image) % FEW_CELLS] += u64::from(count);
        if len == table.len() {
            table.iter().zip(counts).for_each(|(&image, &count)| add(image, count));
        } else {
            let ranks = &before[before.len() - len..];
            ranks.iter().zip(counts).for_each(|(&rank, &count)| add(table[rank as usize], count));
        }
    }
    let (start, len) = (words.len(), PAIRINGS[pairs_in(target)] as usize);
    cells[len] = 0;
    let bound =
        u32::try_from(cells.iter().fold(0, |bound, cell| bound | cell)).ok().or_else(|| {
            let modulus = step.modulus?;
            cells[..len].iter_mut().for_each(|cell| *cell = residue(*cell, modulus).into());
            Some(modulus)
        })?;
    let counts: [u32; FEW_CELLS] = std::array::from_fn(|rank| cells[rank] as u32);
    words.extend_from_slice(&counts);
    words.truncate(start + len);
    let states: u32 = counts.iter().map(|&count| u32::from(count != 0)).sum();
    Some(Packed { len, states: states as usize, bound })
}

#[inline(always)]
fn table(tables: &mut [&'static [u16]], pairs: usize, tips: [Tip; 2]) -> &'static [u16] {
    let digit = |tip: Tip| 2 * usize::from(tip.number) + usize::from(tip.was_loose);
    let table =
        &mut tables[(pairs * 2 * TIP_NUMBERS + digit(tips[0])) * 2 * TIP_NUMBERS + digit(tips[1])];
    if table.is_empty() {
        *table = Op::joining(tips).short_table(pairs).expect("few pairs have few ranks");
    }
    table
}
