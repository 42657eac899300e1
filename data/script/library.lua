-- The globals of a script: as much of Lua's library as is safe. The other modules add the engine.
Library = {}
Env = {}

local function copy(source)
  local own = {}
  for name, value in pairs(source) do own[name] = on_heap(value) end
  return own
end

for name in string.gmatch([[assert error next pcall xpcall rawequal rawget rawlen rawset select
    tonumber type getmetatable _VERSION]], "%S+") do
  Env[name] = on_heap(_G[name])
end
for _, name in ipairs({ "coroutine", "math", "string", "table", "utf8" }) do
  local library = copy(_G[name])
  Env[name] = setmetatable(library, {
    __index = function(_, key) Check.unknown(name .. " has nothing", key, Check.keys(library)) end,
  })
end
Env._G = Env
Env.arg = setmetatable(table.move(Setup.arguments, 1, #Setup.arguments, 1, {}), {
  __index = function(_, key) return key == 0 and native("path", Setup.chunk) or nil end,
})

local absent = { io = true, os = true, debug = true, package = true, loadfile = true, dofile = true }
setmetatable(Env, {
  __index = function(_, name)
    if absent[name] then
      Check.fail("a script has no " .. name .. ".", "It can read its own folder with read() and require().")
    end
    Check.unknown("there is nothing", name, Check.keys(Env))
  end,
})

-- Lua counts no steps in a finaliser.
function Env.setmetatable(target, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then
    Check.fail("a script's tables cannot have __gc.", "Use __close.")
  end
  return setmetatable(target, meta)
end

-- Nor does it count them in its library, so these functions are charged before they start. That stops
-- a runaway call at once and with its line. The watchdog stops any other at the limit on time.

local function length(list)
  if type(list) ~= "table" then return 0 end
  local meta = debug.getmetatable(list)
  if meta and rawget(meta, "__len") then Check.fail("the table functions take no table with __len.") end
  return #list
end

local costs = {
  rep = function(_, times) return tonumber(times) or 0 end,
  move = function(_, from, to) return (tonumber(to) or 0) + 0.0 - (tonumber(from) or 0) end,
  insert = function(list, at, ...) return select("#", ...) > 0 and length(list) - (tonumber(at) or 0) or 0 end,
  remove = function(list, at) return at and length(list) - (tonumber(at) or 0) or 0 end,
  concat = function(_, _, from, to) return (tonumber(to) or 0) + 0.0 - (tonumber(from) or 1) end,
  sort = function(list) return 20.0 * length(list) end,
  find = function(text, pattern, start, plain)
    if not plain then return Patterns.rehearse(text, pattern, start, false, true) end
    return #tostring(text) / 1000 * #tostring(pattern)
  end,
  match = function(text, pattern, start) Patterns.rehearse(text, pattern, start, false, true) end,
  gmatch = function(text, pattern, start) Patterns.rehearse(text, pattern, start, true, false) end,
  gsub = function(text, pattern) Patterns.rehearse(text, pattern, 1, true, true) end,
}
for name, cost in pairs(costs) do
  local library, own = Env.string, string[name]
  if not own then library, own = Env.table, table[name] end
  library[name] = function(...)
    charge(cost(...) or 0)
    return select(1, own)(...) -- With no name here, its errors give its own.
  end
end
Env.string.dump = nil
debug.getmetatable("").__index = Env.string
debug.getmetatable("").__metatable = false

function Env.print(...)
  local words = table.pack(...)
  for index = 1, words.n do words[index] = tostring(words[index]) end
  native("print", table.concat(words, "\t", 1, words.n))
end

function Env.read(file)
  return native("read", Check.text(file, "the file"))
end

function Env.load(text, name, _, globals)
  return load(Check.text(text, "the chunk"), "=" .. tostring(name or "a string"), "t", globals or Env)
end

--- A file of the user's as a function. Only text is taken, as compiled chunks are not checked.
function Library.compile(name, text)
  local chunk, complaint = load((string.gsub(text, "^#!", "--")), "@" .. name, "t", Env)
  if chunk then return chunk end
  local line, cause = string.match(complaint, ":(%d+): (.*)$")
  error(string.format("%s%s: %s.", native("path", name), line and ", line " .. line or "", cause or complaint), 0)
end

local loaded, loading = {}, {}

function Env.require(name)
  if loaded[Check.text(name, "the module")] == nil then
    local file = string.sub(name, -4) == ".lua" and name or string.gsub(name, "%.", "/") .. ".lua"
    local text = native("read", file)
    if loading[name] then Check.fail(name .. " requires itself, or has failed before.") end
    loading[name] = true
    local value = Library.compile(file, text)(name)
    loaded[name] = value == nil or value
  end
  return loaded[name]
end
