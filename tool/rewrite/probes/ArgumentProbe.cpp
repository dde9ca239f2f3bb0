// The argument probe: corrupts a parameter when its function starts.
#include "core/Model.h"
#include "rewrite/ast/Names.h"
#include "rewrite/ast/Stages.h"
#include "rewrite/probes/Values.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {
namespace {

/// Whether every use of \p Parameter in \p Statement only reads its value.
bool isOnlyRead(const Stmt *Statement, const ParmVarDecl &Parameter) {
  auto IsParameterReference = [&](const Stmt *Child) {
    const auto *Reference = dyn_cast<DeclRefExpr>(Child);
    return Reference && Reference->getDecl() == &Parameter;
  };
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Statement);
      Cast && Cast->getCastKind() == CK_LValueToRValue &&
      IsParameterReference(Cast->getSubExpr()->IgnoreParens()))
    return true;
  return !IsParameterReference(Statement) &&
         llvm::all_of(Statement->children(), [&](const Stmt *Child) {
           return !Child || isOnlyRead(Child, Parameter);
         });
}

class ArgumentProbeBuilder {
public:
  ArgumentProbeBuilder(const SyntaxTree &Unit, CodeBody &Body,
                       const ParmVarDecl &Parameter, Range NameExtent)
      : Unit(Unit), Body(Body), Parameter(Parameter), NameExtent(NameExtent),
        Name(Body.File->getText(NameExtent)), Type(Parameter.getType()),
        IsConst(Type.getNonReferenceType().isConstQualified()),
        Occurrence(makeOccurrence(Body, SiteKind::Argument, NameExtent)) {}

  /// Adds the occurrence. Returns the skip reason, or null on success.
  const char *addOccurrence() {
    Occurrence.SiteInfo.Name = Parameter.getName();
    if (!Parameter.isReferenced())
      return "the parameter is unused";
    if (!resolveType())
      return "no fault model supports its type";
    if (Type.getNonReferenceType().isVolatileQualified())
      return "it is volatile";
    if (Body.Roots.back()->ContentFlags & ContainsAssembly)
      return "inline assembly may require it to be constant";
    if (llvm::any_of(Body.Nodes, callsSetjmp))
      return "a longjmp would lose a change to it";
    const SyntaxNode *Use = findEarlyUse();
    if (const char *Reason = Use ? getWrapSkipReason(Unit, *Use) : nullptr)
      return Reason;
    if (!Use && !Body.Info.EntryOffset)
      return Body.IsExpressionOnly ? "the parameter is unused"
                                   : MacroBodyReason;
    if (const char *Reason = Occurrence.SiteInfo.Traits & IsOptIn
                                 ? addObjectProbes(Use)
                                 : addScalarProbes(Use))
      return Reason;
    Occurrence.Probes.insert(Occurrence.Probes.begin(),
                             makeActionProbe(Use, "t", ThrowExpression));
    Occurrence.Probes.front().RequiredFeatures = FeatureThrow;
    Body.Info.Occurrences.push_back(std::move(Occurrence));
    return nullptr;
  }

private:
  static bool callsSetjmp(const SyntaxNode *Node) {
    return Node->getAs<CallExpr>() && Node->ContentFlags & ContainsSuspension &&
           Node->Owner->Function->getBody()->getStmtClass() !=
               Stmt::CoroutineBodyStmtClass;
  }

  bool isParameterReference(const SyntaxNode &Node) const {
    return Node.getAs<DeclRefExpr>() &&
           Node.getAs<DeclRefExpr>()->getDecl() == &Parameter;
  }

