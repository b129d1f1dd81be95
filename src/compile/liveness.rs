//! The third pass, run backwards: which virtual registers are needed after each instruction.
//!
//! It also drops what computes a value that nobody needs, and notes the argument register that
//! each value is headed for.

use super::Reg;
use super::ir::{Argument, Block, Clause, ForkKind, LiveSet, Op};

/// For each virtual register, the real one in which its next call wants it.
pub type Hints = Vec<Option<Reg>>;

pub fn analyse(clause: &mut Clause) -> Hints {
    let mut hints = vec![None; clause.virtuals];
    let nothing = LiveSet::with_capacity(clause.virtuals);
    live_before(&mut clause.body, nothing.clone(), &nothing, &mut hints);
    hints
}

/// What `block` needs, if `live` is needed after it and `pinned` all the way through it.
fn live_before(
    block: &mut Block,
    mut live: LiveSet,
    pinned: &LiveSet,
    hints: &mut Hints,
) -> LiveSet {
    let mut kept = Block::new();
    while let Some(mut node) = block.pop() {
        live.union_with(pinned);
        if matches!(node.op, Op::Proceed | Op::Fail | Op::Call { is_last: true, .. }) {
            live.clear();
            kept.clear();
        }
        node.live = live.clone();
        match &mut node.op {
            Op::Instr(template) => {
                if template.removable && template.result.is_some_and(|result| !live[result]) {
                    continue;
                }
                template.result.inspect(|&result| live.remove(result));
                live.extend(template.uses.iter().copied());
            }
            Op::Move { to, .. } if !live[*to] => continue,
            Op::Move { to, from } => {
                live.remove(*to);
                live.insert(*from);
                hints[*from] = hints[*from].or(hints[*to]);
            }
            Op::Call { args, .. } => {
                for (register, arg) in args.iter().enumerate().rev() {
                    match *arg {
                        Argument::Virtual(value) => {
                            live.insert(value);
                            hints[value] = Some(register as Reg);
                        }
                        Argument::Output(value) => live.remove(value),
                        Argument::Constant(_) => {}
                    }
                }
            }
            Op::Wake { .. } | Op::Proceed | Op::Fail => {}
            Op::Fork(fork) => {
                fork.merged.retain(|&value| live[value]);
                fork.live_in_second = live_before(&mut fork.second, live.clone(), pinned, hints);
                live = live_before(&mut fork.first, live, pinned, hints);
                // Without a choicepoint, what the second branch needs stays in its registers.
                let pinned =
                    if fork.kind == ForkKind::Choice { pinned } else { &fork.live_in_second };
                live = live_before(&mut fork.condition, live, pinned, hints);
                live.union_with(&fork.live_in_second);
            }
        }
        node.needs = live.clone();
        kept.push(node);
    }
    block.extend(kept.into_iter().rev());
    live
}
