-- It takes part in all that it can, and keeps counts in its own variables. A replay must come to the same.

local seen = {}

local function count(name)
	seen[name] = (seen[name] or 0) + 1
	return seen[name]
end

for _, name in { "access", "carry", "hit", "join", "acting", "appearing", "attacking", "piece_hit" } do
	lambeer.review(name, function()
		return count(name) % 23 ~= 0 or name == "join" or name == "carry"
	end)
end

for _, name in { "joined", "left", "died", "item_moved", "noise", "acted", "was_hit", "owned" } do
	lambeer.on(name, function()
		count(`on {name}`)
	end)
end

lambeer.on("respawned", function(event)
	lambeer.timers.start("gift", math.random() * 2, event.player)
end)

lambeer.timers.on("gift", function(player)
	if player.is_online and player:give("Cloth", math.random(2)) then
		lambeer.store.set("gifts", (lambeer.store.get("gifts", player) or 0) + 1, player)
	end
end)

lambeer.every(0.5, function()
	lambeer.store.set("seen", seen)
end)

lambeer.chat_command("crate", "Makes a crate.", function(player)
	lambeer.spawn_crate(player.position, { items = { { item = "Cloth", count = 2 } }, seconds = 3 })
	player:show({ title = "Done", buttons = { { label = "More", command = "/kit starter" } } })
end)

lambeer.command("spin", "Never returns.", function()
	repeat
		count("spin")
	until false
end)
