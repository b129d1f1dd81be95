//! The process's standard streams, and the keyboard.

use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use console::{Key, Term};

use super::clock::{self, Duration};

/// How long written text may wait, so that a run that is killed keeps what it wrote.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

pub fn input() -> Box<dyn BufRead + Send> {
    Box::new(BufReader::new(io::stdin()))
}

pub fn has_keyboard() -> bool {
    io::stdin().is_terminal()
}

pub fn errors() -> Box<dyn Write + Send> {
    Box::new(io::stderr())
}

pub fn output() -> Box<dyn Write + Send> {
    match io::stdout() {
        terminal if terminal.is_terminal() => Box::new(terminal),
        other => {
            let buffer = BufWriter::with_capacity(1 << 16, other);
            Box::new(SoonFlushed(Arc::new(Mutex::new(Waiting { buffer, is_flush_due: false }))))
        }
    }
}

/// One key, without Enter and without echo. `None` if there is no screen.
pub fn read_key() -> Option<char> {
    match [Term::stderr(), Term::stdout()].into_iter().find(Term::is_term)?.read_key_raw().ok()? {
        Key::Char(key) => Some(key),
        Key::Enter => Some('\n'),
        Key::Tab => Some('\t'),
        Key::Backspace => Some('\u{8}'),
        Key::CtrlC => Some('\u{3}'),
        _ => Some('\u{1b}'),
    }
}

/// Buffered output that another thread soon flushes, which is far cheaper than a flush a line.
struct SoonFlushed(Arc<Mutex<Waiting>>);

struct Waiting {
    buffer: BufWriter<Stdout>,
    is_flush_due: bool,
}

fn lock(waiting: &Mutex<Waiting>) -> MutexGuard<'_, Waiting> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Write for SoonFlushed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut waiting = lock(&self.0);
        let written = waiting.buffer.write(bytes)?;
        if !std::mem::replace(&mut waiting.is_flush_due, true) {
            let shared = Arc::downgrade(&self.0);
            // Text that cannot be flushed stays in the buffer, so the next flush gives the error.
            let _ = thread::Builder::new().spawn(move || {
                clock::sleep(LONGEST_WAIT);
                let Some(shared) = shared.upgrade() else { return };
                let mut waiting = lock(&shared);
                waiting.is_flush_due = waiting.buffer.flush().is_err();
            });
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut waiting = lock(&self.0);
        waiting.buffer.flush()
    }
}
