#pragma once

#include "core/io/open.h"
#include "tests/support/scratch.h"

#include <QString>

namespace sidelobe::testing {

/// Values as text, which a failed comparison shows whole.
/// It has nine digits for each, and I and Q in turn: "1 -0.5 nan".
QString valuesOf(const Channel& channel, int64_t first = 0, int64_t count = 100);
std::vector<double> numbersOf(const Channel& channel, int64_t first, int64_t count);

/// Every channel, as "NAME [UNIT] RATE Hz: VALUES; ...", without the parts that are unknown.
QString summaryOf(const Recording& recording);

/// All the warnings as one text.
QString warningsOf(const Recording& recording);

/// Why the file does not open, after "needs OPTION: " for NeedsOptions. Empty if it opens.
QString refusalOf(const Path& path, const OpenOptions& options = {});

} // namespace sidelobe::testing

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& whole = (text);                                                                       \
        QVERIFY2(whole.contains(part), qUtf8Printable(whole));                                               \
    } while (false)
