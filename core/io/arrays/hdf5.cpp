#include "core/io/arrays/hdf5_dataset.h"
#include "core/io/arrays/hdf5_dimensions.h"
#include "core/io/readers.h"
#include "core/io/support/limits.h"

#include <QString>

#include <algorithm>
#include <functional>
#include <set>

namespace sidelobe::io {
namespace {

/// Reads a whole attribute or dataset as the given type.
using ValueReader = std::function<herr_t(hid_t memoryType, void* out)>;

std::string readText(hid_t type, const ValueReader& read) {
    const Hdf5Id memoryType(H5Tcopy(type));
    if (H5Tis_variable_str(type) > 0) {
        char* text = nullptr;
        read(memoryType, static_cast<void*>(&text));
        const std::unique_ptr<char, decltype(&H5free_memory)> owner(text, H5free_memory);
        return text ? text : "";
    }
    constexpr size_t longest = 1 << 16;
    std::string text(std::min(H5Tget_size(type), longest) + 1, '\0');
    if (text.size() <= longest)
        read(memoryType, text.data());
    return text.substr(0, text.find('\0'));
}

/// Those that are a few numbers or one string.
std::vector<Setting> attributesOf(hid_t object, const std::string& scope) {
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
        auto& found = *static_cast<std::vector<std::string>*>(list);
        found.emplace_back(name);
        return std::ssize(found) > limits::objects;
    };
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names);
    std::vector<Setting> settings;
    for (const std::string& name : names) {
        const Hdf5Id attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
        const Hdf5Id type(H5Aget_type(attribute));
        const ValueReader read = [&](hid_t memoryType, void* out) {
            return H5Aread(attribute, memoryType, out);
        };
        const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
        if (count < 1 || count > hssize_t(Setting::mostNumbers))
            continue;
        const H5T_class_t kind = H5Tget_class(type);
        std::vector<double> numbers(static_cast<size_t>(count));
        if (kind == H5T_STRING && count == 1)
            settings.push_back({scope, name, std::nullopt, readText(type, read)});
        else if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && read(H5T_NATIVE_DOUBLE, numbers.data()) >= 0)
            settings.push_back({scope, name, count == 1 ? std::optional(numbers[0]) : std::nullopt, "",
                                numbers, kind == H5T_INTEGER});
    }
    return settings;
}

class Hdf5Reader {
public:
    Hdf5Reader(Input& input, Hdf5Extent extent, Container& container)
        : input_(input), extent_(extent), container_(container), matlab_(input.head.starts_with("MATLAB")) {}

