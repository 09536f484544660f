-- `lambeer-server script test NAME` runs these.

test("a player is greeted", function()
	local alice = game.join("Alice")
	expect(alice:heard(), "Welcome, Alice.")
end)

test("visits are counted through a restart", function()
	local alice = game.join("Alice")
	game.restart()
	expect(alice:say("/NAME"), "This is visit 2.")
end)
