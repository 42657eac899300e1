#pragma once

#include <deque>
#include <memory>

#include "roster.hpp"
#include "second_look.hpp"

namespace baolero {

struct NumberedFrame {
  std::shared_ptr<const Image> picture;
  double time_s = 0;
  std::size_t index = 0;
};

/// The last second or two of pictures. Someone who is found is followed backwards through them, to
/// where they were lost or came in.
class RecentFrames {
 public:
  /// Keeps a frame that is settled, with the bodies that were in it.
  void add(const NumberedFrame& frame, const Roster& roster);
  void clear() { frames_.clear(); }

  /// Writes the earlier frames into the log of a dancer who has just been found. It goes on over
  /// frames that are there already for as long as it reads them better.
  void follow_back(TrackedPerson& dancer, const NumberedFrame& found_in, Landmarker& landmarker,
                   SecondLook& second_look) const;

 private:
  struct Kept {
    NumberedFrame frame;
    /// By `TrackedPerson::id`.
    std::vector<std::pair<int, PersonEstimate>> bodies;
  };

  std::deque<Kept> frames_;
};

}  // namespace baolero
