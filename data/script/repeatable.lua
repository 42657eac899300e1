-- The parts of Lua's library that would differ from one process to the next: those that show an
-- address, those that hand out a bare C function, and the random seed.

local lua_tostring, format = tostring, string.format
local is_object = { table = true, ["function"] = true, thread = true }
local numbers, count = setmetatable({}, { __mode = "k" }), 0

--- What stands for an address: values are numbered as they are first shown.
local function address(value)
  if not is_object[type(value)] and type(value) ~= "string" then return "(null)" end
  if not numbers[value] then
    count = count + 1
    numbers[value] = format("0x%08x", count)
  end
  return numbers[value]
end

-- Our own modules use this one too.
function tostring(...)
  local value = ...
  if not is_object[type(value)] then return select(1, lua_tostring)(...) end
  local meta = debug.getmetatable(value)
  if meta and rawget(meta, "__tostring") ~= nil then return lua_tostring(value) end
  local name = meta and rawget(meta, "__name")
  return (type(name) == "string" and name or type(value)) .. ": " .. address(value)
end
Env.tostring = tostring

function Env.string.format(pattern, ...)
  local values, index = table.pack(...), 0
  local shows_address = type(pattern) == "string" and string.find(pattern, "%%[-%d]*p")
  for at = 1, values.n do shows_address = shows_address or is_object[type(values[at])] end
  if shows_address and type(pattern) == "string" then
    pattern = string.gsub(pattern, "%%([-+ #.%d]*)(.?)", function(flags, letter)
      if letter == "%" then return end
      index = index + 1
      if letter == "s" and is_object[type(values[index])] then values[index] = tostring(values[index]) end
      if letter ~= "p" then return end
      values[index] = address(values[index])
      return "%" .. flags .. "s"
    end)
  end
  return select(1, format)(pattern, table.unpack(values, 1, values.n))
end

-- An iterator can be a table's key like any other function.

local own_next, own_ipairs_step = Env.next, on_heap(ipairs({}))

function Env.pairs(...)
  local step, state, key = pairs(...)
  return step == next and own_next or step, state, key
end

function Env.ipairs(...)
  local _, list, index = ipairs(...)
  return own_ipairs_step, list, index
end

function Env.utf8.codes(...)
  local step, text, at = utf8.codes(...)
  return on_heap(step), text, at
end

math.randomseed(0)

function Env.math.randomseed(seed) math.randomseed(seed or 0) end
