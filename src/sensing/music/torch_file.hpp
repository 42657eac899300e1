#pragma once

#include <map>
#include <vector>

#include "baolero/codecs/zip.hpp"

namespace baolero::music {

/// The tensors of a `state_dict` that PyTorch saved. The file is a ZIP archive of raw storages and
/// a pickle that lists the tensors in them. The pickle is only read, and never run.
/// A bad file throws `std::runtime_error` with the cause.
class TorchFile {
 public:
  /// The bytes must outlive it.
  explicit TorchFile(std::string_view bytes);

  /// The values, row by row. They must be finite 32-bit floats, in exactly this shape.
  std::vector<float> tensor(const std::string& name, const std::vector<std::size_t>& shape);

 private:
  std::string unpack(const std::string& name, std::size_t max_bytes) const;

  ZipArchive archive_;
  std::vector<std::string> tokens_;              ///< Of the pickle.
  std::map<std::string, std::string> storages_;  ///< Those unpacked so far, by key.
};

}  // namespace baolero::music
