#include "baolero/jobs/beats.hpp"

#include <map>
#include <ranges>
#include "baolero/core/text.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/music/report.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/whole_file.hpp"
#include "baolero/sinks/outputs.hpp"
#include "common/flags.hpp"

namespace baolero {
namespace {

const char* beats_extension(const BeatsJob& job) { return job.json ? ".json" : ".beats"; }

/// The file in `out_dir` that the job writes for one song.
std::filesystem::path beats_file(const BeatsJob& job, const std::filesystem::path& song) {
  return job.out_dir / (song.stem().string() + beats_extension(job));
}

Result<std::string> describe_song(const BeatsJob& job, const std::filesystem::path& path,
                                  const Monitor& monitor) {
  return listen(path, job.listening, monitor).transform([&](const Song& song) {
    if (song.beats.empty()) monitor.warn("no beat was heard in " + path.string() + ".");
    return job.json ? song_json(song, path.string()) : beats_text(song);
  });
}

Result<std::string> report_beats(const BeatsJob& job, const Monitor& monitor) {
  std::string report;
  for (const auto& path : job.songs) {
    const auto text = describe_song(job, path, monitor);
    if (!text) return std::unexpected(text.error());
    if (job.songs.size() > 1 && !job.json) report += "# " + printable(path.string(), '?') + "\n";
    report += *text;
  }
  return monitor.proceed().transform([&] { return report; });
}

bool holds_exactly(const std::filesystem::path& path, const std::string& text) {
  return std::cmp_equal(FileStamp::of(path).size, text.size()) &&
         read_whole_file(path, text.size()).value_or("") == text;
}

Result<> write_beats(const BeatsJob& job, const Monitor& monitor) {
  const auto as_out_dir_error = [](const Error& error) {
    return Error{error.message, "Give --out-dir another folder, where you may write."};
  };
  // A folder that takes no files is told before any song is heard.
  if (const auto trial = StagedFile::create(beats_file(job, job.songs[0]), job.if_taken); !trial)
    return std::unexpected(as_out_dir_error(trial.error()));
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> texts;
  for (const auto& song : job.songs) {
    auto text = describe_song(job, song, monitor);
    if (!text) return std::unexpected(text.error());
    const std::filesystem::path path = beats_file(job, song);
    // Running it again makes no second copy of what is there.
    if (job.if_taken == IfTaken::rename && holds_exactly(path, *text)) {
      note_written(path, path);
      continue;
    }
    paths.push_back(path);
    texts.push_back(std::move(*text));
  }
  auto outputs = Outputs::stage(paths, job.if_taken).transform_error(as_out_dir_error);
  if (!outputs) return std::unexpected(outputs.error());
  for (const auto& [file, text] :
       std::views::zip(outputs->with_extension(beats_extension(job)), texts))
    if (auto written = file->write(text); !written)
      return written.transform_error(as_out_dir_error);
  return outputs->commit(monitor);
}

}  // namespace

Flags flags_of(BeatsJob& job) {
  return {{"song", "", &job.songs, "Any files with sound"},
          {"--out-dir", "DIR", &job.out_dir, "Write NAME.beats or NAME.json for each song here"},
          overwrite_flag([&job] { job.if_taken = IfTaken::replace; }),
          {"--live", "", &job.listening.live, "Foretell each beat, and never look ahead"},
          {"--json", "", &job.json, "Give JSON, with tempo, strengths, sections and mood"},
          models_flag(job.listening.models)};
}

JobFiles list_files(const BeatsJob& job) {
  JobFiles files{.if_taken = job.if_taken};
  files.reads_all(job.songs);
  for (const std::filesystem::path& song : job.songs)
    if (!job.out_dir.empty()) files.outputs.push_back(beats_file(job, song));
  return files;
}

Result<> check(const BeatsJob& job) {
  if (job.songs.empty()) return fail("there is no song to listen to.", "Name a sound file.");
  if (job.out_dir.empty()) return {};
  std::map<std::filesystem::path, std::filesystem::path> writers;
  for (const auto& song : job.songs)
    if (const auto [taken, fresh] = writers.emplace(beats_file(job, song), song); !fresh)
      return fail(taken->second.string() + " and " + song.string() + " would both be written to " +
                      taken->first.string() + ".",
                  "Rename one, or give each a run with its own --out-dir.");
  return {};
}

Result<std::string> run(const BeatsJob& job, const Monitor& monitor) {
  if (auto checked = check(job); !checked) return std::unexpected(checked.error());
  // A bad last song is found before any time is spent on the first.
  for (const auto& song : job.songs)
    if (auto reader = MonoReader::open(song, listening_rate); !reader)
      return std::unexpected(reader.error());
  if (job.out_dir.empty()) return report_beats(job, monitor);

  std::error_code error;
  const bool made = std::filesystem::create_directories(job.out_dir, error);
  if (error)
    return fail("cannot make the folder " + job.out_dir.string() + ": " + error.message() + ".",
                "Give --out-dir another folder, where you may write.");
  const Result<> written = write_beats(job, monitor);
  if (!written && made) std::filesystem::remove(job.out_dir, error);
  return written.transform([] { return std::string(); });
}

}  // namespace baolero
