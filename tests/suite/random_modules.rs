//! Random programs of several modules, which must do what they do in SWI-Prolog.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Scratch, seeds, swipl};

/// Each may load those after it.
const MODULES: [&str; 5] = ["user", "m1", "m2", "m3", "m4"];
const STATIC: [&str; 3] = ["s0", "s1", "s2"];
const DYNAMIC: [&str; 3] = ["d0", "d1", "d2"];
const STEPS: usize = 80;
const CHANGES: usize = 15;
/// With this flag SWI-Prolog neither inherits nor autoloads, so it has a module of its own.
const LAX: &str = ":- module(lax, []). :- set_prolog_flag(unknown, fail).";

const MAIN: &str = "
    main :- forall(step(Module, N), ( outcome(Module, N, R), write_canonical(N-R), nl )).
    outcome(Module, N, R) :- catch(findall(X, Module:act(N, X), R), error(E, _), formal(E, R)).
    formal(existence_error(procedure, _), unknown) :- !.
    formal(E, Name) :- functor(E, Name, _).\n";

struct Writer(ChaCha8Rng);

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices.choose(&mut self.0).unwrap()
    }

    fn some<'a>(&mut self, choices: &[&'a str], chance: f64) -> Vec<&'a str> {
        choices.iter().copied().filter(|_| self.0.random_bool(chance)).collect()
    }

    /// A goal that changes the database in the first steps, and reads it in the others. Mixing the
    /// two would show which earlier calls SWI-Prolog happened to compile.
    fn goal(&mut self, step: usize, depth: usize) -> String {
        let (fixed, changing) = (self.pick(&STATIC), self.pick(&DYNAMIC));
        let module = self.pick(&[&MODULES[..], &["made"]].concat());
        match self.0.random_range(0..if depth == 0 { 12 } else { 24 }) {
            0..=1 if step < CHANGES => format!("retractall({changing}(_)), X = done"),
            2..=4 if step < CHANGES => format!("asserta({module}:{changing}({step})), X = done"),
            5..=11 if step < CHANGES => format!("assertz({changing}({step})), X = done"),
            0 | 1 => format!("{fixed}(X)"),
            2..=4 => format!("{changing}(X)"),
            5 => format!("once(({changing}(X), retract({changing}(X))))"),
            6 => self.pick(&["lax:missing(X)", "missing(X)"]).into(),
            7 => "last([a, b], X)".into(),
            8 | 9 => self.pick(&["text(X)", "shape(X)", "marked(X)", "asked(X)"]).into(),
            10 => "context_module(X)".into(),
            11 => format!("maplist({fixed}, [X])"),
            12..=15 => format!("{module}:({})", self.goal(step, depth - 1)),
            16 => format!("call(({}))", self.goal(step, depth - 1)),
            17 => format!("G{depth} = ({}), G{depth}", self.goal(step, depth - 1)),
            18 => format!(
                "findall(X, ({}), L{depth}), member(X, L{depth})",
                self.goal(step, depth - 1)
            ),
            19 => format!("{module}:by_meta(({}))", self.goal(step, depth - 1)),
            20 => format!("by_plain(({}))", self.goal(step, depth - 1)),
            21 => format!("by_transparent(({}))", self.goal(step, depth - 1)),
            22 => format!("by_meta(({}))", self.goal(step, depth - 1)),
            _ => format!("format(atom(X), '~@', [({fixed}(Y), write(Y))])"),
        }
    }

    fn operator(&mut self) -> String {
        let (priority, name) = [(200, "-"), (300, "+")].choose(&mut self.0).unwrap();
        format!("op({priority}, {}, {name})", self.pick(&["xfy", "yfx"]))
    }

    fn file(&mut self, number: usize, steps: &[usize]) -> String {
        let name = MODULES[number];
        let (fixed, changing) = (self.some(&STATIC, 0.5), self.some(&DYNAMIC, 0.3));
        let callers = self.some(&["by_meta", "by_plain", "by_transparent"], 0.6);
        let mut lines = Vec::new();
        if number > 0 {
            let own = [&fixed[..], &changing, &callers].concat();
            let mut exports: Vec<_> =
                self.some(&own, 0.3).iter().map(|it| format!("{it}/1")).collect();
            exports.extend(self.0.random_bool(0.3).then(|| self.operator()));
            lines.push(format!(":- module({name}, [{}]).", exports.join(", ")));
        }
        // Declarations come first, or they would be about what is imported.
        lines.extend(changing.iter().map(|it| format!(":- dynamic {it}/1.\n{it}({name}).")));
        lines.extend(fixed.iter().map(|it| format!("{it}({name}).")));
        for caller in callers {
            lines.push(match caller {
                "by_meta" => ":- meta_predicate by_meta(0).".into(),
                "by_transparent" => ":- module_transparent by_transparent/1.".into(),
                _ => String::new(),
            });
            lines.push(format!("{caller}(Goal) :- call(Goal)."));
        }
        for later in &MODULES[number + 1..] {
            lines.extend(self.setting(name));
            match self.0.random_range(0..6) {
                0 => lines.push(format!(":- use_module({later}, []).")),
                1 => lines.push(format!(":- use_module({later}, except([op(_, _, -)])).")),
                choice if choice == 2 || number == 0 => {
                    lines.push(format!(":- use_module({later})."))
                }
                _ => {}
            }
        }
        lines.extend(self.setting(name));
        let last = [":- use_module(library(lists)).", &format!("last(_, {name})."), ""];
        lines.push(self.pick(&last).into());
        lines.push("text(\"ab\"). shape(1-2-3+4+5). marked(mark). asked(X) :- ask(X).".into());
        for (step, _) in steps.iter().enumerate().filter(|step| *step.1 == number) {
            lines.push(format!("act({step}, X) :- {}.", self.goal(step, 2)));
        }
        lines.join("\n") + "\n"
    }

    fn setting(&mut self, name: &str) -> Option<String> {
        Some(match self.0.random_range(0..10) {
            0 | 1 => format!(":- {}.", self.operator()),
            2 => format!(":- set_prolog_flag(double_quotes, {}).", self.pick(&["codes", "atom"])),
            3 => ":- use_module(lax).".into(),
            4 => format!("term_expansion(marked(X), marked({name}(X)))."),
            5 => format!("goal_expansion(ask(X), X = {name})."),
            _ => return None,
        })
    }
}

