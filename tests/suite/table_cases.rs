//! Tables as people publish them: each file of `files/`, and others of its kind.

use crate::support::{Run, Scratch, repository_file};

const DUMP: &str = "forall(example(C, O), (print(C-O), nl))";

fn folder() -> Scratch {
    let files = std::fs::read_dir(repository_file("tests/suite/files")).unwrap();
    files.map(Result::unwrap).fold(Scratch::new(), |scratch, file| {
        scratch.with(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap())
    })
}

fn run(scratch: &Scratch, goal: &str) -> Run {
    let mut run = scratch.run(&["-g", goal, "-t", "halt"], "");
    run.stderr = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    run
}

/// The examples of a file, on one line.
fn load(scratch: &Scratch, file: &str, options: &str) -> Run {
    let mut run = run(scratch, &format!("load_table('{file}', [{options}]), {DUMP}"));
    run.stdout = run.stdout.lines().collect::<Vec<_>>().join(" ");
    run
}

const GOLF: &str = "no-[outlook=sunny,temp=85] yes-[outlook=rain,temp=70] \
    yes-[outlook=rain,temp=60] no-[outlook=sunny,temp=80]";

#[test]
fn each_case_is_read_as_its_author_meant() {
    let scratch = folder();
    for (file, start, message) in [
        (
            "units_in_header.csv",
            "tall-['height, cm'=1.9,'width, cm'=6.9,'leaf, cm'=6.3,",
            "semicolons",
        ),
        ("commas_in_cells.tsv", "x-['name, full'='Lee, Ann'] y-", "3 rows"),
        ("versions.csv", "'1.1'-[a=x] '1.10'-[a=y] '1.2'-[a=z]", "3 values"),
        ("number_labels.arff", "p-[b='1.1'] q-[b='1.10'] p-[b='1e3'] q-[b='1000']", "4 rows"),
        (
            "big_integers.csv",
            "a-[id=9007199254740992] a-[id=9007199254740992] b-[id=9007199254740993]",
            "labels",
        ),
        ("stray_quotes.csv", "", "line 2: an unclosed quote"),
        ("comment_line.csv", "p-[a=u] q-[a=v]", "line 2"),
        ("single_quotes.csv", "p-[a='x y',b=1] q-[a='u,v',b=2]", "2 rows"),
        ("row_names.csv", "x-[a=5,b=u] y-[a=6,b=v]", "names the rows"),
        ("aligned.data", "p-[name=ab,x=0.5] q-[name=cde,x=0.7] p-[name=f,x=0.1]", "3 rows"),
        ("golf.data", GOLF, "4 rows"),
        ("golf.names", GOLF, "4 rows"),
        ("quoted_question.arff", "p-[b=\"?\"] q-[b=y] q-[b= ?]", "3 rows"),
        ("weights.arff", "p-[a=1,b=x] q-[a=2,b=y]", "2 rows"),
        ("spaces.arff", "p-[a=1,b=x] q-[a=2,b=y]", "2 rows"),
        ("double_comma.arff", "p-[a=1,d=yes] q-[a= ?,d=no] q-[a=3,d=no] p-[a=4,d=yes]", "4 rows"),
    ] {
        let run = load(&scratch, file, "");
        assert!(run.stdout.starts_with(start), "{file}: {}", run.stdout);
        assert!(run.stderr.contains(message), "{file}: {}", run.stderr);
    }
    for goal in [
        "load_table('infinity.csv'), attribute(x, numeric), example(b, [x = X]), X > 1.0e308",
        "load_table('infinity.csv'), example(b, [x = X]), X > 1.0e308, forall(member(L, [c45, cn2, \
         knn, forest]), (learn(L, M), classify(M, [x = X], b))), forall(member(L, [naive_bayes, \
         centroid]), (learn(L, M), classify(M, [x = 1], a)))",
        // 3 April 2001 is 92 days into its year.
        "load_table('dates.arff'), example(p, [d = D]), abs(D - 2001 - 92 / 365) < 1.0e-6, \
         induce_tree(tree(d, [=<(_):leaf(p), >(_):leaf(q)]))",
        "load_table('dates.arff', [nominal([d])]), example(p, [d = '2001-04-03'])",
        "load_table('class_order.arff'), learn(id3, decision_tree([classes([yes, no])|_], _))",
        "read_table('unlabelled.csv', [example(?, [y = a, x = 9]), _], [class(none)])",
        "load_table('train.csv'), read_table('unlabelled.csv', [example(?, [y = a, x = 9]), _], \
         [])",
    ] {
        let run = run(&scratch, goal);
        assert_eq!(run.status, Some(0), "{goal}: {}", run.stderr);
    }
}

