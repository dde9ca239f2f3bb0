#include "report/Profiles.h"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>

namespace fire {

ProfileTable tabulateProfiles(const Results &Results) {
  std::set<std::string> Workloads, ProfiledFaults;
  for (const Control &Control : Results.Controls)
    Workloads.insert(Control.Workload);
  for (const Experiment &Experiment : Results.Experiments)
    if (Experiment.FinalVerdict.ProfiledRuns) {
      Workloads.insert(Experiment.Workload);
      ProfiledFaults.insert(Experiment.FaultId);
    }
  ProfileTable Table{{Workloads.begin(), Workloads.end()}};
  std::map<std::string, size_t> RowIndexByKey;
  auto SetCell = [&](const std::string &Key, ProfileTable::Row NewRow,
                     const std::string &Workload, const Verdict &Cell) {
    auto [It, IsNew] = RowIndexByKey.emplace(Key, Table.Rows.size());
    if (IsNew)
      Table.Rows.emplace_back(std::move(NewRow)).Cells.resize(Workloads.size());
    Table.Rows[It->second].Cells[std::ranges::find(Table.Workloads, Workload) -
                                 Table.Workloads.begin()] = &Cell;
  };
  for (const Control &Control : Results.Controls) {
    std::string Name =
        Control.IsPlainBuild ? "control" : "control, switchable build";
    if (!Control.Shard.empty())
      Name += ", shard " + Control.Shard;
    SetCell(Name, {nullptr, Name}, Control.Workload, Control.FinalVerdict);
  }
  for (const Experiment &Experiment : Results.Experiments)
    if (ProfiledFaults.contains(Experiment.FaultId) &&
        Workloads.contains(Experiment.Workload))
      SetCell(Experiment.FaultId,
              {&Experiment, fmt::format("{} {}:{} [{:.6}]", Experiment.Model,
                                        Experiment.File, Experiment.Line,
                                        Experiment.FaultId)},
              Experiment.Workload, Experiment.FinalVerdict);
  return Table;
}

std::string describeCell(const Verdict *Cell) {
  if (!Cell)
    return "-";
  if (!Cell->ProfiledRuns)
    return getOutcomeName(Cell->Result);
  return fmt::format("{} ({})",
                     Cell->Result == Outcome::Anomaly ? "anomaly"
                     : Cell->IsUndecided              ? "undecided"
                                                      : "clean",
                     Cell->ProfiledRuns);
}

std::string formatProfiles(const Results &Results) {
  ProfileTable Table = tabulateProfiles(Results);
  if (Table.Rows.empty())
    return "";
  std::vector<std::vector<std::string>> Lines{Table.Workloads};
  Lines[0].insert(Lines[0].begin(), "");
  for (const ProfileTable::Row &Row : Table.Rows) {
    Lines.push_back({Row.Name});
    for (const Verdict *Cell : Row.Cells)
      Lines.back().push_back(describeCell(Cell));
  }
  std::vector<size_t> Widths(Lines[0].size());
  for (const std::vector<std::string> &Line : Lines)
    for (size_t I = 0; I + 1 < Line.size(); ++I)
      Widths[I] = std::max(Widths[I], Line[I].size());
  std::string Text = "\nProfiles, with the run count of each verdict:\n";
  for (const std::vector<std::string> &Line : Lines) {
    for (size_t I = 0; I < Line.size(); ++I)
      Text += "  " + Line[I] +
              std::string(std::max(Widths[I], Line[I].size()) - Line[I].size(),
                          ' ');
    Text += '\n';
  }
  for (const std::string &Warning : getControlWarnings(Results))
    Text += "Warning: " + Warning + '\n';
  return Text;
}

std::vector<std::string> getControlWarnings(const Results &Results) {
  std::vector<std::string> Warnings;
  for (const Control &Control : Results.Controls)
    if (Control.FinalVerdict.Result != Outcome::Masked)
      Warnings.push_back(fmt::format("the control on workload {} is not clean, "
                                     "so its anomalies are unreliable: {}",
                                     Control.Workload,
                                     Control.FinalVerdict.Reason));
  return Warnings;
}

} // namespace fire
