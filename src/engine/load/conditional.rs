//! Conditional compilation: `if/1`, `elif/1`, `else` and `endif`.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Loading,
    /// No branch has been taken yet.
    Waiting,
    /// A branch was taken, or the whole conditional is skipped.
    Done,
}

/// The open conditionals, innermost last, each with the place of its `if`.
#[derive(Default)]
pub struct Conditionals(Vec<(Section, Range<usize>)>);

impl Conditionals {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|open| open.0 != Section::Loading)
    }

    /// Starts a conditional, before its first branch.
    pub fn open(&mut self, span: Range<usize>) {
        self.0.push((if self.is_skipping() { Section::Done } else { Section::Waiting }, span));
    }

    /// Comes to a branch, and says whether its condition must be tested. `None` if no conditional
    /// is open.
    pub fn next_branch(&mut self) -> Option<bool> {
        let (section, _) = self.0.last_mut()?;
        if *section == Section::Loading {
            *section = Section::Done;
        }
        Some(*section == Section::Waiting)
    }

    pub fn take_branch(&mut self) {
        if let Some((section, _)) = self.0.last_mut() {
            *section = Section::Loading;
        }
    }

    /// Ends the innermost conditional, and gives the place of its `if`.
    pub fn close(&mut self) -> Option<Range<usize>> {
        self.0.pop().map(|open| open.1)
    }
}
