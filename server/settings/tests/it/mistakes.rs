//! What is refused, and what the host is told.

use proptest::prelude::*;

use crate::*;

#[track_caller]
fn assert_refused(outcome: Result<Settings, SettingsError>, phrases: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}\nlacks one of {phrases:?}");
}

#[test]
fn a_bad_line_is_named_with_what_is_allowed() {
    for (line, phrases) in [
        ("max_players = -5", ["`game.max_players` is -5", "from 1 to 4000"]),
        ("max_players = \"60\"", ["is the text \"60\"", "a whole number"]),
        ("max_players = 1.5", ["is 1.5", "a whole number"]),
        ("tick_rate = 129", ["`game.tick_rate` is 129", "from 20 to 128"]),
        ("view_distance_m = nan", ["is NaN", "from 20 to 2000"]),
        ("bind = 7777", ["`game.bind` is 7777", "IP:PORT"]),
        ("name = ''", ["`game.name`", "one line of text"]),
        ("name = {}", ["`game.name`", "a table"]),
        ("name = My server", ["not valid TOML", "`name`"]),
        ("name =\u{A0}'x'", ["`name`", "non-breaking"]),
        ("name = “x”", ["`name`", "curly quotes"]),
        ("```toml", ["not valid TOML", "backticks"]),
        ("tick_rate = '30'", ["`game.tick_rate`", "remove the quotes"]),
        ("key = 'k.pem'", ["`game.certificate`", "both or neither"]),
        ("max_player = 5", ["unknown key `game.max_player`", "did you mean `game.max_players`"]),
        ("seed = 5", ["unknown key `game.seed`", "did you mean `world.seed`"]),
        ("[rule.survival]", ["unknown section `rule`", "did you mean `rules`"]),
    ] {
        let text = format!("# Mine\r\n[game]\r\n{line}\r\n");
        assert_refused(from_file(text), &["server.toml:3: ", phrases[0], phrases[1]]);
    }
    assert_refused(from_file("max_players = 5"), &["server.toml:1: ", "`game.max_players`"]);
    assert_refused(from_file("rules = 5"), &["server.toml:1: ", "is a section"]);
}

#[test]
fn a_bad_variable_or_flag_is_named() {
    assert_refused(from_variable("LAMBEER_WORLD__SEED", "-5"), &["LAMBEER_WORLD__SEED: `world.seed` is -5"]);
    assert_refused(from_variable("LAMBEER_GAME__MAXPLAYERS", "5"), &["mean `LAMBEER_GAME__MAX_PLAYERS`"]);
    assert_refused(from_set("log.level=loud"), &["--set log.level: ", "loud", "\"debug\""]);
    assert_refused(from_set("modules.disabled=[1]"), &["--set modules.disabled: ", "a list of names"]);
    assert_refused(from_set("game.name"), &["--set game.name: ", "KEY=VALUE"]);
    assert_refused(from_set("rules..x=1"), &["names no rule"]);
    let sources = Sources { presets: vec!["aproved".into()], ..Sources::default() };
    assert_refused(Settings::load(&sources), &["--preset: ", "did you mean `approved`"]);
}

fn warnings(name: &str, value: &str) -> Vec<String> {
    Sources { environment: vec![(name.into(), value.into())], ..Sources::default() }.warnings()
}

#[test]
fn a_variable_that_is_nearly_a_setting_gets_a_warning_with_the_right_name() {
    for (name, advice) in [
        ("LAMBEER_GAME_PASSWORD", "write LAMBEER_GAME__PASSWORD"),
        ("LAMBEER_GAME_PASWORD", "write LAMBEER_GAME__PASSWORD"),
        ("lambeer_game__password", "write LAMBEER_GAME__PASSWORD"),
        ("LAMBEER_GAME_MAX_PLAYERS", "write LAMBEER_GAME__MAX_PLAYERS"),
        ("LAMBEER_MAXPLAYERS", "write LAMBEER_GAME__MAX_PLAYERS"),
        ("LAMBEER_PASSWORD", "write LAMBEER_GAME__PASSWORD or LAMBEER_RCON__PASSWORD"),
        ("LAMBEER_SERVER_PASSWORD", "write LAMBEER_GAME__PASSWORD or LAMBEER_RCON__PASSWORD"),
        ("LAMBEER_DATA_DIR", "use the flag --data-dir"),
        (
            "LAMBEER_RULES_CHAT_EVERY_S",
            "write LAMBEER_RULES__CHAT__EVERY_S, with two underscores for each dot of the key",
        ),
    ] {
        assert_eq!(warnings(name, "secret"), [format!("the variable `{name}` is ignored: {advice}")]);
    }
}

