#include "compiler/Options.h"
#include "compiler/ModuleName.h"

#include <gtest/gtest.h>

namespace fire {
namespace {

TEST(FrontendOptions, SeparatesDialectFromPreprocessor) {
  FrontendOptions Options = getFrontendOptions(
      {.Args = {"g++", "-std=c++23", "-Wall", "-DA=1", "-I", "include", "-c",
                "a.cpp", "-o", "a.o", "-MF", "a.d"}});
  EXPECT_EQ(Options.Dialect, std::vector<CompilerOption>{{"-std=c++23"}});
  EXPECT_EQ(
      Options.Preprocessor,
      (std::vector{CompilerOption{"-DA=1"}, CompilerOption{"-I", "include"}}));
}

TEST(FrontendOptions, TakesLanguageFromDriverAndOption) {
  EXPECT_EQ(getLanguage({.Args = {"gcc", "-c", "a.c"}}), Language::C);
  EXPECT_EQ(getLanguage({.Args = {"g++", "-c", "a.c"}}), Language::Cxx);
  EXPECT_EQ(getLanguage({.Args = {"gcc", "-x", "c++", "-c", "a.c"}}),
            Language::Cxx);
}

TEST(ModuleName, FindsInterfacesAndPartitions) {
  EXPECT_EQ(findProvidedModule("module;\n#include <a>\nexport module shop;\n"),
            "shop");
  EXPECT_EQ(findProvidedModule("module shop:prices;\n"), "shop:prices");
  EXPECT_EQ(findProvidedModule("module shop;\n"), "");
  EXPECT_EQ(findProvidedModule("// export module shop;\nint module;\n"), "");
}

} // namespace
} // namespace fire
