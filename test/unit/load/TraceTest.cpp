#include "TraceText.h"
#include "load/core/Random.h"
#include "load/core/Target.h"
#include "load/protocols/RedisCommands.h"
#include "load/synth/Anonymize.h"
#include "load/synth/Fidelity.h"
#include "load/synth/Generator.h"
#include "support/Error.h"

#include <algorithm>
#include <set>

using namespace fire;
using namespace fire::load;

TEST(Formats, RoundTripsArbitraryBytes) {
  Random Rng(1);
  for (int Iteration = 0; Iteration < 2000; ++Iteration) {
    std::vector<std::string> Tokens(1 + Rng.nextBelow(4));
    for (std::string &Token : Tokens)
      while (Rng.nextBelow(6))
        Token += Rng.nextBelow(2) ? "\\\"x] 0"[Rng.nextBelow(6)]
                                  : static_cast<char>(Rng.nextUint64());
    Record Original{findProtocol("redis"),
                    static_cast<int64_t>(Rng.nextBelow(2e15)),
                    3,
                    "[::1]:5",
                    {Tokens.begin(), Tokens.end()}};
    for (const char *Name : {"redis", "jsonl"}) {
      std::string Line;
      Record ParsedRecord;
      findFormat(Name).PrintRecord(Original, Line);
      ASSERT_TRUE(findFormat(Name).ParseLine(Line, ParsedRecord)) << Line;
      ASSERT_EQ(std::tie(ParsedRecord.Time, ParsedRecord.Database,
                         ParsedRecord.Client, ParsedRecord.Tokens),
                std::tie(Original.Time, Original.Database, Original.Client,
                         Original.Tokens));
    }
  }
}

static const std::string AccessLines[] = {
    R"(::1 - - [01/Jul/1995:00:00:01 -0400] "GET /a b" 200 -)",
    R"(h i a b [01/Jul/1995:09:30:01 +0530] "PUT /\"q HTTP/2.0" 404 7 "-" "x \"y\"")",
    R"(h - - [01/Jul/1995:04:00:01 +0000] "GET / HTTP/1.1" 200 1 "r" "a" 0.003)",
    R"(h - - [01/Jul/1995:04:00:01 +0000] "GET / HTTP/1.1" 200 1 "cut)"};

TEST(Formats, RoundTripsAccessLogLines) {
  for (const std::string &Line : AccessLines) {
    Record ParsedRecord;
    std::string Output;
    ASSERT_TRUE(findFormat("access-log").ParseLine(Line, ParsedRecord)) << Line;
    EXPECT_EQ(ParsedRecord.Time, 804'571'201'000'000);
    findFormat("access-log").PrintRecord(ParsedRecord, Output);
    EXPECT_EQ(Output, Line);
  }
}

