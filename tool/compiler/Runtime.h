// The flags that build a program with FIRE's runtime.
#pragma once

#include "compiler/CompilerCommand.h"

namespace fire {

/// The directory is searched last, so that it shadows nothing if \p Prefix is
/// /usr.
inline std::vector<std::string> getRuntimeIncludeFlags(const fs::path &Prefix) {
  return {"-idirafter", Prefix / "include"};
}

/// The flags to append to \p LinkCommand for the runtime installed in
/// \p Prefix.
inline std::vector<std::string>
getRuntimeLinkFlags(const CompilerCommand &LinkCommand,
                    const fs::path &Prefix) {
  std::vector<std::string> LinkerArguments{Prefix / "lib/libfire-runtime.a"};
  if (!LinkCommand.hasFlag("-static") && !LinkCommand.hasFlag("--static") &&
      !LinkCommand.hasFlag("-static-pie"))
    LinkerArguments = {"--push-state",
                       "-Bdynamic",
                       LinkCommand.hasFlag("-nostdlib") ? "--as-needed"
                                                        : "--no-as-needed",
                       Prefix / "lib/libfire-runtime.so",
                       "--pop-state",
                       "-rpath",
                       Prefix / "lib"};
  // Unlike -Wl, -Xlinker does not split a path at commas.
  std::vector<std::string> Flags;
  for (const std::string &Argument : LinkerArguments)
    Flags.insert(Flags.end(), {"-Xlinker", Argument});
  return Flags;
}

} // namespace fire
