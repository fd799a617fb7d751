//! Checking a stored result, and saying exactly what that established.

use std::path::Path;

use num_bigint::BigUint;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::proof::{self, Basis, Claim, Proved};
use super::{Instance, Kind, Options, Report, conditions};
use crate::input::{Json, Node};
use crate::{Budget, Cost, Error, ErrorKind, Locks, Result, Rules, Solution, Source, Value};

/// What `solve`, `decode` or `count` printed as JSON.
#[derive(Debug)]
pub struct StoredResult {
    puzzle: String,
    rules: Rules,
    conditions: Vec<String>,
    locks: Locks,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Report(Box<Report<Solution>>),
    Count { solutions: BigUint, has_fixed: bool },
}

/// What checking a result established. It serialises to what `puzzlesat verify --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The kind of puzzle.
    pub puzzle: &'static str,
    /// The rules under which it was checked.
    pub rules: Rules,
    /// The conditions that the result is about. For a certificate they include its locks.
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// Always true: a result that is not valid is an error.
    pub valid: bool,
    /// What the solution costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// The claim that a certificate established.
    pub proved: Option<Proved>,
    /// What that takes on trust.
    pub basis: Option<Basis>,
    /// What was checked, in words.
    pub checked: Vec<String>,
    /// What was not.
    pub unchecked: Vec<String>,
}

impl StoredResult {
    /// Reads either kind of result.
    pub fn read(source: &Source) -> Result<Self> {
        match Report::read_compact(source) {
            Err(error) if error.kind() == ErrorKind::Input => Self::count(source)?.ok_or(error),
            report => report.map(Self::of),
        }
    }

    fn of(report: Report<Solution>) -> Self {
        let (puzzle, rules) = (report.puzzle.clone(), report.rules.clone());
        let (conditions, locks) = (report.conditions.clone(), report.locks.clone());
        Self { puzzle, rules, conditions, locks, content: Content::Report(report.into()) }
    }

    fn count(source: &Source) -> Result<Option<Self>> {
        let json = Json::parse(source)?;
        let root = json.root();
        let Some(count) = root.peek("count") else { return Ok(None) };
        let stored = serde_json::to_value(root).map_err(|cause| root.error(cause))?;
        let solutions: BigUint = (count.string("\"count\"")?.parse())
            .map_err(|_| count.error("\"count\" must be a whole number"))?;
        if let Some(later) = root.peek("format").filter(|_| stored["format"] != 1) {
            return Err(later.error("this release reads results of format 1; upgrade puzzlesat"));
        } else if stored["exact"] != true {
            return Err(count.error("this count is not exact, so there is nothing to certify"));
        } else if let Some(part) = ["shard", "distinct"].into_iter().find_map(|key| root.peek(key))
        {
            return Err(part.error("only the count of all solutions can be certified"));
        } else if stored["unique"].as_bool().is_some_and(|unique| unique != (solutions.bits() == 1))
        {
            return Err(Error::wrong("the result's \"unique\" contradicts its count"));
        }
        fn field<T: DeserializeOwned + Default>(
            root: Node,
            stored: &Value,
            key: &str,
        ) -> Result<T> {
            let Some(node) = root.peek(key) else { return Ok(T::default()) };
            T::deserialize(&stored[key]).map_err(|cause| node.error(cause))
        }
        Ok(Some(Self {
            puzzle: stored["puzzle"].as_str().unwrap_or_default().into(),
            rules: field(root, &stored, "rules")?,
            conditions: field(root, &stored, "where")?,
            locks: field(root, &stored, "locks")?,
            content: Content::Count { solutions, has_fixed: root.peek("fixed").is_some() },
        }))
    }

    /// Reads the puzzle under the rules that the result records. `flags` may repeat those or fill
    /// gaps, and `kind` spares telling the kind from the text.
    pub fn instance(&self, source: &Source, kind: Option<Kind>, flags: &Rules) -> Result<Instance> {
        let kind = kind.map_or_else(|| Kind::detect(source), Ok)?;
        if !self.puzzle.is_empty() && self.puzzle != kind.name() {
            let (own, name, file) = (&self.puzzle, kind.name(), source.name());
            return Err(Error::input(format!(
                "the result is for the {own} puzzle, but {file} is the {name} puzzle"
            )));
        }
        let asked = flags.get("part").map(|_| kind.parse(source, flags)).transpose()?;
        source.take_warnings();
        let rules =
            self.rules.iter().fold(flags.clone(), |rules, (name, value)| rules.with(name, value));
        // The file may leave open a rule that the result is too old to name.
        let instance = kind.parse(source, &rules).or_else(|error| {
            kind.parse(source, &kind.applicable(&rules.as_stored())).map_err(|_| error)
        })?;
        let differs = |(name, value): (&str, i64)| instance.rules().get(name) != Some(value);
        let contradicts = match asked {
            Some(asked) => asked.rules().iter().any(differs),
            None => flags.iter().any(differs),
        };
        if contradicts {
            let own = instance.rules();
            return Err(Error::input(format!("the result is for the rules {own}, not {flags}")));
        }
        Ok(instance)
    }

