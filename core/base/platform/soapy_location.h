#pragma once

#include "core/base/path.h"

namespace sidelobe {

/// SIDELOBE_SOAPY_LIBRARY, or where SoapySDR 0.8 usually is. The libraries beside it can then be found too.
Path prepareSoapyLibrary();

} // namespace sidelobe
