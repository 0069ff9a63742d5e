#include "core/analyses/doubt.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace sidelobe {

bool Doubt::touches(const std::string& table, const std::string& key) const {
    const auto lists = [&](const std::string& name) { return std::ranges::count(keys, name) > 0; };
    return keys.empty() || (table.empty() ? lists(key) : lists(table) || lists(table + "." + key));
}

std::vector<std::string> doubtNames() {
    return {"clipped", "unit", "missing", "band", "averages", "dead"};
}

std::string nameOf(DoubtKind kind) {
    return doubtNames().at(size_t(kind));
}

std::vector<DoubtKind> parseDoubts(const std::string& text) {
    const std::vector<std::string> names = doubtNames();
    std::vector<DoubtKind> kinds;
    std::istringstream words(text);
    for (std::string word; std::getline(words, word, ',');) {
        const auto found = std::ranges::find(names, lowerCase(trimmed(word)));
        if (found == names.end())
            throw Error(ErrorKind::Usage, fmt::format("--allow takes some of {}, with commas between them, "
                                                      "and \"{}\" is none of those.",
                                                      fmt::join(names, ", "), trimmed(word)));
        kinds.push_back(DoubtKind(found - names.begin()));
    }
    return kinds;
}

} // namespace sidelobe
