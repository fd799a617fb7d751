//! Floors, items, and the places where the two halves of a pair can be.

/// A floor, counted from 0. Files and results count from 1.
pub(super) type Floor = usize;

/// One half of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Generator,
    Microchip,
}

impl Item {
    pub const BOTH: [Self; 2] = [Self::Generator, Self::Microchip];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Microchip => "microchip",
        }
    }
}

/// Which halves of a pair a step carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halves {
    Generator,
    Microchip,
    Both,
}

impl Halves {
    pub const ALL: [Self; 3] = [Self::Generator, Self::Microchip, Self::Both];

    pub fn items(self) -> &'static [Item] {
        match self {
            Self::Generator => &[Item::Generator],
            Self::Microchip => &[Item::Microchip],
            Self::Both => &Item::BOTH,
        }
    }
}

/// Where the two halves of a pair are. Pairs in one place are interchangeable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub generator: Floor,
    pub microchip: Floor,
}

impl Place {
    pub fn together(floor: Floor) -> Self {
        Self { generator: floor, microchip: floor }
    }

    pub fn all(floors: usize) -> impl Iterator<Item = Self> {
        (0..floors).flat_map(move |generator| {
            (0..floors).map(move |microchip| Self { generator, microchip })
        })
    }

    pub fn floor(self, item: Item) -> Floor {
        match item {
            Item::Generator => self.generator,
            Item::Microchip => self.microchip,
        }
    }

    pub fn is_split(self) -> bool {
        self.generator != self.microchip
    }

    /// Whether `halves` are on `floor`.
    pub fn has(self, halves: Halves, floor: Floor) -> bool {
        self.after(halves, floor) == self
    }

    /// The place after `halves` are carried to a floor.
    pub fn after(self, halves: Halves, to: Floor) -> Self {
        match halves {
            Halves::Generator => Self { generator: to, ..self },
            Halves::Microchip => Self { microchip: to, ..self },
            Halves::Both => Self::together(to),
        }
    }
}
