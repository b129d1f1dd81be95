//! The real program, on a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use pty_process::blocking::{Command, Pty, open};

use crate::support::{Scratch, example};

/// How long to wait before giving up. No test depends on anything being quick.
const PATIENCE: Duration = Duration::from_secs(60);
const CTRL_C: &str = "\x03";
const UP: &str = "\x1b[A";
/// The editor turns bracketed paste on when it starts to read, and off when it has a query.
const EDITOR_STARTS: &str = "\x1b[?2004h";
const EDITOR_ENDS: &str = "\x1b[?2004l";

const PROGRAM: &str = "
    parent(tom, bob).  parent(tom, liz).  parent(bob, ann).
    grandparent(X, Z) :- parent(X, Y), parent(Y, Z).
    spin :- writeln(spinning), repeat, fail.
";

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

fn scratch() -> Scratch {
    Scratch::new().with("program.pl", PROGRAM)
}

impl Terminal {
    fn new(scratch: &Scratch, has_colour: bool) -> Terminal {
        let (pty, device) = open().unwrap();
        pty.resize(pty_process::Size::new(24, 60)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_hornbeam"))
            .arg("program.pl")
            .current_dir(scratch.path())
            .env_clear()
            .env("HOME", scratch.path())
            .env("TERM", "xterm");
        let child = if has_colour { command } else { command.env("NO_COLOR", "1") }.spawn(device);
        let (pty, (sender, chunks)) = (Arc::new(pty), channel());
        let (screen, mut buffer) = (pty.clone(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(length @ 1..) = (&*screen).read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Terminal { pty, child: child.unwrap(), chunks, unread: Vec::new() }
    }

    /// Waits for `text`, and gives all that was shown up to its end.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        loop {
            if let Some(at) =
                self.unread.windows(text.len()).position(|part| part == text.as_bytes())
            {
                return String::from_utf8_lossy(self.unread.drain(..at + text.len()).as_slice())
                    .into();
            }
            match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.unread.extend(chunk.into_iter().filter(|&byte| byte != b'\r')),
                Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    fn press(&mut self, keys: &str) -> &mut Terminal {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for the prompt, and types.
    #[track_caller]
    fn type_in(&mut self, keys: &str) -> &mut Terminal {
        self.expect(EDITOR_STARTS);
        self.expect("?- ");
        self.press(keys)
    }

    #[track_caller]
    fn ask(&mut self, query: &str) -> &mut Terminal {
        self.type_in(query).press("\r").expect(EDITOR_ENDS);
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn keys_ask_for_more_answers() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    terminal.expect("a Prolog that learns");
    terminal.ask("between(1, 5, N).").expect("N = 1");
    terminal.press(";").expect(" ;\nN = 2");
    let after_stray_keys = terminal.press("xyz ").expect(" ;\nN = 3");
    assert_eq!(after_stray_keys.matches("the next answer").count(), 1);
    terminal.press("a").expect(" ;\nN = 4 ;\nN = 5.\n");
    terminal.ask("parent(tom, X).").expect("X = bob");
    assert!(!terminal.press("\r").expect(".\n").contains("liz"));
    terminal.type_in("\x04");
    assert_eq!(terminal.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_query_spans_lines_and_comes_back_whole_in_the_next_run() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    terminal.type_in("X = 6,\rY is X * 7\r").expect("ends with a full stop");
    terminal.press(".\r").expect("X = 6,\nY = 42.\n");
    Terminal::new(&scratch, false).ask(UP).expect("X = 6,\nY = 42.\n");
}

#[test]
fn tab_completes_predicates_learners_options_and_files() {
    let scratch = scratch().with("data/my table.csv", "");
    let mut terminal = Terminal::new(&scratch, false);
    terminal.ask("grandp\t(tom, Who).").expect("Who = ann");
    terminal.press(".");
    for (keys, completed) in [
        ("learn(prog\t", "learn(progol"),
        ("learn(foil([backg\t", "learn(foil([background"),
        ("[prog\t", "[program"),
        ("load_table(da\tm\t", "load_table('data/my table.csv'"),
    ] {
        terminal.type_in(keys).expect(completed);
        terminal.press(CTRL_C);
    }
}

#[test]
fn colour_and_matching_brackets_follow_no_color() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, true);
    terminal.type_in("X = f(')', [a])").expect("f\x1b[7m(\x1b[0m");
    terminal.press(".\r").expect(EDITOR_ENDS);
    terminal.expect("\x1b[36mX\x1b[0m = f(");
    let shown = Terminal::new(&scratch, false).type_in("X = f(1), oops.\r").expect("help:");
    assert!(!shown.contains("\x1b[0m"), "{shown:?}");
}

#[test]
fn a_long_answer_is_laid_out_to_the_width() {
    let scratch = scratch();
    Terminal::new(&scratch, false)
        .ask("T = tree(outlook, [sunny:leaf(no), overcast:leaf(yes), rain:leaf(maybe)]).")
        .expect("T = tree(outlook,\n         [sunny:leaf(no),\n          overcast:leaf(yes),\n");
}

#[test]
fn a_program_reads_the_keyboard() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    terminal.ask("read(X), Y is X + 1.").expect("|: ");
    terminal.press("6 * 7.\r").expect("Y = 43.");
    terminal.ask("writeln(waiting), get_single_char(C).").expect("waiting");
    terminal.press("y").expect("C = 121.");
    terminal.ask("[user].").expect("Type clauses");
    terminal.press("likes(ann, tea).\r\x04").expect("true.");
    terminal.ask("likes(ann, X).").expect("X = tea.");
}

#[test]
fn make_reloads_a_changed_file() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    terminal.ask("parent(bob, X).").expect("X = ann.");
    let mut file = std::fs::File::create(scratch.path().join("program.pl")).unwrap();
    file.write_all(b"parent(bob, pat).").unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    terminal.ask("make, parent(bob, X).").expect("Reloaded program.pl");
    terminal.expect("X = pat.");
}

#[test]
fn the_tracer_creeps_skips_leaps_and_aborts() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    terminal
        .ask("trace, grandparent(tom, Who), atom(Who).")
        .expect("Call: (1) grandparent(tom, Who) ? ");
    assert!(!terminal.press("s").expect("Exit: (1) grandparent(tom, ann) ? ").contains("(2)"));
    terminal.press("\r").expect("Call: (1) atom(ann) ? ");
    terminal.press("a").expect("interrupted");
    terminal.ask("spy(parent).").expect("true.");
    terminal.ask("atom(a), atom(b), parent(bob, X).").expect("Call: (1) atom(a) ? ");
    assert!(!terminal.press("l").expect("*Call: (1) parent(bob, X) ? ").contains("atom"));
    terminal.press("c").expect("*Exit: (1) parent(bob, ann) ? ");
    terminal.press("n").expect("X = ann.");
}

#[test]
fn ctrl_c_returns_to_the_prompt_from_a_loop_and_from_a_read() {
    let scratch = scratch();
    let mut terminal = Terminal::new(&scratch, false);
    for (query, sign) in [("catch(spin, _, true).", "spinning"), ("read(X).", "|: ")] {
        terminal.ask(query).expect(sign);
        terminal.press(CTRL_C).expect("interrupted");
        terminal.ask("X is 6 * 7.").expect("X = 42.");
    }
}

#[test]
fn ctrl_c_stops_a_learner_and_leaves_nothing_learned() {
    let endless = "pos(p(a)).  neg(p(b)).  q(a).  q(_) :- repeat, fail.
        example(yes, [a = x]).  example(no, [a = x]).  example(no, [a = y]).";
    let scratch = Scratch::new().with("program.pl", endless);
    let mut terminal = Terminal::new(&scratch, false);
    terminal.ask("set(inferences, 1000000000000).").expect("true.");
    for (query, sign, target) in [
        ("writeln(starting), foil(p/1, [q/1], _).", "starting", "p/1"),
        ("learn(beagle([generations(1000000000)]), _).", "best fitness", "class_of/2"),
    ] {
        terminal.ask(query).expect(sign);
        terminal.press(CTRL_C).expect("interrupted");
        terminal.ask(&format!("current_predicate({target}).")).expect("false.");
    }
}

#[test]
fn slow_loading_shows_progress() {
    let scratch =
        Scratch::new().with("program.pl", ":- sleep(1.1).\n".to_owned() + &"fact.\n".repeat(5000));
    Terminal::new(&scratch, false).expect("loading program.pl: ");
    assert_eq!(scratch.run(&["program.pl"], "").stderr, "");
}

#[test]
fn cigol_asks_whether_a_clause_is_true_and_what_to_call_its_invention() {
    let scratch = Scratch::new().with("program.pl", example("cigol.pl"));
    let mut terminal = Terminal::new(&scratch, false);
    terminal.ask("learn(cigol([oracle(user)]), _).");
    while terminal.expect("?\n").ends_with("Is this always true?\n") {
        terminal.expect("(y or n) ");
        terminal.press("y\r");
    }
    terminal.expect("(a name, or Enter to keep it) ");
    assert!(terminal.press("elder\r").expect("(y or n) ").contains("elder(A, C)"));
    terminal.press("y\r").expect("true.");
    terminal.ask("once(elder(ada, Who)).").expect("Who = cora.");
}
