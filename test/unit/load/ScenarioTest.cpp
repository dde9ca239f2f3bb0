#include "load/scenario/Scenario.h"

#include "TraceText.h"
#include "load/results/Results.h"
#include "support/Error.h"

#include <numeric>

using namespace fire;
using namespace fire::load;

static Scenario parseScenario(const std::string &Text, const char *Csv = "") {
  TestDirectory Directory;
  Directory.createFile("load.csv", Csv);
  return readScenario(Directory.createFile("s.yaml", Text));
}

static Shape parseShape(const std::string &Shapes, const char *Csv = "") {
  return parseScenario("duration: 10s\nrate: 100\npages: {a: GET /}\nshape: [" +
                           Shapes + "]",
                       Csv)
      .Load;
}

static std::vector<double> sampleEverySecond(const Shape &Load) {
  std::vector<double> Levels(10);
  for (int I = 0; I < 10; ++I)
    Levels[I] = std::round(Load.computeLevel(I + 0.5) - 100);
  return Levels;
}

TEST(Shape, EvaluatesEachKindAndTheirSum) {
  const std::pair<const char *, std::vector<double>> Cases[] = {
      {"{kind: step, start: 7s, amplitude: -9}",
       {0, 0, 0, 0, 0, 0, 0, -9, -9, -9}},
      {"{kind: pulse, start: 1s, duration: 2s, amplitude: 5}",
       {0, 5, 5, 0, 0, 0, 0, 0, 0, 0}},
      {"{kind: pulse, duration: 1s, pause: 2s, amplitude: 5}",
       {5, 0, 0, 5, 0, 0, 5, 0, 0, 5}},
      {"{kind: pulse-train, duration: 1s, pause: 1s, count: 2, amplitude: 5}",
       {5, 0, 5, 0, 0, 0, 0, 0, 0, 0}},
      {"{kind: ramp, start: 2s, duration: 4s, amplitude: 8}",
       {0, 0, 1, 3, 5, 7, 8, 8, 8, 8}},
      {"{kind: ramp, start: 2s, duration: 4s, steps: 2, amplitude: 8}",
       {0, 0, 4, 4, 8, 8, 8, 8, 8, 8}},
      {"{kind: sine, start: 1s, duration: 4s, period: 2s, amplitude: 7}",
       {0, 7, -7, 7, -7, 0, 0, 0, 0, 0}},
      {"{kind: step, start: 5s, amplitude: 1}, {kind: ramp, amplitude: 20}",
       {1, 3, 5, 7, 9, 12, 14, 16, 18, 20}}};
  for (const auto &[Text, Levels] : Cases) {
    Shape Load = parseShape(Text);
    EXPECT_EQ(sampleEverySecond(Load), Levels) << Text;
    Pacer LoadPacer(Load);
    double Area = 0;
    for (int I = 0; I < 9; ++I) {
      for (int Step = 0; Step < 1000; ++Step)
        Area += Load.computeLevel(I + (Step + 0.5) / 1000) / 1000;
      EXPECT_NEAR(LoadPacer.advanceToArea(Area), I + 1, 1e-4) << Text;
    }
  }
}

TEST(Shape, PrbsHasMaximalPeriod) {
  for (int Order = 2; Order <= 16; ++Order) {
    int Period = (1 << Order) - 1, OneCount = 0;
    Shape Load =
        parseScenario(
            fmt::format(
                "duration: {}s\nrate: 0\npages: {{a: GET /}}\n"
                "shape: {{kind: prbs, bit: 1s, order: {}, amplitude: 1}}",
                Period, Order))
            .Load;
    for (int Bit = 0; Bit < Period; ++Bit)
      OneCount += static_cast<int>(Load.computeLevel(Bit + 0.5));
    EXPECT_EQ(OneCount, (Period + 1) / 2) << Order;
  }
}

TEST(Shape, ParsesCsvDialects) {
  for (const char *Csv :
       {"1.2,4\n3,6", "Rate,Time,note\n4,1.2,a\n6,3,b",
        "\xef\xbb\xbfMy load\r\n\r\n\"time\";\"rate\"\r\n1,2;4\r\n;\r\n3;6\r\n",
        "1200ms\t4\r3 s\t6\r"})
    EXPECT_EQ(sampleEverySecond(parseShape("{kind: csv, file: load.csv}", Csv)),
              (std::vector<double>{0, 4, 4, 6, 6, 6, 6, 6, 6, 6}))
        << Csv;
  EXPECT_EQ(parseShape("{kind: csv, file: load.csv, between: line}", "0,0\n4,8")
                .computeLevel(1),
            102);
}

