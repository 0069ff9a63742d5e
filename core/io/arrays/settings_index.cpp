#include "core/io/arrays/settings_index.h"

#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/text/written_rate.h"

#include <set>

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

/// Whether it only tells how the file is laid out or how its numbers are read.
bool isBookkeeping(const std::string& name) {
    for (const char* start : {"_", "NI_", "wf_", "MATLAB_", "valid_", "FIELD_"})
        if (name.starts_with(start))
            return true;
    return isOneOf(
        name, "CLASS NAME VERSION TITLE FLAVOR EXTDIM PYTABLES_FORMAT_VERSION name unit units unit_string "
              "missing_value scale_factor add_offset conversion offset resolution long_name "
              "standard_name object_id namespace neurodata_type");
}

} // namespace

void addScalars(const std::vector<Setting>& settings, const std::vector<Signal>& series,
                Recording& recording) {
    const Units units = unitsOfScalars(settings);
    std::set<std::string> arrays;
    for (const Signal& signal : series)
        arrays.insert(signal.scope);
    for (const bool ofArrays : {false, true}) {
        for (const Setting& setting : settings) {
            if (arrays.contains(setting.scope) != ofArrays || isBookkeeping(setting.name))
                continue;
            const std::string name =
                setting.scope.empty() ? setting.name : setting.scope + "/" + setting.name;
            const auto unit = units.find({setting.scope, keyOf(setting.name)});
            if (setting.number)
                addScalar(recording, name, *setting.number, unit == units.end() ? "" : unit->second);
            else
                addScalar(recording, name, setting.text);
        }
    }
}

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
