#include "results/Store.h"

#include "results/Query.h"
#include "results/Redaction.h"
#include "support/Text.h"

#include <unistd.h>

namespace fire {

void Store::runTransaction(const std::function<void()> &Callback) {
  if (!sqlite3_get_autocommit(Connection->getHandle()))
    return Callback();
  translateErrors([&] {
    SQLite::Transaction Transaction(*Connection);
    Callback();
    Transaction.commit();
  });
}

std::map<std::string, std::string>
Store::getMetadataByPrefix(const std::string &Prefix) const {
  return translateErrors([&] {
    auto &Row = bindParameters(
        prepareStatement("SELECT substr(name, length(?1) + 1), value FROM "
                         "facts WHERE instr(name, ?1) = 1"),
        Prefix);
    std::map<std::string, std::string> Entries;
    while (Row.executeStep())
      Entries[Row.getColumn(0).getString()] = Row.getColumn(1).getString();
    return Entries;
  });
}

std::string Store::getMetadata(const std::string &Name) const {
  return getMetadataByPrefix(Name)[""];
}

void Store::setMetadata(const std::string &Name, const std::string &Value) {
  translateErrors([&] {
    bindParameters(prepareStatement("REPLACE INTO facts VALUES(?,?)"), Name,
                   Value)
        .exec();
  });
}

void Store::deleteMetadataByPrefix(const std::string &Prefix) {
  translateErrors([&] {
    bindParameters(
        prepareStatement("DELETE FROM facts WHERE instr(name, ?) = 1"), Prefix)
        .exec();
  });
}

void Store::setOmissions(const std::vector<UnanalyzedFile> &UnanalyzedFiles,
                         const std::vector<FilterCount> &Filters) {
  deleteMetadataByPrefix(UnanalyzedPrefix);
  deleteMetadataByPrefix(FilteredPrefix);
  for (size_t Index = 0; Index < UnanalyzedFiles.size(); ++Index)
    setMetadata(fmt::format("{}{} {}", UnanalyzedPrefix,
                            UnanalyzedFiles[Index].File, Index),
                UnanalyzedFiles[Index].Reason);
  for (const auto &[Filter, Count, Unit] : Filters)
    setMetadata(fmt::format("{}{} {}", FilteredPrefix, Filter, Unit),
                std::to_string(Count));
}

void Store::setSources(const std::map<std::string, std::string> &Files) {
  deleteMetadataByPrefix("source ");
  translateErrors([&] {
    for (const std::string &Name : listSourceFiles())
      if (auto It = Files.find(Name);
          It == Files.end() || getSource(Name) != It->second)
        bindParameters(prepareStatement("DELETE FROM retained WHERE file = ?"),
                       Name)
            .exec();
    Connection->exec("DELETE FROM sources");
    for (const auto &[Name, Text] : Files)
      bindParameters(prepareStatement("INSERT INTO sources VALUES(?,?)"), Name,
                     Text)
          .exec();
  });
}

std::vector<std::string> Store::listSourceFiles() const {
  return translateErrors([&] {
    std::vector<std::string> Names;
    for (auto &Row = prepareStatement(
             "SELECT file FROM plan UNION SELECT file FROM retained");
         Row.executeStep();)
      Names.push_back(Row.getColumn(0).getString());
    return Names;
  });
}

std::optional<std::string> Store::getSource(const std::string &Name) const {
  std::optional<std::string> Text;
  translateErrors([&] {
    for (auto &Row = bindParameters(
             prepareStatement("SELECT text FROM sources WHERE file = ?"), Name);
         Row.executeStep();)
      Text = Row.getColumn(0).getString();
  });
  if (Text)
    return Text;
  // Format 1 stored only a hash; use the project's file if it matches.
  std::string Hash = getMetadata("source " + Name);
  fs::path SourcePath = fs::path(getMetadata("root")) / Name;
  if (Hash.empty() || access(SourcePath.c_str(), R_OK) ||
      !fs::is_regular_file(SourcePath))
    return {};
  Text = readFile(SourcePath);
  return makeId(*Text) == Hash ? Text : std::nullopt;
}

void Store::clearPlan() {
  translateErrors([&] {
    Connection->exec(
        "REPLACE INTO retained SELECT * FROM plan; DELETE FROM plan");
  });
}

void Store::addToPlan(const std::string &Id, const Fault &PlannedFault,
                      const std::string &Workload) {
  const Site &FaultSite = PlannedFault.getSite();
  translateErrors([&] {
    bindParameters(
        prepareStatement(
            "INSERT INTO plan VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
        Id, PlannedFault.Id, Workload, getKindName(FaultSite.Kind),
        PlannedFault.Model, FaultSite.File, FaultSite.Function, FaultSite.Line,
        FaultSite.Column, FaultSite.EndLine, FaultSite.EndColumn,
        PlannedFault.Description, FaultSite.OriginalText, FaultSite.MutatedText,
        int64_t(PlannedFault.Parts[0].RuntimeFault.Trigger.FirstHit),
        FaultSite.Patch)
        .exec();
    discardRetained({PlannedFault.Id, Workload});
    bindParameters(prepareStatement("DELETE FROM edits WHERE fault = ?"),
                   PlannedFault.Id)
        .exec();
    for (const Edit &SourceEdit : FaultSite.Edits)
      bindParameters(
          prepareStatement("INSERT OR IGNORE INTO edits VALUES(?,?,?,?)"),
          PlannedFault.Id, SourceEdit.Begin, SourceEdit.End, SourceEdit.Text)
          .exec();
  });
}

uint64_t Store::countPendingExperiments() const {
  return translateErrors([&] {
    return Connection
        ->execAndGet(
            "SELECT count(*) FROM plan LEFT JOIN verdicts USING(fault, "
            "workload) WHERE outcome IS NULL OR outcome = 'error'")
        .getInt64();
  });
}

void Store::saveResult(const ExperimentKey &Key,
                       const ExperimentResult &Result) {
  const Verdict &FinalVerdict = Result.FinalVerdict;
  translateErrors([&] {
    bindParameters(
        prepareStatement(
            "REPLACE INTO verdicts VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
        Key.first, Key.second, getOutcomeName(FinalVerdict.Result),
        FinalVerdict.CaughtBy, redactSecrets(FinalVerdict.Reason),
        int64_t(FinalVerdict.Hits), int64_t(FinalVerdict.Injections),
        FinalVerdict.Injected, FinalVerdict.Seconds, Result.CatchingTest,
        int(Result.RanAllTests), redactSecrets(FinalVerdict.Output),
        int64_t(FinalVerdict.ProfiledRuns), int(FinalVerdict.IsUndecided),
        FinalVerdict.RecoverySeconds, encodeTimeline(FinalVerdict.TimeSeries))
        .exec();
  });
}

void Store::saveControl(const Control &Result) {
  const Verdict &FinalVerdict = Result.FinalVerdict;
  translateErrors([&] {
    bindParameters(
        prepareStatement("REPLACE INTO controls VALUES(?,?,?,?,?,?,?)"),
        Result.Workload, int(Result.IsPlainBuild), getMetadata("shard"),
        getOutcomeName(FinalVerdict.Result), redactSecrets(FinalVerdict.Reason),
        int64_t(FinalVerdict.ProfiledRuns), int(FinalVerdict.IsUndecided))
        .exec();
  });
}

void Store::deleteControls() {
  translateErrors([&] { Connection->exec("DELETE FROM controls"); });
}

void Store::deleteResult(const ExperimentKey &Key) {
  translateErrors([&] {
    bindParameters(prepareStatement(
                       "DELETE FROM verdicts WHERE fault = ? AND workload = ?"),
                   Key.first, Key.second)
        .exec();
  });
}

void Store::mergeStores(const std::vector<Store> &Shards) {
  // These verdicts do not come from one build, so they are never reused.
  Connection->exec(
      "DELETE FROM retained; DELETE FROM inputs; DELETE FROM origins");
  for (const Store &Shard : Shards)
    fs::permissions(File, fs::status(File).permissions() &
                              (fs::status(Shard.File).permissions() |
                               fs::perms::owner_all));
  for (std::string Table : TableNames) {
    Connection->exec("DELETE FROM " + Table);
    for (const Store &Shard : Shards) {
      // A shard may contain verdicts that are not in its current plan.
      auto &Row = Shard.prepareStatement(
          Table == "verdicts" ? "SELECT verdicts.* FROM plan JOIN "
                                "verdicts USING(fault, workload)"
                              : "SELECT * FROM " + Table);
      std::string Placeholders = "?";
      for (int I = 1; I < Row.getColumnCount(); ++I)
        Placeholders += ",?";
      while (Row.executeStep()) {
        auto &Insert = prepareStatement(fmt::format(
            "INSERT OR IGNORE INTO {} VALUES({})", Table, Placeholders));
        // Column affinity converts the text back to its original type.
        for (int I = 0; I < Row.getColumnCount(); ++I)
          Insert.bind(I + 1, Row.getColumn(I).getString());
        Insert.exec();
      }
    }
  }
}

} // namespace fire
