#include "build/LinkTargets.h"

#include "build/JobGraph.h"
#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"

namespace fire {

static bool isObject(const fs::path &File) {
  return File.extension() == ".o" || File.extension() == ".obj";
}

std::vector<LinkTarget> findTracedTargets(const AccessTrace &Trace,
                                          const fs::path &MirrorDirectory) {
  JobGraph Graph(Trace);
  std::vector<LinkTarget> Targets;
  for (uint32_t Index = 0; Index < Trace.Files.size(); ++Index) {
    fs::path Output = Trace.Files[Index].Path;
    bool IsLibrary = Output.extension() == ".a" ||
                     Output.filename().native().contains(".so");
    // A stale output may have been removed.
    if (Graph.getWriters(Index).empty() || isObject(Output) ||
        !(isBuildArtifact(Output) ||
          (Trace.Files[Index].hasAnyFlag(IsStaleOutput) &&
           (IsLibrary || !Output.has_extension()))))
      continue;
    LinkTarget Target{IsLibrary};
    auto AddSources = [&](size_t Job) {
      for (uint32_t Input : Trace.Jobs[Job].Reads)
        if (fs::path File = Trace.Files[Input].Path;
            Trace.Jobs[Job].RunsCompiler && isSource(File) &&
            isWithinDirectory(File, MirrorDirectory))
          Target.Sources.insert(File.lexically_relative(MirrorDirectory));
    };
    for (size_t Job : Graph.getWriters(Index)) {
      AddSources(Job);
      for (uint32_t Input : Trace.Jobs[Job].Reads)
        if (isObject(Trace.Files[Input].Path))
          std::ranges::for_each(Graph.getWriters(Input), AddSources);
    }
    if (!Target.Sources.empty())
      Targets.push_back(std::move(Target));
  }
  return Targets;
}

} // namespace fire
