#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-value-assignment", "field, MVAV",
            "Removes the assignment of a constant.") {
  if (const BinaryOperator *Op = getSimpleAssignment(N);
      Op && M.Unit.isConstant(Op->getRHS()) && !isInitializingAssignment(*Op))
    removeNode(M, N);
}

} // namespace fire
