--!strict
-- Kits: bundles of items that a player may claim again after a wait.

type Kit = { name: string, cooldown_s: number, permission: string?, items: { Stack } }

-- Each kit has a name, the wait between two claims, and its items. One with a permission is only for those who have it.
local settings: { kits: { Kit } } = lambeer.settings({
	kits = {
		{
			name = "starter",
			cooldown_s = 1800,
			items = { { item = "Knife" }, { item = "Bandage", count = 2 }, { item = "CookedMeat" } },
		},
		{ name = "builder", cooldown_s = 7200, items = { { item = "Hammer" }, { item = "Wood", count = 10 } } },
		{
			name = "vip",
			cooldown_s = 3600,
			permission = "kits.vip",
			items = { { item = "Medkit" }, { item = "Backpack" } },
		},
	} :: { Kit },
})

local by_name: { [string]: Kit } = {}
for _, kit in settings.kits do
	assert(not by_name[kit.name:lower()], `two kits are called {kit.name}`)
	by_name[kit.name:lower()] = kit
	for _, stack in kit.items do
		assert(lambeer.find_item(stack.item), `the kit {kit.name} has "{stack.item}", which is not an item`)
		local count = stack.count or 1
		assert(count >= 1 and count <= 10000 and count % 1 == 0, `the kit {kit.name} cannot have {count} {stack.item}`)
	end
end

local function is_for(player: Player, kit: Kit): boolean
	return kit.permission == nil or player:can(kit.permission)
end

-- The time of the claim is stored, and not the end of the wait, so that a new cooldown applies at once.
local function wait_for(player: Player, kit: Kit): string?
	local claimed_at: number? = lambeer.store.get(kit.name, player)
	local seconds = if claimed_at then claimed_at + kit.cooldown_s - lambeer.now() else 0
	if seconds <= 0 then
		return nil
	end
	return if seconds > 60 then `{math.ceil(seconds / 60)} min` else `{math.ceil(seconds)} s`
end

local function show_kits(player: Player)
	local lines: { string }, buttons: { Button } = {}, {}
	for _, kit in settings.kits do
		if is_for(player, kit) and #lines < 20 then
			local contents: { string } = {}
			for _, stack in kit.items do
				local kind = assert(lambeer.find_item(stack.item), "the items were checked above")
				table.insert(contents, `{stack.count or 1} {kind.label}`)
			end
			local wait = wait_for(player, kit)
			table.insert(lines, `{kit.name}: {table.concat(contents, ", ")}{if wait then ` (in {wait})` else ""}`)
			if not wait then
				table.insert(buttons, { label = kit.name, command = `/kit {kit.name}` })
			end
		end
	end
	player:show({ title = "Kits", lines = lines, buttons = buttons })
end

lambeer.chat_command("kit", "Claims a kit, or lists them.", function(player: Player, _, name: string): string?
	if name == "" then
		show_kits(player)
		return nil
	end
	local kit = by_name[name:lower()]
	if not kit or not is_for(player, kit) then
		return "You have no such kit. Say /kit to see yours."
	end
	local wait = wait_for(player, kit)
	if wait then
		return `You can claim that kit again in {wait}.`
	end
	-- A store that is full raises an error. That must come before the items, or they could be claimed without end.
	local claimed_at = lambeer.store.get(kit.name, player)
	lambeer.store.set(kit.name, lambeer.now(), player)
	if not player:give(kit.items) then
		lambeer.store.set(kit.name, claimed_at, player)
		return if player.is_alive then "Make room for all of it first." else "Respawn first."
	end
	lambeer.record(`{player.name} claimed the kit {kit.name}`, player, { kit = kit.name })
	return `You have claimed the {kit.name} kit.`
end, { usage = "[NAME]" })

lambeer.command("kitreset", "Ends a player's waits for kits.", function(words: { string }): (string?, string?)
	local player = lambeer.find_player(words[1] or "")
	if not player then
		return nil, "name a player"
	end
	for _, name in lambeer.store.keys(player) do
		lambeer.store.set(name, nil, player)
	end
	return `{player.name} may claim every kit again`, nil
end, { usage = "PLAYER", role = "moderator" })
