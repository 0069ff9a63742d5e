#include "core/analyses/deviation/learner.h"

#include "core/analyses/deviation/findings.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// Fewer tell little of how good units differ.
constexpr size_t ampleRecordings = 5;
constexpr size_t mostOddWarnings = 20;

BaselineChannel modelOf(const ChannelSpectrum& first) {
    const Channel& channel = first.origin.channel;
    const Resolution& resolution = first.spectrum.resolution;
    requireFewBins(resolution);
    return {channel.name,
            channel.unit,
            channel.rateHz,
            resolution.complex,
            {.size = resolution.size, .window = resolution.window, .overlap = first.origin.settings.overlap},
            {resolution.axis, resolution.window}};
}

std::string framesText(const BaselineChannel& model) {
    return fmt::format(
        "{} frames of {} samples {}{}", model.complex ? "complex" : "real", model.frames.size,
        model.rateHz ? "at " + quantityText(*model.rateHz, "S/s", 7) : "without a rate",
        model.usual.axis.centerHz == 0 ? "" : " around " + quantityText(model.usual.axis.centerHz, "Hz", 10));
}

class Learner {
public:
    Learner(std::span<const std::string> names, const SpectraOf& spectraOf, const Control& control)
        : names_(names), spectraOf_(spectraOf), control_(control) {}

    Learnt learn() && {
        std::vector<BaselineChannel>& models = learnt_.baseline.channels;
        const std::vector<ChannelSpectrum> first = spectraOf_(0, {control_.stop});
        std::ranges::transform(first, std::back_inserter(models), modelOf);
        int64_t bins = 0;
        for (const BaselineChannel& model : models)
            bins += model.usual.axis.bins;
        // Many channels may take more memory between them than one.
        sample_ = crowd::sampleOf(names_.size(), bins / std::min<int64_t>(std::ssize(models), 8));
        members_.resize(models.size());
        for (const size_t recording : sample_) {
            std::vector<crowd::Specimen> own = recording == 0 ? specimensOf(0, first) : take(recording);
            for (size_t channel = 0; channel < models.size(); ++channel)
                members_[channel].push_back(std::move(own[channel]));
        }
        for (size_t channel = 0; channel < models.size(); ++channel)
            takeUsual(channel);
        if (names_.size() >= crowd::leastCrowd)
            leaveOutTheOdd();
        if (names_.size() < ampleRecordings)
            learnt_.report.warn(fmt::format(
                "Fewer than {} recordings tell little of how good units differ, so good ones may fail.",
                ampleRecordings));
        for (const size_t recording : sample_)
            learnt_.baseline.files.push_back(toUtf8(pathFromUtf8(names_[recording]).filename()));
        return std::move(learnt_);
    }

private:
    std::vector<crowd::Specimen> take(size_t recording) {
        const auto share = [&](size_t done) { return double(done) / double(names_.size()); };
        ++taken_;
        return specimensOf(recording, spectraOf_(recording, control_.part(share(taken_ - 1), share(taken_))));
    }

    /// In the order and the units of the first recording's.
    std::vector<crowd::Specimen> specimensOf(size_t recording, std::span<const ChannelSpectrum> spectra) {
        const std::vector<BaselineChannel>& models = learnt_.baseline.channels;
        const auto misfit = [&](const std::string& own, const std::string& others) {
            return Error(ErrorKind::InputOutput,
                         fmt::format("{} has {}, but {} has {}. A baseline takes recordings of one kind.",
                                     names_[recording], own, names_.front(), others));
        };
        if (spectra.size() != models.size())
            throw misfit(fmt::format("{} channels", spectra.size()), std::to_string(models.size()));
        std::vector<crowd::Specimen> specimens;
        for (const BaselineChannel& model : models) {
            const auto isNamed = [&](const ChannelSpectrum& one) {
                return one.origin.channel.name == model.name;
            };
            const auto found = models.size() == 1 ? spectra.begin() : std::ranges::find_if(spectra, isNamed);
            if (found == spectra.end())
                throw misfit(fmt::format("no channel \"{}\"", model.name), "one");
            if (std::ranges::count_if(spectra, isNamed) > 1)
                throw Error(ErrorKind::InputOutput,
                            fmt::format("{} has several channels \"{}\", and a baseline knows them by name. "
                                        "Choose one with --channel.",
                                        names_[recording], model.name));
            if (!isNamed(*found))
                learnt_.report.warn(fmt::format(
                    "The channel is not called \"{}\" in all recordings, and is taken to be the same.",
                    model.name));
            const BaselineChannel own = modelOf(*found);
            const std::optional<double> offsetDb = decibelsInto(model, own.unit);
            if (!offsetDb)
                throw misfit(fmt::format("channel \"{}\" {}", own.name, inUnitText(own.unit)),
                             "it " + inUnitText(model.unit));
            if (!crowd::areAlike(own.usual.axis, model.usual.axis) ||
                own.rateHz.has_value() != model.rateHz.has_value())
                throw misfit(framesText(own), framesText(model));
            for (float& level : specimens.emplace_back(crowd::specimenOf(found->spectrum)).db)
                level += float(*offsetDb);
            learnt_.report.add(found->spectrum.report);
        }
        return specimens;
    }

