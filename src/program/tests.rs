//! The work that a look-up or a definition takes, counted.

use super::{End, Owner, Program};
use crate::term::{Atom, Cell, Functor, Heap};

#[test]
fn every_shape_of_call_comes_to_have_an_index() {
    const BITS: usize = 5;
    const FACTS: usize = 2000;
    let (heap, mut program) = (&mut Heap::default(), Program::default());
    let mut fact = |heap: &mut Heap, row: usize| {
        let inner = heap.compound("f", &[Cell::count(row); BITS]);
        let fact = heap.compound("w", &[inner]);
        program.assert(heap, fact, End::Back).unwrap().0
    };
    let ids: Vec<_> = (0..FACTS).map(|row| fact(heap, row)).collect();
    let clauses = &program[ids[0]].clauses;
    for shape in 1..1 << BITS {
        let part = |bit| if shape >> bit & 1 == 1 { Cell::count(7) } else { heap.new_var() };
        let parts: Vec<Cell> = (0..BITS).map(part).collect();
        let goal = [heap.compound("f", &parts)];
        let candidates = || {
            let mut cursor = clauses.open(heap, &goal);
            std::iter::from_fn(|| clauses.advance(&mut cursor)).count()
        };
        let tried: usize = (0..100).map(|_| candidates()).sum();
        assert!(tried < 6 * FACTS, "shape {shape}: {tried}");
    }
}

#[test]
fn a_definition_concerns_only_the_modules_that_can_see_it() {
    let (heap, mut program) = (&mut Heap::default(), Program::default());
    let functor = Functor::named("z", 0);
    for number in 0..1000 {
        let [exporter, importer] =
            ["a", "b"].map(|letter| Owner::Module(Atom::new(&format!("{letter}{number}"))));
        program.import(importer, exporter, functor);
        let id = program.own_in(heap, exporter, functor).unwrap();
        assert_eq!(program.dependents(id).len(), 2);
        assert_eq!(program.resolve(program.find(importer, functor).unwrap()), id);
    }
}
