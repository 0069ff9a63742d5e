#include "core/base/version.h"

namespace sidelobe {

const char* version() {
    return SIDELOBE_VERSION;
}

} // namespace sidelobe
