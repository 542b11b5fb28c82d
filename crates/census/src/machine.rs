//! What the machine has free, and what the process has used. Whatever a system does not tell,
//! as a browser tells nothing, is left out.

use std::fs;
use std::path::Path;

use knights_board::Instant;

use crate::Receipt;

/// The budget where the system says nothing about its memory.
const UNKNOWN_MEMORY: u64 = 2 << 30;
/// Version 1 of cgroups shows a number past this where there is no limit.
const NO_LIMIT: u64 = 1 << 62;

/// The files of a memory cgroup.
struct Cgroup {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The fields of `memory.stat` for the page cache, which counts as usage but gives way.
    cache: [&'static str; 2],
}

/// Past `memory.high` a process is not killed, but all but stopped.
const CGROUP_V2: Cgroup = Cgroup {
    mount: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache: ["inactive_file", "active_file"],
};
const CGROUP_V1: Cgroup = Cgroup {
    mount: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache: ["total_inactive_file", "total_active_file"],
};

/// The default memory budget in bytes: most of what the machine, the process's cgroups and its
/// own limits leave free.
pub fn default_memory() -> u64 {
    let machine = Some(system::available_memory()).filter(|&bytes| bytes > 0);
    let cgroup = cgroup_room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    let free =
        [machine, cgroup, process_room(&read("/proc/self/limits"))].into_iter().flatten().min();
    free.map_or(UNKNOWN_MEMORY, |bytes| bytes / 20 * 17)
}

/// The free bytes on the disk that holds a folder, or would hold it.
pub(crate) fn free_disk(folder: &Path) -> u64 {
    let folder = Path::new(".").join(folder);
    folder.ancestors().find_map(system::available_disk).unwrap_or(0)
}

/// The name of this machine, or nothing.
pub(crate) fn host_name() -> String {
    system::host_name().unwrap_or_default()
}

/// Whether a process of this machine has yet to end.
pub(crate) fn is_running(process: u32) -> bool {
    system::is_running(process)
}

/// Whether the process has a limit on its address space or data, past which an allocation fails.
pub fn has_process_limit() -> bool {
    process_room(&read("/proc/self/limits")).is_some()
}

/// Thread stacks and allocator arenas reserve far more address space than they touch.
fn process_room(limits: &str) -> Option<u64> {
    let addresses = field(limits, "Max address space").map(|bytes| bytes / 2);
    let data = field(limits, "Max data size").map(|bytes| bytes / 4 * 3);
    addresses.into_iter().chain(data).min()
}

/// The bytes that the process has resident now, where the system tells.
pub fn resident_memory() -> Option<u64> {
    field(&read("/proc/self/status"), "VmRSS:").map(|kib| kib << 10)
}

/// The least room in the process's cgroups and their ancestors: schedulers limit a job, not the root.
fn cgroup_room(memberships: &str, mount: &Path) -> Option<u64> {
    let mut rooms = Vec::new();
    for line in memberships.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let Cgroup { mount: folder, limits, usage, cache } = match controllers {
            "" => CGROUP_V2,
            _ if controllers.split(',').any(|name| name == "memory") => CGROUP_V1,
            _ => continue,
        };
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = |file: &str| read(mount.join(folder).join(ancestor).join(file));
            let limits = limits.iter().filter_map(|limit| field(&text(limit), ""));
            // The statistics are slow to gather, and most groups have no limit.
            let Some(limit) = limits.min().filter(|&limit| limit < NO_LIMIT) else { continue };
            let statistics = text("memory.stat");
            let cached = cache.iter().filter_map(|name| field(&statistics, name)).sum();
            let used = field(&text(usage), "").unwrap_or(0).saturating_sub(cached);
            rooms.push(limit.saturating_sub(used));
        }
    }
    rooms.into_iter().min()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number after `name` at the start of a line.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// Measures the process from a moment on.
pub(crate) struct Meter {
    started: Instant,
    cpu_milliseconds: u64,
}

impl Meter {
    pub(crate) fn start() -> Meter {
        Meter { started: Instant::now(), cpu_milliseconds: system::cpu_milliseconds() }
    }

    /// The processor seconds since the start, or since this was last called.
    pub(crate) fn lap(&mut self) -> f64 {
        let before = std::mem::replace(&mut self.cpu_milliseconds, system::cpu_milliseconds());
        self.cpu_milliseconds.saturating_sub(before) as f64 / 1e3
    }

    pub(crate) fn stamp(mut self, receipt: &mut Receipt) {
        receipt.cpu_seconds = self.lap();
        receipt.seconds = self.started.elapsed().as_micros() as f64 / 1e6;
        receipt.peak_memory = field(&read("/proc/self/status"), "VmHWM:").map(|kib| kib << 10);
        receipt.threads = rayon::current_num_threads();
    }
}

#[cfg(not(target_family = "wasm"))]
mod system {
    use cpu_time::ProcessTime;
    use sysinfo::{
        MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System,
    };

    pub(super) fn host_name() -> Option<String> {
        System::host_name()
    }

    pub(super) fn is_running(process: u32) -> bool {
        let (mut system, id) = (System::new(), Pid::from_u32(process));
        let only = ProcessesToUpdate::Some(&[id]);
        system.refresh_processes_specifics(only, true, ProcessRefreshKind::nothing());
        system.process(id).is_some_and(|found| found.status() != ProcessStatus::Zombie)
    }

    pub(super) fn available_memory() -> u64 {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        system.available_memory()
    }

    pub(super) fn available_disk(folder: &std::path::Path) -> Option<u64> {
        fs4::available_space(folder).ok()
    }

    pub(super) fn cpu_milliseconds() -> u64 {
        ProcessTime::try_now().map_or(0, |time| time.as_duration().as_millis() as u64)
    }
}

#[cfg(target_family = "wasm")]
mod system {
    pub(super) fn host_name() -> Option<String> {
        None
    }

    pub(super) fn is_running(_: u32) -> bool {
        true
    }

    /// A quarter of what a WebAssembly module can address.
    pub(super) fn available_memory() -> u64 {
        1 << 30
    }

    pub(super) fn available_disk(_: &std::path::Path) -> Option<u64> {
        None
    }

    pub(super) fn cpu_milliseconds() -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_above_the_process_sets_the_room() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("memory.max", "9000\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "500\n"),
            ("job/memory.stat", "anon 200\ninactive_file 100\nactive_file 200\n"),
            ("slow/memory.high", "50\n"),
            ("job/step/memory.max", "max\n"),
            ("other/memory.max", "10\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
            ("memory/old/memory.usage_in_bytes", "100\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_room("0::/job/step\n", mount.path()), Some(800));
        assert_eq!(cgroup_room("0::/\n", mount.path()), Some(9000));
        assert_eq!(cgroup_room("3:cpu:/other\n2:memory:/old\n", mount.path()), Some(600));
        assert_eq!(cgroup_room("0::/slow\n", mount.path()), Some(50));
        assert_eq!(cgroup_room("", mount.path()), None);
    }

    #[test]
    fn the_tighter_of_a_process_s_limits_sets_the_room() {
        let room = |data, addresses| {
            process_room(&format!(
                "Max data size {data} unlimited\nMax address space {addresses} 9\n"
            ))
        };
        assert_eq!(room("unlimited", "unlimited"), None);
        assert_eq!(room("400", "unlimited"), Some(300));
        assert_eq!(room("400", "500"), Some(250));
    }
}