#[test]
fn a_variable_that_is_right_blank_or_set_by_kubernetes_gets_none() {
    assert_eq!(warnings("LAMBEER_GAME__PASSWORD", "secret"), [""; 0]);
    assert_eq!(warnings("LAMBEER_GAME_PASSWORD", " "), [""; 0]);
    for service in ["LAMBEER", "LAMBEER_GAME", "LAMBEER_RCON", "LAMBEER_HTTP"] {
        for end in ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_GAME", "PORT", "PORT_7777_UDP_ADDR"] {
            assert_eq!(warnings(&format!("{service}_{end}"), "1"), [""; 0]);
        }
    }
}

#[test]
fn a_key_that_resembles_none_gets_the_choices_and_no_guess() {
    for (outcome, choices) in [
        (from_set("restart.at=04:00"), "The sections are game, "),
        (from_set("game.motd=Hello"), "The keys of `game` are bind, "),
        (from_file("[restart]\nat = '04:00'"), "The sections are game, "),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(choices) && !message.contains("did you mean"), "{message}");
    }
}

#[test]
fn a_windows_path_in_double_quotes_gets_a_hint_about_backslashes() {
    // The last is valid TOML, which holds a tab and a line end.
    for path in [r"C:\Users\me\map", r"D:\maps\quarry", r"maps\", r"C:\temp\new"] {
        for key in ["world.map", "world.rules"] {
            let outcome = from_file(format!("{key} = \"{path}\""));
            assert_refused(outcome, &["server.toml:1: ", "backslash", "use single quotes"]);
        }
        assert!(from_file(format!("world.map = '{path}'")).unwrap().world.map.ends_with(path));
    }
}

#[test]
fn every_mistake_is_given_on_a_line_of_its_own() {
    let (mut sources, _folder) = with_file("[game]\nmax_player = 5\ntick_rate = 1\n[wrld]\n[log]\nlevel = 3");
    sources.environment = vec![("LAMBEER_WORLD__SEED".into(), "x".into())];
    sources.sets = vec!["backup.keep=0".into()];
    let message = Settings::load(&sources).unwrap_err().to_string();
    assert_eq!(message.lines().count(), 6, "{message}");
    for origin in [".toml:2: ", ".toml:3: ", ".toml:4: ", ".toml:6: ", "__SEED: ", "--set backup.keep: "] {
        assert!(message.contains(origin), "{message}\nlacks {origin}");
    }
}

#[test]
fn a_file_that_is_not_small_utf8_text_is_refused() {
    for text in ["\u{FEFF}[game]", "[game]"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
            assert_refused(from_file(bytes), &["server.toml: ", "UTF-16"]);
        }
    }
    assert_refused(from_file(b"[game]\nname = 'Gr\xF6sse'"), &["server.toml:2: ", "not UTF-8"]);
    assert_refused(from_file("#".repeat(lambeer_settings::MAX_FILE_BYTES + 1)), &["1 MB"]);
    assert_refused(from_file(format!("game.name = {}", "[".repeat(100_000))), &["not valid TOML"]);
    let (sources, folder) = with_file("");
    drop(folder);
    assert_refused(Settings::load(&sources), &["server.toml: cannot read"]);
}

#[test]
fn the_password_is_never_shown() {
    for outcome in [
        from_file("[rcon]\npassword = '86420'\n[rules.survival]\nx = 1"),
        from_file("[rcon]\npassword = 86420"),
        from_file("[rcon]\npassword = 0086420"),
        from_file("[rcon]\npassword = \"86420"),
        from_file("[rcon]\npassword: 86420=="),
        from_file("[rcon]\npasword = '86420'"),
        from_set("rcon.password:86420=="),
        from_variable("LAMBEER_RCON__PASSWORD", "86420\tx"),
    ] {
        assert!(!format!("{outcome:?}").contains("86420"), "{outcome:?}");
    }
}

