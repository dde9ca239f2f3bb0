#include "rewrite/mutation/Mutator.h"

#include "rewrite/ast/Stages.h"
#include "rewrite/mutation/Matchers.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {

constexpr unsigned InvalidOffset = UINT_MAX;
constexpr char MissingTextMarker = '\x7f';

static Edit makeEdit(std::optional<Range> Extent, std::string Text) {
  return {Extent ? Extent->Begin : InvalidOffset,
          Extent ? Extent->End : InvalidOffset, std::move(Text)};
}

Edit Mutator::replaceText(SourceRange Tokens, std::string Text) const {
  return makeEdit(Unit.Files.getRange(*CurrentFile, Tokens), std::move(Text));
}

Edit Mutator::replaceText(const Stmt *Statement, std::string Text) const {
  return replaceText(Statement->getSourceRange(), std::move(Text));
}

Edit Mutator::insertBefore(const Stmt *Statement, std::string Text) const {
  Edit TextEdit = replaceText(Statement, std::move(Text));
  TextEdit.End = TextEdit.Begin;
  return TextEdit;
}

Edit Mutator::insertAfter(const Stmt *Statement, std::string Text) const {
  Edit TextEdit = replaceText(Statement, std::move(Text));
  TextEdit.Begin = TextEdit.End;
  return TextEdit;
}

Edit Mutator::replaceStatement(const SyntaxNode &Node, std::string Text) const {
  return makeEdit(Unit.getStatementRange(Node), std::move(Text));
}

Edit Mutator::insertAfterStatement(const SyntaxNode &Node,
                                   std::string Text) const {
  Edit TextEdit = replaceStatement(Node, std::move(Text));
  TextEdit.Begin = TextEdit.End;
  return TextEdit;
}

Edit Mutator::replaceUpTo(const Stmt *First, const Stmt *Next,
                          std::string Text) const {
  Edit TextEdit = replaceText(First->getBeginLoc(), std::move(Text));
  const SyntaxNode *NextNode = Unit.NodeByStatement.lookup(Next);
  TextEdit.End =
      (NextNode && NextNode->IsStatement ? replaceStatement(*NextNode, "")
                                         : replaceText(Next, ""))
          .Begin;
  return TextEdit;
}

Edit Mutator::insertAtEntry(const CodeBody &Body, std::string Text) const {
  unsigned EntryOffset =
      Body.Info.EntryOffset ? Body.Info.EntryOffset : InvalidOffset;
  return {EntryOffset, EntryOffset, std::move(Text)};
}

bool Mutator::isWritten(SourceLocation Token) const {
  return Unit.Files.isWritten(Token);
}

std::string Mutator::getText(const Stmt *Statement) const {
  std::optional<Range> Extent =
      Unit.Files.getRange(*CurrentFile, Statement->getSourceRange());
  if (!Extent || !CurrentFile->getDirectives(*Extent).empty() ||
      !CurrentFile->canDuplicate(*Extent))
    return {MissingTextMarker};
  std::string Text = CurrentFile->flattenText(*Extent);
  return Text.find('\n') == std::string::npos ? Text
                                              : std::string{MissingTextMarker};
}

void Mutator::skipMutant(const SyntaxNode &Node, const char *Reason) const {
  skipNode(Unit, Node, Model, Node.SkipReason ? Node.SkipReason : Reason);
}

static bool hasMissingText(const std::string &Text) {
  return Text.find(MissingTextMarker) != std::string::npos;
}

/// Whether two adjacent characters could be lexed as one token.
static bool canFormOneToken(char LeftCharacter, char RightCharacter) {
  auto IsIdentifierCharacter = [](unsigned char C) {
    return isalnum(C) || C == '_' || C > 0x7f;
  };
  llvm::StringRef OperatorCharacters = "+-*/%&|^<>=";
  return (IsIdentifierCharacter(LeftCharacter) &&
          IsIdentifierCharacter(RightCharacter)) ||
         (OperatorCharacters.contains(LeftCharacter) &&
          OperatorCharacters.contains(RightCharacter));
}

