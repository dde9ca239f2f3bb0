#include "build/Project.h"

#include <algorithm>
#include <array>

namespace fire {

static std::string findMakeTestCommand(const fs::path &Makefile) {
  if (Makefile.empty())
    return {};
  std::string Text = '\n' + readFile(Makefile);
  for (std::string Target : {"check", "test", "tests"})
    for (const char *Colon : {":", " :"})
      if (Text.find('\n' + Target + Colon) != std::string::npos)
        return "make " + Target;
  return {};
}

ProjectInfo detectProject(const fs::path &Root) {
  auto HasFile = [&](const char *Name) {
    return fs::is_regular_file(Root / Name);
  };
  if (HasFile("CMakeLists.txt"))
    return {.UsesCMake = true};
  if (HasFile("meson.build"))
    return {.BuildCommand = "meson setup build && meson compile -C build",
            .TestCommand = "meson test -C build --no-rebuild"};
  constexpr std::array MakefileNames{"GNUmakefile", "makefile", "Makefile"};
  auto It = std::ranges::find_if(MakefileNames, HasFile);
  fs::path Makefile = It == MakefileNames.end() ? "" : Root / *It;
  if (!Makefile.empty() && (!HasFile("configure") || HasFile("config.status")))
    return {.BuildCommand = "make",
            .TestCommand = findMakeTestCommand(Makefile)};
  if (HasFile("configure") || HasFile("configure.ac"))
    return {.BuildCommand =
                std::string("test -f config.status || ") +
                (HasFile("configure") ? "./configure"
                                      : "(autoreconf -i && ./configure)") +
                " && make",
            .TestCommand = HasFile("Makefile.am") ? "make check"
                           : HasFile("Makefile.in")
                               ? findMakeTestCommand(Root / "Makefile.in")
                               : findMakeTestCommand(Makefile)};
  for (const char *Name :
       {"compile_commands.json", "build/compile_commands.json"})
    if (HasFile(Name))
      return {.Database = Root / Name};
  return {};
}

} // namespace fire
