//! Thresholds, and the constants of sums and products, fitted to the bindings.

use std::cmp::Ordering;
use std::f64::consts::FRAC_PI_2;

use super::body::{Call, has, in_mask};
use super::constants::Support;
use super::fit::{Fitted, Fitter};
use super::pattern::Fit;
use crate::learn::relational::coverage::{Scanner, bits};
use crate::learn::relational::hypothesis::RelationId;
use crate::learn::relational::problem::Range;
use crate::learn::relational::proof::{EXACT_INTEGERS, Prover, Value};
use crate::learn::relational::verdict::Reason;
use crate::learn::relational::work::Work;
use crate::term::Heap;

/// A line is sought at this many angles, and again between the neighbours of the best, so often.
const ANGLES: usize = 32;
const ZOOMS: usize = 3;
/// How many of the commonest differences or ratios are tried.
const MOST_FITS: usize = 3;

/// A number in a row of the bindings.
struct Point {
    number: f64,
    value: Value,
    side: usize,
    example: usize,
}

impl Point {
    /// Large integers may differ, and yet be the same as floats.
    fn is_level_with(&self, other: &Point) -> bool {
        self.number == other.number
            && (self.number.abs() < EXACT_INTEGERS || self.value == other.value)
    }
}

impl Fitter<'_> {
    /// Whether the call's known variables hold numbers that measure something. Only a threshold
    /// has a form that checks for a number first, and that is used just where it is needed.
    pub(super) fn has_numbers(&self, prover: &mut Prover, call: &Call) -> bool {
        let relation = self.language.pattern(call).relation;
        let is_guarded =
            [RelationId::NUMBER_AT_LEAST, RelationId::NUMBER_AT_MOST].contains(&relation);
        in_mask(call.mask() & self.known).all(|variable| {
            let task = prover.task;
            let is_key = (variable < self.language.head.arity()
                && task.key_slots.contains(&variable))
                || task.key_types.contains(&self.scope.kinds[variable]);
            if is_key && !task.bias.is_closed {
                return false;
            }
            let mut values = Scanner::all_rows(self.sides).map(|(_, row)| row[variable]);
            let Some(first) = values.next() else { return false };
            let is_number = prover.number(first).is_some();
            if !is_number && !is_guarded {
                return false;
            }
            prover.charge(Work::Word, self.sides[0].bindings.len());
            let is_mixed = values.any(|value| prover.number(value).is_some() != is_number);
            is_mixed == is_guarded
        })
    }

    /// The numbers of a variable times `sign`, the greatest first.
    fn points(&self, prover: &mut Prover, variable: usize, sign: f64) -> Vec<Point> {
        let mut points = Vec::new();
        for (side, scanner) in self.sides.iter().enumerate() {
            for (example, row) in scanner.bindings.numbered_rows() {
                let value = row[variable];
                let point = |number| Point { number: sign * number, value, side, example };
                points.extend(prover.number(value).map(point));
            }
        }
        prover.charge(Work::Row, 2 * points.len());
        let (values, heap) = (prover.task.values.lock(), &mut Heap::default());
        points.sort_by(|a, b| match b.number.total_cmp(&a.number) {
            Ordering::Equal if !a.is_level_with(b) => {
                let [a, b] = [a, b].map(|point| values.load(heap, point.value));
                let order =
                    heap.as_number(b).zip(heap.as_number(a)).and_then(|(b, a)| b.compare(&a));
                order.map_or(
                    Ordering::Equal,
                    |order| if sign < 0.0 { order.reverse() } else { order },
                )
            }
            order => order,
        });
        points
    }

    /// The thresholds of `X >= T`, or with a `sign` of -1 of `X =< T`. Only one that is a
    /// positive's value, with a negative's next beyond it, can be in a smallest program.
    pub(super) fn thresholds(
        &mut self,
        prover: &mut Prover,
        call: Call,
        sign: f64,
        range: Range,
    ) -> Vec<Fitted> {
        let points = self.points(prover, call.variable(0), sign);
        let groups: Vec<&[Point]> = points.chunk_by(Point::is_level_with).collect();
        if self.is_sample() {
            return self.quantiles(call, &groups, sign, range);
        }
        let is_final =
            self.is_last || usize::from(self.scope.usage.numeric) + 1 >= self.language.max_numeric;
        let (mut covered, mut fitted) = (vec![0; self.words()], Vec::new());
        // The latest value that has let in more positives, unless it has been used.
        let mut pending = None;
        for (place, group) in groups.iter().enumerate() {
            for point in *group {
                let bit = self.bit(point.side, point.example);
                if point.side == 0 && !(is_final && bits::contains(&covered, bit)) {
                    pending = Some(point);
                }
                bits::insert(&mut covered, bit);
            }
            let next = groups.get(place + 1);
            let lets_in_negative = |point: &Point| {
                point.side == 1
                    && !(is_final && bits::contains(&covered, self.bit(1, point.example)))
            };
            if next.is_none_or(|next| next.iter().any(lets_in_negative)) && pending.take().is_some()
            {
                let beyond = next.map_or(f64::NEG_INFINITY, |next| next[0].number);
                let threshold = within(prover, &group[0], beyond, sign, range);
                prover.charge(Work::Word, covered.len());
                fitted.extend(threshold.map(|threshold| Fitted {
                    call: call.with_constants(&[threshold]),
                    covered: Some(covered.clone()),
                }));
            }
        }
        fitted
    }

    /// Goals have no classes, so their thresholds are spread evenly.
    fn quantiles(
        &mut self,
        call: Call,
        groups: &[&[Point]],
        sign: f64,
        range: Range,
    ) -> Vec<Fitted> {
        self.verdict.limit(Reason::SomeThresholds);
        let stride = groups.len().div_ceil(self.sampling.most.max(1)).max(1);
        let points =
            groups.iter().rev().skip(1 + stride / 2).step_by(stride).map(|group| &group[0]);
        let values = points.filter(|point| range.contains(sign * point.number)).map(|it| it.value);
        let extreme = self.sampling.extremes.map(|ends| ends[usize::from(sign < 0.0)]);
        let values = extreme.into_iter().chain(values.filter(|&value| Some(value) != extreme));
        values.map(|value| Fitted::untested(call.with_constants(&[value]))).collect()
    }

    /// The constants of `Z is X + C`.
    pub(super) fn offsets(&mut self, prover: &mut Prover, call: Call) -> Vec<Fitted> {
        self.commonest_fits(prover, call, Range::ANY, |x, z| z - x)
    }

    /// The constants of `Z is X * C`. For a new `Z`, those with which `C * X + Y` best separates
    /// the classes, or with which an argument of the head is `C * X` and a constant.
    pub(super) fn factors(&mut self, prover: &mut Prover, call: Call, range: Range) -> Vec<Fitted> {
        let (x, z) = (call.variable(0), call.variable(1));
        if self.is_known(z) {
            return self.commonest_fits(prover, call, range, |x, z| z / x);
        }
        let used = |count: usize, used: u8, most: usize| usize::from(used) + count <= most;
        let usage = self.scope.usage;
        let has_room = |count| {
            used(count, usage.numeric, self.language.max_numeric)
                && used(count, usage.literals, self.language.max_body)
        };
        if self.is_sample() || self.is_last || !has_room(2) {
            return Vec::new();
        }
        let mut factors = Vec::new();
        for y in in_mask(self.known).filter(|&y| y != x) {
            let Some(sides) = self.pairs(prover, x, y) else { continue };
            self.verdict.limit(Reason::FittedFactors);
            if y < self.language.head.arity() {
                factors.extend(slope(&sides[0]));
            }
            if has_room(3) && has(self.scope.used | self.language.head.inputs, y) {
                prover.charge(Work::Row, ANGLES * ZOOMS * 3 * (sides[0].len() + sides[1].len()));
                factors.extend(separating_factor(&sides));
            }
        }
        factors.retain(|&factor| range.contains(factor) && factor != 0.0 && factor != 1.0);
        let fitted = |&factor: &f64| call.with_constants(&[prover.number_value(factor)]);
        factors.iter().map(fitted).map(Fitted::untested).collect()
    }

    /// The commonest values of `constant(X, Z)` among the positives.
    fn commonest_fits(
        &mut self,
        prover: &mut Prover,
        call: Call,
        range: Range,
        constant: fn(f64, f64) -> f64,
    ) -> Vec<Fitted> {
        if self.is_sample() || !self.is_known(call.variable(1)) {
            return Vec::new();
        }
        let mut support = Support::default();
        prover.charge(Work::Row, 2 * self.sides[0].bindings.len());
        for (example, row) in self.sides[0].bindings.numbered_rows() {
            let [x, z] = [0, 1].map(|at| prover.number(row[call.variable(at)]).unwrap_or(f64::NAN));
            let number = constant(x, z);
            if number.is_finite() && range.contains(number) {
                support.count(&[(number.to_bits() >> 32) as u32, number.to_bits() as u32], example);
            }
        }
        let mut halves = support.commonest(1);
        self.verdict.cut(&mut halves, MOST_FITS, || Reason::FittedFactors);
        let number =
            |halves: &[u32]| f64::from_bits(u64::from(halves[0]) << 32 | u64::from(halves[1]));
        let neutral = if self.language.pattern(&call).fit == Fit::Offset { 0.0 } else { 1.0 };
        let numbers = halves.iter().map(|halves| number(halves)).filter(|&it| it != neutral);
        // `is` gives a float only from a float.
        let mut results = self.sides[0].bindings.rows().map(|row| row[call.variable(1)]);
        let is_float = results.next().is_some_and(|result| prover.is_float(result));
        let value = |number| {
            if is_float { prover.float_value(number) } else { prover.number_value(number) }
        };
        numbers.map(value).map(|value| Fitted::untested(call.with_constants(&[value]))).collect()
    }

    /// For each side, the numbers of two variables in each row, unless some are no numbers.
    fn pairs(&self, prover: &mut Prover, x: usize, y: usize) -> Option<Vec<Vec<Pair>>> {
        let mut pairs = |side: &Scanner| -> Option<Vec<Pair>> {
            let pair = |(example, row): (usize, &[Value])| {
                Some(Pair { x: prover.number(row[x])?, y: prover.number(row[y])?, example })
            };
            side.bindings.numbered_rows().map(pair).collect()
        };
        self.sides.iter().map(&mut pairs).collect()
    }
}

