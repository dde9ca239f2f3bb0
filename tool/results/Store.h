// Stores a campaign's results in one SQLite file. The plan lists the campaign's
// experiments; verdicts are stored separately so that later plans can reuse
// them. An experiment that leaves the plan is retained while its verdict is
// valid.
#pragma once

#include "faults/Fault.h"
#include "results/Results.h"

#include <map>
#include <memory>

namespace SQLite {
class Database;
class Statement;
} // namespace SQLite

namespace fire {

/// The fields of a stored verdict that determine whether it is still valid.
struct CachedResult {
  Outcome Result = Outcome::Error;
  std::string CaughtBy, CatchingTest;
  bool RanAllTests = false;
  int64_t InputsId = 0; ///< 0 if its inputs are not recorded.
  uint64_t FaultHash = 0;
};

/// A fault's id and a workload's name.
using ExperimentKey = std::pair<std::string, std::string>;

/// Not thread-safe. Methods throw Error.
class Store {
public:
  /// Throws if the store is missing, corrupt or has a newer format, and leaves
  /// it unmodified.
  static Store openForReading(const fs::path &Directory);
  /// Like openForReading(), but creates a missing store and locks out other
  /// writers.
  static Store openForWriting(const fs::path &Directory);
  Store(Store &&) noexcept;
  ~Store();

  /// Runs \p Callback in one transaction, or as part of the current one.
  void runTransaction(const std::function<void()> &Callback);

  /// Key-value metadata of the campaign; returns "" if \p Name is unset.
  std::string getMetadata(const std::string &Name) const;
  void setMetadata(const std::string &Name, const std::string &Value);
  std::map<std::string, std::string>
  getMetadataByPrefix(const std::string &Prefix) const;
  void deleteMetadataByPrefix(const std::string &Prefix);

  /// Stores what the campaign left out.
  void setOmissions(const std::vector<UnanalyzedFile> &UnanalyzedFiles,
                    const std::vector<FilterCount> &Filters);

  /// Stores a snapshot of the source files that contain faults. Discards the
  /// retained experiments of each file whose text is no longer the same.
  void setSources(const std::map<std::string, std::string> &Files);
  /// The files of the planned and the retained experiments.
  std::vector<std::string> listSourceFiles() const;
  std::optional<std::string> getSource(const std::string &Name) const;

  /// Empties the plan, and retains its experiments.
  void clearPlan();
  void addToPlan(const std::string &Id, const Fault &PlannedFault,
                 const std::string &Workload);
  /// Counts the planned experiments with no verdict or with Outcome::Error.
  uint64_t countPendingExperiments() const;

  void saveResult(const ExperimentKey &Key, const ExperimentResult &Result);
  void deleteResult(const ExperimentKey &Key);
  /// Removes a retained experiment, but keeps its verdict for reuse.
  void discardRetained(const ExperimentKey &Key);
  /// Records the inputs and the fault from which a verdict came.
  void setOrigin(const ExperimentKey &Key, int64_t InputsId,
                 uint64_t FaultHash);
  /// Input records are opaque to the store. Ids increase.
  int64_t saveInputs(const std::string &Bytes);
  std::string loadInputs(int64_t Id) const;
  /// Returns 0 if the verdict of \p Key has no origin.
  int64_t getInputsId(const ExperimentKey &Key) const;
  /// Latest first.
  std::vector<int64_t> listInputsWithVerdicts() const;
  void deleteVerdictsOfInputs(int64_t Id);
  /// Keeps the latest input record.
  void deleteUnreferencedRows();
  void saveControl(const Control &Result);
  void deleteControls();
  void forEachCachedResult(
      const std::function<void(const ExperimentKey &, CachedResult)> &Visitor)
      const;

  /// Loads output, timelines, edits and sources only if \p IncludeDetails.
  Results loadResults(bool IncludeDetails) const;
  /// Returns the finished experiments, planned or retained, whose id or fault
  /// id starts with \p Id. Throws unless \p Id matches exactly one fault.
  std::vector<Experiment> findExperiments(const std::string &Id) const;
  /// Returns the hit at which a transient fault is injected.
  uint64_t getTriggerHit(const Experiment &Record) const;

  /// Replaces the contents with the union of \p Shards. The first shard's
  /// metadata takes precedence.
  void mergeStores(const std::vector<Store> &Shards);

private:
  Store(const fs::path &Directory, bool IsWritable);
  /// Returns the format version.
  int verifyDatabase() const;
  std::vector<Edit> loadEdits(const std::string &FaultId) const;
  std::vector<Control> loadControls() const;
  SQLite::Statement &prepareStatement(const std::string &Query) const;
  std::vector<Experiment> selectExperiments(const char *Table,
                                            const std::string &Condition,
                                            const std::string &Value,
                                            bool IncludeDetails) const;
  template <class Action> auto translateErrors(Action Callback) const;

  fs::path File;
  FileDescriptor LockFile;
  std::unique_ptr<SQLite::Database> Connection;
  mutable std::map<std::string, std::unique_ptr<SQLite::Statement>>
      PreparedStatements;
};

} // namespace fire
