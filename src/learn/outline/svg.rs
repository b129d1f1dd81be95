//! An outline as a picture. Each subtree gets a band of its own, so nothing can overlap.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::{Node, Outline, printable};

/// The width and height that a picture is scaled down to fit, in pixels.
const SLIDE: [f64; 2] = [1200.0, 675.0];
const LONGEST_LABEL: usize = 100;

// In pixels, for a 13-pixel font of fixed width.
const COLUMN: f64 = 8.0;
const LINE: f64 = 17.0;
const PADDING: f64 = 7.0;
const GAP: f64 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum Growth {
    Down,
    Right,
}

impl Growth {
    /// Turns `[x, y]` into `[across, along]` the way that the tree grows, and back.
    fn turn(self, [a, b]: [f64; 2]) -> [f64; 2] {
        if self == Growth::Down { [a, b] } else { [b, a] }
    }
}

/// Where a node lies, across and along the way that the tree grows.
#[derive(Clone, Copy, Default)]
struct Place {
    middle: f64,
    /// Where its edge leaves the line that joins it to its siblings.
    fork: f64,
    start: f64,
    end: f64,
}

struct Layout {
    growth: Growth,
    places: Vec<Place>,
    size: [f64; 2],
}

impl Outline {
    pub fn to_svg(&self) -> String {
        // It grows downwards, unless growing to the right leaves the text larger.
        let (down, right) = (Layout::new(self, Growth::Down), Layout::new(self, Growth::Right));
        let layout = if right.scale() > down.scale() { right } else { down };
        let [width, height] = layout.size;
        let [across, high] = layout.size.map(|length| (length * layout.scale()).round().max(1.0));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across}\" height=\"{high}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"13\" \
             text-anchor=\"middle\" style=\"white-space:pre\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        );
        for (number, (node, children)) in self.nodes.iter().zip(self.children()).enumerate() {
            layout.draw_edge(&mut svg, number, node);
            layout.draw_box(&mut svg, number, node, children.is_empty());
        }
        svg + "</svg>\n"
    }
}

impl Layout {
    fn new(outline: &Outline, growth: Growth) -> Layout {
        let (nodes, children) = (&outline.nodes, outline.children());
        let boxes: Vec<_> = nodes.iter().map(|node| growth.turn(box_size(node))).collect();
        let edges: Vec<_> = nodes.iter().map(|node| growth.turn(text_size(&node.edge))).collect();
        let own = |node: usize| boxes[node][0].max(edges[node][0]) + GAP;

        // From the leaves up: the breadth of each band, and where the node lies in it.
        let (mut bands, mut middles) = (vec![0.0; nodes.len()], vec![0.0; nodes.len()]);
        let mut offsets = vec![0.0; nodes.len()];
        for node in (0..nodes.len()).rev() {
            let mut filled = 0.0;
            for &child in &children[node] {
                (offsets[child], filled) = (filled, filled + bands[child]);
            }
            let middle_of = |&child: &usize| offsets[child] + middles[child];
            let ends = [children[node].first(), children[node].last()];
            let middle = ends.map(|end| end.map_or(0.0, middle_of)).iter().sum::<f64>() / 2.0;
            let shift = (own(node) / 2.0 - middle).max(0.0);
            children[node].iter().for_each(|&child| offsets[child] += shift);
            middles[node] = middle + shift;
            bands[node] = (filled + shift).max(middles[node] + own(node) / 2.0);
        }

        // From the root down. Siblings start level with each other.
        let mut places = vec![Place::default(); nodes.len()];
        (offsets[0], places[0].start) = (GAP / 2.0, GAP);
        for node in 0..nodes.len() {
            places[node].middle = (offsets[node] + middles[node]).round();
            places[node].end = places[node].start + boxes[node][1];
            let fork = places[node].end + GAP;
            let label = children[node].iter().map(|&child| edges[child][1]).fold(0.0, f64::max);
            for &child in &children[node] {
                offsets[child] += offsets[node];
                (places[child].fork, places[child].start) = (fork, fork + label + GAP);
            }
        }
        let length = places.iter().map(|place| place.end).fold(0.0, f64::max);
        Layout { growth, places, size: growth.turn([(bands[0] + GAP).ceil(), length + GAP]) }
    }

    fn scale(&self) -> f64 {
        (SLIDE[0] / self.size[0]).min(SLIDE[1] / self.size[1]).min(1.0)
    }

    fn draw_edge(&self, svg: &mut String, number: usize, node: &Node) {
        let Some(parent) = node.parent else { return };
        let (from, to) = (self.places[parent], self.places[number]);
        let corners = [
            [from.middle, from.end],
            [from.middle, to.fork],
            [to.middle, to.fork],
            [to.middle, to.start],
        ];
        let points =
            corners.map(|corner| self.growth.turn(corner)).map(|[x, y]| format!("{x},{y}"));
        _ = writeln!(
            svg,
            "<polyline points=\"{}\" fill=\"none\" stroke=\"#789\"/>",
            points.join(" ")
        );
        if !node.edge.is_empty() {
            let centre = self.growth.turn([to.middle, (to.fork + to.start) / 2.0]);
            rectangle(svg, centre, text_size(&node.edge), "fill=\"white\"");
            text(svg, centre, &node.edge, "fill=\"#245\"");
        }
    }

    fn draw_box(&self, svg: &mut String, number: usize, node: &Node, is_leaf: bool) {
        let place = self.places[number];
        let [x, y] = self.growth.turn([place.middle, (place.start + place.end) / 2.0]);
        let fill = node.fill().unwrap_or(if is_leaf { "#e6f4e0" } else { "#e4eefa" });
        rectangle(
            svg,
            [x, y],
            box_size(node),
            &format!("rx=\"5\" fill=\"{fill}\" stroke=\"#789\""),
        );
        let top = y - LINE * details(node).count() as f64 / 2.0;
        text(svg, [x, top], &node.text, "font-weight=\"bold\"");
        for (line, detail) in (1..).zip(details(node)) {
            text(svg, [x, top + LINE * f64::from(line)], detail, "fill=\"#444\"");
        }
    }
}

fn details(node: &Node) -> std::str::Lines<'_> {
    node.detail.trim_start().lines()
}

fn text_size(label: &str) -> [f64; 2] {
    let columns = printable(label, LONGEST_LABEL).width();
    if label.is_empty() { [0.0; 2] } else { [COLUMN * columns as f64 + 4.0, LINE] }
}

fn box_size(node: &Node) -> [f64; 2] {
    let width = details(node).chain([&*node.text]).map(|it| text_size(it)[0]).fold(0.0, f64::max);
    [width + 2.0 * PADDING, LINE * (1 + details(node).count()) as f64 + PADDING]
}

fn rectangle(svg: &mut String, [x, y]: [f64; 2], [width, height]: [f64; 2], style: &str) {
    let (x, y) = (x - width / 2.0, y - height / 2.0);
    _ = writeln!(svg, "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {style}/>");
}

fn text(svg: &mut String, [x, y]: [f64; 2], label: &str, style: &str) {
    let label = printable(label, LONGEST_LABEL);
    let label = label.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    _ = writeln!(svg, "<text x=\"{x}\" y=\"{}\" {style}>{label}</text>", y + 4.5);
}
