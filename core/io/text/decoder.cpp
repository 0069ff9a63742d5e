#include "core/io/text/decoder.h"

#include <QStringDecoder>

#include <memory>

namespace sidelobe::io {

Decoder decoderFor(const std::string& encoding) {
    if (const auto decoder = std::make_shared<QStringDecoder>(encoding.c_str()); decoder->isValid())
        return [decoder](std::string_view bytes) {
            return QString(decoder->decode(QByteArrayView(bytes))).toStdString();
        };
#ifdef _WIN32
    return codePageDecoder(encoding);
#else
    return {};
#endif
}

} // namespace sidelobe::io
