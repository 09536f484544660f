--!strict
-- Homes, and teleport requests between players. A trip takes a while to begin, and any fight calls it off.

local settings = lambeer.settings({
	-- How many homes a player may have, and how many with the permission homes.vip.
	homes = 2,
	vip_homes = 5,
	-- The wait before a teleport, and after one.
	warm_up_s = 10,
	cooldown_s = 300,
	-- How long a player has to answer a request.
	request_s = 30,
})
for name, value in (settings :: any) :: { [string]: number } do
	assert(value >= 0 and value <= 1e6, `{name} must be from 0 to 1000000`)
end

type Homes = { [string]: vector }
type Trip = { home: vector?, friend: Player? }

local MAX_NAME_BYTES = 20

local function homes_of(player: Player): Homes
	return lambeer.store.get("homes", player) or {}
end

local function names_of(homes: Homes): { string }
	local names: { string } = {}
	for name in homes do
		table.insert(names, name)
	end
	table.sort(names)
	return names
end

-- Returns why a player cannot set out now, if they cannot.
local function obstacle(player: Player): string?
	local arrived_at: number? = lambeer.store.get("arrived_at", player)
	local wait_s = if arrived_at then arrived_at + settings.cooldown_s - lambeer.now() else 0
	if not player.is_alive then
		return "Respawn first."
	elseif wait_s > 0 then
		return `You can teleport again in {math.ceil(wait_s)} s.`
	end
	return nil
end

local function set_out(player: Player, trip: Trip): string
	lambeer.store.set("trip", trip, player)
	lambeer.timers.start("arrive", settings.warm_up_s, player)
	return `You will teleport in {settings.warm_up_s} s, unless you fight.`
end

local function call_off(player: Player)
	if lambeer.timers.left("arrive", player) then
		lambeer.timers.stop("arrive", player)
		lambeer.store.set("trip", nil, player)
		player:tell("Your teleport is called off.")
	end
end

lambeer.timers.on("arrive", function(player: Player)
	local trip: Trip? = lambeer.store.get("trip", player)
	lambeer.store.set("trip", nil, player)
	if not trip or not player.is_online then
		return
	end
	local friend, position = trip.friend, trip.home
	if friend and friend.is_online and friend.is_alive then
		position = friend.position
	end
	-- Somebody may have built there since. A friend can bring a player only to where they themselves belong.
	if position and lambeer.may_appear(position, friend or player) and player:teleport(position) then
		lambeer.store.set("arrived_at", lambeer.now(), player)
		lambeer.record(`{player.name} teleported {if friend then `to {friend.name}` else "home"}`, player)
		player:tell("You have arrived.")
	else
		player:tell("You cannot teleport there now.")
	end
end)

lambeer.on("was_hit", function(hit: WasHit)
	call_off(hit.victim)
end)
lambeer.on("attacked", function(event: Attacked)
	call_off(event.attacker)
end)
lambeer.on("died", function(event: Died)
	call_off(event.player)
end)
lambeer.on("left", function(event: Left)
	call_off(event.player)
end)

lambeer.chat_command("sethome", "Makes this place a home.", function(player: Player, words: { string }): string
	local name = (words[1] or "home"):lower()
	local homes = homes_of(player)
	local most = if player:can("homes.vip") then settings.vip_homes else settings.homes
	if not player.is_alive then
		return "Respawn first."
	elseif #name > MAX_NAME_BYTES or name == "" then
		return "Give it a shorter name."
	elseif not homes[name] and #names_of(homes) >= most then
		return `You may have {most} homes. Say /delhome to give one up.`
	elseif not lambeer.may_appear(player.position, player) then
		return "You cannot make a home in somebody else's base."
	end
	homes[name] = player.position
	lambeer.store.set("homes", homes, player)
	return `This is now your home "{name}".`
end, { usage = "[NAME]" })

lambeer.chat_command("delhome", "Gives up a home.", function(player: Player, words: { string }): string
	local name = (words[1] or "home"):lower()
	local homes = homes_of(player)
	if not homes[name] then
		return "You have no such home."
	end
	homes[name] = nil
	lambeer.store.set("homes", homes, player)
	return `You have given up "{name}".`
end, { usage = "[NAME]" })

lambeer.chat_command("home", "Teleports you to a home.", function(player: Player, words: { string }): string?
	local homes = homes_of(player)
	local names = names_of(homes)
	if #names == 0 then
		return "You have no home. Say /sethome to make one."
	elseif #names > 1 and not words[1] then
		local buttons: { Button } = {}
		for index = 1, math.min(#names, 20) do
			buttons[index] = { label = names[index], command = `/home "{names[index]}"` }
		end
		player:show({ title = "Homes", buttons = buttons })
		return nil
	end
	local home = homes[(words[1] or names[1]):lower()]
	if not home then
		return `Your homes are: {table.concat(names, ", ")}.`
	end
	return obstacle(player) or set_out(player, { home = home })
end, { usage = "[NAME]" })

-- A request is only its timer, whose subject is the two players.
lambeer.timers.on("request", function(request: { from: Player, to: Player })
	request.from:tell(`{request.to.name} did not answer.`)
end)

lambeer.chat_command("tpr", "Asks to teleport to a player.", function(player: Player, _, name: string): string
	local friend = lambeer.find_player((name:gsub('"', "")))
	if not friend or not friend.is_online or friend == player then
		return "Name another player who is online."
	end
	local asked_at: number? = lambeer.store.get("asked_at", player)
	-- Otherwise one player could keep a panel in front of another for ever.
	if asked_at and lambeer.now() < asked_at + settings.request_s then
		return "Wait a little before you ask again."
	end
	local why_not = obstacle(player)
	if why_not then
		return why_not
	end
	lambeer.store.set("asked_at", lambeer.now(), player)
	lambeer.store.set("last_asker", player, friend)
	lambeer.timers.start("request", settings.request_s, { from = player, to = friend })
	friend:show({
		title = "Teleport request",
		lines = { `{player.name} asks to teleport to you.` },
		buttons = {
			{ label = "Accept", command = `/tpa #{player.id}` },
			{ label = "Deny", command = `/tpd #{player.id}` },
		},
	})
	return `You have asked {friend.name}.`
end, { usage = "PLAYER" })

-- Ends a request to `player`, and returns who had made it. With no name, that is the latest.
local function take_request(player: Player, name: string): Player?
	local asker: Player? = if name == ""
		then lambeer.store.get("last_asker", player)
		else lambeer.find_player((name:gsub('"', "")))
	local request = { from = asker, to = player }
	if not asker or not lambeer.timers.left("request", request) then
		return nil
	end
	lambeer.timers.stop("request", request)
	return if asker.is_online then asker else nil
end

lambeer.chat_command("tpa", "Lets a player teleport to you.", function(player: Player, _, name: string): string
	local asker = take_request(player, name)
	if not asker then
		return "That player is not asking."
	end
	asker:tell(obstacle(asker) or set_out(asker, { friend = player }))
	return `You have accepted {asker.name}.`
end, { usage = "[PLAYER]" })

lambeer.chat_command("tpd", "Turns down a teleport request.", function(player: Player, _, name: string): string
	local asker = take_request(player, name)
	if not asker then
		return "That player is not asking."
	end
	asker:tell(`{player.name} said no.`)
	return `You have turned down {asker.name}.`
end, { usage = "[PLAYER]" })
