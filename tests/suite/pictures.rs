//! Trees and proofs as SVG and DOT.

use std::fs;

use crate::support::{Scratch, example, repository_file};

fn drawn(program: &str, goal: &str, file: &str) -> String {
    let scratch = Scratch::new().with("program.pl", program);
    let goal = format!("{goal}, draw(Thing, '{file}')");
    let run = scratch.run(&["program.pl", "-g", &goal, "-t", "halt"], "");
    fs::read_to_string(scratch.path().join(file)).unwrap_or_else(|_| panic!("{}", run.stderr))
}

#[test]
fn the_readme_shows_the_restaurant_tree() {
    let picture = drawn(&example("restaurant.pl"), "induce_tree(Thing)", "tree.svg");
    assert_eq!(picture, fs::read_to_string(repository_file("docs/restaurant.svg")).unwrap());
}

#[test]
fn labels_stay_text() {
    let (program, proof) = ("p('</text> & \"q\"').", "Thing = why(p(_))");
    assert!(drawn(program, proof, "p.svg").contains(">p('&lt;/text&gt; &amp; \"q\"')</text>"));
    assert!(drawn(program, proof, "p.dot").contains(r#"label="p('</text> &amp; \"q\"')\n"#));
}

#[test]
fn no_two_boxes_or_labels_overlap() {
    let program = "
tree(0, leaf(Class)) :- !, random_member(Class, [a, a_very_long_class_name]).
tree(Depth, tree(Name, Branches)) :-
    atom_concat(test, Depth, Name),
    findall(Value:Tree, ( member(Value, [x, some_long_value, z]), Most is Depth - 1,
                          ( Value == z -> random_between(0, Most, Less) ; Less = Most ), \
                              tree(Less, Tree) ), Branches).";
    // The small tree grows downwards, and the large one sideways.
    for (depth, least) in [(2, 10), (6, 300)] {
        let svg = drawn(program, &format!("set_random(seed(1)), tree({depth}, Thing)"), "t.svg");
        let numbers = |line: &str| line.split('"').filter_map(|it| it.parse().ok()).collect();
        let boxes: Vec<Vec<f64>> =
            svg.lines().filter(|line| line.starts_with("<rect x=")).map(numbers).collect();
        assert!(boxes.len() >= least, "{}", boxes.len());
        for (at, a) in boxes.iter().enumerate() {
            for b in &boxes[..at] {
                let are_apart = |i: usize| a[i] + a[i + 2] <= b[i] || b[i] + b[i + 2] <= a[i];
                assert!(are_apart(0) || are_apart(1), "{a:?} overlaps {b:?}");
            }
        }
    }
}
