//! The lecture's own files, which are read where they lie.

use std::fs;

use crate::support::{Scratch, shared};

fn lecture(name: &str) -> String {
    fs::read_to_string(shared(&format!("lecture/{name}"))).unwrap()
}

fn first_tree(code: &str) -> String {
    let scratch = Scratch::new().with("code.pl", code).with("table.pl", lecture("restaurant.pl"));
    let run =
        scratch.run(&["code.pl", "table.pl", "-g", "induce_tree(T), writeq(T)", "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn the_lectures_code_gives_the_trees_in_its_notes() {
    let notes = lecture("README.md");
    let trees: Vec<&str> = notes.lines().filter(|line| line.starts_with("tree(")).collect();
    assert_eq!(first_tree(""), trees[0]);
    assert_eq!(first_tree(&lecture("base_cases_first.pl")), trees[0]);
    assert_eq!(first_tree(&lecture("slide_order.pl")), trees[1]);
    let altered = lecture("base_cases_first.pl").replace("null", "nothing");
    assert_eq!(first_tree(&altered), trees[0].replace("null", "nothing"));
}
