//! A layer that describes the land, such as how wet it is.

use std::fmt;
use std::sync::Arc;

use lambeer_motion::Vec2;

use crate::Map;
use crate::island::Growth;

/// A value from 0 to 1 for each pixel of a picture that covers the map.
#[derive(Clone, PartialEq)]
pub struct Land(pub(crate) Source);

#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    /// Rows from -Z to +Z, each from -X to +X. They are shared, since a world copies its map to build on it.
    Image { width: u32, height: u32, samples: Arc<[u16]> },
    /// Worked out when asked, from the world's secret: the seed can be guessed from the terrain.
    Grown(Growth),
}

impl Land {
    /// Makes a layer of `side` by `side` pixels, each given by the place of its middle as shares of the map.
    pub fn from_fn(side: u32, value: impl Fn(f32, f32) -> f32) -> Self {
        let side = side.max(1);
        let middle = |line: u32| (line as f32 + 0.5) / side as f32;
        let samples = (0..side * side).map(|pixel| {
            (value(middle(pixel % side), middle(pixel / side)) * f32::from(u16::MAX)).round() as u16
        });
        Self(Source::Image { width: side, height: side, samples: samples.collect() })
    }

    pub(crate) fn pixels(&self) -> u32 {
        match &self.0 {
            Source::Image { width, height, .. } => *width.max(height),
            Source::Grown(growth) => growth.pixels.into(),
        }
    }
}

impl fmt::Debug for Land {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Land").field("pixels", &self.pixels()).finish_non_exhaustive()
    }
}

/// Reads a layer. Only the kernel can, because it holds the world's secret.
#[easy_ext::ext(SampleLand)]
pub impl Land {
    /// Returns the value of the pixel that holds a place. Pixels are not blended, so one says nothing of the next.
    fn at(&self, map: &Map, secret: u64, at: Vec2) -> f64 {
        let size_m = map.geometry.size_m();
        let line = |at_m: f32, lines: u32| (((at_m / size_m + 0.5) * lines as f32) as u32).min(lines - 1);
        match &self.0 {
            Source::Image { width, height, samples } => {
                f64::from(samples[(line(at.y, *height) * width + line(at.x, *width)) as usize])
                    / f64::from(u16::MAX)
            }
            Source::Grown(growth) => {
                let middle =
                    |at_m| ((line(at_m, self.pixels()) as f32 + 0.5) / self.pixels() as f32 - 0.5) * size_m;
                growth.at(map, secret, at.map(middle)).into()
            }
        }
    }
}
