//! Points and smooth curves, in pixels, with y growing downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use itertools::Itertools;

/// A position or a vector. It prints as SVG path data has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Grows to the right.
    pub x: f64,
    /// Grows downwards.
    pub y: f64,
}

impl Point {
    /// The point with these coordinates.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector that is so many radians clockwise from the right.
    pub fn towards(angle: f64) -> Self {
        Self::new(angle.cos(), angle.sin())
    }

    /// The radians clockwise from the right.
    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// The distance from the origin.
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// This vector after a quarter turn clockwise.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The point that lies this share of the way to `other`.
    pub fn between(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The top left and bottom right corners of the box around `points`.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> (Self, Self) {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (mut low, mut high) = (first, first);
        for Self { x, y } in points {
            low = Self::new(low.x.min(x), low.y.min(y));
            high = Self::new(high.x.max(x), high.y.max(y));
        }
        (low, high)
    }

    /// The centre and radius of each choice in turn, for the attribute `data-choices`, by which the
    /// workbench knows where to click. It is empty for a puzzle that is too large to play.
    pub fn circles(choices: impl ExactSizeIterator<Item = (Self, f64)>) -> String {
        const MOST_PLAYED: usize = 10_000;
        if choices.len() > MOST_PLAYED {
            return String::new();
        }
        choices.map(|(centre, radius)| format!("{centre} {radius:.0}")).join(";")
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [self.x, self.y].map(|pixels| (pixels * 10.0).round() as i64);
        // A large board has millions of points on whole pixels, and integers print much faster.
        if x % 10 == 0 && y % 10 == 0 {
            write!(f, "{} {}", x / 10, y / 10)
        } else {
            write!(f, "{} {}", x as f64 / 10.0, y as f64 / 10.0)
        }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A quadratic B-spline. It prints as SVG path data.
#[derive(Clone, Debug)]
pub struct Curve(Vec<Point>);

impl Curve {
    /// The curve from `start` to `end` that bends towards each of `controls` in turn.
    pub fn new(start: Point, controls: &[Point], end: Point) -> Self {
        let middle = [start.between(end, 0.5)];
        let controls = if controls.is_empty() { &middle } else { controls };
        Self([&[start], controls, &[end]].concat())
    }

    /// The point that lies this share of the way along, and the direction there.
    pub fn at(&self, share: f64) -> (Point, Point) {
        let along = share * self.pieces() as f64;
        let index = (along as usize).min(self.pieces() - 1);
        let ([start, control, end], share) = (self.piece(index), along - index as f64);
        let (from, to) = (start.between(control, share), control.between(end, share));
        (from.between(to, share), to - from)
    }

    /// Points along the curve, both ends among them, on average at most `step` apart.
    pub fn points(&self, step: f64) -> impl Iterator<Item = Point> {
        let length: f64 = self.0.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
        let steps = (length / step) as usize + 1;
        (0..=steps).map(move |index| self.at(index as f64 / steps as f64).0)
    }

    fn pieces(&self) -> usize {
        self.0.len() - 2
    }

    /// One Bézier curve. It meets the next halfway between their control points.
    fn piece(&self, index: usize) -> [Point; 3] {
        let [before, control, after] = [0, 1, 2].map(|offset| self.0[index + offset]);
        let start = if index == 0 { before } else { before.between(control, 0.5) };
        let end = if index + 1 == self.pieces() { after } else { control.between(after, 0.5) };
        [start, control, end]
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "M{}", self.0[0])?;
        for [_, control, end] in (0..self.pieces()).map(|index| self.piece(index)) {
            write!(f, "Q{control} {end}")?;
        }
        Ok(())
    }
}
