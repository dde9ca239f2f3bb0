#include "monitor/RunDirectory.h"

#include "support/Error.h"
#include "support/Text.h"

#include <algorithm>

namespace fire::monitor {

static constexpr size_t MaxFileSize = 256 << 20;

/// Returns \p Name in lower case, with every number padded to a fixed width.
static std::string makeSortKey(const fs::path &Name) {
  std::string Key, Digits;
  for (char C : toLowerCase(Name.string()) + '\0') {
    if (C >= '0' && C <= '9') {
      Digits += C;
      continue;
    }
    if (!Digits.empty())
      Key += fmt::format("{:0>32}", std::exchange(Digits, ""));
    Key += C;
  }
  return Key + Name.string();
}

bool isNaturallyLess(const fs::path &A, const fs::path &B) {
  return makeSortKey(A.filename()) < makeSortKey(B.filename());
}

template <class Filter>
static std::vector<fs::path> listEntries(const fs::path &Directory,
                                         Filter Predicate) {
  std::error_code ErrorCode;
  fs::directory_iterator Entries(Directory, ErrorCode);
  if (ErrorCode)
    throwError("cannot read the directory {}: {}", Directory.string(),
               ErrorCode.message());
  std::vector<fs::path> Paths;
  for (const fs::directory_entry &Entry : Entries)
    if (!Entry.path().filename().string().starts_with('.') && Predicate(Entry))
      Paths.push_back(Entry.path());
  std::ranges::sort(Paths, isNaturallyLess);
  return Paths;
}

std::vector<fs::path> listRunFiles(const fs::path &Directory) {
  return listEntries(Directory, [](const fs::directory_entry &Entry) {
    std::string Extension = toLowerCase(Entry.path().extension().string());
    return !Entry.is_directory() && !Entry.is_other() &&
           (Extension == ".csv" || Extension == ".tsv");
  });
}

static std::string formatColumnNames(const Profile &Run) {
  std::string Names;
  for (Column Metric : Run.getColumns())
    Names += fmt::format("{}{}", Names.empty() ? "" : ",",
                         getColumnInfo(Metric).Name);
  return Names;
}

static void requireSameColumnsAt(const RunSet &A, const RunSet &B,
                                 size_t RunIndex) {
  if (A.Runs[0].getColumns() != B.Runs[RunIndex].getColumns())
    throwError("the columns differ: {} has {}, and {} has {}",
               A.Files[0].string(), formatColumnNames(A.Runs[0]),
               B.Files[RunIndex].string(), formatColumnNames(B.Runs[RunIndex]));
}

void requireSameColumns(const RunSet &A, const RunSet &B) {
  requireSameColumnsAt(A, B, 0);
}

std::vector<RunSet> readRuns(const fs::path &Directory,
                             const CsvLayout &Layout) {
  std::vector<RunSet> Sets;
  std::vector<fs::path> TopLevelFiles = listRunFiles(Directory);
  for (const fs::path &Subdirectory :
       listEntries(Directory, [](const fs::directory_entry &Entry) {
         return Entry.is_directory();
       })) {
    std::vector<fs::path> Files = listRunFiles(Subdirectory);
    if (TopLevelFiles.empty())
      Sets.push_back({Subdirectory.filename(), Files});
    else if (!Files.empty())
      throwError(
          "{} contains both run files and the run directory {}; use one layout",
          Directory.string(), Subdirectory.filename().string());
  }
  if (Sets.empty())
    Sets.push_back({"", TopLevelFiles});

  for (RunSet &Set : Sets) {
    if (Set.Files.empty())
      throwError(
          "{} contains no runs (.csv files); record some with fire monitor",
          (Directory / Set.Workload).string());
    for (const fs::path &File : Set.Files) {
      Set.Runs.push_back(parseCsv(readFile(File, MaxFileSize), File, Layout));
      requireSameColumnsAt(Sets[0], Set, Set.Runs.size() - 1);
    }
  }
  return Sets;
}

} // namespace fire::monitor
