//! The order of generality among hypotheses that a user wrote.

use crate::learn::table::condition::conditions_from_term;
use crate::learn::table::schema::{Schema, is_missing};
use crate::term::{Cell, Error, Heap, Result};

/// Whether `wide` covers all that `narrow` does. Both are lists of conditions, or both have one
/// place for each attribute, which holds a value, a list of values, or `?` for any.
pub fn is_more_general(heap: &Heap, wide: Cell, narrow: Cell) -> Result<bool> {
    [wide, narrow].into_iter().try_for_each(|it| heap.require_acyclic(it))?;
    let (places, narrow_places) = (heap.expect_list(wide)?, heap.expect_list(narrow)?);
    if !heap.is_ground(wide) || !heap.is_ground(narrow) {
        return Err(Error::instantiation().because("write ? where any value will do"));
    }
    let mut schema = Schema::default();
    if let [Some(wide), Some(narrow)] =
        [wide, narrow].map(|it| conditions_from_term(heap, it, &mut schema))
    {
        return Ok(wide.iter().all(|wide| narrow.iter().any(|narrow| narrow.implies(wide))));
    }
    if places.len() != narrow_places.len() {
        return Err(Error::domain("hypothesis", narrow).because(
            "write both as conditions, as in [sky = sunny], or with the same places, as in \
             [sunny, ?]",
        ));
    }
    let values = |place: Cell| heap.expect_list(place).unwrap_or_else(|_| vec![place]);
    let allows = |(&wide, &narrow): (&Cell, &Cell)| {
        let is_allowed = |value| values(wide).into_iter().any(|it| heap.identical(it, value));
        is_missing(wide) || values(narrow).into_iter().all(is_allowed)
    };
    Ok(narrow_places.contains(&Cell::NIL) || places.iter().zip(&narrow_places).all(allows))
}
