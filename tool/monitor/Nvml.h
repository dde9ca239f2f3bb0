// Samples the load and memory of the machine's NVIDIA GPUs. NVML is part of
// their driver, so it is loaded at run time.
#pragma once

#include <optional>

namespace fire::monitor {

struct GpuUsage {
  double Percent = 0; ///< The mean over all GPUs.
  double Bytes = 0;   ///< The sum over all GPUs.
};

/// Returns nullopt if no GPU can be queried.
std::optional<GpuUsage> sampleGpus();

} // namespace fire::monitor
