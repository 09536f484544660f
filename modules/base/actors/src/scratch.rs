//! A module's own typed data that lasts only while the server runs.

use std::any::{Any, TypeId};

/// One value of each type. It is neither saved nor hashed, and a copy of its carrier starts without any.
#[derive(Debug, Default)]
pub struct Scratch(Vec<(TypeId, Box<dyn Any>)>);

impl Scratch {
    /// Reads `T`, if it has been set.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0[self.position::<T>()?].1.downcast_ref()
    }

    /// Reads or changes `T`.
    pub fn get_mut<T: Any + Default>(&mut self) -> &mut T {
        let index = self.position::<T>().unwrap_or_else(|| {
            self.0.push((TypeId::of::<T>(), Box::<T>::default()));
            self.0.len() - 1
        });
        self.0[index].1.downcast_mut().expect("found by its type")
    }

    fn position<T: Any>(&self) -> Option<usize> {
        self.0.iter().position(|(kind, _)| *kind == TypeId::of::<T>())
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
