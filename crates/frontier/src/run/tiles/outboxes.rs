//! The output that a thread gathers for each bin, until there is enough to store.
//!
//! All of it lies in one list, in pieces. With a `Vec` for each bin, the allocator wastes as much again,
//! where no account can see it.

use std::ops::Range;

use crate::Error;
use crate::counts::list::List;
use crate::run::account::{Charge, Memory, held};

/// A new piece has room for this share of what its outbox holds, within these bytes.
const ROOM_SHARE: usize = 4;
const ROOM_BYTES: (usize, usize) = (128, 16 << 10);
const CHARGED_AT_ONCE: u64 = 64 << 10;

#[derive(Default)]
struct Outbox {
    pieces: Vec<Range<usize>>,
    /// The free bytes after the last piece.
    room: usize,
    len: usize,
}

#[derive(Default)]
pub(super) struct Outboxes {
    bytes: List<u8>,
    boxes: Vec<Outbox>,
    unstored: u64,
    /// What the lists of pieces took when they were last measured.
    listed: u64,
    charge: Charge,
}

impl Outboxes {
    pub(super) fn set_number(&mut self, outboxes: usize) {
        self.boxes.resize_with(outboxes, Outbox::default);
    }

    /// The bytes in all of them.
    pub(super) fn unstored(&self) -> u64 {
        self.unstored
    }

    /// Adds to an outbox what `append` appends to a list, which is at most about `most_bytes`.
    #[inline]
    pub(super) fn post(
        &mut self,
        outbox: usize,
        most_bytes: usize,
        memory: &dyn Memory,
        append: impl FnOnce(&mut List<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (bytes, outbox) = (&mut self.bytes, &mut self.boxes[outbox]);
        let start = bytes.len();
        let most = (start + most_bytes + ROOM_BYTES.1) as u64 + self.listed;
        memory.raise(&mut self.charge, most.next_multiple_of(CHARGED_AT_ONCE))?;
        append(bytes)?;
        let len = bytes.len() - start;
        let moved = len.min(outbox.room);
        (outbox.len, self.unstored) = (outbox.len + len, self.unstored + len as u64);
        if let Some(last) = outbox.pieces.last_mut() {
            bytes.copy_within(start..start + moved, last.end);
            (last.end, outbox.room) = (last.end + moved, outbox.room - moved);
        }
        let rest = start..start + len - moved;
        if !rest.is_empty() {
            bytes.copy_within(start + moved.., start);
            outbox.room = (outbox.len / ROOM_SHARE).clamp(ROOM_BYTES.0, ROOM_BYTES.1);
            bytes.truncate(rest.end);
            bytes.lengthen(outbox.room);
            outbox.pieces.push(rest);
        } else {
            bytes.truncate(start);
        }
        Ok(())
    }

    /// The pieces of each outbox.
    pub(super) fn contents(&self) -> impl Iterator<Item = impl Iterator<Item = &[u8]>> {
        let bytes = &*self.bytes;
        self.boxes.iter().map(move |own| own.pieces.iter().map(move |piece| &bytes[piece.clone()]))
    }

    /// Charges what they really take.
    pub(super) fn settle(&mut self, memory: &dyn Memory) -> Result<(), Error> {
        self.listed = self.boxes.iter().map(|outbox| held(&outbox.pieces)).sum();
        memory.set(&mut self.charge, self.bytes.bytes() + self.listed)
    }

    /// Empties them, and gives up their memory if that is over `kept_bytes`.
    pub(super) fn clear(&mut self, kept_bytes: u64) {
        for outbox in &mut self.boxes {
            outbox.pieces.clear();
            (outbox.room, outbox.len) = (0, 0);
        }
        self.bytes.clear();
        self.unstored = 0;
        if self.bytes.bytes() > kept_bytes {
            self.bytes = List::default();
            self.charge.lower(self.listed);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::run::account::Account;

    #[test]
    fn outboxes_behave_as_vecs_and_are_charged_for_all_that_they_touch() {
        const LIMIT: u64 = 64 << 20;
        let (account, mut random) = (Account::new(LIMIT), ChaCha8Rng::seed_from_u64(1));
        let mut outboxes = Outboxes::default();
        for round in 0..60 {
            let mut plain = vec![Vec::new(); random.random_range(1..20)];
            outboxes.set_number(plain.len());
            for _ in 0..random.random_range(0..300) {
                let (at, bits) = (random.random_range(0..plain.len()), random.random_range(0..17));
                let mut posted = vec![0u8; random.random_range(1..=1 << bits)];
                random.fill(&mut posted[..]);
                plain[at].extend_from_slice(&posted);
                let append = |bytes: &mut List<u8>| {
                    bytes.extend_from_slice(&posted);
                    Ok(())
                };
                outboxes.post(at, posted.len(), &account, append).unwrap();
                assert!(account.charge(LIMIT - outboxes.bytes.bytes() + 1).is_err());
            }
            assert!(outboxes.contents().map(|it| Vec::from_iter(it).concat()).eq(plain.clone()));
            assert_eq!(outboxes.unstored(), plain.concat().len() as u64);
            outboxes.settle(&account).unwrap();
            let is_kept = round % 3 > 0;
            outboxes.clear(if is_kept { LIMIT } else { 0 });
            assert!(is_kept || account.charge(LIMIT - outboxes.listed).is_ok());
        }
    }
}
