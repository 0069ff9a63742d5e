#include "core/dsp/expression/graph.h"

#include <algorithm>
#include <bit>
#include <numbers>

namespace sidelobe::expression {

/// Orders the instructions, and gives each value a register for as long as it is needed.
class Graph::Emitter {
public:
    explicit Emitter(const std::vector<Entry>& entries)
        : entries_(entries), uses_(entries.size()), registers_(entries.size(), -1) {}

    std::optional<MapStep> run(Node i, Node q) {
        // Operands come before their users, so one pass backwards finds all that is needed.
        ++uses_[i];
        ++uses_[q];
        for (Node node = std::max(i, q); node >= 0; --node)
            if (uses_[node] > 0)
                for (const Node operand : operandsOf(node))
                    ++uses_[operand];
        // A stack of its own, since a long chain of complex terms is thousands of nodes deep.
        for (std::vector<Node> stack{q, i}; !stack.empty();) {
            const Node node = stack.back();
            if (const std::optional<Node> operand = nextOperand(node)) {
                stack.push_back(*operand);
                continue;
            }
            stack.pop_back();
            if (registers_[node] < 0 && !place(node))
                return std::nullopt;
        }
        map_.results = {uint8_t(registers_[i]), uint8_t(registers_[q])};
        return map_;
    }

private:
    std::span<const Node> operandsOf(Node node) const {
        return std::span(entries_[node].operands).first(operandCount(entries_[node].instruction.op));
    }

    /// The highest goes first, so that few values wait in registers.
    std::optional<Node> nextOperand(Node node) const {
        std::optional<Node> highest;
        for (const Node operand : operandsOf(node))
            if (registers_[operand] < 0 && (!highest || entries_[operand].height > entries_[*highest].height))
                highest = operand;
        return highest;
    }

    bool place(Node node) {
        Instruction instruction = entries_[node].instruction;
        const std::array fields{&instruction.a, &instruction.b, &instruction.c};
        const std::span<const Node> operands = operandsOf(node);
        for (size_t index = 0; index < operands.size(); ++index) {
            *fields[index] = uint8_t(registers_[operands[index]]);
            if (--uses_[operands[index]] == 0)
                taken_[*fields[index]] = false;
        }
        registers_[node] = int(std::ranges::find(taken_, false) - taken_.begin());
        if (registers_[node] == maxRegisters)
            return false;
        instruction.target = uint8_t(registers_[node]);
        taken_[instruction.target] = true;
        map_.code.push_back(instruction);
        return true;
    }

    const std::vector<Entry>& entries_;
    std::vector<int> uses_;
    std::vector<int> registers_;
    std::array<bool, maxRegisters> taken_{};
    MapStep map_;
};

Node Graph::intern(Entry entry) {
    const Instruction& is = entry.instruction;
    const auto head = uint64_t(uint32_t(is.op) << 24 | is.a << 16 | is.b << 8 | is.c);
    const std::array<uint64_t, 7> key{head,
                                      uint64_t(entry.operands[0]),
                                      uint64_t(entry.operands[1]),
                                      uint64_t(entry.operands[2]),
                                      is.step,
                                      std::bit_cast<uint64_t>(is.value),
                                      std::bit_cast<uint64_t>(double(entry.exact - is.value))};
    if (const auto found = known_.find(key); found != known_.end())
        return found->second;
    for (int index = 0; index < operandCount(is.op); ++index)
        entry.height = std::max(entry.height, entries_[entry.operands[index]].height + 1);
    findSlope(entry);
    entries_.push_back(entry);
    return known_[key] = Node(entries_.size() - 1);
}

Node Graph::constant(long double value) {
    return intern({.instruction = {.op = Op::Constant, .value = double(value)}, .exact = value});
}

Node Graph::index() {
    return intern({.instruction = {.op = Op::Index}, .slope = 1, .rest = constant(0)});
}

Node Graph::load(int input, int part, int ahead) {
    return intern({.instruction = {Op::Load, 0, uint8_t(input), uint8_t(part), uint8_t(ahead)}});
}

std::optional<long double> Graph::constantOf(Node node) const {
    return entries_[node].instruction.op == Op::Constant ? std::optional(entries_[node].exact) : std::nullopt;
}

std::optional<long double> Graph::folded(Op op, std::array<Node, 3> operands) const {
    std::array<long double, 3> values{};
    for (int index = 0; index < operandCount(op); ++index) {
        const std::optional<long double> value = constantOf(operands[index]);
        if (!value)
            return std::nullopt;
        values[index] = *value;
    }
    const auto [a, b, c] = values;
    switch (op) {
    case Op::Negate: return -a;
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    default: return apply(op, double(a), double(b), double(c));
    }
}

void Graph::findSlope(Entry& entry) {
    const Op op = entry.instruction.op;
    if (operandCount(op) == 0)
        return;
    const Node a = entry.operands[0];
    const Node b = operandCount(op) > 1 ? entry.operands[1] : a;
    const long double slopeA = entries_[a].slope;
    const long double slopeB = entries_[b].slope;
    long double slope = 0;
    if (op == Op::Negate)
        slope = -slopeA;
    else if (op == Op::Add)
        slope = slopeA + slopeB;
    else if (op == Op::Subtract)
        slope = slopeA - slopeB;
    else if (op == Op::Multiply)
        slope = slopeA * constantOf(b).value_or(0) + slopeB * constantOf(a).value_or(0);
    else if (op == Op::Divide)
        slope = slopeA / constantOf(b).value_or(0);
    if (slope == 0 || !std::isfinite(slope))
        return;
    entry.slope = slope;
    entry.rest = make(op, restOf(a), restOf(b));
}

Node Graph::turnsOf(Node angle) {
    constexpr long double turn = 2 * std::numbers::pi_v<long double>;
    const long double slope = entries_[angle].slope / turn;
    const long double fraction = std::ldexp(std::fmod(std::abs(slope), 1.0L), 64);
    const auto step = uint64_t(fraction);
    const auto beyondStep = double(std::ldexp(fraction - step, -64));
    const Node turns = intern({.instruction = {.op = Op::Turns,
                                               .value = slope < 0 ? -beyondStep : beyondStep,
                                               .step = slope < 0 ? 0 - step : step}});
    const Node rest = entries_[angle].rest;
    return constantOf(rest) == 0 ? turns : make(Op::Add, turns, make(Op::Divide, rest, constant(turn)));
}

Node Graph::make(Op op, Node a, Node b, Node c) {
    const std::array operands{a, operandCount(op) > 1 ? b : 0, operandCount(op) > 2 ? c : 0};
    if (const std::optional<long double> value = folded(op, operands))
        return constant(*value);
    // A product with 0 is not folded, since it must keep a missing sample missing.
    if ((op == Op::Multiply || op == Op::Divide) && constantOf(b) == 1)
        return a;
    if (op == Op::Multiply && constantOf(a) == 1)
        return b;
    if ((op == Op::Sin || op == Op::Cos) && entries_[a].slope != 0)
        return make(op == Op::Sin ? Op::SinTurns : Op::CosTurns, turnsOf(a));
    return intern({.instruction = {.op = op}, .operands = operands});
}

std::optional<MapStep> Graph::emit(Node i, Node q) const {
    return Emitter(entries_).run(i, q);
}

} // namespace sidelobe::expression
