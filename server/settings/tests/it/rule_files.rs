//! The folder `world.rules`.

use std::fs;

use crate::*;

fn with_rule_files(files: &[(&str, &str)]) -> (Sources, TempDir) {
    let (sources, folder) = with_file("world.rules = 'rules'");
    fs::create_dir(folder.path().join("rules")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join("rules").join(name), text).unwrap();
    }
    (sources, folder)
}

#[test]
fn what_editors_leave_beside_a_file_is_skipped() {
    let names = ["Chat.TOML", ".#chat.toml", "chat.toml~", "chat.toml.bak", "~chat.toml", "notes.txt"];
    let (sources, _folder) = with_rule_files(&names.map(|name| (name, "burst = 1")));
    let rules = Settings::load(&sources).unwrap().rules;
    assert_eq!(rules.iter().map(|layer| layer.module.as_deref()).collect::<Vec<_>>(), [Some("chat")]);
}

#[test]
fn a_malformed_file_is_refused_with_its_cause_except_by_tools() {
    for (name, line, phrase) in [
        ("chat.toml", "burst = “2”", "chat.toml:2: not valid TOML at `burst`"),
        ("chat.toml", "burst =\u{A0}2", "non-breaking"),
        ("chat.toml", "```toml", "backticks"),
        ("chat.toml", "[rules.chat]", "chat.toml:2: leave out `rules.chat`"),
        ("chat.toml.txt", "burst = 2", "has added .txt"),
    ] {
        let (sources, _folder) = with_rule_files(&[(name, &format!("# Mine\n{line}\n"))]);
        let error = Settings::load(&sources).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
        assert!(Settings::load_for_tool(&sources).is_ok());
    }
}

#[test]
fn an_empty_file_is_refused_only_on_loading_again() {
    for text in ["", "\u{FEFF}", "\r\n"] {
        for (sources, _folder) in [with_file(text), with_rule_files(&[("chat.toml", text)])] {
            assert!(Settings::load(&sources).is_ok());
            assert!(Settings::load_again(&sources).is_err_and(|error| error.problem.contains("empty")));
        }
    }
    assert!(Settings::load_again(&with_rule_files(&[("chat.toml", "# None")]).0).is_ok());
}
