//! Reports as SVG plots, for `draw/2`.
//!
//! Titles, axes and legends are laid out here. Those of `plotters` measure their text, which in
//! WebAssembly takes a document, and a worker has none.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::items::{Items, Kind};
use crate::learn::options::finite;
use crate::learn::outline::printable;
use crate::term::{Atom, Cell, Heap};
use crate::text::layout::{brief, percent};

/// In pixels: it fits a slide.
const SIZE: (u32, u32) = (880, 560);
const FONT: &str = "sans-serif";
const LONGEST_LABEL: usize = 32;
/// The matrix of more classes is drawn for the largest of them.
const MOST_CLASSES: usize = 24;
const MOST_DOTS: usize = 3000;
/// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const GREY: RGBColor = RGBColor(150, 150, 150);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Plots a report, `roc(Report)` or `confusion(Report)`. `None` if it has nothing of the kind.
pub fn plot(heap: &Heap, thing: Cell) -> Option<String> {
    let (report, mut svg) = (Items { heap, list: thing }, String::new());
    let canvas = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    canvas.fill(&WHITE).ok()?;
    let inner = |name: &str| heap.match_compound(thing, name).map(|[list]| report.within(list));
    match (inner("roc"), inner("confusion")) {
        (Some(report), _) => roc(&canvas, report),
        (_, Some(report)) => confusion(&canvas, report),
        _ => match report.kind()? {
            Kind::Classification => confusion(&canvas, report),
            Kind::Regression => scatter(&canvas, report),
            Kind::Comparison => comparison(&canvas, report),
            Kind::Curve => curve(&canvas, report),
        },
    }?;
    canvas.present().ok()?;
    drop(canvas);
    Some(svg)
}

fn label(text: &str) -> String {
    printable(text, LONGEST_LABEL)
}

fn chart<'a, 'b>(
    canvas: &'a Canvas<'b>,
    title: &str,
    left: u32,
    x: Range<f64>,
    y: Range<f64>,
) -> Option<Chart<'a, 'b>> {
    write_in(canvas, title, (SIZE.0 as i32 / 2, 30), HPos::Center, (FONT, 24).into())?;
    let mut builder = ChartBuilder::on(canvas);
    builder.margin_top(56).margin_right(24).margin_bottom(70).margin_left(18 + left);
    builder.build_cartesian_2d(x, y).ok()
}

/// Draws the grid and the axes. One without a name gets no numbers.
fn axes(canvas: &Canvas, chart: &Chart, x_name: &str, y_name: &str) -> Option<()> {
    let (across, down) = chart.plotting_area().get_pixel_range();
    let (left, right, top, bottom) = (across.start, across.end, down.start, down.end);
    let rule = |from, to| canvas.draw(&PathElement::new([from, to], BLACK.mix(0.1))).ok();
    let scales = chart.as_coord_spec();
    for tick in scales.x_spec().key_points(11usize) {
        let (x, _) = chart.backend_coord(&(tick, chart.y_range().start));
        rule((x, top), (x, bottom))?;
        write(canvas, &brief(tidy(tick)), (x, bottom + 16), HPos::Center, &BLACK)?;
    }
    for tick in scales.y_spec().key_points(11usize).into_iter().filter(|_| !y_name.is_empty()) {
        let (_, y) = chart.backend_coord(&(chart.x_range().start, tick));
        rule((left, y), (right, y))?;
        write(canvas, &brief(tidy(tick)), (left - 8, y), HPos::Right, &BLACK)?;
    }
    canvas.draw(&PathElement::new([(left, top), (left, bottom), (right, bottom)], BLACK)).ok()?;
    write(canvas, x_name, ((left + right) / 2, bottom + 44), HPos::Center, &BLACK)?;
    let upright = (FONT, 17).into_font().transform(FontTransform::Rotate270);
    write_in(canvas, y_name, (24, (top + bottom) / 2), HPos::Center, upright.into())
}

/// Names the curves, in the lower right corner.
fn legend(canvas: &Canvas, chart: &Chart, names: &[String]) -> Option<()> {
    const ROW: i32 = 22;
    let (across, down) = chart.plotting_area().get_pixel_range();
    let (right, bottom) = (across.end - 8, down.end - 8);
    let left = right - 30 - room_for(names.iter()) as i32;
    let top = bottom - ROW * names.len() as i32;
    canvas.draw(&Rectangle::new([(left, top), (right, bottom)], WHITE.mix(0.8).filled())).ok()?;
    for ((name, colour), row) in names.iter().zip(COLOURS.iter().cycle()).zip(0..) {
        let y = top + ROW * row + ROW / 2;
        let sample = PathElement::new([(left + 6, y), (left + 26, y)], colour.stroke_width(2));
        canvas.draw(&sample).ok()?;
        write(canvas, name, (left + 34, y), HPos::Left, &BLACK)?;
    }
    Some(())
}

/// A tick that was summed up from steps may miss 0 by a hair.
fn tidy(tick: f64) -> f64 {
    if tick.abs() < 1e-14 { 0.0 } else { tick }
}

