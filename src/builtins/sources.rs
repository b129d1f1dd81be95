//! The files that have been consulted, and those being consulted now.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Declaration;
use crate::compile::PredicateId;
use crate::platform::clock::SystemTime;
use crate::platform::files;
use crate::program::{ClauseKey, Origin};
use crate::syntax::ReadTerm;
use crate::term::{Atom, Error, Functor, Record, Result, Text};

pub struct SourceFile {
    /// As messages show it.
    pub name: String,
    /// Canonical. Text that came from no file has none.
    pub path: Option<PathBuf>,
    pub modified: Option<SystemTime>,
    /// The file that it is a part of, by `include/1`.
    pub included_by: Option<u16>,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// The module that it was loaded from, unless that is `user`.
    pub context: Option<Atom>,
}

impl SourceFile {
    /// Its text, if it is still what was loaded.
    pub fn unchanged_text(&self) -> Option<String> {
        let path = self.path.as_ref().filter(|path| files::is_file(path) && !self.has_changed())?;
        let bytes = files::read(path).ok()?;
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub fn has_changed(&self) -> bool {
        let modified = self.path.as_deref().and_then(files::modified);
        modified.is_some() && modified != self.modified
    }
}

/// A file whose clauses are being read.
pub struct Loading {
    pub file: u16,
    /// The goals of `initialization/1`, to run when it has been read.
    pub initializations: Vec<Record>,
    /// Whether it uses a feature that Hornbeam lacks, which explains its syntax errors from there
    /// on.
    pub is_foreign: bool,
    /// The term that a hook or a directive is running for, and its line.
    pub current: Option<(ReadTerm, u32)>,
    pub followers: Followers,
}

/// The clauses of each predicate, asserted or from other files, that came after a file's own when
/// it was last loaded.
pub type Followers = FxHashMap<PredicateId, Vec<ClauseKey>>;

#[derive(Default)]
pub struct Sources {
    /// By the number in a clause's origin.
    pub files: Vec<SourceFile>,
    /// The number of each canonical path, apart for each file that includes it.
    pub numbers: FxHashMap<(PathBuf, Option<u16>), u16>,
    /// The files that have made each declaration.
    pub declared: FxHashMap<(PredicateId, Declaration), Vec<u16>>,
    /// Innermost last.
    pub loading: Vec<Loading>,
    /// How many errors loading has reported.
    pub errors: usize,
    /// The file of each of those, until it is loaded again.
    pub standing_errors: Vec<Option<u16>>,
    pub warnings: usize,
    /// The module that clauses are being read into, unless it is `user`.
    pub module: Option<Atom>,
    /// What `use_module/2` wants of the file that is about to be loaded.
    pub imports: Option<Record>,
    /// The messages of errors, if they are to be kept and not shown.
    pub kept_errors: Option<Vec<String>>,
    /// What the running query or directive names, to tell its own errors from those of clauses.
    pub query_functors: Vec<Functor>,
    /// An arithmetic predicate that the query calls, and a variable that is sure to be unbound
    /// then.
    pub unbound_in_query: Option<(Functor, Text)>,
    /// The goal of `initialization(Goal, main)`.
    pub main: Option<Record>,
    /// The warnings that `style_check/1` has turned off.
    pub allows_singletons: bool,
    pub allows_discontiguous: bool,
}

impl Sources {
    /// Whether a clause came from a file, or from one that it includes.
    pub fn is_from(&self, whole: u16, origin: Origin) -> bool {
        matches!(origin, Origin::File { file, .. } if self.whole(file) == whole)
    }

    /// Where a path given by the program points: beside the file being loaded, if it is there.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let beside = self.folder().map(|folder| folder.join(path));
        beside.filter(|beside| files::exists(beside)).unwrap_or_else(|| path.to_owned())
    }

    /// The file that includes this one, or else itself.
    pub fn whole(&self, file: u16) -> u16 {
        self.files[usize::from(file)].included_by.unwrap_or(file)
    }

    /// Whether two files are parts of one text, and so may share a predicate.
    pub fn are_one_text(&self, a: u16, b: u16) -> bool {
        self.whole(a) == self.whole(b)
    }

    /// The file being loaded, or the one that includes it.
    pub fn loading_whole(&self) -> Option<u16> {
        self.loading.last().map(|loading| self.whole(loading.file))
    }

    /// Relative names no longer hold once the working directory has changed.
    pub fn use_full_names(&mut self) {
        for file in &mut self.files {
            file.path.iter().for_each(|path| file.name = path.display().to_string());
        }
    }

    /// The folder of the file being loaded.
    pub fn folder(&self) -> Option<&Path> {
        let file = &self.files[usize::from(self.loading.last()?.file)];
        file.path.as_ref().and(Path::new(&file.name).parent())
    }
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    crate::platform::files::read(path).map_err(|cause| {
        let name = path.to_string_lossy().as_ref().into();
        match cause.kind() {
            std::io::ErrorKind::NotFound => Error::existence("source_sink", name),
            _ => Error::permission("open", "source_sink", name).because(cause.to_string()),
        }
    })
}
