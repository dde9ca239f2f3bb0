// Preloaded into every process of a build. If the process is a compiler,
// executes fire-cc before main runs. This works for any name, symlink, script
// or absolute path through which the build starts the compiler.
#include "compiler/ToolNames.h"
#include "compiler/WrapperVariables.h"

#include <climits>
#include <cstdlib>

#include <alloca.h>
#include <sys/auxv.h>
#include <unistd.h>

// glibc passes a constructor the arguments of main.
__attribute__((constructor)) static void interceptCompiler(int Argc,
                                                           char **Argv) {
  char *Wrapper = getenv(fire::WrapperVariable);
  char Program[PATH_MAX];
  ssize_t Length =
      Wrapper ? readlink("/proc/self/exe", Program, sizeof Program - 1) : -1;
  if (Length < 0)
    return;
  Program[Length] = 0;
  if (!fire::isCompiler(Program) && !fire::isLinter(Program) &&
      !fire::isModuleScanner(Program))
    return;
  auto **Args = static_cast<char **>(alloca((Argc + 4) * sizeof(char *)));
  Args[0] = Wrapper;
  Args[1] = Program;
  Args[2] = reinterpret_cast<char *>(getauxval(AT_EXECFN));
  for (int I = 0; I <= Argc; ++I)
    Args[I + 3] = Argv[I];
  execv(Wrapper, Args);
}
