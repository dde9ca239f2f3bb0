// Records the files that a script and its programs open and change, with
// inotify.
#include "exec/Supervisor.h"

#include <set>
#include <sys/inotify.h>
#include <unistd.h>

namespace fire {

OpenTracer::OpenTracer(const fs::path &Directory) {
  // List all directories before adding watches: a listing causes open events.
  std::vector<fs::path> Paths{Directory};
  std::error_code IgnoredError;
  for (fs::recursive_directory_iterator It(Directory, IgnoredError), End;
       It != End; It.increment(IgnoredError))
    if (!It->is_symlink(IgnoredError) && It->is_directory(IgnoredError))
      Paths.push_back(*It);
  FileDescriptor Inotify(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (const fs::path &Path : Paths) {
    int WatchDescriptor =
        inotify_add_watch(Inotify.get(), Path.c_str(),
                          IN_OPEN | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE);
    if (WatchDescriptor < 0)
      return;
    WatchedDirectories.resize(
        std::max<size_t>(WatchedDirectories.size(), WatchDescriptor + 1));
    WatchedDirectories[WatchDescriptor] =
        Path == Directory ? "" : Path.lexically_relative(Directory) / "";
  }
  InotifyDescriptor = std::move(Inotify);
}

void OpenTracer::collectEvents(RunResult &Result) {
  std::set<std::string> OpenedFiles, ChangedFiles;
  bool IsComplete = bool(InotifyDescriptor);
  alignas(inotify_event) char Buffer[1 << 16];
  for (ssize_t BytesRead;
       (BytesRead = read(InotifyDescriptor.get(), Buffer, sizeof Buffer)) > 0;)
    for (char *Cursor = Buffer; Cursor < Buffer + BytesRead;) {
      const auto *Event = reinterpret_cast<const inotify_event *>(Cursor);
      Cursor += sizeof *Event + Event->len;
      if (Event->mask & IN_Q_OVERFLOW)
        IsComplete = false;
      else if (Event->len && !(Event->mask & IN_ISDIR))
        (Event->mask & IN_OPEN ? OpenedFiles : ChangedFiles)
            .insert(WatchedDirectories.at(Event->wd) + Event->name);
    }
  if (IsComplete)
    Result.OpenedFiles.emplace(OpenedFiles.begin(), OpenedFiles.end());
  Result.ChangedFiles.assign(ChangedFiles.begin(), ChangedFiles.end());
}

} // namespace fire
