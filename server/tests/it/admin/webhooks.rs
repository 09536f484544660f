//! Webhooks, against receivers on loopback that the tests answer by hand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use serde_json::Value;

use super::{Player, await_metric, await_status, configured, order};
use crate::process::PATIENCE;

/// Returns a URL, and the body of each request to it with the connection to answer on.
fn mock() -> (String, Receiver<(Value, TcpStream)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/SECRET", listener.local_addr().unwrap());
    let (tell, requests) = mpsc::channel();
    std::thread::spawn(move || {
        listener.incoming().flatten().try_for_each(|stream| {
            let mut reader = BufReader::new(stream);
            let head: Vec<_> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length =
                head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap();
            let body = serde_json::from_reader(reader.by_ref().take(length)).unwrap();
            tell.send((body, reader.into_inner())).map_err(drop)
        })
    });
    (url, requests)
}

fn answer(mut stream: TcpStream, status_and_headers: &str) {
    write!(stream, "HTTP/1.1 {status_and_headers}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        .unwrap();
}

#[tokio::test]
async fn one_that_hangs_or_answers_429_stops_nothing_and_names_stay_text() {
    let [(slow_url, slow), (json_url, json)] = [mock(), mock()];
    let (mut server, _) = configured(&format!(
        "[webhooks.slow]\nurl = '{slow_url}'\nkinds = ['death', 'chat']\n[webhooks.tool]\nurl = '{json_url}'\nkinds = ['death']\nformat = 'json'"
    ));
    let _players =
        [Player::new("**x**").join(&server).await, Player::new("hi @everyone").join(&server).await];
    order(&server, "Kill @all");
    let (first_try, hanging) = slow.recv_timeout(PATIENCE).unwrap();
    assert_eq!(first_try["content"], "\\*\\*x\\*\\* died (cheat)\nhi @\u{200b}everyone died (cheat)");

    // While that one hangs, the other webhook is served and frames go on.
    let (entries, stream) = json.recv_timeout(PATIENCE).unwrap();
    answer(stream, "204 No Content");
    assert!(
        entries["server"] == "Lambeer" && entries["entries"][0]["player"]["name"] == "**x**",
        "{entries}"
    );
    let frame = server.json("status")["frame"].as_u64().unwrap();
    await_status(&server, "frame", |now| now.as_u64().unwrap() > frame + 5);

    // This is longer than the server would wait of its own accord.
    let refused_at = Instant::now();
    answer(hanging, "429 Too Many Requests\r\nRetry-After: 6");
    let error = await_status(&server, "webhook_error", Value::is_string).to_string();
    assert!(error.contains("slow: it answered 429") && !error.contains("SECRET"), "{error}");
    let (second_try, stream) = slow.recv_timeout(PATIENCE).unwrap();
    answer(stream, "204 No Content");
    assert!(second_try == first_try && refused_at.elapsed().as_secs() >= 6);
    await_status(&server, "webhook_error", Value::is_null);
    await_metric(&server, "lambeer_webhook_failures_total{webhook=\"slow\"}", 1.0);

    order(&server, "say Goodbye");
    order(&server, "stop");
    let (last, stream) = slow.recv_timeout(PATIENCE).unwrap();
    answer(stream, "204 No Content");
    assert_eq!((&last["content"], server.exit_code()), (&"The server\\: Goodbye".into(), Some(0)));
}

#[test]
fn mending_a_wrong_url_loses_nothing_and_no_redirect_is_followed() {
    let [(wrong_url, wrong), (right_url, right)] = [mock(), mock()];
    let webhook = |url: &str| format!("[webhooks.news]\nurl = '{url}'\nkinds = ['server']");
    let (server, file) = configured(&webhook(&wrong_url));
    answer(
        wrong.recv_timeout(PATIENCE).unwrap().1,
        &format!("307 Temporary Redirect\r\nLocation: {right_url}"),
    );
    assert!(await_status(&server, "webhook_error", Value::is_string).to_string().contains("307"));
    assert!(right.try_recv().is_err());

    std::fs::write(file, webhook(&right_url)).unwrap();
    let reply = server.command("reload");
    assert!(reply.contains("webhooks.news.url") && !reply.contains("SECRET"), "{reply}");
    assert_eq!(right.recv_timeout(PATIENCE).unwrap().0["content"], "The server started");
}
