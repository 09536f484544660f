--!strict
-- A crate of good loot is announced, lands, and stays locked for a while, so that all who want it meet there.

type Loot = { item: string, count: number, chance: number }

local settings = lambeer.settings({
	-- How often one comes, if so many players are online.
	every_s = 1800,
	min_players = 2,
	-- The time from the announcement to the landing, and from that until it unlocks and until it vanishes.
	warning_s = 120,
	locked_s = 120,
	lasts_s = 900,
	-- How far from some player it lands.
	nearest_m = 100,
	furthest_m = 300,
	-- Each line is in the crate with its own chance, from 0 to 1.
	loot = {
		{ item = "Rifle", count = 1, chance = 0.5 },
		{ item = "RifleMagazine", count = 1, chance = 1 },
		{ item = "RifleRound", count = 60, chance = 1 },
		{ item = "Medkit", count = 2, chance = 1 },
		{ item = "PlateCarrier", count = 1, chance = 0.3 },
		{ item = "TimedCharge", count = 1, chance = 0.2 },
	} :: { Loot },
})
for _, loot in settings.loot do
	assert(lambeer.find_item(loot.item), `the loot has "{loot.item}", which is not an item`)
	assert(loot.chance >= 0 and loot.chance <= 1, `the chance of {loot.item} must be from 0 to 1`)
	assert(
		loot.count >= 1 and loot.count <= 10000 and loot.count % 1 == 0,
		`the loot cannot have {loot.count} {loot.item}`
	)
end
assert(settings.warning_s >= 0 and settings.locked_s >= 0, "warning_s and locked_s cannot be negative")
assert(settings.lasts_s > settings.locked_s, "lasts_s must be more than locked_s")

type Drop = { position: vector, crate: Thing?, opens_at: number, is_opened: boolean? }

-- A copy of what is stored, since every use of every thing asks about it.
local drop: Drop? = nil

local function set_drop(new: Drop?)
	drop = new
	lambeer.store.set("drop", new)
end

lambeer.on("loaded", function()
	drop = lambeer.store.get("drop")
end)

local function place_of(position: vector): string
	return `{math.round(position.x)} {math.round(position.z)}`
end

local function find_place(): vector?
	local players = lambeer.players()
	local spawns = lambeer.map().spawns
	for _ = 1, 40 do
		local from = if #players > 0 then players[math.random(#players)].position else spawns[math.random(#spawns)]
		local angle = math.random() * 2 * math.pi
		local metres = math.lerp(settings.nearest_m, settings.furthest_m, math.random())
		local position = lambeer.ground(from.x + math.cos(angle) * metres, from.z + math.sin(angle) * metres)
		-- Nobody could fight over one in a safe zone, or in a base.
		local is_safe = false
		for _, zone in lambeer.zones(position or from) do
			is_safe = is_safe or zone.kind == "safe_zone"
		end
		if position and not is_safe and lambeer.may_appear(position) then
			return position
		end
	end
	return nil
end

local function announce(position: vector)
	set_drop({ position = position, opens_at = lambeer.now() + settings.warning_s + settings.locked_s })
	lambeer.timers.start("land", settings.warning_s)
	lambeer.say(`An airdrop lands at {place_of(position)} in {settings.warning_s} s. Say /airdrop for the way.`)
end

lambeer.every(settings.every_s, function()
	local position = if not drop and #lambeer.players() >= settings.min_players then find_place() else nil
	if position then
		announce(position)
	end
end)

lambeer.timers.on("land", function()
	local coming = drop
	if not coming then
		return
	end
	-- If the crate cannot be made, this still clears the way for the next.
	lambeer.timers.start("end", settings.lasts_s)
	local items: { Stack } = {}
	for _, loot in settings.loot do
		if math.random() < loot.chance then
			table.insert(items, { item = loot.item, count = loot.count })
		end
	end
	coming.crate =
		lambeer.spawn_crate(coming.position, { label = "Airdrop", items = items, seconds = settings.lasts_s })
	set_drop(coming)
	lambeer.noise(coming.position, 100)
	lambeer.say(`The airdrop has landed at {place_of(coming.position)}. It unlocks in {settings.locked_s} s.`)
	lambeer.record(`an airdrop landed at {place_of(coming.position)}`, nil, { position = coming.position })
end)

lambeer.timers.on("end", function()
	set_drop(nil)
end)

lambeer.review("access", function(access: Access): Verdict
	local current = drop
	if current and access.thing and access.thing == current.crate and lambeer.now() < current.opens_at then
		return `The airdrop unlocks in {math.ceil(current.opens_at - lambeer.now())} s.`
	end
	return true
end)

lambeer.on("interacted", function(event: Interacted)
	local current = drop
	if current and event.thing == current.crate and not current.is_opened then
		current.is_opened = true
		set_drop(current)
		lambeer.say(`{event.player.name} has opened the airdrop.`)
		lambeer.record(`{event.player.name} opened the airdrop`, event.player)
	end
end)

local BEARINGS = { "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west" }

lambeer.chat_command("airdrop", "Tells you the way to the airdrop.", function(player: Player): string
	local current = drop
	if not current then
		return "There is no airdrop now."
	end
	local east, north = current.position.x - player.position.x, player.position.z - current.position.z
	local bearing = BEARINGS[math.round(math.atan2(east, north) / (math.pi / 4)) % 8 + 1]
	local wait_s = math.ceil(current.opens_at - lambeer.now())
	local state = if wait_s > 0 then `It unlocks in {wait_s} s.` else "It is unlocked."
	return `The airdrop is {math.round(math.sqrt(east * east + north * north))} m to the {bearing}. {state}`
end)

lambeer.command("airdrop", "Calls in an airdrop now, or calls one off.", function(words: { string }): (string?, string?)
	local current = drop
	if current and words[1] == "stop" then
		if current.crate then
			current.crate:remove()
		end
		lambeer.timers.stop("land")
		lambeer.timers.stop("end")
		set_drop(nil)
		lambeer.say("The airdrop is called off.")
		return "the airdrop is called off", nil
	elseif current or words[1] == "stop" then
		return nil, if current then "there is an airdrop already; `airdrop stop` ends it" else "there is no airdrop"
	end
	local x, z = tonumber(words[1] or ""), tonumber(words[2] or "")
	if #words > 0 and not (x and z and math.abs(x) + math.abs(z) < 1e6) then
		return nil, "X and Z must be numbers"
	end
	local position = if x and z then lambeer.ground(x, z) else find_place()
	if not position then
		return nil, "there is no open ground for it"
	end
	announce(position)
	return `an airdrop lands at {place_of(position)}`, nil
end, { usage = "[X Z|stop]", role = "moderator" })
