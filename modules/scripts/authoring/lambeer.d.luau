-- The types of Lambeer's script API, for an editor. This is written from the server's source, so do not edit it.

export type Role = "viewer" | "moderator" | "owner"
export type Verdict = boolean | string | nil
export type Stack = { item: string, count: number? }
export type ItemKind = { id: string, label: string, kg: number, stack: number }
export type Button = { label: string, command: string }
export type Panel = { title: string?, lines: { string }?, buttons: { Button }? }
export type Map = { name: string, size_m: number, spawns: { vector } }
export type Zone = { name: string?, kind: string, position: vector, radius_m: number }
export type Structure = { id: number, owner: Player, position: vector, pieces: number }
export type Activity = { id: string, thing: Thing? }
export type Stats = {
	health: number,
	stamina: number,
	hunger: number,
	thirst: number,
	temperature: number,
	energy: number,
	sleep: number,
	immunity: number,
}

declare extern type Item with
	--- The number that `trace` takes.
	id: number
	--- Whether the stack is still there. If it is not, reading its kind or its count raises an error.
	exists: boolean
	--- The id of its kind, such as `Bandage`.
	kind: string
	--- How many are in the stack.
	count: number
end

declare extern type Player with
	--- Shows some lines to the player, if they are online.
	function tell(self, text: string): ()
	--- Shows a panel in place of any other, or closes it. It may have 30 lines and 20 buttons. Pressing a button closes it, and says that button's chat command.
	function show(self, panel: Panel?): ()
	--- Their id in this world, for good.
	id: number
	--- The name that they last joined with. It is empty if an admin has deleted them.
	name: string
	--- The fingerprint of their key, which is the same in every world.
	key: string?
	--- Whether they are. A method that changes a player who is not raises an error.
	is_online: boolean
	--- Whether they are.
	is_alive: boolean
	--- Whether they are down: alive with no Health, and waiting to be revived.
	is_downed: boolean
	--- The number of their team. Players who have the same one are teammates.
	team: number?
	--- Where their feet are, or were when they left. Y is up.
	position: vector
	--- Their eight stats, each from 0 to 100.
	stats: Stats
	--- The ids of their effects, as in `if player.effects.bleeding`.
	effects: { [string]: boolean }
	--- What they are occupied with, such as `sleep` or `idle`.
	activity: string
	--- What modules show of them, such as `asleep`.
	fields: { [string]: any }
	--- Returns whether one of their groups has a permission.
	function can(self, permission: string): boolean
	--- Deals a real hit, which a safe zone or a review may refuse. Armour is ignored.
	function hurt(self, damage: number, attacker: Player?): (boolean, string?)
	--- Gives Health to one who is down.
	function revive(self, health: number): (boolean, string?)
	--- Sets a stat, as far as their effects allow.
	function set_stat(self, stat: string, value: number): (boolean, string?)
	--- Moves them to the floor at a position, or beside it. It is refused if they are down, or would have no room.
	function teleport(self, position: vector): (boolean, string?)
	--- Starts an effect such as `bleeding`, or renews it. A host can add effects in the rules.
	function apply_effect(self, effect: string): (boolean, string?)
	--- Ends an effect, unless it is permanent.
	function remove_effect(self, effect: string): (boolean, string?)
	--- Disconnects them, and tells them why.
	function kick(self, reason: string): ()
	--- Puts new items in their inventory: one kind, or a list such as `{ { item = "Knife" } }`. If any has no room or is too heavy, none is given.
	function give(self, item: string | { Stack }, count: number?): (boolean, string?)
	--- Destroys items that they carry loose, which is not worn, loaded or holding others. If any is missing, none is taken.
	function take(self, item: string | { Stack }, count: number?): (boolean, string?)
	--- Counts the items of a kind that they have anywhere.
	function count(self, item: string): number
	--- Lists all the stacks that they have.
	function items(self): { Item }
end

