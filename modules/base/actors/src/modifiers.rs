//! Every rate and limit on one body, gathered afresh from present state whenever they are needed.

use std::fmt;

use lambeer_motion::{Gait, Limits, StaminaRates};
use lambeer_wire::Stat;
use serde::{Deserialize, Serialize};

/// A stat's rate is the sum of these. No layer repeats another's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// This is the cost of being alive, which always applies.
    Upkeep,
    /// Gait, slope and load.
    Locomotion,
    /// This comes from work or recovery, such as sleeping.
    Activity,
    /// Status effects.
    Effects,
}

impl Layer {
    /// Returns the name in lower case.
    pub fn name(self) -> &'static str {
        ["upkeep", "locomotion", "activity", "effects"][self as usize]
    }
}

/// A quantity that modifiers multiply. Each is 1 until scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Factor {
    /// It scales how fast the body moves.
    Speed,
    /// How fast timed actions go.
    ActionSpeed,
    /// What spending Stamina costs.
    StaminaCost,
    /// How fast Stamina returns.
    StaminaReturn,
    /// Whatever pulls Temperature's target down.
    Chill,
    /// How fast the body and what it wears dry.
    Drying,
    /// The damage of the hits that the body deals.
    DamageGiven,
    /// The damage of the hits that the body takes. A drain, such as bleeding, is no hit.
    DamageTaken,
    /// The damage of the blows that the body takes, on top of that.
    MeleeTaken,
    /// How far the body's footsteps carry.
    Footsteps,
    /// The damage of the blows that the body deals, on top of [`Factor::DamageGiven`].
    MeleeGiven,
    /// How far around itself the body discovers the map.
    RevealRadius,
}

impl Factor {
    const COUNT: usize = 12;

    /// Returns the name in rule files.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; Factor::COUNT] = [
            "speed",
            "action_speed",
            "stamina_cost",
            "stamina_return",
            "chill",
            "drying",
            "damage_given",
            "damage_taken",
            "melee_taken",
            "footsteps",
            "melee_given",
            "reveal_radius",
        ];
        NAMES[self as usize]
    }
}

/// One modifier, as the `why` command shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The stat or limit that it acts on.
    pub on: &'static str,
    /// Its layer, if it is a rate.
    pub layer: Option<Layer>,
    /// The effect, gait or activity behind it.
    pub cause: String,
    /// What it does, in words.
    pub does: String,
    /// How much it adds to a stat in a minute, if it is a plain rate.
    #[serde(skip)]
    pub per_minute: f64,
}

/// What acts on one stat.
#[derive(Clone, Copy, Debug)]
struct StatModifiers {
    per_minute: [f64; 4],
    /// How many of a layer's rates were totals, which have upkeep in them already.
    totals: [u8; 4],
    scale: [f64; 4],
    recovery_per_minute: f64,
    target: f64,
    shift_up: f64,
    shift_down: f64,
    suspended: bool,
    cap: f64,
}

/// Collects modifiers, each naming its cause, and resolves them. Their order never matters.
#[derive(Clone, Debug)]
pub struct Modifiers {
    stats: [StatModifiers; 8],
    factors: [f64; Factor::COUNT],
    carry_kg: f64,
    limits: Limits,
    reasons: Option<Vec<Reason>>,
}

impl Default for Modifiers {
    fn default() -> Self {
        let none = StatModifiers {
            per_minute: [0.0; 4],
            totals: [0; 4],
            scale: [1.0; 4],
            recovery_per_minute: 0.0,
            target: 0.0,
            shift_up: 0.0,
            shift_down: 0.0,
            suspended: false,
            cap: Stat::MAX,
        };
        Self {
            stats: [none; 8],
            factors: [1.0; Factor::COUNT],
            carry_kg: 0.0,
            limits: Limits::default(),
            reasons: None,
        }
    }
}

