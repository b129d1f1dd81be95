//! The last pass: labels become addresses, and the code joins the code area.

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

    /// Adds the code to the code area, and gives the address of each label.
    pub fn finish(self, code: &mut Code) -> Addresses {
        let mut addresses = vec![Code::FAIL; self.labels as usize + 1];
        let start = code.instrs.len();
        for line in self.lines {
            match line {
                Line::Label(label) => addresses[label as usize] = code.end(),
                Line::Instr(instr) => code.instrs.push(instr),
            }
        }
        let addresses = Addresses(addresses);
        for instr in &mut code.instrs[start..] {
            instr
                .targets()
                .into_iter()
                .flatten()
                .for_each(|target| *target = addresses.of(*target));
            match instr {
                Instr::PutRecord { record, .. } | Instr::Interpret { record, .. } => {
                    *record += code.records.len() as u32
                }
                Instr::Switch { table, .. } => *table += code.switches.len() as u32,
                _ => {}
            }
        }
        code.records.extend(self.records);
        for Switch { cases, unbound, otherwise, .. } in self.switches {
            let cases = cases.into_iter().map(|(key, label)| (key, addresses.of(label))).collect();
            code.switches.push(Switch::new(cases, addresses.of(unbound), addresses.of(otherwise)));
        }
        addresses
    }
}

pub struct Addresses(Vec<Address>);

impl Addresses {
    pub fn of(&self, label: Label) -> Address {
        self.0[label as usize]
    }

    pub fn entry(&self, labels: [Label; 8]) -> Entry {
        Entry(labels.map(|label| self.of(label)))
    }
}
