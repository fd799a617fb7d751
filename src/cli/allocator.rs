//! The system's allocator, except that running out of memory is a limit and not an abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::Exit;

static EXHAUSTED: AtomicBool = AtomicBool::new(false);

pub struct Allocator;

/// Whether some thread is stuck on an allocation that failed.
pub fn is_exhausted() -> bool {
    EXHAUSTED.load(Relaxed)
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { wait_for_the_end() } else { memory }
}

/// Gives the supervisor time to print what is known and exit. If it cannot, exits here.
#[cold]
fn wait_for_the_end() -> ! {
    EXHAUSTED.store(true, Relaxed);
    std::thread::sleep(Duration::from_millis(1500));
    std::io::stderr().write_all(b"error: the system's memory limit was reached\n").ok();
    std::process::exit(Exit::Stopped as i32)
}

// SAFETY: every call goes to `System` unchanged, and its result comes back unchanged or not at all.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