/// A threshold that lets in `point` and not `beyond`, if the range has one.
fn within(
    prover: &mut Prover,
    point: &Point,
    beyond: f64,
    sign: f64,
    range: Range,
) -> Option<Value> {
    let number = sign * point.number;
    if range.contains(number) {
        return Some(point.value);
    }
    let nearest = range.clamp(number);
    (beyond < sign * nearest && sign * nearest <= point.number)
        .then(|| prover.number_value(nearest))
}

struct Pair {
    x: f64,
    y: f64,
    example: usize,
}

/// The slope of a line that most of the points lie on.
fn slope(points: &[Pair]) -> Option<f64> {
    let slope = |pair: &[Pair]| (pair[1].y - pair[0].y) / (pair[1].x - pair[0].x);
    let mut slopes = Vec::from_iter(points.windows(2).map(slope).filter(|it| it.is_finite()));
    slopes.sort_by(f64::total_cmp);
    let commonest = slopes.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
    (commonest.len() >= 2 && 2 * commonest.len() >= slopes.len()).then_some(commonest[0])
}

/// The `C` with which a threshold on `C * X + Y` makes fewest errors, if that beats `X + Y`, and
/// each variable alone.
fn separating_factor(sides: &[Vec<Pair>]) -> Option<f64> {
    let spread = |number: fn(&Pair) -> f64| {
        let numbers = || sides.iter().flatten().map(number);
        numbers().fold(f64::MIN, f64::max) - numbers().fold(f64::MAX, f64::min)
    };
    let scale = spread(|pair| pair.y) / spread(|pair| pair.x);
    if !scale.is_normal() {
        return None;
    }
    let factor = |angle: f64| scale * angle.tan();
    let errors = |factor: f64| fewest_errors(sides, |pair| factor * pair.x + pair.y);
    let (mut low, mut high, mut best) = (-FRAC_PI_2, FRAC_PI_2, (usize::MAX, 0.0, 0.0));
    for _ in 0..ZOOMS {
        let step = (high - low) / (ANGLES + 1) as f64;
        let angles = (1..=ANGLES).map(|number| low + step * number as f64);
        let scored = Vec::from_iter(angles.map(|angle| (errors(factor(angle)), angle)));
        let runs = scored.chunk_by(|a, b| a.0 == b.0);
        let run = runs.min_by_key(|run| (run[0].0, usize::MAX - run.len()))?;
        let (first, last) = (run[0].1, run[run.len() - 1].1);
        if run[0].0 <= best.0 {
            best = (run[0].0, factor(first), factor(last));
        }
        (low, high) = (first - step, last + step);
    }
    let simpler = errors(0.0).min(errors(1.0)).min(fewest_errors(sides, |pair| pair.x));
    (best.0 < simpler).then(|| roundest(best.1, best.2))
}

/// The errors of the best threshold on a measure, in either direction.
fn fewest_errors(sides: &[Vec<Pair>], measure: impl Fn(&Pair) -> f64) -> usize {
    let in_direction = |sign: f64| {
        let mut extremes: Vec<(f64, bool)> = Vec::new();
        for (side, pairs) in sides.iter().enumerate() {
            for rows in pairs.chunk_by(|a, b| a.example == b.example) {
                let extreme = rows.iter().map(|it| sign * measure(it)).fold(f64::MIN, f64::max);
                extremes.push((extreme, side == 0));
            }
        }
        extremes.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let mut errors = extremes.iter().filter(|extreme| extreme.1).count();
        let mut fewest = errors;
        for (_, is_positive) in extremes {
            errors = if is_positive { errors - 1 } else { errors + 1 };
            fewest = fewest.min(errors);
        }
        fewest
    };
    in_direction(1.0).min(in_direction(-1.0))
}

/// The number from `low` to `high` that has fewest decimals and is nearest to their middle.
pub fn roundest(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let rounded = (0..16).filter_map(|digits| format!("{middle:.digits$}").parse().ok());
    rounded.into_iter().find(|number| (low..=high).contains(number)).unwrap_or(middle)
}
