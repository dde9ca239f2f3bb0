// Selects the ranges in which to suppress warnings, for probes outside all
// clone regions.
#include "rewrite/ast/Stages.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace fire {

/// Adds the statements outside the clone regions. If one cannot be wrapped, as
/// when a preprocessor branch splits it, the gap between its siblings is added.
static void addStatementRanges(const SyntaxTree &Unit, CodeBody &Body) {
  const LexedFile &File = *Body.File;
  std::optional<Range> InteriorRange = Unit.getBlockInterior(*Body.Block);
  bool HasBoundaries = Body.Info.EntryOffset && InteriorRange &&
                       !File.getEnclosingMacro(*InteriorRange) &&
                       File.isBalanced(*InteriorRange);
  std::vector<Range> &SuppressionRanges = Body.Info.SuppressionRanges, Gaps;
  unsigned CoveredEnd = Body.Info.EntryOffset;
  bool IsInGap = false;
  auto AdvanceCoverage = [&](Range NextExtent) {
    if (std::exchange(IsInGap, false))
      Gaps.push_back({CoveredEnd, NextExtent.Begin});
    CoveredEnd = NextExtent.End;
  };
  for (const SyntaxNode *Child : Body.Block->Children) {
    std::optional<Range> Extent = Unit.getWrappableRange(*Child);
    unsigned Start = Unit.Files.getOffset(Child->Ast->getBeginLoc());
    auto RegionIt =
        llvm::find_if(Body.Info.CloneRegions, [&](const CloneRegion &Region) {
          return Region.Extent.contains(
              Extent.value_or(Range{Start, Start + 1}));
        });
    if (RegionIt != Body.Info.CloneRegions.end())
      AdvanceCoverage(RegionIt->Extent);
    else if (Extent && !File.getEnclosingMacro(*Extent))
      AdvanceCoverage(SuppressionRanges.emplace_back(*Extent));
    else
      IsInGap = true;
  }
  if (!HasBoundaries)
    return;
  AdvanceCoverage({InteriorRange->End, InteriorRange->End});
  if (llvm::all_of(Gaps, [&](Range Gap) {
        return Gap.Begin < Gap.End && File.isBalanced(Gap);
      }))
    SuppressionRanges.insert(SuppressionRanges.end(), Gaps.begin(), Gaps.end());
  else
    SuppressionRanges = {*InteriorRange};
}

/// An initialiser cannot contain a pragma, so its entire declaration is added.
static void addDeclarationRange(const SyntaxTree &Unit, CodeBody &Body) {
  unsigned Start = Unit.getOffsetBefore(*Body.Decl, *Body.File);
  SourceLocation End =
      Body.Function ? Body.Decl->getEndLoc()
                    : Unit.Files.getSemicolonAfter(Body.Decl->getEndLoc());
  if (!Start || End.isInvalid() || End.isMacroID() ||
      Unit.Files.getFile(End) != Body.File)
    return;
  Range DeclarationExtent{Start, Unit.Files.getOffset(End) + 1};
  if (Body.File->isBalanced(DeclarationExtent) &&
      !Body.File->getEnclosingMacro(DeclarationExtent))
    Body.Info.SuppressionRanges.push_back(DeclarationExtent);
}

void findSuppressionRanges(const SyntaxTree &Unit, CodeBody &Body) {
  if (Body.Block && !Body.IsExpressionOnly && !Body.Block->SkipReason)
    addStatementRanges(Unit, Body);
  if (!isa<ParmVarDecl>(Body.Decl) &&
      (!Body.Function || Body.IsExpressionOnly || Body.Roots.size() > 1))
    addDeclarationRange(Unit, Body);
}

} // namespace fire
