#include "core/io/radio/sample_type.h"

#include <utility>

namespace sidelobe::io {

std::optional<SampleType> parseSampleType(std::string_view name) {
    using enum NumberType;
    constexpr std::pair<std::string_view, NumberType> types[] = {{"f64", F64}, {"f32", F32}, {"i64", I64},
                                                                 {"i32", I32}, {"i16", I16}, {"i8", I8},
                                                                 {"u32", U32}, {"u16", U16}, {"u8", U8}};
    const bool complex = name.starts_with('c');
    const bool bigEndian = name.ends_with("_be");
    if (complex || name.starts_with('r'))
        name.remove_prefix(1);
    if (bigEndian || name.ends_with("_le"))
        name.remove_suffix(3);
    for (const auto& [known, type] : types)
        if (name == known)
            return SampleType{{type, bigEndian}, complex};
    return std::nullopt;
}

} // namespace sidelobe::io
