#include "sandbox.hpp"

#include <ctime>
#include <format>
#include <lua.hpp>

#include "baolero/core/limits.hpp"
#include "baolero/platform/process.hpp"
#include "baolero/platform/watchdog.hpp"
#include "heap.hpp"
#include "stable_sort.hpp"

// Lua leaves a function by longjmp, so nothing with a destructor may be alive in one that calls it
// in a way that can fail. What must outlive such a call is kept in the `Sandbox`.
namespace baolero::scripting {
namespace {

constexpr int steps_between_checks = 200;
constexpr int max_table_depth = 16;
constexpr int max_table_values = 100'000;

enum class StopReason : std::uint8_t { none, cancelled, steps, own_time, engine_time };

struct Sandbox {
  const SandboxHost* host;
  std::span<const Module> modules;
  LuaHeap heap{limits::max_script_memory_bytes};
  Watchdog watchdog;
  double steps = 0;
  /// The script's own time is what the engine's calls leave.
  double deadline_s = thread_time_s() + host->max_computing_s;
  /// The time of the engine's calls since the last that made progress.
  double engine_s = 0;
  StopReason stopped = StopReason::none;
  std::string stopped_at = host->path_of(main_chunk);
  Json answer;
  std::string refusal;
};

Sandbox& sandbox_of(lua_State* lua) {
  void* sandbox = nullptr;
  lua_getallocf(lua, &sandbox);
  return *static_cast<Sandbox*>(sandbox);
}

void* allocate(void* owner, void* block, std::size_t old_size, std::size_t size) {
  constexpr double bytes_for_a_step = 32;
  Sandbox& sandbox = *static_cast<Sandbox*>(owner);
  const Watchdog::Shield shield(sandbox.watchdog);
  void* resized = sandbox.heap.resize(block, old_size, size);
  if (resized) sandbox.steps += static_cast<double>(size) / bytes_for_a_step;
  return resized;
}

/// It allocates nothing, as a signal's handler calls it too.
bool must_stop(Sandbox& sandbox) {
  const Watchdog::Shield shield(sandbox.watchdog);
  const SandboxHost& host = *sandbox.host;
  if (host.monitor.cancelled())
    sandbox.stopped = StopReason::cancelled;
  else if (sandbox.steps > host.max_steps)
    sandbox.stopped = StopReason::steps;
  else if (thread_time_s() > sandbox.deadline_s)
    sandbox.stopped = StopReason::own_time;
  else if (sandbox.engine_s > host.max_computing_s)
    sandbox.stopped = StopReason::engine_time;
  return sandbox.stopped != StopReason::none;
}

/// Notes the innermost line of the user's, whose chunks alone are named with an @.
void note_line(lua_State* lua, Sandbox& sandbox) {
  const Watchdog::Shield shield(sandbox.watchdog);
  constexpr int max_levels = 200;
  lua_Debug frame{};
  for (int level = 0; level < max_levels && lua_getstack(lua, level, &frame); ++level)
    if (lua_getinfo(lua, "Sl", &frame) && frame.source[0] == '@') {
      sandbox.stopped_at =
          std::format("{}, line {}", sandbox.host->path_of(frame.source + 1), frame.currentline);
      return;
    }
}

/// A script is stopped with no Lua error, so that no pcall, handler or __close can carry on.
void enforce_limits(lua_State* lua, Sandbox& sandbox) {
  if (!must_stop(sandbox)) return;
  note_line(lua, sandbox);
  sandbox.watchdog.abandon();
}

void add_steps(lua_State* lua, double steps) {
  Sandbox& sandbox = sandbox_of(lua);
  sandbox.steps += steps;
  if (sandbox.watchdog.take_due_check() || sandbox.steps > sandbox.host->max_steps)
    enforce_limits(lua, sandbox);
}

void count_steps(lua_State* lua, lua_Debug* /*event*/) { add_steps(lua, steps_between_checks); }

/// How much of a call's arguments has been copied.
struct Copied {
  int values = 0;
  std::size_t text_bytes = 0;
};

std::string copy_text(lua_State* lua, int index, Copied& copied) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  if (copied.text_bytes += size; copied.text_bytes > limits::max_script_call_text_bytes)
    throw std::length_error(std::format("a call is over the limit of {} MiB of text.",
                                        limits::max_script_call_text_bytes >> 20));
  return {text, size};
}

/// It calls nothing of Lua's that can fail. An empty table is null.
// NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
Json to_json(lua_State* lua, int index, int depth, Copied& copied) {
  if (depth > max_table_depth || ++copied.values > max_table_values || !lua_checkstack(lua, 3))
    throw std::length_error("a table is too large or too deep, or holds itself.");
  switch (lua_type(lua, index)) {
    case LUA_TNIL:
      return {};
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0;
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) ? Json(lua_tointeger(lua, index))
                                       : Json(lua_tonumber(lua, index));
    case LUA_TSTRING:
      return copy_text(lua, index, copied);
    case LUA_TTABLE:
      break;
    default:
      throw std::invalid_argument("a function is where a value should be.");
  }
  Json table;
  const std::size_t size = lua_rawlen(lua, index);
  for (std::size_t i = 1; i <= size; ++i, lua_pop(lua, 1)) {
    lua_rawgeti(lua, index, static_cast<lua_Integer>(i));
    table.push_back(to_json(lua, lua_gettop(lua), depth + 1, copied));
  }
  for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING) continue;
    const std::string key = copy_text(lua, -2, copied);
    if (size > 0)
      throw std::invalid_argument(std::format(
          "a list has the key \"{}\".\nMove it into one of the list's items.", key.substr(0, 60)));
    table[key] = to_json(lua, lua_gettop(lua), depth + 1, copied);
  }
  return table;
}