    void read(hid_t object, const std::string& path, int depth) {
        container_.countObject();
        if (depth > limits::nesting)
            throw input_.error("has groups that nest deeper than the limit of {}.", limits::nesting);
        std::string matlabClass;
        Array array{.path = path, .reversed = matlab_};
        for (Setting& attribute : attributesOf(object, path)) {
            if (attribute.name == "MATLAB_empty" ||
                attribute.text.starts_with("This is a netCDF dimension but not a netCDF variable"))
                return;
            array.isAxis |= attribute.name == "CLASS" && attribute.text == "DIMENSION_SCALE";
            // NWB has time along the first axis.
            if (attribute.name == "conversion" && path.ends_with("/data"))
                array.timeAxis = 0;
            if (attribute.name == "MATLAB_sparse" || attribute.name == "MATLAB_object_decode")
                return container_.leaveOut(path, "a sparse matrix or a MATLAB object");
            if (attribute.name == "MATLAB_class")
                matlabClass = attribute.text;
            else
                container_.add(std::move(attribute));
        }
        if (H5Iget_type(object) == H5I_DATASET)
            readDataset(object, std::move(array), matlabClass, depth);
        else if (H5Iget_type(object) == H5I_GROUP)
            readGroup(object, path, depth);
    }

private:
    /// Links to other places and other files are not followed.
    void readGroup(hid_t group, const std::string& path, int depth) {
        // A group may be linked in several places, even within itself.
        unsigned long identity[2] = {};
        if (H5G_stat_t status{}; H5Gget_objinfo(group, ".", false, &status) >= 0)
            std::ranges::copy(status.objno, identity);
        if (!visited_.emplace(identity[0], identity[1]).second)
            return;
        std::vector<std::string> names;
        const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
            auto& found = *static_cast<std::vector<std::string>*>(list);
            if (link->type == H5L_TYPE_HARD)
                found.emplace_back(name);
            return std::ssize(found) > limits::objects;
        };
        if (H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) < 0)
            container_.leaveOut(path + "/", "a damaged group");
        for (const std::string& name : names) {
            if (matlab_ && name.starts_with('#'))
                continue;
            const std::string childPath = path.empty() ? name : fmt::format("{}/{}", path, name);
            const Hdf5Id child(H5Oopen(group, name.c_str(), H5P_DEFAULT));
            if (child < 0)
                container_.leaveOut(childPath, "damaged");
            else
                read(child, childPath, depth + 1);
        }
    }

    void readDataset(hid_t dataset, Array array, const std::string& matlabClass, int depth) {
        const std::string& path = array.path;
        const Hdf5Id type(H5Dget_type(dataset));
        const int64_t count = elementCount(shapeOf(Hdf5Id(H5Dget_space(dataset))));
        const ValueReader readAll = [&](hid_t memoryType, void* out) {
            return H5Dread(dataset, memoryType, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
        };
        const Hdf5Id creation(H5Dget_create_plist(dataset));
        const bool inThisFile =
            H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
        constexpr int64_t longestText = 256;
        if (matlabClass == "char") {
            std::u16string letters(size_t(std::min(count, longestText)), u'\0');
            if (inThisFile && count > 0 && count <= longestText &&
                readAll(H5T_NATIVE_UINT16, letters.data()) >= 0)
                container_.addText(path, QString::fromStdU16String(letters).toStdString());
        } else if (H5Tget_class(type) == H5T_STRING) {
            if (inThisFile && count == 1)
                container_.addText(path, readText(type, readAll));
        } else if (matlab_ && inThisFile && H5Tequal(type, H5T_STD_REF_OBJ) > 0) {
            // A cell array refers to its contents.
            std::vector<hobj_ref_t> references(size_t(std::min(count, limits::objects)));
            if (count == 0 || count > limits::objects || readAll(H5T_STD_REF_OBJ, references.data()) < 0)
                return container_.leaveOut(path, "too many cells, or damaged");
            for (size_t index = 0; index < references.size(); ++index)
                read(Hdf5Id(H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, &references[index])),
                     fmt::format("{}{{{}}}", path, index + 1), depth + 1);
        } else {
            dimensions_.describe(dataset, array);
            addNumbers(input_, extent_, dataset, array, container_);
        }
    }

    Input& input_;
    Hdf5Extent extent_;
    Container& container_;
    bool matlab_;
    Hdf5Dimensions dimensions_;
    std::set<std::pair<unsigned long, unsigned long>> visited_;
};

Hdf5Extent extentOf(hid_t file, int64_t fileBytes) {
    hsize_t declaredBytes = 0;
    hsize_t userBlockBytes = 0;
    H5Fget_filesize(file, &declaredBytes);
    H5Pget_userblock(Hdf5Id(H5Fget_create_plist(file)), &userBlockBytes);
    return {declaredBytes > hsize_t(fileBytes), userBlockBytes};
}

std::string innermostError() {
    std::string description = "no reason given";
    const auto keepFirst = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
        *static_cast<std::string*>(text) = error->desc ? error->desc : "";
        return 1;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepFirst, &description);
    return description;
}

} // namespace

bool isHdf5(const Input& input) {
    // The signature may follow a user block, such as MATLAB's header.
    for (int64_t offset = 0; offset < input.size; offset = std::max<int64_t>(512, 2 * offset))
        if (bytesAt(input.file, offset, 8) == "\x89HDF\r\n\x1a\n")
            return true;
    return false;
}

Recording readHdf5(Input& input) {
    Container container(input);
    {
        const ForeignCode foreign(input);
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
        // Locks fail on many network shares, and would get in a recorder's way.
        H5Pset_file_locking(access, false, true);
        // The library refuses a file that is cut short, unless this property of its h5clear tool is set.
        hbool_t skip = true;
        H5Pset(access, "skip_eof_check", &skip);
        const Hdf5Id file(H5Fopen(toUtf8(absolutePath(input.path)).c_str(), H5F_ACC_RDONLY, access));
        if (file < 0)
            throw input.error("is cut short, damaged or still being written. HDF5 says: {}.",
                              innermostError());
        const Hdf5Extent extent = extentOf(file, input.size);
        if (extent.cutShort)
            container.warnings.emplace_back("The file is cut short. What it holds was read.");
        Hdf5Reader(input, extent, container).read(Hdf5Id(H5Gopen2(file, "/", H5P_DEFAULT)), "", 0);
    }
    return container.finish(input.head.starts_with("MATLAB") ? "MATLAB v7.3" : "HDF5");
}

} // namespace sidelobe::io