static void separateTokens(std::string_view FileText, Edit &TextEdit) {
  char LeftCharacter = TextEdit.Begin ? FileText[TextEdit.Begin - 1] : ' ';
  char RightCharacter =
      TextEdit.End < FileText.size() ? FileText[TextEdit.End] : ' ';
  if (!TextEdit.Text.empty() &&
      canFormOneToken(LeftCharacter, TextEdit.Text.front()))
    TextEdit.Text.insert(0, " ");
  if (canFormOneToken(TextEdit.Text.empty() ? LeftCharacter
                                            : TextEdit.Text.back(),
                      RightCharacter))
    TextEdit.Text += ' ';
}

void Mutator::addMutant(const SyntaxNode &Node, MutantSpec Mutant) {
  const LexedFile &File = *Node.Owner->File;
  if (Node.Owner->IsInstance)
    return;
  unsigned PreviousEnd = 0;
  for (Edit &TextEdit : Mutant.Edits) {
    if (TextEdit.End == InvalidOffset || TextEdit.Begin < PreviousEnd ||
        TextEdit.End < TextEdit.Begin || hasMissingText(TextEdit.Text))
      return skipMutant(Node, MacroBodyReason);
    if (!File.isBalanced({TextEdit.Begin, TextEdit.End}))
      return skipMutant(Node, "a preprocessor branch splits it");
    if (File.PasteOffsets.contains(TextEdit.Begin) ||
        File.PasteOffsets.contains(TextEdit.End))
      return skipMutant(Node, "a macro pastes it into a name");
    if (File.Markers.isLineSkipped(File.getLine(TextEdit.Begin)))
      return skipMutant(Node, MarkedSkipReason);
    separateTokens(File.Text, TextEdit);
    PreviousEnd = TextEdit.End;
  }
  if (Node.SkipReason)
    return skipMutant(Node, Node.SkipReason);
  if (Mutant.Switches.empty())
    Mutant.Switches = {{&Node}};
  for (const MutantSwitch &Switch : Mutant.Switches)
    if (!Switch.Target || Switch.Target->SkipReason ||
        hasMissingText(Switch.Text + Switch.StaticCondition))
      return skipMutant(Node, Switch.Target && Switch.Target->SkipReason
                                  ? Switch.Target->SkipReason
                                  : MacroBodyReason);
  if (hasMissingText(Mutant.ChangeCondition))
    Mutant.ChangeCondition.clear();
  auto [It, IsNew] = PendingIndices.try_emplace(
      {Node.Owner, Model, Mutant.Edits}, PendingMutants.size());
  if (IsNew)
    PendingMutants.push_back({Model, {&Node}, std::move(Mutant)});
  else if (!llvm::is_contained(PendingMutants[It->second].Nodes, &Node))
    PendingMutants[It->second].Nodes.push_back(&Node);
}

/// Elides a long common prefix, then truncates each text to MaxLength.
static void abbreviateTexts(std::string &OriginalText,
                            std::string &MutatedText) {
  constexpr size_t ContextLength = 30, MaxLength = 120;
  auto FindCharacterStart = [](const std::string &Text, size_t Offset) {
    while (Offset && (Text[Offset] & 0xc0) == 0x80)
      --Offset;
    return Offset;
  };
  size_t CommonPrefixLength =
      std::ranges::mismatch(OriginalText, MutatedText).in1 -
      OriginalText.begin();
  for (std::string *Text : {&OriginalText, &MutatedText}) {
    if (CommonPrefixLength > ContextLength + 10)
      Text->replace(
          0, FindCharacterStart(*Text, CommonPrefixLength - ContextLength),
          "...");
    if (Text->size() > MaxLength)
      Text->replace(FindCharacterStart(*Text, MaxLength - 3), std::string::npos,
                    "...");
    std::ranges::replace(*Text, '\n', ' ');
  }
}

