//! What is accepted, and which source wins.

use proptest::prelude::*;

use crate::*;

fn defaults() -> Settings {
    Settings::load(&Sources::default()).unwrap()
}

#[test]
fn the_defaults_are_as_documented() {
    let Settings {
        game,
        rcon,
        http,
        query,
        world,
        backup,
        history,
        journal,
        modules,
        log,
        rules,
        schedule,
        jobs,
        webhooks,
    } = defaults();
    assert_eq!((history.max_mb, history.keep_days, history.address_days), (1000, 90, 30));
    assert_eq!((journal.max_mb, journal.keep, game.snapshot_bytes), (0, 5, 590));
    assert_eq!((backup.every_s, backup.keep), (3600, 24));
    let binds = [game.bind, rcon.bind, http.bind, query.bind].map(|bind| bind.to_string());
    assert_eq!(binds, ["0.0.0.0:7777", "127.0.0.1:27015", "127.0.0.1:7780", "0.0.0.0:27015"]);
    assert_eq!((&*game.name, game.max_players, game.tick_rate), ("Lambeer", 60, 30));
    assert_eq!((game.max_characters, game.view_distance_m, game.certificate), (100_000, 200.0, None));
    assert_eq!((rcon.password, rcon.cheats, rcon.page_bytes), (None, true, 4000));
    assert_eq!((&*world.map, world.seed, log.level), ("island", 1, tracing::Level::INFO));
    assert_eq!((game.queue, schedule.time_zone.iana_name()), (0, Some("UTC")));
    assert!(jobs.is_empty() && webhooks.is_empty() && backup.command.is_empty());
    assert!(modules.disabled.is_empty() && rules.is_empty());
}

#[test]
fn every_preset_loads_and_hands_over_its_rules() {
    for (name, text) in lambeer_configs::PRESETS {
        let settings =
            Settings::load(&Sources { presets: vec![name.to_string()], ..Sources::default() }).unwrap();
        let has_rules = text.parse::<toml::Table>().unwrap().contains_key("rules");
        let origins: Vec<_> = settings.rules.into_iter().map(|layer| layer.origin).collect();
        assert_eq!(origins, Vec::from_iter(has_rules.then(|| format!("preset {name}"))));
    }
}

#[test]
fn later_sources_win_key_by_key() {
    let (mut sources, _folder) = with_file("[game]\nname = 'File'\nmax_players = 1\ntick_rate = 21");
    sources.environment = vec![
        ("LAMBEER_GAME__MAX_PLAYERS".into(), "2".into()),
        ("LAMBEER_GAME__TICK_RATE".into(), "22".into()),
    ];
    sources.sets = vec!["game.tick_rate=23".into(), "game.tick_rate=24".into()];
    let game = Settings::load(&sources).unwrap().game;
    assert_eq!((&*game.name, game.max_players, game.tick_rate, game.bind.port()), ("File", 2, 24, 7777));
}

#[test]
fn blank_and_foreign_variables_are_ignored() {
    for (name, value) in [("LAMBEER_GAME__NAME", " "), ("LAMBEER_SERVICE_HOST", "x"), ("OTHER__NAME", "x")] {
        assert_eq!(from_variable(name, value).unwrap(), defaults());
    }
}

#[test]
fn the_key_decides_the_type_of_bare_text() {
    for password in ["007", "true", "1e3", "a=b", "\"quoted\"", " spaced "] {
        assert_eq!(
            from_variable("LAMBEER_RCON__PASSWORD", password).unwrap().rcon.password.unwrap(),
            password
        );
        assert_eq!(from_set(&format!("rcon.password={password}")).unwrap().rcon.password.unwrap(), password);
    }
    assert_eq!(from_set("rcon.password=").unwrap().rcon.password, None);
    assert_eq!(from_set("game.name=1.50").unwrap().game.name, "1.50");
    assert_eq!(from_set("game.name=\"A b\"").unwrap().game.name, "A b");
    assert_eq!(from_set("game.view_distance_m=50.5").unwrap().game.view_distance_m, 50.5);
    assert_eq!(from_set("world.seed=18446744073709551615").unwrap().world.seed, u64::MAX);
    assert_eq!(from_set("game.bind=localhost:7").unwrap().game.bind.to_string(), "127.0.0.1:7");
    assert!(!from_set("rcon.cheats=False").unwrap().rcon.cheats);
}

