#include "core/io/mdf/groups.h"
#include "core/io/support/columns.h"
#include "core/io/support/sources.h"

#include <QFloat16>

#include <cmath>

namespace sidelobe::io::mdf {
namespace {

/// Such a field is stored as it is, and its source applies the conversion.
bool isScaledLater(const Field& field) {
    const Conversion& conversion = *field.conversion;
    return !conversion.convert && std::isnormal(conversion.slope) &&
           std::isfinite(conversion.intercept / conversion.slope);
}

double numberIn(const char* record, const Field& field) {
    const int bytes = (field.bitOffset + field.bitCount + 7) / 8;
    uint64_t bits = 0;
    std::memcpy(&bits, record + field.byteOffset, size_t(bytes));
    if (field.bigEndian)
        bits = numberAt<uint64_t>(&bits, true) >> (64 - 8 * bytes);
    const int spare = 64 - field.bitCount;
    bits = bits >> field.bitOffset << spare;
    if (field.kind == Field::Kind::Signed)
        return double(int64_t(bits) >> spare);
    bits >>= spare;
    if (field.kind == Field::Kind::Unsigned)
        return double(bits);
    if (field.bitCount == 64)
        return std::bit_cast<double>(bits);
    return field.bitCount == 32 ? std::bit_cast<float>(uint32_t(bits))
                                : float(std::bit_cast<qfloat16>(uint16_t(bits)));
}

/// Sorts the records by their groups, and takes them apart whenever enough have come together.
class RecordReader {
public:
    RecordReader(Blocks& blocks, DataGroup& dataGroup)
        : writer_(blocks.input), idBytes_(size_t(dataGroup.idBytes)), trustsCounts_(!blocks.isUnfinished()) {
        size_t fieldCount = 0;
        for (Group& group : dataGroup.groups) {
            byId_.try_emplace(idBytes_ == 0 ? 0 : group.recordId, Pending{&group});
            fieldCount += group.fields.size();
            for (Field& field : group.fields) {
                const bool single = isScaledLater(field) && field.kind != Field::Kind::RecordIndex &&
                                    field.bitCount <= (field.kind == Field::Kind::Float ? 32 : 24);
                field.channel.source = writer_.start({single ? NumberType::F32 : NumberType::F64});
                if (isScaledLater(field))
                    setLinearScale(field.channel.source, field.conversion->slope,
                                   field.conversion->intercept);
            }
        }
        batchBytes_ = size_t(batchBytesFor(fieldCount));
    }

    /// A record had a number that no group has, so nothing after it can be found.
    bool lost = false;

    void add(std::string_view bytes) {
        const size_t skipped = std::min(bytes.size(), toSkip_);
        toSkip_ -= skipped;
        if (lost)
            return;
        rest_ += bytes.substr(skipped);
        std::string_view rest = rest_;
        while (toSkip_ == 0 && takeRecord(rest)) {
        }
        rest_.erase(0, rest_.size() - rest.size());
    }

    void finish() {
        storeAll();
        writer_.flush();
    }

private:
    struct Pending {
        Group* group = nullptr;
        std::string records;
    };

    bool takeRecord(std::string_view& rest) {
        if (rest.size() < std::max<size_t>(1, idBytes_))
            return false;
        uint64_t id = 0;
        rest.copy(reinterpret_cast<char*>(&id), idBytes_);
        const auto found = byId_.find(id);
        lost = found == byId_.end();
        if (lost || (found->second.group->variableLength && rest.size() < idBytes_ + 4))
            return false;
        Pending& pending = found->second;
        Group& group = *pending.group;
        const size_t bytes =
            idBytes_ + (group.variableLength ? 4 + size_t(numberAt<uint32_t>(&rest[idBytes_]))
                                             : size_t(group.recordBytes));
        if (group.fields.empty()) {
            toSkip_ = bytes - std::min(bytes, rest.size());
            rest.remove_prefix(bytes - toSkip_);
            lost = bytes == 0;
            return !lost;
        }
        if (rest.size() < bytes)
            return false;
        if (!trustsCounts_ || group.recordCount < group.declaredCount) {
            pending.records += rest.substr(idBytes_, bytes - idBytes_);
            ++group.recordCount;
            pendingBytes_ += bytes;
        }
        rest.remove_prefix(bytes);
        if (pendingBytes_ >= batchBytes_)
            storeAll();
        return true;
    }

    void storeAll() {
        for (auto& [id, pending] : byId_) {
            for (Field& field : pending.group->fields)
                store(pending.records, *pending.group, field);
            std::string().swap(pending.records);
        }
        pendingBytes_ = 0;
    }

    void store(std::string_view records, const Group& group, Field& field) {
        constexpr int64_t step = 1 << 14;
        const int64_t count = std::ssize(records) / group.recordBytes;
        const bool converted = !isScaledLater(field);
        for (int64_t first = 0; first < count; first += step) {
            values_.clear();
            for (int64_t index = first; index < std::min(count, first + step); ++index) {
                const char* record = records.data() + index * group.recordBytes;
                const double number = field.kind == Field::Kind::RecordIndex
                                          ? double(group.recordCount - count + index)
                                          : numberIn(record, field);
                const bool invalid =
                    field.invalidBit && (record[*field.invalidBit / 8] >> *field.invalidBit % 8 & 1) != 0;
                values_.push_back(invalid ? NAN : converted ? (*field.conversion)(number) : number);
            }
            writer_.add(field.channel.source, values_);
        }
    }

    ColumnWriter writer_;
    size_t idBytes_;
    bool trustsCounts_;
    size_t batchBytes_ = 0;
    std::map<uint64_t, Pending> byId_;
    size_t pendingBytes_ = 0;
    std::string rest_; ///< the start of a record
    size_t toSkip_ = 0;
    std::vector<double> values_;
};

} // namespace

void readRecords(Blocks& blocks, DataGroup& dataGroup, Recording& recording) {
    if (dataGroup.idBytes == 0 && dataGroup.groups.size() > 1)
        throw blocks.input.error("is damaged: several groups share records that have no numbers.");
    RecordReader reader(blocks, dataGroup);
    const bool whole = blocks.readData(dataGroup.data, [&](std::string_view bytes) { reader.add(bytes); });
    reader.finish();
    const auto isShort = [](const Group& group) {
        return !group.fields.empty() && group.recordCount < group.declaredCount;
    };
    if (!whole || reader.lost || std::ranges::any_of(dataGroup.groups, isShort))
        recording.warnings.emplace_back(
            "The file is cut short or damaged. The records before that were read.");
}

} // namespace sidelobe::io::mdf
