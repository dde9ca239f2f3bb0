#include "build/BuildEnvironment.h"

#include "compiler/WrapperVariables.h"
#include "support/Environment.h"
#include "support/Files.h"

#include <fmt/core.h>

namespace fire {

static std::string prependToVariable(const char *Name,
                                     const std::string &Entry) {
  std::string CurrentValue = getEnvironmentVariable(Name);
  return fmt::format("{}={}{}{}", Name, Entry, CurrentValue.empty() ? "" : ":",
                     CurrentValue);
}

std::vector<std::string> getHookEnvironment() {
  fs::path Prefix = getInstallPrefix();
  std::vector<std::string> Variables{
      fmt::format("{}={}/libexec/fire-cc", WrapperVariable, Prefix.native()),
      // ccache would prevent interception of compilers, and writes outside
      // ResultsDirectory.
      "CCACHE_DISABLE=1",
      prependToVariable("ASAN_OPTIONS", "verify_asan_link_order=0")};
  fs::path Hook = Prefix / "lib/libfire-hook.so";
  // The loader splits LD_PRELOAD at spaces.
  if (Hook.native().find(' ') != std::string::npos) {
    Variables.push_back(
        prependToVariable("LD_LIBRARY_PATH", Hook.parent_path()));
    Hook = Hook.filename();
  }
  Variables.push_back(prependToVariable("LD_PRELOAD", Hook));
  return Variables;
}

} // namespace fire
