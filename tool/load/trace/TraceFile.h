// Reads and writes traces in any format, plain or gzip.
#pragma once

#include "load/trace/Format.h"
#include "support/Files.h"

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's own name.

namespace fire::load {

/// Reads a log or a saved model. The result has at least one event.
Trace readTrace(const fs::path &Path);

/// Writes a trace incrementally, with gzip if the path ends in ".gz".
class TraceWriter {
public:
  enum class Mode {
    Replace, ///< commitFile() replaces the file atomically.
    Live,    ///< Writes in place, and keeps a partial file on failure.
  };

  TraceWriter(const fs::path &Path, const Format &OutputFormat,
              Mode WriteMode = Mode::Replace);
  TraceWriter(const TraceWriter &) = delete;
  ~TraceWriter();

  void writeRecord(const Record &Entry);
  void writeLine(std::string_view Line);
  void flush();
  void commitFile();

  uint64_t EventCount = 0;

private:
  void writeBuffer();

  const Format &OutputFormat;
  fs::path Path, TemporaryPath;
  gzFile_s *File;
  std::string Buffer;
};

/// Returns the format \p Name. If \p Name is empty, returns JSON Lines for the
/// extension .jsonl, else \p SourceFormat unless it is null or the extension is
/// .log, else the native log format of \p WireProtocol.
const Format &chooseFormat(std::string_view Name, const fs::path &Path,
                           const Protocol &WireProtocol,
                           const Format *SourceFormat = nullptr);

/// Saves \p Source and \p Interval as a model that readTrace can read.
void writeModel(const fs::path &Path, const Trace &Source, int64_t Interval);

} // namespace fire::load
