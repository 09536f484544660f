//! Keeping a world's things in step with its map's sites, which a host may edit between runs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use lambeer_maps::Site;
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::{Data, Key, Setup, Thing, ThingId, Vec3, World};

/// The number of the note that holds [`PopulatedSites`]. It is far from the numbers that modules use, so that their
/// changes do not have it written again.
const NOTE: u64 = 1 << 62;

/// A site as the world last saw it, and the thing made for it. Play may have moved or removed that thing since,
/// and only an edit to the site undoes that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Placed {
    position: Vec3,
    yaw_degrees: f32,
    tag: String,
    thing: ThingId,
}

/// The sites that have been filled, by their kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct PopulatedSites(BTreeMap<String, Vec<Placed>>);

impl Data for PopulatedSites {
    const NAME: &'static str = "kernel.sites";
}

pub(super) fn declare(setup: &mut Setup<Kernel>) {
    setup.kernel_data::<PopulatedSites>();
}

impl World {
    /// Makes, moves and removes things so that they match the map's sites, for each kind that a running module
    /// declares. `kinds` holds every kind that this has ever been done for.
    pub(crate) fn populate_sites(&mut self, kinds: &mut BTreeSet<String>) {
        let map = self.map().clone();
        let hooks = self.hooks.clone();
        let key: Key<PopulatedSites> = hooks.kernel_value();
        let last_from_the_map =
            self.notes.get(key, NOTE).0.is_empty().then(|| self.last_from_the_map()).flatten();
        for kind in hooks.thing_kinds.keys() {
            let sites: Vec<_> = map.sites.iter().filter(|site| site.kind == *kind).collect();
            let recorded = self.notes.get(key, NOTE).0.get(kind).cloned();
            let is_new = kinds.insert(kind.clone());
            let before = match &recorded {
                Some(placed) => placed.clone(),
                None if is_new => Vec::new(),
                None => self.find_placed(kind, &sites),
            };
            let (after, mut siteless) = self.follow_edits(before, &sites);
            if recorded.is_none() {
                siteless.retain(|placed| Some(placed.thing) < last_from_the_map);
            }
            siteless.iter().for_each(|placed| self.clear_site(placed.thing));
            if recorded.as_ref() != Some(&after) {
                self.notes.edit(key, NOTE).0.insert(kind.clone(), after);
            }
        }
    }

    /// Has each site that has only gone up or down with the ground count as unedited. Otherwise new heights would bring
    /// back every object that players have used up, and take back those that they have carried off.
    pub(crate) fn lift_sites(&mut self) {
        let map = self.map().clone();
        let key: Key<PopulatedSites> = self.hooks.kernel_value();
        for (kind, before) in self.notes.get(key, NOTE).0.clone() {
            let sites: Vec<_> = map.sites.iter().filter(|site| site.kind == kind).collect();
            let mut earlier = vec![None; sites.len()];
            let others = pair(before, &sites, &mut earlier, |position, _| exactly(position));
            let others =
                pair(others, &sites, &mut earlier, |at, tag| (exactly(at.with_y(0.0)), tag.to_owned()));
            let lifted = sites.iter().zip(earlier).filter_map(|(site, earlier)| {
                let earlier = earlier?;
                if site.position != earlier.position && self.is_at_its_site(&earlier) {
                    self.things.move_to(earlier.thing, site.position);
                }
                Some(Placed { position: site.position, ..earlier })
            });
            let after = lifted.chain(others).collect();
            self.notes.edit(key, NOTE).0.insert(kind, after);
        }
    }

    /// Returns the map's own things that nobody has moved.
    pub(crate) fn things_at_their_sites(&self) -> BTreeSet<ThingId> {
        let sites = self.notes.get(self.hooks.kernel_value::<Key<PopulatedSites>>(), NOTE);
        sites.0.values().flatten().filter(|placed| self.is_at_its_site(placed)).map(|it| it.thing).collect()
    }

    fn is_at_its_site(&self, placed: &Placed) -> bool {
        self.things.get(placed.thing).is_some_and(|thing| thing.position() == placed.position)
    }

    /// Returns whether a thing was made for one of the map's sites, and so would not come back if it were removed.
    pub(crate) fn is_of_the_map(&self, thing: &Thing) -> bool {
        self.site_of(thing).is_some()
    }

