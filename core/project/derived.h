#pragma once

// Turns a workspace's definitions into channels.

#include "core/calculator/calculator.h"
#include "core/project/definitions.h"

namespace sidelobe {

/// All that a derived channel follows from. While this stays the same, so does the channel.
struct Derivation {
    std::string name;
    std::string expression;
    /// By name: the recording, and the channel's place in it.
    std::map<std::string, std::pair<std::shared_ptr<const Recording>, int>> inputs;
    std::string unit;
    std::map<std::string, double> shifts; ///< of the inputs' files, by the same names
    bool operator==(const Derivation&) const = default;
};

/// The ids of the derived channels, each after those that it rests on.
std::vector<int> derivationOrder(const Workspace& workspace);

/// `recordings` holds the open files and the derived channels that are ready. None while an input is not
/// among them. Throws an Error for a circle, and for a channel that its file does not have.
std::optional<Derivation> derivationOf(const Workspace& workspace, const DerivedChannel& channel,
                                       const OpenRecordings& recordings);

/// The channels, of which those that the expression names meet as their files are shifted.
NamedChannels operandsOf(std::string_view expression, const NamedChannels& channels,
                         const std::map<std::string, double>& shifts);

/// Its values then have no full scale, and the usual reference of that unit.
void setUnit(Channel& channel, const std::string& unit);

/// A recording of one channel, with the path of its first input and the files of all. It may read samples,
/// and the back end must outlive it.
Recording derive(Backend& backend, const Derivation& derivation, Precision precision,
                 const Control& control = {});

struct DerivedResult {
    int id = 0;
    std::shared_ptr<const Recording> recording; ///< null if there is a problem
    std::string problem;
};

/// Each derived channel, in the workspace's order. To apply them to another recording, give that under the id
/// of the file that it stands for.
std::vector<DerivedResult> deriveAll(Backend& backend, const Workspace& workspace, OpenRecordings files,
                                     const Control& control = {});

} // namespace sidelobe
