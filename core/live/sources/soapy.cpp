#include "core/live/sources/kinds.h"
#include "core/live/sources/loss_meter.h"
#include "core/live/sources/soapy_library.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

namespace sidelobe {
namespace {

using soapy::receiving;

std::string labelOf(soapy::Arguments radio) {
    return radio[radio.contains("label") ? "label" : "driver"];
}

const char* streamFormatOf(const io::SampleType& type) {
    using enum NumberType;
    for (const auto& [known, name] : {std::pair{F32, "CF32"}, {I16, "CS16"}, {I8, "CS8"}, {U8, "CU8"}})
        if (type.complex && type.encoding.type == known)
            return name;
    throw Error(ErrorKind::Usage, "A radio gives cf32, ci16, ci8 or cu8.");
}

class SoapySource final : public Source {
public:
    SoapySource(const std::string& text, const SourceWishes& wishes) {
        const io::SampleType type = wishes.type.value_or(io::SampleType{.complex = true});
        const char* const streamFormat = streamFormatOf(type);
        format = {type.encoding.type, true, wishes.channels.value_or(1)};
        open(text);
        if (const size_t count = api_.channelCount(radio_.get(), receiving); count < size_t(format.channels))
            throw Error(ErrorKind::Usage, fmt::format("\"{}\" has {} channel(s).", format.device, count));
        std::vector<size_t> channels(format.channels);
        std::iota(channels.begin(), channels.end(), 0);
        for (const size_t channel : channels)
            tune(channel, wishes);
        noteSettings(wishes, streamFormat);
        stream_ = {api_.setUpStream(radio_.get(), receiving, streamFormat, channels.data(), channels.size(),
                                    &nothing_),
                   [this](soapy::Stream* stream) {
                       api_.deactivate(radio_.get(), stream, 0, 0);
                       api_.closeStream(radio_.get(), stream);
                   }};
        check(stream_ ? 0 : -1, fmt::format("give {} samples", streamFormat));
    }

    void run(SampleQueue& queue, const std::stop_token& stop) override {
        constexpr long patienceMicroseconds = 100'000;
        const auto blockFrames = size_t(std::clamp(0.005 * format.rateHz, 64.0, 65536.0));
        const auto channels = size_t(format.channels);
        const size_t sampleBytes = size_t(format.frameBytes()) / channels;
        std::vector<std::byte> apart(blockFrames * channels * sampleBytes);
        std::vector<std::byte> together(apart.size());
        std::vector<void*> buffers(channels);
        for (size_t channel = 0; channel < channels; ++channel)
            buffers[channel] = &apart[channel * blockFrames * sampleBytes];
        LossMeter losses(format, queue);
        check(api_.activate(radio_.get(), stream_.get(), 0, 0, 0), "start");
        while (!stop.stop_requested()) {
            int flags = 0;
            long long stamp = 0;
            const int count = api_.read(radio_.get(), stream_.get(), buffers.data(), blockFrames, &flags,
                                        &stamp, patienceMicroseconds);
            if (count == soapy::overflow || count == soapy::corruption)
                losses.noteOverflow();
            else if (count < 0 && count != soapy::timeout)
                throw Error(ErrorKind::InputOutput,
                            fmt::format("\"{}\" has stopped with the error {}. It may have been unplugged.",
                                        format.device, api_.errorText(count)));
            if (count <= 0)
                continue;
            for (size_t at = 0; channels > 1 && at < size_t(count) * channels; ++at)
                std::memcpy(&together[at * sampleBytes],
                            &apart[(at % channels * blockFrames + at / channels) * sampleBytes], sampleBytes);
            losses.pass(std::span(channels > 1 ? together : apart).first(size_t(count * format.frameBytes())),
                        (flags & soapy::hasTime) != 0 ? std::optional<int64_t>(stamp) : std::nullopt);
            if ((flags & soapy::endsAbruptly) != 0)
                losses.noteOverflow();
        }
    }

private:
    template <class Thing>
    using Owned = std::unique_ptr<Thing, std::function<void(Thing*)>>;

