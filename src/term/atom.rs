//! Atoms: names interned once for the whole process, and never freed.

use std::cmp::Ordering;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use string_interner::backend::{Backend, StringBackend};
use string_interner::{Symbol, symbol::SymbolU32};

use super::numbering::{Numbering, hash};
use super::{Error, Result};

/// Owned text that needs no allocation when it is short.
pub type Text = compact_str::CompactString;

/// The atom table may take this many bytes, counting [`BYTES_PER_ENTRY`] beside each name.
const TABLE_LIMIT: usize = 1 << 30;
const BYTES_PER_ENTRY: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) u32);

#[derive(Default)]
struct Table {
    names: StringBackend<SymbolU32>,
    numbers: Numbering,
    count: usize,
    bytes: usize,
}

impl Table {
    fn name(&self, atom: Atom) -> &str {
        SymbolU32::try_from_usize(atom.0 as usize)
            .and_then(|symbol| self.names.resolve(symbol))
            .expect("every atom comes from the table")
    }

    #[inline]
    fn find(&self, name: &str, hash: u32) -> Option<Atom> {
        let number = self.numbers.find(hash, |number| self.name(Atom(number as u32)) == name);
        number.map(|number| Atom(number as u32))
    }

    fn add(&mut self, name: &str, hash: u32) -> Atom {
        let number = self.names.intern(name).to_usize();
        self.numbers.insert(hash, number);
        self.count += 1;
        self.bytes += name.len() + BYTES_PER_ENTRY;
        Atom(number as u32)
    }
}

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(|| {
    let (mut table, ascii) = (Table::default(), 0..ASCII_ATOMS as u8);
    let ascii = ascii.map(|code| char::from(code).to_string());
    for name in ascii.chain(WELL_KNOWN.iter().map(|name| name.to_string())) {
        table.add(&name, hash(name.as_str()));
    }
    RwLock::new(table)
});

fn table() -> RwLockReadGuard<'static, Table> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

/// The one-character ASCII atoms come first, each numbered by its code.
const ASCII_ATOMS: u32 = 128;
/// The last eighth of the table is kept for names of so many bytes, so that one runaway
/// concatenation leaves the next goal room to work.
const SHORT_NAME: usize = 256;

impl Atom {
    /// Interns a name of our own. A user's text goes through [`Atom::try_new`].
    pub fn new(name: &str) -> Atom {
        // Such a name is nearly always there, and threads can look for it together.
        let known = table().find(name, hash(name));
        known.or_else(|| Atom::intern(name, usize::MAX)).expect("no limit was set")
    }

    /// Interns a user's text, unless the table is full.
    pub fn try_new(name: &str) -> Result<Atom> {
        let reserve = if name.len() > SHORT_NAME { TABLE_LIMIT / 8 } else { 0 };
        Atom::intern(name, TABLE_LIMIT - reserve).ok_or_else(|| Error::resource("atoms"))
    }

    fn intern(name: &str, limit: usize) -> Option<Atom> {
        if let [code] = name.as_bytes() {
            return Some(Atom(u32::from(*code)));
        }
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        let (hash, has_room) = (hash(name), table.bytes + name.len() + BYTES_PER_ENTRY <= limit);
        table.find(name, hash).or_else(|| has_room.then(|| table.add(name, hash)))
    }

    #[inline]
    pub fn from_char(character: char) -> Atom {
        if character.is_ascii() {
            return Atom(u32::from(character));
        }
        Atom::new(character.encode_utf8(&mut [0; 4]))
    }

    /// The character of a one-character atom.
    #[inline]
    pub fn as_char(self) -> Option<char> {
        if self.0 < ASCII_ATOMS {
            return char::from_u32(self.0);
        }
        self.with_text(|name| name.parse().ok())
    }

    pub fn text(self) -> Text {
        self.with_text(|name| Text::new(name))
    }

