#pragma once

#include "core/signal/recording.h"

#include <QTemporaryDir>

#include <span>

namespace sidelobe::testing {

/// A folder for one test's files.
class Scratch {
public:
    Path path(std::string_view name) const;
    Path write(std::string_view name, std::span<const std::byte> bytes) const;
    Path write(std::string_view name, std::string_view text) const;

    /// A channel of these numbers, stored as doubles in a new file; I and Q in turn if `complex`.
    Channel channel(std::span<const double> numbers, bool complex = false,
                    std::optional<double> rateHz = std::nullopt);

private:
    QTemporaryDir folder_;
    int channels_ = 0;
};

/// The folder of real recordings beside the checkout, if it is there.
std::optional<Path> sharedRecordings();

} // namespace sidelobe::testing
