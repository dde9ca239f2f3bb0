// The entry point of fire. Each command is registered by a file in this
// directory.
#include "campaign/Slurm.h"
#include "exec/Sandbox.h"
#include "options/Command.h"
#include "support/Registry.h"

int main(int Argc, char **Argv) {
  using namespace fire;
  if (Argc == 3 && Argv[1] == SupervisorArgument)
    return runSupervisor();
  if (Argc == 3 && Argv[1] == SlurmTaskArgument)
    return runMain("fire", [&] { return runSlurmTask(Argv[2]); });
  Command Program{"fire",
                  "Fault injection, mutation testing and resource profiles "
                  "for C and C++",
                  "fire run --models relational,arithmetic"};
  return runCommandLine(Program, getRegistry<Command>(), Argc, Argv);
}
