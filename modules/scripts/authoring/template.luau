--!strict
-- The script NAME. After an edit, `lambeer-server rcon reload` puts it in force.

-- A host changes these under [rules.scripts.settings.NAME].
local settings = lambeer.settings({
	greeting = "Welcome",
})

lambeer.on("joined", function(event: Joined)
	local visits: number = (lambeer.store.get("visits", event.player) or 0) + 1
	lambeer.store.set("visits", visits, event.player)
	event.player:tell(`{settings.greeting}, {event.player.name}.`)
end)

lambeer.chat_command("NAME", "Counts your visits.", function(player: Player): string
	return `This is visit {lambeer.store.get("visits", player) or 1}.`
end)
