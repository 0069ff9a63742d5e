#include "core/audio/port_audio.h"

#ifdef __linux__
#include "core/base/platform/dynamic_library.h"

#include <alsa/asoundlib.h>
#endif

namespace sidelobe {

#ifdef __linux__
static void ignoreError(const char*, int, const char*, int, const char*, ...) {}
#endif

PortAudio::PortAudio() {
#ifdef __linux__
    // ALSA and JACK would print a line for each kind of device that this PC lacks.
    snd_lib_error_set_handler(ignoreError);
    if (const DynamicLibrary jack("libjack.so.0"); jack.loaded())
        if (void* const setHandler = jack.symbol("jack_set_error_function"))
            reinterpret_cast<void (*)(void (*)(const char*))>(setHandler)([](const char*) {});
    // PortAudio 19.6 aborts the program on a PC that has no ALSA configuration.
    snd_config_t* entry = nullptr;
    if (snd_config_update() < 0 || !snd_config || snd_config_search(snd_config, "pcm.default", &entry) < 0)
        return;
#endif
    started_ = Pa_Initialize() == paNoError;
}

PortAudio::~PortAudio() {
    if (started_)
        Pa_Terminate();
}

} // namespace sidelobe
