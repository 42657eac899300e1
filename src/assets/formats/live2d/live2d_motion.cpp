#include <algorithm>
#include <cmath>

#include "live2d.hpp"

namespace baolero::loading {
namespace {

/// What Live2D's players take when a file gives none.
constexpr float usual_fade_s = 1;

float fade_of(const Field& field, float fallback_s) {
  const float fade_s = field.number(fallback_s);
  return fade_s < 0 ? fallback_s : std::min(fade_s, 60.f);
}

/// Builds cubic keys, which can hold each kind of segment. A point is a time and a value.
class SegmentCurve {
 public:
  explicit SegmentCurve(Vec2 first)
      : keys_{{first.x}, {first.y}, Interpolation::cubic, {0.f}, {0.f}} {}

  void line_to(Vec2 end) {
    const float slope = (end.y - last().y) / std::max(end.x - last().x, 1e-4f);
    add(end, slope, slope);
  }

  /// The new value holds from the end, or if it is inverse from the start.
  void step_to(Vec2 end, bool inverse) {
    add(inverse ? Vec2(last().x, end.y) : Vec2(std::nextafter(end.x, -INFINITY), last().y), 0, 0);
    add(end, 0, 0);
  }

  /// A restricted curve has its handles at the thirds of its time, whatever they say.
  void bezier_to(Vec2 out, Vec2 in, Vec2 end, bool restricted) {
    const Vec2 start = last();
    const float third_s = std::max(end.x - start.x, 1e-4f) / 3;
    const float off_s = std::abs(out.x - start.x - third_s) + std::abs(end.x - in.x - third_s);
    if (restricted || off_s < 0.02f * third_s) {
      add(end, (out.y - start.y) / third_s, (end.y - in.y) / third_s);
      return;
    }
    constexpr int pieces = 24;
    for (int i = 1; i <= pieces; ++i) {
      const float share = static_cast<float>(i) / pieces;
      const Vec2 point = hermite(start, 3.f * (out - start), end, 3.f * (end - in), share);
      line_to({std::min(point.x, end.x), point.y});
    }
  }

  const Keys<float>& keys() const { return keys_; }

 private:
  Vec2 last() const { return {keys_.times_s.back(), keys_.values.back()}; }

  void add(Vec2 point, float slope_from_last, float slope_in) {
    keys_.slopes_out.back() = slope_from_last;
    keys_.times_s.push_back(std::max(point.x, std::nextafter(last().x, INFINITY)));
    keys_.values.push_back(point.y);
    keys_.slopes_in.push_back(slope_in);
    keys_.slopes_out.push_back(0);
  }

