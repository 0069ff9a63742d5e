#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these is refused. docs/formats.md states them.
namespace sidelobe::io::limits {

constexpr int64_t channels = 16384;
constexpr int64_t lineBytes = 1 << 20;
/// Of the text above a table's first row.
constexpr int64_t preambleBytes = 4 << 20;
/// Below each other in one text.
constexpr int tables = 256;
/// Of SigMF metadata, and of any one name or header.
constexpr int64_t metadataBytes = 64 << 20;
/// Of groups, structures and cells within each other.
constexpr int nesting = 32;
/// Arrays, groups, attributes or members in one container.
constexpr int64_t objects = 200'000;
/// That a recording lists. More are left out.
constexpr size_t scalars = 500;
/// Of samples in one WAV file.
constexpr size_t wavChunks = 1 << 20;
/// Of the texts that a workbook's cells share.
constexpr size_t sharedTextBytes = 60 << 20;
/// In all the gaps of one channel.
constexpr int64_t missingSamples = int64_t(1) << 33;
/// Of a table whose rows are out of order. They are sorted in memory.
constexpr int64_t sortedRows = 1 << 24;

/// What a file of this size may grow to in the cache. Deflate reaches 1032 to 1.
constexpr int64_t unpackedBytes(int64_t fileBytes) {
    return (int64_t(1) << 30) + 1100 * fileBytes;
}
constexpr const char* unpackedRefusal = "would unpack to more than the limit, which is 1 GiB plus 1100 times "
                                        "the file's size. It may be damaged.";

} // namespace sidelobe::io::limits
