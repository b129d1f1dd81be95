//! What directives such as `modeh/2` and `set/2` have declared.

use super::modes::Pattern;
use super::{Bias, Settings};
use crate::learn::options::{COMMON, Options};
use crate::learn::relational::LEARNERS;
use crate::learn::relational::database::Database;
use crate::learn::relational::proof::Theory;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};
use crate::text::spelling::suggestion;

/// Aleph's settings that name files of examples.
pub const EXAMPLE_FILES: [&str; 4] = ["train_pos", "train_neg", "test_pos", "test_neg"];
/// Settings of Aleph's that ask for something which Hornbeam does not do.
const REFUSED: [(&str, &[&str], &str); 3] = [
    ("abduce", &["true"], "abduction"),
    ("refine", &["user", "scs", "rls"], "refinement by refine/2"),
    (
        "search",
        &["rls", "scs", "ar", "ic"],
        "stochastic search, association rules or constraint induction",
    ),
];

#[derive(Clone, PartialEq)]
pub struct ModeDeclaration {
    pub functor: Functor,
    /// How many answers saturation takes.
    pub recall: usize,
    /// The goal with its `+type`, `-type` and `#type` marks. A variable is any type.
    pub term: Record,
    /// Whether the marks give only types, and any direction is allowed.
    pub is_free: bool,
}

/// Whose conventions a problem follows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Plain,
    Aleph,
    Popper,
}

#[derive(Clone, Default)]
pub struct Declarations {
    pub dialect: Dialect,
    pub heads: Vec<ModeDeclaration>,
    pub bodies: Vec<ModeDeclaration>,
    /// A target, and a predicate that its clauses may call.
    pub determinations: Vec<(Functor, Functor)>,
    /// The bodies of the clauses `false :- Body`.
    pub constraints: Vec<Record>,
    pub bias: Bias,
    pub lazy: Vec<Functor>,
    pub commutative: Vec<Functor>,
    pub symmetric: Vec<Functor>,
    /// The settings before any `set/2`, and what that has chosen since.
    pub defaults: Settings,
    pub chosen: Vec<(Atom, Record)>,
    /// The examples as a list, when the background has a `pos/1` or `neg/1` of its own.
    pub examples: Option<Record>,
    /// While a section of a file for Aleph's pack is being read, `pos` or `neg` and its atoms.
    pub section: Option<(Atom, Vec<Record>)>,
    /// Whether a `.b` file is being consulted.
    pub is_loading: bool,
    /// The tables that are loaded as relations.
    pub database: Database,
    /// The types whose values are only names, and those whose values are dates.
    pub key_types: Vec<Record>,
    pub date_types: Vec<Record>,
    /// The number of the positive that `sat/1` has saturated, and its bottom clause.
    pub saturated: Option<(usize, Record)>,
    /// A target, and a predicate that was invented for it.
    pub inventions: Vec<(Functor, Functor)>,
    /// The latest theory that was learned, and its examples as a list of `pos/1` and `neg/1`.
    pub latest: Option<(Theory, Record)>,
}

impl ModeDeclaration {
    pub fn new(heap: &mut Heap, recall: Cell, term: Cell) -> Result<ModeDeclaration> {
        let recall = match heap.expect_bound(recall)?.as_int() {
            Some(count @ 1..) => count as usize,
            None if ["*", "inf"].map(Cell::from).contains(&heap.deref(recall)) => usize::MAX,
            _ => {
                return Err(Error::domain("recall", recall)
                    .because("the recall is a positive integer, or *"));
            }
        };
        let functor = Pattern::new(heap, term)?.functor;
        Ok(ModeDeclaration { functor, recall, term: Record::new(heap, term), is_free: false })
    }
}

/// Adds an item, unless consulting a file again has only repeated it.
pub fn add_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

fn setting_names() -> Vec<&'static str> {
    let options = LEARNERS.iter().flat_map(|about| about.options).copied();
    options
        .filter(|name| !["target", "background", "oracle"].contains(name))
        .chain(COMMON.iter().copied())
        .chain(EXAMPLE_FILES)
        .collect()
}

fn apply(settings: &mut Settings, heap: &mut Heap, name: Atom, value: Cell) -> Result<()> {
    let option = heap.compound(name, &[value]);
    let list = heap.list(&[option]);
    let options = Options::new(heap, list, &[&setting_names()])?;
    settings.common = settings.common.overridden_by(&options)?;
    settings.apply(&options)
}

impl Declarations {
    pub fn inventions_for(&self, target: Functor) -> Vec<Functor> {
        self.inventions.iter().filter(|pair| pair.0 == target).map(|pair| pair.1).collect()
    }

    pub fn settings(&self) -> Settings {
        let (heap, mut settings) = (&mut Heap::default(), self.defaults.clone());
        for (name, value) in &self.chosen {
            let value = value.load(heap);
            apply(&mut settings, heap, *name, value).expect("set/2 has checked it");
        }
        settings
    }

    pub fn chosen(&self, name: &str) -> Option<&Record> {
        self.chosen.iter().find(|chosen| chosen.0 == name).map(|chosen| &chosen.1)
    }

    /// Obeys `set(Name, Value)`, or says why it is ignored.
    pub fn set(&mut self, heap: &mut Heap, name: Cell, value: Cell) -> Result<Option<String>> {
        let (name, value) = (heap.expect_atom(name)?, heap.expect_bound(value)?);
        for (_, values, what) in REFUSED.iter().filter(|refused| name == refused.0) {
            if values.iter().any(|&refused| value == refused.into()) {
                let setting = heap.compound("set", &[name.into(), value]);
                return Err(Error::domain("supported_setting", setting)
                    .because(format!("Hornbeam has no {what}")));
            }
        }
        if !setting_names().iter().any(|known| name == *known) {
            return Ok(Some(format!(
                "Hornbeam has no such setting{}",
                suggestion(&name.text(), setting_names())
            )));
        }
        match apply(&mut Settings::default(), heap, name, value) {
            Err(_) if name == "search" => {
                return Ok(Some("the choices are bf and heuristic".into()));
            }
            Err(_) if name == "evalfn" => {
                let names = super::settings::EVALUATIONS.map(|it| it.0);
                return Ok(Some(format!("the choices are {}", names.join(", "))));
            }
            outcome => outcome?,
        }
        self.chosen.retain(|chosen| chosen.0 != name);
        self.chosen.push((name, Record::new(heap, value)));
        Ok(None)
    }
}
