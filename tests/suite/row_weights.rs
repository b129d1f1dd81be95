//! Weights and metrics, where one learner stands in for another or copies stand in for weights.

use crate::support::Scratch;

const FREQUENCIES: &str = "@relation r\n@attribute a {p,q}\n@attribute b {p,q}\n\
    @attribute c {yes,no}\n@data\np,p,yes,{200}\np,q,no,{12}\nq,p,no,{12}\nq,q,yes,{12}\n";

#[test]
fn a_forest_takes_whole_weights_for_frequencies() {
    let goal = "learn(forest([trees(15)]), M), forall(example(C, O), classify(M, O, C)), \
                M = forest(_, [out_of_bag(1.0)|_], _)";
    Scratch::new().with("t.arff", FREQUENCIES).prove(&["t.arff"], goal);
}

#[test]
fn rules_count_weights_and_not_copies() {
    let table = "@relation r\n@attribute a {p,q}\n@attribute c {yes,no}\n@data\n\
                 p,yes,{3}\np,yes,{2}\nq,no,{0.5}\nq,no\n";
    let goal = "forall(member(L, [cn2([prune(false)]), aq, find_s([class(yes)])]), \
                (learn(L, M), arg(2, M, Rules), memberchk(rule(yes, _, [yes-N]), Rules), N =:= 5))";
    Scratch::new().with("t.arff", table).prove(&["t.arff"], goal);
}

/// Accuracy prefers always to answer `n`. A tree with balanced weights finds every `r`, and
/// misjudges 12 of the 54 others.
#[test]
fn auto_chooses_by_the_metric_of_its_evaluation() {
    let table = format!("a,c\n{}{}{}", "p,n\n".repeat(42), "q,n\n".repeat(12), "q,r\n".repeat(6));
    let goal = "Among = among([majority, c45([class_weights(balanced)])]), \
        cross_validate(auto([Among]), 3, [metric(balanced_accuracy)], R), \
        memberchk(balanced_accuracy(B), R), abs(B - (1 + 42 / 54) / 2) < 0.001, \
        cross_validate(auto([Among, metric(accuracy)]), 3, [metric(balanced_accuracy)], Own), \
        memberchk(balanced_accuracy(0.5), Own)";
    Scratch::new().with("t.csv", table).prove(&["t.csv"], goal);
}
