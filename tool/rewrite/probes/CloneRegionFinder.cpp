// Selects the regions to clone: the entire body if possible. Otherwise it
// selects the tail of each block, whose declarations go out of scope with it,
// and before the tail each sequence of statements that declares nothing.
#include "rewrite/ast/Stages.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace fire {
namespace {

class CloneRegionFinder {
public:
  CloneRegionFinder(const SyntaxTree &Unit, CodeBody &Body)
      : Unit(Unit), Body(Body), File(*Body.File) {
    for (const SyntaxNode *Node : Body.Nodes)
      recordJumps(*Node);
  }

  void findRegions() {
    const SyntaxNode *Root = Body.Roots.back();
    if (Root->getAs<CompoundStmt>())
      visitBlock(*Root);
    else
      visitChildren(*Root);
    std::ranges::sort(Body.Info.CloneRegions);
  }

private:
  void recordJump(const SyntaxNode &Origin, const Stmt *Destination) {
    if (const SyntaxNode *Target = Unit.NodeByStatement.lookup(Destination))
      Jumps.emplace_back(Origin.Index, Target->Index);
  }

  void recordJumps(const SyntaxNode &Node) {
    if (const auto *Goto = Node.getAs<GotoStmt>()) {
      recordJump(Node, Goto->getLabel()->getStmt());
    } else if (const auto *Address = Node.getAs<AddrLabelExpr>()) {
      recordJump(Node, Address->getLabel()->getStmt());
    } else if (const auto *Assembly = Node.getAs<GCCAsmStmt>()) {
      for (const AddrLabelExpr *Label : Assembly->labels())
        recordJump(Node, Label->getLabel()->getStmt());
    } else if (Node.getAs<SwitchCase>() ||
               (Node.getAs<AttributedStmt>() &&
                hasSpecificAttr<FallThroughAttr>(
                    Node.getAs<AttributedStmt>()->getAttrs()))) {
      const SyntaxNode *Switch = Node.Parent;
      while (Switch && !Switch->getAs<SwitchStmt>())
        Switch = Switch->Parent;
      if (Switch)
        recordJump(*Switch, Node.Ast);
    }
  }

  /// Whether the siblings \p First to \p Last, which span \p Extent, can be
  /// cloned.
  bool canClone(const SyntaxNode &First, const SyntaxNode &Last,
                Range Extent) const {
    auto ContainsIndex = [&](unsigned Index) {
      return First.Index <= Index && Index <= Last.LastIndex;
    };
    std::vector<const LabelStmt *> Labels = getLabels(First, Last);
    return !First.HasFixedForm && !File.getEnclosingMacro(Extent) &&
           File.canDuplicate(Extent) &&
           llvm::none_of(Jumps,
                         [&](auto Jump) {
                           return ContainsIndex(Jump.second) &&
                                  !ContainsIndex(Jump.first);
                         }) &&
           llvm::all_of(Labels,
                        [&](const LabelStmt *Label) {
                          return canRename(*Label, Extent);
                        }) &&
           // A goto in an inactive preprocessor branch may target this region.
           !(File.containsInactiveCode(Body.Info.Extent) && !Labels.empty() &&
             Extent != Unit.getBlockInterior(*Body.Block));
  }

  std::vector<const LabelStmt *> getLabels(const SyntaxNode &First,
                                           const SyntaxNode &Last) const {
    std::vector<const LabelStmt *> Labels;
    for (unsigned Index = First.Index; Index <= Last.LastIndex; ++Index)
      if (const auto *Label = Body.Nodes[Index]->getAs<LabelStmt>();
          Label && !Label->getDecl()->isGnuLocal())
        Labels.push_back(Label);
    return Labels;
  }

  bool isInBranch(const LabelStmt &Label, Range Extent) const {
    return !File.isBalanced(
        {Extent.Begin, Unit.Files.getOffset(Label.getIdentLoc())});
  }

  /// The copy declares its labels as local. A conditionally defined label
  /// cannot be declared, so a macro renames it, provided that the name has no
  /// other use in \p Extent.
  bool canRename(const LabelStmt &Label, Range Extent) const {
    if (Label.getIdentLoc().isMacroID())
      return false;
    llvm::ArrayRef<RawToken> Tokens = File.getTokens(Extent);
    for (size_t I = 1; isInBranch(Label, Extent) && I + 1 < Tokens.size(); ++I)
      if (File.getText(Tokens[I].Extent) == Label.getName() &&
          File.getText(Tokens[I - 1].Extent) != "goto" &&
          Tokens[I].Extent.Begin != Unit.Files.getOffset(Label.getIdentLoc()))
        return false;
    return true;
  }

  void addRegion(const SyntaxNode &First, const SyntaxNode &Last,
                 Range Extent) {
    CloneRegion &Region = Body.Info.CloneRegions.emplace_back(Extent);
    Region.IsEntireBody = Extent == Unit.getBlockInterior(*Body.Block);
    for (const LabelStmt *Label : getLabels(First, Last))
      (isInBranch(*Label, Extent) ? Region.BranchLabels : Region.Labels)
          .emplace_back(Label->getName());
  }

