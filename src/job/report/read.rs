//! Reading a stored result.

use serde_json::Value;
use serde_json::value::to_raw_value;

use super::{FORMAT, Report};
use crate::input::{Json, Node};
use crate::{Result, Solution, Source};

impl Report {
    /// Reads a stored result. Fields of later releases are skipped.
    pub fn read(source: &Source) -> Result<Self> {
        Report::<Solution>::read_compact(source)?.try_map_solution(|solution| solution.to_value())
    }
}

impl Report<Solution> {
    /// Reads a stored result, and keeps its solution as text.
    pub(in crate::job) fn read_compact(source: &Source) -> Result<Self> {
        let json = Json::parse(source)?;
        let solution = json.root().peek("solution").filter(|node| !node.is_null());
        let text = solution.map(|node| to_raw_value(&node).map_err(|cause| node.error(cause)));
        let solution = text.transpose()?.map(Solution::new);
        Ok(Self { solution, ..Self::without_solution(json.root())? })
    }

    fn without_solution(root: Node) -> Result<Self> {
        if let Some(format) = root.peek("format")
            && format.integer::<u32>("\"format\"", 1..=u32::MAX.into())? != FORMAT
        {
            return Err(format.error(format!(
                "this release reads results of format {FORMAT}; upgrade puzzlesat"
            )));
        }
        if root.peek("status").or(root.peek("solution")).is_none() {
            return Err(root
                .error("this is not a result in JSON: it has no \"status\" and no \"solution\""));
        }
        let fields = root.properties().filter(|(key, _)| *key != "solution");
        let fields = fields.map(|(key, node)| Ok((key, as_value(&node)?)));
        serde_path_to_error::deserialize(fields.collect::<Result<Value>>()?).map_err(|error| {
            let key = error.path().iter().next().map(ToString::to_string).unwrap_or_default();
            root.peek(&key).unwrap_or(root).error(format!("this result is malformed at {error}"))
        })
    }
}

fn as_value(node: &Node) -> Result<Value> {
    serde_json::to_value(node).map_err(|cause| node.error(cause))
}
