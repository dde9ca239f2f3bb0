#include "compiler/Options.h"

#include "support/Text.h"

namespace fire {

static bool hasPrefix(std::string_view Name,
                      std::initializer_list<std::string_view> Prefixes) {
  return std::ranges::any_of(Prefixes, [&](std::string_view Prefix) {
    return Name.starts_with(Prefix);
  });
}

static bool isPreprocessorOption(std::string_view Name) {
  return hasPrefix(Name, {"-D", "-U", "-I", "-include", "-imacros", "-isystem",
                          "-iquote", "-idirafter", "-iprefix", "-iwithprefix",
                          "--include", "--embed-dir"}) &&
         Name != "-include-pch";
}

static bool isFeatureOption(std::string_view Name) {
  // These write files or load code. A value with a path has no effect on the
  // language, and would make the options of each unit distinct.
  return Name.starts_with("-f") && Name.find_first_of("/.") == Name.npos &&
         !hasPrefix(Name, {"-fdeps", "-fdiagnostics", "-fdump", "-flto",
                           "-fmodule-", "-fopt-info", "-fpch", "-fplugin",
                           "-fprofile", "-frandom-seed", "-fsave", "-ftime",
                           "-ftest-coverage", "-fstack-usage", "-fsyntax-only",
                           "-fcallgraph-info", "-fdirectives-only"});
}

static bool isDialectOption(std::string_view Name) {
  return isFeatureOption(Name) || (hasPrefix(Name, {"-std",
                                                    "--std",
                                                    "-ansi",
                                                    "-m",
                                                    "-O",
                                                    "-pthread",
                                                    "-target",
                                                    "--target",
                                                    "--sysroot",
                                                    "-isysroot",
                                                    "-nostdinc",
                                                    "-nostdlibinc",
                                                    "-specs",
                                                    "--specs",
                                                    "--gcc-",
                                                    "-B",
                                                    "--config",
                                                    "--no-default-config",
                                                    "-resource-dir",
                                                    "-trigraphs",
                                                    "-undef"}) &&
                                   Name != "-mllvm");
}

/// Replaces -Wp, -Xpreprocessor and -Xclang by the options that they forward.
/// Moves the language features of -Xclang to \p ClangInternal.
static CompilerCommand
unwrapOptions(const CompilerCommand &Command,
              std::vector<CompilerOption> &ClangInternal) {
  CompilerCommand Unwrapped{.Args = {Command.Args.front()}};
  for (const CompilerOption &Option : Command.getOptions()) {
    std::string_view Name = Option.front();
    if (Name.starts_with("-Wp,"))
      Unwrapped.Args.append_range(splitList(Name.substr(4)));
    else if (Name != "-Xclang" && Name != "-Xpreprocessor")
      Unwrapped.Args.append_range(Option);
    else if (isFeatureOption(Option.back()))
      ClangInternal.push_back(Option);
    else if (!isDialectOption(Option.back()))
      Unwrapped.Args.push_back(Option.back());
  }
  return Unwrapped;
}

FrontendOptions getFrontendOptions(const CompilerCommand &Command) {
  FrontendOptions Options;
  for (CompilerOption &Option :
       unwrapOptions(Command, Options.ClangInternal).getOptions()) {
    if (isPreprocessorOption(Option.front()))
      Options.Preprocessor.push_back(std::move(Option));
    else if (isDialectOption(Option.front()))
      Options.Dialect.push_back(std::move(Option));
  }
  return Options;
}

Language getLanguage(const CompilerCommand &Command) {
  std::vector<size_t> Inputs = Command.getInputIndices();
  if (Inputs.empty())
    return Language::C;
  // An -x option applies only to the inputs that follow it.
  std::vector<std::string> Names = CompilerCommand{
      .Args = {Command.Args.begin(),
               Command.Args.begin() +
                   Inputs.front()}}.getOptionValues("-x");
  if (!Names.empty() && Names.back() != "none")
    return Names.back().starts_with("c++") ? Language::Cxx : Language::C;
  std::string Driver = fs::path(Command.Args.front()).filename();
  bool IsCxxDriver = Driver.contains("++") || Driver.contains("cxx") ||
                     Command.hasFlag("--driver-mode=g++");
  fs::path Input = Command.Args[Inputs.front()];
  return IsCxxDriver || (isSource(Input) && Input.extension() != ".c")
             ? Language::Cxx
             : Language::C;
}

const char *getLanguageName(Language Kind) {
  return Kind == Language::Cxx ? "c++" : "c";
}

} // namespace fire
