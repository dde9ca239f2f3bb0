#include "build/CMakeModel.h"

#include "support/Error.h"

#include <nlohmann/json.hpp>

namespace fire {

using Json = nlohmann::json;

constexpr const char *QueryDirectory = ".cmake/api/v1/query/client-fire";
constexpr const char *ReplyDirectory = ".cmake/api/v1/reply";

static Json readReply(const fs::path &BinaryDirectory,
                      const std::string &Name) {
  return Json::parse(readFile(BinaryDirectory / ReplyDirectory / Name));
}

void CMakeModel::writeQuery(const fs::path &BinaryDirectory) {
  fs::create_directories(BinaryDirectory / QueryDirectory);
  for (const char *Kind : {"cache-v2", "codemodel-v2"})
    writeFile(BinaryDirectory / QueryDirectory / Kind, "");
}

/// The current index is the one with the lexicographically greatest name.
static std::string findIndex(const fs::path &BinaryDirectory) {
  std::string LatestIndex;
  std::error_code ErrorCode;
  for (const fs::path &File :
       fs::directory_iterator(BinaryDirectory / ReplyDirectory, ErrorCode))
    if (File.filename().native().starts_with("index-"))
      LatestIndex = std::max(LatestIndex, File.filename().string());
  if (LatestIndex.empty())
    throw Error(fmt::format("CMake wrote no File API reply in {}; FIRE needs "
                            "CMake 3.15 or later",
                            BinaryDirectory.string()),
                ExitCode::BadTarget);
  return LatestIndex;
}

CMakeModel::CMakeModel(const fs::path &BinaryDirectory)
    : BinaryDirectory(BinaryDirectory) {
  Json Index = readReply(BinaryDirectory, findIndex(BinaryDirectory));
  auto ReadObject = [&](const char *Kind) {
    return readReply(BinaryDirectory,
                     Index["reply"]["client-fire"][Kind].at("jsonFile"));
  };
  Generator = Index["cmake"]["generator"].at("name");
  IsMultiConfig = Index["cmake"]["generator"].value("multiConfig", false);
  Json CacheReply = ReadObject("cache-v2"),
       CodeModel = ReadObject("codemodel-v2");
  SourceDirectory = CodeModel["paths"]["source"].get<std::string>();
  for (const Json &Entry : CacheReply["entries"]) {
    Cache.emplace(Entry["name"], Entry["value"]);
    if (Entry["type"] == "BOOL")
      BooleanOptions.emplace(Entry["name"], Entry["value"]);
  }
  for (const Json &Entry : CodeModel["configurations"]) {
    const std::string &Name =
        Configurations.emplace_back(IsMultiConfig ? Entry["name"] : "");
    std::vector<std::string> &Files = TargetFiles[Name];
    for (const Json &Target : Entry["targets"])
      Files.push_back(Target["jsonFile"]);
  }
}

std::string CMakeModel::getCacheValue(const std::string &Name) const {
  auto It = Cache.find(Name);
  return It == Cache.end() ? "" : It->second;
}

std::vector<CMakeExecutable>
CMakeModel::getExecutables(const std::string &Configuration) const {
  std::vector<CMakeExecutable> Executables;
  for (const std::string &File : TargetFiles.at(Configuration))
    if (Json Target = readReply(BinaryDirectory, File);
        Target["type"] == "EXECUTABLE" && !Target["artifacts"].empty())
      Executables.push_back(
          {Target["name"],
           BinaryDirectory /
               Target["artifacts"][0]["path"].get<std::string>()});
  return Executables;
}

std::vector<LinkTarget> CMakeModel::getTargets(const std::string &Configuration,
                                               const fs::path &Root) const {
  std::vector<LinkTarget> Targets;
  for (const std::string &File : TargetFiles.at(Configuration)) {
    Json Reply = readReply(BinaryDirectory, File);
    LinkTarget &Target = Targets.emplace_back(Reply["type"] != "EXECUTABLE");
    for (const Json &Source : Reply["sources"])
      if (Source.contains("compileGroupIndex"))
        Target.Sources.insert(
            (SourceDirectory / Source["path"].get<std::string>())
                .lexically_normal()
                .lexically_relative(Root));
  }
  return Targets;
}

} // namespace fire
