// The Store methods that read verdicts.
#include "results/Query.h"
#include "support/Text.h"

#include <algorithm>

namespace fire {

static constexpr const char *AllExperiments =
    "(SELECT * FROM plan UNION ALL SELECT * FROM retained)";

static Outcome readOutcome(const std::string &Name) {
  const auto *It = std::ranges::find(OutcomeNames, Name);
  if (It == OutcomeNames.end())
    throw SQLite::Exception("unknown outcome '" + Name + "'", SQLITE_CORRUPT);
  return Outcome(It - OutcomeNames.begin());
}

void Store::forEachCachedResult(
    const std::function<void(const ExperimentKey &, CachedResult)> &Visitor)
    const {
  translateErrors([&] {
    auto &Row =
        prepareStatement("SELECT fault, workload, outcome, caught_by, test, "
                         "ran_all, inputs, fault_hash FROM verdicts LEFT JOIN "
                         "origins USING(fault, workload)");
    auto ReadText = [&](int I) { return Row.getColumn(I).getString(); };
    while (Row.executeStep())
      Visitor({ReadText(0), ReadText(1)},
              {readOutcome(ReadText(2)), ReadText(3), ReadText(4),
               Row.getColumn(5).getInt() != 0, Row.getColumn(6).getInt64(),
               uint64_t(Row.getColumn(7).getInt64())});
  });
}

static Timeline readTimeline(const std::string &Text) {
  std::optional<Timeline> Decoded = decodeTimeline(Text);
  if (!Decoded)
    throw SQLite::Exception("cannot decode the curves column", SQLITE_CORRUPT);
  return std::move(*Decoded);
}

std::vector<Edit> Store::loadEdits(const std::string &FaultId) const {
  std::vector<Edit> Edits;
  for (auto &Row = bindParameters(
           prepareStatement("SELECT start, stop, replacement FROM edits "
                            "WHERE fault = ? ORDER BY rowid"),
           FaultId);
       Row.executeStep();)
    Edits.push_back({Row.getColumn(0).getUInt(), Row.getColumn(1).getUInt(),
                     Row.getColumn(2).getString()});
  return Edits;
}

std::vector<Experiment> Store::selectExperiments(const char *Table,
                                                 const std::string &Condition,
                                                 const std::string &Value,
                                                 bool IncludeDetails) const {
  return translateErrors([&] {
    auto &Row = prepareStatement(fmt::format(
        "SELECT id, fault, workload, kind, model, file, function, line, col, "
        "end_line, end_col, change, old, new, outcome, caught_by, reason, "
        "hits, injections, injected, {}, seconds, profiled, undecided, "
        "recovery, {} FROM {} JOIN verdicts USING(fault, workload) "
        "WHERE {} ORDER BY file, line, col, model, length(change), "
        "change, fault, workload",
        IncludeDetails ? "output" : "''",
        IncludeDetails ? "curves, patch" : "'', ''", Table, Condition));
    Row.bind(1, Value);
    std::vector<Experiment> Experiments;
    if (Value.empty())
      Experiments.reserve(
          Connection->execAndGet("SELECT count(*) FROM plan").getInt64());
    while (Row.executeStep()) {
      int ColumnIndex = 0;
      auto ReadText = [&] { return Row.getColumn(ColumnIndex++).getString(); };
      auto ReadUnsigned = [&] {
        return Row.getColumn(ColumnIndex++).getUInt();
      };
      auto ReadCount = [&] {
        return uint64_t(Row.getColumn(ColumnIndex++).getInt64());
      };
      Experiments.push_back(
          {ReadText(),
           ReadText(),
           ReadText(),
           ReadText(),
           ReadText(),
           ReadText(),
           ReadText(),
           ReadUnsigned(),
           ReadUnsigned(),
           ReadUnsigned(),
           ReadUnsigned(),
           ReadText(),
           ReadText(),
           ReadText(),
           Verdict{readOutcome(ReadText()), ReadText(), ReadText(), ReadCount(),
                   ReadCount(), ReadText(), ReadText(),
                   Row.getColumn(ColumnIndex++).getDouble(), ReadCount(),
                   ReadCount() != 0, Row.getColumn(ColumnIndex++).getDouble(),
                   readTimeline(ReadText())},
           {},
           ReadText()});
      if (IncludeDetails)
        Experiments.back().Edits = loadEdits(Experiments.back().FaultId);
    }
    return Experiments;
  });
}

std::vector<Control> Store::loadControls() const {
  return translateErrors([&] {
    auto &Row = prepareStatement(
        "SELECT * FROM controls ORDER BY plain DESC, shard, workload");
    std::vector<Control> Controls;
    auto ReadText = [&](int I) { return Row.getColumn(I).getString(); };
    auto ReadCount = [&](int I) { return Row.getColumn(I).getUInt(); };
    while (Row.executeStep())
      Controls.push_back({ReadText(0),
                          ReadCount(1) != 0,
                          {.Result = readOutcome(ReadText(3)),
                           .Reason = ReadText(4),
                           .ProfiledRuns = ReadCount(5),
                           .IsUndecided = ReadCount(6) != 0},
                          ReadText(2)});
    return Controls;
  });
}

Results Store::loadResults(bool IncludeDetails) const {
  auto ReadNumber = [&](const char *Name) {
    return uint64_t(strtoull(getMetadata(Name).c_str(), nullptr, 10));
  };
  if (getMetadata("root").empty())
    throwError("{}: no campaign in this directory has completed its golden run",
               File.parent_path().string());
  Results LoadedResults{
      .Root = getMetadata("root"),
      .Experiments = selectExperiments("plan", "?1 = ''", "", IncludeDetails),
      .PlannedCount = ReadNumber("planned"),
      .Population = ReadNumber("population"),
      .Shard = getMetadata("shard"),
      .SkippedSites = ReadNumber("skipped"),
      .Notes = splitList(getMetadata("notes"), '\n'),
      .Controls = loadControls(),
      .Directory = File.parent_path()};
  LoadedResults.Failure = getMetadata("failure");
  LoadedResults.ReusedCount = ReadNumber("reused");
  for (const auto &[Key, Reason] : getMetadataByPrefix(UnanalyzedPrefix))
    LoadedResults.UnanalyzedFiles.push_back(
        {Key.substr(0, Key.rfind(' ')), Reason});
  for (const auto &[Key, Count] : getMetadataByPrefix(FilteredPrefix))
    LoadedResults.Filters.push_back({Key.substr(0, Key.rfind(' ')),
                                     strtoull(Count.c_str(), nullptr, 10),
                                     Key.substr(Key.rfind(' ') + 1)});
  if (IncludeDetails)
    for (std::span<const Experiment> FileExperiments :
         splitByFile(LoadedResults))
      if (std::optional<std::string> Text = getSource(FileExperiments[0].File))
        LoadedResults.Sources[FileExperiments[0].File] = std::move(*Text);
  return LoadedResults;
}

std::vector<Experiment> Store::findExperiments(const std::string &Id) const {
  std::vector<Experiment> Matches = selectExperiments(
      AllExperiments, "instr(id, ?1) = 1 OR instr(fault, ?1) = 1",
      toLowerCase(Id), true);
  if (Matches.empty()) {
    std::vector<std::string> Ids;
    for (const Experiment &Candidate :
         selectExperiments(AllExperiments, "?1 = ''", "", false))
      Ids.push_back(Candidate.Id);
    throwError("no finished experiment has the id '{}'{}", Id,
               formatSuggestion(Id, Ids));
  }
  for (const Experiment &Candidate : Matches)
    if (Candidate.FaultId != Matches[0].FaultId)
      throwError("id prefix '{}' is ambiguous: it could be {} or {}; use a "
                 "longer prefix",
                 Id, Matches[0].Id, Candidate.Id);
  return Matches;
}

uint64_t Store::getTriggerHit(const Experiment &Record) const {
  return translateErrors([&] {
    uint64_t Hit = 0;
    for (auto &Row = bindParameters(
             prepareStatement(fmt::format("SELECT hit FROM {} WHERE id = ?",
                                          AllExperiments)),
             Record.Id);
         Row.executeStep();)
      Hit = Row.getColumn(0).getInt64();
    return Hit;
  });
}

} // namespace fire
