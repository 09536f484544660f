local function with_bounty_on_bob()
	local alice, bob, carol = game.join("Alice"), game.join("Bob"), game.join("Carol")
	game.admin("Give Scrap 12 Alice")
	expect(alice:say("/bounty Bob 10"), "Bob is wanted, for 10 Scrap metal.")
	return alice, bob, carol
end

test("the killer is paid what was put up, once, through a restart too", function()
	local alice, bob, carol = with_bounty_on_bob()
	expect(alice:count("Scrap"), 2)
	game.restart()
	carol:hit(bob, 500)
	expect(carol:count("Scrap"), 10)
	game.admin("Respawn Bob")
	carol:hit(bob, 500)
	expect(carol:count("Scrap"), 10)
end)

test("a price must be paid, and a death with no killer leaves it standing", function()
	local alice = with_bounty_on_bob()
	expect(alice:say("/bounty Carol 5"), "You do not have 5 Scrap metal.")
	game.admin("Kill Bob")
	alice:say("/bounties")
	expect(alice.panel.lines, { "1. Bob: 10 Scrap metal" })
end)

test("a killer who cannot be paid now claims it later", function()
	local _, bob, carol = with_bounty_on_bob()
	game.admin("Kill Carol")
	carol:hit(bob, 500)
	game.admin("Respawn Carol")
	expect(carol:say("/claim"), "You are paid 10 Scrap metal.")
	expect(carol:say("/claim"), "You are owed nothing.")
end)

test("the leaderboard ranks hunters by all that they have collected", function()
	local alice, bob, carol = with_bounty_on_bob()
	game.admin("Give Scrap 20 Bob")
	bob:say("/bounty Carol 20")
	carol:hit(bob, 500)
	alice:hit(carol, 500)
	alice:say("/bounties")
	alice:press("Best hunters")
	expect(alice.panel.lines, { "1. Alice: 20 Scrap metal", "2. Carol: 10 Scrap metal" })
end)

test("nonsense is answered, and costs nothing", function()
	local alice = with_bounty_on_bob()
	local usage = "Say /bounty, the name of another player who is online, and a price."
	for _, text in { "", "Bob", "Alice 5", `a{string.rep(" ", 180)}b` } do
		expect(alice:say(`/bounty {text}`), usage)
	end
	for _, count in { "nan", "inf", "-5", "1" } do
		expect(alice:say(`/bounty Bob {count}`), "A price is from 5 to 1000 Scrap metal.")
	end
	expect(alice:count("Scrap"), 2)
end)
