#include "core/io/arrays/hdf5_dataset.h"

#include "core/base/text.h"
#include "core/io/arrays/conventions.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

/// The numbers in an element: one with no name, or the members of a record.
struct Component {
    std::string name;
    Encoding encoding;
    size_t offset = 0;
    bool plain = true; ///< false if only the library can decode it, into `encoding`
    size_t count = 1;  ///< more if it is itself an array
};

std::optional<Component> numberField(hid_t type) {
    using enum NumberType;
    if (H5Tget_class(type) == H5T_ENUM)
        return numberField(Hdf5Id(H5Tget_super(type)));
    if (H5Tget_class(type) == H5T_ARRAY) {
        const Hdf5Id element(H5Tget_super(type));
        auto field = numberField(element);
        if (!field || !field->plain)
            return std::nullopt;
        field->count *= H5Tget_size(type) / std::max<size_t>(1, H5Tget_size(element));
        return field;
    }
    if (H5Tget_class(type) != H5T_INTEGER && H5Tget_class(type) != H5T_FLOAT)
        return std::nullopt;
    const std::tuple<NumberType, hid_t, hid_t> known[] = {
        {U8, H5T_STD_U8LE, H5T_STD_U8BE},      {I8, H5T_STD_I8LE, H5T_STD_I8BE},
        {U16, H5T_STD_U16LE, H5T_STD_U16BE},   {I16, H5T_STD_I16LE, H5T_STD_I16BE},
        {U32, H5T_STD_U32LE, H5T_STD_U32BE},   {I32, H5T_STD_I32LE, H5T_STD_I32BE},
        {U64, H5T_STD_U64LE, H5T_STD_U64BE},   {I64, H5T_STD_I64LE, H5T_STD_I64BE},
        {F32, H5T_IEEE_F32LE, H5T_IEEE_F32BE}, {F64, H5T_IEEE_F64LE, H5T_IEEE_F64BE}};
    for (const auto& [number, little, big] : known)
        if (H5Tequal(type, little) > 0 || H5Tequal(type, big) > 0)
            return Component{.encoding = {number, H5Tequal(type, little) <= 0}};
    return Component{.encoding = {F64}, .plain = false};
}

std::vector<Component> fieldsOf(hid_t type, const std::string& path, Container& container) {
    if (const auto field = numberField(type))
        return {*field};
    std::vector<Component> fields;
    const int members = H5Tget_class(type) == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
    for (int member = 0; member < members; ++member) {
        const Hdf5Id memberType(H5Tget_member_type(type, member));
        auto field = numberField(memberType);
        const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, member),
                                                                   H5free_memory);
        if (field && name && *name != 0) {
            field->name = name.get();
            field->offset = H5Tget_member_offset(type, member);
            fields.push_back(*field);
        } else if (const H5T_class_t kind = H5Tget_class(memberType);
                   name && (kind == H5T_COMPOUND || kind == H5T_ARRAY || kind == H5T_VLEN)) {
            container.leaveOut(path + "/" + name.get(), "a record or a list within a record");
        }
    }
    return fields;
}

bool isComplex(const std::vector<Component>& fields) {
    return fields.size() == 2 && fields[0].count + fields[1].count == 2 &&
           fields[0].encoding == fields[1].encoding &&
           fields[1].offset == fields[0].offset + bytesOf(fields[0].encoding.type) &&
           isOneOf(lowerCase(fields[0].name + "+" + fields[1].name), "r+i real+imag re+im i+q");
}

/// A type in memory with just these fields, packed. Updates them to match.
hid_t packedType(hid_t fileType, std::vector<Component>& fields) {
    if (fields[0].name.empty())
        return H5Tcopy(fields[0].plain ? fileType : H5T_NATIVE_DOUBLE);
    size_t bytes = 0;
    for (Component& field : fields) {
        field.offset = bytes;
        bytes += field.count * bytesOf(field.encoding.type);
    }
    const hid_t packed = H5Tcreate(H5T_COMPOUND, bytes);
    for (const Component& field : fields) {
        const Hdf5Id own(H5Tget_member_type(fileType, H5Tget_member_index(fileType, field.name.c_str())));
        H5Tinsert(packed, field.name.c_str(), field.offset, field.plain ? hid_t(own) : H5T_NATIVE_DOUBLE);
    }
    return packed;
}

