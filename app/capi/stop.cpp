#include "app/capi/call.h"
#include "core/base/per_thread.h"

struct sidelobe_stop {
    std::stop_source source;
};

using namespace sidelobe;
using namespace sidelobe::capi;

Control capi::threadsControl() {
    const sidelobe_stop* const stop = perThread<const sidelobe_stop*>();
    Control control{stop != nullptr ? stop->source.get_token() : std::stop_token()};
    control.throwIfStopped();
    return control;
}

int sidelobe_stop_create(sidelobe_stop** stop) {
    return guardedCall([&](JobReport&) {
        requirePointer(static_cast<void*>(stop), "stop");
        *stop = new sidelobe_stop;
    });
}

void sidelobe_stop_watch(const sidelobe_stop* stop) {
    perThread<const sidelobe_stop*>() = stop;
}

void sidelobe_stop_request(sidelobe_stop* stop) {
    if (stop != nullptr)
        stop->source.request_stop();
}

void sidelobe_stop_free(sidelobe_stop* stop) {
    delete stop;
}
