// Implements the functions of Matchers.h for binary operators.
#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

std::optional<BinaryOperation> getBinaryOperation(const SyntaxNode &Node) {
  if (const auto *Operation = Node.getAs<BinaryOperator>())
    return BinaryOperation{Operation->getOpcode(),
                           Operation->getLHS(),
                           Operation->getRHS(),
                           Operation->getOperatorLoc(),
                           Operation->getLHS()->isTypeDependent() ||
                               Operation->getRHS()->isTypeDependent(),
                           false};
  if (const auto *Operation = Node.getAs<CXXRewrittenBinaryOperator>())
    return BinaryOperation{
        Operation->getOperator(),     Operation->getLHS(),
        Operation->getRHS(),          Operation->getOperatorLoc(),
        Operation->isTypeDependent(), true};
  const auto *Call = Node.getAs<CXXOperatorCallExpr>();
  if (!Call || !Call->isInfixBinaryOp() ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Call->getOperator()))
    return std::nullopt;
  return BinaryOperation{
      BinaryOperator::getOverloadedOpcode(Call->getOperator()),
      Call->getArg(0),
      Call->getArg(1),
      Call->getOperatorLoc(),
      Call->isTypeDependent(),
      !Call->isTypeDependent()};
}

/// Lower binds tighter.
static int getPrecedence(BinaryOperatorKind Opcode) {
  constexpr BinaryOperatorKind LastOpcodes[] = {
      BO_PtrMemI, BO_Rem, BO_Sub, BO_Shr,  BO_Cmp, BO_GE,      BO_NE,
      BO_And,     BO_Xor, BO_Or,  BO_LAnd, BO_LOr, BO_OrAssign};
  return std::ranges::lower_bound(LastOpcodes, Opcode) - LastOpcodes;
}

static int getPrecedence(const Mutator &ActiveMutator, const Expr *Expression) {
  const SyntaxNode *Node = ActiveMutator.Unit.NodeByStatement.lookup(
      getWrittenExpression(Expression));
  std::optional<BinaryOperation> Operation =
      Node ? getBinaryOperation(*Node) : std::nullopt;
  return Operation ? getPrecedence(Operation->Opcode) : 0;
}

/// Replaces the operator token, and adds the parentheses that preserve the
/// grouping of the operands.
static MutantSpec makeOperatorMutant(const Mutator &ActiveMutator,
                                     const SyntaxNode &Node,
                                     const BinaryOperation &Operation,
                                     BinaryOperatorKind NewOpcode) {
  int NewPrecedence = getPrecedence(NewOpcode);
  MutantSpec Mutant;
  auto AddParentheses = [&](const Expr *Expression) {
    if (NewPrecedence < getPrecedence(Operation.Opcode) &&
        getPrecedence(ActiveMutator, Expression) > NewPrecedence)
      Mutant.Edits.insert(Mutant.Edits.end(),
                          {ActiveMutator.insertBefore(Expression, "("),
                           ActiveMutator.insertAfter(Expression, ")")});
  };
  AddParentheses(Operation.Lhs);
  Mutant.Edits.push_back(
      ActiveMutator.replaceText(Operation.OperatorLocation,
                                BinaryOperator::getOpcodeStr(NewOpcode).str()));
  AddParentheses(Operation.Rhs);
  const SyntaxNode *Ancestor = Node.Parent;
  while (Ancestor && Ancestor->isImplicit())
    Ancestor = Ancestor->Parent;
  std::optional<BinaryOperation> OuterOperation =
      Ancestor ? getBinaryOperation(*Ancestor) : std::nullopt;
  if (NewPrecedence > getPrecedence(Operation.Opcode) && OuterOperation &&
      getPrecedence(OuterOperation->Opcode) < NewPrecedence) {
    Mutant.Edits.insert(Mutant.Edits.begin(),
                        ActiveMutator.insertBefore(Node.Ast, "("));
    Mutant.Edits.push_back(ActiveMutator.insertAfter(Node.Ast, ")"));
  }
  return Mutant;
}

/// Whether the built-in \p NewOpcode accepts the operands of \p Node, and has
/// the same result type.
static bool acceptsOperands(const SyntaxNode &Node,
                            BinaryOperatorKind NewOpcode) {
  const auto *Operation = Node.getAs<BinaryOperator>();
  if (!Operation)
    return false;
  bool IsRhsPointer = Operation->getRHS()->getType()->isPointerType();
  return BinaryOperator::isComparisonOp(NewOpcode) || !IsRhsPointer;
}