#[test]
fn a_model_predicts_a_file_by_the_names_of_its_columns() {
    let scratch =
        folder().with("odd.csv", "note;x\n=1+1;9,5\n\"a;b\";-1\n").with("one.csv", "x\n9\n");
    let with_tree =
        |goal: &str| run(&scratch, &format!("load_table('train.csv'), learn(c45, M), {goal}"));
    for (file, expected, warning) in [
        ("unlabelled.csv", "y,x,predicted,confidence\na,9,yes,1\nb,1,no,1\n", None),
        ("unknown_class.csv", "x,y,label,predicted,confidence\n9,a,?,yes,1\n1,b,?,no,1\n", None),
        (
            "odd.csv",
            "note;x;predicted;confidence\n'=1+1;9,5;yes;1\n\"a;b\";-1;no;1\n",
            Some("attribute note"),
        ),
        ("one.csv", "x,predicted,confidence\n9,yes,1\n", Some("no column is named y")),
    ] {
        let run = with_tree(&format!("predict(M, '{file}', 'out.csv')"));
        assert_eq!(std::fs::read_to_string(scratch.path().join("out.csv")).unwrap(), expected);
        assert_eq!(
            run.stderr.contains(warning.unwrap_or("Warning")),
            warning.is_some(),
            "{}",
            run.stderr
        );
    }
    for goal in [
        "read_table('other_case.csv', Es, []), evaluate(M, Es, _)",
        "predict(M, 'other_case.csv', 'out.csv')",
    ] {
        let message = with_tree(goal).stderr;
        assert!(message.contains("reading 'X' as x, 'Y' as y, 'Label' as label."), "{message}");
        assert!(!message.contains("Warning"), "{message}");
    }
}

