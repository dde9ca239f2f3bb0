#include "build/JobGraph.h"

#include "mirror/TreeScan.h"

#include <algorithm>

namespace fire {

JobGraph::JobGraph(const AccessTrace &Trace)
    : Trace(Trace), Readers(Trace.Files.size()), Writers(Trace.Files.size()) {
  for (uint32_t File = 0; File < Trace.Files.size(); ++File)
    IndexByPath.emplace(Trace.Files[File].Path, File);
  for (size_t Job = 0; Job < Trace.Jobs.size(); ++Job)
    for (auto [Files, JobsByFile] :
         {std::pair(&Trace.Jobs[Job].Reads, &Readers),
          {&Trace.Jobs[Job].Writes, &Writers}})
      for (uint32_t File : *Files)
        if (std::vector<size_t> &Jobs = (*JobsByFile)[File];
            Jobs.empty() || Jobs.back() != Job)
          Jobs.push_back(Job);
}

std::optional<uint32_t> JobGraph::findFile(std::string_view Path) const {
  auto It = IndexByPath.find(Path);
  return It == IndexByPath.end() ? std::nullopt : std::optional(It->second);
}

bool JobGraph::isDependencyFile(uint32_t File) const {
  fs::path Path = Trace.Files[File].Path;
  return Trace.Files[File].hasAnyFlag(WasReadByScheduler) ||
         Path.extension() == ".Tpo" ||
         (isBuildScript(Path) && Path.extension() != ".la");
}

std::set<uint32_t> JobGraph::findDerivedFiles(std::vector<size_t> Jobs) const {
  std::set<uint32_t> DerivedFiles;
  std::set<size_t> VisitedJobs;
  auto IsDependencyFile = [&](uint32_t File) { return isDependencyFile(File); };
  while (!Jobs.empty()) {
    const TracedJob &Job = Trace.Jobs[Jobs.back()];
    bool IsNew = VisitedJobs.insert(Jobs.back()).second;
    Jobs.pop_back();
    if (!IsNew || (!Job.RunsCompiler &&
                   std::ranges::any_of(Job.Writes, IsDependencyFile)))
      continue;
    for (uint32_t File : Job.Writes)
      if (!isDependencyFile(File) && DerivedFiles.insert(File).second)
        Jobs.append_range(Readers[File]);
  }
  return DerivedFiles;
}

template <class T> static void sortAndDeduplicate(std::vector<T> &Elements) {
  std::ranges::sort(Elements);
  Elements.erase(std::ranges::unique(Elements).begin(), Elements.end());
}

void compactTrace(AccessTrace &Trace) {
  constexpr uint32_t RemovedIndex = UINT32_MAX;
  std::vector<uint32_t> NewIndices;
  std::vector<TracedFile> Files;
  JobGraph Graph(Trace);
  for (uint32_t Index = 0; Index < Trace.Files.size(); ++Index) {
    const TracedFile &File = Trace.Files[Index];
    std::set<size_t> Jobs(std::from_range, Graph.getReaders(Index));
    Jobs.insert_range(Graph.getWriters(Index));
    std::error_code IgnoredError;
    bool IsTemporary = File.hasAnyFlag(WasWritten) && Jobs.size() <= 1 &&
                       !File.hasAnyFlag(ExistedAtFirstAccess | IsStaleOutput) &&
                       !fs::exists(fs::symlink_status(File.Path, IgnoredError));
    NewIndices.push_back(IsTemporary ? RemovedIndex : Files.size());
    if (!IsTemporary)
      Files.push_back(File);
  }
  Trace.Files = std::move(Files);
  for (TracedJob &Job : Trace.Jobs)
    for (std::vector<uint32_t> *Indices : {&Job.Reads, &Job.Writes}) {
      for (uint32_t &Index : *Indices)
        Index = NewIndices[Index];
      std::erase(*Indices, RemovedIndex);
      sortAndDeduplicate(*Indices);
    }
  std::erase_if(Trace.Jobs, [](const TracedJob &Job) {
    return Job.Reads.empty() && Job.Writes.empty();
  });
  sortAndDeduplicate(Trace.Jobs);
}

} // namespace fire
