#include "report/Concerns.h"

#include <cmath>
#include <gtest/gtest.h>

namespace fire {
namespace {

using enum Outcome;
using Names = std::vector<std::string>;

Experiment makeMutant(Outcome Result, const char *Workload = "") {
  return {.Workload = Workload, .Kind = "code", .FinalVerdict = {Result}};
}

Names getConcernNames(std::vector<Experiment> Experiments) {
  Names Result;
  for (const Concern *Kind :
       findConcerns({.Experiments = std::move(Experiments)}))
    Result.emplace_back(Kind ? Kind->Name : "-");
  return Result;
}

TEST(Concerns, ReportsCrashOnlyForNonMutantFaults) {
  EXPECT_EQ(getConcernNames({makeMutant(Crash),
                             {.Kind = "call", .FinalVerdict = {Crash}},
                             {.Kind = "call", .FinalVerdict = {Masked}},
                             {.Kind = "call", .FinalVerdict = {Detected}},
                             {.Kind = "call",
                              .FinalVerdict = {.Result = Detected,
                                               .RecoverySeconds = INFINITY}}}),
            (Names{"-", "crash", "-", "-", "crash"}));
}

TEST(Concerns, DetectionByWorkloadSuppressesOnlyOtherWorkloads) {
  EXPECT_EQ(
      getConcernNames({makeMutant(Masked, "a"), makeMutant(NotReached, "b")}),
      (Names{"surviving-mutant", "-"}));
  EXPECT_EQ(getConcernNames({makeMutant(Masked, "a"), makeMutant(Crash, "b"),
                             makeMutant(Masked)}),
            (Names{"-", "-", "surviving-mutant"}));
}

TEST(Concerns, RanksFunctionsByLineWeights) {
  Results Campaign;
  auto AddExperiments = [&](const char *Function, const char *Kind,
                            Outcome Result,
                            const std::vector<unsigned> &Lines) {
    for (unsigned Line : Lines)
      Campaign.Experiments.push_back({.Kind = Kind,
                                      .Function = Function,
                                      .Line = Line,
                                      .FinalVerdict = {Result}});
  };
  AddExperiments("unreached", "code", NotReached, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  AddExperiments("one line", "code", Masked, {10, 10, 10, 10, 10, 10});
  AddExperiments("two lines", "code", Masked, {11, 12});
  AddExperiments("corrupt", "code", NotReached, {13});
  AddExperiments("corrupt", "call", WrongOutput, {14});
  AddExperiments("fine", "code", Detected, {15});
  std::vector<unsigned> FirstLines;
  for (const Hotspot &Indices : rankFunctions(Campaign, findConcerns(Campaign)))
    FirstLines.push_back(Campaign.Experiments[Indices[0]].Line);
  EXPECT_EQ(FirstLines, (std::vector<unsigned>{14, 11, 10, 1}));
}

} // namespace
} // namespace fire
