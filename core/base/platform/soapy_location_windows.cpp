#include "core/base/platform/soapy_location.h"

#include "core/base/platform/system.h"
#include "core/base/platform/win32.h"

namespace sidelobe {

Path prepareSoapyLibrary() {
    const std::string usual =
        environmentVariable("ProgramFiles").value_or("C:/Program Files") + "/PothosSDR/bin/SoapySDR.dll";
    Path library = absolutePath(pathFromUtf8(environmentVariable("SIDELOBE_SOAPY_LIBRARY").value_or(usual)));
    AddDllDirectory(library.make_preferred().parent_path().c_str());
    return library;
}

} // namespace sidelobe
