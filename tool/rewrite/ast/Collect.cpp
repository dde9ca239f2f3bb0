// Finds the bodies of a unit, and lists the operators that are outside them.
#include "rewrite/ast/Names.h"
#include "rewrite/ast/Stages.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace fire {

template <class PredicateType>
static bool hasEnclosingMarker(SourceMap &Files, const Decl &Declaration,
                               PredicateType Predicate) {
  for (const Decl *Scope = &Declaration;
       Scope && !isa<NamespaceDecl, TranslationUnitDecl>(Scope);
       Scope = Decl::castFromDeclContext(Scope->getDeclContext()))
    for (const Decl *Redeclaration : Scope->redecls()) {
      LexedFile *File = Files.getFile(Redeclaration->getLocation());
      const auto *Record = dyn_cast<CXXRecordDecl>(Redeclaration);
      if (!File || Redeclaration->isImplicit() ||
          (Record && Record->isLambda()))
        continue;
      const Decl *OuterDeclaration = Redeclaration->getDescribedTemplate()
                                         ? Redeclaration->getDescribedTemplate()
                                         : Redeclaration;
      unsigned LastLine =
          File->getLine(Files.getOffset(Redeclaration->getLocation()));
      unsigned FirstLine =
          Files.getFile(OuterDeclaration->getBeginLoc()) == File
              ? File->getLine(Files.getOffset(OuterDeclaration->getBeginLoc()))
              : LastLine;
      // A marker may also follow the opening brace of a multi-line declaration.
      if (const auto *Function = dyn_cast<FunctionDecl>(Redeclaration);
          Function && Function->doesThisDeclarationHaveABody() &&
          Function->getBody() &&
          Files.getFile(Function->getBody()->getBeginLoc()) == File)
        LastLine =
            File->getLine(Files.getOffset(Function->getBody()->getBeginLoc()));
      if (Predicate(File->Markers, FirstLine, LastLine))
        return true;
    }
  return false;
}

bool isMarked(SourceMap &Files, const Decl &Decl) {
  return hasEnclosingMarker(Files, Decl,
                            std::mem_fn(&MarkerTable::claimInjectMarker));
}

bool isSkipped(SourceMap &Files, const Decl &Decl) {
  return hasEnclosingMarker(Files, Decl,
                            std::mem_fn(&MarkerTable::isHeadSkipped));
}

namespace {

class BodyCollector : public RecursiveASTVisitor<BodyCollector> {
  using Base = RecursiveASTVisitor<BodyCollector>;

public:
  explicit BodyCollector(SyntaxTree &Unit) : Unit(Unit), Files(Unit.Files) {}

  bool shouldVisitTemplateInstantiations() const { return true; }

  bool TraverseDecl(Decl *Declaration) {
    if (!Declaration || Declaration->isFromASTFile())
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration);
        Function && Unit.isUnparsed(*Function))
      return true;
    if (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, ExportDecl>(
            Declaration)) {
      LexedFile *File = Files.getFile(Declaration->getLocation());
      if (!File || (!File->IsSelected && !mayContainInstances(*Declaration)))
        return true;
    }
    llvm::SaveAndRestore InstanceGuard(
        IsInInstance, IsInInstance || isInstance(*Declaration));
    llvm::SaveAndRestore ReasonGuard(Reason, getSkipReason(*Declaration));
    visitDeclaration(*Declaration);
    return Base::TraverseDecl(Declaration);
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) {
    // Only a lambda that is a node of some body can execute.
    const SyntaxNode *LambdaNode = Unit.NodeByStatement.lookup(Lambda);
    if (IsInInstance || LambdaNode)
      addBody(*Lambda->getCallOperator(), Lambda->getBody());
    if (FunctionTemplateDecl *GenericOperator =
            Lambda->getDependentCallOperator())
      for (FunctionDecl *Instance : GenericOperator->specializations())
        if (Instance->doesThisDeclarationHaveABody()) {
          llvm::SaveAndRestore InstanceGuard(IsInInstance, true);
          addBody(*Instance, Instance->getBody());
          TraverseStmt(Instance->getBody());
        }
    return true;
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) {
    llvm::SaveAndRestore<const char *> ReasonGuard(
        Reason, "a template argument must stay constant");
    return Base::TraverseTemplateArgumentLoc(Argument);
  }

  bool VisitBinaryOperator(BinaryOperator *Operation) {
    bool IsArithmetic =
        Operation->isAdditiveOp() || Operation->isMultiplicativeOp();
    if (IsInInstance || (!IsArithmetic && !Operation->isComparisonOp()) ||
        !Operation->getOperatorLoc().isFileID() ||
        Unit.NodeByStatement.count(Operation))
      return true;
    const char *Model = IsArithmetic ? "arithmetic" : "relational";
    LexedFile *File = Files.getFile(Operation->getOperatorLoc());
    if (File && File->IsSelected && Files.Options.OperatorNames.count(Model))
      File->recordSkip(Files.getOffset(Operation->getOperatorLoc()), Model,
                       Reason);
    return true;
  }

