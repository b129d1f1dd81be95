//! Files on the disk.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// Replaces a regular file whole or not at all, through any symbolic links. A FIFO, a device or an
/// open descriptor such as `/dev/stdout` cannot be replaced, and is written to directly.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file());
    let target = follow_links(path)?;
    if is_special || is_descriptor(&target) {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes);
    }
    if target.exists() {
        // Renaming over a read-only file would succeed.
        OpenOptions::new().write(true).open(&target)?;
    }
    replace(&target, bytes)
}

#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

#[cfg(target_family = "wasm")]
fn replace(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Opens a file to `read`, `write` or `append`, and says whether it is a regular one.
pub fn open(path: &Path, mode: &str) -> io::Result<(File, bool)> {
    let file = match mode {
        "read" => File::open(path)?,
        "write" => File::create(path)?,
        _ => OpenOptions::new().create(true).append(true).open(path)?,
    };
    let kind = file.metadata()?.file_type();
    if kind.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok((file, kind.is_file())) }
}
