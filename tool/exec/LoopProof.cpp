#include "exec/LoopProof.h"

#include "exec/Supervisor.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <fmt/core.h>

#include <cstring>

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fire {

#ifdef __x86_64__
namespace {

/// The longest loop, in instructions, and the most memory that is compared.
constexpr unsigned MaxStepCount = 2000;
constexpr uint64_t MaxMemoryBytes = 128 << 20;

struct MemoryMap {
  std::vector<std::pair<uint64_t, uint64_t>> WritableRanges;
  /// Code here reads the clock without a system call.
  std::pair<uint64_t, uint64_t> VdsoRange;
};

/// Returns nothing if another process could write to the memory.
std::optional<MemoryMap> readMemoryMap(pid_t ProcessId,
                                       const std::string &ControlFilePath) {
  MemoryMap Map;
  uint64_t TotalBytes = 0;
  for (const std::string &Line : splitList(
           readFileOrEmpty(fmt::format("/proc/{}/maps", ProcessId)), '\n')) {
    char *Cursor = nullptr;
    uint64_t Start = strtoull(Line.c_str(), &Cursor, 16),
             End = strtoull(Cursor + 1, &Cursor, 16);
    std::string_view Permissions(Cursor + 1, 4);
    if (Line.ends_with("[vdso]"))
      Map.VdsoRange = {Start, End};
    if (Permissions[3] == 's' && !Line.ends_with(ControlFilePath) &&
        !Line.ends_with("gconv-modules.cache"))
      return {};
    if (Permissions[1] == 'w' && Permissions[3] == 'p') {
      Map.WritableRanges.emplace_back(Start, End);
      TotalBytes += End - Start;
    }
  }
  return TotalBytes && TotalBytes <= 64 * MaxMemoryBytes ? std::optional(Map)
                                                         : std::nullopt;
}

/// A stopped tracee, which is released on destruction.
class SteppedProcess {
public:
  explicit SteppedProcess(pid_t ProcessId) : ProcessId(ProcessId) {
    IsAttached = ptrace(PTRACE_SEIZE, ProcessId, nullptr, nullptr) == 0;
    IsStopped = IsAttached &&
                ptrace(PTRACE_INTERRUPT, ProcessId, nullptr, nullptr) == 0 &&
                waitForStop(PTRACE_EVENT_STOP);
  }
  SteppedProcess(const SteppedProcess &) = delete;
  ~SteppedProcess() {
    if (IsAttached)
      ptrace(PTRACE_DETACH, ProcessId, nullptr, PendingSignal);
  }

  /// Executes one instruction, unless it may read input. Returns false if it
  /// did not, or if a signal arrived.
  bool tryStep(const MemoryMap &Map) {
    uint64_t Word = ptrace(PTRACE_PEEKTEXT, ProcessId, Registers.rip, nullptr);
    // Skip prefixes.
    while ((Word & 0xf0) == 0x40 || (Word & 0xff) == 0x66 ||
           (Word & 0xff) == 0xf3)
      Word >>= 8;
    // syscall, sysenter, int, rdtsc, rdtscp, rdpmc, cpuid, and rdrand or rdpid.
    for (unsigned Opcode : {0x050fU, 0x340fU, 0x80cdU, 0x310fU, 0x010fU,
                            0x330fU, 0xa20fU, 0xc70fU})
      if ((Word & 0xffff) == Opcode)
        return false;
    return (Registers.rip < Map.VdsoRange.first ||
            Registers.rip >= Map.VdsoRange.second) &&
           ptrace(PTRACE_SINGLESTEP, ProcessId, nullptr, nullptr) == 0 &&
           waitForStop(0);
  }

  bool hasRegisters(const user_regs_struct &Expected) const {
    return memcmp(&Registers, &Expected, sizeof Registers) == 0;
  }

  /// Hashes the vector registers and the resident writable pages. Returns 0 on
  /// failure.
  uint64_t hashState(const MemoryMap &Map) const;

  user_regs_struct Registers{};
  bool IsStopped = false;

private:
  bool waitForStop(int Event) {
    // An exit is left for the supervisor to reap.
    siginfo_t Child{};
    int Status = 0;
    if (waitid(P_PID, ProcessId, &Child,
               WEXITED | WSTOPPED | WNOWAIT | __WALL) != 0 ||
        Child.si_code != CLD_TRAPPED ||
        waitpid(ProcessId, &Status, __WALL) != ProcessId)
      return false;
    if (Status >> 16 != Event || WSTOPSIG(Status) != SIGTRAP) {
      PendingSignal = Status >> 16 ? 0 : WSTOPSIG(Status);
      return false;
    }
    return ptrace(PTRACE_GETREGS, ProcessId, nullptr, &Registers) == 0;
  }

  pid_t ProcessId;
  bool IsAttached = false;
  long PendingSignal = 0;
};

uint64_t SteppedProcess::hashState(const MemoryMap &Map) const {
  constexpr uint64_t PageSize = 4096, PresentOrSwapped = 3ULL << 62;
  std::string Bytes(16 << 10, 0);
  iovec Buffer{Bytes.data(), Bytes.size()};
  FileDescriptor PageMap(
      open(fmt::format("/proc/{}/pagemap", ProcessId).c_str(),
           O_RDONLY | O_CLOEXEC));
  if (ptrace(PTRACE_GETREGSET, ProcessId, NT_X86_XSTATE, &Buffer) != 0 ||
      !PageMap)
    return 0;
  uint64_t Hash = computeStableHash(Bytes), TotalBytes = 0;
  Bytes.resize(PageSize);
  for (auto [Start, End] : Map.WritableRanges) {
    std::vector<uint64_t> Pages((End - Start) / PageSize);
    if (pread(PageMap.get(), Pages.data(), Pages.size() * sizeof(uint64_t),
              off_t(Start / PageSize * sizeof(uint64_t))) !=
        ssize_t(Pages.size() * sizeof(uint64_t)))
      return 0;
    for (size_t Index = 0; Index < Pages.size(); ++Index) {
      if (!(Pages[Index] & PresentOrSwapped))
        continue;
      iovec LocalPage{Bytes.data(), PageSize},
          RemotePage{reinterpret_cast<void *>(Start + Index * PageSize),
                     PageSize};
      TotalBytes += PageSize;
      if (TotalBytes > MaxMemoryBytes ||
          process_vm_readv(ProcessId, &LocalPage, 1, &RemotePage, 1, 0) < 0)
        return 0;
      Hash = Hash * 31 + (computeStableHash(Bytes) ^ (Start + Index));
    }
  }
  return Hash;
}

} // namespace

bool provesEndlessLoop(const ProcessTreeSample &Sample,
                       const std::string &ControlFilePath) {
  pid_t ProcessId = findSoleRunningProcess(Sample);
  if (!ProcessId)
    return false;
  SteppedProcess Process(ProcessId);
  std::optional<MemoryMap> Map = readMemoryMap(ProcessId, ControlFilePath);
  if (!Process.IsStopped || !Map || !Process.tryStep(*Map))
    return false;
  // The registers give the period cheaply. The next period must also restore
  // the memory.
  user_regs_struct InitialRegisters = Process.Registers;
  auto StepOnePeriod = [&] {
    for (unsigned Count = 0; Count < MaxStepCount && Process.tryStep(*Map);
         ++Count)
      if (Process.hasRegisters(InitialRegisters))
        return true;
    return false;
  };
  if (!StepOnePeriod())
    return false;
  uint64_t Hash = Process.hashState(*Map);
  return Hash && StepOnePeriod() && Process.hashState(*Map) == Hash;
}

#else

bool provesEndlessLoop(const ProcessTreeSample &, const std::string &) {
  return false;
}

#endif

} // namespace fire
