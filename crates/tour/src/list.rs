use knights_board::Watcher;
use knights_census::{Error, Kind, Question, TourList};

use crate::{Request, Verdict};

/// The list of a question's tours, or else the reason why there is none. Where the list's own
/// order gets lost, it begins with the tour that a [`Request`] finds.
pub fn list(question: &Question, watcher: &dyn Watcher) -> Result<Result<TourList, String>, Error> {
    let tours = question.graph(watcher)?;
    if let Some(reason) = tours.obstacle() {
        return Ok(Err(reason));
    }
    watcher.check()?;
    let mut list = TourList::new(tours)?;
    watcher.check()?;
    if list.gets_lost(watcher) && !watcher.should_stop() {
        let mut guide = question.clone();
        // On a board, a tour that could close is quicker to find, and leads near to those that cannot.
        if guide.conditions.kind == Kind::StrictlyOpen && guide.place.as_board().is_some() {
            guide.conditions.kind = Kind::Open;
        }
        match Request::from_question(guide).find(watcher) {
            Verdict::Found { tour, .. } => list.follow(tour.squares()),
            Verdict::Impossible { reason } => return Ok(Err(reason)),
            Verdict::Unknown { .. } => {}
        }
    }
    Ok(Ok(list))
}
