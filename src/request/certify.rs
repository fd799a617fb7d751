//! Writing and checking certificates.

use std::io;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::context::{ByteEvents, Context, Event, Events, Job, LocalPath};
use super::count::CountJob;
use super::solve::SolveJob;
use crate::{Certificate, Error, Report, Result, Solution, StoredResult, Verified, os};

/// What a certificate is to prove.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claimed {
    /// That the report's cost is optimal, or that there is no solution.
    Verdict(Box<Report<Solution>>),
    /// That there are exactly this many solutions, in decimal.
    Count(String),
}

/// [Writes a certificate](crate::Instance::certify), if the claim needs one.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CertifyJob {
    /// What to prove.
    pub claim: Claimed,
    /// Where to write it.
    pub folder: LocalPath,
}

impl Job for CertifyJob {
    type Response = Option<Certificate>;

    fn run(&self, context: &Context, events: &mut Events) -> Result<Self::Response> {
        let (options, instance, folder) = (context.options()?, context.instance()?, &self.folder.0);
        match &self.claim {
            Claimed::Verdict(report) => {
                instance.certify(&options, report, folder, |note| _ = events(Event::Note(note)))
            }
            Claimed::Count(count) => {
                let count = count.parse().map_err(|_| Error::input("a count is a whole number"))?;
                instance.certify_count(&options, &count, folder)
            }
        }
    }
}

/// Solves a puzzle with costs, or counts one without, and writes all that it takes to verify the
/// result as a `.tar.gz` file, in [`Event::Bytes`].
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArchiveJob {}

impl Job for ArchiveJob {
    type Response = ();

    fn run(&self, context: &Context, events: &mut Events) -> Result<()> {
        let (result, claim) = if context.instance()?.cost_unit().is_some() {
            let report = SolveJob::default().run(context, events)?;
            report.limit().map_or(Ok(()), Err)?;
            (serde_json::json!(report), Claimed::Verdict(report.into()))
        } else {
            let report = CountJob::default().run(context, events)?;
            report.reason.as_ref().map_or(Ok(()), |limit| Err(Error::limit(limit)))?;
            (serde_json::json!(report), Claimed::Count(report.count.to_string()))
        };
        let scratch = os::Folder::create()?;
        let path = |name| scratch.path().join(name);
        CertifyJob { claim, folder: LocalPath(path("proof")) }.run(context, events)?;
        os::PendingFile::create(&path("puzzle.txt"))?.commit_text(context.source()?.text())?;
        os::PendingFile::create(&path("result.json"))?.commit_text(&format!("{result}\n"))?;

        context.budget().phase("packing");
        let packer = GzEncoder::new(ByteEvents(events), Compression::fast());
        let pack = || -> io::Result<()> {
            let mut archive = tar::Builder::new(packer);
            archive.append_dir_all("certificate", scratch.path())?;
            archive.into_inner()?.finish().map(drop)
        };
        pack().map_err(|cause| Error::writing("the archive", &cause))
    }
}

/// [Checks a stored result](StoredResult::verify) under the rules that it records.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerifyJob {
    /// The result, as JSON.
    pub result: LocalPath,
    /// The folder of its certificate, if that is to be checked too.
    pub proof: Option<LocalPath>,
}

impl Job for VerifyJob {
    type Response = Verified;

    fn run(&self, context: &Context, events: &mut Events) -> Result<Verified> {
        context.budget().phase("reading");
        let (result, setup) = (StoredResult::read(&self.result.read(None)?)?, context.setup());
        let instance = result.instance(context.source()?, setup.kind, &setup.rules)?;
        for warning in context.take_warnings() {
            _ = events(Event::Warning(&warning));
        }
        let proof = self.proof.as_ref().map(|folder| folder.0.as_path());
        result.verify_with(&instance, proof, &context.options_so_far()?)
    }
}
