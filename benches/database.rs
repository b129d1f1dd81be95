//! Times `tilde` on generated databases of a shop, from loading to the asserted clauses.
//!
//! `cargo bench --bench database -- [ROWS]...`. The accuracy is on a second database of
//! 100,000 rows.

mod support;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use support::{arguments, hornbeam, measure};

const ROWS: [usize; 3] = [100_000, 300_000, 1_000_000];
const KINDS: [&str; 6] = ["toy", "food", "book", "tool", "garden", "music"];
const CHANNELS: [&str; 3] = ["web", "shop", "phone"];
/// The share of the labels that are flipped.
const NOISE: f64 = 0.05;

/// A tenth of the rows are customers. One churns who has three orders of toys, or spent over 600.
fn write_shop(folder: &Path, rows: usize, seed: u64) {
    let (mut random, customers) = (ChaCha8Rng::seed_from_u64(seed), rows / 10);
    let kinds = Vec::from_iter((0..customers / 100).map(|product| KINDS[product % KINDS.len()]));
    let mut products = String::from("id,kind,price\n");
    for (id, kind) in kinds.iter().enumerate() {
        _ = writeln!(products, "{id},{kind},{:.2}", random.random_range(1.0..200.0));
    }
    let mut orders = String::from("id,customer_id,product_id,amount,day,channel\n");
    let (mut toys, mut spent) = (vec![0; customers], vec![0; customers]);
    for id in 0..rows - customers - kinds.len() {
        let (customer, product) =
            (random.random_range(0..customers), random.random_range(0..kinds.len()));
        let (cents, month, day) = (random.random_range(100..10_000), 1 + id % 12, 1 + id % 28);
        let (amount, channel) = (f64::from(cents) / 100.0, CHANNELS[random.random_range(0..3)]);
        _ = writeln!(
            orders,
            "{id},{customer},{product},{amount},2024-{month:02}-{day:02},{channel}"
        );
        toys[customer] += usize::from(kinds[product] == "toy");
        spent[customer] += cents;
    }
    let mut table = String::from("id,region,age,churn\n");
    for id in 0..customers {
        let churns = (toys[id] >= 3 || spent[id] > 60_000) != random.random_bool(NOISE);
        let (region, age) =
            (["n", "s", "e", "w"][random.random_range(0..4)], random.random_range(18..80));
        _ = writeln!(table, "{id},{region},{age},{}", if churns { "yes" } else { "no" });
    }
    fs::create_dir_all(folder).expect("a folder for the database");
    for (name, text) in [("customers", table), ("orders", orders), ("products", products)] {
        fs::write(folder.join(format!("{name}.csv")), text).expect("room for the database");
    }
}

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let run = |args: &[&str]| {
        let mut command = hornbeam();
        command.current_dir(scratch.path()).stderr(Stdio::null()).args(args).args(["-t", "halt"]);
        measure(&mut command).expect("hornbeam runs")
    };
    write_shop(&scratch.path().join("test"), ROWS[0], 0);
    println!("| Rows | Loading, s | In all, s | Peak MB | Accuracy |");
    println!("| ---: | ---: | ---: | ---: | ---: |");
    let given = Vec::from_iter(arguments().iter().map(|rows| rows.parse().expect("a count")));
    for rows in if given.is_empty() { ROWS.to_vec() } else { given } {
        write_shop(&scratch.path().join("shop"), rows, rows as u64);
        let loading = run(&["shop"]);
        let learn = "learn(tilde([target(customers:churn)]), M), save_model(M, 'tree.pl')";
        let learning = run(&["shop", "-g", learn]);
        let test = "load_model('tree.pl', M), findall(pos(churn(K, V)), customers(K, _, _, V), Es), \
                    evaluate(M, Es, R), memberchk(accuracy(A), R), P is 100 * A, format('~1f', [P])";
        let accuracy = run(&["test", "-g", test]).stdout;
        let (loading, all, peak) = (loading.cpu, learning.cpu, learning.peak_megabytes);
        println!("| {rows} | {loading:.1} | {all:.1} | {peak:.0} | {accuracy}% |");
    }
}
