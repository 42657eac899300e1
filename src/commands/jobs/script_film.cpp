#include "script_film.hpp"

#include <set>

#include "baolero/core/compositing.hpp"
#include "baolero/stage/group.hpp"
#include "show.hpp"

namespace baolero {
namespace {

struct FrameOfAct {
  const ScriptAct* act;
  const FootageFrame* frame;
  double background_since_s;
};

/// Draws whichever act a frame is of.
class ActRenderer {
 public:
  Result<Image> draw(FrameOfAct shown, Size size, RendererKind kind) {
    if (!renderer_ || members_ != shown.act->members) {
      renderer_.reset();
      members_ = shown.act->members;
      auto made =
          Renderer::create(std::make_shared<const Avatar>(make_group(members_)), size, kind);
      if (!made) return std::unexpected(made.error());
      renderer_ = std::move(*made);
    }
    return renderer_->draw(shown.frame->take, shown.frame->camera, shown.frame->backdrop);
  }

 private:
  std::vector<std::shared_ptr<const Avatar>> members_;
  std::optional<Renderer> renderer_;
};

/// Puts the background behind each picture, and the fade and the dialogue over it, in order.
class Finisher {
 public:
  explicit Finisher(DialogueBox box) : box_(std::move(box)) {}

  Result<> finish(Image& picture, FrameOfAct shown, double time_s) {
    if (auto backed = add_background(picture, shown, time_s); !backed) return backed;
    if (const float fade = shown.frame->fade; fade > 0)
      for (Pixel& pixel : picture.pixels) {
        const auto dim = [&](std::uint8_t level) -> std::uint8_t {
          return std::lround(level * (1 - fade));
        };
        pixel = {dim(pixel.r), dim(pixel.g), dim(pixel.b), pixel.a};
      }
    box_.paint(picture, shown.frame->box);
    return {};
  }

 private:
  Result<> add_background(Image& picture, FrameOfAct shown, double time_s) {
    const std::string& name = shown.act->background;
    if (name.empty() || name == "none") return {};
    if (!background_ || name != name_) {
      auto opened = Background::open(name, picture.size);
      if (!opened) return std::unexpected(opened.error());
      background_ = std::move(*opened);
      name_ = name;
    }
    return background_->at(time_s - shown.background_since_s).transform([&](Image behind) {
      lay_over(behind, picture);
      picture = std::move(behind);
    });
  }

  DialogueBox box_;
  std::string name_;
  std::optional<Background> background_;
};

std::string credit_all(const Footage& footage) {
  std::set<std::string> lines;
  for (const ScriptAct& act : footage.acts)
    for (const auto& member : act.members) lines.insert(credit_line(*member));
  std::string credit;
  for (const std::string& line : lines) credit += (credit.empty() ? "" : "; ") + line;
  return credit;
}

void warn_of_glyphs(const DialogueBox& box, std::span<const FrameOfAct> frames,
                    const Monitor& monitor) {
  std::string text;
  const SpokenLine* last = nullptr;
  for (const FrameOfAct& shown : frames)
    if (const SpokenLine* line = shown.frame->box.line.get();
        line && line != std::exchange(last, line))
      text += line->line().speaker + line->line().text;
  if (const std::string lacking = box.missing(text); !lacking.empty())
    monitor.warn("the dialogue's fonts lack " + lacking + ".");
}

}  // namespace

Result<> film_footage(const Footage& footage, const ShowOptions& show, Outputs& outputs,
                      const Monitor& monitor) {
  std::vector<FrameOfAct> frames;
  for (const ScriptAct& act : footage.acts) {
    const bool same = !frames.empty() && frames.back().act->background == act.background;
    const double since_s = same ? frames.back().background_since_s : frames.size() / show.fps;
    for (const FootageFrame& frame : act.frames) frames.emplace_back(&act, &frame, since_s);
  }
  Film film{.size = show.size.value_or(landscape), .sheet = show.sheet, .sharding = show.sharding};
  film.backdrop.visible = !std::ranges::contains(footage.acts, "none", &ScriptAct::background);

  Result<SoundFile> sound;
  if (!footage.sounds.empty() && needs_sound(film, outputs))
    sound =
        mix_sounds(footage.sounds, show.start_s, show.start_s + frames.size() / show.fps, monitor);
  if (!sound) return std::unexpected(sound.error());
  if (*sound) film.sound = **sound;

  auto box = DialogueBox::create();
  if (!box) return std::unexpected(box.error());
  warn_of_glyphs(*box, frames, monitor);
  Finisher finisher(std::move(*box));
  Result<> finished;
  film.overlay = [&](Image& picture, double time_s) {
    if (finished)
      finished = finisher.finish(picture, frames[std::llround(time_s * show.fps)], time_s);
  };

  std::vector<ActRenderer> lanes(count_lanes(film, outputs));
  const auto start = [&](std::size_t lane, std::size_t t) {
    return std::async(std::launch::async, [&, lane, t] {
      return lanes[lane].draw(frames[t], film.size, show.renderer);
    });
  };
  return shoot(film, outputs, {show.fps, frames.size(), credit_all(footage), lanes.size(), start},
               monitor)
      .and_then([&] { return finished; });
}

}  // namespace baolero
