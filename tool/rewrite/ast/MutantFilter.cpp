// Filters mutants in logging and assertions, which it recognises by name.
#include "rewrite/ast/Stages.h"

using namespace clang;

namespace fire {

constexpr const char *AssertionReason = "an assertion";
constexpr const char *LoggingReason = "logging";

/// Splits a snake_case or camelCase identifier into lower-case components.
static std::vector<std::string> splitIdentifier(llvm::StringRef Name) {
  std::vector<std::string> Components;
  char PreviousCharacter = '_';
  for (char C : Name) {
    if (C != '_' && (PreviousCharacter == '_' ||
                     (isupper(C) && islower(PreviousCharacter))))
      Components.emplace_back();
    if (C != '_')
      Components.back() += static_cast<char>(tolower(C));
    PreviousCharacter = C;
  }
  return Components;
}

static bool isLoggingKeyword(const std::string &Component) {
  return llvm::is_contained({"log", "logf", "dlog", "vlog", "plog", "syslog",
                             "debug", "dbg", "debuglog", "trace", "warn",
                             "warnx", "perror"},
                            Component);
}

static const char *classifyMacro(llvm::StringRef Name) {
  std::vector<std::string> Components = splitIdentifier(Name);
  if (Name.contains_insensitive("assert") ||
      llvm::is_contained(Components, "dcheck"))
    return AssertionReason;
  return llvm::any_of(Components, isLoggingKeyword) ? LoggingReason : nullptr;
}

/// "log_error" and "serverLog" only log; "LogAndApply" and "ReadLog" do more.
static const char *classifyFunction(llvm::StringRef Name) {
  std::vector<std::string> Components = splitIdentifier(Name);
  if (!Components.empty() && Components.front() == "assert")
    return AssertionReason;
  llvm::erase_if(Components, [](const std::string &Component) {
    return llvm::is_contained({"info", "error", "err", "warning", "message",
                               "msg", "printf", "print", "server", "raw", "v"},
                              Component);
  });
  return !Components.empty() && llvm::all_of(Components, isLoggingKeyword)
             ? LoggingReason
             : nullptr;
}

static bool isErrorStream(const Expr *Expression) {
  const auto *Reference =
      dyn_cast<DeclRefExpr>(Expression->IgnoreParenImpCasts());
  return Reference && Reference->getDecl()->getIdentifier() &&
         llvm::is_contained({"stderr", "cerr", "clog"},
                            Reference->getDecl()->getName());
}

static const char *classifyStatement(const Expr *Expression) {
  Expression = Expression->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Shift = dyn_cast<CXXOperatorCallExpr>(Expression);
      Shift && Shift->getOperator() == OO_LessLess)
    return classifyStatement(Shift->getArg(0));
  if (const auto *Shift = dyn_cast<BinaryOperator>(Expression);
      Shift && Shift->getOpcode() == BO_Shl)
    return classifyStatement(Shift->getLHS());
  const auto *Call = dyn_cast<CallExpr>(Expression);
  if (!Call)
    return isErrorStream(Expression) ? LoggingReason : nullptr;
  if (llvm::any_of(Call->arguments(), isErrorStream))
    return LoggingReason;
  const FunctionDecl *Callee = Call->getDirectCallee();
  return Callee && Callee->getIdentifier() ? classifyFunction(Callee->getName())
                                           : nullptr;
}

const char *getFilterReason(const SyntaxTree &Unit, const SyntaxNode &Node) {
  const LexedFile &File = *Node.Owner->File;
  for (const SyntaxNode *Ancestor = &Node; Ancestor;
       Ancestor = Ancestor->Parent) {
    SourceLocation Begin = Ancestor->Ast->getBeginLoc();
    if (Begin.isMacroID() && Unit.Files.getFile(Begin) == &File &&
        (Ancestor == &Node || Ancestor->getAs<Expr>())) {
      unsigned Offset = Unit.Files.getOffset(Begin);
      if (const MacroCall *Call =
              File.getEnclosingMacro({Offset + 1, Offset + 1}))
        if (const char *FilterReason = classifyMacro(Call->Name))
          return FilterReason;
    }
    if (Ancestor->IsStatement)
      return Ancestor->getAs<Expr>()
                 ? classifyStatement(Ancestor->getAs<Expr>())
                 : nullptr;
  }
  return nullptr;
}

} // namespace fire
