//! `--timeout` and `--memory`.

use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Stop after this many seconds and print what is known
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Use no more memory than this, such as 512M or 2GiB [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<ByteSize>,
}

fn seconds(text: &str) -> puzzlesat::Result<Duration> {
    puzzlesat::Budget::timeout_of(text.parse().unwrap_or(f64::NAN))
}

/// A bare `K`, `M`, `G` or `T` is a power of 1024, as it is for `ulimit` and Slurm.
fn size(text: &str) -> Result<ByteSize, &'static str> {
    let binary = text.to_lowercase().ends_with(['k', 'm', 'g', 't']);
    let size = format!("{text}{}", if binary { "iB" } else { "" }).parse().ok();
    size.filter(|size: &ByteSize| size.0 > 0).ok_or("expected a size above 0, such as 512M or 2GiB")
}
