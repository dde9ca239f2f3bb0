#include "load/results/Json.h"

#include "load/synth/Fidelity.h"
#include "monitor/Csv.h"
#include "support/Error.h"

#include <nlohmann/json.hpp>

namespace fire::load {

using nlohmann::json;

// Buckets are stored as (index, count) pairs because most are empty.
static void to_json(json &Output, const Histogram &Value) {
  std::vector<uint64_t> Numbers = {Value.Sum, Value.Max};
  for (size_t I = 0; I < Value.BucketCounts.size(); ++I)
    if (Value.BucketCounts[I])
      Numbers.insert(Numbers.end(), {I, Value.BucketCounts[I]});
  Output = Numbers;
}

static void from_json(const json &Input, Histogram &Value) {
  Value = {.Sum = Input.at(0), .Max = Input.at(1)};
  for (size_t I = 2; I < Input.size(); I += 2) {
    size_t Bucket = Input.at(I);
    if (Bucket < Value.BucketCounts.size() || Bucket >= Histogram::MaxBuckets)
      throwError(
          "invalid histogram: bucket index {} is out of order or not below {}",
          Bucket, Histogram::MaxBuckets);
    Value.BucketCounts.resize(Bucket);
    Value.SampleCount += Value.BucketCounts.emplace_back(Input.at(I + 1));
  }
}

// These keys are part of the stored format, independent of the member names.
static void visitFields(RequestStatistics &Value, auto Visit) {
  Visit("Sent", Value.SentCount);
  Visit("Succeeded", Value.SuccessCount);
  Visit("Errors", Value.ErrorCount);
  Visit("Abandoned", Value.AbandonedCount);
  Visit("Digest", Value.Digest);
  Visit("Latency", Value.Latency);
}

static void visitFields(LoadChange &Value, auto Visit) {
  Visit("Since", Value.BaselineStart);
  Visit("At", Value.RampStart);
  Visit("Reached", Value.RampEnd);
  Visit("Until", Value.HoldEnd);
  Visit("From", Value.OldLevel);
  Visit("To", Value.NewLevel);
}

static void visitFields(Plan &Value, auto Visit) {
  Visit("Name", Value.Name);
  Visit("Hash", Value.Hash);
  Visit("ShardCount", Value.ShardCount);
  Visit("Unit", Value.Unit);
  Visit("Duration", Value.Duration);
  Visit("Times", Value.Times);
  Visit("Levels", Value.Levels);
  Visit("Changes", Value.Changes);
}

static void visitFields(Run &Value, auto Visit) {
  Visit("Target", Value.Target);
  Visit("Replication", Value.Replication);
  Visit("Shards", Value.Shards);
  Visit("Width", Value.SliceWidth);
  Visit("Timeline", Value.Timeline);
  Visit("Operations", Value.Operations);
  Visit("Errors", Value.Errors);
  Visit("Skipped", Value.SkippedByKind);
  Visit("Examples", Value.ErrorExamples);
  Visit("Lost", Value.LostCount);
  Visit("Queued", Value.QueuedCount);
  Visit("StillBlocked", Value.BlockedCount);
  Visit("Connections", Value.ConnectionCount);
  Visit("Visits", Value.VisitCount);
  Visit("Lateness", Value.Lateness);
  Visit("Elapsed", Value.Elapsed);
  Visit("Cpu", Value.CpuTime);
  Visit("Failure", Value.FailureReason);
}

template <class T>
concept StoredStruct =
    std::same_as<T, RequestStatistics> || std::same_as<T, LoadChange> ||
    std::same_as<T, Plan> || std::same_as<T, Run>;

template <StoredStruct T> static void to_json(json &Object, const T &Value) {
  visitFields(const_cast<T &>(Value),
              [&](const char *Key, const auto &Field) { Object[Key] = Field; });
}

template <StoredStruct T> static void from_json(const json &Object, T &Value) {
  visitFields(Value, [&](const char *Key, auto &Field) {
    Object.at(Key).get_to(Field);
  });
}

static std::string serializeJson(const json &Document) {
  return Document.dump(-1, ' ', true, json::error_handler_t::replace) + '\n';
}

static json percentilesToJson(const Histogram &Durations) {
  json Output;
  Output["mean"] = Durations.getMean();
  for (auto [Name, Percent] : {std::pair("p50", 50.0),
                               {"p90", 90},
                               {"p99", 99},
                               {"p999", 99.9},
                               {"max", 100}})
    Output[Name] = Durations.getPercentile(Percent);
  return Output;
}

static json statisticsToJson(const RequestStatistics &Statistics) {
  json Output;
  Output["sent"] = Statistics.SentCount;
  Output["succeeded"] = Statistics.SuccessCount;
  Output["errors"] = Statistics.ErrorCount;
  Output["abandoned"] = Statistics.AbandonedCount;
  Output["digest"] = fmt::format("{:016x}", Statistics.Digest);
  Output["latency_ms"] = percentilesToJson(Statistics.Latency);
  return Output;
}

static json responseToJson(const MetricResponse &Measurement) {
  const StepResponse &Response = Measurement.Response;
  json Output;
  Output["metric"] = Measurement.Metric;
  Output["verdict"] = getVerdictName(Response.Outcome);
  for (auto [Name, Value] : {std::pair("at", Measurement.Change.RampStart),
                             {"from", Measurement.Change.OldLevel},
                             {"to", Measurement.Change.NewLevel},
                             {"before", Response.InitialValue},
                             {"after", Response.FinalValue},
                             {"gain", Response.Gain},
                             {"overshoot", Response.Overshoot},
                             {"settling_time", Response.SettlingTime},
                             {"tolerance", Response.Tolerance}})
    Output[Name] = Value;
  return Output;
}

static json runToJson(const Run &Result) {
  json Output = statisticsToJson(Result.computeTotal());
  for (auto [Name, Value] : {std::pair("lost", Result.LostCount),
                             {"still_blocked", Result.BlockedCount},
                             {"connections", Result.ConnectionCount},
                             {"visits", Result.VisitCount}})
    Output[Name] = Value;
  uint64_t SkippedCount = 0;
  for (const auto &[Kind, Count] : Result.SkippedByKind)
    SkippedCount += Count;
  Output["skipped"] = SkippedCount;
  Output["skipped_by_kind"] = Result.SkippedByKind;
  Output["errors_by_kind"] = Result.Errors;
  Output["lateness_ms"] = percentilesToJson(Result.Lateness);
  Output["seconds"] = Result.Elapsed / 1e9;
  Output["cpu_seconds"] = Result.CpuTime / 1e9;
  Output["operations"] = json::object();
  for (const auto &[Name, Statistics] : Result.Operations)
    Output["operations"][Name] = statisticsToJson(Statistics);
  return Output;
}

std::string toJson(const Results &LoadResults,
                   const std::vector<Summary> &Summaries) {
  Run CombinedRun{.SliceWidth = 1,
                  .SkippedByKind = LoadResults.Runs.empty()
                                       ? LoadResults.LoadPlan.SkippedByKind
                                       : CountMap()};
  json Targets = json::array(), Runs = json::array();
  for (const Summary &TargetSummary : Summaries) {
    Nanos Elapsed = CombinedRun.Elapsed + TargetSummary.Aggregate.Elapsed;
    CombinedRun.merge(TargetSummary.Aggregate);
    CombinedRun.Elapsed = Elapsed;
    json &Output = Targets.emplace_back(runToJson(TargetSummary.Aggregate));
    Output["target"] = TargetSummary.Target;
    Output["replications"] = TargetSummary.ReplicationCount;
    Output["warnings"] = TargetSummary.Warnings;
    Output["timeline"]["time"] = TargetSummary.Times;
    for (const MetricSeries &Series : TargetSummary.Metrics) {
      Output["timeline"][Series.Name] = Series.Mean;
      if (!Series.Margin.empty())
        Output["timeline"][Series.Name + "_margin"] = Series.Margin;
    }
    Output["changes"] = json::array();
    for (const MetricResponse &Measurement : TargetSummary.Responses)
      Output["changes"].push_back(responseToJson(Measurement));
  }
  for (const Run &Result : LoadResults.Runs)
    Runs.emplace_back(Result)["Resources"] =
        Result.Resources.getRowCount() ? monitor::toCsv(Result.Resources) : "";
  json Output = runToJson(CombinedRun);
  Output["format"] = 1;
  Output["plan"]["unit"] = LoadResults.LoadPlan.Unit;
  Output["plan"]["time"] = LoadResults.LoadPlan.Times;
  Output["plan"]["load"] = LoadResults.LoadPlan.Levels;
  Output["targets"] = std::move(Targets);
  Output["raw"]["Plan"] = LoadResults.LoadPlan;
  Output["raw"]["Runs"] = std::move(Runs);
  return serializeJson(Output);
}

static void addStoredResults(Results &MergedResults, const std::string &File,
                             const std::string &Text) {
  json Document = json::parse(Text);
  const json &RawResults = Document.at("raw");
  Plan LoadPlan = RawResults.at("Plan");
  if (MergedResults.Runs.empty())
    MergedResults.LoadPlan = LoadPlan;
  if (LoadPlan.Hash != MergedResults.LoadPlan.Hash ||
      LoadPlan.ShardCount != MergedResults.LoadPlan.ShardCount)
    throwError("its plan differs from that of the preceding files; --merge "
               "requires the same trace or scenario, --seed, --speed, "
               "--interval and shard count");
  if (RawResults.at("Runs").empty())
    throwError(
        "'raw.Runs' is empty; --merge requires at least one run in each file");
  auto ParseRun = [&](const json &StoredRun) {
    Run ParsedRun = StoredRun.get<Run>();
    // A slice width only changes by doubling, so one must divide the other.
    Nanos ReferenceWidth = MergedResults.Runs.empty()
                               ? ParsedRun.SliceWidth
                               : MergedResults.Runs[0].SliceWidth;
    if (ParsedRun.SliceWidth <= 0 ||
        std::max(ParsedRun.SliceWidth, ReferenceWidth) %
            std::min(ParsedRun.SliceWidth, ReferenceWidth) ||
        LoadPlan.Times.size() != LoadPlan.Levels.size())
      throwError("invalid timeline: slice width {} ns (expected a positive "
                 "multiple or divisor of {} ns), {} plan times for {} levels",
                 ParsedRun.SliceWidth, ReferenceWidth, LoadPlan.Times.size(),
                 LoadPlan.Levels.size());
    if (std::string Csv = StoredRun.at("Resources"); !Csv.empty())
      ParsedRun.Resources = monitor::parseCsv(Csv, File);
    return ParsedRun;
  };
  for (const json &StoredRun : RawResults.at("Runs"))
    MergedResults.addRun(ParseRun(StoredRun));
}

Results mergeResults(const std::vector<std::string> &Files) {
  Results MergedResults;
  for (const std::string &File : Files) {
    std::string Text = readFile(File, 1 << 30);
    try {
      addStoredResults(MergedResults, File, Text);
    } catch (const json::exception &Failure) {
      throwError("{}: not valid `fire load --json` output: {}", File,
                 Failure.what());
    } catch (const Error &Failure) {
      throwError("{}: {}", File, Failure.what());
    }
  }
  if (std::string MissingShard = MergedResults.findMissingShard();
      !MissingShard.empty())
    throwError("--merge requires every shard, but {} is missing", MissingShard);
  return MergedResults;
}

std::string toJson(const std::vector<TraceStatistics> &Traces) {
  json Output;
  Output["format"] = 1;
  for (const TraceStatistics &Statistics : Traces) {
    Fidelity Metrics = measureFidelity(Traces[0], Statistics);
    json &Entry = Output["traces"].emplace_back();
    Entry["name"] = Statistics.Name;
    Entry["events"] = Statistics.Times.size();
    Entry["keys"] = Statistics.KeyFrequencies.size();
    Entry["commands"] = Statistics.CommandCounts;
    for (auto [Name, Value] :
         {std::pair("seconds", Statistics.Times.back() / 1e6),
          {"command_v", Metrics.CommandV},
          {"gap_v", Metrics.GapV},
          {"alpha", Metrics.Alpha},
          {"keys_kept", Metrics.KeyCoverage}})
      Entry[Name] = Value;
    Output["xmin"] = Metrics.XMin;
  }
  for (const char *Name : {"command_v", "gap_v", "keys_kept"})
    Output[Name] = Output["traces"][1][Name];
  return serializeJson(Output);
}

} // namespace fire::load
