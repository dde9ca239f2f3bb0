#include "RuntimeFixture.h"

#include <cfloat>
#include <chrono>
#include <cmath>
#include <random>
#include <set>

using Models = RuntimeFixture;
template <class T> using Limits = std::numeric_limits<T>;

TEST_F(Models, ArithmeticWrapsOrSaturates) {
  EXPECT_EQ(applyFault(makeFault("add", 10), int8_t(120)), -126);
  EXPECT_EQ(applyFault(makeFault("add", 0.25), 1.5F), 1.75F);
  EXPECT_EQ(applyFault(makeFault("set", -2), int16_t(7)), -2);
  EXPECT_EQ(applyFault(makeFault("set", 2.5), 7.0), 2.5);
  EXPECT_EQ(applyFault(makeFault("negate"), 7), -7);
  EXPECT_EQ(applyFault(makeFault("negate"), 7.0), -7.0);
  EXPECT_FALSE(applyFault(makeFault("negate"), true));
  EXPECT_TRUE(applyFault(makeFault("negate"), false));
  armFaults({makeFault("boundary", 4)});
  EXPECT_EQ(__fire_value(&File, SiteSlot, 0, __FIRE_TYPE(FireBool, 1), nullptr),
            1U);
  EXPECT_EQ(applyFault(makeFault("scale", 0.5), 3.0), 1.5);
  EXPECT_EQ(applyFault(makeFault("scale", 0.5), -7), -3);
  EXPECT_EQ(applyFault(makeFault("scale", 3), int8_t(100)), 127);
  EXPECT_EQ(applyFault(makeFault("scale", 3), int8_t(-100)), -128);
  EXPECT_EQ(applyFault(makeFault("scale", 2), uint8_t(100)), 200);
  EXPECT_EQ(applyFault(makeFault("scale", 2), uint8_t(200)), 255);
  EXPECT_EQ(applyFault(makeFault("scale", -1), 5U), 0U);
  EXPECT_EQ(applyFault(makeFault("scale", 4), Limits<int64_t>::max() / 2),
            Limits<int64_t>::max());
}

TEST_F(Models, BoundariesDependOnType) {
  auto ComputeBoundaries = [&](auto Value, int64_t EnumMin = 0,
                               int64_t EnumMax = 0) {
    std::vector<decltype(Value)> Boundaries;
    for (int ChoiceIndex = 0; ChoiceIndex < 7; ++ChoiceIndex) {
      FireFault Fault = makeFault("boundary", ChoiceIndex);
      Fault.EnumMin = EnumMin;
      Fault.EnumMax = EnumMax;
      Boundaries.push_back(applyFault(Fault, Value));
    }
    return Boundaries;
  };
  EXPECT_EQ(ComputeBoundaries(int8_t(5)),
            (std::vector<int8_t>{-128, 127, 0, 1, -1, -128, 127}));
  EXPECT_EQ(ComputeBoundaries(uint8_t(5)),
            (std::vector<uint8_t>{0, 255, 0, 1, 255, 0, 255}));
  EXPECT_EQ(ComputeBoundaries(1, 0, 4), (std::vector{0, 4, 0, 1, -1, -1, 5}));
  EXPECT_EQ(ComputeBoundaries(-1, -3, 0),
            (std::vector{-3, 0, 0, 1, -1, -4, 1}));
  EXPECT_EQ(
      ComputeBoundaries(5.F),
      (std::vector<float>{-FLT_MAX, FLT_MAX, 0, 1, -1, -FLT_MAX, FLT_MAX}));
  EXPECT_EQ(ComputeBoundaries(5.0)[1], DBL_MAX);
  EXPECT_TRUE(std::isnan(applyFault(makeFault("nan"), 1.F)));
  EXPECT_EQ(applyFault(makeFault("infinity", 0), 1.0), INFINITY);
  EXPECT_EQ(applyFault(makeFault("infinity", 1), 1.0), -INFINITY);
  EXPECT_EQ(applyFault(makeFault("null"), this), nullptr);
}

