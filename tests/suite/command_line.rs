//! Options, scripts, exit statuses and piped queries.

use crate::support::{Scratch, session};

#[test]
fn help_has_examples_and_version_is_the_crates() {
    assert!(Scratch::new().run(&["--help"], "").stdout.contains("Examples:\n  hornbeam "));
    let version = Scratch::new().run(&["--version"], "").stdout;
    assert_eq!(version, concat!("hornbeam ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn exit_statuses() {
    let scratch = Scratch::new().with("good.pl", "ok.").with("bad.pl", "ok.\nnot ok ok.");
    for (arguments, status) in [
        (&["-g", "ok", "good", "-t", "halt"][..], 0),
        (&["good.pl", "-g", "fail"], 1),
        (&["bad.pl", "-g", "ok", "-t", "halt"], 1),
        (&["bad.pl", "-g", "halt(0)"], 0),
        (&["good.pl", "-g", "throw(oops)"], 2),
        (&["good.pl", "-g", "ok ok"], 2),
        (&["absent.pl"], 2),
        (&["--absent"], 2),
        (&["-g", "halt(7)"], 7),
    ] {
        assert_eq!(scratch.run(arguments, "").status, Some(status), "{arguments:?}");
    }
}

#[test]
fn a_script_gets_the_rest_of_the_line() {
    let script =
        |main: &str| format!("#!/usr/bin/env hornbeam\n:- initialization(main, main).\n{main}");
    for (main, output, status) in [
        ("main :- current_prolog_flag(argv, Words), print(Words).", "['-g','a b','1']", 0),
        ("main(Words) :- print(Words).", "['-g','a b','1']", 0),
        ("main :- fail.", "", 1),
        ("main :- throw(oops).", "", 2),
    ] {
        let run = Scratch::new()
            .with("script", script(main))
            .run(&["script", "-g", "a b", "1"], "write(unread).");
        assert_eq!((run.stdout.as_str(), run.status), (output, Some(status)), "{main}");
    }
}

#[test]
fn piped_queries_keep_their_own_lines() {
    let queries = "?- member(X,\n [a, b, c]). % first\n;\nread(X).\nterm.\n[user].\nnew(1).\nend_of_file.\nnew(X). true.";
    assert_eq!(session("", queries).stdout, "X = a ;\nX = b.\nX = term.\ntrue.\nX = 1.\ntrue.\n");
}

#[test]
fn set_stream_names_a_stream_and_changes_its_encoding() {
    let scratch = Scratch::new();
    let goal = "open(f, write, S), set_stream(S, alias(log)), set_stream(log, encoding(iso_latin_1)), \
                set_stream(log, buffer(line)), write(log, 'é'), close(log)";
    assert_eq!(scratch.run(&["-g", goal], "").status, Some(0));
    assert_eq!(std::fs::read(scratch.path().join("f")).unwrap(), [0xe9]);
}
