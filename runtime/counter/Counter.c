// Preloaded into a program built with -finstrument-functions. Counts calls,
// allocations and locks, and attributes each to the current instrumented
// function.
#include "abi/Table.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MaxStackDepth = 2048, MaxProbeCount = 512 };

static struct FireCounterTable *CounterTable;
static char ProgramPath[sizeof CounterTable->Modules[0].Path];
/// Distinguishes functions that have the same address in different programs.
static uint64_t Salt;

static __thread __attribute__((tls_model("initial-exec"))) struct {
  size_t Depth;
  uint32_t Functions[MaxStackDepth];
} CallStack;

static uint64_t hashText(const char *Text) {
  uint64_t Hash = 0xcbf29ce484222325;
  while (*Text)
    Hash = (Hash ^ (unsigned char)*Text++) * 0x100000001b3;
  return Hash | 1ULL << 63;
}

__attribute__((constructor)) static void attachCounterTable(void) {
  int SavedErrno = errno;
  struct stat FileStatus;
  // The descriptor may have been reused for another file.
  if (fcntl(FireCounterDescriptor, F_GET_SEALS) ==
          (F_SEAL_SEAL | F_SEAL_SHRINK) &&
      fstat(FireCounterDescriptor, &FileStatus) == 0 &&
      FileStatus.st_size == sizeof *CounterTable &&
      readlink("/proc/self/exe", ProgramPath, sizeof ProgramPath - 1) > 0) {
    void *Memory = mmap(nullptr, sizeof *CounterTable, PROT_READ | PROT_WRITE,
                        MAP_SHARED, FireCounterDescriptor, 0);
    Salt = hashText(ProgramPath);
    CounterTable = Memory == MAP_FAILED ? nullptr : Memory;
  }
  errno = SavedErrno;
}

