#include "baolero/dialogue/box.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "box_art.hpp"

namespace baolero {

struct DialogueBox::Shared {
  struct Drawn {
    std::shared_ptr<const SpokenLine> line;  ///< It keeps the page's address from being used again.
    const Page* page = nullptr;
    Size picture;
    std::shared_ptr<const dialogue::BoxArt> art;
  };

  explicit Shared(Typesetter made) : typesetter(std::move(made)) {}

  /// A few are kept, since threads may be on either side of a page's turn.
  std::shared_ptr<const dialogue::BoxArt> art_for(const BoxState& state, const Page& page,
                                                  Size picture) {
    const std::scoped_lock lock(mutex);
    for (const Drawn& drawn : recent)
      if (drawn.page == &page && drawn.picture == picture) return drawn.art;
    if (recent.size() == 3) recent.pop_front();
    recent.push_back({state.line, &page, picture,
                      std::make_shared<const dialogue::BoxArt>(
                          dialogue::draw_box(typesetter, picture, state.line->line(), page))});
    return recent.back().art;
  }

  std::mutex mutex;
  Typesetter typesetter;
  std::deque<Drawn> recent;
};

Result<DialogueBox> DialogueBox::create() {
  return Typesetter::create().transform([](Typesetter&& typesetter) {
    return DialogueBox(std::make_shared<Shared>(std::move(typesetter)));
  });
}

void DialogueBox::paint(Image& picture, const BoxState& state) const {
  constexpr float letter_fade_s = 0.07f;
  constexpr float bob_hz = 1.3f;
  if (!state.line || !(state.opacity > 0) || !std::isfinite(state.time_s) || picture.pixels.empty())
    return;
  const Page& page = state.line->page_at(state.time_s);
  const auto art = shared_->art_for(state, page, picture.size);
  const float opacity = std::min(state.opacity, 1.f);
  stamp(picture, art->frame.picture, art->frame.x, art->frame.y, opacity);
  // Each letter has faded in by the time at which it is typed.
  for (const Lettering::Letter& letter : art->text.letters)
    stamp(picture, letter.picture, letter.x, letter.y,
          opacity * ramp(-letter_fade_s, 0, state.time_s - page.letters_s[letter.index]));
  const float waited_s = state.time_s - page.said_s;
  const auto bob_px =
      static_cast<int>(std::lround(0.09f * art->em_px * std::sin(2 * pi * bob_hz * waited_s)));
  stamp(picture, art->mark.picture, art->mark.x, art->mark.y + bob_px,
        opacity * ramp(0, 0.15f, waited_s));
}

std::string DialogueBox::missing(std::string_view text) const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->typesetter.missing(text);
}

}  // namespace baolero
