#pragma once

#include "core/io/arrays/hdf5_dataset.h"

#include <map>

namespace sidelobe::io {

/// Follows HDF5's dimension scales, in which netCDF-4 keeps its dimensions.
class Hdf5Dimensions {
public:
    /// Gives the array its dimensions, and its time axis if one of them is named as time.
    void describe(hid_t dataset, Array& array);

private:
    std::vector<std::string> listedBy(hid_t dataset, size_t rank);
    const std::string& pathOf(hid_t dataset, hobj_ref_t scale);

    /// The library searches the whole file for each.
    std::map<hobj_ref_t, std::string> paths_;
};

} // namespace sidelobe::io
