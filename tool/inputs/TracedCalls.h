// The system calls that stop a traced process, and the meaning of their
// arguments. The launcher builds its seccomp filter from the same table.
#pragma once

#include <linux/audit.h>
#include <sys/syscall.h>

#ifdef __x86_64__
static const unsigned NativeArchitecture = AUDIT_ARCH_X86_64;
#else
static const unsigned NativeArchitecture = AUDIT_ARCH_AARCH64;
#endif

enum FileOperation {
  OperationLookup,
  OperationOpen,       ///< The argument after the path holds the open flags.
  OperationOpenStruct, ///< The argument after the path points to them.
  OperationExecute,
  OperationList, ///< Has a descriptor and no path.
  OperationCreate,
  OperationModify,
  OperationRemove,
  OperationSymlink,
  OperationLink,   ///< The destination's arguments follow the source's.
  OperationRename, ///< The destination's arguments follow the source's.
  OperationPtrace,
};

struct TracedCall {
  int Number;
  enum FileOperation Operation;
  int PathIndex;
  /// The argument before the path is a directory descriptor.
  bool HasDirectory;
  /// If nonzero, the argument whose AT_EMPTY_PATH bit makes the call an fstat.
  int FlagsIndex;
};

static const struct TracedCall TracedCalls[] = {
    {SYS_openat, OperationOpen, 1, true},
    {SYS_newfstatat, OperationLookup, 1, true, 3},
    {SYS_statx, OperationLookup, 1, true, 2},
    {SYS_faccessat, OperationLookup, 1, true},
    {SYS_faccessat2, OperationLookup, 1, true},
    {SYS_readlinkat, OperationLookup, 1, true},
    {SYS_chdir, OperationLookup},
    {SYS_openat2, OperationOpenStruct, 1, true},
    {SYS_execve, OperationExecute},
    {SYS_execveat, OperationExecute, 1, true},
    {SYS_getdents64, OperationList},
    {SYS_truncate, OperationModify},
    {SYS_unlinkat, OperationRemove, 1, true},
    {SYS_symlinkat, OperationSymlink, 2, true},
    {SYS_linkat, OperationLink, 1, true},
    {SYS_renameat, OperationRename, 1, true},
    {SYS_renameat2, OperationRename, 1, true},
    {SYS_ptrace, OperationPtrace},
#ifdef __x86_64__
    {SYS_open, OperationOpen},
    {SYS_stat, OperationLookup},
    {SYS_lstat, OperationLookup},
    {SYS_access, OperationLookup},
    {SYS_readlink, OperationLookup},
    {SYS_getdents, OperationList},
    {SYS_creat, OperationCreate},
    {SYS_unlink, OperationRemove},
    {SYS_symlink, OperationSymlink, 1},
    {SYS_link, OperationLink},
    {SYS_rename, OperationRename},
#endif
};
