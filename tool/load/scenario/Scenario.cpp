#include "load/scenario/Scenario.h"

#include "load/scenario/Tpcw.h"
#include "support/Text.h"
#include "support/Units.h"
#include "support/Yaml.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace fire::load {

Nanos Delay::sampleDuration(Random &Rng) const {
  double Sample = Kind == Distribution::Fixed ? Mean
                  : Kind == Distribution::Exponential
                      ? Mean * Rng.nextExponential()
                      : Mean + Deviation * Rng.nextNormal();
  return static_cast<Nanos>(std::clamp<double>(Sample, 0, Max));
}

void PageChoice::addChoice(int PageIndex, double Weight) {
  if (Weight <= 0)
    return;
  Pages.push_back(PageIndex);
  CumulativeWeights.push_back(
      Weight + (CumulativeWeights.empty() ? 0 : CumulativeWeights.back()));
}

int PageChoice::samplePage(Random &Rng) const {
  if (Pages.empty())
    return Exit;
  double Sample = Rng.nextUniform() * CumulativeWeights.back();
  return Pages[std::upper_bound(CumulativeWeights.begin(),
                                CumulativeWeights.end() - 1, Sample) -
               CumulativeWeights.begin()];
}

namespace {

using Model = Scenario::Model;
constexpr size_t MaxPages = 1000, MaxVariables = 100;
// Limited because each page gets a copy of the top-level headers.
constexpr size_t MaxHeaders = 100, MaxHeaderBytes = 16 << 10;
constexpr double MaxDurationSeconds = 7 * 24 * 3600;

/// A plain duration uses \p DefaultDistribution.
Delay readDelay(const Yaml &Spec, Delay::Distribution DefaultDistribution) {
  if (Spec.NodeKind != Yaml::Kind::Map)
    return {DefaultDistribution, Spec.getDuration().count()};
  Spec.expectKeys({"fixed", "mean", "deviation", "max"});
  if (const Yaml *FixedNode = Spec.findEntry("fixed")) {
    Spec.expectKeys({"fixed"});
    return {Delay::Distribution::Fixed, FixedNode->getDuration().count()};
  }
  Delay ParsedDelay{DefaultDistribution,
                    Spec.requireEntry("mean").getDuration().count()};
  if (const Yaml *Deviation = Spec.findEntry("deviation"))
    ParsedDelay = {Delay::Distribution::Normal, ParsedDelay.Mean,
                   Deviation->getDuration().count()};
  if (const Yaml *Max = Spec.findEntry("max"))
    ParsedDelay.Max = Max->getDuration().count();
  return ParsedDelay;
}

class ScenarioParser {
public:
  explicit ScenarioParser(const fs::path &File)
      : Root(Yaml::loadFile(File)), BaseDirectory(File.parent_path()) {}

  Scenario parseDocument() {
    Root.expectKeys({"duration", "users", "rate", "visits", "trace", "speed",
                     "arrivals", "shape", "mix", "pages", "start", "think",
                     "tolerance", "headers", "values"});
    readLoad();
    if (Result.LoadModel == Model::Speed) {
      rejectKeys({"arrivals", "mix", "pages", "start", "think", "tolerance",
                  "headers", "values"},
                 "a trace");
      return std::move(Result);
    }
    rejectKeys({"speed"}, "pages");
    if (Result.LoadModel == Model::Users)
      rejectKeys({"arrivals"}, "'users', which is a closed-loop model");
    if (Result.LoadModel == Model::Requests)
      rejectKeys(
          {"think"},
          "'rate', which schedules every request; use 'visits' or 'users'");
    if (const Yaml *Arrivals = Root.findEntry("arrivals"))
      Result.HasPoissonArrivals =
          Arrivals->getChoice({"even", "poisson"}) == "poisson";
    if (const Yaml *Tolerance = Root.findEntry("tolerance"))
      Result.AbandonTimeout = readDelay(*Tolerance, Delay::Distribution::Fixed);
    readValues();
    readPages();
    validatePageGraph();
    return std::move(Result);
  }

private:
  void rejectKeys(std::initializer_list<const char *> Keys,
                  const char *Context) const {
    for (const char *Key : Keys)
      if (const Yaml *Node = Root.findEntry(Key))
        Node->rejectValue(
            fmt::format("'{}' cannot be combined with {}", Key, Context));
  }

