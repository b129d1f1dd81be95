//! Hornbeam's top level for JavaScript. `page/engine/host.ts` is the other side of the imports.

#![forbid(unsafe_code)]

mod events;
mod files;

use std::io::{self, Write};
use std::sync::Arc;

use hornbeam::{Engine, Status, Toplevel, Wanted, Wish};
use wasm_bindgen::prelude::*;

use files::SharedFiles;

/// The stacks double as they grow, and all must fit in the 4 GB that WebAssembly can address.
const MEMORY_LIMIT: usize = 512 << 20;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn print(stream: &str, text: &str);
    fn tell(event_json: &str);
    fn progress(text: Option<String>);
    #[wasm_bindgen(js_name = fileChanged)]
    fn file_changed(name: &str, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(js_name = wantsFiles)]
    fn wants_files() -> bool;
    #[wasm_bindgen(js_name = isPollDue)]
    fn is_poll_due() -> bool;
    #[wasm_bindgen(js_name = shouldStop)]
    fn should_stop() -> bool;
    fn panicked(message: &str);
}

/// One of the streams that the page shows.
struct Printer(&'static str);

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print(self.0, &String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen]
pub struct Prolog {
    toplevel: Toplevel,
    files: Arc<SharedFiles>,
}

fn new_toplevel(files: &Arc<SharedFiles>) -> Toplevel {
    let mut engine = Engine::new();
    engine.set_memory_limit(MEMORY_LIMIT);
    engine.set_output(Printer("output"));
    engine.set_error_output(Printer("note"));
    engine.set_listener(events::pass_on);
    engine.set_files(files.all.clone());
    let polled = files.clone();
    engine.set_interrupt_poll(move || {
        if !is_poll_due() {
            return false;
        }
        // The page may have to end this worker, and what has been written should outlive it.
        if wants_files() {
            polled.send_changes();
        }
        should_stop()
    });
    let mut toplevel = Toplevel::new(engine);
    toplevel.suspend_reads();
    toplevel
}

#[wasm_bindgen]
impl Prolog {
    #[wasm_bindgen(constructor)]
    pub fn new(room_for_files: usize) -> Prolog {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        let files = Arc::new(SharedFiles::new(room_for_files));
        Prolog { toplevel: new_toplevel(&files), files }
    }

    /// Starts an empty program on the same files, in `folder` if it is still there.
    pub fn reset(&mut self, folder: &str) {
        self.toplevel = new_toplevel(&self.files);
        _ = self.files.all.enter(folder).or_else(|_| self.files.all.enter(""));
        self.files.all.take_sought();
    }

    /// Writes a file, or deletes it if there are no bytes.
    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, name: &str, bytes: Option<Vec<u8>>) {
        if let Err(cause) = self.files.receive(name, bytes.as_deref()) {
            print("note", &format!("Warning: the program cannot see {name}: {cause}\n"));
        }
    }

    pub fn prepare(&mut self, columns: usize, is_tracing: bool) {
        self.toplevel.set_width(columns);
        self.toplevel.set_tracing(is_tracing);
    }

    #[wasm_bindgen(js_name = isTracing)]
    pub fn is_tracing(&self) -> bool {
        self.toplevel.is_tracing()
    }

    /// The files and folders that the program has looked at since the last call.
    pub fn sought(&self) -> Vec<String> {
        self.files.all.take_sought()
    }

    pub fn load(&mut self, name: &str) -> String {
        self.run(|toplevel| toplevel.load(name))
    }

    /// A line for the read that waits, or else the end of the input.
    pub fn input(&mut self, text: Option<String>) -> String {
        self.run(|toplevel| toplevel.input(text.as_deref()))
    }

    pub fn ask(&mut self, query: &str) -> String {
        self.run(|toplevel| toplevel.ask(query))
    }

    pub fn reply(&mut self, wish: &str) -> String {
        self.run(|toplevel| {
            toplevel.reply(match wish {
                "next" => Wish::Next,
                "all" => Wish::All,
                _ => Wish::Stop,
            })
        })
    }

    /// The word that `text` ends in, and then what may take its place.
    pub fn complete(&self, text: &str) -> Vec<String> {
        let (start, mut words) = self.toplevel.complete(text);
        words.insert(0, text[start..].into());
        words
    }

    fn run(&mut self, act: impl FnOnce(&mut Toplevel) -> Status) -> String {
        let status = act(&mut self.toplevel);
        self.files.send_changes();
        let name = match status {
            Status::Ready => "ready",
            Status::Waiting => "waiting",
            Status::NeedsInput(Wanted::Term) => "term",
            Status::NeedsInput(Wanted::Key) => "key",
            Status::NeedsInput(Wanted::Step) => "step",
            Status::NeedsInput(_) => "line",
            Status::Interrupted => "interrupted",
            Status::Halted(_) => "halted",
            _ => "raised",
        };
        name.into()
    }
}
