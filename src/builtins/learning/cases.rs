//! The cycle of case-based reasoning: retrieve, adapt, ask and retain.

use super::callback::call_user;
use crate::builtins::{Builtin, Session};
use crate::learn::cases::{Case, Features, Index, Indexing, Similarity};
use crate::learn::host::Host;
use crate::learn::options::{Common, Options};
use crate::learn::run::Run;
use crate::learn::table::data::{TOLERANCE, tidy};
use crate::learn::table::loaded::facts;
use crate::program::{End, NewClause, Origin};
use crate::term::{Atom, Cell, Error, Functor, Result};
use crate::text::layout::rounded;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "retrieve_case(+Features, -Id, -Similarity, +Options)",
        "The facts case(Id, Features, Solution), most similar first, as weighted by \
         case_weight(Attribute, Match, Mismatch). The options are index(nearest | tree | \
         concepts), threshold(T) and explain(Bool).\n\
         ?- assertz(case(1, [a = x, b = y], s)), retrieve_case([a = x, b = z], Id, S, []).\n\
         Id = 1,\n\
         S = 0.5.",
        retrieve_case,
    ),
    Builtin::effect(
        "solve_case(+Features, -Solution, +Options)",
        "Takes the solution of the most similar case, through adapt(Goal) if that is given. Below \
         threshold(T) it calls ask(Goal) for one, and retains the new case. It also takes the \
         options of retrieve_case/4.",
        solve_case,
    ),
];

const RETRIEVAL: &[&str] = &["index", "threshold", "explain"];

/// The case base, and those of its cases that are similar enough, best first.
struct Retrieved {
    cases: Vec<Case>,
    ranking: Vec<(usize, f64)>,
}

fn retrieve(
    session: &mut Session,
    features: Cell,
    options: Cell,
    more_options: &[&str],
) -> Result<Retrieved> {
    let (all, weights) = (facts(session, "case", 3)?, facts(session, "case_weight", 3)?);
    let (monitor, key) = (session.monitor(), session.heap().list(&all));
    let heap = &session.machine.heap;
    let options = Options::new(heap, options, &[RETRIEVAL, more_options])?;
    let indexes =
        [("nearest", None), ("tree", Some(Indexing::Tree)), ("concepts", Some(Indexing::Concepts))];
    let threshold = options.number("threshold", ..)?.unwrap_or(f64::NEG_INFINITY);
    let mut run = Run::new(monitor, &Common::new(&options)?);

    let problem = Features::expect(heap, features)?;
    let cases: Vec<Case> =
        all.into_iter().map(|fact| Case::new(heap, fact)).collect::<Result<_>>()?;
    let candidates =
        match options.choice("index", &indexes)?.flatten().filter(|_| !cases.is_empty()) {
            Some(indexing) => {
                let build = || Index::new(heap, &cases, indexing, &mut run.silenced());
                session.memos.case_indexes[indexing as usize]
                    .get(heap, key, build)?
                    .candidates(heap, &problem)
            }
            None => (0..cases.len()).collect(),
        };
    let similarity = Similarity::new(heap, &problem, &cases, &weights)?;
    let mut ranking: Vec<(usize, f64)> =
        candidates.into_iter().map(|at| (at, similarity.of(&cases[at]))).collect();
    ranking.sort_by_cached_key(|it| -(it.1 / TOLERANCE).round() as i128);
    for &(at, similarity) in &ranking {
        run.explain(|| {
            format!(
                "Case {}: similarity {}",
                session.show(cases[at].id),
                rounded(tidy(similarity), 4)
            )
        });
    }
    ranking.retain(|it| it.1 >= threshold - TOLERANCE);
    run.finish(session)?;
    Ok(Retrieved { cases, ranking })
}

fn retrieve_case(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let Retrieved { cases, ranking } = retrieve(session, args[0], args[3], &[])?;
    if cases.is_empty() {
        session.warn("there are no cases: add facts case(Id, Features, Solution).");
    }
    let heap = session.heap();
    let answer = |(at, similarity): (usize, f64)| {
        let similarity = heap.float(similarity);
        heap.compound(Atom::MINUS, &[cases[at].id, similarity])
    };
    let answers: Vec<Cell> = ranking.into_iter().map(answer).collect();
    let wanted = session.heap().compound(Atom::MINUS, &args[1..3]);
    session.unify_any(wanted, &answers)
}

fn solve_case(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (problem, own_options) = (args[0], &["adapt", "ask"]);
    let Retrieved { cases, ranking } = retrieve(session, problem, args[2], own_options)?;
    let options = Options::new(session.heap(), args[2], &[RETRIEVAL, own_options])?;
    let (adapt, ask) = (options.get("adapt"), options.get("ask"));
    let solution = match (ranking.first().map(|it| &cases[it.0]), ask) {
        (Some(case), _) => match adapt {
            Some(adapt) => adapted(session, adapt, case, problem)?,
            None => case.solution,
        },
        (None, Some(ask)) => {
            let (_, given) = call_user(session, "ask", ask, &[problem])?;
            let replayed = adapt
                .map(|adapt| replay(session, "adaptation", adapt, given, problem))
                .transpose()?;
            retain(session, &cases, problem, given)?;
            replayed.flatten().unwrap_or(given)
        }
        (None, None) if cases.is_empty() => {
            let case = session.heap().indicator(Functor::named("case", 3));
            let cause =
                "there are no cases: add facts case(Id, Features, Solution), or give ask(Goal)";
            return Err(Error::existence("case_base", case).because(cause));
        }
        (None, None) => {
            session.warn(
                "no case reaches the threshold. Lower it, or give ask(Goal) to supply a solution.",
            );
            return Ok(false);
        }
    };
    Ok(session.heap().unify(args[1], solution))
}

fn adapted(session: &mut Session, adapt: Cell, case: &Case, problem: Cell) -> Result<Cell> {
    let role = &format!("case {}'s adaptation", session.show(case.id));
    match replay(session, role, adapt, case.solution, problem)? {
        Some(solution) => Ok(solution),
        None => Ok(call_user(session, role, adapt, &[case.description, problem, case.solution])?.1),
    }
}

/// Takes the steps of a solution `derivation(Start, Steps)` again, for another problem.
fn replay(
    session: &mut Session,
    role: &str,
    adapt: Cell,
    solution: Cell,
    problem: Cell,
) -> Result<Option<Cell>> {
    let Some([mut state, steps]) = session.heap().match_compound(solution, "derivation") else {
        return Ok(None);
    };
    for step in session.heap().expect_list(steps)? {
        state = call_user(session, role, adapt, &[step, problem, state])?.1;
    }
    Ok(Some(state))
}

/// Adds a case as a learned clause, which may follow static ones. Its number is the next unused.
fn retain(session: &mut Session, cases: &[Case], problem: Cell, solution: Cell) -> Result<()> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    let numbers = cases.iter().filter_map(|case| heap.deref(case.id).as_int());
    let id = heap.integer(numbers.fold(cases.len() as i64, i64::max) + 1);
    let fact = heap.compound("case", &[id, problem, solution]);
    let clause = NewClause::new(heap, fact)?;
    let is_new = program.user_predicate(clause.functor).is_none();
    let predicate = program.own(heap, clause.functor)?;
    program[predicate].is_dynamic |= is_new;
    program.add(predicate, clause, Origin::Learned, End::Back);
    Ok(())
}
