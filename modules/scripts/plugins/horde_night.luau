--!strict
-- Every few nights, zombies come for each player in waves. Those who live to see the dawn are rewarded.

local settings = lambeer.settings({
	every_nights = 3,
	-- Each player gets a wave this often, of so many.
	wave_s = 90,
	per_wave = 3,
	-- No more come while so many of the horde are alive.
	most_alive = 300,
	-- They appear this far away, each of a species that is picked from the list.
	distance_m = 40,
	species = { "walker", "walker", "runner" },
	reward = { { item = "Scrap", count = 10 }, { item = "Medkit" } } :: { Stack },
})
assert(#settings.species > 0, "species must name at least one")
for _, species in settings.species do
	assert(lambeer.find_species(species), `"{species}" is not a species`)
end
for _, stack in settings.reward do
	assert(lambeer.find_item(stack.item), `the reward has "{stack.item}", which is not an item`)
	local count = stack.count or 1
	assert(count >= 1 and count <= 10000 and count % 1 == 0, `the reward cannot have {count} {stack.item}`)
end
assert(settings.every_nights >= 1 and settings.every_nights % 1 == 0, "every_nights must be a whole number from 1")
assert(settings.wave_s >= 5, "wave_s must be 5 or more")
assert(settings.per_wave <= 20 and settings.most_alive <= 2000, "per_wave may be 20 at most, and most_alive 2000")
assert(settings.distance_m >= 0, "distance_m cannot be negative")

-- The store has these for the world:
--   nights   how many have fallen
--   is_dark  whether it was when we last looked
--   horde    the number of the horde that is out, if one is
--   hordes   how many there have been
--   alive    its creatures
-- For a player, "survivor" is the number of the horde that they have lived through from its start.

local function begin()
	local number = (lambeer.store.get("hordes") or 0) + 1
	lambeer.store.set("hordes", number)
	lambeer.store.set("horde", number)
	lambeer.say("The horde is coming. Live until dawn.")
	lambeer.record("a horde night began")
	-- Each player's waves have their own timer, so that they do not all fall in one tick.
	for _, player in lambeer.players() do
		lambeer.timers.start("enlist", 0, player)
	end
end

local function finish()
	local alive: { Creature } = lambeer.store.get("alive") or {}
	for _, creature in alive do
		creature:remove()
	end
	lambeer.store.set("alive", nil)
	lambeer.store.set("horde", nil)
	lambeer.say("The horde has gone.")
end

lambeer.every(5, function()
	local is_dark = (lambeer.world().daylight or 1) < 0.25
	if is_dark == (lambeer.store.get("is_dark") or false) then
		return
	end
	lambeer.store.set("is_dark", is_dark)
	if is_dark then
		local nights: number = (lambeer.store.get("nights") or 0) + 1
		lambeer.store.set("nights", nights)
		if nights % settings.every_nights == 0 and not lambeer.store.get("horde") then
			begin()
		end
	elseif lambeer.store.get("horde") then
		finish()
		for _, player in lambeer.players() do
			lambeer.timers.start("reward", 0, player)
		end
	end
end)

local function first_wave(player: Player)
	if lambeer.store.get("horde") and not lambeer.timers.left("wave", player) then
		lambeer.timers.start("wave", math.random() * settings.wave_s / 3, player)
	end
end

lambeer.timers.on("enlist", function(player: Player)
	if player.is_online and player.is_alive then
		lambeer.store.set("survivor", lambeer.store.get("horde"), player)
	end
	first_wave(player)
end)

lambeer.timers.on("wave", function(player: Player)
	if not lambeer.store.get("horde") or not player.is_online then
		return
	end
	lambeer.timers.start("wave", settings.wave_s, player)
	local alive: { Creature } = {}
	local before: { Creature } = lambeer.store.get("alive") or {}
	for _, creature in before do
		if creature.exists then
			table.insert(alive, creature)
		end
	end
	local here = player.position
	for _ = 1, if player.is_alive then math.min(settings.per_wave, settings.most_alive - #alive) else 0 do
		local angle, metres = math.random() * 2 * math.pi, settings.distance_m
		local position = lambeer.ground(here.x + math.cos(angle) * metres, here.z + math.sin(angle) * metres)
		if position and lambeer.may_appear(position) then
			local creature = lambeer.spawn_creature(settings.species[math.random(#settings.species)], position)
			if creature then
				table.insert(alive, creature)
			end
		end
	end
	lambeer.store.set("alive", alive)
	lambeer.noise(here, math.min(settings.distance_m * 1.5, 300))
end)

lambeer.timers.on("reward", function(player: Player)
	if lambeer.store.get("survivor", player) ~= lambeer.store.get("hordes") or not player.is_online then
		return
	end
	lambeer.store.set("survivor", nil, player)
	if not player:give(settings.reward) then
		lambeer.spawn_crate(player.position, { label = "Horde reward", items = settings.reward, seconds = 600 })
	end
	player:tell("You have lived through the horde, and are rewarded.")
	lambeer.record(`{player.name} lived through the horde`, player)
end)

lambeer.on("joined", function(event: Joined)
	first_wave(event.player)
end)

-- Hiding offline is no way to live through it.
local function strike_off(event: { player: Player })
	lambeer.store.set("survivor", nil, event.player)
end
lambeer.on("died", strike_off)
lambeer.on("left", strike_off)

lambeer.chat_command("horde", "Says when the next horde night is.", function(): string
	if lambeer.store.get("horde") then
		return "The horde is out now."
	end
	local nights = settings.every_nights - (lambeer.store.get("nights") or 0) % settings.every_nights
	return if nights == 1 then "The horde comes at the next nightfall." else `The horde comes in {nights} nights.`
end)

lambeer.command(
	"horde",
	"Begins a horde, which lasts until dawn, or ends one with no reward.",
	function(words: { string }): (string?, string?)
		local is_out = lambeer.store.get("horde") ~= nil
		if words[1] == "start" and not is_out then
			begin()
		elseif words[1] == "stop" and is_out then
			finish()
		else
			return nil, if is_out then "a horde is out; say `horde stop`" else "no horde is out; say `horde start`"
		end
		return if is_out then "the horde has gone" else "the horde is coming", nil
	end,
	{ usage = "start|stop", role = "moderator" }
)
