#pragma once

#include "core/compute/recipe.h"

#include <map>
#include <optional>

namespace sidelobe::expression {

/// A real value in a Graph.
using Node = int;

/// Real arithmetic on samples, on its way to bytecode. It folds constants, and computes nothing twice.
class Graph {
public:
    Node constant(long double value);
    Node index();
    Node load(int input, int part, int ahead = 0);
    /// The operands that `op` lacks are left out.
    Node make(Op op, Node a, Node b = 0, Node c = 0);

    std::optional<long double> constantOf(Node node) const;

    /// None if it would need more registers than there are.
    std::optional<MapStep> emit(Node i, Node q) const;

private:
    struct Entry {
        Instruction instruction;
        std::array<Node, 3> operands{};
        long double exact = 0; ///< of a constant
        int height = 0;
        /// Unless the slope is 0, the value is slope * index + rest.
        long double slope = 0;
        Node rest = 0;
    };
    class Emitter;

    Node intern(Entry entry);
    std::optional<long double> folded(Op op, std::array<Node, 3> operands) const;
    void findSlope(Entry& entry);
    Node restOf(Node node) const { return entries_[node].slope != 0 ? entries_[node].rest : node; }
    /// An angle that grows with the index, in turns, with the whole ones taken out exactly.
    Node turnsOf(Node angle);

    std::vector<Entry> entries_;
    std::map<std::array<uint64_t, 7>, Node> known_;
};

} // namespace sidelobe::expression