  bool resolveType() {
    ValueType ProbeType = describeType(Unit, Type);
    if (!ProbeType.Kinds && Type->isDependentType()) {
      Occurrence.TemplateApplicability = Applicability::Unproven;
      for (const CodeBody *Instance : Unit.getInstances(Body))
        for (const ParmVarDecl *InstanceParameter :
             Instance->Function->parameters())
          if (InstanceParameter->getLocation() == Parameter.getLocation())
            if (ValueType InstanceType =
                    describeType(Unit, InstanceParameter->getType());
                isScalar(InstanceType)) {
              mergeValueType(ProbeType, InstanceType);
              Occurrence.TemplateApplicability = Applicability::Applicable;
            }
    }
    setType(Unit, Occurrence, ProbeType);
    return (ProbeType.Kinds || Type->isDependentType()) &&
           ProbeType.Name.find("__va_list_tag") == std::string::npos &&
           !Unit.Context.hasSameType(Parameter.getOriginalType(),
                                     Unit.Context.getBuiltinVaListType());
  }

  /// Returns the first use that executes before an entry probe could, or null.
  const SyntaxNode *findEarlyUse() const {
    for (const SyntaxNode *Node : Body.Nodes)
      if ((Body.IsExpressionOnly || Node->Index < Body.Roots.back()->Index) &&
          isParameterReference(*Node) && !Node->SkipReason)
        return Node;
    return nullptr;
  }

  Probe makeActionProbe(const SyntaxNode *Use, const char *Label,
                        const std::string &Action) const {
    if (Use)
      return {*Unit.getRange(*Use), "(" + Action + ",", ")",
              computeDepth(*Use)};
    return makeEntryProbe(Body, Label, Action);
  }

  /// Shadows a const parameter with a variable in the instrumented copy.
  bool tryShadowParameter(const SyntaxNode *Use, const std::string &Macro) {
    const std::vector<CloneRegion> &CloneRegions = Body.Info.CloneRegions;
    // A corrupted copy would not outlive the call.
    QualType ReturnType = Body.Function->getReturnType();
    if (Use || CloneRegions.empty() || !CloneRegions.front().IsEntireBody ||
        Body.Function->isVariadic() ||
        (Type->isReferenceType() &&
         (ReturnType->isReferenceType() || ReturnType->isPointerType())))
      return false;
    Occurrence.Probes.push_back(
        {CloneRegions.front().Extent,
         fmt::format("{{__FIRE_{0}(" FIRE_SLOT "," FIRE_OBJECT
                     ",{1}){{__FIRE_SHADOW(" FIRE_NUMBER ",{1})",
                     Macro, Name),
         "}}", ShadowDepth});
    return true;
  }

  /// Removing `const` is invisible to callers if the function only reads the
  /// parameter.
  bool tryRemoveConst() {
    if (Type->isReferenceType() || !Type.isLocalConstQualified() ||
        !llvm::all_of(Body.Roots, [&](const SyntaxNode *Root) {
          return isOnlyRead(Root->Ast, Parameter);
        }))
      return false;
    Range TypeExtent{Unit.Files.getOffset(Parameter.getBeginLoc()),
                     NameExtent.Begin};
    if (TypeExtent.Begin > TypeExtent.End ||
        Body.File->getEnclosingMacro(NameExtent))
      return false;
    for (const RawToken &TypeToken :
         llvm::reverse(Body.File->getTokens(TypeExtent))) {
      if (TypeToken.Kind == tok::star || TypeToken.Kind == tok::greater)
        break;
      if (Body.File->getText(TypeToken.Extent) == "const") {
        Occurrence.Probes.push_back({TypeToken.Extent, "", "", 0, true});
        return true;
      }
    }
    return false;
  }

  const char *addScalarProbes(const SyntaxNode *Use) {
    if (IsConst) {
      // Shadowing by value would copy a class.
      bool WouldCopy = !Type->isReferenceType() && Type->isDependentType() &&
                       !Type->isPointerType();
      if (!WouldCopy &&
          tryShadowParameter(Use, Type->isReferenceType() ? "DECLARE_REFERENCE"
                                                          : "DECLARE_COPY"))
        return nullptr;
      if (!tryRemoveConst())
        return "it is constant, and a copy would change the function";
    }
    Occurrence.Probes.push_back(
        makeActionProbe(Use, "a", formatInPlaceUpdate(Name)));
    addBufferProbe(Use);
    return nullptr;
  }

