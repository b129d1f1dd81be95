//! New files for a model, which differ in small ways from the one that it learned from.

use crate::support::Scratch;

const SIZES: &str = "net size,kind,class\n1,u,lo\n2,u,lo\n8,u,hi\n9,u,hi\n";
const DAYS: &str = "day,class\n13/01/2020,a\n01/02/2020,a\n01/08/2020,b\n01/09/2020,b\n";
const PREDICT: &str = "predict(M, 'new.csv', 'out.csv')";

/// Proves a goal about the tree `M`, and gives the folder and the messages.
#[track_caller]
fn with_tree(train: &str, new: impl AsRef<[u8]>, goal: &str) -> (Scratch, String) {
    let scratch = Scratch::new().with("train.csv", train).with("new.csv", new);
    let said = scratch.prove(&["train.csv"], &format!("learn(id3, M), {goal}"));
    (scratch, said)
}

#[track_caller]
fn refusal(train: &str, new: &str, goal: &str) -> String {
    let scratch = Scratch::new().with("train.csv", train).with("new.csv", new);
    let run =
        scratch.run(&["train.csv", "-g", &format!("learn(id3, M), {goal}"), "-t", "halt"], "");
    assert_ne!(run.status, Some(0), "{goal}");
    run.stderr.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn headings_match_in_any_letter_case_and_spacing() {
    for header in ["Net Size,KIND", "net  size,kind", "NetSize,Kind", "net_size,kind"] {
        let (scratch, said) = with_tree(SIZES, format!("{header}\n1,u\n9,u\n"), PREDICT);
        let expected = format!("{header},predicted,confidence\n1,u,lo,1\n9,u,hi,1\n");
        assert_eq!(scratch.read("out.csv"), expected);
        assert!(said.contains("as 'net size'") && !said.contains("Warning"), "{said}");
    }
    let goal = "read_table('new.csv', [example(hi, ['net size' = 9])], [ignore(['Kind'])])";
    with_tree(SIZES, "CLASS,Net Size,Kind\nhi,9,u\n", goal);
    let (_, said) = with_tree(SIZES, "Net Size,NET SIZE,kind\n1,9,u\n", PREDICT);
    assert!(said.contains("no column is named 'net size'"), "{said}");
}

#[test]
fn no_other_column_stands_in_for_the_class_in_silence() {
    let goal = "read_table('new.csv', [example(north, _)], [])";
    let (_, said) = with_tree(SIZES, "net size,kind,region\n1,u,north\n", goal);
    assert!(said.contains("no column is named class, so region is taken"), "{said}");
    with_tree(SIZES, "net size\n1\n", "read_table('new.csv', [example(?, _)], [class(none)])");
    let goal = "read_table('new.csv', [example(?, [a = 1, b = 2])], [])";
    with_tree("a,b,c,class\n1,2,3,p\n4,5,6,q\n", "a,b\n1,2\n", goal);
}

#[test]
fn dates_are_read_rightly_or_refused() {
    let (scratch, _) = with_tree(DAYS, "day\n02/10/2020\n2020-02-10\n", PREDICT);
    let expected = "day,predicted,confidence\n02/10/2020,b,1\n2020-02-10,a,1\n";
    assert_eq!(scratch.read("out.csv"), expected);
    for train in [DAYS, "day,class\n2020-01-13,a\n2020-09-01,b\n"] {
        let said = refusal(train, "day\n02/10/20\n", PREDICT);
        assert!(said.contains("line 2: '02/10/20' has no century"), "{said}");
    }
    let said = refusal(DAYS, "day\n02/13/2020\n14/02/2020\n", PREDICT);
    assert!(said.contains("'02/13/2020' is no date of the form dd/MM"), "{said}");
}

#[test]
fn a_repeated_header_is_left_out_with_a_note() {
    let goal = "aggregate_all(count, example(_, ['net size' = _, kind = u]), 8)";
    let (_, said) = with_tree(&SIZES.repeat(2), "", goal);
    assert!(said.contains("Line 6 repeats the header"), "{said}");
}

#[test]
fn predictions_open_in_a_spreadsheet_as_their_input_did() {
    let expected = "\u{FEFF}net size,kind,predicted,confidence\n1,é,lo,1\n";
    let (scratch, _) = with_tree(SIZES, "\u{FEFF}net size,kind\n1,é\n", PREDICT);
    assert_eq!(scratch.read("out.csv"), expected);
    let goal = "predict(M, 'new.csv', 'out.csv', [encoding(latin1)])";
    assert_eq!(with_tree(SIZES, b"net size,kind\n1,\xe9\n", goal).0.read("out.csv"), expected);
    let said = refusal(SIZES, SIZES, "predict(M, 'new.csv', 'out.xlsx')");
    assert!(said.contains("end the name in .csv or .tsv"), "{said}");
}

#[test]
fn predictions_take_their_place_in_standard_output() {
    let scratch = Scratch::new().with("train.csv", SIZES).with("new.csv", "net size,kind\n9,u\n");
    let goal =
        "learn(id3, M), writeln(before), predict(M, 'new.csv', '/dev/stdout'), writeln(after)";
    let run = scratch.run(&["train.csv", "-g", goal, "-t", "halt"], "");
    assert_eq!(run.stdout, "before\nnet size,kind,predicted,confidence\n9,u,hi,1\nafter\n");
}

#[test]
fn dates_that_become_labels_get_the_true_cause() {
    for (days, cause) in [
        (["3/15/24 1:31 PM", "4/5/24 2:00 AM"], "'3/15/24 1:31 PM' has no century"),
        (["15.03.2024 19:31 IST", "16.03.2024 19:31 IST"], "IST, which is no known time zone"),
        (["31.02.2024", "15.03.2024"], "'31.02.2024' is no date of the form dd/MM"),
    ] {
        let (_, said) =
            with_tree(&format!("day,class\n{},a\n{},b\n", days[0], days[1]), "", "true");
        assert!(said.contains(cause), "{said}");
    }
    let noon = "day,class\n2001-07-02 13:00 MEZ,a\n2001-07-02 14:00 MESZ,b\n";
    with_tree(noon, "", "forall(example(_, O), O == [day = 2001.5])");
}

#[test]
fn prototypes_show_dates() {
    let train = "day,class\n2020-01-13,a\n2020-01-15,a\n2020-09-01,b\n";
    let goal = "learn(centroid, P), with_output_to(atom(A), show(P)), \
                sub_atom(A, _, _, _, '2020-09-01')";
    with_tree(train, "", goal);
}

#[test]
fn errors_name_a_model_by_its_kind_and_a_missing_folder_as_such() {
    let goal = "learn(m5, [example(1.5, [x = 1]), example(2.5, [x = 2])], T), learn(cn2, R), \
        catch((class_probabilities(T, [], _), fail), error(domain_error(_, model_tree), _), true), \
        catch((draw(R, 'r.svg'), fail), error(type_error(_, rules), _), true)";
    with_tree(SIZES, "", goal);
    assert!(refusal(SIZES, "", "draw(M, 'no/t.svg')").contains("its folder does not exist"));
}
