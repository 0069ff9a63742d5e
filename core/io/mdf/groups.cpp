#include "core/io/mdf/groups.h"

#include "core/io/support/limits.h"

namespace sidelobe::io::mdf {
namespace {

enum ChannelType : uint8_t {
    Fixed,
    VariableLength,
    Master,
    VirtualMaster,
    Synchronisation,
    LongestLength,
    Virtual
};

/// Such as CAN_DataFrame and LIN_Frame, which the standard on bus logging names.
bool isBusFrame(std::string_view name) {
    name = name.substr(0, name.find('.'));
    return name.ends_with("Frame") &&
           std::ranges::any_of(std::array{"CAN_", "LIN_", "FLX_", "ETH_", "MOST_"},
                               [&](const char* bus) { return name.starts_with(bus); });
}

class ContentsReader {
public:
    explicit ContentsReader(Blocks& blocks) : blocks_(blocks), conversions_(blocks) {}

    Contents read(const Block& header) {
        blocks_.forEach(header.link(0), "DG", [&](const Block& block) {
            countObject();
            DataGroup dataGroup{blocks_.field<uint8_t>(block, 0), block.link(2)};
            if (dataGroup.idBytes > 8)
                throw blocks_.input.error("is damaged: its records' numbers have {} bytes.",
                                          dataGroup.idBytes);
            blocks_.forEach(block.link(1), "CG",
                            [&](const Block& own) { dataGroup.groups.push_back(readGroup(own)); });
            contents_.dataGroups.push_back(std::move(dataGroup));
        });
        return std::move(contents_);
    }

private:
    void countObject() {
        if (++objectCount_ > limits::objects)
            throw blocks_.input.error("has more groups and channels than the limit of {}.", limits::objects);
    }

    Group readGroup(const Block& block) {
        countObject();
        const auto flags = blocks_.field<uint16_t>(block, 16);
        dataBytes_ = blocks_.field<uint32_t>(block, 24);
        Group group{.name = blocks_.textAt(block.link(2)),
                    .place = block.offset - 24 - 8 * std::ssize(block.links),
                    .timedLike = (flags & 8) != 0 ? block.link(6) : 0,
                    .recordId = blocks_.field<uint64_t>(block, 0),
                    .declaredCount =
                        int64_t(std::min<uint64_t>(blocks_.field<uint64_t>(block, 8), INT64_MAX)),
                    .recordBytes = dataBytes_ + blocks_.field<uint32_t>(block, 28),
                    .variableLength = (flags & 1) != 0};
        if (group.variableLength || (group.declaredCount == 0 && !blocks_.isUnfinished()))
            return group;
        readChannels(block.link(1), 0, group);
        const auto isSignal = [](const Field& field) { return !field.isTime; };
        if (group.recordBytes > limits::lineBytes && std::ranges::any_of(group.fields, isSignal))
            throw blocks_.input.error("has records of more than the limit of 1 MiB each.");
        if (group.recordBytes > limits::lineBytes || group.recordBytes == 0)
            group.fields.clear();
        return group;
    }

    void readChannels(int64_t first, int depth, Group& group) {
        if (depth > limits::nesting)
            throw blocks_.input.error("has structures that nest deeper than the limit of {}.",
                                      limits::nesting);
        blocks_.forEach(first, "CN", [&](const Block& block) {
            countObject();
            const std::string name = blocks_.textAt(block.link(2));
            if (isBusFrame(name)) {
                contents_.busFrames.push_back(name);
                return;
            }
            const Block parts = blocks_.at(block.link(1));
            if (parts.kind == "CN")
                return readChannels(block.link(1), depth + 1, group);
            if (auto field = readField(block, name, group))
                addElements(*field, parts, group);
        });
    }

    bool fitsRecord(const Field& field, const Group& group) const {
        const int bits = field.bitOffset + field.bitCount;
        const bool sized = field.kind != Field::Kind::Float || field.bitCount == 16 || field.bitCount == 32 ||
                           field.bitCount == 64;
        return field.invalidBit.value_or(0) / 8 < std::max<int64_t>(1, group.recordBytes) &&
               (field.kind == Field::Kind::RecordIndex ||
                (sized && field.bitCount > 0 && bits <= 64 && field.byteOffset >= 0 &&
                 field.byteOffset + (bits + 7) / 8 <= dataBytes_));
    }

