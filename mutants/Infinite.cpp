#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("infinite", "resource",
            "Makes a loop infinite: removes the increment of a `for`, or the "
            "condition of another loop.") {
  const SyntaxNode *Condition = getLoopBody(N) ? getCondition(N) : nullptr;
  if (!Condition || Condition->SkipReason)
    return;
  if (Condition->HasFixedForm)
    return M.skipMutant(N, "OpenMP requires a canonical form");
  if (const auto *For = N.getAs<ForStmt>(); For && For->getInc()) {
    const SyntaxNode *Increment =
        N.findNode(getWrittenExpression(For->getInc()));
    return M.addMutant(*Increment, {{M.replaceText(Increment->Ast, "")},
                                    {{Increment, SwitchKind::Remove}}});
  }
  M.addMutant(*Condition, {{M.replaceText(Condition->Ast, "1")},
                           {{Condition, SwitchKind::ReplaceCondition}}});
}

} // namespace fire
