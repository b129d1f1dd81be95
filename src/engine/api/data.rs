//! Data in bulk: facts, tables from columns, and predictions for them.

use super::{Engine, Error, Term};
use crate::builtins::learning::loaded::{load_frame, reading_frame};
use crate::builtins::learning::predictions::predict_frame;
use crate::learn::evaluation::{self, NO_ANSWER};
use crate::learn::table::file::Frame;
use crate::program::{End, NewClause, Origin, Owner};
use crate::term::{self, Atom, Functor};

/// What a model says of one row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Prediction {
    /// A class, and each class that has any probability. They are indexes of the model's classes.
    Class(usize, Vec<(usize, f64)>),
    /// The value of a numeric class.
    Number(f64),
    /// A model that is written in Prolog failed.
    None,
}

impl Engine {
    /// Adds a fact of the dynamic predicate `name/arity` for each list in the list `rows`. If it
    /// `replaces`, the predicate loses the clauses that it had.
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if the predicate is static, or a row has another length or is
    /// cyclic. Then nothing has changed.
    ///
    /// ```
    /// let mut engine = hornbeam::Engine::new();
    /// engine.add_facts("edge", 2, &hornbeam::Term::parse("[[a, b], [b, c]]")?, false)?;
    /// assert_eq!(engine.query("edge(_, _)")?.count(), 2);
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn add_facts(
        &mut self,
        name: &str,
        arity: usize,
        rows: &Term,
        replaces: bool,
    ) -> Result<(), Error> {
        self.with_session(|session| {
            let functor = Functor::new(Atom::try_new(name)?, arity);
            let (own, list) = (rows.heap(), rows.cell);
            let is_row = |row| {
                own.skip_list(row) == (arity, term::Cell::NIL)
                    && !own.elements(row).any(|value| value.is_compound() && own.is_cyclic(value))
            };
            let stray = if own.skip_list(list).1 != term::Cell::NIL {
                Some((list, "the rows are a list of lists".into()))
            } else {
                let stray = (1..).zip(own.elements(list)).find(|&(_, row)| !is_row(row));
                stray.map(|(number, row)| (row, format!("row {number} does not fit {functor}")))
            };
            let (heap, program) = (&mut session.machine.heap, &mut session.program);
            if let Some((stray, cause)) = stray {
                let stray = term::Record::new(own, stray).load(heap);
                return Err(term::Error::domain("row", stray).because(cause));
            }
            heap.reserve(arity)?;
            let id = if replaces {
                let id = program.own(heap, functor)?;
                program.erase_where(id, |_| true);
                program.make_dynamic(id);
                id
            } else {
                program.own_dynamic(heap, Owner::User, functor)?
            };
            program.check_neck(heap, id, &NewClause::fact(own, functor, &[]))?;
            let mut arguments = Vec::new();
            for row in own.elements(list) {
                arguments.clear();
                arguments.extend(own.elements(row));
                let fact = NewClause::fact(own, functor, &arguments);
                program.add(id, fact, Origin::Asserted, End::Back);
            }
            session.machine.note_change(program, id);
            session.machine.reclaim_clauses(program);
            Ok(())
        })
    }

    /// Makes `frame` the table to learn from, as `load_table/2` does with a file. `options` is a
    /// list of its options `class`, `ignore`, `use`, `nominal`, `missing`, `fold_case` and `dates`.
    /// With `exact_class(true)`, `missing` and `fold_case` are for the attributes alone.
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if the table or an option is wrong.
    ///
    /// ```
    /// use hornbeam::{Engine, Frame, Prediction, Term, Values};
    ///
    /// let size = |sizes: &[f64]| ("size".to_owned(), Values::Numbers(sizes.to_vec()));
    /// let kind = Values::Labels(vec!["pony".into(), "horse".into()], vec![0, 0, 1, 1]);
    /// let columns = vec![size(&[1.0, 1.2, 1.6, 1.7]), ("kind".into(), kind)];
    /// let (mut engine, none) = (Engine::new(), Term::list(&[]));
    /// engine.load_frame(Frame { columns, weights: vec![] }, &none)?;
    /// let model = engine.learn("id3")?;
    ///
    /// let tall = Frame { columns: vec![size(&[1.8])], weights: vec![] };
    /// let (classes, predictions) = engine.predict(&model, tall, &none)?;
    /// assert_eq!(predictions, [Prediction::Class(1, vec![(1, 1.0)])]);
    /// assert_eq!(classes[1], Term::atom("horse"));
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn load_frame(&mut self, frame: Frame, options: &Term) -> Result<(), Error> {
        self.with_session(|session| {
            let options = options.copy_to(session.heap());
            load_frame(session, frame, options)
        })
    }

    /// Makes named tables the database, as loading a folder does. `references` is a list of
    /// `From-To`, each of which is stated as by `reference/2`.
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if a table or a reference is wrong.
    pub fn load_database(
        &mut self,
        tables: Vec<(String, Frame)>,
        references: &Term,
    ) -> Result<(), Error> {
        self.with_session(|session| {
            let references = references.copy_to(session.heap());
            let heap = &session.machine.heap;
            let sides = |pair| {
                let sides = heap.match_compound::<2>(pair, Atom::MINUS);
                sides.ok_or_else(|| heap.mismatch("pair", pair))
            };
            let references = heap.expect_list(references)?.into_iter().map(sides);
            let references = references.collect::<term::Result<Vec<_>>>()?;
            let mut relations = Vec::new();
            for (name, frame) in tables {
                let (name, none) = (Atom::try_new(&name)?, term::Cell::NIL);
                let relation = reading_frame(session, name, frame, none, |it| it.relation())?;
                relations.push((name, relation));
            }
            session.replace_database(|session| {
                for (name, relation) in &relations {
                    session.add_relation(*name, relation)?;
                }
                let (database, heap) = (&mut session.declarations.database, &session.machine.heap);
                references.iter().try_for_each(|&[from, to]| database.state(heap, from, to))
            })
        })
    }

    /// The classes of a table learner's model, and what it says of each row, as `predict/4` does
    /// for a file. Columns are matched by name, and `options` are as for
    /// [`load_frame`](Engine::load_frame).
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if the model, the table or an option is wrong.
    pub fn predict(
        &mut self,
        model: &Term,
        frame: Frame,
        options: &Term,
    ) -> Result<(Vec<Term>, Vec<Prediction>), Error> {
        self.with_session(|session| {
            let [model, options] = [model, options].map(|term| term.copy_to(session.heap()));
            let (classes, predictions) = predict_frame(session, model, frame, options)?;
            let heap = session.heap();
            let classes = Vec::from_iter(classes.symbols().iter().map(|class| class.to_term(heap)));
            Ok((Term::copies(heap, &classes), predictions.into_iter().map(public).collect()))
        })
    }
}

fn public(prediction: evaluation::Prediction) -> Prediction {
    match prediction {
        evaluation::Prediction::Class(NO_ANSWER, _) => Prediction::None,
        evaluation::Prediction::Class(class, shares) => {
            let shares = shares.into_iter().map(|(class, share)| (class as usize, share));
            Prediction::Class(class as usize, shares.collect())
        }
        evaluation::Prediction::Number(number) => Prediction::Number(number),
    }
}
