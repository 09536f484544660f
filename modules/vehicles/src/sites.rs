//! Finding the slips in a map's vehicle sites.

use lambeer_sim::motion::{Drive, Solid, VehicleMotion};
use lambeer_sim::rules::suggest;
use lambeer_sim::{Map, Setup, Site, Vec3, World};

use crate::tuning::Tuning;
use crate::{VEHICLE, Vehicles};

/// A site this near the terrain is on it.
const ON_GROUND_M: f32 = 0.5;

/// Doubts the first site that will not work as its author meant.
pub(crate) fn doubt(setup: &mut Setup<Vehicles>, tuning: &Tuning) {
    let map = setup.map();
    let mut hulls = Vec::new();
    let found = map.sites.iter().find_map(|site| Some((site, check(map, tuning, site, &mut hulls).err()?)));
    let Some((site, problem)) = found else { return };
    let Vec3 { x, z, .. } = site.position;
    let mut doubt = setup.bad_rule("kinds", problem);
    doubt.origin = format!("the map `{}`", map.name);
    doubt.key = format!("the `{}` site at x {x}, z {z}", site.kind);
    setup.doubt(doubt);
}

/// `hulls` are those of the vehicles at earlier sites, and gains this one's.
fn check(map: &Map, tuning: &Tuning, site: &Site, hulls: &mut Vec<Solid>) -> Result<(), String> {
    if tuning.kinds.contains_key(&site.kind) {
        return Err(format!("a vehicle's site has the kind `{VEHICLE}`, and `{}` as its tag", site.kind));
    } else if site.kind != VEHICLE {
        return Ok(());
    }
    let kinds = || tuning.kinds.keys().map(String::as_str);
    let Some(kind) = tuning.kinds.get(&site.tag) else {
        let all = Vec::from_iter(kinds()).join("`, `");
        return Err(format!(
            "its tag must be one of `{all}`, not `{}`{}",
            site.tag,
            suggest(&site.tag, kinds())
        ));
    };
    let motion = VehicleMotion::at(site.position, site.yaw_degrees);
    let drive = Drive { map: &map.geometry, chassis: &kind.chassis, is_powered: false, others: hulls };
    if (site.position.y - map.geometry.height_at(site.position.x, site.position.z)).abs() > ON_GROUND_M {
        Err("it must be on the terrain, so give it no `y`".into())
    } else if drive.overlap(&motion).is_some() {
        Err(format!("it has no room for a {}: a solid, another vehicle or the edge is in the way", site.tag))
    } else if hulls.len() == World::MAX_VEHICLES {
        Err(format!("no more than {} vehicles can be shown", World::MAX_VEHICLES))
    } else {
        hulls.push(kind.chassis.hull(&motion));
        Ok(())
    }
}