TEST(Shape, FindsChangesBetweenConstantLevels) {
  std::vector<LoadChange> Changes =
      parseShape("{kind: ramp, start: 2s, duration: 1s, amplitude: 8},"
                 "{kind: step, start: 6s, amplitude: -8}")
          .findChanges();
  ASSERT_EQ(Changes.size(), 2U);
  auto [BaselineStart, RampStart, RampEnd, HoldEnd, OldLevel, NewLevel] =
      Changes[0];
  EXPECT_EQ(
      std::tie(BaselineStart, RampStart, RampEnd, HoldEnd, OldLevel, NewLevel),
      std::tuple(0, 2, 3, 6, 100, 108));
  // Two steps that cancel out do not end the constant segment that precedes the
  // next change.
  Changes =
      parseShape("{kind: step, start: 2s, amplitude: 3}, {kind: step, start: "
                 "2s, amplitude: -3},"
                 "{kind: step, start: 6s, amplitude: 1}")
          .findChanges();
  ASSERT_EQ(Changes.size(), 1U);
  EXPECT_EQ(Changes[0].BaselineStart, 0);
}

TEST(Shape, RejectsMixedDecimalSeparators) {
  EXPECT_THROW(parseShape("{kind: csv, file: load.csv}", "0;10,5\n2;1.200\n"),
               Error);
}

TEST(Scenario, ReportsErrorsWithFileAndLine) {
  const std::string Prefix = "duration: 9s\nusers: 5\npages:\n",
                    ValidScenario = Prefix + "  a: GET /\n";
  const std::pair<std::string, const char *> Cases[] = {
      {"duration: 9\nusers: 5", "s.yaml:1: '9' is not a duration"},
      {"duration: 9s\nrate: -5", "s.yaml:2: 'rate' must not be negative"},
      {ValidScenario + "headers: {a: " + std::string(20000, 'x') + "}",
       "s.yaml:5: the header 'a' exceeds the limit of 100 headers or 16384 "
       "bytes"},
      {ValidScenario + "rate: 4", "s.yaml:5: 'users' and 'rate' both"},
      {Prefix + "  a:\n    request: GET /\n    next: {a: 50%, exit: 0.4}",
       "s.yaml:6: the weights add up to 90%"},
      {Prefix + "  a: {request: GET /, next: {a: 1, b: 0}}\n  b: GET /b",
       "s.yaml:5: the page 'b' is unreachable"},
      {Prefix + "  home: {request: GET /, next: hme}",
       "s.yaml:4: unknown page 'hme'; did you mean 'home'"},
      {Prefix + "  a: GET /${id}", "s.yaml:4: undefined variable ${id}"},
      {Prefix + "  a: {request: GET /, extract: {id: '('}}",
       "s.yaml:4: 'id' must be a regular expression"},
      {Prefix + "  a: {request: GET /, extract: {id: '(a)(b)'}}",
       "s.yaml:4: 'id' must be a regular expression"},
      {ValidScenario +
           "shape:\n- {kind: step, amplitude: 1}\n- {kind: sine, period: "
           "1s, amplitude: 7}",
       "s.yaml:7: the load is -"},
      {ValidScenario + "shape: {kind: csv, file: load.csv}",
       "load.csv:2: expected a time and a level"},
      {"duration: 9h\nrate: 1\nshape: {kind: prbs, bit: 1ms, amplitude: 1}",
       "s.yaml:3: the shape has more than"},
      {"duration: 9s\nvisits: 1\npages: {a: {request: GET /, next: a}}",
       "s.yaml:2: visits never terminate"}};
  for (const auto &[Text, Message] : Cases) {
    std::string ActualMessage;
    try {
      parseScenario(Text, "1,2\n2,x");
    } catch (const Error &Failure) {
      ActualMessage = Failure.what();
    }
    EXPECT_TRUE(ActualMessage.contains(Message)) << Text << '\n'
                                                 << ActualMessage;
  }
}

TEST(Scenario, TpcwBrowsingPercentagesMatchSpecification) {
  for (auto [Mix, ExpectedPercent] :
       {std::pair("browsing", 95), {"shopping", 80}, {"ordering", 50}}) {
    Scenario ParsedScenario =
        parseScenario(fmt::format("duration: 1s\nusers: 1\nmix: tpcw-{}", Mix));
    std::map<std::string, double> PercentByPage;
    Random Rng(1);
    for (int Step = 0, PageIndex = ParsedScenario.EntryPage.samplePage(Rng);
         Step < 1'000'000; ++Step)
      PercentByPage[ParsedScenario
                        .Pages[PageIndex = ParsedScenario.Pages[PageIndex]
                                               .NextPage.samplePage(Rng)]
                        .Name] += 1e-4;
    EXPECT_NEAR(PercentByPage["home"] + PercentByPage["newp"] +
                    PercentByPage["bess"] + PercentByPage["prod"] +
                    PercentByPage["sreq"] + PercentByPage["sres"],
                ExpectedPercent, 0.2);
  }
}

