//! Functions on unbounded integers, which refuse a result that would be absurdly large.

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::float;
use crate::term::{Error, Heap, Number, Result};

/// An integer may take this share of the memory limit, as computing it needs several copies.
const SHARE_OF_MEMORY: usize = 64;

pub fn expect(heap: &mut Heap, number: &Number) -> Result<IBig> {
    number.to_big().ok_or_else(|| Error::type_error("integer", heap.number(number)))
}

pub fn positive(heap: &mut Heap, number: &Number) -> Result<UBig> {
    let value = UBig::try_from(expect(heap, number)?).ok().filter(|value| !value.is_zero());
    value.ok_or_else(|| Error::type_error("not_less_than_one", heap.number(number)))
}

pub fn divisor(value: IBig) -> Result<IBig> {
    if value.is_zero() { Err(Error::evaluation("zero_divisor")) } else { Ok(value) }
}

fn bits(value: &IBig) -> usize {
    value.bit_len()
}

fn reserve_bits(heap: &Heap, bits: usize) -> Result<()> {
    if bits / 8 > heap.memory_limit / SHARE_OF_MEMORY {
        return Err(Error::resource("memory").because("the integer would be too large"));
    }
    Ok(())
}

pub fn multiply(heap: &Heap, a: IBig, b: IBig) -> Result<IBig> {
    reserve_bits(heap, bits(&a) + bits(&b))?;
    Ok(a * b)
}

/// The quotient rounded down, and the remainder that goes with it.
pub fn divide_down(a: IBig, b: IBig) -> Result<(IBig, IBig)> {
    let b = divisor(b)?;
    let (quotient, remainder) = dashu_int::ops::DivRem::div_rem(a, &b);
    if !remainder.is_zero() && remainder.sign() != b.sign() {
        return Ok((quotient - IBig::ONE, remainder + b));
    }
    Ok((quotient, remainder))
}

pub fn shift_left(heap: &Heap, value: IBig, places: IBig) -> Result<IBig> {
    let distance = usize::try_from((&places).unsigned_abs()).unwrap_or(usize::MAX);
    if places < IBig::ZERO || value.is_zero() {
        let distance = distance.min(bits(&value) + 1);
        return Ok(value >> distance);
    }
    reserve_bits(heap, bits(&value).saturating_add(distance))?;
    Ok(value << distance)
}

pub fn gcd(a: IBig, b: IBig) -> IBig {
    if a.is_zero() && b.is_zero() { a } else { a.gcd(b).into() }
}

pub fn lcm(heap: &Heap, a: IBig, b: IBig) -> Result<IBig> {
    let common = gcd(a.clone(), b.clone()).max(IBig::ONE);
    Ok(multiply(heap, a / common, b)?.unsigned_abs().into())
}

/// A power. On integers, a negative exponent gives a float, or under `iso` an error.
pub fn power(heap: &mut Heap, base: &Number, exponent: &Number) -> Result<Number> {
    let (Some(a), Some(n)) = (base.to_big(), exponent.to_big()) else {
        return float::power(base, exponent);
    };
    if (&a).unsigned_abs().is_one() {
        return Ok(if n.bit(0) { a } else { IBig::ONE }.into());
    }
    if n < IBig::ZERO {
        if !heap.iso || a.is_zero() {
            return float::power(base, exponent);
        }
        return Err(Error::type_error("float", heap.number(base)));
    }
    if a.is_zero() {
        return Ok(Number::Int(n.is_zero().into()));
    }
    let n = usize::try_from(n).unwrap_or(usize::MAX);
    reserve_bits(heap, bits(&a).saturating_mul(n))?;
    Ok(a.pow(n).into())
}