/// Returns whether \p Slot holds \p Key. Stores \p Key and sets \p IsNew if the
/// slot was empty.
static bool claimSlot(uint64_t *Slot, uint64_t Key, bool *IsNew) {
  uint64_t CurrentKey = __atomic_load_n(Slot, __ATOMIC_RELAXED);
  *IsNew = !CurrentKey &&
           __atomic_compare_exchange_n(Slot, &CurrentKey, Key, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return *IsNew || CurrentKey == Key;
}

static void resolveFunctionModule(struct FireFunction *Entry, void *Address) {
  Dl_info UnusedInfo;
  struct link_map *LinkMap = nullptr;
  if (!dladdr1(Address, &UnusedInfo, (void **)&LinkMap, RTLD_DL_LINKMAP))
    return;
  const char *Path = *LinkMap->l_name ? LinkMap->l_name : ProgramPath;
  uint64_t Key = hashText(Path);
  for (unsigned I = 0; I < FireMaxModules; ++I) {
    struct FireModule *Module =
        &CounterTable->Modules[(Key + I) % FireMaxModules];
    bool IsNew;
    if (!claimSlot(&Module->Key, Key, &IsNew))
      continue;
    if (IsNew)
      memcpy(Module->Path, Path, strnlen(Path, sizeof Module->Path - 1));
    Entry->Module = Module - CounterTable->Modules;
    Entry->Offset = (uintptr_t)Address - LinkMap->l_addr;
    return;
  }
}

static uint32_t findOrInsertFunction(void *Address) {
  uint64_t Key = Salt ^ (uintptr_t)Address;
  uint32_t StartIndex = Key * 0x9e3779b97f4a7c15 >> 32;
  for (unsigned I = 0; I < MaxProbeCount; ++I) {
    uint32_t Index = (StartIndex + I) % FireMaxFunctions;
    bool IsNew;
    if (!Index || !claimSlot(&CounterTable->Functions[Index].Key, Key, &IsNew))
      continue;
    if (IsNew)
      resolveFunctionModule(&CounterTable->Functions[Index], Address);
    return Index;
  }
  return 0;
}

static uint32_t getCurrentFunction(void) {
  size_t Depth =
      CallStack.Depth < MaxStackDepth ? CallStack.Depth : MaxStackDepth;
  return Depth ? CallStack.Functions[Depth - 1] : 0;
}

static void incrementCounter(uint32_t FunctionIndex, enum FireCounter Counter) {
  if (CounterTable)
    __atomic_add_fetch(&CounterTable->Functions[FunctionIndex].Counts[Counter],
                       1, __ATOMIC_RELAXED);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): named by the compiler.
void __cyg_profile_func_enter(void *Address, void *CallSite) {
  (void)CallSite;
  if (!CounterTable)
    return;
  uint32_t Caller = getCurrentFunction(),
           Callee = findOrInsertFunction(Address);
  incrementCounter(Caller, FireOutgoingCalls);
  // Direct recursion counts as work of the outermost call.
  if (Callee != Caller)
    incrementCounter(Callee, FireCalls);
  if (CallStack.Depth++ < MaxStackDepth)
    CallStack.Functions[CallStack.Depth - 1] = Callee;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __cyg_profile_func_exit(void *Address, void *CallSite) {
  (void)CallSite;
  if (CallStack.Depth > MaxStackDepth) {
    --CallStack.Depth;
    return;
  }
  // A longjmp or an exception may have skipped the exit hooks of inner frames.
  for (size_t Depth = CallStack.Depth; Depth--;)
    if (CounterTable->Functions[CallStack.Functions[Depth]].Key ==
        (Salt ^ (uintptr_t)Address)) {
      CallStack.Depth = Depth;
      return;
    }
}

/// Returns the definition of Name that this library interposes.
#define NEXT(Name)                                                             \
  ({                                                                           \
    static __typeof__(Name) *Next;                                             \
    Next ? Next : (Next = dlsym(RTLD_NEXT, #Name));                            \
  })

// NOLINTBEGIN(bugprone-macro-parentheses): the lists are parenthesised.
#define COUNTED(Counter, Type, Name, Parameters, Arguments)                    \
  Type Name Parameters {                                                       \
    incrementCounter(getCurrentFunction(), Counter);                           \
    return NEXT(Name) Arguments;                                               \
  }

// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
COUNTED(FireAllocations, void *, malloc, (size_t Size), (Size))
COUNTED(FireAllocations, void *, calloc, (size_t Count, size_t Size), (Count, Size))
COUNTED(FireAllocations, void *, aligned_alloc, (size_t Alignment, size_t Size), (Alignment, Size))
COUNTED(FireAllocations, int, posix_memalign, (void **Block, size_t Alignment, size_t Size), (Block, Alignment, Size))
COUNTED(FireLocks, int, pthread_mutex_lock, (pthread_mutex_t *Lock), (Lock))
COUNTED(FireLocks, int, pthread_spin_lock, (pthread_spinlock_t *Lock), (Lock))
COUNTED(FireLocks, int, pthread_rwlock_rdlock, (pthread_rwlock_t *Lock), (Lock))
COUNTED(FireLocks, int, pthread_rwlock_wrlock, (pthread_rwlock_t *Lock), (Lock))
// clang-format on

void *realloc(void *Block, size_t Size) {
  if (Block)
    incrementCounter(getCurrentFunction(), FireDeallocations);
  if (Size || !Block)
    incrementCounter(getCurrentFunction(), FireAllocations);
  return NEXT(realloc)(Block, Size);
}

void free(void *Block) {
  if (!Block)
    return;
  incrementCounter(getCurrentFunction(), FireDeallocations);
  NEXT(free)(Block);
}

// GCC compiles `omp critical` to these calls, and libgomp does not use pthread
// locks for them.
void GOMP_critical_start(void);
void GOMP_critical_name_start(void **Name);
COUNTED(FireLocks, void, GOMP_critical_start, (void), ())
COUNTED(FireLocks, void, GOMP_critical_name_start, (void **Name), (Name))
