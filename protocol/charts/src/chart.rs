//! A line chart, as SVG.

use crate::escape;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 190.0;
const LEFT: f64 = 44.0;
const RIGHT: f64 = 26.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 22.0;

const COLOURS: [&str; 10] = [
    "#2f6fde", "#e0702a", "#2a9d6a", "#c8405a", "#8657d0", "#1b9db3", "#b8930f", "#d160ad", "#6b7686",
    "#7aa32e",
];

/// A name, and points from left to right.
pub type Series = (String, Vec<(f64, f64)>);

/// Lines that share their axes, both of which start at 0.
#[derive(Default)]
pub struct Chart<'a> {
    /// The caption, which gives the unit of the values.
    pub title: &'a str,
    /// The lines.
    pub series: Vec<Series>,
    /// Lines to compare those with. Each is dashed, in the colour of the line that has its name.
    pub dashed: Vec<Series>,
    /// The axis need not reach higher than this. A line that does runs off the top.
    pub ceiling: Option<f64>,
    /// Whether each series lies on top of the one before; they must then share their times.
    pub is_stacked: bool,
}

impl Chart<'_> {
    /// Draws from 0 to `end`, which is in `unit`. It is shaded up to `shaded`.
    pub fn render(mut self, unit: &str, shaded: f64, end: f64) -> String {
        let title = escape(self.title);
        self.series.retain(|(_, points)| !points.is_empty());
        for (name, _) in &self.dashed {
            if self.series.iter().all(|(other, _)| other != name) {
                self.series.push((name.clone(), Vec::new()));
            }
        }
        if self.series.is_empty() {
            return format!(
                "<figure><figcaption>{title}</figcaption><p class=none>Not measured.</p></figure>"
            );
        }
        for index in (1..self.series.len()).filter(|_| self.is_stacked) {
            let (below, above) = self.series.split_at_mut(index);
            above[0].1.iter_mut().zip(&below[index - 1].1).for_each(|(point, base)| point.1 += base.1);
        }
        let highest = self
            .series
            .iter()
            .chain(&self.dashed)
            .flat_map(|(_, points)| points)
            .map(|point| point.1)
            .fold(1e-6, f64::max);
        let highest = self.ceiling.map_or(highest, |ceiling| highest.min(ceiling));
        let y_step = round_step(highest / 4.0);
        let x_step = round_step(end / 6.0);
        let top = (highest / y_step).ceil() * y_step;
        let x = |at: f64| LEFT + at / end * (WIDTH - LEFT - RIGHT);
        let y = |value: f64| TOP + (1.0 - value / top) * (HEIGHT - TOP - BOTTOM);

        let mut svg = format!(
            "<rect class=shaded x={LEFT} y={TOP} width={:.1} height={:.1} />",
            x(shaded) - LEFT,
            y(0.0) - TOP
        );
        for value in steps(y_step, top) {
            svg += &format!(
                "<path class=grid d='M{LEFT} {0:.1}H{1}'/><text x={2} y={3:.1} text-anchor=end>{value}</text>",
                y(value),
                WIDTH - RIGHT,
                LEFT - 6.0,
                y(value) + 4.0
            );
        }
        for at in steps(x_step, end) {
            svg += &format!("<text x={:.1} y={} text-anchor=middle>{at} {unit}</text>", x(at), HEIGHT - 5.0);
        }
        let coloured: Vec<_> = self.series.iter().zip(COLOURS.iter().cycle()).collect();
        let through = |points: &[(f64, f64)]| -> String {
            points.iter().map(|(at, value)| format!("{:.1},{:.1} ", x(*at), y(*value))).collect()
        };
        for ((name, points), colour) in coloured.iter().rev() {
            for (_, points) in self.dashed.iter().filter(|(other, _)| other == name) {
                svg += &format!("<polyline class=dashed stroke='{colour}' points='{}'/>", through(points));
            }
            let line = through(points);
            svg += &match self.is_stacked {
                true => format!(
                    "<polygon fill='{colour}' points='{:.1},{2:.1} {line}{:.1},{2:.1}'/>",
                    x(points[0].0),
                    x(points[points.len() - 1].0),
                    y(0.0)
                ),
                false => format!("<polyline stroke='{colour}' points='{line}'/>"),
            };
        }
        let legend: String = coloured
            .iter()
            .map(|((name, _), colour)| {
                format!("<span><i style='background:{colour}'></i>{}</span>", escape(name))
            })
            .collect();
        format!(
            "<figure><figcaption>{title}</figcaption><svg viewBox='0 0 {WIDTH} {HEIGHT}' role=img aria-label='{title}'>{svg}</svg><p class=legend>{legend}</p></figure>"
        )
    }
}

/// Returns the least of 1, 2, 5, 10, 20 and so on that is `at_least`.
fn round_step(at_least: f64) -> f64 {
    let power = 10_f64.powf(at_least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|step| *step >= at_least)
        .unwrap_or(power * 10.0)
}

fn steps(step: f64, last: f64) -> impl Iterator<Item = f64> {
    (0..=(last / step + 1e-9) as u32).map(move |index| (f64::from(index) * step * 1e6).round() / 1e6)
}
