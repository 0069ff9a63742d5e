#include "tests/core/io/support/samples.h"

#include <QFile>
#include <QTemporaryDir>
#include <archive.h>
#include <archive_entry.h>
#include <hdf5.h>

#include <numeric>
#include <optional>

namespace sidelobe::testing {

std::string archiveOf(const Members& members, const char* zipOptions) {
    std::string bytes(1 << 16, '\0');
    size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format(writer, zipOptions ? ARCHIVE_FORMAT_ZIP : ARCHIVE_FORMAT_TAR_USTAR);
    archive_write_set_options(writer, zipOptions);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const auto& [name, content] : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(content));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
}

namespace {

std::string doubles(std::initializer_list<double> values, bool bigEndian = false) {
    return Bytes{bigEndian}.put(values).text;
}

struct MatWriter {
    bool bigEndian = false;

    std::string file(const std::string& variables) const {
        return Bytes{bigEndian, "MATLAB 5.0 MAT-file"}
            .upTo(124)
            .put<uint16_t>({0x100, 0x4d49})
            .add(variables)
            .text;
    }

    std::string element(uint32_t type, const std::string& content) const {
        if (!content.empty() && content.size() <= 4)
            return Bytes{bigEndian}.words({uint32_t(content.size()) << 16 | type}).add(content).upTo(8).text;
        return Bytes{bigEndian}
            .words({type})
            .size(content)
            .add(content)
            .upTo(8 + (content.size() + 7) / 8 * 8)
            .text;
    }

    std::string matrix(uint32_t flags, uint32_t rows, uint32_t columns, const std::string& name,
                       const std::string& content) const {
        return element(14, element(6, Bytes{bigEndian}.words({flags, 0}).text) +
                               element(5, Bytes{bigEndian}.words({rows, columns}).text) + element(1, name) +
                               content);
    }

    std::string vector(const std::string& name, std::initializer_list<double> values) const {
        return matrix(6, 1, uint32_t(values.size()), name, element(9, doubles(values, bigEndian)));
    }

