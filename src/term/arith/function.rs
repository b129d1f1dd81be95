//! The table of arithmetic functions.

use std::cmp::Ordering;
use std::f64::consts;
use std::sync::LazyLock;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::float::{self, checked};
use super::{integer, random};
use crate::platform::clock;
use crate::term::{Cell, Error, Functor, Heap, Number, Result};

/// An arithmetic function, by its place in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Function(u8);

enum Definition {
    Constant(fn() -> Number),
    /// A float for a float.
    Real(fn(f64) -> f64),
    Unary(fn(&mut Heap, &Number) -> Result<Number>),
    Binary(fn(&mut Heap, &Number, &Number) -> Result<Number>),
    /// Defined on integers only.
    Whole(fn(&Heap, IBig, IBig) -> Result<IBig>),
}

use Definition::{Binary, Constant, Real, Unary, Whole};

// The first entries are those that `Function` has constants for.
const TABLE: &[(&str, Definition)] = &[
    ("+", Binary(|_, a, b| mixed(a, b, |a, b| a + b, |a, b| Ok(a + b)))),
    ("-", Binary(|_, a, b| mixed(a, b, |a, b| a - b, |a, b| Ok(a - b)))),
    ("*", Binary(|heap, a, b| mixed(a, b, |a, b| a * b, |a, b| integer::multiply(heap, a, b)))),
    ("/", Binary(float::divide)),
    ("//", Whole(|_, a, b| Ok(a / integer::divisor(b)?))),
    ("mod", Whole(|_, a, b| Ok(integer::divide_down(a, b)?.1))),
    ("rem", Whole(|_, a, b| Ok(a % integer::divisor(b)?))),
    ("/\\", Whole(|_, a, b| Ok(a & b))),
    ("\\/", Whole(|_, a, b| Ok(a | b))),
    ("xor", Whole(|_, a, b| Ok(a ^ b))),
    ("<<", Whole(integer::shift_left)),
    (">>", Whole(|heap, a, b| integer::shift_left(heap, a, -b))),
    ("min", Binary(|_, a, b| Ok(extreme(a, b, Ordering::Less)))),
    ("max", Binary(|_, a, b| Ok(extreme(a, b, Ordering::Greater)))),
    ("+", Unary(|_, a| Ok(a.clone()))),
    ("-", Unary(|_, a| Ok(same_type(a, |a| -a, |a| -a)))),
    ("abs", Unary(|_, a| Ok(same_type(a, f64::abs, IBig::abs)))),
    (
        "sign",
        Unary(|_, a| Ok(same_type(a, |a| if a == 0.0 { a } else { a.signum() }, |a| a.signum()))),
    ),
    ("div", Whole(|_, a, b| Ok(integer::divide_down(a, b)?.0))),
    ("gcd", Whole(|_, a, b| Ok(integer::gcd(a, b)))),
    ("lcm", Whole(integer::lcm)),
    ("\\", Unary(|heap, a| Ok((!integer::expect(heap, a)?).into()))),
    ("succ", Unary(|heap, a| Ok((integer::expect(heap, a)? + IBig::ONE).into()))),
    ("plus", Binary(|_, a, b| mixed(a, b, |a, b| a + b, |a, b| Ok(a + b)))),
    ("msb", Unary(|heap, a| Ok(Number::Int(integer::positive(heap, a)?.bit_len() as i64 - 1)))),
    (
        "lsb",
        Unary(|heap, a| {
            Ok(Number::Int(integer::positive(heap, a)?.trailing_zeros().unwrap_or(0) as i64))
        }),
    ),
    ("getbit", Whole(|heap, a, b| Ok(integer::shift_left(heap, a, -b)? & IBig::ONE))),
    ("eval", Unary(|_, a| Ok(a.clone()))),
    (
        "popcount",
        Unary(|heap, a| {
            Ok(Number::Int(integer::expect(heap, a)?.unsigned_abs().count_ones() as i64))
        }),
    ),
    (
        "**",
        Binary(|heap, a, b| if heap.iso { float::power(a, b) } else { integer::power(heap, a, b) }),
    ),
    ("^", Binary(integer::power)),
    ("float", Real(|a| a)),
    ("integer", Unary(|_, a| float::to_integer(a, f64::round))),
    (
        "round",
        Unary(|heap, a| {
            float::rounded(heap, a, if heap.iso { float::round_up } else { f64::round })
        }),
    ),
    ("truncate", Unary(|heap, a| float::rounded(heap, a, f64::trunc))),
    ("trunc", Unary(|heap, a| float::rounded(heap, a, f64::trunc))),
    ("floor", Unary(|heap, a| float::rounded(heap, a, f64::floor))),
    ("ceil", Unary(|heap, a| float::rounded(heap, a, f64::ceil))),
    ("ceiling", Unary(|heap, a| float::rounded(heap, a, f64::ceil))),
    (
        "float_integer_part",
        Unary(|heap, a| Ok(same_type(float::strict(heap, a)?, f64::trunc, |a| a))),
    ),
    (
        "float_fractional_part",
        Unary(|heap, a| Ok(same_type(float::strict(heap, a)?, f64::fract, |_| IBig::ZERO))),
    ),
    ("sqrt", Real(f64::sqrt)),
    ("exp", Real(f64::exp)),
    ("log", Real(|a| float::logarithm(a, f64::ln))),
    ("log2", Real(|a| float::logarithm(a, f64::log2))),
    ("log10", Real(|a| float::logarithm(a, f64::log10))),
    (
        "log",
        Binary(|_, base, a| {
            float::binary(base, a, |base, a| float::logarithm(a, f64::ln) / base.ln())
        }),
    ),
    ("sin", Real(f64::sin)),
    ("cos", Real(f64::cos)),
    ("tan", Real(f64::tan)),
    ("cot", Real(|a| if a == 0.0 { f64::NAN } else { 1.0 / a.tan() })),
    ("asin", Real(f64::asin)),
    ("acos", Real(f64::acos)),
    ("atan", Real(f64::atan)),
    ("acot", Real(|a| (1.0 / a).atan())),
    ("atan", Binary(float::angle)),
    ("atan2", Binary(float::angle)),
    ("sinh", Real(f64::sinh)),
    ("cosh", Real(f64::cosh)),
    ("tanh", Real(f64::tanh)),
    ("asinh", Real(f64::asinh)),
    ("acosh", Real(f64::acosh)),
    ("atanh", Real(f64::atanh)),
    ("copysign", Binary(|_, a, b| float::binary(a, b, f64::copysign))),
    ("pi", Constant(|| Number::Float(consts::PI))),
    ("e", Constant(|| Number::Float(consts::E))),
    ("inf", Constant(|| Number::Float(f64::INFINITY))),
    ("infinite", Constant(|| Number::Float(f64::INFINITY))),
    ("nan", Constant(|| Number::Float(f64::NAN))),
    ("epsilon", Constant(|| Number::Float(f64::EPSILON))),
    ("max_integer", Constant(|| Number::Int(i64::MAX))),
    ("min_integer", Constant(|| Number::Int(i64::MIN))),
    ("max_tagged_integer", Constant(|| Number::Int(Cell::MAX_INT))),
    ("min_tagged_integer", Constant(|| Number::Int(Cell::MIN_INT))),
    ("random", Unary(|heap, limit| Ok(random::below(integer::positive(heap, limit)?).into()))),
    ("random", Constant(|| Number::Float(random::fraction()))),
    ("random_float", Constant(|| Number::Float(random::fraction()))),
    ("cputime", Constant(|| Number::Float(clock::cpu_time().as_secs_f64()))),
    ("realtime", Constant(|| Number::Int(clock::since_epoch().as_secs() as i64))),
];

