#include "detect/Distance.h"

#include "support/Error.h"
#include "support/Parallel.h"

#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <memory_resource>
#include <optional>
#include <thread>
#include <utility>

namespace fire::detect {
namespace {

/// A zlib stream that has consumed a prefix, and only counts its output bytes.
class Deflater {
public:
  explicit Deflater(std::string_view Prefix) {
    if (deflateInit(&PrefixStream, 6) != Z_OK)
      throw std::bad_alloc();
    deflateText(PrefixStream, Prefix, Z_NO_FLUSH);
  }
  Deflater(const Deflater &) = delete;
  ~Deflater() { deflateEnd(&PrefixStream); }

  /// Returns the compressed size of the prefix followed by \p Suffix.
  size_t computeSizeWithSuffix(std::string_view Suffix) {
    // With malloc, each copy would get new pages, whose page faults cost about
    // as much as the compression.
    std::pmr::monotonic_buffer_resource Pool(PoolBuffer.data(),
                                             PoolBuffer.size());
    PrefixStream.opaque = &Pool;
    alloc_func DefaultAllocator = std::exchange(
        PrefixStream.zalloc, [](voidpf Opaque, uInt Count, uInt Size) {
          return static_cast<decltype(Pool) *>(Opaque)->allocate(Count * Size);
        });
    z_stream Copy;
    deflateCopy(&Copy, &PrefixStream);
    PrefixStream.zalloc = DefaultAllocator;
    deflateText(Copy, Suffix, Z_FINISH);
    return Copy.total_out;
  }

private:
  static void deflateText(z_stream &Stream, std::string_view Text, int Flush) {
    Bytef DiscardedOutput[1 << 14];
    Stream.next_in = reinterpret_cast<const Bytef *>(Text.data());
    Stream.avail_in = Text.size();
    do {
      Stream.next_out = DiscardedOutput;
      Stream.avail_out = sizeof DiscardedOutput;
      deflate(&Stream, Flush);
    } while (Stream.avail_out == 0);
    Stream.next_out = nullptr;
  }

  z_stream PrefixStream{};
  static inline thread_local std::vector<std::byte> PoolBuffer{300 << 10};
};

size_t computePpmdSize(std::string_view Text) {
  std::vector<char> CompressedBytes(Text.size() * 2 + 4096);
  size_t BytesWritten = 0;
  std::unique_ptr<archive, decltype(&archive_write_free)> Archive(
      archive_write_new(), archive_write_free);
  std::unique_ptr<archive_entry, decltype(&archive_entry_free)> Entry(
      archive_entry_new(), archive_entry_free);
  archive *Writer = Archive.get();
  archive_entry_set_pathname(Entry.get(), "x");
  archive_entry_set_filetype(Entry.get(), AE_IFREG);
  archive_entry_set_size(Entry.get(), Text.size());
  if (archive_write_set_format_7zip(Writer) ||
      archive_write_set_options(Writer, "compression=ppmd") ||
      archive_write_set_bytes_per_block(Writer, 0) ||
      archive_write_open_memory(Writer, CompressedBytes.data(),
                                CompressedBytes.size(), &BytesWritten) ||
      archive_write_header(Writer, Entry.get()) ||
      archive_write_data(Writer, Text.data(), Text.size()) < 0 ||
      archive_write_close(Writer))
    throwError("cannot compress with PPMd: {}", archive_error_string(Writer));
  // Offset 12 of a 7z file holds the size of the data before its index.
  uint64_t Size = 0;
  std::memcpy(&Size, &CompressedBytes[12], sizeof Size);
  return le64toh(Size);
}

} // namespace

size_t computeCompressedSize(Compressor Kind, std::string_view Text) {
  return Kind == Compressor::Zlib ? Deflater("").computeSizeWithSuffix(Text)
                                  : computePpmdSize(Text);
}

void DistanceMatrix::addTexts(std::span<const std::string> NewTexts) {
  size_t OldCount = Texts.size();
  for (const std::string &Text : NewTexts) {
    Rows.emplace_back(Texts.size());
    Texts.push_back(Text);
    Sizes.push_back(computeCompressedSize(Kind, Text));
  }
  runParallel(Texts.size(), std::thread::hardware_concurrency(),
              [&](size_t First, size_t) {
                // zlib can reuse the stream state of the first text for every
                // second text.
                std::optional<Deflater> PrefixDeflater;
                if (Kind == Compressor::Zlib)
                  PrefixDeflater.emplace(Texts[First]);
                for (size_t Second = std::max(OldCount, First + 1);
                     Second < Texts.size(); ++Second) {
                  double CombinedSize =
                      PrefixDeflater
                          ? PrefixDeflater->computeSizeWithSuffix(Texts[Second])
                          : computePpmdSize(Texts[First] + Texts[Second]);
                  auto [MinSize, MaxSize] =
                      std::minmax(Sizes[First], Sizes[Second]);
                  Rows[Second][First] = (CombinedSize - MinSize) / MaxSize;
                }
              });
}

} // namespace fire::detect
