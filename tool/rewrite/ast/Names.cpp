#include "rewrite/ast/Names.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace fire {

static std::string getUnqualifiedName(const NamedDecl &Decl) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Decl)) {
    if (Method->getParent()->isLambda())
      return "lambda";
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
      return (isa<CXXDestructorDecl>(Method) ? "~" : "") +
             getUnqualifiedName(*Method->getParent());
  }
  if (const auto *Tag = dyn_cast<TagDecl>(&Decl))
    if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
      return Alias->getNameAsString();
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(&Decl);
      Namespace && Namespace->isInline())
    return "";
  return Decl.getNameAsString();
}

std::string getQualifiedName(const NamedDecl &Decl) {
  std::string Name = getUnqualifiedName(Decl);
  for (const DeclContext *Scope = Decl.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *NamedScope = dyn_cast<NamedDecl>(Scope))
      if (std::string ScopeName = getUnqualifiedName(*NamedScope);
          !ScopeName.empty())
        Name.insert(0, ScopeName + "::");
  return Name;
}

std::string getTypeName(QualType Type, const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  // A location would make ids depend on the project's directory.
  Policy.AnonymousTagLocations = false;
  return Type.getAsString(Policy);
}

std::string formatSignature(const FunctionDecl &Function) {
  std::string Text;
  for (const ParmVarDecl *Parameter : Function.parameters())
    Text += (Text.empty() ? "" : ", ") +
            getTypeName(Parameter->getType().withoutLocalFastQualifiers(),
                        Function.getASTContext());
  if (Function.isVariadic())
    Text += Text.empty() ? "..." : ", ...";
  Text = "(" + Text + ")";
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method || Method->getParent()->isLambda())
    return Text;
  if (Method->isConst())
    Text += " const";
  if (Method->getRefQualifier() != RQ_None)
    Text += Method->getRefQualifier() == RQ_LValue ? " &" : " &&";
  return Text;
}

bool hasDeducedReturnType(const FunctionDecl &Function) {
  QualType DeclaredType = Function.getDeclaredReturnType();
  // A C++11 lambda has the dependent builtin type instead of `auto`.
  return DeclaredType->getContainedAutoType() ||
         DeclaredType->isSpecificBuiltinType(BuiltinType::Dependent);
}

llvm::StringRef getStandardClassName(QualType Type) {
  Type = Type.getNonReferenceType();
  const NamedDecl *Class = Type->getAsCXXRecordDecl();
  if (const auto *Template =
          Type.getCanonicalType()->getAs<TemplateSpecializationType>())
    Class = Template->getTemplateName().getAsTemplateDecl();
  return Class && Class->getIdentifier() && Class->isInStdNamespace()
             ? Class->getName()
             : "";
}

} // namespace fire