impl Function {
    pub const ADD: Function = Function(0);
    pub const SUBTRACT: Function = Function(1);
    pub const MULTIPLY: Function = Function(2);
    const DIVIDE: Function = Function(3);
    const QUOTIENT: Function = Function(4);
    const MODULO: Function = Function(5);
    const REMAINDER: Function = Function(6);
    const AND: Function = Function(7);
    const OR: Function = Function(8);
    const XOR: Function = Function(9);
    const SHIFT_LEFT: Function = Function(10);
    const SHIFT_RIGHT: Function = Function(11);
    const MIN: Function = Function(12);
    const MAX: Function = Function(13);
    pub const IDENTITY: Function = Function(14);
    const NEGATE: Function = Function(15);
    const ABS: Function = Function(16);

    pub fn find(functor: Functor) -> Option<Function> {
        static BY_FUNCTOR: LazyLock<FxHashMap<Functor, Function>> = LazyLock::new(|| {
            (0..TABLE.len() as u8)
                .map(Function)
                .map(|function| (function.functor(), function))
                .collect()
        });
        BY_FUNCTOR.get(&functor).copied()
    }

    pub fn functor(self) -> Functor {
        Functor::named(TABLE[usize::from(self.0)].0, self.arity())
    }

    pub fn arity(self) -> usize {
        match TABLE[usize::from(self.0)].1 {
            Constant(_) => 0,
            Real(_) | Unary(_) => 1,
            Binary(_) | Whole(_) => 2,
        }
    }