    /// With fields whose names have one letter.
    std::string structure(const std::string& name, const std::string& letters,
                          const std::string& fields) const {
        return matrix(2, 1, 1, name,
                      element(5, Bytes{bigEndian}.words({1}).text) + element(1, letters) + fields);
    }
};

std::string compressed(const std::string& element) {
    const std::string stream = qCompress(QByteArray::fromStdString(element)).mid(4).toStdString();
    return Bytes().words({15}).size(stream).add(stream).text;
}

std::string hdf5File(bool chunked) {
    const QTemporaryDir folder;
    QFile path(folder.filePath("file"));
    const hid_t file = H5Fcreate(qUtf8Printable(path.fileName()), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t group = H5Gcreate2(file, "run", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_hard(file, "run", group, "itself", H5P_DEFAULT, H5P_DEFAULT);
    const hsize_t shape[] = {2, 3};
    const hid_t space = H5Screate_simple(2, shape, nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (chunked) {
        H5Pset_chunk(creation, 2, shape);
        H5Pset_deflate(creation, 6);
    }
    const hid_t dataset = H5Dcreate2(group, "x", H5T_STD_I16BE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    const int values[] = {1, 2, 3, -4, -5, -6};
    H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    const hid_t scalar = H5Screate(H5S_SCALAR);
    const auto attach = [&](hid_t object, const char* name, double value) {
        const hid_t attribute = H5Acreate2(object, name, H5T_NATIVE_DOUBLE, scalar, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, H5T_NATIVE_DOUBLE, &value);
        H5Aclose(attribute);
    };
    attach(file, "sample_rate", 1);
    attach(group, "XInc", 0.002);
    attach(group, "YInc", 0.5);
    attach(group, "YOrg", 10);
    for (const hid_t id : {scalar, dataset, creation, space, group, file})
        H5Idec_ref(id);
    return path.open(QFile::ReadOnly) ? path.readAll().toStdString() : "";
}

using Attributes = std::vector<std::pair<const char*, std::vector<int>>>;

/// 2, -6, -32767 and 8, with attributes of integers.
std::string hdf5With(const Attributes& attributes, std::optional<int> fill = {}) {
    const QTemporaryDir folder;
    QFile path(folder.filePath("file"));
    const hid_t file = H5Fcreate(qUtf8Printable(path.fileName()), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const int values[] = {2, -6, -32767, 8};
    const hsize_t length = std::size(values);
    const hid_t space = H5Screate_simple(1, &length, nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (fill)
        H5Pset_fill_value(creation, H5T_NATIVE_INT, &*fill);
    const hid_t dataset = H5Dcreate2(file, "x", H5T_STD_I16LE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    for (const auto& [name, numbers] : attributes) {
        const hsize_t count = numbers.size();
        const hid_t own = H5Screate_simple(1, &count, nullptr);
        const hid_t attribute = H5Acreate2(dataset, name, H5T_NATIVE_INT, own, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, H5T_NATIVE_INT, numbers.data());
        H5Aclose(attribute);
        H5Sclose(own);
    }
    for (const hid_t id : {dataset, creation, space, file})
        H5Idec_ref(id);
    return path.open(QFile::ReadOnly) ? path.readAll().toStdString() : "";
}

/// With a name that is marked as UTF-8, which libarchive would write only in such a locale.
std::string npzWithUmlaut() {
    std::string bytes =
        archiveOf({{"Dr??ck.npy", npyFile("'<f8'", "(3,)", doubles({1, 5, 2}))}}, "compression=deflate");
    for (int copy = 0; copy < 2; ++copy)
        bytes.replace(bytes.find("Dr??"), 4, "Dr\u00fc");
    bytes[7] |= 8;
    bytes[bytes.find("PK\1\2") + 9] |= 8;
    return bytes;
}

void addNumpy(std::vector<Sample>& samples) {
    samples.push_back({"umlaut.npz", npzWithUmlaut(), "Dr\u00fcck: 1 5 2"});
    const std::string six = doubles({1, 5, 2, 4, 9, 3});
    const int64_t start = 1'700'000'000'000'000'001;
    Bytes records;
    for (const int64_t row : {0, 1, 2})
        records.put({start + 125 * row}).put({float(row)});
    const Members members{{"x.npy", npyFile("'<f8'", "(3,)", doubles({1, 5, 2}))},
                          {"Fs.npy", npyFile("'<i2'", "()", Bytes().put<int16_t>({250}).text)},
                          {"unit.npy", npyFile("'<U1'", "()", Bytes().words({'V'}).text)}};
    const Members sigmf{{"a/a.sigmf-meta", R"({"global": {"core:datatype": "ri8", "core:sample_rate": 5}})"},
                        {"a/a.sigmf-data", "\x40\xe0"}};
    samples.insert(
        samples.end(),
        {{"rows.npy", npyFile("'<f8'", "(3, 2)", six), "Column 0: 1 2 9; Column 1: 5 4 3"},
         {"wide.npy", npyFile("'<f8'", "(2, 3)", six), "Column 0: 1 5 2; Column 1: 4 9 3"},
         {"fortran.npy", npyFile("'<f8'", "(3, 2)", six, true), "Column 0: 1 5 2; Column 1: 4 9 3"},
         {"complex.npy", npyFile("'>c16'", "(2,)", doubles({1, 2, 3, 4}, true)), "Channel 0: 1 2 3 4"},
         {"half.npy", npyFile("'<f2'", "(2,)", Bytes().put<uint16_t>({0x3c00, 0xc100}).text),
          "Channel 0: 1 -2.5"},
         {"records.npy", npyFile("[('at', '<M8[ns]'), ('v', '<f4')]", "(3,)", records.text),
          "v 8000000 Hz: 0 1 2"},
         {"cut.npy", npyFile("'<f8'", "(99999999999,)", six), "Channel 0: 1 5 2 4 9 3", "cut short"},
         {"stored.npz", archiveOf(members, "compression=store"), "x [V] 250 Hz: 1 5 2"},
         {"deflated.npz", archiveOf(members, "compression=deflate"), "x [V] 250 Hz: 1 5 2"},
         {"archive.sigmf", archiveOf(sigmf, nullptr), "Channel 0 5 Hz: 0.5 -0.25"}});
}

void addRatesWithUnits(std::vector<Sample>& samples) {
    const auto text = [](const std::string& letters) {
        return npyFile("'|S" + std::to_string(letters.size()) + "'", "()", letters);
    };
    const auto number = [](double value) { return npyFile("'<f8'", "()", doubles({value})); };
    const std::pair<const char*, Members> spellings[] = {
        {"text", {{"fs.npy", text("0.25 kHz")}}},
        {"unit beside", {{"dt.npy", number(4)}, {"dt_unit.npy", text("ms")}}},
        {"unit twice", {{"dt_ms.npy", number(4)}, {"time_unit.npy", text("ms")}}},
        {"timedelta", {{"dt.npy", npyFile("'<m8[ms]'", "()", Bytes().put<int64_t>({4}).text)}}},
        {"multiple", {{"t.npy", npyFile("'<m8[4ms]'", "(3,)", Bytes().put<int64_t>({0, 1, 2}).text)}}},
        {"default increment",
         {{"wf_increment.npy", number(1)}, {"t.npy", npyFile("'<f8'", "(3,)", doubles({0, 0.004, 0.008}))}}}};
    const std::pair<std::string, std::string> signal{"x.npy", npyFile("'<f8'", "(3,)", doubles({1, 5, 2}))};
    for (auto [name, members] : spellings) {
        members.push_back(signal);
        samples.push_back(
            {std::string(name) + ".npz", archiveOf(members, "compression=store"), "x 250 Hz: 1 5 2"});
    }
    const Members days{
        signal, {"t.npy", npyFile("'<f8'", "(3,)", doubles({739316, 739316 + 1 / 24.0, 739316 + 2 / 24.0}))}};
    samples.push_back(
        {"datenum.npz", archiveOf(days, "compression=store"), "x 0.0002777778 Hz: 1 5 2", "MATLAB's days"});
}

void addMatlab(std::vector<Sample>& samples) {
    for (const bool bigEndian : {false, true}) {
        const MatWriter mat{bigEndian};
        const std::string complex = mat.matrix(
            0x806, 2, 1, "z", mat.element(2, "\1\2") + mat.element(9, doubles({0.5, -3}, bigEndian)));
        samples.push_back({bigEndian ? "big.mat" : "little.mat", mat.file(complex + mat.vector("dt", {0.25})),
                           "z 4 Hz: 1 0.5 2 -3"});
    }
    const MatWriter mat;
    const std::string matrix = mat.matrix(6, 3, 2, "m", mat.element(9, doubles({1, 5, 2, 4, 9, 3})));
    const std::string timed =
        mat.structure("s", "ty", mat.vector("", {0, 0.1, 0.2}) + mat.vector("", {7, 9, 8}));
    const std::string cell = mat.matrix(1, 1, 1, "c", mat.vector("", {3, 1}));
    const std::string level4 = Bytes()
                                   .words({10, 2, 1, 0, 2})
                                   .add("A")
                                   .upTo(22)
                                   .put({1.5F, -2.0F})
                                   .words({0, 1, 1, 0, 10})
                                   .add("Tinterval")
                                   .upTo(60)
                                   .put({0.5})
                                   .text;
    samples.insert(samples.end(), {{"packed.mat", mat.file(compressed(matrix) + compressed(cell)),
                                    "m[0]: 1 5 2; m[1]: 4 9 3; c{1}: 3 1"},
                                   {"timed.mat", mat.file(timed), "s/y 10 Hz: 7 9 8"},
                                   {"cut.mat", mat.file(matrix.substr(0, matrix.size() - 12)),
                                    "m[0]: 1 5 2; m[1]: 4", "cut short"},
                                   {"level4.mat", level4, "A 2 Hz: 1.5 -2"}});
}

} // namespace

std::string npyFile(const std::string& type, const std::string& shape, const std::string& data,
                    bool fortran) {
    const std::string header = "{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") +
                               ", 'shape': " + shape + ", }\n";
    return Bytes().add("\x93NUMPY\1").upTo(8).put({uint16_t(header.size())}).add(header).add(data).text;
}

std::string nestedMatFile(int depth) {
    const MatWriter mat;
    std::string variable = mat.vector("", {1, 2});
    for (int level = 0; level <= depth; ++level)
        variable = mat.structure(level == depth ? "s" : "", "a", variable);
    return mat.file(variable);
}

std::string hdf5Ramp(int64_t length, Hdf5Layout layout, bool matlab) {
    const QTemporaryDir folder;
    QFile path(folder.filePath("file"));
    const hid_t fileCreation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_userblock(fileCreation, matlab ? 512 : 0);
    const hid_t file = H5Fcreate(qUtf8Printable(path.fileName()), H5F_ACC_TRUNC, fileCreation, H5P_DEFAULT);
    const hsize_t shape[] = {hsize_t(length)};
    const hsize_t chunk[] = {500};
    const hid_t space = H5Screate_simple(1, shape, nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (layout != Hdf5Layout::Plain)
        H5Pset_chunk(creation, 1, chunk);
    if (layout == Hdf5Layout::Deflated)
        H5Pset_deflate(creation, 1);
    const hid_t dataset = H5Dcreate2(file, "x", H5T_IEEE_F32LE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    std::vector<float> values(shape[0]);
    std::iota(values.begin(), values.end(), 1.0F);
    H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    for (const hid_t id : {dataset, creation, space, file, fileCreation})
        H5Idec_ref(id);
    std::string bytes = path.open(QFile::ReadOnly) ? path.readAll().toStdString() : "";
    return matlab ? bytes.replace(0, 6, "MATLAB") : bytes;
}

std::vector<Sample> arraySamples() {
    const std::string scaled = "run/x[0] 500 Hz: 10.5 11 11.5; run/x[1] 500 Hz: 8 7.5 7";
    std::vector<Sample> samples{
        {"plain.h5", hdf5File(false), scaled},
        {"chunked.h5", hdf5File(true), scaled},
        {"fill.h5", hdf5With({{"_FillValue", {-6}}, {"scale_factor", {2}}, {"add_offset", {1}}}),
         "x: 5 nan -65533 17"},
        {"missing values.h5", hdf5With({{"missing_value", {-6, 8}}}), "x: 2 nan -32767 nan"},
        {"valid range.h5", hdf5With({{"valid_range", {-6, 7}}}), "x: 2 -6 nan nan"},
        {"never written.h5", hdf5With({}, -32767), "x: 2 -6 nan 8"},
        {"another fill.h5", hdf5With({}, 2), "x: 2 -6 -32767 8"},
        {"offset alone.h5", hdf5With({{"add_offset", {10}}}), "x: 12 4 -32757 18"},
        {"conversion.h5", hdf5With({{"conversion", {3}}, {"offset", {1}}}), "x: 7 -17 -98300 25"},
        {"unknown scale.h5", hdf5With({{"scale", {3}}}), "x: 2 -6 -32767 8", "may be off"}};
    addNumpy(samples);
    addRatesWithUnits(samples);
    addMatlab(samples);
    return samples;
}

} // namespace sidelobe::testing
