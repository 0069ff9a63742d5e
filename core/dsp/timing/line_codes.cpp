#include "core/dsp/timing/line_codes.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>
#include <optional>

namespace sidelobe {
namespace {

using Lengths = std::vector<size_t>;

/// The commonest length, and the commonest of those that clearly differ from it.
std::pair<size_t, std::optional<size_t>> usualOf(const Lengths& lengths) {
    std::map<size_t, size_t> counts;
    for (const size_t length : lengths)
        ++counts[length];
    const auto commonest = [&] {
        return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    };
    const size_t first = commonest();
    std::erase_if(counts, [&](const auto& entry) {
        return 10 * std::max(entry.first, first) < 13 * std::min(entry.first, first);
    });
    return {first, counts.empty() ? std::nullopt : std::optional(commonest())};
}

std::string bitsByLength(const Lengths& lengths, size_t one, size_t other) {
    std::string bits;
    for (const size_t length : lengths)
        bits += length > 2 * std::max(one, other) ? 'x' : 2 * length > one + other ? '1' : '0';
    return bits;
}

constexpr size_t headBits = 128;
constexpr int greatestShift = 8;

struct Head {
    std::bitset<headBits> ones;
    std::bitset<headBits> known;
};

Head headOf(const std::string& bits) {
    Head head;
    for (size_t at = 0; at < std::min(bits.size(), headBits); ++at) {
        head.ones[at] = bits[at] == '1';
        head.known[at] = true;
    }
    return head;
}

/// A bit with none beside it counts as half a difference.
double distanceOf(const Head& own, const Head& other, int shift) {
    const auto moved = [&](const std::bitset<headBits>& bits) {
        return shift >= 0 ? bits << size_t(shift) : bits >> size_t(-shift);
    };
    return double(((moved(own.ones) ^ other.ones) & moved(own.known) & other.known).count()) +
           double((moved(own.known) ^ other.known).count() + size_t(std::abs(shift))) / 2;
}

void compare(const std::string& own, const std::string& first, Repeat& repeat) {
    repeat.changes = own;
    size_t shared = 0;
    for (size_t at = 0; at < own.size(); ++at) {
        const int64_t place = int64_t(at) + repeat.shift;
        const bool isShared = place >= 0 && place < std::ssize(first);
        shared += isShared ? 1 : 0;
        if (isShared && own[at] == first[size_t(place)])
            repeat.changes[at] = '.';
        else
            ++repeat.differences;
    }
    repeat.differences += first.size() - shared;
}

} // namespace

std::string decodeManchester(const std::string& symbols, char one, char rest) {
    const auto paired = [&](const std::string& halves) {
        std::string bits;
        for (size_t at = 0; at + 1 < halves.size(); at += 2)
            bits += halves[at] == halves[at + 1] ? 'x' : halves[at + 1] == one ? '1' : '0';
        return bits;
    };
    const std::string unseen(rest != 0 ? 1 : 0, rest);
    const std::string even = paired(symbols + unseen);
    const std::string odd = paired((rest != 0 ? unseen + symbols : symbols.substr(1)) + unseen);
    return std::ranges::count(odd, 'x') < std::ranges::count(even, 'x') ? odd : even;
}

std::string decodePulseWidths(const std::string& symbols, char rest) {
    const char on = rest == '1' ? '0' : '1';
    Lengths pulses;
    Lengths pauses;
    for (size_t at = symbols.find(on); at < symbols.size();) {
        const size_t end = std::min(symbols.find_first_not_of(symbols[at], at), symbols.size());
        (symbols[at] == on ? pulses : pauses).push_back(end - at);
        at = end;
    }
    if (pauses.size() > 1 && pulses[0] > 4 * usualOf(pulses).first) {
        pulses.erase(pulses.begin());
        pauses.erase(pauses.begin());
    }
    if (pauses.empty())
        return std::string(pulses.size(), 'x');
    const auto [pulse, otherPulse] = usualOf(pulses);
    const auto [pause, otherPause] = usualOf(pauses);
    if (otherPulse)
        return bitsByLength(pulses, pulse, *otherPulse);
    if (otherPause)
        return bitsByLength(pauses, pause, *otherPause);
    return std::string(pulses.size(), pulse > pause ? '1' : '0');
}

std::string hexOf(const std::string& bits) {
    std::string hex;
    for (size_t first = 0; first < bits.size(); first += 4) {
        size_t digit = 0;
        for (size_t at = first; at < std::min(first + 4, bits.size()); ++at)
            digit |= bits[at] == 'x' ? 16 : size_t(bits[at] - '0') << (first + 3 - at);
        hex += std::string_view("0123456789abcdefx")[std::min<size_t>(digit, 16)];
    }
    return hex;
}

std::vector<Repeat> lineUp(std::span<const std::string> bursts) {
    constexpr size_t mostRecent = 8;
    std::vector<Repeat> repeats;
    std::vector<std::pair<size_t, Head>> recent;
    size_t messages = 0;
    for (const std::string& own : bursts) {
        const Head head = headOf(own);
        Repeat repeat{messages, repeats.size()};
        double least = double(std::min(own.size(), headBits)) / 4;
        for (const auto& [first, other] : recent) {
            if (4 * std::abs(std::ssize(own) - std::ssize(bursts[first])) > std::ssize(own))
                continue;
            for (int shift = -greatestShift; shift <= greatestShift; ++shift) {
                if (const double distance = distanceOf(head, other, shift); distance <= least) {
                    least = distance;
                    repeat = {repeats[first].message, first, shift};
                }
            }
        }
        compare(own, bursts[repeat.first], repeat);
        messages += repeat.message == messages ? 1 : 0;
        std::erase_if(recent, [&](const auto& entry) { return entry.first == repeat.first; });
        recent.emplace_back(repeat.first, headOf(bursts[repeat.first]));
        if (recent.size() > mostRecent)
            recent.erase(recent.begin());
        repeats.push_back(std::move(repeat));
    }
    return repeats;
}

} // namespace sidelobe
