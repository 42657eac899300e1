#include <format>
#include <nlohmann/json.hpp>

#include "baolero/core/text.hpp"
#include "baolero/pack/pack.hpp"

namespace baolero {
namespace {

struct CostRow {
  const char* key;
  const char* label;
  std::size_t value;
};

auto rows_of(const AvatarCost& cost) {
  return std::to_array<CostRow>({{"bytes", "bytes", cost.file.bytes},
                                 {"triangles", "triangles", cost.triangles},
                                 {"draw_calls", "draw calls", cost.file.draws},
                                 {"bones", "bones and nodes", cost.file.nodes},
                                 {"bones_per_draw", "bones a draw", cost.file.bones_per_draw},
                                 {"morphs", "morphs", cost.morphs},
                                 {"textures", "textures", cost.textures},
                                 {"texture_side_px", "longest side, px", cost.texture_side_px},
                                 {"texture_memory_bytes", "texture memory", cost.texture_memory}});
}

double in_mm(float length_m) { return std::round(length_m * 1e6) / 1e3; }

std::string with_commas(std::size_t number) {
  std::string text = std::to_string(number);
  for (std::ptrdiff_t at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string report_as_json(const PackReport& report) {
  using Ordered = nlohmann::ordered_json;
  Ordered json{{"version", 1}, {"profile", report.profile}};
  for (const CostRow& row : rows_of(report.before)) json["before"][row.key] = row.value;
  for (const CostRow& row : rows_of(report.after)) json["after"][row.key] = row.value;
  json["mesh_error_mm"] = in_mm(report.mesh_error_m);
  json["texture_psnr_db"] =
      report.texture_psnr_db ? Ordered(std::round(*report.texture_psnr_db * 10.) / 10) : Ordered();
  json["levels"] = Ordered::array();
  for (const auto& [triangles, error_m] : report.levels)
    json["levels"].push_back({{"triangles", triangles}, {"error_mm", in_mm(error_m)}});
  json["motions"] = Ordered::array();
  for (const auto& [name, frames, keys, error_m] : report.motions)
    json["motions"].push_back(
        {{"name", name}, {"frames", frames}, {"keys", keys}, {"error_mm", in_mm(error_m)}});
  json["unmet"] = report.unmet;
  return json.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n";
}

}  // namespace

std::string describe_pack(const PackReport& report, bool as_json) {
  if (as_json) return report_as_json(report);
  std::string text =
      std::format("{:<18}{:>13}{:>13}\n", printable(report.profile, '?'), "before", "after");
  const auto add = [&](const std::string& label, const std::string& value) {
    text += std::format("{:<18}{}\n", label, value);
  };
  const auto after = rows_of(report.after);
  for (std::size_t i = 0; const CostRow& row : rows_of(report.before))
    add(row.label,
        std::format("{:>13}{:>13}", with_commas(row.value), with_commas(after[i++].value)));
  text += '\n';
  const double ratio =
      static_cast<double>(report.before.file.bytes) / static_cast<double>(report.after.file.bytes);
  if (ratio > 0)
    add("size", std::format("{:.1f} times {}", std::max(ratio, 1 / ratio),
                            ratio >= 1 ? "smaller" : "larger"));
  add("mesh error", std::format("{:.2f} mm", in_mm(report.mesh_error_m)));
  add("texture error",
      report.texture_psnr_db
          ? std::format("{:.1f} dB PSNR at worst, from encoding", *report.texture_psnr_db)
          : "none from encoding");
  for (int level = 0; const auto& [triangles, error_m] : report.levels)
    add(std::format("level {}", ++level),
        std::format("{} triangles, error {:.1f} mm", with_commas(triangles), in_mm(error_m)));
  for (const auto& [name, frames, keys, error_m] : report.motions)
    add("motion", std::format("{}: {} frames in {} keys, error {:.2f} mm", printable(name, '?'),
                              with_commas(frames), with_commas(keys), in_mm(error_m)));
  for (const std::string& sentence : report.unmet) add("over budget", printable(sentence, '?'));
  return text;
}

}  // namespace baolero