/// A range that holds all the numbers, with some room to spare.
fn span(numbers: impl Iterator<Item = f64> + Clone) -> Option<Range<f64>> {
    let (low, high) = (numbers.clone().reduce(f64::min)?, numbers.reduce(f64::max)?);
    let room = (0.05 * (high - low)).max(1e-6 * high.abs()).max(1e-9);
    (high - low + room).is_finite().then_some(low - room..high + room)
}

fn write(
    canvas: &Canvas,
    text: &str,
    at: (i32, i32),
    align: HPos,
    colour: &RGBColor,
) -> Option<()> {
    write_in(canvas, text, at, align, (FONT, 17).into_font().color(colour))
}

fn write_in(
    canvas: &Canvas,
    text: &str,
    at: (i32, i32),
    align: HPos,
    style: TextStyle,
) -> Option<()> {
    canvas.draw_text(text, &style.pos(Pos::new(align, VPos::Center)), at).ok()
}

/// The name of a comparison's or a curve's score, and what to multiply it by.
fn scale(report: Items) -> Option<(&'static str, f64)> {
    match report.measure().as_str() {
        "accuracy" => Some(("Accuracy, %", 100.0)),
        "balanced_accuracy" => Some(("Balanced accuracy, %", 100.0)),
        "f_measure" => Some(("F-measure, %", 100.0)),
        "auc" => Some(("AUC", 1.0)),
        "rmse" => Some(("RMSE", 1.0)),
        _ => None,
    }
}

/// The room that the widest of some labels needs.
fn room_for<'a>(labels: impl Iterator<Item = &'a String>) -> u32 {
    20 + 8 * labels.map(|label| label.chars().count() as u32).max().unwrap_or(0)
}

fn comparison(canvas: &Canvas, report: Items) -> Option<()> {
    let (contenders, (name, scale)) = (report.contenders()?, scale(report)?);
    if contenders.iter().any(|it| it.score < 0.0) {
        return None;
    }
    let names: Vec<String> = contenders.iter().map(|it| label(&it.name)).collect();
    let deviation = |report: Items| report.number("deviation").unwrap_or(0.0).abs();
    let end = span(contenders.iter().map(|it| scale * (it.score + deviation(it.report))))?.end;
    let title = "Score and deviation over the folds (grey: significantly worse than the best)";
    let rows = 0.0..contenders.len() as f64;
    let chart = chart(canvas, title, room_for(names.iter()), 0.0..end.max(1e-9), rows.clone())?;
    axes(canvas, &chart, name, "")?;
    for (place, (contender, name)) in contenders.iter().zip(&names).enumerate() {
        let (x, y) = (scale * contender.score, rows.end - place as f64 - 0.5);
        let colour = if contenders[0].is_better_than(contender) { GREY } else { COLOURS[0] };
        let (area, spread) = (chart.plotting_area(), scale * deviation(contender.report));
        area.draw(&Rectangle::new([(0.0, y - 0.3), (x, y + 0.3)], colour.mix(0.5).filled()))
            .ok()?;
        area.draw(&PathElement::new(
            [((x - spread).max(0.0), y), (x + spread, y)],
            BLACK.stroke_width(2),
        ))
        .ok()?;
        let (left, middle) = chart.backend_coord(&(0.0, y));
        write(canvas, name, (left - 8, middle), HPos::Right, &BLACK)?;
        let score = if scale == 1.0 { brief(x) } else { percent(contender.score) };
        write(canvas, &score, (left + 8, middle), HPos::Left, &BLACK)?;
    }
    Some(())
}

fn curve(canvas: &Canvas, report: Items) -> Option<()> {
    let (points, (name, scale)) = (report.points()?, scale(report)?);
    let line = |side: f64| {
        points.iter().map(move |it| (it.examples, scale * (it.score + side * it.deviation)))
    };
    let band: Vec<(f64, f64)> = line(-1.0).chain(line(1.0).rev()).collect();
    let (x, y) =
        (span(band.iter().map(|it| it.0).chain([0.0]))?, span(band.iter().map(|it| it.1))?);
    let title = format!("Learning curve of {}", label(&report.name(report.get("learning_curve")?)));
    let chart = chart(canvas, &title, 70, x, y)?;
    axes(canvas, &chart, "Training examples", name)?;
    let area = chart.plotting_area();
    area.draw(&Polygon::new(band, COLOURS[0].mix(0.15))).ok()?;
    area.draw(&PathElement::new(line(0.0).collect::<Vec<_>>(), COLOURS[0].stroke_width(2))).ok()?;
    line(0.0).try_for_each(|point| area.draw(&Circle::new(point, 4, COLOURS[0].filled())).ok())
}

