#include "core/io/text/decoder.h"

#include "core/base/text.h"

#include <QString>

#include <windows.h>

#include <charconv>
#include <map>

namespace sidelobe::io {
namespace {

/// 0 if the name stands for none.
UINT codePageNamed(const std::string& encoding) {
    static const std::map<std::string, UINT> named{
        {"shiftjis", 932},  {"sjis", 932},     {"eucjp", 20932},     {"gbk", 936},       {"gb2312", 936},
        {"gb18030", 54936}, {"big5", 950},     {"euckr", 949},       {"koi8r", 20866},   {"koi8u", 21866},
        {"latin2", 28592},  {"latin9", 28605}, {"macintosh", 10000}, {"usascii", 20127}, {"ascii", 20127}};
    // The number in these names is the code page's, or its distance from a first one.
    static const std::map<std::string, UINT> numbered{
        {"windows", 0}, {"cp", 0}, {"ibm", 0}, {"iso8859", 28590}};

    std::string name = lowerCase(encoding);
    std::erase_if(name, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
    for (const auto& [prefix, base] : numbered) {
        if (!name.starts_with(prefix))
            continue;
        UINT number = 0;
        const char* const end = name.data() + name.size();
        return std::from_chars(name.data() + prefix.size(), end, number).ptr == end ? base + number : 0;
    }
    return named.contains(name) ? named.at(name) : 0;
}

} // namespace

Decoder codePageDecoder(const std::string& encoding) {
    const UINT codePage = codePageNamed(encoding);
    if (!IsValidCodePage(codePage))
        return {};
    return [codePage](std::string_view bytes) {
        std::wstring wide(bytes.size(), L'\0');
        wide.resize(
            MultiByteToWideChar(codePage, 0, bytes.data(), int(bytes.size()), wide.data(), int(wide.size())));
        return QString::fromStdWString(wide).toStdString();
    };
}

} // namespace sidelobe::io