    /// The result on machine integers, where that is quick. A unary function ignores `b`.
    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Function::ADD => a.checked_add(b),
            Function::SUBTRACT => a.checked_sub(b),
            Function::MULTIPLY => a.checked_mul(b),
            Function::QUOTIENT => a.checked_div(b),
            Function::MODULO => {
                a.checked_rem(b).map(|r| if r != 0 && (r ^ b) < 0 { r + b } else { r })
            }
            Function::REMAINDER => a.checked_rem(b),
            Function::AND => Some(a & b),
            Function::OR => Some(a | b),
            Function::XOR => Some(a ^ b),
            Function::SHIFT_LEFT if (0..63).contains(&b) => a.checked_mul(1 << b),
            Function::SHIFT_RIGHT if (0..64).contains(&b) => Some(a >> b),
            Function::MIN => Some(a.min(b)),
            Function::MAX => Some(a.max(b)),
            Function::IDENTITY => Some(a),
            Function::NEGATE => a.checked_neg(),
            Function::ABS => a.checked_abs(),
            _ => None,
        }
    }

    /// The result when an operand is a float, where that is quick and finite.
    #[inline(always)]
    pub fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        let result = match self {
            Function::ADD => a + b,
            Function::SUBTRACT => a - b,
            Function::MULTIPLY => a * b,
            Function::DIVIDE => a / b,
            _ => return None,
        };
        result.is_finite().then_some(result)
    }

    /// Applies the function to as many operands as it has arguments.
    pub fn apply(self, heap: &mut Heap, operands: &[Number]) -> Result<Number> {
        if let [Number::Int(a), Number::Int(b)] = *operands
            && let Some(result) = self.on_ints(a, b)
        {
            return Ok(Number::Int(result));
        }
        match (&TABLE[usize::from(self.0)].1, operands) {
            (Constant(value), _) => Ok(value()),
            (Real(function), [a, ..]) => float::binary(a, a, |a, _| function(a)),
            (Unary(function), [a, ..]) => function(heap, a),
            (Binary(function), [a, b]) => function(heap, a, b),
            (Whole(function), [a, b]) => {
                let (a, b) = (integer::expect(heap, a)?, integer::expect(heap, b)?);
                function(heap, a, b).map(Number::from)
            }
            _ => Err(Error::evaluation("undefined")),
        }
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", self.functor().name)
    }
}

/// An operation that gives a float if either operand is one.
fn mixed(
    a: &Number,
    b: &Number,
    on_floats: fn(f64, f64) -> f64,
    on_integers: impl FnOnce(IBig, IBig) -> Result<IBig>,
) -> Result<Number> {
    match (a.to_big(), b.to_big()) {
        (Some(a), Some(b)) => on_integers(a, b).map(Number::from),
        _ => checked(on_floats(a.to_f64(), b.to_f64()), a, b),
    }
}

fn same_type(a: &Number, on_float: fn(f64) -> f64, on_integer: fn(IBig) -> IBig) -> Number {
    a.to_big().map_or_else(|| Number::Float(on_float(a.to_f64())), |a| on_integer(a).into())
}

/// `b` if it lies on that `side` of `a`, and else `a`. NaN wins from either place.
fn extreme(a: &Number, b: &Number, side: Ordering) -> Number {
    let is_b = b.compare(a).map_or(b.to_f64().is_nan(), |order| order == side);
    if is_b { b } else { a }.clone()
}
