#include "app/cli/interruption.h"

#include "core/base/platform/termination.h"
#include "core/base/platform/unfinished.h"
#include "core/base/stopwatch.h"

namespace sidelobe::cli {

std::stop_token stopOnInterruption() {
    std::stop_source source;
    onTermination([source, sinceRequest = Stopwatch()](int /*exitCode*/) mutable {
        if (source.request_stop())
            sinceRequest.lap();
        else if (sinceRequest.seconds() > 1)
            exitWithoutUnfinished(interruptedExitCode);
    });
    return source.get_token();
}

} // namespace sidelobe::cli
