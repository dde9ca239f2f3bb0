#include "rewrite/probes/ForcedInlining.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace fire {
namespace {

class CallbackPragma : public PragmaHandler {
public:
  CallbackPragma(StringRef Name, std::function<void(SourceLocation)> Callback)
      : PragmaHandler(Name), Callback(std::move(Callback)) {}
  void HandlePragma(Preprocessor &, PragmaIntroducer Introducer,
                    Token &) override {
    Callback(Introducer.Loc);
  }

private:
  std::function<void(SourceLocation)> Callback;
};

/// Whether \p Type is, or contains, a vector that only AVX passes in a
/// register.
bool containsWideVector(QualType Type, const ASTContext &Context) {
  Type = Context.getBaseElementType(Type);
  if (Type->isDependentType() || Type->isIncompleteType())
    return false;
  if (Type->isVectorType())
    return Context.getTypeSize(Type) > 128;
  const auto *Class = Type->getAsCXXRecordDecl();
  auto IsWide = [&](const auto &Member) {
    return containsWideVector(Member.getType(), Context);
  };
  return Class &&
         (llvm::any_of(Class->bases(), IsWide) ||
          llvm::any_of(llvm::make_pointee_range(Class->fields()), IsWide));
}

bool usesParameter(const Stmt *Statement) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Statement)) {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    // A local may hold a parameter's value.
    return Variable && Variable->hasLocalStorage() &&
           !Variable->isConstexpr() &&
           Variable->getType().getNonReferenceType()->isScalarType();
  }
  return llvm::any_of(Statement->children(), [](const Stmt *Child) {
    return Child && usesParameter(Child);
  });
}

/// Decides which functions behave differently, or do not compile, out of line.
class InliningAnalysis {
public:
  InliningAnalysis(const SyntaxTree &Unit, const TargetRegions &Regions)
      : Unit(Unit), Regions(Regions) {}

  bool needsInlining(const FunctionDecl &Function) {
    return Function.hasAttr<GNUInlineAttr>() ||
           dependsOnCallersTarget(Function) ||
           getDependency(Function) != CallerDependency::None;
  }

  bool needsFlattening(const FunctionDecl &Function) {
    return hasMatchingCallee(Function.getBody(),
                             [&](const FunctionDecl &Callee) {
                               return !Callee.hasAttr<AlwaysInlineAttr>() &&
                                      dependsOnCallersTarget(Callee);
                             });
  }

  bool callsForcedFunction(const FunctionDecl &Function) const {
    return hasMatchingCallee(Function.getBody(),
                             [&](const FunctionDecl &Callee) {
                               return Callee.hasAttr<AlwaysInlineAttr>() &&
                                      Unit.Files.getFile(Callee.getLocation());
                             });
  }

private:
  /// How a function depends on the caller that it is inlined into.
  enum class CallerDependency {
    None,
    Constants, ///< It compiles only with constant arguments.
    Frame,     ///< Its stack memory, return address or frame address.
  };

  static bool
  hasMatchingCallee(const Stmt *Statement,
                    llvm::function_ref<bool(const FunctionDecl &)> Predicate) {
    const auto *Call = dyn_cast<CallExpr>(Statement);
    return (Call && Call->getDirectCallee() &&
            Predicate(*Call->getDirectCallee())) ||
           llvm::any_of(Statement->children(), [&](const Stmt *Child) {
             return Child && hasMatchingCallee(Child, Predicate);
           });
  }

  /// Without a target of its own, it would pass wide vectors in memory, and a
  /// caller with one would pass them in registers.
  bool dependsOnCallersTarget(const FunctionDecl &Function) const {
    if (Function.hasAttr<TargetAttr>() ||
        Regions.contains(Function.getLocation()) || Function.getBuiltinID())
      return false;
    return containsWideVector(Function.getReturnType(), Unit.Context) ||
           llvm::any_of(
               Function.parameters(), [&](const ParmVarDecl *Parameter) {
                 return containsWideVector(Parameter->getType(), Unit.Context);
               });
  }

  CallerDependency getDependency(const FunctionDecl &Function) {
    auto [It, IsNew] = Dependencies.try_emplace(Function.getCanonicalDecl());
    if (!IsNew)
      return It->second;
    CallerDependency Result = CallerDependency::None;
    // GCC-only code, such as an intrinsic with a variable for its immediate.
    if (Unit.isUnparsed(Function))
      Result = CallerDependency::Constants;
    else if (const Stmt *Statement = Function.getBody())
      Result = getDependency(Statement);
    return Dependencies[Function.getCanonicalDecl()] = Result;
  }

