#include "core/platform/file.h"

#include <fmt/core.h>

#include <random>

namespace sidelobe {

void InputFile::read(int64_t offset, std::span<std::byte> out) const {
    if (readSome(offset, out) != out.size())
        throw fileError(path_,
                        fmt::format("the file ends at byte {}, before its data does. If it was changed "
                                    "while open, open it again.",
                                    size()));
}

OutputFile::OutputFile(const Path& path) : path_(path) {
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status))
        throw fileError(path, "cannot be written, because it is a folder or a device.");
    std::random_device random;
    do {
        temporary_ = path.parent_path() / fmt::format(".sidelobe-{:08x}.part", random());
    } while (!createTemporary());
}

OutputFile::~OutputFile() {
    close();
    std::error_code ignored;
    if (!temporary_.empty())
        std::filesystem::remove(temporary_, ignored);
}

void OutputFile::commit() {
    flush();
    close();
    std::error_code error;
    std::filesystem::rename(temporary_, path_, error);
    if (error)
        throw fileError(path_, "cannot be written: " + error.message());
    temporary_.clear();
}

} // namespace sidelobe
