//! Keeps the system's allocator from hoarding what a budget takes to be free.

/// glibc gives each thread an arena, which keeps freed memory for that thread alone. As work moves
/// between threads, each arena grows to its own peak: `sample 8x8 --closed --memory 200MiB` takes
/// 280 MiB with three, and 166 MiB with one. Large buffers that grow within an arena also leave holes
/// in it, so a small budget has them mapped apart. Call this before any thread starts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn fit_to(budget: u64) {
    const BUDGET_AN_ARENA: u64 = 512 << 20;
    let set = |setting, value| {
        // SAFETY: it takes only numbers, and no other thread is yet running to read the setting.
        #[expect(unsafe_code, reason = "the standard library has no way to tune the allocator")]
        unsafe {
            libc::mallopt(setting, value);
        }
    };
    let arenas = (budget / BUDGET_AN_ARENA).clamp(1, u16::MAX.into()) as libc::c_int;
    set(libc::M_ARENA_MAX, arenas);
    if arenas == 1 {
        set(libc::M_MMAP_THRESHOLD, 1 << 20);
        set(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn fit_to(_budget: u64) {}