private:
  /// Instances are attached to the first declaration of their template, and a
  /// class's members may be defined in any file.
  static bool mayContainInstances(const Decl &Declaration) {
    return isa<TemplateDecl, CXXRecordDecl>(Declaration) ||
           isInstance(Declaration);
  }

  static bool isInstance(const Decl &Declaration) {
    if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
      return Function->isTemplateInstantiation();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Declaration))
      return isTemplateInstantiation(Class->getTemplateSpecializationKind());
    if (const auto *Variable = dyn_cast<VarDecl>(&Declaration))
      return isTemplateInstantiation(Variable->getTemplateSpecializationKind());
    return false;
  }

  static const char *getSkipReason(const Decl &Declaration) {
    if (isa<EnumConstantDecl, StaticAssertDecl, ConceptDecl>(Declaration))
      return "it is evaluated at compile time";
    if (const auto *Value = dyn_cast<ValueDecl>(&Declaration);
        Value && Value->getType()->isArrayType())
      return "an array bound must stay constant";
    return "it is part of a type, a label, a constraint or a pragma";
  }

  void visitDeclaration(const Decl &Declaration) {
    if (Declaration.isImplicit())
      return;
    if (isa<RecordDecl, FunctionDecl, FieldDecl>(Declaration))
      isMarked(Files, Declaration); // Claims its marker.
    if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration)) {
      if (Function->doesThisDeclarationHaveABody() && !Function->isDefaulted())
        addBody(*Function, Function->getBody());
    } else if (const auto *Field = dyn_cast<FieldDecl>(&Declaration)) {
      if (Field->hasInClassInitializer())
        addBody(*Field, Field->getInClassInitializer());
    } else if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Declaration)) {
      if (!Parameter->hasInheritedDefaultArg() &&
          !Parameter->hasUninstantiatedDefaultArg())
        addBody(*Parameter, Parameter->getInit());
    } else if (const auto *Variable = dyn_cast<VarDecl>(&Declaration)) {
      if (Variable->isFileVarDecl())
        addBody(*Variable, Variable->getInit());
    }
  }

  /// Returns the file that opens the outermost scope around \p Declaration, or
  /// \p File if it is at file scope.
  LexedFile *findHostFile(const Decl &Declaration, LexedFile &File) {
    LexedFile *Host = &File;
    for (const DeclContext *Scope = Declaration.getLexicalDeclContext();
         !Scope->isTranslationUnit(); Scope = Scope->getLexicalParent())
      if (!isa<LinkageSpecDecl>(Scope))
        Host = Files.getFile(cast<Decl>(Scope)->getBeginLoc());
    return Host;
  }

  void addBody(const NamedDecl &Declaration, const Stmt *Statement) {
    LexedFile *File =
        Statement ? Files.getFile(Statement->getBeginLoc()) : nullptr;
    if (!File || !File->IsSelected ||
        !VisitedDeclarations.insert(&Declaration).second)
      return;
    if (IsInInstance) {
      Unit.addBody(Declaration, *File, true);
      return;
    }
    unsigned Begin = Files.getOffset(Statement->getBeginLoc());
    LexedFile *Host = findHostFile(Declaration, *File);
    const char *SkipReason =
        isSkipped(Files, Declaration) ? "marked 'fire: skip'"
        : !Host ? "included inside a scope of a file outside the project"
                : nullptr;
    CodeBody &Body = Unit.addBody(Declaration, *File, false);
    if (SkipReason) {
      File->recordSkip(Begin, "", SkipReason);
      Body.IsInstance = true; // Its nodes are indexed, but get no sites.
      return;
    }
    if (Host != File)
      File->Analysis.HostFile = Host->Analysis.File;
    const NamedDecl *NameSource = &Declaration;
    if (isa<ParmVarDecl>(Declaration) &&
        isa<FunctionDecl>(Declaration.getDeclContext()))
      NameSource = cast<FunctionDecl>(Declaration.getDeclContext());
    Body.Name = Body.Info.Name = getQualifiedName(*NameSource);
    if (const auto *Function = dyn_cast<FunctionDecl>(NameSource))
      Body.Signature = formatSignature(*Function);
    const auto *Method = dyn_cast<CXXMethodDecl>(&Declaration);
    Body.Info.HasThis = Method && Method->isImplicitObjectMemberFunction() &&
                        !Method->getParent()->isLambda();
    Body.IsMarked = isMarked(Files, *NameSource);
    Body.Info.Extent = {Begin, Files.getFile(Statement->getEndLoc()) == File
                                   ? Files.getOffset(Statement->getEndLoc()) + 1
                                   : Begin};
  }

  SyntaxTree &Unit;
  SourceMap &Files;
  llvm::DenseSet<const Decl *> VisitedDeclarations;
  bool IsInInstance = false;
  const char *Reason = "";
};

} // namespace

void collectBodies(SyntaxTree &Unit) {
  BodyCollector(Unit).TraverseDecl(Unit.Context.getTranslationUnitDecl());
}

} // namespace fire
