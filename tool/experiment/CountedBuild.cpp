#include "experiment/CountedBuild.h"

#include "abi/Table.h"
#include "exec/Supervisor.h"
#include "golden/Budget.h"
#include "oracle/ExitOracle.h"
#include "support/Process.h"
#include "support/Text.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace fire {

static_assert(int(FireCounterCount) == detect::CounterCount);

/// Enough runs to distinguish deterministic counts from timing-dependent ones.
static constexpr unsigned RunCount = 3;

// Clang cannot exclude system headers, and instrumenting each of their inline
// functions would be too slow, so it instruments after inlining.
static Settings addCountingFlags(Settings Config) {
  Config.Build.Flags =
      "-w gcc:-finstrument-functions "
      "gcc:-finstrument-functions-exclude-file-list=/usr/include/,/usr/lib/ "
      "clang:-finstrument-functions-after-inlining";
  Config.GoldenRunCount = 2;
  return Config;
}

CountedBuild::CountedBuild(Settings BaseConfig, const std::string &Name)
    : Config(addCountingFlags(std::move(BaseConfig))),
      Runner(Config, {}, Name) {}

static std::string shortenSymbolName(std::string Name) {
  constexpr std::string_view AnonymousPrefix = "(anonymous namespace)::";
  for (size_t Offset = 0;
       (Offset = Name.find(AnonymousPrefix, Offset)) != Name.npos;)
    Name.erase(Offset, AnonymousPrefix.size());
  return Name.substr(0, Name.find(" [clone "));
}

/// Returns the names of \p Functions, which are defined in the binary
/// \p Module.
static std::vector<std::string>
symbolizeFunctions(const fs::path &Module,
                   const std::vector<const FireFunction *> &Functions) {
  std::string Addresses;
  for (const FireFunction *Function : Functions)
    Addresses += fmt::format("{:#x}\n", Function->Offset);
  // addr2line prints two lines per address: the name and the source location.
  std::vector<std::string> Lines =
      splitList(runProcess({.Args = {"addr2line", "-f", "-C", "-e", Module},
                            .Input = Addresses})
                    .Output,
                '\n');
  std::vector<std::string> Names;
  Names.reserve(Functions.size());
  for (size_t I = 0; I < Functions.size(); ++I)
    Names.push_back(2 * I < Lines.size() && Lines[2 * I] != "??"
                        ? shortenSymbolName(Lines[2 * I])
                        : fmt::format("({})", Module.filename().string()));
  return Names;
}

static detect::Counts readCounts(const FileDescriptor &File,
                                 const fs::path &Directory) {
  auto Table = std::make_unique<FireCounterTable>();
  checkSyscall(pread(File.get(), Table.get(), sizeof *Table, 0),
               "read the counter table");
  detect::Counts CountsByName;
  auto AddCounts = [&](const std::string &Name, const FireFunction &Function) {
    for (size_t I = 0; I < FireCounterCount; ++I)
      CountsByName[Name][I] += Function.Counts[I];
  };
  std::map<size_t, std::vector<const FireFunction *>> FunctionsByModule;
  for (const FireFunction &Function : Table->Functions)
    if (Function.Key)
      FunctionsByModule[Function.Module % FireMaxModules].push_back(&Function);
  if (FunctionsByModule.empty())
    throwError("no call of a project function was recorded; check whether the "
               "workload is statically linked");
  for (const auto &[Module, Functions] : FunctionsByModule) {
    const auto &Path = Table->Modules[Module].Path;
    std::vector<std::string> Names = symbolizeFunctions(
        Directory / std::string(Path, strnlen(Path, sizeof Path)), Functions);
    for (size_t I = 0; I < Functions.size(); ++I)
      AddCounts(Names[I], *Functions[I]);
  }
  AddCounts("", Table->Functions[0]);
  return CountsByName;
}

std::vector<detect::Counts> CountedBuild::collectCounts(size_t Index) {
  const SuiteTest &WorkloadTest = Runner.getSuite(Index).Tests[0];
  RunSpec Spec = Runner.getSuite(Index).makeRunSpec(0);
  Spec.Limits = getGoldenLimits(WorkloadTest);
  auto PrependToVariable = [&](const char *Name, const std::string &Value) {
    const char *CurrentValue = getenv(Name);
    Spec.Environment.push_back(
        fmt::format("{}={}:{}", Name, Value, CurrentValue ? CurrentValue : ""));
  };
  PrependToVariable("LD_PRELOAD",
                    getInstallPrefix() / "lib/libfire-counter.so");
  PrependToVariable("ASAN_OPTIONS", "verify_asan_link_order=0");
  Sandbox TestExecutor(Runner.buildVariant(nullptr));
  std::vector<detect::Counts> Runs;
  for (unsigned I = 0; I < RunCount; ++I) {
    FileDescriptor File(checkSyscall(
        memfd_create("fire-counts", MFD_CLOEXEC | MFD_ALLOW_SEALING),
        "allocate the counter table"));
    checkSyscall(ftruncate(File.get(), sizeof(FireCounterTable)),
                 "allocate the counter table");
    fcntl(File.get(), F_ADD_SEALS, F_SEAL_SEAL | F_SEAL_SHRINK);
    RunResult Run = TestExecutor.runWithChannel(
        Spec, FileDescriptor(fcntl(File.get(), F_DUPFD_CLOEXEC, 0)));
    if (Verdict RunVerdict = classifyTermination(WorkloadTest, Run);
        RunVerdict.Result != Outcome::Masked)
      throwError("a counted run failed: {}", RunVerdict.Reason);
    Runs.push_back(readCounts(File, WorkloadTest.Spec->Directory));
  }
  return Runs;
}

} // namespace fire