  void readLoad() {
    const char *Keys[] = {"users", "rate", "visits", "trace"};
    const Yaml *Load = nullptr;
    for (int I = 0; I < 4; ++I)
      if (const Yaml *Node = Root.findEntry(Keys[I])) {
        if (Load)
          Node->rejectValue(fmt::format(
              "'{}' and '{}' both set the load; keep one", Load->Key, Keys[I]));
        Load = Node;
        Result.LoadModel = static_cast<Model>(I);
      }
    if (!Load)
      Root.rejectValue(
          "the load is missing: specify 'users', 'rate', 'visits' or 'trace'");
    if (Result.LoadModel == Model::Speed) {
      Result.TraceFile = BaseDirectory / Load->getString();
      Load = Root.findEntry("speed");
    }
    double MaxLevel = Result.LoadModel == Model::Users ? 1e6 : 1e7,
           Base = Load ? Load->getNumber() : 1;
    if (Load && (Base < 0 || Base > MaxLevel))
      Load->rejectValue(fmt::format(
          "'{}' must not be negative, nor above {:.0f}, but is {:g}", Load->Key,
          MaxLevel, Base));
    if (Load && Result.LoadModel == Model::Users)
      Load->getInteger();
    const Yaml &Duration = Root.requireEntry("duration");
    double Seconds = Duration.getDuration().count() / 1e9;
    if (Seconds < 1e-3 || Seconds > MaxDurationSeconds)
      Duration.rejectValue(fmt::format(
          "'duration' must be from 1ms to 168h, but is {:g}s", Seconds));
    Result.Load = readShape(Root.findEntry("shape"), Base, Seconds, MaxLevel,
                            BaseDirectory);
    if (Load && std::ranges::max(Result.Load.computePolyline(), {},
                                 &Shape::Point::Level)
                        .Level <= 0)
      Load->rejectValue(fmt::format(
          "'{}' gives a load of 0 for the entire duration", Load->Key));
  }

  int declareVariable(const Yaml &Entry) {
    auto It = std::ranges::find(Result.Variables, Entry.Key, &Variable::Name);
    if (It != Result.Variables.end())
      return It - Result.Variables.begin();
    if (Result.Variables.size() == MaxVariables)
      Entry.rejectValue(
          fmt::format("the variable '{}' exceeds the limit of {} variables",
                      Entry.Key, MaxVariables));
    Result.Variables.push_back({Entry.Key});
    return Result.Variables.size() - 1;
  }

  static const std::vector<Yaml> &getEntries(const Yaml &Map, const char *Key) {
    static const std::vector<Yaml> NoEntries;
    const Yaml *Node =
        Map.NodeKind == Yaml::Kind::Map ? Map.findEntry(Key) : nullptr;
    return Node ? Node->getEntries() : NoEntries;
  }

  void readValues() {
    Result.Variables = {{"user"}};
    for (const Yaml &Entry : getEntries(Root, "values")) {
      Variable &Declaration = Result.Variables[declareVariable(Entry)];
      int64_t Low = 0, High = 0;
      if (!RE2::FullMatch(Entry.Scalar, R"((-?\d{1,18}) *\.\. *(-?\d{1,18}))",
                          &Low, &High))
        Declaration.Choices = Entry.getStringList();
      else if (Low <= High)
        Declaration.Range = {Low, High};
      if (!Declaration.Range && Declaration.Choices.empty())
        Entry.rejectValue(
            fmt::format("the variable '{}' has no values; expected a non-empty "
                        "list, or a range LOW..HIGH with LOW <= HIGH",
                        Entry.Key));
    }
    for (const Yaml &Spec : getEntries(Root, "pages"))
      for (const Yaml &Entry : getEntries(Spec, "extract"))
        declareVariable(Entry);
  }

