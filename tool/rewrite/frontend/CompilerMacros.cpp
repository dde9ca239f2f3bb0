#include "rewrite/frontend/CompilerMacros.h"

#include "rewrite/ast/SourceMap.h"

#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {
namespace {

/// The predefines buffer defines each macro of the real compiler under its name
/// with this prefix, which makes Clang parse the definition.
constexpr llvm::StringLiteral ShadowPrefix = "__fire_real_";
/// Each feature test expands to this macro, which is redefined for each test.
constexpr const char *TestResultMacro = "__fire_feature_test";

/// Swaps the two sets of definitions on each change between a project file and
/// a system header.
class MacroSwitcher : public PPCallbacks {
public:
  MacroSwitcher(Preprocessor &PP, SourceMap &Files, const Toolchain *Compiler,
                ToolchainCache &Cache)
      : PP(PP), Manager(PP.getSourceManager()), Files(Files),
        Compiler(Compiler), Cache(Cache) {
    if (!Compiler)
      return;
    std::string Text = "# 1 \"<built-in>\" 3\n";
    for (const auto &[Name, Definition] : Compiler->Macros)
      // A wrapper script or an option such as -fhardened defines those without
      // the prefix, and system headers must see them too.
      Text += fmt::format("#define {}{}{}\n",
                          Name.starts_with("__") ? ShadowPrefix.data() : "",
                          Name, Definition);
    for (const std::string &Name : Compiler->Operators)
      Text += fmt::format("#define {}{}(...) {}\n", ShadowPrefix.data(), Name,
                          TestResultMacro);
    for (std::string_view Name : FeatureTestOperators)
      InactiveMacros[PP.getIdentifierInfo(Name)] = nullptr;
    PP.setPredefines(Text + PP.getPredefines());
  }

  void MacroDefined(const Token &NameToken,
                    const MacroDirective *Directive) override {
    IdentifierInfo *Identifier = NameToken.getIdentifierInfo();
    StringRef Name = Identifier->getName();
    if (!Compiler)
      return;
    if (Name.consume_front(ShadowPrefix)) {
      InactiveMacros[PP.getIdentifierInfo(Name)] = PP.getMacroInfo(Identifier);
    } else if (Manager.isWrittenInBuiltinFile(NameToken.getLocation())) {
      if (Name.starts_with("__"))
        InactiveMacros.try_emplace(Identifier, nullptr);
    } else if (Manager.isWrittenInCommandLineFile(NameToken.getLocation())) {
      InactiveMacros.erase(Identifier);
    } else if (Manager.getFilename(NameToken.getLocation())
                   .starts_with(FIRE_CLANG_RESOURCES)) {
      // Clang's own macros, such as BOOL_WIDTH, expand in the project's files.
      for (const Token &MacroToken : Directive->getMacroInfo()->tokens())
        if (auto It = InactiveMacros.find(MacroToken.getIdentifierInfo());
            It != InactiveMacros.end() && !It->second)
          InactiveMacros.erase(It);
    }
  }

  void MacroUndefined(const Token &NameToken, const MacroDefinition &,
                      const MacroDirective *) override {
    if (Manager.isWrittenInCommandLineFile(NameToken.getLocation()))
      InactiveMacros.erase(NameToken.getIdentifierInfo());
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID PreviousFile,
                        SourceLocation) override {
    // Clang enters the main file once before it reads the predefines buffer.
    if (PreviousFile.isInvalid() && Id == Manager.getMainFileID())
      return;
    bool IsProjectFile = Id != PP.getPredefinesFileID() &&
                         (!SrcMgr::isSystem(Kind) || Files.findFile(Id));
    if (std::exchange(IsInProject, IsProjectFile) != IsProjectFile)
      swapDefinitions();
  }

  void MacroExpands(const Token &NameToken, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *Arguments) override {
    llvm::ArrayRef<Token> Body = Definition.getMacroInfo()->tokens();
    if (!Arguments || Body.size() != 1 ||
        Body.front().getIdentifierInfo() != TestResult)
      return;
    std::string FeatureTest = PP.getSpelling(NameToken) + '(';
    for (const Token *MacroToken = Arguments->getUnexpArgument(0);
         MacroToken->isNot(tok::eof); ++MacroToken)
      FeatureTest += PP.getSpelling(*MacroToken);
    defineTestResult(Cache.evaluateFeatureTest(*Compiler, FeatureTest + ')'));
  }

private:
  /// Makes \p Macro the definition of \p Name, and returns the previous one.
  /// Null means undefined.
  MacroInfo *replaceDefinition(IdentifierInfo *Name, MacroInfo *Macro) {
    MacroInfo *PreviousMacro = PP.getMacroInfo(Name);
    if (Macro)
      PP.appendDefMacroDirective(Name, Macro);
    else if (PreviousMacro)
      PP.appendMacroDirective(
          Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(
                    Manager.getLocForStartOfFile(PP.getPredefinesFileID())));
    return PreviousMacro;
  }

  void swapDefinitions() {
    if (!std::exchange(HasSwapped, true))
      removeIdenticalDefinitions();
    for (auto &[Name, Macro] : InactiveMacros)
      Macro = replaceDefinition(Name, Macro);
    // Hide any _FORTIFY_SOURCE definition from system headers.
    if (!IsInProject)
      FortifyLevel = replaceDefinition(FortifyIdentifier, nullptr);
    else if (FortifyLevel)
      replaceDefinition(FortifyIdentifier, FortifyLevel);
  }

  void removeIdenticalDefinitions() {
    for (auto It = InactiveMacros.begin(); It != InactiveMacros.end(); ++It)
      if (const MacroInfo *ClangDefinition = PP.getMacroInfo(It->first);
          ClangDefinition && It->second &&
          ClangDefinition->isIdenticalTo(*It->second, PP, true))
        InactiveMacros.erase(It);
  }

  void defineTestResult(long Value) {
    Token Number;
    Number.startToken();
    Number.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(Value), Number);
    MacroInfo *Macro = PP.AllocateMacroInfo(Number.getLocation());
    Macro->setTokens(Number, PP.getPreprocessorAllocator());
    Macro->setDefinitionEndLoc(Number.getLocation());
    replaceDefinition(TestResult, Macro);
  }

  Preprocessor &PP;
  const SourceManager &Manager;
  SourceMap &Files;
  const Toolchain *Compiler;
  ToolchainCache &Cache;
  IdentifierInfo *const TestResult = PP.getIdentifierInfo(TestResultMacro);
  IdentifierInfo *const FortifyIdentifier =
      PP.getIdentifierInfo("_FORTIFY_SOURCE");
  /// The definitions for the other kind of file than the current one.
  llvm::DenseMap<IdentifierInfo *, MacroInfo *> InactiveMacros;
  MacroInfo *FortifyLevel = nullptr;
  bool IsInProject = false, HasSwapped = false;
};

} // namespace

void installCompilerMacros(Preprocessor &Preprocessor, SourceMap &Files,
                           const Toolchain *Compiler, ToolchainCache &Cache) {
  Preprocessor.addPPCallbacks(
      std::make_unique<MacroSwitcher>(Preprocessor, Files, Compiler, Cache));
}

} // namespace fire
