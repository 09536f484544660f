--!strict
-- Runs in each sandbox before its script. It makes the standard library repeatable and bounded, and builds the API.

type Native = (...any) -> ...any

local paths: { string }, natives: { [string]: Native }, portable_maths: { [string]: Native } = ...
-- selene: allow(global_usage)
local globals = _G :: any
local strings, tables = globals.string, globals.table

-- What reads files, compiles more code, or tells of the collector.
for _, name in { "collectgarbage", "gcinfo", "getfenv", "loadstring", "newproxy", "require", "setfenv" } do
	globals[name] = nil
end
tables.foreach, tables.foreachi, globals.math.randomseed = nil, nil, nil

-- Addresses differ from run to run, so a script sees neither one nor an order that follows from them.

local plain_next, plain_tostring, format, gsub = next, tostring, string.format, string.gsub

local function check_order(subject: any)
	local disorder = natives.find_disorder(subject)
	if disorder then
		error(disorder, 0)
	end
end

local function has_address(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

local function to_text(value: any): string
	local text = plain_tostring(value)
	return if has_address(value) then (gsub(text, "^(%a+): 0x%x+$", "%1")) else text
end
globals.tostring = to_text

function strings.format(pattern: string, ...: any): string
	local values: any = table.pack(...)
	for index = 1, values.n do
		if has_address(values[index]) then
			values[index] = to_text(values[index])
		end
	end
	return (format :: any)(pattern, table.unpack(values, 1, values.n))
end

local function ordered_next(subject: any, key: any): (any, any)
	if key == nil and type(subject) == "table" then
		check_order(subject)
	end
	return plain_next(subject, key)
end
globals.next = ordered_next

function globals.pairs(subject: any): (any, any, any)
	if type(subject) ~= "table" then
		error(`pairs needs a table, not {typeof(subject)}`, 0)
	end
	return ordered_next, subject, nil
end

-- The server puts a call of this around the subject of each `for ... in`.
function globals.__each(subject: any, ...: any): ...any
	if type(subject) == "table" then
		check_order(subject)
	end
	return subject, ...
end

for name, portable in portable_maths do
	local own = globals.math[name]
	globals.math[name] = function(...: any): number
		-- Luau's own checks the arguments, and words any error as usual.
		own(...)
		return (portable(...))
	end
end

-- These could otherwise run for hours in a single step.

local MAX_SEARCH = 4e6
for _, name in { "find", "gmatch", "gsub", "match", "split" } do
	local search = strings[name]
	strings[name] = function(text: any, pattern: any, ...: any): ...any
		if type(text) == "string" and type(pattern) == "string" and #text * #pattern > MAX_SEARCH then
			error(`string.{name}: the text and the pattern are too long to search`, 0)
		end
		return search(text, pattern, ...)
	end
end

local MAX_MOVED = 1e5
local move, sort = tables.move, tables.sort

function tables.move(from: any, first: any, last: any, ...: any): any
	if not (math.abs(first) <= MAX_MOVED and math.abs(last) <= MAX_MOVED) then
		error(`table.move: a position may be {MAX_MOVED} at most`, 0)
	end
	return move(from, first, last, ...)
end

local function is_less(a: any, b: any): boolean
	return a < b
end

function tables.sort(list: any, is_before: any)
	sort(list, is_before or is_less)
end

-- Each function of the API goes through the bridge, which the server lends for the length of one call.

local bridge: any = nil

local function finish(is_done: boolean, ...: any): ...any
	if not is_done then
		error((...), 0)
	end
	return ...
end

local methods: { [string]: { [string]: Native } } = {}
local properties: { [string]: { [string]: Native } } = {}
for number, path in paths do
	local function stub(...: any): ...any
		return finish(bridge(number, ...))
	end
	local kind, sign, member = string.match(path, "^(%u%a+)([.:])(.+)$")
	if kind and member then
		methods[kind], properties[kind] = methods[kind] or {}, properties[kind] or {}
		local members = if sign == ":" then methods else properties
		members[kind][member] = stub
	else
		local names = string.split(path, ".")
		local parent = globals
		for index = 1, #names - 1 do
			parent[names[index]] = parent[names[index]] or {}
			parent = parent[names[index]]
		end
		parent[names[#names]] = stub
	end
end

local kind_of = natives.kind_of
local handles = table.freeze({
	__index = function(handle: any, member: any): any
		local kind = kind_of(handle)
		local property = properties[kind][member]
		if property then
			-- It is a copy, so setting one of its fields would do nothing.
			local value = property(handle)
			return if type(value) == "table" then table.freeze(value) else value
		end
		return methods[kind][member] or error(`a {kind} has no "{to_text(member)}"`, 0)
	end,
	__newindex = function(handle: any, member: any)
		error(`"{to_text(member)}" cannot be set on a {kind_of(handle)}; use its methods, or the store`, 0)
	end,
	__tostring = natives.describe,
})

local explain, try = natives.explain, xpcall

local function leave(outer: any, ...: any): ...any
	bridge = outer
	return ...
end

local function enter(lent: any, handler: Native, ...: any): ...any
	local outer = bridge
	bridge = lent
	return leave(outer, try(handler, explain, ...))
end

return enter, handles
