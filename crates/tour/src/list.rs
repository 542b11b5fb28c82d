use knights_board::Watcher;
use knights_census::{Error, GraphQuestion, Question, TourList};

use crate::{GraphRequest, Request, Verdict};

/// The list of a question's tours, or else the reason why there is none. Where the list's own
/// order gets lost, it begins with the tour that a [`Request`] finds.
pub fn list(question: &Question, watcher: &dyn Watcher) -> Result<Result<TourList, String>, Error> {
    if question.distinct || question.symmetry.is_some() {
        return Err(Error::Invalid("distinct or symmetric tours cannot be listed".to_owned()));
    }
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

/// [`list()`] for any graph.
pub fn list_graph(
    question: &GraphQuestion,
    watcher: &dyn Watcher,
) -> Result<Result<TourList<usize>, String>, Error> {
    if let Some(reason) = question.validated()?.obstacle() {
        return Ok(Err(reason));
    }
    let mut list = TourList::of_graph(question)?;
    if list.gets_lost(watcher) {
        match GraphRequest::new(question).try_find(watcher) {
            Ok(Verdict::Found { tour, .. }) => list.follow(&tour),
            Ok(Verdict::Impossible { reason }) => return Ok(Err(reason)),
            _ => {}
        }
    }
    Ok(Ok(list))
}
