#pragma once

#include "core/io/arrays/signals.h"

namespace sidelobe::io {

/// Finds the settings that apply to a signal: its own, then its group's, and so on up to the file's.
/// Those in a group with no signals, such as "config", count as its parent's.
class SettingsIndex {
public:
    SettingsIndex(const std::vector<Setting>& settings, const std::vector<Signal>& series);

    /// The nearest whose name, in lower case and without punctuation, is among the space-separated keys.
    const Setting* find(const std::string& scope, std::string_view keys) const;

    struct Rate {
        double hz = 0;
        const Setting* setting = nullptr;
        bool bareInterval = false; ///< has no unit of its own, and was taken as seconds
    };
    std::optional<Rate> rate(const std::string& scope) const;

private:
    struct Scope {
        std::map<std::string, const Setting*, std::less<>> byKey;
        std::optional<Rate> rate;
        int rateRank = 0;
    };
    std::map<std::string, Scope> scopes_;
};

/// Adds the settings that are for people, those of the file and its groups first.
void addScalars(const std::vector<Setting>& settings, const std::vector<Signal>& series,
                Recording& recording);

} // namespace sidelobe::io
