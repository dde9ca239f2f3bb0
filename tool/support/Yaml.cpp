#include "support/Yaml.h"

#include "support/Text.h"
#include "support/Units.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

namespace fire {
namespace {

constexpr size_t MaxFileBytes = 1 << 20;
constexpr size_t MaxValueCount = 200'000;
constexpr size_t MaxExpandedBytes = 16 * MaxFileBytes;
constexpr size_t MaxDepth = 32;

/// Builds the document from parser events, so that parsing stops as soon as a
/// limit is exceeded.
class DocumentBuilder final : public YAML::EventHandler {
public:
  DocumentBuilder(std::string File, std::string_view Text)
      : File(std::move(File)), Source(Text) {
    Document.Location = formatLocation({});
  }

  std::string formatLocation(const YAML::Mark &Position) const {
    return fmt::format("{}:{}", File, std::max(Position.line, 0) + 1);
  }

  Yaml Document;

private:
  using Mark = const YAML::Mark &;
  using Tag = const std::string &;
  using Style = YAML::EmitterStyle::value;

  struct OpenCollection {
    Yaml Value;
    YAML::anchor_t Anchor;
  };

  void OnDocumentStart(Mark Position) override {
    // yaml-cpp reports empty documents endlessly before a stray comma.
    if (Position.pos == std::exchange(LastDocumentOffset, Position.pos))
      throwError("{}: not valid YAML: unexpected ',' or '?'",
                 formatLocation(Position));
    AnchoredNodes.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark Position, YAML::anchor_t Anchor) override {
    // Keep the token, to distinguish the fault model `null` from an omitted
    // value.
    std::string_view Lookahead =
        Source.substr(std::min<size_t>(Position.pos, Source.size()), 5);
    std::string Token =
        toLowerCase(Lookahead.substr(0, Lookahead.find_first_of(" \t\r\n,]}")));
    addNode(makeNode(Yaml::Kind::Null, Position,
                     Token == "null" || Token == "~" ? "null" : ""),
            Anchor);
  }
  void OnScalar(Mark Position, Tag, YAML::anchor_t Anchor, Tag Text) override {
    addNode(makeNode(Yaml::Kind::Scalar, Position, Text), Anchor);
  }
  void OnAlias(Mark Position, YAML::anchor_t Anchor) override {
    if (!AnchoredNodes.contains(Anchor))
      throwError("{}: recursive alias: it refers to a value that contains it",
                 formatLocation(Position));
    addNode(copyNode(AnchoredNodes[Anchor], formatLocation(Position)),
            YAML::NullAnchor);
  }
  void OnSequenceStart(Mark Position, Tag, YAML::anchor_t Anchor,
                       Style) override {
    OpenCollections.push_back({makeNode(Yaml::Kind::List, Position), Anchor});
  }
  void OnMapStart(Mark Position, Tag, YAML::anchor_t Anchor, Style) override {
    OpenCollections.push_back({makeNode(Yaml::Kind::Map, Position), Anchor});
  }
  void OnSequenceEnd() override {
    OpenCollection Collection = std::move(OpenCollections.back());
    OpenCollections.pop_back();
    addNode(std::move(Collection.Value), Collection.Anchor);
  }
  void OnMapEnd() override {
    OpenCollections.back().Value.Children =
        buildMapEntries(std::move(OpenCollections.back().Value.Children));
    OnSequenceEnd();
  }

  void checkLimits(const Yaml &Value, size_t Depth,
                   const std::string &Location) {
    ByteCount += Value.Key.size() + Value.Scalar.size();
    if (Depth > MaxDepth)
      throwError("{}: nested deeper than {} levels", Location, MaxDepth);
    if (++ValueCount > MaxValueCount || ByteCount > MaxExpandedBytes)
      throwError(
          "{}: more than {} values or {} bytes once aliases are expanded",
          Location, MaxValueCount, MaxExpandedBytes);
    for (const Yaml &Child : Value.Children)
      checkLimits(Child, Depth + 1, Location);
  }

  Yaml makeNode(Yaml::Kind NodeKind, Mark Position,
                const std::string &Text = "") {
    Yaml Value{.NodeKind = NodeKind,
               .Location = formatLocation(Position),
               .Scalar = Text};
    checkLimits(Value, OpenCollections.size(), Value.Location);
    return Value;
  }

