#include "core/io/qt_path.h"

namespace sidelobe {

#ifdef _WIN32

QString pathText(const Path& path) {
    return QString::fromStdWString(path.native());
}

Path toPath(const QString& text) {
    return text.toStdWString();
}

#else

namespace {

constexpr char16_t escapes = 0xdc00;

/// The bytes of the character that the text starts with, or 0 if it starts with none.
qsizetype characterBytes(QByteArrayView text) {
    for (qsizetype bytes = 1; bytes <= std::min<qsizetype>(4, text.size()); ++bytes)
        if (text.first(bytes).isValidUtf8())
            return bytes;
    return 0;
}

} // namespace

QString pathText(const Path& path) {
    QString text;
    for (QByteArrayView rest(path.native()); !rest.isEmpty();) {
        const qsizetype bytes = characterBytes(rest);
        // Qt drops a byte order mark at the start of what it decodes.
        text += bytes > 0 ? QString::fromUtf8('/' + rest.first(bytes).toByteArray()).sliced(1)
                          : QString(QChar(escapes + uint8_t(rest.front())));
        rest = rest.sliced(std::max<qsizetype>(bytes, 1));
    }
    return text;
}

Path toPath(const QString& text) {
    std::string bytes;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (text[at].isLowSurrogate()) {
            bytes += char(text[at].unicode() - escapes);
            continue;
        }
        const qsizetype units = text[at].isHighSurrogate() ? 2 : 1;
        bytes += text.mid(at, units).toStdString();
        at += units - 1;
    }
    return bytes;
}

#endif

} // namespace sidelobe
