//! What a front end of one's own uses: the top level, events, and files in memory.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use hornbeam::{Engine, Event, Figure, Files, Status, Toplevel, Wish};
use proptest::prelude::*;

use crate::support::{Scratch, repository_file};

#[derive(Clone, Default)]
pub struct Screen(Arc<Mutex<Vec<u8>>>);

impl Screen {
    pub fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn toplevel_with(contents: &[(&str, &str)]) -> (Toplevel, Screen, Files) {
    let (mut engine, screen, files) = (Engine::new(), Screen::default(), Files::new(1 << 20));
    contents.iter().for_each(|(name, text)| files.write(name, text.as_bytes()).unwrap());
    engine.set_output(screen.clone());
    engine.set_error_output(screen.clone());
    engine.set_files(files.clone());
    (Toplevel::new(engine), screen, files)
}

fn listen(toplevel: &mut Toplevel) -> Arc<Mutex<Vec<Event>>> {
    let events = Arc::new(Mutex::new(Vec::new()));
    let heard = events.clone();
    toplevel.engine().set_listener(move |event| heard.lock().unwrap().push(event));
    events
}

fn figures(events: &Mutex<Vec<Event>>) -> Vec<Figure> {
    let figure = |event| if let Event::Figure(figure) = event { Some(figure) } else { None };
    events.lock().unwrap().drain(..).filter_map(figure).collect()
}

fn restaurant() -> String {
    std::fs::read_to_string(repository_file("examples/restaurant.pl")).unwrap()
}

#[test]
fn the_top_level_waits_between_answers_and_goes_on_to_the_next_query() {
    let (mut toplevel, screen, _) = toplevel_with(&[]);
    assert_eq!(toplevel.ask("?- between(1, 4, X). member(Y, [a, b]) % no stop"), Status::Waiting);
    assert_eq!(toplevel.reply(Wish::Next), Status::Waiting);
    assert_eq!(toplevel.reply(Wish::Stop), Status::Waiting);
    assert_eq!(toplevel.reply(Wish::All), Status::Ready);
    assert_eq!(toplevel.reply(Wish::Next), Status::Ready);
    assert_eq!(screen.take(), "X = 1 ;\nX = 2.\nY = a ;\nY = b.\n");

    toplevel.ask("setup_call_cleanup(true, member(X, [1, 2]), writeln(closed))");
    assert_eq!(toplevel.ask("halt(3)"), Status::Halted(3));
    assert_eq!(screen.take(), "X = 1.\nclosed\n");
    assert_eq!(toplevel.ask("throw(up)"), Status::Raised);
}

#[test]
fn a_program_works_in_a_folder_and_what_it_sought_is_known() {
    let program = ":- use_rendering(table).\n:- see('in.txt'), read(X), seen, tell('out.txt'), print(X), told.\n\
                   :- \\+ exists_file('../absent.pl').";
    let contents = [("week/a.pl", program), ("week/in.txt", "beside."), ("in.txt", "root.")];
    let (mut toplevel, screen, files) = toplevel_with(&contents);
    assert!(files.enter("nowhere").is_err());
    files.enter("week").unwrap();
    files.take_sought();
    assert_eq!((toplevel.load("a.pl"), screen.take()), (Status::Ready, String::new()));
    assert_eq!(files.read("week/out.txt").unwrap(), b"beside");
    assert_eq!(files.take_sought(), ["absent.pl", "week/a.pl", "week/in.txt"]);
    toplevel.ask("working_directory(Old, '..'), see('in.txt'), read(X), seen");
    assert_eq!(screen.take(), "Old = '/week/',\nX = root.\n");
}

#[test]
fn a_poll_stops_goals_and_learners_and_keeps_the_database() {
    let (mut toplevel, screen, _) = toplevel_with(&[("restaurant.pl", &restaurant())]);
    toplevel.load("restaurant");
    let polls = AtomicUsize::new(1);
    toplevel.engine().set_interrupt_poll(move || polls.fetch_add(1, Ordering::Relaxed) == 500);
    assert_eq!(toplevel.ask("assertz(kept), repeat, fail"), Status::Interrupted);
    screen.take();
    toplevel.ask("kept");
    assert_eq!(screen.take(), "true.\n");
    let polls = AtomicUsize::new(1);
    toplevel.engine().set_interrupt_poll(move || polls.fetch_add(1, Ordering::Relaxed) == 500);
    assert_eq!(toplevel.ask("learn(forest([trees(10000)]), _)"), Status::Interrupted);
}

#[test]
fn a_listener_gets_messages_with_their_places() {
    let (mut toplevel, screen, _) = toplevel_with(&[("a.pl", "ok.\np('é', Once).\n")]);
    let events = listen(&mut toplevel);
    assert_eq!(toplevel.load("a.pl"), Status::Ready);
    let events = events.lock().unwrap();
    let [Event::Message(message)] = &events[..] else { panic!("{events:?}") };
    let place = message.place.as_ref().unwrap();
    assert_eq!((&*place.source, place.line, place.column, place.length), ("a.pl", 2, 8, 4));
    assert!(!message.is_error && message.summary.contains("Once"));
    assert_eq!(screen.take(), "");
}

#[test]
fn figures_hold_what_is_printed_drawn_and_saved() {
    let (mut toplevel, screen, files) = toplevel_with(&[("restaurant.pl", &restaurant())]);
    let query = "induce_tree(_T), show(_T), draw(_T, 't.svg'), cross_validate(id3, 3, _R), \
                 show(_R), save_report(_R, 'r.csv')";
    toplevel.load("restaurant.pl");
    toplevel.ask(query);
    let (printed, events) = (screen.take(), listen(&mut toplevel));
    toplevel.ask(query);
    let [tree, report] = &figures(&events)[..] else { panic!("two things are shown") };
    assert_eq!(format!("{}{}true.\n", tree.text, report.text), printed);
    assert_eq!(tree.pictures[0].as_bytes(), files.read("t.svg").unwrap());
    assert_eq!(report.csv, files.read("r.csv").ok());
    assert_eq!(report.tables[1].rows[0], ["Class", "Precision", "Recall", "F-measure", "Examples"]);

    toplevel.ask("induce_tree(T), X = tree(1, 2), Y = [accuracy(Y)], Z = leaf(a)");
    assert_eq!(figures(&events).len(), 1);
    toplevel.ask("induce_tree(_T), with_output_to(string(_S), show(_T)), write(_S)");
    assert!(figures(&events).is_empty());
    assert_eq!(screen.take(), tree.text);
}

#[test]
fn programs_see_only_the_files_in_memory() {
    let (mut toplevel, screen, files) = toplevel_with(&[
        ("lib/main.pl", ":- include(part).\n:- initialization(hello, main)."),
        ("lib/part.pl", "hello :- writeln(one)."),
    ]);
    toplevel.load("lib/main");
    files.write("lib/part.pl", b"hello :- writeln(two).").unwrap();
    toplevel.ask("make, hello, \\+ exists_file('Cargo.toml'), exists_directory('lib/../lib')");
    assert_eq!(screen.take(), "one\n% Reloaded lib/main.pl.\ntwo\ntrue.\n");
    assert_eq!(toplevel.complete("consult('lib/p"), (9, vec!["lib/part.pl'".into()]));
    assert!(Engine::new().query("exists_file('Cargo.toml')").unwrap().next().is_some());

    assert!(files.write("lib", b"").is_err() && files.write("lib/part.pl/x", b"").is_err());
    assert_eq!(toplevel.ask("tell(big), repeat, write(text), fail"), Status::Raised);
    assert!(screen.take().contains("the room for files is used up"));
    files.remove("big").unwrap();
    assert_eq!(files.names(), ["lib/main.pl", "lib/part.pl"]);
    files.write("big", &[0; 1_000_000]).unwrap();
}

#[test]
fn a_model_is_saved_and_used_among_the_files_in_memory() {
    let table = "x,c\n1,a\n2,a\n8,b\n9,b\n";
    let (mut toplevel, screen, files) = toplevel_with(&[("data/t.csv", table), ("mine.pl", "p.")]);
    toplevel.load("data/t.csv");
    toplevel.ask("learn(c45, _M), save_model(_M, model), save_model(_M, model)");
    toplevel.load("mine.pl");
    toplevel.ask("load_model(model, _M), predict(_M, 'data/t.csv', 'out.csv')");
    assert_eq!(files.names(), ["data/t.csv", "mine.pl", "model", "out.csv"], "{}", screen.take());
    for goal in
        ["save_learned('mine.pl')", "load_model(model, M), predict(M, 'out.csv', 'data/t.csv')"]
    {
        assert_eq!(toplevel.ask(goal), Status::Raised);
        assert!(screen.take().contains("no permission to overwrite"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn files_in_memory_behave_as_those_on_the_disk(steps in prop::collection::vec((0..6usize, 0..2u8), 20)) {
        const STEPS: [&str; 6] = [
            "open(F, write, S), write(S, 'first. second. '), close(S)",
            "open(F, append, S), write(S, 'é. '), close(S)",
            "delete_file(F)",
            "read_file_to_string(F, Text, []), print(Text)",
            "open(F, read, S), stream_property(S, position(P)), read(S, _), set_stream_position(S, P), read(S, X), print(X), close(S)",
            "open(F, write, S), stream_property(S, position(P)), write(S, 'long. '), set_stream_position(S, P), write(S, s), close(S)",
        ];
        let query = |&(step, file): &(usize, u8)| {
            format!("\\+ \\+ catch((F = f{file}, {}), error(E, _), print(E)).\n", STEPS[step])
        };
        let queries: String = steps.iter().map(query).collect();
        let (mut toplevel, screen, _) = toplevel_with(&[]);
        toplevel.ask(&queries);
        prop_assert_eq!(screen.take(), Scratch::new().run(&[], &queries).stdout);
    }
}
