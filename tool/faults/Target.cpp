#include "faults/Target.h"

#include "support/Glob.h"
#include "support/Text.h"

#include <algorithm>
#include <fnmatch.h>
#include <map>
#include <set>

namespace fire {

static bool matchesGlob(const std::string &Glob, const char *Text) {
  return fnmatch(Glob.c_str(), Text, FNM_NOESCAPE) == 0;
}

/// In "operator*" and "operator[]" the symbols are not wildcards.
static bool isOperator(const std::string &Glob) {
  return Glob.ends_with("operator*") || Glob.ends_with("operator*=") ||
         Glob.ends_with("[]") || Glob.ends_with("operator->*");
}

bool matchesName(const std::string &Glob, const std::string &QualifiedName) {
  bool IsAnchored = Glob.starts_with("::");
  std::string Pattern = Glob.substr(IsAnchored ? 2 : 0);
  if (isOperator(Pattern)) {
    size_t SymbolOffset = Pattern.find_last_of("*[");
    Pattern.replace(SymbolOffset, 1, {'[', Pattern[SymbolOffset], ']'});
  }
  for (size_t Start = 0;; Start += 2) {
    if (matchesGlob(Pattern, QualifiedName.c_str() + Start))
      return true;
    Start = QualifiedName.find("::", Start);
    if (IsAnchored || Start == std::string::npos)
      return false;
  }
}

bool matchesFile(const std::string &Glob, const std::string &File) {
  std::string Pattern = fs::path(Glob).lexically_normal().string();
  if (Pattern.ends_with('/'))
    Pattern.pop_back();
  // A bare file name matches in any directory.
  return matchesPath(Pattern, File) ||
         (!Pattern.contains('/') &&
          matchesGlob(Pattern, fs::path(File).filename().c_str()));
}

bool matchesCall(const std::string &Glob, const CallInfo &Call) {
  return Glob == Call.Group || matchesGlob(Glob, Call.Name.c_str());
}

std::string getTargetName(const Site &FaultSite) {
  if (FaultSite.Kind == SiteKind::Call)
    return FaultSite.Name;
  return FaultSite.Kind == SiteKind::Argument
             ? FaultSite.Function + "." + FaultSite.Name
             : FaultSite.Function;
}

static std::string removeSpaces(std::string Text) {
  std::erase(Text, ' ');
  return Text;
}

namespace {

/// "Class::method(int) const.parameter", with all but the name optional.
struct TargetPattern {
  std::string Name, Signature, Parameter;
  std::string LiteralPrefix; ///< The part of Name before any wildcard.

  TargetPattern(const std::string &Text, SiteKind Kind) : Name(Text) {
    size_t DotOffset = Name.rfind('.');
    if (Kind == SiteKind::Argument && DotOffset != std::string::npos &&
        Name.find(')', DotOffset) == std::string::npos) {
      Parameter = Name.substr(DotOffset + 1);
      Name.resize(DotOffset);
    }
    size_t CallOperatorOffset = Name.find("operator()");
    size_t ParenOffset = Name.find('(', CallOperatorOffset == std::string::npos
                                            ? 0
                                            : CallOperatorOffset + 10);
    if (ParenOffset != std::string::npos) {
      Signature = removeSpaces(Name.substr(ParenOffset));
      Name = trimWhitespace(Name.substr(0, ParenOffset));
    }
    if (Signature.starts_with("(void)"))
      Signature.erase(1, 4);
    LiteralPrefix = Name.substr(0, Name.find_first_of("*?["));
    LiteralPrefix.erase(0, LiteralPrefix.find_first_not_of(':'));
  }

  bool hasWildcard() const {
    return !isOperator(Name) && Name.find_first_of("*?[") != std::string::npos;
  }

