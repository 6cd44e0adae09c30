//! Works on the items of a list on every core, and hands the results over in the list's order.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

/// How far the work may get ahead, so that one slow item does not idle the other cores at once, and
/// the results that wait behind it do not fill the memory.
const ITEMS_AHEAD_PER_THREAD: usize = 8;

type Job<'a, Item, Done> = (&'a Item, SyncSender<Option<Done>>);

/// Calls `take` on this thread for each item in turn, with what `work` made of it ahead of time.
///
/// `take` gets None where `work` declined the item, or no thread could be started.
pub fn each<Item: Sync, Done: Send>(
    items: &[Item],
    work: impl Fn(&Item) -> Option<Done> + Sync,
    mut take: impl FnMut(&Item, Option<Done>),
) {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let (jobs, queue) = mpsc::channel();
    let queue = Mutex::new(queue);
    thread::scope(|scope| {
        let start = |_: &usize| {
            let worker = thread::Builder::new().spawn_scoped(scope, || work_through(&queue, &work));
            worker.is_ok()
        };
        let threads = (0..cores.min(items.len())).filter(start).count();
        let mut unsent = items.iter();
        let mut results = VecDeque::new();
        for item in items {
            let room = threads * ITEMS_AHEAD_PER_THREAD - results.len();
            for next in unsent.by_ref().take(room) {
                let (sender, result) = mpsc::sync_channel(1);
                // The queue outlives this loop, so this cannot fail.
                let _ = jobs.send((next, sender));
                results.push_back(result);
            }
            let done = results.pop_front().and_then(|result| result.recv().ok());
            take(item, done.flatten());
        }
        drop(jobs);
    });
}

fn work_through<Item, Done>(
    queue: &Mutex<Receiver<Job<Item, Done>>>,
    work: impl Fn(&Item) -> Option<Done>,
) {
    let next_job = || queue.lock().ok()?.recv().ok();
    while let Some((item, result)) = next_job() {
        let _ = result.send(work(item));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_come_in_order_and_the_work_stays_only_so_far_ahead() {
        let most_ahead = thread::available_parallelism().unwrap().get() * ITEMS_AHEAD_PER_THREAD;
        let items = Vec::from_iter(0..most_ahead * 20);
        let taken = AtomicUsize::new(0);
        let lead = |item: &usize| Some((*item, item - taken.load(Ordering::SeqCst)));
        each(&items, lead, |item, done| {
            let (of_item, lead) = done.unwrap();
            assert_eq!(
                (of_item, taken.fetch_add(1, Ordering::SeqCst)),
                (*item, *item)
            );
            assert!(lead <= most_ahead, "{lead}");
        });
        assert_eq!(taken.into_inner(), items.len());
    }
}
