//! `--proof DIR`, for `solve` and `count`.

use std::path::Path;

use puzzlesat::os::check_output;
use puzzlesat::{Certificate, ErrorKind, Proof, Result, plain};

use super::console;
use super::session::Session;

/// How writing a certificate went, if one was asked for.
type Certified = Option<Result<Option<Certificate>>>;

/// Refuses a folder in which a file is in the way of the certificate, or the puzzle would go.
pub fn check_folder(session: &Session, folder: &Path, puzzle: &Path, counting: bool) -> Result<()> {
    let folder = folder.to_owned();
    let replaced = session.run(move |context| {
        context.instance()?.check_proof_folder(&folder, counting, context.budget())
    })?;
    replaced.iter().try_for_each(|file| check_output(file, &[puzzle]))
}

/// Fails now if the verdict is false. After any other failure it is still worth printing.
pub fn unless_disproved(certified: Certified) -> Result<Certified> {
    match certified {
        Some(Err(error)) if error.kind() == ErrorKind::Wrong => Err(error),
        _ => Ok(certified),
    }
}

/// Says what was written, or fails with the reason why nothing was.
pub fn tell(certified: Certified) -> Result<()> {
    match certified.transpose()? {
        None => {}
        Some(None) => console::note("wrote no proof: the solution is its own evidence"),
        Some(Some(Certificate { basis, proof, .. })) => {
            console::note(format!(
                "wrote the proof, with basis: {basis}; `puzzlesat verify --proof` checks it"
            ));
            if let Some(Proof::Refutation { cnf, drat, .. }) = proof {
                let files = format!("{} {}", cnf.display(), drat.display());
                console::note(format!(
                    "a DRAT checker takes its refutation: rate {}",
                    plain(&files)
                ));
            }
        }
    }
    Ok(())
}
