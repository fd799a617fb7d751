//! Running another program, and measuring and ending all that it starts.
//!
//! A launcher may put its workers in process groups or sessions of their own, so they are found by
//! their parents.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::cleanup::{Cleanup, register};
use super::machine::{CHILDREN_BYTES, proportional_bytes};
use crate::base::lock;
use crate::{Error, Result};

/// A child process and whatever it starts. They all end when it is dropped.
pub struct Process {
    child: Child,
    tree: Arc<Mutex<ProcessTree>>,
    _cleanup: Cleanup,
}

impl Process {
    /// Starts `command` in a process group of its own. Asked to end, it has `grace` to do so.
    pub fn spawn(command: &mut Command, grace: Duration) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is async-signal-safe.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                // This covers our own process being killed outright.
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
                // A worker whose parent has gone then stays in the tree.
                libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
                Ok(())
            });
        }
        let system = System::new().map_err(|cause| io::Error::other(cause.to_string()))?;
        let ((child, tree), _cleanup) = register(|| {
            let child = command.spawn()?;
            let tree = Arc::new(Mutex::new(ProcessTree::new(system, child.id(), grace)));
            Ok(((child, tree.clone()), move || lock(&tree).end()))
        })?;
        Ok(Self { child, tree, _cleanup })
    }

    /// The same for a program that gets no input, and whose two outputs go to new files.
    pub(crate) fn spawn_to_files(
        program: &str,
        arguments: &[OsString],
        [stdout, stderr]: [&Path; 2],
        grace: Duration,
    ) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        command.stdout(std::fs::File::create(stdout)?).stderr(std::fs::File::create(stderr)?);
        Self::spawn(&mut command, grace)
    }

    /// Waits for the end, or until `may_go_on`, which is given the process ID, fails. Meanwhile
    /// the whole tree counts towards [`children_bytes`](super::machine::children_bytes).
    pub fn wait(mut self, mut may_go_on: impl FnMut(u32) -> Result<()>) -> Result<ExitStatus> {
        const TICK: Duration = Duration::from_millis(10);
        let started = Instant::now();
        let mut next_measurement = started + TICK;
        loop {
            let lost = |cause| Error::machine(format!("lost a process: {cause}"));
            if let Some(status) = self.child.try_wait().map_err(lost)? {
                return Ok(status);
            }
            let now = Instant::now();
            if now >= next_measurement {
                lock(&self.tree).measure();
                // Where measuring is slow, as among thousands of processes, it is done less often.
                next_measurement = now + (now.elapsed() * 10).clamp(TICK, TICK * 20);
            }
            may_go_on(self.child.id())?;
            // Sleeping in proportion to the time so far adds at most 2% to any run.
            std::thread::sleep((started.elapsed() / 50).clamp(TICK / 100, TICK));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        lock(&self.tree).end();
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().and_then(|()| self.child.wait()).ok();
        }
    }
}

/// Whether a process was ended from outside, and not by a fault of its own. A control group, a
/// scheduler, `ulimit` and `timeout` all enforce their limits in this way.
pub fn was_stopped_at_a_limit(status: ExitStatus) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::process::ExitStatusExt;
        /// The exit status of the `timeout` command.
        const TIMED_OUT: i32 = 124;
        // A shell whose command died of a signal exits with 128 more than the signal's number.
        let signal = status.signal().or(status.code().map(|code| code - 128));
        let signals = [libc::SIGKILL, libc::SIGTERM, libc::SIGALRM, libc::SIGXCPU, libc::SIGXFSZ];
        signal.is_some_and(|signal| signals.contains(&signal)) || status.code() == Some(TIMED_OUT)
    }
    #[cfg(not(unix))]
    {
        /// Windows' `STATUS_NO_MEMORY` and `STATUS_QUOTA_EXCEEDED`.
        const STATUSES: [u32; 2] = [0xC000_0017, 0xC000_0044];
        status.code().is_some_and(|code| STATUSES.contains(&code.cast_unsigned()))
    }
}

/// Whether `name` is the path of a program, or the name of one on the search path.
pub(crate) fn is_installed(name: &str) -> bool {
    which::which(name).is_ok()
}

/// The file that a program's name or path leads to, with all links followed.
pub(crate) fn program_file(name: &str) -> Option<PathBuf> {
    which::which(name).unwrap_or_else(|_| name.into()).canonicalize().ok()
}

/// A child process, the root, with its descendants.
struct ProcessTree {
    system: System,
    root: Pid,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix can ask a process to end"))]
    grace: Duration,
    /// Each running member with its start time, which tells it from a later process with the same
    /// ID. One that has lost its parent stays a member.
    members: FxHashMap<Pid, u64>,
    /// The processes that are older than the root, and so need not be read again.
    older: FxHashSet<Pid>,
    /// This tree's share of [`CHILDREN_BYTES`].
    bytes: u64,
}