/// Only netCDF's own fill value means a missing one. Others, such as 0, may as well be samples.
std::optional<double> fillOf(hid_t creation, NumberType type) {
    H5D_fill_value_t status = H5D_FILL_VALUE_UNDEFINED;
    double fill = 0;
    const bool own = H5Pfill_value_defined(creation, &status) >= 0 && status == H5D_FILL_VALUE_USER_DEFINED &&
                     H5Pget_fill_value(creation, H5T_NATIVE_DOUBLE, &fill) >= 0;
    return own && fill == netcdfFill(type) ? std::optional(fill) : std::nullopt;
}

/// Steps to the next chunk at the same time. Returns false after the last.
bool nextChunk(std::vector<hsize_t>& corner, const std::vector<hsize_t>& chunk, const Array& array) {
    for (size_t axis = 0; axis < corner.size(); ++axis) {
        if (axis == timeAxisOf(array))
            continue;
        corner[axis] += chunk[axis];
        if (corner[axis] < hsize_t(array.shape[axis]))
            return true;
        corner[axis] = 0;
    }
    return false;
}

/// In a file that is cut short: the samples before the first chunk that is not whole.
int64_t lengthInWholeChunks(const Input& input, Hdf5Extent extent, hid_t dataset,
                            const std::vector<hsize_t>& chunk, const Array& array) {
    // The library walks its whole index for each chunk, so more would take minutes.
    constexpr int64_t mostChunks = 30'000;
    // Older versions of the library leave the user block out of a chunk's address.
    const hsize_t base = H5_VERSION_GE(1, 14, 3) ? 0 : extent.userBlockBytes;
    const size_t axis = timeAxisOf(array);
    int64_t checked = 0;
    for (std::vector<hsize_t> corner(chunk.size()); corner[axis] < hsize_t(array.shape[axis]);
         corner[axis] += chunk[axis]) {
        do {
            input.stepped();
            unsigned filters = 0;
            haddr_t address = HADDR_UNDEF;
            hsize_t bytes = 0;
            const bool found =
                H5Dget_chunk_info_by_coord(dataset, corner.data(), &filters, &address, &bytes) >= 0;
            if (!found || address == HADDR_UNDEF || base + address + bytes > hsize_t(input.size) ||
                ++checked > mostChunks)
                return int64_t(corner[axis]);
        } while (nextChunk(corner, chunk, array));
    }
    return array.shape[axis];
}

/// Copies stretches of time with all their columns, so that each compressed chunk is unpacked once.
/// Stops after `length` samples. Returns false if the library cannot read one.
bool copyIntoCache(Input& input, hid_t dataset, hid_t memoryType, int64_t chunkLength, int64_t length,
                   Array& array) {
    const std::vector<int64_t> shape = array.shape.empty() ? std::vector<int64_t>{1} : array.shape;
    const size_t axis = array.shape.empty() ? 0 : timeAxisOf(array);
    const int64_t columns = elementCount(shape) / shape[axis];
    const int64_t frameBytes = columns * array.plane.itemBytes;
    input.checkChannelCount(columns);
    input.cache.expect(double(length) * double(frameBytes));
    constexpr int64_t usualBytes = 16 << 20;
    // One read of very many tiny chunks could be taken for a hang.
    constexpr int64_t mostChunks = 1 << 14;
    int64_t step = std::clamp<int64_t>(usualBytes / frameBytes, 1, mostChunks * chunkLength);
    step = step >= chunkLength ? step - step % chunkLength : std::min(chunkLength, 4 * step);

    array.plane.path = input.cache.path();
    const Hdf5Id fileSpace(H5Dget_space(dataset));
    std::vector<hsize_t> start(shape.size());
    std::vector<hsize_t> count(shape.begin(), shape.end());
    std::vector<std::byte> block;
    for (int64_t done = 0; done < length; done += step) {
        input.control.throwIfStopped();
        start[axis] = hsize_t(done);
        count[axis] = hsize_t(std::min(step, length - done));
        block.resize(size_t(count[axis] * frameBytes));
        const Hdf5Id memorySpace(H5Screate_simple(int(count.size()), count.data(), nullptr));
        if (!array.shape.empty())
            H5Sselect_hyperslab(fileSpace, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
        if (H5Dread(dataset, memoryType, memorySpace, fileSpace, H5P_DEFAULT, block.data()) < 0)
            return false;
        array.plane.blocks.push_back({input.cache.append(block), int64_t(count[axis])});
    }
    // A lone block would be taken for the whole array.
    if (length < shape[axis])
        array.plane.blocks.push_back({input.cache.size(), 0});
    return true;
}

} // namespace

