#include "build/CTestCommand.h"

#include "support/Error.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>
#include <set>

namespace fire {
namespace {

using Json = nlohmann::json;

/// The test presets of a project. CMake validates the files when it reads them.
class TestPresets {
public:
  TestPresets(fs::path SourceDirectory, const std::string &PresetsFile)
      : SourceDirectory(std::move(SourceDirectory)) {
    if (!PresetsFile.empty()) {
      loadFile(this->SourceDirectory / PresetsFile);
      return;
    }
    loadFile(this->SourceDirectory / "CMakePresets.json");
    loadFile(this->SourceDirectory / "CMakeUserPresets.json");
  }

  std::vector<std::string> getNames() const {
    return {std::from_range, std::views::keys(Presets)};
  }

  /// The value of \p Field in the preset \p Name or the first ancestor with it.
  std::string getField(const std::string &Name, const char *Field) const {
    std::set<std::string> Visited;
    std::vector<std::string> Stack{Name};
    while (!Stack.empty()) {
      auto It = Presets.find(Stack.back());
      Stack.pop_back();
      if (It == Presets.end() || !Visited.insert(It->first).second)
        continue;
      if (It->second.contains(Field))
        return It->second[Field];
      // Iterating a single string yields that string.
      std::vector<std::string> Parents;
      for (const Json &Parent : It->second.value("inherits", Json::array()))
        Parents.push_back(Parent);
      Stack.append_range(Parents | std::views::reverse);
    }
    return "";
  }

private:
  void loadFile(const fs::path &File) try {
    if (!fs::exists(File) || !LoadedFiles.insert(fs::canonical(File)).second)
      return;
    Json Root = Json::parse(readFile(File), nullptr, true, true);
    for (const Json &Preset : Root.value("testPresets", Json::array()))
      Presets.emplace(Preset.at("name"), Preset);
    for (std::string Path : Root.value("include", Json::array())) {
      for (const auto &[Macro, Value] :
           {std::pair<std::string_view, std::string>{"${sourceDir}",
                                                     SourceDirectory},
            {"${fileDir}", File.parent_path()},
            {"${hostSystemName}", "Linux"}})
        if (size_t Offset = Path.find(Macro); Offset != Path.npos)
          Path.replace(Offset, Macro.size(), Value);
      loadFile(File.parent_path() / Path);
    }
  } catch (const Json::exception &Failure) {
    throwError("{}: not a valid presets file: {}", File.string(),
               Failure.what());
  }

  fs::path SourceDirectory;
  std::set<fs::path> LoadedFiles;
  std::map<std::string, Json> Presets;
};

} // namespace

CTestCommand parseCTestCommand(const std::vector<std::string> &Words,
                               const fs::path &SourceDirectory) {
  CTestCommand Command;
  const std::map<std::string, std::string *> Values{
      {"--test-dir", &Command.TestDirectory},
      {"-C", &Command.Configuration},
      {"--build-config", &Command.Configuration},
      {"--preset", &Command.TestPreset},
      {"--presets-file", &Command.PresetsFile}};
  auto End = std::ranges::find(Words, "--");
  for (auto It = Words.begin() + 1; It < End; ++It) {
    std::string Name = It->substr(0, It->starts_with("-C") ? 2 : It->find('='));
    auto Option = Values.find(Name);
    if (Option == Values.end() || (Name == *It && It + 1 == End)) {
      Command.Arguments.push_back(*It);
      continue;
    }
    *Option->second =
        Name == *It ? *++It
                    : It->substr(Name.size() + ((*It)[Name.size()] == '='));
    if (Name != "--test-dir")
      Command.Arguments.insert(Command.Arguments.end(),
                               {Name, *Option->second});
  }
  Command.Arguments.insert(Command.Arguments.end(), End, Words.end());
  if (Command.TestPreset.empty())
    return Command;

  TestPresets Presets(SourceDirectory, Command.PresetsFile);
  if (std::vector<std::string> Names = Presets.getNames();
      !std::ranges::contains(Names, Command.TestPreset))
    throwError("ctest --preset {}: the project has no such test preset{}",
               Command.TestPreset, formatSuggestion(Command.TestPreset, Names));
  Command.ConfigurePreset =
      Presets.getField(Command.TestPreset, "configurePreset");
  if (Command.Configuration.empty())
    Command.Configuration =
        Presets.getField(Command.TestPreset, "configuration");
  return Command;
}

std::optional<Json> parseTestList(std::string_view Output) {
  // A project's CTest scripts may print messages first.
  size_t Start = Output.starts_with('{') ? 0 : Output.find("\n{");
  Json Root = Json::parse(Output.substr(std::min(Start, Output.size())),
                          nullptr, false);
  if (!Root.is_object())
    return std::nullopt;
  return std::make_optional(Root.value("tests", Json::array()));
}

} // namespace fire
