#include "baolero/footage/clean_footage.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "plate.hpp"
#include "shot_light.hpp"
#include "timeline.hpp"

namespace baolero {
namespace footage {
namespace {

/// The background is found in pictures of up to this many pixels.
constexpr float most_plate_pixels = 1280 * 720;
constexpr int least_grid_cells = 8;
/// Beyond this it is quicker to seek than to decode all the pictures between.
constexpr double longest_skip_s = 6;

Size plate_size(Size tracked) {
  const Vec2 sides = sides_of(tracked);
  const float scale = std::min(std::sqrt(most_plate_pixels / (sides.x * sides.y)), 1.f);
  const glm::ivec2 cells =
      glm::max(glm::ivec2(glm::round(sides * scale / float{cell_px})), least_grid_cells);
  return {cells.x * cell_px, cells.y * cell_px};
}

/// Reads the tracked pictures in any order, and finds the dancers in them.
class SightReader {
 public:
  static Result<SightReader> open(const std::filesystem::path& video,
                                  const std::shared_ptr<const VideoTracks>& tracks,
                                  const std::filesystem::path& models) {
    return Segmenter::create(models).transform(
        [&](Segmenter&& segmenter) { return SightReader(video, tracks, std::move(segmenter)); });
  }

  Size size() const { return plate_size(tracks_->dancers[0].size); }

  Result<Image> read(std::size_t picture, Size size) {
    const double time_s = time_of(*tracks_, picture);
    if (!video_ || time_s < video_->time_s() || time_s > video_->time_s() + longest_skip_s) {
      auto opened = VideoReader::open(path_, time_s);
      if (!opened) return std::unexpected(opened.error());
      video_ = std::move(*opened);
    }
    video_->skip_to(time_s);
    // A frame of another shape was tracked between black bars.
    const Size tracked = tracks_->dancers[0].size;
    const Size shown = fit_inside(video_->size(), tracked);
    const bool fills = tracked.width - shown.width <= 1 && tracked.height - shown.height <= 1;
    return fills ? video_->picture(size) : video_->letterboxed(size);
  }

  /// The image is the picture, at about `size()` or larger.
  Result<Sight> look_at(std::size_t picture, const Image& image) {
    const Size grid{size().width / cell_px, size().height / cell_px};
    return cut_out_dancers(image, grid, *tracks_, picture, segmenter_).transform([&](CutOut&& cut) {
      Sight sight{picture, mean_colours(image, grid), std::move(cut)};
      sight.pyramid = make_pyramid(sight.colours, sight.cut.clearance);
      return sight;
    });
  }

  Result<> paint(Image& canvas, std::size_t picture, const Plate& before, const Plate& after) {
    const bool small =
        canvas.size.width + cell_px < size().width || canvas.size.height + cell_px < size().height;
    Result<Image> image = read(picture, small ? size() : canvas.size);
    if (!image) return std::unexpected(image.error());
    Result<Sight> sight = look_at(picture, *image);
    if (!sight) return std::unexpected(sight.error());
    if (small) image = read(picture, canvas.size);
    if (!image) return std::unexpected(image.error());
    canvas = std::move(*image);
    paint_out(canvas, std::move(*sight), before, after, *tracks_);
    return {};
  }

 private:
  SightReader(std::filesystem::path path, std::shared_ptr<const VideoTracks> tracks,
              Segmenter segmenter)
      : path_(std::move(path)), tracks_(std::move(tracks)), segmenter_(std::move(segmenter)) {}

  std::filesystem::path path_;
  std::shared_ptr<const VideoTracks> tracks_;
  Segmenter segmenter_;
  std::optional<VideoReader> video_;
};

}  // namespace
}  // namespace footage

struct CleanFootage::State {
  using Sights = std::vector<const footage::Sight*>;
  using SharedPlate = std::shared_ptr<const footage::Plate>;

  std::shared_ptr<const VideoTracks> tracks;
  Monitor monitor;
  /// Painting has a reader of its own, since it runs on another thread and behind the keys.
  footage::SightReader key_reader;
  std::shared_ptr<footage::SightReader> painter;

  footage::ShotKeys shot;
  std::optional<FootageLight> light;
  std::map<std::size_t, footage::Sight> keys;
  std::array<SharedPlate, 2> plates;

  /// Reads these keys, and forgets all others.
  Result<Sights> hold_keys(const std::vector<std::size_t>& wanted) {
    std::erase_if(keys, [&](const auto& key) { return !std::ranges::contains(wanted, key.first); });
    Sights sights;
    for (const std::size_t picture : wanted) {
      if (!keys.contains(picture)) {
        monitor.throw_if_cancelled();
        if (!plates[0]) monitor.progress("Finding the background", sights.size(), wanted.size());
        const Result<Image> image = key_reader.read(picture, key_reader.size());
        auto sight =
            image.and_then([&](const Image& whole) { return key_reader.look_at(picture, whole); });
        if (!sight) return std::unexpected(sight.error());
        sight->detail = footage::detail_of(*image, sight->colours);
        keys[picture] = std::move(*sight);
      }
      sights.push_back(&keys[picture]);
    }
    return sights;
  }

  Result<SharedPlate> plate_of(std::size_t key) {
    for (const SharedPlate& plate : plates)
      if (plate && plate->picture == key) return plate;
    return hold_keys(shot.donors_for(key)).transform([&](const Sights& donors) {
      return std::make_shared<const footage::Plate>(make_plate(keys[key], donors, *tracks));
    });
  }
};

Result<CleanFootage> CleanFootage::open(const std::filesystem::path& video,
                                        std::shared_ptr<const VideoTracks> tracks,
                                        const std::filesystem::path& models,
                                        const Monitor& monitor) {
  using footage::SightReader;
  auto key_reader = SightReader::open(video, tracks, models);
  if (!key_reader) return std::unexpected(key_reader.error());
  return SightReader::open(video, tracks, models).transform([&](SightReader&& painter) {
    return CleanFootage(std::make_unique<State>(std::move(tracks), monitor, std::move(*key_reader),
                                                std::make_shared<SightReader>(std::move(painter))));
  });
}

Result<CleanPicture> CleanFootage::prepare(std::size_t picture) {
  State& state = *state_;
  if (picture < state.shot.pictures.begin || picture >= state.shot.pictures.end) {
    state.shot = footage::shot_around(*state.tracks, picture);
    state.light.reset();
  }
  const auto next = std::ranges::lower_bound(state.shot.keys, picture);
  const auto before = state.plate_of(*next == picture ? *next : *(next - 1));
  if (!before) return std::unexpected(before.error());
  const auto after = *next == picture ? before : state.plate_of(*next);
  if (!after) return std::unexpected(after.error());
  state.plates = {*before, *after};
  if (!state.light) {
    // The donors of any key include the anchors.
    const auto held = state.hold_keys(state.shot.donors_for(*next));
    if (!held) return std::unexpected(held.error());
    state.light = footage::estimate_light(
        tabulate(state.shot.anchors.size(), [&](std::size_t i) -> const footage::Sight* {
          return &state.keys[state.shot.anchors[i]];
        }));
  }
  return CleanPicture{*state.light,
                      [painter = state.painter, plates = state.plates, picture](Image& canvas) {
                        return painter->paint(canvas, picture, *plates[0], *plates[1]);
                      }};
}

}  // namespace baolero
