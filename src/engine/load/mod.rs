//! Consulting: finding a file, and replacing what it defined before.

mod conditional;
pub mod database;
mod examples;
pub mod libraries;
mod loader;
pub mod modules;
pub mod problem;

use std::path::{Path, PathBuf};

use crate::builtins::{Loading, Session, SourceFile, read_file};
use crate::learn::table::file::is_table_file;
use crate::platform::files;
use crate::program::{Origin, Owner};
use crate::term::{Atom, Error, Result};
use loader::Loader;

const MAX_NESTING: usize = 32;

impl Session {
    /// The file that `path` means: beside the loading file or not, with or without `.pl`.
    pub(crate) fn find_source(&self, path: &Path) -> Result<PathBuf> {
        let with_extension = PathBuf::from(format!("{}.pl", path.display()));
        let [plain, extended] = [path, &with_extension].map(|path| self.sources.resolve(path));
        let candidates = [
            (files::is_file(&plain), &plain),
            (files::is_file(&extended), &extended),
            (files::exists(&plain), &plain),
        ];
        match candidates.into_iter().find(|candidate| candidate.0) {
            Some((_, found)) => Ok(found.clone()),
            None => {
                Err(Error::existence("source_sink", Atom::try_new(&path.to_string_lossy())?.into()))
            }
        }
    }

    /// Loads a program, a table or a relational problem, as its name says.
    pub(crate) fn load(&mut self, path: &Path) -> Result<()> {
        let path = self.find_source(path)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let loader = match extension.as_str() {
            _ if is_table_file(&path) => "load_table",
            extension if extension == "b" || files::is_folder(&path) => "load_problem",
            _ => return self.consult(&path),
        };
        let file = Atom::try_new(&path.to_string_lossy())?;
        let goal = self.heap().compound(loader, &[file.into()]);
        self.once(goal).map(drop)
    }

    /// Consults the Prolog file at `path`, in place of what it held before.
    pub(crate) fn consult(&mut self, path: &Path) -> Result<()> {
        let file = self.register(path)?;
        if self.sources.loading.iter().any(|loading| loading.file == file) {
            return Ok(());
        }
        let bytes = read_file(path)?;
        self.unload(file);
        self.load_source(file, bytes)
    }

    /// Consults text that is in no file.
    pub(crate) fn consult_text(&mut self, name: &str, text: &str) -> Result<()> {
        let file = self.add_source(SourceFile {
            name: name.into(),
            path: None,
            modified: None,
            included_by: None,
            module: None,
            context: self.sources.module,
        })?;
        self.load_source(file, text.into())
    }

    /// Reads a file as if its text stood in the one being loaded.
    pub(super) fn include(&mut self, path: &Path) -> Result<()> {
        let file = self.register(path)?;
        let sources = &mut self.sources;
        let whole = |loading: &Loading| {
            sources.files[usize::from(loading.file)].included_by.unwrap_or(loading.file)
        };
        sources.files[usize::from(file)].included_by = sources.loading.last().map(whole);
        self.unload(file);
        self.load_source(file, read_file(path)?)
    }

    pub(super) fn file_number(&self, path: &Path) -> Option<u16> {
        let path = files::canonical(path)?;
        self.sources
            .files
            .iter()
            .position(|file| file.path.as_ref() == Some(&path))
            .map(|file| file as u16)
    }

    fn register(&mut self, path: &Path) -> Result<u16> {
        let modified = files::modified(path);
        let source = SourceFile {
            name: path.display().to_string(),
            path: files::canonical(path),
            modified,
            included_by: None,
            module: None,
            context: self.sources.module,
        };
        let Some(file) = self.file_number(path) else { return self.add_source(source) };
        self.sources.files[usize::from(file)] = source;
        Ok(file)
    }

    fn add_source(&mut self, source: SourceFile) -> Result<u16> {
        let file =
            u16::try_from(self.sources.files.len()).map_err(|_| Error::resource("source_files"))?;
        self.sources.files.push(source);
        Ok(file)
    }

    /// Removes the clauses that came from a file, and the static predicates that leaves empty.
    pub(super) fn unload(&mut self, unloaded: u16) {
        let is_from_file = |origin| matches!(origin, Origin::File { file, .. } if file == unloaded);
        let affected = self.program.predicates(Owner::User);
        let affected = affected.filter(|(_, predicate)| {
            predicate.clauses.iter().any(|(_, clause)| is_from_file(clause.origin))
        });
        for id in affected.map(|(id, _)| id).collect::<Vec<_>>() {
            self.program.erase_where(id, is_from_file);
            if self.program[id].clauses.len() == 0 && !self.program[id].is_dynamic {
                self.program.abolish(id);
            }
        }
        self.machine.reclaim_clauses(&mut self.program);
    }

    fn load_source(&mut self, file: u16, bytes: Vec<u8>) -> Result<()> {
        if self.sources.loading.len() == MAX_NESTING {
            return Err(Error::resource("nesting")
                .because(format!("files load each other more than {MAX_NESTING} deep")));
        }
        self.sources.loading.push(Loading { file, initializations: Vec::new(), is_foreign: false });
        let style = (self.sources.allows_singletons, self.sources.allows_discontiguous);
        let (outer, imports) = (self.sources.module, self.sources.imports.take());
        let outcome = Loader::new(self, file).load(&bytes);
        self.sources.module = outer;
        (self.sources.allows_singletons, self.sources.allows_discontiguous) = style;
        let goals = self.sources.loading.pop().map(|loading| loading.initializations);
        outcome?;
        self.import_file(file, outer, imports.as_ref())?;
        goals.iter().flatten().try_for_each(|goal| {
            let goal = goal.load(self.heap());
            let trouble = self.run_directive(goal)?;
            trouble.inspect(|diagnostic| self.report_loading(diagnostic));
            Ok(())
        })
    }
}
