#include "tests/support/scratch.h"

#include <fstream>

namespace sidelobe::testing {

Path Scratch::path(std::string_view name) const {
    return pathFromUtf8(folder_.path().toStdString()) / pathFromUtf8(name);
}

Path Scratch::write(std::string_view name, std::span<const std::byte> bytes) const {
    std::ofstream(path(name), std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return path(name);
}

Path Scratch::write(std::string_view name, std::string_view text) const {
    return write(name, std::as_bytes(std::span(text)));
}

Channel Scratch::channel(std::span<const double> numbers, bool complex, std::optional<double> rateHz) {
    const std::string name = "channel" + std::to_string(channels_++);
    const Path file = write(name + ".f64", std::as_bytes(numbers));
    const int64_t samples = std::ssize(numbers) / (complex ? 2 : 1);
    return {.name = name,
            .source = interleavedSource(file, {NumberType::F64}, complex, 0, samples),
            .rateHz = rateHz};
}

std::optional<Path> sharedRecordings() {
    const Path folder = std::filesystem::absolute("../shared/recordings");
    return std::filesystem::exists(folder / "manifest.json") ? std::optional(folder) : std::nullopt;
}

} // namespace sidelobe::testing
