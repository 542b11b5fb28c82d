//! Keeps the system's allocator from hoarding what a budget takes to be free.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) use glibc::fit_to;

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn fit_to(_budget: u64) {}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no way to tune the allocator")]
mod glibc {
    use std::thread;
    use std::time::{Duration, Instant};

    use knights_census::resident_memory;

    const BUDGET_AN_ARENA: u64 = 512 << 20;
    /// Past this share of the budget, freed pages go back to the system.
    const TIGHT_SHARE: f64 = 0.6;
    const SHORTEST_REST: Duration = Duration::from_millis(10);
    /// Trimming locks the arenas, so it rests this many times as long as it took.
    const REST_RATIO: u32 = 10;

    /// Call this before any thread starts.
    pub(crate) fn fit_to(budget: u64) {
        share_arenas(budget);
        // Without the thread the budget is only kept less surely.
        thread::Builder::new().stack_size(64 << 10).spawn(move || trim_while_tight(budget)).ok();
    }

    /// Each thread has an arena, which keeps freed memory for that thread alone. As work moves between
    /// threads, each arena grows to its own peak: `sample 8x8 --closed --memory 200MiB` takes 280 MiB
    /// with three, and 166 MiB with one. A small budget also has growing buffers mapped apart, which
    /// spares it their copies.
    fn share_arenas(budget: u64) {
        let arenas = (budget / BUDGET_AN_ARENA).clamp(1, u16::MAX.into()) as libc::c_int;
        // SAFETY: it takes only numbers, and no other thread is yet running to read the setting.
        let set = |setting, value| unsafe { libc::mallopt(setting, value) };
        set(libc::M_ARENA_MAX, arenas);
        if arenas == 1 {
            set(libc::M_MMAP_THRESHOLD, 1 << 20);
            set(libc::M_TRIM_THRESHOLD, 4 << 20);
        }
    }

    /// The holes that one layer leaves are too small for the buffers of the next. Left alone, they
    /// take `count 3x3x4 --memory 93MiB` to 103 MiB; trimmed, it takes 84.
    fn trim_while_tight(budget: u64) {
        loop {
            let start = Instant::now();
            if resident_memory().is_some_and(|bytes| bytes as f64 > budget as f64 * TIGHT_SHARE) {
                // SAFETY: it takes only a number, and locks each arena that it works on.
                unsafe { libc::malloc_trim(0) };
            }
            thread::sleep(SHORTEST_REST.max(start.elapsed() * REST_RATIO));
        }
    }
}