declare extern type Creature with
	--- The number that admins see.
	id: number
	--- Whether it is still there. If it is not, all else but `id` and `remove` raises an error.
	exists: boolean
	--- The id of its species, such as `walker`.
	species: string
	--- Where its feet are.
	position: vector
	--- The Health that it has left.
	health: number
	--- Deals a real hit. Armour is ignored.
	function hurt(self, damage: number, attacker: Player?): (boolean, string?)
	--- Starts an effect, if its species suffers that one.
	function apply_effect(self, effect: string): ()
	--- Takes it out of the world, and leaves nothing.
	function remove(self): ()
end

declare extern type Thing with
	--- The number that admins see.
	id: number
	--- Whether it is still there. If it is not, all else but `id` and `remove` raises an error.
	exists: boolean
	--- Its kind, such as `bed`.
	kind: string
	--- Where its base is.
	position: vector
	--- Whose it is, as a corpse or a bed may be.
	owner: Player?
	--- What modules show of it, such as `door_open`.
	fields: { [string]: any }
	--- Lists all the stacks that are in it.
	function items(self): { Item }
	--- Removes a thing that this script has made, and destroys what is in it.
	function remove(self): ()
end

declare extern type Client with
	--- Says a line or a chat command, half a second after the last, and returns what the player then hears.
	function say(self, text: string): string
	--- Returns the chat and the refusals since the player last said or heard something, a line each.
	function heard(self): string
	--- The panel that they have open.
	panel: Panel?
	--- Presses a button of that panel, and returns what the player then hears.
	function press(self, label: string): string
	--- Counts the items of a kind that they have.
	function count(self, item: string): number
	--- Where they are. To move them, use `game.admin("Teleport 10 0 -20 Alice")`.
	position: vector
	--- Hurts another player, wherever they are, and returns the damage that landed.
	function hit(self, victim: Client, damage: number): number
	--- Makes the `access` attempt that building there would, and returns whether it passed. The cheat `Base` does not.
	function may_build(self, position: vector): boolean
	--- Opens the nearest thing that holds items, takes all that fits, and returns what the player then hears.
	function loot(self): string
	--- Takes them offline.
	function leave(self): ()
end

--- Attempt: a player is about to use a thing or a place. Modules are also asked when verbs are worked out, and scripts are not.
export type Access = {
	--- The player.
	player: Player,
	--- What they want to do. Setting down a campfire or the like counts as building.
	intent: "interact" | "open" | "take" | "build",
	--- The thing, unless they want to build.
	thing: Thing?,
	--- Where it is, or where they would build.
	position: vector,
}

--- A player sent an action, whether or not it was refused.
export type Acted = {
	--- The player who did something.
	player: Player,
	--- The name of the message, such as `core.jump/1`.
	action: string,
	--- What they were engaged in until then.
	during: Activity?,
}

--- Attempt: a player's action is about to be handled. Modules are also asked when verbs are worked out, and scripts are not.
export type Acting = {
	--- The player who acts.
	player: Player,
	--- The name of the message, such as `core.jump/1`, or the id of a declared verb, such as `harvest`.
	action: string,
}

--- A primary activity began.
export type ActivityBegan = {
	--- The player whose activity it is.
	player: Player,
	--- The activity that has begun.
	activity: Activity,
}

--- A primary activity ended.
export type ActivityEnded = {
	--- The player whose activity it is.
	player: Player,
	--- The activity that has ended.
	activity: Activity,
	--- Why: `moved`, `hit`, `died`, `left`, `teleported`, `switched`, `done`, or a module's own word.
	reason: string,
}

--- Attempt: a creature or a vehicle is about to appear by itself, or a player to respawn away from the map's spawns.
export type Appearing = {
	--- Where its feet would be.
	position: vector,
	--- The player. There is none for a creature or a vehicle.
	player: Player?,
}

--- A player fired, swung or threw, whether or not that goes on to hit.
export type Attacked = {
	--- The player who attacked.
	attacker: Player,
	--- Whether it was with a firearm.
	is_shot: boolean,
}

--- Attempt: a player is about to fire, swing or throw.
export type Attacking = {
	--- The player who would attack.
	attacker: Player,
}