  Keys<float> keys_;
};

void count_keys(std::size_t& keys, std::size_t more) {
  check_limit(keys += more, limits::max_json_values, "keys in all its motions");
}

/// A first point, and then for each segment its kind and its points.
Keys<float> read_segments(const Field& field, bool restricted, std::size_t& keys) {
  enum Kind : std::uint8_t { linear, bezier, stepped, inverse_stepped };
  const std::vector<float> numbers = field.numbers();
  std::size_t next = 0;
  const auto point = [&] {
    if (next + 2 > numbers.size()) field.refuse("is cut short");
    next += 2;
    return Vec2(numbers[next - 2], numbers[next - 1]);
  };
  SegmentCurve curve(point());
  while (next < numbers.size()) {
    const std::size_t before = curve.keys().values.size();
    const auto kind = static_cast<int>(numbers[next++]);
    if (kind < linear || kind > inverse_stepped) field.at(next - 1).refuse("is no kind of segment");
    const Vec2 first = point();
    if (kind == linear) curve.line_to(first);
    if (kind == stepped || kind == inverse_stepped) curve.step_to(first, kind == inverse_stepped);
    if (kind == bezier) {
      const Vec2 second = point();
      curve.bezier_to(first, second, point(), restricted);
    }
    count_keys(keys, curve.keys().values.size() - before);
  }
  return curve.keys();
}

/// The model's own curves: EyeBlink multiplies those of its group, and LipSync is added to them.
void lay_over_group(CutoutMotion& motion, const Keys<float>& over, std::span<const int> group,
                    bool multiplies, std::size_t& keys) {
  constexpr float rate_hz = 60;
  for (const int parameter : group) {
    const auto own = std::ranges::find(motion.curves, parameter, &CutoutMotion::Curve::parameter);
    if (own == motion.curves.end()) {
      count_keys(keys, over.values.size());
      motion.curves.emplace_back(parameter, over);
      continue;
    }
    const int count = static_cast<int>(std::ceil(motion.duration_s * rate_hz)) + 1;
    count_keys(keys, count);
    Keys<float> both;
    for (int i = 0; i < count; ++i) {
      const float time_s = both.times_s.emplace_back(static_cast<float>(i) / rate_hz);
      const float value = own->keys.at(time_s, 0);
      both.values.push_back(multiplies ? value * over.at(time_s, 1) : value + over.at(time_s, 0));
    }
    own->keys = std::move(both);
  }
}

std::optional<int> parameter_of_curve(const Field& curve, const Live2dIds& ids) {
  const std::string target = curve["Target"].text();
  const std::string id = curve["Id"].text();
  if (target == "Parameter") return ids.find(id);
  if (target == "PartOpacity") return ids.find(Live2dIds::part_prefix + id);
  if (target != "Model") curve["Target"].refuse("is not Model, Parameter or PartOpacity");
  return id == "Opacity" ? ids.find(Live2dIds::opacity) : std::nullopt;
}

}  // namespace

CutoutExpression read_exp3(const Field& root, const Live2dIds& ids) {
  CutoutExpression expression{.transition_s = fade_of(root["FadeInTime"], usual_fade_s)};
  for (const Field& setting : root["Parameters"].items()) {
    // In the order of `Mix`.
    constexpr auto blends = std::to_array<std::string_view>({"Overwrite", "Add", "Multiply"});
    const auto* blend = std::ranges::find(blends, setting["Blend"].text("Add"));
    if (blend == blends.end()) setting["Blend"].refuse("is not Add, Multiply or Overwrite");
    if (const auto parameter = ids.find(setting["Id"].text()))
      expression.parameters.emplace_back(
          *parameter, setting["Value"].number(),
          static_cast<CutoutExpression::Mix>(blend - blends.begin()));
  }
  return expression;
}

CutoutMotion read_motion3(const Field& root, const Field& entry, const Live2dIds& ids,
                          std::size_t& keys) {
  const Field meta = root["Meta"];
  if (!meta["Duration"]) meta["Duration"].refuse("is missing");
  const auto fade = [&](const char* key) {
    return fade_of(entry[key], fade_of(meta[key], usual_fade_s));
  };
  CutoutMotion motion{.duration_s = meta["Duration"].number_within(0, 0, limits::max_motion_s),
                      .loop = meta["Loop"].flag(),
                      .fade_in_s = fade("FadeInTime"),
                      .fade_out_s = fade("FadeOutTime")};
  const bool restricted = meta["AreBeziersRestricted"].flag();
  std::map<std::string, Keys<float>> of_model;
  for (const Field& curve : root["Curves"].items()) {
    const auto parameter = parameter_of_curve(curve, ids);
    Keys<float> read = read_segments(curve["Segments"], restricted, keys);
    if (parameter)
      motion.curves.emplace_back(*parameter, std::move(read));
    else if (curve["Target"].text() == "Model")
      of_model[curve["Id"].text()] = std::move(read);
  }
  for (const auto& [id, over] : of_model) {
    if (id == "EyeBlink") lay_over_group(motion, over, ids.eye_blink, true, keys);
    if (id == "LipSync") lay_over_group(motion, over, ids.lip_sync, false, keys);
  }
  return motion;
}

}  // namespace baolero::loading
