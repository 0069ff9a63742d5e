#include "core/base/platform/soapy_location.h"

#include "core/base/platform/system.h"

namespace sidelobe {

Path prepareSoapyLibrary() {
    return pathFromUtf8(environmentVariable("SIDELOBE_SOAPY_LIBRARY").value_or("libSoapySDR.so.0.8"));
}

} // namespace sidelobe