  Template readTemplate(const Yaml &Node, std::string_view Text) const {
    Template ParsedTemplate;
    for (size_t OpenIndex = 0; (OpenIndex = Text.find("${")) != Text.npos;) {
      size_t CloseIndex = Text.find('}', OpenIndex);
      if (CloseIndex == Text.npos)
        Node.rejectValue(
            fmt::format("unterminated variable reference '{}': expected '}}'",
                        Text.substr(OpenIndex, 40)));
      std::string_view Name =
          Text.substr(OpenIndex + 2, CloseIndex - OpenIndex - 2);
      auto It = std::ranges::find(Result.Variables, Name, &Variable::Name);
      if (It == Result.Variables.end())
        Node.rejectValue(fmt::format(
            "undefined variable ${{{}}}; define it in 'values' or 'extract'",
            Name));
      ParsedTemplate.Segments.push_back(
          {std::string(Text.substr(0, OpenIndex)),
           static_cast<int>(It - Result.Variables.begin())});
      Text.remove_prefix(CloseIndex + 1);
    }
    ParsedTemplate.Segments.push_back({std::string(Text)});
    return ParsedTemplate;
  }

  /// Returns the index of the page \p Name, ignoring case, or -1.
  int findPage(std::string_view Name) const {
    auto It = PageIndices.find(toLowerCase(Name));
    return It == PageIndices.end() ? -1 : It->second;
  }

  int requirePage(const Yaml &Node, const std::string &Name) const {
    if (int PageIndex = findPage(Name); PageIndex >= 0)
      return PageIndex;
    std::vector<std::string> Names;
    Names.reserve(Result.Pages.size());
    for (const Page &Candidate : Result.Pages)
      Names.push_back(Candidate.Name);
    Node.rejectValue(fmt::format("unknown page '{}'{}", Name,
                                 formatSuggestion(Name, Names)));
  }

  /// Reads one page name, or a map from names to weights that sum to 1.
  PageChoice readChoice(const Yaml &Spec, bool AllowsExit) const {
    PageChoice ParsedChoice;
    auto ResolvePage = [&](const Yaml &Node, const std::string &Name) {
      return AllowsExit && toLowerCase(Name) == "exit"
                 ? PageChoice::Exit
                 : requirePage(Node, Name);
    };
    if (Spec.NodeKind != Yaml::Kind::Map) {
      ParsedChoice.addChoice(ResolvePage(Spec, Spec.getString()), 1);
      return ParsedChoice;
    }
    for (const Yaml &Link : Spec.getEntries()) {
      double Weight = Link.getString().ends_with('%')
                          ? Link.runWithLocation(
                                [&] { return parsePercent(Link.getString()); })
                          : Link.getNumber();
      if (Weight < 0)
        Link.rejectValue(
            fmt::format("the weight of '{}' must not be negative, but is {:g}",
                        Link.Key, Weight));
      ParsedChoice.addChoice(ResolvePage(Link, Link.Key), Weight);
    }
    double Sum = ParsedChoice.CumulativeWeights.empty()
                     ? 0
                     : ParsedChoice.CumulativeWeights.back();
    if (std::abs(Sum - 1) > 0.0011)
      Spec.rejectValue(
          fmt::format("the weights add up to {:g}%, not 100%; specify each as "
                      "a percentage or a fraction, such as 25% or 0.25",
                      Sum * 100));
    return ParsedChoice;
  }

  Page &addPage(const Yaml &Node, const std::string &Name) {
    if (toLowerCase(Name) == "exit" ||
        !PageIndices.emplace(toLowerCase(Name), Result.Pages.size()).second)
      Node.rejectValue(fmt::format(
          "the page name '{}' is reserved or already defined", Name));
    if (Result.Pages.size() == MaxPages)
      Node.rejectValue(fmt::format(
          "the page '{}' exceeds the limit of {} pages", Name, MaxPages));
    Page &NewPage = Result.Pages.emplace_back(Page{Name, Node.Location});
    NewPage.ThinkTime = DefaultThinkTime;
    readHeaders(Root, NewPage);
    return NewPage;
  }

