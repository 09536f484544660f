//! A hidden body is already there when it can first be seen, at 200 ms and 2% loss.

use lambeer_client::messages::Interact;
use lambeer_client::{Gait, Input, Sight, Stance, Vec3};
use lambeer_sim::Blueprint;
use lambeer_testkit::Arrange;

use super::{Client, Simulation, ahead, path, standard};

/// Alice, who is not sent Bob at first.
struct Ambush {
    sim: Simulation,
    alice: Client,
    bob: Client,
    /// Where he is, and how tall.
    bob_at: (Vec3, f32),
}

impl Ambush {
    fn new(rules: Blueprint, seed: u64, alice_at: [f32; 2], [x, z]: [f32; 2], stance: Stance) -> Self {
        let mut sim = Simulation::new(rules, seed);
        let alice = sim.join("Alice", path(200, 0.02));
        let bob = sim.join("Bob", path(20, 0.0));
        sim.session(bob).set_input(Input { stance, yaw: 32_768, ..Input::default() });
        sim.command(&format!("Teleport {} 0 {} Alice", alice_at[0], alice_at[1]));
        sim.command(&format!("Teleport {x} 0 {z} Bob"));
        // Each seed starts at another point of the server's turns.
        sim.run(3.0 + seed as f64 * 0.07);
        Self { sim, alice, bob, bob_at: (Vec3::new(x, 0.0, z), stance.height_m()) }
    }

    /// Returns whether any of Alice's cameras, as she predicts them, has a line to Bob's outline.
    fn can_see(&mut self) -> bool {
        let (feet, height_m) = self.bob_at;
        let alice = self.sim.session(self.alice);
        let (geometry, motion) = (alice.geometry().unwrap(), alice.motion().unwrap());
        let shoulders = [true, false].map(|left| Sight::new(geometry, motion, &alice.input(), left).origin);
        let outline =
            [(0.0, 1.0), (-0.31, 0.7), (0.31, 0.7)].map(|(x, up)| feet + Vec3::new(x, up * height_m, 0.0));
        let mut cameras = shoulders.into_iter().chain([motion.eye()]);
        cameras.any(|camera| outline.iter().any(|point| geometry.in_sight(camera, *point)))
    }

    #[track_caller]
    fn run_until_seen(&mut self) {
        assert!(!self.can_see() && self.sim.drawn(self.alice, self.bob).is_none(), "he starts hidden");
        for _ in 0..1000 {
            self.sim.step();
            if self.can_see() {
                return assert!(
                    self.sim.drawn(self.alice, self.bob).is_some(),
                    "he is in sight, and not there"
                );
            }
        }
        panic!("he never came into sight");
    }
}

#[test]
fn sprinting_round_a_corner_from_a_standstill_with_the_camera_over_either_shoulder() {
    for seed in 0..12 {
        let side = if seed % 2 == 0 { 1.0 } else { -1.0 };
        let rules = standard().solid([-5.0, 0.0, -1.2], [5.0, 4.0, -1.0]);
        let mut ambush = Ambush::new(rules, seed, [side * 1.2, 0.0], [0.0, -30.0], Stance::Standing);
        let strafe = Input { forward: 0, right: (side * 127.0) as i8, ..ahead(Gait::Sprint, 0.0) };
        ambush.sim.session(ambush.alice).set_input(strafe);
        ambush.run_until_seen();
        // The eye would have to pass the corner at 5 m.
        assert!(ambush.sim.session(ambush.alice).motion().unwrap().position.x.abs() < 5.0);
    }
}

#[test]
fn running_up_steps_to_where_a_head_shows_above_a_crate() {
    for seed in 0..4 {
        let step = |rules: Blueprint, step: u8| {
            rules.solid([5.0 + f32::from(step), 0.0, -1.0], [30.0, 0.35 * f32::from(step), 1.0])
        };
        let rules = (1..=14).fold(standard(), step).solid([-4.0, 0.0, -38.5], [4.0, 1.35, -37.5]);
        let mut ambush = Ambush::new(rules, seed, [0.0, 0.0], [0.0, -40.0], Stance::Crouched);
        ambush.sim.session(ambush.alice).set_input(ahead(Gait::Sprint, -90.0));
        ambush.run_until_seen();
    }
}

#[test]
fn a_body_that_stands_up_or_creeps_out_from_behind_a_crate() {
    for seed in 0..8 {
        let rules = standard().solid([-3.0, 0.0, -39.2], [3.0, 1.6, -39.0]);
        let mut ambush = Ambush::new(rules, seed, [0.0, 0.0], [0.0, -40.0], Stance::Crouched);
        let Ambush { sim, alice, bob, .. } = &mut ambush;
        assert!(sim.drawn(*alice, *bob).is_none());
        let stands = seed % 2 == 0;
        let stance = if stands { Stance::Standing } else { Stance::Crouched };
        sim.session(*bob).set_input(Input {
            right: if stands { 0 } else { 127 },
            stance,
            ..Input::default()
        });
        sim.until(|sim| sim.drawn(*alice, *bob).is_some());

        let now = sim.now;
        let session = sim.session(*alice);
        let (entity, drawn) = session.others(now).next().unwrap();
        assert!(session.view_frame(now) <= entity.updated_at().into(), "it came before its moment was drawn");
        assert!(drawn.position.x < 2.6, "{drawn:?}");
    }
}

#[test]
fn a_door_that_opens() {
    for seed in 0..8 {
        let mut ambush = Ambush::new(standard(), seed, [100.0, -20.0], [100.0, 8.0], Stance::Standing);
        ambush.sim.command("Base hut 100 0 Bob");
        ambush.sim.command("Teleport 100 0.2 0 Bob");
        ambush.bob_at.0 = Vec3::new(100.0, 0.2, 0.0);
        ambush.sim.run(3.0);
        let bob = ambush.sim.session(ambush.bob);
        let (thing, _) = bob.nearest_thing(|kind, _| kind == "door").unwrap();
        bob.act(&Interact { thing }).unwrap();
        ambush.run_until_seen();
    }
}