    /// Returns the place and the yaw of the site that a thing was made for.
    #[doc(hidden)]
    pub fn site_of(&self, thing: &Thing) -> Option<(Vec3, f32)> {
        let sites = self.notes.get(self.hooks.kernel_value::<Key<PopulatedSites>>(), NOTE);
        let placed = sites.0.get(thing.kind())?.iter().find(|placed| placed.thing == thing.id())?;
        Some((placed.position, placed.yaw_degrees))
    }

    /// Returns the things that may be the map's, in a world that was saved without a record of them: those that stand
    /// at a site, and those that were made before world time began.
    fn find_placed(&self, kind: &str, sites: &[&Site]) -> Vec<Placed> {
        let places: BTreeSet<_> = sites.iter().map(|site| exactly(site.position)).collect();
        self.things
            .of_kind(kind)
            .filter(|thing| places.contains(&exactly(thing.position())) || thing.made_at().is_zero())
            .map(|thing| Placed {
                position: thing.position(),
                yaw_degrees: thing.yaw_degrees,
                tag: thing.tag.clone(),
                thing: thing.id(),
            })
            .collect()
    }

    /// Returns the newest thing that such a world surely got from its map. A new world makes those before anything
    /// else, so any later one may be a player's, from a world that was paused at its start.
    fn last_from_the_map(&self) -> Option<ThingId> {
        let sites: BTreeSet<_> =
            self.map().sites.iter().map(|site| (site.kind.as_str(), exactly(site.position))).collect();
        let is_at_a_site = |thing: &Thing| sites.contains(&(thing.kind(), exactly(thing.position())));
        self.things
            .all()
            .filter(|thing| thing.made_at().is_zero() && is_at_a_site(thing))
            .map(Thing::id)
            .max()
    }

    /// Sites have no names. One in the same place is the same site, and failing that, one with the same tag was
    /// moved, so that a crate keeps what is in it. Returns the sites as they are now, and those that are gone.
    fn follow_edits(&mut self, before: Vec<Placed>, sites: &[&Site]) -> (Vec<Placed>, Vec<Placed>) {
        let mut earlier = vec![None; sites.len()];
        let moved = pair(before, sites, &mut earlier, |position, _| exactly(position));
        let gone = pair(moved, sites, &mut earlier, |_, tag| tag.to_owned());
        (sites.iter().zip(earlier).map(|(site, earlier)| self.fill_site(site, earlier)).collect(), gone)
    }

    fn clear_site(&mut self, id: ThingId) {
        let Some(thing) = self.things.get(id) else { return };
        let Vec3 { x, z, .. } = thing.position();
        let kind = thing.kind();
        tracing::warn!(
            "the map has no `{kind}` site at [{x}, {z}] now; whatever was in it lies on the ground"
        );
        self.spill_and_remove(id);
    }

    fn fill_site(&mut self, site: &Site, earlier: Option<Placed>) -> Placed {
        let placed = |thing| Placed {
            position: site.position,
            yaw_degrees: site.yaw_degrees,
            tag: site.tag.clone(),
            thing,
        };
        let id = match earlier {
            Some(earlier) if earlier == placed(earlier.thing) => return earlier,
            Some(earlier) if self.things.get(earlier.thing).is_some() => earlier.thing,
            _ => self.spawn(&site.kind, site.position, site.yaw_degrees),
        };
        self.things.move_to(id, site.position);
        let thing = self.things.edit(id).expect("it was found or made just now");
        thing.yaw_degrees = site.yaw_degrees;
        thing.tag.clone_from(&site.tag);
        placed(id)
    }
}

/// Gives each site that has no `earlier` self the first of `candidates` that is alike. Returns those left over.
fn pair<Likeness: Ord>(
    candidates: Vec<Placed>,
    sites: &[&Site],
    earlier: &mut [Option<Placed>],
    likeness: impl Fn(Vec3, &str) -> Likeness,
) -> Vec<Placed> {
    let mut alike = BTreeMap::<_, VecDeque<_>>::new();
    for placed in candidates {
        alike.entry(likeness(placed.position, &placed.tag)).or_default().push_back(placed);
    }
    for (site, earlier) in sites.iter().zip(earlier).filter(|(_, earlier)| earlier.is_none()) {
        *earlier = alike.get_mut(&likeness(site.position, &site.tag)).and_then(VecDeque::pop_front);
    }
    let mut left: Vec<_> = alike.into_values().flatten().collect();
    left.sort_by_key(|placed| placed.thing);
    left
}

fn exactly(position: Vec3) -> [u32; 3] {
    position.to_array().map(f32::to_bits)
}
