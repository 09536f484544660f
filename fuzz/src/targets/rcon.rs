//! An admin's bytes, into an RCON or a WebRCON connection.

use lambeer_rcon::{MAX_BODY_BYTES, Request, Server};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Target, script, steps};

pub(super) const TARGET: Target = Target { name: "rcon", run, seeds };
pub(super) const WEB: Target = Target { name: "webrcon", run: run_web, seeds: web_seeds };

const PASSWORD: &[u8] = b"sesame";

/// Returns how many commands ran, and all that the server sent. `piece_bytes` says how much the connection carries at a time.
fn converse(parts: &[&[u8]], piece_bytes: u8) -> (u32, Vec<u8>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
    let mut replies = Vec::new();
    let mut commands = 0;
    runtime.unwrap().block_on(async {
        let (requests, mut orders) = tokio::sync::mpsc::channel::<Request>(1);
        let mut server = Server::new(vec![String::from_utf8_lossy(PASSWORD).into()], requests);
        let (ours, theirs) = tokio::io::duplex(usize::from(piece_bytes).pow(2) + 1);
        server.admit(theirs, ([127, 0, 0, 1], 1).into());
        let (mut reader, mut writer) = tokio::io::split(ours);
        let send = async {
            for part in parts {
                writer.write_all(part).await?;
                // Time is paused, so this lasts only until the server has nothing left to do.
                tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            }
            writer.shutdown().await
        };
        let echo = async {
            while let Some(Request { line, reply, .. }) = orders.recv().await {
                assert!(!line.trim().is_empty() && !line.contains('\0'));
                commands += 1;
                reply.send(line.repeat(3)).ok();
            }
        };
        tokio::select! {
            biased;
            () = echo => {}
            _ = async { tokio::join!(send, reader.read_to_end(&mut replies)) } => {}
        }
    });
    (commands, replies)
}

fn run(input: &[u8]) -> bool {
    let Some((piece_bytes, input)) = input.split_first().filter(|(_, rest)| !rest.starts_with(b"GET "))
    else {
        return false;
    };
    let (commands, replies) = converse(&[input], *piece_bytes);
    assert!(commands == 0 || input[12..].starts_with(PASSWORD), "a command ran without a login");
    let mut rest = &replies[..];
    while let Some((size, after)) = rest.split_first_chunk() {
        let (packet, after) = after.split_at(u32::from_le_bytes(*size) as usize);
        assert!(packet.len() <= MAX_BODY_BYTES + 10 && packet.ends_with(&[0, 0]));
        rest = after;
    }
    commands > 0
}

fn seeds() -> Vec<Vec<u8>> {
    let packet = |kind: u32, body: &[u8]| {
        [[body.len() as u32 + 10, 7, kind].map(u32::to_le_bytes).as_flattened(), body, &[0, 0]].concat()
    };
    let long = "玩".repeat(500);
    vec![
        [vec![2], packet(3, PASSWORD), packet(2, b"status"), packet(0, b"")].concat(),
        [vec![200], packet(3, PASSWORD), packet(2, long.as_bytes())].concat(),
    ]
}

/// The first step is what follows `GET `. Each other is a WebSocket frame's first byte and its contents.
fn run_web(input: &[u8]) -> bool {
    let mut steps = steps(input);
    let Some((piece_bytes, request)) = steps.next() else { return false };
    let mut frames = Vec::new();
    for (first, contents) in steps {
        // A client's frames are masked, and a mask of zeros changes nothing.
        frames.extend(
            [&[first, 0x80 | 126][..], &(contents.len() as u16).to_be_bytes(), &[0; 4], contents].concat(),
        );
    }
    let (commands, _) = converse(&[&[b"GET ", request].concat(), &frames], piece_bytes);
    let path = request.split(|byte| *byte == b' ').next().unwrap_or_default();
    assert!(
        commands == 0 || path.ends_with(PASSWORD) || path.contains(&b'%') || path.contains(&b'#'),
        "a command ran without a login"
    );
    commands > 0
}

fn web_seeds() -> Vec<Vec<u8>> {
    let request = "/sesame HTTP/1.1\r\nHost: localhost:1\r\nOrigin: http://localhost:1\r\nConnection: Upgrade\r\n\
                   Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    let command = r#"{"Identifier": 1, "Message": "status", "Name": "WebRcon"}"#;
    vec![script([(200, request.into()), (0x89, vec![]), (0x81, command.into())])]
}
