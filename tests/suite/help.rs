//! The help, and the reference that is made from it.

use crate::support::{Scratch, reference, repository_file, session};

#[test]
fn the_reference_is_up_to_date() {
    let (path, made) = (repository_file("docs/reference.md"), reference());
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(made.lines());
    assert!(is_current, "run `UPDATE_REFERENCE=1 cargo test --test suite help`");
}

#[test]
fn everything_has_help() {
    let reference = reference();
    let entries: Vec<&str> = reference.split("\n#### ").skip(1).collect();
    let has_prose = |entry: &&str| {
        entry
            .lines()
            .nth(2)
            .is_some_and(|prose| prose.ends_with(['.', ':', '`']) && !prose.starts_with("Options:"))
    };
    let bare: Vec<&str> = entries.iter().copied().filter(|entry| !has_prose(entry)).collect();
    assert!(entries.len() > 400 && bare.is_empty(), "{}", bare.concat());
}

#[test]
fn each_example_gives_its_answer() {
    let (reference, mut faults, mut count) = (reference(), String::new(), 0);
    for block in reference.split("```prolog\n").skip(1) {
        let (mut input, mut expected, mut is_in_query) = (String::new(), Vec::new(), false);
        for line in block.lines().take_while(|line| *line != "```") {
            if is_in_query || line.starts_with("?- ") {
                input += &format!("{line}\n");
                is_in_query = !line.ends_with('.');
            } else {
                input += if line.ends_with(" ;") { ";\n" } else { "" };
                expected.push(line);
            }
        }
        let run = Scratch::new().run(&[], &input);
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        if words(&run.stdout) != words(&expected.join("\n")) {
            faults += &format!(
                "{input}expected:\n{}\nfound:\n{}{}\n",
                expected.join("\n"),
                run.stdout,
                run.stderr
            );
        }
        count += 1;
    }
    assert!(count > 100 && faults.is_empty(), "{faults}");
}

#[test]
fn help_finds_predicates_and_learners() {
    for (query, expected) in [
        ("help.", "apropos(sort)."),
        ("help(atom_length).", "atom_length(+"),
        ("help(findall/4).", "?- findall(X, member(X-_, [a-1, b-2]), L)."),
        ("help(foil).", "Options: "),
        ("help(learners).", "\nprogol "),
        ("apropos(duplicates).", "msort/2"),
        ("help(findal).", "did you mean findall/3?"),
        ("help(mine).", "`listing(mine/0).` shows it"),
    ] {
        let run = session("mine.", query);
        let output = run.stdout + &run.stderr;
        assert!(output.contains(expected), "{query}\n{output}");
    }
}
