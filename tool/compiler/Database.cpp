#include "compiler/Database.h"

#include "compiler/ToolNames.h"
#include "support/Error.h"

#include <nlohmann/json.hpp>

namespace fire {

using nlohmann::json;

void dropLaunchers(std::vector<std::string> &Args) {
  auto CompilerIt = std::ranges::find_if(Args, [](const std::string &Argument) {
    return !Argument.starts_with('-') && isCompiler(Argument);
  });
  auto OptionIt = std::ranges::find_if(Args, [](const std::string &Argument) {
    return Argument.starts_with('-');
  });
  // CMake runs linters as `cmake -E __run_co_compile ... -- COMPILER`.
  if (Args.size() > 2 && Args[2] == "__run_co_compile")
    CompilerIt = std::min(std::ranges::find(Args, "--"), Args.end() - 1) + 1;
  else if (CompilerIt >= OptionIt && !(Args.size() > 2 && Args[2] == "env"))
    CompilerIt =
        Args.begin() + (Args.size() > 1 && Args[0].ends_with("ccache"));
  Args.erase(Args.begin(), CompilerIt);
}

std::vector<CompilerCommand> parseDatabase(std::string_view Text,
                                           const fs::path &File) {
  std::vector<CompilerCommand> Commands;
  try {
    json Entries = json::parse(Text);
    if (!Entries.is_array())
      throwError("{}: a compilation database must be a JSON array of commands",
                 File.string());
    for (const json &Entry : Entries) {
      CompilerCommand Command{
          File.parent_path() / Entry.at("directory").get<std::string>(),
          Entry.contains("arguments")
              ? Entry["arguments"].get<std::vector<std::string>>()
              : splitShellWords(Entry.at("command").get<std::string>())};
      Command.WorkingDirectory = Command.resolvePath(".");
      if (Command.Args.empty() || isModuleScanner(Command.Args.front()))
        continue;
      dropLaunchers(Command.Args);
      expandResponseFiles(Command);
      if (Command.isCompilation() && !Command.getSources().empty())
        Commands.push_back(std::move(Command));
    }
  } catch (const json::exception &Exception) {
    std::string_view Message = Exception.what();
    throwError("{}: {}", File.string(), Message.substr(Message.find("] ") + 2));
  }
  return Commands;
}

std::string formatDatabase(const std::vector<CompilerCommand> &Commands) {
  json Entries = json::array();
  for (const CompilerCommand &Command : Commands) {
    for (const fs::path &Source : Command.getSources()) {
      if (isHeader(Source) ||
          Source.filename().native().starts_with("cmake_pch"))
        continue;
      std::vector<std::string> Args = Command.getArgumentsFor(Source);
      if (!Command.hasFlag("-c"))
        Args.emplace_back("-c");
      Entries.push_back({{"directory", Command.WorkingDirectory.native()},
                         {"file", Source.native()},
                         {"arguments", Args}});
    }
  }
  return Entries.dump(1, ' ', false, json::error_handler_t::replace);
}

} // namespace fire
