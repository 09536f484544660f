//! Connections that never say hello.

use lambeer_client::{Cause, CloseCode};
use lambeer_transport::{Driver, Event, Identity, MemoryLink, Options};

use super::map_first::{rough, stall_halfway};
use super::{SERVER, Simulation, path, standard};

/// Makes silent connections, and returns why any of them ended.
fn lurk(sim: &mut Simulation, lurker: &mut Driver<MemoryLink>, count: usize) -> Vec<Cause> {
    let key = Identity::from_seed(7);
    let mut causes = Vec::new();
    (0..count).for_each(|_| _ = lurker.connect(sim.now, SERVER, &key, None).unwrap());
    sim.watch(0.1, |sim| {
        lurker.receive(sim.now);
        lurker.flush(sim.now);
        while let Some(event) = lurker.poll() {
            if let Event::Closed { cause, .. } = event {
                causes.push(cause);
            }
        }
    });
    causes
}

#[test]
fn the_network_with_the_most_gives_way() {
    let mut sim = Simulation::new(standard(), 1);
    let [mut slow, mut greedy] = [1, 2]
        .map(|host| Driver::client(sim.network.link(([192, 0, 2, host], 1).into()), Options::default()));
    assert_eq!(lurk(&mut sim, &mut slow, 1), []);
    assert_eq!(lurk(&mut sim, &mut greedy, 1000), []);
    let causes = lurk(&mut sim, &mut greedy, 33);
    let reason = "too many connections have yet to say hello".to_owned();
    assert_eq!(causes, vec![Cause::Closed { code: CloseCode::Silent as u32, reason }; 10]);

    sim.join("Alice", path(50, 0.0));
    assert_eq!(lurk(&mut sim, &mut slow, 0), []);
}

#[test]
fn a_client_that_waits_for_the_map_counts_among_them() {
    let mut sim = Simulation::new(rough(), 1);
    stall_halfway(&mut sim, "Alice");
    let mut greedy = Driver::client(sim.network.link(([192, 0, 2, 2], 1).into()), Options::default());
    assert_eq!([1000, 23, 1].map(|count| lurk(&mut sim, &mut greedy, count).len()), [0, 0, 1]);
}
