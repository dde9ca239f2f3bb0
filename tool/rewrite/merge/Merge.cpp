#include "rewrite/merge/Merge.h"

#include "support/Hash.h"

#include <algorithm>
#include <unordered_set>

namespace fire {
namespace {

constexpr const char *NoInstanceReason =
    "it applies to no instantiation of the template";

/// A function as it appears in one FileAnalysis.
struct FunctionCopy {
  const FileAnalysis *Analysis;
  FunctionInfo *Function;
};

bool haveSameProbes(const SiteOccurrence &Lhs, const SiteOccurrence &Rhs) {
  return std::ranges::equal(
      Lhs.Probes, Rhs.Probes, [](const Probe &LhsProbe, const Probe &RhsProbe) {
        return std::tie(LhsProbe.Extent, LhsProbe.Prefix, LhsProbe.Suffix) ==
               std::tie(RhsProbe.Extent, RhsProbe.Prefix, RhsProbe.Suffix);
      });
}

void mergeSite(Site &Destination, const Site &Source) {
  // Keep the lexicographically first name, which is independent of unit order.
  if (std::tie(Source.Function, Source.Signature, Source.Type.Name) <
      std::tie(Destination.Function, Destination.Signature,
               Destination.Type.Name))
    std::tie(Destination.Function, Destination.Signature,
             Destination.Type.Name) =
        std::tie(Source.Function, Source.Signature, Source.Type.Name);
  mergeValueType(Destination.Type, Source.Type);
  Destination.Traits = (Destination.Traits & Source.Traits) |
                       ((Destination.Traits | Source.Traits) & RunsBeforeTests);
  Destination.IsMarked |= Source.IsMarked;
}

void mergeAttributes(const std::vector<FileAnalysis *> &Analyses,
                     SourceFile &File) {
  std::set<std::pair<Range, std::string>> KeptAttributes;
  for (const FileAnalysis *Analysis : Analyses)
    for (const InliningAttribute &Attribute : Analysis->InliningAttributes) {
      File.RemovableAttributes.insert(Attribute);
      if (Attribute.IsKept)
        KeptAttributes.emplace(Attribute.Extent, Attribute.Name);
    }
  std::erase_if(
      File.RemovableAttributes, [&](const InliningAttribute &Attribute) {
        return KeptAttributes.contains({Attribute.Extent, Attribute.Name});
      });
}

class AnalysisMerger {
public:
  void addFile(const std::string &Name,
               const std::vector<FileAnalysis *> &Analyses, SourceFile &File) {
    std::map<unsigned, std::vector<FunctionCopy>> CopiesByOffset;
    for (FileAnalysis *Analysis : Analyses) {
      for (FunctionInfo &Function : Analysis->Functions)
        CopiesByOffset[Function.Extent.Begin].push_back({Analysis, &Function});
      Skips.insert(Analysis->Skips.begin(), Analysis->Skips.end());
      if (!Analysis->HostFile.empty())
        File.HostFiles.insert(Analysis->HostFile);
      for (Range Branch : Analysis->InactiveCodeRanges)
        if (std::ranges::all_of(
                Analyses, [&](const FileAnalysis *OtherAnalysis) {
                  return OtherAnalysis->isInactive(Branch.Begin + 1);
                }))
          Skips.insert({Name, File.getLine(Branch.Begin), 1, "",
                        "an inactive preprocessor branch"});
    }
    mergeAttributes(Analyses, File);
    // An inclusion that an include guard emptied records no #line directives.
    File.Layout = (*std::ranges::max_element(
                       Analyses, {},
                       [](const FileAnalysis *Analysis) {
                         return Analysis->Layout.LineDirectives.size();
                       }))
                      ->Layout;
    for (const auto &[Offset, Copies] : CopiesByOffset)
      File.Functions.push_back(mergeFunction(Name, File, Copies));
  }

