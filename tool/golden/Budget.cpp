#include "golden/Budget.h"

#include "exec/Supervisor.h"

#include <algorithm>
#include <unistd.h>

using namespace std::chrono_literals;

namespace fire {

static constexpr uint64_t Megabyte = 1 << 20;

ResourceLimits getGoldenLimits(const SuiteTest &Test) {
  // CTest's default.
  Nanoseconds Timeout = Test.Spec->Timeout.count() ? Test.Spec->Timeout : 1500s;
  return {.IdleTime = Timeout,
          .WallTime = Timeout * 20,
          .StallTime = 30s,
          .MemoryBytes = getPhysicalMemoryBytes(),
          .OutputBytes = 1024 * Megabyte,
          .ProcessCount = 10000};
}

void setBudgets(SuiteTest &Test, const ResourceUsage &DormantUsage,
                const ResourceUsage &CoverageUsage,
                const ResourceLimits &UserLimits) {
  auto GetPeak = [&](uint64_t ResourceUsage::*Field) {
    return std::max(DormantUsage.*Field, CoverageUsage.*Field);
  };
  auto SelectLimit = [&]<class T>(T ResourceLimits::*Field, T DerivedLimit) {
    return UserLimits.*Field != T() ? UserLimits.*Field : DerivedLimit;
  };
  ResourceLimits &Limits = Test.Baseline.Limits;
  // A fault may make a test much slower and still let it pass. The coverage run
  // bounds the cost of the probes that a fault does not hit often.
  constexpr int MaxSlowdown = 10;
  Nanoseconds ProbeTime =
      std::max(CoverageUsage.CpuTime - DormantUsage.CpuTime, 0ns);
  Limits.CpuTime =
      std::max<Nanoseconds>(MaxSlowdown * DormantUsage.CpuTime, 1s) + ProbeTime;
  Limits.ExpectedCpuTime = DormantUsage.CpuTime * 3 / 2 + 20ms;
  Limits.StallTime =
      4 * std::max(DormantUsage.StallTime, CoverageUsage.StallTime);
  Limits.IdleTime = MaxSlowdown * DormantUsage.WallTime + 2s;
  // A server may wait or spin until its clients time out.
  if (Test.Spec->isServer()) {
    Limits.IdleTime += Test.Spec->WorkloadSpec->Timeout;
    Limits.CpuTime += DormantUsage.WallTime + Test.Spec->WorkloadSpec->Timeout;
  }
  if (Test.Spec->Timeout.count())
    Limits.Timeout = Test.Spec->Timeout + ProbeTime;
  Limits.CpuTime = SelectLimit(&ResourceLimits::CpuTime, Limits.CpuTime);
  Limits.IdleTime = SelectLimit(&ResourceLimits::IdleTime, Limits.IdleTime);
  Limits.WallTime = 20 * (Limits.CpuTime + Limits.IdleTime) + 30s;
  Limits.MemoryBytes =
      SelectLimit(&ResourceLimits::MemoryBytes,
                  4 * GetPeak(&ResourceUsage::MemoryBytes) + 64 * Megabyte);
  Limits.OutputBytes =
      SelectLimit(&ResourceLimits::OutputBytes,
                  4 * GetPeak(&ResourceUsage::OutputBytes) + 8 * Megabyte);
  Limits.DiskBytes =
      SelectLimit(&ResourceLimits::DiskBytes,
                  4 * GetPeak(&ResourceUsage::DiskBytes) + 64 * Megabyte);
  // A short run may exit before its threads are sampled.
  Limits.ProcessCount =
      SelectLimit(&ResourceLimits::ProcessCount,
                  4 * GetPeak(&ResourceUsage::ProcessCount) + 256 +
                      4 * uint64_t(sysconf(_SC_NPROCESSORS_ONLN)));
  Limits.GoldenOutputBytes = GetPeak(&ResourceUsage::OutputBytes);
  Test.Baseline.Cost = DormantUsage.WallTime;
}

} // namespace fire
