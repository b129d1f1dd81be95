//! The commands and directives that Aleph's users know.

use crate::builtins::{Builtin, Session};
use crate::learn::experiment::{Model, learn};
use crate::learn::host::Host;
use crate::learn::learner::Choice;
use crate::learn::relational::problem::{
    Covering, Declarations, Dialect, Evaluation, Examples, ModeDeclaration, add_new,
};
use crate::learn::relational::proof::Theory;
use crate::learn::relational::{PROGOL, RelationalModel, SMALLEST, Setup, bottom_clause, scoring};
use crate::syntax::portray_clause;
use crate::term::{Cell, Error, Functor, Record, Result};

/// What Aleph's `show/1` takes, and ours does not.
const OTHER_SHOWS: &str = "settings modes modehs modebs determinations pos neg posleft hypothesis \
    constraints features good rand sizes search";

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "induce",
        "Learns, and shows the theory. It runs smallest on Popper's files, unless set/2 has \
         chosen something that only progol has. Else it runs progol, scoring by coverage.",
        |session, _| induce(session, Covering::Greedy).map(|_| true),
    ),
    Builtin::effect("induce(-Clauses)", "The same, and gives the clauses.", |session, args| {
        let clauses = induce(session, Covering::Greedy)?;
        Ok(session.heap().unify(args[0], clauses))
    }),
    Builtin::effect(
        "induce_cover",
        "Runs progol, scoring each clause on all the positives, covered or not.",
        |session, _| induce(session, Covering::Cover).map(|_| true),
    ),
    Builtin::effect(
        "induce_max",
        "Runs progol for the best clause of every positive, so that their order does not matter.",
        |session, _| induce(session, Covering::Max).map(|_| true),
    ),
    Builtin::effect(
        "sat(+Number)",
        "Prints the bottom clause of the positive with this number, from 1, and keeps it for \
         reduce/0 and show(bottom).",
        saturate,
    ),
    Builtin::effect(
        "reduce",
        "Shows the best clause above the bottom clause of sat/1. It asserts nothing.",
        |session, _| {
            let (seed, _) = saturated(session)?;
            induce(session, Covering::Seed(seed)).map(|_| true)
        },
    ),
    Builtin::effect(
        "modeh(+Recall, +Mode)",
        "Declares the head of the clauses to learn. In Mode, +type is an input, -type an output \
         and #type a constant.",
        |session, args| declare_mode(session, args, |it| &mut it.heads),
    ),
    Builtin::effect(
        "modeb(+Recall, +Mode)",
        "Declares a literal for their bodies. Saturation takes Recall of its answers, or all \
         for *.",
        |session, args| declare_mode(session, args, |it| &mut it.bodies),
    ),
    Builtin::effect(
        "mode(+Recall, +Mode)",
        "Declares Mode for both heads and bodies.",
        |session, args| {
            declare_mode(session, args, |it| &mut it.heads)?;
            declare_mode(session, args, |it| &mut it.bodies)
        },
    ),
    Builtin::effect(
        "determination(+Target, +Predicate)",
        "Lets the clauses of Target call Predicate. Without any determination, every modeb/2 \
         counts.",
        |session, args| {
            let heap = session.heap();
            let pair = (heap.expect_indicator(args[0])?, heap.expect_indicator(args[1])?);
            add_new(&mut session.declarations.determinations, pair);
            Ok(true)
        },
    ),
    Builtin::effect(
        "lazy_evaluate(+Predicate)",
        "A literal of this Name/Arity gets its constants from one call, in which each input is \
         [Positives, Negatives]: its values in the examples that the clause covers.",
        |session, args| declare(session, args[0], |it| &mut it.lazy),
    ),
    Builtin::effect(
        "commutative(+Predicate)",
        "The order of its inputs does not matter, so a bottom clause has only one.",
        |session, args| declare(session, args[0], |it| &mut it.commutative),
    ),
    Builtin::effect(
        "symmetric(+Predicate)",
        "The same for all its variables, outputs too.",
        |session, args| declare(session, args[0], |it| &mut it.symmetric),
    ),
    Builtin::effect(
        "set(+Setting, +Value)",
        "Gives an option of the relational learners a value for every run. Warns of a setting \
         that is ignored.",
        set,
    ),
    Builtin::effect("aleph_set(+Setting, +Value)", "The name of set/2 in Aleph's pack.", set),
    Builtin::effect(
        "setting(?Setting, ?Value)",
        "What set/2 has chosen, or else the default.\n?- setting(nodes, N).\nN = 5000.",
        setting,
    ),
    Builtin::effect("aleph_setting(?Setting, ?Value)", "Its name in Aleph's pack.", setting),
    Builtin::effect("noset(+Setting)", "Goes back to the default.", |session, args| {
        let name = session.heap().expect_atom(args[0])?;
        session.declarations.chosen.retain(|chosen| chosen.0 != name);
        Ok(true)
    }),
];

