//! The best few steps that a search has met.

use super::query::Step;
use super::scores::Gain;
use crate::learn::table::data::TOLERANCE;

pub struct Candidate {
    pub step: Step,
    pub gain: Gain,
    /// The bits that are charged for naming it among all the steps.
    pub cost: f64,
}

impl Candidate {
    /// Where two score alike, the one that leaves more to the no branch wins.
    pub fn score(gain: Gain, cost: f64) -> f64 {
        gain.bits - cost - 1e-7 * gain.passed as f64
    }

    /// Two steps with the same gain and count are taken to divide the examples alike.
    pub fn is_twin(&self, gain: Gain) -> bool {
        self.gain.passed == gain.passed && (self.gain.bits - gain.bits).abs() < TOLERANCE
    }

    fn is_worse_than(&self, gain: Gain, cost: f64) -> bool {
        Candidate::score(self.gain, self.cost) < Candidate::score(gain, cost)
    }
}

pub struct Beam {
    /// The best first. No two are twins.
    pub candidates: Vec<Candidate>,
    width: usize,
}

impl Beam {
    pub fn new(width: usize) -> Beam {
        Beam { candidates: Vec::new(), width }
    }

    pub fn has_room_for(&self, gain: Gain, cost: f64) -> bool {
        let twin = self.candidates.iter().find(|other| other.is_twin(gain));
        let rival = twin.or(self.candidates.get(self.width - 1));
        rival.is_none_or(|rival| rival.is_worse_than(gain, cost))
    }

    pub fn add(&mut self, new: Candidate) {
        self.candidates.retain(|other| !other.is_twin(new.gain));
        let place =
            self.candidates.partition_point(|other| !other.is_worse_than(new.gain, new.cost));
        self.candidates.insert(place, new);
        self.candidates.truncate(self.width);
    }
}
