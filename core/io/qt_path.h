#pragma once

#include "core/base/path.h"

#include <QString>

namespace sidelobe {

/// A name on Linux is any bytes. Those that are no UTF-8 become the lone surrogates U+DC80 to U+DCFF, as in
/// Python, so that toPath() gives the same file back. Qt's own file functions do not understand them.
QString pathText(const Path& path);
Path toPath(const QString& text);

} // namespace sidelobe