  /// Treats a byte pointer and the length parameter after it as one buffer.
  void addBufferProbe(const SyntaxNode *Use) {
    unsigned NextIndex = Parameter.getFunctionScopeIndex() + 1;
    if (!Type->isPointerType() || NextIndex == Body.Function->getNumParams() ||
        Body.Function->isConstexpr())
      return;
    QualType Element = Type->getPointeeType();
    const ParmVarDecl *Length = Body.Function->getParamDecl(NextIndex);
    std::string LengthName = Length->getName().lower();
    bool IsLength =
        llvm::any_of(std::array{"len", "size", "count", "bytes"},
                     [&](const char *Keyword) {
                       return LengthName.find(Keyword) != std::string::npos;
                     }) ||
        LengthName == "n" || LengthName == "sz";
    if (!IsLength || !Length->getType()->isIntegralType(Unit.Context) ||
        Length->getType().isConstQualified() ||
        !(Element->isVoidType() || Element->isCharType() ||
          Element->isStdByteType()))
      return;
    Occurrence.SiteInfo.Type.Kinds |= FireBytes;
    Probe BufferProbe = makeActionProbe(
        Use, "b",
        fmt::format("__FIRE_BUFFER(" FIRE_SLOT "," FIRE_OBJECT ",{},{},{:d})",
                    Name, Length->getName().str(), Element.isConstQualified()));
    BufferProbe.RequiredFeatures = FeatureBytes;
    Occurrence.Probes.back().ExcludedFeatures = FeatureBytes;
    Occurrence.Probes.push_back(BufferProbe);
  }

  const char *addObjectProbes(const SyntaxNode *Use) {
    if (Body.Function->isConstexpr() && !Body.Name.ends_with("lambda"))
      return "a constexpr function cannot contain a modified object";
    if (IsConst && Occurrence.SiteInfo.Type.Kinds == FireBytes &&
        Type->isReferenceType())
      return tryShadowParameter(Use, getAccessorName(Type) ==
                                             std::string_view("__view")
                                         ? "COPY_VIEW"
                                         : "COPY_OWNER")
                 ? nullptr
                 : "it is constant, and a copy would change the function";
    Probe Wrapper = wrapValue({}, 0, "OBJECT", getAccessorName(Type));
    Occurrence.Probes.push_back(makeActionProbe(
        Use, "a", "(void)" + Wrapper.Prefix + Name + Wrapper.Suffix));
    return nullptr;
  }

  const SyntaxTree &Unit;
  CodeBody &Body;
  const ParmVarDecl &Parameter;
  Range NameExtent;
  std::string Name;
  QualType Type;
  bool IsConst;
  SiteOccurrence Occurrence;
};

} // namespace

void addArgumentProbes(const SyntaxTree &Unit, CodeBody &Body) {
  if (!Body.Function || Body.Block->SkipReason)
    return;
  for (const ParmVarDecl *Parameter : Body.Function->parameters()) {
    std::optional<Range> NameExtent =
        Unit.Files.getRange(*Body.File, Parameter->getLocation());
    if (Parameter->getName().empty() || !NameExtent ||
        Body.File->getText(*NameExtent) !=
            std::string_view(Parameter->getName()))
      continue;
    const char *Reason =
        Body.File->Markers.isLineSkipped(Body.File->getLine(NameExtent->Begin))
            ? MarkedSkipReason
        : Parameter->isParameterPack()
            ? "it is a parameter pack"
            : ArgumentProbeBuilder(Unit, Body, *Parameter, *NameExtent)
                  .addOccurrence();
    if (Reason)
      Body.File->recordSkip(NameExtent->Begin, "argument", Reason);
  }
}

} // namespace fire
