#include "core/project/batch/inputs.h"

#include "core/io/companions.h"
#include "core/io/export/output_path.h"
#include "core/io/open.h"
#include "core/project/batch/store.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>

namespace sidelobe {
namespace {

namespace fs = std::filesystem;

/// The folder above an input that is that many levels up, or the root.
Path folderAbove(const Path& input, int levels) {
    Path folder = input.has_filename() ? input : input.parent_path();
    for (int level = 0; level < levels; ++level)
        folder = folder.parent_path();
    return folder;
}

/// How many parts of the absolute inputs' paths it takes to tell them apart.
int levelsToShow(const std::vector<Path>& inputs) {
    std::set<Path> absolute;
    std::ptrdiff_t deepest = 1;
    for (const Path& input : inputs)
        if (input.has_root_path()) {
            absolute.insert(folderAbove(input, 0));
            deepest = std::max(deepest, std::ranges::distance(input));
        }
    for (int levels = 1;; ++levels) {
        std::set<Path> tails;
        for (const Path& input : absolute)
            tails.insert(input.lexically_relative(folderAbove(input, levels)));
        if (tails.size() == absolute.size() || levels >= deepest)
            return levels;
    }
}

class Lister {
public:
    Lister(const std::vector<std::string>& patterns, const Control& control) : control_(control) {
        for (const std::string& pattern : patterns)
            patterns_.push_back(
                QRegularExpression::fromWildcard(QString::fromStdString(pattern), Qt::CaseInsensitive));
        for (const FileType& type : readableFileTypes())
            extensions_.insert(type.extensions.begin(), type.extensions.end());
    }

    void addInput(const Path& path) {
        std::error_code unknown;
        if (fs::is_directory(path, unknown))
            addFolder(path);
        else
            addFile(path);
    }

    Listing listing;

private:
    /// A SigMF pair goes by its metadata's name and its data's size.
    void addFile(Path path) {
        std::error_code unknown;
        const Path metadata = Path(path).replace_extension(".sigmf-meta");
        if (extensionOf(path) == "sigmf-data" && fs::exists(metadata, unknown))
            path = metadata;
        const auto bytes = fs::file_size(filesWrittenFor(path).front(), unknown);
        if (seen_.insert(toUtf8(absolutePath(path))).second)
            listing.files.push_back({path, toUtf8(path), unknown ? 0 : int64_t(bytes)});
    }

    bool matches(const Path& path) const {
        const QString name = QString::fromStdString(toUtf8(path.filename()));
        const auto fits = [&](const QRegularExpression& pattern) { return pattern.match(name).hasMatch(); };
        return patterns_.empty() ? extensions_.contains(extensionOf(path))
                                 : std::ranges::any_of(patterns_, fits);
    }

    /// Links to folders are followed, each folder once.
    void addFolder(const Path& folder) {
        std::error_code failure;
        if (const Path real = fs::canonical(folder, failure);
            !failure && !folders_.insert(toUtf8(real)).second)
            return;
        std::set<Path> inner;
        std::vector<Path> files;
        fs::directory_iterator entry(folder, failure);
        for (; entry != fs::directory_iterator(); entry.increment(failure)) {
            control_.throwIfStopped();
            const Path& path = entry->path();
            std::error_code unknown;
            // Excel marks an open workbook with a hidden file whose name starts with ~$.
            if (const std::string name = toUtf8(path.filename());
                name.starts_with('.') || name.starts_with("~$") || isBatchOutput(path))
                continue;
            if (entry->is_directory(unknown))
                inner.insert(path);
            else if (matches(path))
                files.push_back(path);
            else
                ++listing.passedOver;
        }
        if (patterns_.empty())
            removeCompanions(files);
        for (const Path& path : files)
            addFile(path);
        if (failure)
            addFile(folder);
        for (const Path& path : inner)
            addFolder(path);
    }

    const Control& control_;
    std::vector<QRegularExpression> patterns_;
    std::set<std::string> extensions_;
    std::set<std::string> seen_;
    std::set<std::string> folders_;
};

} // namespace

bool comesBefore(std::string_view one, std::string_view other) {
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    // A number as its length and its digits, or else one letter. A folder's name ends before all else.
    const auto takePart = [&](std::string_view& rest) {
        const auto length = size_t(std::ranges::find_if_not(rest, isDigit) - rest.begin());
        std::string_view digits = rest.substr(0, length);
        digits.remove_prefix(std::min(digits.find_first_not_of('0'), length));
        const int letter = length > 0 ? '0' : uint8_t(rest.front());
        rest.remove_prefix(std::max<size_t>(length, 1));
        const int rank = letter == '/' || letter == '\\'  ? -1
                         : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a'
                                                          : letter;
        return std::tuple(rank, digits.size(), digits);
    };
    std::string_view a = one;
    std::string_view b = other;
    while (!a.empty() && !b.empty())
        if (const auto order = takePart(a) <=> takePart(b); std::is_neq(order))
            return std::is_lt(order);
    return a.empty() && b.empty() ? one < other : a.empty();
}

Listing listRecordings(const std::vector<Path>& inputs, const std::vector<std::string>& patterns,
                       const Plan& plan, const Control& control) {
    // Raw files, for which the format has to be given, go by any name.
    const bool anyName = patterns.empty() && plan.options.contains("format");
    Lister lister(anyName ? std::vector<std::string>{"*"} : patterns, control);
    const int levels = levelsToShow(inputs);
    for (const Path& input : inputs) {
        const size_t known = lister.listing.files.size();
        lister.addInput(input);
        for (BatchFile& file : std::span(lister.listing.files).subspan(known))
            if (plan.absolutePaths)
                file.name = toUtf8(absolutePath(file.path));
            else if (input.has_root_path())
                file.name = toUtf8(file.path.lexically_relative(folderAbove(input, levels)));
    }
    if (lister.listing.files.empty())
        throw Error(
            ErrorKind::InputOutput,
            fmt::format("No recording was found, among {} files. A pattern, as in --match \"*.raw\", takes "
                        "files of any name.",
                        lister.listing.passedOver));
    std::ranges::stable_sort(lister.listing.files, comesBefore, &BatchFile::name);
    return std::move(lister.listing);
}

std::vector<size_t> filesOfShard(const std::vector<BatchFile>& files, Shard shard) {
    // The largest file that is left goes to the shard with the least so far. Opening one costs a little too.
    constexpr int64_t openingBytes = 1 << 16;
    std::vector<size_t> order(files.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t place) { return files[place].bytes; });
    using Load = std::pair<int64_t, int>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (int index = 0; index < shard.count; ++index)
        loads.emplace(0, index);
    std::vector<size_t> own;
    for (const size_t place : order) {
        const auto [bytes, index] = loads.top();
        loads.pop();
        loads.emplace(bytes + files[place].bytes + openingBytes, index);
        if (index == shard.index)
            own.push_back(place);
    }
    std::ranges::sort(own);
    return own;
}

} // namespace sidelobe
