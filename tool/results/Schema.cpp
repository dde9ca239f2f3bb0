// The Store methods that create, verify and lock the database file.
#include "mirror/SourceMirror.h"
#include "results/Query.h"

#include <fcntl.h>

namespace fire {

static constexpr int FormatVersion = 3, OldestFormatVersion = 2;
static constexpr int ApplicationId = 0x46495245; // "FIRE"

static constexpr const char *Schema = R"(
CREATE TABLE facts(name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE plan(
  id TEXT, fault TEXT, workload TEXT, kind TEXT, model TEXT, file TEXT,
  function TEXT, line INT, col INT, end_line INT, end_col INT, change TEXT,
  old TEXT, new TEXT, hit INT, patch TEXT);
CREATE TABLE edits(fault TEXT, start INT, stop INT, replacement TEXT,
  UNIQUE(fault, start, stop, replacement));
CREATE TABLE verdicts(
  fault TEXT, workload TEXT, outcome TEXT, caught_by TEXT, reason TEXT,
  hits INT, injections INT, injected TEXT, seconds REAL, test TEXT, ran_all INT,
  output TEXT, profiled INT, undecided INT, recovery REAL, curves TEXT,
  UNIQUE(fault, workload));
CREATE TABLE controls(
  workload TEXT, plain INT, shard TEXT, outcome TEXT, reason TEXT,
  profiled INT, undecided INT, UNIQUE(workload, plain, shard));
CREATE TABLE sources(file TEXT PRIMARY KEY, text TEXT);
)";

/// The tables that format 3 adds to format 2. {0} is the schema's name.
static constexpr const char *Migration = R"(
CREATE TABLE {0}.retained AS SELECT * FROM plan WHERE 0;
CREATE UNIQUE INDEX {0}.retained_key ON retained(fault, workload);
CREATE TABLE {0}.inputs(id INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB);
CREATE TABLE {0}.origins(fault TEXT, workload TEXT, inputs INT, fault_hash INT,
  PRIMARY KEY(fault, workload)) WITHOUT ROWID;
)";

Store Store::openForReading(const fs::path &Directory) {
  return {Directory, false};
}
Store Store::openForWriting(const fs::path &Directory) {
  return {Directory, true};
}
Store::Store(Store &&) noexcept = default;

Store::Store(const fs::path &Directory, bool IsWritable)
    : File(Directory / "results.db") {
  auto OpenDatabase = [&](const fs::path &Path, int Flags) {
    Connection =
        std::make_unique<SQLite::Database>(Path.string(), Flags, 10'000);
  };
  if (!IsWritable && !fs::exists(File))
    throwError(
        "{}: no results in this directory; run `fire run`, or pass --results",
        Directory.string());
  if (IsWritable) {
    claimDirectory(Directory);
    if (!fs::exists(Directory / ".gitignore"))
      writeFile(Directory / ".gitignore", "*\n");
    LockFile = FileDescriptor(
        open((Directory / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    // Unlike an flock() lock, this lock is not shared with a child between fork
    // and exec.
    if (struct flock FileLock{.l_type = F_WRLCK};
        fcntl(LockFile.get(), F_SETLK, &FileLock) != 0) {
      if (errno != EAGAIN && errno != EACCES)
        throwSystemError("lock " + Directory.string());
      throwError(
          "{}: another `fire` is running on these results; wait for it, or "
          "specify another directory with --results",
          Directory.string());
    }
  }
  translateErrors([&] {
    if (!fs::exists(File)) {
      // Create under a temporary name so that a partial store is never visible.
      fs::path TemporaryPath = File.string() + ".new";
      for (const fs::path &StalePath :
           {TemporaryPath, {File.string() + "-wal"}, {File.string() + "-shm"}})
        fs::remove(StalePath);
      OpenDatabase(TemporaryPath, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
      Connection->exec(
          fmt::format("PRAGMA journal_mode=OFF; BEGIN; {} PRAGMA "
                      "application_id={}; PRAGMA user_version={}; COMMIT",
                      Schema, ApplicationId, OldestFormatVersion));
      Connection.reset();
      fs::rename(TemporaryPath, File);
    }
    OpenDatabase(File, SQLite::OPEN_READONLY);
    // An interrupted journal mode change must be rolled back.
    if (fs::exists(File.string() + "-journal"))
      OpenDatabase(File, SQLite::OPEN_READWRITE);
    bool NeedsMigration = verifyDatabase() < FormatVersion;
    if (IsWritable) {
      OpenDatabase(File, SQLite::OPEN_READWRITE);
      Connection->exec("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL");
    }
    // A reader leaves the file unmodified.
    if (NeedsMigration && IsWritable)
      Connection->exec(fmt::format("BEGIN; {} PRAGMA user_version={}; COMMIT",
                                   fmt::format(Migration, "main"),
                                   FormatVersion));
    else if (NeedsMigration)
      Connection->exec("PRAGMA temp_store=MEMORY;" +
                       fmt::format(Migration, "temp"));
  });
}

int Store::verifyDatabase() const {
  if (int StoredId = Connection->execAndGet("PRAGMA application_id").getInt();
      StoredId != ApplicationId)
    throw SQLite::Exception(
        fmt::format("application_id is {:#x}, expected {:#x}", StoredId,
                    ApplicationId),
        SQLITE_NOTADB);
  int StoredVersion = Connection->execAndGet("PRAGMA user_version").getInt();
  if (StoredVersion < OldestFormatVersion || StoredVersion > FormatVersion)
    throwError("{}: the store has format {}, from another version of FIRE; "
               "this version "
               "reads formats {} to {}. The store was not modified",
               File.string(), StoredVersion, OldestFormatVersion,
               FormatVersion);
  if (Connection->execAndGet("PRAGMA quick_check(1)").getString() != "ok")
    throw SQLite::Exception("PRAGMA quick_check failed", SQLITE_CORRUPT);
  for (std::string Table : TableNames)
    if (!Connection->tableExists(Table))
      throw SQLite::Exception("table " + Table + " is missing", SQLITE_CORRUPT);
  return StoredVersion;
}

Store::~Store() {
  PreparedStatements.clear();
  // Leave WAL mode so that the closed store is one file, which can be copied
  // and read from a read-only location. An open reader makes this fail
  // harmlessly.
  if (Connection && LockFile) {
    sqlite3_busy_timeout(Connection->getHandle(), 0);
    Connection->tryExec("PRAGMA journal_mode=DELETE");
  }
}

SQLite::Statement &Store::prepareStatement(const std::string &Query) const {
  std::unique_ptr<SQLite::Statement> &Statement = PreparedStatements[Query];
  if (!Statement)
    Statement = std::make_unique<SQLite::Statement>(*Connection, Query);
  Statement->tryReset();
  return *Statement;
}

} // namespace fire
