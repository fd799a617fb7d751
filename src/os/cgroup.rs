//! The cap on memory that a container or a scheduler sets through Linux's control groups.
//!
//! The kernel kills a process once all that a group holds, in any of its processes, reaches the
//! group's cap. sysinfo's figures do not tell how near that is: its free memory counts cached files
//! as used, and its resident memory leaves out the other groups under the same cap.

use std::fs;
use std::path::{Path, PathBuf};

/// What a version of the interface calls its figures.
struct Version {
    controller: &'static str,
    cap: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which the kernel drops before it kills.
    cache: [&'static str; 2],
}

const VERSION_1: Version = Version {
    controller: "memory",
    cap: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file", "total_inactive_file"],
};
const VERSION_2: Version = Version {
    controller: "",
    cap: "memory.max",
    usage: "memory.current",
    cache: ["active_file", "inactive_file"],
};

/// Version 1 reports a group without a cap as having a larger one than this.
const LARGEST_CAP: u64 = 1 << 60;

/// A control group that has a cap.
pub(super) struct CappedGroup {
    folder: PathBuf,
    version: &'static Version,
    cap: u64,
}

impl CappedGroup {
    /// The most that a run may hold in all, if it holds `held` bytes now.
    pub(super) fn limit(&self, held: u64) -> u64 {
        // A run grows between two looks at its memory, and needs a little more to end in order.
        const LEAST_HEADROOM: u64 = 96 << 20;
        let headroom = (self.cap / 16).max(LEAST_HEADROOM).min(self.cap / 4);
        let held_by_others = self.used_bytes().saturating_sub(held);
        (self.cap - headroom).saturating_sub(held_by_others)
    }

    /// What the group holds and the kernel cannot take back.
    fn used_bytes(&self) -> u64 {
        let usage = read_number(&self.folder.join(self.version.usage)).unwrap_or(0);
        let statistics = fs::read_to_string(self.folder.join("memory.stat")).unwrap_or_default();
        let figures = statistics.lines().filter_map(|line| line.split_once(' '));
        let cache = figures.filter(|(name, _)| self.version.cache.contains(name));
        usage.saturating_sub(cache.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum())
    }
}

fn read_number(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// This process's group and those above it, where they have a cap. Other systems have none.
pub(super) fn capped_groups() -> Vec<CappedGroup> {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let (groups, mounts) = (read("/proc/self/cgroup"), read("/proc/self/mountinfo"));
    mounts.lines().filter_map(|mount| capped_groups_in(&groups, mount)).flatten().collect()
}

/// The same for one `mount`, if it is the line of a hierarchy that controls memory. The formats are
/// those of cgroups(7) and proc_pid_mountinfo(5).
fn capped_groups_in(groups: &str, mount: &str) -> Option<Vec<CappedGroup>> {
    let lists = |list: &str, name| list.split(',').any(|entry| entry == name);
    let (place, system) = mount.split_once(" - ")?;
    let version = match system.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup2", ..] => &VERSION_2,
        ["cgroup", _, options] if lists(options, "memory") => &VERSION_1,
        _ => return None,
    };
    let group = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        lists(controllers, version.controller).then_some(Path::new(group))
    })?;
    // A container sees only the part of the hierarchy from its own group down.
    let mut place = place.split(' ').skip(3);
    let (top, mount_point) = (place.next()?, Path::new(place.next()?));
    let capped = group.strip_prefix(top).ok()?.ancestors().filter_map(|group| {
        let folder = mount_point.join(group);
        // Version 2 writes `max` for a group without a cap.
        let cap = read_number(&folder.join(version.cap)).filter(|&cap| cap < LARGEST_CAP)?;
        Some(CappedGroup { folder, version, cap })
    });
    Some(capped.collect())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const MIB: u64 = 1 << 20;

    /// A made-up hierarchy that is mounted from the group `top` down, and its capped groups.
    fn hierarchy(
        groups: &str,
        top: &str,
        system: &str,
        files: &[(&str, &str)],
    ) -> (TempDir, Vec<CappedGroup>) {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        let mount = format!("30 20 0:25 {top} {} rw shared:4 - {system}", folder.path().display());
        (folder, capped_groups_in(groups, &mount).unwrap_or_default())
    }

    fn cap(groups: &str, top: &str, system: &str, files: &[(&str, &str)]) -> Option<u64> {
        hierarchy(groups, top, system, files).1.iter().map(|group| group.cap).min()
    }

    #[test]
    fn every_ancestor_of_a_version_2_group_counts_and_no_other_group() {
        let files = [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/other/memory.max", "10\n"),
        ];
        assert_eq!(cap("0::/slurm/job/step\n", "/", "cgroup2 none rw", &files), Some(5000));
        assert_eq!(cap("0::/\n", "/", "cgroup2 none rw", &files), None);
    }

    #[test]
    fn version_1_counts_on_a_host_and_in_a_container() {
        let groups = "5:cpu,cpuacct:/other\n4:memory:/box/job\n0::/\n";
        let system = "cgroup cgroup rw,memory";
        let on_host = [("box/memory.limit_in_bytes", "700"), ("other/memory.limit_in_bytes", "1")];
        assert_eq!(cap(groups, "/", system, &on_host), Some(700));
        assert_eq!(cap(groups, "/box", system, &[("job/memory.limit_in_bytes", "60")]), Some(60));
        assert_eq!(cap(groups, "/", "cgroup cgroup rw,cpu,cpuacct", &on_host), None);
        let unlimited = [("box/memory.limit_in_bytes", "9223372036854771712")];
        assert_eq!(cap(groups, "/", system, &unlimited), None);
    }

    #[test]
    fn the_limit_leaves_headroom_and_what_others_hold_but_not_the_cache() {
        for (groups, system, version) in [
            ("0::/job/step", "cgroup2 none rw", VERSION_2),
            ("4:memory:/job/step", "cgroup cgroup rw,memory", VERSION_1),
        ] {
            let [active, inactive] = version.cache;
            let statistics = format!("shmem 5\n{inactive} {}\n{active} {}\n", 400 * MIB, 100 * MIB);
            let usage = format!("job/{}", version.usage);
            let files = [
                (&*format!("job/{}", version.cap), &*(1000 * MIB).to_string()),
                (&*usage, &*(800 * MIB).to_string()),
                ("job/memory.stat", &*statistics),
            ];
            let (folder, capped) = hierarchy(groups, "/", system, &files);
            assert_eq!(capped[0].limit(300 * MIB), 904 * MIB);
            assert_eq!(capped[0].limit(100 * MIB), 704 * MIB);
            fs::write(folder.path().join(usage), (1000 * MIB).to_string()).unwrap();
            assert_eq!(capped[0].limit(100 * MIB), 504 * MIB);
        }
    }
}
