#include "core/io/workbook/xml.h"

#include "core/io/support/limits.h"

namespace sidelobe::io {

void forEachToken(const Input& input, const std::string& part, const MoreBytes& more,
                  const std::function<void(const QXmlStreamReader&)>& use) {
    QXmlStreamReader xml;
    int64_t sinceToken = 0;
    int depth = 0;
    while (true) {
        const QXmlStreamReader::TokenType token = xml.readNext();
        if (token == QXmlStreamReader::Invalid) {
            const std::string_view bytes =
                xml.error() == QXmlStreamReader::PrematureEndOfDocumentError ? more() : "";
            if (bytes.empty())
                throw input.error("is damaged: {} is no valid XML ({}).", part,
                                  xml.errorString().toStdString());
            sinceToken += std::ssize(bytes);
            xml.addData(QByteArrayView(bytes).toByteArray());
        } else {
            sinceToken = 0;
            depth += int(xml.isStartElement()) - int(xml.isEndElement());
            use(xml);
        }
        // A document type could define entities that grow without bound.
        if (token == QXmlStreamReader::DTD || sinceToken > limits::lineBytes || depth > limits::nesting)
            throw input.error(
                "is damaged: {} has a document type, a text of over 1 MiB, or elements that nest "
                "deeper than {}.",
                part, limits::nesting);
        if (depth == 0 && token == QXmlStreamReader::EndElement)
            break;
    }
    // The archive checks a part at its end.
    while (!more().empty()) {
    }
}

std::string attributeOf(const QXmlStreamReader& xml, QStringView name) {
    const QXmlStreamAttributes attributes = xml.attributes();
    for (const QXmlStreamAttribute& attribute : attributes)
        if (attribute.name() == name)
            return attribute.value().toString().toStdString();
    return {};
}

void CellText::look(const QXmlStreamReader& xml) {
    constexpr qsizetype longest = 256;
    if (xml.isCharacters()) {
        if (inText_ && !inPhonetics_ && std::ssize(text) < longest)
            text += xml.text().left(longest).toUtf8().toStdString();
    } else if (xml.name() == u"t" || xml.name() == u"v") {
        inText_ = xml.isStartElement();
    } else if (xml.name() == u"rPh") {
        inPhonetics_ = xml.isStartElement();
    }
}

} // namespace sidelobe::io
