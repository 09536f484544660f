//! Sessions, names and addresses.

use std::time::Duration;

use lambeer_history::{Limits, Session};
use lambeer_sim::history::archive::{Archive, Person, Record};

use super::{DAY, ROOMY, Site, entry, everything, join, key, person, settle, texts};

const HOUR: Duration = Duration::from_secs(3600);

#[test]
fn a_profile_adds_up_sessions_and_keeps_names() {
    let site = Site::new();
    let history = site.open(ROOMY);
    let start = site.now();
    history.append(join(1, "192.0.2.1"));
    site.wait(HOUR);
    history.append(entry("leave", 1, "left"));
    site.wait(HOUR);
    history.append(Record {
        player: Some(Person { name: "renamed".into(), ..person(1) }),
        ..join(1, "192.0.2.1")
    });
    site.wait(HOUR / 2);

    let profile = history.profile(key(1)).unwrap();
    assert_eq!((profile.joins, profile.play_time, profile.first_seen), (2, HOUR * 3 / 2, Some(start)));
    assert_eq!(profile.names, ["renamed", "player-1"]);
    let sessions = [
        Session { joined: start + HOUR * 2, left: None },
        Session { joined: start, left: Some(start + HOUR) },
    ];
    assert_eq!(profile.sessions, sessions);
}

#[test]
fn past_fifty_names_and_addresses_a_key_loses_those_that_it_used_longest_ago() {
    let site = Site::new();
    let history = site.open(ROOMY);
    let address = |number| format!("192.0.2.{number}");
    let visit = |number: u8| {
        let player = Some(Person { name: number.to_string(), ..person(1) });
        history.append(Record { player, ..join(1, &address(number)) });
        site.wait(HOUR);
    };
    let assert_kept = |latest_first: Vec<u8>| {
        assert_eq!(
            history.profile(key(1)).unwrap().names,
            Vec::from_iter(latest_first.iter().map(u8::to_string))
        );
        let seen = history.sightings_around(key(1)).unwrap().into_iter().map(|seen| seen.address);
        assert_eq!(Vec::from_iter(seen), Vec::from_iter(latest_first.into_iter().map(address)));
    };
    (1..=50).for_each(visit);
    assert_kept((1..=50).rev().collect());
    [1, 51].into_iter().for_each(visit);
    assert_kept([51, 1].into_iter().chain((3..=50).rev()).collect());
}

#[test]
fn keys_that_share_an_address_or_an_ipv6_network_are_found_together() {
    let site = Site::new();
    let history = site.open(ROOMY);
    for (player, address) in
        [(1, "192.0.2.1"), (2, "192.0.2.1"), (1, "2001:db8::1"), (3, "2001:db8::2"), (4, "192.0.2.2")]
    {
        history.append(join(player, address));
        site.wait(HOUR);
    }
    let around = history.sightings_around(key(1)).unwrap();
    assert_eq!(around.iter().map(|seen| seen.person.key).collect::<Vec<_>>(), [1, 1, 3, 2].map(key));
    assert_eq!(history.sightings_at("192.0.2.2".parse().unwrap()).unwrap()[0].person, person(4));
}

#[test]
fn an_address_leaves_no_trace_once_it_is_forgotten_or_too_old() {
    let site = Site::new();
    let history = site.open(ROOMY);
    history.append(join(1, "192.0.2.111"));
    history.append(join(2, "192.0.2.222"));
    settle(&history);
    drop(history);
    let history = site.open(ROOMY);
    assert_eq!(history.last_address(key(1)), "192.0.2.111".parse().ok());

    history.forget(key(1));
    settle(&history);
    assert_eq!([site.holds("192.0.2.111"), site.holds("192.0.2.222")], [false, true]);
    assert!(history.last_address(key(1)).is_none() && history.profile(key(1)).unwrap().names.is_empty());
    assert_eq!(history.profile(key(1)).unwrap().sessions, []);

    site.wait(DAY * 30);
    settle(&history);
    assert!(!site.holds("192.0.2.222") && history.last_address(key(2)).is_none());
    assert_eq!(texts(&history, everything()).iter().filter(|text| *text == "joined").count(), 2);
}

#[test]
fn with_no_retention_an_address_is_never_written() {
    let site = Site::new();
    let history = site.open(Limits { keep_addresses: Duration::ZERO, ..ROOMY });
    settle(&history);
    history.append(join(1, "192.0.2.111"));
    settle(&history);
    assert!(site.holds("player-1") && !site.holds("192.0.2.111") && history.last_address(key(1)).is_none());
}
