#pragma once

#include "core/base/given.h"

namespace sidelobe::capi {

/// Options as the C functions take them: "rate=2.4M; iq". A name alone has the value "true". The text may be
/// null. Throws ErrorKind::Usage unless they fit those that are declared.
Given readOptions(const char* text, const ParameterList& declared, const std::string& function);

} // namespace sidelobe::capi