/// Modules add their modifiers with these.
impl Modifiers {
    /// Adds to a stat's rate.
    pub fn rate(&mut self, stat: Stat, layer: Layer, per_minute: f64, cause: &str) {
        if per_minute != 0.0 {
            self.stats[stat as usize].per_minute[layer as usize] += per_minute;
            self.note(stat.name(), Some(layer), cause, format_args!("{per_minute:+}/min"));
            if let Some(reason) = self.reasons.as_mut().and_then(|reasons| reasons.last_mut()) {
                reason.per_minute = per_minute;
            }
        }
    }

    /// Adds whatever makes this and upkeep together come to `per_minute`.
    pub fn total_rate(&mut self, stat: Stat, layer: Layer, per_minute: f64, cause: &str) {
        let pressure = &mut self.stats[stat as usize];
        pressure.per_minute[layer as usize] += per_minute;
        pressure.totals[layer as usize] += 1;
        self.note(stat.name(), Some(layer), cause, format_args!("{per_minute:+}/min, upkeep included"));
    }

    /// Multiplies one layer of a stat's rate.
    pub fn scale_rate(&mut self, stat: Stat, layer: Layer, by: f64, cause: &str) {
        if by != 1.0 {
            self.stats[stat as usize].scale[layer as usize] *= by;
            self.note(stat.name(), Some(layer), cause, format_args!("x{by}"));
        }
    }

    /// Draws a stat toward `target`, never past it, while nothing drains it.
    pub fn recover(&mut self, stat: Stat, target: f64, per_minute: f64, cause: &str) {
        if per_minute != 0.0 {
            let pressure = &mut self.stats[stat as usize];
            pressure.recovery_per_minute += per_minute;
            pressure.target = pressure.target.max(target);
            let does = format_args!("{per_minute}/min toward {target}, while nothing drains it");
            self.note(stat.name(), Some(Layer::Upkeep), cause, does);
        }
    }

    /// Stops a stat's recovery.
    pub fn suspend_recovery(&mut self, stat: Stat, cause: &str) {
        self.stats[stat as usize].suspended = true;
        self.note(stat.name(), Some(Layer::Effects), cause, format_args!("no recovery"));
    }

    /// Moves the target that a stat recovers toward.
    pub fn shift_target(&mut self, stat: Stat, by: f64, cause: &str) {
        if by != 0.0 {
            let pressure = &mut self.stats[stat as usize];
            *if by > 0.0 { &mut pressure.shift_up } else { &mut pressure.shift_down } += by;
            self.note(stat.name(), Some(Layer::Effects), cause, format_args!("target {by:+}"));
        }
    }

    /// Holds a stat at or under `max`.
    pub fn cap(&mut self, stat: Stat, max: f64, cause: &str) {
        if max < Stat::MAX {
            let cap = &mut self.stats[stat as usize].cap;
            *cap = cap.min(max);
            self.note(stat.name(), Some(Layer::Effects), cause, format_args!("at most {max}"));
        }
    }

    /// Multiplies a factor.
    pub fn scale(&mut self, factor: Factor, by: f64, cause: &str) {
        if by != 1.0 {
            self.factors[factor as usize] *= by;
            self.note(factor.name(), None, cause, format_args!("x{}", (by * 1000.0).round() / 1000.0));
        }
    }

    /// Raises the weights at which a load begins to hinder the body.
    pub fn carry_more(&mut self, kg: f64, cause: &str) {
        if kg > 0.0 {
            self.carry_kg += kg;
            self.note("carrying", None, cause, format_args!("{kg:+} kg"));
        }
    }

    /// Caps the gait of a standing body.
    pub fn cap_gait(&mut self, gait: Gait, cause: &str) {
        self.limits.gait_cap = self.limits.gait_cap.min(gait);
        self.note("gait", None, cause, format_args!("at most {}", gait.name()));
    }

    /// Forbids aiming.
    pub fn forbid_aim(&mut self, cause: &str) {
        self.limits.can_aim = false;
        self.note("aim", None, cause, format_args!("forbidden"));
    }