  Yaml copyNode(const Yaml &Value, const std::string &Location) {
    checkLimits(Value, OpenCollections.size(), Location);
    return Value;
  }

  void addNode(Yaml Value, YAML::anchor_t Anchor) {
    if (Anchor != YAML::NullAnchor)
      AnchoredNodes[Anchor] = copyNode(Value, Value.Location);
    if (!OpenCollections.empty())
      OpenCollections.back().Value.Children.push_back(std::move(Value));
    else if (Document.NodeKind == Yaml::Kind::Null)
      Document = std::move(Value);
    else if (Value.NodeKind != Yaml::Kind::Null)
      Value.rejectValue("a second YAML document starts here; remove the '---'");
  }

  /// Converts alternating keys and values into entries. The merge key `<<`
  /// supplies the keys that the map lacks.
  static std::vector<Yaml> buildMapEntries(std::vector<Yaml> KeysAndValues) {
    std::vector<Yaml> Entries, MergedMaps;
    std::set<std::string> DefinedKeys;
    for (size_t I = 0; I + 1 < KeysAndValues.size(); I += 2) {
      Yaml &Key = KeysAndValues[I], &Value = KeysAndValues[I + 1];
      if (!DefinedKeys.insert(Key.getString()).second)
        Key.rejectValue(fmt::format("duplicate key '{}'", Key.Scalar));
      Value.Key = Key.Scalar;
      Value.Location = Key.Location;
      if (Value.Key == "<<")
        MergedMaps = Value.getList();
      else
        Entries.push_back(std::move(Value));
    }
    for (const Yaml &Map : MergedMaps)
      for (const Yaml &Entry : Map.getEntries())
        if (DefinedKeys.insert(Entry.Key).second)
          Entries.push_back(Entry);
    return Entries;
  }

