//! Who must give way when strangers fill a waiting room.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr},
};

/// What counts as one address: an IPv6 subscriber can pick any address in a /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() & (u128::MAX << 64)).into(),
        v4 => v4,
    }
}

/// Those who wait, counted by [network](network_of), each under a key that rises with its arrival.
pub struct Crowd<K> {
    members: BTreeMap<K, IpAddr>,
    networks: BTreeMap<IpAddr, Vec<K>>,
}

impl<K> Default for Crowd<K> {
    fn default() -> Self {
        Self { members: BTreeMap::new(), networks: BTreeMap::new() }
    }
}

impl<K: Copy + Ord> Crowd<K> {
    /// Adds the newest member.
    pub fn insert(&mut self, key: K, address: IpAddr) {
        self.members.insert(key, network_of(address));
        self.networks.entry(network_of(address)).or_default().push(key);
    }

    /// Removes a member, if it is one.
    pub fn remove(&mut self, key: K) {
        let Some(network) = self.members.remove(&key) else { return };
        let keys = self.networks.entry(network).or_default();
        keys.retain(|other| *other != key);
        if keys.is_empty() {
            self.networks.remove(&network);
        }
    }

    /// Removes the members that no longer wait.
    pub fn retain(&mut self, waits: impl Fn(K) -> bool) {
        let gone: Vec<K> = self.members.keys().copied().filter(|key| !waits(*key)).collect();
        gone.into_iter().for_each(|key| self.remove(key));
    }

    /// How many members there are.
    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// How many of them are from the network of `address`.
    pub fn held_by(&self, address: IpAddr) -> usize {
        self.networks.get(&network_of(address)).map_or(0, Vec::len)
    }

    /// The oldest member of the network that has the most, and how many that has.
    pub fn greediest(&self) -> Option<(K, usize)> {
        let oldest = self.networks.values().map(|keys| (keys[0], keys.len()));
        oldest.min_by_key(|&(key, held)| (Reverse(held), key))
    }
}
