#include "monitor/Nvml.h"

#include <dlfcn.h>
#include <vector>

namespace fire::monitor {
namespace {

struct Utilization {
  unsigned Gpu, Memory;
};

struct Memory {
  unsigned long long TotalBytes, FreeBytes, UsedBytes;
};

/// Every NVML function returns 0 on success.
struct Nvml {
  Nvml() {
    void *Library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    auto LoadSymbol = [&]<class T>(T *&Function, const char *Name) {
      Function = reinterpret_cast<T *>(dlsym(Library, Name));
      return Function != nullptr;
    };
    int (*Initialize)() = nullptr;
    int (*GetCount)(unsigned *) = nullptr;
    int (*GetDevice)(unsigned, void **) = nullptr;
    unsigned Count = 0;
    if (!Library || !LoadSymbol(Initialize, "nvmlInit_v2") ||
        !LoadSymbol(GetCount, "nvmlDeviceGetCount_v2") ||
        !LoadSymbol(GetDevice, "nvmlDeviceGetHandleByIndex_v2") ||
        !LoadSymbol(GetUtilization, "nvmlDeviceGetUtilizationRates") ||
        !LoadSymbol(GetMemory, "nvmlDeviceGetMemoryInfo") ||
        Initialize() != 0 || GetCount(&Count) != 0)
      return;
    for (unsigned I = 0; I < Count; ++I)
      if (void *Device = nullptr; GetDevice(I, &Device) == 0)
        Devices.push_back(Device);
  }

  int (*GetUtilization)(void *, Utilization *) = nullptr;
  int (*GetMemory)(void *, Memory *) = nullptr;
  std::vector<void *> Devices;
};

} // namespace

std::optional<GpuUsage> sampleGpus() {
  static const Nvml Driver;
  GpuUsage Sum;
  unsigned DeviceCount = 0;
  for (void *Device : Driver.Devices) {
    Utilization Load{};
    Memory DeviceMemory{};
    if (Driver.GetUtilization(Device, &Load) != 0 ||
        Driver.GetMemory(Device, &DeviceMemory) != 0)
      continue;
    ++DeviceCount;
    Sum.Percent += Load.Gpu;
    Sum.Bytes += DeviceMemory.UsedBytes;
  }
  if (!DeviceCount)
    return std::nullopt;
  Sum.Percent /= DeviceCount;
  return Sum;
}

} // namespace fire::monitor
