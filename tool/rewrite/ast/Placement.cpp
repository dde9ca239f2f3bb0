#include "rewrite/ast/Placement.h"

#include "faults/Variant.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {

const char *getWrapSkipReason(const SyntaxTree &Unit, const SyntaxNode &Node,
                              unsigned UseCount) {
  const LexedFile &File = *Node.Owner->File;
  if (Node.SkipReason)
    return Node.SkipReason;
  if (Node.HasFixedForm)
    return "OpenMP requires a canonical form";
  if (Node.ContentFlags & ContainsSuspension)
    return "it contains a suspension point or a call that returns twice";
  std::optional<Range> Extent = Unit.getRange(Node);
  if (!Extent)
    return Unit.Files.getFile(Node.Ast->getBeginLoc()) == &File
               ? MacroBodyReason
               : "it is included into a function of another file";
  if (File.Markers.isLineSkipped(File.getLine(Extent->Begin)))
    return MarkedSkipReason;
  if (!File.isBalanced(*Extent) || File.isAdjacentToBranch(*Extent))
    return "a preprocessor branch splits it";
  if (!File.getEnclosingMacro(*Extent))
    return nullptr;
  if (File.isStringified(*Extent))
    return "a macro stringifies it";
  if (Unit.Files.getExpansionCount(Node.Ast->getBeginLoc()) != UseCount ||
      Unit.Files.getExpansionCount(Node.Ast->getEndLoc()) != UseCount)
    return "a macro uses it in more than one way";
  return nullptr;
}

SiteOccurrence makeOccurrence(const CodeBody &Body, SiteKind Kind,
                              Range SiteExtent) {
  const LexedFile &File = *Body.File;
  SiteOccurrence Occurrence;
  Occurrence.Extent = SiteExtent;
  Occurrence.Key = fmt::format("{}:{}:{}", File.Analysis.File,
                               getKindName(Kind), SiteExtent.Begin);
  Occurrence.SiteInfo = {"",
                         Kind,
                         File.Analysis.File,
                         File.getLine(SiteExtent.Begin),
                         File.getColumn(SiteExtent.Begin),
                         File.getLine(SiteExtent.End),
                         File.getColumn(SiteExtent.End),
                         Body.Name,
                         Body.Signature};
  Occurrence.SiteInfo.IsMarked = Body.IsMarked;
  Occurrence.SiteInfo.Traits = Body.Info.HasThis ? HasObject : 0U;
  return Occurrence;
}

Probe makeEntryProbe(const CodeBody &Body, const char *Name,
                     const std::string &Action) {
  unsigned EntryOffset = Body.Info.EntryOffset;
  return {{EntryOffset, EntryOffset},
          fmt::format(" __FIRE_FIRST({}" FIRE_NUMBER ", {})", Name, Action),
          "",
          EntryDepth};
}

void skipNode(const SyntaxTree &Unit, const SyntaxNode &Node,
              const std::string &Category, const char *Reason) {
  SourceLocation Location = Node.getAs<Expr>()
                                ? Node.getAs<Expr>()->getExprLoc()
                                : Node.Ast->getBeginLoc();
  // Record one skip at the macro's definition, not one for each expansion.
  if (Reason == MacroBodyReason)
    Location = Unit.Files.Manager.getSpellingLoc(Location);
  if (LexedFile *File = Unit.Files.getFile(Location); File && File->IsSelected)
    File->recordSkip(Unit.Files.getOffset(Location), Category, Reason);
}

std::optional<std::string> copyText(const LexedFile &File, Range Extent,
                                    const std::vector<Edit> &Edits) {
  bool IsInMacro = File.getEnclosingMacro(Extent);
  bool IsVerbatim = !File.getDirectives(Extent).empty() ||
                    (File.usesLineNumber(Extent) && !IsInMacro);
  std::string Text = IsVerbatim
                         ? applyEdits(File.getText(Extent), Edits, Extent.Begin)
                         : File.flattenText(Extent, Edits);
  // A newline requires a #line after it, which a macro argument cannot contain.
  if (!File.canDuplicate(Extent) ||
      (IsInMacro && Text.find('\n') != std::string::npos))
    return std::nullopt;
  return Text.starts_with('#') ? "\n" + Text : Text;
}

bool canThrow(const SyntaxTree &Unit) {
  return Unit.Context.getLangOpts().CXXExceptions;
}

std::vector<std::vector<const SyntaxNode *>>
groupNodesByRange(const SyntaxTree &Unit, const CodeBody &Body,
                  llvm::function_ref<bool(const SyntaxNode &)> Predicate) {
  std::vector<std::vector<const SyntaxNode *>> Groups;
  std::map<Range, size_t> IndexByRange;
  for (const SyntaxNode *Node : Body.Nodes) {
    if (!Predicate(*Node))
      continue;
    std::optional<Range> Extent =
        Node->SkipReason ? std::nullopt : Unit.getRange(*Node);
    size_t Index =
        Extent ? IndexByRange.try_emplace(*Extent, Groups.size()).first->second
               : Groups.size();
    Groups.resize(std::max(Groups.size(), Index + 1));
    Groups[Index].push_back(Node);
  }
  return Groups;
}

} // namespace fire
