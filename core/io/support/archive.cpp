#include "core/io/support/archive.h"

#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

namespace sidelobe::io {
namespace {

/// The input as libarchive sees it. No exception may pass through the library.
struct Stream {
    const Input& input;
    int64_t position = 0;
    std::vector<std::byte> buffer = std::vector<std::byte>(64 << 10);
    std::exception_ptr failure;

    static la_ssize_t read(archive*, void* self, const void** block) {
        Stream& stream = *static_cast<Stream*>(self);
        try {
            stream.input.reached(stream.position);
            const size_t count = stream.input.file.readSome(stream.position, stream.buffer);
            stream.position += int64_t(count);
            *block = stream.buffer.data();
            return la_ssize_t(count);
        } catch (...) {
            stream.failure = std::current_exception();
            return ARCHIVE_FATAL;
        }
    }

    static la_int64_t seek(archive*, void* self, la_int64_t offset, int whence) {
        Stream& stream = *static_cast<Stream*>(self);
        const int64_t origin = whence == SEEK_SET   ? 0
                               : whence == SEEK_CUR ? stream.position
                                                    : stream.input.size;
        return stream.position = origin + std::clamp<int64_t>(offset, -origin, stream.input.size - origin);
    }

    static la_int64_t skip(archive* handle, void* self, la_int64_t bytes) {
        const int64_t before = static_cast<Stream*>(self)->position;
        return seek(handle, self, bytes, SEEK_CUR) - before;
    }
};

bool isStoredAsItIs(archive* handle, archive_entry* entry) {
    const bool tar = (archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    const bool plain = tar || std::string_view(archive_format_name(handle)).ends_with("(uncompressed)");
    return plain && archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE && archive_entry_size(entry) > 0 &&
           archive_entry_sparse_count(entry) == 0 && archive_entry_is_encrypted(entry) == 0;
}

/// libarchive converts a ZIP member's name to the process's locale, and drops one that does not fit. The name
/// in the local header, which ends where the library now stands, is in UTF-8 as NumPy wrote it.
std::string nameInZipHeader(const Input& input, archive* handle) {
    constexpr size_t fixedBytes = 30;
    constexpr int64_t searchedBytes = 4096;
    const int64_t end = archive_filter_bytes(handle, 0);
    const std::string bytes =
        bytesAt(input.file, std::max<int64_t>(0, end - searchedBytes), std::min(end, searchedBytes));
    const size_t start = bytes.rfind("PK\3\4");
    if (start == std::string::npos || start + fixedBytes > bytes.size())
        return {};
    return bytes.substr(start + fixedBytes, numberAt<uint16_t>(&bytes[start + 26], false));
}

std::string memberName(const Input& input, archive* handle, archive_entry* entry) {
    const bool zip = (archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
    if (zip && archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE)
        return nameInZipHeader(input, handle);
    const char* name = archive_entry_pathname_utf8(entry);
    name = name ? name : archive_entry_pathname(entry);
    return name ? name : "";
}

/// Returns false if the member's data broke off.
bool unpack(Input& input, archive* handle, archive_entry* entry, FileRange& content) {
    if (isStoredAsItIs(handle, entry)) {
        const int64_t offset = archive_filter_bytes(handle, 0);
        content = {input.path, offset,
                   std::clamp<int64_t>(input.size - offset, 0, archive_entry_size(entry))};
        return content.bytes == archive_entry_size(entry);
    }
    input.cache.expect(double(archive_entry_size(entry)));
    content = {input.cache.path(), input.cache.size(), 0};
    std::vector<std::byte> block(64 << 10);
    la_ssize_t count = 0;
    while ((count = archive_read_data(handle, block.data(), block.size())) > 0) {
        input.cache.append(std::span(block).first(size_t(count)));
        content.bytes += count;
    }
    return count == 0;
}

/// Calls `visit` for each file, until that returns false. Returns what is wrong with the archive, or nothing.
std::string walk(Input& input,
                 const std::function<bool(const std::string& name, archive*, archive_entry*)>& visit) {
    const ForeignCode foreign(input);
    Stream stream{input};
    const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(), archive_read_free);
    archive* const handle = owner.get();
    archive_read_support_format_tar(handle);
    archive_read_support_format_zip(handle);
    archive_read_support_filter_gzip(handle);
    // Without the library, libarchive would run a program.
    if (archive_liblzma_version())
        archive_read_support_filter_xz(handle);
    archive_read_set_seek_callback(handle, Stream::seek);
    int status = archive_read_open2(handle, &stream, nullptr, Stream::read, Stream::skip, nullptr);

    archive_entry* entry = nullptr;
    for (int64_t count = 0; status >= ARCHIVE_WARN; ++count) {
        status = archive_read_next_header(handle, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        input.stepped();
        if (count >= limits::objects)
            throw input.error("has more members than the limit of {}.", limits::objects);
        if (archive_entry_filetype(entry) == AE_IFREG &&
            !visit(memberName(input, handle, entry), handle, entry))
            status = ARCHIVE_FATAL;
    }
    if (stream.failure)
        std::rethrow_exception(stream.failure);
    if (status == ARCHIVE_EOF)
        return {};
    const char* cause = archive_error_string(handle);
    return fmt::format("is cut short or damaged ({}).", cause ? cause : "it ends early");
}

} // namespace

std::vector<Member> unpackArchive(Input& input, bool (*wanted)(std::string_view name),
                                  std::vector<std::string>& warnings) {
    std::vector<Member> members;
    const std::string problem =
        walk(input, [&](const std::string& name, archive* handle, archive_entry* entry) {
            return (!name.empty() && !wanted(name)) ||
                   unpack(input, handle, entry, members.emplace_back(Member{name}).content);
        });
    if (!problem.empty() && members.empty())
        throw input.error("{}", problem);
    if (!problem.empty())
        warnings.push_back("The archive " + problem + " What comes before that was read.");
    return members;
}

void streamArchive(Input& input, const std::function<void(const std::string&, const MoreBytes&)>& use) {
    std::string block(64 << 10, '\0');
    int64_t totalBytes = 0;
    const std::string problem = walk(input, [&](const std::string& name, archive* handle, archive_entry*) {
        use(name, [&] {
            input.stepped();
            const la_ssize_t count = archive_read_data(handle, block.data(), block.size());
            input.control.throwIfStopped();
            if (count < 0)
                throw input.error("is cut short or damaged: {} does not unpack.", name);
            totalBytes += count;
            input.checkUnpackedSize(totalBytes);
            return std::string_view(block).substr(0, size_t(count));
        });
        return true;
    });
    if (!problem.empty())
        throw input.error("{}", problem);
}

std::string_view firstMemberName(const Input& input) {
    constexpr size_t fixedBytes = 30;
    if (!input.head.starts_with("PK\3\4") || input.head.size() < fixedBytes)
        return {};
    return std::string_view(input.head).substr(fixedBytes, numberAt<uint16_t>(&input.head[26]));
}

} // namespace sidelobe::io