/// A curve for each class or, in a comparison, for each learner on the first class.
fn roc(canvas: &Canvas, report: Items) -> Option<()> {
    let (heap, mut title, mut curves) = (report.heap, "ROC curves".to_string(), Vec::new());
    if report.kind()? == Kind::Comparison {
        for contender in report.contenders()? {
            let &[class, points] = contender.report.pairs("roc")?.first()?;
            title = format!("ROC curves for {}", label(&report.label(class)));
            curves.push((contender.name, points));
        }
    } else {
        curves
            .extend(report.pairs("roc")?.into_iter().map(|[class, it]| (report.label(class), it)));
    }
    let chart = chart(canvas, &title, 70, 0.0..1.0, 0.0..1.0)?;
    axes(canvas, &chart, "False positive rate", "True positive rate")?;
    chart.plotting_area().draw(&PathElement::new([(0.0, 0.0), (1.0, 1.0)], GREY)).ok()?;
    for (&(_, points), colour) in curves.iter().zip(COLOURS.iter().cycle()) {
        let point = |pair| {
            let [x, y] = heap.match_compound(pair, Atom::MINUS)?;
            let rate = |rate| finite(heap, rate).filter(|rate| (0.0..=1.0).contains(rate));
            rate(x).zip(rate(y))
        };
        let points: Vec<(f64, f64)> = heap.elements(points).map(point).collect::<Option<_>>()?;
        chart.plotting_area().draw(&PathElement::new(points, colour.stroke_width(2))).ok()?;
    }
    legend(canvas, &chart, &curves.iter().map(|(name, _)| label(name)).collect::<Vec<_>>())
}

/// Each cell is shaded by its share of its row.
fn confusion(canvas: &Canvas, report: Items) -> Option<()> {
    let matrix = report.matrix()?;
    let total = |class: usize| matrix[class].1.iter().sum::<f64>();
    let mut shown: Vec<usize> = (0..matrix.len()).collect();
    shown.sort_by_cached_key(|&class| -total(class) as i64);
    shown.truncate(MOST_CLASSES);
    shown.sort_unstable();
    let names: Vec<String> = shown.iter().map(|&it| label(&report.label(matrix[it].0))).collect();
    // Long names would overlap under the columns, which then get numbers.
    let is_numbered = shown.len() as u32 * room_for(names.iter()) > SIZE.0 * 3 / 4;
    let part = if shown.len() < matrix.len() { ", for the largest classes" } else { "" };
    let title = format!("Actual class (rows) by predicted class (columns){part}");
    let size = shown.len().max(1) as f64;
    let chart = chart(canvas, &title, 30 + room_for(names.iter()), 0.0..size, 0.0..size)?;
    for (row, (&actual, name)) in shown.iter().zip(&names).enumerate() {
        let y = size - row as f64 - 0.5;
        for (column, &predicted) in shown.iter().enumerate() {
            let (x, count) = (column as f64 + 0.5, matrix[actual].1[predicted]);
            let share = (count / total(actual).max(1.0)).clamp(0.0, 1.0);
            let shade = COLOURS[usize::from(row != column)].mix(0.04 + 0.96 * share).filled();
            let corners = [(x - 0.48, y - 0.48), (x + 0.48, y + 0.48)];
            chart.plotting_area().draw(&Rectangle::new(corners, shade)).ok()?;
            let ink = if share > 0.6 {
                WHITE
            } else if count > 0.0 {
                BLACK
            } else {
                GREY
            };
            write(canvas, &count.to_string(), chart.backend_coord(&(x, y)), HPos::Center, &ink)?;
        }
        let number = (row + 1).to_string();
        let (beside, below) =
            if is_numbered { (&format!("{name}  {number}"), &number) } else { (name, name) };
        let (left, middle) = chart.backend_coord(&(0.0, y));
        write(canvas, beside, (left - 8, middle), HPos::Right, &BLACK)?;
        let (centre, bottom) = chart.backend_coord(&(row as f64 + 0.5, 0.0));
        write(canvas, below, (centre, bottom + 16), HPos::Center, &BLACK)?;
    }
    Some(())
}

fn scatter(canvas: &Canvas, report: Items) -> Option<()> {
    let predictions = report.within(report.get("predictions")?).all("prediction");
    let dot = |[_, actual, predicted]: [Cell; 3]| {
        finite(report.heap, actual).zip(finite(report.heap, predicted))
    };
    let dots: Vec<(f64, f64)> = predictions.map(dot).collect::<Option<_>>()?;
    let range = span(dots.iter().flat_map(|&(x, y)| [x, y]))?;
    let title = format!("Predicted against actual: R² = {:.3}", report.number("r2")?);
    let chart = chart(canvas, &title, 70, range.clone(), range.clone())?;
    axes(canvas, &chart, "Actual", "Predicted")?;
    let area = chart.plotting_area();
    area.draw(&PathElement::new([(range.start, range.start), (range.end, range.end)], GREY))
        .ok()?;
    let mut dots = dots.iter().step_by(dots.len().div_ceil(MOST_DOTS));
    dots.try_for_each(|&dot| area.draw(&Circle::new(dot, 3, COLOURS[0].mix(0.5).filled())).ok())
}
