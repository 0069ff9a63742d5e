#include "core/analyses/vibration/line_families.h"

#include <algorithm>
#include <array>
#include <complex>
#include <iterator>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

/// Three lines at even distances, by their indices.
struct Triple {
    double spacingHz = 0;
    double errorHz = 0;
    std::array<size_t, 3> lines{};
};

struct Family {
    CepstrumPeak peak;
    std::vector<size_t> members; ///< rising
};

/// By rising spacing, among lines of rising frequency.
std::vector<Triple> triplesAmong(std::span<const FamilyLine> lines) {
    // Between two lines of a family may lie this many others.
    constexpr size_t mostBetween = 32;
    std::vector<Triple> triples;
    for (size_t first = 0; first < lines.size(); ++first) {
        for (size_t second = first + 1; second < std::min(first + mostBetween, lines.size() - 1); ++second) {
            const double expectedHz = 2 * lines[second].frequencyHz - lines[first].frequencyHz;
            auto third = std::ranges::lower_bound(lines.begin() + ptrdiff_t(second) + 1, lines.end() - 1,
                                                  expectedHz, {}, &FamilyLine::frequencyHz);
            if (third->frequencyHz - expectedHz > expectedHz - third[-1].frequencyHz)
                --third;
            const double errorHz = lines[first].errorHz + 2 * lines[second].errorHz + third->errorHz;
            if (std::abs(third->frequencyHz - expectedHz) < errorHz)
                triples.push_back({(third->frequencyHz - lines[first].frequencyHz) / 2,
                                   errorHz / 4,
                                   {first, second, size_t(third - lines.begin())}});
        }
    }
    std::ranges::sort(triples, {}, &Triple::spacingHz);
    return triples;
}

/// The cepstrum of these lines alone.
double rippleOf(std::span<const FamilyLine> lines, std::span<const size_t> members, double seconds) {
    std::complex<double> sum;
    for (const size_t member : members)
        sum += std::polar(lines[member].rippleDb, 2 * std::numbers::pi * lines[member].frequencyHz * seconds);
    return std::abs(sum);
}

std::vector<Family> candidatesAmong(std::span<const FamilyLine> lines) {
    const std::vector<Triple> triples = triplesAmong(lines);
    std::vector<size_t> all(lines.size());
    std::iota(all.begin(), all.end(), 0);
    const double allDb = rippleOf(lines, all, 0);
    std::vector<Family> families;
    // The groups of like spacings overlap by half.
    for (auto first = triples.begin(); first != triples.end();) {
        const auto end =
            std::ranges::upper_bound(triples, first->spacingHz + 2 * first->errorHz, {}, &Triple::spacingHz);
        std::vector<size_t> members;
        for (const Triple& triple : std::span(first, end))
            members.insert(members.end(), triple.lines.begin(), triple.lines.end());
        std::ranges::sort(members);
        members.erase(std::unique(members.begin(), members.end()), members.end());
        const double seconds = 1 / first[(end - first) / 2].spacingHz;
        first += (end - first + 1) / 2;
        const double ownDb = rippleOf(lines, members, 0);
        if (ownDb < 0.1 * allDb)
            continue;
        // Every second line of a family is evenly spaced too, but the others cancel those in the cepstrum.
        const double rippleDb = rippleOf(lines, members, seconds);
        if (std::min(rippleDb, rippleOf(lines, all, seconds)) > 0.6 * ownDb)
            families.push_back({{seconds, rippleDb}, std::move(members)});
    }
    return families;
}

/// Among a gear's sidebands, the harmonics of its mesh are a family too. Spacings near that, and those of a
/// few lines, are none.
bool isPartOf(const Family& part, const Family& whole) {
    std::vector<size_t> shared;
    std::ranges::set_intersection(part.members, whole.members, std::back_inserter(shared));
    const double ratio = part.peak.seconds / whole.peak.seconds;
    return 2 * shared.size() > part.members.size() &&
           (ratio > 0.4 || part.peak.rippleDb < 0.5 * whole.peak.rippleDb);
}

} // namespace

std::vector<CepstrumPeak> familiesAmong(std::span<const FamilyLine> lines) {
    std::vector<Family> families;
    // A crowd of faint lines may hide a family of strong ones.
    for (size_t count = lines.size(); count >= 3 && families.empty(); count = count > 16 ? count / 2 : 0) {
        std::vector<FamilyLine> strongest(lines.begin(), lines.begin() + ptrdiff_t(count));
        std::ranges::sort(strongest, {}, &FamilyLine::frequencyHz);
        families = candidatesAmong(strongest);
    }
    std::ranges::stable_sort(families, std::greater(),
                             [](const Family& family) { return family.peak.rippleDb; });
    std::vector<Family> kept;
    std::vector<CepstrumPeak> peaks;
    for (const Family& family : families) {
        if (std::ranges::none_of(kept, [&](const Family& other) { return isPartOf(family, other); })) {
            kept.push_back(family);
            peaks.push_back(family.peak);
        }
    }
    return peaks;
}

} // namespace sidelobe
