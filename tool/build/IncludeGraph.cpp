#include "build/IncludeGraph.h"

#include "mirror/SourceMirror.h"
#include "mirror/TreeScan.h"
#include "support/Text.h"

namespace fire {

std::vector<fs::path> listFilesRecursively(const fs::path &Directory) {
  std::vector<fs::path> Files;
  for (fs::recursive_directory_iterator
           It(Directory, fs::directory_options::skip_permission_denied),
       End;
       It != End; ++It) {
    fs::path Name = It->path().filename();
    std::error_code ErrorCode;
    // A results directory has an empty metadata directory; that of a mirror
    // contains records.
    if (Name == MirrorMetadataDirectory || Name == ".git" ||
        (It->is_directory(ErrorCode) &&
         fs::is_empty(It->path() / MirrorMetadataDirectory, ErrorCode)))
      It.disable_recursion_pending();
    else if (It->is_regular_file(ErrorCode))
      Files.push_back(It->path());
  }
  return Files;
}

std::vector<std::string> parseIncludeNames(std::string_view Text) {
  std::vector<std::string> Names;
  for (size_t Offset = 0;
       (Offset = Text.find("include", Offset)) != Text.npos;) {
    size_t HashOffset =
        Offset ? Text.find_last_not_of(" \t", Offset - 1) : Text.npos;
    std::string_view Operand = Text.substr(Offset += sizeof "include" - 1);
    if (HashOffset == Text.npos || Text[HashOffset] != '#')
      continue;
    Operand = Operand.substr(0, Operand.find_first_of("\r\n"));
    size_t OpenOffset = Operand.find_first_of("<\"");
    size_t CloseOffset = Operand.find_first_of(">\"", OpenOffset + 1);
    if (OpenOffset != Operand.npos && CloseOffset != Operand.npos &&
        Operand.find('(') > OpenOffset)
      Names.emplace_back(
          Operand.substr(OpenOffset, CloseOffset + 1 - OpenOffset));
    else if (!trimWhitespace(Operand).empty() &&
             (HashOffset == 0 || std::isspace(uint8_t(Text[HashOffset - 1]))))
      Names.emplace_back(trimWhitespace(Operand));
  }
  return Names;
}

void IncludeGraph::addDirectory(const fs::path &Directory) {
  for (const fs::path &File : listFilesRecursively(Directory))
    // Skip executables, which may have the name of a standard header.
    if (File.has_extension() || (fs::status(File).permissions() &
                                 fs::perms::owner_exec) == fs::perms::none)
      FilesByName[File.filename()].push_back(
          fs::is_symlink(File) ? fs::canonical(File) : File);
}

const std::vector<std::string> &
IncludeGraph::getDirectIncludes(const std::string &File) {
  auto [Entry, IsNew] = Edges.try_emplace(File);
  std::vector<std::string> &IncludedFiles = Entry->second;
  if (!IsNew || !fs::is_regular_file(File))
    return IncludedFiles;
  auto AppendFiles = [&](const std::vector<std::string> &Files) {
    IncludedFiles.insert(IncludedFiles.end(), Files.begin(), Files.end());
  };
  bool HasComputedInclude = false;
  for (const std::string &Name : parseIncludeNames(readFile(File))) {
    if (Name[0] != '"' && Name[0] != '<')
      HasComputedInclude = true;
    else if (auto It = FilesByName.find(
                 fs::path(Name.substr(1, Name.size() - 2)).filename());
             It != FilesByName.end())
      AppendFiles(It->second);
  }
  if (HasComputedInclude)
    for (const auto &[Name, Files] : FilesByName)
      if (isSourceOrHeader(Name))
        AppendFiles(Files);
  return IncludedFiles;
}

std::set<std::string>
IncludeGraph::getTransitiveFiles(const CompilerCommand &Unit) {
  std::vector<fs::path> Sources = Unit.getSources();
  std::vector<std::string> Worklist(Sources.begin(), Sources.end());
  for (const char *Option : {"-include", "-imacros"})
    for (const std::string &Name : Unit.getOptionValues(Option))
      for (const std::string &File : FilesByName[fs::path(Name).filename()])
        Worklist.push_back(File);
  std::set<std::string> Visited(Worklist.begin(), Worklist.end());
  while (!Worklist.empty()) {
    std::string File = std::move(Worklist.back());
    Worklist.pop_back();
    for (const std::string &IncludedFile : getDirectIncludes(File))
      if (Visited.insert(IncludedFile).second)
        Worklist.push_back(IncludedFile);
  }
  return Visited;
}

} // namespace fire
