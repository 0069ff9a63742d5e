#pragma once

#include "core/base/given.h"
#include "core/live/sources/sample_queue.h"
#include "core/live/stream_format.h"

#include <stop_token>

namespace sidelobe {

/// A pipe or a device that is open.
class Source {
public:
    virtual ~Source() = default;

    /// Fills the queue until the samples end or it is stopped. Throws an Error if the device fails.
    virtual void run(SampleQueue& queue, const std::stop_token& stop) = 0;

    StreamFormat format;
    /// Where it differs from what was asked for.
    std::vector<std::string> warnings;
};

struct Device {
    std::string source; ///< as it is typed
    std::string name;
};

struct DeviceList {
    std::vector<Device> devices;
    std::vector<std::string> notes; ///< why a kind of device cannot be listed
};

/// `format`, `rate`, `channels`, `center` and `rf-gain`.
ParameterList sourceParameters();

/// Opens "-", "audio[:NAME]" or "soapy[:ARGS]" with those. Throws an Error.
std::unique_ptr<Source> openSource(const std::string& name, const Given& given);

/// The sound inputs and the radios of this PC. It does not look on the network.
DeviceList listDevices();

} // namespace sidelobe
