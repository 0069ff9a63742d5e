#include "core/io/arrays/hdf5_dimensions.h"

#include "core/io/support/limits.h"
#include "core/io/support/names.h"

#include <array>

namespace sidelobe::io {

const std::string& Hdf5Dimensions::pathOf(hid_t dataset, hobj_ref_t scale) {
    const auto [found, isNew] = paths_.try_emplace(scale);
    // Without its first slash, as the arrays' paths are.
    if (std::array<char, 1024> path{};
        isNew && H5Rget_name(dataset, H5R_OBJECT, &scale, path.data(), path.size()) > 0)
        found->second = &path[1];
    return found->second;
}

/// Each axis has a list of scales, of which netCDF uses the first.
std::vector<std::string> Hdf5Dimensions::listedBy(hid_t dataset, size_t rank) {
    constexpr const char* name = "DIMENSION_LIST";
    if (rank == 0 || H5Aexists(dataset, name) <= 0)
        return {};
    const Hdf5Id attribute(H5Aopen(dataset, name, H5P_DEFAULT));
    const Hdf5Id space(H5Aget_space(attribute));
    const Hdf5Id type(H5Tvlen_create(H5T_STD_REF_OBJ));
    std::vector<hvl_t> lists(rank);
    if (H5Sget_simple_extent_npoints(space) != hssize_t(rank) || H5Aread(attribute, type, lists.data()) < 0)
        return {};
    std::vector<std::string> paths;
    paths.reserve(rank);
    for (const hvl_t& list : lists)
        paths.push_back(list.len > 0 ? pathOf(dataset, *static_cast<const hobj_ref_t*>(list.p)) : "");
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, lists.data());
    return paths;
}

void Hdf5Dimensions::describe(hid_t dataset, Array& array) {
    const std::vector<int64_t> shape = shapeOf(Hdf5Id(H5Dget_space(dataset)));
    array.dimensions =
        array.isAxis && shape.size() == 1 ? std::vector{array.path} : listedBy(dataset, shape.size());
    for (size_t axis = 0; axis < array.dimensions.size(); ++axis) {
        const std::string& path = array.dimensions[axis];
        if (namesTime(path.substr(path.rfind('/') + 1)) == TimeName::Yes && shape[axis] > 1 &&
            elementCount(shape) / shape[axis] <= limits::channels)
            array.timeAxis = axis;
    }
}

} // namespace sidelobe::io
