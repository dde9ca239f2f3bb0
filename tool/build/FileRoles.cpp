#include "build/FileRoles.h"

#include "build/IncludeGraph.h"
#include "support/Text.h"

#include <algorithm>
#include <ranges>

namespace fire {

/// Whether \p List contains \p Word with a space on each side.
static bool isInWordList(const std::string &Word, std::string_view List) {
  return List.find(' ' + Word + ' ') != List.npos;
}

constexpr std::string_view ThirdPartyDirectories =
    " thirdparty 3rdparty 3dparty vendor vendored external externals extern "
    "deps dependencies subprojects submodules contrib gnulib googletest "
    "googlemock gtest gmock catch2 doctest ";
constexpr std::string_view ThirdPartyFiles =
    " catch.hpp catch_amalgamated.cpp catch_amalgamated.hpp doctest.h unity.c "
    "unity.h unity_internals.h acutest.h minunit.h munit.c munit.h greatest.h "
    "utest.h gtest-all.cc sqlite3.c ";
constexpr std::string_view TestWords =
    " test tests unittest unittests testsuite testcase testcases testutil "
    "testutils testhelper testhelpers testharness testing benchmark benchmarks "
    "fuzzer fuzzers mock mocks ";
/// A directory with one of these names has tests only if it has an entry point.
constexpr std::string_view TestDirectories =
    " t bench fuzz fuzzing ossfuzz example examples sample samples demo demos "
    "doc docs regress regression ";
/// A file with one of these words in its name is a test only if it defines
/// main.
constexpr std::string_view TestProgramWords =
    " check checks spec specs tester bench fuzz example demo ";
constexpr std::string_view TestFrameworkHeaders =
    " gtest.h gmock.h catch.hpp catch_test_macros.hpp doctest.h unit_test.hpp "
    "unity.h cmocka.h criterion.h CUnit.h QtTest QTest acutest.h benchmark.h ";
constexpr std::string_view NonTestWords =
    " latest contest attest protest fastest shortest greatest smartest "
    "lightest hottest ";

/// Splits both "HashMapTest" and "hash_map-test" into hash, map, test.
static std::vector<std::string> splitIdentifier(const std::string &Name) {
  std::string SpacedName;
  unsigned char PreviousCharacter = 0;
  for (unsigned char C : Name) {
    if (std::isupper(C) && std::islower(PreviousCharacter))
      SpacedName += ' ';
    SpacedName +=
        std::isalpha(PreviousCharacter = C) || C > 127 ? std::tolower(C) : ' ';
  }
  return splitList(SpacedName, ' ');
}

static bool definesMain(std::string_view Text) {
  for (size_t Offset = 0;
       (Offset = Text.find("main", Offset + 1)) != Text.npos;)
    if (std::isspace(uint8_t(Text[Offset - 1])) &&
        trimWhitespace(Text.substr(0, Offset)).ends_with("int") &&
        trimWhitespace(Text.substr(Offset + 4, 8)).starts_with('('))
      return true;
  return false;
}

namespace {

struct FileFacts {
  std::set<std::string> IncludedStems;
  bool UsesFramework = false, DefinesMain = false, HasTestName = false;
  bool IsEntryPoint = false; ///< Of a program, a fuzzer or test cases.
};

FileFacts inspectFile(const fs::path &Root, const fs::path &File) {
  std::string Text = readFile(Root / File);
  FileFacts Facts{.DefinesMain = definesMain(Text)};
  for (const std::string &Operand : parseIncludeNames(Text)) {
    fs::path Name = fs::path(Operand.substr(1, Operand.size() - 2)).filename();
    Facts.IncludedStems.insert(Name.stem());
    Facts.UsesFramework |=
        isInWordList(Name, TestFrameworkHeaders) &&
        (Name != "benchmark.h" || Operand.contains("benchmark/"));
  }
  Facts.HasTestName = std::ranges::any_of(
      splitIdentifier(File.stem()), [&](const std::string &Word) {
        return isInWordList(Word, TestWords) ||
               (Facts.DefinesMain &&
                (isInWordList(Word, TestProgramWords) ||
                 Word.starts_with("test") ||
                 ((Word.ends_with("test") || Word.ends_with("tests")) &&
                  !isInWordList(Word, NonTestWords))));
      });
  Facts.IsEntryPoint = Facts.DefinesMain || Facts.UsesFramework ||
                       Text.contains("LLVMFuzzerTestOneInput");
  return Facts;
}

class RoleClassifier {
public:
  RoleClassifier(const fs::path &Root, const std::set<std::string> &Files,
                 const std::vector<LinkTarget> &Targets)
      : Targets(Targets), Submodules(readOptionalFile(Root / ".gitmodules")) {
    for (const std::string &File : Files)
      if (isThirdParty(File))
        Roles[File] = FileRole::ThirdParty;
      else
        Facts.emplace(File, inspectFile(Root, File));
  }

  std::map<std::string, FileRole> classifyAll() && {
    findProgramDirectories();
    classifyByName();
    promoteLibrarySources();
    demoteTestHelpers();
    return std::move(Roles);
  }

private:
  static std::string normalizeName(const fs::path &Directory) {
    std::string Name = toLowerCase(Directory.native());
    std::erase_if(Name, [](char C) { return C == '_' || C == '-'; });
    return Name;
  }

  bool isThirdParty(const fs::path &File) const {
    for (fs::path Path = File.parent_path(); !Path.empty();
         Path = Path.parent_path())
      if (isInWordList(normalizeName(Path.filename()), ThirdPartyDirectories) ||
          Submodules.contains("path = " + Path.native() + '\n'))
        return true;
    return isInWordList(File.filename(), ThirdPartyFiles);
  }

