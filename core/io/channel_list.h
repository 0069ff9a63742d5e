#pragma once

#include "core/signal/recording.h"

namespace sidelobe {

struct ChannelList {
    std::vector<size_t> indices; ///< never empty
    bool namesOne = true;        ///< whether the text was a single index or name
    /// Says so if an index is also the name of another channel.
    std::string warning;
};

/// The channels that the user's text names: "all", or a list with commas of indices from 0, names, ranges
/// such as "0-15", and patterns with * and ?. An index goes before a name, and a name before a list, a range
/// or a pattern. Letter case counts only where it tells two names apart. Throws ErrorKind::Usage.
ChannelList findChannels(std::span<const Channel> channels, const std::string& text, const Path& file);

} // namespace sidelobe
