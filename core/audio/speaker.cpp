#include "core/audio/speaker.h"

#include "core/audio/port_audio.h"

#include <algorithm>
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

} // namespace

void playSound(const SoundPlan& plan, const std::function<void()>& started, const Control& control) {
    static std::mutex onePlayer;
    const std::scoped_lock lock(onePlayer);
    const PortAudio library;
    const PaDeviceIndex index = library.started() ? Pa_GetDefaultOutputDevice() : paNoDevice;
    if (index == paNoDevice)
        throw noDevice();
    const PaDeviceInfo& device = *Pa_GetDeviceInfo(index);
    const int channels = std::min(2, device.maxOutputChannels);
    const PaStreamParameters output{index, channels, paFloat32,
                                    std::max(bufferSeconds, device.defaultHighOutputLatency), nullptr};
    PaStream* opened = nullptr;
    check(Pa_OpenStream(&opened, nullptr, &output, device.defaultSampleRate, paFramesPerBufferUnspecified,
                        paNoFlag, nullptr, nullptr));
    const AudioStream stream(opened);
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