  std::string File;
  std::string_view Source;
  std::vector<OpenCollection> OpenCollections;
  std::map<YAML::anchor_t, Yaml> AnchoredNodes;
  size_t ValueCount = 0, ByteCount = 0;
  int LastDocumentOffset = -1;
};

/// Appends a hint for common syntax errors to yaml-cpp's \p Message.
std::string addSyntaxHint(const std::string &Message, const std::string &Text) {
  if (Message == YAML::ErrorMsg::UNKNOWN_ANCHOR ||
      Message == YAML::ErrorMsg::ALIAS_NOT_FOUND)
    return Message + "; put quotes around a pattern that starts with *";
  if (size_t Offset = Text.find("\xc2\xa0"); Offset != Text.npos)
    return fmt::format("{}; line {} has a no-break space", Message,
                       std::count(Text.begin(), Text.begin() + Offset, '\n') +
                           1);
  if (Text.starts_with("```"))
    return Message + "; remove the ``` lines";
  return Message + (Text.find("\n\t") == std::string::npos
                        ? ""
                        : "; indent with spaces, not tabs");
}

std::string formatValidNames(std::string_view Name,
                             const std::vector<std::string> &ValidNames) {
  std::set<std::string> SortedNames(ValidNames.begin(), ValidNames.end());
  return fmt::format("{}\n  It is one of: {}",
                     formatSuggestion(Name, ValidNames),
                     fmt::join(SortedNames, ", "));
}

[[noreturn]] void rejectType(const Yaml &Value, const char *ExpectedType) {
  const char *KindNames[] = {"nothing", "", "a list", "a map"};
  Value.rejectValue(fmt::format(
      "{}expected {}, but found {}",
      Value.Key.empty() ? "" : fmt::format("'{}': ", Value.Key), ExpectedType,
      Value.NodeKind == Yaml::Kind::Scalar
          ? fmt::format("'{}'", Value.Scalar)
          : KindNames[static_cast<int>(Value.NodeKind)]));
}

template <class T>
T convertScalar(const Yaml &Value, const char *ExpectedType) {
  T Result{};
  if (Value.NodeKind != Yaml::Kind::Scalar ||
      !YAML::convert<T>::decode(YAML::Node(Value.Scalar), Result))
    rejectType(Value, ExpectedType);
  return Result;
}

} // namespace

Yaml Yaml::loadFile(const fs::path &File) {
  std::string Text = readFile(File, MaxFileBytes);
  if (trimWhitespace(Text).empty())
    throwError("{}: the file is empty", File.string());
  // YAML allows a lone carriage return as a line end; yaml-cpp does not.
  if (Text.find('\n') == std::string::npos)
    std::ranges::replace(Text, '\r', '\n');
  if (Text.starts_with("\xef\xbb\xbf"))
    Text.erase(0, 3);
  DocumentBuilder Builder(File.string(), Text);
  try {
    std::istringstream Stream(Text);
    YAML::Parser Parser(Stream);
    while (Parser.HandleNextDocument(Builder)) {
    }
  } catch (const YAML::Exception &Exception) {
    throwError("{}: not valid YAML: {}", Builder.formatLocation(Exception.mark),
               addSyntaxHint(Exception.msg, Text));
  }
  return std::move(Builder.Document);
}

void Yaml::rejectValue(const std::string &Message) const {
  throwError("{}: {}", Location, Message);
}

void Yaml::expectKeys(const std::vector<std::string> &AllowedKeys) const {
  for (const Yaml &Entry : getEntries()) {
    if (std::ranges::find(AllowedKeys, toLowerCase(Entry.Key)) ==
        AllowedKeys.end())
      Entry.rejectValue(fmt::format("unknown key '{}'{}", Entry.Key,
                                    formatValidNames(Entry.Key, AllowedKeys)));
    if (findEntry(Entry.Key) != &Entry)
      Entry.rejectValue(fmt::format("duplicate key '{}'", Entry.Key));
  }
}

const Yaml *Yaml::findEntry(std::string_view Name) const {
  for (const Yaml &Entry : getEntries())
    if (toLowerCase(Entry.Key) == toLowerCase(Name))
      return &Entry;
  return nullptr;
}

const Yaml &Yaml::requireEntry(std::string_view Name) const {
  if (const Yaml *Entry = findEntry(Name))
    return *Entry;
  rejectValue(fmt::format("the required key '{}' is missing", Name));
}

const std::string &Yaml::getString() const {
  if (NodeKind != Kind::Scalar)
    rejectType(*this, "text");
  return Scalar;
}

int64_t Yaml::getInteger() const {
  // yaml-cpp would parse a number with a leading zero as octal.
  if (int64_t Decimal = 0;
      std::from_chars(Scalar.data(), Scalar.data() + Scalar.size(), Decimal) ==
      std::from_chars_result{Scalar.data() + Scalar.size(), {}})
    return Decimal;
  return convertScalar<int64_t>(*this, "an integer");
}

int64_t Yaml::getIntegerInRange(int64_t Min, int64_t Max) const {
  if (getInteger() < Min || getInteger() > Max)
    rejectValue(fmt::format("'{}' must be from {} to {}, but is {}", Key, Min,
                            Max, getInteger()));
  return getInteger();
}

double Yaml::getNumber() const {
  auto Number = convertScalar<double>(*this, "a number");
  if (!std::isfinite(Number))
    rejectType(*this, "a finite number");
  return Number;
}

bool Yaml::getBoolean() const {
  return convertScalar<bool>(*this, "true or false");
}

std::chrono::nanoseconds Yaml::getDuration() const {
  const std::string &Text = getString();
  return runWithLocation([&] { return parseDuration(Text); });
}

uint64_t Yaml::getByteSize() const {
  const std::string &Text = getString();
  return runWithLocation([&] { return parseSize(Text); });
}

std::string Yaml::getChoice(const std::vector<std::string> &Choices) const {
  std::string Choice = toLowerCase(getString());
  if (std::ranges::find(Choices, Choice) == Choices.end())
    rejectValue(fmt::format("unknown {} '{}'{}", Key.empty() ? "value" : Key,
                            Scalar, formatValidNames(Scalar, Choices)));
  return Choice;
}

std::vector<Yaml> Yaml::getList() const {
  if (NodeKind == Kind::List || NodeKind == Kind::Null)
    return Children;
  return {*this};
}

std::vector<std::string> Yaml::getStringList() const {
  std::vector<std::string> Strings;
  for (const Yaml &Element : getList())
    Strings.push_back(Element.getString());
  return Strings;
}

const std::vector<Yaml> &Yaml::getEntries() const {
  if (NodeKind != Kind::Map && NodeKind != Kind::Null)
    rejectType(*this, "'key: value' lines");
  return Children;
}

} // namespace fire
