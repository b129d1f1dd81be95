//! Breaks the long lines of written terms at their commas, and lines the arguments up.

use super::pieces::{Piece, pieces};

/// Past this share of the width, in eighths, arguments no longer line up with their bracket.
const DEEPEST_ALIGNMENT: usize = 5;

/// What lies between a pair of brackets.
#[derive(Default)]
struct Group {
    /// The offset at which each argument ends, with its comma or its closing brackets.
    ends: Vec<usize>,
    has_brackets: bool,
}

/// `text`, which must be quoted, with no line longer than `width` where breaking can help it.
pub fn wrap(text: &str, width: usize) -> String {
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_end().chars().nth(width).is_some() {
            wrap_line(line, width, &mut out);
        } else {
            out.push_str(line);
        }
    }
    out
}

/// The groups of a line, in order of opening.
fn groups(line: &str) -> Vec<Group> {
    let (mut groups, mut open) = (Vec::<Group>::new(), Vec::<usize>::new());
    for (piece, span) in pieces(line) {
        match (piece, open.last()) {
            (Piece::Open, outer) => {
                outer.inspect(|&&outer| groups[outer].has_brackets = true);
                open.push(groups.len());
                groups.push(Group::default());
            }
            (Piece::Comma, Some(&group)) => groups[group].ends.push(span.end),
            (Piece::Close, Some(&group)) => {
                let glued = line[span.end..].bytes().take(8).take_while(|c| b")]},.".contains(c));
                groups[group].ends.push(span.end + glued.count());
                open.pop();
            }
            _ => {}
        }
    }
    groups
}

/// A group that is being written.
struct Open {
    ends: std::vec::IntoIter<usize>,
    indent: usize,
    /// Compound arguments that do not all fit get a line each. Simple ones fill their lines.
    has_line_each: bool,
}

fn wrap_line(line: &str, width: usize, out: &mut String) {
    let (mut groups, mut open) = (groups(line).into_iter(), Vec::<Open>::new());
    let (mut written, mut column) = (0, 0);
    let fits = |text: &str, column| text.chars().nth(width.saturating_sub(column)).is_none();
    for (piece, span) in pieces(line).filter(|(_, span)| span.len() == 1) {
        out.push_str(&line[written..span.end]);
        column += line[written..span.end].chars().count();
        written = span.end;
        match (piece, open.last_mut()) {
            (Piece::Open, outer) => {
                let Group { ends, has_brackets } = groups.next().unwrap_or_default();
                let whole = &line[written..ends.last().copied().unwrap_or(written)];
                let deepest = width * DEEPEST_ALIGNMENT / 8;
                let stepped = outer.map_or(0, |outer| outer.indent) + 2;
                let mut ends = ends.into_iter();
                ends.next();
                open.push(Open {
                    ends,
                    indent: if column <= deepest { column } else { stepped.min(deepest + 8) },
                    has_line_each: has_brackets && !fits(whole, column),
                });
            }
            (Piece::Comma, Some(group)) => {
                let next = &line[written..group.ends.next().unwrap_or(written)];
                if group.has_line_each || !fits(next, column) {
                    written += next.len() - next.trim_start().len();
                    column = group.indent;
                    out.push('\n');
                    out.extend(std::iter::repeat_n(' ', column));
                }
            }
            (Piece::Close, _) => _ = open.pop(),
            _ => {}
        }
    }
    out.push_str(&line[written..]);
}
