//! Every transcript in the examples and the manual prints what it shows.

use std::fs;

use crate::support::{Scratch, repository_file};

/// The names and texts of the files with an extension, or of all, in a folder of the repository.
fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let names = fs::read_dir(repository_file(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let paths =
        names.filter(|name| name.ends_with(extension)).map(|name| format!("{folder}/{name}"));
    paths
        .filter_map(|path| Some((path.clone(), fs::read_to_string(repository_file(&path)).ok()?)))
        .collect()
}

fn copy_of_examples() -> Scratch {
    let files = ["examples", "examples/gym", "examples/gym_new"].map(|folder| files(folder, ""));
    files.concat().iter().fold(Scratch::new(), |scratch, (name, text)| scratch.with(name, text))
}

/// Runs the queries among `lines`, and compares the rest with the output.
fn fault(scratch: &Scratch, args: &[&str], lines: &[&str]) -> Option<String> {
    let (mut queries, mut expected, mut in_query) = (String::new(), Vec::new(), false);
    for line in lines {
        if in_query || line.starts_with("?- ") {
            queries += &format!("{}\n", line.trim_start_matches("?- "));
            in_query = !line.ends_with('.');
        } else if !line.trim().is_empty() {
            expected.push(line.trim_end());
        }
    }
    let run = scratch.run(args, &queries);
    let found: Vec<&str> =
        run.stdout.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    (found != expected || run.status != Some(0)).then(|| {
        format!(
            "hornbeam {args:?} printed\n{}\nand not\n{}\n{}",
            run.stdout,
            expected.join("\n"),
            run.stderr
        )
    })
}

#[test]
fn examples_print_what_their_comments_show() {
    let mut faults = Vec::new();
    for (name, text) in files("examples", ".pl") {
        let (mut lines, mut in_transcript) = (Vec::new(), false);
        for line in text.lines() {
            in_transcript = line.starts_with("% ?- ") || (in_transcript && line.starts_with('%'));
            lines.extend(in_transcript.then(|| line.get(2..).unwrap_or_default()));
        }
        assert!(!lines.is_empty(), "{name} has no transcript");
        faults.extend(fault(&copy_of_examples(), &[&name], &lines));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_manual_prints_what_it_shows() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for (_, text) in files(".", "README.md").into_iter().chain(files("docs", ".md")) {
        // A transcript may read what an earlier one on its page wrote.
        let scratch = copy_of_examples();
        for block in text.split("```console\n").skip(1) {
            let lines: Vec<&str> = block.lines().take_while(|line| *line != "```").collect();
            let Some(command) = ["$ hornbeam", "$ cargo run --release --"]
                .iter()
                .find_map(|start| lines[0].strip_prefix(start))
            else {
                continue;
            };
            // Every other piece lies between double quotes.
            let pieces = command.split('"').enumerate();
            let args: Vec<&str> = pieces
                .flat_map(|(index, piece)| {
                    if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
                })
                .collect();
            faults.extend(fault(&scratch, &args, &lines[1..]));
            count += 1;
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// Each piece of pseudocode is followed by links such as [`Type::function`](../src/file.rs).
#[test]
fn pseudocode_links_to_functions_that_exist() {
    for page in ["tables", "relations", "databases", "evolution"] {
        let text = fs::read_to_string(repository_file(&format!("docs/{page}.md"))).unwrap();
        assert!(text.contains("```text\n"), "{page} has no pseudocode");
        for block in text.split("```text\n").skip(1) {
            let after = block.split_once("```\n\n").unwrap().1.split("\n\n").next().unwrap();
            assert!(after.starts_with("In the code: [`"), "{page}: no link before {after}");
            for link in after.split('[').skip(1) {
                let (names, rest) = link.split_once("](../").unwrap();
                let path = rest.split_once(')').unwrap().0;
                let source = fs::read_to_string(repository_file(path)).expect(path);
                for name in names.split('`').skip(1).step_by(2) {
                    let (owner, function) = name.split_once("::").unwrap_or(("", name));
                    let starts = ['(', '<'].map(|next| format!("fn {function}{next}"));
                    assert!(
                        source.contains(owner) && starts.iter().any(|it| source.contains(it)),
                        "{page}: {path} has no {name}"
                    );
                }
            }
        }
    }
}
