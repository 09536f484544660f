//! WebRCON, and accounts that change while clients are logged in.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use lambeer_rcon::{Event, Feed, Login, Logins, MAX_FAILURES, STALL_TIMEOUT, Server};
use serde_json::{Value, json};
use tokio::io::DuplexStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::harness::{HOME, PASSWORD, Peer, echo_game};

/// [`PASSWORD`], as it is written in an address.
const IN_A_PATH: &str = "p%C3%A4ssword";

struct Port {
    server: Server,
    logins: Arc<Logins>,
    feed: Feed,
}

fn accounts() -> BTreeMap<usize, Login> {
    let login =
        |password: &str, event_kinds| Login { password: password.into(), event_kinds, ..Login::default() };
    [(1, login(PASSWORD, vec!["chat", "sanction"])), (2, login("only/looking?", vec!["chat"]))].into()
}

impl Port {
    fn new() -> Self {
        let logins = Arc::new(Logins::new(Vec::new()));
        logins.replace(accounts());
        let feed = Feed::default();
        Self { server: Server::sharing(logins.clone(), feed.clone(), echo_game()), logins, feed }
    }

    async fn try_open(&mut self, path: &str, origin: Option<&str>) -> Option<Socket> {
        let mut request = format!("ws://127.0.0.1:27015/{path}").into_client_request().unwrap();
        if let Some(origin) = origin {
            request.headers_mut().insert("origin", origin.parse().unwrap());
        }
        let stream = Peer::connect(&mut self.server, HOME).0;
        client_async(request, stream).await.ok().map(|(socket, _)| Socket(socket))
    }

    async fn open(&mut self, path: &str) -> Socket {
        self.try_open(path, None).await.expect("the login is accepted")
    }

    fn publish(&self, kind: &str, message: &str) {
        self.feed.publish(|| Event { kind: kind.into(), is_chat: kind == "chat", message: message.into() });
    }
}

struct Socket(WebSocketStream<DuplexStream>);

impl Socket {
    async fn send(&mut self, text: impl ToString) {
        self.0.send(Message::text(text.to_string())).await.unwrap();
    }

    /// Returns the `Identifier`, `Type` and `Message` of the next message, or null once the server has hung up.
    async fn next(&mut self) -> Value {
        let Some(Ok(Message::Text(text))) = self.0.next().await else { return Value::Null };
        let message: Value = serde_json::from_str(&text).unwrap();
        json!([message["Identifier"], message["Type"], message["Message"]])
    }
}

#[tokio::test(start_paused = true)]
async fn a_command_is_answered_under_its_identifier_and_nonsense_is_explained() {
    let mut port = Port::new();
    let mut socket = port.open(IN_A_PATH).await;
    for nonsense in ["status", "{}", r#"{"Identifier": "x", "Message": "status"}"#, "[[[["] {
        socket.send(nonsense).await;
        assert_eq!(socket.next().await[1], "Error", "{nonsense}");
    }
    for identifier in [7, -1] {
        socket.send(json!({ "Identifier": identifier, "Message": "say \"玩家\"", "Name": "WebRcon" })).await;
        assert_eq!(socket.next().await, json!([identifier, "Generic", "say \"玩家\""]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_of_over_32_kib_closes_the_connection() {
    let mut port = Port::new();
    let mut socket = port.open(IN_A_PATH).await;
    let padded = |bytes| format!("{:bytes$}", r#"{"Identifier": 7, "Message": "status"}"#);
    socket.send(padded(32 * 1024)).await;
    assert_eq!(socket.next().await, json!([7, "Generic", "status"]));
    socket.0.send(Message::text(padded(32 * 1024 + 1))).await.ok();
    assert_eq!(socket.next().await, Value::Null);
}

#[tokio::test(start_paused = true)]
async fn each_account_is_told_of_the_events_that_its_role_may_see() {
    let mut port = Port::new();
    let mut owner = port.open(IN_A_PATH).await;
    let mut viewer = port.open("only/looking?").await;
    port.publish("sanction", "banned");
    port.publish("chat", "{}");
    assert_eq!(
        [owner.next().await, owner.next().await],
        [json!([0, "Generic", "banned"]), json!([0, "Chat", "{}"])]
    );
    assert_eq!(viewer.next().await, json!([0, "Chat", "{}"]));
}

#[tokio::test(start_paused = true)]
async fn a_listener_that_falls_behind_is_told_and_one_that_stops_reading_is_dropped() {
    let mut port = Port::new();
    let mut socket = port.open(IN_A_PATH).await;
    (0..1030).for_each(|_| port.publish("chat", "{}"));
    assert_eq!(socket.next().await, json!([0, "Warning", "6 events were skipped; `history` has them"]));

    tokio::time::sleep(STALL_TIMEOUT * 2).await;
    let mut received = 0;
    while !socket.next().await.is_null() {
        received += 1;
    }
    assert!(received < 1024);
}

#[tokio::test(start_paused = true)]
async fn wrong_passwords_count_against_both_protocols_unless_another_sites_page_sent_them() {
    for (origin, locks_out) in
        [(None, true), (Some("http://127.0.0.1:27015"), true), (Some("https://other.example"), false)]
    {
        let mut port = Port::new();
        for _ in 0..MAX_FAILURES {
            assert!(port.try_open("guess", origin).await.is_none());
        }
        assert!(port.try_open(IN_A_PATH, origin).await.is_none(), "{origin:?}");
        assert_eq!(
            Peer::try_login(&mut port.server, HOME, PASSWORD).await.is_none(),
            locks_out,
            "{origin:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_handshake_that_never_ends_is_closed() {
    let mut port = Port::new();
    let mut peer = Peer::connect(&mut port.server, HOME);
    peer.send("GET /guess HTTP/1.1\r\n").await;
    assert!(peer.closes_within(STALL_TIMEOUT * 2).await);
}

#[tokio::test(start_paused = true)]
async fn removing_an_account_logs_it_out_of_both_protocols_and_nobody_else() {
    let mut port = Port::new();
    let mut source = Peer::admin(&mut port.server).await;
    let mut web = port.open(IN_A_PATH).await;
    let mut other = port.open("only/looking?").await;
    port.logins.replace(accounts().split_off(&2));

    assert!(source.is_closed().await && web.next().await.is_null());
    assert!(port.try_open(IN_A_PATH, None).await.is_none());
    other.send(json!({ "Identifier": 1, "Message": "status" })).await;
    assert_eq!(other.next().await[2], "status");
}