static void describeMutant(const SyntaxTree &Unit, const SyntaxNode &Node,
                           const MutantSpec &Mutant,
                           SiteOccurrence &Occurrence) {
  const LexedFile &File = *Node.Owner->File;
  Range SiteExtent = Occurrence.Extent;
  if (std::optional<Range> NodeExtent =
          Node.getAs<Expr>() || Node.getAs<ReturnStmt>() ? Unit.getRange(Node)
                                                         : std::nullopt)
    SiteExtent = {std::min(SiteExtent.Begin, NodeExtent->Begin),
                  std::max(SiteExtent.End, NodeExtent->End)};
  bool IsInDirective =
      File.getTokens(SiteExtent).empty() && SiteExtent.Begin != SiteExtent.End;
  Occurrence.SiteInfo.OriginalText = IsInDirective
                                         ? std::string(File.getText(SiteExtent))
                                         : File.flattenText(SiteExtent);
  Occurrence.SiteInfo.MutatedText = File.flattenText(SiteExtent, Mutant.Edits);
  abbreviateTexts(Occurrence.SiteInfo.OriginalText,
                  Occurrence.SiteInfo.MutatedText);
  Occurrence.SiteInfo.Edits = Mutant.Edits;
  // Preserve the line count, so that __LINE__ is unchanged in the variant.
  for (Edit &TextEdit : Occurrence.SiteInfo.Edits)
    for (auto MissingLineCount =
             llvm::count(File.getText({TextEdit.Begin, TextEdit.End}), '\n') -
             llvm::count(TextEdit.Text, '\n');
         MissingLineCount > 0; --MissingLineCount)
      TextEdit.Text +=
          File.getText({TextEdit.Begin, TextEdit.End}).find('\r') ==
                  std::string::npos
              ? "\n"
              : "\r\n";
  if (unsigned IncludeOffset = File.Analysis.Layout.IncludeOffset;
      !Mutant.Preamble.empty())
    Occurrence.SiteInfo.Edits.insert(
        Occurrence.SiteInfo.Edits.begin(),
        {IncludeOffset, IncludeOffset,
         fmt::format("{}{}\n#line {}\n",
                     File.Analysis.Layout.getIncludePrefix(), Mutant.Preamble,
                     File.getLine(IncludeOffset))});
}

void Mutator::createOccurrences() {
  for (const auto &[Name, Nodes, Mutant] : PendingMutants) {
    const SyntaxNode &Node = *Nodes.front();
    SiteOccurrence Occurrence =
        makeOccurrence(*Node.Owner, SiteKind::Code,
                       {Mutant.Edits.front().Begin, Mutant.Edits.back().End});
    if (std::optional<BinaryOperation> Operation = getBinaryOperation(Node);
        Operation && isWritten(Operation->OperatorLocation) &&
        Unit.Files.getFile(Operation->OperatorLocation) == Node.Owner->File &&
        Mutant.Switches[0].Target == &Node &&
        Mutant.Switches[0].Kind != SwitchKind::Remove) {
      Occurrence.SiteInfo.Line = Node.Owner->File->getLine(
          Unit.Files.getOffset(Operation->OperatorLocation));
      Occurrence.SiteInfo.Column = Node.Owner->File->getColumn(
          Unit.Files.getOffset(Operation->OperatorLocation));
    }
    Occurrence.SiteInfo.Model = Model = Name;
    Occurrence.SiteInfo.IsSwitchable = Mutant.IsSwitchable;
    if (const char *Reason =
            Mutant.IsSwitchable
                ? insertSwitches(Unit, Nodes, Mutant, Occurrence)
                : nullptr) {
      skipMutant(Node, Reason);
      continue;
    }
    describeMutant(Unit, Node, Mutant, Occurrence);
    Occurrence.Key += fmt::format(":{}:{}:{}", Occurrence.Extent.End, Name,
                                  Occurrence.SiteInfo.MutatedText);
    Occurrence.TemplateApplicability = Mutant.TemplateApplicability;
    if (const char *FilterReason = Mutant.FilterReason
                                       ? Mutant.FilterReason
                                       : getFilterReason(Unit, Node))
      Occurrence.SiteInfo.NoiseReason = FilterReason;
    Node.Owner->Info.Occurrences.push_back(std::move(Occurrence));
  }
}

void makeMutants(SyntaxTree &Unit) {
  std::vector<MutationOperator> Operators = getRegistry<MutationOperator>();
  llvm::erase_if(Operators, [&](const MutationOperator &Operator) {
    return !Unit.Files.Options.OperatorNames.count(Operator.Name);
  });
  std::ranges::sort(Operators, {}, [](const MutationOperator &Operator) {
    return std::string_view(Operator.Name);
  });
  Mutator ActiveMutator(Unit);
  for (const MutationOperator &Operator : Operators) {
    ActiveMutator.Model = Operator.Name;
    for (const CodeBody &Body : Unit.Bodies)
      if (!Body.IsInstance)
        for (const SyntaxNode *Node : Body.Nodes) {
          ActiveMutator.CurrentFile = Body.File;
          Operator.Match(ActiveMutator, *Node);
        }
  }
  ActiveMutator.createOccurrences();
}

} // namespace fire