--- Attempt: a body is about to carry more than before.
export type Carry = {
	--- The player who would be carrying it.
	player: Player,
	--- The weight of all that it would carry.
	weight_kg: number,
}

--- Attempt: a player has typed a line that begins with a slash. If a reviewer takes it as a command, this is an event too.
export type ChatCommand = {
	--- The player who typed it.
	player: Player,
	--- The first word, in lower case and without the slash.
	name: string,
	--- The rest of the line, with one space between its words.
	text: string,
}

--- Attempt: a player is about to say a line. Reviewers may reword it. Once it is said, this is an event too.
export type Chatting = {
	--- The player who speaks.
	player: Player,
	--- The line.
	text: string,
	--- Whether only their team hears it. Otherwise everybody does.
	is_to_team: boolean,
}

--- Attempt: a player is about to be put at one of the map's spawns, picked by chance from those that are left here.
export type ChoosingSpawn = {
	--- Reviewers take out the unsuitable ones. If none is left, any will do.
	spawns: { vector },
}

--- A creature's blow reached a player, whether or not it then did any harm.
export type CreatureAttacked = {
	--- The creature that struck. It may have been removed since.
	attacker: Creature,
	--- The player whom it reached.
	victim: Player,
	--- The blow's damage, before any guard or armour.
	damage: number,
}

--- A creature's Health ran out, and it has been removed.
export type CreatureDied = {
	--- The id that it had.
	creature: Creature,
	--- What it was.
	species: string,
	--- Where it fell.
	position: vector,
	--- Which way it faced.
	yaw_degrees: number,
	--- The player who dealt the fatal hit.
	killer: Player?,
}

--- Attempt: a creature is about to take damage. Reviewers may scale it.
export type CreatureHit = {
	--- The creature that takes the damage.
	victim: Creature,
	--- The player who dealt it. There is none for a fall.
	attacker: Player?,
	--- Whether it is a blow struck at arm's length.
	is_melee: boolean,
	--- Points of Health. By the time of the review, the zone's factor is in it.
	damage: number,
	--- An id for what did the damage, such as `gun`.
	cause: string,
	--- The kind of item that it was dealt with.
	weapon: string?,
	--- What the history is to say of it, besides the above.
	details: { [string]: any },
}

--- A hit on a creature landed. The creature may have been removed since.
export type CreatureWasHit = {
	--- The hit, with the damage that was left after review.
	hit: CreatureHit,
	--- The Health that it took, which is less than that if the creature had less.
	taken: number,
	--- Whether it struck an open weak point.
	is_on_weak_point: boolean,
}

--- A body's Health ran out.
export type Died = {
	--- The body that died.
	player: Player,
	--- The cause of the fatal `Hit`, such as `fall`. If there was none, it is whatever drained Health fastest, such as `bleeding`, and failing that `unknown`.
	cause: string,
	--- The body that dealt the fatal hit, or the wound behind the fatal drain.
	killer: Player?,
}

--- A player has come to know more of the map.
export type Discovered = {
	--- The player.
	player: Player,
	--- How many cells they knew nothing of until now.
	cells: number,
}

--- A player has gone down. They are alive with no Health, no drain can kill them, and any hit does.
export type Downed = {
	--- The player who is down.
	player: Player,
	--- What took the last of their Health.
	cause: string,
	--- The player who gets the kill if they die.
	attacker: Player?,
}

--- Attempt: a player's Health has run out, and they are about to die. A refusal leaves them 1 Health. It is not asked about one who is down already, or whom an admin kills.
export type Dying = {
	--- The player.
	player: Player,
	--- What took the last of their Health, such as `gun` or `bleeding`.
	cause: string,
	--- The player who would get the kill.
	killer: Player?,
	--- Whether they go down instead. A module that sets this must revive them or kill them in the end.
	is_downed: boolean,
}

--- An admin deleted a player's character. What is attached to it has gone; notes about it should follow.
export type Forgotten = {
	--- The player who was deleted.
	player: Player,
}

