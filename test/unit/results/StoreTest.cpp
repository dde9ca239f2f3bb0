#include "results/Store.h"
#include "../support/TestDirectory.h"
#include "support/Error.h"

#include <gtest/gtest.h>
#include <random>

namespace fire {
namespace {

void addMutant(Store &ResultStore, const std::string &Id, unsigned Line) {
  Site MutantSite{.Id = Id, .File = "a.c", .Line = Line};
  ResultStore.addToPlan(Id, {.Id = Id, .Parts = {{&MutantSite}}}, "");
}

TEST(Store, RoundTripsRandomVerdicts) {
  TestDirectory Directory;
  std::mt19937 Rng(1);
  std::vector<Verdict> ExpectedVerdicts(100);
  {
    Store Writer = Store::openForWriting(Directory.Path);
    Writer.setMetadata("root", "/project");
    for (unsigned Index = 0; Index < ExpectedVerdicts.size(); ++Index) {
      Verdict &Expected = ExpectedVerdicts[Index];
      Expected = {.Result = Outcome(Rng() % OutcomeNames.size()),
                  .Hits = Rng()};
      for (size_t Count = Rng() % 20; Count > 0; --Count)
        Expected.Output += char(Rng());
      addMutant(Writer, std::to_string(Index), Index);
      Writer.saveResult({std::to_string(Index), ""}, {Expected});
    }
  }
  Results Loaded = Store::openForReading(Directory.Path).loadResults(true);
  ASSERT_EQ(Loaded.Experiments.size(), ExpectedVerdicts.size());
  for (const Experiment &Record : Loaded.Experiments) {
    const Verdict &Expected = ExpectedVerdicts[Record.Line];
    EXPECT_EQ(Record.FinalVerdict.Result, Expected.Result);
    EXPECT_EQ(Record.FinalVerdict.Hits, Expected.Hits);
    EXPECT_EQ(Record.FinalVerdict.Output, Expected.Output);
  }
}

TEST(Store, CountsErrorsAndMissingVerdictsAsPending) {
  TestDirectory Directory;
  Store Writer = Store::openForWriting(Directory.Path);
  for (const char *Id : {"a", "b", "c"})
    addMutant(Writer, Id, 1);
  Writer.saveResult({"a", ""}, {{Outcome::Masked}});
  Writer.saveResult({"b", ""}, {{Outcome::Error}});
  EXPECT_EQ(Writer.countPendingExperiments(), 2U);
}

TEST(Store, RollsBackFailedTransaction) {
  TestDirectory Directory;
  Store Writer = Store::openForWriting(Directory.Path);
  Writer.setMetadata("key", "old");
  auto UpdateAndThrow = [&] {
    Writer.setMetadata("key", "new");
    throwError("failure");
  };
  EXPECT_THROW(Writer.runTransaction(UpdateAndThrow), Error);
  EXPECT_EQ(Writer.getMetadata("key"), "old");
}

} // namespace
} // namespace fire
