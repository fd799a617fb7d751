//! The list of built-in puzzles.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cnf, Instance};
use crate::input::suggest;
use crate::kinds::{blizzard, cards, crucible, dials, elevator, valves};
use crate::os::Stopwatch;
use crate::puzzle::{EncodingKind, Likeness, Puzzle, unsupported};
use crate::{Budget, Error, Recipe, Result, Rule, Rules, Solutions, Source};

/// A kind of puzzle, for choosing one at run time.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub(super) name: &'static str,
    rules: &'static [Rule],
    variants: &'static [&'static str],
    encodings: &'static [&'static str],
    pub(super) json_keys: &'static [&'static str],
    pub(super) resembles: fn(&Source) -> Likeness,
    parse: fn(&Source, &Rules) -> Result<Instance>,
    generate: fn(&Recipe, &Budget) -> Result<Instance>,
}

impl Kind {
    /// The kind that `P` implements.
    pub const fn of<P: Puzzle>() -> Self {
        Self {
            name: P::KIND,
            rules: P::RULES,
            variants: P::VARIANTS,
            encodings: P::ENCODINGS,
            json_keys: P::JSON_KEYS,
            resembles: P::resembles,
            parse: Instance::parse::<P>,
            generate: |recipe, budget| P::generate(recipe, budget).map(Instance::new),
        }
    }

    /// The built-in kinds. Where two resemble a text equally, the earlier one is taken.
    pub fn all() -> &'static [Self] {
        // As a static, this would be compiled into the unit tests, and with it the whole crate.
        const {
            &[
                Self::of::<blizzard::Valley>(),
                Self::of::<elevator::Facility>(),
                Self::of::<cards::Maze>(),
                Self::of::<valves::Maze>(),
                Self::of::<dials::Stack>(),
                Self::of::<crucible::City>(),
            ]
        }
    }

    /// The built-in kind of that name.
    pub fn named(name: &str) -> Result<Self> {
        let kind = Self::all().iter().find(|kind| kind.name.eq_ignore_ascii_case(name));
        kind.copied().ok_or_else(|| {
            let names: Vec<_> = Self::all().iter().map(Self::name).collect();
            Error::input(format!("unknown puzzle \"{name}\"; {}", suggest(name, &names)))
        })
    }

    /// The name that results have.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The rules that a caller may set.
    pub fn rules(&self) -> &'static [Rule] {
        self.rules
    }

    /// The names of its encodings, the default first.
    pub fn encodings(&self) -> &'static [&'static str] {
        self.encodings
    }

    /// Those of `rules` that apply to this kind.
    pub fn applicable(&self, rules: &Rules) -> Rules {
        rules.applicable(self.rules)
    }

    pub(crate) fn has_slices(&self) -> bool {
        self.encodings.contains(&EncodingKind::Slices.name())
    }

    /// Reads a text as this kind.
    pub fn parse(&self, source: &Source, rules: &Rules) -> Result<Instance> {
        (self.parse)(source, rules)
    }

    /// Makes a puzzle of this kind. The same recipe gives the same puzzle on every platform.
    pub fn generate(&self, recipe: &Recipe, budget: &Budget) -> Result<Instance> {
        budget.begin("generating");
        let rules = recipe.rules.resolve(self.name, self.rules)?;
        if let Some(variant) = recipe.variants().find(|variant| !self.variants.contains(variant)) {
            return Err(unsupported(self.name, variant));
        }
        if recipe.difficulty.is_some() && recipe.solutions == Solutions::None {
            return Err(Error::input("a puzzle without a solution has no difficulty"));
        }
        (self.generate)(&Recipe { rules, ..recipe.clone() }, budget)
    }
}

impl Instance {
    /// Reads a built-in puzzle, telling its kind from the text.
    ///
    /// ```
    /// use puzzlesat::{Instance, Rules, Source};
    ///
    /// let error = Instance::read(&Source::new("map.txt", "123\n45\n678\n"), &Rules::new()).unwrap_err();
    /// assert_eq!(error.location().map(|place| place.line), Some(2));
    /// ```
    pub fn read(source: &Source, rules: &Rules) -> Result<Self> {
        let clock = Stopwatch::start();
        let instance = Kind::detect(source)?.parse(source, rules)?;
        Ok(Self { parsing: clock.elapsed(), is_detected: true, ..instance })
    }
}

impl Cnf {
    /// The puzzle in the header, if it is of a built-in kind.
    pub fn instance(&self) -> Result<Instance> {
        self.instance_of(
            Kind::named(&self.header.puzzle).map_err(|error| error.context(&self.name))?,
        )
    }

    /// The puzzle in the header, read as `kind`.
    pub fn instance_of(&self, kind: Kind) -> Result<Instance> {
        kind.parse(&self.puzzle_source(), &self.header.rules)
    }
}

/// In JSON a kind is its name.
impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
