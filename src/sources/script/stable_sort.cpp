#include "stable_sort.hpp"

#include <algorithm>
#include <climits>
#include <lua.hpp>
#include <utility>

namespace baolero::scripting {
namespace {

/// Places on Lua's stack.
constexpr int list_argument = 1;
constexpr int order_argument = 2;

/// Whether the item on top of the stack belongs before the one under it.
bool top_comes_first(lua_State* lua) {
  if (lua_isnil(lua, order_argument)) return lua_compare(lua, -1, -2, LUA_OPLT) != 0;
  lua_pushvalue(lua, order_argument);
  lua_pushvalue(lua, -2);
  lua_pushvalue(lua, -4);
  lua_call(lua, 2, 1);
  const bool first = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return first;
}

/// Merges two neighbouring runs of the table at `from` into the same places of the one at `to`.
void merge_runs(lua_State* lua, int from, int to, lua_Integer start, lua_Integer middle,
                lua_Integer end) {
  lua_Integer left = start;
  lua_Integer right = middle;
  for (lua_Integer place = start; place < end; ++place) {
    bool takes_right = left == middle;
    if (left < middle && right < end) {
      lua_rawgeti(lua, from, left);
      lua_rawgeti(lua, from, right);
      takes_right = top_comes_first(lua);
      lua_pop(lua, 2);
    }
    lua_rawgeti(lua, from, takes_right ? right++ : left++);
    lua_rawseti(lua, to, place);
  }
}

}  // namespace

int sort_list_stably(lua_State* lua) {
  luaL_checktype(lua, list_argument, LUA_TTABLE);
  const lua_Integer count = luaL_len(lua, list_argument);
  if (count < 2) return 0;
  luaL_argcheck(lua, count < INT_MAX, list_argument, "array too big");
  lua_settop(lua, order_argument);
  if (!lua_isnil(lua, order_argument)) luaL_checktype(lua, order_argument, LUA_TFUNCTION);

  // It works on two copies, so that a comparison that fails leaves the list whole.
  lua_createtable(lua, static_cast<int>(count), 0);
  int from = lua_gettop(lua);
  lua_createtable(lua, static_cast<int>(count), 0);
  int to = lua_gettop(lua);
  for (lua_Integer i = 1; i <= count; ++i) {
    lua_geti(lua, list_argument, i);
    lua_rawseti(lua, from, i);
  }
  for (lua_Integer run = 1; run < count; run *= 2, std::swap(from, to))
    for (lua_Integer start = 1; start <= count; start += 2 * run)
      merge_runs(lua, from, to, start, std::min(start + run, count + 1),
                 std::min(start + 2 * run, count + 1));
  for (lua_Integer i = 1; i <= count; ++i) {
    lua_rawgeti(lua, from, i);
    lua_seti(lua, list_argument, i);
  }
  return 0;
}

}  // namespace baolero::scripting
