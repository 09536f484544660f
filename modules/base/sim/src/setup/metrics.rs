//! A module's own metrics. The game never acts on them and they are not saved, so they change no outcome.

use super::Setup;
use crate::World;
use crate::hooks::NameKind;

/// A count of something that happens. Add to it with [`World::count`].
#[derive(Clone, Copy, Debug)]
pub struct Counter(usize);

pub(crate) struct Metric {
    /// Its whole name, as `/metrics` shows it.
    pub(crate) name: String,
    pub(crate) help: &'static str,
    /// How to read a gauge. A counter has none, because the world holds its count.
    pub(crate) gauge: Option<ReadGauge>,
    /// The name and value of what tells it from others of its name.
    pub(crate) label: Option<(&'static str, String)>,
}

type ReadGauge = Box<dyn Fn(&World) -> f64>;

/// Metrics. A name is made of lower-case words and underscores.
impl<M: 'static> Setup<'_, M> {
    /// Declares a counter, which `/metrics` shows as `lambeer_MODULE_NAME_total`.
    pub fn counter(&mut self, name: &str, help: &'static str) -> Counter {
        self.declare_metric(Metric {
            name: format!("lambeer_{}_{name}_total", self.name),
            help,
            gauge: None,
            label: None,
        });
        Counter(self.hooks.metrics.len() - 1)
    }

    /// Declares a gauge, which `/metrics` shows as `lambeer_MODULE_NAME`. It is read once a second, on the world's
    /// thread, so `read` should be quick.
    pub fn gauge(&mut self, name: &str, help: &'static str, read: impl Fn(&M, &World) -> f64 + 'static) {
        let module = self.later();
        let gauge = Box::new(move |world: &World| read(&module.get(), world));
        self.declare_metric(Metric {
            name: format!("lambeer_{}_{name}", self.name),
            help,
            gauge: Some(gauge),
            label: None,
        });
    }

    /// Declares one of several metrics that share a name. It is a counter if that ends in `_total`.
    #[doc(hidden)]
    pub fn labelled_metric(
        &mut self,
        name: &str,
        (key, value): (&'static str, &str),
        help: &'static str,
        read: impl Fn(&M, &World) -> f64 + 'static,
    ) {
        let module = self.later();
        self.hooks.metrics.push(Metric {
            name: format!("lambeer_{}_{name}", self.name),
            help,
            gauge: Some(Box::new(move |world| read(&module.get(), world))),
            label: Some((key, value.to_owned())),
        });
    }

    fn declare_metric(&mut self, metric: Metric) {
        self.hooks.names.take(NameKind::Metric, &metric.name, self.name);
        self.hooks.metrics.push(metric);
    }
}

impl World {
    /// Adds to a [declared](Setup::counter) counter.
    pub fn count(&mut self, counter: Counter, amount: u64) {
        // Counts are kept by name, so that they outlast a reload.
        let name = &self.hooks.metrics[counter.0].name;
        match self.counts.get_mut(name) {
            Some(count) => *count = count.saturating_add(amount),
            None => _ = self.counts.insert(name.clone(), amount),
        }
    }
}