  void readMix(const Yaml &Spec) {
    std::vector<std::string> Names;
    for (const tpcw::Mix &Candidate : tpcw::Mixes)
      Names.emplace_back(Candidate.Name);
    const tpcw::Mix &SelectedMix = *std::ranges::find(
        tpcw::Mixes, Spec.getChoice(Names), &tpcw::Mix::Name);
    for (size_t SourceIndex = 0; SourceIndex < tpcw::PageCount; ++SourceIndex) {
      Page &NewPage = addPage(Spec, std::string(tpcw::Pages[SourceIndex]));
      NewPage.RequestTokens = {readTemplate(Spec, "GET"),
                               readTemplate(Spec, '/' + NewPage.Name)};
      for (size_t TargetIndex = 0; TargetIndex < tpcw::PageCount; ++TargetIndex)
        NewPage.NextPage.addChoice(
            TargetIndex, SelectedMix.Weights[SourceIndex][TargetIndex]);
    }
    Result.EntryPage.addChoice(findPage("home"), 1);
    Result.EndsAtEntry = Result.LoadModel == Model::Visits;
  }

  void readHeaders(const Yaml &Spec, Page &Output) const {
    size_t HeaderCount = 0, HeaderBytes = 0;
    for (const Yaml &Header : getEntries(Spec, "headers")) {
      HeaderBytes += Header.Key.size() + Header.getString().size();
      if (++HeaderCount > MaxHeaders || HeaderBytes > MaxHeaderBytes)
        Header.rejectValue(fmt::format(
            "the header '{}' exceeds the limit of {} headers or {} bytes",
            Header.Key, MaxHeaders, MaxHeaderBytes));
      std::string Name = toLowerCase(Header.Key);
      if (!RE2::FullMatch(Name, "[-a-z0-9!#$%&'*+.^_`|~]+") ||
          Name == "content-length" || Name == "transfer-encoding")
        Header.rejectValue(
            fmt::format("the header name '{}' is invalid or reserved; FIRE "
                        "sets Content-Length and Transfer-Encoding itself",
                        Header.Key));
      std::erase_if(Output.Headers, [&](const auto &ExistingHeader) {
        return toLowerCase(ExistingHeader.first) == Name;
      });
      Output.Headers.emplace_back(Header.Key,
                                  readTemplate(Header, Header.getString()));
    }
  }

  void readRequest(const Yaml &Spec, Page &Output) const {
    Output.Location = Spec.Location;
    Output.RequestTokens.clear();
    for (const std::string &Token : Spec.NodeKind == Yaml::Kind::List
                                        ? Spec.getStringList()
                                        : splitList(Spec.getString(), ' '))
      Output.RequestTokens.push_back(readTemplate(Spec, Token));
    if (Output.RequestTokens.empty() ||
        Output.RequestTokens[0].Segments.size() > 1)
      Spec.rejectValue(fmt::format("a request must start with a literal method "
                                   "or command, as in 'GET /', but is '{}'",
                                   fmt::join(Spec.getStringList(), " ")));
  }