    /// Lends the name without a copy. `read` holds the table's lock, so it must not use atoms.
    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> T {
        read(table().name(self))
    }

    /// The first bytes of the name, as a number that orders as they do.
    #[inline]
    fn prefix(self) -> u32 {
        // Each entry holds an atom and its prefix, so that comparing seldom takes the table's lock.
        static RECENT: [AtomicU64; 4096] = [const { AtomicU64::new(0) }; 4096];
        let entry = &RECENT[self.0 as usize % RECENT.len()];
        let known = entry.load(Relaxed);
        if (known >> 32) as u32 == self.0 {
            return known as u32;
        }
        let prefix = self.with_text(|name| {
            u32::from_be_bytes(std::array::from_fn(|at| {
                name.as_bytes().get(at).copied().unwrap_or(0)
            }))
        });
        entry.store(u64::from(self.0) << 32 | u64::from(prefix), Relaxed);
        prefix
    }

    /// How many atoms exist.
    pub fn count() -> usize {
        table().count
    }
}

/// Alphabetical order, by character code.
impl Ord for Atom {
    #[inline]
    fn cmp(&self, other: &Atom) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        self.prefix().cmp(&other.prefix()).then_with(|| {
            let table = table();
            table.name(*self).cmp(table.name(*other))
        })
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Atom) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Atom {
    fn from(name: &str) -> Atom {
        Atom::new(name)
    }
}

impl PartialEq<&str> for Atom {
    fn eq(&self, other: &&str) -> bool {
        self.with_text(|name| name == *other)
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.text())
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.text(), out)
    }
}

/// Declares atoms as constants, which can stand in patterns.
macro_rules! well_known {
    ($($constant:ident = $name:literal,)*) => {
        const WELL_KNOWN: &[&str] = &[$($name),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl Atom {
            $(pub const $constant: Atom = Atom(ASCII_ATOMS + Position::$constant as u32);)*
        }
    };
}

impl Atom {
    pub const BAR: Atom = Atom(b'|' as u32);
    pub const CARET: Atom = Atom(b'^' as u32);
    pub const COLON: Atom = Atom(b':' as u32);
    pub const COMMA: Atom = Atom(b',' as u32);
    pub const CUT: Atom = Atom(b'!' as u32);
    pub const DOT: Atom = Atom(b'.' as u32);
    pub const EQUALS: Atom = Atom(b'=' as u32);
    pub const GREATER: Atom = Atom(b'>' as u32);
    pub const LESS: Atom = Atom(b'<' as u32);
    pub const MINUS: Atom = Atom(b'-' as u32);
    pub const PLUS: Atom = Atom(b'+' as u32);
    pub const SEMICOLON: Atom = Atom(b';' as u32);
    pub const SLASH: Atom = Atom(b'/' as u32);
    pub const STAR: Atom = Atom(b'*' as u32);
}

// Names of two characters or more.
well_known! {
    NIL = "[]",
    CURLY = "{}",
    NECK = ":-",
    QUERY = "?-",
    GRAMMAR_ARROW = "-->",
    MATCHING_NECK = "=>",
    ARG = "arg",
    EXIT = "exit",
    ARROW = "->",
    SOFT_ARROW = "*->",
    NOT_PROVABLE = "\\+",
    IDENTICAL = "==",
    AT_MOST = "=<",
    TRUE = "true",
    FALSE = "false",
    FAIL = "fail",
    CALL = "call",
    ERROR = "error",
    END_OF_FILE = "end_of_file",
    NUMBERED_VAR = "$VAR",
    UNSET = "$unset",
    LEVEL = "$level",
    PART = "$part",
    ATTRIBUTE = "att",
    ANSWER = "answer",
    CLPFD = "clpfd",
    FD = "fd",
    DOMAIN = "domain",
    PROPAGATOR = "propagator",
    ABS = "abs",
    MIN = "min",
    MAX = "max",
    NONE = "none",
    USER = "user",
}
