//! A builder: it finds a free place, builds a locked hut with a box in it, and mends what raiders break.

use std::time::Instant;

use lambeer_client::messages::{Alteration, Destination, MoveItem, SetCode};
use lambeer_client::view::{self, Preview};
use lambeer_client::{Gait, Input, Stance, Vec2, Vec3};

use super::context::Context;
use super::path_follower::{PathFollower, Progress};

/// What a builder sets its locks to. A raider tries anything else.
pub(super) const CODE: u16 = 2468;

/// Each piece of the hut, in order, and how far east and south of its middle the builder points to place it.
const HUT: [(&str, [f32; 2]); 8] = [
    ("wall", [-1.4, 0.0]),
    ("wall", [0.0, 1.4]),
    ("wall", [1.4, 0.0]),
    ("doorway", [0.0, -1.4]),
    ("door", [0.0, -1.4]),
    ("floor", [0.0, 0.0]),
    ("box", [1.0, 1.0]),
    ("claim_post", [-1.0, 1.0]),
];

/// A builder this far from its hut, as after a teleport, starts another.
const ASTRAY_M: f32 = 8.0;

#[derive(Default)]
pub(super) struct Builder {
    /// The middle of its foundation, once it has placed one.
    site: Option<Vec3>,
    walk: Option<PathFollower>,
    next_at: Option<Instant>,
    is_finished: bool,
}

impl Builder {
    /// Returns whether it has a hut, which it would rather stay in than flee from.
    pub(super) fn is_at_home(&self) -> bool {
        self.site.is_some()
    }

    /// Returns whether it is at work. Until it has found a place, it should roam.
    pub(super) fn run(&mut self, cx: &mut Context) -> bool {
        if self.walk.as_mut().is_some_and(|walk| walk.steer(cx.session, cx.here, cx.now) == Progress::Going) {
            return true;
        }
        self.walk = None;
        if self.next_at.is_none_or(|at| cx.now >= at) {
            self.next_at = Some(cx.in_ms(400..600));
            match self.site {
                _ if cx.session.mirror().inventory().all_of("Hammer").next().is_none() => {}
                _ if !cx.session.is_building() => _ = cx.session.set_build_mode(true),
                None => self.found(cx),
                Some(site) => self.work(cx, site),
            }
        }
        self.is_at_home()
    }

    fn found(&mut self, cx: &mut Context) {
        // It points behind itself, since it is walking and could be in the way by the time that the server hears.
        let behind = cx.here - cx.session.input().heading() * 3.0;
        let Some(preview) = allowed(cx, "foundation", behind).filter(|it| it.piece.structure == 0) else {
            return;
        };
        cx.session.set_input(Input { forward: 0, right: 0, ..cx.session.input() });
        cx.session.act(&preview.action).ok();
        self.site = Some(preview.piece.position);
    }

    fn work(&mut self, cx: &mut Context, site: Vec3) {
        let nearest = view::structures_near(cx.session, ASTRAY_M).into_iter().next();
        let hut = nearest.and_then(|(id, _)| view::structure(cx.session, id));
        let Some(hut) =
            hut.filter(|hut| hut.pieces.first().is_some_and(|it| it.position.distance(site) < 0.1))
        else {
            cx.shared.huts.remove(&cx.number);
            return *self = Self::default();
        };
        if cx.here.distance(site) > 0.6 {
            return self.walk = Some(PathFollower::new(vec![site], Gait::Walk, Stance::Standing));
        }
        let grades = view::grades(cx.session);
        let missing = HUT.iter().find_map(|(kind, [x, z])| allowed(cx, kind, site + Vec3::new(*x, 0.0, *z)));
        let damaged = hut.pieces.iter().find(|piece| piece.health < grades[usize::from(piece.grade)].health);
        let things = view::things(cx.session, cx.now);
        let own = |kind| things.iter().find(|thing| thing.kind == kind && thing.is_in_reach);
        let unlocked = own("door").filter(|door| door.fields.iter().all(|field| field.key != "has_lock"));
        let carried = |kind| cx.session.mirror().inventory().all_of(kind).next().map(|item| item.id);
        let sent = match (missing, unlocked, own("box").zip(carried("Cloth")), damaged) {
            // It waits before it rebuilds, or no raider would ever get in.
            (Some(_), ..) if std::mem::take(&mut self.is_finished) => {
                return self.next_at = Some(cx.in_ms(15_000..25_000));
            }
            (Some(preview), ..) => cx.session.act(&preview.action),
            _ if hut.pieces[0].grade == 0 && carried("Stone").is_some() => {
                cx.session.act(&hut.pieces[0].alter(Alteration::Upgrade(1)))
            }
            (_, Some(door), ..) if carried("CodeLock").is_some() => {
                cx.session.act(&SetCode { thing: door.id, code: CODE.to_string() })
            }
            (_, _, Some((chest, item)), _) => {
                cx.session.act(&MoveItem { item, count: 1, to: Destination::Thing(chest.id) })
            }
            (.., Some(piece)) => {
                self.next_at = Some(cx.in_ms(5000..8000));
                cx.session.act(&piece.alter(Alteration::Repair))
            }
            _ if own("box").is_some() => {
                self.is_finished = true;
                cx.shared.huts.insert(cx.number, site);
                Ok(())
            }
            _ => Ok(()),
        };
        sent.ok();
    }
}

/// Returns the preview of a piece, if the server would take it.
fn allowed(cx: &Context, kind: &str, at: Vec3) -> Option<Preview> {
    view::preview(cx.session, kind, Vec2::new(at.x, at.z), 0.0, cx.now).filter(|it| it.refusal.is_none())
}
