// fire-traced PROGRAM ARGUMENT...: becomes a tracee of its parent, installs a
// seccomp filter that stops it at each file access, and executes the program.
// If tracing is not permitted, the program runs untraced.
#include "inputs/TracedCalls.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <unistd.h>

enum { CallCount = sizeof TracedCalls / sizeof *TracedCalls };

static struct sock_filter Filter[8 * CallCount];
static unsigned short InstructionCount;

static void appendInstruction(unsigned short Code, unsigned Operand,
                              unsigned char SkipIfTrue,
                              unsigned char SkipIfFalse) {
  Filter[InstructionCount++] =
      (struct sock_filter){Code, SkipIfTrue, SkipIfFalse, Operand};
}

static void appendLoad(size_t Offset) {
  appendInstruction(BPF_LD | BPF_W | BPF_ABS, Offset, 0, 0);
}

static void appendReturn(unsigned Action) {
  appendInstruction(BPF_RET | BPF_K, Action, 0, 0);
}

static void installFilter(void) {
  appendLoad(offsetof(struct seccomp_data, arch));
  appendInstruction(BPF_JMP | BPF_JEQ | BPF_K, NativeArchitecture, 1, 0);
  appendReturn(SECCOMP_RET_TRACE);
  appendLoad(offsetof(struct seccomp_data, nr));
  // io_uring opens files without a system call. Its users have a fallback.
  appendInstruction(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1);
  appendReturn(SECCOMP_RET_ERRNO | ENOSYS);
  for (size_t Index = 0; Index < CallCount; ++Index) {
    const struct TracedCall *Call = &TracedCalls[Index];
    appendInstruction(BPF_JMP | BPF_JEQ | BPF_K, Call->Number, 0,
                      Call->FlagsIndex ? 4 : 1);
    if (Call->FlagsIndex) {
      appendLoad(offsetof(struct seccomp_data, args) +
                 Call->FlagsIndex * sizeof(__u64));
      appendInstruction(BPF_JMP | BPF_JSET | BPF_K, AT_EMPTY_PATH, 0, 1);
      appendReturn(SECCOMP_RET_ALLOW);
    }
    appendReturn(SECCOMP_RET_TRACE);
  }
  appendReturn(SECCOMP_RET_ALLOW);
  struct sock_fprog Program = {InstructionCount, Filter};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
          &Program);
}

int main(int Argc, char **Argv) {
  if (Argc < 2) {
    fputs("fire-traced: expected a program and its arguments\n", stderr);
    return 2;
  }
  if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) {
    raise(SIGSTOP);
    installFilter();
  }
  execvp(Argv[1], Argv + 1);
  fprintf(stderr, "fire: cannot run %s: %s\n", Argv[1], strerror(errno));
  return 127;
}
