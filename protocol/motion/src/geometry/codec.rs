//! Geometry as bytes, for sending to clients. Numbers are little-endian.
//!
//! ```text
//! "LMG1" | side u32 | solids u32 | size_m f32 | lowest_m f32 | step_m f32 | raw deflate of:
//!     side² bytes     the low byte of each sample's residual, row by row
//!     side² bytes     the high bytes
//!     28 bytes each   the solids: center x y z, half x y z, yaw_degrees, all f32
//! ```
//!
//! A residual is a sample's difference from the row before, less that same difference for the
//! sample to its left, in wrapping 16-bit arithmetic and then zigzagged (0, -1, 1, -2 become
//! 0, 1, 2, 3). Samples off the field count as 0. On smooth terrain residuals are tiny, and the
//! high bytes are all zero.

use glam::Vec3;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::GeometryError::{self, Damaged};
use super::{Geometry, HeightField, Solid};

const MAGIC: [u8; 4] = *b"LMG1";
const HEADER_BYTES: usize = 24;
const SOLID_BYTES: usize = 28;
/// Higher levels take several times as long to save a few percent.
const DEFLATE_LEVEL: u8 = 3;

impl Geometry {
    /// Returns the geometry, compressed without loss.
    pub fn encode(&self) -> Vec<u8> {
        let HeightField { size_m, side, lowest_m, step_m, ref samples } = *self.terrain;
        let mut body = vec![0; samples.len() * 2];
        for (index, sample) in samples.iter().enumerate() {
            let residual = sample.wrapping_sub(predict(samples, side, index)) as i16;
            [body[index], body[samples.len() + index]] = ((residual << 1) ^ (residual >> 15)).to_le_bytes();
        }
        for &Solid { center, half, yaw_degrees } in &*self.solids {
            let numbers = [center.x, center.y, center.z, half.x, half.y, half.z, yaw_degrees];
            body.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        }

        let mut bytes = MAGIC.to_vec();
        bytes.extend([side as u32, self.solids.len() as u32].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend([size_m, lowest_m, step_m].into_iter().flat_map(f32::to_le_bytes));
        bytes.extend(compress_to_vec(&body, DEFLATE_LEVEL));
        bytes
    }

    /// Reads what [`encode`](Self::encode) wrote. No input takes more memory than the largest map.
    pub fn decode(bytes: &[u8]) -> Result<Self, GeometryError> {
        let (header, deflated) = bytes.split_at_checked(HEADER_BYTES).ok_or(Damaged("it is cut short"))?;
        let &[MAGIC, side, solids, size_m, lowest_m, step_m] = header.as_chunks().0 else {
            return Err(Damaged("its format is unknown"));
        };
        let [side, solids] = [side, solids].map(|word| u32::from_le_bytes(word) as usize);
        let [size_m, lowest_m, step_m] = [size_m, lowest_m, step_m].map(f32::from_le_bytes);
        if side > HeightField::MAX_SIDE || solids > Self::MAX_SOLIDS {
            return Err(Damaged("it claims to be larger than any map"));
        }

        let count = side * side;
        let length = count * 2 + solids * SOLID_BYTES;
        let body = decompress_to_vec_with_limit(deflated, length)
            .ok()
            .filter(|body| body.len() == length)
            .ok_or(Damaged("its contents do not match its header"))?;

        let mut samples = Vec::with_capacity(count);
        for index in 0..count {
            let zigzag = u16::from_le_bytes([body[index], body[count + index]]);
            let residual = (zigzag >> 1) ^ (zigzag & 1).wrapping_neg();
            samples.push(predict(&samples, side, index).wrapping_add(residual));
        }
        let solids = body[count * 2..].as_chunks().0.iter().map(read_solid).collect();
        Self::new(HeightField { size_m, side, lowest_m, step_m, samples }, solids)
    }
}

/// Returns the sample that would continue the plane through its three earlier neighbours.
fn predict(samples: &[u16], side: usize, index: usize) -> u16 {
    let above = |index: usize| index.checked_sub(side).map_or(0, |index| samples[index]);
    if index.is_multiple_of(side) {
        above(index)
    } else {
        above(index).wrapping_add(samples[index - 1]).wrapping_sub(above(index - 1))
    }
}

fn read_solid(bytes: &[u8; SOLID_BYTES]) -> Solid {
    let number = |index: usize| f32::from_le_bytes(bytes.as_chunks().0[index]);
    let vector = |index: usize| Vec3::new(number(index), number(index + 1), number(index + 2));
    Solid { center: vector(0), half: vector(3), yaw_degrees: number(6) }
}
