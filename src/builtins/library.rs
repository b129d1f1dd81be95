//! The library written in Prolog, which is embedded in the binary and loaded on first use.

use super::{Session, template_functor};
use crate::program::{Definition, End, NewClause, Origin, Owner};
use crate::syntax::{Reader, Syntax};
use crate::term::{Atom, Heap, Record, Result};

/// The name and text of each file in `prelude/`.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/prelude.rs"));

/// The file with what the machine itself calls, which is loaded at the start.
const CORE: &str = "core";
/// Ends the `%!` line of a predicate that may not be redefined.
pub const PROTECTED_MARK: &str = " [ISO]";

impl Session {
    /// Declares each predicate that has a `%!` line, so that calling it loads its file.
    pub(super) fn index_library(&mut self) {
        for (file, (_, text)) in FILES.iter().enumerate() {
            for line in text.lines().filter_map(|line| line.strip_prefix("%!")) {
                let template = line.trim().trim_end_matches(PROTECTED_MARK);
                let id = self.program.declare(Owner::Library, template_functor(template));
                self.program[id].definition = Definition::Autoload(file);
                self.program[id].is_protected = line.ends_with(PROTECTED_MARK);
            }
        }
        let core = FILES.iter().position(|file| file.0 == CORE);
        core.and_then(|core| self.load_library_file(core).ok())
            .expect("the core of the library loads");
    }

    pub(super) fn load_library_file(&mut self, file: usize) -> Result<()> {
        let (heap, syntax) = (&mut Heap::default(), Syntax::default());
        let mut reader = Reader::new(FILES[file].1);
        let mut directives = Vec::new();
        while let Some(read) = reader.read(heap, &syntax) {
            let term = read?.term;
            if let Some([goal]) = heap.match_compound(term, Atom::NECK) {
                directives.push(Record::new(heap, goal));
                continue;
            }
            let clause = NewClause::new(heap, term).map_err(|error| error.detached(heap, None))?;
            let id = self.program.declare(Owner::Library, clause.functor);
            if !self.program[id].is_defined() {
                self.program[id].is_private = !clause.functor.name.text().starts_with('$');
            }
            self.program.make_clausal(id);
            self.program.add(id, clause, Origin::Asserted, End::Back);
        }
        directives.iter().try_for_each(|directive| {
            let goal = directive.load(self.heap());
            self.once(goal).map(drop)
        })
    }
}
