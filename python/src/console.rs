//! The engine's standard streams and figures, which go to a Python object.

use std::io::{self, BufReader, Cursor, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Weak};

use hornbeam::{Engine, Event, Figure};
use pyo3::prelude::*;

use crate::turns::{Shared, lock};

/// Output waits for the GIL until there are this many bytes, or it is flushed.
const BUFFER_SIZE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Output,
    Errors,
}

pub struct Console {
    /// A `hornbeam._console.Console`.
    pub object: Py<PyAny>,
    /// In the order of writing.
    pending: Mutex<Vec<(Stream, Vec<u8>)>>,
    has_pending: AtomicBool,
    is_unflushed: AtomicBool,
}

impl Console {
    pub fn new(object: Py<PyAny>) -> Console {
        let (pending, has_pending, is_unflushed) = Default::default();
        Console { object, pending, has_pending, is_unflushed }
    }

    /// Says whether it is time to deliver.
    fn add(&self, stream: Stream, bytes: &[u8]) -> bool {
        let mut pending = lock(&self.pending);
        self.has_pending.store(true, Relaxed);
        match pending.last_mut() {
            Some((last, text)) if *last == stream => {
                text.extend_from_slice(bytes);
                text.len() >= BUFFER_SIZE
            }
            _ => {
                pending.push((stream, bytes.to_vec()));
                false
            }
        }
    }

    pub fn deliver(&self, py: Python<'_>) -> PyResult<()> {
        if !self.has_pending.swap(false, Relaxed) {
            return Ok(());
        }
        self.is_unflushed.store(true, Relaxed);
        let pending = std::mem::take(&mut *lock(&self.pending));
        for (stream, bytes) in pending {
            let method = if stream == Stream::Output { "write" } else { "report" };
            self.object.call_method1(py, method, (String::from_utf8_lossy(&bytes),))?;
        }
        Ok(())
    }

    /// Also empties Python's own buffers, so that a long goal's output is seen as it comes.
    pub fn flush(&self, py: Python<'_>) -> PyResult<()> {
        self.deliver(py)?;
        if self.is_unflushed.swap(false, Relaxed) {
            self.object.call_method0(py, "flush")?;
        }
        Ok(())
    }

    fn draw(&self, py: Python<'_>, figure: Figure) -> PyResult<()> {
        self.deliver(py)?;
        let tables = figure.tables.into_iter();
        let tables = Vec::from_iter(tables.map(|it| (it.rows, it.has_headings, it.left_columns)));
        let parts = (figure.text, figure.pictures, tables, figure.remark, figure.csv);
        self.object.call_method1(py, "draw", parts).map(drop)
    }
}

pub fn connect(engine: &mut Engine, shared: &Weak<Shared>) {
    let sink = |stream| Sink { shared: shared.clone(), stream };
    engine.set_output(sink(Stream::Output));
    engine.set_error_output(sink(Stream::Errors));
    engine.set_input(BufReader::new(Keyboard { shared: shared.clone(), line: Cursor::default() }));
    let shared = shared.clone();
    engine.set_listener(move |event| {
        let Some(shared) = shared.upgrade() else { return };
        match event {
            Event::Answer(text) => _ = shared.console.add(Stream::Output, text.as_bytes()),
            Event::Message(it) => _ = shared.console.add(Stream::Errors, it.text.as_bytes()),
            Event::Figure(figure) => Python::attach(|py| shared.console.draw(py, figure))
                .unwrap_or_else(|error| shared.stop(error)),
            _ => {}
        }
    });
}

struct Sink {
    shared: Weak<Shared>,
    stream: Stream,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.shared.upgrade().is_some_and(|shared| shared.console.add(self.stream, bytes)) {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(shared) = self.shared.upgrade()
            && shared.console.has_pending.load(Relaxed)
        {
            Python::attach(|py| shared.print(py));
        }
        Ok(())
    }
}

struct Keyboard {
    shared: Weak<Shared>,
    line: Cursor<String>,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64
            && let Some(shared) = self.shared.upgrade()
        {
            let ask = |py: Python<'_>| {
                shared.console.deliver(py)?;
                shared.console.object.call_method0(py, "read_line")?.extract(py)
            };
            self.line = Cursor::new(Python::attach(ask).map_err(|error| {
                shared.stop(error);
                io::Error::other("Python could not read a line")
            })?);
        }
        self.line.read(buffer)
    }
}
