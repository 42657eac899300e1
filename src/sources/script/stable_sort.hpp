#pragma once

struct lua_State;

namespace baolero::scripting {

/// `table.sort` as a merge sort, which keeps equal items in their order. Lua's own is a quicksort
/// that takes some pivots from the clock, and so orders equal items differently on each run.
int sort_list_stably(lua_State* lua);

}  // namespace baolero::scripting
