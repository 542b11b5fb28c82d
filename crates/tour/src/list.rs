use knights_board::Watcher;
use knights_census::{Error, Question, TourList};

use crate::{Request, Verdict};

/// The list of a question's tours, or else the reason why there is none. Where the list's own
/// order gets lost, it begins with the tour that a [`Request`] finds.
pub fn list(question: &Question, watcher: &dyn Watcher) -> Result<Result<TourList, String>, Error> {
    let tours = question.graph_watched(watcher)?;
    if let Some(reason) = tours.obstacle() {
        return Ok(Err(reason));
    }
    watcher.check()?;
    let mut list = TourList::new(tours, question.is_directed());
    watcher.check()?;
    if list.gets_lost(watcher) && !watcher.should_stop() {
        // For a strictly open list, a tour that could close still leads near to those that cannot.
        let guide = question.clone().closed(question.is_closed());
        match Request::from_question(guide).find(watcher) {
            Verdict::Found { tour, .. } => list.follow(tour.squares()),
            Verdict::Impossible { reason } => return Ok(Err(reason)),
            Verdict::Unknown { .. } => {}
        }
    }
    Ok(Ok(list))
}
