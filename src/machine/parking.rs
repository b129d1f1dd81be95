//! Several machines that take turns on one thread, so that each open query has its own stacks.

use super::Machine;

/// The machines that wait for their turn. The one whose turn it is holds them.
#[derive(Default)]
pub struct Parking {
    /// The number of the machine whose turn it is.
    current: usize,
    /// By number. A blank stands in for the current one.
    pub(super) machines: Vec<Machine>,
    /// The numbers of those that have no open query.
    idle: Vec<usize>,
}

impl Machine {
    pub fn number(&self) -> usize {
        self.parking.current
    }

    pub fn parked(&self, number: usize) -> &Machine {
        &self.parking.machines[number]
    }

    /// Gives the turn to a machine with no open query. One that is new is passed to `set_up`.
    pub fn switch_to_idle(&mut self, set_up: impl FnOnce(&mut Machine)) {
        if self.barriers.is_empty() {
            return;
        }
        let parking = &mut self.parking;
        let number = parking.idle.pop().unwrap_or_else(|| {
            let number = parking.machines.len().max(1);
            parking.machines.resize_with(number + 1, Machine::default);
            set_up(&mut parking.machines[number]);
            number
        });
        self.switch_to(number);
    }

    /// Gives the turn to another machine, with the flags and the complete tables.
    pub fn switch_to(&mut self, number: usize) {
        let old_number = self.number();
        if number == old_number {
            return;
        }
        let mut parking = std::mem::take(&mut self.parking);
        std::mem::swap(self, &mut parking.machines[number]);
        parking.machines.swap(number, old_number);
        let old = &mut parking.machines[old_number];
        self.heap.iso = old.heap.iso;
        self.heap.occurs_check = old.heap.occurs_check;
        self.heap.memory_limit = old.heap.memory_limit;
        self.limits.interrupt = old.limits.interrupt.clone();
        self.limits.collect_always = old.limits.collect_always;
        if self.tables.is_idle() && old.tables.is_idle() {
            std::mem::swap(&mut self.tables, &mut old.tables);
        }
        if old.barriers.is_empty() {
            parking.idle.push(old_number);
        }
        parking.current = number;
        self.parking = parking;
    }
}
