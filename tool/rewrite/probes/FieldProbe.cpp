// The attribute probe: one site for all the reads of a member.
#include "rewrite/ast/Names.h"
#include "rewrite/ast/Stages.h"
#include "rewrite/probes/Values.h"

#include "clang/AST/Attr.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {
namespace {

enum class AccessKind { Other, Read, Promoted, Update };

const FieldDecl *getField(const SyntaxNode &Node) {
  const auto *Member = Node.getAs<MemberExpr>();
  return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
}

const SyntaxNode *skipParentheses(const SyntaxNode *Ancestor) {
  while (Ancestor && Ancestor->getAs<ParenExpr>())
    Ancestor = Ancestor->Parent;
  return Ancestor;
}

/// Classifies how the enclosing expression accesses the member \p Node.
AccessKind getAccessKind(const SyntaxNode &Node) {
  const SyntaxNode *Ancestor = skipParentheses(Node.Parent);
  if (Node.getAs<Expr>()->isPRValue())
    return AccessKind::Read;
  if (!Ancestor)
    return AccessKind::Other;
  if (const auto *Cast = Ancestor->getAs<ImplicitCastExpr>()) {
    if (Cast->getCastKind() != CK_LValueToRValue)
      return AccessKind::Other;
    const auto *OuterCast = Ancestor->Parent
                                ? Ancestor->Parent->getAs<ImplicitCastExpr>()
                                : nullptr;
    return getField(Node)->isBitField() && OuterCast &&
                   OuterCast->getCastKind() == CK_IntegralCast &&
                   OuterCast->getType()->isSpecificBuiltinType(BuiltinType::Int)
               ? AccessKind::Promoted
               : AccessKind::Read;
  }
  const auto *Unary = Ancestor->getAs<UnaryOperator>();
  const auto *Binary = Ancestor->getAs<BinaryOperator>();
  bool IsLhs = Binary && Binary->getLHS()->IgnoreParens() == Node.Ast;
  if ((Unary && Unary->isIncrementDecrementOp()) ||
      (IsLhs && Binary->isCompoundAssignmentOp()))
    return AccessKind::Update;
  return AccessKind::Other;
}

bool isWriteOnly(const SyntaxNode &Node) {
  const SyntaxNode *Ancestor = skipParentheses(Node.Parent);
  const auto *Binary = Ancestor ? Ancestor->getAs<BinaryOperator>() : nullptr;
  return Binary && Binary->getOpcode() == BO_Assign &&
         Binary->getLHS()->IgnoreParens() == Node.Ast;
}

bool hasAddress(const SyntaxTree &Unit, const FieldDecl &Field) {
  const RecordDecl *Record = Field.getParent();
  return !Field.isBitField() && !Field.hasAttr<PackedAttr>() &&
         !Record->hasAttr<PackedAttr>() &&
         !Record->hasAttr<MaxFieldAlignmentAttr>() &&
         !Field.getType().isVolatileQualified() &&
         !Unit.Context.getLangOpts().PackStruct;
}

/// Creates the site at the declaration of \p Field. Returns nullopt if that is
/// skipped or outside the project.
std::optional<SiteOccurrence> makeFieldOccurrence(const SyntaxTree &Unit,
                                                  const FieldDecl &Field) {
  LexedFile *File = Unit.Files.getFile(Field.getLocation());
  if (!File || Field.getName().empty() || isSkipped(Unit.Files, Field))
    return std::nullopt;
  unsigned Offset = Unit.Files.getOffset(Field.getLocation());
  if (File->Markers.isLineSkipped(File->getLine(Offset)))
    return std::nullopt;
  CodeBody Declaration{&Field, nullptr, File, getQualifiedName(Field)};
  Declaration.IsMarked = isMarked(Unit.Files, Field);
  Declaration.Info.HasThis = hasAddress(Unit, Field);
  SiteOccurrence Occurrence =
      makeOccurrence(Declaration, SiteKind::Attribute, {Offset, Offset});
  Occurrence.SiteInfo.Name = Field.getName();
  Occurrence.Key += Occurrence.SiteInfo.Name;
  setType(Unit, Occurrence, describeType(Unit, Field.getType()));
  return Occurrence;
}

/// `a.x += e` reads x too. Its probe stores the corrupted value first.
const char *addUpdateProbes(const SyntaxTree &Unit, const SyntaxNode &Node,
                            unsigned UseCount, SiteOccurrence &Occurrence) {
  const SyntaxNode &Update = *skipParentheses(Node.Parent);
  const FieldDecl &Field = *getField(Node);
  std::optional<std::string> Text =
      copyText(*Node.Owner->File, Occurrence.Extent);
  if (const char *Reason = getWrapSkipReason(Unit, Update, UseCount))
    return Reason;
  const Expr *Base = Node.getAs<MemberExpr>()->getBase()->IgnoreImpCasts();
  if (!Text || Text->find('\n') != std::string::npos ||
      !hasAddress(Unit, Field) ||
      (!isa<CXXThisExpr, DeclRefExpr>(Base) &&
       Base->HasSideEffects(Unit.Context)))
    return "it is read and written in one step that cannot be repeated";
  Range UpdateExtent = *Unit.getRange(Update);
  Occurrence.Probes = {
      makeThrowProbe(UpdateExtent, computeDepth(Update, ProbeLayer::Throw)),
      {UpdateExtent, "(" + formatInPlaceUpdate(*Text) + ",", ")",
       computeDepth(Update, ProbeLayer::Value), false, 0, FeatureObject},
      {UpdateExtent,
       fmt::format("(({0}) = __FIRE_MEMBER(" FIRE_SLOT
                   ",0) {0} __FIRE_MEMBER_END(" FIRE_SLOT ",0),",
                   *Text),
       ")", computeDepth(Update, ProbeLayer::Value), false, FeatureObject}};
  return nullptr;
}

void addReadProbes(const SyntaxTree &Unit, const SyntaxNode &Node,
                   AccessKind Access, bool IsGeneric,
                   SiteOccurrence &Occurrence) {
  const FieldDecl &Field = *getField(Node);
  bool IsC = !Unit.Context.getLangOpts().CPlusPlus;
  Occurrence.Probes = {
      makeThrowProbe(Occurrence.Extent, computeDepth(Node, ProbeLayer::Throw)),
      wrapValue(Occurrence.Extent, computeDepth(Node, ProbeLayer::Value),
                IsGeneric ? "GENERIC" : "VALUE")};
  // A narrow bit-field is promoted to int, regardless of its declared type.
  if (Access == AccessKind::Promoted || (IsC && Field.isBitField()))
    Occurrence.Probes.back().Prefix += "+";
  if (!hasAddress(Unit, Field) || IsGeneric || !Node.getAs<Expr>()->isLValue())
    return;
  Occurrence.Probes.back().ExcludedFeatures = FeatureObject;
  Occurrence.Probes.push_back(wrapValue(
      Occurrence.Extent, computeDepth(Node, ProbeLayer::Value), "MEMBER"));
  Occurrence.Probes.back().RequiredFeatures = FeatureObject;
}

/// In a template only the instances show whether the member is read.
AccessKind getInstanceAccessKind(const SyntaxTree &Unit, const SyntaxNode &Node,
                                 SiteOccurrence &Occurrence) {
  Occurrence.TemplateApplicability = Applicability::Unproven;
  for (const SyntaxNode *Instance : Unit.getInstances(Node)) {
    if (!getField(*Instance))
      continue;
    ValueType Type = describeType(Unit, getField(*Instance)->getType());
    if (!isScalar(Type))
      continue;
    if (getAccessKind(*Instance) != AccessKind::Read)
      return AccessKind::Other;
    mergeValueType(Occurrence.SiteInfo.Type, Type);
    Occurrence.TemplateApplicability = Applicability::Applicable;
  }
  return AccessKind::Read;
}

const char *addAccessProbes(const SyntaxTree &Unit, const SyntaxNode &Node,
                            unsigned UseCount, SiteOccurrence &Occurrence) {
  QualType Type = getField(Node)->getType();
  if (const char *Reason = getWrapSkipReason(Unit, Node, UseCount))
    return Reason;
  Occurrence.Extent = *Unit.getRange(Node);
  if (Node.ContentFlags & ContainsCompoundLiteral)
    return "a probe would end the lifetime of its compound literal";
  if (Occurrence.SiteInfo.Traits & IsOptIn) {
    if (!Node.getAs<Expr>()->isLValue() || !hasAddress(Unit, *getField(Node)))
      return "the object has no address";
    Occurrence.Probes = {makeThrowProbe(Occurrence.Extent,
                                        computeDepth(Node, ProbeLayer::Throw)),
                         wrapValue(Occurrence.Extent,
                                   computeDepth(Node, ProbeLayer::Value),
                                   "OBJECT", getAccessorName(Type))};
    return nullptr;
  }
  AccessKind Access = getAccessKind(Node);
  if (Access == AccessKind::Update &&
      (!Type->isDependentType() || isScalar(Occurrence.SiteInfo.Type)))
    return addUpdateProbes(Unit, Node, UseCount, Occurrence);
  bool IsGeneric =
      (Access == AccessKind::Other || !isScalar(Occurrence.SiteInfo.Type)) &&
      Node.Owner->Decl->isTemplated();
  if (IsGeneric)
    Access = getInstanceAccessKind(Unit, Node, Occurrence);
  if (Access != AccessKind::Read && Access != AccessKind::Promoted)
    return "it is used by reference or by address";
  addReadProbes(Unit, Node, Access, IsGeneric, Occurrence);
  return nullptr;
}

} // namespace

void addFieldProbes(const SyntaxTree &Unit, CodeBody &Body) {
  auto IsFieldUse = [](const SyntaxNode &Node) {
    return getField(Node) && !isWriteOnly(Node);
  };
  for (const auto &Group : groupNodesByRange(Unit, Body, IsFieldUse)) {
    const SyntaxNode &Node = *Group.front();
    std::optional<SiteOccurrence> Occurrence =
        makeFieldOccurrence(Unit, *getField(Node));
    if (!Occurrence || (!Occurrence->SiteInfo.Type.Kinds &&
                        !getField(Node)->getType()->isDependentType()))
      continue;
    unsigned UseCount = llvm::count_if(Group, [&](const SyntaxNode *OtherNode) {
      return getAccessKind(*OtherNode) == getAccessKind(Node) &&
             getField(*OtherNode) == getField(Node);
    });
    if (const char *Reason = addAccessProbes(Unit, Node, UseCount, *Occurrence);
        !Reason)
      Body.Info.Occurrences.push_back(std::move(*Occurrence));
    else if (!(Occurrence->SiteInfo.Traits & IsOptIn))
      skipNode(Unit, Node, "attribute", Reason);
  }
}

} // namespace fire
