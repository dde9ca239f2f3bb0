// A test fixture that simulates a rewritten file and the control block that
// `fire` shares with it.
#pragma once

#include "abi/Control.h"
#include "fire/probe.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <gtest/gtest.h>
#include <sys/mman.h>

extern "C" void __fire_rearm(); // NOLINT(bugprone-reserved-identifier)

class RuntimeFixture : public testing::Test {
protected:
  /// Two functions, and a third that calls the first without its guard.
  enum Slot {
    GuardSlot,
    SiteSlot,
    SiblingSlot,
    SecondGuardSlot,
    SecondSiteSlot,
    CallerGuardSlot,
    FollowerSlot
  };
  static constexpr uint64_t SiteId = 0x11, SiblingId = 0x21,
                            SecondSiteId = 0x12;
  static constexpr size_t CoverageTableSize = 8;

  /// The runtime maps the block once per process.
  static FireControl &getControl() {
    static FireControl *ControlBlock = [] {
      int MemoryFd = memfd_create("control", 0);
      size_t Size = sizeof(FireControl) + CoverageTableSize * sizeof(uint64_t);
      EXPECT_EQ(ftruncate(MemoryFd, Size), 0);
      setenv("FIRE_CONTROL",
             ("/proc/self/fd/" + std::to_string(MemoryFd)).c_str(), 1);
      return static_cast<FireControl *>(
          mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED, MemoryFd, 0));
    }();
    return *ControlBlock;
  }
  static uint64_t *getCoverageTable() {
    return reinterpret_cast<uint64_t *>(&getControl() + 1);
  }
  static FireSensor &getSensor(size_t Index = 0) {
    return getControl().Sensors[Index];
  }

  void armFaults(const std::vector<FireFault> &Faults, size_t TableSize = 0) {
    getControl() = {FireControlVersion, uint32_t(Faults.size()), TableSize};
    std::ranges::copy(Faults, getControl().Faults);
    std::fill_n(getCoverageTable(), CoverageTableSize, 0);
    __fire_bind(&File);
    __fire_rearm();
  }
  void TearDown() override { __fire_unbind(&File); }

  static FireFault makeFault(const char *Model, double FirstParameter = 0,
                             int64_t SecondParameter = 0) {
    FireFault Fault{.SiteId = SiteId,
                    .Parameters = {{int64_t(FirstParameter), FirstParameter},
                                   {SecondParameter, 0}}};
    std::strncpy(Fault.Model, Model, sizeof Fault.Model - 1);
    return Fault;
  }

  /// Returns \p Value after it passes through the probe at SiteSlot.
  template <class T> T probeValue(T Value, unsigned Flags = 0) {
    unsigned Kind = std::is_same_v<T, bool>       ? FireBool
                    : std::is_pointer_v<T>        ? FirePointer
                    : std::is_floating_point_v<T> ? FireReal
                    : std::is_signed_v<T>         ? FireSigned
                                                  : FireUnsigned;
    uint64_t Bits = 0;
    size_t Size = sizeof(T); // NOLINT(bugprone-sizeof-expression)
    std::memcpy(&Bits, static_cast<void *>(&Value), Size);
    Bits = __fire_value(&File, SiteSlot, Bits, __FIRE_TYPE(Kind, Size) | Flags,
                        nullptr);
    EXPECT_TRUE(Size == 8 || Bits >> (8 * Size) == 0);
    std::memcpy(static_cast<void *>(&Value), &Bits, Size);
    return Value;
  }
  template <class T> T applyFault(const FireFault &Fault, T Value) {
    armFaults({Fault});
    return probeValue(Value);
  }

  bool isSlotOn(Slot SlotIndex) const {
    return SlotStates[SlotIndex] != __FIRE_OFF;
  }

  static constexpr uint64_t Sites[] = {
      0, SiteId, SiblingId, 0, SecondSiteId, 0, uint64_t(1) << 63};
  unsigned char SlotStates[std::size(Sites)] = {};
  __fire_file File{SlotStates, Sites, std::size(Sites), 0,
                   nullptr,    "",    nullptr};
};
