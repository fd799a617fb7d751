//! What the fuzzers do with one input: hand it to every reader, and use whatever is accepted.
//!
//! An input is one file, or two with `\n@@\n` between them: a CNF and a solver's output, or a
//! puzzle and a result or conditions.
//! After a result may come the files of a certificate, each under its name.

use std::time::Duration;

use puzzlesat::{
    Budget, Certificate, Cnf, Conditions, Engine, ErrorKind, Instance, Kind, Options, Report,
    Rules, Solver, Source, Status, StoredResult, Style,
};

pub const SEPARATOR: &[u8] = b"\n@@\n";

/// Gives whether any reader accepted the input.
pub fn exercise(bytes: &[u8]) -> bool {
    let (first, rest) = split(bytes, SEPARATOR);
    let (second, certificate) = split(rest, SEPARATOR);
    if let Ok(mut cnf) = Cnf::read("cnf", first) {
        return cnf
            .instance()
            .is_ok_and(|instance| instance.decode(&mut cnf, "output", second).is_ok());
    }
    let Ok(source) = Source::read("puzzle", first) else { return false };
    source.text().parse::<Solver>().ok();
    if !certificate.is_empty() {
        return check_certificate(&source, second, certificate).is_ok();
    }
    let report = Source::read("result", second).and_then(|result| Report::read(&result)).ok();
    let rules = report.as_ref().map_or_else(Rules::new, |report| report.rules.clone());
    let kinds = Kind::all().iter().copied().chain(Kind::detect(&source).ok());
    let mut accepted: Vec<Instance> =
        kinds.filter_map(|kind| kind.parse(&source, &rules).ok()).collect();
    accepted.dedup_by_key(|instance| instance.kind());
    let conditions = Source::read("conditions", second).ok();
    for instance in &accepted {
        let conditions =
            conditions.as_ref().map(std::slice::from_ref).map(|it| instance.read_conditions(it));
        use_puzzle(instance, report.as_ref(), &conditions.and_then(Result::ok).unwrap_or_default());
    }
    !accepted.is_empty()
}

fn split<'a>(bytes: &'a [u8], separator: &[u8]) -> (&'a [u8], &'a [u8]) {
    let at = bytes.windows(separator.len()).position(|window| window == separator);
    at.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + separator.len()..]))
}

fn check_certificate(puzzle: &Source, result: &[u8], mut files: &[u8]) -> puzzlesat::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    while !files.is_empty() {
        let (file, rest) = split(files, SEPARATOR);
        let (name, content) = split(file, b"\n");
        if let Some(name) = Certificate::FILE_NAMES.iter().find(|known| known.as_bytes() == name) {
            std::fs::write(folder.path().join(name), content).unwrap();
        }
        files = rest;
    }
    let result = StoredResult::read(&Source::read("result", result)?)?;
    let instance = result.instance(puzzle, None, &Rules::new())?;
    let budget = Budget::default().with_memory(64 << 20).within(Duration::from_secs(5));
    result.verify(&instance, Some(folder.path()), &budget).map(drop)
}

fn use_puzzle(instance: &Instance, report: Option<&Report>, conditions: &Conditions) {
    let text = instance.to_text();
    let again = Kind::named(instance.kind())
        .and_then(|kind| kind.parse(&Source::new("again", &text), &instance.rules()));
    assert_eq!(again.expect("a puzzle's own text is readable").to_text(), text);

    let budget = || Budget::default().with_memory(64 << 20).within(Duration::from_millis(20));
    report.map(|report| instance.verify(report));
    let claimed = report.and_then(|report| report.solution.as_ref());
    instance.describe(claimed, &Style::default()).ok();
    instance.svg(claimed, &budget()).ok();
    let verdicts = [Engine::Sat, Engine::Search].map(|engine| {
        match instance.solve(
            &Options::default().engine(engine).conditions(conditions.clone()).budget(budget()),
        ) {
            Ok(report) => {
                (report.status != Status::Unknown).then_some((report.status, report.cost))
            }
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Wrong, "{error}");
                None
            }
        }
    });
    if let [Some(by_sat), Some(by_search)] = verdicts {
        assert_eq!(by_sat, by_search);
    }
}
