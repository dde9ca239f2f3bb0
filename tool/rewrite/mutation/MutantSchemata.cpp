// Inserts a mutant's runtime switch, around the mutated node if possible. If a
// macro or OpenMP prevents that, the switch wraps the nearest ancestor that
// allows it, and selects between that node's original and mutated text.
#include "rewrite/ast/Placement.h"
#include "rewrite/mutation/Matchers.h"

#include "clang/AST/StmtOpenMP.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {
namespace {

constexpr const char *CannotDuplicateReason = "its text cannot be duplicated";

class SwitchInserter {
public:
  SwitchInserter(const SyntaxTree &Unit, const MutantSpec &Mutant,
                 unsigned UseCount, SiteOccurrence &Occurrence)
      : Unit(Unit), Mutant(Mutant), UseCount(UseCount), Occurrence(Occurrence) {
  }

  const char *insertAtTarget(const MutantSwitch &Switch) {
    const SyntaxNode &Node = *Switch.Target;
    if (Switch.Kind >= SwitchKind::InsertBefore && &Node == Node.Owner->Block)
      return insertAtEntry(Switch);
    if (Node.getAs<Expr>() && Switch.Kind < SwitchKind::ReplaceStatement) {
      const char *Reason = getWrapSkipReason(Unit, Node, UseCount);
      return Reason ? Reason : wrapExpression(Switch);
    }
    std::optional<Range> Extent = Unit.getWrappableRange(Node);
    const LexedFile &File = *Node.Owner->File;
    if (!Extent ||
        (File.getEnclosingMacro(*Extent) &&
         (File.isStringified(*Extent) ||
          Unit.Files.getExpansionCount(Node.Ast->getBeginLoc()) != UseCount)))
      return Node.Owner->IsExpressionOnly
                 ? "C++11 allows a constexpr function one statement"
                 : "it cannot be wrapped in a statement";
    return wrapStatement(Switch, *Extent);
  }

  /// Tries \p Node and then its ancestors, nearest first.
  bool tryInsertAtAncestor(const SyntaxNode &Node) {
    for (const SyntaxNode *Ancestor = &Node; Ancestor;
         Ancestor = Ancestor->Parent) {
      const auto *Expression = Ancestor->getAs<Expr>();
      bool IsValue =
          Expression && !Ancestor->isImplicit() && Expression->isPRValue() &&
          !Expression->isTypeDependent() &&
          (Expression->getType()->isScalarType() ||
           Expression->getType()->isVoidType()) &&
          !isa<InitListExpr, DesignatedInitExpr, ParenListExpr>(Expression);
      if (IsValue && containsAllEdits(*Ancestor, Unit.getRange(*Ancestor)) &&
          !getWrapSkipReason(Unit, *Ancestor) && !wrapExpression({Ancestor}))
        return true;
      std::optional<Range> Extent = Unit.getWrappableRange(*Ancestor);
      if (containsAllEdits(*Ancestor, Extent) && !Ancestor->getAs<DeclStmt>() &&
          !wrapStatement({Ancestor}, *Extent))
        return true;
    }
    return false;
  }

private:
  bool containsAllEdits(const SyntaxNode &Node,
                        std::optional<Range> Extent) const {
    return Extent && Extent->contains(Occurrence.Extent) &&
           !Node.Owner->File->getEnclosingMacro(*Extent);
  }

  std::optional<std::string> getMutatedText(const MutantSwitch &Switch,
                                            Range Extent) const {
    if (Switch.Target->ContentFlags & (ContainsLabel | ContainsSuspension) &&
        Switch.Text.empty())
      return std::nullopt;
    if (!Switch.Text.empty())
      return Switch.Text;
    std::vector<Edit> InnerEdits;
    llvm::copy_if(Mutant.Edits, std::back_inserter(InnerEdits),
                  [&](const Edit &TextEdit) {
                    return Extent.contains({TextEdit.Begin, TextEdit.End});
                  });
    return copyText(*Switch.Target->Owner->File, Extent, InnerEdits);
  }

  const char *wrapRange(const MutantSwitch &Switch, Range Extent,
                        std::string Prefix, std::string Suffix) {
    ProbeLayer Layer =
        Switch.Kind == SwitchKind::Replace ? ProbeLayer::Replacement
        : Switch.Kind < SwitchKind::Remove ? ProbeLayer::Condition
                                           : ProbeLayer::Outermost;
    Occurrence.Probes.push_back({Extent, std::move(Prefix), std::move(Suffix),
                                 computeDepth(*Switch.Target, Layer)});
    return nullptr;
  }

