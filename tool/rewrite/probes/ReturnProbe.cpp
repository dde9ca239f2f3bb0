// The return probe: one site for all the return statements of a function.
#include "rewrite/ast/Names.h"
#include "rewrite/ast/Stages.h"
#include "rewrite/probes/Values.h"

#include "clang/AST/QualTypeNames.h"

using namespace clang;

namespace fire {

static bool isNull(const SyntaxTree &Unit, const Expr *Expression) {
  return Expression->IgnoreParenImpCasts()->isNullPointerConstant(
      Unit.Context, Expr::NPC_ValueDependentIsNotNull);
}

/// The operand of a return statement as it is written.
static const SyntaxNode *getReturnOperand(const SyntaxNode &Return) {
  const SyntaxNode *Node =
      Return.Children.empty() ? nullptr : Return.Children.front();
  while (Node && Node->isImplicit() && !Node->Children.empty())
    Node = Node->Children.front();
  return Node;
}

/// In a template the probe uses the operand's type. That is correct only if the
/// instances return that type by value.
static const char *checkGenericReturn(const SyntaxTree &Unit,
                                      const SyntaxNode &Return,
                                      SiteOccurrence &Occurrence) {
  Occurrence.TemplateApplicability = Applicability::Unproven;
  Occurrence.SiteInfo.Type.Kinds = Occurrence.SiteInfo.Type.Width = 0;
  for (const SyntaxNode *Instance : Unit.getInstances(Return)) {
    const SyntaxNode *Operand =
        Instance->getAs<ReturnStmt>() ? getReturnOperand(*Instance) : nullptr;
    if (!Operand)
      continue;
    QualType ReturnType = Instance->Owner->Function->getReturnType();
    const Expr *Value = Operand->getAs<Expr>();
    ValueType OperandType = describeType(Unit, Value->getType());
    if (ReturnType->isReferenceType())
      return "an instance returns a reference";
    // A class may store the address of its constructor's argument.
    if (isScalar(OperandType)
            ? (!ReturnType->isArithmeticType() && isNull(Unit, Value)) ||
                  (ReturnType->isRecordType() && Value->isGLValue())
            : isa<DeclRefExpr>(Value->IgnoreParens()))
      return "a probe would change how an instance returns";
    if (isScalar(OperandType)) {
      mergeValueType(Occurrence.SiteInfo.Type, OperandType);
      Occurrence.TemplateApplicability = Applicability::Applicable;
    }
  }
  return nullptr;
}

static const char *addOperandProbes(const SyntaxTree &Unit,
                                    const SyntaxNode &Operand,
                                    SiteOccurrence &Occurrence) {
  const ASTContext &Context = Unit.Context;
  const FunctionDecl &Function = *Operand.Owner->Function;
  const SyntaxNode *Return = Operand.Parent;
  while (!Return->getAs<ReturnStmt>())
    Return = Return->Parent;
  const Expr *Value = Operand.getAs<Expr>();
  QualType ReturnType = Function.getReturnType();
  Range Extent = *Unit.getRange(Operand);
  unsigned Depth = computeDepth(*Return, ProbeLayer::Throw);
  bool IsCxx = Context.getLangOpts().CPlusPlus;
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  auto AddProbes = [&](const char *Name,
                       const std::string &ExtraArguments = "") {
    Occurrence.Probes.push_back(makeThrowProbe(Extent, Depth));
    Occurrence.Probes.push_back(
        wrapValue(Extent, Depth + 1, Name, ExtraArguments));
    return nullptr;
  };

  if (isa<InitListExpr>(Value) ||
      Operand.Owner->File->getText(Extent).starts_with('{'))
    return "it is a braced list";
  if (!IsCxx && Operand.ContentFlags & ContainsCompoundLiteral &&
      ReturnType->isPointerType())
    return "a probe would end the lifetime of its compound literal";
  if (const TagDecl *Class = ReturnType->getAsTagDecl();
      IsCxx && Occurrence.SiteInfo.Traits & IsOptIn &&
      (hasDeducedReturnType(Function) || !Class->hasNameForLinkage()))
    return "its type cannot be named";
  if (Occurrence.SiteInfo.Traits & IsOptIn)
    return AddProbes("RESULT", getAccessorName(ReturnType) + std::string(",(") +
                                   (IsCxx ? TypeName::getFullyQualifiedName(
                                                ReturnType.getUnqualifiedType(),
                                                Context, Policy)
                                          : "") +
                                   ")");
  if (ReturnType->isPointerType() && !Value->isTypeDependent() &&
      isNull(Unit, Value)) {
    AddProbes("NULL");
    Occurrence.Probes.back().ReplacesText = true;
    return Operand.Owner->File->getText(Extent).find('\n') == std::string::npos
               ? nullptr
               : "a null pointer constant that spans several lines";
  }
  if (!ReturnType->isDependentType() && ReturnType->isArithmeticType() &&
      !ReturnType->isEnumeralType()) {
    // A header may be included again with another meaning for the type's name.
    if (ReturnType->getAs<TypedefType>() ||
        Function.getReturnTypeSourceRange().getBegin().isMacroID())
      if (Context.hasSameUnqualifiedType(ReturnType, Value->getType()) &&
          !Value->refersToBitField())
        return AddProbes("VALUE");
    return AddProbes(
        "AS",
        ReturnType->isBooleanType()
            ? "__fire_bool"
            : getTypeName(ReturnType.getCanonicalType().getUnqualifiedType(),
                          Context));
  }
  if (!IsCxx && ReturnType->isEnumeralType())
    return AddProbes("AS",
                     getTypeName(cast<EnumDecl>(ReturnType->getAsTagDecl())
                                     ->getIntegerType()
                                     .getCanonicalType(),
                                 Context));
  if (Value->isTypeDependent() || ReturnType->isUndeducedType() ||
      (ReturnType->isDependentType() && !ReturnType->isPointerType())) {
    const char *Reason = checkGenericReturn(Unit, *Return, Occurrence);
    return Reason ? Reason : AddProbes("GENERIC");
  }
  QualType OperandType = Value->getType();
  if (!OperandType->isArrayType() &&
      !isScalar(describeType(Unit, OperandType)) &&
      !(OperandType->isFunctionType() && !IsCxx))
    return "it converts from another kind of type";
  if (const auto *Address = dyn_cast<UnaryOperator>(Value->IgnoreParens());
      IsCxx && Address && Address->getSubExpr()->getType()->isFunctionType())
    return "it may name an overload set";
  return AddProbes("VALUE");
}

void addReturnProbes(const SyntaxTree &Unit, CodeBody &Body) {
  if (!Body.Function || Body.Function->getReturnType()->isVoidType())
    return;
  QualType ReturnType = Body.Function->getReturnType();
  unsigned NameOffset =
      Unit.Files.getFile(Body.Function->getLocation()) == Body.File
          ? Unit.Files.getOffset(Body.Function->getLocation())
          : Body.Info.Extent.Begin;
  SiteOccurrence BaseOccurrence =
      makeOccurrence(Body, SiteKind::Return, {NameOffset, NameOffset});
  setType(Unit, BaseOccurrence, describeType(Unit, ReturnType));
  bool IsUnknown =
      ReturnType->isDependentType() || ReturnType->isUndeducedType();
  if (ReturnType->isReferenceType() ||
      (!BaseOccurrence.SiteInfo.Type.Kinds && !IsUnknown))
    return Body.File->recordSkip(NameOffset, "return",
                                 ReturnType->isReferenceType()
                                     ? "it returns a reference"
                                     : "no fault model supports its type");
  llvm::DenseSet<const SyntaxNode *> Operands;
  for (const SyntaxNode *Node : Body.Nodes)
    if (Node->getAs<ReturnStmt>())
      Operands.insert(getReturnOperand(*Node));
  for (const auto &Group :
       groupNodesByRange(Unit, Body, [&](const SyntaxNode &Node) {
         return Operands.contains(&Node);
       })) {
    const SyntaxNode &Operand = *Group.front();
    SiteOccurrence Occurrence = BaseOccurrence;
    // A null pointer constant has a SkipReason for mutants, but this probe
    // replaces it.
    SyntaxNode UnrestrictedOperand = Operand;
    UnrestrictedOperand.SkipReason = Body.Block->SkipReason;
    const char *Reason =
        getWrapSkipReason(Unit, UnrestrictedOperand, Group.size());
    Reason = Reason ? Reason : addOperandProbes(Unit, Operand, Occurrence);
    if (!Reason) {
      Occurrence.Extent = *Unit.getRange(Operand);
      Body.Info.Occurrences.push_back(std::move(Occurrence));
    } else if (!(Occurrence.SiteInfo.Traits & IsOptIn)) {
      skipNode(Unit, Operand, "return", Reason);
    }
  }
}

} // namespace fire