  SiteList buildSiteList(ProgramAnalysis &Program) {
    std::vector<SiteEntry *> SortedEntries;
    SortedEntries.reserve(Sites.size());
    for (auto &[Key, Entry] : Sites)
      SortedEntries.push_back(&Entry);
    std::ranges::sort(SortedEntries, {}, [](const SiteEntry *Entry) {
      return std::tie(Entry->SiteInfo.File, Entry->SiteInfo.Line,
                      Entry->SiteInfo.Column, Entry->SiteInfo.Kind,
                      Entry->SiteInfo.Model, Entry->SiteInfo.Name,
                      Entry->SiteInfo.Edits);
    });
    // An id contains no position, so edits elsewhere do not change it. Sites
    // with identical text in one function are distinguished by their order.
    std::unordered_set<std::string> UsedIds;
    for (SiteEntry *Entry : SortedEntries) {
      Site &CurrentSite = Entry->SiteInfo;
      CurrentSite.Id = makeId(fmt::format(
          "{}\n{}\n{}{}\n{}\n{}\n{}\n{}", CurrentSite.File,
          getKindName(CurrentSite.Kind), CurrentSite.Function,
          CurrentSite.Signature, CurrentSite.Name, CurrentSite.Model,
          CurrentSite.OriginalText, CurrentSite.MutatedText));
      for (std::string BaseId = CurrentSite.Id;
           !UsedIds.insert(CurrentSite.Id).second;)
        CurrentSite.Id =
            makeId(fmt::format("{} {}", BaseId, ++CollisionCounts[BaseId]));
    }
    for (auto &[Name, File] : Program.Files)
      for (FunctionInfo &Function : File.Functions)
        for (SiteOccurrence &Occurrence : Function.Occurrences)
          Occurrence.SiteInfo.Id = Sites.at(Occurrence.Key).SiteInfo.Id;
    // An operator is not skipped if another of its mutants was kept.
    for (const SiteEntry *Entry : SortedEntries)
      if (Entry->IsUsed)
        Skips.erase({Entry->SiteInfo.File, Entry->SiteInfo.Line,
                     Entry->SiteInfo.Column, Entry->SiteInfo.Model,
                     NoInstanceReason});
    SiteList List{{}, {Skips.begin(), Skips.end()}};
    for (SiteEntry *Entry : SortedEntries)
      if (Entry->IsUsed)
        List.Sites.push_back(std::move(Entry->SiteInfo));
    return List;
  }

  std::set<SkippedRegion> Skips;

private:
  struct SiteEntry {
    Site SiteInfo;
    bool IsUsed = false;
  };

  /// Returns the \p Elements that every copy contains or has in an inactive
  /// branch.
  template <class T, class RangeGetter>
  static std::vector<T>
  intersectElements(const std::vector<FunctionCopy> &Copies,
                    std::vector<T> FunctionInfo::*Elements,
                    RangeGetter GetExtent) {
    std::set<T> CommonElements;
    for (const FunctionCopy &Copy : Copies)
      for (const T &Element : Copy.Function->*Elements)
        if (std::ranges::all_of(Copies, [&](const FunctionCopy &OtherCopy) {
              return &OtherCopy == &Copy ||
                     std::ranges::count(OtherCopy.Function->*Elements,
                                        Element) ||
                     OtherCopy.Analysis->isInactive(GetExtent(Element).Begin);
            }))
          CommonElements.insert(Element);
    return {CommonElements.begin(), CommonElements.end()};
  }

  static const char *
  mergeOccurrence(const std::vector<FunctionCopy> &Copies,
                  std::vector<SiteOccurrence *> &Candidates) {
    SiteOccurrence &Occurrence =
        **std::ranges::find_if(Candidates, std::identity());
    bool IsConsistent = true;
    for (size_t I = 0; I < Copies.size(); ++I) {
      if (!Candidates[I]) {
        IsConsistent &= Copies[I].Analysis->isInactive(Occurrence.Extent.Begin);
        continue;
      }
      IsConsistent &= haveSameProbes(Occurrence, *Candidates[I]);
      mergeSite(Occurrence.SiteInfo, Candidates[I]->SiteInfo);
      Occurrence.TemplateApplicability =
          std::max(Occurrence.TemplateApplicability,
                   Candidates[I]->TemplateApplicability);
      if (Occurrence.ChangeCondition != Candidates[I]->ChangeCondition)
        Occurrence.ChangeCondition.clear();
    }
    if (!IsConsistent)
      return "its meaning differs between inclusions of the file";
    if (Occurrence.TemplateApplicability == Applicability::Inapplicable ||
        Occurrence.TemplateApplicability == Applicability::Unproven)
      return NoInstanceReason;
    return nullptr;
  }

  /// Only units that instantiate a template determine which probes apply. The
  /// copy of another unit is kept if macros changed it, for example by renaming
  /// its namespace.
  static std::vector<FunctionCopy>
  selectRelevantCopies(const std::vector<FunctionCopy> &Copies) {
    std::set<size_t> InstantiatedSizes;
    std::map<std::pair<Range, std::string>, std::set<std::string>> Keys;
    for (const FunctionCopy &Copy : Copies) {
      if (Copy.Function->LacksInstances)
        continue;
      InstantiatedSizes.insert(Copy.Function->NodeCount);
      for (const SiteOccurrence &Occurrence : Copy.Function->Occurrences)
        Keys[{Occurrence.Extent, Occurrence.SiteInfo.Model}].insert(
            Occurrence.Key);
    }
    auto HasDifferentKey = [&](const SiteOccurrence &Occurrence) {
      auto It = Keys.find({Occurrence.Extent, Occurrence.SiteInfo.Model});
      return Occurrence.SiteInfo.Kind == SiteKind::Code && It != Keys.end() &&
             !It->second.contains(Occurrence.Key);
    };
    std::vector<FunctionCopy> RelevantCopies = Copies;
    std::erase_if(RelevantCopies, [&](const FunctionCopy &Copy) {
      return Copy.Function->LacksInstances &&
             InstantiatedSizes.contains(Copy.Function->NodeCount) &&
             std::ranges::none_of(Copy.Function->Occurrences, HasDifferentKey);
    });
    return RelevantCopies;
  }

