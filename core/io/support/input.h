#pragma once

#include "core/io/isolation/foreign_code.h"
#include "core/io/options.h"
#include "core/io/support/cache.h"

#include <fmt/core.h>

namespace sidelobe::io {

struct Memory;

/// All that a reader is given.
struct Input {
    Input(const Path& name, InputFiles& opened, SampleStore& store, const OpenOptions& given, Control watcher,
          bool isPreview);

    const Path path;   ///< as the user named it
    InputFiles& files; ///< where a reader opens a file beside the input
    const InputFile& file;
    const int64_t size;
    const std::string head;      ///< the first 4 KiB
    const std::string extension; ///< lower case, without the dot
    const ReadOptions options;
    const Control control;
    const bool preview; ///< only the start of a text file is wanted
    /// For samples that cannot be read in place. A reader that writes here runs once for each file.
    SampleStore& cache;
    Supervisor* supervisor = nullptr; ///< only in sidelobe-reader
    Memory* memory = nullptr;         ///< only while the file is followed

    template <class... Arguments>
    Error error(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
        return fileError(path, fmt::format(cause, std::forward<Arguments>(arguments)...));
    }
    NeedsOptions needs(const std::string& option, const std::string& cause) const;
    void checkChannelCount(int64_t count) const;
    /// For what is unpacked outside the cache.
    void checkUnpackedSize(int64_t bytes) const;
    /// Reports progress, and throws Cancelled if asked to stop.
    void reached(int64_t byteOffset) const { control.advance(double(byteOffset) / double(size)); }
    /// The same, after one of a bounded number of steps that have no place in the file.
    void stepped() const;
};

/// What a conversion depends on, beside the file.
std::string variantOf(const OpenOptions& options, bool preview);

/// A stretch of a file: the input, a file beside it, or the cache entry.
struct FileRange {
    Path path;
    int64_t offset = 0;
    int64_t bytes = 0;
};

/// The lines of a short text, without the white space around them.
std::vector<std::string_view> linesOf(std::string_view text);

/// Up to `count` bytes; fewer at the end of the file.
std::string bytesAt(const InputFile& file, int64_t offset, int64_t count);

/// Sets the gain, zero, full scale and clip level of a format whose values span -1 to 1.
/// `validBits` is 0 if all the stored bits are used.
void scaleToUnity(Channel& channel, int validBits = 0);

/// For a channel whose file has a scale that is not applied, or not certain. No limit on its values passes.
void markUnscaled(Channel& channel, const std::string& why, Recording& recording);

/// The file beside the input that has its name and this extension, in either letter case.
std::optional<Path> fileBeside(const Input& input, const std::string& extension);

/// The warning for a file that holds less than it declares.
std::string cutShortWarning(int64_t foundSamples, int64_t declaredSamples);

} // namespace sidelobe::io