TEST(Formats, ValidatesTimestampFields) {
  auto ParseTime = [](const char *Format, const std::string &Line) {
    Record ParsedRecord;
    return findFormat(Format).ParseLine(Line, ParsedRecord) ? ParsedRecord.Time
                                                            : -1;
  };
  auto ParseAccessLogTime = [&](const std::string &Timestamp) {
    return ParseTime("access-log",
                     "h - - [" + Timestamp + R"(] "GET /" 200 1)");
  };
  EXPECT_EQ(ParseAccessLogTime("01/Jan/1970:23:59:60 +0000"), 86'400'000'000);
  for (const char *InvalidInput :
       {"01/Jan/1970:24:00:00 +0000", "01/Jan/1970:00:60:00 +0000",
        "01/Jan/1970:00:00:61 +0000", "30/Feb/1990:00:00:00 +0000",
        "01/anF/1990:00:00:00 +0000", "01/Jan/1990:00:00:00 0000"})
    EXPECT_EQ(ParseAccessLogTime(InvalidInput), -1) << InvalidInput;
  EXPECT_EQ(ParseTime("redis", R"(2.5 [0 a] "PING")"), 2'500'000);
  auto ParseJsonTime = [&](const std::string &Fields) {
    return ParseTime("jsonl", R"({"operation":"PING",)" + Fields + "}");
  };
  EXPECT_EQ(ParseJsonTime(R"("time":0,"database":0)"), 0);
  for (const char *InvalidInput :
       {R"("time":-1)", R"("time":1e18)", R"("time":1,"database":-1)",
        R"("time":1,"database":1000000000)", R"("time":1,"protocol":"ftp")",
        R"("time":1,"target":{"hex":"f"})"})
    EXPECT_EQ(ParseJsonTime(InvalidInput), -1) << InvalidInput;
}

TEST(Formats, ParsesJsonNumberAsToken) {
  Record ParsedRecord;
  ASSERT_TRUE(findFormat("jsonl").ParseLine(
      R"({"time":1,"operation":"EXPIRE","target":"k","arguments":[30]})",
      ParsedRecord));
  EXPECT_EQ(ParsedRecord.Tokens,
            (std::vector<std::string_view>{"EXPIRE", "k", "30"}));
}

TEST(Redis, ClassifiesAdminSubcommandsAndScripts) {
  auto IsAdminCommand = [](const std::vector<std::string_view> &Tokens) {
    return (redis::classifyCommand(Tokens) & Admin) != 0;
  };
  EXPECT_TRUE(IsAdminCommand({"script", "FLUSH"}));
  EXPECT_FALSE(IsAdminCommand({"SCRIPT", "load", "return 1"}));
  EXPECT_TRUE(IsAdminCommand({"SCRIPT", "load", "redis.call('FLUSHALL')"}));
  EXPECT_TRUE(IsAdminCommand({"EVAL", "redis.call('flushdb')", "0"}));
  EXPECT_FALSE(IsAdminCommand({"EVAL", "return 1", "0", "flushdb"}));
  EXPECT_FALSE(IsAdminCommand({"SET", "flushall", "flushall"}));
  EXPECT_FALSE(IsAdminCommand({"EVAL"}));
}

TEST(Formats, RoundTripsRecordsFromCorruptedLines) {
  Random Rng(2);
  const std::pair<const char *, std::string> Samples[] = {
      {"access-log", AccessLines[1]},
      {"redis", R"(1.5 [0 a] "XREAD" "STREAMS" "\x00\\" "0")"},
      {"jsonl",
       R"({"time":1,"operation":"EVAL","arguments":["s",2,{"hex":"ff"}]})"}};
  for (int Iteration = 0; Iteration < 6000; ++Iteration) {
    auto [Name, Line] = Samples[Iteration % 3];
    Line.replace(Rng.nextBelow(Line.size()), Rng.nextBelow(3), Rng.nextBelow(2),
                 Line[Rng.nextBelow(Line.size())]);
    Record First, Second;
    std::string Output;
    if (!findFormat(Name).ParseLine(Line, First))
      continue;
    findFormat(Name).PrintRecord(First, Output);
    ASSERT_TRUE(findFormat(Name).ParseLine(Output, Second)) << Line;
    ASSERT_EQ(First.Tokens, Second.Tokens) << Line;
  }
}

/// Generates a trace whose clients create, read and delete keys, inside and
/// outside transactions.
static Trace generateRandomTrace(uint64_t Seed) {
  Random Rng(Seed);
  std::string Log;
  std::set<uint64_t> LiveKeys;
  double Time = 0;
  auto AppendLine = [&](uint64_t Client, const std::string &Tokens) {
    Log += fmt::format("{:.6f} [0 c{}] {}\n",
                       Time += Rng.nextExponential() / 1e3, Client, Tokens);
  };
  for (int Step = 0; Step < 1500; ++Step) {
    uint64_t Client = Rng.nextBelow(3), Count = Rng.nextBelow(8) ? 1 : 3;
    if (Count > 1) {
      AppendLine(Client, R"("MULTI")");
      AppendLine(3, R"("PING")");
    }
    for (uint64_t I = 0; I < Count; ++I) {
      uint64_t Key = Rng.nextBelow(1 + Rng.nextBelow(200));
      const char *Command = LiveKeys.insert(Key).second || !Rng.nextBelow(4)
                                ? "INCR"
                            : Rng.nextBelow(8) ? "GET"
                                               : "DEL";
      if (*Command == 'D')
        LiveKeys.erase(Key);
      AppendLine(Client, fmt::format(R"("{}" "{}")", Command, Key));
    }
    if (Count > 1)
      AppendLine(Client, R"("EXEC")");
  }
  return parseTraceText(Log);
}

static Trace synthesizeHeatmap(const Trace &Source,
                               const SynthOptions &Options) {
  Trace SyntheticTrace;
  synthesizeTrace(Source, "heatmap", Options, [&](const Record &EventRecord) {
    SyntheticTrace.addRecord(EventRecord);
  });
  return SyntheticTrace;
}

static void expectValidTrace(const Trace &SyntheticTrace) {
  std::set<std::string_view> LiveKeys;
  std::string_view TransactionClient;
  Record EventRecord;
  int64_t Time = 0;
  for (const Event &PackedEvent : SyntheticTrace.Events) {
    SyntheticTrace.unpackEvent(PackedEvent, EventRecord);
    ASSERT_LE(std::exchange(Time, EventRecord.Time), EventRecord.Time);
    ASSERT_TRUE(TransactionClient.empty() ||
                EventRecord.Client == TransactionClient);
    std::string_view Command = EventRecord.Tokens[0];
    if (Command == "MULTI" || Command == "EXEC") {
      ASSERT_EQ(TransactionClient.empty(), Command == "MULTI");
      TransactionClient = Command == "MULTI" ? EventRecord.Client : "";
    } else if (Command == "INCR") {
      LiveKeys.insert(EventRecord.Tokens[1]);
    } else if (Command == "GET") {
      ASSERT_TRUE(LiveKeys.contains(EventRecord.Tokens[1])) << "at " << Time;
    } else if (Command == "DEL") {
      LiveKeys.erase(EventRecord.Tokens[1]);
    }
  }
  EXPECT_TRUE(TransactionClient.empty());
}

TEST(Heatmap, PreservesLifecyclesAndTransactionsAtAnyDurationAndRate) {
  for (uint64_t Seed = 0; Seed < 24; ++Seed) {
    SCOPED_TRACE(Seed);
    Trace Source = generateRandomTrace(Seed);
    double DurationFactor = std::array{1.0, 0.4, 2.7}[Seed % 3],
           Rate = std::array{1.0, 0.3, 2.5, 2.0}[Seed / 3 % 4];
    int64_t Duration = DurationFactor * Source.getPeriod();
    Trace SyntheticTrace = synthesizeHeatmap(
        Source, {Source.getSpan() / 20, Duration, Seed >= 12, Rate, Seed});
    expectValidTrace(SyntheticTrace);
    EXPECT_NEAR(SyntheticTrace.Events.size() /
                    (Source.Events.size() * DurationFactor * Rate),
                1, 0.1);
    EXPECT_NEAR(1.0 * SyntheticTrace.getSpan() / Duration, 0.97, 0.0301);
  }
}

TEST(Heatmap, PreservesDistributionsAndRandomizesOrder) {
  Trace Source = generateRandomTrace(1);
  Trace First =
      synthesizeHeatmap(Source, {.Interval = Source.getSpan() / 10, .Seed = 1});
  Trace Second =
      synthesizeHeatmap(Source, {.Interval = Source.getSpan() / 10, .Seed = 2});
  Fidelity Metrics = measureFidelity({"", Source}, {"", First});
  EXPECT_EQ(std::tuple(Metrics.CommandV, Metrics.GapV, Metrics.KeyCoverage),
            std::tuple(0, 0, 1));
  size_t EqualCount = 0;
  Record FirstRecord, SecondRecord;
  for (size_t I = 0; I < Source.Events.size(); ++I) {
    First.unpackEvent(First.Events[I], FirstRecord);
    Second.unpackEvent(Second.Events.at(I), SecondRecord);
    EqualCount += FirstRecord.Tokens == SecondRecord.Tokens;
  }
  EXPECT_LT(EqualCount, Source.Events.size() / 10);
}

TEST(Heatmap, DropsIncompleteTransaction) {
  Trace Source =
      parseTraceText("1 [0 a] \"PING\"\n2 [0 a] \"MULTI\"\n3 [0 b] \"PING\"\n");
  EXPECT_EQ(
      synthesizeHeatmap(Source, {.Interval = 9'000'000}).Operations.size(), 1U);
}

TEST(Fidelity, ComputesCramersVOfReferenceTables) {
  EXPECT_NEAR(computeCramersV({30, 10}, {20, 40}), std::sqrt(1.0 / 6), 1e-12);
  EXPECT_DOUBLE_EQ(computeCramersV({5, 0}, {0, 7}), 1);
  EXPECT_EQ(computeCramersV({1, 2, 0}, {10, 20, 0}), 0);
}

TEST(Fidelity, CountsCommandsKeysAndGaps) {
  TraceStatistics Statistics(
      "", parseTraceText(
              "OK\n \t1 [0 a] \"get\" \"x\"\n1.001 [0 a] \"GET\" \"y\"\t\n"
              "1.001 [0 a] \"SET\" \"y\" \"1\"\n1.011 [0 a] \"GET\" \"y\""));
  EXPECT_EQ(Statistics.CommandCounts,
            (std::map<std::string, double>{{"GET", 3}, {"SET", 1}}));
  EXPECT_EQ(Statistics.KeyFrequencies, (std::vector<uint64_t>{3, 1}));
  EXPECT_EQ(Statistics.Gaps, (std::vector<int64_t>{1000, 10000}));
  std::vector<double> Edges = computeGapBinEdges({&Statistics});
  EXPECT_EQ(std::pair(Edges.front(), Edges.back()), std::pair(1e3, 1e4));
  Fidelity DisjointMetrics = measureFidelity(
      Statistics, {"", parseTraceText("1 [0 a] \"DEL\" \"x\"")});
  EXPECT_EQ(std::tie(DisjointMetrics.CommandV, DisjointMetrics.GapV,
                     DisjointMetrics.KeyCoverage),
            std::tuple(1, 1, 0.5));
}

TEST(Fidelity, EstimatesPowerLawExponent) {
  TraceStatistics Statistics("", parseTraceText("1 [0 a] \"PING\""));
  Random Rng(1);
  std::multiset<uint64_t> Counts;
  while (Counts.size() < 20'000)
    Counts.insert(
        std::llround(5.5 * std::pow(1 - Rng.nextUniform(), -1 / 1.5)));
  Statistics.KeyFrequencies.assign(Counts.rbegin(), Counts.rend());
  EXPECT_NEAR(measureFidelity(Statistics, Statistics).Alpha, 2.5, 0.05);
}

TEST(Pseudonyms, AreConsistentAndDistinct) {
  Pseudonyms PseudonymMap;
  std::set<std::string> UniquePseudonyms;
  for (int I = 0; I < 3000; ++I)
    for (const std::string &Text : {std::to_string(I), fmt::format("k{}", I)}) {
      std::string Pseudonym(PseudonymMap.getPseudonym(Text));
      ASSERT_TRUE(UniquePseudonyms.insert(Pseudonym).second);
      ASSERT_EQ(PseudonymMap.getPseudonym(Text), Pseudonym);
      // Numeric input gets a numeric pseudonym, so that commands such as INCR
      // still work.
      ASSERT_TRUE(
          std::ranges::all_of(Pseudonym, Text[0] == 'k' ? islower : isdigit))
          << Pseudonym;
    }
  EXPECT_EQ(PseudonymMap.getPseudonym("a long value").size(), 12U);
}

TEST(Formats, RejectsNewlineInClientName) {
  for (const char *Text : {"1 [0 a] \"PING\"\n2 [0 a\rb] \"PING\"\n",
                           R"({"time":1,"client":"a\nb","operation":"PING"})"
                           "\n"
                           R"({"time":2,"operation":"PING"})"}) {
    Trace ParsedRecord = parseTraceText(Text);
    EXPECT_EQ(ParsedRecord.Events.size(), 1U);
    EXPECT_EQ(ParsedRecord.Warnings.size(), 1U);
  }
}

TEST(Target, ParsesUrls) {
  Target ParsedTarget = Target::parseUrl("REDISS://me:p%2Fw@[::1]:7000/2/");
  EXPECT_EQ(std::tie(ParsedTarget.UseTls, ParsedTarget.User,
                     ParsedTarget.Password, ParsedTarget.Host,
                     ParsedTarget.Port, ParsedTarget.Path, ParsedTarget.Name),
            std::tuple(true, "me", "p/w", "::1", 7000, "/2",
                       "rediss://[::1]:7000/2"));
  EXPECT_EQ(Target::parseUrl("old=https://localhost").Port, 443);
  for (const char *InvalidInput :
       {"localhost:80", "ftp://a", "http://", "http://a:0", "http://a:99999",
        "redis://:p/w@a"})
    EXPECT_THROW(Target::parseUrl(InvalidInput), Error) << InvalidInput;
}
