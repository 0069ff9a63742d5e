#include "core/audio/speaker.h"

#include <portaudio.h>
#ifdef __linux__
#include <alsa/asoundlib.h>
#endif

#include <algorithm>
#include <memory>
#include <mutex>

namespace sidelobe {
namespace {

/// Enough to ride out the analysis jobs that share the cores.
constexpr double bufferSeconds = 0.15;

void check(PaError status) {
    if (status < 0 && status != paOutputUnderflowed)
        throw Error(ErrorKind::InputOutput,
                    std::string("The sound device cannot play: ") + Pa_GetErrorText(status) +
                        ". Check that it is connected, and that no other program holds it.");
}

Error noDevice() {
    return {ErrorKind::InputOutput,
            "There is no sound device to play on. Connect one, or export the selection "
            "as WAV and play it elsewhere."};
}

/// PortAudio 19.6 aborts the program on a PC that has no ALSA configuration.
void requireAlsaConfiguration() {
#ifdef __linux__
    snd_config_t* entry = nullptr;
    if (snd_config_update() < 0 || !snd_config || snd_config_search(snd_config, "pcm.default", &entry) < 0)
        throw noDevice();
#endif
}

/// PortAudio lists the devices when it starts, so starting it for each sound finds new headphones.
class PortAudio {
public:
    PortAudio() { check(Pa_Initialize()); }
    ~PortAudio() { Pa_Terminate(); }
    PortAudio(const PortAudio&) = delete;
    PortAudio& operator=(const PortAudio&) = delete;
};

struct StreamCloser {
    void operator()(PaStream* stream) const { Pa_CloseStream(stream); }
};

} // namespace

void playSound(const SoundPlan& plan, const std::function<void()>& started, const Control& control) {
    static std::mutex onePlayer;
    const std::scoped_lock lock(onePlayer);
    requireAlsaConfiguration();
    const PortAudio library;
    const PaDeviceIndex index = Pa_GetDefaultOutputDevice();
    if (index == paNoDevice)
        throw noDevice();
    const PaDeviceInfo& device = *Pa_GetDeviceInfo(index);
    const int channels = std::min(2, device.maxOutputChannels);
    const PaStreamParameters output{index, channels, paFloat32,
                                    std::max(bufferSeconds, device.defaultHighOutputLatency), nullptr};
    PaStream* opened = nullptr;
    check(Pa_OpenStream(&opened, nullptr, &output, device.defaultSampleRate, paFramesPerBufferUnspecified,
                        paNoFlag, nullptr, nullptr));
    const std::unique_ptr<PaStream, StreamCloser> stream(opened);
    check(Pa_StartStream(stream.get()));
    started();

    std::vector<float> frames;
    const auto write = [&](std::span<const float> sound) {
        frames.clear();
        for (const float sample : sound)
            frames.insert(frames.end(), channels, sample);
        check(Pa_WriteStream(stream.get(), frames.data(), sound.size()));
    };
    renderSound(plan, device.defaultSampleRate, write, control);
    // Some drivers drop what is still in their buffer when they stop.
    write(std::vector<float>(size_t(output.suggestedLatency * device.defaultSampleRate)));
    check(Pa_StopStream(stream.get()));
}

} // namespace sidelobe
