//! Aiming and attacking, from what this client draws.

use std::time::Instant;

use lambeer_motion::{BodyPart, Hitboxes, Sight, Sighting};
use lambeer_wire::messages::{Armoury, Attack, Camera, Command, Hand, Strike};

use crate::{ActionError, EntityId, Input, Session, Vec3};

impl Session {
    /// Presses an attack at what is under the crosshair at `now`.
    pub fn attack(&mut self, now: Instant, hand: Hand, strike: Strike) -> Result<(), ActionError> {
        let look = self.input();
        let view = (self.view_frame(now) * 256.0).round() as u64;
        if let Some(sight) = self.sight() {
            // An older server does not take it, and works the camera out for itself.
            self.act(&Camera { position: sight.origin.into() }).ok();
        }
        self.attack_look = Some(look);
        self.act(&Attack { hand, strike, yaw: look.yaw, pitch: look.pitch, view })
    }

    /// Holds or releases a trigger. A held one keeps an automatic weapon firing.
    pub fn hold_trigger(&mut self, hand: Hand, held: bool) {
        self.set_button(hand.trigger(), held);
    }

    /// Puts the camera over the left shoulder, or the right.
    pub fn set_left_shoulder(&mut self, left: bool) {
        self.set_button(Command::LEFT_SHOULDER, left);
    }

    /// Returns the line under the crosshair, before recoil. The camera belongs on it.
    pub fn sight(&self) -> Option<Sight> {
        let left_shoulder = self.buttons & Command::LEFT_SHOULDER != 0;
        Some(Sight::new(self.geometry()?, &self.aiming_motion()?, &self.input(), left_shoulder))
    }

    /// Turns the view so that the crosshair is on a point.
    ///
    /// A new aim or stance moves the camera with the next [tick](Session::tick), so call this after that.
    pub fn look_at(&mut self, point: Vec3) {
        // The camera swings round the body as it turns, so the answer is approached in steps.
        for _ in 0..6 {
            let Some(sight) = self.sight() else { return };
            let input = looking(self.input(), point - sight.origin);
            if input == self.input() {
                return;
            }
            self.set_input(input);
        }
    }

    /// Turns the view so that a swing goes through a point. A swing starts at the eye, and not at the camera, which at
    /// arm's length is the difference between a head and a chest.
    pub fn swing_toward(&mut self, point: Vec3) {
        if let Some(eye) = self.motion().map(|motion| motion.eye()) {
            self.set_input(looking(self.input(), point - eye));
        }
    }

    /// Returns the middle of the best place to hit a body as it is drawn at `now`: a weak point that is open, or else
    /// its head.
    pub fn weak_spot(&self, now: Instant, body: u32) -> Option<Vec3> {
        let frame = self.view_frame(now);
        let entity = self.mirror().entity(EntityId::Actor(body))?;
        let drawn = entity.placement_at(frame);
        let doing = drawn.pose.doing();
        let hitboxes = self.mirror().shaped(entity, drawn.hitboxes());
        let species = self.mirror().species(entity);
        let open = species
            .and_then(|(_, species)| species.hitboxes.iter().position(|it| it.open_while == Some(doing)));
        Some(open.map_or_else(|| hitboxes.center(BodyPart::Head), |hitbox| hitboxes.center_of(hitbox)))
    }

    /// Returns the living bodies in range, of players and of creatures, by id, as they are drawn at `now`.
    pub fn bodies(&self, now: Instant) -> impl Iterator<Item = (u32, Hitboxes)> {
        let frame = self.view_frame(now);
        self.mirror().entities().filter_map(move |entity| {
            let EntityId::Actor(id) = entity.id() else { return None };
            Some(entity.placement_at(frame))
                .filter(|drawn| drawn.pose.is_alive())
                .map(|drawn| (id, self.mirror().shaped(entity, drawn.hitboxes())))
        })
    }

    /// Returns what is under the crosshair at `now`, within `range_m`.
    pub fn sighted(&self, now: Instant, range_m: f32) -> Option<Sighting<u32>> {
        // Of two bodies that stand in the very same place, the server takes the one with the lower id.
        let mut bodies: Vec<_> = self.bodies(now).collect();
        bodies.sort_unstable_by_key(|(id, _)| *id);
        let sight = self.sight()?;
        let own = self.mirror().ride().map(|ride| ride.thing);
        let others = self.vehicles(now).filter(|(id, ..)| Some(*id) != own);
        let hulls = others.map(|(id, chassis, drawn)| (id, chassis.hull(&drawn)));
        Some(sight.among_hulls(sight.trace(self.geometry()?, bodies, range_m, 0.0), hulls, range_m))
    }

    /// Returns the recoil pattern of what a hand holds, attachments included, and the pause that ends a burst: what a
    /// [`Burst`](crate::Burst) needs to predict the next shot. Bloom cannot be predicted.
    pub fn recoil_pattern(&self, hand: Hand) -> Option<(Vec<[f32; 2]>, f32)> {
        let inventory = self.mirror().inventory();
        let armoury = self.mirror().state::<Armoury>()?;
        let gun = inventory.slot(hand.slot())?;
        let weapon = armoury.weapons.iter().find(|weapon| weapon.kind == gun.kind)?;
        let fitted =
            inventory.kind(gun.kind)?.holds.iter().flat_map(|(name, ..)| inventory.inside(gun.id, name));
        let scales =
            fitted.filter_map(|item| armoury.attachments.iter().find(|(kind, _)| *kind == item.kind));
        let scale: f32 = scales.map(|(_, scale)| scale).product();
        Some((
            weapon.recoil.iter().map(|step| step.map(|degrees| degrees * scale)).collect(),
            weapon.settle_s,
        ))
    }

    fn set_button(&mut self, button: u16, down: bool) {
        self.buttons = if down { self.buttons | button } else { self.buttons & !button };
    }
}

/// Returns the same input, turned to look along a line.
fn looking(mut input: Input, along: Vec3) -> Input {
    input.set_look(
        (-along.x).atan2(-along.z).to_degrees(),
        along.y.atan2(along.with_y(0.0).length()).to_degrees(),
    );
    input
}
