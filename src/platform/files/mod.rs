//! Files: on the disk, or in memory while an engine that has such files is running.

mod disk;
mod memory;

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub use memory::Files;

use super::clock::{Duration, SystemTime};

thread_local! {
    // Only the thread that drives an engine touches files: workers hand their effects back.
    static IN_MEMORY: RefCell<Option<Files>> = const { RefCell::new(None) };
}

/// Puts the files of an outer engine back when it is dropped.
#[must_use]
pub struct Scope(Option<Files>);

/// Makes this thread use `files`, or the disk if there are none.
pub fn enter(files: Option<Files>) -> Scope {
    Scope(IN_MEMORY.replace(files))
}

impl Drop for Scope {
    fn drop(&mut self) {
        IN_MEMORY.set(self.0.take());
    }
}

fn in_memory() -> Option<Files> {
    IN_MEMORY.with_borrow(Clone::clone)
}

/// The files in memory, and the way from their root to a path that the program gives.
fn located(path: &Path) -> Option<(Files, PathBuf)> {
    let files = in_memory()?;
    let path = files.locate(path);
    Some((files, path))
}

/// The same, for a path that the program's behaviour may depend on.
fn sought(path: &Path) -> Option<(Files, PathBuf)> {
    located(path).inspect(|(files, path)| files.note_sought(path))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    sought(path).map_or_else(|| fs::read(path), |(files, path)| files.read(path))
}

/// Replaces a regular file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    located(path).map_or_else(|| disk::write(path, bytes), |(files, path)| files.write(path, bytes))
}

pub fn remove(path: &Path) -> io::Result<()> {
    located(path).map_or_else(|| fs::remove_file(path), |(files, path)| files.remove(path))
}

pub fn exists(path: &Path) -> bool {
    in_memory().map_or_else(|| path.exists(), |_| is_file(path) || is_folder(path))
}

pub fn is_file(path: &Path) -> bool {
    sought(path).map_or_else(|| path.is_file(), |(files, path)| files.revision(path).is_some())
}

pub fn is_folder(path: &Path) -> bool {
    located(path).map_or_else(|| path.is_dir(), |(files, path)| files.is_folder(&path))
}

/// The names in a folder, in no order. There are none if it cannot be read.
pub fn entries(folder: &Path) -> Vec<OsString> {
    match sought(folder) {
        Some((files, folder)) => files.entries(&folder),
        None => {
            folder.read_dir().into_iter().flatten().flatten().map(|it| it.file_name()).collect()
        }
    }
}

/// The one name that a file has, however it was reached.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    match located(path) {
        Some((_, full)) => exists(path).then(|| format!("/{}", memory::full_name(&full)).into()),
        None => path.canonicalize().ok(),
    }
}

/// Changes the working directory.
pub fn enter_folder(path: &Path) -> io::Result<()> {
    located(path).map_or_else(|| std::env::set_current_dir(path), |(files, path)| files.enter(path))
}

pub fn temporary_folder() -> PathBuf {
    in_memory().map_or_else(std::env::temp_dir, |_| ".".into())
}

/// A time that changes whenever the file does.
pub fn modified(path: &Path) -> Option<SystemTime> {
    let since_epoch = match located(path) {
        Some((files, path)) => Duration::from_secs(files.revision(path)?),
        None => {
            let time = path.metadata().ok()?.modified().ok()?;
            time.duration_since(std::time::UNIX_EPOCH).unwrap_or_default()
        }
    };
    Some(SystemTime::UNIX_EPOCH + since_epoch)
}

/// Opens a file to `read`, `write` or `append`, and says whether it is a regular one.
pub fn open(path: &Path, mode: &str) -> io::Result<(File, bool)> {
    match if mode == "read" { sought(path) } else { located(path) } {
        Some((files, path)) => Ok((File::Memory(files.open(&path, mode)?), true)),
        None => disk::open(path, mode).map(|(file, is_regular)| (File::Disk(file), is_regular)),
    }
}

pub enum File {
    Disk(fs::File),
    Memory(memory::OpenFile),
}

trait Bytes: Read + Write + Seek {}

impl<T: Read + Write + Seek> Bytes for T {}

impl File {
    /// The same file, which shares its position with this one.
    pub fn try_clone(&self) -> io::Result<File> {
        match self {
            File::Disk(file) => file.try_clone().map(File::Disk),
            File::Memory(file) => Ok(File::Memory(file.clone())),
        }
    }

    fn inner(&mut self) -> &mut dyn Bytes {
        match self {
            File::Disk(file) => file,
            File::Memory(file) => file,
        }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner().read(buffer)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

impl Seek for File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner().seek(position)
    }
}
