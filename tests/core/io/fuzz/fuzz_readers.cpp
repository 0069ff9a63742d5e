// Opens each input as a file with the extension in SIDELOBE_FUZZ_TARGET. run.sh drives it.

#include "core/base/platform/system.h"
#include "tests/core/io/support/checks.h"
#include "tests/core/io/support/samples.h"

#include <fstream>

using namespace sidelobe;
using namespace sidelobe::testing;

namespace {

const std::string target = environmentVariable("SIDELOBE_FUZZ_TARGET").value_or("csv");
const Scratch scratch;

} // namespace

/// Seeds the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    const Path corpus = pathFromUtf8((*argv)[*argc - 1]);
    std::vector<Sample> samples = allSamples();
    samples.push_back({"a.sigmf-meta", R"({"global": {"core:datatype": "ci16_le", "core:num_channels": 2,
        "core:offset": 1, "core:trailing_bytes": 1}, "annotations": [{"core:sample_start": 2}],
        "captures": [{"core:sample_start": 1}, {"core:sample_start": 3, "core:frequency": 5,
        "core:header_bytes": 2}]})"});
    samples.push_back({"thermocouple.tdms", thermocoupleTdms({3096, 25, 0, 25})});
    for (const Sample& sample : samples)
        if (sample.name.ends_with("." + target) && std::filesystem::is_directory(corpus))
            std::ofstream(corpus / pathFromUtf8(sample.name), std::ios::binary) << sample.bytes;
    scratch.write("input.sigmf-data", std::string(100, 'x'));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const Path path = scratch.write("input." + target, std::as_bytes(std::span(data, size)));
    OpenOptions options;
    if (size % 8 == 7)
        options[size % 16 == 7 ? "resample" : "iq"] = "true";
    Recording recording;
    try {
        recording = openRecording(path, options);
    } catch (const Error&) {
        return 0;
    }
    // Whatever opens must be readable from end to end, so an Error here is a finding too.
    for (const Channel& channel : recording.channels) {
        numbersOf(channel, 0, 1);
        numbersOf(channel, channel.sampleCount() - 1, 1);
    }
    return 0;
}