proptest! {
    #[test]
    fn nothing_typed_can_panic(text in r#"(game|name|rules|bind|[\[\]{}=.,"'\\\n é0-9-]){0,16}"#) {
        let _ = from_file(&text);
        let _ = from_set(&text);
        let _ = from_set(&format!("modules.disabled={text}"));
        let _ = from_set(&format!("world.seed={text}"));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let tables = format!("{}1{}", format!("{{ {}a = ", "a.".repeat(70)).repeat(70), " }".repeat(70));
    for value in [tables, "[".repeat(100_000)] {
        let error = crate::from_file(format!("[game]\nname = {value}")).unwrap_err().to_string();
        assert!(error.contains("server.toml:2"), "{error}");
    }
}

#[test]
fn a_bad_job_or_webhook_is_named_with_its_line_and_no_url() {
    let job = |line: &str| format!("[jobs.nightly]\nrun = 'restart'\n{line}\n");
    let hook = |line: &str| format!("[webhooks.kills]\nkinds = ['death']\n{line}\n");
    for (text, phrases) in [
        (job("at = '0 25 * * *'"), [":3: `jobs.nightly.at`", "a cron time"]),
        (job("at = '05:00'"), [":3: ", "0 5 * * *"]),
        (job("at = '0 5 30 2 *'"), [":3: ", "never comes"]),
        (job("at = '0 19 1-7 * THU'"), [":3: ", "THU#1"]),
        (job("warn_before = [10, 5]"), [":3: ", "is the list [10, 5]"]),
        ("[backup]\nkeep = 1\n[backup]".into(), [":3: ", "higher up in the file"]),
        ("[schedule]\ntime_zone = 'UTC+1'".into(), [":2: ", "Name a city"]),
        ("preset = 'pve'".into(), [":1: ", "--preset"]),
        (job(""), [":1: ", "`jobs.nightly.at` is missing"]),
        (job("warn_before = ['soon']"), [":3: ", "[\"10m\", \"1m\"]"]),
        (job("warnings = 'x'"), [":3: ", "did you mean `warning`"]),
        ("[jobs.empty]".into(), [":1: ", "`jobs.empty.run` is missing"]),
        ("[jobs]\nat = '0 5 * * *'".into(), [":2: ", "[jobs.NAME]"]),
        ("[[jobs]]\nat = '0 5 * * *'".into(), [":1: ", "[jobs.NAME]"]),
        ("[jobs.'my job']".into(), [":1: ", "letters, digits"]),
        ("[schedule]\ntime_zone = 'Berlin'".into(), [":2: ", "Did you mean `Europe/Berlin`"]),
        ("[backup]\ncommand = 'curl -u SECRET {file}'".into(), [":2: ", "a list of a program"]),
        ("[backup]\ncommand = ['upload', 'SECRET', '{File}']".into(), [":2: ", "with {file} in one"]),
        (hook("url = 'discord.com/SECRET'"), [":3: `webhooks.kills.url`", "https://"]),
        (hook("url = https://x/SECRET"), [":3: ", "not valid TOML"]),
        (hook("url = 'https://x/SECRET'\nformat = 'slack'"), [":4: ", "\"discord\" or \"json\""]),
    ] {
        let outcome = from_file(text);
        assert!(!format!("{outcome:?}").contains("SECRET"));
        assert_refused(outcome, &phrases);
    }
}

#[test]
fn jobs_webhooks_and_their_long_texts_load_at_their_limits_and_not_one_past() {
    fn job(number: usize, run: &str) -> String {
        format!("[jobs.j{number}]\nat = '0 5 * * *'\nrun = '{run}'\n")
    }
    fn hook(number: usize, url: &str) -> String {
        format!("[webhooks.w{number}]\nkinds = ['death']\nurl = '{url}'\n")
    }
    const URL: &str = "http://127.0.0.1/";
    let check = |most: usize, phrase, file: fn(usize) -> String| {
        from_file(file(most)).unwrap();
        assert_refused(from_file(file(most + 1)), &[phrase]);
    };
    check(100, "100 jobs at most", |count| (0..count).map(|number| job(number, "save")).collect());
    check(16, "16 webhooks at most", |count| (0..count).map(|number| hook(number, URL)).collect());
    check(2000, "`jobs.j0.run`", |bytes| job(0, &format!("{:x<bytes$}", "say ")));
    check(2000, "`webhooks.w0.url`", |bytes| hook(0, &format!("{URL:x<bytes$}")));
    check(2000, "`backup.command`", |bytes| {
        format!("backup.command = ['cp', '{{file}}', '{}']", "x".repeat(bytes))
    });
}
