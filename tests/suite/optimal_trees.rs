//! `optimal_tree` beside a search of every tree, and what it claims.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Scratch, shared};

/// Each class is followed by the values. Even columns are numeric.
type Row = (usize, Vec<Option<usize>>);

struct BruteForce {
    /// As sets of rows.
    tests: Vec<u64>,
    classes: Vec<u64>,
    weights: [f64; 3],
    split_cost: f64,
    known: HashMap<(u64, usize), f64>,
}

impl BruteForce {
    fn new(rows: &[Row], weights: [f64; 3], split_cost: f64) -> BruteForce {
        let select = |holds: &dyn Fn(&Row) -> bool| {
            rows.iter().enumerate().map(|(at, row)| u64::from(holds(row)) << at).sum::<u64>()
        };
        let mut tests = Vec::new();
        for column in 0..rows[0].1.len() {
            for value in rows.iter().filter_map(|row| row.1[column]) {
                if column % 2 == 1 {
                    tests.push(select(&|row| row.1[column] == Some(value)));
                } else {
                    tests.push(select(&|row| row.1[column].is_some_and(|own| own <= value)));
                    tests.push(select(&|row| row.1[column].is_some_and(|own| own > value)));
                }
            }
        }
        tests.sort_unstable();
        tests.dedup();
        let classes = (0..3).map(|class| select(&|row| row.0 == class)).collect();
        let split_cost = split_cost * rows.iter().map(|row| weights[row.0]).sum::<f64>();
        BruteForce { tests, classes, weights, split_cost, known: HashMap::new() }
    }

    fn least_cost(&mut self, rows: u64, depth: usize) -> f64 {
        if let Some(&cost) = self.known.get(&(rows, depth)) {
            return cost;
        }
        let sizes = [0, 1, 2]
            .map(|at| self.weights[at] * f64::from((rows & self.classes[at]).count_ones()));
        let mut least = sizes.iter().sum::<f64>() - sizes.into_iter().fold(0.0, f64::max);
        for test in if depth > 0 { self.tests.clone() } else { Vec::new() } {
            let below =
                self.least_cost(rows & test, depth - 1) + self.least_cost(rows & !test, depth - 1);
            least = least.min(self.split_cost + below);
        }
        self.known.insert((rows, depth), least);
        least
    }
}

fn random_rows(random: &mut ChaCha8Rng) -> Vec<Row> {
    let (columns, values) = (random.random_range(2..6), random.random_range(2..6));
    let gaps = [0.0, 0.0, 0.15][random.random_range(0..3)];
    let noise = random.random_range(0.0..1.0);
    let row = |at: usize| {
        let cells: Vec<Option<usize>> = (0..columns)
            .map(|_| (at < 3 || !random.random_bool(gaps)).then(|| random.random_range(0..values)))
            .collect();
        let class = if random.random_bool(noise) {
            random.random_range(0..3)
        } else {
            cells.iter().flatten().sum::<usize>() / 2 % 3
        };
        (if at < 3 { at } else { class }, cells)
    };
    (0..20 + 8 * values).map(row).collect()
}

fn csv(rows: &[Row]) -> String {
    let mut text: String = (0..rows[0].1.len()).map(|column| format!("a{column},")).collect();
    text += "class\n";
    for (class, cells) in rows {
        for (column, cell) in cells.iter().enumerate() {
            text += &cell.map_or("?,".into(), |value| format!("{}{value},", ["", "v"][column % 2]));
        }
        text += &format!("c{class}\n");
    }
    text
}

#[test]
fn no_tree_costs_less() {
    let seeds = std::env::var("HORNBEAM_SEEDS").map_or(80, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let rows = random_rows(random);
        let depth = random.random_range(0..6);
        let split_cost = [0.0, 0.01, 0.03, 0.08][random.random_range(0..4)];
        let weights =
            [[1.0; 3], [1.0; 3], [1.0, 3.0, 2.0], [1.5, 1.0, 2.25]][random.random_range(0..4)];
        let list = format!("[c0-{}, c1-{}, c2-{}]", weights[0], weights[1], weights[2]);
        let goal = format!(
            "learn(optimal_tree([max_depth({depth}), split_cost({split_cost}), \
             class_weights({list})]), M), findall(example(C, O), example(C, O), Es), \
             evaluate(M, Es, R), memberchk(size(Leaves), R), \
             aggregate_all(sum(W), (example(C, O), class_of(O, D), C \\== D, \
             member(C-W, {list})), Errors), format('~w ~w', [Leaves, Errors])"
        );
        let run =
            Scratch::new().with("t.csv", csv(&rows)).run(&["t.csv", "-g", &goal, "-t", "halt"], "");
        assert!(run.stderr.contains("proved optimal"), "seed {seed}: {}", run.stderr);
        let figures: Vec<f64> = run.stdout.split(' ').map(|text| text.parse().unwrap()).collect();
        let mut all = BruteForce::new(&rows, weights, split_cost);
        let cost = (figures[0] - 1.0) * all.split_cost + figures[1];
        let least = all.least_cost((1 << rows.len()) - 1, depth);
        assert!((cost - least).abs() < 1e-6, "seed {seed}: {cost}, and not {least}");
    }
}

#[test]
fn one_threshold_parts_the_missing_numbers_from_the_rest() {
    for known in ["1,a\n2,a\n3,a\n", "7,a\n7,a\n", "1,a\n2,a\nInf,a\n"] {
        let scratch = Scratch::new().with("t.csv", format!("x,y\n{known}?,b\n?,b\n"));
        let goal =
            "learn(optimal_tree, M), forall(example(C, O), (class_of(O, C), classify(M, O, C)))";
        let said = scratch.prove(&["t.csv"], goal);
        assert!(said.contains("0 errors and 1 split."), "{said}");
    }
}

#[test]
fn a_limited_search_claims_nothing() {
    let table = "set_random(seed(1)), findall(example(C, [x = X, y = Y]), (between(1, 400, _), \
                 random(X), random(Y), random_member(C, [a, b])), Es)";
    for (options, limit) in [
        ("max_depth(2), max_thresholds(5)", "limited by max_thresholds(5)."),
        ("max_thresholds(400), budget(1)", "limited by budget(1)."),
        ("max_thresholds(400), time_limit(0)", "limited by time_limit."),
    ] {
        let goal = format!("{table}, learn(optimal_tree([{options}]), Es, M), draw(M, 't.svg')");
        let said = Scratch::new().prove(&[], &goal);
        assert!(said.contains(limit) && !said.contains("optimal"), "{said}");
    }
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn the_fewest_errors_are_the_published_ones() {
    for (name, fewest) in [("tic-tac-toe", [282, 216, 137]), ("car", [384, 326, 261])] {
        for (depth, errors) in (2..).zip(fewest) {
            let goal = format!(
                "learn(optimal_tree([max_depth({depth}), split_cost(0)]), _), \
                 aggregate_all(count, (example(C, O), \\+ class_of(O, C)), {errors})"
            );
            let said = Scratch::new().prove(&[&shared(&format!("data/tables/{name}.arff"))], &goal);
            assert!(said.contains("proved optimal"), "{said}");
        }
    }
}