/// Learns, shows the theory, and tests it if `test_pos` or `test_neg` is set.
fn induce(session: &mut Session, covering: Covering) -> Result<Cell> {
    let declarations = &session.declarations;
    let is_progols =
        |name: &&str| !SMALLEST.options.contains(name) && declarations.chosen(name).is_some();
    let is_poppers = declarations.dialect == Dialect::Popper
        && covering == Covering::Greedy
        && !PROGOL.options.iter().any(is_progols);
    let learner = if is_poppers { &SMALLEST } else { &PROGOL };
    let mut choice = Choice::new(session.heap(), learner, Cell::NIL)?.with_settings(session)?;
    let mut setup = Setup::new(session, &choice)?;
    setup.request.settings.evaluation.get_or_insert(Evaluation::Coverage);
    setup.request.settings.covering = covering;
    if let Covering::Seed(seed) = covering {
        let (example, positives) = (positives(session)?.get(seed).copied(), positives(session)?);
        let heap = session.heap();
        let target = example.and_then(|it| heap.functor(it));
        let own = positives.iter().take(seed).filter(|&&it| heap.functor(it) == target).count();
        (setup.target, setup.request.settings.covering) =
            (target.map(|it| heap.indicator(it)), Covering::Seed(own));
        choice.common.assert = false;
    }
    let experiment = setup.experiment(session)?;
    let clauses = learn(session, &*experiment, &choice.common)?;
    let model = RelationalModel::from_term(session.heap(), clauses)?;
    let text = model.text(session)?;
    session.print(&text)?;
    if ["test_pos", "test_neg"].iter().any(|name| session.declarations.chosen(name).is_some()) {
        let goal = session.heap().compound("$show_test", &[clauses]);
        session.once(goal)?;
    }
    Ok(clauses)
}

fn positives(session: &mut Session) -> Result<Vec<Cell>> {
    let (examples, heap) = (Examples::loaded(session)?, session.heap());
    Ok(examples
        .into_iter()
        .filter_map(|it| heap.match_compound(it, "pos").map(|[atom]| atom))
        .collect())
}

fn saturate(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (number, positives) = (session.heap().expect_count(args[0])?, positives(session)?);
    let Some(&example) = number.checked_sub(1).and_then(|it| positives.get(it)) else {
        let cause = format!("the positives are numbered from 1 to {}", positives.len());
        return Err(Error::existence("example", args[0]).because(cause));
    };
    let clause = bottom_clause(session, example)?;
    session.declarations.saturated = Some((number - 1, Record::new(session.heap(), clause)));
    show(session, "bottom".into())
}

fn saturated(session: &Session) -> Result<(usize, Record)> {
    let missing = || Error::existence("clause", "bottom".into()).because("call sat/1 first");
    session.declarations.saturated.clone().ok_or_else(missing)
}

/// Obeys `show(bottom)` or `show(theory)`, and says whether it was one of them.
pub fn show(session: &mut Session, thing: Cell) -> Result<bool> {
    let text = if thing == "bottom".into() {
        let clause = saturated(session)?.1.load(session.heap());
        portray_clause(&session.machine.heap, &session.syntax, clause, &[])?
    } else if thing == "theory".into() {
        let latest = session.declarations.latest.as_ref();
        let theory = latest.map_or_else(Theory::default, |latest| latest.0.clone());
        scoring::theory_text(session, &theory)?
    } else if OTHER_SHOWS.split(' ').any(|name| thing == name.into()) {
        let cause =
            "of Aleph's show/1, Hornbeam has bottom and theory; setting/2 gives the settings";
        return Err(Error::domain("supported_command", thing).because(cause));
    } else {
        return Ok(false);
    };
    session.print(&text).map(|()| true)
}

fn declare_mode(
    session: &mut Session,
    args: &[Cell],
    list: fn(&mut Declarations) -> &mut Vec<ModeDeclaration>,
) -> Result<bool> {
    let mode = ModeDeclaration::new(session.heap(), args[0], args[1])?;
    add_new(list(&mut session.declarations), mode);
    Ok(true)
}

fn declare(
    session: &mut Session,
    predicate: Cell,
    list: fn(&mut Declarations) -> &mut Vec<Functor>,
) -> Result<bool> {
    let functor = session.heap().expect_indicator(predicate)?;
    add_new(list(&mut session.declarations), functor);
    Ok(true)
}

fn set(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (name, mut value) = (session.heap().deref(args[0]), args[1]);
    let is_file =
        crate::learn::relational::problem::EXAMPLE_FILES.iter().any(|&it| name == it.into());
    if is_file {
        // A file is found beside the one that names it, which may not be loading by then.
        let path = session.sources.resolve(&session.machine.heap.expect_path(value)?);
        value = crate::term::Atom::try_new(&path.to_string_lossy())?.into();
    }
    if let Some(reason) = session.declarations.set(&mut session.machine.heap, name, value)? {
        let (name, value) = (session.show(name), session.show(value));
        session.warn(&format!("set({name}, {value}) is ignored: {reason}"));
    }
    if ["train_pos", "train_neg"].iter().any(|&it| name == it.into()) {
        return session.once("$load_training_files".into());
    }
    Ok(true)
}

fn setting(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (declarations, heap) = (&session.declarations, &mut session.machine.heap);
    let mut pairs: Vec<[Cell; 2]> = declarations
        .chosen
        .iter()
        .map(|(name, value)| [(*name).into(), value.load(heap)])
        .collect();
    let defaults = declarations.settings().values(heap).into_iter();
    pairs.extend(
        defaults
            .filter(|it| declarations.chosen(it.0).is_none())
            .map(|(name, value)| [name.into(), value]),
    );
    let answers: Vec<Cell> = pairs.iter().map(|pair| heap.compound("-", pair)).collect();
    let asked = heap.compound("-", args);
    session.unify_any(asked, &answers)
}
