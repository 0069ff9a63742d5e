#include "core/io/channel_list.h"

#include "core/base/given.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <charconv>
#include <numeric>

namespace sidelobe {

namespace {

using Indices = std::vector<size_t>;

Indices indicesFrom(size_t first, size_t end) {
    Indices indices(end - first);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

class Finder {
public:
    Finder(std::span<const Channel> channels, const Path& file) : channels_(channels), file_(file) {}

    /// In that letter case or, if there is none, in another.
    Indices named(const std::string& name) const {
        const Indices exact = where([&](const std::string& own) { return own == name; });
        const std::string lower = lowerCase(name);
        return exact.empty() ? where([&](const std::string& own) { return lowerCase(own) == lower; }) : exact;
    }

    void add(const std::string& word, ChannelList& list) const {
        const Indices ofName = named(word);
        if (const std::optional<size_t> index = indexIn(word)) {
            if (!ofName.empty() && ofName.front() != *index)
                list.warning = fmt::format("Channel {0} counts from 0, and is the channel named \"{1}\". The "
                                           "one named \"{0}\" has index {2}.",
                                           word, channels_[*index].name, ofName.front());
            list.indices.push_back(*index);
            return;
        }
        if (ofName.size() > 1)
            throw refusal(fmt::format("several channels are named \"{}\". Give an index: {}.", word,
                                      fmt::join(ofName, ", ")));
        const Indices found = ofName.empty() ? groupOf(word) : ofName;
        if (found.empty())
            throw refusal(fmt::format("there is no channel \"{}\". It has {}.", word, listText()));
        list.namesOne = list.namesOne && !ofName.empty();
        list.indices.insert(list.indices.end(), found.begin(), found.end());
    }

private:
    template <class Test>
    Indices where(const Test& test) const {
        Indices indices = indicesFrom(0, channels_.size());
        std::erase_if(indices, [&](size_t index) { return !test(channels_[index].name); });
        return indices;
    }

    std::optional<size_t> indexIn(std::string_view word) const {
        size_t index = 0;
        const char* const end = word.data() + word.size();
        const auto [stop, error] = std::from_chars(end - word.size(), end, index);
        return error == std::errc() && stop == end && index < channels_.size() ? std::optional(index)
                                                                               : std::nullopt;
    }

    /// Those of a range or a pattern.
    Indices groupOf(const std::string& word) const {
        if (const size_t dash = word.find('-'); dash != std::string::npos) {
            const std::optional<size_t> first = indexIn(trimmed(word.substr(0, dash)));
            const std::optional<size_t> last = indexIn(trimmed(word.substr(dash + 1)));
            if (first && last && *first <= *last)
                return indicesFrom(*first, *last + 1);
        }
        // Qt's own wildcards give a meaning to slashes and brackets, which names are full of.
        const QString pattern =
            QRegularExpression::escape(QString::fromStdString(word)).replace("\\*", ".*").replace("\\?", ".");
        const QRegularExpression expression(QRegularExpression::anchoredPattern(pattern),
                                            QRegularExpression::CaseInsensitiveOption);
        return where([&](const std::string& name) {
            return expression.match(QString::fromStdString(name)).hasMatch();
        });
    }

    std::string listText() const {
        constexpr size_t mostListed = 16;
        std::vector<std::string> entries;
        for (size_t index = 0; index < std::min(channels_.size(), mostListed); ++index)
            entries.push_back(fmt::format("{} \"{}\"", index, channels_[index].name));
        const std::string rest =
            channels_.size() > mostListed ? fmt::format(" and more, up to {}", channels_.size() - 1) : "";
        return fmt::format("{}{}", fmt::join(entries, ", "), rest);
    }

    Error refusal(const std::string& cause) const { return {ErrorKind::Usage, toUtf8(file_) + ": " + cause}; }

    std::span<const Channel> channels_;
    const Path& file_;
};

} // namespace

ChannelList findChannels(std::span<const Channel> channels, const std::string& text, const Path& file) {
    if (lowerCase(text) == "all")
        return {indicesFrom(0, channels.size()), false};
    const Finder finder(channels, file);
    ChannelList list;
    for (const std::string& word : finder.named(text).empty() ? splitAtCommas(text) : std::vector{text})
        finder.add(word, list);
    list.namesOne = list.namesOne && list.indices.size() == 1;
    return list;
}

} // namespace sidelobe
