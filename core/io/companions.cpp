#include "core/io/companions.h"

#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/io/open.h"
#include "core/io/support/names.h"

#include <algorithm>
#include <set>

namespace sidelobe {
namespace {

/// One that only needs an option, such as its decimal mark, may be a recording.
bool holdsOnlySettings(const Path& path) {
    constexpr uintmax_t mostBytes = 16 << 10;
    constexpr int64_t mostNumbers = 32;
    if (std::error_code unknown; std::filesystem::file_size(path, unknown) > mostBytes)
        return false;
    try {
        return std::ranges::all_of(previewRecording(path).channels, [](const Channel& channel) {
            return !channel.rateHz && channel.sampleCount() <= mostNumbers;
        });
    } catch (const NeedsOptions& refusal) {
        return io::isOneOf(refusal.option(), "separator format");
    } catch (const Error&) {
        return false;
    }
}

bool isNote(const Path& path) {
    return io::isOneOf(extensionOf(path), "txt log");
}

} // namespace

void removeCompanions(std::vector<Path>& files) {
    std::set<std::string> names;
    for (const Path& path : files)
        if (!isNote(path))
            names.insert({lowerCase(toUtf8(path.stem())), lowerCase(toUtf8(path.filename()))});
    std::erase_if(files, [&](const Path& path) {
        const std::string stem = lowerCase(toUtf8(path.stem()));
        // Rohde & Schwarz keep the settings of NAME.Wfm.csv in NAME.csv.
        const bool named = isNote(path) ? names.contains(stem)
                                        : extensionOf(path) == "csv" && names.contains(stem + ".wfm.csv");
        return named && holdsOnlySettings(path);
    });
}

} // namespace sidelobe