fn program(seed: u64) -> Vec<String> {
    let mut writer = Writer(ChaCha8Rng::seed_from_u64(seed));
    let steps: Vec<usize> = (0..STEPS).map(|_| writer.0.random_range(0..MODULES.len())).collect();
    let mut files: Vec<_> = (0..MODULES.len()).map(|number| writer.file(number, &steps)).collect();
    let facts =
        steps.iter().enumerate().map(|(step, &at)| format!("step({}, {step}).\n", MODULES[at]));
    files[0] = facts.collect::<String>() + MAIN + &files[0];
    files
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn swipl_agrees() {
    for seed in seeds(40) {
        let files = program(seed);
        let named = MODULES.iter().map(|name| format!("{name}.pl")).zip(&files);
        let scratch = named.fold(Scratch::new().with("lax.pl", LAX), |scratch, (name, text)| {
            scratch.with(&name, text)
        });
        let args = ["-q", "-g", "main", "-t", "halt", "./user.pl"];
        let (expected, found) = (swipl(&scratch, &args), scratch.run(&args, "").stdout);
        assert_eq!(expected.lines().count(), STEPS, "seed {seed}");
        let difference = expected.lines().zip(found.lines()).find(|pair| pair.0 != pair.1);
        assert!(expected == found, "seed {seed}: {difference:?}\n{}", files.join("\n"));
    }
}