--- Attempt: damage from a weapon, a fall or a cheat. Reviewers may scale it. A drain is not a hit.
export type Hit = {
	--- The body that takes the damage.
	victim: Player,
	--- The player who dealt it. There is none for a fall, a cheat or a creature's blow.
	attacker: Player?,
	--- The creature that dealt it.
	creature: Creature?,
	--- Whether it is a blow struck at arm's length.
	is_melee: boolean,
	--- Points of Health.
	damage: number,
	--- The part that a weapon struck. Armour covers parts, so a hit with none ignores it.
	part: string?,
	--- An id for what did the damage, such as `fall`.
	cause: string,
	--- The kind of item that it was dealt with.
	weapon: string?,
	--- What the history is to say of it, besides the above.
	details: { [string]: any },
}

--- A player used a thing that is in reach and in sight.
export type Interacted = {
	--- The player who used the thing.
	player: Player,
	--- The thing that they used.
	thing: Thing,
}

--- An item was made or destroyed, or went from one player or thing to another.
export type ItemMoved = {
	--- The stack. It may have been merged or destroyed since.
	item: Item,
	--- The kind of item.
	kind: string,
	--- How many of it.
	count: number,
	--- The player who had it.
	from_player: Player?,
	--- The thing that it was in. An item that came from neither a player nor a thing is new.
	from_thing: Thing?,
	--- The player who has it now.
	to_player: Player?,
	--- The thing that it is in now. An item that went to neither a player nor a thing was destroyed.
	to_thing: Thing?,
	--- The ledger's word for why, such as `death`.
	cause: string,
}

--- Attempt: a client asks to join. A refusal is shown to it.
export type Join = {
	--- The fingerprint of the key that the client has proved it holds.
	key: string,
	--- The name that it asks for, already found to be well formed and free.
	name: string,
	--- How many places it may take one of. A reviewer lowers this to keep the rest for others.
	places: number,
	--- Whether it goes ahead of the others in the join queue. A reviewer sets this.
	is_reserved: boolean,
	--- Whether it is in the join queue already, and is only being looked at again.
	is_waiting: boolean,
	--- How many others from its network are in the join queue.
	waiting_at_address: number,
}

--- A player came online.
export type Joined = {
	--- The player who has come online.
	player: Player,
	--- Whether this is their first time in this world.
	is_new: boolean,
	--- Whether their body had stayed in the world, as it does after a fight.
	was_lingering: boolean,
}

--- Attempt: a player is going offline. That cannot be refused, but their body can be made to stay.
export type Leave = {
	--- The player whose connection has ended.
	player: Player,
	--- How long the body stays, with its rates stopped.
	linger_s: number,
}

--- A player is going offline. They still count as online while this is heard.
export type Left = {
	--- The player who has gone offline.
	player: Player,
}

--- Something made a sound. Any module may emit one. Creatures hear it, and players get its cause and a rough place.
export type Noise = {
	--- Where it was made.
	position: vector,
	--- How far it carries. Walls do not muffle it.
	radius_m: number,
	--- A word for what made it, such as `shot`.
	cause: string,
}

--- A thing has been given an owner.
export type Owned = {
	--- The thing.
	thing: Thing,
	--- Whose it is.
	player: Player,
}

--- Attempt: a piece of a structure is about to take damage. Reviewers may scale it. Once it has passed, this is an event too.
export type PieceHit = {
	--- Where the piece stands.
	position: vector,
	--- The player who built it.
	owner: Player,
	--- The player who dealt the hit.
	attacker: Player?,
	--- The creature that dealt it.
	creature: Creature?,
	--- Points of Health, before the piece's grade takes its share.
	damage: number,
	--- An id for what did the damage, such as `gun` or `charge`.
	cause: string,
	--- The kind of item that it was dealt with.
	weapon: string?,
}

--- The rules were reloaded. Listeners are those of the new rules, and drop what the old ones began if it no longer makes sense.
export type Reloaded = {
}

--- A player began a new life.
export type Respawned = {
	--- The player who has a new life.
	player: Player,
}