#[test]
fn a_list_has_three_spellings_and_replaces_an_earlier_one() {
    for (text, names) in [("a, b", &["a", "b"][..]), (r#"["a","b"]"#, &["a", "b"]), ("[]", &[])] {
        let (mut sources, _folder) = with_file("modules.disabled = ['x', 'y', 'z']");
        sources.environment = vec![("LAMBEER_MODULES__DISABLED".into(), text.into())];
        assert_eq!(Settings::load(&sources).unwrap().modules.disabled, names);
    }
}

#[test]
fn paths_in_a_file_are_relative_to_it() {
    let (mut sources, folder) = with_file("game.certificate = 'c.pem'\nworld.map = 'maps/mine'");
    sources.sets = vec!["game.key=k.pem".into()];
    let settings = Settings::load(&sources).unwrap();
    assert_eq!(settings.game.certificate.unwrap(), folder.path().join("c.pem"));
    assert_eq!(settings.game.key.unwrap().to_str(), Some("k.pem"));
    assert_eq!(Some(&*settings.world.map), folder.path().join("maps/mine").to_str());
    assert_eq!(from_file("world.map = 'flat'").unwrap().world.map, "flat");
}

#[test]
fn a_file_saved_on_windows_works() {
    assert_eq!(from_file("\u{FEFF}[game]\r\nname = \"Größe\"\r\n").unwrap().game.name, "Größe");
}

#[test]
fn rules_are_handed_over_unmerged_and_in_order() {
    let text = "[game]\nname = 'x'\n[rules.survival]\nx = 1\n";
    let (mut sources, _folder) = with_file(text);
    sources.environment = vec![("LAMBEER_RULES__SURVIVAL__X".into(), "2.5".into())];
    sources.sets = vec!["rules.survival.x=10m".into()];
    let rules = Settings::load(&sources).unwrap().rules;
    let expected = [
        (sources.file.as_ref().unwrap().to_str().unwrap(), text),
        ("LAMBEER_RULES__SURVIVAL__X", "rules.survival.x = 2.5"),
        ("--set rules.survival.x", "rules.survival.x = \"10m\""),
    ];
    assert_eq!(rules.iter().map(|layer| (&*layer.origin, &*layer.text)).collect::<Vec<_>>(), expected);
}

proptest! {
    #[test]
    fn any_rule_value_becomes_one_line_of_toml(value in "(?s).{0,20}") {
        let text = from_set(&format!("rules.a.b={value}")).unwrap().rules.remove(0).text;
        prop_assert!(!text.contains('\n') && text.parse::<toml::Table>().is_ok(), "{text}");
    }
}

#[test]
fn a_webhook_can_take_its_url_from_the_environment_and_never_shows_it() {
    let (mut sources, _folder) = with_file("[webhooks.Kills]\nkinds = ['Death']");
    sources.environment.push(("LAMBEER_WEBHOOKS__KILLS__URL".into(), "https://example.com/SECRET".into()));
    let (settings, explained) = Settings::load_explained(&sources).unwrap();
    let webhook = &settings.webhooks["Kills"];
    assert_eq!(
        (&*webhook.url, &webhook.kinds[..]),
        ("https://example.com/SECRET", &["death".to_owned()][..])
    );
    let shown: Vec<_> = explained.iter().map(|setting| setting.shown()).collect();
    assert!(!format!("{settings:?} {shown:?}").contains("SECRET"));
}

#[test]
fn a_tool_works_with_a_webhooks_variable_and_without_its_file() {
    let environment = vec![("LAMBEER_WEBHOOKS__KILLS__URL".into(), "https://example.com/SECRET".into())];
    let sources = Sources { environment, ..Sources::default() };
    assert!(Settings::load(&sources).unwrap_err().to_string().contains("kinds"));
    assert!(Settings::load_for_tool(&sources).is_ok());
}
