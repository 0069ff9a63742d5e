#include "core/io/arrays/settings_index.h"

#include "core/io/support/names.h"
#include "core/io/text/written_rate.h"

namespace sidelobe::io {
namespace {

/// The units of single numbers, by scope and key. They are an attribute "units", or a neighbour "dt_unit".
using Units = std::map<std::pair<std::string, std::string>, std::string>;

Units unitsOfScalars(const std::vector<Setting>& settings) {
    Units units;
    for (const Setting& setting : settings) {
        const std::string key = keyOf(setting.name);
        if (isOneOf(key, "unit units"))
            units[{parentScope(setting.scope), keyOf(setting.scope.substr(setting.scope.rfind('/') + 1))}] =
                setting.text;
        else if (key.ends_with("unit") || key.ends_with("units"))
            units[{setting.scope, key.substr(0, key.rfind("unit"))}] = setting.text;
    }
    return units;
}

} // namespace

std::string parentScope(const std::string& scope) {
    const size_t slash = scope.rfind('/');
    return slash == std::string::npos ? "" : scope.substr(0, slash);
}

SettingsIndex::SettingsIndex(const std::vector<Setting>& settings, const std::vector<Signal>& series) {
    scopes_[""];
    for (const Signal& signal : series)
        for (std::string scope = signal.scope; scopes_.try_emplace(scope).second;)
            scope = parentScope(scope);

    const Units units = unitsOfScalars(settings);
    for (const Setting& setting : settings) {
        std::string home = setting.scope;
        while (!scopes_.contains(home))
            home = parentScope(home);
        Scope& scope = scopes_[home];
        const bool adopted = home != setting.scope;
        const std::string key = keyOf(setting.name);
        // The unit of a scalar is not the unit of the signals beside it.
        if (!adopted)
            scope.byKey[key] = &setting;
        else if (!key.starts_with("unit"))
            scope.byKey.try_emplace(key, &setting);

        const auto unit = units.find({setting.scope, key});
        const auto written =
            readWrittenRate(setting.name, setting.number ? fmt::format("{}", *setting.number) : setting.text,
                            unit == units.end() ? std::string() : unit->second, '.');
        constexpr int adoptedRank = 10;
        const int rank = written ? written->rate.rank + adopted * adoptedRank : 0;
        if (written && (!scope.rate || rank < scope.rateRank)) {
            scope.rate = Rate{written->rate.hz, &setting, written->bareInterval};
            scope.rateRank = rank;
        }
    }
}

const Setting* SettingsIndex::find(const std::string& scope, std::string_view keys) const {
    const auto& byKey = scopes_.at(scope).byKey;
    for (std::string_view rest = keys; !rest.empty();) {
        const std::string_view key = rest.substr(0, rest.find(' '));
        if (const auto found = byKey.find(key); found != byKey.end())
            return found->second;
        rest.remove_prefix(std::min(key.size() + 1, rest.size()));
    }
    return scope.empty() ? nullptr : find(parentScope(scope), keys);
}

std::optional<SettingsIndex::Rate> SettingsIndex::rate(const std::string& scope) const {
    const auto& own = scopes_.at(scope).rate;
    return own || scope.empty() ? own : rate(parentScope(scope));
}

} // namespace sidelobe::io
