#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("logic", "resource", "Inverts a ratio: `a / b` becomes `b / a`.") {
  if (std::optional<BinaryOperation> Operation = getBinaryOperation(N);
      Operation && Operation->Opcode == BO_Div)
    swapOperands(M, N, *Operation, [](const BinaryOperation &Candidate) {
      return !Candidate.IsOverloaded;
    });
}

} // namespace fire
