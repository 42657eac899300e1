#include <ranges>

#include "draft.hpp"

namespace baolero::loading {
namespace {

/// The names that VRoid, VRChat, Oculus, ARKit and MMD use, best first. A plus joins morphs.
constexpr auto usual_morphs = std::to_array<std::pair<Face, std::string_view>>({
    {Face::happy, "alljoy happy joy smile mouthsmile mouthsmileleft+mouthsmileright 笑い"},
    {Face::angry, "allangry angry 怒り"},
    {Face::sad, "allsorrow sad sorrow mouthfrownleft+mouthfrownright 困る"},
    {Face::relaxed, "allfun relaxed にこり"},
    {Face::surprised,
     "allsurprised surprised surprise eyewideleft+eyewideright+browinnerup びっくり"},
    {Face::aa, "mtha visemeaa vaa aa jawopen mouthopen あ"},
    {Face::ih, "mthi visemei visemeih vih ih い"},
    {Face::ou, "mthu visemeu visemeou vou ou mouthpucker う"},
    {Face::ee, "mthe visemee vee ve ee え"},
    {Face::oh, "mtho visemeo visemeoh voh oh mouthfunnel お"},
    {Face::blink,
     "eyeclose blink eyesclosed eyeblinkleft+eyeblinkright blinkleft+blinkright まばたき"},
    {Face::blink_left, "eyeclosel eyeblinkleft blinkleft blinkl ウィンク"},
    {Face::blink_right, "eyecloser eyeblinkright blinkright blinkr ウィンク右"},
    {Face::brow_up, "brwsurprised browup browinnerup+browouterupleft+browouterupright 上"},
    {Face::brow_down, "brwangry browdown browdownleft+browdownright 下"},
});

/// Without its mesh's name, VRoid's prefix, punctuation or capitals.
std::string plain_name(const std::string& name) {
  std::string plain = lower_case(name.substr(name.rfind('.') + 1));
  if (const std::size_t at = plain.find("fcl_"); at != std::string::npos) plain.erase(0, at + 4);
  std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return plain;
}

}  // namespace

void guess_expressions(Draft& draft) {
  std::multimap<std::string, int> morphs;
  for (const Morph& morph : draft.avatar.mesh.morphs)
    morphs.emplace(plain_name(morph.name), morphs.size());
  for (const auto& [face, choices] : usual_morphs) {
    // The author of a VRM chose its presets.
    if (draft.is_vrm && face <= Face::neutral) continue;
    Expression& expression = draft.avatar.expression(face);
    for (const auto choice : std::views::split(choices, ' ')) {
      if (!expression.empty()) break;
      for (const auto name : std::views::split(choice, '+'))
        for (auto [morph, end] = morphs.equal_range({name.begin(), name.end()}); morph != end;
             ++morph)
          expression.morphs.push_back({morph->second});
    }
  }
}

}  // namespace baolero::loading
