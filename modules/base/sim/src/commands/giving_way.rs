//! Adding commands without breaking the modules that were written before them.

use super::Command;

/// For the commands of the kernel, the host and the built-in modules.
#[easy_ext::ext(GivingWay)]
pub impl Command {
    /// Lets a module have the name instead. Every command that is newer than the first release does, because somebody
    /// may have written a module with that name before.
    fn giving_way(self) -> Command {
        Command { gives_way: true, ..self }
    }
}
