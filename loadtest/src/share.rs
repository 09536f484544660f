//! Dealing the bots of one run among several generators. Each works out the whole deal, so none has to be told.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::behaviour::Behaviour;
use crate::scenario::{Group, Scenario};

/// When bots are spread out, the fighters among each this many meet, or they might never find each other.
pub(crate) const SKIRMISH: usize = 20;

/// The bots of a skirmish that fight in squads form them of this many.
pub(crate) const SQUAD: usize = 4;

const MAX_SHARES: u32 = 100;

/// What Kubernetes numbers the pods of an Indexed Job by, from 0.
const JOB_INDEX: &str = "JOB_COMPLETION_INDEX";

/// One generator's part of a run, such as the second of three.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Share {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) count: u32,
}

impl Share {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some(count) = text.strip_prefix("job/") else { return text.to_owned().try_into() };
        let index = std::env::var(JOB_INDEX).ok().and_then(|index| index.parse::<u16>().ok());
        let index = index.ok_or(format!("{JOB_INDEX} is not set to a number, as it is in an Indexed Job"))?;
        Self::try_from(format!("{}/{count}", u32::from(index) + 1))
            .map_err(|problem| format!("{JOB_INDEX} is {index}; {problem}"))
    }
}

impl TryFrom<String> for Share {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(number, count)| {
                Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
            })
            .filter(|share| (1..=share.count).contains(&share.number) && share.count <= MAX_SHARES)
            .ok_or(format!("expected a share from 1/COUNT to COUNT/COUNT, with a COUNT up to {MAX_SHARES}"))
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// What one bot does, and who plays it.
pub(crate) struct Role<'a> {
    /// Its number in the whole run, from 0. That and its group are the same however many generators there are.
    pub(crate) number: usize,
    pub(crate) group: &'a Group,
    pub(crate) share: u32,
}

/// Deals each group's bots evenly, so that every generator has the same mix. A squad is dealt whole, since its
/// members must know each other.
pub(crate) fn deal(scenario: &Scenario, players: u32, shares: u32) -> Vec<Role<'_>> {
    // How many of each group each share has so far.
    let mut hands = vec![vec![0_u32; scenario.groups.len()]; shares as usize];
    let mut enlisted = Vec::new();
    let role = |(number, index): (usize, usize)| {
        if number.is_multiple_of(SKIRMISH) {
            enlisted.clear();
        }
        let group = &scenario.groups[index];
        let load = |hand: &usize| (hands[*hand][index], hands[*hand].iter().sum::<u32>());
        let mut hand = (0..hands.len()).min_by_key(load).expect("there is a share");
        if group.behaviour == Behaviour::Squad {
            hand = enlisted.last().copied().filter(|_| !enlisted.len().is_multiple_of(SQUAD)).unwrap_or(hand);
            enlisted.push(hand);
        }
        hands[hand][index] += 1;
        Role { number, group, share: hand as u32 + 1 }
    };
    scenario.group_of_each_bot().take(players as usize).enumerate().map(role).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_generator_gets_the_same_mix() {
        let firefight = Scenario::load("firefight").unwrap();
        let cast = deal(&firefight, 60, 3);
        for share in 1..=3 {
            let count = |behaviour| {
                cast.iter().filter(|role| role.share == share && role.group.behaviour == behaviour).count()
            };
            assert_eq!([Behaviour::Fight, Behaviour::DualWield, Behaviour::Melee].map(count), [8, 4, 8]);
        }
    }

    #[test]
    fn no_squad_is_split_and_no_bot_changes_its_group() {
        let homestead = Scenario::load("homestead").unwrap();
        let alone = deal(&homestead, 130, 1);
        for shares in 2..8 {
            let cast = deal(&homestead, 130, shares);
            assert!(cast.iter().zip(&alone).all(|(a, b)| std::ptr::eq(a.group, b.group)));
            for skirmish in cast.chunks(SKIRMISH) {
                let enlisted: Vec<_> =
                    skirmish.iter().filter(|role| role.group.behaviour == Behaviour::Squad).collect();
                assert!(
                    enlisted.chunks(SQUAD).all(|squad| squad.iter().all(|it| it.share == squad[0].share))
                );
            }
        }
    }
}