    /// Sets what movement costs in Stamina and how that returns, before factors and caps.
    pub fn breathe(&mut self, rates: StaminaRates, cause: &str) {
        self.limits.stamina = rates;
        let StaminaRates { sprint_per_s, jump, vault, return_per_s, return_delay_s, .. } = rates;
        let costs = format_args!("sprint costs {sprint_per_s}/s, a jump {jump}, a vault {vault}");
        self.note("stamina", Some(Layer::Locomotion), cause, costs);
        let returns = format_args!("+{return_per_s}/s after {return_delay_s} s without spending");
        self.note("stamina", Some(Layer::Upkeep), cause, returns);
    }

    /// Lists in `why` a limit that is enforced elsewhere. It changes nothing.
    pub fn mention(&mut self, on: &'static str, does: &str, cause: &str) {
        self.note(on, None, cause, format_args!("{does}"));
    }

    #[inline]
    fn note(&mut self, on: &'static str, layer: Option<Layer>, cause: &str, does: fmt::Arguments) {
        if let Some(reasons) = &mut self.reasons {
            reasons.push(Reason {
                on,
                layer,
                cause: cause.to_owned(),
                does: does.to_string(),
                per_minute: 0.0,
            });
        }
    }
}

/// These read what the modifiers come to.
impl Modifiers {
    /// Returns a factor's product.
    pub fn factor(&self, factor: Factor) -> f64 {
        self.factors[factor as usize]
    }

    /// Returns how much [more](Modifiers::carry_more) the body can carry before it is hindered.
    pub fn carry_kg(&self) -> f64 {
        self.carry_kg
    }

    /// Returns the limits that the movement step obeys.
    pub fn limits(&self) -> Limits {
        let mut limits = self.limits;
        let cost = self.factor(Factor::StaminaCost) as f32;
        limits.speed = self.factor(Factor::Speed) as f32;
        limits.stamina.sprint_per_s *= cost;
        limits.stamina.jump *= cost;
        limits.stamina.vault *= cost;
        limits.stamina.return_per_s *= self.factor(Factor::StaminaReturn) as f32;
        limits.stamina.cap = self.stats[Stat::Stamina as usize].cap as f32;
        limits
    }

    /// Returns the rate of a stat that stands at `value`, recovery included.
    pub fn per_minute(&self, stat: Stat, value: f64) -> f64 {
        let (rate, target) = self.resolve(stat);
        let recovery = self.stats[stat as usize].recovery_per_minute;
        rate + target
            .filter(|target| *target != value)
            .map_or(0.0, |target| recovery.copysign(target - value))
    }

    /// Returns what a stat that stands at `value` comes to after `minutes`.
    pub fn after(&self, stat: Stat, value: f64, minutes: f64) -> f64 {
        let pressure = &self.stats[stat as usize];
        let (rate, target) = self.resolve(stat);
        let reach = (pressure.recovery_per_minute * minutes).abs();
        let recovered = target.map_or(value, |target| target.max(value - reach).min(value + reach));
        (recovered + rate * minutes).min(pressure.cap)
    }

    /// Returns the sum of the layers, and the target of recovery if that is running.
    fn resolve(&self, stat: Stat) -> (f64, Option<f64>) {
        let pressure = &self.stats[stat as usize];
        let upkeep = pressure.per_minute[Layer::Upkeep as usize];
        let layers = [0, 1, 2, 3].map(|layer| {
            (pressure.per_minute[layer] - upkeep * f64::from(pressure.totals[layer])) * pressure.scale[layer]
        });
        let recovering = pressure.recovery_per_minute != 0.0
            && !pressure.suspended
            && layers.iter().all(|rate| *rate >= 0.0);
        let target =
            || pressure.target + pressure.shift_up + pressure.shift_down * self.factor(Factor::Chill);
        (layers.iter().sum(), recovering.then(target))
    }
}

/// How the kernel finds out where each modifier came from, for the `why` command.
#[easy_ext::ext(ModifiersInternals)]
pub impl Modifiers {
    /// Makes a collector that also keeps its [reasons](Self::reasons).
    fn explained() -> Self {
        Self { reasons: Some(Vec::new()), ..Self::default() }
    }

    /// Returns each modifier that was added to an [explained](Self::explained) collector.
    fn reasons(&self) -> &[Reason] {
        self.reasons.as_deref().unwrap_or_default()
    }
}