    std::optional<Field> readField(const Block& block, const std::string& name, const Group& group) {
        constexpr uint32_t allInvalid = 1;
        constexpr uint32_t hasInvalidBit = 2;
        constexpr uint8_t lastNumberType = 5;
        constexpr uint8_t firstComplexType = 15;
        const auto type = blocks_.field<uint8_t>(block, 0);
        const auto dataType = blocks_.field<uint8_t>(block, 2);
        const auto flags = blocks_.field<uint32_t>(block, 12);
        const bool isVirtual = type == VirtualMaster || type == Virtual;
        if (!isVirtual && (dataType > lastNumberType || type == VariableLength)) {
            (dataType < firstComplexType && dataType > lastNumberType ? contents_.texts
                                                                      : contents_.unreadable)
                .push_back(name);
            return std::nullopt;
        }
        const bool master = type == Master || type == VirtualMaster;
        const bool overTime = blocks_.field<uint8_t>(block, 1) <= 1;
        Field field{.channel = {name, blocks_.textAt(block.link(6))},
                    .kind = isVirtual ? Field::Kind::RecordIndex : Field::Kind(dataType / 2),
                    .bigEndian = dataType % 2 == 1,
                    .byteOffset = blocks_.field<uint32_t>(block, 4),
                    .bitOffset = blocks_.field<uint8_t>(block, 3),
                    .bitCount = int(std::min(blocks_.field<uint32_t>(block, 8), 1000U)),
                    .isTime = master && overTime,
                    .isAxis = master && !overTime};
        if ((flags & hasInvalidBit) != 0 && group.recordBytes > dataBytes_)
            field.invalidBit = 8 * dataBytes_ + blocks_.field<uint32_t>(block, 16);
        if ((flags & allInvalid) != 0) {
            contents_.unreadable.push_back(name);
            return std::nullopt;
        }
        field.conversion = conversions_.at(block.link(4), field.kind != Field::Kind::Float);
        if (block.link(6) == 0)
            field.channel.unit = field.conversion->unit;
        if (field.conversion->states)
            field.channel.unit.clear();
        return field;
    }

    /// Each element of an array is a channel.
    void addElements(const Field& first, const Block& array, Group& group) {
        constexpr double mostElements = 1024;
        const bool isArray = array.kind == "CA";
        double count = 1;
        for (int axis = 0;
             isArray && axis < std::min<int>(blocks_.field<uint16_t>(array, 2), limits::nesting); ++axis)
            count = std::min(2 * mostElements, count * double(blocks_.field<uint64_t>(array, 16 + 8 * axis)));
        // Other arrays are nested, change their size, or have their elements in other groups.
        const bool plain = !isArray || (array.link(0) == 0 && blocks_.field<uint8_t>(array, 1) == 0 &&
                                        blocks_.field<uint32_t>(array, 4) % 2 == 0 && count <= mostElements);
        for (int index = 0; index < int(count); ++index) {
            Field field = first;
            if (isArray) {
                field.channel.name += fmt::format("[{}]", index);
                field.byteOffset += int64_t(index) * blocks_.field<int32_t>(array, 8);
                if (field.invalidBit)
                    *field.invalidBit += int64_t(index) * blocks_.field<uint32_t>(array, 12);
            }
            if (!plain || !fitsRecord(field, group)) {
                contents_.unreadable.push_back(first.channel.name);
                return;
            }
            channelCount_ += !field.isTime;
            blocks_.input.checkChannelCount(channelCount_);
            countObject();
            group.fields.push_back(std::move(field));
        }
    }

    Blocks& blocks_;
    Conversions conversions_;
    Contents contents_;
    int64_t dataBytes_ = 0; ///< of the current group's records, without their invalidation bits
    int64_t objectCount_ = 0;
    int64_t channelCount_ = 0;
};

} // namespace

Contents readContents(Blocks& blocks, const Block& header) {
    return ContentsReader(blocks).read(header);
}

} // namespace sidelobe::io::mdf
