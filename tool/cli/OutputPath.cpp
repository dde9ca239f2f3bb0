#include "cli/OutputPath.h"

#include "support/Error.h"
#include "support/Files.h"

#include <unistd.h>

namespace fire {

void validateOutputPath(const std::string &Output,
                        const std::vector<std::string> &Inputs) {
  std::error_code IgnoredError;
  for (const std::string &Input : Inputs)
    if (fs::equivalent(Output, Input, IgnoredError))
      throwError("the output file {} is an input of this command; specify "
                 "another path",
                 Output);
  if (fs::is_directory(Output))
    throwError("cannot write {}: it is a directory", Output);
  fs::path CheckedPath = fs::exists(Output)
                             ? fs::path(Output)
                             : fs::absolute(Output).parent_path();
  if (access(CheckedPath.c_str(), W_OK) != 0)
    throwSystemError("write " + Output);
}

} // namespace fire