TEST_F(Models, ChangeOnlySelectedBits) {
  std::mt19937_64 Rng(1);
  uint64_t FlippedBitsUnion = 0;
  for (int Iteration = 0; Iteration < 300; ++Iteration) {
    uint64_t Value = Rng(), Bit = Rng() % 64, Mask = uint64_t(1) << Bit;
    EXPECT_EQ(applyFault(makeFault("bit-flip", Bit), Value), Value ^ Mask);
    EXPECT_EQ(applyFault(makeFault("stuck-at", Bit, 1), Value), Value | Mask);
    EXPECT_EQ(applyFault(makeFault("stuck-at", Bit, 0), Value), Value & ~Mask);
    FireFault MultiBitFault = makeFault("multi-bit-flip", Bit % 8 + 1);
    MultiBitFault.Seed = Rng();
    uint8_t FlippedBits =
        applyFault(MultiBitFault, uint8_t(Value)) ^ uint8_t(Value);
    EXPECT_EQ(std::popcount(FlippedBits), int(Bit % 8 + 1));
    if (std::has_single_bit(FlippedBits))
      FlippedBitsUnion |= FlippedBits;
  }
  EXPECT_EQ(FlippedBitsUnion, 0xffU);
}

TEST_F(Models, RandomValuesCoverTypeAndDependOnSeed) {
  auto DrawValues = [&](FireFault Fault, auto Value) {
    armFaults({Fault});
    std::vector<int> Values(100);
    std::ranges::generate(Values, [&] { return probeValue(Value); });
    return Values;
  };
  auto GetDistinct = [](const std::vector<int> &Values) {
    return std::set(Values.begin(), Values.end());
  };
  FireFault Fault = makeFault("random"), ReseededFault = Fault;
  ReseededFault.Seed = 1000;
  EXPECT_EQ(GetDistinct(DrawValues(Fault, 0)).size(), 100U);
  EXPECT_EQ(DrawValues(Fault, 0), DrawValues(Fault, 5));
  EXPECT_NE(DrawValues(Fault, 0), DrawValues(ReseededFault, 0));
  EXPECT_EQ(GetDistinct(DrawValues(Fault, true)), (std::set{0, 1}));
  Fault.EnumMin = -1;
  Fault.EnumMax = 2;
  EXPECT_EQ(GetDistinct(DrawValues(Fault, 0)), (std::set{-1, 0, 1, 2}));
}

// Stored campaigns record their seeds, so the random sequence must never
// change. These are the first outputs of SplitMix64 from the states 0 and
// 1234567.
TEST_F(Models, RandomSequenceIsStableForSeed) {
  FireFault Fault = makeFault("random");
  Fault.Seed = -1;
  EXPECT_EQ(applyFault(Fault, uint64_t()), 0xe220a8397b1dcdafU);
  Fault.Seed = 1234566;
  EXPECT_EQ(applyFault(Fault, uint64_t()), 6457827717110365317U);
}

TEST_F(Models, StaleReturnsPreviousValue) {
  for (int Iteration = 0; Iteration < 2; ++Iteration) {
    EXPECT_EQ(applyFault(makeFault("stale"), 4), 4);
    EXPECT_EQ(probeValue(5), 4);
    EXPECT_EQ(probeValue(6), 5);
  }
}

TEST_F(Models, UnsupportedKindIsUnchanged) {
  EXPECT_EQ(applyFault(makeFault("nan"), 3), 3);
  EXPECT_EQ(applyFault(makeFault("empty"), 3), 3);
  EXPECT_EQ(applyFault(makeFault("throw"), 3), 3);
  EXPECT_EQ(getSensor().HitCount, 0U);
}

TEST_F(Models, ConstantStringsAreCopied) {
  auto InjectIntoString = [&](const FireFault &Fault, const char *Text) {
    armFaults({Fault});
    return probeValue(Text, __FIRE_CONSTANT_DATA);
  };
  const char *HalvedText =
      InjectIntoString(makeFault("truncate", -1), "abcdef");
  EXPECT_STREQ(InjectIntoString(makeFault("truncate", 2), "uvwxyz"), "uv");
  EXPECT_STREQ(InjectIntoString(makeFault("truncate", 0), "uvwxyz"), "");
  EXPECT_STREQ(InjectIntoString(makeFault("truncate", 9), "uvwxyz"), "uvwxyz");
  EXPECT_STREQ(InjectIntoString(makeFault("empty"), "uvwxyz"), "");
  EXPECT_STREQ(HalvedText, "abc");
  const char *UntruncatedText =
      InjectIntoString(makeFault("truncate", 99), "fifteen letters");
  EXPECT_STREQ(InjectIntoString(makeFault("truncate", 99), "next"), "next");
  EXPECT_STREQ(UntruncatedText, "fifteen letters");
  EXPECT_EQ(InjectIntoString(makeFault("empty"), nullptr), nullptr);
  std::string LongText(3 << 20, 'x');
  EXPECT_EQ(
      strlen(InjectIntoString(makeFault("truncate", -1), LongText.c_str())),
      3U << 19);
  EXPECT_EQ(strlen(LongText.c_str()), LongText.size());

  char WritableText[] = "abcd";
  EXPECT_EQ(applyFault(makeFault("truncate", -1), &WritableText[0]),
            WritableText);
  EXPECT_STREQ(WritableText, "ab");
}

