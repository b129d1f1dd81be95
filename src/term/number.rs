//! Numbers off the heap.

use std::cmp::Ordering;

use dashu_int::IBig;

#[derive(Clone, PartialEq, Debug)]
pub enum Number {
    Int(i64),
    /// Always outside the range of `Int`: build it with `Number::from`.
    Big(IBig),
    Float(f64),
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl Number {
    pub fn is_float(&self) -> bool {
        matches!(self, Number::Float(_))
    }

    /// The value, if it is an integer.
    pub fn to_big(&self) -> Option<IBig> {
        match self {
            Number::Int(value) => Some(IBig::from(*value)),
            Number::Big(value) => Some(value.clone()),
            Number::Float(_) => None,
        }
    }

    /// The nearest float, which is infinite for a huge integer.
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(value) => *value as f64,
            Number::Big(value) => value.to_f64().value(),
            Number::Float(value) => *value,
        }
    }

    /// Compares by exact value. Only NaN is unordered.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(b),
            (Number::Float(_), _) => other.compare(self).map(Ordering::reverse),
            (_, Number::Float(float)) => match self.to_f64().partial_cmp(float)? {
                // Rounding may have hidden a difference.
                Ordering::Equal => match IBig::try_from(*float) {
                    Ok(whole) => self.compare(&whole.into()),
                    Err(_) => 0.0.partial_cmp(float),
                },
                order => Some(order),
            },
            (Number::Big(a), Number::Big(b)) => Some(a.cmp(b)),
            (Number::Big(a), Number::Int(_)) => Some(a.cmp(&IBig::ZERO)),
            (Number::Int(_), Number::Big(b)) => Some(IBig::ZERO.cmp(b)),
        }
    }
}
