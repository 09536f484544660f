--!strict
-- Players vote to restart the server. The rule `may_restart` must list this script, as it does by default.

local settings = lambeer.settings({
	-- How long a vote is open.
	vote_s = 60,
	-- The share of all who are online that must say yes, and the fewest who must.
	share = 0.6,
	min_votes = 3,
	-- The time from a vote that has passed to the restart.
	countdown_s = 60,
	-- The wait after a vote has begun, until another may.
	cooldown_s = 1800,
})
assert(settings.countdown_s >= 10 and settings.countdown_s <= 3600, "countdown_s must be from 10 to 3600")
assert(settings.share >= 0 and settings.share <= 1, "share must be from 0 to 1, such as 0.6")
assert(settings.vote_s >= 1 and settings.vote_s <= 86400, "vote_s must be from 1 to 86400")

-- A ballot names its vote by when that began, so none needs clearing afterwards.
local function cast(player: Player, is_yes: boolean): string
	if not lambeer.timers.left("count") then
		return "There is no vote now. Say /voterestart to begin one."
	end
	lambeer.store.set("yes_to", if is_yes then lambeer.store.get("began_at") else nil, player)
	return `You have voted {if is_yes then "yes" else "no"}.`
end

lambeer.timers.on("count", function()
	local players = lambeer.players()
	local began_at = lambeer.store.get("began_at")
	local yes = 0
	for _, player in players do
		yes += if lambeer.store.get("yes_to", player) == began_at then 1 else 0
	end
	-- A share such as 0.6 is not exact, and must not round three of five up to four.
	local needed = math.max(math.ceil(#players * settings.share - 1e-9), settings.min_votes, 1)
	local tally = `{yes} of {#players} voted to restart, and {needed} had to`
	lambeer.record(tally, nil, { yes = yes, needed = needed })
	if yes < needed then
		lambeer.say(`{tally}. The server stays up.`)
	elseif lambeer.restart(settings.countdown_s) then
		lambeer.say(`{tally}. The vote has passed.`)
	else
		lambeer.say(`{tally}, but this server does not allow it.`)
	end
end)

lambeer.chat_command("voterestart", "Begins a vote to restart the server.", function(player: Player): string?
	local left_s = lambeer.timers.left("count")
	if left_s then
		player:show({
			title = "Restart the server?",
			lines = { `The vote ends in {math.ceil(left_s)} s.` },
			buttons = { { label = "Yes", command = "/yes" }, { label = "No", command = "/no" } },
		})
		return nil
	end
	local began_at: number? = lambeer.store.get("began_at")
	local wait_s = if began_at then began_at + settings.cooldown_s - lambeer.now() else 0
	if wait_s > 0 then
		return `There can be another vote in {math.ceil(wait_s / 60)} min.`
	end
	lambeer.store.set("began_at", lambeer.now())
	lambeer.timers.start("count", settings.vote_s)
	lambeer.say(`{player.name} wants to restart the server. Say /yes or /no within {settings.vote_s} s.`)
	return cast(player, true)
end)

lambeer.chat_command("yes", "Votes for the restart.", function(player: Player): string
	return cast(player, true)
end)

lambeer.chat_command("no", "Votes against the restart.", function(player: Player): string
	return cast(player, false)
end)
