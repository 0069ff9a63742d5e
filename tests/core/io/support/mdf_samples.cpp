#include "tests/core/io/support/samples.h"

#include <QByteArray>

#include <array>

namespace sidelobe::testing {
namespace {

using namespace std::string_literals;

struct MdfChannel {
    std::string name;
    uint8_t type = 0;
    uint8_t dataType = 0;
    uint8_t bitOffset = 0;
    uint32_t byteOffset = 0;
    uint32_t bitCount = 8;
    uint64_t conversion = 0;
    uint64_t parts = 0;
    bool mayBeInvalid = false;
};

/// Each function adds a block, and returns its place.
class MdfWriter {
public:
    MdfWriter() { file_.upTo(256); }

    uint64_t block(const std::string& kind, const std::vector<uint64_t>& links, const std::string& fields) {
        const uint64_t place = file_.upTo((file_.text.size() + 7) / 8 * 8).text.size();
        file_.add("##" + kind)
            .words({0})
            .put<uint64_t>({24 + 8 * links.size() + fields.size(), links.size()});
        for (const uint64_t link : links)
            file_.put({link});
        file_.add(fields);
        return place;
    }

    uint64_t text(const std::string& letters) { return block("TX", {}, letters + '\0'); }

    uint64_t conversion(uint8_t kind, std::initializer_list<double> numbers,
                        std::vector<uint64_t> links = {}) {
        const auto count = uint16_t(links.size());
        links.insert(links.begin(), {0, block("MD", {}, "<CCunit><TX>m&amp;s</TX></CCunit>"), 0, 0});
        return block(
            "CC", links,
            Bytes().put({kind}).upTo(4).put({count, uint16_t(numbers.size())}).upTo(24).put(numbers).text);
    }

    /// Time is virtual, and steps by `stepSeconds`.
    uint64_t group(uint64_t next, uint64_t id, uint64_t count, std::array<uint32_t, 2> bytes,
                   double stepSeconds, std::vector<MdfChannel> list) {
        list.push_back({.name = "t", .type = 3, .conversion = conversion(1, {0, stepSeconds})});
        std::ranges::reverse(list);
        uint64_t first = 0;
        for (const MdfChannel& own : list) {
            Bytes fields;
            fields.put<uint8_t>({own.type, own.type == 3, own.dataType, own.bitOffset});
            fields.words({own.byteOffset, own.bitCount, own.mayBeInvalid ? 2U : 0U, 1});
            first = block("CN", {first, own.parts, text(own.name), 0, own.conversion, 0, 0, 0},
                          fields.upTo(72).text);
        }
        return block("CG", {next, first, 0, 0, 0, 0},
                     Bytes().put({id, count}).upTo(24).words({bytes[0], bytes[1]}).text);
    }

    uint64_t zipped(const std::string& data, uint8_t method, uint32_t columns) {
        const std::string stream = qCompress(QByteArray::fromStdString(data)).mid(4).toStdString();
        return block("DZ", {},
                     Bytes()
                         .add("DT")
                         .put({method})
                         .upTo(4)
                         .words({columns})
                         .put<uint64_t>({data.size(), stream.size()})
                         .add(stream)
                         .text);
    }

