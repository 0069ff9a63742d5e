#pragma once

#include <portaudio.h>

#include <memory>

namespace sidelobe {

/// Keeps PortAudio started. It lists the devices when it starts, so a new one finds what was just plugged in.
class PortAudio {
public:
    PortAudio();
    ~PortAudio();
    PortAudio(const PortAudio&) = delete;
    PortAudio& operator=(const PortAudio&) = delete;

    /// False on a PC without a sound system.
    bool started() const { return started_; }

private:
    bool started_ = false;
};

struct StreamCloser {
    void operator()(PaStream* stream) const { Pa_CloseStream(stream); }
};

using AudioStream = std::unique_ptr<PaStream, StreamCloser>;

} // namespace sidelobe
