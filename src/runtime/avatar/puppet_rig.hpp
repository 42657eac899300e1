#pragma once

#include "baolero/avatar/puppet.hpp"
#include "baolero/figure/signals.hpp"

namespace baolero {

/// What a puppet looks up once.
struct Puppet::Rig {
  /// The parameters of one segment, each -1 if the figure lacks it.
  struct Strings {
    int turn = -1, stretch = -1, depth = -1;
  };

  Rig(const Avatar& avatar, const Cutout& cutout);

  void pose(const figure::FrontPose& stance, std::span<float> parameters) const;
  /// Stretches each segment along its own length, and not those that hang from it.
  void foreshorten(std::span<const float> parameters, std::span<LayerState> layers) const;

  figure::BodyLayout build;
  std::vector<figure::SignalBinding> listeners;
  figure::PerSegment<Strings> strings;
  int body_turn, idle;
  std::vector<std::size_t> expressions;  ///< The avatar's, for each of the figure's.
};

}  // namespace baolero
