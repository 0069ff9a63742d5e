#pragma once

#include "core/base/path.h"

namespace sidelobe {

/// A shared library, loaded at run time and kept until the process ends.
class DynamicLibrary {
public:
    /// A bare file name is looked up where the system keeps libraries, never in the current folder.
    explicit DynamicLibrary(const Path& path);

    bool loaded() const { return handle_ != nullptr; }
    /// Why it did not load.
    const std::string& failure() const { return failure_; }
    /// Null if the library has no such symbol.
    void* symbol(const char* name) const;

private:
    void* handle_ = nullptr;
    std::string failure_;
};

} // namespace sidelobe
