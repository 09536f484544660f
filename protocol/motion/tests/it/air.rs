use lambeer_motion::*;

use crate::rig::*;

fn fall_m(rig: &mut Rig, input: Input) -> f32 {
    (0..2000).find_map(|_| rig.tick(input).fell_m).expect("the body lands")
}

#[test]
fn a_jump_is_as_high_at_any_tick_rate_unless_the_head_bumps() {
    for hz in RATES_HZ {
        for (ceiling_y, height_m) in [(5.0, 3.4 * 3.4 / (2.0 * 9.81)), (2.0, 0.2)] {
            let mut rig = Rig::among(&[barrier(-1.0, 2.0, ceiling_y, 6.0)]).at_hz(hz);
            assert!(rig.tick(jumping(Input::default())).jumped);
            assert!((fall_m(&mut rig, Input::default()) - height_m).abs() < 1e-4);
        }
    }
}

#[test]
fn a_fall_is_measured_from_the_ledge() {
    let mut rig = Rig::among(&[barrier(-1.0, 2.0, 0.0, 6.0)]);
    rig.body = Motion::at(Vec3::Y * 6.0);
    assert_near(fall_m(&mut rig, ahead(Gait::Walk)), 6.0);
}

#[test]
fn a_body_slides_to_the_foot_of_a_cliff_and_can_stand_in_a_gully() {
    let gully = Geometry::new(terrain(|_, z| z.abs() * 2.0), Vec::new()).unwrap();
    for map in [slope(60.0), gully] {
        let mut rig = Rig::on(map);
        rig.body = Motion::at(Vec3::new(0.0, rig.map.height_at(0.0, -6.0), -6.0));
        fall_m(&mut rig, Input::default());
        assert!(rig.body.position.y < 0.6, "{:?}", rig.body);
    }
}

#[test]
fn take_off_speed_is_kept_and_charged_for_until_the_limits_forbid_it() {
    let mut rig = Rig::among(&[]);
    rig.tick(jumping(ahead(Gait::Sprint)));
    assert_eq!(rig.tick(Input::default()).gait, Some(Gait::Sprint));
    rig.limits.gait_cap = Gait::Walk;
    rig.tick(ahead(Gait::Sprint));
    assert_near(rig.body.velocity.z, -1.65);
}

#[test]
fn a_ledge_up_to_one_and_a_half_metres_is_vaulted_if_there_is_room() {
    let ledge = |height_m| barrier(0.5, 0.2, 0.0, height_m);
    for hz in RATES_HZ {
        for (solids, y) in [
            (vec![ledge(1.5)], 1.5),
            (vec![ledge(1.6)], 0.0),
            (vec![ledge(1.0), barrier(0.5, 0.2, 2.0, 3.0)], 0.0),
            (vec![ledge(1.0), barrier(-1.0, 1.1, 2.0, 3.0)], 0.0),
        ] {
            let mut rig = Rig::among(&solids).at_hz(hz);
            assert_eq!(rig.tick(jumping(Input::default())).vaulted, y > 0.0);
            rig.run(Input::default(), 0.75);
            assert!(rig.body.grounded && rig.body.vault.is_none());
            assert_near(rig.body.position.y, y);
        }
    }
}
