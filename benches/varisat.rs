//! varisat on a DIMACS file, with the usual exit status, to run beside solver programs.

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Some(file) = std::env::args().skip(1).find(|word| !word.starts_with("--")) else {
        return Ok(ExitCode::SUCCESS);
    };
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(File::open(file)?)?;
    Ok(ExitCode::from(if solver.solve()? { 10 } else { 20 }))
}