    void open(const std::string& text) {
        soapy::Arguments arguments = api_.parse(text);
        const std::vector<soapy::Arguments> radios = api_.findRadios(arguments);
        // A driver that is named may open a radio that it cannot find.
        if (radios.empty() && !arguments.contains("driver"))
            throw Error(ErrorKind::InputOutput,
                        "No such radio was found. Connect it, install its SoapySDR module, and see record "
                        "--list. For one on the network, name the driver, as in soapy:driver=uhd.");
        if (!radios.empty())
            arguments.insert(radios.front().begin(), radios.front().end());
        format.device = labelOf(arguments);
        arguments.erase("label");
        radio_ = {api_.make(soapy::textOf(arguments).c_str()), api_.unmake};
        check(radio_ ? 0 : -1, "be opened");
    }

    void tune(size_t channel, const SourceWishes& wishes) const {
        soapy::Radio* const radio = radio_.get();
        if (wishes.rateHz)
            check(api_.setRate(radio, receiving, channel, *wishes.rateHz), "take that rate");
        if (wishes.centerHz)
            check(api_.setFrequency(radio, receiving, channel, *wishes.centerHz, &nothing_), "tune to that");
        if (wishes.gainDb && api_.hasGainMode(radio, receiving, channel))
            check(api_.setGainMode(radio, receiving, channel, false), "turn its automatic gain off");
        if (wishes.gainDb)
            check(api_.setGain(radio, receiving, channel, *wishes.gainDb), "take that gain");
    }

    /// The file gets what the radio really does.
    void noteSettings(const SourceWishes& wishes, std::string_view streamFormat) {
        format.rateHz = api_.rate(radio_.get(), receiving, 0);
        format.centerHz = api_.frequency(radio_.get(), receiving, 0);
        if (!std::isnormal(format.rateHz) || format.rateHz < 0)
            throw Error(ErrorKind::Usage, fmt::format("\"{}\" names no rate. Give --rate.", format.device));
        if (wishes.rateHz && std::abs(format.rateHz / *wishes.rateHz - 1) > 1e-6)
            warnings.push_back(
                fmt::format("The radio runs at {} Hz, not {} Hz.", format.rateHz, *wishes.rateHz));
        if (wishes.centerHz && std::abs(*format.centerHz - *wishes.centerHz) > 1e-4 * format.rateHz)
            warnings.push_back(
                fmt::format("The radio is tuned to {} Hz, not {} Hz.", *format.centerHz, *wishes.centerHz));
        double fullScale = 0;
        const Owned<char> native(api_.nativeFormat(radio_.get(), receiving, 0, &fullScale), api_.release);
        if (native && native.get() == streamFormat && format.type == NumberType::I16 && fullScale < 32767)
            warnings.push_back(fmt::format("The radio's full scale is {} of ci16's 32768, so its levels read "
                                           "low in dBFS. With --format cf32 they do not.",
                                           fullScale));
    }

    void check(int status, const std::string& what) const {
        if (status != 0)
            throw Error(ErrorKind::InputOutput,
                        fmt::format("\"{}\" cannot {}: {}", format.device, what,
                                    *api_.lastError() != 0 ? api_.lastError() : api_.errorText(status)));
    }

    soapy::Library api_;
    soapy::Kwargs nothing_{};
    Owned<soapy::Radio> radio_;
    Owned<soapy::Stream> stream_;
};

} // namespace

std::unique_ptr<Source> openSoapy(const std::string& arguments, const SourceWishes& wishes) {
    return std::make_unique<SoapySource>(arguments, wishes);
}

void listSoapy(DeviceList& list) {
    try {
        for (soapy::Arguments radio : soapy::Library().findRadios({})) {
            const std::string label = labelOf(radio);
            const bool numbered = radio.contains("serial");
            std::erase_if(radio, [&](const auto& entry) {
                return numbered ? entry.first != "driver" && entry.first != "serial" : entry.first == "label";
            });
            list.devices.push_back({"soapy:" + soapy::textOf(radio), label});
        }
    } catch (const Error& error) {
        list.notes.emplace_back(error.what());
    }
}

} // namespace sidelobe
