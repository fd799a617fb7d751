//! The dials puzzle.

use crate::puzzle::{Encoding, Puzzle, unsupported};
use crate::sat::Facts;
use crate::{Budget, Cost, Result, Rules, Source};

pub(crate) struct Stack;

impl Puzzle for Stack {
    const KIND: &'static str = "dials";
    type Solution = ();

    fn parse(_: &Source, _: &Rules) -> Result<Self> {
        Err(unsupported(Self::KIND, "parser yet"))
    }
    fn to_text(&self) -> String {
        String::new()
    }
    fn check(&self, _: &()) -> Result<Option<Cost>> {
        Err(unsupported(Self::KIND, "checker yet"))
    }
    fn encoding(&self, _: &str, _: &Budget) -> Result<Box<dyn Encoding<()> + '_>> {
        Err(unsupported(Self::KIND, "encoding yet"))
    }
    fn decode(&self, _: &Facts) -> Result<()> {
        Err(unsupported(Self::KIND, "decoder yet"))
    }
}
