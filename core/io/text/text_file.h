#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

struct Line {
    std::string_view text; ///< without its line end
    int64_t offset = 0;    ///< in the file
    int64_t number = 0;    ///< from 1
};

/// The input's text in UTF-8: the file itself, or else a decoded copy that lasts as long as this object.
class TextFile {
public:
    explicit TextFile(Input& input);
    /// A text made in memory, in place of the input's.
    TextFile(Input& input, std::string_view text);

    /// To such a text.
    void append(std::string_view text);
    void skipRows(int64_t count);

    const InputFile& file() const { return copy_ ? *copy_ : input_.file; }

    /// The text lies between these, after the byte-order mark and the rows to skip.
    int64_t begin = 0;
    int64_t end = 0;
    int64_t firstLineNumber = 1;

    /// The whole lines in about `bytes` at the start or the end. They point into `storage`.
    std::vector<Line> firstLines(int64_t bytes, std::string& storage) const;
    std::vector<Line> lastLines(int64_t bytes, std::string& storage) const;

private:
    void startCopy();
    void decode(const std::string& encoding);

    Input& input_;
    std::unique_ptr<OutputFile> scratch_;
    std::unique_ptr<InputFile> copy_;
};

/// What a preview reads of the rows.
constexpr int64_t previewBytes = 256 << 10;

Error longLineError(const Input& input);

} // namespace sidelobe::io