TEST(Histogram, BoundsPercentileErrorAndMergesExactly) {
  Random Rng(1);
  Histogram CombinedHistogram, PartialHistograms[2];
  std::vector<Nanos> Samples(20'000);
  for (Nanos &Time : Samples) {
    CombinedHistogram.addSample(
        Time = static_cast<Nanos>(1e5 * std::exp(Rng.nextUniform() * 14)));
    PartialHistograms[Rng.nextBelow(2)].addSample(Time);
  }
  PartialHistograms[0].merge(PartialHistograms[1]);
  EXPECT_EQ(std::tie(PartialHistograms[0].BucketCounts,
                     PartialHistograms[0].Sum, PartialHistograms[0].Max),
            std::tie(CombinedHistogram.BucketCounts, CombinedHistogram.Sum,
                     CombinedHistogram.Max));
  std::ranges::sort(Samples);
  for (int Percent = 1; Percent <= 100; ++Percent)
    EXPECT_NEAR(CombinedHistogram.getPercentile(Percent) * 1e6 /
                    Samples[Percent * 200 - 1],
                1, 0.016);
  CombinedHistogram.addSample(INT64_MAX / 2);
  EXPECT_LE(CombinedHistogram.BucketCounts.size(), Histogram::MaxBuckets);
}

TEST(Results, ComputesConfidenceIntervalFromReplications) {
  Results LoadResults;
  for (unsigned Count : {10, 12, 14, 16}) {
    fire::load::Run Result{.Replication = Count, .Shards = {1}};
    Result.getSlice(0).SuccessCount = Count;
    LoadResults.addRun(Result);
  }
  MetricSeries Throughput =
      summarizeResults(LoadResults).at(0).getSeries("throughput");
  EXPECT_EQ(Throughput.Mean.at(0), 13);
  EXPECT_NEAR(Throughput.Margin.at(0), 4.1085, 0.001);
}

/// The load doubles at 5 s, and a metric with initial value 20 changes by
/// \p UnitResponse times \p Amplitude.
static StepResponse measureStepResponse(double (*UnitResponse)(double),
                                        double Amplitude, double Noise,
                                        uint64_t Seed) {
  Random Rng(Seed);
  std::vector<double> Times, Levels;
  for (int I = 0; I < 200; ++I) {
    double Time = Times.emplace_back(I / 10.0 + 0.05);
    bool IsSpike = I == 170;
    Levels.push_back(20 + (Time > 5 ? Amplitude * UnitResponse(Time - 5) : 0) +
                     Noise * Rng.nextNormal() + 30 * IsSpike);
  }
  return measureResponse(Times, Levels, {0, 5, 5, 20, 100, 200});
}

TEST(Transient, MatchesFirstAndSecondOrderSystems) {
  for (uint64_t Seed = 0; Seed < 40; ++Seed) {
    double Amplitude = Seed % 2 ? 40 : -15, Noise = std::abs(Amplitude) * 0.003;
    StepResponse FirstOrder = measureStepResponse(
        [](double T) { return 1 - std::exp(-T); }, Amplitude, Noise, Seed);
    EXPECT_NEAR(FirstOrder.Gain / (Amplitude / 100), 1, 0.01);
    EXPECT_NEAR(FirstOrder.SettlingTime, std::log(20), 0.2);
    EXPECT_EQ(FirstOrder.Overshoot, 0);
    // Damping 0.4, natural frequency 2.
    StepResponse SecondOrder = measureStepResponse(
        [](double T) {
          return 1 - std::exp(-0.8 * T) * std::sin(1.833 * T + 1.1593) / 0.9165;
        },
        Amplitude, Noise, Seed);
    EXPECT_NEAR(SecondOrder.Overshoot, 0.2538, 0.015);
    EXPECT_NEAR(SecondOrder.SettlingTime, 3.8, 0.2);
  }
}

TEST(Transient, DistinguishesNoiseFromInstability) {
  int SettledCount = 0;
  for (uint64_t Seed = 0; Seed < 100; ++Seed) {
    StepResponse NoisyResponse =
        measureStepResponse([](double) { return 1.0; }, 10, 2, Seed);
    SettledCount += NoisyResponse.Outcome == StepResponse::Verdict::Settled &&
                    NoisyResponse.SettlingTime < 1 &&
                    NoisyResponse.Overshoot == 0;
    EXPECT_EQ(
        measureStepResponse([](double T) { return T; }, 3, 1, Seed).Outcome,
        StepResponse::Verdict::DidNotSettle);
    EXPECT_EQ(measureStepResponse([](double T) { return 1 - std::cos(3 * T); },
                                  9, 0.5, Seed)
                  .Outcome,
              StepResponse::Verdict::DidNotSettle);
    EXPECT_TRUE(std::isnan(
        measureStepResponse([](double) { return 0.0; }, 0, 1, Seed).Overshoot));
  }
  EXPECT_GE(SettledCount, 90);
}
