//! Solving the formula of an [`Encoding`] that may hold clauses back.

use super::{Encoding, Request};
use crate::Result;
use crate::sat::{Formula, Lit, Model, Sat};

/// A fresh solver with the formula for `request` in it.
pub(crate) fn load<'s, S>(
    encoding: &mut (dyn Encoding<S> + '_),
    sat: &'s Sat,
    request: Request,
) -> Result<Formula<'s>> {
    let mut formula = sat.formula()?;
    // A solver that starts afresh on every call would take too many rounds of cuts.
    encoding.encode(&mut formula, &Request { lazy: sat.is_incremental(), ..request })?;
    Ok(formula)
}

/// Solves and refines until a model is a real solution or none is left.
pub(crate) fn find_model<S>(
    encoding: &mut (dyn Encoding<S> + '_),
    formula: &mut Formula,
    assumptions: &[Lit],
) -> Result<Option<Model>> {
    while let Some(model) = formula.solve(assumptions)? {
        if !encoding.refine(&model, formula)? {
            return Ok(Some(model));
        }
    }
    Ok(None)
}
