#include "compiler/CompilerCommand.h"

#include <algorithm>
#include <fstream>
#include <ranges>
#include <sstream>

namespace fire {

static bool isOneOf(std::string_view Value,
                    std::initializer_list<std::string_view> Candidates) {
  return std::ranges::find(Candidates, Value) != Candidates.end();
}

static bool takesValue(std::string_view Option) {
  return isOneOf(Option, {"-o",
                          "-x",
                          "-I",
                          "-D",
                          "-U",
                          "-L",
                          "-l",
                          "-B",
                          "-T",
                          "-u",
                          "-z",
                          "-e",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-MJ",
                          "-include",
                          "-imacros",
                          "-include-pch",
                          "-isystem",
                          "-iquote",
                          "-idirafter",
                          "-isysroot",
                          "-iwithprefixbefore",
                          "-resource-dir",
                          "-specs",
                          "--config",
                          "-iprefix",
                          "-iwithprefix",
                          "--sysroot",
                          "--param",
                          "-target",
                          "-mllvm",
                          "-aux-info",
                          "-dumpbase",
                          "-dumpbase-ext",
                          "-dumpdir",
                          "-Xclang",
                          "-Xlinker",
                          "-Xassembler",
                          "-Xpreprocessor"});
}

bool CompilerCommand::hasFlag(std::string_view Flag) const {
  return std::ranges::find(Args, Flag) != Args.end();
}

std::vector<std::string>
CompilerCommand::getOptionValues(std::string_view Option) const {
  std::vector<std::string> Arguments = Args, Values;
  std::erase(Arguments, "-Xclang");
  for (size_t I = 1; I < Arguments.size(); ++I) {
    if (!takesValue(Arguments[I]) && Arguments[I].starts_with(Option))
      Values.push_back(Arguments[I].substr(Option.size()));
    if (!takesValue(Arguments[I]))
      continue;
    if (Arguments[I] == Option && I + 1 < Arguments.size())
      Values.push_back(Arguments[I + 1]);
    ++I;
  }
  return Values;
}

std::vector<std::vector<std::string>> CompilerCommand::getOptions() const {
  std::vector<std::vector<std::string>> Options;
  for (size_t I = 1; I < Args.size(); ++I) {
    if (takesValue(Args[I]) && I + 1 < Args.size()) {
      Options.push_back({Args[I], Args[I + 1]});
      ++I;
    } else if (Args[I].starts_with('-') && Args[I] != "-") {
      Options.push_back({Args[I]});
    }
  }
  return Options;
}

std::vector<size_t> CompilerCommand::getInputIndices() const {
  std::vector<size_t> Indices;
  for (size_t I = 1; I < Args.size(); ++I) {
    if (takesValue(Args[I]))
      ++I;
    else if (!Args[I].starts_with('-') || Args[I] == "-")
      Indices.push_back(I);
  }
  return Indices;
}

std::vector<std::string>
CompilerCommand::getArgumentsFor(const fs::path &Source) const {
  std::vector<std::string> Arguments = Args;
  for (size_t Index : getInputIndices() | std::views::reverse)
    if (resolvePath(Args[Index]) != Source)
      Arguments.erase(Arguments.begin() + Index);
  return Arguments;
}

fs::path CompilerCommand::resolvePath(const fs::path &Name) const {
  std::error_code ErrorCode;
  fs::path CanonicalPath =
      fs::weakly_canonical(WorkingDirectory / Name, ErrorCode);
  return ErrorCode ? WorkingDirectory / Name : CanonicalPath;
}

std::vector<fs::path> CompilerCommand::getSources() const {
  std::vector<fs::path> Sources;
  std::string_view Language = "none";
  size_t ScanIndex = 1;
  for (size_t InputIndex : getInputIndices()) {
    for (; ScanIndex < InputIndex; ++ScanIndex)
      if (Args[ScanIndex].starts_with("-x"))
        Language = Args[ScanIndex] == "-x"
                       ? Args[ScanIndex + 1]
                       : std::string_view(Args[ScanIndex]).substr(2);
    fs::path Name = Args[InputIndex];
    if (Language == "none"
            ? isHeader(Name) || isSource(Name)
            : Name != "-" && isOneOf(Language, {"c", "c++", "c-header",
                                                "c++-header", "c++-module"}))
      Sources.push_back(resolvePath(Name));
  }
  return Sources;
}

std::vector<fs::path> CompilerCommand::getOutputs() const {
  if (std::vector<std::string> OutputOptions = getOptionValues("-o");
      !OutputOptions.empty())
    return {resolvePath(OutputOptions.back())};
  std::vector<fs::path> Outputs;
  for (size_t InputIndex : getInputIndices()) {
    fs::path Name = Args[InputIndex];
    if (isHeader(Name))
      Outputs.push_back(resolvePath(Name += ".gch"));
    else if (hasFlag("-c") || hasFlag("-S"))
      Outputs.push_back(
          resolvePath(Name.stem() += hasFlag("-S") ? ".s" : ".o"));
    else
      return {resolvePath("a.out")};
  }
  return Outputs;
}

bool CompilerCommand::isCompilation() const {
  return !getInputIndices().empty() && !hasFlag("-E") && !hasFlag("-M") &&
         !hasFlag("-MM") && !hasFlag("-fsyntax-only") && !hasFlag("-###") &&
         !hasFlag("-cc1");
}

bool CompilerCommand::isLink() const {
  auto IsHeaderLanguage = [](auto &Name) { return Name.ends_with("-header"); };
  return isCompilation() && !hasFlag("-c") && !hasFlag("-S") &&
         !hasFlag("-r") && !hasFlag("-Wl,-r") &&
         std::ranges::none_of(getOptionValues("-x"), IsHeaderLanguage) &&
         !std::ranges::all_of(getInputIndices(),
                              [&](size_t I) { return isHeader(Args[I]); });
}

bool CompilerCommand::isConfigureCheck() const {
  std::vector<fs::path> Paths = getOutputs();
  for (size_t InputIndex : getInputIndices())
    Paths.push_back(WorkingDirectory / Args[InputIndex]);
  return std::ranges::any_of(Paths, [](const fs::path &Path) {
    for (const char *Marker : {"/CMakeTmp/", "/CMakeScratch/", "/CompilerIdC",
                               "/meson-private/", "/conftest", "/dev/null"})
      if (Path.native().find(Marker) != std::string::npos)
        return true;
    return false;
  });
}

std::vector<std::string> splitShellWords(std::string_view Text) {
  std::vector<std::string> Words;
  bool IsInWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (!Quote && std::isspace(static_cast<unsigned char>(C))) {
      IsInWord = false;
      continue;
    }
    if (!std::exchange(IsInWord, true))
      Words.emplace_back();
    if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? 0 : C;
    else if (C == '\\' && Quote != '\'' && I + 1 < Text.size() &&
             (!Quote || isOneOf(Text.substr(I + 1, 1), {"\"", "\\", "$", "`"})))
      Words.back() += Text[++I];
    else
      Words.back() += C;
  }
  return Words;
}

