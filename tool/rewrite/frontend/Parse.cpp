#include "rewrite/frontend/Parse.h"

#include "rewrite/ast/Names.h"
#include "rewrite/ast/Stages.h"
#include "rewrite/frontend/CompilerMacros.h"
#include "rewrite/probes/ForcedInlining.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Tooling.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {
namespace {

void findOccurrences(SyntaxTree &Tree, const TargetRegions &Regions) {
  const std::pair<SiteKind, void (*)(const SyntaxTree &, CodeBody &)>
      ProbeStages[] = {{SiteKind::Argument, addArgumentProbes},
                       {SiteKind::Return, addReturnProbes},
                       {SiteKind::Attribute, addFieldProbes},
                       {SiteKind::Call, addCallProbes}};
  collectBodies(Tree);
  for (CodeBody &Body : Tree.Bodies) {
    if (Body.IsInstance)
      continue;
    Body.Info.NodeCount = Body.Nodes.size();
    Body.Info.LacksInstances = Body.Block && Body.Decl->isTemplated() &&
                               Tree.getInstances(Body).empty();
    findCloneRegions(Tree, Body);
    findSuppressionRanges(Tree, Body);
    findOutline(Tree, Body);
    for (auto [Kind, AddProbes] : ProbeStages)
      if (Tree.Files.Options.SiteKinds.count(Kind))
        AddProbes(Tree, Body);
  }
  makeMutants(Tree);
  markCompileTimeMutants(Tree);
  findInliningAttributes(Tree, Regions);
  for (CodeBody &Body : Tree.Bodies)
    if (!Body.IsInstance)
      Body.File->Analysis.Functions.push_back(std::move(Body.Info));
}

void recordMarkerErrors(LexedFile &File, UnitAnalysis &Result) {
  for (unsigned Line : File.Markers.UnclaimedLines)
    if (llvm::none_of(File.Analysis.InactiveRanges, [&](Range Extent) {
          return File.getLine(Extent.Begin) <= Line &&
                 Line <= File.getLine(Extent.End);
        }))
      File.Markers.Errors[Line] =
          "'fire: inject' must mark a class, a member or a function";
  for (const auto &[Line, Message] : File.Markers.Errors)
    Result.MarkerErrors.push_back(
        fmt::format("{}:{}: {}", File.Analysis.File, Line, Message));
}

/// The state of one attempt, shared by the objects that Clang calls.
struct ParseContext {
  const ClangCommand &Command;
  const ParseOptions &Options;
  const ParseAttempt &Attempt;
  ToolchainCache &Toolchains;
  ParseResult Result;
  /// Both are set while Clang parses.
  CompilerInstance *Compiler = nullptr;
  SourceMap *Files = nullptr;
  llvm::DenseSet<const FunctionDecl *> UnparsedFunctions;
};

class AnalysisConsumer : public ASTConsumer {
public:
  explicit AnalysisConsumer(ParseContext &State)
      : State(State), Files(State.Compiler->getPreprocessor(), State.Options),
        Regions(State.Compiler->getPreprocessor()) {
    State.Files = &Files;
    installCompilerMacros(
        State.Compiler->getPreprocessor(), Files,
        State.Attempt.UsesCompilerMacros ? State.Command.Compiler : nullptr,
        State.Toolchains);
  }
  AnalysisConsumer(const AnalysisConsumer &) = delete;
  ~AnalysisConsumer() override { State.Files = nullptr; }

