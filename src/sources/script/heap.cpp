#include "heap.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <lua.hpp>
#include <utility>

#include "baolero/platform/arena.hpp"

namespace baolero::scripting {
namespace {

constexpr std::size_t word_bytes = sizeof(void*);

std::size_t words_for(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

}  // namespace

// The arena has room to spare, as a free object is reused only for one of its size.
LuaHeap::LuaHeap(std::size_t max_bytes) : max_bytes_(max_bytes), arena_(map_arena(2 * max_bytes)) {}

LuaHeap::~LuaHeap() {
  for (Link* link = plain_blocks_.next; link != &plain_blocks_;)
    std::free(std::exchange(link, link->next));
  unmap_arena(arena_);
}

void* LuaHeap::resize(void* block, std::size_t old_size, std::size_t size) {
  // The first block is the state. It asks for the second before it hashes any string.
  if (++calls_ == 2) fix_seed();
  const bool is_new_object =
      !block && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION || old_size == LUA_TTHREAD);
  if (!block) old_size = 0;
  if (size > old_size && size - old_size > max_bytes_ - bytes_) return nullptr;

  const std::uintptr_t offset =
      std::bit_cast<std::uintptr_t>(block) - std::bit_cast<std::uintptr_t>(arena_.data());
  void* resized = nullptr;
  if (is_new_object)
    resized = take_object(size);
  else if (offset < arena_.size_bytes())
    give_back_object(block, old_size);  // Lua frees an object, but never resizes one.
  else
    resized = resize_plain(block, size);
  if (resized || size == 0) bytes_ += size - old_size;
  return resized;
}

void* LuaHeap::take_object(std::size_t size) {
  // Until this much is used nothing is reused, so that in most scripts an address does not depend
  // on when the collector ran, which any edit would change.
  constexpr std::size_t fresh_words = (32 << 20) / word_bytes;
  const std::size_t words = words_for(size);
  if (words >= free_objects_.size()) return nullptr;
  void*& first_free = free_objects_[words];
  if (first_free && used_words_ >= fresh_words)
    return std::exchange(first_free, *static_cast<void**>(first_free));
  if (words > arena_.size() - used_words_) return nullptr;
  return static_cast<void*>(&arena_[std::exchange(used_words_, used_words_ + words)]);
}

void LuaHeap::give_back_object(void* object, std::size_t size) {
  *static_cast<void**>(object) = std::exchange(free_objects_[words_for(size)], object);
}

void* LuaHeap::resize_plain(void* block, std::size_t size) {
  Link* link = block ? static_cast<Link*>(block) - 1 : nullptr;
  const Link around = link ? *link : Link{&plain_blocks_, plain_blocks_.next};
  if (size == 0) {
    around.previous->next = around.next;
    around.next->previous = around.previous;
    std::free(link);
    return nullptr;
  }
  auto* moved = static_cast<Link*>(std::realloc(link, sizeof(Link) + size));
  if (!moved) return nullptr;
  *moved = around;
  around.previous->next = around.next->previous = moved;
  return moved + 1;
}

/// Lua 5.5 takes the seed as an argument of `lua_newstate`. In 5.4 it can only be written into the
/// new `global_State` of lstate.h. That is recognised by two fields: `totalbytes`, which is still
/// the size of the first block, and the type of `nilvalue`, a number until the state is complete.
void LuaHeap::fix_seed() {
  static_assert(LUA_VERSION_NUM == 504 && word_bytes == 8);
  constexpr std::ptrdiff_t words_to_nil_type = 9;
  constexpr std::ptrdiff_t words_to_seed = 10;
  const std::span state = arena_.first(used_words_);
  const auto total_bytes = std::ranges::find(state, std::bit_cast<void*>(bytes_));
  has_fixed_seed_ = state.end() - total_bytes > words_to_seed &&
                    std::bit_cast<std::uintptr_t>(total_bytes[words_to_nil_type]) == LUA_TNUMBER;
  if (has_fixed_seed_)
    std::memset(static_cast<void*>(&total_bytes[words_to_seed]), 0, sizeof(unsigned));
}

}  // namespace baolero::scripting
