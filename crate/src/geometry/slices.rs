//! Long work that can stop and go on later, so that a page stays alive while a large shape is built.
//!
//! Such work is an `async fn` that awaits nothing but [`pause`]. There is no executor and no waker: [`finish`] runs it to
//! its end at once, and a `Job` runs it a slice at a time. Both run the same code, so they give the same bits.

use std::future::poll_fn;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Items, such as triangles, between two pauses. They take about a millisecond, and a pause next to nothing.
pub(crate) const SLICE: usize = 1 << 14;

/// Ends a slice.
pub(crate) fn pause() -> impl Future<Output = ()> {
    let mut paused = false;
    poll_fn(move |_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending })
}

/// Gives `work` each slice of `0..count` in turn, and pauses after it. Every slice starts at a multiple of four.
pub(crate) async fn in_slices(count: usize, work: &mut dyn FnMut(Range<usize>)) {
    let mut start = 0;
    while start < count {
        work(start..count.min(start + SLICE));
        start += SLICE;
        pause().await;
    }
}

fn resume<T>(work: Pin<&mut dyn Future<Output = T>>) -> Poll<T> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

pub(crate) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = resume(work.as_mut()) {
            return result;
        }
    }
}

/// Work that its caller runs a slice at a time.
#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
pub(crate) enum Job<T> {
    Running(Pin<Box<dyn Future<Output = T>>>),
    Done(T),
}

#[cfg(all(feature = "bindings", target_arch = "wasm32"))]
impl<T> Job<T> {
    pub fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self::Running(Box::pin(work))
    }

    /// Runs one slice. True once there is no more to do.
    pub fn advance(&mut self) -> bool {
        if let Self::Running(work) = self {
            let Poll::Ready(result) = resume(work.as_mut()) else { return false };
            *self = Self::Done(result);
        }
        true
    }

    /// Runs whatever is left.
    pub fn finish(mut self) -> T {
        loop {
            match self {
                Self::Running(_) => self.advance(),
                Self::Done(result) => return result,
            };
        }
    }
}