std::vector<int64_t> shapeOf(hid_t space) {
    const int rank = H5Sget_simple_extent_ndims(space);
    std::vector<hsize_t> lengths(size_t(std::max(rank, 0)));
    if (H5Sget_simple_extent_npoints(space) <= 0 ||
        H5Sget_simple_extent_dims(space, lengths.data(), nullptr) < 0 ||
        std::ranges::any_of(lengths, [](hsize_t length) { return length > INT64_MAX; }))
        return {0};
    return {lengths.begin(), lengths.end()};
}

void addNumbers(Input& input, Hdf5Extent extent, hid_t dataset, Array array, Container& container) {
    const Hdf5Id type(H5Dget_type(dataset));
    const Hdf5Id creation(H5Dget_create_plist(dataset));
    std::vector<Component> fields = fieldsOf(type, array.path, container);
    array.shape = shapeOf(Hdf5Id(H5Dget_space(dataset)));
    if (fields.empty() || elementCount(array.shape) == 0)
        return;
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creation) != 0)
        return container.leaveOut(array.path, "its data is in other files");
    std::vector<hsize_t> chunk(array.shape.size(), 1);
    if (layout == H5D_CHUNKED)
        H5Pget_chunk(creation, int(chunk.size()), chunk.data());
    const int64_t itemBytes = int64_t(H5Tget_size(type));
    if (itemBytes > limits::lineBytes ||
        elementCount(std::vector<int64_t>(chunk.begin(), chunk.end())) * itemBytes > 1 << 30)
        return container.leaveOut(array.path, "records over the limit of 1 MiB, or chunks over 1 GiB");

    const haddr_t address = H5Dget_storage_size(dataset) > 0 ? H5Dget_offset(dataset) : HADDR_UNDEF;
    if (address < haddr_t(input.size) && std::ranges::all_of(fields, &Component::plain)) {
        array.plane = {.path = input.path,
                       .itemBytes = itemBytes,
                       .blocks = {{int64_t(address), 0}},
                       .endOffset = input.size};
    } else {
        int64_t length = array.shape.empty() ? 1 : array.shape[timeAxisOf(array)];
        if (extent.cutShort && layout == H5D_CHUNKED && !chunk.empty())
            length = lengthInWholeChunks(input, extent, dataset, chunk, array);
        else if (address != HADDR_UNDEF && address + H5Dget_storage_size(dataset) > haddr_t(input.size))
            length = 0;
        if (length == 0)
            return container.leaveOut(array.path, "cut short");
        const Hdf5Id memoryType(packedType(type, fields));
        array.plane.itemBytes = std::max<int64_t>(1, int64_t(H5Tget_size(memoryType)));
        const int64_t chunkLength =
            chunk.empty() ? 1 : std::max<int64_t>(1, int64_t(chunk[timeAxisOf(array)]));
        if (!copyIntoCache(input, dataset, memoryType, chunkLength, length, array))
            return container.leaveOut(array.path,
                                      "damaged, or compressed with a filter that is not built in");
    }
    array.plane.complex = isComplex(fields);
    if (array.plane.complex)
        fields = {{"", fields[0].encoding, fields[0].offset}};
    if (fields[0].name.empty() && fields[0].count == 1 && !array.plane.complex)
        array.fill = fillOf(creation, fields[0].encoding.type);
    for (const Component& field : fields) {
        input.checkChannelCount(int64_t(field.count));
        for (size_t index = 0; index < field.count; ++index) {
            Array part = array;
            part.path += field.name.empty() ? "" : "/" + field.name;
            part.path += field.count > 1 ? fmt::format("[{}]", index) : "";
            part.plane.encoding = field.encoding;
            for (Extent& block : part.plane.blocks)
                block.byteOffset += int64_t(field.offset + index * bytesOf(field.encoding.type));
            container.add(std::move(part));
        }
    }
}

} // namespace sidelobe::io
