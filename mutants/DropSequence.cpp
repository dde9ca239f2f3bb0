#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

static const SyntaxNode *getSimpleStatement(const Mutator &M,
                                            const SyntaxNode &Statement) {
  const SyntaxNode *Expression =
      Statement.getAs<Expr>()
          ? Statement.findNode(getWrittenExpression(Statement.getAs<Expr>()))
          : nullptr;
  if (!Expression)
    return nullptr;
  const auto *Op = Expression->getAs<BinaryOperator>();
  const auto *Unary = Expression->getAs<UnaryOperator>();
  return (Op && Op->isAssignmentOp() && !isInitializingAssignment(*Op)) ||
                 (Unary && Unary->isIncrementDecrementOp()) ||
                 isRemovableCall(M, *Expression)
             ? Expression
             : nullptr;
}

FIRE_MUTANT("drop-sequence", "field, MLPA",
            "Removes two to five consecutive assignments and calls, but not a "
            "whole block.") {
  constexpr size_t MaxSequenceLength = 5;
  if (!N.getAs<CompoundStmt>() || (N.Parent && N.Parent->getAs<StmtExpr>()))
    return;
  MutantSpec Sequence;
  auto FlushSequence = [&] {
    if (Sequence.Edits.size() > 1 && Sequence.Edits.size() < N.Children.size())
      M.addMutant(*Sequence.Switches.front().Target, Sequence);
    Sequence = {};
  };
  for (const SyntaxNode *Statement : N.Children) {
    const SyntaxNode *SimpleStatement = getSimpleStatement(M, *Statement);
    if (SimpleStatement) {
      Sequence.Edits.push_back(M.replaceStatement(*Statement, ""));
      Sequence.Switches.push_back({SimpleStatement, SwitchKind::Remove});
    }
    if (!SimpleStatement || Sequence.Edits.size() == MaxSequenceLength)
      FlushSequence();
  }
  FlushSequence();
}

} // namespace fire
