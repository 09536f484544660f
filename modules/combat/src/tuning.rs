//! The type of `combat.toml`, which explains each value.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use lambeer_sim::motion::BodyPart;
use lambeer_sim::rules::{Amount, Bounded, EffectChances, Points, RuleError, Share};
use lambeer_sim::{Effect, Name, Setup};
use serde::Deserialize;

use crate::Combat;
use crate::gun::{CHAMBER, MAGAZINE, ROUNDS};

pub(crate) type Time = Bounded<0, 600>;
type Scale = Bounded<0, 10>;
type Degrees = Bounded<0, 8>;
type Distance = Bounded<0, 5000>;

/// Declares structs that a rule file fills, with every field visible to the module.
macro_rules! tables {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Clone, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name { $($(#[$meta])* pub(crate) $field: $kind,)* }
    )*};
}

tables! {
    struct Tuning {
        pvp: bool,
        near_miss_m: Bounded<0, 50>,
        rewind: Rewind,
        damage: Damage,
        spread: Spread,
        heard_m: Heard,
        noise_m: Noises,
        handling: Handling,
        firearms: BTreeMap<Name, Firearm>,
        rounds: BTreeMap<Name, Scale>,
        attachments: BTreeMap<Name, Attachment>,
        armour: BTreeMap<Name, Armour>,
        repairs: BTreeMap<Name, Repair>,
        melee: BTreeMap<Name, Melee>,
        tools: BTreeMap<Name, Tool>,
        unarmed: Unarmed,
        swing: SwingShape,
        guard: Guard,
        throwing: Throwing,
        refusals: BTreeMap<String, String>,
        effects: BTreeMap<String, Effect>,
    }
    struct Rewind { max_ms: Bounded<0, 480>, slack_ms: Bounded<0, 480>, }
    struct Damage { head: Scale, torso: Scale, limb: Scale, blood: Share, }
    struct Spread { scale: Bounded<0, 2>, crouched: Bounded<0, 4>, prone: Bounded<0, 4>, airborne: Bounded<0, 4>, }
    struct Tool { wear: Share, }
    struct Heard { shot: Distance, impact: Distance, other: Distance, }
    struct Noises { shot: Distance, impact: Distance, }
    struct Handling {
        draw_s: Time,
        aim_s: Time,
        load_s: Time,
        unload_s: Time,
        insert_s: Time,
        remove_s: Time,
        check_s: Time,
        charge_s: Time,
        release_s: Time,
        attach_s: Time,
        repair_s: Time,
        mode_s: Time,
    }
    struct Firearm {
        family: String,
        damage: Amount,
        pellets: Option<NonZeroU8>,
        full_to_m: Distance,
        range_m: Distance,
        far_share: Share,
        rounds_per_minute: Bounded<1, 1200>,
        modes: Vec<Mode>,
        #[serde(default)]
        manual: bool,
        flight: Option<Flight>,
        spread: SpreadByAim,
        recoil: Vec<[f32; 2]>,
        settle_s: Time,
        wear: Share,
        #[serde(default)]
        applies: EffectChances,
    }
    struct Flight { m_per_s: Bounded<10, 5000>, gravity_m_per_s2: Points, }
    struct SpreadByAim { hip: Degrees, shoulder: Degrees, ads: Degrees, }
    struct Attachment { spread: Share, recoil: Share, heard: Share, noise_m: Option<Distance>, }
    struct Armour { covers: Vec<BodyPart>, stops: Share, }
    struct Repair { restores: Share, family: Option<String>, }
    struct Melee { damage: Amount, reach_m: Bounded<0, 10>, stamina: Points, windup_s: Time, recovery_s: Time, wear: Share, #[serde(default)] applies: EffectChances, }
    struct Unarmed { fist: Melee, shove: Melee, kick: Melee, }
    struct SwingShape { sweep_s: Time, arc_degrees: Bounded<0, 160>, radius_m: Share, heavy: Factors, paired: Factors, }
    struct Factors { damage: Scale, stamina: Scale, time: Scale, }
    struct Guard { arc_degrees: Bounded<0, 360>, stops: Share, stamina_per_damage: Scale, parry_s: Time, parry_every_s: Time, }
    struct Throwing { gravity_m_per_s2: Bounded<1, 100>, radius_m: Share, props: BTreeMap<Name, Throw>, }
    struct Throw { damage: Amount, m_per_s: Points, noise_m: Option<Distance>, }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Semi,
    Auto,
}

impl Tuning {
    pub(crate) fn expect_effects(&self, setup: &mut Setup<Combat>) {
        self.firearms
            .iter()
            .for_each(|(id, gun)| gun.applies.expect(setup, &format!("firearms.{id}.applies")));
        self.melee
            .iter()
            .for_each(|(id, weapon)| weapon.applies.expect(setup, &format!("melee.{id}.applies")));
        let Unarmed { fist, shove, kick } = &self.unarmed;
        for (id, blow) in [("fist", fist), ("shove", shove), ("kick", kick)] {
            blow.applies.expect(setup, &format!("unarmed.{id}.applies"));
        }
    }

    /// Checks what one value cannot say of itself.
    pub(crate) fn check(&self, setup: &Setup<Combat>) -> Result<(), RuleError> {
        let exist = |table: &str, ids: Vec<&Name>| {
            ids.into_iter().try_for_each(|id| setup.item(&format!("{table}.{id}"), *id).map(drop))
        };
        exist("rounds", self.rounds.keys().collect())?;
        exist("attachments", self.attachments.keys().collect())?;
        exist("armour", self.armour.keys().collect())?;
        exist("repairs", self.repairs.keys().collect())?;
        let require = |key: String, holds: bool, problem: &str| {
            if holds { Ok(()) } else { Err(setup.bad_rule(&key, problem)) }
        };
        for id in self.melee.keys() {
            let key = format!("melee.{id}");
            let is_single = setup.item(&key, *id)?.stack == 1;
            require(
                key,
                is_single && !self.firearms.contains_key(id),
                "a melee weapon neither stacks nor fires",
            )?;
        }
        for id in self.tools.keys() {
            let key = format!("tools.{id}");
            require(key.clone(), setup.item(&key, *id)?.stack == 1, "a tool that wears does not stack")?;
        }
        for id in self.throwing.props.keys() {
            require(format!("throwing.props.{id}"), self.melee.contains_key(id), "must be in `melee` too")?;
        }
        for (id, Firearm { spread, modes, recoil, .. }) in &self.firearms {
            let row = format!("firearms.{id}");
            let key = |field: &str| format!("{row}.{field}");
            let holds = &setup.item(&row, *id)?.holds;
            let has = |name: &str| holds.get(&name.into()).is_some_and(|space| space.takes.is_some());
            let problem = "its item needs a `chamber`, and either a `magazine` or `rounds`";
            require(row.clone(), has(CHAMBER) && has(MAGAZINE) != has(ROUNDS), problem)?;
            require(key("modes"), !modes.is_empty(), "must name one at least")?;
            require(
                key("spread"),
                spread.hip >= spread.shoulder && spread.shoulder >= spread.ads,
                "must narrow from hip to ads",
            )?;
            require(
                key("recoil"),
                recoil.as_flattened().iter().all(|degrees| degrees.abs() <= 45.0),
                "must be within 45 degrees",
            )?;
        }
        Ok(())
    }
}