  static bool isDeclaration(const SyntaxNode &Node) {
    return Node.getAs<DeclStmt>() ||
           (isa<LabelStmt, SwitchCase, AttributedStmt>(Node.Ast) &&
            !Node.Children.empty() && isDeclaration(*Node.Children.back()));
  }

  std::optional<Range> getCloneableRange(const SyntaxNode &Node) const {
    if ((Node.ContentFlags & ContainsUniqueState) || isDeclaration(Node))
      return std::nullopt;
    std::optional<Range> Extent = Unit.getWrappableRange(Node);
    return Extent && canClone(Node, Node, *Extent) ? Extent : std::nullopt;
  }

  /// Clones the longest tail of \p Block; returns the statements before it.
  llvm::ArrayRef<SyntaxNode *> cloneBlockTail(const SyntaxNode &Block) {
    llvm::ArrayRef<SyntaxNode *> Statements = Block.Children;
    std::optional<Range> InteriorRange = Unit.getBlockInterior(Block);
    size_t Start = Statements.size();
    while (Start > 0 &&
           !(Statements[Start - 1]->ContentFlags & ContainsUniqueState))
      --Start;
    for (; InteriorRange && Start < Statements.size(); ++Start) {
      std::optional<Range> FirstExtent =
          Start ? Unit.getWrappableRange(*Statements[Start]) : InteriorRange;
      if (!FirstExtent)
        continue;
      Range Extent{FirstExtent->Begin, InteriorRange->End};
      if (canClone(*Statements[Start], *Statements.back(), Extent)) {
        addRegion(*Statements[Start], *Statements.back(), Extent);
        return Statements.take_front(Start);
      }
    }
    return Statements;
  }

  void visitBlock(const SyntaxNode &Block) {
    const SyntaxNode *RunStart = nullptr;
    for (const SyntaxNode *Child : cloneBlockTail(Block)) {
      std::optional<Range> Extent = getCloneableRange(*Child);
      if (!Extent) {
        RunStart = nullptr;
        visitChildren(*Child);
        continue;
      }
      // Text between two statements could be a declaration in another build.
      if (RunStart) {
        Range RunExtent = Body.Info.CloneRegions.back().Extent;
        Range Gap{RunExtent.End, Extent->Begin};
        if (File.getTokens(Gap).empty() && File.getDirectives(Gap).empty()) {
          Body.Info.CloneRegions.pop_back();
          Extent->Begin = RunExtent.Begin;
        } else {
          RunStart = nullptr;
        }
      }
      RunStart = RunStart ? RunStart : Child;
      addRegion(*RunStart, *Child, *Extent);
    }
  }

  void visitChildren(const SyntaxNode &Node) {
    if (Node.getAs<CompoundStmt>())
      return visitBlock(Node);
    if (Node.ContentFlags & ContainsOpenMPDirective &&
        !isa<IfStmt, ForStmt, WhileStmt, DoStmt>(Node.Ast))
      return;
    for (const SyntaxNode *Child : Node.Children) {
      if (!Child->IsStatement || Node.getAs<Expr>())
        continue;
      if (std::optional<Range> Extent = Child->getAs<CompoundStmt>()
                                            ? std::nullopt
                                            : getCloneableRange(*Child))
        addRegion(*Child, *Child, *Extent);
      else
        visitChildren(*Child);
    }
  }

  const SyntaxTree &Unit;
  CodeBody &Body;
  const LexedFile &File;
  /// Pairs of origin and destination node indices.
  std::vector<std::pair<unsigned, unsigned>> Jumps;
};

void findEntryOffset(const SyntaxTree &Unit, CodeBody &Body) {
  std::optional<Range> InteriorRange = Unit.getBlockInterior(*Body.Block);
  if (!InteriorRange ||
      Body.File->isStringified(
          {InteriorRange->Begin - 1, InteriorRange->End + 1}) ||
      (Body.File->getEnclosingMacro(*InteriorRange) &&
       Unit.Files.getExpansionCount(Body.Block->Ast->getBeginLoc()) != 1))
    return;
  // Local label declarations and STDC pragmas must come first in their block.
  const auto *FirstDeclaration =
      Body.Block->Children.empty()
          ? nullptr
          : Body.Block->Children.front()->getAs<DeclStmt>();
  llvm::ArrayRef<Directive> Directives =
      Body.File->getDirectives(*InteriorRange);
  if ((FirstDeclaration && isa<LabelDecl>(*FirstDeclaration->decl_begin())) ||
      (!Directives.empty() && Directives.front().Operand == "STDC"))
    return;
  Body.Info.EntryOffset = InteriorRange->Begin;
}

} // namespace

void findCloneRegions(const SyntaxTree &Unit, CodeBody &Body) {
  if (!Body.Block || Body.IsExpressionOnly || Body.Block->SkipReason)
    return;
  CloneRegionFinder(Unit, Body).findRegions();
  findEntryOffset(Unit, Body);
}

} // namespace fire