#[test]
fn others_of_each_kind() {
    for (name, contents, options, expected) in [
        ("t.csv", "#,a,class\n5,u,p\n9,v,q\n", "", "p-[# = 5,a=u] q-[# = 9,a=v]"),
        ("t.csv", "# of kids,class\n1,p\n2,q\n", "", "p-['# of kids'=1] q-['# of kids'=2]"),
        ("t.csv", "# one\n# two; three\nx,class\n1,p\n2,q\n", "", "p-[x=1] q-[x=2]"),
        ("t.csv", "a,class\nO'Brien,p\n'90s,q\n", "", "p-[a='O\\'Brien'] q-[a='\\'90s']"),
        ("t.csv", "a,b,class\nx;y,1,p\nz;w,2,q\n", "", "p-[a='x;y',b=1] q-[a='z;w',b=2]"),
        ("t.csv", "a,\tclass\n1,\tp\n2,\tq\n", "", "p-[a=1] q-[a=2]"),
        ("t.csv", "\"\",\"a\",\"c\"\n\"1\",5,\"x\"\n\"2\",7,\"y\"\n", "", "x-[a=5] y-[a=7]"),
        ("t.csv", "x,c\n1.10,p\n1.1,q\n", "", "p-[x=1.1] q-[x=1.1]"),
        ("t.csv", "x,c\n1.10,p\n1.1,q\n", "nominal([x])", "p-[x='1.10'] q-[x='1.1']"),
        ("t.csv", "x,c\n9007199254740993,p\n5,q\n", "", "p-[x=9007199254740993] q-[x=5]"),
        ("t.csv", "d,c\n2001-01-01,p\n2003-01-01,q\n", "", "p-[d=2001] q-[d=2003]"),
        (
            "t.csv",
            "d,c\n01.01.2001,p\n02.07.2001 12:00,q\n",
            "dates(dmy)",
            "p-[d=2001.0] q-[d=2001.5]",
        ),
        ("t.csv", "d,c\n01/02/2001,p\n03/04/2001,q\n", "", "p-[d='01/02/2001'] q-[d='03/04/2001']"),
        ("t.csv", "d,c\n1 Jan 2001,p\n1 January 2003,q\n", "", "p-[d=2001] q-[d=2003]"),
        ("t.csv", "d;c\nJan 1, 2001;p\nJan 1, 2003;q\n", "", "p-[d=2001] q-[d=2003]"),
        ("t.txt", "x  c\n1  \"p q\"\n22 r\n", "separator(' ')", "'p q'-[x=1] r-[x=22]"),
        ("t.data", "1.5,u,p\n2.5,v,q\n", "", "p-[column1=1.5,column2=u] q-[column1=2.5,column2=v]"),
        (
            "t.arff",
            "@relation r\n@attribute a {u v}\n@attribute c {p,q}\n@data\nu p\n{0 v, 1 q}, {2}\n",
            "",
            "p-[a=u] q-[a=v]",
        ),
    ] {
        let run = load(&Scratch::new().with(name, contents), name, options);
        assert_eq!(
            run.stdout.replace(' ', ""),
            expected.replace(' ', ""),
            "{contents}{}",
            run.stderr
        );
    }
}

#[test]
fn encodings_go_by_their_labels() {
    for (label, bytes, text) in
        [("shift_jis", &b"\x93\xfa"[..], "日"), ("windows_1252", b"\xe9", "é")]
    {
        let scratch = Scratch::new().with("t.csv", [b"a,c\n", bytes, b",p\nx,q\n"].concat());
        let run = load(&scratch, "t.csv", &format!("encoding({label})"));
        assert_eq!(run.stdout, format!("p-[a={text}] q-[a=x]"), "{}", run.stderr);
    }
}

#[test]
fn a_class_that_cannot_be_learned_is_warned_of() {
    for (contents, warning) in [
        ("x,c\n1,p\n5,p\n", "is p in every row"),
        ("x,c\n1,a\n5,b\n2,c\n7,d\n3,a\n9,b\n", "looks like an identifier"),
    ] {
        let run = load(&Scratch::new().with("t.csv", contents), "t.csv", "");
        assert!(run.stderr.contains(warning), "{}", run.stderr);
    }
}

#[test]
fn a_failed_load_is_not_blamed_on_missing_examples() {
    let run = folder().run(&["stray_quotes.csv", "-g", "learn(c45, _)", "-t", "halt"], "");
    assert!(
        run.stderr.contains("did not load") && !run.stderr.contains("no examples"),
        "{}",
        run.stderr
    );
}

#[test]
fn the_command_line_tells_tables_from_programs() {
    let scratch = folder()
        .with("facts.data", "% Prolog\nexample(p, [a = 1]).\n")
        .with("stops.data", "sunny, 85, no.\nrain, 70, no.\n")
        .with("book.xlsx", b"PK\x03\x04\x14\x00");
    for (file, rows) in [
        ("golf.data", 4),
        ("golf.names", 4),
        ("aligned.data", 3),
        ("facts.data", 1),
        ("stops.data", 2),
    ] {
        let run = scratch.run(&[file, "-g", DUMP, "-t", "halt"], "");
        assert_eq!(run.stdout.lines().count(), rows, "{file}: {}", run.stderr);
    }
    let message = scratch.run(&["book.xlsx", "-t", "halt"], "").stderr;
    assert!(message.contains("Save the sheet as CSV") && !message.contains("syntax"), "{message}");
}