  FunctionInfo mergeFunction(const std::string &Name, const SourceFile &File,
                             const std::vector<FunctionCopy> &Copies) {
    const FunctionInfo &FirstFunction = *Copies.front().Function;
    FunctionInfo MergedFunction{FirstFunction.Extent, FirstFunction.Name,
                                FirstFunction.HasThis,
                                FirstFunction.EntryOffset};
    MergedFunction.CloneRegions = intersectElements(
        Copies, &FunctionInfo::CloneRegions, std::mem_fn(&CloneRegion::Extent));
    MergedFunction.HelperCalls =
        intersectElements(Copies, &FunctionInfo::HelperCalls,
                          std::mem_fn(&HelperCall::NameExtent));
    MergedFunction.SuppressionRanges = intersectElements(
        Copies, &FunctionInfo::SuppressionRanges, std::identity());
    if (!MergedFunction.CloneRegions.empty() &&
        MergedFunction.CloneRegions.front().IsEntireBody &&
        std::ranges::all_of(Copies, [&](const FunctionCopy &OtherCopy) {
          return OtherCopy.Function->OutlineInfo == FirstFunction.OutlineInfo;
        }))
      MergedFunction.OutlineInfo = FirstFunction.OutlineInfo;
    mergeOccurrences(Name, File, selectRelevantCopies(Copies), MergedFunction);
    return MergedFunction;
  }

  void mergeOccurrences(const std::string &Name, const SourceFile &File,
                        const std::vector<FunctionCopy> &Copies,
                        FunctionInfo &MergedFunction) {
    std::map<std::pair<Range, std::string>, std::vector<SiteOccurrence *>>
        Occurrences;
    for (size_t I = 0; I < Copies.size(); ++I)
      for (SiteOccurrence &Occurrence : Copies[I].Function->Occurrences) {
        std::vector<SiteOccurrence *> &Candidates =
            Occurrences[{Occurrence.Extent, Occurrence.Key}];
        Candidates.resize(Copies.size());
        Candidates[I] = &Occurrence;
      }
    for (auto &[Key, Candidates] : Occurrences) {
      const char *Reason = mergeOccurrence(Copies, Candidates);
      SiteOccurrence &Occurrence =
          **std::ranges::find_if(Candidates, std::identity());
      if (Reason && !(Occurrence.SiteInfo.Traits & IsOptIn))
        Skips.insert({Name,
                      Occurrence.SiteInfo.Kind == SiteKind::Code
                          ? Occurrence.SiteInfo.Line
                          : File.getLine(Occurrence.Extent.Begin),
                      Occurrence.SiteInfo.Kind == SiteKind::Code
                          ? Occurrence.SiteInfo.Column
                          : 1,
                      Occurrence.SiteInfo.Kind == SiteKind::Code
                          ? Occurrence.SiteInfo.Model
                          : getKindName(Occurrence.SiteInfo.Kind),
                      Reason});
      SiteEntry &Entry =
          Sites.try_emplace(Occurrence.Key, Occurrence.SiteInfo).first->second;
      if (Reason)
        continue;
      if (std::exchange(Entry.IsUsed, true))
        mergeSite(Entry.SiteInfo, Occurrence.SiteInfo);
      else
        Entry.SiteInfo = Occurrence.SiteInfo;
      Occurrence.SiteInfo = {.Kind = Occurrence.SiteInfo.Kind};
      MergedFunction.Occurrences.push_back(std::move(Occurrence));
    }
  }

  std::map<std::string, SiteEntry> Sites;
  std::map<std::string, unsigned> CollisionCounts;
};

} // namespace

SourceFile::SourceFile(std::string Contents) : Text(std::move(Contents)) {
  for (unsigned Offset = 0; Offset < Text.size(); ++Offset)
    if (isLineEnd(Text, Offset))
      LineStarts.push_back(Offset + 1);
}

unsigned SourceFile::getLine(unsigned Offset) const {
  return std::ranges::upper_bound(LineStarts, Offset) - LineStarts.begin();
}

ProgramAnalysis mergeAnalyses(std::vector<FileAnalysis> Analyses,
                              const fs::path &Root) {
  ProgramAnalysis Program;
  AnalysisMerger Merger;
  std::map<std::string, std::vector<FileAnalysis *>> AnalysesByFile;
  for (FileAnalysis &Analysis : Analyses)
    AnalysesByFile[Analysis.File].push_back(&Analysis);
  for (const auto &[Name, FileAnalyses] : AnalysesByFile) {
    std::string Text = readFile(Root / Name);
    uint64_t Hash = computeStableHash(Text);
    if (std::ranges::all_of(FileAnalyses, [&](const FileAnalysis *Analysis) {
          return Analysis->Hash == Hash;
        }))
      Merger.addFile(Name, FileAnalyses,
                     Program.Files[Name] = SourceFile(std::move(Text)));
    else
      Merger.Skips.insert({Name, 1, 1, "", "the build changes this file"});
  }
  Program.Sites = Merger.buildSiteList(Program);
  return Program;
}

} // namespace fire
