//! The last pass: labels become addresses, and the code joins the code area.

use std::ops::Range;

use super::code::Switch;
use super::ir::{Label, Line};
use super::{Address, Code, Entry, Instr, Reg};
use crate::term::{Cell, Record};

/// Collects the code of one predicate. Until `finish`, every address in it is a label, and
/// its records and switches are numbered from zero.
#[derive(Default)]
pub struct Assembler {
    records: Vec<Record>,
    lines: Vec<Line>,
    labels: Label,
    switches: Vec<Switch>,
}

impl Assembler {
    /// The label of `Code::FAIL`.
    pub const FAIL: Label = 0;

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    pub fn record(&mut self, record: Record) -> u32 {
        self.records.push(record);
        self.records.len() as u32 - 1
    }

    pub fn block(&mut self, lines: Vec<Line>) -> Label {
        let label = self.label();
        self.lines.push(Line::Label(label));
        self.lines.extend(lines);
        label
    }

    pub fn instr(&mut self, instr: Instr) -> Label {
        self.block(vec![Line::Instr(instr)])
    }

    pub fn switch(
        &mut self,
        reg: Reg,
        cases: Vec<(Cell, Label)>,
        unbound: Label,
        otherwise: Label,
    ) -> Label {
        let table = self.switches.len() as u32;
        self.switches.push(Switch::new(cases, unbound, otherwise));
        self.instr(Instr::Switch { reg, table })
    }

    /// Adds the code to the code area. Gives where it lies, and the address of each label.
    pub fn finish(self, code: &mut Code) -> (Range<Address>, Addresses) {
        let length = self.lines.iter().filter(|line| matches!(line, Line::Instr(_))).count();
        let start = code.claim(length as Address);
        let (mut addresses, mut end) = (vec![Code::FAIL; self.labels as usize + 1], start);
        for line in self.lines {
            match line {
                Line::Label(label) => addresses[label as usize] = end,
                Line::Wake(point) => _ = code.wake_points.insert(end, point),
                Line::Instr(instr) => {
                    code.instrs[end as usize] = instr;
                    end += 1;
                }
            }
        }
        let addresses = Addresses(addresses);
        for instr in &mut code.instrs[start as usize..end as usize] {
            for target in instr.targets().into_iter().flatten() {
                *target = addresses.of(*target);
            }
            if let Some(record) = instr.record() {
                *record = code.records.insert(self.records[*record as usize].clone());
            }
            if let Instr::Switch { table, .. } = instr {
                let Switch { cases, unbound, otherwise, .. } = &self.switches[*table as usize];
                let cases = cases.iter().map(|&(key, label)| (key, addresses.of(label))).collect();
                let switch = Switch::new(cases, addresses.of(*unbound), addresses.of(*otherwise));
                *table = code.switches.insert(switch);
            }
        }
        (start..end, addresses)
    }
}

pub struct Addresses(Vec<Address>);

impl Addresses {
    pub fn of(&self, label: Label) -> Address {
        self.0[label as usize]
    }

    pub fn entry(&self, labels: [Label; 8]) -> Entry {
        Entry::new(labels.map(|label| self.of(label)))
    }
}
