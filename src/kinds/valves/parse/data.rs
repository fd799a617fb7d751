//! A maze as data: our JSON, and the Python files of valve-maze-solver.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, expect_junctions};
use super::hexapipes;
use crate::input::{Json, Likeness, Node, Object, Python, Syntax, suggest};
use crate::kinds::valves::maze::{Exit, Junction, JunctionId, Maze, Pipe, WaterSource};
use crate::kinds::valves::valve::Valve;
use crate::kinds::valves::variants::{LOOP, expect_tiles};
use crate::{Result, Rule, Rules, Source};

const MAZE_KEYS: &[&str] =
    &["puzzle", "junctions", "pipes", "one_way", "source", "sprinklers", "reach", "goal"];
const JUNCTION_KEYS: &[&str] =
    &["connections", "groups", "valve", "exits", "max_spin", "name", "at"];
const SHAPES: &[&str] = &["elbow", "straight", "tee", "cross", "end"];
const USUAL_EXITS: usize = 4;

const FUNCTIONS: [&str; 4] = ["get_junctions", "get_edges", "get_source", "get_sprinklers"];
const CALLS: [Syntax; 3] =
    [Syntax::NamedTuple("Exit", 2), Syntax::Dict, Syntax::SymmetricDict("create_edge_hash")];

pub(super) fn parse_json(source: &Source) -> Result<Maze> {
    let json = Json::parse(source)?;
    if json.root().peek("tiles").is_some() && json.root().peek("junctions").is_none() {
        return hexapipes::read(source, json.root());
    }
    let maze = json.root().object("a valve maze", MAZE_KEYS)?;
    maze.expect_puzzle("valves")?;
    let mut reader = Reader { draft: Draft::new(source), named: FxHashMap::default() };
    reader.junctions(source, maze.required("junctions")?)?;

    let [two_way, one_way] = lists(maze, ["pipes", "one_way"])?;
    for (pipes, one_way) in [(two_way, false), (one_way, true)] {
        for pipe in pipes {
            let [from, to] = reader.ends(pipe, "a pipe")?;
            reader.draft.add_pipe(Pipe { from, to, one_way }, pipe.text())?;
        }
    }
    let start = reader.source(maze.required("source")?)?;
    let [sprinklers, reach] = lists(maze, ["sprinklers", "reach"])?;
    reader.sprinklers(sprinklers)?;
    let goal = |node| Ok((reader.junction(node)?, node.text()));
    let reach: Vec<_> = reach.into_iter().map(goal).collect::<Result<_>>()?;
    let finished = reader.draft.finish(start, &reach);
    if let Some((junction, slip)) = finished.misplaced() {
        source.warn(maze.required("junctions")?.list("\"junctions\"")?[junction].text(), slip);
    }
    let Some(goal) = maze.optional("goal") else { return Ok(finished) };
    let locate = |error| source.locate(goal.text(), error);
    let rules =
        Rules::new().with_text(Rule::GOAL.name, goal.string("\"goal\"")?).map_err(locate)?;
    let is_loop = rules.value(&Rule::GOAL) == LOOP;
    if is_loop {
        expect_tiles(&finished).map_err(locate)?;
    }
    Ok(finished.with_goal(is_loop))
}

/// Other programs define `get_edges` and `get_source` too, so those names tell nothing.
pub(super) fn resembles_python(source: &Source) -> Likeness {
    let defines = |name: &str| memmem::find(source.text().as_bytes(), name.as_bytes()).is_some();
    Likeness::named(defines("def get_junctions") || defines("def get_sprinklers"))
}