--- Attempt: a dead player asks for a new life. An admin's cheat does not ask.
export type Respawning = {
	--- The player who is dead.
	player: Player,
}

--- A player who was down has Health again.
export type Revived = {
	--- The player who was down.
	player: Player,
	--- The player who revived them. There is none for a cheat or a script.
	helper: Player?,
}

--- A shot that could have hurt a body passed close by it.
export type ShotAt = {
	--- The player who fired.
	shooter: Player,
	--- The body that the shot passed.
	target: Player,
}

--- A run of the server began, with a new world or a saved one.
export type Started = {
}

--- Attempt: a swing is about to land on a thing that can be hit, or a vehicle is about to take damage of any sort. Once it has, this is an event too.
export type ThingHit = {
	--- The thing.
	thing: Thing,
	--- The player who swung, fired or drove.
	attacker: Player,
	--- The kind of item that it was dealt with. There is none for a fist, a foot or a crash.
	weapon: string?,
	--- Points of Health, for a thing that has any.
	damage: number,
	--- An id for what did the damage, such as `melee`, `gun` or `crash`.
	cause: string,
}

--- Attempt: a tool is about to help with some work. Once it has, this is an event too.
export type ToolUse = {
	--- The player who holds the tool.
	player: Player,
	--- The item that is being used as a tool.
	item: Item,
}

--- A hit landed, with the damage that was left after review.
export type WasHit = Hit

