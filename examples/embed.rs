//! Learns a tree from a table, and asks it about two seedlings.

use hornbeam::{Engine, Error, Term};

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/seedlings.csv"))?;
    engine.learn("c45")?;

    for water in [40, 100] {
        let goal = "class_of([light = sun, water_ml = Water, soil = loam], Outcome)";
        for answer in engine.query_with(goal, &[("Water", &Term::from(water))])? {
            println!("With {water} ml, a seedling in the sun {}.", answer?["Outcome"]);
        }
    }
    Ok(())
}