  bool matchesSite(const Site &FaultSite) const {
    // Fast path: every rule is tested against every site, and few match.
    if (FaultSite.Function.find(LiteralPrefix) == std::string::npos)
      return false;
    // A function name includes its lambdas, and a class name its members.
    bool IncludesNested =
        FaultSite.Kind == SiteKind::Code ||
        (!hasWildcard() &&
         FaultSite.Function.find("::lambda") == std::string::npos);
    return (matchesName(Name, FaultSite.Function) ||
            (IncludesNested && matchesName(Name + "::*", FaultSite.Function) &&
             !isOperator(Name))) &&
           removeSpaces(FaultSite.Signature).starts_with(Signature) &&
           (Parameter.empty() ||
            matchesGlob(Parameter, FaultSite.Name.c_str()));
  }
};

} // namespace

static std::vector<const Site *>
matchTarget(const TargetPattern &Pattern,
            const std::vector<const Site *> &Candidates, bool HasMarks) {
  std::vector<const Site *> Matches;
  std::ranges::copy_if(
      Candidates, std::back_inserter(Matches), [&](const Site *FaultSite) {
        return Pattern.matchesSite(*FaultSite) &&
               (FaultSite->IsMarked || !HasMarks || !Pattern.hasWildcard());
      });
  // "f(int)" means "f(int) const" only when there is no other.
  auto SignatureDiffers = [&](const Site *FaultSite) {
    return removeSpaces(FaultSite->Signature) != Pattern.Signature;
  };
  if (!Pattern.Signature.empty() &&
      !std::ranges::all_of(Matches, SignatureDiffers))
    std::erase_if(Matches, SignatureDiffers);
  return Matches;
}

[[noreturn]] static void
rejectTarget(const Rule &FaultRule, const std::string &Text,
             const std::vector<const Site *> &Candidates) {
  bool HasSignature = !TargetPattern(Text, FaultRule.Kind).Signature.empty();
  std::set<std::string> Names;
  for (const Site *FaultSite : Candidates) {
    std::string Name = getTargetName(*FaultSite);
    if (HasSignature)
      Name.insert(FaultSite->Function.size(), FaultSite->Signature);
    // Also suggest the partially qualified forms of the name.
    for (size_t Start = 0; Start != std::string::npos + 2;
         Start =
             Name.substr(0, FaultSite->Function.size()).find("::", Start) + 2)
      Names.insert(Name.substr(Start));
  }
  FaultRule.Source.requireEntry(getKindName(FaultRule.Kind))
      .rejectValue(fmt::format(
          "no {} site {}matches '{}'{}", getKindName(FaultRule.Kind),
          FaultRule.Kind == SiteKind::Code && FaultRule.Models.size() == 1
              ? "for '" + FaultRule.Models.front() + "' "
              : "",
          Text, formatSuggestion(Text, {Names.begin(), Names.end()})));
}

/// Keeps the sites whose \p Field matches one of \p Globs.
static void filterSites(std::vector<const Site *> &Sites, const Rule &FaultRule,
                        const char *Key, const std::vector<std::string> &Globs,
                        std::string Site::*Field,
                        decltype(matchesName) MatchGlob) {
  if (Globs.empty())
    return;
  // Many sites share a name, so cache the result of each match.
  std::map<std::string_view, bool> MatchCache;
  std::erase_if(Sites, [&](const Site *FaultSite) {
    auto [Entry, IsInserted] = MatchCache.try_emplace(FaultSite->*Field);
    if (IsInserted)
      Entry->second = std::ranges::any_of(Globs, [&](const std::string &Glob) {
        return MatchGlob(Glob, FaultSite->*Field);
      });
    return !Entry->second;
  });
  if (!Sites.empty())
    return;
  std::vector<std::string> Names;
  Names.reserve(MatchCache.size());
  for (const auto &[Name, IsMatch] : MatchCache)
    Names.emplace_back(Name);
  FaultRule.Source.requireEntry(Key).rejectValue(
      fmt::format("no {} site is in '{}'{}", getKindName(FaultRule.Kind),
                  Globs.front(), formatSuggestion(Globs.front(), Names)));
}

std::vector<const Site *> matchSites(const Rule &FaultRule,
                                     const RuleSet &FaultConfig,
                                     const SiteList &AllSites) {
  std::vector<const Site *> Candidates, Matches;
  bool HasMarks = false;
  for (const Site &FaultSite : AllSites.Sites) {
    HasMarks |= FaultSite.IsMarked;
    if (FaultSite.Kind == FaultRule.Kind && FaultSite.Patch.empty())
      Candidates.push_back(&FaultSite);
  }
  filterSites(Candidates, FaultRule, "file", FaultRule.Files, &Site::File,
              matchesFile);
  filterSites(Candidates, FaultRule, "in", FaultRule.Functions, &Site::Function,
              matchesName);

  for (const std::string &Text : FaultRule.Targets) {
    std::vector<const Site *> TargetMatches;
    if (FaultRule.Kind == SiteKind::Call)
      std::ranges::copy_if(Candidates, std::back_inserter(TargetMatches),
                           [&](const Site *FaultSite) {
                             const CallInfo *Call =
                                 findCall(FaultConfig.Calls, FaultSite->Name);
                             return Call && matchesCall(Text, *Call);
                           });
    else
      TargetMatches = matchTarget(TargetPattern(Text, FaultRule.Kind),
                                  Candidates, HasMarks);
    // A list of calls may include some that this program never makes.
    if (TargetMatches.empty() && FaultRule.Kind != SiteKind::Call &&
        !FaultRule.IsImplicit)
      rejectTarget(FaultRule, Text, Candidates);
    Matches.insert(Matches.end(), TargetMatches.begin(), TargetMatches.end());
  }
  if (Matches.empty() && !FaultRule.IsImplicit)
    rejectTarget(FaultRule, FaultRule.Targets.front(), Candidates);
  std::ranges::sort(Matches);
  Matches.erase(std::ranges::unique(Matches).begin(), Matches.end());
  return Matches;
}

} // namespace fire
