#include "exec/Supervisor.h"
#include "support/Error.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fire {

ControlFile::ControlFile(const fs::path &Path)
    : Path(Path),
      File(checkSyscall(open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                        "create " + Path.string())) {}

static size_t getEventLogOffset(const RunSpec &Spec) {
  return sizeof(FireControl) +
         (Spec.CoverageTableSize + Spec.ReplayTable.size()) * sizeof(uint64_t);
}

void ControlFile::writeControlBlock(const RunSpec &Spec) {
  FireControl ControlBlock{.Version = FireControlVersion,
                           .FaultCount = uint32_t(Spec.Faults.size()),
                           .CoverageTableSize = Spec.CoverageTableSize};
  std::ranges::copy(Spec.Faults, ControlBlock.Faults);
  std::string Bytes(getEventLogOffset(Spec), 0);
  std::memcpy(Bytes.data(), &ControlBlock, sizeof ControlBlock);
  std::ranges::copy(Spec.ReplayTable,
                    reinterpret_cast<uint64_t *>(&Bytes[sizeof ControlBlock]));
  // Keep the coverage table: a persistent process records each site only once.
  size_t ByteCount = Spec.IsContinuation && Spec.KeepsProcesses
                         ? sizeof ControlBlock
                         : Bytes.size();
  errno = ENOSPC;
  if (fchmod(File.get(), 0600) != 0 ||
      ftruncate(File.get(), Bytes.size()) != 0 ||
      pwrite(File.get(), Bytes.data(), ByteCount, 0) != ssize_t(ByteCount))
    throwSystemError("write " + Path.string());
}

uint64_t ControlFile::countHits() const {
  FireControl ControlBlock{};
  std::ignore = pread(File.get(), &ControlBlock, sizeof ControlBlock, 0);
  uint64_t HitCount = 0;
  for (const FireSensor &Sensor : ControlBlock.Sensors)
    HitCount += Sensor.HitCount;
  return HitCount;
}

void ControlFile::readResults(const RunSpec &Spec, RunResult &Result) {
  struct stat FileStatus{};
  fstat(File.get(), &FileStatus);
  // Only a coverage run has a long log, and it has no fault to corrupt the
  // file.
  size_t MaxBytes =
      Spec.CoverageTableSize ? SIZE_MAX : getEventLogOffset(Spec) + 4096;
  std::string Bytes(std::min<size_t>(FileStatus.st_size, MaxBytes), 0);
  Bytes.resize(
      std::max<ssize_t>(0, pread(File.get(), Bytes.data(), Bytes.size(), 0)));
  size_t Offset = 0;
  auto ReadBytes = [&](void *Destination, size_t ByteCount) {
    Offset += Bytes.copy(static_cast<char *>(Destination), ByteCount, Offset);
  };
  FireControl ControlBlock{};
  ReadBytes(&ControlBlock, sizeof ControlBlock);
  // Only an injected fault can have overwritten the block.
  if (ControlBlock.Version != FireControlVersion)
    ControlBlock = {.AttachCount = 1,
                    .Sensors = {{.HitCount = 1, .InjectionCount = 1}}};
  if (ControlBlock.IsRefused == 1) {
    Result.Termination = TerminationKind::Failed;
    Result.Reason = "the runtime cannot inject this fault";
  }
  Result.IsRuntimeAttached =
      ControlBlock.AttachCount || ControlBlock.UninstrumentedCount;
  Result.AttachCount = ControlBlock.AttachCount;
  Result.Sensors.assign(ControlBlock.Sensors,
                        ControlBlock.Sensors + Spec.Faults.size());
  EventLogRecord FinalRecord{.Entries =
                                 std::vector<uint64_t>(Spec.CoverageTableSize)};
  ReadBytes(FinalRecord.Entries.data(),
            Spec.CoverageTableSize * sizeof(uint64_t));
  std::erase(FinalRecord.Entries, 0);
  Offset = std::min(Bytes.size(), getEventLogOffset(Spec));
  while (Bytes.size() - Offset >= sizeof(FireRecord)) {
    FireRecord Header;
    ReadBytes(&Header, sizeof Header);
    Result.GlobalsUnchanged |= Header.Kind == FireGlobalsUnchanged;
    if (!Spec.CoverageTableSize || Header.Kind == FireGlobalsUnchanged)
      continue;
    if (Header.EntryCount > Bytes.size() || Header.NameSize > Bytes.size())
      throwError("the coverage log in {} is corrupt: a record has {} entries "
                 "and a name of {} bytes, but the file has {} bytes",
                 Path.string(), Header.EntryCount, Header.NameSize,
                 Bytes.size());
    EventLogRecord &Record = Result.EventLog.emplace_back(EventLogRecord{
        FireRecordKind(Header.Kind), std::string(Header.NameSize, 0),
        Nanoseconds(Header.CpuNs), Nanoseconds(Header.WallNs),
        std::vector<uint64_t>(Header.EntryCount)});
    ReadBytes(Record.CaseName.data(), Record.CaseName.size());
    ReadBytes(Record.Entries.data(), Header.EntryCount * sizeof(uint64_t));
  }
  if (Spec.CoverageTableSize)
    Result.EventLog.push_back(std::move(FinalRecord));
}

} // namespace fire
