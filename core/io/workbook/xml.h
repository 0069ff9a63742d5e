#pragma once

#include "core/io/support/archive.h"

#include <QXmlStreamReader>

namespace sidelobe::io {

/// Shows each token of a workbook's part in turn, in constant memory. Throws if it is no valid XML.
void forEachToken(const Input& input, const std::string& part, const MoreBytes& more,
                  const std::function<void(const QXmlStreamReader&)>& use);

/// Of the current element, whatever its namespace; empty if there is none.
std::string attributeOf(const QXmlStreamReader& xml, QStringView name);

/// Gathers the text of a cell or of a shared string, which may be in several runs.
class CellText {
public:
    std::string text;

    void look(const QXmlStreamReader& xml);

private:
    bool inText_ = false;
    bool inPhonetics_ = false;
};

} // namespace sidelobe::io