    std::string finish(uint8_t idBytes, uint64_t groups, uint64_t data, bool closed = true) {
        const uint64_t dataGroup = block("DG", {0, groups, data, 0}, Bytes().put({idBytes}).upTo(8).text);
        Bytes start{false, closed ? "MDF     4.10    " : "UnFinMF 4.10    "};
        start.upTo(28).put<uint16_t>({410}).upTo(60).put<uint16_t>({uint16_t(closed ? 0 : 5)}).upTo(64);
        start.add("##HD").words({0}).put<uint64_t>({104, 6, dataGroup});
        return file_.text.replace(0, start.text.size(), start.text);
    }

private:
    Bytes file_;
};

/// The stored numbers 1, 4, 7 and 20 under one conversion.
template <class Make>
Sample converted(const std::string& name, const std::string& summary, const Make& make,
                 const std::string& warning = {}) {
    MdfWriter w;
    const uint64_t group = w.group(0, 0, 4, {1, 0}, 1, {{.name = "a", .conversion = make(w)}});
    return {name + ".mf4", w.finish(0, group, w.block("DT", {}, "\1\4\7\24")), summary, warning};
}

void addConversions(std::vector<Sample>& samples) {
    using W = MdfWriter;
    const std::string a = "a [m&s] 1 Hz: ";
    samples.insert(samples.end(),
                   {converted("linear", a + "12 18 24 50",
                              [](W& w) {
                                  return w.conversion(1, {10, 2});
                              }),
                    converted("rational", a + "0.5 3.2 6.125 19.047619",
                              [](W& w) {
                                  return w.conversion(2, {1, 0, 0, 0, 1, 1});
                              }),
                    converted("formula", a + "-1 14 47 398",
                              [](W& w) { return w.conversion(3, {}, {w.text("pow(X1, 2) - sqrt(4)")}); }),
                    converted(
                        "strange formula", a + "1 4 7 20",
                        [](W& w) { return w.conversion(3, {}, {w.text("X >> 2")}); }, "may be off"),
                    converted("interpolated", a + "0 20 50 80",
                              [](W& w) {
                                  return w.conversion(4, {2, 0, 10, 80});
                              }),
                    converted("nearest", a + "5 5 9 9",
                              [](W& w) {
                                  return w.conversion(5, {2, 5, 6, 9});
                              }),
                    converted("ranges", a + "8 8 9 -1",
                              [](W& w) {
                                  return w.conversion(6, {0, 4, 8, 5, 10, 9, -1});
                              }),
                    converted("states", "a 1 Hz: 1 4 7 20",
                              [](W& w) {
                                  return w.conversion(7, {1}, {w.text("off"), w.text("on")});
                              }),
                    converted("fault code", a + "2 8 14 nan", [](W& w) {
                        return w.conversion(8, {15, 255}, {w.text("fault"), w.conversion(1, {0, 2})});
                    })});
}

std::string bitFields() {
    MdfWriter w;
    const uint64_t array =
        w.block("CA", {0}, Bytes().put<uint16_t>({0, 1}).words({0, 1, 0}).put<uint64_t>({2}).text);
    const uint64_t group =
        w.group(0, 0, 2, {4, 1}, 0.5,
                {{.name = "low", .dataType = 2, .bitOffset = 4, .bitCount = 8},
                 {.name = "big", .dataType = 1, .bitOffset = 2, .bitCount = 12, .mayBeInvalid = true},
                 {.name = "half", .dataType = 4, .byteOffset = 2, .bitCount = 16},
                 {.name = "v", .byteOffset = 2, .parts = array},
                 {.name = "label", .dataType = 7}});
    return w.finish(0, group, w.block("DT", {}, "\xe1\x0f\0\x3c\1\x30\x01\0\xc0\2"s));
}

/// Two groups and one of texts take turns, and the blocks end within records.
std::string unsorted() {
    MdfWriter w;
    const uint64_t texts = w.block("CG", {0, 0, 0, 0, 0, 0}, Bytes().put<uint64_t>({9, 1, 1, 2}).text);
    const uint64_t slow = w.group(texts, 2, 2, {1, 0}, 1, {{.name = "a"}});
    const uint64_t fast = w.group(slow, 1, 3, {2, 0}, 0.25, {{.name = "a", .bitCount = 16}});
    const uint64_t second =
        w.block("DL", {0, w.zipped("hi\1\3\0\2\10"s, 0, 0)}, Bytes().words({0, 1, 0, 0}).text);
    // Transposed, in two columns with a byte left over.
    const uint64_t first =
        w.block("DL", {second, w.block("DT", {}, "\1\1"), w.zipped("\0\7\2\11\0\2\1\0\2\0\0"s, 1, 2)},
                Bytes().words({0, 2, 0, 0, 0, 0}).text);
    return w.finish(1, fast, w.block("HL", {first}, std::string(8, '\0')));
}

std::string unfinished() {
    MdfWriter w;
    const uint64_t group = w.group(0, 0, 0, {1, 0}, 1, {{.name = "a"}});
    constexpr uint64_t data = 2048;
    return Bytes{false, w.finish(0, group, data, false)}
        .upTo(data)
        .add("##DT")
        .words({0})
        .put<uint64_t>({24, 0})
        .add("\1\5\3")
        .text;
}

} // namespace

std::string mdfOfBusFrames() {
    MdfWriter w;
    const uint64_t group = w.group(0, 0, 2, {1, 0}, 1, {{.name = "CAN_DataFrame", .dataType = 10}});
    return w.finish(0, group, w.block("DT", {}, "ab"));
}

std::vector<Sample> mdfSamples() {
    std::vector<Sample> samples{
        {"bit fields.mf4", bitFields(),
         "low 2 Hz: -2 19; big 2 Hz: 2115 nan; half 2 Hz: 1 -2; v[0] 2 Hz: 0 0; v[1] 2 Hz: 60 192"},
        {"unsorted.mf4", unsorted(), "Group 0/a 4 Hz: 1 2 3; Group 1/a 1 Hz: 7 8"},
        {"unfinished.mf4", unfinished(), "a 1 Hz: 1 5 3", "not closed"}};
    addConversions(samples);
    return samples;
}

} // namespace sidelobe::testing
