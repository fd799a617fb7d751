//! Formulas for other programs and for readers, and the way back from a model.

use serde::{Deserialize, Serialize};

use super::context::{ByteEvents, Context, Events, Job, LocalPath};
use crate::os::InputFile;
use crate::{Cnf, Cost, Export, Exported, Outline, Report, Result};

/// [Writes the formula](crate::Instance::export) as [`Event::Bytes`](super::Event::Bytes). The
/// setup's engine and solver find the optimum, so even search goes with an encoding here.
impl Job for Export {
    type Response = Exported;

    fn run(&self, context: &Context, events: &mut Events) -> Result<Exported> {
        context.instance()?.export(&context.options_so_far()?, *self, ByteEvents(events))
    }
}

/// Gives the formula's [families and rules](crate::Instance::outline).
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutlineJob {
    /// As in [`Export`].
    pub bound: Option<Cost>,
    /// How many clauses of each rule to show.
    pub most_per_group: usize,
}

impl Job for OutlineJob {
    type Response = Outline;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Outline> {
        let export = Export { bound: self.bound, ..Export::default() };
        context.instance()?.outline(&context.options_so_far()?, export, self.most_per_group)
    }
}

/// Gives the [names of the formula's variables](crate::Instance::variable_names).
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NamesJob {
    /// Which formula.
    pub export: Export,
}

impl Job for NamesJob {
    type Response = Vec<(String, i32)>;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Self::Response> {
        context.instance()?.variable_names(&context.options_so_far()?, self.export)
    }
}

/// [Turns a solver's output](crate::Instance::decode) into a checked result. The puzzle in the
/// CNF becomes that of the context.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecodeJob {
    /// An exported CNF or WCNF, compressed or not.
    pub cnf: LocalPath,
    /// What the solver printed.
    pub output: LocalPath,
}

impl Job for DecodeJob {
    type Response = Report;

    fn run(&self, context: &Context, _: &mut Events) -> Result<Report> {
        context.budget().phase("reading the solver's output");
        let file = InputFile::open(&self.cnf.0)?;
        let mut cnf = Cnf::read(&file.name, file.reader)?;
        let instance = context.adopt(cnf.instance()?)?;
        let output = InputFile::open(&self.output.0)?;
        instance.decode(&mut cnf, &output.name, output.reader)
    }
}