impl ProcessTree {
    fn new(system: System, root: u32, grace: Duration) -> Self {
        let (members, older) = Default::default();
        Self { system, root: Pid::from_u32(root), grace, members, older, bytes: 0 }
    }

    fn refresh(&mut self, which: ProcessesToUpdate) {
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.system.refresh_processes_specifics(which, true, memory_only);
    }

    /// Reads the root and the known members again, and forgets the members that have ended.
    fn refresh_members(&mut self) {
        let ids = self.members.keys().copied().chain([self.root]).collect_vec();
        self.refresh(ProcessesToUpdate::Some(&ids));
        self.members.retain(|&id, &mut started| {
            self.system.process(id).is_some_and(|process| {
                process.start_time() == started && process.status() != ProcessStatus::Zombie
            })
        });
    }

    /// Reads every process that might be a new member.
    fn refresh_others(&mut self, root_started: u64) {
        if !cfg!(target_os = "linux") {
            return self.refresh(ProcessesToUpdate::All);
        }
        // Linux lists its processes far faster than it describes them.
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let listed: FxHashSet<Pid> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        self.older.retain(|id| listed.contains(id));
        // Reading a process that has ended removes it from `system`.
        let ids = listed.iter().chain(self.system.processes().keys()).copied();
        let ids = ids.filter(|id| !self.older.contains(id) && !self.members.contains_key(id));
        self.refresh(ProcessesToUpdate::Some(&ids.collect_vec()));
        let processes = self.system.processes().values();
        let older = processes.filter(|process| process.start_time() < root_started);
        self.older.extend(older.map(sysinfo::Process::pid));
    }

    fn find_members(&mut self) {
        self.refresh_members();
        let own_id = Pid::from_u32(std::process::id());
        let root = self.system.process(self.root).filter(|root| root.parent() == Some(own_id));
        let Some(root_started) = root.map(sysinfo::Process::start_time) else { return };
        self.members.insert(self.root, root_started);
        self.refresh_others(root_started);

        let processes = self.system.processes().values();
        let mut children = processes.into_group_map_by(|process| process.parent());
        let mut open = self.members.iter().map(|(&id, &started)| (id, started)).collect_vec();
        while let Some((parent, parent_started)) = open.pop() {
            for child in children.remove(&Some(parent)).unwrap_or_default() {
                // On Windows an orphan keeps its parent's ID, which a later process may be given.
                if child.start_time() >= parent_started {
                    self.members.insert(child.pid(), child.start_time());
                    open.push((child.pid(), child.start_time()));
                }
            }
        }
    }

    fn member_processes(&self) -> impl Iterator<Item = &sysinfo::Process> {
        self.members.keys().filter_map(|&id| self.system.process(id))
    }

    /// Brings [`CHILDREN_BYTES`] up to date.
    fn measure(&mut self) {
        const LARGE: u64 = 16 << 20;
        self.find_members();
        // Pages that workers share should count once. Asking about them slows a process down, so
        // it is done only where it can matter.
        let may_share = self.member_processes().filter(|it| it.memory() > LARGE).count() > 1;
        let sizes = self.member_processes().map(|member| {
            let share = if may_share { proportional_bytes(member.pid()) } else { None };
            share.unwrap_or(member.memory())
        });
        self.set_bytes(sizes.sum());
    }

    fn set_bytes(&mut self, bytes: u64) {
        CHILDREN_BYTES.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }

    /// Asks every member to end, which lets a launcher stop its remote workers, and then kills it.
    #[cfg(unix)]
    fn end(&mut self) {
        self.find_members();
        let asked = Instant::now();
        self.signal(libc::SIGTERM);
        while self.signal(0) && asked.elapsed() < self.grace {
            let root = self.root.as_u32().cast_signed();
            // SAFETY: `waitpid` accepts a null status.
            unsafe { libc::waitpid(root, std::ptr::null_mut(), libc::WNOHANG) };
            std::thread::sleep(Duration::from_millis(1));
            self.refresh_members();
        }
        self.find_members();
        self.signal(libc::SIGKILL);
        self.set_bytes(0);
    }

    /// Kills every member.
    #[cfg(not(unix))]
    fn end(&mut self) {
        self.find_members();
        for member in self.member_processes() {
            member.kill();
        }
        self.set_bytes(0);
    }

    /// Signals the root's process group and the members outside it. Says whether there were any.
    #[cfg(unix)]
    fn signal(&self, signal: libc::c_int) -> bool {
        let group = self.root.as_u32().cast_signed();
        let members = self.members.keys().map(|id| id.as_u32().cast_signed());
        // SAFETY: these calls take plain integers.
        unsafe {
            let outside = members.filter(|&id| libc::getpgid(id) != group);
            let reached = outside.filter(|&id| libc::kill(id, signal) == 0).count();
            libc::killpg(group, signal) == 0 || reached > 0
        }
    }
}