declare lambeer: {
	--- Calls `handler` after each [event](#events) of that name. It is not called for one that it caused itself.
	on: (event: string, handler: (event: any) -> ()) -> (),
	--- Asks `handler` before each [attempt](#attempts) of that name. To veto it, return `false`, or a sentence for the player. A review may read the world, and change nothing but the attempt. If it raises an error, the attempt passes.
	review: (attempt: string, handler: (attempt: any) -> Verdict) -> (),
	--- Lets players say `/name`. `words` and `text` are what follows that. The player is told whatever `handler` returns.
	chat_command: (name: string, help: string, handler: (player: Player, words: { string }, text: string) -> ...string?, options: { usage: string?, permission: string? }?) -> (),
	--- Gives admins a command, for owners unless `role` says otherwise. `handler` returns the reply, as text or a table, or else `nil` and an error.
	command: (name: string, help: string, handler: (words: { string }) -> ...any, options: { usage: string?, role: Role? }?) -> (),
	--- Calls `handler` each time that the world's age passes a multiple of `seconds`, and once a tick at most.
	every: (seconds: number, handler: () -> ()) -> (),
	--- Lets other scripts reach `handler` with `lambeer.call`.
	export: (name: string, handler: (...any) -> ...any) -> (),
	--- Returns the defaults, with what the host has set under `[rules.scripts.settings.NAME]` in their place.
	settings: <T>(defaults: T) -> T,
	--- Returns the world's age in seconds. It stands still during a pause, and while the server is down.
	now: () -> number,
	--- Calls what another script has exported, and returns its first result. If that script is not running, lacks it or fails, it returns `nil` and why.
	call: (script: string, name: string, ...any) -> (any, string?),
	--- Shows some lines to every player.
	say: (text: string) -> (),
	--- Adds an entry of the kind `script.NAME` to the history, from where it reaches admins and webhooks.
	record: (text: string, player: Player?, details: { [string]: any }?) -> (),
	--- Has the server restart after a countdown of 10 to 3,600 seconds. The rule `may_restart` must list the script.
	restart: (seconds: number) -> (boolean, string?),
	--- Returns what modules show of the world, such as `hour` as `"21:30"`, and `daylight` from 0 to 1.
	world: () -> { [string]: any },
	--- Describes the map. X and Z run from half of `size_m` below 0 to as much above, and -Z is north.
	map: () -> Map,
	--- Returns the point on the ground there, if it is on the map, dry, and has room for a body.
	ground: (x: number, z: number) -> vector?,
	--- Returns whether that player, or else a creature, could appear there. Neither can in a stranger's base.
	may_appear: (position: vector, player: Player?) -> (boolean, string?),
	--- Lists the zones that a position is in, or all of them.
	zones: (position: vector?) -> { Zone },
	--- Lists the structures whose first piece is within `radius` of a position, or all of them.
	structures: (position: vector?, radius: number?) -> { Structure },
	--- Makes a sound that draws the zombies within `radius`, which may be 300 m at most.
	noise: (position: vector, radius: number) -> (),
	--- Lists the players who are online: those within `radius` of a position, or all.
	players: (position: vector?, radius: number?) -> { Player },
	--- Finds a player, online or not, by their whole name in any case, or by `"#7"`.
	find_player: (name: string) -> Player?,
	--- Finds a kind of item by its id, in any case. It works while a script loads, so settings can be checked.
	find_item: (name: string) -> ItemKind?,
	--- Lists the creatures within `radius` of a position, or all of them.
	creatures: (position: vector?, radius: number?) -> { Creature },
	--- Returns the id of a species, given in any case. It works while a script loads.
	find_species: (name: string) -> string?,
	--- Makes a creature, unless there is no room. Only bosses outlast a restart.
	spawn_creature: (species: string, position: vector) -> (Creature?, string?),
	--- Lists the things of a kind, such as `bed` or `corpse`: those within `radius` of a position, or all.
	things: (kind: string, position: vector?, radius: number?) -> { Thing },
	--- Makes a thing such as a `campfire`, on the floor at a position.
	spawn_thing: (kind: string, position: vector) -> (Thing?, string?),
	--- Makes a `supply_crate` of up to 64 stacks, which anybody may take from. It vanishes after `seconds`, or an hour.
	spawn_crate: (position: vector, crate: { items: { Stack }, label: string?, seconds: number? }) -> (Thing?, string?),
	timers: {
		--- Says what to call when a timer of that name is due.
		on: (name: string, handler: (subject: any) -> ()) -> (),
		--- Starts a timer, which is saved. Its handler gets `subject`, such as a player, which may be left out. It replaces any timer that has the same name and subject.
		start: (name: string, seconds: number, subject: any) -> (),
		--- Stops a timer, if it is running.
		stop: (name: string, subject: any) -> (),
		--- Returns the seconds until a timer is due, if it is running.
		left: (name: string, subject: any) -> number?,
	},
	store: {
		--- Sets the version that values are stored with, which is 1 otherwise. When an older value is read, `upgrade` returns what it would be now.
		version: (version: number, upgrade: (key: string, value: any, from: number) -> any) -> (),
		--- Returns a copy of a stored value: the world's, or a player's, who may be offline.
		get: (key: string, player: Player?) -> any,
		--- Stores anything but a function, up to 64 KB. `nil` deletes it.
		set: (key: string, value: any, player: Player?) -> (),
		--- Lists the keys that have a value, in order.
		keys: (player: Player?) -> { string },
	},
}

declare game: {
	--- Brings a player online, for the first time or again. If that is refused, it returns `nil` and why.
	join: (name: string) -> (Client, string?),
	--- Lets up to a day of world time pass. Players grow hungry meanwhile, unless `game.admin("God @all")`.
	wait: (seconds: number) -> (),
	--- Runs an owner's command or cheat, and returns the reply, which is a table if the line has `--json`. An error fails the test, unless `pcall` catches it.
	admin: (line: string) -> any,
	--- Changes rules, written as in a settings file, and reloads.
	set: (rules: string) -> (),
	--- Loads another script from the folder, beside the one that is being tested.
	add_script: (name: string) -> (),
	--- Saves, and starts again from that. Whoever was online joins again.
	restart: () -> (),
	--- Returns the seconds of the countdown, if a script has asked for a restart since the last call.
	restart_wanted: () -> number?,
}

--- Declares a test. Each gets a new world. It fails if it raises an error, or the script does.
declare test: (name: string, body: () -> ()) -> ()

--- Fails unless the two are equal. Tables are compared by what they hold.
declare expect: (actual: any, expected: any) -> ()