    /// Replays the solution, and checks the certificate in `proof` in full. Anything false is an
    /// error of the kind [`Wrong`](ErrorKind::Wrong).
    ///
    /// ```
    /// # use puzzlesat::{Basis, Instance, Options, Proved, Rules, Source, StoredResult};
    /// let map = Instance::read(&Source::new("map", "12\n34\n"), &Rules::new())?;
    /// let (options, folder) = (Options::default(), tempfile::tempdir().unwrap());
    /// let report = map.solve(&options)?;
    /// map.certify(&options, &report, folder.path(), |_| {})?;
    /// let verified = StoredResult::from(report).verify(&map, Some(folder.path()), &options.budget)?;
    /// assert_eq!((verified.proved, verified.basis), (Some(Proved::Optimal), Some(Basis::Rules)));
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn verify(
        &self,
        instance: &Instance,
        proof: Option<&Path>,
        budget: &Budget,
    ) -> Result<Verified> {
        self.verify_with(instance, proof, &Options::default().budget(budget.clone()))
    }

    /// As [`verify`](Self::verify), with the limits and the solver of `options`. The solver is
    /// needed only if this release no longer builds the certificate's formula: it then refutes
    /// today's formula, and that proof is checked.
    pub fn verify_with(
        &self,
        instance: &Instance,
        proof: Option<&Path>,
        options: &Options,
    ) -> Result<Verified> {
        options.budget.phase("checking");
        let mut verified = Verified {
            puzzle: instance.kind(),
            rules: instance.rules(),
            conditions: self.conditions.clone(),
            valid: true,
            cost: None,
            proved: None,
            basis: None,
            checked: Vec::new(),
            unchecked: Vec::new(),
        };
        let claim = self.replay(instance, proof.is_some(), &mut verified)?;
        match (claim, proof) {
            (Some(claim), Some(folder)) => {
                let asked = conditions::with_locks(&*instance.puzzle, &self.conditions, &self.locks)?;
                verified.conditions = asked.texts().to_vec();
                let options = &options.clone().conditions(asked);
                let finding = proof::check(&*instance.puzzle, &claim, folder, options)?;
                (verified.proved, verified.basis) = (Some(claim.kind()), Some(finding.basis));
                let claim = claim.in_words(&options.conditions);
                verified.checked.push(format!("{claim}: {}", finding.evidence));
                if finding.basis == Basis::Encoding {
                    let trusted = "that the formula says what the rules say, static bounds included";
                    verified.unchecked.push(trusted.into());
                }
            }
            (None, Some(folder)) => verified.unchecked.push(format!(
                "the certificate in {}: it has no use here, as the result claims only that its solution is valid",
                folder.display()
            )),
            (_, None) if verified.cost.is_some_and(|cost| cost > 0) => {
                let open = "that the cost is optimal; a replay cannot show that";
                verified.unchecked.push(open.into());
            }
            (_, None) => {}
        }
        Ok(verified)
    }

    /// Checks what needs no certificate, and gives the claim that is left.
    fn replay(
        &self,
        instance: &Instance,
        has_proof: bool,
        verified: &mut Verified,
    ) -> Result<Option<Claim>> {
        match &self.content {
            Content::Count { .. } if !has_proof => Err(Error::input(
                "nothing was checked: a count has nothing to replay; it takes a certificate (`proof`)",
            )),
            Content::Count { solutions, has_fixed } => {
                verified.unchecked.extend(has_fixed.then(|| "which choices are fixed".into()));
                Ok(Some(Claim::Count { count: solutions.to_string() }))
            }
            Content::Report(report) => {
                let rests_on_proof = has_proof
                    && report.solution.is_none()
                    && Claim::of(report, None) == Some(Claim::Unsolvable);
                if !rests_on_proof {
                    verified.cost = instance.replay(report)?;
                    let cost = verified.cost.map(|cost| format!(", and its cost is {cost}"));
                    let met = if self.conditions.is_empty() { "" } else { " and condition" };
                    let valid = format!("the solution is valid: it keeps every rule{met}");
                    verified.checked.push(format!("{valid}{}", cost.unwrap_or_default()));
                }
                Ok(Claim::of(report, verified.cost))
            }
        }
    }
}

impl From<Report> for StoredResult {
    fn from(report: Report) -> Self {
        Self::of(report.into())
    }
}