pub(super) fn parse_python(source: &Source) -> Result<Maze> {
    let python = Python::functions(source, &FUNCTIONS, &CALLS)?;
    let [junctions, edges, start, sprinklers] = FUNCTIONS.map(|name| python.returned(name));
    let (junctions, edges, start, sprinklers) = (junctions?, edges?, start?, sprinklers?);
    let mut reader = Reader { draft: Draft::new(source), named: FxHashMap::default() };

    let entries = junctions.list("what get_junctions() returns")?;
    expect_junctions(source, entries.len(), junctions.text())?;
    for entry in entries {
        let fields = entry.object("a junction", &["connection_lists", "max_spin", "name"])?;
        let valve = reader.connections(fields.required("connection_lists")?)?;
        reader.add_junction(entry, fields, valve)?;
    }

    // The dict leads from exit to exit. A pipe that it does not list both ways runs one way.
    let mut runs = Vec::new();
    for (from, to) in edges.pairs("what get_edges() returns")? {
        runs.push((reader.exit(from)?, reader.exit(to)?, from.text()));
    }
    let mut unlaid: FxHashSet<_> = runs.iter().map(|&(from, to, _)| (from, to)).collect();
    for (from, to, place) in runs {
        if unlaid.remove(&(from, to)) {
            let one_way = !unlaid.remove(&(to, from));
            reader.draft.add_pipe(Pipe { from, to, one_way }, place)?;
        }
    }
    let start = WaterSource::Exit(reader.exit(start)?);
    reader.sprinklers(sprinklers.list("what get_sprinklers() returns")?)?;
    Ok(reader.draft.finish(start, &[]))
}

/// The lists under two keys, of which the maze may leave out one.
fn lists<'a>(maze: Object<'a>, [usual, other]: [&str; 2]) -> Result<[Vec<Node<'a>>; 2]> {
    let list = |key: &str, node: Option<Node<'a>>| {
        node.map_or(Ok(Vec::new()), |node| node.list(&format!("\"{key}\"")))
    };
    let second = maze.optional(other);
    let first = if second.is_some() { maze.optional(usual) } else { Some(maze.required(usual)?) };
    Ok([list(usual, first)?, list(other, second)?])
}

fn integer(node: Node, what: &str) -> Result<i64> {
    node.integer(what, i32::MIN.into()..=i32::MAX.into())
}

struct Reader<'a> {
    draft: Draft<'a>,
    /// The junctions that bear each name.
    named: FxHashMap<&'a str, Vec<JunctionId>>,
}

impl<'a> Reader<'a> {
    fn junctions(&mut self, source: &Source, list: Node<'a>) -> Result<()> {
        let entries = list.list("\"junctions\"")?;
        expect_junctions(source, entries.len(), list.text())?;
        for entry in entries {
            if entry.as_string().is_some() {
                self.draft.add_junction((&shape(entry, USUAL_EXITS)?).into(), entry.text())?;
            } else {
                let fields = entry.object("a junction", JUNCTION_KEYS)?;
                self.add_junction(entry, fields, self.valve(entry, fields)?)?;
            }
        }
        Ok(())
    }

    fn add_junction(
        &mut self,
        entry: Node<'a>,
        fields: Object<'a>,
        mut valve: Valve,
    ) -> Result<()> {
        match fields.optional("max_spin") {
            Some(node) => {
                valve = self.draft.limit_spins(valve, integer(node, "max_spin")?, node.text())?
            }
            None => self.draft.note_default_spins(&valve, entry.text()),
        }
        let name = fields.optional("name").map(|name| name.string("a name")).transpose()?;
        let at = fields.optional("at").map(position).transpose()?;
        let number = self.draft.add_junction(Junction { valve: &valve, name, at }, entry.text())?;
        if let Some(name) = name {
            self.named.entry(name).or_default().push(number);
        }
        Ok(())
    }

    fn sprinklers(&mut self, sprinklers: Vec<Node>) -> Result<()> {
        for sprinkler in sprinklers {
            self.draft.add_sprinkler(self.ends(sprinkler, "a sprinkler")?, sprinkler.text())?;
        }
        Ok(())
    }

    fn valve(&self, entry: Node, fields: Object) -> Result<Valve> {
        let stated = fields.optional("exits").map(|node| self.number_of_exits(node)).transpose()?;
        let exits = stated.unwrap_or(USUAL_EXITS);
        let valve = match ["connections", "groups", "valve"].map(|key| fields.optional(key)) {
            [Some(node), None, None] => self.connections(node)?,
            [None, Some(node), None] => groups(node, exits)?,
            [None, None, Some(node)] if node.is_list() => groups(node, exits)?,
            [None, None, Some(node)] => shape(node, exits)?,
            _ => {
                return Err(entry.error(
                    "a junction needs exactly one of \"connections\", \"groups\" and \"valve\"",
                ));
            }
        };
        if stated.is_some_and(|stated| stated != valve.exits()) {
            let cause =
                format!("\"exits\" is {exits}, but \"connections\" has {} lists", valve.exits());
            return Err(entry.error(cause));
        }
        Ok(valve)
    }

