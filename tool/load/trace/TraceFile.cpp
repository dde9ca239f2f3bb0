#include "load/trace/TraceFile.h"

#include "support/Error.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <utility>

namespace fire::load {
namespace {

constexpr size_t BlockSize = 1 << 18;
constexpr size_t MaxLineLength = 256 << 20;
constexpr size_t MaxEvents = 1'000'000'000;
constexpr size_t MaxOperations = 10'000;
constexpr std::string_view ModelHeaderPrefix = "# FIRE trace model 1, ";

/// Builds a trace from lines, and counts those that it cannot parse.
class TraceBuilder {
public:
  explicit TraceBuilder(std::string File) : File(std::move(File)) {}

  void addLine(std::string_view Line, bool IsTerminated) {
    if (++LineNumber == 1)
      Line = consumeHeader(Line);
    auto IsSpace = [](char C) { return C == ' ' || C == '\r' || C == '\t'; };
    if (!Line.empty() && (IsSpace(Line.front()) || IsSpace(Line.back())))
      Line = trimWhitespace(Line);
    // redis-cli prints the reply to MONITOR as well.
    if (Line.empty() || Line == "OK" || Line == "+OK")
      return;
    if (parseLine(Line)) {
      Result.addRecord(ParsedRecord);
      if (Result.Events.size() > MaxEvents ||
          Result.Operations.size() > MaxOperations)
        throwError(
            "{}:{}: exceeds the limit of {} events or {} kinds of operation",
            File, LineNumber, MaxEvents, MaxOperations);
    } else if (!IsTerminated && !Result.Events.empty()) {
      addWarning(
          fmt::format("{}:{}: the last line is truncated, and is ignored", File,
                      LineNumber));
    } else {
      if (++UnreadableCount <= 3)
        UnreadableSamples +=
            fmt::format("\n  line {}: {}", LineNumber, Line.substr(0, 80));
      if (Result.Events.empty() && UnreadableCount >= 10'000)
        throwUnreadable();
    }
  }

  void addWarning(std::string Text) {
    Result.Warnings.push_back(std::move(Text));
  }
  size_t getLineCount() const { return LineNumber; }

  Trace finishTrace() {
    if (UnreadableCount > Result.Events.size())
      throwUnreadable();
    if (Result.Events.empty())
      throwError("{}: contains no events", File);
    if (UnreadableCount)
      addWarning(fmt::format("{}: ignored {} unreadable line{}:{}", File,
                             UnreadableCount, UnreadableCount == 1 ? "" : "s",
                             UnreadableSamples));
    if (!std::ranges::is_sorted(Result.Events, {}, &Event::Time))
      std::ranges::stable_sort(Result.Events, {}, &Event::Time);
    if (!Result.SourceFormat)
      Result.SourceFormat = DetectedFormat;
    return std::move(Result);
  }

private:
  std::string_view consumeHeader(std::string_view Line) {
    if (Line.starts_with("\xff\xfe") || Line.starts_with("\xfe\xff"))
      throwError("{}: is in UTF-16; save it as UTF-8", File);
    if (trimWhitespace(Line).contains('\r') && !Line.contains('\0'))
      throwError("{}: the line ending is CR, which is unsupported; save it "
                 "with LF or CRLF",
                 File);
    if (Line.starts_with("\xef\xbb\xbf"))
      Line.remove_prefix(3);
    if (!Line.starts_with(ModelHeaderPrefix))
      return Line;
    char Name[32];
    int64_t Interval = 0;
    if (std::sscanf(std::string(Line.substr(ModelHeaderPrefix.size())).c_str(),
                    "from %31s in intervals of %18" SCNd64, Name,
                    &Interval) != 2 ||
        Interval <= 0)
      throwError("{}:1: the model's header is malformed", File);
    Result.SourceFormat = &findFormat(Name);
    Result.Interval = Interval;
    return {};
  }

  /// The first line that any format can parse determines the format.
  bool parseLine(std::string_view Line) {
    // Reject line breaks in a client name, which the log formats cannot escape.
    auto TryParse = [&](const Format &LineFormat) {
      return LineFormat.ParseLine(Line, ParsedRecord) &&
             std::ranges::none_of(ParsedRecord.Client, [](char C) {
               return C == '\r' || C == '\n';
             });
    };
    if (DetectedFormat)
      return TryParse(*DetectedFormat) &&
             ParsedRecord.WireProtocol == Result.WireProtocol;
    for (const Format &Candidate : getRegistry<Format>())
      if (!DetectedFormat && TryParse(Candidate))
        DetectedFormat = &Candidate;
    return DetectedFormat;
  }

  [[noreturn]] void throwUnreadable() const {
    throwError(
        "{}: {} of {} lines are unreadable; a trace is a Redis MONITOR log, an "
        "HTTP access log (common or combined) or JSON Lines, one event per "
        "line:{}",
        File, UnreadableCount, UnreadableCount + Result.Events.size(),
        UnreadableSamples);
  }

  std::string File, UnreadableSamples;
  size_t LineNumber = 0, UnreadableCount = 0;
  const Format *DetectedFormat = nullptr;
  Record ParsedRecord;
  Trace Result;
};

} // namespace

Trace readTrace(const fs::path &Path) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> File(gzopen(Path.c_str(), "rbe"),
                                                  gzclose);
  if (!File)
    throwSystemError("read " + Path.string());
  gzbuffer(File.get(), BlockSize / 4);
  TraceBuilder Builder(Path.string());
  std::string Buffer;
  size_t BufferedSize = 0;
  for (;;) {
    Buffer.resize(std::max(Buffer.size(), BufferedSize + BlockSize));
    int BytesRead = gzread(File.get(), &Buffer[BufferedSize], BlockSize);
    if (BytesRead <= 0)
      break;
    std::string_view Remainder(Buffer.data(), BufferedSize + BytesRead);
    for (size_t End = Remainder.find('\n', BufferedSize); End != Remainder.npos;
         End = Remainder.find('\n')) {
      Builder.addLine(Remainder.substr(0, End), true);
      Remainder.remove_prefix(End + 1);
    }
    BufferedSize = Remainder.size();
    if (BufferedSize > MaxLineLength)
      throwError("{}:{}: the line is longer than the limit of {} MB",
                 Path.string(), Builder.getLineCount() + 1,
                 MaxLineLength >> 20);
    if (Remainder.data() != Buffer.data())
      std::memmove(Buffer.data(), Remainder.data(), BufferedSize);
  }
  int Status = Z_OK;
  const char *Cause = gzerror(File.get(), &Status);
  if (Status == Z_BUF_ERROR)
    Builder.addWarning(fmt::format("{}: the gzip data is truncated in line {}",
                                   Path.string(), Builder.getLineCount() + 1));
  else if (Status != Z_OK)
    throwError("cannot read {}", Cause);
  else
    Builder.addLine({Buffer.data(), BufferedSize}, false);
  return Builder.finishTrace();
}

TraceWriter::TraceWriter(const fs::path &Path, const Format &OutputFormat,
                         Mode WriteMode)
    : OutputFormat(OutputFormat), Path(Path) {
  bool IsDevice = fs::is_other(Path) || Path.parent_path() == "/dev";
  if (WriteMode == Mode::Replace && !IsDevice)
    TemporaryPath = fmt::format("{}.{}.part", Path.string(), getpid());
  // Compression level 1 is as fast as the generator; T disables compression.
  std::string Flags = fmt::format("{}b{}e", IsDevice ? 'a' : 'w',
                                  Path.extension() == ".gz" ? '1' : 'T');
  File = gzopen((TemporaryPath.empty() ? Path : TemporaryPath).c_str(),
                Flags.c_str());
  if (!File)
    throwSystemError("write " + Path.string());
}

TraceWriter::~TraceWriter() {
  if (File)
    gzclose(File);
  if (!TemporaryPath.empty())
    unlink(TemporaryPath.c_str());
}

void TraceWriter::writeRecord(const Record &Entry) {
  OutputFormat.PrintRecord(Entry, Buffer);
  ++EventCount;
  writeLine({});
}

void TraceWriter::writeLine(std::string_view Line) {
  (Buffer += Line) += '\n';
  if (Buffer.size() >= BlockSize)
    writeBuffer();
}

void TraceWriter::writeBuffer() {
  if (gzfwrite(Buffer.data(), 1, Buffer.size(), File) != Buffer.size())
    throwSystemError("write " + Path.string());
  Buffer.clear();
}

void TraceWriter::flush() {
  writeBuffer();
  if (gzflush(File, Z_SYNC_FLUSH) != Z_OK)
    throwSystemError("write " + Path.string());
}

void TraceWriter::commitFile() {
  writeBuffer();
  if (gzclose(std::exchange(File, nullptr)) != Z_OK ||
      (!TemporaryPath.empty() &&
       rename(TemporaryPath.c_str(), Path.c_str()) != 0))
    throwSystemError("write " + Path.string());
}

const Format &chooseFormat(std::string_view Name, const fs::path &Path,
                           const Protocol &WireProtocol,
                           const Format *SourceFormat) {
  fs::path Extension =
      (Path.extension() == ".gz" ? Path.stem() : Path).extension();
  if (Name.empty() && Extension == ".jsonl")
    Name = "jsonl";
  if (Name.empty() && SourceFormat && Extension != ".log")
    return *SourceFormat;
  for (const Format &Candidate : getRegistry<Format>())
    if (Name.empty() && Candidate.ProtocolName == WireProtocol.Name)
      return Candidate;
  const Format &NamedFormat = findFormat(Name);
  if (!NamedFormat.ProtocolName.empty() &&
      NamedFormat.ProtocolName != WireProtocol.Name)
    throwError("the format '{}' does not support {} events", NamedFormat.Name,
               WireProtocol.Name);
  return NamedFormat;
}

void writeModel(const fs::path &Path, const Trace &Source, int64_t Interval) {
  TraceWriter Writer(Path, findFormat("jsonl"));
  Writer.writeLine(fmt::format("{}from {} in intervals of {} us",
                               ModelHeaderPrefix, Source.SourceFormat->Name,
                               Interval));
  Record UnpackedRecord;
  for (const Event &TraceEvent : Source.Events) {
    Source.unpackEvent(TraceEvent, UnpackedRecord);
    Writer.writeRecord(UnpackedRecord);
  }
  Writer.commitFile();
}

} // namespace fire::load