// NOLINTNEXTLINE(misc-no-recursion): our answers are shallow.
void push_json(lua_State* lua, const Json& value) {
  luaL_checkstack(lua, 3, nullptr);
  if (const auto* list = value.get_ptr<const Json::array_t*>()) {
    lua_newtable(lua);
    for (lua_Integer i = 0; const Json& item : *list) {
      push_json(lua, item);
      lua_rawseti(lua, -2, ++i);
    }
  } else if (const auto* members = value.get_ptr<const Json::object_t*>()) {
    lua_newtable(lua);
    for (const auto& [key, item] : *members) {
      lua_pushlstring(lua, key.data(), key.size());
      push_json(lua, item);
      lua_rawset(lua, -3);
    }
  } else if (const auto* text = value.get_ptr<const Json::string_t*>()) {
    lua_pushlstring(lua, text->data(), text->size());
  } else if (value.is_number_integer()) {
    lua_pushinteger(lua, value.get<lua_Integer>());
  } else if (value.is_number()) {
    lua_pushnumber(lua, value.get<double>());
  } else if (value.is_boolean()) {
    lua_pushboolean(lua, value.get<bool>());
  } else {
    lua_pushnil(lua);
  }
}

/// Leaves the answer or the refusal in the sandbox.
bool ask_engine(lua_State* lua, Sandbox& sandbox) try {
  Copied copied;
  Json arguments = Json::array();
  const int count = lua_gettop(lua);
  for (int i = 2; i <= count; ++i) arguments.push_back(to_json(lua, i, 0, copied));
  const double start_s = thread_time_s();
  CallCost cost;
  auto answer = sandbox.host->native(lua_tostring(lua, 1), arguments, cost);
  const double taken_s = thread_time_s() - start_s;
  sandbox.steps += cost.steps;
  sandbox.deadline_s += taken_s;
  sandbox.engine_s = cost.made_progress ? 0 : sandbox.engine_s + taken_s;
  if (answer)
    sandbox.answer = std::move(*answer);
  else
    sandbox.refusal = answer.error().message + "\n" + answer.error().hint;
  return answer.has_value();
} catch (const std::exception& error) {
  sandbox.refusal = error.what();
  return false;
}

int call_native(lua_State* lua) {
  Sandbox& sandbox = sandbox_of(lua);
  bool answered = false;
  {
    const Watchdog::Shield shield(sandbox.watchdog);
    answered = ask_engine(lua, sandbox);
  }
  enforce_limits(lua, sandbox);
  if (!answered) {
    lua_pushlstring(lua, sandbox.refusal.data(), sandbox.refusal.size());
    return lua_error(lua);
  }
  push_json(lua, sandbox.answer);
  return 1;
}

