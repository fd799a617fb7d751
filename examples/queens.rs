//! A further puzzle through the public API alone: n queens, none attacking another.
//!
//! `cargo run --example queens` solves, counts, lists and exports it.

use std::ops::ControlFlow;

use puzzlesat::puzzle::{Choices, Encoding, Puzzle, Request};
use puzzlesat::sat::{Facts, Formula, Lit};
use puzzlesat::{
    Budget, Cost, Cube, Error, Export, Instance, Options, Result, Rules, Scope, Source,
};

/// The side of the board. A solution has the queen's column for each row.
#[derive(Clone, Copy)]
struct Queens(u32);

impl Puzzle for Queens {
    const KIND: &'static str = "queens";
    type Solution = Vec<u32>;

    fn parse(source: &Source, _: &Rules) -> Result<Self> {
        let text = source.text().trim();
        let side = text.parse().ok().filter(|side| (1..=200).contains(side));
        side.map(Self).ok_or_else(|| source.error_at(text, "expected a side from 1 to 200"))
    }

    fn to_text(&self) -> String {
        format!("{}\n", self.0)
    }

    fn check(&self, columns: &Vec<u32>) -> Result<Option<Cost>> {
        if !self.all().contains(columns) {
            return Err(Error::wrong("each row needs one queen on the board"));
        }
        for (row, column) in columns.iter().enumerate() {
            for (above, other) in columns[..row].iter().enumerate() {
                if [0, row - above].contains(&(column.abs_diff(*other) as usize)) {
                    return Err(Error::wrong(format!("rows {above} and {row} attack each other")));
                }
            }
        }
        Ok(None)
    }

    fn encoding(&self, _: &str, _: &Budget) -> Result<Box<dyn Encoding<Vec<u32>>>> {
        Ok(Box::new(*self))
    }

    fn decode(&self, facts: &Facts) -> Result<Vec<u32>> {
        Ok(facts.all("queen").map(|(_, column)| column as u32).collect())
    }

    fn choices(&self) -> Option<Box<dyn Choices<Vec<u32>>>> {
        Some(Box::new(*self))
    }
}

impl Encoding<Vec<u32>> for Queens {
    fn encode(&mut self, formula: &mut Formula, _: &Request) -> Result<()> {
        let side = i64::from(self.0);
        let family = formula.family("queen(row, column)", "a queen stands on this square");
        let mut queens = Vec::new();
        for row in 0..side {
            let squares: Vec<Lit> =
                (0..side).map(|column| formula.fact(family, &[row, column])).collect();
            formula.exactly_one(&squares);
            formula.choice(&squares);
            queens.extend((0..).zip(squares).map(|(column, queen)| (row, column, queen)));
        }
        // Columns have slope 0, diagonals 1 and -1.
        for slope in -1..=1 {
            for line in -side..2 * side {
                let on_line = queens.iter().filter(|(row, column, _)| column + slope * row == line);
                formula.at_most_one(&on_line.map(|&(.., queen)| queen).collect::<Vec<_>>());
            }
        }
        Ok(())
    }
}

impl Choices<Vec<u32>> for Queens {
    fn noun(&self) -> &'static str {
        "row"
    }

    fn key(&self) -> &'static str {
        "columns"
    }

    fn all(&self) -> Cube {
        Cube::full((0..self.0).map(|_| self.0))
    }

    fn values(&self, columns: &Vec<u32>) -> Vec<u32> {
        columns.clone()
    }

    fn setting(&self, values: &[u32]) -> Vec<u32> {
        values.to_vec()
    }
}

fn main() -> Result<()> {
    let queens = Instance::parse::<Queens>(&Source::new("board", "6"), &Rules::new())?;
    let options = Options::default();
    println!("one solution: {}", queens.solve(&options)?.solution.unwrap_or_default());
    println!("all {}:", queens.count(&options, Scope::default())?.solutions);
    queens.enumerate(&options, Scope::default(), |cube| {
        println!("  {:?}", cube.first().unwrap_or_default());
        ControlFlow::Continue(())
    })?;
    let cnf = queens.export(&options, Export::default(), std::io::sink())?;
    println!("as DIMACS: {} variables, {} clauses", cnf.variables, cnf.clauses);
    Ok(())
}

#[test]
fn queens_get_every_job() -> Result<()> {
    let board = |side| Instance::parse::<Queens>(&Source::new("board", side), &Rules::new());
    let options = Options::default();
    assert_eq!(board("3")?.solve(&options)?.status, puzzlesat::Status::Unsolvable);
    assert_eq!(board("10")?.count(&options, Scope::default())?.solutions, 724u32.into());

    let mut file = Vec::new();
    board("1")?.export(&options, Export::default(), &mut file)?;
    let mut cnf = puzzlesat::Cnf::read("queens.cnf", &file[..])?;
    let queens = cnf.instance_of(puzzlesat::Kind::of::<Queens>())?;
    let report = queens.decode(&mut cnf, "model", "s SATISFIABLE\nv 1 0\n".as_bytes())?;
    assert_eq!(report.solution, Some(vec![0].into()));
    main()
}
