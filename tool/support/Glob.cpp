#include "support/Glob.h"

#include <fnmatch.h>

namespace fire {

bool matchesPath(std::string Glob, const std::string &File) {
  // A name that contains a wildcard character also matches itself.
  if (Glob == "." || File == Glob || File.starts_with(Glob + '/') ||
      fnmatch(Glob.c_str(), File.c_str(), FNM_LEADING_DIR) == 0)
    return true;
  size_t Offset = Glob.find("**/");
  return Offset != Glob.npos && matchesPath(Glob.erase(Offset, 3), File);
}

} // namespace fire
