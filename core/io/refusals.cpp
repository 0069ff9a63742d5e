#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/names.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

using namespace std::string_view_literals;

struct Refusal {
    std::string_view signature;
    std::string_view what;
    std::string_view advice;
};

constexpr std::string_view fromTheOscilloscope = "Save the trace as CSV on the oscilloscope.";
constexpr std::string_view unpack = "Unpack it first.";

constexpr Refusal miniSeed{"MS\3", "a miniSEED file",
                           "Convert it with mseed2ascii, or with ObsPy: "
                           "obspy.read(FILE)[0].write('out.txt', format='TSPAIR')."};
constexpr Refusal dewesoft{"MULTI_STREAM_FILE_VER", "a Dewesoft DXD file",
                           "Export it from DewesoftX as MDF 4, MATLAB, UFF or CSV."};

constexpr Refusal refusals[] = {
    miniSeed,
    dewesoft,
    {"PAR1", "a Parquet file", "Convert it with pandas: pandas.read_parquet(FILE).to_csv('out.csv')."},
    {"ARROW1", "an Arrow or Feather file",
     "Convert it with pandas: pandas.read_feather(FILE).to_csv('out.csv')."},
    {"\xd0\xcf\x11\xe0\xa1\xb1", "an old or password-protected Office file, such as XLS",
     "Save it as XLSX without a password, or as CSV."},
    {"\x0e\x03\x13\x01", "an HDF4 file", "Convert it with h4toh5."},
    {"SQLite format 3\0"sv, "an SQLite database", "Export its table as CSV."},
    {"SPBV", "an OWON oscilloscope's file", fromTheOscilloscope},
    {"SPBS", "an OWON oscilloscope's file", fromTheOscilloscope},
    {"SPBXDS", "an OWON oscilloscope's file", fromTheOscilloscope},
    {"|CF,2,", "an imc FAMOS file", "Export it from FAMOS as MATLAB or CSV."},
    {"%PDF-", "a PDF document", "Open the recording that it was made from."},
    {"\x89PNG\r\n", "a PNG picture", "Open the recording that it was made from."},
    {"\x1f\x8b\x08", "a gzip archive", unpack},
    {"\xfd\x37zXZ", "an xz archive", unpack},
    {"7z\xbc\xaf", "a 7-Zip archive", unpack}};

/// Version 2 has no signature. A record starts with its number and its quality, and has its date at byte 20.
bool isMiniSeed2(std::string_view head) {
    if (head.size() < 48 ||
        head.substr(0, 6).find_first_not_of("0123456789 \0"sv) != std::string_view::npos ||
        "DRQM"sv.find(head[6]) == std::string_view::npos || (head[7] != ' ' && head[7] != '\0'))
        return false;
    return std::ranges::any_of(std::array{false, true}, [&](bool bigEndian) {
        const auto year = numberAt<uint16_t>(&head[20], bigEndian);
        return year >= 1900 && year <= 2100 && numberAt<uint16_t>(&head[22], bigEndian) <= 366;
    });
}

const Refusal* refusalFor(const Input& input) {
    // A table's first name may start as a signature does.
    const bool named = isOneOf(input.extension, "csv tsv txt");
    for (const Refusal& refusal : refusals)
        if (input.head.starts_with(refusal.signature) &&
            (input.head.find('\0') != std::string::npos || (!named && refusal.signature.size() > 4)))
            return &refusal;
    if (isMiniSeed2(input.head) || isOneOf(input.extension, "mseed miniseed seed"))
        return &miniSeed;
    return isOneOf(input.extension, "dxd dxz d7d d7z") ? &dewesoft : nullptr;
}

} // namespace

void refuseKnownFormat(const Input& input) {
    if (const Refusal* refusal = refusalFor(input))
        throw input.error("is {}, which Sidelobe does not read. {}", refusal->what, refusal->advice);
}

} // namespace sidelobe::io
