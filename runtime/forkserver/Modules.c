// Finds the static variables of the loaded modules. The lists in this file name
// the state that is known not to affect a later case; all else is compared.
#include "forkserver/State.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WordSize = sizeof(void *), MaxExclusions = 8 };

struct Interval {
  const char *Start, *End;
};

static bool startsWithAny(const char *Name, const char *const *Prefixes) {
  for (; *Prefixes; ++Prefixes)
    if (strncmp(Name, *Prefixes, strlen(*Prefixes)) == 0)
      return true;
  return false;
}

/// Matches the internal state of test frameworks and FIRE, and guard variables.
static bool isHarmlessSymbol(const char *Name) {
  static const char *const Scopes[] = {"7testing8internal",
                                       "7testing8UnitTest",
                                       "7testing18WithParamInterface",
                                       "5Catch",
                                       "7doctest",
                                       nullptr};
  if (strstr(Name, "__fire") || strncmp(Name, "_ZGV", 4) == 0)
    return true;
  return strncmp(Name, "_Z", 2) == 0 &&
         (strstr(Name, "10test_info_E") ||
          startsWithAny(Name + 2 + strspn(Name + 2, "ZNK"), Scopes));
}

static bool addSymbols(const char *Image, const struct dl_phdr_info *Module) {
  const ElfW(Ehdr) *Header = (const void *)Image;
  const ElfW(Shdr) *Sections = (const void *)(Image + Header->e_shoff);
  const ElfW(Shdr) *SymbolTable = nullptr;
  for (unsigned I = 0; I < Header->e_shnum; ++I)
    if (Sections[I].sh_type == SHT_SYMTAB)
      SymbolTable = &Sections[I];
  if (!SymbolTable)
    return false;
  const char *SectionNames = Image + Sections[Header->e_shstrndx].sh_offset;
  const char *SymbolNames = Image + Sections[SymbolTable->sh_link].sh_offset;
  const ElfW(Sym) *Symbol = (const void *)(Image + SymbolTable->sh_offset);
  for (size_t RemainingCount = SymbolTable->sh_size / sizeof *Symbol;
       RemainingCount--; ++Symbol) {
    if (!Symbol->st_size || Symbol->st_shndx >= Header->e_shnum)
      continue;
    const ElfW(Shdr) *Section = &Sections[Symbol->st_shndx];
    const char *Name = SymbolNames + Symbol->st_name;
    if (!(Section->sh_flags & SHF_WRITE) ||
        strstr(SectionNames + Section->sh_name, ".rel.ro") ||
        isHarmlessSymbol(Name))
      continue;
    const char *BaseAddress = Section->sh_flags & SHF_TLS
                                  ? Module->dlpi_tls_data
                                  : (const char *)Module->dlpi_addr;
    if ((Section->sh_flags & SHF_TLS) && !BaseAddress)
      return false;
    fireAddRange(BaseAddress + Symbol->st_value, Symbol->st_size,
                 strncmp(Name, "_ZZ", 3) == 0 || strncmp(Name, "_ZGRZ", 5) == 0
                     ? FireLocalStatic
                     : FireVariable);
  }
  return true;
}

/// Returns false if the module at \p Path has no symbol table.
static bool addVariables(const char *Path, const struct dl_phdr_info *Module) {
  int File = open(Path, O_RDONLY);
  struct stat FileStatus;
  void *Image =
      File < 0 || fstat(File, &FileStatus) != 0
          ? MAP_FAILED
          : mmap(nullptr, FileStatus.st_size, PROT_READ, MAP_PRIVATE, File, 0);
  close(File);
  if (Image == MAP_FAILED)
    return false;
  bool HasSymbols = addSymbols(Image, Module);
  munmap(Image, FileStatus.st_size);
  return HasSymbols;
}

static struct Interval getSymbolInterval(void *Address) {
  Dl_info Info;
  const ElfW(Sym) *Symbol = nullptr;
  dladdr1(Address, &Info, (void **)&Symbol, RTLD_DL_SYMENT);
  return (struct Interval){Address,
                           (char *)Address + (Symbol ? Symbol->st_size : 0)};
}

/// Stores the allocator's state and the two output streams of libc's \p Data in
/// \p Exclusions. The allocator's variables are not exported, so they are found
/// by their values; any that is missed only disables an optimisation.
static size_t findLibcExclusions(struct Interval Data,
                                 struct Interval *Exclusions) {
  size_t ExclusionCount = 0;
  Exclusions[ExclusionCount++] = getSymbolInterval(stdout);
  Exclusions[ExclusionCount++] = getSymbolInterval(stderr);
  // The comparison runs with stdout locked.
  Exclusions[ExclusionCount++] =
      (struct Interval){stdout->_lock, (char *)stdout->_lock + 2 * WordSize};
  Exclusions[ExclusionCount++] =
      getSymbolInterval(dlsym(RTLD_DEFAULT, "__curbrk"));
  const char *FirstChunk, *TopChunk, *TopField = nullptr;
  fireGetHeapBounds(&FirstChunk, &TopChunk);
  for (const char *Field = Data.Start;
       TopChunk && Field + WordSize <= Data.End &&
       ExclusionCount < MaxExclusions;
       Field += WordSize) {
    const char *Value = *(const char *const *)Field;
    if (Value == TopChunk) {
      TopField = Field;
    } else if (Value == FirstChunk) {
      // The counters of malloc_par precede its field sbrk_base.
      Exclusions[ExclusionCount++] =
          (struct Interval){Field - 12 * WordSize, Field};
    } else if (TopField && Value < TopField &&
               Value >= TopField - 16 * WordSize) {
      // The field next of malloc_state points to its start, and four follow it.
      Exclusions[ExclusionCount++] =
          (struct Interval){Value, Field + 5 * WordSize};
      TopField = nullptr;
    }
  }
  return ExclusionCount;
}

