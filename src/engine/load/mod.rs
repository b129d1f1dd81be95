//! Consulting: finding a file, and replacing what it defined before.

mod conditional;
pub mod database;
mod examples;
pub mod libraries;
mod loader;
pub mod modules;
pub mod problem;
mod reload;

use std::path::{Path, PathBuf};

use crate::builtins::{Followers, Loading, Session, SourceFile, read_file};
use crate::learn::table::file::is_table_file;
use crate::platform::files;
use crate::term::{Atom, Cell, Error, Record, Result};

/// Each file that is being loaded takes some 10 kB of the stack.
const MAX_NESTING: usize = 256;
const EXTENSIONS: [&str; 3] = ["", ".pl", ".prolog"];

impl Session {
    /// The file that `path` means: beside the loading file or not, with or without an extension.
    pub(crate) fn find_source(&self, path: &Path) -> Result<PathBuf> {
        let with = |extension| format!("{}{extension}", path.display());
        let mut candidates = EXTENSIONS.iter().map(|it| self.sources.resolve(with(it).as_ref()));
        let found = candidates.find(|candidate| files::is_file(candidate));
        match found.or_else(|| Some(self.sources.resolve(path)).filter(|it| files::exists(it))) {
            Some(found) => Ok(found),
            None => {
                Err(Error::existence("source_sink", Atom::try_new(&path.to_string_lossy())?.into()))
            }
        }
    }

    /// The path in a name of a source, which may be `Alias(Name)` by `file_search_path/2`.
    pub(super) fn source_path(&mut self, name: Cell) -> Result<PathBuf> {
        if self.heap().functor(name).is_none_or(|functor| functor.arity != 1) {
            return self.heap().expect_path(name);
        }
        let Some(path) = self.first_result("$aliased_source", name)? else {
            return Err(Error::existence("source_sink", name)
                .because("no folder that file_search_path/2 gives for this alias has it"));
        };
        let path = path.load(self.heap());
        self.heap().expect_path(path)
    }

    /// Loads a program, a table or a relational problem, as its name says.
    pub(crate) fn load(&mut self, path: &Path) -> Result<()> {
        let outcome = self.load_or_wait(path);
        self.without_waiting(outcome).map(drop)
    }

    /// The same, but a directive may wait for input.
    pub(crate) fn load_or_wait(&mut self, path: &Path) -> Result<bool> {
        let (named, path) = (path, self.find_source(path)?);
        if files::is_file(&path) && files::is_folder(&self.sources.resolve(named)) {
            let (file, folder) = (path.display(), named.display());
            self.warn(&format!("{file} is loaded, and not the folder. For that, write {folder}/"));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let loader = match extension.as_str() {
            _ if is_table_file(&path) => "load_table",
            extension if extension == "b" || files::is_folder(&path) => "load_problem",
            _ => return self.consult_or_wait(&path),
        };
        let file = Atom::try_new(&path.to_string_lossy())?;
        let goal = self.heap().compound(loader, &[file.into()]);
        self.once(goal).map(|_| true)
    }

    /// Consults the Prolog file at `path`, in place of what it held before.
    pub(crate) fn consult(&mut self, path: &Path) -> Result<()> {
        let outcome = self.consult_or_wait(path);
        self.without_waiting(outcome).map(drop)
    }

    fn consult_or_wait(&mut self, path: &Path) -> Result<bool> {
        let known = self.file_number(path);
        if self.sources.loading.iter().any(|loading| Some(loading.file) == known) {
            return Ok(true);
        }
        let bytes = read_file(path)?;
        let file = self.register(path, None)?;
        if known.is_some() { self.reload(file, bytes) } else { self.load_source(file, bytes) }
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
        let outcome = self.load_source(file, text.into());
        self.without_waiting(outcome).map(drop)
    }

    /// The same, in place of what the last text of that name held.
    pub(crate) fn reconsult_text(&mut self, name: &str, text: &str) -> Result<()> {
        let is_known = |source: &SourceFile| source.path.is_none() && source.name == name;
        let Some(file) = self.sources.files.iter().rposition(is_known) else {
            return self.consult_text(name, text);
        };
        let outcome = self.reload(file as u16, text.into());
        self.without_waiting(outcome).map(drop)
    }

    /// Reads a file as if its text stood in the one being loaded.
    pub(super) fn include(&mut self, path: &Path) -> Result<bool> {
        let file = self.register(path, self.sources.loading_whole())?;
        if self.sources.loading.is_empty() {
            self.erase_clauses_of(file);
        }
        self.load_source(file, read_file(path)?)
    }

    pub(super) fn file_number(&self, path: &Path) -> Option<u16> {
        self.sources.numbers.get(&(files::canonical(path)?, None)).copied()
    }

    fn register(&mut self, path: &Path, included_by: Option<u16>) -> Result<u16> {
        let source = SourceFile {
            name: path.display().to_string(),
            path: files::canonical(path),
            modified: files::modified(path),
            included_by,
            module: None,
            context: self.sources.module,
        };
        let Some(key) = source.path.clone().map(|path| (path, included_by)) else {
            return self.add_source(source);
        };
        if let Some(&file) = self.sources.numbers.get(&key) {
            self.sources.files[usize::from(file)] = source;
            return Ok(file);
        }
        let file = self.add_source(source)?;
        self.sources.numbers.insert(key, file);
        Ok(file)
    }

    fn add_source(&mut self, source: SourceFile) -> Result<u16> {
        let file =
            u16::try_from(self.sources.files.len()).map_err(|_| Error::resource("source_files"))?;
        self.sources.files.push(source);
        Ok(file)
    }

    fn load_source(&mut self, file: u16, bytes: Vec<u8>) -> Result<bool> {
        self.load_before(file, bytes, Followers::default())
    }

    fn load_before(&mut self, file: u16, bytes: Vec<u8>, followers: Followers) -> Result<bool> {
        if self.sources.loading.len() == MAX_NESTING {
            return Err(Error::resource("nesting")
                .because(format!("files load each other more than {MAX_NESTING} deep")));
        }
        self.sources.loading.push(Loading {
            file,
            initializations: Vec::new(),
            is_foreign: false,
            current: None,
            followers,
        });
        let style = (self.sources.allows_singletons, self.sources.allows_discontiguous);
        let (outer, imports) = (self.sources.module, self.sources.imports.take());
        self.machine.open_files += 1;
        let outcome = loader::load(self, file, bytes);
        self.then(outcome, move |session, outcome| {
            session.machine.open_files -= 1;
            session.sources.module = outer;
            (session.sources.allows_singletons, session.sources.allows_discontiguous) = style;
            session.restore_order();
            let goals = session.sources.loading.pop().map(|loading| loading.initializations);
            outcome?;
            session.import_file(file, outer, imports.as_ref())?;
            session.each(goals.unwrap_or_default().into_iter(), Session::run_initialization)
        })
    }

    fn run_initialization(&mut self, goal: Record) -> Result<bool> {
        let goal = goal.load(self.heap());
        self.begin_query(goal);
        let outcome = self.once_or_wait(goal);
        self.then(outcome, move |session, outcome| {
            let trouble = session.directive_trouble(goal, outcome)?;
            trouble.map_or(Ok(()), |diagnostic| session.report_through_hook(&diagnostic))?;
            Ok(true)
        })
    }
}
