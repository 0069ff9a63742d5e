#pragma once

#include "core/io/arrays/container.h"

#include <hdf5.h>

namespace sidelobe::io {

/// Owns an HDF5 identifier of any kind. A failed call's negative one is harmless in further calls.
class Hdf5Id {
public:
    explicit Hdf5Id(hid_t id) : id_(id) {}
    ~Hdf5Id() {
        if (id_ >= 0)
            H5Idec_ref(id_);
    }
    Hdf5Id(const Hdf5Id&) = delete;
    Hdf5Id& operator=(const Hdf5Id&) = delete;

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

/// Empty for a scalar, and {0} if there is no valid shape.
std::vector<int64_t> shapeOf(hid_t space);

struct Hdf5Extent {
    /// The library reads zeros past the end, so whatever it is asked for must be known to be there.
    bool cutShort = false;
    hsize_t userBlockBytes = 0; ///< before the library's own data
};

/// Adds a dataset of numbers, of complex numbers or of records; `array` has its path and order.
void addNumbers(Input& input, Hdf5Extent extent, hid_t dataset, Array array, Container& container);

} // namespace sidelobe::io