void expandResponseFiles(CompilerCommand &Command) {
  // GCC has the same limit, which stops recursive response files.
  unsigned RemainingExpansions = 2000;
  for (size_t I = 1; I < Command.Args.size() && RemainingExpansions > 0; ++I) {
    if (!Command.Args[I].starts_with('@'))
      continue;
    std::ifstream File(Command.WorkingDirectory / Command.Args[I].substr(1));
    if (!File)
      continue;
    std::ostringstream Text;
    Text << File.rdbuf();
    std::vector<std::string> Arguments = splitShellWords(Text.view());
    Command.Args.insert(Command.Args.erase(Command.Args.begin() + I),
                        Arguments.begin(), Arguments.end());
    --I, --RemainingExpansions;
  }
}

std::string serializeCompilerCommand(const CompilerCommand &Command) {
  std::string Text = std::to_string(Command.ExitStatus) + ' ' +
                     std::to_string(Command.Args.size()) + ' ' +
                     Command.WorkingDirectory.native() + '\0';
  for (const std::string &Argument : Command.Args)
    Text.append(Argument).push_back('\0');
  return Text;
}

std::vector<CompilerCommand> parseCompilerCommands(std::string_view Text) {
  std::vector<CompilerCommand> Commands;
  std::istringstream Stream{std::string(Text)};
  CompilerCommand Run;
  size_t ArgumentCount = 0;
  std::string Argument;
  while (Stream >> Run.ExitStatus >> ArgumentCount &&
         std::getline(Stream.ignore(), Argument, '\0')) {
    Run.WorkingDirectory = Argument;
    Run.Args.clear();
    while (Run.Args.size() < ArgumentCount &&
           std::getline(Stream, Argument, '\0'))
      Run.Args.push_back(Argument);
    if (Stream)
      Commands.push_back(Run);
  }
  return Commands;
}

} // namespace fire
