#include "core/io/arrays/settings_index.h"

#include "core/io/support/names.h"
#include "core/signal/text.h"

namespace sidelobe::io {

std::string parentScope(const std::string& scope) {
    const size_t slash = scope.rfind('/');
    return slash == std::string::npos ? "" : scope.substr(0, slash);
}

SettingsIndex::SettingsIndex(const std::vector<Setting>& settings, const std::vector<Signal>& series) {
    scopes_[""];
    for (const Signal& signal : series)
        for (std::string scope = signal.scope; scopes_.try_emplace(scope).second;)
            scope = parentScope(scope);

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

        const auto number = setting.number ? setting.number : parseNumber(setting.text);
        const auto rate = number ? rateFromSetting(setting.name, *number) : std::nullopt;
        constexpr int adoptedRank = 10;
        if (rate && (!scope.rate || rate->rank + adopted * adoptedRank < scope.rateRank)) {
            scope.rate = Rate{rate->hz, &setting};
            scope.rateRank = rate->rank + adopted * adoptedRank;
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
