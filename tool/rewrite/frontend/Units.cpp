#include "rewrite/frontend/Units.h"

#include "rewrite/frontend/Modules.h"
#include "rewrite/frontend/Recovery.h"
#include "support/Hash.h"
#include "support/Parallel.h"
#include "support/Serialization.h"

#include <algorithm>
#include <mutex>

namespace fire {
namespace {

struct CachedUnit {
  std::map<std::string, uint64_t> Inputs; ///< With their hashes.
  std::vector<uint64_t> AnalysisHashes;
};

struct ParseCache {
  std::map<uint64_t, CachedUnit> Units;     ///< By the hash of the command.
  std::map<uint64_t, std::string> Analyses; ///< Packed, by their own hash.
};

std::string computeCacheVersion(ParseOptions Options) {
  Options.ReplacedFiles.clear(); // They are parsed with their original text.
  return serializeValue(Options) +
         serializeValue(
             fs::last_write_time("/proc/self/exe").time_since_epoch().count());
}

class UnitParser {
public:
  UnitParser(const std::vector<CompileCommand> &Commands,
             const ParseOptions &Options, const fs::path &CachePath,
             ToolchainCache &Toolchains)
      : Options(Options), Toolchains(Toolchains),
        Modules(Commands, Options, Toolchains),
        CacheVersion(computeCacheVersion(Options)) {
    if (fs::exists(CachePath))
      OldCache = deserializeWithChecksum<ParseCache>(readFile(CachePath),
                                                     CacheVersion);
    for (const std::string &File : Options.ReplacedFiles)
      ReplacedFiles.emplace(Options.OutputDirectory / File,
                            Options.Root / File);
  }

  void parseUnit(const CompileCommand &Command) {
    std::string Name =
        Options.getRelativePath(fs::weakly_canonical(Command.File));
    if (Name.empty())
      Name = Command.File;
    auto Compiler =
        Toolchains.getToolchain({Command.Directory, Command.Arguments});
    if (!Compiler) {
      std::scoped_lock Lock(Mutex);
      Result.UnknownCompilers.emplace(Command.Arguments.front(),
                                      Compiler.error());
    } else if (!(*Compiler)->isNative()) {
      std::scoped_lock Lock(Mutex);
      Result.ForeignTargets.emplace(Name, (*Compiler)->Target);
      return;
    }
    uint64_t Key = computeStableHash(
        serializeValue(Command) + (Compiler ? serializeValue(**Compiler) : ""));
    if (tryReuseCachedUnit(Key))
      return;
    UnitAnalysis Unit =
        fs::is_directory(Command.Directory)
            ? parseWithRecovery(
                  [&](const ParseAttempt &Attempt) {
                    return Modules.parseUnit(
                        Command, Compiler.value_or(nullptr), Attempt);
                  },
                  Options)
            : UnitAnalysis{.ParseError =
                               fmt::format("its directory {} does not exist",
                                           Command.Directory.string())};
    std::vector<std::string> Blobs;
    Blobs.reserve(Unit.Analyses.size());
    for (const FileAnalysis &Analysis : Unit.Analyses)
      Blobs.push_back(serializeValue(Analysis));
    std::scoped_lock Lock(Mutex);
    if (!Unit.ParseError.empty()) {
      Result.Failures.push_back(
          {Name, 1, 1, "", "cannot be parsed: " + Unit.ParseError, true});
      return;
    }
    MarkerErrors.insert_range(Unit.MarkerErrors);
    CachedUnit &Entry = NewCache.Units[Key] = {};
    for (const std::string &Input : Unit.Inputs)
      Entry.Inputs[Input] = getFileHash(Input);
    for (std::string &Blob : Blobs)
      NewCache.Analyses.try_emplace(
          Entry.AnalysisHashes.emplace_back(computeStableHash(Blob)),
          std::move(Blob));
    HasChanged = true;
  }

  ParsedUnits takeResult() {
    if (!MarkerErrors.empty())
      throwError("{}", *MarkerErrors.begin());
    for (const auto &[Hash, Blob] : NewCache.Analyses)
      Result.Analyses.push_back(deserializeValue<FileAnalysis>(Blob));
    Result.ParsedCount = NewCache.Units.size();
    if (HasChanged)
      Result.PackedCache = serializeWithChecksum(NewCache, CacheVersion);
    return std::move(Result);
  }

private:
  uint64_t getFileHash(const std::string &Input) {
    auto [It, IsNew] = Hashes.try_emplace(Input);
    if (std::error_code PathError; IsNew) {
      fs::path RealPath = fs::canonical(Input, PathError);
      if (!PathError)
        It->second = computeStableHash(readFile(
            ReplacedFiles.count(RealPath) && fs::exists(ReplacedFiles[RealPath])
                ? ReplacedFiles[RealPath]
                : RealPath));
    }
    return It->second;
  }

  bool tryReuseCachedUnit(uint64_t Key) {
    std::scoped_lock Lock(Mutex);
    auto It = OldCache.Units.find(Key);
    if (It == OldCache.Units.end() ||
        !std::ranges::all_of(It->second.Inputs, [&](const auto &Input) {
          return getFileHash(Input.first) == Input.second;
        }))
      return false;
    NewCache.Units.insert(*It);
    for (uint64_t Hash : It->second.AnalysisHashes)
      NewCache.Analyses.insert(OldCache.Analyses.extract(Hash));
    return true;
  }

  const ParseOptions &Options;
  ToolchainCache &Toolchains;
  ModuleCache Modules;
  const std::string CacheVersion;
  std::mutex Mutex;
  ParseCache OldCache, NewCache;
  bool HasChanged = false;
  std::map<std::string, uint64_t> Hashes;
  std::map<fs::path, fs::path> ReplacedFiles;
  std::set<std::string> MarkerErrors;
  ParsedUnits Result;
};

} // namespace

ParsedUnits parseUnits(const std::vector<CompileCommand> &Commands,
                       const ParseOptions &Options, const fs::path &CachePath,
                       ToolchainCache &Toolchains, unsigned JobCount) {
  UnitParser Parser(Commands, Options, CachePath, Toolchains);
  runParallel(Commands.size(), JobCount,
              [&](size_t Index, size_t) { Parser.parseUnit(Commands[Index]); });
  return Parser.takeResult();
}

} // namespace fire