/// Returns the name of \p Opcode in the probe header.
static std::string getHelperName(BinaryOperatorKind Opcode) {
  if (BinaryOperator::isCompoundAssignmentOp(Opcode))
    return getHelperName(BinaryOperator::getOpForCompoundAssignment(Opcode)) +
           "_assign";
  const std::map<BinaryOperatorKind, const char *> Names = {
      {BO_Add, "add"},        {BO_Sub, "subtract"},
      {BO_Mul, "multiply"},   {BO_Div, "divide"},
      {BO_And, "bits_and"},   {BO_Or, "bits_or"},
      {BO_Shl, "shift_left"}, {BO_Shr, "shift_right"},
      {BO_LT, "less"},        {BO_LE, "less_equal"},
      {BO_GT, "greater"},     {BO_GE, "greater_equal"}};
  return Names.at(Opcode);
}

/// Lets the compiler decide whether the mutant applies to each instantiation,
/// as another unit may have instantiations that this unit lacks.
static bool trySwitchByType(const Mutator &ActiveMutator,
                            const SyntaxNode &Node,
                            const BinaryOperation &Operation,
                            BinaryOperatorKind NewOpcode, bool IsReversed,
                            MutantSpec &Mutant) {
  if (!ActiveMutator.Context.getLangOpts().CPlusPlus11 ||
      Node.ContentFlags & ContainsLambda || isa<InitListExpr>(Operation.Rhs))
    return false;
  std::string LhsText = ActiveMutator.getText(Operation.Lhs),
              RhsText = ActiveMutator.getText(Operation.Rhs);
  std::string OriginalText = fmt::format(
      "{} {} {}", LhsText, BinaryOperator::getOpcodeStr(Operation.Opcode).str(),
      RhsText);
  if (IsReversed)
    std::swap(LhsText, RhsText);
  std::string Helper =
      fmt::format("__FIRE_BINARY(__{},({}),({}),({}))",
                  getHelperName(NewOpcode), OriginalText, LhsText, RhsText);
  Mutant.Switches = {
      {&Node, SwitchKind::Replace,
       fmt::format("{}::__apply({},{})", Helper, LhsText, RhsText),
       Helper + "::__is_applicable"}};
  return true;
}

static bool adaptToTemplate(const Mutator &ActiveMutator,
                            const SyntaxNode &Node,
                            const BinaryOperation &Operation,
                            BinaryOperatorKind NewOpcode, MutantSpec &Mutant) {
  std::vector<const SyntaxNode *> Instances =
      ActiveMutator.Unit.getInstances(Node);
  llvm::erase_if(Instances, [](const SyntaxNode *Instance) {
    return !getBinaryOperation(*Instance);
  });
  size_t ApplicableCount =
      llvm::count_if(Instances, [&](const SyntaxNode *Instance) {
        return acceptsOperands(*Instance, NewOpcode);
      });
  Mutant.TemplateApplicability = ApplicableCount ? Applicability::Applicable
                                 : Instances.empty()
                                     ? Applicability::Uninstantiated
                                     : Applicability::Inapplicable;
  Mutant.VariantCompiles = ApplicableCount == Instances.size();
  bool IsBitField =
      BinaryOperator::isAssignmentOp(NewOpcode) &&
      llvm::any_of(Instances, [](const SyntaxNode *Instance) {
        return getBinaryOperation(*Instance)->Lhs->refersToBitField();
      });
  return (!IsBitField && trySwitchByType(ActiveMutator, Node, Operation,
                                         NewOpcode, false, Mutant)) ||
         (ApplicableCount && Mutant.VariantCompiles);
}

bool isPointerOrIterator(const Expr *Expression) {
  QualType Type = getWrittenExpression(Expression)->getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Expression->getType()->isPointerType() ||
         (Class && Class->getIdentifier() &&
          llvm::is_contained(
              {"__normal_iterator", "__wrap_iter", "_Deque_iterator"},
              Class->getName()));
}

