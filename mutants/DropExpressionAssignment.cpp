#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-expression-assignment", "field, MVAE",
            "Removes the assignment of a computed value.") {
  if (const BinaryOperator *Op = getSimpleAssignment(N);
      Op && !M.Unit.isConstant(Op->getRHS()) && !isInitializingAssignment(*Op))
    removeNode(M, N);
}

} // namespace fire
