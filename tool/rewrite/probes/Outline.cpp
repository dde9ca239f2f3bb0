// Outlines the instrumented copy of a function body, if that preserves
// behaviour. The function then stays small enough to inline, and an
// always_inline function does not copy its probes into every caller. In C the
// copy becomes a second function, and in C++ a lambda.
#include "rewrite/ast/Names.h"
#include "rewrite/ast/Placement.h"
#include "rewrite/ast/Stages.h"

#include "clang/AST/Attr.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace fire {

static bool usesSourceLocation(const Stmt *Statement) {
  if (const auto *DefaultArgument = dyn_cast<CXXDefaultArgExpr>(Statement))
    return usesSourceLocation(DefaultArgument->getExpr());
  return isa<SourceLocExpr>(Statement) ||
         llvm::any_of(Statement->children(), [](const Stmt *Child) {
           return Child && usesSourceLocation(Child);
         });
}

/// Whether the behaviour of \p Body depends on its enclosing function.
static bool dependsOnEnclosingFunction(const CodeBody &Body) {
  return usesSourceLocation(Body.Block->Ast) ||
         llvm::any_of(Body.Nodes, [&](const SyntaxNode *Node) {
           if (const auto *Call = Node->getAs<CallExpr>())
             return llvm::is_contained({Builtin::BI__builtin_return_address,
                                        Builtin::BI__builtin_frame_address},
                                       Call->getBuiltinCallee());
           return Node->getAs<PredefinedExpr>() != nullptr;
         });
}

static bool appliesToCallersOnly(const Attr *Attribute) {
  return isa<AlwaysInlineAttr, NoInlineAttr, UnusedAttr, UsedAttr, NonNullAttr,
             PureAttr, ConstAttr, ColdAttr, HotAttr, VisibilityAttr,
             WarnUnusedResultAttr, NoThrowAttr, RestrictAttr, AllocSizeAttr,
             DeprecatedAttr, OverrideAttr, FinalAttr, ReturnsNonNullAttr,
             FormatAttr, WeakAttr, FlattenAttr>(Attribute);
}

/// Returns a spelling of \p Type that is valid inside the function, or an empty
/// string.
static std::string formatReturnType(const SyntaxTree &Unit, QualType Type) {
  const ASTContext &Context = Unit.Context;
  QualType BaseType = Type.getNonReferenceType();
  while (BaseType->isPointerType())
    BaseType = BaseType->getPointeeType();
  const TagDecl *Tag = BaseType->getAsTagDecl();
  if (Type->getContainedAutoType() || BaseType->isFunctionType() ||
      BaseType->isArrayType())
    return "";
  if (!Context.getLangOpts().CPlusPlus)
    return Tag && !Tag->hasNameForLinkage()
               ? ""
               : getTypeName(Type.getUnqualifiedType(), Context);
  // A class would be copied where the function moves it.
  bool IsIndirect = Type->isPointerType() || Type->isReferenceType();
  if (Type->isDependentType()) {
    const auto *Parameter =
        dyn_cast<TemplateTypeParmType>(BaseType.getTypePtr());
    return IsIndirect && Parameter && Parameter->getIdentifier()
               ? getTypeName(Type, Context)
               : "";
  }
  if (!Tag)
    return BaseType->isBuiltinType() && !BaseType->isNullPtrType()
               ? getTypeName(Type.getCanonicalType(), Context)
               : "";
  for (const DeclContext *Scope = Tag; Scope; Scope = Scope->getParent())
    if (isa<ClassTemplateSpecializationDecl, FunctionDecl>(Scope) ||
        (isa<TagDecl>(Scope) && !cast<TagDecl>(Scope)->getIdentifier()))
      return "";
  // A function of the same name may hide the type, as with `stat`.
  if ((!IsIndirect && !Tag->isEnum()) || !Tag->getDeclContext()
                                              ->getRedeclContext()
                                              ->lookup(Tag->getDeclName())
                                              .isSingleResult())
    return "";
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  return TypeName::getFullyQualifiedName(Type.getCanonicalType(), Context,
                                         Policy, true);
}

/// Returns the macro call that expands to exactly the function's name, if any.
/// It may generate a different name in each inclusion of the file.
static std::optional<Range> findNameMacro(const SyntaxTree &Unit,
                                          const CodeBody &Body) {
  const LexedFile &File = *Body.File;
  std::optional<Range> Call =
      Unit.Files.getRange(File, Body.Function->getLocation());
  if (!Call || File.usesLineNumber(*Call) || !File.canDuplicate(*Call) ||
      llvm::any_of(File.getTokens(*Call), [&](const RawToken &MacroToken) {
        return File.getText(MacroToken.Extent) ==
               Body.Function->getNameAsString();
      }))
    return std::nullopt;
  return Call;
}

