#include "rewrite/mutation/Matchers.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace fire {

static std::string getAlternativeEnumerator(const Mutator &M,
                                            const EnumDecl &Enum,
                                            const Expr *Value) {
  if (Enum.getParentFunctionOrMethod() || Enum.isTemplated() ||
      isa<ClassTemplateSpecializationDecl>(Enum.getDeclContext()))
    return "";
  Expr::EvalResult Evaluation;
  bool IsConstant =
      !Value->isValueDependent() && Value->EvaluateAsInt(Evaluation, M.Context);
  for (const EnumConstantDecl *Enumerator : Enum.enumerators()) {
    if ((IsConstant && llvm::APSInt::isSameValue(Evaluation.Val.getInt(),
                                                 Enumerator->getInitVal())) ||
        M.Context.getSourceManager().isBeforeInTranslationUnit(
            Value->getBeginLoc(), Enumerator->getLocation()))
      continue;
    if (!M.Context.getLangOpts().CPlusPlus)
      return Enumerator->getName().str();
    const auto *Scope = dyn_cast<NamedDecl>(
        Enum.isScoped() ? &Enum : Enum.getDeclContext()->getRedeclContext());
    std::string ScopeName = Scope ? getQualifiedName(*Scope) : "";
    // The innermost scope may have no name.
    if (ScopeName.ends_with("::"))
      ScopeName.resize(ScopeName.size() - 2);
    return (ScopeName.empty() ? "" : "::" + ScopeName) +
           "::" + Enumerator->getName().str();
  }
  return "";
}

/// Returns the replacement text for \p Value, or an empty string.
static std::string getAlternativeResult(const Mutator &M,
                                        const FunctionDecl &Function,
                                        const Expr *Value) {
  QualType Type = Function.getReturnType();
  const Expr *InnerExpression = getWrittenExpression(Value)->IgnoreParens();
  const LangOptions &Language = M.Context.getLangOpts();
  if (Type->isEnumeralType())
    return getAlternativeEnumerator(M, *cast<EnumDecl>(Type->getAsTagDecl()),
                                    Value);
  if (const auto *Text = dyn_cast<StringLiteral>(InnerExpression))
    return Text->isOrdinary() && Text->getLength() ? "\"\"" : "";
  if (Type->isScalarType() && isLiteral(Value))
    return ""; // `constant` changes it.
  if (Type->isPointerType())
    return hasDeducedReturnType(Function) || isa<CXXThisExpr>(InnerExpression)
               ? ""
           : Language.CPlusPlus11 ? "nullptr"
                                  : "0";
  if (llvm::is_contained(
          {"basic_string", "basic_string_view", "optional", "vector"},
          getStandardClassName(Type)))
    return Language.CPlusPlus11 && !hasDeducedReturnType(Function) &&
                   !llvm::is_contained({"{}", "std::nullopt", "nullopt",
                                        "std::string()", "std::string{}"},
                                       M.getText(InnerExpression))
               ? "{}"
               : "";
  return formatLiteral(0, Type, M.Context);
}

FIRE_MUTANT(
    "return-value", "classic",
    "Returns 0, null, another enumerator, the opposite bool, or an empty "
    "string, vector or optional.") {
  const auto *Return = N.getAs<ReturnStmt>();
  if (!Return || !Return->getRetValue() || N.Owner->Function->isMain())
    return;
  QualType Type = N.Owner->Function->getReturnType();
  const Expr *Value = Return->getRetValue();
  const SyntaxNode *Operand = N.findNode(getWrittenExpression(Value));
  bool IsNeverNull =
      N.Owner->Function->hasAttr<ReturnsNonNullAttr>() ||
      llvm::is_contained({OO_New, OO_Array_New},
                         N.Owner->Function->getOverloadedOperator());
  if (Type->isReferenceType() || !Operand || IsNeverNull)
    return;
  if (Type->isBooleanType()) {
    std::optional<BinaryOperation> Operation = getBinaryOperation(*Operand);
    const auto *Negation = Operand->getAs<UnaryOperator>();
    if (!isLiteral(Value) && !Operand->getAs<InitListExpr>() &&
        !(Operation && BinaryOperator::isComparisonOp(Operation->Opcode)) &&
        !(Negation && Negation->getOpcode() == UO_LNot))
      M.addMutant(N, {{M.insertBefore(Value, "!("), M.insertAfter(Value, ")")},
                      {{Operand, SwitchKind::Negate}}});
    return;
  }
  std::string Replacement = getAlternativeResult(M, *N.Owner->Function, Value);
  if (Replacement.empty() || (Type->isDependentType() && Replacement == "\"\""))
    return;
  MutantSpec Mutation{
      {M.replaceText(Value, Replacement)},
      {{&N, SwitchKind::Replace, "return " + Replacement + ";"}}};
  // A second return statement would disable NRVO for the local.
  const auto *Name = Operand->getAs<DeclRefExpr>();
  if (const auto *LocalVariable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      LocalVariable && LocalVariable->isLocalVarDecl() &&
      !Type->isScalarType()) {
    if (LocalVariable->getType().isConstQualified() ||
        !LocalVariable->hasLocalStorage() ||
        !M.Context.hasSameUnqualifiedType(LocalVariable->getType(), Type))
      return;
    Mutation.Switches = {
        {&N, SwitchKind::InsertBefore,
         fmt::format("{0} = decltype({0})()", M.getText(Name))}};
  }
  M.addMutant(N, std::move(Mutation));
}

} // namespace fire
