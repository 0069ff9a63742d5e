#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

enum class DoubtKind { Clipped, Unit, Missing, Band, Averages, Dead };

/// A reason why some numbers of a result may not be those of the thing under test. A limit on one of them
/// is inconclusive.
struct Doubt {
    DoubtKind kind = DoubtKind::Clipped;
    std::string reason; ///< whole sentences
    /// Readings, tables, and columns such as "peaks.amplitude". Empty for all of them.
    std::vector<std::string> keys;
    bool allowed = false; ///< whether the user asked for a verdict in spite of it

    /// `table` is empty for a reading.
    bool touches(const std::string& table, const std::string& key) const;
};

/// As in --allow.
std::vector<std::string> doubtNames();
std::string nameOf(DoubtKind kind);

/// Reads names with commas between them. Throws ErrorKind::Usage for one that is unknown.
std::vector<DoubtKind> parseDoubts(const std::string& text);

} // namespace sidelobe
