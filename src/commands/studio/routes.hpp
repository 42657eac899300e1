#pragma once

#include "baolero/studio/studio.hpp"
#include "export_queue.hpp"
#include "library.hpp"
#include "preview_session.hpp"
#include "sound_views.hpp"

namespace baolero {

struct ApiRequest {
  std::map<std::string, std::string> parameters;
  std::string body;

  std::string text(const std::string& name) const;
  /// `otherwise` if it is missing, or no finite number.
  double number(const std::string& name, double otherwise = 0) const;
  int id() const;
};

/// It holds a body, a file or a stream.
struct Reply {
  std::string type;
  std::string body;
  std::optional<Size> picture;  ///< Of a body that is raw RGBA.
  std::filesystem::path file;
  Stream stream;
};

Reply json_reply(const nlohmann::json& value);

/// All that the page can ask for, apart from HTTP. Any thread may call.
class Routes {
 public:
  Routes(const StudioJob& job, const std::filesystem::path& root);

  /// `route` is such as "GET api/jobs". It throws as `read_order` does.
  Result<Reply> answer(const std::string& route, const ApiRequest& call);
  Result<Reply> upload(const ApiRequest& call, const Upload& upload);

 private:
  Result<Reply> ask(std::string_view name, const ApiRequest& call);
  Result<Reply> tell(std::string_view name, const ApiRequest& call);
  Result<Reply> view(std::string_view part, const ApiRequest& call);
  Result<Reply> start_preview(const nlohmann::json& asked);
  Result<Reply> start_job(const nlohmann::json& asked);
  Result<Reply> source_frame(const ApiRequest& call);
  Result<Reply> output(const std::string& name) const;

  const StudioJob* job_;
  WorkFolder folder_;
  Library library_;
  PreviewSessions previews_;
  ExportQueue exports_;
};

}  // namespace baolero
