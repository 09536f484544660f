//! Typed arguments. A tuple of them is one too, and `()` is none.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Words;
use crate::rules::suggest;
use crate::{Name, Vec2, World};

/// How a command's arguments are shown and read.
pub trait Params: 'static {
    /// What the handler gets.
    type Value;

    /// Returns the arguments as `help` shows them.
    fn usage(&self) -> String;

    /// Takes them from the front of `words`.
    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String>;
}

/// A finite number: its name and range.
pub struct Number(pub &'static str, pub RangeInclusive<f64>);

impl Params for Number {
    type Value = f64;

    fn usage(&self) -> String {
        self.0.to_owned()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<f64, String> {
        let Self(name, range) = self;
        let word = words.take(self.0)?;
        let number = word.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            // A share is named by its range, which would read oddly twice over.
            let name = if name.contains("..") { "that" } else { name };
            format!("{name} must be a number from {} to {}, not `{word}`", range.start(), range.end())
        })
    }
}

/// A count from 1 to this, which is 1 when the next word is not a number. No player's name is one.
pub struct Count(pub u32);

impl Params for Count {
    type Value = u32;

    fn usage(&self) -> String {
        "[COUNT]".into()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<u32, String> {
        if !words.peek().is_some_and(crate::game::looks_like_a_number) {
            return Ok(1);
        }
        let word = words.take("COUNT")?;
        let count = word.parse().ok().filter(|count| (1..=self.0).contains(count));
        count.ok_or_else(|| format!("COUNT must be a whole number from 1 to {}, not `{word}`", self.0))
    }
}

/// Returns the parameter for one coordinate of a place.
pub fn axis(name: &'static str) -> Number {
    Number(name, -100_000.0..=100_000.0)
}

/// A place on the ground plan, which is left out when the next word is not a number.
pub struct Point;

impl Params for Point {
    type Value = Option<Vec2>;

    fn usage(&self) -> String {
        "[X Z]".into()
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Option<Vec2>, String> {
        if !words.peek().is_some_and(crate::game::looks_like_a_number) {
            return Ok(None);
        }
        let (x, z) = (axis("X"), axis("Z")).take(words, world)?;
        Ok(Some(Vec2::new(x as f32, z as f32)))
    }
}

/// One of some named values, in any case: its name, and theirs.
pub struct Choice<T>(pub &'static str, pub Vec<(&'static str, T)>);

impl<T: Clone + 'static> Params for Choice<T> {
    type Value = T;

    fn usage(&self) -> String {
        self.0.to_owned()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<T, String> {
        let word = words.take(self.0)?;
        let chosen = self.1.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        chosen.map(|(_, value)| value.clone()).ok_or_else(|| {
            let names: Vec<_> = self.1.iter().map(|(name, _)| *name).collect();
            format!("{} must be one of {}, not `{word}`", self.0, names.join(", "))
        })
    }
}

/// A length of time such as `10m` or `1h30m`, up to this.
pub struct Span(pub Duration);

impl Params for Span {
    type Value = Duration;

    fn usage(&self) -> String {
        "DURATION".into()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<Duration, String> {
        let word = words.take("DURATION")?;
        // humantime panics on a sum of exactly 2^64 seconds, which takes more characters than this to write.
        let span = (word.len() <= 20).then(|| humantime::parse_duration(&word).ok()).flatten();
        span.filter(|span| *span <= self.0).ok_or_else(|| {
            let most = humantime::format_duration(self.0);
            format!("DURATION must be like 30s, 1h30m or 1d, and {most} at most, not `{word}`")
        })
    }
}

/// Any one word, by this name.
pub struct Word(pub &'static str);

impl Params for Word {
    type Value = String;

    fn usage(&self) -> String {
        self.0.to_owned()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<String, String> {
        words.take(self.0)
    }
}

/// The rest of the line as it was typed, by this name. Quotes around the whole of it are taken off.
pub struct Rest(pub &'static str);

impl Params for Rest {
    type Value = String;

    fn usage(&self) -> String {
        self.0.to_owned()
    }

    fn take(&self, words: &mut Words, _: &World) -> Result<String, String> {
        Some(words.take_rest())
            .filter(|rest| !rest.is_empty())
            .ok_or_else(|| format!("{} is missing", self.0))
    }
}

/// A last argument that may be left out.
pub struct Optional<P>(pub P);

impl<P: Params> Params for Optional<P> {
    type Value = Option<P::Value>;

    fn usage(&self) -> String {
        format!("[{}]", self.0.usage())
    }

    fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
        words.peek().is_some().then(|| self.0.take(words, world)).transpose()
    }
}

/// Returns the kind of item that an admin means.
pub(crate) fn find_item_kind(world: &World, typed: &str) -> Result<Name, String> {
    let kinds = world.items.kinds();
    kinds.find(typed).ok_or_else(|| {
        let bare = typed.rsplit('.').next().unwrap_or_default();
        let advice = suggest(bare, kinds.iter().map(|(id, _)| &**id));
        let advice = if advice.is_empty() { ";" } else { &advice };
        format!("there is no item `{typed}`{advice} `items` lists them all")
    })
}

/// Takes the X and Z of a circle's centre. Four numbers are a position as replies show it and a radius, so their Y is
/// passed over.
pub(crate) fn take_center(words: &mut Words, world: &World) -> Result<Vec2, String> {
    let has_y = words.remaining().take_while(|word| crate::game::looks_like_a_number(word)).count() == 4;
    let mut metres = |name| axis(name).take(words, world).map(|metres| metres as f32);
    let x = metres("X")?;
    has_y.then(|| metres("Y")).transpose()?;
    Ok(Vec2::new(x, metres("Z")?))
}

/// Reads an id, with or without its `#`. `name` is that of the argument, and `source` is a command that shows such ids.
pub fn take_id<T: std::str::FromStr>(word: &str, name: &str, source: &str) -> Result<T, String> {
    let id = word.trim_start_matches('#').parse();
    id.map_err(|_| format!("{name} is the number that `{source}` shows, not `{word}`"))
}

impl Params for () {
    type Value = ();

    fn usage(&self) -> String {
        String::new()
    }

    fn take(&self, _: &mut Words, _: &World) -> Result<(), String> {
        Ok(())
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt),+) => {
        impl<$($name: Params),+> Params for ($($name,)+) {
            type Value = ($($name::Value,)+);

            fn usage(&self) -> String {
                [$(self.$index.usage()),+].join(" ")
            }

            fn take(&self, words: &mut Words, world: &World) -> Result<Self::Value, String> {
                Ok(($(self.$index.take(words, world)?,)+))
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
