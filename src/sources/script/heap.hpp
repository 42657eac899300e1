#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace baolero::scripting {

/// The memory of one Lua state, which makes that state behave alike in every process.
///
/// Lua hashes a string with a random seed, and a table, function or coroutine by the low 32 bits of
/// its address. Those hashes decide the order of `next`, the length of a table with holes, and when
/// the collector runs. So this heap fixes the seed, and keeps such objects in an arena that starts
/// at a multiple of 4 GiB.
///
/// It frees all its blocks when it ends, so the state need not be closed.
class LuaHeap {
 public:
  explicit LuaHeap(std::size_t max_bytes);
  ~LuaHeap();
  LuaHeap(const LuaHeap&) = delete;
  LuaHeap& operator=(const LuaHeap&) = delete;

  /// As `lua_Alloc`: for a new block, `old_size` is the type of the object that it will hold.
  void* resize(void* block, std::size_t old_size, std::size_t size);

  /// False after `lua_newstate` if the Lua library is not laid out as version 5.4 is.
  bool has_fixed_seed() const { return has_fixed_seed_; }

 private:
  /// Comes before each block that is outside the arena, and joins them all in a ring.
  struct Link {
    Link* previous;
    Link* next;
  };

  void* take_object(std::size_t size);
  void give_back_object(void* object, std::size_t size);
  void* resize_plain(void* block, std::size_t size);
  void fix_seed();

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::size_t calls_ = 0;
  bool has_fixed_seed_ = false;
  std::span<void*> arena_;
  std::size_t used_words_ = 0;
  /// A list of free objects for each size in words. The largest closure has 259.
  std::array<void*, 512> free_objects_{};
  Link plain_blocks_{&plain_blocks_, &plain_blocks_};
};

}  // namespace baolero::scripting
