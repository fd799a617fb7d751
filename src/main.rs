//! The `puzzlesat` command.

mod cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() {
    cli::main();
}
