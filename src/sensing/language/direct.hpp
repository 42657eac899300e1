#pragma once

#include <span>
#include <string_view>

#include "baolero/language/understand.hpp"
#include "events.hpp"

namespace baolero::language {

/// Adds a warning unless it is there already.
void warn(Understood& understood, std::string warning);

/// Fills in the cast, the props and the actions.
void direct(std::span<const PassageEvents> story, std::span<const Word> words,
            std::span<const Person> people, Understood& understood);

/// Fills in the scene, once there are actions, and warns of the words that nothing shows.
void set_scene(std::span<const Word> words, std::string_view message, Understood& understood);

}  // namespace baolero::language
