//! Files that are held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A program may look for any number of files that are not there.
const MOST_SOUGHT: usize = 1 << 16;

/// Files in memory, which `Engine::set_files` gives a program in place
/// of the disk. Clones share their files.
///
/// A folder exists while it holds a file. The paths that these methods take start at the root, and
/// a program's start at the working directory.
///
/// ```
/// let files = hornbeam::Files::new(1 << 20);
/// files.write("data/facts.pl", b"fact(1).")?;
///
/// let mut engine = hornbeam::Engine::new();
/// engine.set_files(files.clone());
/// engine.load("data/facts")?;
/// engine.consult(":- fact(N), tell('out.txt'), write(N), told.")?;
/// assert_eq!(files.read("out.txt")?, b"1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Files(Arc<Mutex<Store>>);

#[derive(Default)]
struct Store {
    entries: BTreeMap<String, Entry>,
    /// How many more bytes may be stored.
    room: usize,
    latest_revision: u64,
    working_directory: PathBuf,
    /// What `take_sought` gives next, once that has been called.
    sought: Option<BTreeSet<String>>,
}

#[derive(Default)]
struct Entry {
    bytes: Vec<u8>,
    revision: u64,
}

impl Files {
    /// No files yet, and room for `capacity` bytes of names and contents.
    pub fn new(capacity: usize) -> Files {
        let store = Store { room: capacity, ..Store::default() };
        Files(Arc::new(Mutex::new(store)))
    }

    /// The paths of all the files, sorted, with `/` between their parts.
    pub fn names(&self) -> Vec<String> {
        self.lock().entries.keys().cloned().collect()
    }

    /// A file's contents.
    ///
    /// # Errors
    ///
    /// If there is no such file.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        Ok(self.lock().entry(&full_name(path.as_ref()))?.bytes.clone())
    }

    /// Makes a file, or replaces it.
    ///
    /// # Errors
    ///
    /// If there is no room, or the path is a folder's or leads through a file. Nothing changes
    /// then.
    pub fn write(&self, path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        self.lock().resized(&full_name(path.as_ref()), bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// Deletes a file.
    ///
    /// # Errors
    ///
    /// If there is no such file.
    pub fn remove(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let (name, mut store) = (full_name(path.as_ref()), self.lock());
        store.room += name.len() + store.entry(&name)?.bytes.len();
        store.entries.remove(&name);
        Ok(())
    }

    /// A number that grows whenever the file is written. `None` if there is no such file.
    pub fn revision(&self, path: impl AsRef<Path>) -> Option<u64> {
        self.lock().entries.get(&full_name(path.as_ref())).map(|entry| entry.revision)
    }

    /// Makes a folder the working directory of programs, as `working_directory/2` does.
    ///
    /// # Errors
    ///
    /// If there is no such folder.
    pub fn enter(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        let (name, mut store) = (full_name(folder.as_ref()), self.lock());
        if !store.is_folder(&name) {
            return Err(ErrorKind::NotFound.into());
        }
        store.working_directory = name.into();
        Ok(())
    }

    /// The files that programs have read or looked for, and the folders that they have listed,
    /// since the last call. After a load, these are what it depends on. The first call gives none.
    pub fn take_sought(&self) -> Vec<String> {
        self.lock().sought.replace(BTreeSet::new()).into_iter().flatten().collect()
    }

    pub(super) fn note_sought(&self, path: &Path) {
        if let Some(sought) = self.lock().sought.as_mut().filter(|all| all.len() < MOST_SOUGHT) {
            sought.insert(full_name(path));
        }
    }

    pub(super) fn locate(&self, path: &Path) -> PathBuf {
        self.lock().working_directory.join(path)
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        self.lock().is_folder(&full_name(path))
    }

    pub(super) fn entries(&self, folder: &Path) -> Vec<OsString> {
        let store = self.lock();
        let inner = store.within(&full_name(folder)).filter_map(|rest| rest.split('/').next());
        inner.collect::<BTreeSet<_>>().into_iter().map(OsString::from).collect()
    }

    pub(super) fn open(&self, path: &Path, mode: &str) -> io::Result<OpenFile> {
        let (name, mut store) = (full_name(path), self.lock());
        if mode == "read" {
            store.entry(&name)?;
        } else if mode == "write" || !store.entries.contains_key(&name) {
            store.resized(&name, 0)?;
        }
        let appends = mode == "append";
        Ok(OpenFile { files: self.clone(), name, position: Arc::default(), appends })
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Files").field(&self.names()).finish()
    }
}

/// The way from the root, without `.` and `..`.
pub(super) fn full_name(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::ParentDir => _ = parts.pop(),
            _ => {}
        }
    }
    parts.join("/")
}

impl Store {
    /// The paths of the files under a folder, from there on.
    fn within<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.entries.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(&prefix))
    }

    fn is_folder(&self, name: &str) -> bool {
        name.is_empty() || self.within(name).next().is_some()
    }

    fn entry(&self, name: &str) -> io::Result<&Entry> {
        self.entries.get(name).ok_or_else(|| {
            if self.is_folder(name) { ErrorKind::IsADirectory } else { ErrorKind::NotFound }.into()
        })
    }

    /// The bytes of a file that is about to be written, and is made if need be.
    fn resized(&mut self, name: &str, length: usize) -> io::Result<&mut [u8]> {
        let old = self.entries.get(name).map(|entry| name.len() + entry.bytes.len());
        if old.is_none() && self.is_folder(name) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if name.match_indices('/').any(|(slash, _)| self.entries.contains_key(&name[..slash])) {
            return Err(ErrorKind::NotADirectory.into());
        }
        let room = (self.room + old.unwrap_or(0)).checked_sub(length.saturating_add(name.len()));
        let full = || io::Error::new(ErrorKind::StorageFull, "the room for files is used up");
        self.room = room.ok_or_else(full)?;
        self.latest_revision += 1;
        let entry = self.entries.entry(name.into()).or_default();
        entry.revision = self.latest_revision;
        entry.bytes.resize(length, 0);
        entry.bytes.shrink_to(length.saturating_mul(2));
        Ok(&mut entry.bytes)
    }
}

#[derive(Clone)]
pub struct OpenFile {
    files: Files,
    name: String,
    position: Arc<AtomicU64>,
    appends: bool,
}

impl OpenFile {
    fn at_position<T>(
        &self,
        act: impl FnOnce(&mut Cursor<&[u8]>) -> io::Result<T>,
    ) -> io::Result<T> {
        let store = self.files.lock();
        let mut cursor = Cursor::new(&store.entry(&self.name)?.bytes[..]);
        cursor.set_position(self.position.load(Ordering::Relaxed));
        let outcome = act(&mut cursor);
        self.position.store(cursor.position(), Ordering::Relaxed);
        outcome
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_position(|cursor| cursor.read(buffer))
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.at_position(|cursor| cursor.seek(position))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut store = self.files.lock();
        let length = store.entry(&self.name)?.bytes.len();
        let position = self.position.load(Ordering::Relaxed).try_into().unwrap_or(usize::MAX);
        let start = if self.appends { length } else { position };
        let end = start.saturating_add(bytes.len());
        store.resized(&self.name, end.max(length))?[start..end].copy_from_slice(bytes);
        self.position.store(end as u64, Ordering::Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
