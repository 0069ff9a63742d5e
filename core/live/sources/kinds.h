#pragma once

#include "core/io/radio/sample_type.h"
#include "core/live/sources/source.h"

namespace sidelobe {

/// What the user asks of a source.
struct SourceWishes {
    std::optional<io::SampleType> type;
    std::optional<double> rateHz;
    std::optional<int> channels;
    std::optional<double> centerHz;
    std::optional<double> gainDb;
};

// Each has a file of its own.
std::unique_ptr<Source> openPipe(const SourceWishes& wishes);
std::unique_ptr<Source> openAudio(const std::string& name, const SourceWishes& wishes);
std::unique_ptr<Source> openSoapy(const std::string& arguments, const SourceWishes& wishes);
void listAudio(DeviceList& list);
void listSoapy(DeviceList& list);

} // namespace sidelobe