    fn number_of_exits(&self, node: Node) -> Result<usize> {
        let exits = node.integer("\"exits\"", 0..=i32::MAX.into())?;
        self.draft.expect_exits(exits, node.text())?;
        Ok(exits)
    }

    fn connections(&self, node: Node) -> Result<Valve> {
        let ports = node.list("the connections")?;
        self.draft.expect_exits(ports.len(), node.text())?;
        let offsets = |port: Node| {
            port.list("a port's offsets")?.into_iter().map(|o| integer(o, "an offset")).collect()
        };
        Ok(Valve::new(&ports.into_iter().map(offsets).collect::<Result<Vec<_>>>()?))
    }

    /// A junction by its number or its name.
    fn junction(&self, node: Node) -> Result<JunctionId> {
        let number = integer(node, "a junction");
        let Some(name) = node.as_string() else { return self.draft.junction(number?, node.text()) };
        let by_number = number.ok().map(|number| self.draft.junction(number, node.text()));
        let ambiguous =
            |a, b| node.error(format_args!("{name:?} may mean junction {a} or junction {b}"));
        match (self.named.get(name).map_or(&[][..], Vec::as_slice), by_number) {
            (&[], Some(junction)) => junction,
            (&[], None) => Err(node.error(format_args!("no junction is named {name:?}"))),
            (&[named], Some(Ok(numbered))) if named != numbered => Err(ambiguous(named, numbered)),
            (&[named], _) => Ok(named),
            (&[first, second, ..], _) => Err(ambiguous(first, second)),
        }
    }

    fn exit(&self, node: Node) -> Result<Exit> {
        let [junction, number] = node.tuple("an exit, [junction, exit],")?;
        self.draft.exit(
            self.junction(junction)?,
            integer(number, "an exit's number")?,
            number.text(),
        )
    }

    fn ends(&self, node: Node, what: &str) -> Result<[Exit; 2]> {
        let [from, to] = node.tuple(what)?;
        Ok([self.exit(from)?, self.exit(to)?])
    }

    fn source(&self, node: Node) -> Result<WaterSource> {
        if node.is_object() {
            self.junction(node.object("the source", &["junction"])?.required("junction")?)
                .map(WaterSource::Junction)
        } else if node.is_list() {
            self.exit(node).map(WaterSource::Exit)
        } else {
            Err(node.error("the source must be [junction, exit] or {\"junction\": junction}"))
        }
    }
}

fn position(node: Node) -> Result<[f64; 2]> {
    let [x, y] = node.tuple("a position, [x, y],")?;
    Ok([x.real("x")?, y.real("y")?])
}

fn groups(node: Node, exits: usize) -> Result<Valve> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for group in node.list("the groups")? {
        let mut members = Vec::new();
        for member in group.list("a group")? {
            let exit = member
                .integer(&format!("with {exits} \"exits\", an exit"), 0..=exits as i64 - 1)?;
            if groups.iter().flatten().chain(&members).any(|&earlier| earlier == exit) {
                return Err(member.error(format_args!("exit {exit} stands twice in the groups")));
            }
            members.push(exit);
        }
        if members.len() < 2 {
            return Err(group.error("a group must join at least two exits"));
        }
        groups.push(members);
    }
    Ok(Valve::joining(exits, &groups))
}

fn shape(node: Node, exits: usize) -> Result<Valve> {
    let name = node.string("a valve")?;
    let group = match name.to_ascii_lowercase().as_str() {
        "end" => Some(Vec::new()),
        "elbow" => (exits >= 2).then(|| vec![0, 1]),
        "straight" => exits.is_multiple_of(2).then(|| vec![0, exits / 2]),
        "tee" => (exits >= 3).then(|| vec![0, 1, 2]),
        "cross" => (exits >= 2).then(|| (0..exits).collect()),
        _ => {
            return Err(
                node.error(format_args!("unknown valve {name:?}; {}", suggest(name, SHAPES)))
            );
        }
    };
    let group = group.ok_or_else(|| {
        node.error(format_args!("no {name} fits a junction with \"exits\": {exits}"))
    })?;
    Ok(Valve::joining(exits, &[group]))
}