void replaceOperator(Mutator &ActiveMutator, const SyntaxNode &Node,
                     BinaryOperatorKind NewOpcode, const char *ChangeCondition,
                     const char *FilterReason) {
  BinaryOperation Operation = *getBinaryOperation(Node);
  MutantSpec Mutant =
      makeOperatorMutant(ActiveMutator, Node, Operation, NewOpcode);
  Mutant.FilterReason = FilterReason;
  Mutant.PreservesStructure = true;
  if (Operation.IsOverloaded &&
      !(isPointerOrIterator(Operation.Lhs) &&
        getWrittenExpression(Operation.Lhs)->getType()->isRecordType()))
    return ActiveMutator.skipMutant(Node, "the operator is overloaded");
  if (Operation.IsDependent && !BinaryOperator::isLogicalOp(NewOpcode) &&
      !adaptToTemplate(ActiveMutator, Node, Operation, NewOpcode, Mutant))
    return ActiveMutator.skipMutant(
        Node, "the new operator may not compile for every instantiation");
  QualType Type = Operation.Lhs->getType();
  if (ChangeCondition && !Operation.IsDependent &&
      (Type->isIntegerType() || Type->isPointerType()) &&
      isPure(ActiveMutator, Operation.Lhs) &&
      isPure(ActiveMutator, Operation.Rhs))
    Mutant.ChangeCondition =
        fmt::format(fmt::runtime(ChangeCondition),
                    formatOperand(ActiveMutator, Operation.Lhs),
                    formatOperand(ActiveMutator, Operation.Rhs));
  ActiveMutator.addMutant(Node, std::move(Mutant));
}

void swapOperands(Mutator &ActiveMutator, const SyntaxNode &Node,
                  const BinaryOperation &Operation,
                  llvm::function_ref<bool(const BinaryOperation &)> Predicate) {
  MutantSpec Mutant{
      {ActiveMutator.replaceText(Operation.Lhs,
                                 formatOperand(ActiveMutator, Operation.Rhs)),
       ActiveMutator.replaceText(Operation.Rhs,
                                 formatOperand(ActiveMutator, Operation.Lhs))}};
  if (!Operation.IsDependent) {
    if (Predicate(Operation))
      ActiveMutator.addMutant(Node, std::move(Mutant));
    return;
  }
  std::vector<const SyntaxNode *> Instances =
      ActiveMutator.Unit.getInstances(Node);
  size_t ApplicableCount =
      llvm::count_if(Instances, [&](const SyntaxNode *Instance) {
        return Instance->getAs<BinaryOperator>() &&
               Predicate(*getBinaryOperation(*Instance));
      });
  Mutant.TemplateApplicability =
      ApplicableCount ? Applicability::Applicable : Applicability::Unproven;
  Mutant.VariantCompiles = ApplicableCount == Instances.size();
  if (trySwitchByType(ActiveMutator, Node, Operation, Operation.Opcode, true,
                      Mutant) ||
      Mutant.VariantCompiles)
    ActiveMutator.addMutant(Node, std::move(Mutant));
}

void removeClauses(Mutator &ActiveMutator, const SyntaxNode &Node,
                   BinaryOperatorKind Opcode) {
  const auto *Operation = Node.getAs<BinaryOperator>();
  if (!Operation || Operation->getOpcode() != Opcode)
    return;
  const SyntaxNode *Ancestor = Node.getExplicitParent();
  while (Ancestor && Ancestor->getAs<BinaryOperator>() &&
         Ancestor->getAs<BinaryOperator>()->isLogicalOp())
    Ancestor = Ancestor->getExplicitParent();
  if (!Ancestor || !getCondition(*Ancestor) ||
      !getCondition(*Ancestor)->findNode(Node.Ast))
    return;
  for (auto [RemovedClause, RemainingClause] :
       {std::pair(Operation->getRHS(), Operation->getLHS()),
        std::pair(Operation->getLHS(), Operation->getRHS())}) {
    // In a chain, the inner operator's mutants remove the left clauses.
    const auto *InnerOperation =
        dyn_cast<BinaryOperator>(getWrittenExpression(RemovedClause));
    if (!InnerOperation || InnerOperation->getOpcode() != Opcode)
      ActiveMutator.addMutant(
          Node,
          {{ActiveMutator.replaceText(Operation,
                                      ActiveMutator.getText(RemainingClause))},
           {{Node.findNode(getWrittenExpression(RemovedClause)),
             SwitchKind::ReplaceCondition, Opcode == BO_LAnd ? "1" : "0"}}});
  }
}

} // namespace fire