  CallerDependency getDependency(const Stmt *Statement) {
    CallerDependency Result = CallerDependency::None;
    if (const auto *Call = dyn_cast<CallExpr>(Statement))
      Result = getCallDependency(*Call);
    else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(Statement))
      for (unsigned I = 0; I < Assembly->getNumInputs(); ++I)
        if (StringRef(Assembly->getInputConstraint(I))
                    .find_first_of("rmgqxvabcdSDX0123456789") ==
                StringRef::npos &&
            usesParameter(Assembly->getInputExpr(I)))
          Result = CallerDependency::Constants;
    for (const Stmt *Child : Statement->children())
      if (Child)
        Result = std::max(Result, getDependency(Child));
    return Result;
  }

  CallerDependency getCallDependency(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee)
      return CallerDependency::None;
    if (llvm::is_contained({Builtin::BIalloca, Builtin::BI__builtin_alloca,
                            Builtin::BI__builtin_alloca_with_align,
                            Builtin::BI__builtin_frame_address,
                            Builtin::BI__builtin_return_address},
                           Callee->getBuiltinID()))
      return CallerDependency::Frame;
    if (Callee->hasAttr<ErrorAttr>() ||
        llvm::is_contained({Builtin::BI__builtin_object_size,
                            Builtin::BI__builtin_dynamic_object_size},
                           Callee->getBuiltinID()))
      return CallerDependency::Constants;
    if (!Callee->hasAttr<AlwaysInlineAttr>())
      return CallerDependency::None;
    CallerDependency InheritedDependency = getDependency(*Callee);
    return InheritedDependency == CallerDependency::Frame ||
                   llvm::any_of(Call.arguments(), usesParameter)
               ? InheritedDependency
               : CallerDependency::None;
  }

  const SyntaxTree &Unit;
  const TargetRegions &Regions;
  llvm::DenseMap<const FunctionDecl *, CallerDependency> Dependencies;
};

/// Adds \p Attribute of the function \p Owner to the analysis of its file.
void addAttribute(SyntaxTree &Unit, const CodeBody &Owner,
                  const Attr &Attribute, bool IsRequired) {
  SourceMap &Files = Unit.Files;
  SourceLocation NameLocation =
      Attribute.getRange().getEnd(); // Past any `gnu::`.
  LexedFile *File = Files.getFile(NameLocation);
  if (!File || Attribute.isInherited() || Attribute.isImplicit() ||
      !(Attribute.isGNUAttribute() || Attribute.isGNUScope()))
    return;
  CharSourceRange Expansion = Files.Manager.getExpansionRange(NameLocation);
  std::optional<Range> Extent = Files.getRange(*File, Expansion.getAsRange());
  std::string AttributeName = Attribute.getAttrName()->getName().str();
  // A macro of the same name would be redefined.
  if (Extent && !Attribute.getAttrName()->hadMacroDefinition() &&
      !File->getEnclosingMacro(*Extent) && File->getDirectives(*Extent).empty())
    File->Analysis.InliningAttributes.push_back(
        {*Extent, AttributeName, Attribute.isGNUAttribute() ? "" : "__unused__",
         Owner.File->Analysis.File,
         isa<FlattenAttr>(Attribute) ? 0 : Owner.Info.Extent.Begin,
         IsRequired});
}

} // namespace

TargetRegions::TargetRegions(Preprocessor &Preprocessor)
    : Manager(Preprocessor.getSourceManager()) {
  auto AddHandler = [&](StringRef Name, auto Callback) {
    // The preprocessor owns the handler.
    Preprocessor.AddPragmaHandler("GCC", new CallbackPragma(Name, Callback));
  };
  AddHandler("target", [this](SourceLocation Location) {
    Transitions.emplace_back(Location, true);
  });
  AddHandler("reset_options", [this](SourceLocation Location) {
    Transitions.emplace_back(Location, false);
  });
  AddHandler("push_options", [this](SourceLocation) {
    OptionStack.push_back(!Transitions.empty() && Transitions.back().second);
  });
  AddHandler("pop_options", [this](SourceLocation Location) {
    if (OptionStack.empty())
      return;
    Transitions.emplace_back(Location, OptionStack.back());
    OptionStack.pop_back();
  });
}

bool TargetRegions::contains(SourceLocation Location) const {
  auto It = llvm::partition_point(Transitions, [&](const auto &Transition) {
    return Manager.isBeforeInTranslationUnit(Transition.first, Location);
  });
  return It != Transitions.begin() && std::prev(It)->second;
}

void findInliningAttributes(SyntaxTree &Unit, const TargetRegions &Regions) {
  InliningAnalysis Analysis(Unit, Regions);
  for (const CodeBody &Body : Unit.Bodies) {
    const FunctionDecl *Function = Body.Function;
    if (Body.IsInstance || !Function ||
        !(Function->hasAttr<AlwaysInlineAttr>() ||
          Function->hasAttr<FlattenAttr>()))
      continue;
    // A unit that does not instantiate a template has no evidence either way.
    std::vector<const CodeBody *> Instances =
        Function->isTemplated() ? Unit.getInstances(Body) : std::vector{&Body};
    if (Instances.empty())
      continue;
    auto HasMatchingInstance = [&](auto Predicate) {
      return llvm::any_of(Instances, [&](const CodeBody *Instance) {
        return (Analysis.*Predicate)(*Instance->Function);
      });
    };
    // C callers inline an unguarded copy. For a leaf function whose probes are
    // outlined, callers inline only the guard.
    bool IsCheap =
        !Unit.Context.getLangOpts().CPlusPlus ||
        (!Body.Info.OutlineInfo.ReturnType.empty() &&
         !HasMatchingInstance(&InliningAnalysis::callsForcedFunction));
    for (const FunctionDecl *Declaration : Function->redecls())
      for (const Attr *Attribute : Declaration->attrs())
        if (isa<AlwaysInlineAttr>(Attribute))
          addAttribute(
              Unit, Body, *Attribute,
              IsCheap || HasMatchingInstance(&InliningAnalysis::needsInlining));
        else if (isa<FlattenAttr>(Attribute))
          addAttribute(Unit, Body, *Attribute,
                       HasMatchingInstance(&InliningAnalysis::needsFlattening));
  }
}

} // namespace fire
