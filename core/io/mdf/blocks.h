#pragma once

// Follows ASAM MDF 4.0 to 4.2. A file is a graph of blocks, each with links to others and then its own
// fields.

#include "core/io/support/byte_cursor.h"
#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io::mdf {

struct Block {
    std::string kind; ///< such as "CN"; empty for a link to nothing
    std::vector<int64_t> links;
    int64_t offset = 0; ///< of its own fields
    int64_t bytes = 0;  ///< of those, as declared

    int64_t link(size_t index) const { return index < links.size() ? links[index] : 0; }
};

class Blocks {
public:
    explicit Blocks(Input& opened) : input(opened), cursor_(opened.file) {}

    Input& input;

    /// Throws CutShort past the file's end. Links that form a loop end in an error too.
    Block at(int64_t link);
    /// Calls `use` for each block of a list, whose first links lead to the next.
    void forEach(int64_t first, std::string_view kind, const std::function<void(const Block&)>& use);
    /// Of a TX block, or of the TX element in an MD block.
    std::string textAt(int64_t link);
    bool isText(int64_t link);

    template <class Number>
    Number field(const Block& block, int64_t offset) {
        if (offset + int64_t(sizeof(Number)) > block.bytes)
            throw input.error("is damaged: the {} block before byte {} is too short.", block.kind,
                              block.offset);
        return cursor_.readAt<Number>(block.offset + offset);
    }

    /// Hands over the records that a data group's link leads to, in pieces of any size. Returns false if they
    /// break off.
    bool readData(int64_t link, const std::function<void(std::string_view)>& use);

    /// A recorder has not closed the file, so its counts and its last length may be out of date.
    bool isUnfinished() const { return input.head.starts_with("UnFinMF"); }

private:
    void spend(int64_t bytes);
    bool readPiece(const Block& block, bool isLast, const std::function<void(std::string_view)>& use);
    bool readZipped(const Block& block, const std::function<void(std::string_view)>& use);

    ByteCursor cursor_;
    int64_t spentBytes_ = 0;
};

} // namespace sidelobe::io::mdf