  bool isInTestDirectory(const fs::path &File) const {
    for (fs::path Path = File.parent_path(); !Path.empty();
         Path = Path.parent_path()) {
      std::vector<std::string> Words = splitIdentifier(Path.filename());
      if ((isInWordList(normalizeName(Path.filename()), TestDirectories) &&
           ProgramDirectories.contains(Path)) ||
          (!Words.empty() && (isInWordList(Words.front(), TestWords) ||
                              isInWordList(Words.back(), TestWords))))
        return true;
    }
    return false;
  }

  /// Finds the directories that have an entry point, or all sources of a
  /// program, at any depth.
  void findProgramDirectories() {
    auto AddAncestors = [&](fs::path Path, const auto &Sources) {
      while (!(Path = Path.parent_path()).empty())
        if (std::ranges::all_of(Sources, [&](const std::string &Source) {
              return Source.starts_with(Path.native() + '/');
            }))
          ProgramDirectories.insert(Path);
    };
    for (const auto &[File, Entry] : Facts)
      if (Entry.IsEntryPoint)
        AddAncestors(File, std::views::single(File));
    for (const LinkTarget &Target : Targets)
      if (!Target.IsLibrary && !Target.Sources.empty())
        AddAncestors(*Target.Sources.begin(), Target.Sources);
  }

  void classifyByName() {
    std::set<std::string> ProductIncludeStems;
    for (const auto &[File, Entry] : Facts) {
      bool IsTest =
          isInTestDirectory(File) || Entry.HasTestName || Entry.UsesFramework;
      Roles[File] = IsTest ? FileRole::Test : FileRole::Product;
      if (!IsTest)
        ProductIncludeStems.insert_range(Entry.IncludedStems);
    }
    // hit_test.cpp is production code if production code includes hit_test.h.
    for (const std::string &File : std::views::keys(Facts))
      if (!isInTestDirectory(File) &&
          ProductIncludeStems.contains(fs::path(File).stem()))
        Roles[File] = FileRole::Product;
  }

  /// The project's sources of \p Target, without third-party code.
  std::vector<std::string> getOwnSources(const LinkTarget &Target) const {
    return {std::from_range,
            Target.Sources | std::views::filter([&](const std::string &File) {
              return Facts.contains(File);
            })};
  }

  bool isProductLibrary(const LinkTarget &Target) const {
    std::vector<std::string> Sources = getOwnSources(Target);
    size_t ProductCount =
        std::ranges::count_if(Sources, [&](const std::string &File) {
          return Roles.at(File) == FileRole::Product;
        });
    return Target.IsLibrary && ProductCount > 0 &&
           2 * ProductCount >= Sources.size() &&
           std::ranges::none_of(Sources, [&](const std::string &File) {
             return Facts.at(File).UsesFramework;
           });
  }

  /// A production library consists of production code, whatever its names.
  void promoteLibrarySources() {
    std::set<fs::path> PromotedStems;
    for (const LinkTarget &Target : Targets)
      if (isProductLibrary(Target))
        for (const std::string &File : getOwnSources(Target))
          if (Roles[File] == FileRole::Test && !Facts.at(File).IsEntryPoint)
            PromotedStems.insert(fs::path(File).replace_extension());
    for (const auto &[File, Entry] : Facts)
      if (!Entry.IsEntryPoint &&
          PromotedStems.contains(fs::path(File).replace_extension()))
        Roles[File] = FileRole::Product;
  }

  /// If a project has a production library, a directory whose sources only test
  /// programs link is a test directory, whatever its name. The exception is one
  /// with both x.c and its test, such as x_test.c.
  void demoteTestHelpers() {
    auto UsesFramework = [&](const std::string &File) {
      return Facts.at(File).UsesFramework;
    };
    std::set<fs::path> TestDirectoryPaths, OtherDirectories;
    bool HasProductLibrary = false;
    for (const LinkTarget &Target : Targets) {
      std::vector<std::string> Sources = getOwnSources(Target);
      HasProductLibrary |= isProductLibrary(Target);
      bool IsTestProgram =
          !Target.IsLibrary && std::ranges::any_of(Sources, UsesFramework);
      for (const fs::path File : Sources)
        if (!IsTestProgram || hasOwnTest(File, Sources))
          OtherDirectories.insert(File.parent_path());
        else if (UsesFramework(File))
          TestDirectoryPaths.insert(File.parent_path());
    }
    for (const fs::path File : std::views::keys(Facts))
      if (HasProductLibrary && File.has_parent_path() &&
          TestDirectoryPaths.contains(File.parent_path()) &&
          !OtherDirectories.contains(File.parent_path()) && isSource(File))
        Roles[File] = FileRole::Test;
  }

  bool hasOwnTest(const fs::path &File,
                  const std::vector<std::string> &Sources) const {
    return Roles.at(File) == FileRole::Product &&
           std::ranges::any_of(Sources, [&](const std::string &Source) {
             return Facts.at(Source).UsesFramework &&
                    fs::path(Source).stem().native().contains(
                        File.stem().native());
           });
  }

  const std::vector<LinkTarget> &Targets;
  std::string Submodules;
  std::map<std::string, FileFacts> Facts;
  std::map<std::string, FileRole> Roles;
  std::set<fs::path> ProgramDirectories;
};

} // namespace

std::map<std::string, FileRole>
classifyFiles(const fs::path &Root, const std::set<std::string> &Files,
              const std::vector<LinkTarget> &Targets) {
  return RoleClassifier(Root, Files, Targets).classifyAll();
}

} // namespace fire
