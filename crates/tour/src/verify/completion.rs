use knights_board::Watcher;

use super::Report;
use crate::{Request, Unsettled, Verdict};

/// Whether an attempt can be carried on to a whole tour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completion {
    /// It can, or it is whole already.
    Possible,
    /// It cannot.
    #[non_exhaustive]
    Impossible {
        /// Why not.
        reason: String,
        /// How many of its first steps are known to lead to a tour; `None` if even the empty board
        /// is not known to have one.
        keep: Option<usize>,
        /// The fewest of its first steps that are known to lead to none. This is one more than
        /// `keep`, or 0 where the board has no tour, unless the search was stopped.
        hopeless: usize,
        /// What stopped the search for those steps, if anything.
        unsettled: Option<Unsettled>,
    },
    /// The search was stopped, or the board is too large for it.
    #[non_exhaustive]
    Unknown {
        /// Which of those.
        cause: Unsettled,
    },
}

impl Report {
    /// Searches for a way to finish [`Report::legal_part`], closed if the attempt is meant to be,
    /// and failing that for the last step from which there was one.
    pub fn completion(&self, watcher: &dyn Watcher) -> Completion {
        if self.tour().is_some() {
            return Completion::Possible;
        }
        let part = &self.legal_part;
        let ask = |length: usize| {
            let request = Request::new(part.board(), part.piece()).closed(self.must_close);
            let request = self.route.to.into_iter().fold(request.via(&self.route.via), Request::to);
            let start =
                if length == 0 { self.route.from.as_slice() } else { &part.squares()[..length] };
            request.prefix(start).exists(watcher)
        };
        let dead_end = self.dead_end().map(|reason| Verdict::Impossible { reason });
        let reason = match dead_end.unwrap_or_else(|| ask(self.length())) {
            Verdict::Impossible { reason } => reason,
            Verdict::Found { .. } => return Completion::Possible,
            Verdict::Unknown { cause } => return Completion::Unknown { cause },
        };
        // Long prefixes leave the least to search, so retreat in doubling strides before halving.
        let (mut keep, mut hopeless, mut stride) = (None, self.length(), 1);
        while keep.map_or(0, |keep| keep + 1) < hopeless {
            let length =
                keep.map_or(hopeless.saturating_sub(stride), |keep| hopeless.midpoint(keep));
            match ask(length) {
                Verdict::Impossible { .. } => (hopeless, stride) = (length, stride * 2),
                Verdict::Found { .. } => keep = Some(length),
                Verdict::Unknown { cause } => {
                    return Completion::Impossible {
                        reason,
                        keep,
                        hopeless,
                        unsettled: Some(cause),
                    };
                }
            }
        }
        Completion::Impossible { reason, keep, hopeless, unsettled: None }
    }
}