/// Stores libstdc++'s count of std::ios_base::Init objects, which Catch2
/// changes, in \p Exclusions. It is not exported, but creating one reveals it.
static size_t findInitCount(struct Interval Data, struct Interval *Exclusions) {
  void (*Construct)(char *) = dlsym(RTLD_DEFAULT, "_ZNSt8ios_base4InitC1Ev");
  void (*Destroy)(char *) = dlsym(RTLD_DEFAULT, "_ZNSt8ios_base4InitD1Ev");
  if (!Construct || !Destroy)
    return 0;
  size_t Size = Data.End - Data.Start, Offset = 0;
  char *Copy = fireReserveMemory(Size), Object = 0;
  for (size_t I = 0; I < Size; ++I)
    Copy[I] = Data.Start[I];
  Construct(&Object);
  while (Offset < Size && Copy[Offset] == Data.Start[Offset])
    ++Offset;
  Destroy(&Object);
  munmap(Copy, Size);
  // The exclusion keeps the words around it aligned.
  const char *Word = Data.Start + Offset;
  Word -= (uintptr_t)Word % WordSize;
  *Exclusions = (struct Interval){Word, Word + WordSize};
  return Offset < Size;
}

static void addDifference(struct Interval Data,
                          const struct Interval *Exclusions,
                          size_t ExclusionCount, enum FireRangeKind Kind) {
  if (Data.Start >= Data.End)
    return;
  if (!ExclusionCount) {
    fireAddRange(Data.Start, Data.End - Data.Start, Kind);
    return;
  }
  struct Interval Before = Data, After = Data;
  if (Exclusions->Start < Data.End)
    Before.End = Exclusions->Start;
  if (Exclusions->End > Data.Start)
    After.Start = Exclusions->End;
  addDifference(Before, Exclusions + 1, ExclusionCount - 1, Kind);
  addDifference(After, Exclusions + 1, ExclusionCount - 1, Kind);
}

static struct Interval getSegmentInterval(const struct dl_phdr_info *Module,
                                          const ElfW(Phdr) * Segment) {
  const char *Start = (const char *)Module->dlpi_addr + Segment->p_vaddr;
  return (struct Interval){Start, Start + Segment->p_memsz};
}

static void addSegments(const struct dl_phdr_info *Module,
                        enum FireRangeKind Kind) {
  const ElfW(Phdr) *First = Module->dlpi_phdr,
                   *End = First + Module->dlpi_phnum;
  struct Interval Exclusions[MaxExclusions + 1] = {};
  for (const ElfW(Phdr) *Segment = First; Segment < End; ++Segment)
    if (Segment->p_type == PT_GNU_RELRO)
      Exclusions[0] = getSegmentInterval(Module, Segment);
  for (const ElfW(Phdr) *Segment = First; Segment < End; ++Segment) {
    struct Interval Data = getSegmentInterval(Module, Segment);
    if (Segment->p_type == PT_LOAD && (Segment->p_flags & PF_W))
      addDifference(Data, Exclusions,
                    1 + (Kind == FireLibcData
                             ? findLibcExclusions(Data, Exclusions + 1)
                         : Kind == FireStandardLibraryData
                             ? findInitCount(Data, Exclusions + 1)
                             : 0),
                    Kind);
    // The standard libraries keep errno, caches and exceptions in flight there.
    if (Segment->p_type == PT_TLS && Kind == FireVariable) {
      if (Module->dlpi_tls_data)
        fireAddRange(Module->dlpi_tls_data, Segment->p_memsz, Kind);
      else
        FireIsTrackingIncomplete = true;
    }
  }
}

static int addModule(struct dl_phdr_info *Module, size_t, void *) {
  static const char *const HarmlessLibraries[] = {"libgcc_s.so",  "libfire-",
                                                  "libgtest.so",  "libgmock.so",
                                                  "libCatch2.so", nullptr};
  static const char *const StandardLibraries[] = {"libstdc++.so", "libc++.so",
                                                  "libc++abi.so", nullptr};
  const char *Path = *Module->dlpi_name ? Module->dlpi_name : "/proc/self/exe";
  const char *Name = strrchr(Path, '/');
  struct dl_find_object Self;
  _dl_find_object(&FireServerFlags, &Self);
  // The vDSO has no path, and AT_BASE is the dynamic loader.
  if (!Name || startsWithAny(Name + 1, HarmlessLibraries) ||
      Module->dlpi_addr == getauxval(AT_BASE) ||
      Module->dlpi_addr == Self.dlfo_link_map->l_addr)
    return 0;
  if (strcmp(Name + 1, "libc.so.6") == 0)
    addSegments(Module, FireLibcData);
  else if (startsWithAny(Name + 1, StandardLibraries))
    addSegments(Module, FireStandardLibraryData);
  else if (!addVariables(Path, Module))
    addSegments(Module, FireVariable);
  return 0;
}

void fireAddModuleRanges(void) { dl_iterate_phdr(addModule, nullptr); }
