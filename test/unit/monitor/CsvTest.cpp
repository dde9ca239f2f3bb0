#include "monitor/Csv.h"
#include "monitor/RunDirectory.h"
#include "support/Error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

using namespace fire;
using namespace fire::monitor;

static Profile parseText(std::string_view Text, std::string_view Columns = "") {
  return parseCsv(Text, "run.csv", {parseColumns(Columns)});
}

static std::string getParseError(std::string_view Text,
                                 std::string_view Columns = "") {
  try {
    parseText(Text, Columns);
  } catch (const Error &Failure) {
    return Failure.what();
  }
  return "accepted";
}

TEST(Csv, ParsesAllDialectsIdentically) {
  Profile Expected = parseText("time,cpu,io-ops\n0.1,12.5,3\n0.2,100,0\n");
  EXPECT_EQ(Expected[Cpu], (std::vector{12.5, 100.0}));
  for (const char *Text : {
           "time;cpu;io-ops\r\n0,1;12,5;3\r\n0,2;100;0",
           "\xef\xbb\xbfTime\tCPU\tIO_Ops\r0.1\t12.5\t3\r0.2\t100\t0\r",
           "CPU of run 1\n\n,,\ntime, cpu, io ops,\n\n0.1, 12.5, "
           "3,\n.2,1e2,0\n",
           "2024 results\ntime,cpu,io-ops\n0.1,12.5,3\n0.2,100,0\n",
           "\"io-ops\",cpu,time,note\n3,\"12,5\",\"0,1\",\"a, "
           "b\"\n0,100,\"0,2\",\n",
           "12.5;3\r\r\n100;0\r\r\n",
           "Run 1, Tuesday\n12,5;3\n\n100;0\n",
           "  12.5   3\n100 0\n",
       })
    EXPECT_EQ(parseText(Text, "cpu,io-ops").Values, Expected.Values) << Text;
}

TEST(Csv, ReportsLineNumberOfMalformedRow) {
  for (auto [Text, ExpectedPrefix] :
       std::vector<std::pair<const char *, const char *>>{
           {"1;2\r\r\n\r\r\n3\r\r\n", "run.csv:3: 1 values in a row of 2"},
           {"1;2\r\r3;x\r", "run.csv:3: 'x' in the column 'rss'"},
           {"x;2\n1;2\n", "run.csv:1: 'x' in the column 'cpu'"},
           {"1;2\n;2\n", "run.csv:2: '' in the column 'cpu'"},
           {"1;2\n1;nan\n", "run.csv:2: 'nan'"},
           {"1;2;3\n", "run.csv:1: 3 values"},
           {"1.5\t1,234\n", "run.csv:1: '1,234' has a ','"},
           {"cpu,CPU\n1,2\n", "run.csv:1: duplicate column 'cpu'"},
           {"time,cpu\n2,1\n1,1\n", "run.csv:3: the time decreases to 1"},
           {"time,cpu\n", "run.csv: no samples"},
           {"", "run.csv: no samples"},
       })
    EXPECT_TRUE(getParseError(Text, "cpu,rss").starts_with(ExpectedPrefix))
        << getParseError(Text, "cpu,rss");
  EXPECT_TRUE(getParseError("1;2\n").starts_with("run.csv:1: no header"));
}

TEST(Csv, RoundTripsProfiles) {
  std::mt19937 Rng(1);
  for (int Iteration = 0; Iteration < 50; ++Iteration) {
    Profile Run;
    for (int Row = 1 + Rng() % 20; Row > 0; --Row) {
      Run[Time].push_back((Run.getRowCount() + 1) / 8.0);
      Run[Cpu].push_back(Rng() % 1000 / 4.0);
      Run[IoBytes].push_back(Rng() * 1000.0);
    }
    EXPECT_EQ(parseText(toCsv(Run)).Values, Run.Values);
  }
}

TEST(Csv, ParsesOrRejectsCorruptedInput) {
  std::mt19937 Rng(2);
  constexpr std::string_view Replacements = ",;\t\"\r\n .-e0x";
  for (int Iteration = 0; Iteration < 3000; ++Iteration) {
    std::string Text = "time,cpu,rss\n0.1,5,7.5\n0.2,6,8\n";
    for (int Edit = 0; Edit < 3; ++Edit)
      Text[Rng() % Text.size()] = Replacements[Rng() % Replacements.size()];
    if (getParseError(Text) != "accepted")
      continue;
    Profile Run = parseText(Text);
    for (Column Metric : Run.getColumns())
      EXPECT_EQ(Run[Metric].size(), Run.getRowCount()) << Text;
  }
}

TEST(Profile, TotalWeightsLoadByInterval) {
  Profile Run = parseText("time,cpu,faults\n1,50,2\n1.5,200,3\n");
  EXPECT_DOUBLE_EQ(Run.getTotal(Cpu), 1.5);
  EXPECT_DOUBLE_EQ(Run.getTotal(PageFaults), 5);
}

TEST(RunDirectory, SortsFileNamesInNaturalOrder) {
  std::vector<fs::path> Names{"run10.csv", "10.csv", "Run9.csv", "2.csv"};
  std::ranges::sort(Names, isNaturallyLess);
  EXPECT_EQ(Names, (std::vector<fs::path>{"2.csv", "10.csv", "Run9.csv",
                                          "run10.csv"}));
}
