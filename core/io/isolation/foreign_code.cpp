#include "core/io/isolation/foreign_code.h"

#include "core/io/support/input.h"

namespace sidelobe::io {

ForeignCode::ForeignCode(const Input& input) : supervisor_(input.supervisor) {
    if (supervisor_ != nullptr)
        supervisor_->setTimed(true);
#ifndef SIDELOBE_FUZZING // a fuzzer sees only its own process
    else
        throw NeedsIsolation();
#endif
}

ForeignCode::~ForeignCode() {
    if (supervisor_ != nullptr)
        supervisor_->setTimed(false);
}

} // namespace sidelobe::io