  const char *wrapExpression(const MutantSwitch &Switch) {
    const SyntaxNode &Node = *Switch.Target;
    Range Extent = *Unit.getRange(Node);
    if (Switch.Kind == SwitchKind::Remove)
      return wrapRange(Switch, Extent, "(" FIRE_HIT "?(void)0:(void)(", "))");
    if (Switch.Kind == SwitchKind::Negate)
      return Switch.StaticCondition.empty()
                 ? wrapRange(Switch, Extent, "(" FIRE_HIT "!=((", ")?1:0))")
                 : wrapRange(Switch, Extent, "(__FIRE_FLIP(" FIRE_HIT "),(",
                             "))");
    std::optional<std::string> Text = getMutatedText(Switch, Extent);
    if (!Text)
      return CannotDuplicateReason;
    if (Switch.Kind == SwitchKind::ReplaceCondition)
      return wrapRange(Switch, Extent,
                       fmt::format("(" FIRE_HIT "?({})!=0:((", *Text),
                       ")?1:0)!=0)");
    return wrapRange(
        Switch, Extent,
        fmt::format("({}{}" FIRE_HIT "?({}):(", Switch.StaticCondition,
                    Switch.StaticCondition.empty() ? "" : "&&", *Text),
        "))");
  }

  const char *wrapStatement(const MutantSwitch &Switch, Range Extent) {
    const SyntaxNode &Node = *Switch.Target;
    if (Switch.Kind == SwitchKind::InsertBefore)
      return wrapRange(Switch, Extent,
                       fmt::format("{{if(" FIRE_HIT "){{{};}}", Switch.Text),
                       "}");
    if (Switch.Kind == SwitchKind::InsertAfter) {
      // Braces would end the scope of a declaration.
      bool NeedsBraces = !Node.getAs<DeclStmt>();
      return wrapRange(Switch, Extent, NeedsBraces ? "{" : "",
                       fmt::format("if(" FIRE_HIT "){{{};}}{}", Switch.Text,
                                   NeedsBraces ? "}" : ""));
    }
    std::optional<std::string> Text =
        Switch.Kind == SwitchKind::Remove ? "" : getMutatedText(Switch, Extent);
    if (!Text)
      return CannotDuplicateReason;
    return wrapRange(Switch, Extent,
                     fmt::format("{{if(" FIRE_HIT "){{{}}}else{{", *Text),
                     "}}");
  }

  const char *insertAtEntry(const MutantSwitch &Switch) {
    const CodeBody &Body = *Switch.Target->Owner;
    if (!Body.Info.EntryOffset)
      return MacroBodyReason;
    Occurrence.Probes.push_back(makeEntryProbe(
        Body, "m",
        fmt::format("(" FIRE_HIT "?(void)(__FIRE_VOID({}),0):(void)0)",
                    Switch.Text)));
    if (Switch.Kind == SwitchKind::DeclareVariable)
      Occurrence.Probes.back().Prefix = " " + Switch.Text;
    return nullptr;
  }

  const SyntaxTree &Unit;
  const MutantSpec &Mutant;
  unsigned UseCount;
  SiteOccurrence &Occurrence;
};

} // namespace

const char *insertSwitches(const SyntaxTree &Unit,
                           llvm::ArrayRef<const SyntaxNode *> Nodes,
                           const MutantSpec &Mutant,
                           SiteOccurrence &Occurrence) {
  const SyntaxNode &Node = *Nodes.front();
  if (Node.IsOperatorOnly && !Mutant.PreservesStructure)
    return "OpenMP requires a canonical form";
  // A macro's argument may be parsed differently at each of its uses.
  unsigned UseCount = llvm::count_if(Nodes, [&](const SyntaxNode *OtherNode) {
    return OtherNode->Owner == Node.Owner &&
           Unit.getRange(*OtherNode) == Unit.getRange(Node);
  });
  SwitchInserter Inserter(Unit, Mutant, UseCount, Occurrence);
  const char *Reason = nullptr;
  for (const MutantSwitch &Switch : Mutant.Switches)
    if (!Reason)
      Reason = Inserter.insertAtTarget(Switch);
  if (!Reason) {
    Occurrence.ChangeCondition = Mutant.ChangeCondition;
    return nullptr;
  }
  // The variant's own text is not known to compile for every instantiation,
  // nor in a macro's other uses of it, which may need a constant, an object or
  // a value.
  bool HasOtherUses =
      llvm::any_of(Mutant.Switches, [&](const MutantSwitch &Switch) {
        const auto *Expression = Switch.Target->getAs<Expr>();
        return Expression && Expression->getBeginLoc().isMacroID() &&
               Unit.Files.getExpansionCount(Expression->getBeginLoc()) >
                   UseCount &&
               (Unit.isConstant(Expression) ||
                getWrittenExpression(Expression)->isGLValue() ||
                Switch.Kind == SwitchKind::Remove);
      });
  Occurrence.Probes.clear();
  if (Reason == MarkedSkipReason || HasOtherUses || !Mutant.VariantCompiles ||
      !Mutant.Preamble.empty())
    return Reason;
  return Inserter.tryInsertAtAncestor(Node) ? nullptr : Reason;
}

} // namespace fire
