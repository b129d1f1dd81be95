//! The fifth pass: common runs of instructions become one, to save dispatches.

use super::ir::Line;
use super::{Instr, Reg};

pub fn fuse(lines: Vec<Line>) -> Vec<Line> {
    let mut fused = Vec::with_capacity(lines.len());
    let mut rest = lines.as_slice();
    while let [line, after @ ..] = rest {
        rest = after;
        let &Line::Instr(mut instr) = line else {
            fused.push(line.clone());
            continue;
        };
        while let Some((longer, taken)) = extend(instr, rest) {
            (instr, rest) = (longer, &rest[taken..]);
        }
        fused.push(Line::Instr(instr));
    }
    fused
}

/// An instruction that does `instr` and some of what follows, and how many lines it takes in.
fn extend(instr: Instr, following: &[Line]) -> Option<(Instr, usize)> {
    use Instr::*;
    let next = |index: usize| match following.get(index) {
        Some(&Line::Instr(instr)) => instr,
        _ => Fail,
    };
    Some(match (instr, next(0), next(1)) {
        (GetList { reg }, UnifyVariable(head), UnifyVariable(tail)) => {
            (GetListVariables { reg, head, tail }, 2)
        }
        (GetList { reg }, UnifyValue(head), UnifyVariable(tail)) => {
            (GetListValue { reg, head, tail }, 2)
        }
        (GetList { reg }, UnifyConstant(head), UnifyVariable(tail)) => {
            (GetListConstant { reg, head, tail }, 2)
        }
        (PutList { reg }, UnifyValue(head), UnifyValue(tail)) => {
            (PutListValues { reg, head, tail }, 2)
        }
        (GetStructure { reg, header }, ..) => {
            let mut args: [Reg; 6] = [SCRATCH; 6];
            let arity = header.functor().arity;
            for (index, arg) in args.get_mut(..arity)?.iter_mut().enumerate() {
                let UnifyVariable(variable) = next(index) else { return None };
                *arg = variable;
            }
            (GetStructureVariables { reg, args, header }, arity)
        }
        (Move(mut pairs), Move(more), _) => (pairs.absorb(more).then_some(Move(pairs))?, 1),
        (Load(mut pairs), Load(more), _) => (pairs.absorb(more).then_some(Load(pairs))?, 1),
        (Save(mut pairs), Save(more), _) => (pairs.absorb(more).then_some(Save(pairs))?, 1),
        (Allocate { slots, mut saves }, Save(more), _) => {
            (saves.absorb(more).then_some(Allocate { slots, saves })?, 1)
        }
        _ => return None,
    })
}

const SCRATCH: Reg = Instr::SCRATCH;
