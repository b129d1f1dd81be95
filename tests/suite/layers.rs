//! Each folder of `src/` imports only from those before it.

use std::fs;
use std::path::Path;

use crate::support::repository_file;

const LAYERS: &[&str] = &[
    "platform", "text", "term", "syntax", "compile", "program", "machine", "learn", "builtins",
    "engine", "cli",
];

fn check(path: &Path, allowed: &[&str]) {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| check(&entry.unwrap().path(), allowed));
    }
    for import in fs::read_to_string(path).unwrap().split("crate::").skip(1) {
        assert!(
            allowed.iter().any(|layer| import.starts_with(layer)),
            "{} imports {}",
            path.display(),
            import.lines().next().unwrap()
        );
    }
}

#[test]
fn no_learner_imports_the_list_of_learners() {
    fn check(path: &Path) {
        if path.is_dir() {
            return fs::read_dir(path).unwrap().for_each(|entry| check(&entry.unwrap().path()));
        }
        assert!(!fs::read_to_string(path).unwrap().contains("registry::"), "{}", path.display());
    }
    check(&repository_file("src/learn"));
}

#[test]
fn imports_run_one_way() {
    for entry in fs::read_dir(repository_file("src"))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
    {
        let layer = LAYERS
            .iter()
            .position(|layer| entry.file_name() == *layer)
            .expect("each folder is a layer");
        check(&entry.path(), &LAYERS[..=layer]);
    }
}