  void readPage(const Yaml &Spec, Page &Output) {
    if (Spec.NodeKind != Yaml::Kind::Map)
      return readRequest(Spec, Output);
    Spec.expectKeys({"request", "headers", "body", "extract", "think", "next"});
    if (Output.RequestTokens.empty() || Spec.findEntry("request"))
      readRequest(Spec.requireEntry("request"), Output);
    readHeaders(Spec, Output);
    if (const Yaml *Body = Spec.findEntry("body"))
      Output.Body = readTemplate(*Body, Body->getString());
    if (const Yaml *ThinkNode = Spec.findEntry("think"))
      Output.ThinkTime =
          readDelay(*ThinkNode, Delay::Distribution::Exponential);
    if (const Yaml *NextNode = Spec.findEntry("next"))
      Output.NextPage = readChoice(*NextNode, true);
    RE2::Options RegexOptions(RE2::Latin1);
    RegexOptions.set_log_errors(false);
    for (const Yaml &Entry : getEntries(Spec, "extract")) {
      auto Pattern = std::make_shared<RE2>(Entry.getString(), RegexOptions);
      if (!Pattern->ok() || Pattern->NumberOfCapturingGroups() != 1)
        Entry.rejectValue(
            fmt::format("'{}' must be a regular expression with one capture "
                        "group, but is '{}'{}",
                        Entry.Key, Entry.getString(),
                        Pattern->ok() ? "" : ": " + Pattern->error()));
      Output.Extractions.push_back(
          {declareVariable(Entry), std::move(Pattern)});
    }
  }

  void readPages() {
    const Yaml *Mix = Root.findEntry("mix");
    if (const Yaml *ThinkNode = Root.findEntry("think"))
      DefaultThinkTime =
          readDelay(*ThinkNode, Delay::Distribution::Exponential);
    else if (Mix)
      DefaultThinkTime = {Delay::Distribution::Exponential, 7 * Second, 0,
                          70 * Second};
    const std::vector<Yaml> &Specs = getEntries(Root, "pages");
    if (Mix)
      readMix(*Mix);
    else
      for (const Yaml &Spec : Specs)
        addPage(Spec, Spec.Key);
    if (Result.Pages.empty())
      Root.rejectValue("no pages are defined; specify 'pages', such as 'home: "
                       "GET /', or a 'mix'");
    for (const Yaml &Spec : Specs)
      readPage(Spec, Result.Pages[requirePage(Spec, Spec.Key)]);

    bool HasLinks =
        std::ranges::any_of(Result.Pages, [](const Page &Candidate) {
          return !Candidate.NextPage.Pages.empty();
        });
    if (const Yaml *Start = Root.findEntry("start"))
      Result.EntryPage = readChoice(*Start, false);
    else if (!Mix)
      for (size_t I = 0; I < (HasLinks ? 1 : Result.Pages.size()); ++I)
        Result.EntryPage.addChoice(I, 1);
  }

  void validatePageGraph() const {
    std::vector<bool> IsReachable(Result.Pages.size());
    std::vector<int> Worklist = Result.EntryPage.Pages;
    bool CanTerminate = Result.EndsAtEntry;
    while (!Worklist.empty()) {
      int PageIndex = Worklist.back();
      Worklist.pop_back();
      CanTerminate |= PageIndex == PageChoice::Exit ||
                      Result.Pages[PageIndex].NextPage.Pages.empty();
      if (PageIndex == PageChoice::Exit || IsReachable[PageIndex])
        continue;
      IsReachable[PageIndex] = true;
      Worklist.insert(Worklist.end(),
                      Result.Pages[PageIndex].NextPage.Pages.begin(),
                      Result.Pages[PageIndex].NextPage.Pages.end());
    }
    for (size_t I = 0; I < IsReachable.size(); ++I)
      if (!IsReachable[I])
        throwError(
            "{}: the page '{}' is unreachable: no 'next' leads to it from the "
            "start",
            Result.Pages[I].Location, Result.Pages[I].Name);
    if (!CanTerminate && Result.LoadModel == Model::Visits)
      Root.requireEntry("visits").rejectValue(
          "visits never terminate, because no reachable page exits; add 'exit' "
          "to a page's 'next'");
  }

  Yaml Root;
  fs::path BaseDirectory;
  Scenario Result;
  Delay DefaultThinkTime;
  std::map<std::string, int> PageIndices;
};

} // namespace

Scenario readScenario(const fs::path &File) {
  return ScenarioParser(File).parseDocument();
}

} // namespace fire::load
