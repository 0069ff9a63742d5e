#pragma once

#include "core/analyses/request.h"
#include "core/analyses/result.h"

namespace sidelobe {

/// A key that a limit may have, with a label for people.
struct LimitKey {
    std::string key;
    std::string label;
};

/// Those of the readings, and then those that cover every row of a table.
std::vector<LimitKey> limitKeys(const Result& result);

/// Throws ErrorKind::Usage, with the keys that there are, if the result has nothing under the limit's key.
Verdict judge(const Result& result, const Limit& limit);

} // namespace sidelobe
