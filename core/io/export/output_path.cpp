#include "core/io/export/output_path.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {

std::string extensionOf(const Path& path) {
    const std::string extension = lowerCase(toUtf8(path.extension()));
    return extension.empty() ? extension : extension.substr(1);
}

void requireExtension(const Path& path, const std::vector<std::string>& extensions) {
    if (std::ranges::find(extensions, extensionOf(path)) == extensions.end())
        throw Error(ErrorKind::Usage,
                    fmt::format("{}: the extension picks the format, and must be one of .{}", toUtf8(path),
                                fmt::join(extensions, ", .")));
}

std::vector<Path> filesWrittenFor(const Path& output) {
    if (!extensionOf(output).starts_with("sigmf-"))
        return {output};
    return {Path(output).replace_extension("sigmf-data"), Path(output).replace_extension("sigmf-meta")};
}

void refuseToOverwrite(const Path& output, std::span<const Path> inputs) {
    std::error_code missing;
    for (const Path& written : filesWrittenFor(output))
        for (const Path& input : inputs)
            if (std::filesystem::equivalent(written, input, missing))
                throw fileError(written, "is an input, and will not be overwritten. Choose another name.");
}

} // namespace sidelobe