static bool tryOutlineC(const SyntaxTree &Unit, const CodeBody &Body,
                        Outline &OutlineInfo) {
  const FunctionDecl &Function = *Body.Function;
  FunctionTypeLoc Declarator = Function.getFunctionTypeLoc();
  std::optional<Range> ParameterExtent =
      Declarator ? Unit.Files.getRange(*Body.File, Declarator.getParensRange())
                 : std::nullopt;
  OutlineInfo.DeclarationOffset = Unit.getOffsetBefore(Function, *Body.File);
  // An inline function with external linkage may not call a static function.
  if (!ParameterExtent || !OutlineInfo.DeclarationOffset ||
      !Body.File
           ->getDirectives(
               {OutlineInfo.DeclarationOffset, Body.Info.EntryOffset})
           .empty() ||
      !Function.hasWrittenPrototype() ||
      (Function.isInlined() && Function.isExternallyVisible()))
    return false;
  std::optional<Range> NameMacro = findNameMacro(Unit, Body);
  OutlineInfo.Name = NameMacro ? Body.File->flattenText(*NameMacro)
                               : Function.getNameAsString();
  constexpr size_t MaxSmallNodeCount = 80;
  bool IsAlwaysInline = Function.hasAttr<AlwaysInlineAttr>();
  OutlineInfo.IsLarge = Body.Nodes.size() > MaxSmallNodeCount;
  if (!NameMacro && !Function.isExternallyVisible() &&
      !Function.hasAttr<NoInlineAttr>() &&
      (IsAlwaysInline || !OutlineInfo.IsLarge))
    OutlineInfo.PlainSpecifier =
        IsAlwaysInline ? "__FIRE_FORCED" : "__FIRE_HELPER";
  OutlineInfo.Parameters = Body.File->flattenText(*ParameterExtent);
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    // Forwarding it would suppress the unused-parameter warning.
    if (!Parameter->isReferenced())
      return false;
    OutlineInfo.Arguments +=
        (OutlineInfo.Arguments.empty() ? "" : ",") + Parameter->getName().str();
  }
  return true;
}

static bool tryOutlineCxx(const SyntaxTree &Unit, const CodeBody &Body,
                          Outline &OutlineInfo) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Body.Function);
  if ((Method && Method->getParent()->isLambda()) ||
      (Body.Function->isConstexpr() && !Unit.Context.getLangOpts().CPlusPlus17))
    return false;
  // Capturing a scalar would take its address, and keep it out of a register.
  for (const ParmVarDecl *Parameter : Body.Function->parameters())
    if (Parameter->isReferenced() && !Parameter->isParameterPack() &&
        (Parameter->getType()->isScalarType() ||
         Parameter->getType()->isLValueReferenceType())) {
      std::string Name = Parameter->getName().str(),
                  Comma = OutlineInfo.Arguments.empty() ? "" : ",";
      OutlineInfo.Parameters += Comma + "__decltype(" + Name + ")" + Name;
      OutlineInfo.Arguments += Comma + Name;
    }
  OutlineInfo.Parameters = "(" + OutlineInfo.Parameters + ")";
  return true;
}

static void findHelperCalls(const SyntaxTree &Unit, CodeBody &Body) {
  for (const SyntaxNode *Node : Body.Nodes) {
    const auto *Call = Node->getAs<CallExpr>();
    const CodeBody *Callee = Call && Call->getDirectCallee()
                                 ? Unit.getBody(Call->getDirectCallee())
                                 : nullptr;
    if (!Callee || Callee->File != Body.File ||
        Callee->Info.OutlineInfo.PlainSpecifier.empty() ||
        Callee->Info.Extent.Begin >= Body.Info.Extent.Begin)
      continue;
    const SyntaxNode *NameNode =
        Node->findNode(Call->getCallee()->IgnoreParenImpCasts());
    // Another build may lack the helper, and only its plain copy has a
    // fallback.
    if (!getWrapSkipReason(Unit, *NameNode) &&
        (!Callee->Info.OutlineInfo.IsLarge ||
         Body.File->isWithinInitialBranch(
             {Callee->Info.Extent.Begin, Unit.getRange(*NameNode)->End})) &&
        Body.File->getText(*Unit.getRange(*NameNode)) ==
            Callee->Info.OutlineInfo.Name)
      Body.Info.HelperCalls.push_back(
          {*Unit.getRange(*NameNode), Callee->Info.Extent.Begin});
  }
}

void findOutline(const SyntaxTree &Unit, CodeBody &Body) {
  findHelperCalls(Unit, Body);
  const FunctionDecl *Function = Body.Function;
  if (!Body.Info.EntryOffset || Body.Info.CloneRegions.empty() ||
      !Body.Info.CloneRegions.front().IsEntireBody ||
      Function->getBody() != Body.Block->Ast || Function->isMain() ||
      Function->isVariadic() ||
      Body.Block->ContentFlags & ContainsOpenMPDirective ||
      Body.File->containsInactiveCode(
          {Unit.Files.getOffset(Function->getLocation()),
           Body.Info.EntryOffset}) ||
      !llvm::all_of(Function->attrs(), appliesToCallersOnly) ||
      Function->isNoReturn() || dependsOnEnclosingFunction(Body))
    return;
  Outline OutlineInfo{formatReturnType(Unit, Function->getReturnType())};
  if (Function->getReturnType()->isVoidType())
    OutlineInfo.ReturnType = "void";
  if (!OutlineInfo.ReturnType.empty() &&
      (Unit.Context.getLangOpts().CPlusPlus ? tryOutlineCxx : tryOutlineC)(
          Unit, Body, OutlineInfo))
    Body.Info.OutlineInfo = std::move(OutlineInfo);
}

} // namespace fire
