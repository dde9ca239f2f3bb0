// Stands in for NVML: two GPUs, at 20% and 60%, that hold 100 and 300 MiB.
#include <stdint.h>
#include <stdlib.h>

int nvmlInit_v2(void) { return getenv("NO_DRIVER") ? 9 : 0; }

int nvmlDeviceGetCount_v2(unsigned *Count) {
  *Count = 2;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned Index, void **Device) {
  *Device = (void *)(uintptr_t)(1 + 2 * Index);
  return 0;
}

int nvmlDeviceGetUtilizationRates(void *Device, unsigned GpuAndMemory[2]) {
  GpuAndMemory[0] = 20 * (uintptr_t)Device;
  GpuAndMemory[1] = 99;
  return 0;
}

int nvmlDeviceGetMemoryInfo(void *Device, unsigned long long TotalFreeUsed[3]) {
  TotalFreeUsed[0] = 1ULL << 33;
  TotalFreeUsed[2] = (uintptr_t)Device * 100 << 20;
  TotalFreeUsed[1] = TotalFreeUsed[0] - TotalFreeUsed[2];
  return 0;
}