    void takeUsual(size_t channel) {
        BaselineChannel& model = learnt_.baseline.channels[channel];
        std::optional<crowd::Usual> usual =
            crowd::usualOf(model.usual.axis, model.usual.window, members_[channel], {control_.stop});
        if (!usual)
            throw Error(
                ErrorKind::InputOutput,
                fmt::format("Channel \"{}\" is silent in every recording. Choose the others with --channel.",
                            model.name));
        model.usual = std::move(*usual);
    }

    /// Every recording is looked at, whether it is in the sample or not.
    void leaveOutTheOdd() {
        const std::vector<BaselineChannel>& models = learnt_.baseline.channels;
        std::vector<std::unique_ptr<const crowd::Comparer>> comparers;
        comparers.reserve(models.size());
        for (const BaselineChannel& model : models)
            comparers.push_back(
                std::make_unique<const crowd::Comparer>(model.usual, names_.size() * models.size()));
        std::vector<std::vector<Learnt::Odd>> odd(models.size());
        std::vector<std::vector<crowd::Specimen>> kept(models.size());
        for (size_t recording = 0, place = 0; recording < names_.size(); ++recording) {
            const bool isSampled = place < sample_.size() && sample_[place] == recording;
            const std::vector<crowd::Specimen> unsampled =
                isSampled ? std::vector<crowd::Specimen>() : take(recording);
            for (size_t channel = 0; channel < models.size(); ++channel) {
                const crowd::Comparison comparison =
                    comparers[channel]->compare(isSampled ? members_[channel][place] : unsampled[channel]);
                if (!comparison.findings.empty())
                    odd[channel].push_back(oddOne(recording, models[channel], comparison.findings));
                else if (isSampled)
                    kept[channel].push_back(members_[channel][place]);
            }
            place += isSampled ? 1 : 0;
        }
        for (size_t channel = 0; channel < models.size(); ++channel) {
            if (crowd::isMotley(odd[channel].size(), names_.size()) || kept[channel].empty()) {
                learnt_.report.warn(fmt::format(
                    "In channel \"{}\", {} of {} recordings differ from the others, and would fail "
                    "their own baseline. Are they of one kind?",
                    models[channel].name, odd[channel].size(), names_.size()));
                continue;
            }
            members_[channel] = std::move(kept[channel]);
            if (!odd[channel].empty())
                takeUsual(channel);
            std::ranges::move(odd[channel], std::back_inserter(learnt_.odd));
        }
        for (const Learnt::Odd& one :
             std::span(learnt_.odd).first(std::min(learnt_.odd.size(), mostOddWarnings)))
            learnt_.report.warn(one.reason);
        if (learnt_.odd.size() > mostOddWarnings)
            learnt_.report.warn(fmt::format("So were {} more.", learnt_.odd.size() - mostOddWarnings));
    }

    Learnt::Odd oddOne(size_t recording, const BaselineChannel& model,
                       std::span<const crowd::Deviation> findings) const {
        findings = findings.first(std::min(findings.size(), mostKeptFindings));
        return {names_[recording],
                model.name,
                fmt::format("{}: channel \"{}\" lies {}. It was left out.", names_[recording], model.name,
                            findingsText(findings, model.rateHz ? "Hz" : "cycles/sample")),
                {findings.begin(), findings.end()}};
    }

    std::span<const std::string> names_;
    const SpectraOf& spectraOf_;
    const Control& control_;
    Learnt learnt_;
    std::vector<size_t> sample_;
    std::vector<std::vector<crowd::Specimen>> members_; ///< by channel, and then by place in the sample
    size_t taken_ = 1;
};

} // namespace

std::string Learnt::summary() const {
    const auto membersOf = [](const BaselineChannel& channel) { return channel.usual.members; };
    const int64_t most = membersOf(std::ranges::max(baseline.channels, {}, membersOf));
    const size_t count = baseline.channels.size();
    return fmt::format("Learnt {} from {} recording{}.",
                       count == 1 ? "channel \"" + baseline.channels.front().name + '"'
                                  : fmt::format("{} channels", count),
                       most, most == 1 ? "" : "s");
}

std::string Learnt::text() const {
    std::string all = summary();
    for (const std::string& warning : report.warnings)
        all += '\n' + warning;
    return all;
}

Learnt learnFrom(std::span<const std::string> names, const SpectraOf& spectraOf, const Control& control) {
    return Learner(names, spectraOf, control).learn();
}

} // namespace sidelobe
