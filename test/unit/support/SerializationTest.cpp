#include "support/Serialization.h"
#include "support/Statistics.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

using namespace fire;

namespace {

struct Sample {
  char PaddedChar = 0;
  double Number = 0;
  std::optional<int> OptionalInt;
  std::vector<std::optional<std::string>> Strings;
  std::map<std::string, std::vector<uint16_t>> Lists;
  bool operator==(const Sample &) const = default;
};

} // namespace

TEST(Serialization, RoundTripsRandomValues) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 200; ++Iteration) {
    Sample Original{char(Rng()), Rng() / 7.0};
    if (Rng() % 2)
      Original.OptionalInt = Rng();
    while (Rng() % 4) {
      std::string Text(Rng() % 40, char(Rng() % 3));
      Original.Strings.push_back(Rng() % 2 ? std::optional(Text)
                                           : std::nullopt);
      Original.Lists[Text].resize(Rng() % 5, Rng());
    }
    Sample Restored = deserializeValue<Sample>(serializeValue(Original));
    EXPECT_EQ(Restored, Original);
    EXPECT_EQ(serializeValue(Restored), serializeValue(Original));
  }
}

TEST(Statistics, InterpolatesQuantiles) {
  std::vector<double> Values{50, 10, 40, 20};
  EXPECT_EQ(computeQuantile(Values, 0), 10);
  EXPECT_EQ(computeQuantile(Values, 0.25), 17.5);
  EXPECT_EQ(computeMedian(Values), 30);
  EXPECT_EQ(computeQuantile(Values, 1), 50);
  EXPECT_EQ(computeMedian({7}), 7);
  EXPECT_EQ(computeMean(Values), 30);
}