/// For the work of Lua's own library, which the hook does not see.
int charge_steps(lua_State* lua) {
  add_steps(lua, std::fmax(lua_tonumber(lua, 1), 0));
  return 0;
}

/// A C function with no upvalue is hashed by the address of its code, which differs in each
/// process. This gives it one, which puts it on our heap. Any other value comes back as it is.
int move_to_heap(lua_State* lua) {
  const lua_CFunction function = lua_tocfunction(lua, 1);
  const bool is_bare = function && !lua_getupvalue(lua, 1, 1);
  lua_settop(lua, 1);
  if (is_bare) lua_pushcclosure(lua, function, 1);
  return 1;
}

int run_modules(lua_State* lua) {
  // Neither io, os nor package is ever opened.
  for (const luaL_Reg& library : {luaL_Reg{LUA_GNAME, luaopen_base},
                                  {LUA_COLIBNAME, luaopen_coroutine},
                                  {LUA_TABLIBNAME, luaopen_table},
                                  {LUA_STRLIBNAME, luaopen_string},
                                  {LUA_MATHLIBNAME, luaopen_math},
                                  {LUA_UTF8LIBNAME, luaopen_utf8},
                                  {LUA_DBLIBNAME, luaopen_debug}}) {
    luaL_requiref(lua, library.name, library.func, 1);
    lua_pop(lua, 1);
  }
  lua_register(lua, "native", call_native);
  lua_register(lua, "charge", charge_steps);
  lua_register(lua, "on_heap", move_to_heap);
  lua_getglobal(lua, LUA_TABLIBNAME);
  lua_pushcfunction(lua, sort_list_stably);
  lua_setfield(lua, -2, "sort");
  for (const auto& [name, source] : sandbox_of(lua).modules) {
    if (luaL_loadbufferx(lua, source.data(), source.size(), name, "t") != LUA_OK)
      return lua_error(lua);
    lua_call(lua, 0, 0);
  }
  return 0;
}

Result<> explain_stop(const Sandbox& sandbox) {
  const SandboxHost& host = *sandbox.host;
  if (sandbox.stopped == StopReason::cancelled)
    return Monitor{.cancelled = [] { return true; }}.proceed();
  std::string limit = std::format("{} steps", host.max_steps);
  if (sandbox.stopped != StopReason::steps)
    limit = std::format("{} seconds of computing{}", host.max_computing_s,
                        sandbox.stopped == StopReason::engine_time ? " for one frame" : "");
  return fail(std::format("{}: the script is over its limit of {}.", sandbox.stopped_at, limit),
              "Look for a loop that never ends, or that lacks a wait().");
}

}  // namespace

Result<> run_sandboxed(std::span<const Module> modules, const SandboxHost& host) {
  const std::string script = host.path_of(main_chunk);
  Sandbox sandbox{&host, modules};
  // It is never closed, as it may be left in the middle of anything. The heap frees it.
  lua_State* const lua = lua_newstate(allocate, &sandbox);
  if (!lua) return fail("there is no memory for " + script + ".");
  if (!sandbox.heap.has_fixed_seed())
    return fail("this build of Lua cannot play " + script + " repeatably.",
                "Link Baolero with an unmodified Lua 5.4.");
  lua_sethook(lua, count_steps, LUA_MASKCOUNT, steps_between_checks);
  lua_pushcfunction(lua, run_modules);
  int status = LUA_OK;
  sandbox.watchdog.run([&] { status = lua_pcall(lua, 0, 0, 0); },
                       [&] { return must_stop(sandbox); });
  if (sandbox.stopped != StopReason::none) return explain_stop(sandbox);
  if (status == LUA_OK) return {};

  const std::string text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
  constexpr std::string_view no_memory = "not enough memory";
  if (const std::size_t at = text.find(no_memory); at != std::string::npos)
    return fail(std::format("{}the script is over its limit of {} MiB of memory.",
                            at == 0 ? script + ": " : text.substr(0, at),
                            limits::max_script_memory_bytes >> 20),
                "Look for a table or a string that grows without end.");
  const std::size_t end = std::min(text.find('\n'), text.size());
  return fail(text.substr(0, end), text.substr(std::min(end + 1, text.size())));
}

}  // namespace baolero::scripting
