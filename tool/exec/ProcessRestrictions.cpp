// Drops a command's privileges, and confines it with Landlock and seccomp where
// namespaces are not used.
#include "exec/Supervisor.h"
#include "support/Error.h"

#include <bit>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace fire {

// Missing from some distributions' headers.
static constexpr uint64_t AccessTruncate = 1 << 14;           // ABI 3
static constexpr uint64_t ScopeSockets = 1, ScopeSignals = 2; // ABI 6

int getLandlockVersion() {
  return std::max<int>(0, syscall(SYS_landlock_create_ruleset, nullptr, 0,
                                  LANDLOCK_CREATE_RULESET_VERSION));
}

static FileDescriptor createRuleset(const SandboxOptions &Options,
                                    const SandboxFilesystem &Filesystem) {
  int AbiVersion = getLandlockVersion();
  uint64_t FileAccess =
      LANDLOCK_ACCESS_FS_WRITE_FILE | (AbiVersion >= 3 ? AccessTruncate : 0);
  uint64_t DirectoryAccess =
      FileAccess | LANDLOCK_ACCESS_FS_REMOVE_DIR |
      LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
      LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
      LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
      (AbiVersion >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0);
  struct {
    uint64_t FilesystemAccess, NetworkAccess, Scopes;
  } RulesetAttributes{DirectoryAccess, 0,
                      AbiVersion >= 6 ? ScopeSockets | ScopeSignals : 0};
  FileDescriptor Ruleset(
      checkSyscall(syscall(SYS_landlock_create_ruleset, &RulesetAttributes,
                           sizeof RulesetAttributes, 0),
                   "use Landlock"));
  std::vector<std::string> WritablePaths = Options.WritablePaths;
  WritablePaths.insert(WritablePaths.end(),
                       {Filesystem.TemporaryDirectory,
                        Filesystem.ControlFilePath, "/dev/null", "/dev/zero",
                        "/dev/full", "/dev/ptmx", "/dev/pts", "/dev/mqueue"});
  if (Options.OwnsBuildDirectory)
    WritablePaths.push_back(Options.BuildDirectory);
  if (Options.IsInteractive)
    WritablePaths.insert(WritablePaths.end(),
                         {"/proc", "/dev/tty"}); // For a debugger.
  for (const std::string &Path : WritablePaths) {
    FileDescriptor Parent(open(Path.c_str(), O_PATH | O_CLOEXEC));
    if (!Parent)
      continue;
    landlock_path_beneath_attr Rule{
        fs::is_directory(Path) ? DirectoryAccess : FileAccess, Parent.get()};
    checkSyscall(syscall(SYS_landlock_add_rule, Ruleset.get(),
                         LANDLOCK_RULE_PATH_BENEATH, &Rule, 0),
                 "allow writes to " + Path);
  }
  return Ruleset;
}

ProcessRestrictions::ProcessRestrictions(const SandboxOptions &Options,
                                         const SandboxFilesystem &Filesystem)
    : Options(Options) {
  if (Options.Kind == Confinement::Landlock)
    Ruleset = createRuleset(Options, Filesystem);
}

static bool installNetworkFilter(HostNetwork Policy, bool KillsOnViolation) {
  uint32_t DenyAction =
      KillsOnViolation ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ERRNO | EACCES;
  constexpr uint32_t FirstArgumentOffset =
      offsetof(seccomp_data, args) +
      (std::endian::native == std::endian::big ? 4 : 0);
  sock_filter DenySocketFilter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, FirstArgumentOffset),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, DenyAction),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  sock_filter DenyBindFilter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_bind, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, DenyAction),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  sock_fprog Program =
      Policy == HostNetwork::Denied
          ? sock_fprog{std::size(DenySocketFilter), DenySocketFilter}
          : sock_fprog{std::size(DenyBindFilter), DenyBindFilter};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Program) == 0;
}

bool ProcessRestrictions::applyToProcess() const {
  // Otherwise exec by root counts as gaining privileges, which re-enables ASLR.
  // Other users cannot set this bit, and do not need it.
  prctl(PR_SET_SECUREBITS, SECBIT_NOROOT);
  // With NO_NEW_PRIVS, exec does not restore capabilities, even for root.
  __user_cap_header_struct Header{_LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct EmptyCapabilities[2]{};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_capset, &Header, EmptyCapabilities) == 0 &&
         (!Ruleset ||
          syscall(SYS_landlock_restrict_self, Ruleset.get(), 0) == 0) &&
         (Options.Network.value_or(HostNetwork::Open) == HostNetwork::Open ||
          installNetworkFilter(*Options.Network,
                               Options.KillsOnNetworkViolation));
}

} // namespace fire
