//! How much memory a run holds, and how much the system lets it have.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cgroup::{CappedGroup, capped_groups};
use crate::base::lock;

/// More than any machine has, yet safe to add to.
const UNLIMITED: u64 = 1 << 60;

/// What all running child processes and their descendants held when last measured.
pub(super) static CHILDREN_BYTES: AtomicU64 = AtomicU64::new(0);

/// It is absent on a system that sysinfo does not know.
static SYSTEM: LazyLock<Mutex<Option<System>>> = LazyLock::new(|| System::new().ok().into());

/// The most that a run may hold: the least of the memory that was free at first, the cap on address
/// space, and what the control groups leave it now.
pub(crate) fn usable_memory() -> u64 {
    static FIXED_LIMIT: LazyLock<u64> = LazyLock::new(|| {
        [free_memory(), address_space_cap()].into_iter().flatten().fold(UNLIMITED, u64::min)
    });
    cgroup_limit().min(*FIXED_LIMIT)
}

fn free_memory() -> Option<u64> {
    let mut system = lock(&SYSTEM);
    let system = system.as_mut()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // sysinfo gives 0 for a figure that it could not read.
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The other processes of a group grow and shrink, so this is worked out again now and then.
fn cgroup_limit() -> u64 {
    const LIFETIME: Duration = Duration::from_millis(50);
    static GROUPS: LazyLock<Vec<CappedGroup>> = LazyLock::new(capped_groups);
    static LATEST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    if GROUPS.is_empty() {
        return UNLIMITED;
    }
    let mut latest = lock(&LATEST);
    if let Some((time, limit)) = *latest
        && time.elapsed() < LIFETIME
    {
        return limit;
    }
    let held = held_bytes();
    let limit = GROUPS.iter().map(|group| group.limit(held)).fold(UNLIMITED, u64::min);
    *latest = Some((Instant::now(), limit));
    limit
}

/// The memory of every child process that is being waited for, with all that it has started.
pub fn children_bytes() -> u64 {
    CHILDREN_BYTES.load(Relaxed)
}

/// The memory that this process and its [children](children_bytes) hold together.
pub fn held_bytes() -> u64 {
    own_bytes().unwrap_or(0) + children_bytes()
}

fn own_bytes() -> Option<u64> {
    let mut system = lock(&SYSTEM);
    let (system, id) = (system.as_mut()?, Pid::from_u32(std::process::id()));
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory_only);
    Some(system.process(id)?.memory())
}

/// The most memory that this process, or any solver that it ran, has held. Windows does not tell.
pub fn peak_bytes() -> Option<u64> {
    #[cfg(unix)]
    {
        // On Linux `getrusage` counts what the parent held before it started this program.
        let own = proc_figure("/proc/self/status", "VmHWM:");
        own.or_else(|| peak_of(libc::RUSAGE_SELF)).max(peak_of(libc::RUSAGE_CHILDREN))
    }
    #[cfg(not(unix))]
    None
}

/// A process's memory, with each page divided among the processes that share it. Only Linux tells.
pub(super) fn proportional_bytes(process: Pid) -> Option<u64> {
    proc_figure(&format!("/proc/{process}/smaps_rollup"), "Pss:")
}

/// A figure that sysinfo lacks, such as `Pss:  1024 kB`, from a file under `/proc`, in bytes.
fn proc_figure(path: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// What `ulimit -v` has set.
fn address_space_cap() -> Option<u64> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        let mut cap = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `getrlimit` writes only into `cap`.
        let is_known = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut cap) } == 0;
        (is_known && cap.rlim_cur != libc::RLIM_INFINITY).then_some(cap.rlim_cur as _)
    }
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    None
}

#[cfg(unix)]
fn peak_of(who: libc::c_int) -> Option<u64> {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    // SAFETY: `rusage` is plain integers, and `getrusage` writes only into it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(who, &mut usage) == 0).then_some(usage)?
    };
    Some(u64::try_from(usage.ru_maxrss).ok()? * unit)
}