TEST_F(Models, CorruptFlipsOneBitAndAvoidsZeroBytes) {
  armFaults({makeFault("corrupt")});
  std::set<size_t> ByteIndices;
  for (int Iteration = 0; Iteration < 400; ++Iteration) {
    const uint16_t Original[] = {0x0201, 0x4008};
    __fire_object Object{nullptr, 0, const_cast<uint16_t *>(Original), 2, 2, 1};
    ASSERT_TRUE(__fire_hit_on(&File, SiteSlot, nullptr));
    __fire_change(&File, SiteSlot, &Object);
    ASSERT_EQ(Object.__count, 2U);
    ASSERT_NE(Object.__data, Original);
    ASSERT_EQ(memchr(Object.__data, 0, 4), nullptr);
    uint32_t FlippedBits = *static_cast<uint32_t *>(Object.__data) ^ 0x40080201;
    ASSERT_EQ(std::popcount(FlippedBits), 1);
    ByteIndices.insert(std::countr_zero(FlippedBits) / 8);
  }
  EXPECT_EQ(ByteIndices.size(), 4U);
  char WritableText[] = "a";
  __fire_object WritableObject{nullptr, 0, WritableText, 1, 1, 0};
  __fire_change(&File, SiteSlot, &WritableObject);
  EXPECT_STRNE(WritableText, "a");
  __fire_object NullObject{nullptr, 0, nullptr, 5, 1, 0};
  __fire_change(&File, SiteSlot, &NullObject);
  EXPECT_EQ(NullObject.__count, 0U);
}

TEST_F(Models, CallsFailOrReturnShortCounts) {
  FILE *Stream = stdin;
  armFaults({makeFault("fail", ENOSPC, -1)});
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, Stream, 10), 10U);
  ASSERT_TRUE(__fire_hit(&File, SiteSlot));
  EXPECT_EQ(__fire_fail(&File, SiteSlot, Stream, 0, EIO), -1);
  EXPECT_EQ(errno, ENOSPC);
  EXPECT_TRUE(ferror(Stream));
  armFaults({makeFault("")});
  EXPECT_EQ(__fire_fail(&File, SiteSlot, nullptr, 7, EBADF), 7);
  EXPECT_EQ(errno, EBADF);

  clearerr(Stream);
  armFaults({makeFault("short", -1)});
  EXPECT_FALSE(__fire_hit(&File, SiteSlot));
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, nullptr, 1), 1U);
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, nullptr, 10), 5U);
  EXPECT_EQ(errno, EBADF);
  EXPECT_FALSE(ferror(Stream));
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, Stream, 1), 0U);
  EXPECT_TRUE(ferror(Stream));
  armFaults({makeFault("short", 3)});
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, nullptr, 2), 2U);
  EXPECT_EQ(__fire_shorten(&File, SiteSlot, Stream, 10), 3U);
  EXPECT_EQ(errno, EIO);
  EXPECT_TRUE(ferror(Stream));
  clearerr(Stream);
}

TEST_F(Models, ThrowAndDelayUseDedicatedProbes) {
  armFaults({makeFault("throw", 2)});
  EXPECT_FALSE(__fire_hit(&File, SiteSlot));
  EXPECT_EQ(__fire_exception(&File, SiteSlot, nullptr), 3);
  EXPECT_EQ(__fire_exception(&File, SecondSiteSlot, nullptr), 0);

  auto StartTime = std::chrono::steady_clock::now();
  EXPECT_EQ(applyFault(makeFault("delay", 2e6), 7), 7);
  EXPECT_FALSE(__fire_hit(&File, SiteSlot));
  __fire_sleep(2000);
  EXPECT_GE(std::chrono::steady_clock::now() - StartTime,
            std::chrono::milliseconds(6));
  EXPECT_EQ(getSensor().InjectionCount, 2U);
}

TEST_F(Models, AttributeIsOverwrittenOnlyWithStore) {
  FireFault Fault = makeFault("add", 1);
  int16_t Members[] = {5, 9};
  for (int StoresValue : {0, 1}) {
    Fault.StoresValue = StoresValue;
    armFaults({Fault});
    EXPECT_EQ(
        __fire_member(&File, SiteSlot, 5, __FIRE_TYPE(FireSigned, 2), Members),
        6U);
    EXPECT_EQ(Members[0], 5 + StoresValue);
    EXPECT_EQ(Members[1], 9);
  }
}
