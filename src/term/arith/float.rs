//! Functions that give floats, or make integers of them.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::term::{Error, Heap, Number, Result};

/// The result of an operation, unless it is infinite or NaN and the operands were not.
pub fn checked(result: f64, a: &Number, b: &Number) -> Result<Number> {
    let either = |test: fn(f64) -> bool| [a, b].iter().any(|n| n.is_float() && test(n.to_f64()));
    if result.is_nan() && !either(f64::is_nan) {
        Err(Error::evaluation("undefined"))
    } else if result.is_infinite() && !either(f64::is_infinite) {
        Err(Error::evaluation("float_overflow"))
    } else {
        Ok(Number::Float(result))
    }
}

pub fn binary(a: &Number, b: &Number, function: impl FnOnce(f64, f64) -> f64) -> Result<Number> {
    checked(function(a.to_f64(), b.to_f64()), a, b)
}

pub fn divide(heap: &mut Heap, a: &Number, b: &Number) -> Result<Number> {
    if b.to_f64() == 0.0 {
        let undefined = a.to_f64() == 0.0 && !heap.iso;
        return Err(Error::evaluation(if undefined { "undefined" } else { "zero_divisor" }));
    }
    if let (&Number::Int(top), &Number::Int(bottom)) = (a, b)
        && top.unsigned_abs().max(bottom.unsigned_abs()) <= 1 << f64::MANTISSA_DIGITS
    {
        let is_whole = !heap.iso && top % bottom == 0;
        return Ok(if is_whole {
            Number::Int(top / bottom)
        } else {
            Number::Float(top as f64 / bottom as f64)
        });
    }
    let (Some(top), Some(bottom)) = (a.to_big(), b.to_big()) else {
        return binary(a, b, |a, b| a / b);
    };
    if !heap.iso && (&top % &bottom).is_zero() {
        return Ok((top / bottom).into());
    }
    // Integers too large for floats may still have a ratio that is one. The quotient is taken to
    // more bits than a float has, and its last bit stands for the remainder, so it rounds right.
    const QUOTIENT_BITS: i64 = 66;
    let sign = if top.sign() == bottom.sign() { 1.0 } else { -1.0 };
    let (top, bottom) = (top.unsigned_abs(), bottom.unsigned_abs());
    let exponent = top.bit_len() as i64 - bottom.bit_len() as i64 - QUOTIENT_BITS;
    let (top, bottom) = (top << (-exponent).max(0) as usize, bottom << exponent.max(0) as usize);
    let (quotient, remainder) = top.div_rem(bottom);
    let quotient = (quotient | UBig::from(!remainder.is_zero())).to_f64().value();
    let half = (exponent / 2).clamp(-1000, 1000) as i32;
    let other_half = (exponent - exponent / 2).clamp(-1000, 1000) as i32;
    checked(sign * quotient * 2f64.powi(half) * 2f64.powi(other_half), a, b)
}

pub fn power(base: &Number, exponent: &Number) -> Result<Number> {
    if base.to_f64() == 0.0 && exponent.to_f64() < 0.0 {
        return Err(Error::evaluation("zero_divisor"));
    }
    binary(base, exponent, f64::powf)
}

pub fn angle(heap: &mut Heap, y: &Number, x: &Number) -> Result<Number> {
    let iso = heap.iso;
    binary(y, x, |y, x| if iso && x == 0.0 && y == 0.0 { f64::NAN } else { y.atan2(x) })
}

/// The logarithm of zero is undefined, not an overflow.
pub fn logarithm(a: f64, log: fn(f64) -> f64) -> f64 {
    if a == 0.0 { f64::NAN } else { log(a) }
}

/// ISO rounds a half upwards, also below zero.
pub fn round_up(a: f64) -> f64 {
    if a - a.floor() == 0.5 { a.ceil() } else { a.round() }
}

/// The operand of a function that ISO defines on floats only.
pub fn strict<'a>(heap: &mut Heap, a: &'a Number) -> Result<&'a Number> {
    if heap.iso && !a.is_float() { Err(Error::type_error("float", heap.number(a))) } else { Ok(a) }
}

pub fn rounded(heap: &mut Heap, a: &Number, round: fn(f64) -> f64) -> Result<Number> {
    to_integer(strict(heap, a)?, round)
}

pub fn to_integer(a: &Number, round: fn(f64) -> f64) -> Result<Number> {
    let Number::Float(float) = a else { return Ok(a.clone()) };
    IBig::try_from(round(*float)).map(Number::from).map_err(|_| Error::evaluation("undefined"))
}
