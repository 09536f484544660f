//! The long lists of `map.toml`, which are parsed an entry at a time.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::folder::{MANIFEST, assert_refused, grey, load};

const INLINE: &str =
    "sites = [{ kind = 'a,]#', position = { x = 1, z = 2 } }, { kind = 'b', position = { x = 3, z = 4 } }]
zones = [{ kind = 'snow', center = { x = 5, z = 6 }, radius_m = 7 }]
";

const WITH_HEADERS: &str = r#"[[sites]] # [[zones]]
kind = """
a,]#"""
position.x = 1
position.z = 2

  [[ "zones" ]]
  kind = 'snow'
  radius_m = 7
  [zones.center]
  x = 5
  z = 6
[['sites']]
kind = "\u0062"
[ sites . position ]
x = 3
z = 4"#;

const SPREAD_OUT: &str = "'sites'=[ # the first, ]
  { kind = 'a,]#', position = { x = 1, z = 2 } }
  ,

  { kind = 'b', position = { x = 3, z = 4 } }, # a last comma
]
[[zones]]
kind = 'snow'
center = { x = 5, z = 6 }
radius_m = 7
";

#[test]
fn every_way_to_write_a_list_gives_the_same_map() {
    let map = load(format!("{MANIFEST}{INLINE}"), &grey()).unwrap();
    let sites: Vec<_> = map.sites.iter().map(|site| (site.kind.as_str(), site.position.x)).collect();
    assert_eq!((sites, map.zones[0].radius_m), (vec![("a,]#", 1.0), ("b", 3.0)], 7.0));
    for lists in [WITH_HEADERS, SPREAD_OUT] {
        for line_end in ["\n", "\r\n"] {
            assert_eq!(load(format!("{MANIFEST}{lists}").replace('\n', line_end), &grey()).unwrap(), map);
        }
    }
}

#[test]
fn rules_stay_on_the_lines_where_they_were_written() {
    let text = format!("{MANIFEST}{SPREAD_OUT}[rules.weather]\nzones = ['snow']\n");
    let (_, rules) = load(&text, &grey()).unwrap().rules.unwrap();
    let line_of = |text: &str| text.lines().position(|line| line == "zones = ['snow']").unwrap();
    assert_eq!(line_of(&rules), line_of(&text));
}

#[test]
fn every_entry_that_cannot_be_read_is_given_with_its_line_and_a_bad_image_too() {
    let lists = r#"sites = [
        { knd = 'a', position = { x = 1, z = 2 } },
        { kind = 'b', position = { x = 1, z = 2 } },
        { kind = "C:\maps", position = { x = 1, z = 2 } },
    ]
    [[zones]]
    kind = 'snow'
    center = { x = 0, z = 0 }
    radius_m = '7'"#;
    let error = load(format!("{MANIFEST}{lists}"), b"").unwrap_err();
    let expected = [
        ["line 7: ", "did you mean `kind`?"],
        ["line 9: ", "backslash"],
        ["line 14: ", "remove the quotes"],
        ["height.png: ", "not a readable PNG"],
    ];
    assert_eq!(error.lines().count(), expected.len(), "{error}");
    for (line, phrases) in error.lines().zip(expected) {
        assert!(phrases.iter().all(|phrase| line.contains(phrase)), "{line} lacks one of {phrases:?}");
    }
}

#[test]
fn every_entry_that_is_out_of_range_is_given_with_its_index() {
    let lists = INLINE.replace("x = 1", "x = 51").replace("z = 4", "z = 52").replace("= 7", "= 0");
    let error = load(format!("{MANIFEST}{lists}"), &grey()).unwrap_err();
    assert_eq!(error.lines().count(), 3, "{error}");
    for key in ["sites[0]: x", "sites[1]: z", "zones[0]: radius_m"] {
        assert!(error.contains(key), "{error} lacks {key}");
    }
}

#[test]
fn what_would_be_costly_to_parse_is_refused_unparsed() {
    let numbers = "0,".repeat(600_000);
    for rest in [format!("solid = [{numbers}]"), format!("solids = [[{numbers}]]")] {
        assert_refused(load(format!("{MANIFEST}{rest}"), &grey()), "to 6: this is too long");
    }
    let error = load(format!("{MANIFEST}solids = [{numbers}]"), &grey()).unwrap_err();
    assert_eq!(error.lines().count(), 51);
    assert!(error.ends_with("may have more mistakes than these"), "{error}");
}

#[test]
fn an_entry_may_take_4_kib_and_the_rest_1_mib_not_counting_spaces_and_comments() {
    let outline = "name = 'ramp'\nsize_m = 100\nmin_height_m = 0\nmax_height_m = 10.0";
    let spawn = "[[spawns]]\nx = 0\nz = 0.0";
    // Each ends in a number, which more zeros do not change.
    let padded = |text: &str, bytes: usize| {
        let counted: usize = text.split_whitespace().map(str::len).sum();
        format!("{text}{} # a comment\n", "0".repeat(bytes - counted))
    };
    let with = |rest, entry| load(padded(outline, rest) + &padded(spawn, entry), &grey());
    with(1 << 20, 4096).unwrap();
    assert_refused(with(1 << 20, 4097), "lines 5 to 7: this is too long");
    assert_refused(with((1 << 20) + 1, 4096), "lines 1 to 4: this is too long");
}

#[test]
fn the_file_may_have_four_million_lines() {
    let with = |lines: usize| load("\n".repeat(lines - MANIFEST.lines().count()) + MANIFEST, &grey());
    with(4_000_000).unwrap();
    assert_refused(with(4_000_001), "over 4000000 lines");
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The parser, given the whole text, is the judge.
    #[test]
    fn a_damaged_list_loads_only_as_the_whole_document_reads(
        lists in prop::sample::select(vec![INLINE, WITH_HEADERS, SPREAD_OUT]),
        at in any::<prop::sample::Index>(),
        removed in 0..3_usize,
        added in r#"[\[\]{}=.,"'#\n a1]{0,2}"#,
    ) {
        let mut lists = lists.to_owned();
        let at = at.index(lists.len() - removed);
        lists.replace_range(at..at + removed, &added);
        let text = format!("{MANIFEST}{lists}");
        let rewritten = text.parse::<toml::Table>().ok().and_then(|whole| load(whole.to_string(), &grey()).ok());
        prop_assert_eq!(load(&text, &grey()).ok(), rewritten, "{}", text);
    }
}
