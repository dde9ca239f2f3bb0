#include "rewrite/ast/SourceMap.h"

#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace fire {
namespace {

/// Records skipped branches and macro expansions, which the AST lacks.
class PreprocessorRecorder : public PPCallbacks {
public:
  explicit PreprocessorRecorder(SourceMap &Files) : Files(Files) {}

  void SourceRangeSkipped(SourceRange SkippedRange,
                          SourceLocation Endif) override {
    if (LexedFile *File = Files.getFile(SkippedRange.getBegin()))
      File->Analysis.InactiveRanges.push_back(
          {Files.getOffset(SkippedRange.getBegin()), Files.getOffset(Endif)});
  }

  void MacroExpands(const Token &NameToken, const MacroDefinition &Definition,
                    SourceRange Call, const MacroArgs *Arguments) override {
    LexedFile *File = Files.getFile(Call.getBegin());
    if (!File)
      return;
    llvm::StringRef MacroName = NameToken.getIdentifierInfo()->getName();
    unsigned Begin = Files.getOffset(Call.getBegin());
    if (MacroName == "__COUNTER__")
      File->CounterOffsets.insert(Begin);
    if (MacroName == "__LINE__")
      File->LineMacroOffsets.insert(Begin);
    if (!Arguments) {
      if (Call.getBegin().isFileID() &&
          Definition.getMacroInfo()->tokens_empty() &&
          !Definition.getMacroInfo()->isBuiltinMacro())
        File->EmptyMacroOffsets.insert(Begin);
      return;
    }
    if (Files.getFile(Call.getEnd()) == File)
      if (unsigned End = Files.getOffset(Call.getEnd()) + 1; End > Begin + 1)
        File->MacroCalls.push_back({{Begin, End}, MacroName});
    recordStringifiedTokens(*Definition.getMacroInfo(), *Arguments, *File);
  }

private:
  void recordStringifiedTokens(const MacroInfo &Macro,
                               const MacroArgs &Arguments, LexedFile &File) {
    llvm::ArrayRef<Token> Body = Macro.tokens();
    for (size_t I = 0; I < Body.size(); ++I) {
      // In ", ## __VA_ARGS__" nothing is pasted.
      bool IsAfterPaste = I > 1 && Body[I - 1].is(tok::hashhash) &&
                          Body[I - 2].isNot(tok::comma);
      bool IsBeforePaste = I + 1 < Body.size() && Body[I + 1].is(tok::hashhash);
      bool IsStringified =
          IsAfterPaste || IsBeforePaste || (I > 0 && Body[I - 1].is(tok::hash));
      if (!IsStringified || !Body[I].getIdentifierInfo())
        continue;
      int Index = Macro.getParameterNum(Body[I].getIdentifierInfo());
      if (Index < 0 ||
          static_cast<unsigned>(Index) >= Arguments.getNumMacroArguments())
        continue;
      const Token *FirstToken = Arguments.getUnexpArgument(Index);
      for (const Token *ArgumentToken = FirstToken;
           ArgumentToken->isNot(tok::eof); ++ArgumentToken) {
        if (Files.getFile(ArgumentToken->getLocation()) != &File)
          continue;
        unsigned Offset = Files.getOffset(ArgumentToken->getLocation());
        File.StringifiedOffsets.insert(Offset);
        if (!Files.isWritten(ArgumentToken->getLocation()))
          continue;
        if (IsAfterPaste && ArgumentToken == FirstToken)
          File.PasteOffsets.insert(Offset);
        if (IsBeforePaste && ArgumentToken[1].is(tok::eof))
          File.PasteOffsets.insert(Offset + ArgumentToken->getLength());
      }
    }
  }

  SourceMap &Files;
};

} // namespace

SourceMap::SourceMap(Preprocessor &Preprocessor, const ParseOptions &Options)
    : Manager(Preprocessor.getSourceManager()),
      Language(Preprocessor.getLangOpts()), Options(Options) {
  Preprocessor.addPPCallbacks(std::make_unique<PreprocessorRecorder>(*this));
  Preprocessor.setTokenWatcher(
      [this](const Token &Next) { recordToken(Next); });
}

bool SourceMap::isWritten(SourceLocation Location) const {
  return Manager.getSpellingLoc(Location) == Manager.getFileLoc(Location);
}

SourceMap::TokenOrigin SourceMap::getOrigin(SourceLocation Location) const {
  return {Manager.getFileLoc(Location), Manager.getSpellingLoc(Location)};
}

void SourceMap::recordToken(const Token &NextToken) {
  SourceLocation Location = NextToken.getLocation();
  if (NextToken.isAnnotation() || Location.isInvalid())
    return;
  if (NextToken.is(tok::semi) && getFile(Location))
    Semicolons[PreviousLocation] = Location;
  if (Location.isMacroID() && getFile(Location))
    ++ExpansionCounts[getOrigin(Location)];
  PreviousLocation = Location;
}

LexedFile *SourceMap::findFile(FileID Id) {
  auto [It, IsNew] = FileById.try_emplace(Id);
  if (!IsNew)
    return It->second;
  // A file of an imported module is analysed with the module's own unit.
  OptionalFileEntryRef File = Manager.getFileEntryRefForID(Id);
  if (!File || Manager.isLoadedFileID(Id))
    return nullptr;
  llvm::SmallString<256> Path = File->getName();
  Manager.getFileManager().makeAbsolutePath(Path);
  std::error_code IgnoredError;
  std::string Name =
      Options.getRelativePath(fs::canonical(Path.c_str(), IgnoredError));
  if (Name.empty())
    return nullptr;
  IncludedFiles.push_back(
      std::make_unique<LexedFile>(Manager, Language, Id, Name));
  IncludedFiles.back()->IsSelected = Options.isFileSelected(Name);
  return It->second = IncludedFiles.back().get();
}

LexedFile *SourceMap::getFile(SourceLocation Location) {
  return Location.isValid()
             ? findFile(Manager.getFileID(Manager.getFileLoc(Location)))
             : nullptr;
}

unsigned SourceMap::getOffset(SourceLocation Location) const {
  return Manager.getFileOffset(Manager.getFileLoc(Location));
}

std::optional<Range> SourceMap::getRange(const LexedFile &File,
                                         SourceRange Tokens) const {
  if (Tokens.isInvalid())
    return std::nullopt;
  CharSourceRange CharacterRange = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), Manager, Language);
  if (CharacterRange.isInvalid())
    return std::nullopt;
  auto [Id, Begin] = Manager.getDecomposedLoc(CharacterRange.getBegin());
  Range Extent{Begin, Manager.getFileOffset(CharacterRange.getEnd())};
  // Clang may return a range in a macro's definition, or one whose ends are in
  // different arguments.
  if (Id != File.Id || Extent.Begin >= Extent.End ||
      File.getTokens({Begin, Begin + 1}).empty() ||
      File.getEnclosingMacro(Extent) !=
          File.getEnclosingMacro({Extent.End, Extent.End}))
    return std::nullopt;
  return Extent;
}

SourceLocation SourceMap::getSemicolonAfter(SourceLocation Location) const {
  return Semicolons.lookup(Location);
}

unsigned SourceMap::getExpansionCount(SourceLocation Location) const {
  return ExpansionCounts.lookup(getOrigin(Location));
}

} // namespace fire
