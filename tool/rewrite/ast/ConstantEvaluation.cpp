// Finds the code that the compiler may execute, where no mutant can be switched
// on: the constexpr functions that constant expressions call, directly or not.
#include "rewrite/ast/Stages.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace fire {
namespace {

/// Computes the closure of the code that some expressions may execute.
class CalleeFinder {
public:
  void addRoot(const Stmt *Root) { addCode(Root); }

  /// Returns the start of each body and initialiser that the roots may execute.
  llvm::DenseSet<SourceLocation> findExecutedCode() && {
    while (!Worklist.empty())
      visitStatement(Worklist.pop_back_val());
    return std::move(Locations);
  }

private:
  void addCode(const Stmt *Code) {
    if (Code && VisitedCode.insert(Code).second)
      Worklist.push_back(Code);
  }

  void addBody(const Stmt *Body) {
    if (Body)
      Locations.insert(Body->getBeginLoc());
    addCode(Body);
  }

  void addCallee(const Decl *Declaration) {
    const FunctionDecl *Function =
        Declaration ? Declaration->getAsFunction() : nullptr;
    if (!Function || !Function->isConstexpr() || !Function->hasBody(Function))
      return;
    addBody(Function->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        addCode(Initializer->getInit());
  }

  void visitStatement(const Stmt *Statement) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(Statement)) {
      addCallee(Reference->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(Statement)) {
      addCallee(Member->getMemberDecl());
    } else if (const auto *Overloads = dyn_cast<OverloadExpr>(Statement)) {
      for (const NamedDecl *Candidate : Overloads->decls())
        addCallee(Candidate);
    } else if (const auto *Construction =
                   dyn_cast<CXXConstructExpr>(Statement)) {
      addCallee(Construction->getConstructor());
      addCallee(Construction->getConstructor()->getParent()->getDestructor());
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Statement)) {
      addBody(Argument->getExpr());
    } else if (const auto *Initializer =
                   dyn_cast<CXXDefaultInitExpr>(Statement)) {
      addBody(Initializer->getExpr());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Statement)) {
      // Its body runs only if it is called.
      for (const Expr *Capture : Lambda->capture_inits())
        addCode(Capture);
      return;
    } else if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(
                   Statement)) {
      return;
    }
    for (const Stmt *Child : Statement->children())
      addCode(Child);
  }

  llvm::SmallVector<const Stmt *> Worklist;
  llvm::DenseSet<const Stmt *> VisitedCode;
  llvm::DenseSet<SourceLocation> Locations;
};

/// Finds the constant expressions in the project's files.
class ConstantExpressionFinder : public DynamicRecursiveASTVisitor {
public:
  ConstantExpressionFinder(SyntaxTree &Unit, CalleeFinder &Callees)
      : Unit(Unit), Callees(Callees) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *Declaration) override {
    return !Declaration ||
           (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl,
                 ExportDecl>(Declaration) &&
            !Unit.Files.getFile(Declaration->getLocation())) ||
           DynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const Expr *Initializer = Variable->getInit();
    if (!Initializer || isa<ParmVarDecl>(Variable) ||
        Initializer->isValueDependent() ||
        Variable->getType()->isDependentType())
      return true;
    if (Variable->isConstexpr() ||
        ((Variable->hasGlobalStorage() ||
          Variable->mightBeUsableInConstantExpressions(Unit.Context)) &&
         Variable->hasConstantInitialization()))
      Callees.addRoot(Initializer);
    return true;
  }

  /// Covers consteval calls, enumerators, case labels and `if constexpr`.
  bool VisitConstantExpr(ConstantExpr *Expression) override {
    return addRoot(Expression);
  }
  bool VisitStaticAssertDecl(StaticAssertDecl *Assertion) override {
    return addRoot(Assertion->getAssertExpr());
  }
  bool VisitConceptDecl(ConceptDecl *Concept) override {
    return addRoot(Concept->getConstraintExpr());
  }
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    return addRoot(Function->getTrailingRequiresClause().ConstraintExpr);
  }
  bool VisitTemplateDecl(TemplateDecl *Template) override {
    TemplateParameterList *Parameters = Template->getTemplateParameters();
    return addRoot(Parameters ? Parameters->getRequiresClause() : nullptr);
  }
  bool VisitArrayTypeLoc(ArrayTypeLoc Array) override {
    return addRoot(Array.getSizeExpr());
  }

  bool
  TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) override {
    if (Argument.getArgument().getKind() == TemplateArgument::Expression)
      addRoot(Argument.getSourceExpression());
    return DynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(Argument);
  }

private:
  bool addRoot(const Expr *Root) {
    Callees.addRoot(Root);
    return true;
  }

  SyntaxTree &Unit;
  CalleeFinder &Callees;
};

} // namespace

void markCompileTimeMutants(SyntaxTree &Unit) {
  if (!Unit.Context.getLangOpts().CPlusPlus11 ||
      llvm::none_of(Unit.Bodies, [](const CodeBody &Body) {
        return !Body.Info.Occurrences.empty() &&
               (!Body.Function || Body.Function->isConstexpr());
      }))
    return;
  CalleeFinder Callees;
  ConstantExpressionFinder(Unit, Callees).TraverseAST(Unit.Context);
  std::set<std::pair<const LexedFile *, unsigned>> Starts;
  for (SourceLocation Location : std::move(Callees).findExecutedCode())
    if (const LexedFile *File = Unit.Files.getFile(Location))
      Starts.emplace(File, Unit.Files.getOffset(Location));
  for (CodeBody &Body : Unit.Bodies)
    if (Starts.contains({Body.File, Body.Info.Extent.Begin}))
      for (SiteOccurrence &Occurrence : Body.Info.Occurrences)
        if (Occurrence.SiteInfo.Kind == SiteKind::Code)
          Occurrence.SiteInfo.Traits |= RunsBeforeTests;
}

} // namespace fire
