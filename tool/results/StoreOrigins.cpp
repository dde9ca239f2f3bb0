// The Store methods that tie verdicts to the inputs from which they came.
#include "results/Query.h"

namespace fire {

void Store::discardRetained(const ExperimentKey &Key) {
  translateErrors([&] {
    bindParameters(prepareStatement(
                       "DELETE FROM retained WHERE fault = ? AND workload = ?"),
                   Key.first, Key.second)
        .exec();
  });
}

void Store::setOrigin(const ExperimentKey &Key, int64_t InputsId,
                      uint64_t FaultHash) {
  translateErrors([&] {
    bindParameters(prepareStatement("REPLACE INTO origins VALUES(?,?,?,?)"),
                   Key.first, Key.second, InputsId, int64_t(FaultHash))
        .exec();
  });
}

int64_t Store::saveInputs(const std::string &Bytes) {
  return translateErrors([&] {
    auto &Insert = prepareStatement("INSERT INTO inputs(record) VALUES(?)");
    Insert.bind(1, Bytes.data(), int(Bytes.size()));
    Insert.exec();
    return int64_t(Connection->getLastInsertRowid());
  });
}

std::string Store::loadInputs(int64_t Id) const {
  return translateErrors([&] {
    std::string Bytes;
    for (auto &Row = bindParameters(
             prepareStatement("SELECT record FROM inputs WHERE id = ?"), Id);
         Row.executeStep();)
      Bytes = Row.getColumn(0).getString();
    return Bytes;
  });
}

int64_t Store::getInputsId(const ExperimentKey &Key) const {
  return translateErrors([&] {
    int64_t Id = 0;
    for (auto &Row = bindParameters(
             prepareStatement(
                 "SELECT inputs FROM origins WHERE fault = ? AND workload = ?"),
             Key.first, Key.second);
         Row.executeStep();)
      Id = Row.getColumn(0).getInt64();
    return Id;
  });
}

std::vector<int64_t> Store::listInputsWithVerdicts() const {
  return translateErrors([&] {
    std::vector<int64_t> Ids;
    for (auto &Row = prepareStatement(
             "SELECT DISTINCT inputs FROM origins JOIN verdicts "
             "USING(fault, workload) ORDER BY inputs DESC");
         Row.executeStep();)
      Ids.push_back(Row.getColumn(0).getInt64());
    return Ids;
  });
}

void Store::deleteVerdictsOfInputs(int64_t Id) {
  translateErrors([&] {
    bindParameters(
        prepareStatement(
            "DELETE FROM verdicts WHERE (fault, workload) IN "
            "(SELECT fault, workload FROM origins WHERE inputs = ?)"),
        Id)
        .exec();
  });
}

void Store::deleteUnreferencedRows() {
  translateErrors([&] {
    Connection->exec(R"(
DELETE FROM origins WHERE NOT EXISTS (SELECT 1 FROM verdicts
  WHERE fault = origins.fault AND workload = origins.workload);
DELETE FROM retained WHERE NOT EXISTS (SELECT 1 FROM verdicts
  WHERE fault = retained.fault AND workload = retained.workload);
DELETE FROM inputs WHERE id NOT IN (SELECT inputs FROM origins)
  AND id < (SELECT max(id) FROM inputs);
DELETE FROM edits WHERE fault NOT IN (SELECT fault FROM plan UNION SELECT fault FROM retained);
)");
  });
}

} // namespace fire
