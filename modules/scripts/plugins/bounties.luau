--!strict
-- Players put a price on each other. Whoever makes the kill is paid, and climbs a leaderboard.

local settings = lambeer.settings({
	-- What prices are paid in, and how much a player may put up at once.
	item = "Scrap",
	least = 5,
	most = 1000,
})
assert(
	1 <= settings.least and settings.least <= settings.most and settings.most <= 10000,
	"least and most must be from 1 to 10000, in that order"
)
local currency = assert(lambeer.find_item(settings.item), `"{settings.item}" is not an item`)

type Amounts = { [Player]: number }

local MAX_WANTED = 100
local LISTED = 10

local function amounts(key: string): Amounts
	return lambeer.store.get(key) or {}
end

-- Returns the players in a table of amounts, the largest first.
local function ranked(of: Amounts): { Player }
	local players: { Player } = {}
	for player in of do
		table.insert(players, player)
	end
	table.sort(players, function(a: Player, b: Player)
		return if of[a] == of[b] then a.id < b.id else of[a] > of[b]
	end)
	return players
end

-- Adds to a price. It returns the new one, or nothing if too many players are wanted already.
local function raise(target: Player, count: number): number?
	local wanted = amounts("wanted")
	if not wanted[target] and #ranked(wanted) >= MAX_WANTED then
		return nil
	end
	wanted[target] = (wanted[target] or 0) + count
	lambeer.store.set("wanted", wanted)
	return wanted[target]
end

-- Gives a player as much of what they are owed as they can carry, and returns a sentence about it.
local function pay(player: Player): string
	local owed: number = lambeer.store.get("owed", player) or 0
	local paid = 0
	for _ = 1, 50 do
		local count = math.min(owed - paid, currency.stack)
		if count == 0 or not player:give(currency.id, count) then
			break
		end
		paid += count
		lambeer.store.set("owed", if owed > paid then owed - paid else nil, player)
	end
	local rest = if owed > paid then ` Make room, and say /claim for the other {owed - paid}.` else ""
	return `You are paid {paid} {currency.label}.{rest}`
end

lambeer.chat_command("bounty", "Puts a price on a player.", function(player: Player, words: { string }): string?
	local count = math.floor(tonumber(table.remove(words) or "") or 0)
	local target = lambeer.find_player(table.concat(words, " "))
	-- Prices on characters that nobody plays would stay for ever, and fill the list.
	if not target or not target.is_online or target == player then
		return "Say /bounty, the name of another player who is online, and a price."
	elseif not (count >= settings.least and count <= settings.most) then
		return `A price is from {settings.least} to {settings.most} {currency.label}.`
	end
	-- A store that is full raises an error, so that comes before anything is taken.
	local before = amounts("wanted")
	local price = raise(target, count)
	if not price then
		return "Too many players are wanted already."
	elseif not player:take(currency.id, count) then
		lambeer.store.set("wanted", before)
		return `You do not have {count} {currency.label}.`
	end
	lambeer.say(`{target.name} is wanted, for {price} {currency.label}.`)
	lambeer.record(`{player.name} put {count} {currency.label} on {target.name}`, player, { target = target })
	return nil
end, { usage = "PLAYER COUNT" })

lambeer.on("died", function(event: Died)
	local killer, victim = event.killer, event.player
	if not killer or killer == victim then
		return
	end
	local wanted = amounts("wanted")
	local price = wanted[victim]
	if not price then
		return
	end
	lambeer.store.set("owed", (lambeer.store.get("owed", killer) or 0) + price, killer)
	wanted[victim] = nil
	lambeer.store.set("wanted", wanted)

	-- Each hunter's total is their own, so the board needs to hold only the best.
	local earned: number = (lambeer.store.get("earned", killer) or 0) + price
	lambeer.store.set("earned", earned, killer)
	local best = amounts("best")
	best[killer] = earned
	local dropped = ranked(best)[LISTED + 1]
	if dropped then
		best[dropped] = nil
	end
	lambeer.store.set("best", best)

	local news = `{killer.name} has collected {price} {currency.label} for {victim.name}`
	lambeer.say(`{news}.`)
	lambeer.record(news, killer, { target = victim, price = price })
	if killer.is_online then
		killer:tell(pay(killer))
	end
end)

lambeer.on("forgotten", function(event: Forgotten)
	for _, key in { "wanted", "best" } do
		local all = amounts(key)
		all[event.player] = nil
		lambeer.store.set(key, all)
	end
end)

lambeer.chat_command("claim", "Pays the bounties that you had no room for.", function(player: Player): string
	return if lambeer.store.get("owed", player) then pay(player) else "You are owed nothing."
end)

local function show(player: Player, title: string, key: string, other: Button)
	local all = amounts(key)
	local lines: { string } = {}
	for place, listed in ranked(all) do
		if place <= LISTED then
			lines[place] = `{place}. {listed.name}: {all[listed]} {currency.label}`
		end
	end
	player:show({ title = title, lines = if #lines > 0 then lines else { "Nobody yet." }, buttons = { other } })
end

lambeer.chat_command("bounties", "Shows who is wanted.", function(player: Player)
	show(player, "Wanted", "wanted", { label = "Best hunters", command = "/hunters" })
end)

lambeer.chat_command("hunters", "Shows who has collected most.", function(player: Player)
	show(player, "Best hunters", "best", { label = "Wanted", command = "/bounties" })
end)

-- For other scripts: lambeer.call("bounties", "raise", player, 10) returns the new price.
lambeer.export("raise", function(target: Player, count: number): number?
	assert(target.name and count >= 1 and count <= settings.most and count % 1 == 0, "the count is out of range")
	return raise(target, count)
end)
