#pragma once

#include "baolero/jobs/live.hpp"
#include "baolero/live/session.hpp"
#include "endpoints.hpp"

namespace baolero {

/// The settings file, which is read again whenever it changes.
class SettingsFile {
 public:
  SettingsFile(std::filesystem::path path, const Avatar& avatar, std::span<const Move> moves);

  /// It fails if a reaction names a move or an expression that there is not.
  Result<LiveSettings> read();
  /// A file that has become bad gets a warning, and changes nothing.
  void refresh(Session& session, const Monitor& monitor);

 private:
  std::pair<std::filesystem::file_time_type, std::uintmax_t> stamp() const;

  std::filesystem::path path_;
  std::vector<std::string> expressions_, moves_;
  std::pair<std::filesystem::file_time_type, std::uintmax_t> read_;
};

/// Where a calibration is remembered. One that cannot be read or written gets a warning.
class CalibrationFile {
 public:
  CalibrationFile(const LiveJob& job, const Endpoints& ends, const Monitor& monitor);

  const Calibration& known() const { return known_; }
  void keep(const Calibration& calibration, const Monitor& monitor);

 private:
  std::filesystem::path path_;  ///< Empty where nothing is remembered.
  Calibration known_;
};

}  // namespace baolero
