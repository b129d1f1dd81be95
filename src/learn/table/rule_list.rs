//! Rules, and lists of them in which the first that matches answers.

use super::clauses::clause;
use super::condition::{
    Condition, conditions_from_term, conditions_term, conditions_text, cover_all,
};
use super::data::Table;
use super::information::{add, total};
use super::predictor::Predictor;
use super::schema::{Object, Schema, counts_from_term, counts_term};
use crate::learn::evaluation::Prediction;
use crate::learn::run::Run;
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::rounded;

#[derive(Clone)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub class: u32,
    /// The training examples that it covers, by class.
    pub counts: Vec<f64>,
}

/// The first rule that matches answers, and else the default.
pub struct RuleList {
    pub rules: Vec<Rule>,
    pub default: u32,
    /// The training examples that no rule covers, by class.
    otherwise: Vec<f64>,
    /// Whether each rule counts only the examples that it answers for.
    is_settled: bool,
}

impl Rule {
    pub fn new(table: &Table, conditions: Vec<Condition>, class: u32) -> Rule {
        Rule { counts: table.counts(cover_all(&conditions, table).ones()), conditions, class }
    }

    pub fn matches(&self, object: &Object) -> bool {
        self.conditions.iter().all(|condition| condition.holds(object))
    }

    /// How many of the examples that it covers are of its class, and how many are not.
    pub fn right_and_wrong(&self) -> (f64, f64) {
        let right = self.counts.get(self.class as usize).copied().unwrap_or(0.0);
        (right, total(&self.counts) - right)
    }

    pub fn text(&self, schema: &Schema) -> String {
        let (right, wrong) = self.right_and_wrong();
        format!(
            "IF {} THEN {}  (covers {}, {} right)",
            conditions_text(&self.conditions, schema),
            schema.classes[self.class],
            rounded(right + wrong, 1),
            rounded(right, 1)
        )
    }
}

impl RuleList {
    /// The default is the commonest class, other than the `only` one that the rules are for.
    pub fn new(table: &Table, rules: Vec<Rule>, only: Option<u32>) -> RuleList {
        // Where rules overlap this counts too few, until `settle` counts again.
        let mut otherwise = table.counts(0..table.len());
        rules.iter().for_each(|rule| add(&mut otherwise, &rule.counts, -1.0));
        RuleList { rules, default: table.majority_except(only), otherwise, is_settled: false }
    }

    /// Counts for each rule only the examples that it answers for. A rule with no conditions
    /// becomes the default.
    pub fn settle(&mut self, table: &Table, run: &Run) -> Result<()> {
        if let Some(at) = self.rules.iter().position(|rule| rule.conditions.is_empty()) {
            self.default = self.rules[at].class;
            self.rules.truncate(at);
        }
        let mut left = table.all_rows();
        for rule in &mut self.rules {
            run.monitor.check()?;
            let taken = &left & &cover_all(&rule.conditions, table);
            rule.counts = table.counts(taken.ones());
            left.difference_with(&taken);
        }
        self.otherwise = table.counts(left.ones());
        self.is_settled = true;
        Ok(())
    }
}

impl Predictor for RuleList {
    fn recount(&mut self, weighted: &Table, run: &Run) -> Result<()> {
        if self.is_settled {
            return self.settle(weighted, run);
        }
        let count = |rule: Rule| {
            run.monitor.check().map(|()| Rule::new(weighted, rule.conditions, rule.class))
        };
        let rules = self.rules.drain(..).map(count).collect::<Result<_>>()?;
        *self = RuleList { default: self.default, ..RuleList::new(weighted, rules, None) };
        Ok(())
    }

    fn size(&self) -> usize {
        self.rules.len()
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let mut clauses: Vec<Cell> = (self.rules.iter())
            .map(|rule| clause(heap, schema, name, &rule.conditions, rule.class, true))
            .collect();
        clauses.push(clause(heap, schema, name, &[], self.default, false));
        clauses
    }

    fn predict(&self, object: &Object, _: usize) -> Prediction {
        match self.rules.iter().find(|rule| rule.matches(object)) {
            Some(rule) => Prediction::weighted(rule.class, &rule.counts),
            None => Prediction::weighted(self.default, &self.otherwise),
        }
    }

    fn context(&self, heap: &mut Heap, schema: &Schema) -> Option<Cell> {
        let counts = counts_term(heap, &self.otherwise, schema);
        Some(heap.compound("otherwise", &[counts]))
    }

    fn read_context(&mut self, heap: &Heap, context: Cell, schema: &mut Schema) {
        let item = heap.elements(context).find_map(|item| heap.match_compound(item, "otherwise"));
        self.otherwise =
            item.and_then(|[it]| counts_from_term(heap, it, schema)).unwrap_or_default();
    }

    fn text(&self, schema: &Schema) -> String {
        let rules: String = self.rules.iter().map(|rule| rule.text(schema) + "\n").collect();
        format!("{rules}OTHERWISE {}\n", schema.classes[self.default])
    }

    /// `[rule(Class, Conditions, Counts), ...]` and the default.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        let rules = heap.list_of(&self.rules, |heap, rule| {
            let args = [
                schema.classes[rule.class].to_term(heap),
                conditions_term(heap, &rule.conditions, schema),
                counts_term(heap, &rule.counts, schema),
            ];
            heap.compound("rule", &args)
        });
        Ok(("rules", vec![rules, schema.classes[self.default].to_term(heap)]))
    }
}

impl RuleList {
    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<RuleList> {
        let &[rules, default] = terms else { return None };
        let read = |rule: Cell| {
            let [class, conditions, counts] = heap.match_compound(rule, "rule")?;
            Some(Rule {
                class: schema.classes.add_term(heap, class),
                conditions: conditions_from_term(heap, conditions, schema)?,
                counts: counts_from_term(heap, counts, schema)?,
            })
        };
        let rules = heap.expect_list(rules).ok()?.into_iter().map(read).collect::<Option<_>>()?;
        Some(RuleList {
            rules,
            default: schema.classes.add_term(heap, default),
            otherwise: Vec::new(),
            is_settled: false,
        })
    }

    /// Says so if nothing was found, with `advice` on what to change.
    pub fn warn_if_empty(&self, table: &Table, run: &mut Run, advice: &str) {
        if self.rules.is_empty() && table.class_count() > 1 && !run.monitor.was_cut_short() {
            let default = &table.schema.classes[self.default];
            run.warn(format!("no rule does better than always answering {default}. {advice}"));
        }
    }
}
