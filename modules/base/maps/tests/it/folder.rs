use std::fs;

use lambeer_maps::Map;
use lambeer_motion::Vec3;
use png::{BitDepth, ColorType};

pub(crate) const MANIFEST: &str = "name = 'ramp'
size_m = 100
min_height_m = 0
max_height_m = 10
spawns = [{ x = 0, z = 0 }]
";

/// Returns an image whose first channel goes from black on the left to white on the right.
fn ramp(width: u32, height: u32, color: ColorType, depth: BitDepth) -> Vec<u8> {
    let pixel_bytes = color.samples() * depth as usize / 8;
    let pixel =
        |x: u32| ((x * 65535 / (width - 1)) as u16).to_be_bytes().into_iter().chain([7; 6]).take(pixel_bytes);
    let pixels: Vec<u8> = (0..height).flat_map(|_| (0..width).flat_map(pixel)).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

pub(crate) fn grey() -> Vec<u8> {
    ramp(5, 5, ColorType::Grayscale, BitDepth::Sixteen)
}

pub(crate) fn load(manifest: impl AsRef<[u8]>, image: &[u8]) -> Result<Map, String> {
    load_files(&[("map.toml", manifest.as_ref()), ("height.png", image)])
}

pub(crate) fn load_files(files: &[(&str, &[u8])]) -> Result<Map, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    Map::load(folder.path().to_str().unwrap(), 0).map_err(|error| error.to_string())
}

#[track_caller]
pub(crate) fn assert_refused(result: Result<Map, String>, expected: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(expected), "{error:?} lacks {expected:?}");
}

/// Returns one of the manual's TOML examples, with Windows' line ends.
pub(crate) fn manuals_example(number: usize) -> String {
    let manual =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/hosts/maps.md")).unwrap();
    let block = manual.split("```toml").nth(number).unwrap().split("```").next().unwrap();
    block.lines().skip(1).collect::<Vec<_>>().join("\r\n")
}

#[test]
fn the_manuals_example_loads_even_as_windows_saves_it() {
    let example = manuals_example(1);
    let map = load(format!("\u{feff}{example}\r\n"), &grey()).unwrap();

    assert_eq!((map.name.as_str(), map.geometry.size_m()), ("quarry", 512.0));
    assert!(map.spawns[0].abs_diff_eq(Vec3::new(0.0, 40.0, 0.0), 0.01));
    let wall = map.geometry.solids()[0];
    assert!((wall.center.y - wall.half.y - map.geometry.height_at(10.0, 5.0)).abs() < 0.001);
    assert_eq!(map.sites[0].position.y, map.geometry.height_at(12.0, 8.0));
    assert!(map.zones[0].contains(Vec3::new(-100.0, 0.0, 100.0)) && !map.zones[0].contains(Vec3::ZERO));
}

#[test]
fn images_load_as_engines_export_them() {
    use ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    for (side, color) in [(505, Grayscale), (513, GrayscaleAlpha), (127, Rgb), (128, Rgba)] {
        let map = load(MANIFEST, &ramp(side, side, color, BitDepth::Sixteen)).unwrap();
        assert!((map.geometry.height_at(25.0, -10.0) - 7.5).abs() < 0.01, "{color:?}");
    }
}

#[test]
fn an_interlaced_image_loads_like_a_plain_one() {
    // The same ramp as `grey`; the `png` crate cannot write interlaced images.
    assert_eq!(load(MANIFEST, include_bytes!("interlaced.png")).unwrap(), load(MANIFEST, &grey()).unwrap());
}

fn load_r16(bytes: &[u8]) -> Result<Map, String> {
    load_files(&[("map.toml", MANIFEST.as_bytes()), ("height.r16", bytes)])
}

#[test]
fn raw_heights_are_read_low_byte_first_and_the_same_way_up_as_an_image() {
    let ramp: Vec<_> = (0..25).flat_map(|at| ((at % 5 * 65535 / 4) as u16).to_le_bytes()).collect();
    assert_eq!(load_r16(&ramp).unwrap(), load(MANIFEST, &grey()).unwrap());

    // Only the last sample of the first row is raised, to a quarter of the range.
    let map = load_r16(&[0, 0, 0x00, 0x40, 0, 0, 0, 0]).unwrap();
    for (x, z, height_m) in [(-50.0, -50.0, 0.0), (50.0, -50.0, 2.5), (-50.0, 50.0, 0.0), (50.0, 50.0, 0.0)] {
        assert!((map.geometry.height_at(x, z) - height_m).abs() < 0.01, "at {x}, {z}");
    }
}

#[test]
fn raw_heights_that_are_no_square_of_16_bit_samples_are_refused() {
    for length in [0, 2, 5 * 5, 5 * 4 * 2, 5 * 5 * 2 + 1, 5 * 5 * 4] {
        assert_refused(load_r16(&vec![0; length]), &format!("height.r16: has {length} bytes"));
    }
}

#[test]
fn an_image_wins_over_raw_heights_beside_it() {
    let files = [("map.toml", MANIFEST.as_bytes()), ("height.png", &grey()), ("height.r16", &[0; 8])];
    assert_eq!(load_files(&files).unwrap(), load(MANIFEST, &grey()).unwrap());
}

#[test]
fn bad_images_are_refused_with_advice() {
    let grey_ramp = |width, height, depth| ramp(width, height, ColorType::Grayscale, depth);
    assert_refused(load(MANIFEST, &grey_ramp(5, 5, BitDepth::Eight)), "export it as 16-bit");
    assert_refused(load(MANIFEST, &grey_ramp(5, 4, BitDepth::Sixteen)), "height.png: is 5 by 4 pixels");
    assert_refused(load(MANIFEST, &grey()[..50]), "height.png: is not a readable PNG");
}

#[test]
fn bad_manifests_are_refused_with_the_place_and_the_cause() {
    for (from, to, expected) in [
        ("size_m", "size", "map.toml: line 2: unknown key `size`; did you mean `size_m`?"),
        ("100", "nan", "size_m must be from 8 to 16384, not NaN"),
        ("max_height_m = 10", "max_height_m = -1", "max_height_m must be from 0"),
        ("'ramp'", "''", "name must be"),
        ("{ x = 0, z = 0 }", "", "spawns: a map needs at least one"),
        ("x = 0", "x = 51", "spawns[0]: x must be from -50 to 50, not 51"),
        ("x = 0", "x = 0, y = 1", "spawns[0]: y = 1 is under the terrain"),
        (
            "}]",
            "}]\nsolids = [{ center = { x = 0, z = 0 }, size_m = { x = 2, y = 2, z = 2 } }]",
            "inside a solid",
        ),
        (
            "}]",
            "}]\nzones = [{ kind = 'a', center = { x = 0, z = 0 }, radius_m = inf }]",
            "zones[0]: radius_m",
        ),
    ] {
        assert_refused(load(MANIFEST.replace(from, to), &grey()), expected);
    }
    let utf16: Vec<u8> = format!("\u{feff}{MANIFEST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(load(utf16, &grey()), "map.toml: is UTF-16");
}

#[test]
fn a_manifest_nested_as_deeply_as_toml_allows_is_refused() {
    let nested = format!("{}1{}", format!("{{ {}a = ", "a.".repeat(70)).repeat(70), " }".repeat(70));
    assert_refused(
        load(format!("{MANIFEST}rules = {nested}"), &grey()),
        "line 6: this is nested more than 32",
    );
}
