// netCDF-4, whose arrays share dimensions through HDF5's dimension scales.

#include "tests/core/io/support/samples.h"

#include <QFile>
#include <QTemporaryDir>
#include <hdf5.h>

namespace sidelobe::testing {
namespace {

struct Variable {
    std::string name;
    std::vector<std::string> dimensions; ///< none for a dimension's own, which must come first
    std::vector<hsize_t> shape;
    std::vector<double> values;
};

void attach(hid_t dataset, const char* name, hid_t type, hsize_t count, const void* value) {
    const hid_t space = H5Screate_simple(1, &count, nullptr);
    const hid_t attribute = H5Acreate2(dataset, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, value);
    for (const hid_t id : {attribute, space, type})
        H5Idec_ref(id);
}

void attachText(hid_t dataset, const char* name, const std::string& text) {
    attach(dataset, name, H5Tcreate(H5T_STRING, text.size() + 1), 1, text.c_str());
}

/// A dimension whose name starts with t is in seconds.
std::string netcdf4File(const std::vector<Variable>& variables) {
    const QTemporaryDir folder;
    QFile path(folder.filePath("file"));
    const hid_t file = H5Fcreate(qUtf8Printable(path.fileName()), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    for (const Variable& variable : variables) {
        const hid_t space = H5Screate_simple(int(variable.shape.size()), variable.shape.data(), nullptr);
        const hid_t dataset = H5Dcreate2(file, variable.name.c_str(), H5T_IEEE_F64LE, space, H5P_DEFAULT,
                                         H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, variable.values.data());
        std::vector<hobj_ref_t> scales(variable.dimensions.size());
        std::vector<hvl_t> lists(scales.size());
        for (size_t axis = 0; axis < scales.size(); ++axis) {
            H5Rcreate(&scales[axis], file, variable.dimensions[axis].c_str(), H5R_OBJECT, -1);
            lists[axis] = {1, &scales[axis]};
        }
        if (scales.empty())
            attachText(dataset, "CLASS", "DIMENSION_SCALE");
        else
            attach(dataset, "DIMENSION_LIST", H5Tvlen_create(H5T_STD_REF_OBJ), lists.size(), lists.data());
        if (variable.name.starts_with('t'))
            attachText(dataset, "units", "s");
        H5Dclose(dataset);
        H5Sclose(space);
    }
    H5Fclose(file);
    return path.open(QFile::ReadOnly) ? path.readAll().toStdString() : "";
}

} // namespace

std::vector<Sample> dimensionSamples() {
    const Variable time{"time", {}, {3}, {0, 0.5, 1}};
    const Variable range{"range", {}, {4}, {9, 2, 7, 1}};
    const Variable a{"a", {"time"}, {3}, {1, 5, 3}};
    return {
        {"shorter than its time.h5", netcdf4File({time, a, {"b", {"time"}, {2}, {4, 2}}}),
         "a 2 Hz: 1 5 3; b 2 Hz: 4 2"},
        {"longer than its time.h5", netcdf4File({time, {"a", {"time"}, {4}, {1, 5, 3, 2}}}),
         "a 2 Hz: 1 5 3 2"},
        {"two times.h5", netcdf4File({time, {"t2", {}, {3}, {0, 2, 4}}, a, {"b", {"t2"}, {3}, {4, 2, 6}}}),
         "a 2 Hz: 1 5 3; b 0.5 Hz: 4 2 6"},
        {"wider than long.h5",
         netcdf4File({time, range, {"a", {"time", "range"}, {3, 4}, {1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 8}}}),
         "a[0] 2 Hz: 1 0 5; a[1] 2 Hz: 2 0 6; a[2] 2 Hz: 3 0 7; a[3] 2 Hz: 4 0 8; range: 9 2 7 1"}};
}

} // namespace sidelobe::testing
