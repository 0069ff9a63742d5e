#include "core/audio/port_audio.h"
#include "core/base/text.h"
#include "core/live/sources/kinds.h"
#include "core/live/sources/loss_meter.h"

#include <fmt/format.h>
#ifdef __linux__
#include <pa_linux_alsa.h>
#endif

#include <algorithm>
#include <thread>

namespace sidelobe {
namespace {

/// What the driver holds while the callback is kept from running.
constexpr double bufferSeconds = 0.25;
constexpr double blockSeconds = 0.01;

struct AudioInput {
    PaDeviceIndex index = paNoDevice;
    std::string name; ///< no other has it
};

std::vector<AudioInput> audioInputs(const PortAudio& library) {
    std::vector<AudioInput> inputs;
    for (PaDeviceIndex index = 0; library.started() && index < Pa_GetDeviceCount(); ++index) {
        const PaDeviceInfo& device = *Pa_GetDeviceInfo(index);
        const std::string own(trimmed(device.name));
        std::string name = own;
        for (int twin = 2; std::ranges::count(inputs, name, &AudioInput::name) > 0; ++twin)
            name = fmt::format("{} #{}", own, twin);
        if (device.maxInputChannels > 0)
            inputs.push_back({index, name});
    }
    return inputs;
}

/// By its whole name, or by a part that no other has.
AudioInput inputNamed(const PortAudio& library, const std::string& name) {
    std::vector<AudioInput> found;
    for (const AudioInput& input : audioInputs(library)) {
        if (name.empty() ? input.index == Pa_GetDefaultInputDevice() : input.name == name)
            return input;
        if (!name.empty() && lowerCase(input.name).find(lowerCase(name)) != std::string::npos)
            found.push_back(input);
    }
    if (found.size() > 1)
        throw Error(ErrorKind::Usage, fmt::format("\"{}\" fits both \"{}\" and \"{}\". Give the whole name.",
                                                  name, found[0].name, found[1].name));
    if (found.empty())
        throw Error(ErrorKind::InputOutput,
                    fmt::format("There is no sound input{}. Connect it, and see record --list.",
                                name.empty() ? "" : " named \"" + name + '"'));
    return found.front();
}

PaSampleFormat sampleFormatOf(NumberType type) {
    switch (type) {
    case NumberType::F32: return paFloat32;
    case NumberType::I32: return paInt32;
    case NumberType::I16: return paInt16;
    default:
        throw Error(ErrorKind::Usage,
                    "A sound card gives f32, i32 or i16, or the same with a c for I and Q.");
    }
}

class AudioSource final : public Source {
public:
    AudioSource(const std::string& name, const SourceWishes& wishes) {
        const io::SampleType type = wishes.type.value_or(io::SampleType());
        const PaSampleFormat sampleFormat = sampleFormatOf(type.encoding.type);
        const AudioInput input = inputNamed(library_, name);
        const PaDeviceInfo& device = *Pa_GetDeviceInfo(input.index);
        format = {type.encoding.type,
                  type.complex,
                  wishes.channels.value_or(type.complex ? 1 : std::min(2, device.maxInputChannels)),
                  wishes.rateHz.value_or(device.defaultSampleRate),
                  wishes.centerHz,
                  input.name};
        const PaStreamParameters parameters{input.index, format.channels * (format.complex ? 2 : 1),
                                            sampleFormat,
                                            std::max(bufferSeconds, device.defaultHighInputLatency), nullptr};
        // Sound servers claim 44.1 kHz whatever they run at, which is mostly 48 kHz, and would resample.
        if (!wishes.rateHz && format.rateHz == 44100 &&
            Pa_IsFormatSupported(&parameters, nullptr, 48000) == paFormatIsSupported)
            format.rateHz = 48000;
        const auto blockFrames =
            static_cast<unsigned long>(std::clamp(blockSeconds * format.rateHz, 16.0, 1e5));
#ifdef __linux__
        // ALSA would hand its buffer over in quarters.
        PaAlsa_SetNumPeriods(int(bufferSeconds / blockSeconds) + 1);
#endif
        PaStream* opened = nullptr;
        check(Pa_OpenStream(&opened, &parameters, nullptr, format.rateHz, blockFrames, paDitherOff, onBlock,
                            this));
        stream_.reset(opened);
        const double rateHz = Pa_GetStreamInfo(opened)->sampleRate;
        if (wishes.rateHz && rateHz != *wishes.rateHz)
            warnings.push_back(
                fmt::format("The sound card runs at {} Hz, not {} Hz.", rateHz, *wishes.rateHz));
        format.rateHz = rateHz;
    }

    void run(SampleQueue& queue, const std::stop_token& stop) override {

        losses_.emplace(format, queue);
        check(Pa_StartStream(stream_.get()));
        while (!stop.stop_requested()) {
            if (Pa_IsStreamActive(stream_.get()) != 1)
                throw Error(ErrorKind::InputOutput,
                            fmt::format("\"{}\" has stopped. It may have been unplugged.", format.device));
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }

private:
    static int onBlock(const void* input, void* /*output*/, unsigned long frames,
                       const PaStreamCallbackTimeInfo* /*times*/, PaStreamCallbackFlags flags, void* own) {
        AudioSource& self = *static_cast<AudioSource*>(own);
        // In an underflow, the block holds zeros that were never heard.
        if ((flags & (paInputOverflow | paInputUnderflow)) != 0)
            self.losses_->noteOverflow();
        if (input == nullptr || (flags & paInputUnderflow) != 0)
            return paContinue;
        self.losses_->pass({static_cast<const std::byte*>(input), size_t(frames * self.format.frameBytes())});
        return paContinue;
    }

    void check(PaError status) const {
        if (status < 0)
            throw Error(ErrorKind::InputOutput,
                        fmt::format("\"{}\" cannot record {} channel(s) at {} Hz: {}. Check --rate and "
                                    "--channels, and that no other program holds it.",
                                    format.device, format.channels, format.rateHz, Pa_GetErrorText(status)));
    }

    PortAudio library_;

    std::optional<LossMeter> losses_;
    AudioStream stream_;
};

} // namespace

std::unique_ptr<Source> openAudio(const std::string& name, const SourceWishes& wishes) {
    return std::make_unique<AudioSource>(name, wishes);
}

void listAudio(DeviceList& list) {
    const PortAudio library;
    const std::vector<AudioInput> inputs = audioInputs(library);
    if (!inputs.empty() && Pa_GetDefaultInputDevice() != paNoDevice)
        list.devices.push_back({"audio", "The default sound input"});
    for (const AudioInput& input : inputs)
        list.devices.push_back({"audio:" + input.name, input.name});
}

} // namespace sidelobe