  /// Bodies outside the project contain no sites, and dominate the parse time.
  bool shouldSkipFunctionBody(Decl *Function) override {
    return !Files.getFile(Function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    UnitAnalysis &Result = State.Result.Analysis;
    const SourceManager &Manager = Context.getSourceManager();
    for (auto It = Manager.fileinfo_begin(); It != Manager.fileinfo_end();
         ++It) {
      llvm::SmallString<256> Path = It->first.getName();
      Manager.getFileManager().makeAbsolutePath(Path);
      Result.Inputs.emplace_back(Path);
    }
    if (!State.Attempt.ModuleOutput.empty())
      return;
    if (LexedFile *MainFile = Files.findFile(Manager.getMainFileID()))
      MainFile->IsModuleUnit = Context.getCurrentNamedModule();
    for (unsigned I = 0; I < Manager.local_sloc_entry_size(); ++I)
      if (const SrcMgr::SLocEntry &Entry = Manager.getLocalSLocEntry(I);
          Entry.isFile())
        Files.getFile(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    for (const std::unique_ptr<LexedFile> &File : Files.IncludedFiles)
      File->finishPreprocessing();
    SyntaxTree Tree(Context, Files);
    Tree.UnparsedFunctions = std::move(State.UnparsedFunctions);
    if (Result.ParseError.empty())
      findOccurrences(Tree, Regions);
    for (const std::unique_ptr<LexedFile> &File : Files.IncludedFiles)
      if (File->IsSelected) {
        recordMarkerErrors(*File, Result);
        Result.Analyses.push_back(std::move(File->Analysis));
      } else {
        // It may still have to declare the table of a file that it includes.
        Result.Analyses.push_back({.File = File->Analysis.File,
                                   .Hash = File->Analysis.Hash,
                                   .Layout = File->Analysis.Layout,
                                   .InliningAttributes = std::move(
                                       File->Analysis.InliningAttributes)});
      }
  }

private:
  ParseContext &State;
  SourceMap Files;
  TargetRegions Regions;
};

class AnalysisAction : public ASTFrontendAction {
public:
  explicit AnalysisAction(ParseContext &State) : State(State) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    State.Compiler = &Compiler;
    return std::make_unique<AnalysisConsumer>(State);
  }

private:
  ParseContext &State;
};

class PrecompileAction : public GenerateModuleInterfaceAction {
public:
  explicit PrecompileAction(ParseContext &State) : State(State) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    State.Compiler = &Compiler;
    Compiler.getFrontendOpts().OutputFile = State.Attempt.ModuleOutput;
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::make_unique<AnalysisConsumer>(State));
    Consumers.push_back(
        GenerateModuleInterfaceAction::CreateASTConsumer(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

private:
  ParseContext &State;
};

class ActionFactory : public tooling::FrontendActionFactory {
public:
  explicit ActionFactory(ParseContext &State) : State(State) {}

  std::unique_ptr<FrontendAction> create() override {
    if (!State.Attempt.ModuleOutput.empty())
      return std::make_unique<PrecompileAction>(State);
    return std::make_unique<AnalysisAction>(State);
  }

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Containers,
                     DiagnosticConsumer *Consumer) override {
    const ParseOptions &Options = State.Options;
    Invocation->getFrontendOpts().SkipFunctionBodies = true;
    Invocation->getDiagnosticOpts().ShowCarets = false;
    for (const std::string &File : Options.ReplacedFiles)
      if (fs::exists(Options.Root / File))
        Invocation->getPreprocessorOpts().addRemappedFile(
            (Options.OutputDirectory / File).string(),
            (Options.Root / File).string());
    return FrontendActionFactory::runInvocation(Invocation, Files, Containers,
                                                Consumer);
  }

private:
  ParseContext &State;
};

class ErrorCollector : public DiagnosticConsumer {
public:
  explicit ErrorCollector(ParseContext &State) : State(State) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || isAssemblyError(Info.getID()))
      return;
    std::string Message = formatMessage(Info);
    ParseResult &Result = State.Result;
    Result.IsFatal |= Level == DiagnosticsEngine::Fatal;
    if (Info.getID() == diag::err_module_not_found &&
        Result.MissingModule.empty())
      Result.MissingModule = Info.getArgStdStr(0);
    const FunctionDecl *Function = getEnclosingFunction();
    const LexedFile *File =
        Function ? State.Files->getFile(Function->getLocation()) : nullptr;
    if (File &&
        State.UnparsedFunctions.insert(Function->getCanonicalDecl()).second) {
      unsigned Offset = State.Files->getOffset(Function->getLocation());
      Result.FunctionErrors.push_back(
          {File->Analysis.File, File->getLine(Offset), File->getColumn(Offset),
           "",
           fmt::format("cannot be parsed in function '{}': {}",
                       getQualifiedName(*Function), Message),
           true});
    }
    // Callers depend on the body of a constexpr function, or one with a deduced
    // type. A precompiled module is not written after any error.
    bool IsContained = File && !Result.IsFatal && !Function->isConstexpr() &&
                       !hasDeducedReturnType(*Function) &&
                       !Function->isInvalidDecl() &&
                       State.Attempt.ModuleOutput.empty();
    if (!IsContained && Result.Analysis.ParseError.empty())
      Result.Analysis.ParseError = Message;
  }

private:
  /// Clang ignores `#pragma GCC target` and lacks some of GCC's operand
  /// modifiers. It keeps the statement after each of these errors.
  bool isAssemblyError(unsigned Id) const {
    return State.Attempt.ModuleOutput.empty() &&
           llvm::is_contained<unsigned>({diag::err_asm_invalid_escape,
                                         diag::err_asm_invalid_input_size,
                                         diag::err_asm_invalid_output_size},
                                        Id);
  }

  static std::string formatMessage(const Diagnostic &Info) {
    llvm::SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    PresumedLoc Position =
        Info.getLocation().isValid()
            ? Info.getSourceManager().getPresumedLoc(Info.getLocation())
            : PresumedLoc();
    if (Position.isInvalid())
      return Text.str().str();
    return fmt::format("{}:{}: {}",
                       fs::path(Position.getFilename()).filename().string(),
                       Position.getLine(), Text.c_str());
  }

  /// The outermost function whose body Clang is parsing or instantiating.
  const FunctionDecl *getEnclosingFunction() const {
    if (!State.Files || !State.Compiler->hasSema())
      return nullptr;
    const FunctionDecl *OutermostFunction = nullptr;
    for (const DeclContext *Scope = State.Compiler->getSema().CurContext; Scope;
         Scope = Scope->getLexicalParent())
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        OutermostFunction = Function;
    const FunctionDecl *Pattern =
        OutermostFunction ? OutermostFunction->getTemplateInstantiationPattern()
                          : nullptr;
    return Pattern ? Pattern : OutermostFunction;
  }

  ParseContext &State;
};

} // namespace

ParseResult parseOnce(const ClangCommand &Command, const ParseOptions &Options,
                      const ParseAttempt &Attempt, ToolchainCache &Toolchains) {
  ParseContext State{Command, Options, Attempt, Toolchains};
  ActionFactory Actions(State);
  ErrorCollector Errors(State);
  if (!runClang(Command, Actions, Errors))
    return {.Analysis = {.ParseError = "the parser crashed"}};
  UnitAnalysis &Result = State.Result.Analysis;
  if (Result.ParseError.empty() && Result.Inputs.empty())
    Result.ParseError = "Clang did not start";
  return std::move(State.Result);
}

} // namespace fire
